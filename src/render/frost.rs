//! Holds the frost on the GPU and draws it.
//!
//! Segments are stored in birth order, in chunks of a fixed size. So only new ones are ever uploaded, no buffer limit
//! is in reach, and the frost at any moment of the timeline is a prefix.

use super::pipeline::{
    Attachments, Recipe, buffer, buffer_binding, filled_buffer, group, group_layout, module, shader,
};
use super::segments::{Segment, Taper};
use super::targets::LIGHT;
use super::{Gpu, Map, Shot, Targets, Update};
use crate::frost::count_at;

const CHUNK: usize = 1 << 17;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct FrostState {
    pub step: f32,
    /// The points in the finished frost.
    pub total: usize,
}

struct Chunk {
    segments: wgpu::Buffer,
    tapers: wgpu::Buffer,
    group: wgpu::BindGroup,
}

#[derive(Default)]
struct Store {
    chunks: Vec<Chunk>,
    count: usize,
}

impl Store {
    /// Writes segments from `first` on, and the tapers of the last so many.
    fn write(
        &mut self,
        gpu: &Gpu,
        layout: &wgpu::BindGroupLayout,
        first: usize,
        segments: &[Segment],
        tapers: &[Taper],
    ) {
        self.count = first + segments.len();
        self.chunks.truncate(self.count.div_ceil(CHUNK) + 1);
        while self.chunks.len() * CHUNK < self.count {
            let [segments, tapers] = [size_of::<Segment>(), size_of::<Taper>()]
                .map(|size| buffer(gpu, wgpu::BufferUsages::STORAGE, CHUNK * size));
            let group = group(gpu, layout, [segments.as_entire_binding(), tapers.as_entire_binding()]);
            self.chunks.push(Chunk { segments, tapers, group });
        }
        self.fill(gpu, first, segments, |chunk| &chunk.segments);
        self.fill(gpu, self.count - tapers.len(), tapers, |chunk| &chunk.tapers);
    }

    fn fill<T: bytemuck::Pod>(
        &self,
        gpu: &Gpu,
        mut first: usize,
        mut items: &[T],
        buffer: fn(&Chunk) -> &wgpu::Buffer,
    ) {
        while !items.is_empty() {
            let (here, rest) = items.split_at(items.len().min(CHUNK - first % CHUNK));
            gpu.queue.write_buffer(
                buffer(&self.chunks[first / CHUNK]),
                (first % CHUNK * size_of::<T>()) as u64,
                bytemuck::cast_slice(here),
            );
            (first, items) = (first + here.len(), rest);
        }
    }

    fn draw(&self, pass: &mut wgpu::RenderPass<'_>, most: usize) {
        let shown = most.min(self.count);
        for (first, chunk) in (0..shown).step_by(CHUNK).zip(&self.chunks) {
            pass.set_bind_group(1, &chunk.group, &[]);
            pass.draw_indexed(0..6 * (shown - first).min(CHUNK) as u32, 0, first as u32..first as u32 + 1);
        }
    }
}

pub(super) struct FrostPass {
    pipeline: wgpu::RenderPipeline,
    layout: wgpu::BindGroupLayout,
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
        let layout = group_layout(
            gpu,
            wgpu::ShaderStages::VERTEX,
            &[buffer_binding(wgpu::BufferBindingType::Storage { read_only: true }); 2],
        );
        let add = wgpu::BlendComponent { dst_factor: wgpu::BlendFactor::One, ..wgpu::BlendComponent::REPLACE };
        let pipeline = Recipe {
            fragment: Some(("fragment", LIGHT)),
            blend: Some(wgpu::BlendState { color: add, alpha: add }),
            depth: Some((wgpu::CompareFunction::GreaterEqual, false)),
            ..Recipe::new(&module(gpu, shader!("frost")), &[uniforms, &layout])
        }
        .build(gpu);
        let quads: Vec<u32> =
            (0..CHUNK as u32).flat_map(|quad| [0, 1, 2, 2, 1, 3].map(|corner| quad * 4 + corner)).collect();
        let quads = filled_buffer(gpu, wgpu::BufferUsages::INDEX, &quads);
        Self {
            pipeline,
            layout,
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
        self.lines.write(gpu, &self.layout, update.first, &update.segments, &update.tapers);
        self.rime.write(gpu, &self.layout, 0, &update.rime.0, &update.rime.1);
    }

    pub fn draw(&self, encoder: &mut wgpu::CommandEncoder, uniforms: &wgpu::BindGroup, targets: &Targets, shot: &Shot) {
        let attachments = Attachments {
            colour: Some(&targets.frost),
            depth: Some(&targets.depth),
            keep_depth: true,
            ..Default::default()
        };
        let mut pass = attachments.begin(encoder);
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, uniforms, &[]);
        pass.set_index_buffer(self.quads.slice(..), wgpu::IndexFormat::Uint32);
        if shot.map == Map::Off && shot.playhead > 0.0 {
            self.lines.draw(&mut pass, count_at(shot.playhead, self.state.total));
            self.rime.draw(&mut pass, if shot.look.haze > 0.0 { usize::MAX } else { self.needles });
        }
    }
}
