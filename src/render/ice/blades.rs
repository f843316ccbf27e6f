//! Draws the segments as blades and as halos.

use super::Stage;
use super::targets::{HALO, PLATE};
use crate::render::Gpu;

use crate::render::frost::Culling;
use crate::render::pipeline::{ADDING, Attachments, PACKED_TEXTURE, Recipe, Variants};
use wgpu::{BindGroup, CommandEncoder, ShaderStages};

/// In the order of `LIST` in `raster/ice/visible.wgsl`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Shape {
    Blade,
    Halo,
}

pub(super) struct BladePass {
    culling: wgpu::ShaderModule,
    distances: wgpu::BindGroupLayout,
    /// Also by whether the model is posed.
    pipelines: Variants<(Shape, bool), (Culling, wgpu::RenderPipeline)>,
}

impl BladePass {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            culling: gpu.shader("raster/ice/visible"),
            distances: gpu.group_layout(
                "distances",
                ShaderStages::FRAGMENT | ShaderStages::COMPUTE,
                &[PACKED_TEXTURE; 2],
            ),
            pipelines: Variants::default(),
        }
    }

    /// Where the model is at each pixel of a layer. Each pass here takes it.
    pub fn distances(&self, stage: &Stage) -> BindGroup {
        let textures = [&stage.layer.distance, stage.rests()].map(wgpu::BindingResource::TextureView);
        stage.renderer.gpu.group("distances", &self.distances, textures)
    }

    pub fn draw(&self, encoder: &mut CommandEncoder, stage: &Stage, distances: &BindGroup) {
        let targets = Attachments { depth: Some(&stage.layer.rank), ..Attachments::of("blades", &stage.layer.plate) };
        self.run(encoder, stage, Shape::Blade, targets, distances);
    }

    pub fn draw_halos(&self, encoder: &mut CommandEncoder, stage: &Stage, distances: &BindGroup) {
        self.run(encoder, stage, Shape::Halo, Attachments::of("halos", &stage.layer.halo), distances);
    }

    /// Of `raster/ice/visible.wgsl`.
    pub fn culling(&self, stage: &Stage, constants: &[(&str, f64)]) -> Culling {
        let Stage { renderer, uniforms, .. } = stage;
        renderer.frost.culling(&renderer.gpu, &self.culling, &uniforms.layout, Some(&self.distances), constants)
    }

    fn run(
        &self,
        encoder: &mut CommandEncoder,
        stage: &Stage,
        shape: Shape,
        targets: Attachments,
        distances: &BindGroup,
    ) {
        let frost = &stage.renderer.frost;
        let part = frost.born_by(stage.shot);
        if part.is_empty() {
            return drop(targets.begin(encoder));
        }
        let (culling, drawing) = self.pipelines.get((shape, stage.features.is_posed), || self.build(stage, shape));
        frost.cull(encoder, &culling, &stage.uniforms.group, Some(distances), &part);
        let mut pass = targets.begin(encoder);
        pass.set_pipeline(&drawing);
        pass.set_bind_group(0, &stage.uniforms.group, &[]);
        pass.set_bind_group(2, distances, &[]);
        frost.draw(&mut pass, &part);
    }

    fn build(&self, stage: &Stage, shape: Shape) -> (Culling, wgpu::RenderPipeline) {
        let Stage { renderer, uniforms, .. } = stage;
        let gpu = &renderer.gpu;
        let (shader, format) = match shape {
            Shape::Blade => ("raster/ice/blades", PLATE),
            Shape::Halo => ("raster/ice/halos", HALO),
        };
        let groups = [&uniforms.layout, &renderer.frost.layouts.drawing, &self.distances];
        let drawing = Recipe {
            fragment: Some(("fragment", format)),
            constants: &[("IS_POSED", stage.features.is_posed.into())],
            // Halos add up. Of the blades, the highest is kept.
            blend: (shape == Shape::Halo).then_some(ADDING),
            depth: (shape == Shape::Blade).then_some((wgpu::CompareFunction::Greater, true)),
            ..Recipe::new(shader, &gpu.shader(shader), &groups)
        }
        .build(gpu);
        (self.culling(stage, &[("LIST", f64::from(shape as u8))]), drawing)
    }
}
