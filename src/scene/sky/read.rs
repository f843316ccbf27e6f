//! Environments and backplates from files.

use super::panorama::Panorama;
use super::plate::Plate;
use super::resample::resampled;
use crate::base::colour::share_to_linear;
use crate::base::{files, pictures};
use crate::scene::tone;
use crate::{Error, Result};
use exr::prelude::f16;
use glam::{UVec2, Vec3};
use image::{DynamicImage, ImageFormat, Rgb};
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

const LARGEST_FILE: u64 = 2 << 30;
/// 16,384 by 8,192.
const MOST_PIXELS: u64 = 1 << 27;
/// A larger sky is scaled down to the first. So is a plate, unless the picture needs more of it, up to the second.
const USUAL_SIDE: f64 = 4096.0;
const LONGEST_PLATE: f64 = 32_768.0;
/// Along each side of a pixel: a plate that has more texels looks no sharper.
const TEXELS_A_PIXEL: f64 = 2.0;
/// Past this, a value is an error in the file and not a sun.
const BRIGHTEST: f32 = 1e7;

pub(super) fn environment(path: &Path) -> Result<Panorama> {
    let source = Source::read(path, |shown| shown)?;
    if !(1.5..2.7).contains(&(source.size.x as f32 / source.size.y as f32)) {
        let cause = "an environment must be equirectangular, about twice as wide as it is high; a flat picture can be the `backplate`";
        return Err(Error::invalid(cause).in_file(path));
    }
    let size = source.size_within(USUAL_SIDE);
    Ok(Panorama { size, texels: resampled(source.size, size, |y| source.row(y), |light| light) })
}

/// With all the detail that a picture of this size can show. One for the screen comes out of the filmic curve as it went in.
pub(super) fn plate(path: &Path, picture: UVec2) -> Result<Plate> {
    let source = Source::read(path, tone::light_for)?;
    let covering = (picture.as_dvec2() / source.size.as_dvec2()).max_element() * f64::from(source.size.max_element());
    let size = source.size_within((TEXELS_A_PIXEL * covering).clamp(USUAL_SIDE, LONGEST_PLATE));
    let halves = |light: Vec3| light.min(Vec3::splat(f16::MAX.into())).to_array().map(f16::from_f32);
    Ok(Plate { size, texels: resampled(source.size, size, |y| source.row(y), halves) })
}

/// A picture as its file has it.
struct Source {
    size: UVec2,
    picture: DynamicImage,
    /// For each value of 16 bits.
    lights: Vec<f32>,
}

impl Source {
    /// `light_for` is applied to a picture of 8 or 16 bits, which holds what is shown and not light.
    fn read(path: &Path, light_for: fn(Vec3) -> Vec3) -> Result<Self> {
        let picture = decode(files::open(path, LARGEST_FILE)?)
            .map_err(|cause| Error::invalid(format!("cannot read the picture: {cause}")).in_file(path))?;
        let light = |value: u16| light_for(Vec3::splat(share_to_linear(f32::from(value) / f32::from(u16::MAX)))).x;
        let size = UVec2::new(picture.width(), picture.height());
        Ok(Self { size, picture, lights: (0..=u16::MAX).map(light).collect() })
    }

    fn size_within(&self, longest: f64) -> UVec2 {
        let scale = (longest / f64::from(self.size.max_element())).min(1.0);
        (self.size.as_dvec2() * scale).as_uvec2().max(UVec2::ONE)
    }

    fn row(&self, y: usize) -> Vec<Vec3> {
        let width = self.size.x as usize;
        if let Some(light) = self.picture.as_rgb32f() {
            let texels = &light.as_raw().as_chunks::<3>().0[y * width..][..width];
            return texels.iter().map(|&[red, green, blue]| Vec3::new(sound(red), sound(green), sound(blue))).collect();
        }
        let shown = self.picture.crop_imm(0, y as u32, self.size.x, 1).into_rgb16();
        let light = |value: u16| self.lights[usize::from(value)];
        let texels = shown.as_raw().as_chunks::<3>().0;
        texels.iter().map(|&[red, green, blue]| Vec3::new(light(red), light(green), light(blue))).collect()
    }
}

type Decoded = std::result::Result<DynamicImage, String>;

fn decode(mut file: BufReader<File>) -> Decoded {
    let start = file.fill_buf().map_err(|cause| cause.to_string())?;
    match image::guess_format(start) {
        Ok(ImageFormat::OpenExr) => {
            Ok(pictures::exr::read(file, MOST_PIXELS, |[red, green, blue, _]| Rgb([red, green, blue]))?.into())
        }
        Ok(format) => other(file, format),
        Err(_) if start.starts_with(b"#?") => other(file, ImageFormat::Hdr),
        Err(_) => Err("it is not an HDR, EXR, PNG, JPEG, TIFF or WebP picture".into()),
    }
}

fn check_size(width: u64, height: u64) -> std::result::Result<(), String> {
    if (1..=MOST_PIXELS).contains(&width.saturating_mul(height)) {
        return Ok(());
    }
    Err(format!("it is {width} by {height}, and the limit is 16,384 by 8,192"))
}

fn other(file: BufReader<File>, format: ImageFormat) -> Decoded {
    use image::ImageDecoder;
    let said = |cause: image::ImageError| {
        format!("it is damaged, or of a kind that is not read; save it again as an EXR ({cause})")
    };
    let mut decoder: Box<dyn ImageDecoder> = if format == ImageFormat::Hdr {
        // Many programs write `#?RGBE`, or lines that the strict reader refuses.
        Box::new(image::codecs::hdr::HdrDecoder::new_nonstrict(file).map_err(said)?)
    } else {
        let mut reader = image::ImageReader::with_format(file, format);
        reader.no_limits();
        Box::new(reader.into_decoder().map_err(said)?)
    };
    check_size(decoder.dimensions().0.into(), decoder.dimensions().1.into())?;
    let orientation = decoder.orientation().map_err(said)?;
    let mut picture = DynamicImage::from_decoder(decoder).map_err(said)?;
    picture.apply_orientation(orientation);
    Ok(if picture.as_rgba32f().is_some() { picture.into_rgb32f().into() } else { picture })
}

/// Infinity is a half that has overflowed.
fn sound(channel: f32) -> f32 {
    if channel == f32::INFINITY {
        f16::MAX.into()
    } else if channel > 0.0 {
        channel.min(BRIGHTEST)
    } else {
        0.0
    }
}
