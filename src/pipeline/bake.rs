//! The frost as textures: in memory, in a folder, or in one frosted model.

use super::Pipeline;
use crate::bake::{self, BakedFrost, Baker, Delivery, Plan, Uvs};
use crate::export::SQUARE_PAGE;
use crate::scene::Moment;
use crate::scene::look::{Look, Material, Style};
use crate::{Error, ExportOptions, Frost, Maps, Progress, Result};
use glam::USizeVec2;
use std::path::Path;
use std::time::Instant;

pub(crate) struct BakeOrder {
    pub moment: Moment,
    /// Of each map, in texels.
    pub size: USizeVec2,
    pub uvs: Uvs,
    pub is_per_material: bool,
    /// Whether to grow a frost of its own, which repeats without a seam. It has no choice of UVs.
    pub is_tileable: bool,
}

impl BakeOrder {
    /// One set of maps, in whichever UVs are fit.
    pub fn new(moment: Moment, size: usize) -> Self {
        Self { moment, size: USizeVec2::splat(size), uvs: Uvs::Auto, is_per_material: false, is_tileable: false }
    }
}

impl Pipeline {
    /// The maps of an object's first material, or of all that share them.
    pub fn bake(&mut self, order: &BakeOrder, object: usize, progress: &Progress) -> Result<Maps> {
        let size = order.size;
        let (frost, plan) = self.prepare_bake(order, progress)?.swap_remove(object);
        let plan = plan.ok_or_else(|| self.scene.about(object, Error::invalid("it has no frost to bake")))?;
        let atlas = plan.carry_out(frost.so_far.mesh(), size, progress)?;
        Baker::new(&frost, &atlas, size).first_maps(progress)
    }

    /// Writes a folder of maps with the model and shaders, or one for each object; or, to a `.glb`, the frosted model. Returns
    /// the frost that was baked, by object.
    pub fn save_bake(&mut self, order: &BakeOrder, path: &Path, progress: &Progress) -> Result<Vec<Frost>> {
        let size = self.size_of(order);
        let inputs = self.inputs();
        bake::check_output(path, &inputs)?;
        let prepared = self.prepare_bake(order, progress)?;
        if prepared.iter().all(|(_, plan)| plan.is_none()) {
            return Err(self.blame(Error::invalid("no object takes frost, so there is nothing to bake")));
        }
        let mut delivery = Delivery::new(path, &inputs, self.scene.is_screen());
        let mut frosts = Vec::new();
        let options = ExportOptions::of(&self.scene, &self.meshes, &order.moment, SQUARE_PAGE);
        for (object, ((frost, plan), options)) in prepared.into_iter().zip(&options).enumerate() {
            let warnings = match plan {
                Some(plan) => {
                    let atlas = plan.carry_out(frost.so_far.mesh(), size, progress)?;
                    delivery.add(&Baker::new(&frost, &atlas, size), options, progress)?
                }
                None => delivery.add_bare(frost.so_far.mesh(), options),
            };
            warnings.iter().for_each(|warning| progress.warn(self.scene.said_of(object, warning)));
            frosts.push(frost.so_far);
        }
        progress.warn_of_all(&delivery.finish(progress)?);
        Ok(frosts)
    }

    /// The screen's maps have the proportions of the output.
    fn size_of(&self, order: &BakeOrder) -> USizeVec2 {
        if !self.scene.is_screen() {
            return order.size;
        }
        let output = self.scene.output.size().as_usizevec2();
        (output * order.size.max_element() / output.max_element()).max(USizeVec2::ONE)
    }

    /// By object, with a plan if it takes frost. UVs that will not do are refused before any frost is grown.
    fn prepare_bake(&mut self, order: &BakeOrder, progress: &Progress) -> Result<Vec<(BakedFrost, Option<Plan>)>> {
        self.check()?;
        let (moment, has_deaths) = (&order.moment, self.scene.output.death);
        if order.is_tileable {
            self.check_one_model("only the embedded `pane` can be baked tileable")?;
            let start = Instant::now();
            let frost = bake::grow_tile(&self.scene, progress)?;
            self.report.growing = start.elapsed();
            let plan = Plan::new(frost.mesh(), Uvs::First, false)?;
            return Ok(vec![(BakedFrost::new(frost, moment.look.clone(), moment.progress, has_deaths), Some(plan))]);
        }
        let plan =
            |object: usize| self.scene.frosts(object).then(|| self.plan_bake(order, object, progress)).transpose();
        let plans: Vec<Option<Plan>> = (0..self.meshes.len()).map(plan).collect::<Result<_>>()?;
        let frosts = self.take_grown(progress)?.into_frosts(moment);
        let baked = |(object, frost): (usize, Frost)| {
            let look = self.scene.look_of(object, frost.mesh(), moment);
            BakedFrost::new(frost, look, moment.progress, has_deaths)
        };
        Ok(frosts.enumerate().map(baked).zip(plans).collect())
    }

    fn plan_bake(&self, order: &BakeOrder, object: usize, progress: &Progress) -> Result<Plan> {
        let (scene, mesh) = (&self.scene, &self.meshes[object]);
        let look = &scene.look_of(object, mesh, &order.moment);
        let plan = Plan::new(mesh, order.uvs, order.is_per_material).map_err(|error| scene.about(object, error));
        let plan =
            plan.map_err(
                |error| if self.origin.is_some() { error.in_file(scene.sources()[object].path()) } else { error },
            )?;
        progress.note(scene.said_of(object, &plan.reason));
        if look.surface == Material::Auto && !mesh.surface().has_look() && !scene.is_screen() {
            let surface = Look { style: Style::Ice, ..look.clone() }.surface_of(mesh).name();
            progress.note(format!(
                "the model has no look of its own, so it is written as {surface}; --set surface=own keeps its material"
            ));
        }
        plan.warnings().iter().for_each(|warning| progress.warn(scene.said_of(object, warning)));
        Ok(plan)
    }
}
