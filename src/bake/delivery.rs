//! Where the bakes of a scene's objects go: all into one folder, or into one GLB.

use super::folder::Batch;
use super::{Baker, is_one_file};
use crate::base::files::{self, Inputs};
use crate::export::{Glb, Model};
use crate::{ExportOptions, Mesh, Progress, Result};
use std::path::Path;

pub(crate) struct Delivery<'a> {
    path: &'a Path,
    /// Unless it is one file.
    batch: Option<Batch<'a>>,
    frosted: Glb,
}

/// Each method returns the warnings that the plan did not have.
impl<'a> Delivery<'a> {
    pub fn new(path: &'a Path, inputs: &'a Inputs, is_screen: bool) -> Self {
        Self { path, batch: (!is_one_file(path)).then(|| Batch::new(path, inputs, is_screen)), frosted: Glb::default() }
    }

    pub fn add(&mut self, baker: &Baker, options: &ExportOptions, progress: &Progress) -> Result<Vec<String>> {
        match &mut self.batch {
            Some(batch) => baker.add_to_folder(batch, options, progress),
            None => baker.add_frosted(&mut self.frosted, options, progress),
        }
    }

    /// An object without frost has no maps, but is part of the frosted scene.
    pub fn add_bare(&mut self, mesh: &Mesh, options: &ExportOptions) -> Vec<String> {
        let mut warnings = Vec::new();
        if self.batch.is_none() {
            Model::new(options, mesh, &options.look.materials(mesh), &mesh.surface().uvs)
                .add_to(&mut self.frosted, &mut warnings);
        }
        warnings
    }

    pub fn finish(self, progress: &Progress) -> Result<Vec<String>> {
        progress.begin("Writing")?;
        match self.batch {
            Some(batch) => batch.commit(),
            None => files::write(self.path, |out| self.frosted.write(out)).map(|()| Vec::new()),
        }
    }
}
