//! Draws what stands off the surface: crystals, icicles and drops, and the plain needles of ferns.

use super::Stage;
use super::targets::{DISTANCE, HOST};
use crate::render::formats::LIGHT;
use crate::render::frost::{Culling, Standing};
use crate::render::pipeline::{Attachments, Recipe, Variants};
use wgpu::{BindGroup, BlendState, CommandEncoder, CompareFunction, RenderPipeline};

/// The blades in the tuft of one needle.
const TUFT: f64 = 5.0;
/// `LIST` in `raster/ice/visible.wgsl` counts these from here.
const FIRST_LIST: u8 = 2;

#[derive(Default)]
pub(super) struct PiecePass {
    /// Also by whether the model is posed, whether it has a floor, and whether this is for the tracer.
    pipelines: Variants<(Standing, [bool; 3]), (Culling, Vec<RenderPipeline>)>,
}

impl PiecePass {
    /// Over the layer's light; or for the tracer, in place of its distances and hosts.
    pub fn draw(&self, encoder: &mut CommandEncoder, stage: &Stage, distances: &BindGroup, world: &BindGroup) {
        let (frost, layer) = (&stage.renderer.frost, stage.layer);
        if stage.shot.playhead == 0.0 || stage.shot.look.show_exposure {
            return;
        }
        let kinds = [Standing::Needles, Standing::Crystals, Standing::Clear];
        let parts = kinds.map(|kind| (kind, frost.standing(kind, stage.shot)));
        let mut drawn = Vec::new();
        // All are culled first, while the distances are still the model's.
        for (kind, part) in parts.iter().filter(|(_, part)| !part.is_empty()) {
            let switches = [stage.features.is_posed, stage.features.has_floor, stage.film.is_some()];
            let (culling, drawings) = self.pipelines.get((*kind, switches), || build(stage, *kind));
            frost.cull(encoder, &culling, &stage.uniforms.group, Some(distances), part);
            drawn.extend(drawings.into_iter().map(|drawing| (drawing, part)));
        }
        let hosts = [&layer.host];
        let targets = match stage.film {
            Some(_) => Attachments { more: &hosts, ..Attachments::of("pieces", &layer.distance) },
            None => Attachments::of("pieces", &layer.light),
        };
        for (drawing, part) in drawn {
            let over = Attachments { depth: Some(&layer.depth), keep_colour: true, keep_depth: true, ..targets };
            let mut pass = over.begin(encoder);
            pass.set_pipeline(&drawing);
            pass.set_bind_group(0, &stage.uniforms.group, &[]);
            pass.set_bind_group(2, world, &[]);
            frost.draw(&mut pass, part);
        }
    }
}

fn build(stage: &Stage, kind: Standing) -> (Culling, Vec<RenderPipeline>) {
    let Stage { renderer, uniforms, features, .. } = stage;
    let gpu = &renderer.gpu;
    let (shader, copies) = match kind {
        Standing::Needles => ("raster/ice/needles", TUFT),
        Standing::Crystals => ("raster/ice/crystals", 1.0),
        Standing::Clear => ("raster/ice/clear", 1.0),
    };
    let module = gpu.shader(shader);
    let groups = [&uniforms.layout, &renderer.frost.layouts.drawing, &renderer.ice.world.layout];
    let switches = [("IS_POSED", features.is_posed.into()), ("HAS_FLOOR", features.has_floor.into())];
    let nearest = Recipe {
        fragment: Some(("fragment", LIGHT)),
        constants: if kind == Standing::Needles { &switches[..1] } else { &switches },
        depth: Some((CompareFunction::Greater, true)),
        ..Recipe::new(shader, &module, &groups)
    };
    let recipes = if stage.film.is_some() {
        vec![Recipe { fragment: Some(("for_tracing", DISTANCE)), more: &[HOST], ..nearest }]
    } else if kind == Standing::Clear {
        let over = Recipe { blend: Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING), ..nearest };
        vec![Recipe { fragment: Some(("depth_alone", LIGHT)), ..over.clone() }, over]
    } else {
        vec![nearest]
    };
    let constants = [("LIST", f64::from(FIRST_LIST + kind as u8)), ("COPIES", copies)];
    (renderer.ice.blades.culling(stage, &constants), recipes.into_iter().map(|recipe| recipe.build(gpu)).collect())
}
