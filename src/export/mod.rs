//! Frost written out for other programs, in the mesh file's own coordinates, or in its scene's.

mod glb;
mod model;
mod obj;
mod options;
mod packing;
mod pieces;
mod ply;
mod ribbons;
mod solids;
mod svg;
mod usd;

use crate::base::files;
use crate::mesh::Similarity;
use crate::{Frost, Progress, Result};
use std::io::{self, BufWriter, Write};
use std::path::Path;

pub(crate) use glb::Glb;
pub(crate) use model::{Model, corner_tint, tangent_of};
pub(crate) use options::{EXTENSIONS, SQUARE_PAGE};
pub use options::{ExportOptions, Format};
pub(crate) use pieces::{Piece, save_pieces};
pub(crate) use solids::Kept;

impl Frost {
    /// Writes the frost in the format that the extension names: `.ply`, `.obj`, `.usda`, `.glb` or `.svg`. If
    /// that fails, any earlier file of the same name stays whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        save(&[Item { frost: self, options: &ExportOptions::default() }], path.as_ref(), &Progress::default())
    }

    /// Writes the frost to memory, a pipe or anything else.
    pub fn write(&self, format: Format, options: &ExportOptions, out: impl Write) -> io::Result<()> {
        let mut out = BufWriter::new(out);
        write(&[Item { frost: self, options }], format, &mut out, &Progress::default())?;
        out.flush()
    }
}

/// The frost of one model, or of one of a scene's objects. What is said once in a file comes from the first.
#[derive(Clone, Copy)]
pub(crate) struct Item<'a> {
    pub frost: &'a Frost,
    pub options: &'a ExportOptions,
}

pub(crate) fn save(items: &[Item], path: &Path, progress: &Progress) -> Result<()> {
    items.iter().try_for_each(|item| item.frost.mesh().inputs().check_output(path))?;
    let format = Format::of(path)?;
    progress.begin("Writing")?;
    if format == Format::Usda && items[0].options.with_model {
        return usd::save_with_textures(items, path, progress);
    }
    files::write(path, |out| write(items, format, out, progress))
}

fn write(items: &[Item], format: Format, out: &mut impl Write, progress: &Progress) -> io::Result<()> {
    match format {
        Format::Ply => ply::write(items, out, progress),
        Format::Obj => obj::write(items, out, progress),
        Format::Usda => usd::write(items, &usd::Textures::default(), out, progress),
        Format::Glb => ribbons::write(items, out, progress),
        Format::Svg => svg::write(items, out, progress),
    }
}

/// Reports now and then that `done` of `total` items are written, and passes on a cancellation.
#[inline]
fn pace(progress: &Progress, done: usize, total: usize) -> io::Result<()> {
    if done.is_multiple_of(1 << 14) {
        progress.report(done as f32 / total as f32).map_err(io::Error::other)
    } else {
        Ok(())
    }
}

/// Whether single precision would move a point by more than a thousandth of a step.
fn needs_double(frost: &Frost, placement: Similarity) -> bool {
    let bounds = frost.mesh().info().bounds;
    let furthest = placement.apply(bounds.min).abs().max(placement.apply(bounds.max).abs()).max_element();
    furthest * f64::from(f32::EPSILON) / 2.0 > placement.scale * frost.step() / 1000.0
}

/// What points are measured from in single precision: far from its file's origin, the mesh's middle.
fn origin_of(frost: &Frost) -> glam::DVec3 {
    if needs_double(frost, Similarity::IDENTITY) { frost.mesh().frame().origin } else { glam::DVec3::ZERO }
}
