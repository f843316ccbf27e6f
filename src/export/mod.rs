//! Frost written out for other programs, in the mesh file's own coordinates.

mod glb;
mod obj;
mod pieces;
mod ply;

use crate::{Error, Frost, Progress, Result, files};
use std::io;
use std::path::Path;

pub(crate) use pieces::save_pieces;

/// The extensions that [`Frost::save`] knows.
pub(crate) const EXTENSIONS: &[&str] = &["ply", "obj"];

impl Frost {
    /// Writes the frost in the format that the extension names: `.ply` or `.obj`. If that fails, any earlier file of
    /// the same name stays whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.save_with(path, &Progress::default())
    }

    /// Like [`Frost::save`], with progress and a way to cancel.
    pub fn save_with(&self, path: impl AsRef<Path>, progress: &Progress) -> Result<()> {
        let path = path.as_ref();
        progress.begin("Writing")?;
        match files::extension(path).as_str() {
            "ply" => files::write(path, |out| ply::write(self, out, progress)),
            "obj" => files::write(path, |out| obj::write(self, out, progress)),
            _ => Err(unknown_format(path, EXTENSIONS)),
        }
    }
}

pub(crate) fn unknown_format(path: &Path, known: &[&str]) -> Error {
    Error::invalid(format!(
        "cannot tell what to write to {}: the name must end in .{}",
        path.display(),
        known.join(", .")
    ))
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
    let bounds = frost.mesh.info().bounds;
    bounds.min.abs().max(bounds.max.abs()).max_element() * f64::from(f32::EPSILON) / 2.0 > frost.step() / 1000.0
}
