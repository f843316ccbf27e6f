//! Carries events to the document and its effects back, and asks for files and uses them.

use super::chooser::{Answer, Chooser, Purpose};
use super::export_dialog::Tab;
use super::panels::Stage;
use super::state::App;
use crate::app::document::{Addition, Document, Effect, Event, Intent, Wanted};
use crate::app::jobs::export::Export;

use crate::app::jobs::reading::Reading;
use crate::app::jobs::system_dialog::{self, Question};
use crate::app::jobs::task::Wake;
use crate::base::files::{self, extension};
use crate::base::params::{Kind, Table};
use crate::frost::mask::{FONT_EXTENSIONS, PICTURE_EXTENSIONS};
use crate::mesh::{self, Source};
use crate::scene::look::{Look, PLATE_EXTENSIONS};
use crate::scene::{FileKind, Owner};
use std::path::{Path, PathBuf};

/// A picture that holds light becomes the environment when it is dropped. A photograph becomes the backplate.
const LIGHT_EXTENSIONS: [&str; 2] = ["hdr", "exr"];

impl App {
    pub fn new((document, effects): (Document, Vec<Effect>), wake: Wake) -> Self {
        let mut app = Self::with_document(document, wake);
        app.obey(effects);
        app
    }

    pub(super) fn send(&mut self, event: Event) {
        self.document.playhead = self.timeline.paused_at();
        let effects = self.document.handle(event);
        self.obey(effects);
        self.follow_scene();
    }

    fn obey(&mut self, effects: Vec<Effect>) {
        for effect in effects {
            match effect {
                Effect::LoadMeshes(sources) => self.loader.load(sources, &self.wake),
                Effect::Add(addition) => self.add(addition),
                Effect::CancelLoad => self.loader.cancel(),
                Effect::ShowMesh { is_new_work } => self.show_mesh(is_new_work),
                Effect::ChooseFile(Wanted::NewProject) => self.ask(Purpose::SaveProject),
                Effect::ChooseFile(Wanted::LostMesh) => self.ask(Purpose::FindMesh),
                Effect::Report(outcome) => self.report(outcome),
                Effect::CancelExport => self.export.iter().for_each(|task| task.progress.cancel()),
                Effect::Quit => self.has_quit = true,
            }
        }
    }

    fn show_mesh(&mut self, is_new_work: bool) {
        // An error from the command line's file outlasts the model that stands in for it.
        if !self.meshes().is_empty() {
            self.panels.notice.take_if(|notice| notice.is_error);
        }
        self.loader.start_afresh(&self.wake);
        self.follow_scene();
        self.document.mesh_fingerprint = self.meshes().first().map(crate::Mesh::fingerprint);
        self.grower.forget();
        if is_new_work {
            match self.document.playhead {
                Some(playhead) => self.timeline.seek(playhead),
                None => self.timeline.restart(),
            }
            self.free_view = None;
            self.selected = Owner::Scene;
            self.tools.select(None);
            self.export_dialog.choices.take_all_frames();
        }
        self.demos.light_room(&mut self.document.scene);
    }

    /// Meshes are left to the document, which may add them to the scene. Of any other files, the first is opened.
    pub(super) fn take_drop(&mut self, paths: Vec<PathBuf>) {
        let (meshes, others): (Vec<PathBuf>, Vec<PathBuf>) =
            paths.into_iter().partition(|path| mesh::EXTENSIONS.contains(&extension(path).as_str()));
        if !meshes.is_empty() {
            self.send(Event::Dropped(meshes.into_iter().map(Source::File).collect()));
        } else if let Some(path) = others.into_iter().next() {
            self.open(path);
        }
    }

    /// Opens a file of any kind.
    pub(super) fn open(&mut self, path: PathBuf) {
        if FileKind::of(&path).is_for_a_demo() {
            self.document.recent.add(&path);
            self.demos.reading = Some(Reading::of_file(path, &self.wake));
        } else if LIGHT_EXTENSIONS.contains(&extension(&path).as_str()) {
            self.use_picture("environment", &path);
        } else if PICTURE_EXTENSIONS.contains(&extension(&path).as_str())
            && (self.panels.stage == Stage::Direct || extension(&path) == "svg")
        {
            self.use_mask_picture(path, None);
        } else if PLATE_EXTENSIONS.contains(&extension(&path).as_str()) {
            self.use_picture("backplate", &path);
        } else {
            self.send(Event::Intend(Intent::Open(Source::File(path))));
        }
    }

    /// Makes a file the value of a setting.
    fn use_picture(&mut self, key: &str, path: &Path) {
        if let Err(error) = self.document.scene.set(key, &path.to_string_lossy()) {
            self.report(Err(error));
        }
    }

    pub(super) fn start_export(&mut self, export: Export) {
        if self.start_job(export) {
            self.send(Event::ExportBegan);
        }
    }

    pub(super) fn ask(&mut self, purpose: Purpose) {
        let source = self.document.scene.source_of(0);
        let folder = match (self.document.path(), source) {
            (Some(project), _) => files::folder_of(project).into(),
            (None, Source::File(mesh) | Source::WithHidden(mesh) | Source::Part(mesh, _)) => {
                files::folder_of(mesh).into()
            }
            (None, Source::Embedded(_) | Source::Screen(_)) => std::env::current_dir().unwrap_or_default(),
        };
        let stem = self.document.path().unwrap_or(source.path()).file_stem().unwrap_or_default().display();
        let (title, extensions, ending) = match purpose {
            Purpose::Open => ("Open", [mesh::EXTENSIONS, FileKind::EXTENSIONS].concat(), None),
            Purpose::AddObject => ("Add a model", mesh::EXTENSIONS.into(), None),
            Purpose::ReplaceMesh => ("Replace the mesh", mesh::EXTENSIONS.into(), None),
            Purpose::FindMesh => ("Find the project's mesh", mesh::EXTENSIONS.into(), None),
            Purpose::SaveProject => ("Save the project", vec!["frost"], Some(".frost".into())),
            Purpose::Picture(key) => ("Choose a picture", extensions_of(key).into(), None),
            Purpose::Mask(_) => ("Choose a picture for the mask", PICTURE_EXTENSIONS.into(), None),
            Purpose::Font(_) => ("Choose a font", FONT_EXTENSIONS.into(), None),
            Purpose::Export(tab) => self.export_dialog.choices.naming(tab, &self.document.scene.output),
            Purpose::Product => {
                let Some(product) = &self.demos.product else { return };
                (product.title, product.extensions.into(), Some(product.name.clone()))
            }
        };
        let is_sequence = purpose == Purpose::Export(Tab::Clip);
        let is_own_name = purpose == Purpose::Product;
        let new_name = ending.map(|ending| if is_own_name { ending } else { format!("{stem}{ending}") });
        let question = Question { title, extensions, folder, new_name, is_sequence };
        let system = system_dialog::ask(&question, self.window.as_ref(), &self.wake);
        self.chooser = Some(Chooser::new(question, purpose, system));
    }

    /// Lets the file dialog, if one is open, take a step, and uses any file that it then has.
    pub(super) fn step_chooser(&mut self, step: impl FnOnce(&mut Chooser) -> Answer) {
        let Some(mut chooser) = self.chooser.take() else { return };
        let is_the_documents = matches!(chooser.purpose, Purpose::FindMesh | Purpose::SaveProject);
        if is_the_documents != self.document.is_choosing_a_file() || self.document.prompt().is_some() {
            // The window's close button has put another question in its place.
            return;
        }
        match step(&mut chooser) {
            Answer::Waiting => self.chooser = Some(chooser),
            Answer::Cancelled => self.send(Event::ChoseNothing),
            Answer::Chosen(path) => self.use_file(chooser.purpose, path),
        }
    }

    fn use_file(&mut self, purpose: Purpose, path: PathBuf) {
        match purpose {
            Purpose::Open => self.open(path),
            Purpose::AddObject => self.send(Event::Intend(Intent::Add(Addition::Objects(vec![Source::File(path)])))),
            Purpose::ReplaceMesh => {
                self.send(Event::Intend(Intent::ReplaceMesh(self.object().unwrap_or(0), Source::File(path))))
            }
            Purpose::FindMesh | Purpose::SaveProject => self.send(Event::Chose { path, may_replace: true }),
            Purpose::Picture(key) => self.use_picture(key, &path),
            Purpose::Mask(index) => self.use_mask_picture(path, index),
            Purpose::Font(index) => self.use_font(index, &path.to_string_lossy()),
            Purpose::Export(tab) => self.start_export(self.export_to(tab, path)),
            Purpose::Product => {
                if let Some(product) = self.demos.product.take() {
                    self.report((product.save)(&path).map(|()| format!("Saved {}", path.display())));
                }
            }
        }
    }
}

fn extensions_of(key: &str) -> &'static [&'static str] {
    match Look::param(key).map(|param| param.kind) {
        Some(Kind::File { extensions, .. }) => extensions,
        _ => &[],
    }
}
