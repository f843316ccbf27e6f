//! The window. Each of its folders imports only those before it: `document`, `jobs`, `model`, `ui` and `shell`.

mod document;
mod jobs;
mod model;
mod shell;
#[cfg(test)]
mod tests;
mod ui;

use crate::Result;
use crate::base::files::Stamp;
use crate::lab::demos::Part;
use crate::scene::FileKind;
use crate::scene::project::Project;
use document::recent::Recent;
use document::recovery::Recovery;
use document::{Document, Opening};
pub(crate) use model::Annotations;
use model::App;
use model::commands::{Demo, File};
use std::path::PathBuf;
pub(crate) use ui::PICTURE_POINTS;

/// Opens the window, and returns when it is closed. If the project has a playhead, it opens paused there.
/// `file` is the one that was named, if any.
pub(crate) fn run(project: Project, file: Option<PathBuf>, demo: Option<&'static Part>) -> Result<()> {
    shell::run(|wake| {
        let path = file.clone().filter(|path| FileKind::of(path) == FileKind::Project);
        let opening = Opening { stamp: path.as_deref().and_then(Stamp::of), path, ..Opening::untitled(project) };
        let (recovery, orphan) = Recovery::usual_folder().map(|folder| Recovery::new(&folder)).unwrap_or_default();
        let mut app = App::new(Document::start(opening, Recent::load(), recovery, orphan), wake);
        if let Some(part) = demo {
            app.apply(Demo::Open(part));
        }
        if let Some(path) = file.filter(|path| FileKind::of(path).is_for_a_demo()) {
            app.apply(File::Open(path));
        }
        app
    })
}
