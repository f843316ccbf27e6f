//! The baked maps, and their files.

use super::texel::{Texel, byte};
use crate::base::choice::choice;
use crate::base::files::{self, Draft, Inputs};
use crate::mesh::host::Slot;
use crate::{Error, Progress, Result};
use glam::{USizeVec2, Vec2};
use png::{BitDepth, ColorType};
use rayon::prelude::*;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub(super) const ARRIVAL: &str = "arrival.exr";
pub(super) const RECORD: &str = "bake.json";

/// The files of the model's material with the ice mixed in.
pub(super) const WHOLE_MATERIAL: [(Slot, &str); 5] = [
    (Slot::Colour, "base_color.png"),
    (Slot::Finish, "orm.png"),
    (Slot::Normal, "normal.png"),
    (Slot::Emission, "emission.png"),
    (Slot::Transmission, "transmission.png"),
];

choice! {
    /// One of the baked maps. Its name is that of its PNG file.
    pub enum Map {
        /// The share of a texel that frost covers.
        Mask = "mask",
        /// The share that dew covers.
        Haze = "haze",
        /// When frost gets there, from 0 to 1.
        Arrival = "arrival",
        /// How high the frost stands.
        Height = "height",
        /// Tangent-space normals with green up, as OpenGL has them.
        NormalGl = "normal_gl",
        /// The same with green down, as DirectX has them.
        NormalDx = "normal_dx",
        /// The value of `melt` at which the frost is gone.
        Death = "death",
        /// For ice: the share of the light that it scatters.
        Thickness = "thickness",
        /// For ice: mask, thickness and haze in one.
        Ice = "ice",
        /// For ice: when dew forms, its cover before frost comes near, and when the ice about it melts.
        Veil = "veil",
        /// For ice: the offset from the middle of a bead of melt water along U and V, and its length, in that bead's radius.
        Beads = "beads",
        /// For ice: mask, thickness, arrival and death in one.
        Reveal = "reveal",
    }
}

/// Baked maps: mask, arrival time, height, haze and normals, and more for ice.
#[derive(Clone, Debug)]
pub struct Maps {
    pub(crate) size: USizeVec2,
    /// Top row first.
    pub(crate) texels: Vec<Texel>,
    pub(super) kinds: Vec<Map>,
    pub(super) corner_uvs: Vec<Vec2>,
    pub(super) warnings: Vec<String>,
    /// What goes into `bake.json`.
    pub(super) record: serde_json::Value,
}

impl Map {
    /// How many numbers a texel has: 1, 3 or 4.
    pub fn channels(self) -> usize {
        match self {
            Self::Reveal => 4,
            Self::NormalGl | Self::NormalDx | Self::Ice | Self::Veil | Self::Beads => 3,
            _ => 1,
        }
    }

    fn is_deep(self) -> bool {
        matches!(self, Self::Arrival | Self::Height | Self::Death)
    }

    pub(super) fn file_name(self) -> String {
        format!("{}.png", self.name())
    }

    fn encode(self, texels: &[Texel]) -> Vec<u8> {
        match self {
            Self::Mask => bytes_of(texels, |texel| [texel.mask]),
            Self::Haze => bytes_of(texels, |texel| [texel.haze]),
            Self::Arrival => {
                bytes_of(texels, |texel| ((f64::from(texel.arrival * 65_535.0) + 0.5) as u16).to_be_bytes())
            }
            Self::Height => bytes_of(texels, |texel| texel.height.to_be_bytes()),
            Self::NormalGl => bytes_of(texels, |texel| Texel::normal_of(texel.tilt)),
            Self::NormalDx => bytes_of(texels, |texel| Texel::normal_of([texel.tilt[0], 255 - texel.tilt[1]])),
            Self::Death => bytes_of(texels, |texel| texel.death.to_be_bytes()),
            Self::Thickness => bytes_of(texels, |texel| [texel.thickness]),
            Self::Ice => bytes_of(texels, |texel| [texel.mask, texel.thickness, texel.haze]),
            Self::Veil => bytes_of(texels, |texel| texel.veil),
            Self::Beads => bytes_of(texels, |texel| texel.bead),
            Self::Reveal => bytes_of(texels, |texel| {
                [texel.mask, texel.thickness, byte(texel.arrival), byte(f32::from(texel.death) / 65_535.0)]
            }),
        }
    }
}

/// Refuses a folder that the maps could not be written into, or where one would replace an input.
pub(super) fn check_folder(folder: &Path, inputs: &Inputs) -> Result<()> {
    files::check_writable_folder(folder)?;
    if folder.exists() {
        for name in Map::ALL.iter().map(|map| map.file_name()).chain([ARRIVAL, RECORD].map(String::from)) {
            inputs.check_output(&folder.join(name))?;
        }
    }
    Ok(())
}

/// A picture of some of each texel's bytes.
pub(super) fn bytes_of<T, const N: usize>(texels: &[T], part: impl Fn(&T) -> [u8; N]) -> Vec<u8> {
    texels.iter().map(part).collect::<Vec<_>>().into_flattened()
}

/// `encode` gives the bytes of a row.
pub(super) fn write_png<T>(
    out: impl Write,
    texels: &[T],
    size: USizeVec2,
    (colour, depth): (ColorType, BitDepth),
    encode: impl Fn(&[T]) -> Vec<u8>,
) -> io::Result<()> {
    const CHUNK: usize = 1 << 16;
    let mut encoder = png::Encoder::new(out, size.x as u32, size.y as u32);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header()?;
    let mut rows = writer.stream_writer_with_size(CHUNK)?;
    for row in texels.chunks(size.x) {
        rows.write_all(&encode(row))?;
    }
    rows.finish()?;
    Ok(writer.finish()?)
}

impl Maps {
    /// One sentence for each thing that will make the maps look worse than they could.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The side of each map, in texels.
    pub fn size(&self) -> u32 {
        self.size.x as u32
    }

    /// A map's numbers from 0 to 1, top row first, with [`Map::channels`] for each texel. `None` if this bake has no such map.
    pub fn pixels(&self, map: Map) -> Option<Vec<f32>> {
        let bytes = self.kinds.contains(&map).then(|| map.encode(&self.texels))?;
        Some(match map.is_deep() {
            true => bytes.as_chunks().0.iter().map(|&two| f32::from(u16::from_be_bytes(two)) / 65_535.0).collect(),
            false => bytes.into_iter().map(|byte| f32::from(byte) / 255.0).collect(),
        })
    }

    /// The UVs that were used, for each corner of each face in the mesh's own order. V runs upward.
    pub fn uvs(&self) -> &[Vec2] {
        &self.corner_uvs
    }

    /// Each file with its place, and the map that it is the PNG of.
    pub(super) fn drafts(&self, folder: &Path, progress: &Progress) -> Result<Vec<(Option<Map>, PathBuf, Draft)>> {
        progress.begin("Writing")?;
        std::fs::create_dir_all(folder).map_err(|source| Error::Write { path: folder.into(), source })?;
        let picture = |(order, &map): (usize, &Map)| {
            progress.report(progress.fraction().max(order as f32 / self.kinds.len() as f32))?;
            let colour = match map.channels() {
                4 => ColorType::Rgba,
                3 => ColorType::Rgb,
                _ => ColorType::Grayscale,
            };
            let depth = if map.is_deep() { BitDepth::Sixteen } else { BitDepth::Eight };
            let path = folder.join(map.file_name());
            let draft = Draft::write(&path, |out| {
                write_png(out, &self.texels, self.size, (colour, depth), |row| map.encode(row))
            })?;
            Ok((Some(map), path, draft))
        };
        let [arrival_path, record_path] = [ARRIVAL, RECORD].map(|name| folder.join(name));
        let (pictures, arrival) = rayon::join(
            || self.kinds.par_iter().enumerate().map(picture).collect::<Result<Vec<_>>>(),
            || {
                Draft::write(&arrival_path, |out| {
                    super::exr::write(out, &self.texels, self.size.x, |texel| texel.arrival)
                })
            },
        );
        let record = Draft::write(&record_path, |out| writeln!(out, "{:#}", self.record))?;
        let mut drafts = pictures?;
        drafts.extend([(None, arrival_path, arrival?), (None, record_path, record)]);
        progress.check()?;
        Ok(drafts)
    }
}
