//! The open project: saving it, opening another, and never losing unsaved work on the way.

mod history;
pub(super) mod recent;
pub(super) mod recovery;

use crate::app::document::history::History;
use crate::app::document::recovery::{Orphan, Recovery};
use crate::app::state::App;
use crate::scene::project::Project;
use crate::scene::{Document, Scene, Source};
use crate::{Result, mesh};
use std::path::PathBuf;

/// What the user was about to do when asked about unsaved work.
pub(in crate::app) enum Intent {
    Quit,
    Open(Source),
}

/// A question that must be answered before anything else.
pub(in crate::app) enum Prompt {
    Unsaved(Intent),
    Recover(Orphan),
    /// The project that is waiting for its mesh to be found.
    Missing(Box<Opening>),
}

/// A project that becomes the open one when its mesh has loaded.
pub(in crate::app) struct Opening {
    pub project: Project,
    pub path: Option<PathBuf>,
    /// Whether it differs from its file already.
    pub is_changed: bool,
    /// Dropped only once the work is safe in this window.
    pub orphan: Option<Orphan>,
}

#[derive(Default)]
pub(in crate::app) struct Work {
    pub path: Option<PathBuf>,
    /// The scene as it was saved or opened. None if it never was as it is.
    saved: Option<Scene>,
    /// The scene that the recovery copy holds.
    kept: Option<Scene>,
    /// The hash that the next frost should have.
    pub expected: Option<u64>,
    pub history: History,
    pub recovery: Recovery,
    pub prompt: Option<Prompt>,
    /// Waits on a file dialog.
    opening: Option<Box<Opening>>,
    after_saving: Option<Intent>,
}

impl Work {
    /// Starts afresh from a scene that has nothing to lose.
    pub fn begin(&mut self, scene: &Scene, path: Option<PathBuf>) {
        (self.path, self.saved, self.expected, self.history) =
            (path, Some(scene.clone()), None, History::starting_at(scene));
    }
}

impl App {
    pub fn is_unsaved(&self) -> bool {
        self.mesh.is_some() && self.work.saved.as_ref().is_none_or(|saved| !saved.is_same_work(&self.scene))
    }

    /// Does it, first asking if that would lose work. Another mesh keeps the settings, and loses only strokes.
    pub fn intend(&mut self, intent: Intent) {
        let loses_work = match &intent {
            Intent::Open(source) => match Document::of(source.path()) {
                Document::Mesh => self.work.path.is_some() || !self.scene.growth.strokes.is_empty(),
                kind => kind == Document::Project,
            },
            Intent::Quit => true,
        };
        if loses_work && self.is_unsaved() {
            self.work.prompt = Some(Prompt::Unsaved(intent))
        } else {
            self.carry_out(intent)
        }
    }

    pub fn carry_out(&mut self, intent: Intent) {
        match intent {
            Intent::Quit => self.has_quit = true,
            Intent::Open(Source::File(path)) if Document::of(&path) == Document::Project => {
                self.open_project(Project::load(&path).map(|project| Opening {
                    project,
                    path: Some(path),
                    is_changed: false,
                    orphan: None,
                }));
            }
            Intent::Open(Source::File(path)) if Document::of(&path) != Document::Mesh => self.read_for_demo(path),
            Intent::Open(source) => self.load(source, false),
        }
    }

    pub fn open_project(&mut self, opening: Result<Opening>) {
        match opening {
            Ok(opening) if matches!(&opening.project.scene.source, Source::File(mesh) if !mesh.is_file()) => {
                self.work.prompt = Some(Prompt::Missing(opening.into()))
            }
            Ok(opening) => self.load_project(opening),
            Err(error) => self.report(Err(error)),
        }
    }

    pub fn recover(&mut self, orphan: Orphan) {
        self.open_project(Project::load(&orphan.copy).map(|project| Opening {
            project,
            path: orphan.original.clone(),
            is_changed: true,
            orphan: Some(orphan),
        }));
    }

    pub fn find_mesh(&mut self, opening: Box<Opening>) {
        self.work.opening = Some(opening);
        self.ask("Find the project's mesh", mesh::EXTENSIONS, None, |app, path| {
            let Some(mut opening) = app.work.opening.take() else { return };
            (opening.project.scene.source, opening.is_changed) = (Source::File(path), true);
            app.load_project(*opening);
        });
    }

    /// Makes a project whose mesh has just loaded the open one.
    pub fn adopt_project(&mut self, Opening { project, path, is_changed, orphan }: Opening) {
        path.iter().for_each(|path| self.recent.add(path));
        self.scene = project.scene;
        self.work.begin(&self.scene, path);
        self.work.saved.take_if(|_| is_changed);
        self.work.expected = project.hash;
        self.look_after_work();
        orphan.into_iter().for_each(Orphan::discard);
    }

    fn project(&self) -> Project {
        Project { scene: self.scene.clone(), hash: self.grower.frost(&self.scene.growth).map(|frost| frost.hash()) }
    }

    /// Saves, asking where if need be, and then does what was intended.
    pub fn save(&mut self, is_new_file: bool, then: Option<Intent>) {
        self.work.after_saving = then;
        match self.work.path.clone().filter(|_| !is_new_file) {
            Some(path) => self.save_to(path),
            None => self.ask("Save the project", &["frost"], Some(".frost"), Self::save_to),
        }
    }

    fn save_to(&mut self, path: PathBuf) {
        let path = if Document::of(&path) == Document::Project { path } else { path.with_added_extension("frost") };
        let (outcome, then) = (self.project().save(&path), self.work.after_saving.take());
        let is_saved = outcome.is_ok();
        self.report(outcome.map(|()| format!("Saved {}", path.display())));
        if is_saved {
            self.recent.add(&path);
            (self.work.path, self.work.saved) = (Some(path), Some(self.scene.clone()));
            then.into_iter().for_each(|intent| self.carry_out(intent));
        }
    }

    /// Runs between drags: ends an undo step, keeps the recovery copy current, and checks a reopened frost.
    pub fn look_after_work(&mut self) {
        self.work.history.note(&self.scene);
        let unsaved = self.is_unsaved().then_some(&self.scene);
        if unsaved
            .zip(self.work.kept.as_ref())
            .map_or(unsaved.is_some() != self.work.kept.is_some(), |(now, kept)| !now.is_same_work(kept))
        {
            let project = unsaved.map(|scene| Project { scene: scene.clone(), hash: None });
            self.work.recovery.keep(project.as_ref().map(|project| (project, self.work.path.as_deref())));
            self.work.kept = project.map(|project| project.scene);
        }
        if let Some(frost) = self.grower.frost(&self.scene.growth).filter(|_| self.work.expected.is_some()) {
            let is_as_opened = self.work.history.is_at_start();
            if let Some(said) = Project::mismatch(self.work.expected.take(), frost.hash()).filter(|_| is_as_opened) {
                self.report(Err(crate::Error::invalid(said)));
            }
        }
    }
}
