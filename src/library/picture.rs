//! Pictures in memory, with no window.

use super::Project;
use crate::render::{self, Gpu, PictureOptions, Shot};
use crate::scene::look::Style;
use crate::scene::sky::WorldRecipe;
use crate::{Mesh, Result, Settings};

/// Samples along each side of a pixel, as `frostwork render` has them.
const SUPERSAMPLE: u32 = 2;

/// Draws projects on the graphics adapter, or in software if there is none. It keeps what it has last drawn there, so that
/// further frames are quick.
pub struct Renderer {
    inner: render::Renderer,
    world: Option<WorldRecipe>,
    shown: Option<(Mesh, Settings, Style)>,
}

impl Renderer {
    /// Fails if the machine has no Vulkan, Metal, DirectX 12 or OpenGL.
    pub fn new() -> Result<Self> {
        Ok(Self { inner: render::Renderer::new(Gpu::headless()?), world: None, shown: None })
    }

    /// One frame of the shot, as `frostwork render --frame` draws it. The pixels are sRGB with straight alpha, top row first.
    /// The settings `width` and `height` give its size, and `samples`, `transparent` and `layer` hold too.
    pub fn render(&mut self, project: &mut Project, frame: u32) -> Result<Vec<[u8; 4]>> {
        let moment = project.moment(frame);
        let mesh = project.mesh().clone();
        let style = moment.look.style;
        let frost = project.grow()?;
        if !self
            .shown
            .as_ref()
            .is_some_and(|shown| shown.0.is(&mesh) && shown.1 == *frost.settings() && shown.2 == style)
        {
            self.inner.show(frost, style);
            self.shown = Some((mesh.clone(), frost.settings().clone(), style));
        }
        let world = Some(WorldRecipe::of(&moment.look));
        if self.world != world {
            self.inner.light(&moment.look, project.progress())?;
            self.world = world;
        }
        let scene = project.scene();
        scene.check_names(&mesh)?;
        let pose = scene.output.pose(&mesh, moment.elapsed, None)?;
        let camera = scene.camera(&moment, &mesh, pose.as_deref(), scene.output.size().as_vec2());
        let shot = Shot::of(&mesh, pose, camera, moment.look, moment.progress);
        Ok(self.inner.picture(&shot, PictureOptions::of(&scene.output, SUPERSAMPLE), project.progress())?.pixels)
    }
}
