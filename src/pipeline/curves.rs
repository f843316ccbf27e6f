//! The frost as curves in a file.

use super::Pipeline;
use crate::base::files::{self, Inputs};
use crate::export::{self, Item, SQUARE_PAGE};
use crate::scene::Moment;
use crate::{ExportOptions, Frost, Progress, Result};
use glam::Vec2;
use std::path::PathBuf;

pub(crate) struct CurvesOrder {
    pub path: PathBuf,
    pub moment: Moment,
    /// The size of an SVG, in pixels.
    pub page: Vec2,
}

impl CurvesOrder {
    pub fn new(path: PathBuf, moment: Moment) -> Self {
        Self { path, moment, page: SQUARE_PAGE }
    }

    /// Refuses, before any work is done, what could not be written or would replace one of the `inputs`.
    pub fn check(&self, inputs: &Inputs) -> Result<()> {
        files::check_extension(&self.path, export::EXTENSIONS)?;
        inputs.check_output(&self.path)
    }
}

impl Pipeline {
    /// Returns the frost that was written, by object.
    pub fn save_curves(&mut self, order: &CurvesOrder, progress: &Progress) -> Result<Vec<Frost>> {
        order.check(&self.inputs())?;
        let frosts = self.frosts_at(&order.moment, progress)?;
        if self.scene.output.with_model && files::extension(&order.path) != "usda" {
            progress.warn("only USD takes the model along; `bake -o FILE.glb` writes a frosted model");
        }
        let options = ExportOptions::of(&self.scene, &self.meshes, &order.moment, order.page);
        let items: Vec<Item> = frosts.iter().zip(&options).map(|(frost, options)| Item { frost, options }).collect();
        export::save(&items, &order.path, progress)?;
        Ok(frosts)
    }
}
