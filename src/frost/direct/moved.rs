//! Masks and strokes in other coordinates, so that a scene's can act on each of its objects.

use super::mask::{Mask, Plane, Source};
use super::strokes::{Lens, Stroke};
use crate::mesh::Similarity;
use glam::DVec3;

impl Mask {
    pub fn moved(&self, by: Similarity) -> Self {
        let source = match &self.source {
            Source::Gradient(ends, spread) => Source::Gradient(ends.map(|end| by.apply(end)), *spread),
            Source::Brush(dabs) => {
                Source::Brush(dabs.iter().map(|dab| by.apply(dab.truncate()).extend(dab.w * by.scale)).collect())
            }
            other => other.clone(),
        };
        let plane = self.plane.map(|Plane { corner, right, up }| Plane {
            corner: by.apply(corner),
            right: by.offset(right),
            up: by.offset(up),
        });
        Self { source, plane, ..*self }
    }
}

impl Stroke {
    pub fn moved(&self, by: Similarity) -> Self {
        let move_all = |points: &mut [DVec3]| points.iter_mut().for_each(|point| *point = by.apply(*point));
        let mut moved = self.clone();
        match &mut moved {
            Self::Nucleus { at } | Self::Melt { at } => *at = by.apply(*at),
            Self::NoNucleus { at, radius } => (*at, *radius) = (by.apply(*at), radius.map(|radius| radius * by.scale)),
            Self::Scratch { points } | Self::Guide { points } => move_all(points),
            Self::Brush { points, radius, .. } => {
                move_all(points);
                *radius *= by.scale;
            }
            Self::Lasso { lens, outline, .. } => {
                let Lens { eye, right, up, orthographic } = *lens;
                *lens = Lens { eye: by.apply(eye), right: by.rotation * right, up: by.rotation * up, orthographic };
                outline.iter_mut().filter(|_| orthographic).for_each(|place| *place *= by.scale);
            }
            Self::Lock { from, stems, .. } => {
                move_all(from.as_mut_slice());
                for stem in stems {
                    move_all(&mut stem.points);
                    stem.planned = stem.planned.map(|length| length * by.scale);
                }
            }
            Self::Off(stroke) => **stroke = stroke.moved(by),
        }
        moved
    }
}
