//! The window.

mod document;
mod platform;
mod shot;
mod state;
#[cfg(test)]
mod tests;
pub(crate) mod ui;
mod work;

use crate::Result;
use crate::base::files::Stamp;
use crate::lab::demos::Part;
use crate::scene::FileKind;
use crate::scene::project::Project;
use document::recent::Recent;
use document::recovery::Recovery;
use document::{Document, Opening};
use state::App;
use std::path::PathBuf;

/// Opens the window, and returns when it is closed. With a playhead, it opens paused there.
/// `file` is the one that was named, if any.
pub(crate) fn run(
    project: Project,
    playhead: Option<f32>,
    file: Option<PathBuf>,
    demo: Option<&'static Part>,
) -> Result<()> {
    platform::shell::run(|wake| {
        let path = file.clone().filter(|path| FileKind::of(path) == FileKind::Project);
        let opening = Opening { stamp: path.as_deref().and_then(Stamp::of), path, ..Opening::untitled(project) };
        let (recovery, orphan) = Recovery::usual_folder().map(|folder| Recovery::new(&folder)).unwrap_or_default();
        let mut app = App::new(Document::start(opening, Recent::load(), recovery, orphan), playhead, wake);
        if let Some(part) = demo {
            app.demos.open(part);
        }
        if let Some(path) = file.filter(|path| FileKind::of(path).is_for_a_demo()) {
            app.open(path);
        }
        app
    })
}
