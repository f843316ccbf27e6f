//! Lights a layer, with `raster/ice/shade.wgsl`. The depth test gives each pixel to either the model's shader or the backdrop's.

use super::targets::FarWall;
use super::{Features, Stage};
use crate::render::Gpu;
use crate::render::formats::LIGHT;
use crate::render::pipeline::{Attachments, PACKED_TEXTURE, Recipe, TEXTURE, Variants, bind};
use wgpu::CompareFunction;

/// An entry point, and the test that finds its pixels from the far plane.
type Entry = (&'static str, CompareFunction);

const MODEL: Entry = ("shade", CompareFunction::Less);
const BACKGROUND: Entry = ("background", CompareFunction::GreaterEqual);

pub(super) struct ShadePass {
    module: wgpu::ShaderModule,
    pub layout: wgpu::BindGroupLayout,
    /// Also by whether it is for the far wall.
    pipelines: Variants<(Entry, Features, bool)>,
}

impl ShadePass {
    pub fn new(gpu: &Gpu) -> Self {
        let types = [PACKED_TEXTURE, PACKED_TEXTURE, PACKED_TEXTURE, TEXTURE, TEXTURE, TEXTURE, PACKED_TEXTURE];
        Self {
            module: gpu.shader("raster/ice/shade"),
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
        let layer = stage.layer;
        let textures = self.textures(stage, far);
        let mut pass =
            Attachments { depth: Some(&layer.depth), keep_depth: true, ..Attachments::of("shading", &layer.light) }
                .begin(encoder);
        let entries: &[Entry] = if stage.is_far_wall { &[MODEL] } else { &[MODEL, BACKGROUND] };
        for &entry in entries {
            bind(&mut pass, &self.pipeline(stage, entry), &[&stage.uniforms.group, &textures, world]);
            pass.draw(0..3, 0..1);
        }
    }

    fn pipeline(&self, stage: &Stage, entry: Entry) -> wgpu::RenderPipeline {
        let Stage { features, is_far_wall, renderer, .. } = *stage;
        self.pipelines.get((entry, features, is_far_wall), || {
            let constants = [
                ("HAS_GLASS", features.has_glass),
                ("HAS_FAR_WALL", features.has_far_wall && !is_far_wall),
                ("IS_FAR_WALL", is_far_wall),
                ("HAS_FLOOR", features.has_floor),
                ("HAS_PLATE", features.has_plate),
                ("IS_TRANSPARENT", features.is_transparent),
                ("IS_POSED", features.is_posed),
                ("IS_FROST_ONLY", features.is_frost_only),
                ("IS_MELTING", features.is_melting),
                ("HAS_FERNS", features.has_ferns),
                ("HAS_DEPOSITS", features.has_deposits),
                ("SHOWS_EXPOSURE", features.shows_exposure),
            ];
            Recipe {
                fragment: Some((entry.0, LIGHT)),
                constants: &constants.map(|(name, is_on)| (name, is_on.into())),
                depth: Some((entry.1, false)),
                ..Recipe::new(
                    entry.0,
                    &self.module,
                    &[&stage.uniforms.layout, &self.layout, &renderer.ice.world.layout],
                )
            }
            .build(&renderer.gpu)
        })
    }
}
