//! Draws the segments as blades and as halos.

use super::targets::{HALO, PLATE};
use super::{Purpose, Stage};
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
    /// Also by whether the model is posed, and whether this is for the passes.
    pipelines: Variants<(Shape, [bool; 2]), (Culling, wgpu::RenderPipeline)>,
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
        let mut drawn = Vec::new();
        for actor in stage.drawn() {
            let (frost, uniforms) = (&actor.prop.frost, &stage.uniforms_of(actor).group);
            let part = frost.born_by(&actor.shot);
            if part.is_empty() {
                continue;
            }
            let switches =
                [actor.shot.pose.is_some(), shape == Shape::Blade && matches!(stage.purpose, Purpose::Passes)];
            let (culling, drawing) = self.pipelines.get((shape, switches), || self.build(stage, shape, switches));
            frost.cull(encoder, &culling, uniforms, Some(distances), &part);
            drawn.push((frost, uniforms, drawing, part));
        }
        let mut pass = targets.begin(encoder);
        for (frost, uniforms, drawing, part) in drawn {
            pass.set_pipeline(&drawing);
            pass.set_bind_group(0, uniforms, &[]);
            pass.set_bind_group(2, distances, &[]);
            frost.draw(&mut pass, &part);
        }
    }

    fn build(
        &self,
        stage: &Stage,
        shape: Shape,
        [is_posed, keeps_birth]: [bool; 2],
    ) -> (Culling, wgpu::RenderPipeline) {
        let switches = [("IS_POSED", is_posed.into()), ("KEEPS_BIRTH", keeps_birth.into())];
        let Stage { renderer, uniforms, .. } = stage;
        let gpu = &renderer.gpu;
        let (shader, format) = match shape {
            Shape::Blade => ("raster/ice/blades", PLATE),
            Shape::Halo => ("raster/ice/halos", HALO),
        };
        let groups = [&uniforms.layout, &renderer.frost.layouts.drawing, &self.distances];
        let drawing = Recipe {
            fragment: Some(("fragment", format)),
            constants: if shape == Shape::Blade { &switches } else { &switches[..1] },
            // Halos add up. Of the blades, the highest is kept.
            blend: (shape == Shape::Halo).then_some(ADDING),
            depth: (shape == Shape::Blade).then_some((wgpu::CompareFunction::Greater, true)),
            ..Recipe::new(shader, &gpu.shader(shader), &groups)
        }
        .build(gpu);
        (self.culling(stage, &[("LIST", f64::from(shape as u8))]), drawing)
    }
}
