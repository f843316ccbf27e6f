//! Writes a file from the finished frost. It runs on a thread of its own, with its own copy of all that it needs.

use crate::bake::{Baker, Plan, Uvs};
use crate::film::Order;
use crate::render::{Gpu, Renderer};
use crate::scene::{Moment, NONE, Scene};
use crate::{ExportOptions, Frost, Mesh, Progress, Result, bake};
use glam::Vec2;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(in crate::app) enum Export {
    /// `page` is the size of an SVG. Unless it `is_posed`, the model is at rest.
    Curves {
        path: PathBuf,
        moment: Box<Moment>,
        is_posed: bool,
        page: Vec2,
    },
    Maps {
        /// A folder, or a GLB.
        path: PathBuf,
        moment: Box<Moment>,
        side: usize,
        uvs: Uvs,
        is_per_material: bool,
        is_tileable: bool,
    },
    Pictures(Box<Order>),
}

pub(in crate::app) struct Job {
    pub export: Export,
    pub scene: Scene,
    pub mesh: Mesh,
    /// None if it had not finished growing.
    pub frost: Option<Arc<Frost>>,
    /// The window's.
    pub gpu: Gpu,
}

impl Export {
    fn path(&self) -> &Path {
        match self {
            Self::Curves { path, .. } | Self::Maps { path, .. } => path,
            Self::Pictures(order) => &order.path,
        }
    }
}

impl Job {
    /// Returns the message to show.
    pub fn run(mut self, progress: &Progress) -> Result<String> {
        if matches!(self.export, Export::Curves { is_posed: false, .. }) {
            self.scene.output.animation = NONE.into();
        }
        let Self { export, scene, mesh, .. } = &self;
        let mut message = format!("Saved {}", export.path().display());
        match export {
            Export::Curves { path, moment, page, .. } => {
                scene.inputs(mesh).check_output(path)?;
                let frost = scene.frost_at(Arc::unwrap_or_clone(self.frost(progress)?), moment)?;
                frost.save_with(path, &ExportOptions::of(scene, moment, &frost, *page), progress)?;
            }
            Export::Maps { path, moment, side, uvs, is_per_material, is_tileable } => {
                bake::check_output(path, &scene.inputs(mesh))?;
                let frost = if *is_tileable { bake::grow_tile(scene, progress)?.into() } else { self.frost(progress)? };
                let frost = scene.frost_to_bake(Arc::unwrap_or_clone(frost), moment);
                let atlas =
                    Plan::new(frost.mesh(), *uvs, *is_per_material)?.carry_out(frost.mesh(), *side, progress)?;
                for warning in
                    Baker::new(&frost, &moment.look, moment.progress, &atlas, *side).save(scene, path, progress)?
                {
                    message += &format!("\nNote: {warning}");
                }
            }
            Export::Pictures(order) => {
                order.check(scene, &scene.inputs(mesh))?;
                // Resizing a window needs its device idle, and a failure there must not end the export.
                let mut renderer = Renderer::new(self.gpu.another_device()?);
                renderer.light(&scene.look, progress)?;
                renderer.show(&*self.frost(progress)?, scene.look.style);
                order.fulfil(&mut renderer, scene, mesh, progress)?;
            }
        }
        Ok(message)
    }

    fn frost(&self, progress: &Progress) -> Result<Arc<Frost>> {
        match &self.frost {
            Some(frost) => Ok(Arc::clone(frost)),
            None => Frost::grow_with(&self.mesh, &self.scene.growth, progress).map(Arc::new),
        }
    }
}
