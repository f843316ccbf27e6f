//! Finished pictures of any size. They are drawn in tiles, so that no texture limit or memory shortage applies.

use super::pipeline::buffer;
use super::{Quality, Renderer, Shot, Targets};
use crate::base::files;
use crate::{Error, Progress, Result};
use glam::UVec2;
use std::path::Path;

/// The longest side of a picture, in pixels.
pub(crate) const LARGEST_PICTURE: u32 = 16_384;
/// The side of a tile, in samples. The dither pattern repeats every 64 pixels, which this holds at any supersampling.
const TILE: u32 = 3072;
/// The longer side of the small picture that a tiled one takes its glow from.
const GLOW_SOURCE: f32 = 1440.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct PictureOptions {
    /// Samples along each side of a pixel, from 1 to 4.
    pub supersample: u32,
    pub transparent: bool,
}

/// sRGB with straight alpha, top row first.
pub(crate) struct Picture {
    pub size: UVec2,
    pub pixels: Vec<[u8; 4]>,
}

impl Renderer {
    /// Draws a picture of the size that the shot's camera has.
    pub fn picture(&self, shot: &Shot, options: PictureOptions, progress: &Progress) -> Result<Picture> {
        self.picture_in_tiles(shot, options, TILE.min(self.gpu.largest_texture()) / options.supersample, progress)
    }

    pub(super) fn picture_in_tiles(
        &self,
        shot: &Shot,
        options: PictureOptions,
        side: u32,
        progress: &Progress,
    ) -> Result<Picture> {
        let size = shot.camera.size.as_uvec2();
        // Multisampling is slow in software, and adds little to supersampling.
        let quality = Quality {
            multisample: options.supersample == 1 || !self.gpu.is_software(),
            supersample: options.supersample,
        };
        let targets = Targets::new(&self.gpu, size.min(UVec2::splat(side)), quality);
        let whole = (targets.size != size).then(|| {
            let small = (shot.camera.size * (GLOW_SOURCE / shot.camera.size.max_element()).min(1.0)).as_uvec2();
            let whole = Targets::new(&self.gpu, small, Quality { multisample: false, supersample: 1 });
            self.draw(shot, &whole);
            whole
        });

        let mut picture = Picture { size, pixels: vec![[0; 4]; size.element_product() as usize] };
        let starts = |length: u32| (0..length).step_by(side as usize);
        let corners: Vec<UVec2> = starts(size.y).flat_map(|y| starts(size.x).map(move |x| UVec2::new(x, y))).collect();
        for (done, &corner) in corners.iter().enumerate() {
            progress.report(done as f32 / corners.len() as f32)?;
            self.draw_part(shot, &targets, whole.as_ref().map(|whole| (corner, whole)), options.transparent);
            self.read_back(targets.output.texture(), &mut picture, corner)?;
        }
        Ok(picture)
    }

    /// Copies a texture into the picture at `corner`.
    pub(crate) fn read_back(&self, texture: &wgpu::Texture, picture: &mut Picture, corner: UVec2) -> Result<()> {
        let gpu = &self.gpu;
        let stride = (texture.width() * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let staging = buffer(gpu, wgpu::BufferUsages::MAP_READ, (stride * texture.height()) as usize);
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(stride), rows_per_image: None };
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &staging, layout },
            texture.size(),
        );
        gpu.queue.submit([encoder.finish()]);
        staging.map_async(wgpu::MapMode::Read, .., drop);
        gpu.wait()?;
        let bytes = staging
            .get_mapped_range(..)
            .map_err(|cause| Error::Unavailable(format!("the picture could not be read back: {cause}")))?;
        let width = texture.width().min(picture.size.x - corner.x) as usize;
        let rows = picture.pixels.chunks_mut(picture.size.x as usize).skip(corner.y as usize);
        for (row, drawn) in rows.zip(bytes.chunks(stride as usize)) {
            row[corner.x as usize..][..width].copy_from_slice(&drawn.as_chunks().0[..width]);
        }
        Ok(())
    }
}

impl Picture {
    pub fn save_png(&self, path: &Path) -> Result<()> {
        files::write(path, |out| {
            let mut encoder = png::Encoder::new(out, self.size.x, self.size.y);
            encoder.set_color(png::ColorType::Rgba);
            encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
            encoder.set_compression(png::Compression::Fast);
            let mut writer = encoder.write_header()?;
            writer.write_image_data(self.pixels.as_flattened())?;
            Ok(writer.finish()?)
        })
    }
}
