//! The frames of a shot, in memory or in files.

use super::Pipeline;
use crate::film::Order;
use crate::render::{Gpu, Picture, PictureOptions, Renderer, Shot};
use crate::scene::Moment;
use crate::scene::look::{Look, Style};
use crate::scene::sky::{World, WorldRecipe};
use crate::{Progress, Result};
use glam::UVec2;

/// While the shutter is open. Each holds a copy of the model's vertices.
const MOST_POSES: u32 = 32;

/// A renderer that remembers what it holds, so that each frame loads only what has changed.
pub(crate) struct FrameRenderer {
    renderer: Renderer,
    world: Option<World>,
    /// The last that was warned of.
    obstacle: Option<String>,
}

impl FrameRenderer {
    pub fn new(gpu: Gpu) -> Self {
        Self { renderer: Renderer::new(gpu), world: None, obstacle: None }
    }

    /// Gives the GPU all that this look of the project needs at this size. A bad sky is found before any frost is grown.
    pub fn prepare(
        &mut self,
        pipeline: &mut Pipeline,
        look: &Look,
        size: UVec2,
        progress: &Progress,
    ) -> Result<&Renderer> {
        let recipe = WorldRecipe::of(look).for_picture(size);
        if look.style == Style::Ice && !self.world.as_ref().is_some_and(|world| world.is_up_to_date(&recipe)) {
            let world = World::new(recipe, self.world.as_ref(), progress)?;
            self.renderer.set_world(self.world.insert(world));
        }
        progress.warn_of_all(&self.renderer.show_all(&pipeline.grown(progress)?.frosts, look.style));
        let obstacle = self.renderer.obstacle_to_tracing().filter(|_| look.is_traced());
        if obstacle != self.obstacle {
            progress.warn_of_all(&obstacle);
            self.obstacle = obstacle;
        }
        Ok(&self.renderer)
    }

    pub fn draw(
        &mut self,
        pipeline: &mut Pipeline,
        moment: Moment,
        size: UVec2,
        options: PictureOptions,
        progress: &Progress,
    ) -> Result<Picture> {
        self.prepare(pipeline, &moment.look, size, progress)?;
        let grown = pipeline.grown(progress)?;
        for (object, frost) in grown.frosts.iter().enumerate() {
            self.renderer.set_amounts(object, frost, moment.amounts_of(object));
        }
        let (scene, meshes) = (&pipeline.scene, pipeline.meshes());
        let mut last = None;
        let mut shot_of = |moment: &Moment| {
            let arrangement = scene.arrange(meshes, moment, last.as_ref());
            Shot::of(scene, moment, last.insert(arrangement), &grown.timings, size.as_vec2())
        };
        let mut instants = vec![shot_of(&moment)];
        if scene.output.shutter > 0.0 && moment.look.style == Style::Ice {
            let count =
                options.sample_count(&instants[0]).min(if instants[0].has_a_pose() { MOST_POSES } else { u32::MAX });
            let share = |instant: u32| (f64::from(instant) + 0.5) / f64::from(count);
            instants = (0..count).map(|instant| shot_of(&scene.within_shutter(&moment, share(instant)))).collect();
        }
        let mut picture = self.renderer.moving_picture(&instants, options, progress)?;
        if options.has_passes {
            picture.passes = self.renderer.passes(&instants, &grown.timings, options, progress)?;
        }
        Ok(picture)
    }

    /// Writes a picture, a clip or numbered frames.
    pub fn save(&mut self, pipeline: &mut Pipeline, order: &Order, progress: &Progress) -> Result<()> {
        let scene = pipeline.scene.clone();
        order.check(&scene, &pipeline.inputs())?;
        self.prepare(pipeline, &order.moment.look, order.size, progress)?;
        order.fulfil(&scene, progress, |moment, options, progress| {
            self.draw(pipeline, moment, order.size, options, progress)
        })
    }
}
