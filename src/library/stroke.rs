//! Strokes, as a program makes them.

use crate::frost::{self, Effect};
use crate::{Error, Result, Settings};
use glam::DVec3;

/// A mark on the model, in the mesh file's own coordinates. Each point is put on the nearest surface.
#[derive(Clone, Debug, PartialEq)]
pub struct Stroke(frost::Stroke);

impl Stroke {
    /// A crystal starts here, at the very beginning.
    pub fn nucleus(at: DVec3) -> Self {
        Self(frost::Stroke::Nucleus { at })
    }

    /// A row of nuclei, whose fronds leave it on both sides.
    pub fn scratch(points: &[DVec3]) -> Self {
        Self(frost::Stroke::Scratch { points: points.into() })
    }

    /// A stem follows these points, in order. It needs two or more.
    pub fn guide(points: &[DVec3]) -> Self {
        Self(frost::Stroke::Guide { points: points.into() })
    }

    /// Melting spreads from here.
    pub fn melt(at: DVec3) -> Self {
        Self(frost::Stroke::Melt { at })
    }

    /// No frost grows within `radius` of this line.
    pub fn never(points: &[DVec3], radius: f64) -> Self {
        Self::brush(Effect::Never, points, radius)
    }

    /// Frost grows more slowly within `radius` of this line.
    pub fn slower(points: &[DVec3], radius: f64) -> Self {
        Self::brush(Effect::Slower, points, radius)
    }

    /// Frost grows faster within `radius` of this line.
    pub fn faster(points: &[DVec3], radius: f64) -> Self {
        Self::brush(Effect::Faster, points, radius)
    }

    fn brush(effect: Effect, points: &[DVec3], radius: f64) -> Self {
        Self(frost::Stroke::Brush { effect, radius, points: points.into(), front_only: false })
    }
}

impl Settings {
    /// Where brushes overlap, the later one counts.
    pub fn add_stroke(&mut self, stroke: Stroke) -> Result<()> {
        if !stroke.0.is_sound() {
            return Err(Error::invalid(
                "a stroke needs up to 100,000 finite points, a guide two or more, and a brush a radius over 0",
            ));
        }
        self.strokes.push(stroke.0);
        Ok(())
    }
}
