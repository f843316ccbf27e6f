//! The textures that one picture, or one tile of it, is drawn into.

use super::Gpu;
use glam::UVec2;
use wgpu::{TextureFormat, TextureUsages, TextureView};

pub(super) const LIGHT: TextureFormat = TextureFormat::Rgba16Float;
pub(super) const DEPTH: TextureFormat = TextureFormat::Depth32Float;
/// Holds sRGB values that the shader has already encoded, which is what egui and PNG both want.
pub(crate) const OUTPUT: TextureFormat = TextureFormat::Rgba8Unorm;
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
    pub fn new(gpu: &Gpu, size: UVec2, quality: Quality) -> Self {
        let size = size.clamp(UVec2::ONE, UVec2::splat(gpu.largest_texture() / quality.supersample));
        let inner = size * quality.supersample;
        let glow = (size.as_vec2() * GLOW_SIDE / size.min_element() as f32).as_uvec2().min(UVec2::splat(2048));
        Self {
            size,
            quality,
            output: texture(gpu, size, OUTPUT, 1),
            model: texture(gpu, inner, LIGHT, 1),
            depth: texture(gpu, inner, DEPTH, 1),
            multisampled: (quality.multisample && gpu.samples > 1)
                .then(|| [LIGHT, DEPTH].map(|format| texture(gpu, inner, format, gpu.samples))),
            frost: texture(gpu, inner, LIGHT, 1),
            glow: [(); 2].map(|()| texture(gpu, glow, LIGHT, 1)),
        }
    }
}

pub(crate) fn texture(gpu: &Gpu, size: UVec2, format: TextureFormat, sample_count: u32) -> TextureView {
    let shared = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC | TextureUsages::COPY_DST;
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: size.x.max(1), height: size.y.max(1), depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: TextureUsages::RENDER_ATTACHMENT
            | if sample_count > 1 || format == DEPTH { TextureUsages::empty() } else { shared },
        view_formats: &[],
    };
    gpu.device.create_texture(&descriptor).create_view(&Default::default())
}
