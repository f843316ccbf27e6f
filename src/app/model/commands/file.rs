//! Opening, choosing and writing files.

use crate::app::document::{Event, Intent, Opening};
use crate::app::model::chooser::{Answer, Purpose};
use crate::app::model::export_dialog::Tab;
use crate::app::model::exporting::screenshot_path;
use crate::app::model::panels::Stage;
use crate::app::model::state::App;
use crate::base::params::Change;
use crate::scene::Scene;
use crate::scene::gallery::Example;
use crate::scene::project::Project;
use std::path::PathBuf;

pub(in crate::app) enum File {
    New,
    /// Of any kind.
    Open(PathBuf),
    Drop(Vec<PathBuf>),
    OpenExample(&'static Example),
    /// Opens the file dialog.
    Ask(Purpose),
    /// The window has lost the keyboard, while the system's dialog was wanted.
    SystemDialogSeen,
    /// In the plain file dialog: the text of its field, a name or a path to take, or none.
    Type(String),
    Choose(String),
    CancelChoice,
    /// Opens the export dialog on this tab, or closes it.
    ShowExport(Option<Tab>),
    SetExportChoice(Change),
    /// Goes on from the export dialog to the file dialog, if its choices can be written.
    ConfirmExport,
    Screenshot,
}

impl App {
    pub(super) fn apply_to_files(&mut self, command: File) {
        match command {
            File::New => {
                self.start_untitled(Scene::default().into());
                self.panels.stage = Stage::Model;
            }
            File::Open(path) => self.open(path),
            File::Drop(paths) => self.take_drop(paths),
            File::OpenExample(example) => {
                self.panels.shows_gallery = false;
                match example.project() {
                    Ok(project) => self.start_untitled(project),
                    Err(error) => self.report(Err(error)),
                }
            }
            File::Ask(purpose) => self.ask(purpose),
            File::SystemDialogSeen => {
                if let Some(chooser) = &mut self.chooser {
                    chooser.system_was_seen = true;
                }
            }
            File::Type(text) => {
                if let Some(chooser) = &mut self.chooser {
                    chooser.type_in(text);
                }
            }
            File::Choose(name) => self.step_chooser(|chooser| chooser.choose_named(&name)),
            File::CancelChoice => self.step_chooser(|_| Answer::Cancelled),
            File::ShowExport(tab) => self.export_dialog.tab = tab,
            File::SetExportChoice(change) => change.apply_to(&mut self.export_dialog.choices),
            File::ConfirmExport => {
                if let Some(tab) = self.export_dialog.tab
                    && self.check_export(tab).is_ok()
                {
                    self.export_dialog.tab = None;
                    self.ask(Purpose::Export(tab));
                }
            }
            File::Screenshot => match screenshot_path() {
                Some(path) if !self.demos.is_open => self.start_export(self.screenshot(path)),
                path => self.demos.capture = path,
            },
        }
    }

    fn start_untitled(&mut self, project: Project) {
        self.send(Event::Intend(Intent::Adopt(Opening::untitled(project).into())));
    }
}
