//! Textures to draw into.

use super::Gpu;
use super::pipeline::view;
use glam::UVec2;
use wgpu::{TextureFormat, TextureUsages, TextureView};

pub(super) const LIGHT: TextureFormat = TextureFormat::Rgba16Float;
pub(super) const DEPTH: TextureFormat = TextureFormat::Depth32Float;
/// Holds sRGB values that the shader has already encoded, which is what egui and PNG both want.
pub(crate) const OUTPUT: TextureFormat = TextureFormat::Rgba8Unorm;

/// For a finished picture.
pub(crate) fn texture(gpu: &Gpu, size: UVec2, format: TextureFormat, sample_count: u32) -> TextureView {
    target(gpu, "picture", size, format, sample_count)
}

pub(super) fn target(gpu: &Gpu, label: &str, size: UVec2, format: TextureFormat, sample_count: u32) -> TextureView {
    let shared = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC | TextureUsages::COPY_DST;
    let descriptor = wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d { width: size.x.max(1), height: size.y.max(1), depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: TextureUsages::RENDER_ATTACHMENT
            | if sample_count > 1 || format == DEPTH { TextureUsages::empty() } else { shared },
        view_formats: &[],
    };
    view(&gpu.device.create_texture(&descriptor), label)
}
