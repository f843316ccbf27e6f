//! Asking for a file: with the system's own dialog, or with a plain one where the desktop has none.

use crate::app::work::task::{Task, Wake};
use crate::base::files;
use egui::{Key, ScrollArea, TextEdit};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Nobody dismisses a dialog this fast, so an empty answer this soon means that none was shown.
const NEVER_SHOWN: Duration = Duration::from_millis(600);
const MOST_ENTRIES: usize = 5000;

#[derive(Clone)]
pub(in crate::app) struct Question {
    pub title: &'static str,
    pub extensions: Vec<&'static str>,
    pub folder: PathBuf,
    /// The name to offer for a new file. None asks for an existing one.
    pub new_name: Option<String>,
}

pub(in crate::app) enum Answer {
    Waiting,
    Cancelled,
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
    pub fn new(question: Question, wake: &Wake) -> Self {
        // Filters are case-sensitive on Linux.
        let both_cases: Vec<String> =
            question.extensions.iter().flat_map(|name| [name.to_string(), name.to_uppercase()]).collect();
        let dialog = rfd::AsyncFileDialog::new().set_title(question.title).set_directory(&question.folder);
        let dialog =
            if both_cases.is_empty() { dialog } else { dialog.add_filter(question.extensions.join(", "), &both_cases) };
        let asked = std::time::Instant::now();
        let reply = move |chosen: Option<rfd::FileHandle>| Ok((chosen.map(|file| file.path().into()), asked.elapsed()));
        // macOS wants the dialog made on this thread; only the waiting happens on the other.
        let system = if let Some(name) = &question.new_name {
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
            Some(Ok((Some(path), _))) => return Answer::Chosen(self.with_extension(path)),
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
        let hint = self
            .question
            .extensions
            .iter()
            .fold("A name or a path".to_owned(), |hint, extension| format!("{hint}  .{extension}"));
        let field = ui.add(TextEdit::singleline(&mut self.typed).hint_text(hint).desired_width(f32::INFINITY));
        let entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if ui.memory(|memory| memory.focused().is_none()) {
            // Typing replaces the name on offer.
            let mut state = TextEdit::load_state(ui.ctx(), field.id).unwrap_or_default();
            let end = egui::text::CCursor::new(self.typed.chars().count());
            state.cursor.set_char_range(Some(egui::text::CCursorRange::two(egui::text::CCursor::default(), end)));
            state.store(ui.ctx(), field.id);
            field.request_focus();
        }
        self.to_replace.take_if(|_| field.changed());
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
            if self.to_replace.is_some() {
                ui.colored_label(ui.visuals().warn_fg_color, "That file exists.");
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
        let must_ask = self.question.new_name.is_some() && path.exists();
        if must_ask && self.to_replace.replace(path.clone()).as_ref() != Some(&path) {
            Answer::Waiting
        } else {
            Answer::Chosen(path)
        }
    }

    fn with_extension(&self, path: PathBuf) -> PathBuf {
        let lacks_one = self.question.new_name.is_some() && path.extension().is_none();
        self.question.extensions.first().filter(|_| lacks_one).map_or(path.clone(), |usual| path.with_extension(usual))
    }

    fn enter(&mut self, folder: PathBuf) {
        self.question.folder = folder.canonicalize().unwrap_or(folder);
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
