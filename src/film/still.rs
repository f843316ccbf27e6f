//! One picture as a file: PNG, or EXR.

use crate::Result;
use crate::base::colour::to_linear;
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

    /// Linear light in half floats, multiplied by its alpha, as compositors expect.
    fn save_exr(&self, path: &Path) -> Result<()> {
        use exr::prelude::{Encoding, Image, SpecificChannels, Vec2, WritableImage, f16};
        let channels = SpecificChannels::rgba(|Vec2(x, y): Vec2<usize>| {
            let index = y * self.size.x as usize + x;
            let light = self.light.get(index).copied().unwrap_or_else(|| {
                // Lines have no light but what is shown.
                let [red, green, blue, alpha] = self.pixels[index];
                let alpha = f32::from(alpha) / 255.0;
                [to_linear(red) * alpha, to_linear(green) * alpha, to_linear(blue) * alpha, alpha]
            });
            <(f16, f16, f16, f16)>::from(light.map(|channel| f16::from_f32(channel.min(f16::MAX.into()))))
        });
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
