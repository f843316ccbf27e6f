//! `.frost` project files: a scene as readable TOML, which people may also write by hand.
//!
//! A file may leave settings out, and they then take its preset's values. What it may not do is hold anything that
//! this release would drop on saving, so an unknown key or a newer format is refused.

mod comments;
mod directions;
mod handwork;
mod keys;
mod masks;
mod members;
mod read;
mod record;
mod strings;
#[cfg(test)]
mod tests;
mod text;
mod write;

use super::Scene;
use crate::frost::Stroke;
pub(crate) use comments::Comments;
pub(crate) use handwork::Handwork;
pub(crate) use record::{Cause, Mismatch, Record};

/// The format that is written. Every earlier one is read.
const FORMAT: u32 = 3;
/// How a saved file begins: in format 1, and since. One that does must have its closing `hash`, or else it was cut off. A file that
/// was written by hand needs neither.
const FIRST_LINES: [&str; 2] = [
    "# A Frostwork project",
    "# Saved by Frostwork. While this line is here, the file must end with its [frost] table.",
];

#[derive(Clone, Debug)]
pub(crate) struct Project {
    pub scene: Scene,
    /// Where the shot was paused, from 0 to 1.
    pub playhead: Option<f32>,
    /// None if it was written by hand.
    pub record: Option<Record>,
    pub comments: Comments,
}

#[derive(serde::Deserialize, serde::Serialize)]
struct StoredStroke {
    enabled: Option<bool>,
    #[serde(flatten)]
    stroke: Stroke,
}

impl From<Scene> for Project {
    fn from(scene: Scene) -> Self {
        Self { scene, playhead: None, record: None, comments: Comments::default() }
    }
}
