//! Each reason for which the window asks for a file, and what it does with the answer.

use super::panels::{export, masks};
use crate::app::document::{Event, Intent};
use crate::app::platform::dialog::{Answer, Dialog, Question};
use crate::app::state::App;
use crate::base::files;
use crate::base::params::{Kind, Table};
use crate::frost::mask;
use crate::mesh::{self, Source};
use crate::scene::FileKind;
use crate::scene::look::Look;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::app) enum Purpose {
    Open,
    ReplaceMesh,
    FindMesh,
    SaveProject,
    /// For the setting of the look that has this key.
    Picture(&'static str),
    /// For the mask of this number, or a new one.
    Mask(Option<usize>),
    /// For the text mask of this number.
    Font(usize),
    Export(export::Tab),
    /// For what the demo has made.
    Product,
}

pub(in crate::app) fn ask(app: &mut App, purpose: Purpose) {
    let source = &app.document.scene.source;
    let folder = match (app.document.path(), source) {
        (Some(project), _) => files::folder_of(project).into(),
        (None, Source::File(mesh)) => files::folder_of(mesh).into(),
        (None, Source::Embedded(_)) => std::env::current_dir().unwrap_or_default(),
    };
    let stem = app.document.path().unwrap_or(source.path()).file_stem().unwrap_or_default().display();
    let (title, extensions, ending) = match purpose {
        Purpose::Open => ("Open", [mesh::EXTENSIONS, FileKind::EXTENSIONS].concat(), None),
        Purpose::ReplaceMesh => ("Replace the mesh", mesh::EXTENSIONS.into(), None),
        Purpose::FindMesh => ("Find the project's mesh", mesh::EXTENSIONS.into(), None),
        Purpose::SaveProject => ("Save the project", vec!["frost"], Some(".frost".into())),
        Purpose::Picture(key) => ("Choose a picture", extensions_of(key).into(), None),
        Purpose::Mask(_) => ("Choose a picture for the mask", mask::PICTURE_EXTENSIONS.into(), None),
        Purpose::Font(_) => ("Choose a font", mask::FONT_EXTENSIONS.into(), None),
        Purpose::Export(tab) => app.panels.export_choices.naming(tab, &app.document.scene.output),
        Purpose::Product => {
            let Some(product) = &app.demos.product else { return };
            (product.title, product.extensions.into(), Some(product.name.clone()))
        }
    };
    let is_sequence = purpose == Purpose::Export(export::Tab::Clip);
    let is_own_name = purpose == Purpose::Product;
    let new_name = ending.map(|ending| if is_own_name { ending } else { format!("{stem}{ending}") });
    app.panels.dialog = Some((
        Dialog::new(Question { title, extensions, folder, new_name, is_sequence }, &app.panels.desktop, &app.wake),
        purpose,
    ));
}

fn extensions_of(key: &str) -> &'static [&'static str] {
    match Look::PARAMS.iter().find(|param| param.key == key).map(|param| param.kind) {
        Some(Kind::File { extensions, .. }) => extensions,
        _ => &[],
    }
}

/// Shows the dialog, if one is open, and opens any file that was dropped on the window.
pub(super) fn show(context: &egui::Context, app: &mut App) {
    let dropped = context.input(|input| input.raw.dropped_files.first().map(|file| Path::to_owned(file.path())));
    if let Some(path) = dropped.filter(|_| !app.is_asking()) {
        app.open(path);
    }
    let Some((mut dialog, purpose)) = app.panels.dialog.take() else { return };
    let is_the_documents = matches!(purpose, Purpose::FindMesh | Purpose::SaveProject);
    if is_the_documents != app.document.is_choosing_a_file() || app.document.prompt().is_some() {
        // The window's close button has put another question in its place.
        return;
    }
    match dialog.show(context) {
        Answer::Waiting => app.panels.dialog = Some((dialog, purpose)),
        Answer::Cancelled => app.send(Event::ChoseNothing),
        Answer::Chosen(path) => use_file(app, purpose, path),
    }
}

fn use_file(app: &mut App, purpose: Purpose, path: PathBuf) {
    match purpose {
        Purpose::Open => app.open(path),
        Purpose::ReplaceMesh => app.send(Event::Intend(Intent::ReplaceMesh(Source::File(path)))),
        Purpose::FindMesh | Purpose::SaveProject => app.send(Event::Chose { path, may_replace: true }),
        Purpose::Picture(key) => app.use_picture(key, &path),
        Purpose::Mask(index) => masks::use_picture(app, path, index),
        Purpose::Font(index) => masks::use_font(app, index, &path.to_string_lossy()),
        Purpose::Export(tab) => app.start_export(export::to_path(app, tab, path)),
        Purpose::Product => {
            if let Some(product) = app.demos.product.take() {
                app.report((product.save)(&path).map(|()| format!("Saved {}", path.display())));
            }
        }
    }
}
