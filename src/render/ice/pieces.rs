//! Draws what stands off the surface: crystals, icicles and drops, and the plain needles of ferns.

use super::targets::{DISTANCE, HOST};
use super::{Purpose, Stage};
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
    /// Also by whether the model is posed, whether there are a floor and lamps, and whether they are shaded.
    pipelines: Variants<(Standing, [bool; 4]), (Culling, Vec<RenderPipeline>)>,
}

impl PiecePass {
    /// Over the layer's light; or for the tracer and the passes, in place of its distances and hosts.
    pub fn draw(&self, encoder: &mut CommandEncoder, stage: &Stage, distances: &BindGroup, world: &BindGroup) {
        let Stage { layer, features, .. } = stage;
        let is_shaded = matches!(stage.purpose, Purpose::Shading);
        let mut drawn = Vec::new();
        // All are culled first, while the distances are still the models'.
        for kind in [Standing::Needles, Standing::Crystals, Standing::Clear] {
            for actor in stage.actors.iter().filter(|actor| actor.shot.playhead > 0.0 && !stage.shot.look.show_exposure)
            {
                let (frost, uniforms) = (&actor.prop.frost, &stage.uniforms_of(actor).group);
                let part = frost.standing(kind, &actor.shot);
                if part.is_empty() {
                    continue;
                }
                let switches = [actor.shot.pose.is_some(), features.has_floor, features.has_emitters, is_shaded];
                let (culling, drawings) = self.pipelines.get((kind, switches), || build(stage, kind, switches));
                frost.cull(encoder, &culling, uniforms, Some(distances), &part);
                drawn.extend(drawings.into_iter().map(|drawing| (frost, uniforms, drawing, part.clone())));
            }
        }
        let hosts = [&layer.host];
        let facets = Attachments { more: &hosts, ..Attachments::of("pieces", &layer.distance) };
        let targets = if is_shaded { Attachments::of("pieces", &layer.light) } else { facets };
        for (frost, uniforms, drawing, part) in drawn {
            let over = Attachments { depth: Some(&layer.depth), keep_colour: true, keep_depth: true, ..targets };
            let mut pass = over.begin(encoder);
            pass.set_pipeline(&drawing);
            pass.set_bind_group(0, uniforms, &[]);
            pass.set_bind_group(2, world, &[]);
            frost.draw(&mut pass, &part);
        }
    }
}

fn build(
    stage: &Stage,
    kind: Standing,
    [is_posed, has_floor, has_emitters, is_shaded]: [bool; 4],
) -> (Culling, Vec<RenderPipeline>) {
    let Stage { renderer, uniforms, .. } = stage;
    let gpu = &renderer.gpu;
    let (shader, copies) = match kind {
        Standing::Needles => ("raster/ice/needles", TUFT),
        Standing::Crystals => ("raster/ice/crystals", 1.0),
        Standing::Clear => ("raster/ice/clear", 1.0),
    };
    let module = gpu.shader(shader);
    let groups = [&uniforms.layout, &renderer.frost.layouts.drawing, &renderer.ice.world.layout];
    let switches =
        [("IS_POSED", is_posed.into()), ("HAS_EMITTERS", has_emitters.into()), ("HAS_FLOOR", has_floor.into())];
    let nearest = Recipe {
        fragment: Some(("fragment", LIGHT)),
        constants: if kind == Standing::Needles { &switches[..2] } else { &switches },
        depth: Some((CompareFunction::Greater, true)),
        ..Recipe::new(shader, &module, &groups)
    };
    let recipes = if !is_shaded {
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
