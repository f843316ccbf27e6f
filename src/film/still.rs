//! One picture as a file: PNG, or EXR.

use crate::Result;

use crate::base::files;
use crate::render::Picture;
use crate::scene::BitDepth;
use std::path::Path;

impl Picture {
    /// In the format that the extension names, and with 8 bits if that is PNG.
    pub fn save(&self, path: &Path) -> Result<()> {
        self.save_with(path, BitDepth::Eight)
    }

    pub(super) fn save_with(&self, path: &Path, depth: BitDepth) -> Result<()> {
        if files::extension(path) == "exr" { self.save_exr(path) } else { self.save_png(path, depth) }
    }

    /// Linear light in half floats, multiplied by its alpha, as compositors expect. Passes are in whole floats.
    fn save_exr(&self, path: &Path) -> Result<()> {
        use exr::prelude::{AnyChannel, AnyChannels, Encoding, FlatSamples, Image, WritableImage, f16};
        let colour = |(channel, name): (usize, &str)| {
            let values =
                (0..self.pixels.len()).map(|index| f16::from_f32(self.light_at(index)[channel].min(f16::MAX.into())));
            AnyChannel::new(name, FlatSamples::F16(values.collect()))
        };
        let passes = self.passes.iter().map(|(name, values)| AnyChannel::new(*name, FlatSamples::F32(values.clone())));
        let channels =
            AnyChannels::sort(["R", "G", "B", "A"].into_iter().enumerate().map(colour).chain(passes).collect());
        let image = Image::from_encoded_channels(
            (self.size.x as usize, self.size.y as usize),
            Encoding::SMALL_LOSSLESS,
            channels,
        );
        files::write(path, |out| image.write().to_buffered(out).map_err(std::io::Error::other))
    }

    fn save_png(&self, path: &Path, depth: BitDepth) -> Result<()> {
        files::write(path, |out| {
            let mut encoder = png::Encoder::new(out, self.size.x, self.size.y);
            encoder.set_color(png::ColorType::Rgba);
            let deep = (depth == BitDepth::Sixteen).then(|| self.deep_bytes());
            encoder.set_depth(if deep.is_some() { png::BitDepth::Sixteen } else { png::BitDepth::Eight });
            encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
            encoder.set_compression(png::Compression::Fast);
            let mut writer = encoder.write_header()?;
            writer.write_image_data(deep.as_deref().unwrap_or(self.pixels.as_flattened()))?;
            Ok(writer.finish()?)
        })
    }
}
