//! The frost as textures: in memory, in a folder, or in one frosted model.

use super::Pipeline;
use crate::bake::{self, BakedFrost, Baker, Plan, Uvs};
use crate::scene::Moment;
use crate::scene::look::{Look, Material, Style};
use crate::{Frost, Maps, Progress, Result};
use std::path::Path;
use std::time::Instant;

pub(crate) struct BakeOrder {
    pub moment: Moment,
    /// The side of each map, in texels.
    pub size: usize,
    pub uvs: Uvs,
    pub is_per_material: bool,
    /// Whether to grow a frost of its own, which repeats without a seam. It has no choice of UVs.
    pub is_tileable: bool,
}

impl BakeOrder {
    /// One set of maps, in whichever UVs are fit.
    pub fn new(moment: Moment, size: usize) -> Self {
        Self { moment, size, uvs: Uvs::Auto, is_per_material: false, is_tileable: false }
    }
}

impl Pipeline {
    /// The maps of the first material, or of all that share them.
    pub fn bake(&mut self, order: &BakeOrder, progress: &Progress) -> Result<Maps> {
        let (frost, plan) = self.prepare_bake(order, progress)?;
        let atlas = plan.carry_out(frost.so_far.mesh(), order.size, progress)?;
        Baker::new(&frost, &order.moment, &atlas, order.size).first_maps(progress)
    }

    /// Writes a folder of maps with the model and shaders; or, to a `.glb`, the frosted model. Returns the frost that was baked.
    pub fn save_bake(&mut self, order: &BakeOrder, path: &Path, progress: &Progress) -> Result<Frost> {
        bake::check_output(path, &self.inputs())?;
        let (frost, plan) = self.prepare_bake(order, progress)?;
        let atlas = plan.carry_out(frost.so_far.mesh(), order.size, progress)?;
        let baker = Baker::new(&frost, &order.moment, &atlas, order.size);
        progress.warn_of_all(&baker.save(&self.scene, path, progress)?);
        Ok(frost.so_far)
    }

    /// UVs that will not do are refused before any frost is grown.
    fn prepare_bake(&mut self, order: &BakeOrder, progress: &Progress) -> Result<(BakedFrost, Plan)> {
        self.check()?;
        let (frost, plan) = if order.is_tileable {
            let start = Instant::now();
            let frost = bake::grow_tile(&self.scene, progress)?;
            self.report.growing = start.elapsed();
            let plan = Plan::new(frost.mesh(), Uvs::First, false)?;
            (frost, plan)
        } else {
            let plan = self.plan_bake(order, progress)?;
            (self.take_frost(progress)?, plan)
        };
        Ok((BakedFrost::new(frost, &self.scene, &order.moment), plan))
    }

    fn plan_bake(&self, order: &BakeOrder, progress: &Progress) -> Result<Plan> {
        let (mesh, look) = (&self.mesh, &order.moment.look);
        let plan = Plan::new(mesh, order.uvs, order.is_per_material);
        let plan =
            plan.map_err(|error| if self.origin.is_some() { error.in_file(self.scene.source.path()) } else { error })?;
        progress.note(&plan.reason);
        if look.surface == Material::Auto && !mesh.surface().has_look() {
            let surface = Look { style: Style::Ice, ..look.clone() }.surface_of(mesh).name();
            progress.note(format!(
                "the model has no look of its own, so it is written as {surface}; --set surface=own keeps its material"
            ));
        }
        progress.warn_of_all(&plan.warnings());
        Ok(plan)
    }
}
