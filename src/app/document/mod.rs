//! The open project, as a state machine: events in, effects out. It knows nothing of egui or wgpu.
//!
//! No sequence of events loses work or replaces a file unless the user has said so, of that work and that file.

mod event;
mod history;
mod opening;
pub(super) mod recent;
pub(super) mod recovery;
mod saving;
#[cfg(test)]
mod tests;

use crate::base::files::Stamp;
use crate::frost::mask::{self, Stencil};
use crate::mesh::Source;
use crate::pipeline::{FrostCache, Grown};
use crate::scene::project::Comments;
use crate::scene::{FileKind, Scene};
use crate::{Error, Frost};
pub(super) use event::{Addition, Answer, Effect, Event, Intent, Opening, Prompt, Wanted};
use history::History;
use opening::Load;
use recent::Recent;
use recovery::{Orphan, Recovery};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// What the user has been asked, and has not answered.
enum Question {
    Prompt(Prompt),
    WhereToSave { then: Option<Intent> },
    WhereIsTheMesh(Box<Opening>),
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Export {
    #[default]
    None,
    Running,
    RunningThenQuit,
}

#[derive(Default)]
pub(super) struct Document {
    /// Commands and tools edit this directly.
    pub scene: Scene,
    /// Where the shot is paused, if it is. Saving keeps it, but moving it is no edit.
    pub playhead: Option<f32>,
    /// Of the mesh on show.
    pub mesh_fingerprint: Option<u64>,
    pub recent: Recent,
    path: Option<PathBuf>,
    /// Of the file at `path`, when it was last read or written.
    stamp: Option<Stamp>,
    /// A scene that it would be no loss to drop: as it was saved or opened.
    saved: Option<Scene>,
    history: History,
    recovery: Recovery,
    /// Whether the user knows that the recovery copy cannot be written.
    has_told_of_recovery: bool,
    /// Work from a crash, to be offered when nothing else is being asked.
    orphan: Option<Orphan>,
    question: Option<Question>,
    load: Option<Load>,
    /// The sources whose meshes the window holds. Undo needs no other.
    loaded: HashSet<Source>,
    reload_is_due: bool,
    /// Of the project's file.
    comments: Comments,
    /// What its file recorded of the frost, and the latest that grew.
    cache: FrostCache,
    export: Export,
    effects: Vec<Effect>,
}

fn is_project(path: &Path) -> bool {
    FileKind::of(path) == FileKind::Project
}

impl Document {
    pub fn start(opening: Opening, recent: Recent, recovery: Recovery, orphan: Option<Orphan>) -> (Self, Vec<Effect>) {
        let mut document = Self { recent, recovery, orphan, ..Self::default() };
        document.open_at_start(opening);
        let effects = document.settle();
        (document, effects)
    }

    pub fn handle(&mut self, event: Event) -> Vec<Effect> {
        match event {
            Event::Intend(Intent::Quit) => {
                // The window's close button works even under a dialog.
                self.question = None;
                self.intend(Intent::Quit);
            }
            Event::Intend(_) | Event::Dropped(_) | Event::Save | Event::SaveAs | Event::Undo | Event::Redo
                if self.is_asking() => {}
            Event::Intend(intent) => self.intend(intent),
            Event::Dropped(sources) => self.dropped(sources),
            Event::Save => self.save(None),
            Event::SaveAs => self.ask_where_to_save(None),
            Event::Reload => self.reload_is_due = true,
            Event::Undo => self.travel(History::undo),
            Event::Redo => self.travel(History::redo),
            Event::EditEnded => {
                self.history.note(&self.scene);
                self.keep_recovery_copy();
                // The screen takes its shape from the output.
                self.reload_is_due |= self.scene.is_screen() && self.load.is_none() && !self.has_its_meshes();
            }
            Event::Typing => drop(self.keep_recovery_copy()),
            Event::Answer(answer) => self.answer(answer),
            Event::Chose { path, may_replace } => self.chose(path, may_replace),
            Event::ChoseNothing => drop(self.question.take_if(|question| !matches!(question, Question::Prompt(_)))),
            Event::MeshLoaded => self.mesh_loaded(),
            Event::MeshFailed => self.load = None,
            Event::Grown(scene, grown) => self.grown(&scene, grown),
            Event::ExportBegan => self.export = Export::Running,
            Event::ExportEnded { has_failed } => self.export_ended(has_failed),
        }
        self.settle()
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub fn is_unsaved(&self) -> bool {
        self.saved.as_ref() != Some(&self.scene)
    }

    pub fn prompt(&self) -> Option<&Prompt> {
        if let Some(Question::Prompt(prompt)) = &self.question { Some(prompt) } else { None }
    }

    pub fn is_asking(&self) -> bool {
        self.question.is_some()
    }

    pub fn is_choosing_a_file(&self) -> bool {
        self.is_asking() && self.prompt().is_none()
    }

    pub fn cache(&self) -> &FrostCache {
        &self.cache
    }

    /// A mask's file has changed. That is no edit, so every step of the history gets the new picture too.
    pub fn refresh_mask(&mut self, file: &Path, picture: &Stencil) {
        for scene in self.history.scenes().chain(&mut self.saved).chain([&mut self.scene]) {
            for mask in scene.growths_mut().flat_map(|growth| &mut growth.masks) {
                if matches!(&mask.source, mask::Source::Picture { path, .. } if path == file) {
                    mask.replace_picture(file.into(), picture.clone());
                }
            }
        }
    }

    /// Starts whatever was waiting for its turn, and hands over the effects.
    fn settle(&mut self) -> Vec<Effect> {
        self.load_what_is_due();
        if !self.is_asking()
            && let Some(orphan) = self.orphan.take()
        {
            self.ask(Prompt::Recover(orphan));
        }
        std::mem::take(&mut self.effects)
    }

    fn ask(&mut self, prompt: Prompt) {
        self.question = Some(Question::Prompt(prompt));
    }

    /// Does it, first asking if that would lose anything.
    fn intend(&mut self, intent: Intent) {
        self.cancel_load();
        if matches!(intent, Intent::Quit) && self.export != Export::None {
            self.ask(Prompt::QuitDuringExport);
        } else if self.would_lose_work(&intent) {
            self.ask(Prompt::Unsaved(intent));
        } else {
            self.carry_out(intent);
        }
    }

    /// One file takes the place of an untouched example. Otherwise they join the scene, if it is clear that this is meant.
    fn dropped(&mut self, mut sources: Vec<Source>) {
        let is_embedded = self.scene.sources().iter().all(|source| source.file().is_none());
        let is_example = is_embedded && self.path.is_none() && !self.is_unsaved();
        if sources.len() > 1 || (self.scene.has_objects() && !is_example) {
            self.intend(Intent::Add(Addition::Objects(sources)));
        } else if let Some(source) = sources.pop() {
            if is_example { self.intend(Intent::Open(source)) } else { self.ask(Prompt::AddOrOpen(source)) }
        }
    }

    fn would_lose_work(&self, intent: &Intent) -> bool {
        let drops_something = match intent {
            Intent::Quit | Intent::Adopt(_) => true,
            Intent::Open(Source::File(path)) if is_project(path) => true,
            // The settings go along to another mesh, and stay unsaved there.
            Intent::Open(_) => {
                let is_staged = self.scene.has_objects() || !self.scene.lights.is_empty() || self.scene.has_keys();
                self.path.is_some() || self.scene.growth.is_directed() || is_staged
            }
            Intent::ReplaceMesh(..) | Intent::Add(_) => false,
        };
        drops_something && self.is_unsaved()
    }

    fn answer(&mut self, answer: Answer) {
        if !self.prompt().is_some_and(|prompt| prompt.answers(&self.scene).contains(&answer)) {
            return;
        }
        let Some(Question::Prompt(prompt)) = self.question.take() else { return };
        match (prompt, answer) {
            (Prompt::Unsaved(intent), Answer::Save) => self.save(Some(intent)),
            (Prompt::Unsaved(intent), Answer::DontSave) => self.carry_out(intent),
            (Prompt::Unsaved(Intent::Open(source)) | Prompt::AddOrOpen(source), Answer::ReplaceMesh) => {
                self.carry_out(Intent::ReplaceMesh(0, source))
            }
            (Prompt::AddOrOpen(source), Answer::Add) => self.intend(Intent::Add(Addition::Objects(vec![source]))),
            (Prompt::AddOrOpen(source), Answer::Open) => self.intend(Intent::Open(source)),
            (Prompt::Replace { path, then }, Answer::Replace) => self.write(path, then),
            (Prompt::Replace { then, .. }, Answer::SaveAs) => self.ask_where_to_save(then),
            (Prompt::Recover(orphan), Answer::Restore) => self.restore(orphan),
            (Prompt::Recover(orphan), Answer::Discard) => orphan.discard(),
            (Prompt::MissingMesh(opening), Answer::Find) => {
                self.question = Some(Question::WhereIsTheMesh(opening));
                self.effects.push(Effect::ChooseFile(Wanted::LostMesh));
            }
            (Prompt::QuitDuringExport, Answer::Wait) => self.export = Export::RunningThenQuit,
            (Prompt::QuitDuringExport, Answer::StopExport) => {
                // Quitting waits for the job to clear up, which is soon.
                self.export = Export::RunningThenQuit;
                self.effects.push(Effect::CancelExport);
            }
            _ => {}
        }
    }

    fn chose(&mut self, path: PathBuf, may_replace: bool) {
        match self.question.take() {
            Some(Question::WhereToSave { then }) => self.save_as(path, may_replace, then),
            Some(Question::WhereIsTheMesh(mut opening)) => {
                let scene = &mut opening.project.scene;
                if let Some(lost) = scene.missing_file() {
                    scene.relink(&lost, &path);
                }
                opening.is_changed = true;
                self.carry_out(Intent::Adopt(opening));
            }
            other => self.question = other,
        }
    }

    fn export_ended(&mut self, has_failed: bool) {
        let was_asked =
            self.question.take_if(|asked| matches!(asked, Question::Prompt(Prompt::QuitDuringExport))).is_some();
        let wants_to_quit = std::mem::take(&mut self.export) == Export::RunningThenQuit || was_asked;
        // After a failure the window stays, so that the error is seen.
        if wants_to_quit && !has_failed && !self.is_asking() {
            self.intend(Intent::Quit);
        }
    }

    /// Undo or redo, which may go back to another mesh.
    fn travel(&mut self, step: fn(&mut History, &mut Scene)) {
        step(&mut self.history, &mut self.scene);
        self.reload_is_due |= !self.has_its_meshes();
    }

    fn has_its_meshes(&self) -> bool {
        self.scene.sources().iter().all(|source| self.loaded.contains(source))
    }

    fn grown(&mut self, scene: &Scene, grown: Grown) {
        if matches!(self.load, Some(Load::Own(_))) {
            // It grew on a mesh that is on its way out.
            return;
        }
        let is_first = self.cache.latest().is_none();
        let idle = |(object, frost): (usize, &Arc<Frost>)| Some(scene.said_of(object, frost.idle_strokes()?));
        let mut warning = grown.frosts.iter().enumerate().find_map(idle).filter(|_| is_first);
        if let Some(mismatch) = self.cache.mismatch(scene, &grown) {
            // The file no longer describes what is on show.
            warning = Some(format!("{mismatch}. Save the project to accept this frost"));
            self.cache.forget_record();
            self.saved = None;
        }
        if let Some((_, fault)) = is_first.then(|| self.scene.unread_mask()).flatten() {
            warning = Some(format!("{fault}; select its mask under Direct to relink it"));
        }
        self.effects.extend(warning.map(|warning| Effect::Report(Err(Error::invalid(warning)))));
        self.cache.keep(scene, grown);
    }
}
