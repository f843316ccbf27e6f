//! Segments on the GPU, in chunks of a fixed size. So only new ones are ever uploaded, and no buffer limit is in reach.

use super::Gpu;
use super::pipeline::{buffer, buffer_binding, group, group_layout};
use super::segments::{Segment, Taper};
use wgpu::{BufferBindingType, BufferUsages, ShaderStages};

/// Mirrored in `segment.wgsl`.
pub(super) const CHUNK: usize = 1 << 17;

pub(super) struct Layouts {
    pub culling: wgpu::BindGroupLayout,
    pub drawing: wgpu::BindGroupLayout,
}

impl Layouts {
    pub fn new(gpu: &Gpu) -> Self {
        let [read, write] = [true, false].map(|read_only| buffer_binding(BufferBindingType::Storage { read_only }));
        Self {
            culling: group_layout(
                gpu,
                ShaderStages::COMPUTE,
                &[read, buffer_binding(BufferBindingType::Uniform), write, write, write],
            ),
            drawing: group_layout(gpu, ShaderStages::VERTEX, &[read; 3]),
        }
    }
}

pub(super) struct Chunk {
    segments: wgpu::Buffer,
    tapers: wgpu::Buffer,
    /// Its first index, and how many it holds.
    range: wgpu::Buffer,
    /// The arguments of its draw, which the culling writes.
    pub draw: wgpu::Buffer,
    pub culling: wgpu::BindGroup,
    pub drawing: wgpu::BindGroup,
}

impl Chunk {
    fn new(gpu: &Gpu, layouts: &Layouts) -> Self {
        let sizes = [size_of::<Segment>() * CHUNK, size_of::<Taper>() * CHUNK, CHUNK / 8, size_of::<u32>() * CHUNK];
        let [segments, tapers, masks, visible] = sizes.map(|size| buffer(gpu, BufferUsages::STORAGE, size));
        let (range, draw) =
            (buffer(gpu, BufferUsages::UNIFORM, 16), buffer(gpu, BufferUsages::STORAGE | BufferUsages::INDIRECT, 20));
        let culling = group(
            gpu,
            &layouts.culling,
            [&segments, &range, &masks, &visible, &draw].map(wgpu::Buffer::as_entire_binding),
        );
        let drawing = group(gpu, &layouts.drawing, [&segments, &tapers, &visible].map(wgpu::Buffer::as_entire_binding));
        Self { segments, tapers, range, draw, culling, drawing }
    }
}

#[derive(Default)]
pub(super) struct Store {
    chunks: Vec<Chunk>,
    count: usize,
}

impl Store {
    /// Writes segments from `first` on, and the tapers of the last so many.
    pub fn write(&mut self, gpu: &Gpu, layouts: &Layouts, first: usize, segments: &[Segment], tapers: &[Taper]) {
        self.count = first + segments.len();
        let needed = self.count.div_ceil(CHUNK);
        // One spare is kept, so that dragging a slider makes no new buffers.
        self.chunks.resize_with(self.chunks.len().clamp(needed, needed + 1), || Chunk::new(gpu, layouts));
        self.fill(gpu, first, segments, |chunk| &chunk.segments);
        self.fill(gpu, self.count - tapers.len(), tapers, |chunk| &chunk.tapers);
        for (index, chunk) in self.chunks.iter().enumerate().take(needed).skip(first / CHUNK) {
            let range = [index * CHUNK, (self.count - index * CHUNK).min(CHUNK)].map(|number| number as u32);
            gpu.queue.write_buffer(&chunk.range, 0, bytemuck::bytes_of(&range));
        }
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

    /// The chunks that hold the first `most` segments, each with how many of those it has.
    pub fn prefix(&self, most: usize) -> impl Iterator<Item = (&Chunk, usize)> {
        let shown = most.min(self.count);
        self.chunks.iter().zip((0..shown).step_by(CHUNK)).map(move |(chunk, first)| (chunk, (shown - first).min(CHUNK)))
    }
}
