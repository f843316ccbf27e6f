//! DirectDraw surfaces, plain or in any block compression.

use glam::UVec2;
use image::RgbaImage;
use image_dds::ddsfile::Dds;
use image_dds::{ImageFormat, Surface};
use std::io::Read;

/// In bytes, with its extension for Direct3D 10.
const LONGEST_HEADER: u64 = 148;

pub(crate) fn size(file: impl Read) -> Result<UVec2, String> {
    let header = Dds::read(file.take(LONGEST_HEADER)).map_err(|cause| cause.to_string())?.header;
    Ok(UVec2::new(header.width, header.height))
}

/// Its first layer, at its largest.
pub(crate) fn read(file: impl Read) -> Result<RgbaImage, String> {
    let dds = Dds::read(file).map_err(|cause| cause.to_string())?;
    let surface = Surface::from_dds(&dds).map_err(|cause| cause.to_string())?;
    let decoded = surface.decode_layers_mipmaps_rgba8(0..1, 0..1).map_err(|cause| cause.to_string())?;
    let mut pixels = RgbaImage::from_raw(decoded.width, decoded.height, decoded.data).ok_or("it is cut off")?;
    // It is made for normal maps, and leaves out their third channel.
    if matches!(surface.image_format, ImageFormat::BC5RgUnorm | ImageFormat::BC5RgSnorm) {
        for pixel in pixels.pixels_mut() {
            let [x, y] = [pixel[0], pixel[1]].map(|byte| f32::from(byte) / 127.5 - 1.0);
            pixel[2] = (((1.0 - x * x - y * y).max(0.0).sqrt() + 1.0) * 127.5) as u8;
        }
    }
    Ok(pixels)
}
