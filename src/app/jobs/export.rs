//! Writes a file, with its own copy of the project, so that the user can go on working.

use crate::base::progress::Remark;
use crate::film::Order;
use crate::pipeline::{BakeOrder, CurvesOrder, FrameRenderer, Pipeline};
use crate::render::Gpu;
use crate::scene::NONE;
use crate::{Progress, Result};
use std::path::PathBuf;

pub(in crate::app) enum Export {
    /// Unless it `is_posed`, the model is at rest.
    Curves {
        order: CurvesOrder,
        is_posed: bool,
    },
    /// `path` is a folder, or a GLB.
    Bake {
        order: BakeOrder,
        path: PathBuf,
    },
    Pictures(Order),
}

pub(in crate::app) struct Job {
    pub export: Export,
    pub pipeline: Pipeline,
    /// The window's.
    pub gpu: Gpu,
    /// Warnings that the panels show already.
    pub known: Vec<String>,
}

impl Job {
    /// Returns the message to show.
    pub fn run(self, progress: &Progress) -> Result<String> {
        let Self { export, mut pipeline, gpu, known } = self;
        let path = match export {
            Export::Curves { order, is_posed } => {
                if !is_posed {
                    pipeline.scene.output.animation = NONE.into();
                    pipeline.scene.objects.iter_mut().for_each(|object| object.traits.animation = NONE.into());
                }
                pipeline.save_curves(&order, progress)?;
                order.path
            }
            Export::Bake { order, path } => {
                pipeline.save_bake(&order, &path, progress)?;
                path
            }
            Export::Pictures(order) => {
                // Resizing a window needs its device idle, and a failure there must not end the export.
                FrameRenderer::new(gpu.another_device()?).save(&mut pipeline, &order, progress)?;
                order.path
            }
        };
        let mut message = format!("Saved {}", path.display());
        for remark in progress.take_remarks() {
            if let Remark::Warning(warning) = remark
                && !known.contains(&warning)
            {
                message += &format!("\nNote: {warning}");
            }
        }
        Ok(message)
    }
}
