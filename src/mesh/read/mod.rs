//! Picks the reader for a file.

mod impostor;
mod number;
mod obj;

use super::{Colour, Soup};
use crate::{Progress, Result, files};
use std::path::Path;

/// The extensions of the formats that are read.
pub(crate) const EXTENSIONS: &[&str] = &["obj"];
/// The largest mesh file, in bytes.
const LARGEST_FILE: u64 = 8 << 30;

pub(super) fn file(path: &Path, progress: &Progress) -> Result<Soup> {
    progress.begin("Reading")?;
    bytes(&files::read(path, LARGEST_FILE)?, path, progress)
}

pub(super) fn bytes(bytes: &[u8], path: &Path, progress: &Progress) -> Result<Soup> {
    impostor::refuse(bytes)?;
    obj::read(bytes, files::folder_of(path), progress)
}

/// A colour from sRGB channels of 0 to 1.
fn colour(channels: [f64; 3]) -> Colour {
    let [red, green, blue] = channels.map(|channel| (channel * 255.0).round() as u8);
    if channels.iter().all(|channel| channel.is_finite()) { [red, green, blue, 255] } else { [0; 4] }
}
