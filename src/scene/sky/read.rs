//! Environments and backplates from files.

use super::Panorama;
use crate::base::colour::to_linear;
use crate::base::files;
use crate::scene::tone;
use crate::{Error, Result};
use glam::{UVec2, Vec3};
use image::ImageFormat;
use std::io::Cursor;
use std::path::Path;

const LARGEST_FILE: u64 = 2 << 30;
/// 16,384 by 8,192.
const MOST_PIXELS: u64 = 1 << 27;
/// Anything larger is scaled down to this.
const LONGEST_SIDE: u32 = 4096;
/// Past this, a value is an error in the file and not a sun.
const BRIGHTEST: f32 = 1e7;

pub(super) fn environment(path: &Path) -> Result<Panorama> {
    let panorama = picture(path, |shown| shown)?;
    let UVec2 { x: width, y: height } = panorama.size;
    if !(1.5..2.7).contains(&(width as f32 / height as f32)) {
        let cause = "an environment must be equirectangular, about twice as wide as it is high; a flat picture can be the `backplate`";
        return Err(Error::invalid(cause).in_file(path));
    }
    Ok(panorama)
}

/// A picture for the screen comes out of the filmic curve as it went in.
pub(super) fn plate(path: &Path) -> Result<Panorama> {
    picture(path, tone::light_for)
}

/// `light_for` is applied to a picture of 8 or 16 bits, which holds what is shown and not light.
fn picture(path: &Path, light_for: fn(Vec3) -> Vec3) -> Result<Panorama> {
    let bytes = files::read(path, LARGEST_FILE)?;
    let decoded = match image::guess_format(&bytes) {
        Ok(ImageFormat::OpenExr) => exr(&bytes),
        Ok(format) => other(&bytes, format, light_for),
        Err(_) if bytes.starts_with(b"#?") => other(&bytes, ImageFormat::Hdr, light_for),
        Err(_) => Err("it is not an HDR, EXR, PNG, JPEG or WebP picture".into()),
    };
    let mut picture =
        decoded.map_err(|cause| Error::invalid(format!("cannot read the picture: {cause}")).in_file(path))?;
    for light in &mut picture.texels {
        *light = light.map(|channel| if channel > 0.0 { channel.min(BRIGHTEST) } else { 0.0 });
    }
    let scale = f64::from(LONGEST_SIDE) / f64::from(picture.size.max_element());
    Ok(if scale < 1.0 {
        picture.resized((picture.size.as_dvec2() * scale).as_uvec2().max(UVec2::ONE))
    } else {
        picture
    })
}

type Decoded = std::result::Result<Panorama, String>;

fn check_size(width: u64, height: u64) -> std::result::Result<(), String> {
    if (1..=MOST_PIXELS).contains(&width.saturating_mul(height)) {
        return Ok(());
    }
    Err(format!("it is {width} by {height}, and the limit is 16,384 by 8,192"))
}

fn exr(bytes: &[u8]) -> Decoded {
    use exr::prelude::{MetaData, ReadChannels, ReadLayers, Vec2, read};
    for header in MetaData::read_from_buffered(bytes, false).map_err(|cause| cause.to_string())?.headers {
        check_size(header.layer_size.0 as u64, header.layer_size.1 as u64)?;
    }
    let empty = |Vec2(width, height): Vec2<usize>, _: &_| Panorama {
        size: UVec2::new(width as u32, height as u32),
        texels: vec![Vec3::ZERO; width * height],
    };
    let put = |picture: &mut Panorama, Vec2(x, y): Vec2<usize>, light: (f32, f32, f32)| {
        picture.texels[y * picture.size.x as usize + x] = light.into();
    };
    let reader =
        read().no_deep_data().largest_resolution_level().rgb_channels(empty, put).first_valid_layer().all_attributes();
    Ok(reader.from_buffered(Cursor::new(bytes)).map_err(|cause| cause.to_string())?.layer_data.channel_data.pixels)
}

fn other(bytes: &[u8], format: ImageFormat, light_for: fn(Vec3) -> Vec3) -> Decoded {
    use image::ImageDecoder;
    let said = |cause: image::ImageError| cause.to_string();
    let mut reader = image::ImageReader::with_format(Cursor::new(bytes), format);
    reader.no_limits();
    let mut decoder: Box<dyn ImageDecoder> = match format {
        // Many programs write `#?RGBE`, or lines that the strict reader refuses.
        ImageFormat::Hdr => Box::new(image::codecs::hdr::HdrDecoder::new_nonstrict(bytes).map_err(said)?),
        _ => Box::new(reader.into_decoder().map_err(said)?),
    };
    check_size(decoder.dimensions().0.into(), decoder.dimensions().1.into())?;
    let orientation = decoder.orientation().map_err(said)?;
    let mut picture = image::DynamicImage::from_decoder(decoder).map_err(said)?;
    picture.apply_orientation(orientation);
    let size = UVec2::new(picture.width(), picture.height());
    let texels = if format == ImageFormat::Hdr {
        picture.into_rgb32f().pixels().map(|pixel| pixel.0.into()).collect()
    } else {
        picture.into_rgb8().pixels().map(|pixel| light_for(pixel.0.map(to_linear).into())).collect()
    };
    Ok(Panorama { size, texels })
}
