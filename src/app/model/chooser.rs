//! Asking for a file: with the system's own dialog, or with a plain one where the desktop has none.

use super::export_dialog::Tab;
use crate::app::jobs::system_dialog::{Question, Reply};
use crate::app::jobs::task::Task;
use crate::base::files;
use crate::film::{self, Sequence};
use std::path::{Path, PathBuf};

const MOST_ENTRIES: usize = 5000;

/// Why a file is asked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::app) enum Purpose {
    Open,
    AddObject,
    ReplaceMesh,
    FindMesh,
    SaveProject,
    /// For the setting of the look that has this key.
    Picture(&'static str),
    /// For the mask of this number, or a new one.
    Mask(Option<usize>),
    /// For the text mask of this number.
    Font(usize),
    Export(Tab),
    /// For what the demo has made.
    Product,
}

pub(super) enum Answer {
    Waiting,
    Cancelled,
    /// If it is a new file and one of that name exists, the user has agreed to replace it.
    Chosen(PathBuf),
}

pub(in crate::app) struct Chooser {
    pub question: Question,
    pub purpose: Purpose,
    pub typed: String,
    /// Of `question.folder`: whether each is a file, and its name.
    pub entries: Vec<(bool, String)>,
    /// An existing file that the user has been warned of replacing.
    pub to_replace: Option<PathBuf>,
    /// Whether the window has lost the keyboard, as it does to a dialog that really opens.
    pub(super) system_was_seen: bool,
    system: Option<Task<Reply>>,
}

impl Chooser {
    pub fn new(question: Question, purpose: Purpose, system: Task<Reply>) -> Self {
        let typed = question.new_name.clone().unwrap_or_default();
        Self {
            question,
            purpose,
            typed,
            entries: Vec::new(),
            to_replace: None,
            system_was_seen: false,
            system: Some(system),
        }
    }

    /// Whether the system's dialog is out of the way, and the plain one is on show.
    pub fn is_plain(&self) -> bool {
        self.system.is_none()
    }

    /// Takes in what the system's dialog has said.
    pub(super) fn poll(&mut self) -> Answer {
        match Task::finished(&mut self.system) {
            Some(Ok(Reply::Chosen(path))) if self.was_confirmed(&path) => Answer::Chosen(path),
            Some(Ok(Reply::Chosen(path))) => {
                self.enter(files::folder_of(&path).into());
                self.typed = path.file_name().unwrap_or_default().to_string_lossy().into();
                self.choose(path)
            }
            Some(Ok(Reply::Nothing)) if self.system_was_seen => Answer::Cancelled,
            Some(Ok(Reply::Nothing | Reply::NeverShown) | Err(_)) => {
                self.enter(self.question.folder.clone());
                Answer::Waiting
            }
            None => Answer::Waiting,
        }
    }

    /// The system has asked about replacing the file that it saw: not another name, nor what a folder holds.
    fn was_confirmed(&self, path: &Path) -> bool {
        self.with_extension(path.into()) == path
            && Sequence::named(path).is_none()
            && !path.read_dir().is_ok_and(|mut entries| entries.next().is_some())
    }

    pub(super) fn type_in(&mut self, text: String) {
        self.typed = text;
        self.to_replace = None;
    }

    /// A name in the folder that is on show, or a whole path.
    pub(super) fn choose_named(&mut self, name: &str) -> Answer {
        self.choose(self.question.folder.join(name))
    }

    fn choose(&mut self, path: PathBuf) -> Answer {
        // With no extensions it is a folder that is asked for, and one that is typed is chosen.
        if path.is_dir()
            && !(self.question.extensions.is_empty() && path.ends_with(&self.typed) && !self.typed.is_empty())
        {
            self.enter(path);
            return Answer::Waiting;
        }
        let path = self.with_extension(path);
        let has_frames = Sequence::named(&path).is_some_and(|sequence| !sequence.existing().is_empty());
        let must_ask = self.question.new_name.is_some() && (path.exists() || has_frames);
        if must_ask && self.to_replace.replace(path.clone()).as_ref() != Some(&path) {
            Answer::Waiting
        } else {
            Answer::Chosen(path)
        }
    }

    fn with_extension(&self, path: PathBuf) -> PathBuf {
        let Question { new_name, extensions, is_sequence, .. } = &self.question;
        let path = match extensions.first() {
            // Added, not swapped: the `v2` of `shot.v2` is part of its name.
            Some(usual) if new_name.is_some() && !extensions.contains(&files::extension(&path).as_str()) => {
                path.with_added_extension(usual)
            }
            _ => path,
        };
        if *is_sequence && Sequence::named(&path).is_none() && film::STILLS.contains(&files::extension(&path).as_str())
        {
            let stem = path.file_stem().unwrap_or_default().display();
            return path.with_file_name(format!("{stem}-%04d.{}", files::extension(&path)));
        }
        path
    }

    fn enter(&mut self, folder: PathBuf) {
        self.question.folder = dunce::canonicalize(&folder).unwrap_or(folder);
        let listed = std::fs::read_dir(&self.question.folder).into_iter().flatten().flatten().take(MOST_ENTRIES);
        let wanted = |name: &str| self.question.extensions.contains(&files::extension(Path::new(name)).as_str());
        self.entries = listed
            .filter_map(|entry| Some((!entry.path().is_dir(), entry.file_name().into_string().ok()?)))
            .filter(|(is_file, name)| !name.starts_with('.') && (!is_file || wanted(name)))
            .chain([(false, "..".into())])
            .collect();
        self.entries.sort_by_cached_key(|(is_file, name)| (*is_file, name.to_lowercase()));
    }
}
