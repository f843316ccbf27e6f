//! What is known of a project's frost without growing it.

use crate::scene::project::{Mismatch, Project, Record};
use crate::{Frost, Mesh, Settings};
use std::sync::Arc;

#[derive(Clone, Default)]
pub(crate) struct FrostCache {
    /// What the project's file says that these settings grow.
    saved: Option<(Settings, Record)>,
    /// The latest that grew on the present mesh.
    latest: Option<Arc<Frost>>,
}

impl FrostCache {
    pub fn of(project: &Project) -> Self {
        let mut cache = Self::default();
        cache.take_record_of(project);
        cache
    }

    /// The project has been read from its file, or written to it.
    pub fn take_record_of(&mut self, project: &Project) {
        self.saved = project.record.map(|record| (project.scene.growth.clone(), record));
    }

    pub fn forget_record(&mut self) {
        self.saved = None;
    }

    pub fn keep(&mut self, frost: Arc<Frost>) {
        self.latest = Some(frost);
    }

    pub fn forget_frost(&mut self) {
        self.latest = None;
    }

    pub fn has_grown(&self) -> bool {
        self.latest.is_some()
    }

    /// The latest frost, if it is that of these settings.
    pub fn frost(&self, settings: &Settings) -> Option<&Arc<Frost>> {
        self.latest.as_ref().filter(|frost| frost.settings() == settings)
    }

    /// The step that these settings are known to give on the mesh, in local units.
    pub fn step(&self, settings: &Settings, mesh: &Mesh) -> Option<f32> {
        let plain = settings.undirected();
        match (&self.latest, &self.saved) {
            (Some(frost), _) if frost.settings().undirected() == plain => Some(frost.local_step()),
            (_, Some((saved, record))) if saved.undirected() == plain => record.step_on(mesh),
            _ => None,
        }
    }

    /// What a file should record of these settings' frost. If that has not grown and the last file did not tell of it,
    /// only the fingerprint of the `mesh`.
    pub fn record(&self, settings: &Settings, mesh: Option<u64>) -> Option<Record> {
        match (self.frost(settings), &self.saved) {
            (Some(frost), _) => Some(Record::of(frost)),
            (_, Some((saved, record))) if saved == settings && !record.is_overridden => Some(*record),
            _ => mesh.map(Record::of_mesh),
        }
    }

    /// How a frost differs from the saved one. Under other settings, only a change of the mesh counts.
    pub fn mismatch(&self, frost: &Frost) -> Option<Mismatch> {
        let (saved, record) = self.saved.as_ref()?;
        let mut record = *record;
        record.is_overridden |= saved != frost.settings();
        record.mismatch(frost)
    }
}
