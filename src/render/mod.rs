//! Draws a scene into a texture with wgpu. The window and the picture files share this one path.
//!
//! The model is drawn first, multisampled. Frost goes into a layer of its own that adds up coverage, tested against
//! the model's depth. A last pass lays one over the other, adds the glow, and encodes to sRGB.

mod finish;
mod frost;
mod gpu;
mod model;
mod picture;
mod pipeline;
mod preview;
mod segments;
mod solids;
mod store;
mod targets;
#[cfg(test)]
mod tests;
mod uniforms;

use crate::scene::camera::Camera;
use crate::scene::look::Look;
use crate::scene::solids::Solids;
use crate::{Frost, Mesh};
use glam::UVec2;
use std::sync::Arc;

pub(crate) use gpu::Gpu;
pub(crate) use model::ModelData;
pub(crate) use picture::{LARGEST_PICTURE, Picture, PictureOptions};
pub(crate) use pipeline::Attachments;
pub(crate) use preview::{Map, Preview};
pub(crate) use segments::{Streamer, Update};
pub(crate) use targets::{OUTPUT, Quality, Targets, texture};

/// One moment, seen from one place.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Shot {
    pub camera: Camera,
    pub look: Look,
    pub playhead: f32,
    pub shows_model: bool,
    /// A baked map to show in place of the frost.
    pub map: Map,
    /// Whether to skip the frost that cannot be seen. Only comparisons turn it off.
    pub culls: bool,
    pub solids: Arc<Solids>,
    /// Pixels to an interface point, which the width of a demo's lines is given in.
    pub point: f32,
}

impl Shot {
    pub fn new(camera: Camera, look: Look, playhead: f32) -> Self {
        Self {
            camera,
            look,
            playhead,
            shows_model: true,
            map: Map::Off,
            culls: true,
            solids: Arc::default(),
            point: 1.0,
        }
    }
}

pub(crate) struct Renderer {
    pub gpu: Gpu,
    uniforms: uniforms::UniformBuffer,
    model: model::ModelPass,
    frost: frost::FrostPass,
    finish: finish::FinishPass,
    /// Made on first use, since most runs never need it.
    solids: std::cell::OnceCell<solids::SolidsPass>,
    revision: u64,
}

impl Renderer {
    pub fn new(gpu: Gpu) -> Self {
        let uniforms = uniforms::UniformBuffer::new(&gpu);
        let model = model::ModelPass::new(&gpu, &uniforms.layout);
        let frost = frost::FrostPass::new(&gpu, &uniforms.layout);
        let finish = finish::FinishPass::new(&gpu, &uniforms.layout);
        Self { gpu, uniforms, model, frost, finish, solids: Default::default(), revision: 0 }
    }

    /// Changes whenever the model or the frost does.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Replaces the model, and drops the frost.
    pub fn set_model(&mut self, model: &ModelData) {
        self.model.upload(&self.gpu, model);
        self.frost.clear();
        self.revision += 1;
    }

    pub fn set_preview(&mut self, preview: &Preview) {
        self.model.set_preview(&self.gpu, preview);
        self.revision += 1;
    }

    /// Adds to the frost, or starts it afresh.
    pub fn update_frost(&mut self, update: &Update) {
        self.frost.update(&self.gpu, update);
        self.revision += 1;
    }

    /// Shows a mesh and, if there is one, its finished frost.
    pub fn show(&mut self, mesh: &Mesh, frost: Option<&Frost>) {
        self.set_model(&ModelData::new(mesh));
        if let Some(frost) = frost {
            self.update_frost(&Streamer::default().finish(frost));
        }
    }

    /// Draws the whole picture into `targets.output`.
    pub fn draw(&self, shot: &Shot, targets: &Targets) {
        self.draw_part(shot, targets, None, false);
    }

    /// With `tile`, draws only the pixels from that corner, and takes the glow from an earlier whole picture.
    fn draw_part(&self, shot: &Shot, targets: &Targets, tile: Option<(UVec2, &Targets)>, transparent: bool) {
        let corner = tile.map(|(corner, _)| corner);
        self.uniforms.write(&self.gpu, shot, targets, corner, transparent, self.frost.state(), self.model.is_sheet());
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        self.model.draw(&mut encoder, &self.uniforms.group, targets, shot.shows_model, |pass| {
            if *shot.solids != Solids::default() {
                let solids = self.solids.get_or_init(|| solids::SolidsPass::new(&self.gpu, &self.uniforms.layout));
                solids.draw(&self.gpu, pass, &shot.solids, targets.multisampled.is_some());
            }
        });
        self.frost.draw(&mut encoder, &self.uniforms.group, targets, shot);
        if tile.is_none() {
            self.finish.glow(&self.gpu, &mut encoder, &self.uniforms.group, targets);
        }
        self.finish.compose(
            &self.gpu,
            &mut encoder,
            &self.uniforms.group,
            targets,
            tile.map_or(targets, |(_, whole)| whole),
        );
        self.gpu.queue.submit([encoder.finish()]);
    }
}
