//! The baked maps as files.

use super::{Maps, Texel};
use crate::base::files;
use crate::base::params::Table;
use crate::{Error, Frost, Progress, Result};
use png::{BitDepth, ColorType};
use rayon::prelude::*;
use serde_json::{Value, json};
use std::io::{self, Write};
use std::path::Path;

type Encode = fn(&Texel, &mut Vec<u8>);

/// The last is written only on request.
const PICTURES: [(&str, ColorType, BitDepth, Encode); 7] = [
    ("mask.png", ColorType::Grayscale, BitDepth::Eight, |texel, row| row.push(texel.mask)),
    ("haze.png", ColorType::Grayscale, BitDepth::Eight, |texel, row| row.push(texel.haze)),
    ("arrival.png", ColorType::Grayscale, BitDepth::Sixteen, |texel, row| {
        row.extend(((texel.arrival * 65_535.0).round() as u16).to_be_bytes())
    }),
    ("height.png", ColorType::Grayscale, BitDepth::Sixteen, |texel, row| row.extend(texel.height.to_be_bytes())),
    ("normal_gl.png", ColorType::Rgb, BitDepth::Eight, |texel, row| row.extend(texel.normal())),
    ("normal_dx.png", ColorType::Rgb, BitDepth::Eight, |texel, row| {
        row.extend(Texel { tilt: [texel.tilt[0], 255 - texel.tilt[1]], ..*texel }.normal())
    }),
    ("death.png", ColorType::Grayscale, BitDepth::Sixteen, |texel, row| row.extend(texel.death.to_be_bytes())),
];

const ARRIVAL: &str = "arrival.exr";
const RECORD: &str = "bake.json";

/// Refuses a folder that the maps could not be written into, or where one would replace an input.
pub(crate) fn check_folder(folder: &Path, inputs: &files::Inputs) -> Result<()> {
    files::check_writable_folder(folder)?;
    if folder.exists() {
        for name in PICTURES.iter().map(|picture| picture.0).chain([ARRIVAL, RECORD]) {
            inputs.check_output(&folder.join(name))?;
        }
    }
    Ok(())
}

pub(super) fn record(frost: &Frost, size: usize, height_scale: f64, warnings: &[String]) -> Value {
    json!({
        "size": size,
        "height_scale": height_scale,
        "segments": frost.segment_count(),
        "step": frost.step(),
        "hash": format!("{:016x}", frost.hash()),
        "settings": frost.settings().values().collect::<serde_json::Map<_, _>>(),
        "warnings": warnings,
    })
}

impl Maps {
    /// Writes `mask.png`, `arrival.png`, `arrival.exr`, `height.png`, `haze.png`, `normal_gl.png`, `normal_dx.png` and
    /// `bake.json` into a folder, which is made if need be. No earlier file is replaced until all are ready.
    pub fn save(&self, folder: impl AsRef<Path>) -> Result<()> {
        self.save_with(folder, &Progress::default())
    }

    /// Like [`Maps::save`], with progress and a way to cancel.
    pub fn save_with(&self, folder: impl AsRef<Path>, progress: &Progress) -> Result<()> {
        let folder = folder.as_ref();
        check_folder(folder, &self.inputs)?;
        progress.begin("Writing")?;
        std::fs::create_dir_all(folder).map_err(|source| Error::Write { path: folder.into(), source })?;
        let pictures = &PICTURES[..PICTURES.len() - usize::from(!self.has_deaths)];
        let draft = |index: usize| match pictures.get(index) {
            Some(&(name, colour, depth, encode)) => {
                files::Draft::write(&folder.join(name), |out| self.png(out, colour, depth, encode, progress))
            }
            None if index == pictures.len() => files::Draft::write(&folder.join(ARRIVAL), |out| self.exr(out)),
            None => files::Draft::write(&folder.join(RECORD), |out| writeln!(out, "{:#}", self.record)),
        };
        let drafts: Vec<files::Draft> = (0..pictures.len() + 2).into_par_iter().map(draft).collect::<Result<_>>()?;
        progress.check()?;
        drafts.into_iter().try_for_each(files::Draft::commit)
    }

    fn png(
        &self,
        out: &mut impl Write,
        colour: ColorType,
        depth: BitDepth,
        encode: Encode,
        progress: &Progress,
    ) -> io::Result<()> {
        let mut encoder = png::Encoder::new(out, self.size as u32, self.size as u32);
        encoder.set_color(colour);
        encoder.set_depth(depth);
        encoder.set_compression(png::Compression::Fast);
        let mut bytes = Vec::new();
        for (index, row) in self.texels.chunks(self.size).enumerate() {
            progress.report(index as f32 / self.size as f32).map_err(io::Error::other)?;
            row.iter().for_each(|texel| encode(texel, &mut bytes));
        }
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&bytes)?;
        Ok(writer.finish()?)
    }

    /// The same value in R, G and B, since not every program reads a file of one channel.
    fn exr(&self, out: &mut (impl Write + io::Seek)) -> io::Result<()> {
        use exr::prelude::{Encoding, Image, SpecificChannels, Vec2, WritableImage};
        let channels = SpecificChannels::rgb(|Vec2(x, y): Vec2<usize>| {
            <(f32, f32, f32)>::from([self.texels[y * self.size + x].arrival; 3])
        });
        Image::from_encoded_channels((self.size, self.size), Encoding::SMALL_LOSSLESS, channels)
            .write()
            .to_buffered(out)
            .map_err(io::Error::other)
    }
}
