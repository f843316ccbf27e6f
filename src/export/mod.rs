//! Frost written out for other programs, in the mesh file's own coordinates.

mod glb;
mod model;
mod obj;
mod options;
mod pieces;
mod ply;
mod ribbons;
mod solids;
mod svg;
mod usd;

use crate::base::files;
use crate::{Frost, Progress, Result};
use std::io::{self, BufWriter, Write};
use std::path::Path;

pub(crate) use model::{Model, corner_tint, tangent_of};
pub(crate) use options::{EXTENSIONS, SQUARE_PAGE};
pub use options::{ExportOptions, Format};
pub(crate) use pieces::{Piece, save_pieces};
pub(crate) use solids::Kept;

impl Frost {
    /// Writes the frost in the format that the extension names: `.ply`, `.obj`, `.usda`, `.glb` or `.svg`. If
    /// that fails, any earlier file of the same name stays whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.save_with(path, &ExportOptions::default(), &Progress::default())
    }

    /// Like [`Frost::save`], with options, progress and a way to cancel.
    pub(crate) fn save_with(&self, path: impl AsRef<Path>, options: &ExportOptions, progress: &Progress) -> Result<()> {
        let path = path.as_ref();
        self.mesh().inputs().check_output(path)?;
        let format = Format::of(path)?;
        progress.begin("Writing")?;
        if format == Format::Usda && options.with_model {
            return usd::save_with_textures(self, options, path, progress);
        }
        files::write(path, |out| self.write_as(format, options, out, progress))
    }

    /// Writes the frost to memory, a pipe or anything else.
    pub fn write(&self, format: Format, options: &ExportOptions, out: impl Write) -> io::Result<()> {
        let mut out = BufWriter::new(out);
        self.write_as(format, options, &mut out, &Progress::default())?;
        out.flush()
    }

    fn write_as(
        &self,
        format: Format,
        options: &ExportOptions,
        out: &mut impl Write,
        progress: &Progress,
    ) -> io::Result<()> {
        match format {
            Format::Ply => ply::write(self, options, out, progress),
            Format::Obj => obj::write(self, out, progress),
            Format::Usda => usd::write(self, options, &usd::Textures::default(), out, progress),
            Format::Glb => ribbons::write(self, options, out, progress),
            Format::Svg => svg::write(self, options, out, progress),
        }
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
fn needs_double(frost: &Frost) -> bool {
    let bounds = frost.mesh().info().bounds;
    bounds.min.abs().max(bounds.max.abs()).max_element() * f64::from(f32::EPSILON) / 2.0 > frost.step() / 1000.0
}
