//! What a traced picture needs beside the raster's targets: its sums, and the paths of one band of its pixels.

use crate::render::Gpu;
use crate::render::targets::target;
use glam::UVec2;
use wgpu::{Buffer, BufferUsages, TextureFormat, TextureView};

/// A triangle's own normal and its material, as `trace/sight.wgsl` reads them.
pub(in crate::render::ice) const SHAPE: TextureFormat = TextureFormat::Rg32Uint;
/// The bits of a light and of its variance.
pub(super) const FILTERED: TextureFormat = TextureFormat::Rgba32Uint;

/// Of a `Path` and a `Line` in the shaders; and for each pixel, of the sums and the guides of `trace/sums.wgsl`.
pub(in crate::render) const PATH_BYTES: usize = 128;
pub(in crate::render) const LINE_BYTES: usize = 112;
const SUMS_BYTES: usize = 64;
const GUIDES_BYTES: usize = 48;
/// For each pixel, of the shapes and the three textures that the denoiser works in.
const TEXTURES_BYTES: usize = 8 + 3 * 16;
/// A queue starts with its count, and the arguments of the dispatch that takes it. The first two are cleared to empty it.
const QUEUE_START: [u32; 4] = [0, 0, 1, 1];
pub(super) const ARGUMENTS_OFFSET: u64 = 4;
pub(super) const COUNTS_BYTES: u64 = 8;
/// For each pixel of a band, a queue has room for both of its paths.
const QUEUE_BYTES: usize = 2 * size_of::<u32>();

pub(in crate::render::ice) struct Film {
    pub shapes: TextureView,
    pub(super) sums: Buffer,
    pub(super) guides: Buffer,
    pub(super) filtered: [TextureView; 3],
    /// In pixels.
    pub(super) band: u32,
    pub(super) paths: Buffer,
    pub(super) lines: Buffer,
    pub(super) queues: [Buffer; 3],
}

/// In pixels. A band is one submission, so it must be quick; but a GPU needs many paths at once.
fn largest_band(gpu: &Gpu) -> u32 {
    if gpu.is_software() { 1 << 15 } else { 1 << 17 }
}

impl Film {
    pub fn new(gpu: &Gpu, size: UVec2) -> Self {
        let pixels = size.element_product();
        let band = pixels.min(largest_band(gpu));
        let storage =
            |label, count: u32, bytes: usize| gpu.buffer(label, BufferUsages::STORAGE, count as usize * bytes);
        let queue = |()| {
            let size = size_of_val(&QUEUE_START) + band as usize * QUEUE_BYTES;
            let queue = gpu.buffer("queue of paths", BufferUsages::STORAGE | BufferUsages::INDIRECT, size);
            gpu.queue.write_buffer(&queue, 0, bytemuck::bytes_of(&QUEUE_START));
            queue
        };
        Self {
            shapes: target(gpu, "shapes", size, SHAPE, 1),
            sums: storage("traced sums", pixels, SUMS_BYTES),
            guides: storage("denoiser's guides", pixels, GUIDES_BYTES),
            filtered: [(); 3].map(|()| target(gpu, "filtered light", size, FILTERED, 1)),
            band,
            paths: storage("paths", 2 * band, PATH_BYTES),
            lines: storage("lines of sight", band, LINE_BYTES),
            queues: [(); 3].map(queue),
        }
    }

    pub(super) fn clear(&self, gpu: &Gpu) {
        let mut encoder = gpu.encoder("new film");
        encoder.clear_buffer(&self.sums, 0, None);
        encoder.clear_buffer(&self.guides, 0, None);
        gpu.queue.submit([encoder.finish()]);
    }

    /// The most bytes that one takes: for each of its pixels, and for its band.
    pub fn cost(gpu: &Gpu) -> (u64, u64) {
        let band = largest_band(gpu) as usize * (2 * PATH_BYTES + LINE_BYTES + 3 * QUEUE_BYTES);
        ((SUMS_BYTES + GUIDES_BYTES + TEXTURES_BYTES) as u64, band as u64)
    }
}
