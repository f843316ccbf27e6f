//! The frames of a shot, in memory or in files.

use super::Pipeline;
use crate::film::Order;
use crate::render::{Gpu, Picture, PictureOptions, Renderer, Shot};
use crate::scene::Moment;
use crate::scene::look::{Look, Style};
use crate::scene::sky::{World, WorldRecipe};
use crate::{Frost, Progress, Result};
use glam::UVec2;
use std::sync::Arc;

/// While the shutter is open. Each holds a copy of the model's vertices.
const MOST_POSES: u32 = 32;

/// A renderer that remembers what it holds, so that each frame loads only what has changed.
pub(crate) struct FrameRenderer {
    renderer: Renderer,
    world: Option<World>,
    shown: Option<(Arc<Frost>, Style)>,
}

impl FrameRenderer {
    pub fn new(gpu: Gpu) -> Self {
        Self { renderer: Renderer::new(gpu), world: None, shown: None }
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
        let frost = pipeline.frost(progress)?;
        if !self.shown.as_ref().is_some_and(|(shown, style)| Arc::ptr_eq(shown, &frost) && *style == look.style) {
            progress.warn_of_all(&self.renderer.show(&frost, look.style));
            if look.is_traced() {
                progress.warn_of_all(&self.renderer.obstacle_to_tracing());
            }
            self.shown = Some((frost, look.style));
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
        let (scene, mesh) = (&pipeline.scene, pipeline.mesh());
        let shot_of = |moment: Moment, last: Option<&Shot>| -> Result<Shot> {
            let pose = scene.output.pose(mesh, moment.time, last.and_then(|last| last.pose.as_ref()))?;
            let camera = scene.camera(&moment, mesh, pose.as_deref(), size.as_vec2());
            Ok(Shot::of(mesh, pose, camera, moment.look, moment.progress))
        };
        let shot = shot_of(moment.clone(), None)?;
        if scene.output.shutter == 0.0 || moment.look.style == Style::Lines {
            return self.renderer.picture(&shot, options, progress);
        }
        let count = options.sample_count(&shot).min(if shot.pose.is_some() { MOST_POSES } else { u32::MAX });
        let mut instants = Vec::new();
        for instant in 0..count {
            let share = (f64::from(instant) + 0.5) / f64::from(count);
            instants.push(shot_of(scene.within_shutter(&moment, share), instants.last())?);
        }
        self.renderer.moving_picture(&instants, options, progress)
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
