//! Draws the segments as blades and as halos, and the needles as hoar.

use super::Stage;
use super::targets::{DISTANCE, HALO, HOST, PLATE};
use crate::render::Gpu;
use crate::render::formats::LIGHT;
use crate::render::frost::Culling;
use crate::render::pipeline::{ADDING, Attachments, PACKED_TEXTURE, Recipe, Variants};
use wgpu::{BindGroup, CommandEncoder, ShaderStages};

/// The blades in the tuft of one needle.
const TUFT: f64 = 5.0;

/// In the order of `LIST` in `raster/ice/visible.wgsl`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Shape {
    Blade,
    Halo,
    Hoar,
}

pub(super) struct BladePass {
    culling: wgpu::ShaderModule,
    distances: wgpu::BindGroupLayout,
    /// Also by whether the model is posed, and whether it is hoar for the tracer.
    pipelines: Variants<(Shape, bool, bool), (Culling, wgpu::RenderPipeline)>,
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
        self.run(encoder, stage, Shape::Blade, targets, [distances; 2]);
    }

    pub fn draw_halos(&self, encoder: &mut CommandEncoder, stage: &Stage, distances: &BindGroup) {
        self.run(encoder, stage, Shape::Halo, Attachments::of("halos", &stage.layer.halo), [distances; 2]);
    }

    pub fn draw_hoar(&self, encoder: &mut CommandEncoder, stage: &Stage, distances: &BindGroup, world: &BindGroup) {
        if !stage.renderer.frost.needles(stage.shot).is_empty() && stage.shot.playhead > 0.0 {
            let layer = stage.layer;
            let hosts = [&layer.host];
            let targets = match stage.film {
                Some(_) => Attachments { more: &hosts, ..Attachments::of("hoar", &layer.distance) },
                None => Attachments::of("hoar", &layer.light),
            };
            let over = Attachments { depth: Some(&layer.depth), keep_colour: true, keep_depth: true, ..targets };
            self.run(encoder, stage, Shape::Hoar, over, [distances, world]);
        }
    }

    /// The culling reads the `distances`, and the drawing its `textures`.
    fn run(
        &self,
        encoder: &mut CommandEncoder,
        stage: &Stage,
        shape: Shape,
        targets: Attachments,
        [distances, textures]: [&BindGroup; 2],
    ) {
        let frost = &stage.renderer.frost;
        let part = if shape == Shape::Hoar { frost.needles(stage.shot) } else { frost.born_by(stage.shot) };
        let is_traced = shape == Shape::Hoar && stage.film.is_some();
        let (culling, drawing) =
            self.pipelines.get((shape, stage.features.is_posed, is_traced), || self.build(stage, shape, is_traced));
        frost.cull(encoder, &culling, &stage.uniforms.group, Some(distances), &part);
        let mut pass = targets.begin(encoder);
        pass.set_pipeline(&drawing);
        pass.set_bind_group(0, &stage.uniforms.group, &[]);
        pass.set_bind_group(2, textures, &[]);
        frost.draw(&mut pass, &part);
    }

    fn build(&self, stage: &Stage, shape: Shape, is_traced: bool) -> (Culling, wgpu::RenderPipeline) {
        let Stage { renderer, uniforms, .. } = stage;
        let gpu = &renderer.gpu;
        let (shader, format, textures, copies) = match shape {
            Shape::Blade => ("raster/ice/blades", PLATE, &self.distances, 1.0),
            Shape::Halo => ("raster/ice/halos", HALO, &self.distances, 1.0),
            Shape::Hoar => ("raster/ice/hoar", LIGHT, &renderer.ice.world.layout, TUFT),
        };
        let drawing = Recipe {
            fragment: Some(if is_traced { ("for_tracing", DISTANCE) } else { ("fragment", format) }),
            more: if is_traced { &[HOST] } else { &[] },
            constants: &[("IS_POSED", stage.features.is_posed.into())],
            // Halos add up. Of the others, the highest or the nearest is kept.
            blend: (shape == Shape::Halo).then_some(ADDING),
            depth: (shape != Shape::Halo).then_some((wgpu::CompareFunction::Greater, true)),
            ..Recipe::new(shader, &gpu.shader(shader), &[&uniforms.layout, &renderer.frost.layouts.drawing, textures])
        }
        .build(gpu);
        let constants = [("LIST", f64::from(shape as u8)), ("COPIES", copies)];
        (renderer.frost.culling(gpu, &self.culling, &uniforms.layout, Some(&self.distances), &constants), drawing)
    }
}
