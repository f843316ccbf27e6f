//! What is known of a project's frost without growing it.

use crate::frost::{Known, Timing};
use crate::scene::project::{Mismatch, Project, Record};
use crate::scene::{Moment, Scene};
use crate::{Frost, Mesh, Settings};
use std::sync::Arc;

/// A scene's finished frost, at rest and by object. That of an object without frost is empty.
#[derive(Clone, Debug, Default)]
pub(crate) struct Grown {
    pub frosts: Vec<Arc<Frost>>,
    pub timings: Vec<Timing>,
}

#[derive(Clone, Default)]
pub(crate) struct FrostCache {
    /// What the project's file says that this scene grows.
    saved: Option<(Scene, Record)>,
    /// The latest that grew on the present meshes.
    latest: Option<(Scene, Grown)>,
}

impl Grown {
    pub fn is(&self, other: &Self) -> bool {
        self.timings == other.timings && self.frosts.iter().map(Arc::as_ptr).eq(other.frosts.iter().map(Arc::as_ptr))
    }

    /// The frost of these settings on this mesh, if any object has it.
    pub fn find(&self, mesh: &Mesh, settings: &Settings) -> Option<&Arc<Frost>> {
        self.frosts.iter().find(|frost| frost.mesh().is(mesh) && frost.settings() == settings)
    }

    /// Each with its timing, and with the amounts of a moment. They are copies, unless nothing else holds them.
    pub fn into_frosts(self, moment: &Moment) -> impl Iterator<Item = Frost> {
        let own = |(object, (frost, timing))| {
            Arc::<Frost>::unwrap_or_clone(frost).thinned(moment.amounts_of(object)).timed(timing)
        };
        self.frosts.into_iter().zip(self.timings).enumerate().map(own)
    }
}

impl FrostCache {
    pub fn of(project: &Project) -> Self {
        let mut cache = Self::default();
        cache.take_record_of(project);
        cache
    }

    /// The project has been read from its file, or written to it.
    pub fn take_record_of(&mut self, project: &Project) {
        self.saved = project.record.map(|record| (project.scene.clone(), record));
    }

    pub fn forget_record(&mut self) {
        self.saved = None;
    }

    pub fn keep(&mut self, scene: &Scene, grown: Grown) {
        self.latest = Some((scene.clone(), grown));
    }

    pub fn forget_frost(&mut self) {
        self.latest = None;
    }

    pub fn latest(&self) -> Option<&Grown> {
        self.latest.as_ref().map(|(_, grown)| grown)
    }

    /// The latest frost, if it is that of this scene.
    pub fn grown(&self, scene: &Scene) -> Option<&Grown> {
        self.latest.as_ref().filter(|(own, _)| own.grows_like(scene)).map(|(_, grown)| grown)
    }

    /// What need not be found again to grow these settings on a mesh.
    pub fn known(&self, mesh: &Mesh, settings: &Settings) -> Known {
        let (ferns, plain) = (settings.without_deposits(), settings.without_deposits().undirected());
        let on_mesh =
            || self.latest().into_iter().flat_map(|grown| &grown.frosts).filter(|frost| frost.mesh().is(mesh));
        let alike = on_mesh().find(|frost| frost.settings().without_deposits().undirected() == plain);
        let saved = self
            .saved
            .as_ref()
            .filter(|(saved, _)| !saved.has_objects() && saved.growth.undirected() == settings.undirected());
        Known {
            step: alike.map(|frost| frost.local_step()).or_else(|| saved?.1.step_on(mesh)),
            ferns: on_mesh().find(|frost| frost.settings().without_deposits() == ferns).cloned(),
        }
    }

    /// What a file should record of this scene's frost. If that has not grown and the last file did not tell of it,
    /// only the fingerprint of its one `mesh`.
    pub fn record(&self, scene: &Scene, mesh: Option<u64>) -> Option<Record> {
        match (self.grown(scene), &self.saved) {
            (Some(grown), _) => Some(Record::of(&grown.frosts)),
            (_, Some((saved, record))) if saved.grows_like(scene) && !record.is_overridden => Some(*record),
            _ => mesh.filter(|_| !scene.has_objects()).map(Record::of_mesh),
        }
    }

    /// How a scene's frost differs from the saved one. Under other settings, only a change of the meshes counts.
    pub fn mismatch(&self, scene: &Scene, grown: &Grown) -> Option<Mismatch> {
        let (saved, record) = self.saved.as_ref().filter(|(saved, _)| saved.sources() == scene.sources())?;
        let mut record = *record;
        record.is_overridden |= !saved.grows_like(scene);
        record.mismatch(&grown.frosts, scene.has_objects())
    }
}
