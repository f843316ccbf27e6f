//! Reads meshes in the background, and holds those of the scene, with any that an undo may bring back.

use super::task::{Task, Wake};
use super::watch::Watch;
use crate::base::files::Inputs;
use crate::mesh::Source;
use crate::render::ModelData;
use crate::{Mesh, Progress, Result};
use std::collections::HashMap;

struct Loaded {
    mesh: Mesh,
    /// About its repairs and its textures.
    warnings: Vec<String>,
    /// Until the GPU has it.
    data: Option<ModelData>,
}

type Library = HashMap<Source, Loaded>;

#[derive(Default)]
pub(in crate::app) struct Loader {
    /// By object. It is empty while any is missing.
    pub meshes: Vec<Mesh>,
    library: Library,
    task: Option<Task<Library>>,
    /// Read, and waiting for the document to accept it.
    arrived: Library,
    watch: Option<Watch>,
}

impl Loader {
    pub fn load(&mut self, sources: Vec<Source>, wake: &Wake) {
        self.task = Some(Task::start(wake, move |progress| {
            let meshes = Source::load_all(&sources, progress)?;
            progress.begin("Shading")?;
            let mut library = Library::new();
            for (source, mesh) in sources.into_iter().zip(meshes) {
                progress.check()?;
                library.entry(source).or_insert_with(|| {
                    let data = ModelData::new(&mesh);
                    Loaded { warnings: [&mesh.info().warnings, data.warnings()].concat(), mesh, data: Some(data) }
                });
            }
            Ok(library)
        }));
    }

    pub fn cancel(&mut self) {
        self.task = None;
    }

    /// The outcome of the load, once there is one.
    pub fn poll(&mut self) -> Option<Result<()>> {
        self.arrived.clear();
        Some(Task::finished(&mut self.task)?.map(|arrived| self.arrived = arrived))
    }

    /// Keeps what has arrived, and nothing else.
    pub fn start_afresh(&mut self, wake: &Wake) {
        self.library.clear();
        self.keep_arrived(wake);
    }

    pub fn keep_arrived(&mut self, wake: &Wake) {
        self.library.extend(self.arrived.drain());
        let mut inputs = Inputs::default();
        self.library.values().for_each(|loaded| inputs.extend(loaded.mesh.inputs()));
        self.watch = (!inputs.is_empty()).then(|| Watch::new(inputs, wake));
    }

    /// `None` unless all have loaded.
    pub fn meshes_of(&self, sources: &[Source]) -> Option<Vec<Mesh>> {
        sources.iter().map(|source| Some(self.library.get(source)?.mesh.clone())).collect()
    }

    pub fn warnings_of(&self, source: &Source) -> &[String] {
        self.library.get(source).map_or(&[], |loaded| &loaded.warnings)
    }

    /// What the GPU needs of a mesh.
    pub fn take_data(&mut self, mesh: &Mesh) -> ModelData {
        let ready = self.library.values_mut().find(|loaded| loaded.mesh.is(mesh)).and_then(|loaded| loaded.data.take());
        ready.unwrap_or_else(|| ModelData::new(mesh))
    }

    /// True once each time that a mesh's files are saved again.
    pub fn has_changed_on_disk(&self) -> bool {
        self.watch.as_ref().is_some_and(Watch::was_saved)
    }

    pub fn progress(&self) -> Option<&Progress> {
        self.task.as_ref().map(|task| &task.progress)
    }
}
