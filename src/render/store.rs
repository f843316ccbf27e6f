//! Segments on the GPU, in chunks of a fixed size. So only new ones are ever uploaded, and no buffer limit is in reach.

use super::Gpu;
use super::pipeline::{READ_ONLY, UNIFORM, UniformBuffer, WRITABLE, block};
use super::records::{Anchors, Records, Segment, Taper};
use super::riding::GpuStrain;
use wgpu::{BindGroup, Buffer, BufferUsages, ShaderStages};

pub(super) const CHUNK: usize = 1 << 17;

block! {
    /// The segments that a chunk holds.
    pub(super) struct Range as Range {
        first: u32,
        count: u32,
    }
}

#[derive(Clone)]
pub(super) struct Layouts {
    pub culling: wgpu::BindGroupLayout,
    pub drawing: wgpu::BindGroupLayout,
    pub posing: wgpu::BindGroupLayout,
}

impl Layouts {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            culling: gpu.group_layout(
                "chunk to cull",
                ShaderStages::COMPUTE,
                &[READ_ONLY, UNIFORM, WRITABLE, WRITABLE, WRITABLE, READ_ONLY],
            ),
            drawing: gpu.group_layout("chunk to draw", ShaderStages::VERTEX, &[READ_ONLY; 5]),
            posing: gpu.group_layout(
                "chunk to pose",
                ShaderStages::COMPUTE,
                &[READ_ONLY, READ_ONLY, WRITABLE, WRITABLE],
            ),
        }
    }
}

/// A chunk as the passes see it: at rest, or posed.
pub(super) struct Bindings {
    /// The arguments of its draw, which the culling writes.
    pub draw: Buffer,
    pub culling: BindGroup,
    pub drawing: BindGroup,
}

/// What a chunk has besides, on a model with a clip.
pub(super) struct Riding {
    anchors: Buffer,
    /// `raster/pose.wgsl` writes these from the segments at rest.
    #[cfg(test)]
    pub segments: Buffer,
    pub posing: BindGroup,
    bindings: Bindings,
}

pub(super) struct Chunk {
    segments: Buffer,
    tapers: Buffer,
    range: UniformBuffer<Range>,
    bindings: Bindings,
    pub riding: Option<Riding>,
}

impl Chunk {
    fn new(gpu: &Gpu, layouts: &Layouts, can_move: bool) -> Self {
        let storage = |label, size: usize| gpu.buffer(label, BufferUsages::STORAGE | BufferUsages::COPY_SRC, size);
        let segments = storage("segments", size_of::<Segment>() * CHUNK);
        let tapers = storage("tapers", size_of::<Taper>() * CHUNK);
        let visible = storage("visible segments", size_of::<u32>() * CHUNK);
        let masks = storage("visibility masks", CHUNK / 8);
        let range = UniformBuffer::new(gpu);
        let draw_size = size_of::<wgpu::util::DrawIndexedIndirectArgs>();
        let draw = gpu.buffer("chunk's draw", BufferUsages::STORAGE | BufferUsages::INDIRECT, draw_size);
        let bound = |label, layout, buffers: &[&Buffer]| {
            gpu.group(label, layout, buffers.iter().map(|it| it.as_entire_binding()))
        };
        let bindings = |seen: &Buffer, strains: &Buffer| {
            let written = [&masks, &visible, &draw].map(Buffer::as_entire_binding);
            let culled = [seen.as_entire_binding(), range.binding()]
                .into_iter()
                .chain(written)
                .chain([tapers.as_entire_binding()]);
            Bindings {
                draw: draw.clone(),
                culling: gpu.group("chunk to cull", &layouts.culling, culled),
                drawing: bound("chunk to draw", &layouts.drawing, &[seen, &tapers, &visible, &segments, strains]),
            }
        };
        let riding = can_move.then(|| {
            let anchors = storage("anchors", size_of::<Anchors>() * CHUNK);
            let posed = storage("posed segments", size_of::<Segment>() * CHUNK);
            let strains = storage("segments' strains", size_of::<GpuStrain>() * CHUNK);
            Riding {
                posing: bound("chunk to pose", &layouts.posing, &[&segments, &anchors, &posed, &strains]),
                bindings: bindings(&posed, &strains),
                anchors,
                #[cfg(test)]
                segments: posed,
            }
        });
        // At rest no strain is read, so any buffer will do.
        Self { bindings: bindings(&segments, &segments), riding, segments, tapers, range }
    }

    /// Its segments, their tapers and its range.
    pub fn at_rest(&self) -> [wgpu::BindingResource<'_>; 3] {
        [self.segments.as_entire_binding(), self.tapers.as_entire_binding(), self.range.binding()]
    }

    pub fn bindings(&self, is_posed: bool) -> &Bindings {
        self.riding.as_ref().filter(|_| is_posed).map_or(&self.bindings, |riding| &riding.bindings)
    }
}

#[derive(Default)]
pub(super) struct Store {
    chunks: Vec<Chunk>,
    count: usize,
}

impl Store {
    /// Writes segments from `first` on. All that a store is given are of one model.
    pub fn write(&mut self, gpu: &Gpu, layouts: &Layouts, first: usize, records: &Records) {
        let Records { segments, tapers, anchors } = records;
        self.count = first + segments.len();
        let needed = self.count.div_ceil(CHUNK);
        // One spare is kept, so that dragging a slider makes no new buffers.
        let kept = self.chunks.len().clamp(needed, needed + 1);
        self.chunks.resize_with(kept, || Chunk::new(gpu, layouts, !anchors.is_empty()));
        self.fill(gpu, first, segments, |chunk| Some(&chunk.segments));
        self.fill(gpu, first, anchors, |chunk| chunk.riding.as_ref().map(|riding| &riding.anchors));
        self.fill(gpu, self.count - tapers.len(), tapers, |chunk| Some(&chunk.tapers));
        for (index, chunk) in self.chunks.iter().enumerate().take(needed).skip(first / CHUNK) {
            let count = (self.count - index * CHUNK).min(CHUNK) as u32;
            chunk.range.write(gpu, &Range { first: (index * CHUNK) as u32, count });
        }
    }

    fn fill<T: bytemuck::Pod>(
        &self,
        gpu: &Gpu,
        mut first: usize,
        mut items: &[T],
        buffer: fn(&Chunk) -> Option<&Buffer>,
    ) {
        while !items.is_empty() {
            let (here, rest) = items.split_at(items.len().min(CHUNK - first % CHUNK));
            if let Some(buffer) = buffer(&self.chunks[first / CHUNK]) {
                gpu.queue.write_buffer(buffer, (first % CHUNK * size_of::<T>()) as u64, bytemuck::cast_slice(here));
            }
            first += here.len();
            items = rest;
        }
    }

    /// The chunks that hold the first `most` segments, each with how many of those it has.
    pub fn prefix(&self, most: usize) -> impl Iterator<Item = (&Chunk, usize)> {
        let shown = most.min(self.count);
        self.chunks.iter().zip((0..shown).step_by(CHUNK)).map(move |(chunk, first)| (chunk, (shown - first).min(CHUNK)))
    }
}
