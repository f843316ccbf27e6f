//! The textures that one picture, or one tile of it, is drawn into.

use crate::render::Gpu;
use crate::render::formats::{DEPTH, LIGHT, OUTPUT};
use crate::render::targets::target;
use glam::UVec2;
use wgpu::TextureView;

/// The glow's shorter side. Being fixed, it makes the glow look the same at every picture size.
const GLOW_SIDE: f32 = 240.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Quality {
    pub multisample: bool,
    /// Samples along each side of a pixel.
    pub supersample: u32,
}

pub(crate) struct Targets {
    /// Of `output`.
    pub size: UVec2,
    pub quality: Quality,
    pub output: TextureView,
    pub(super) model: TextureView,
    pub(super) depth: TextureView,
    /// Colour and depth.
    pub(super) multisampled: Option<[TextureView; 2]>,
    pub(super) frost: TextureView,
    pub(super) glow: [TextureView; 2],
}

impl Targets {
    /// The most bytes that they take for each pixel.
    pub fn cost(quality: Quality) -> u64 {
        const PLAIN: u32 = 20;
        const MULTISAMPLED: u32 = PLAIN + 4 * 12;
        u64::from(4 + quality.supersample.pow(2) * if quality.multisample { MULTISAMPLED } else { PLAIN })
    }

    pub fn new(gpu: &Gpu, size: UVec2, quality: Quality) -> Self {
        let size = size.clamp(UVec2::ONE, UVec2::splat(gpu.largest_texture() / quality.supersample));
        let inner = size * quality.supersample;
        let glow = (size.as_vec2() * GLOW_SIDE / size.min_element() as f32).as_uvec2().min(UVec2::splat(2048));
        Self {
            size,
            quality,
            output: target(gpu, "picture of lines", size, OUTPUT, 1),
            model: target(gpu, "model", inner, LIGHT, 1),
            depth: target(gpu, "depth", inner, DEPTH, 1),
            multisampled: (quality.multisample && gpu.samples > 1)
                .then(|| [LIGHT, DEPTH].map(|format| target(gpu, "multisampled model", inner, format, gpu.samples))),
            frost: target(gpu, "lines", inner, LIGHT, 1),
            glow: [(); 2].map(|()| target(gpu, "glow", glow, LIGHT, 1)),
        }
    }
}
