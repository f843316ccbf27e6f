//! The backplate as pages of one texture, so that it may be larger than any texture that the adapter allows.

use crate::render::Gpu;
use crate::render::formats::LIGHT;
use crate::scene::sky::Plate;
use glam::{UVec2, Vec2};
use half::f16;
use rayon::prelude::*;

/// Every adapter allows this side.
const LONGEST_PAGE: u32 = 2048;
/// The texels that a page repeats from its neighbours, on its two sides together.
const BORDERS: u32 = 2;

pub(super) const PAGES: wgpu::BindingType = wgpu::BindingType::Texture {
    sample_type: wgpu::TextureSampleType::Float { filterable: true },
    view_dimension: wgpu::TextureViewDimension::D2Array,
    multisampled: false,
};

pub(super) struct GpuPlate {
    pub pages: wgpu::TextureView,
    /// The plate's size, in pages.
    pub across_and_down: Vec2,
}

impl GpuPlate {
    pub fn none(gpu: &Gpu) -> Self {
        Self::new(gpu, &Plate { size: UVec2::ONE, texels: vec![[f16::ZERO; 3]] })
    }

    pub fn new(gpu: &Gpu, plate: &Plate) -> Self {
        // OpenGL takes one layer for a plain texture, and square ones for a cube. So there are two, and they are oblong.
        let grid = plate.size.map(|side| side.div_ceil(LONGEST_PAGE - BORDERS - 1)).max(UVec2::new(1, 2));
        let mut span = (plate.size + grid - 1) / grid;
        span.x += u32::from(span.x == span.y);
        let page = span + BORDERS;
        let extent = wgpu::Extent3d { width: page.x, height: page.y, depth_or_array_layers: 1 };
        let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("backplate"),
            size: wgpu::Extent3d { depth_or_array_layers: grid.element_product(), ..extent },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: LIGHT,
            usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
            view_formats: &[],
        });
        for layer in 0..grid.element_product() {
            let texels = page_at(plate, UVec2::new(layer % grid.x, layer / grid.x) * span, page);
            let row = page.x * size_of::<[f16; 4]>() as u32;
            gpu.queue.write_texture(
                wgpu::TexelCopyTextureInfo {
                    origin: wgpu::Origin3d { x: 0, y: 0, z: layer },
                    ..texture.as_image_copy()
                },
                bytemuck::cast_slice(&texels),
                wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row), rows_per_image: None },
                extent,
            );
            // Waiting frees the page's staging copy. A failure is reported by the next picture.
            gpu.queue.submit([]);
            if gpu.wait().is_err() {
                break;
            }
        }
        let view = wgpu::TextureViewDescriptor { label: Some("backplate"), ..Default::default() };
        Self { pages: texture.create_view(&view), across_and_down: plate.size.as_vec2() / span.as_vec2() }
    }
}

/// `corner` is the plate's first texel inside the page's border. Past the plate's edge, its last texel is repeated.
fn page_at(plate: &Plate, corner: UVec2, size: UVec2) -> Vec<[f16; 4]> {
    let source = |axis: usize, place: u32| (corner[axis] + place).saturating_sub(1).min(plate.size[axis] - 1) as usize;
    let mut texels = vec![[f16::ONE; 4]; size.element_product() as usize];
    texels.par_chunks_mut(size.x as usize).enumerate().for_each(|(y, row)| {
        let from = &plate.texels[source(1, y as u32) * plate.size.x as usize..];
        for (x, texel) in (0..).zip(row) {
            texel[..3].copy_from_slice(&from[source(0, x)]);
        }
    });
    texels
}
