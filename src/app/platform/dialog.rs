//! Asking for a file: with the system's own dialog, or with a plain one where the desktop has none.

use super::desktop::Desktop;
use crate::app::ui::modal;
use crate::app::work::task::{Task, Wake};
use crate::base::files;
use crate::film::{self, Sequence};
use egui::{Key, ScrollArea, TextEdit};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Nobody dismisses a dialog this fast, so an empty answer this soon means that none was shown.
const NEVER_SHOWN: Duration = Duration::from_millis(600);
const MOST_ENTRIES: usize = 5000;

#[derive(Clone)]
pub(in crate::app) struct Question {
    pub title: &'static str,
    /// A new file with none of these gets the first. With none at all, a folder is asked for.
    pub extensions: Vec<&'static str>,
    pub folder: PathBuf,
    /// The name to offer for a new file. None asks for an existing one.
    pub new_name: Option<String>,
    /// Whether it names numbered frames.
    pub is_sequence: bool,
}

pub(in crate::app) enum Answer {
    Waiting,
    Cancelled,
    /// If it is a new file and one of that name exists, the user has agreed to replace it.
    Chosen(PathBuf),
}

pub(in crate::app) struct Dialog {
    question: Question,
    system: Option<Task<(Option<PathBuf>, Duration)>>,
    typed: String,
    /// Of `question.folder`: whether each is a file, and its name.
    entries: Vec<(bool, String)>,
    /// An existing file that the user has been warned of replacing.
    to_replace: Option<PathBuf>,
}

impl Dialog {
    pub fn new(question: Question, desktop: &Desktop, wake: &Wake) -> Self {
        // Filters are case-sensitive on Linux.
        let both_cases: Vec<String> =
            question.extensions.iter().flat_map(|name| [name.to_string(), name.to_uppercase()]).collect();
        let dialog = rfd::AsyncFileDialog::new().set_title(question.title).set_directory(&question.folder);
        let dialog =
            if both_cases.is_empty() { dialog } else { dialog.add_filter(question.extensions.join(", "), &both_cases) };
        let dialog = match &desktop.window {
            Some(window) => dialog.set_parent(window),
            None => dialog,
        };
        let asked = std::time::Instant::now();
        let reply = move |chosen: Option<rfd::FileHandle>| Ok((chosen.map(|file| file.path().into()), asked.elapsed()));
        // macOS wants the dialog made on this thread; only the waiting happens on the other.
        let system = if cfg!(test) {
            // A test must not open a dialog on the desktop that it is run from.
            Task::start(wake, |_| Ok((None, Duration::ZERO)))
        } else if question.extensions.is_empty() {
            let chosen = dialog.set_can_create_directories(true).pick_folder();
            Task::start(wake, move |_| reply(pollster::block_on(chosen)))
        } else if let Some(name) = &question.new_name {
            let chosen = dialog.set_file_name(name).save_file();
            Task::start(wake, move |_| reply(pollster::block_on(chosen)))
        } else {
            let chosen = dialog.pick_file();
            Task::start(wake, move |_| reply(pollster::block_on(chosen)))
        };
        Self {
            typed: question.new_name.clone().unwrap_or_default(),
            question,
            system: Some(system),
            entries: Vec::new(),
            to_replace: None,
        }
    }

    pub fn show(&mut self, context: &egui::Context) -> Answer {
        match Task::finished(&mut self.system) {
            // The system has asked about replacing the file that it saw: not another name, nor what a folder holds.
            Some(Ok((Some(path), _)))
                if self.with_extension(path.clone()) == path
                    && Sequence::named(&path).is_none()
                    && !path.read_dir().is_ok_and(|mut entries| entries.next().is_some()) =>
            {
                return Answer::Chosen(path);
            }
            Some(Ok((Some(path), _))) => {
                self.enter(files::folder_of(&path).into());
                self.typed = path.file_name().unwrap_or_default().to_string_lossy().into();
                return self.choose(path);
            }
            Some(Ok((None, took))) if took > NEVER_SHOWN => return Answer::Cancelled,
            Some(_) => self.enter(self.question.folder.clone()),
            None if self.system.is_some() => return Answer::Waiting,
            None => {}
        }
        let modal = egui::Modal::new(egui::Id::unique("file dialog")).show(context, |ui| self.browse(ui));
        if modal.should_close() { Answer::Cancelled } else { modal.inner }
    }

    fn browse(&mut self, ui: &mut egui::Ui) -> Answer {
        ui.set_width(480.0);
        ui.heading(self.question.title);
        ui.weak(self.question.folder.display().to_string());
        let mut chosen = None;
        egui::Frame::new().fill(ui.visuals().extreme_bg_color).corner_radius(4).inner_margin(4).show(ui, |ui| {
            ScrollArea::vertical().auto_shrink(false).min_scrolled_height(240.0).max_height(240.0).show(ui, |ui| {
                for (is_file, name) in &self.entries {
                    let row = ui.selectable_label(
                        *name == self.typed,
                        if *is_file { name.clone() } else { format!("{name}/") },
                    );
                    if row.clicked() && *is_file {
                        self.typed.clone_from(name);
                    }
                    if row.double_clicked() || (row.clicked() && !*is_file) {
                        chosen = Some(name.clone());
                    }
                }
            });
        });
        let formats: Vec<String> = self.question.extensions.iter().map(|extension| format!(".{extension}")).collect();
        let field =
            ui.add(TextEdit::singleline(&mut self.typed).hint_text("A name or a path").desired_width(f32::INFINITY));
        let entered = field.lost_focus() && modal::is_fresh_press(ui.ctx(), Key::Enter);
        if ui.memory(|memory| memory.focused().is_none()) {
            // Typing replaces the name on offer.
            let mut state = TextEdit::load_state(ui.ctx(), field.id).unwrap_or_default();
            let end = egui::text::CCursor::new(self.typed.chars().count());
            state.cursor.set_char_range(Some(egui::text::CCursorRange::two(egui::text::CCursor::default(), end)));
            state.store(ui.ctx(), field.id);
            field.request_focus();
        }
        self.to_replace.take_if(|_| field.changed());
        ui.weak(formats.join("  "));
        let mut cancelled = false;
        ui.horizontal(|ui| {
            let action = match (&self.question.new_name, &self.to_replace) {
                (None, _) => "Open",
                (_, None) => "Save",
                _ => "Replace",
            };
            if (ui.button(action).clicked() || entered) && !self.typed.is_empty() {
                chosen = Some(self.typed.clone());
            }
            cancelled = ui.button("Cancel").clicked();
            if let Some(name) = self.to_replace.as_deref().and_then(Path::file_name) {
                ui.colored_label(
                    ui.visuals().warn_fg_color,
                    format!(
                        "{} exists{}.",
                        name.display(),
                        if name.to_string_lossy().contains('%') { " as frames" } else { "" }
                    ),
                );
            }
        });
        if cancelled {
            Answer::Cancelled
        } else {
            chosen.map_or(Answer::Waiting, |name| self.choose(self.question.folder.join(name)))
        }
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
