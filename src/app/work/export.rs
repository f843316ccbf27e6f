//! Writes a file from the finished frost. It runs on a thread of its own, with its own copy of all that it needs.

use crate::film::Order;
use crate::render::{Gpu, Renderer};
use crate::scene::Scene;
use crate::{ExportOptions, Frost, Mesh, Progress, Result, bake};
use glam::Vec2;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(in crate::app) enum Export {
    /// With a playhead, only what has grown by then, in the pose of that moment. `page` is the size of an SVG.
    Curves {
        path: PathBuf,
        playhead: Option<f32>,
        page: Vec2,
    },
    Maps {
        folder: PathBuf,
        side: u32,
        is_tileable: bool,
    },
    Pictures(Order),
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
            Self::Curves { path, .. } | Self::Maps { folder: path, .. } | Self::Pictures(Order { path, .. }) => path,
        }
    }
}

impl Job {
    /// Returns the message to show.
    pub fn run(self, progress: &Progress) -> Result<String> {
        let Self { export, scene, mesh, .. } = &self;
        let mut message = format!("Saved {}", export.path().display());
        match export {
            Export::Curves { path, playhead, page } => {
                mesh.inputs().check_output(path)?;
                let mut frost = self.frost(progress)?;
                if let Some(playhead) = playhead {
                    let pose = scene.output.pose(mesh, scene.output.elapsed_at(*playhead), None)?;
                    frost = Arc::unwrap_or_clone(frost).until(*playhead).posed(pose).into();
                }
                frost.save_with(path, &ExportOptions::of(scene, *page), progress)?;
            }
            Export::Maps { folder, side, is_tileable } => {
                bake::check_folder(folder, &scene.inputs(mesh))?;
                let frost = if *is_tileable { bake::grow_tile(scene, progress)?.into() } else { self.frost(progress)? };
                let maps = frost.bake_with(*side, progress)?;
                maps.save_with(folder, progress)?;
                for warning in maps.warnings() {
                    message += &format!("\nNote: {warning}");
                }
            }
            Export::Pictures(order) => {
                order.check(scene, &scene.inputs(mesh))?;
                // Resizing a window needs its device idle, and a failure there must not end the export.
                let mut renderer = Renderer::new(self.gpu.another_device()?);
                renderer.light(&scene.look, progress)?;
                renderer.show(&*self.frost(progress)?, scene.look.style);
                order.fulfil(&renderer, scene, mesh, progress)?;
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
