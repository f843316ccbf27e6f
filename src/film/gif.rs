//! Animated GIF. One palette serves every frame, so nothing flickers, and each frame holds only what has changed.

use crate::Result;
use crate::base::files;
use crate::render::Picture;
use std::collections::HashMap;
use std::io;
use std::path::Path;

/// The palette's last entry stands for "as before".
const UNCHANGED: u8 = 255;
/// A pixel is left as it was until a channel is this far off.
const TOLERANCE: u8 = 3;

/// The palette is made from `samples`.
pub(super) fn write(
    path: &Path,
    samples: &[Picture],
    pictures: impl Iterator<Item = Result<Picture>>,
    fps: f32,
) -> Result<()> {
    let sampled: Vec<u8> = samples.iter().flat_map(|picture| picture.pixels.as_flattened()).copied().collect();
    let palette = color_quant::NeuQuant::new((sampled.len() as i32 >> 21).clamp(1, 30), UNCHANGED.into(), &sampled);
    let (width, height) = (samples[0].size.x as u16, samples[0].size.y as u16);
    files::write(path, |out| {
        let mut encoder = gif::Encoder::new(out, width, height, &[palette.color_map_rgb(), vec![0; 3]].concat())
            .map_err(io::Error::other)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
        let (mut shown, mut known) = (vec![[0u8; 4]; samples[0].pixels.len()], HashMap::new());
        for (number, picture) in pictures.enumerate() {
            let index = |(pixel, shown): (&[u8; 4], &mut [u8; 4])| {
                if pixel.iter().zip(*shown).all(|(new, old)| new.abs_diff(old) <= TOLERANCE) {
                    return UNCHANGED;
                }
                *shown = *pixel;
                *known.entry(*pixel).or_insert_with(|| palette.index_of(pixel) as u8)
            };
            let indices: Vec<u8> =
                picture.map_err(io::Error::other)?.pixels.iter().zip(&mut shown).map(index).collect();
            // Delays are whole hundredths of a second, so the rounding is carried along.
            let time = |frames: usize| (frames as f32 * 100.0 / fps).round() as u32;
            let frame = gif::Frame {
                delay: (time(number + 1) - time(number)) as u16,
                ..gif::Frame::from_indexed_pixels(width, height, indices, Some(UNCHANGED))
            };
            encoder.write_frame(&frame).map_err(io::Error::other)?;
        }
        encoder.into_inner().map(drop).map_err(io::Error::other)
    })
}
