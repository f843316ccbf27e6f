//! Pictures and clips, with no window.

use super::project::Project;
use crate::Result;
use crate::film::Order;
use crate::pipeline::FrameRenderer;
use crate::render::{Gpu, PictureOptions};
use std::path::Path;

/// Draws projects on the graphics adapter, or in software if there is none. It keeps what it has last drawn there, so that
/// further frames are quick.
pub struct Renderer(FrameRenderer);

impl Renderer {
    /// Fails if the machine has no Vulkan, Metal, DirectX 12 or OpenGL.
    pub fn new() -> Result<Self> {
        Ok(Self(FrameRenderer::new(Gpu::headless()?)))
    }

    /// One frame of the shot, as `frostwork render --frame` draws it. The pixels are sRGB with straight alpha, top row first.
    /// The settings `width` and `height` give its size, and `samples`, `transparent` and `layer` hold too.
    pub fn render(&mut self, project: &mut Project, frame: u32) -> Result<Vec<[u8; 4]>> {
        project.run(|pipeline, progress| {
            let scene = &pipeline.scene;
            let options = PictureOptions::of(&scene.output, PictureOptions::USUAL_SUPERSAMPLE);
            let (moment, size) = (scene.at(frame), scene.output.size());
            Ok(self.0.draw(pipeline, moment, size, options, progress)?.pixels)
        })
    }

    /// Writes what `frostwork render -o` does: a picture as `.png` or `.exr`; or a clip as `.gif`, `.mp4`, `.mov` or numbered
    /// frames such as `frame-%04d.png`.
    pub fn save(&mut self, project: &mut Project, path: impl AsRef<Path>) -> Result<()> {
        project.run(|pipeline, progress| {
            let scene = &pipeline.scene;
            let order = Order::new(
                path.as_ref().into(),
                scene,
                scene.for_picture(pipeline.playhead),
                PictureOptions::USUAL_SUPERSAMPLE,
            );
            self.0.save(pipeline, &order, progress)
        })
    }
}
