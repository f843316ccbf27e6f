//! Lights a layer, with `raster/ice/shade.wgsl`. The depth test gives each pixel to either the model's shader or the backdrop's.

use super::targets::{FarWall, LINEAR};
use super::{Features, Stage};
use crate::render::Gpu;
use crate::render::formats::LIGHT;
use crate::render::pipeline::{Attachments, PACKED_TEXTURE, Recipe, TEXTURE, Variants, bind};
use wgpu::CompareFunction;

/// An entry point, and the test that finds its pixels from the far plane.
type Entry = (&'static str, CompareFunction);

const MODEL: Entry = ("shade", CompareFunction::Less);
const PASSES: Entry = ("passes", CompareFunction::Less);
const BACKGROUND: Entry = ("background", CompareFunction::GreaterEqual);

pub(super) struct ShadePass {
    modules: Variants<&'static str, wgpu::ShaderModule>,
    pub layout: wgpu::BindGroupLayout,
    /// Also by whether it is for the far wall.
    pipelines: Variants<(Entry, Features, bool)>,
}

fn begin<'a>(encoder: &'a mut wgpu::CommandEncoder, stage: &Stage, target: &wgpu::TextureView) -> wgpu::RenderPass<'a> {
    Attachments { depth: Some(&stage.layer.depth), keep_depth: true, ..Attachments::of("shading", target) }
        .begin(encoder)
}

impl ShadePass {
    pub fn new(gpu: &Gpu) -> Self {
        let types = [PACKED_TEXTURE, PACKED_TEXTURE, PACKED_TEXTURE, TEXTURE, TEXTURE, TEXTURE, PACKED_TEXTURE];
        Self {
            modules: Variants::default(),
            layout: gpu.group_layout("layer", wgpu::ShaderStages::FRAGMENT, &types),
            pipelines: Variants::default(),
        }
    }

    pub fn textures(&self, stage: &Stage, far: Option<&FarWall>) -> wgpu::BindGroup {
        stage.renderer.gpu.group("layer", &self.layout, stage.textures(far).map(wgpu::BindingResource::TextureView))
    }

    pub fn draw(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        stage: &Stage,
        world: &wgpu::BindGroup,
        far: Option<&FarWall>,
    ) {
        let textures = self.textures(stage, far);
        let mut pass = begin(encoder, stage, &stage.layer.light);
        if !stage.is_far_wall {
            // What the models are has no bearing on it.
            let features = Features { has_far_wall: false, ..stage.features.for_actors(&[]) };
            bind(&mut pass, &self.pipeline(stage, BACKGROUND, features), &[&stage.uniforms.group, &textures, world]);
            pass.draw(0..3, 0..1);
        }
        self.draw_actors(&mut pass, stage, MODEL, [&textures, world]);
    }

    pub fn draw_passes(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        stage: &Stage,
        world: &wgpu::BindGroup,
        target: &wgpu::TextureView,
    ) {
        self.draw_actors(&mut begin(encoder, stage, target), stage, PASSES, [&self.textures(stage, None), world]);
    }

    fn draw_actors(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        stage: &Stage,
        entry: Entry,
        [textures, world]: [&wgpu::BindGroup; 2],
    ) {
        for actor in stage.actors {
            // What stands off a surface may be outside its model's bounds.
            let [corner, size] =
                if entry == PASSES { [glam::UVec2::ZERO, stage.layer.size] } else { stage.scissors[actor.number] };
            if size.min_element() > 0 {
                pass.set_scissor_rect(corner.x, corner.y, size.x, size.y);
                bind(
                    pass,
                    &self.pipeline(stage, entry, stage.features_of(actor)),
                    &[&stage.uniforms_of(actor).group, textures, world],
                );
                pass.draw(0..3, 0..1);
            }
        }
    }

    fn pipeline(&self, stage: &Stage, entry: Entry, features: Features) -> wgpu::RenderPipeline {
        let Stage { is_far_wall, renderer, .. } = *stage;
        self.pipelines.get((entry, features, is_far_wall), || {
            let of_layer = [
                ("IS_POSED", features.is_posed),
                ("HAS_FERNS", features.has_ferns),
                ("HAS_DEPOSITS", features.has_deposits),
            ];
            let of_light = [
                ("HAS_GLASS", features.has_glass),
                ("HAS_FAR_WALL", features.has_far_wall && !is_far_wall),
                ("IS_FAR_WALL", is_far_wall),
                ("HAS_FLOOR", features.has_floor),
                ("HAS_PLATE", features.has_plate),
                ("HAS_EMITTERS", features.has_emitters),
                ("IS_TRANSPARENT", features.is_transparent),
                ("IS_FROST_ONLY", features.is_frost_only),
                ("IS_MELTING", features.is_melting),
                ("SHOWS_EXPOSURE", features.shows_exposure),
            ];
            let (shader, format, more) = if entry == PASSES {
                ("raster/ice/passes", LINEAR, &[][..])
            } else {
                ("raster/ice/shade", LIGHT, &of_light[..])
            };
            let constants: Vec<(&str, f64)> =
                of_layer.iter().chain(more).map(|&(name, is_on)| (name, is_on.into())).collect();
            Recipe {
                fragment: Some((entry.0, format)),
                constants: &constants,
                depth: Some((entry.1, false)),
                ..Recipe::new(
                    entry.0,
                    &self.modules.get(shader, || renderer.gpu.shader(shader)),
                    &[&stage.uniforms.layout, &self.layout, &renderer.ice.world.layout],
                )
            }
            .build(&renderer.gpu)
        })
    }
}
