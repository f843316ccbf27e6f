//! Textures to draw into, and reading them back.

use super::Gpu;
use super::formats::DEPTH;
use super::pipeline::view;
use crate::{Error, Result};
use glam::UVec2;
use wgpu::{TextureFormat, TextureUsages, TextureView};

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

fn mapped(gpu: &Gpu, staging: &wgpu::Buffer) -> Result<wgpu::BufferView> {
    staging.map_async(wgpu::MapMode::Read, .., drop);
    gpu.wait()?;
    staging
        .get_mapped_range(..)
        .map_err(|cause| Error::Unavailable(format!("the picture could not be read back: {cause}")))
}

pub(super) fn read_buffer<T: bytemuck::Pod>(gpu: &Gpu, buffer: &wgpu::Buffer) -> Result<Vec<T>> {
    let staging = gpu.buffer("read back", wgpu::BufferUsages::MAP_READ, buffer.size() as usize);
    let mut encoder = gpu.encoder("read back");
    encoder.copy_buffer_to_buffer(buffer, 0, &staging, 0, None);
    gpu.queue.submit([encoder.finish()]);
    Ok(bytemuck::pod_collect_to_vec(&mapped(gpu, &staging)?[..]))
}

/// Copies a texture to `corner` of a picture of `size`.
pub(crate) fn read_back<T: bytemuck::Pod>(
    gpu: &Gpu,
    view: &wgpu::TextureView,
    pixels: &mut [T],
    size: UVec2,
    corner: UVec2,
) -> Result<()> {
    read_back_from(gpu, (view, UVec2::ZERO), pixels, size, corner)
}

/// The same, of the part of a texture that is past `start`.
pub(super) fn read_back_from<T: bytemuck::Pod>(
    gpu: &Gpu,
    (view, start): (&wgpu::TextureView, UVec2),
    pixels: &mut [T],
    size: UVec2,
    corner: UVec2,
) -> Result<()> {
    let texture = view.texture();
    let stride = (texture.width() * size_of::<T>() as u32).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let staging = gpu.buffer("read back", wgpu::BufferUsages::MAP_READ, (stride * texture.height()) as usize);
    let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(stride), rows_per_image: None };
    let mut encoder = gpu.encoder("read back");
    encoder.copy_texture_to_buffer(
        texture.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: &staging, layout },
        texture.size(),
    );
    gpu.queue.submit([encoder.finish()]);
    let bytes = mapped(gpu, &staging)?;
    let width = (texture.width() - start.x).min(size.x - corner.x) as usize;
    let rows = pixels.chunks_mut(size.x as usize).skip(corner.y as usize);
    for (row, drawn) in rows.zip(bytes.chunks(stride as usize).skip(start.y as usize)) {
        bytemuck::cast_slice_mut(&mut row[corner.x as usize..][..width])
            .copy_from_slice(&drawn[start.x as usize * size_of::<T>()..][..width * size_of::<T>()]);
    }
    Ok(())
}
