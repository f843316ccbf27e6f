//! The separating axis test for convex shapes.

use super::{Contact, Convex};
use glam::DVec2;

/// The shadows that two shapes cast on one axis.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shadow {
    /// A unit vector, pointing the shorter way out for the second shape.
    pub axis: DVec2,
    /// The low and high end of the first shape's shadow.
    pub first: [f64; 2],
    /// The low and high end of the second shape's shadow.
    pub second: [f64; 2],
    /// How far the second must move along the axis to be clear: more than the shared length, if one shadow holds the
    /// other. Below 0, the axis separates them by that much.
    pub overlap: f64,
}

/// The separating axis test, with its working.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sat {
    /// Every axis that was tried.
    pub shadows: Vec<Shadow>,
    /// The index of the axis with the least overlap.
    pub least: usize,
    /// `None` if the shapes are apart.
    pub contact: Option<Contact>,
}

impl Sat {
    /// Tests two shapes.
    pub fn new(a: &Convex, b: &Convex) -> Self {
        let shadow = |axis: DVec2| {
            let [first, second] = [a, b].map(|shape| {
                let along = shape.corners.iter().map(|corner| corner.dot(axis));
                [along.clone().fold(f64::MAX, f64::min) - shape.radius, along.fold(f64::MIN, f64::max) + shape.radius]
            });
            let (forward, backward) = (first[1] - second[0], second[1] - first[0]);
            let mirror = |[low, high]: [f64; 2]| [-high, -low];
            if forward <= backward {
                Shadow { axis, first, second, overlap: forward }
            } else {
                Shadow { axis: -axis, first: mirror(first), second: mirror(second), overlap: backward }
            }
        };
        let mut shadows: Vec<Shadow> =
            axes(a, b).chain(axes(b, a)).filter_map(DVec2::try_normalize).map(shadow).collect();
        if shadows.is_empty() {
            // Circles with one centre: any way out is as short.
            shadows.push(shadow(DVec2::X));
        }
        let least = (0..shadows.len()).min_by(|&i, &j| shadows[i].overlap.total_cmp(&shadows[j].overlap)).unwrap_or(0);
        Self {
            contact: Contact::along(shadows[least].axis, shadows[least].overlap, a.slack() + b.slack()),
            shadows,
            least,
        }
    }
}

/// The normal of each edge; for a segment also its own direction, and for a circle the way to the nearest corner.
fn axes<'a>(shape: &'a Convex, other: &Convex) -> impl Iterator<Item = DVec2> + use<'a> {
    let extra = match shape.corners[..] {
        [center] => other
            .corners
            .iter()
            .map(|&corner| corner - center)
            .min_by(|u, v| u.length_squared().total_cmp(&v.length_squared())),
        [a, b] => Some(b - a),
        _ => None,
    };
    shape.edges().map(|[a, b]| (a - b).perp()).chain(extra)
}

impl Convex {
    /// How the shapes overlap or touch; `None` if they are apart.
    pub fn contact(&self, other: &Self) -> Option<Contact> {
        Sat::new(self, other).contact
    }
}
