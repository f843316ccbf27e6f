//! Draws the frost. Lines are stored in birth order, so the frost at any moment of the timeline is a prefix.
//!
//! A compute pass lists the segments of each chunk that can be seen, and an indirect draw takes that list. The CPU
//! issues three commands a chunk, and never looks at a segment.

use super::pipeline::{Attachments, Recipe, compute, filled_buffer, layout, module, shader};
use super::store::{CHUNK, Layouts, Store};
use super::targets::LIGHT;
use super::{Gpu, Map, Shot, Targets, Update};
use crate::frost::count_at;

/// The segments that one workgroup of `cull.wgsl` covers.
const WORKGROUP: usize = 64 * 32;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct FrostState {
    pub step: f32,
    /// The points in the finished frost.
    pub total: usize,
}

pub(super) struct FrostPass {
    /// Mark, then gather.
    culling: [wgpu::ComputePipeline; 2],
    drawing: wgpu::RenderPipeline,
    layouts: Layouts,
    /// Two triangles for each segment of a chunk. One instance a segment would leave most of each GPU warp idle.
    quads: wgpu::Buffer,
    lines: Store,
    /// Needles, then grains.
    rime: Store,
    needles: usize,
    state: FrostState,
}

impl FrostPass {
    pub fn new(gpu: &Gpu, uniforms: &wgpu::BindGroupLayout) -> Self {
        let layouts = Layouts::new(gpu);
        let add = wgpu::BlendComponent { dst_factor: wgpu::BlendFactor::One, ..wgpu::BlendComponent::REPLACE };
        let drawing = Recipe {
            fragment: Some(("fragment", LIGHT)),
            blend: Some(wgpu::BlendState { color: add, alpha: add }),
            depth: Some((wgpu::CompareFunction::GreaterEqual, false)),
            ..Recipe::new(&module(gpu, shader!("segment", "frost")), &[uniforms, &layouts.drawing])
        }
        .build(gpu);
        let (module, layout) = (module(gpu, shader!("segment", "cull")), layout(gpu, &[uniforms, &layouts.culling]));
        let culling = ["mark", "gather"].map(|entry| compute(gpu, &module, entry, Some(&layout)));
        let quads: Vec<u32> =
            (0..CHUNK as u32).flat_map(|quad| [0, 1, 2, 2, 1, 3].map(|corner| quad * 4 + corner)).collect();
        let quads = filled_buffer(gpu, wgpu::BufferUsages::INDEX, &quads);
        Self {
            culling,
            drawing,
            layouts,
            quads,
            lines: Store::default(),
            rime: Store::default(),
            needles: 0,
            state: FrostState::default(),
        }
    }

    pub fn state(&self) -> FrostState {
        self.state
    }

    pub fn clear(&mut self) {
        (self.state, self.lines, self.rime) = Default::default();
    }

    pub fn update(&mut self, gpu: &Gpu, update: &Update) {
        (self.state, self.needles) = (FrostState { step: update.step, total: update.total }, update.needles);
        self.lines.write(gpu, &self.layouts, update.first, &update.segments, &update.tapers);
        self.rime.write(gpu, &self.layouts, 0, &update.rime.0, &update.rime.1);
    }

    pub fn draw(&self, encoder: &mut wgpu::CommandEncoder, uniforms: &wgpu::BindGroup, targets: &Targets, shot: &Shot) {
        let (lines, rime) =
            (count_at(shot.playhead, self.state.total), if shot.look.haze > 0.0 { usize::MAX } else { self.needles });
        let chunks = || {
            self.lines
                .prefix(lines)
                .chain(self.rime.prefix(rime))
                .filter(|_| shot.map == Map::Off && shot.playhead > 0.0)
        };
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_bind_group(0, uniforms, &[]);
        for pipeline in &self.culling {
            pass.set_pipeline(pipeline);
            for (chunk, count) in chunks() {
                pass.set_bind_group(1, &chunk.culling, &[]);
                pass.dispatch_workgroups(count.div_ceil(WORKGROUP) as u32, 1, 1);
            }
        }
        drop(pass);

        let attachments = Attachments {
            colour: Some(&targets.frost),
            depth: Some(&targets.depth),
            keep_depth: true,
            ..Default::default()
        };
        let mut pass = attachments.begin(encoder);
        pass.set_pipeline(&self.drawing);
        pass.set_bind_group(0, uniforms, &[]);
        pass.set_index_buffer(self.quads.slice(..), wgpu::IndexFormat::Uint32);
        for (chunk, _) in chunks() {
            pass.set_bind_group(1, &chunk.drawing, &[]);
            pass.draw_indexed_indirect(&chunk.draw, 0);
        }
    }
}
