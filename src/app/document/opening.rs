//! Putting another project or mesh in the place of the open one. Nothing changes until its mesh has loaded.

use super::history::History;
use super::recovery::Orphan;
use super::{Document, Effect, Intent, Opening, Prompt, is_project};
use crate::base::files::Stamp;
use crate::mesh::Source;
use crate::scene::look::Material;
use crate::scene::project::Project;
use crate::scene::{Scene, gallery};

/// Why a mesh is being loaded.
pub(super) enum Load {
    /// It is the scene's own: for the first time, or again.
    Own(Vec<Source>),
    /// `approved` is the scene that the user agreed to give up, if that had to be asked.
    For { intent: Intent, approved: Box<Scene>, sources: Vec<Source> },
}

fn mesh_is_missing(opening: &Opening) -> bool {
    opening.path.is_some() && opening.project.scene.missing_file().is_some()
}

impl Document {
    pub(super) fn open_at_start(&mut self, opening: Opening) {
        if mesh_is_missing(&opening) {
            self.adopt(Opening::untitled(Scene::default().into()));
            self.ask(Prompt::MissingMesh(opening.into()));
        } else {
            self.adopt(opening);
        }
        self.reload_is_due = true;
    }

    pub(super) fn carry_out(&mut self, intent: Intent) {
        let sources = match intent {
            Intent::Quit => {
                self.recovery.close();
                self.effects.push(Effect::Quit);
                return;
            }
            Intent::Open(Source::File(path)) if is_project(&path) => {
                let stamp = Stamp::of(&path);
                match Project::load(&path) {
                    Ok(project) => {
                        let opening = Opening { path: Some(path), stamp, ..Opening::untitled(project) };
                        self.carry_out(Intent::Adopt(opening.into()));
                    }
                    Err(error) => self.effects.push(Effect::Report(Err(error))),
                }
                return;
            }
            Intent::Adopt(opening) if mesh_is_missing(&opening) => return self.ask(Prompt::MissingMesh(opening)),
            Intent::Adopt(ref opening) => opening.project.scene.sources(),
            Intent::Open(ref source) => vec![source.clone()],
            Intent::ReplaceMesh(object, ref source) => {
                let mut revised = self.scene.clone();
                revised.replace_source(object, source.clone());
                revised.sources()
            }
            Intent::Add(ref addition) => {
                addition.sources().iter().filter(|source| !self.loaded.contains(source)).cloned().collect()
            }
        };
        self.reload_is_due |= matches!(self.load, Some(Load::Own(_)));
        self.load = Some(Load::For { intent, approved: self.scene.clone().into(), sources: sources.clone() });
        self.effects.push(Effect::LoadMeshes(sources));
    }

    /// The user has turned to something else, which must not find the scene changed under it.
    pub(super) fn cancel_load(&mut self) {
        if self.load.take_if(|load| matches!(load, Load::For { .. })).is_some() {
            self.effects.push(Effect::CancelLoad);
        }
    }

    pub(super) fn load_what_is_due(&mut self) {
        if self.load.is_some() {
            return;
        }
        if self.loaded.is_empty() && !self.reload_is_due {
            // The first mesh could not be read. Its project stays whole in its file.
            self.path = None;
            if self.is_unsaved() {
                self.history.note(&self.scene);
                (0..self.scene.sources().len()).for_each(|object| self.scene.replace_source(object, Source::default()));
                self.cache.forget_record();
            } else {
                self.switch_mesh(Source::default());
            }
            self.reload_is_due = true;
        }
        if std::mem::take(&mut self.reload_is_due) {
            self.load = Some(Load::Own(self.scene.sources()));
            self.effects.push(Effect::LoadMeshes(self.scene.sources()));
        }
    }

    pub(super) fn mesh_loaded(&mut self) {
        let Some(load) = self.load.take() else { return };
        let (Load::Own(sources) | Load::For { sources, .. }) = &load;
        let loaded = sources.iter().cloned().collect();
        let mut is_new_work = false;
        if let Load::For { intent, approved, .. } = load {
            if *approved != self.scene && self.would_lose_work(&intent) {
                // There were edits while it loaded, which nobody has agreed to lose.
                if !self.is_asking() {
                    self.ask(Prompt::Unsaved(intent));
                }
                return;
            }
            is_new_work = !matches!(intent, Intent::ReplaceMesh(..));
            match intent {
                Intent::Adopt(opening) => self.adopt(*opening),
                Intent::Open(source) => self.switch_mesh(source),
                Intent::ReplaceMesh(object, source) => {
                    self.history.note(&self.scene);
                    self.scene.replace_source(object, source);
                    self.cache.forget_record();
                }
                Intent::Add(addition) => {
                    self.loaded.extend(addition.sources().iter().cloned());
                    return self.effects.push(Effect::Add(addition));
                }
                Intent::Quit => {}
            }
            self.reload_is_due = false;
        }
        self.loaded = loaded;
        // An undo while they loaded may have brought back another.
        self.reload_is_due |= !self.has_its_meshes();
        self.cache.forget_frost();
        self.effects.push(Effect::ShowMesh { is_new_work });
        if let (None, [Source::File(mesh)]) = (&self.path, &self.scene.sources()[..]) {
            self.recent.add(mesh);
        }
    }

    pub(super) fn restore(&mut self, orphan: Orphan) {
        let project = match Project::load(&orphan.copy) {
            Ok(project) => project,
            Err(error) => return self.effects.push(Effect::Report(Err(error))),
        };
        // If the project has been saved since the crash, saving this over it must ask first.
        let crash = Stamp::of(&orphan.copy).and_then(|stamp| stamp.modified);
        let stamp = orphan.original.as_deref().and_then(Stamp::of).filter(|stamp| stamp.modified < crash);
        let opening = Opening { project, path: orphan.original.clone(), stamp, is_changed: true, orphan: Some(orphan) };
        self.intend(Intent::Adopt(opening.into()));
    }

    fn adopt(&mut self, Opening { project, path, stamp, is_changed, orphan }: Opening) {
        if let Some(path) = &path {
            self.recent.add(path);
        }
        self.cache.take_record_of(&project);
        self.scene = project.scene;
        self.playhead = project.playhead;
        self.comments = project.comments;
        self.path = path;
        self.stamp = stamp;
        self.saved = (!is_changed).then(|| self.scene.clone());
        self.history = History::starting_at(&self.scene);
        let is_safe = self.keep_recovery_copy();
        if let Some(orphan) = orphan.filter(|_| is_safe) {
            orphan.discard();
        }
    }

    /// Starts new work with the same settings. Strokes, masks, lamps and keys belong to the mesh that they were made on, and an example's
    /// settings to its own model.
    fn switch_mesh(&mut self, source: Source) {
        let mut scene = Scene {
            source,
            growth: self.scene.growth.for_another_mesh(),
            keys: Default::default(),
            objects: Vec::new(),
            subject: None,
            lights: Vec::new(),
            ..self.scene.clone()
        };
        if gallery::has_settings_of(&self.scene) {
            scene = Scene { source: scene.source, ..Scene::default() };
        }
        if matches!((&self.scene.source, &scene.source), (Source::Embedded(_), Source::File(_))) {
            // A stand-in's surface would hide the file's own.
            scene.look.surface = Material::Auto;
        }
        scene.output.animation = crate::scene::NONE.into();
        scene.output.time = 0.0;
        scene.output.camera = crate::scene::NONE.into();
        scene.output.lock_camera = false;
        scene.output.grows_to = 1.0;
        scene.look.melt = 0.0;
        if !self.scene.lights.is_empty() {
            scene.look.sky_light = 1.0;
        }
        scene.suit_screen();
        scene.view.follow = true;
        scene.view.frame();
        self.adopt(Opening { is_changed: self.is_unsaved(), ..Opening::untitled(scene.into()) });
    }
}
