//! `style=lines`: frost as a glowing drawing.
//!
//! The model is drawn first, multisampled. Frost goes into a layer of its own that adds up coverage, tested against
//! the model's depth. A last pass lays one over the other, adds the glow, and encodes to sRGB.

mod finish;
mod model;
mod solids;
mod targets;

use super::formats::LIGHT;
use super::frost::{Culling, GpuFrost, Standing};
use super::pipeline::{ADDING, Attachments, Recipe, UNIFORM, UniformBuffer, bind};
use super::uniforms::{Region, Uniforms};
use super::{Actor, Gpu, Map, PictureOptions, Preview, Renderer, Shot};
use crate::scene::solids::Solids;
use glam::{UVec2, Vec2};
pub(crate) use targets::{Quality, Targets};

/// Segments of a branch that together span fewer pixels than this are drawn as one.
const LONGEST_RUN: f32 = 5.5;

pub(super) struct Lines {
    /// For the whole picture.
    whole: UniformGroup,
    layout: wgpu::BindGroupLayout,
    model: model::ModelPass,
    culling: Culling,
    drawing: wgpu::RenderPipeline,
    finish: finish::FinishPass,
    /// Made on first use, since most runs never need it.
    solids: std::cell::OnceCell<solids::SolidsPass>,
}

pub(super) struct UniformGroup {
    buffer: UniformBuffer<Uniforms>,
    group: wgpu::BindGroup,
}

impl UniformGroup {
    fn new(gpu: &Gpu, layout: &wgpu::BindGroupLayout) -> Self {
        let buffer = UniformBuffer::new(gpu);
        Self { group: gpu.group("lines' uniforms", layout, [buffer.binding()]), buffer }
    }
}

impl Lines {
    /// For one prop.
    pub fn uniforms(&self, gpu: &Gpu) -> UniformGroup {
        UniformGroup::new(gpu, &self.layout)
    }

    pub fn new(gpu: &Gpu, frost: &GpuFrost) -> Self {
        let layout = gpu.group_layout(
            "lines' uniforms",
            wgpu::ShaderStages::VERTEX_FRAGMENT | wgpu::ShaderStages::COMPUTE,
            &[UNIFORM],
        );
        let drawing = Recipe {
            fragment: Some(("fragment", LIGHT)),
            blend: Some(ADDING),
            depth: Some((wgpu::CompareFunction::GreaterEqual, false)),
            ..Recipe::new("lines", &gpu.shader("raster/lines/frost"), &[&layout, &frost.layouts.drawing])
        }
        .build(gpu);
        Self {
            whole: UniformGroup::new(gpu, &layout),
            model: model::ModelPass::new(gpu, &layout),
            culling: frost.culling(gpu, &gpu.shader("raster/lines/visible"), &layout, None, &[]),
            finish: finish::FinishPass::new(gpu, &layout),
            solids: Default::default(),
            layout,
            drawing,
        }
    }

    pub fn set_preview(&mut self, gpu: &Gpu, preview: &Preview) {
        self.model.set_preview(gpu, preview);
    }
}

impl Renderer {
    /// Draws the whole picture into `targets.output`.
    pub fn draw_lines(&self, shot: &Shot, targets: &Targets) {
        self.draw_part(shot, targets, None, PictureOptions::PLAIN);
    }

    /// With `tile`, draws only the pixels from that corner, and takes the glow from an earlier whole picture.
    pub(super) fn draw_part(
        &self,
        shot: &Shot,
        targets: &Targets,
        tile: Option<(UVec2, &Targets)>,
        options: PictureOptions,
    ) {
        let Self { gpu, lines, .. } = self;
        let actors = self.actors(shot);
        let region = Region {
            corner: tile.map_or(Vec2::ZERO, |(corner, _)| corner.as_vec2()),
            part: if tile.is_some() { targets.size.as_vec2() } else { shot.camera.size },
            size: targets.size * targets.quality.supersample,
        };
        let write = |group: &UniformGroup, mut uniforms: Uniforms| {
            uniforms.transparent = u32::from(options.transparent) + u32::from(options.is_frost_only);
            uniforms.supersample = targets.quality.supersample;
            group.buffer.write(gpu, &uniforms);
        };
        write(
            &lines.whole,
            Uniforms::new(actors.first().filter(|_| shot.staging.is_none()), shot, region, LONGEST_RUN),
        );
        for actor in &actors {
            write(&actor.prop.lines, Uniforms::new(Some(actor), &actor.shot, region, LONGEST_RUN));
        }

        let mut encoder = gpu.encoder("lines");
        lines.model.draw(&mut encoder, targets, if shot.shows_model { &actors } else { &[] }, |pass| {
            if *shot.solids != Solids::default() {
                let solids = lines.solids.get_or_init(|| solids::SolidsPass::new(gpu, &lines.layout));
                pass.set_bind_group(0, &lines.whole.group, &[]);
                solids.draw(gpu, pass, &shot.solids, targets.multisampled.is_some());
            }
        });

        let mut parts = Vec::new();
        for Actor { prop, shot, .. } in actors.iter().filter(|actor| shot.map == Map::Off && actor.shot.playhead > 0.0)
        {
            let frost = &prop.frost;
            let mut shown = frost.born_by(shot);
            shown.extend(if shot.look.haze > 0.0 {
                frost.needles_and_grains(shot)
            } else {
                frost.standing(Standing::Needles, shot)
            });
            frost.cull(&mut encoder, &lines.culling, &prop.lines.group, None, &shown);
            parts.push((prop, shown));
        }
        let layer =
            Attachments { depth: Some(&targets.depth), keep_depth: true, ..Attachments::of("lines", &targets.frost) };
        let mut pass = layer.begin(&mut encoder);
        for (prop, shown) in parts {
            bind(&mut pass, &lines.drawing, &[&prop.lines.group]);
            prop.frost.draw(&mut pass, &shown);
        }
        drop(pass);

        if tile.is_none() {
            lines.finish.glow(gpu, &mut encoder, &lines.whole.group, targets);
        }
        lines.finish.compose(gpu, &mut encoder, &lines.whole.group, targets, tile.map_or(targets, |(_, whole)| whole));
        gpu.queue.submit([encoder.finish()]);
    }
}
