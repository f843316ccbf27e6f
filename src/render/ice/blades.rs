//! Draws the segments as blades and halos, with `ice/blades.wgsl`, and the needles as hoar, with `ice/hoar.wgsl`.

use super::Stage;
use super::targets::{HALO, PLATE};
use crate::render::Gpu;
use crate::render::frost::{Culling, Part};
use crate::render::pipeline::{
    ADDING, Attachments, PACKED_TEXTURE, Recipe, Variants, group, group_layout, module, shader,
};
use crate::render::targets::LIGHT;
use wgpu::{BindGroup, CommandEncoder};

/// The blades in the tuft of one needle.
const TUFT: f64 = 5.0;

/// In the order of `LIST` in `ice/visible.wgsl`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Shape {
    Blade,
    Halo,
    Hoar,
}

pub(super) struct BladePass {
    culling: wgpu::ShaderModule,
    blades: wgpu::ShaderModule,
    hoar: wgpu::ShaderModule,
    distances: wgpu::BindGroupLayout,
    /// Also by whether the model is posed.
    pipelines: Variants<(Shape, bool), (Culling, wgpu::RenderPipeline)>,
}

impl BladePass {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            culling: module(gpu, shader!("segment", "ice/common", "ice/visible", "cull")),
            blades: module(gpu, shader!("segment", "ice/common", "ice/blades")),
            hoar: module(gpu, shader!("segment", "ice/common", "ice/world", "ice/hoar")),
            distances: group_layout(
                gpu,
                wgpu::ShaderStages::FRAGMENT | wgpu::ShaderStages::COMPUTE,
                &[PACKED_TEXTURE; 2],
            ),
            pipelines: Variants::default(),
        }
    }

    pub fn draw(&self, encoder: &mut CommandEncoder, stage: &Stage) {
        let targets = Attachments { depth: Some(&stage.layer.rank), ..Attachments::of(&stage.layer.plate) };
        self.draw_segments(encoder, stage, Shape::Blade, targets);
    }

    pub fn draw_halos(&self, encoder: &mut CommandEncoder, stage: &Stage) {
        self.draw_segments(encoder, stage, Shape::Halo, Attachments::of(&stage.layer.halo));
    }

    pub fn draw_hoar(&self, encoder: &mut CommandEncoder, stage: &Stage, world: &BindGroup) {
        let needles = stage.renderer.frost.needles(stage.shot);
        if !needles.is_empty() && stage.shot.playhead > 0.0 {
            let over = Attachments {
                depth: Some(&stage.layer.depth),
                keep_colour: true,
                keep_depth: true,
                ..Attachments::of(&stage.layer.light)
            };
            self.run(encoder, stage, Shape::Hoar, &needles, over, Some(world));
        }
    }

    fn draw_segments(&self, encoder: &mut CommandEncoder, stage: &Stage, shape: Shape, targets: Attachments) {
        self.run(encoder, stage, shape, &stage.renderer.frost.born_by(stage.shot), targets, None);
    }

    /// Hoar is lit by the `world`. The others read the distances to the model instead.
    fn run(
        &self,
        encoder: &mut CommandEncoder,
        stage: &Stage,
        shape: Shape,
        part: &Part,
        targets: Attachments,
        world: Option<&BindGroup>,
    ) {
        let distances = group(
            &stage.renderer.gpu,
            &self.distances,
            [&stage.layer.distance, stage.rests()].map(wgpu::BindingResource::TextureView),
        );
        let frost = &stage.renderer.frost;
        let (culling, drawing) = self.pipelines.get((shape, stage.features.is_posed), || self.build(stage, shape));
        frost.cull(encoder, &culling, &stage.uniforms.group, Some(&distances), part);
        let mut pass = targets.begin(encoder);
        pass.set_pipeline(&drawing);
        pass.set_bind_group(0, &stage.uniforms.group, &[]);
        pass.set_bind_group(2, world.unwrap_or(&distances), &[]);
        frost.draw(&mut pass, part);
    }

    fn build(&self, stage: &Stage, shape: Shape) -> (Culling, wgpu::RenderPipeline) {
        let renderer = stage.renderer;
        let textures = if shape == Shape::Hoar { &renderer.ice.world.layout } else { &self.distances };
        let groups = [&stage.uniforms.layout, &renderer.frost.layouts.drawing, textures];
        let posed = [("IS_POSED", stage.features.is_posed.into())];
        let highest = Recipe {
            constants: &posed,
            depth: Some((wgpu::CompareFunction::Greater, true)),
            ..Recipe::new(&self.blades, &groups)
        };
        let recipe = match shape {
            Shape::Blade => Recipe { vertex: "blade_vertex", fragment: Some(("blade_fragment", PLATE)), ..highest },
            Shape::Halo => Recipe {
                vertex: "halo_vertex",
                fragment: Some(("halo_fragment", HALO)),
                blend: Some(ADDING),
                depth: None,
                ..highest
            },
            Shape::Hoar => Recipe {
                module: &self.hoar,
                vertex: "hoar_vertex",
                fragment: Some(("hoar_fragment", LIGHT)),
                ..highest
            },
        };
        let constants = [("LIST", f64::from(shape as u8)), ("COPIES", if shape == Shape::Hoar { TUFT } else { 1.0 })];
        (
            renderer.frost.culling(
                &renderer.gpu,
                &self.culling,
                &stage.uniforms.layout,
                Some(&self.distances),
                &constants,
            ),
            recipe.build(&renderer.gpu),
        )
    }
}
