//! Reads meshes in the background, and holds the one that is on show.

use super::task::{Task, Wake};
use super::watch::Watch;
use crate::mesh::Source;
use crate::render::{ModelData, Renderer};
use crate::{Mesh, Progress, Result};

#[derive(Default)]
pub(in crate::app) struct Loader {
    pub mesh: Option<Mesh>,
    /// About its repairs and its textures.
    pub warnings: Vec<String>,
    task: Option<Task<(Mesh, ModelData)>>,
    /// Read, and waiting for the document to accept it.
    loaded: Option<(Mesh, ModelData)>,
    /// Of `mesh`, until the GPU has it.
    model: Option<ModelData>,
    watch: Option<Watch>,
}

impl Loader {
    pub fn load(&mut self, source: Source, wake: &Wake) {
        self.task = Some(Task::start(wake, move |progress| {
            let mesh = source.load(progress)?;
            progress.begin("Shading")?;
            let model = ModelData::new(&mesh);
            Ok((mesh, model))
        }));
    }

    pub fn cancel(&mut self) {
        self.task = None;
    }

    /// The outcome of the load, once there is one.
    pub fn poll(&mut self) -> Option<Result<()>> {
        self.loaded = None;
        Some(Task::finished(&mut self.task)?.map(|loaded| self.loaded = Some(loaded)))
    }

    pub fn show_loaded(&mut self, wake: &Wake) {
        let Some((mesh, model)) = self.loaded.take() else { return };
        self.watch = (!mesh.inputs().is_empty()).then(|| Watch::new(mesh.inputs().clone(), wake));
        self.warnings = [&mesh.info().warnings, model.warnings()].concat();
        self.mesh = Some(mesh);
        self.model = Some(model);
    }

    pub fn upload_again(&mut self) {
        self.model = self.mesh.as_ref().map(ModelData::new);
    }

    pub fn deliver(&mut self, renderer: &mut Renderer) {
        if let Some(model) = self.model.take() {
            renderer.set_model(&model);
        }
    }

    /// True once each time that the mesh's files are saved again.
    pub fn has_changed_on_disk(&self) -> bool {
        self.watch.as_ref().is_some_and(Watch::was_saved)
    }

    pub fn progress(&self) -> Option<&Progress> {
        self.task.as_ref().map(|task| &task.progress)
    }
}
