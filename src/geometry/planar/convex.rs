//! Convex shapes: polygons and circles.

use super::{edges, nearest_on_segment, signed_area, turn};
use crate::geometry::TOUCHING;
use crate::{Error, Result};
use glam::DVec2;

/// The dent that rounding to single precision may leave in a straight edge, as a share of the largest coordinate.
const SINGLE_PRECISION: f64 = 2e-6;
/// However far out a polygon lies, a dent of this share of its size is real.
const DEEPEST_DENT: f64 = 5e-3;

/// A convex polygon or a circle. A polygon may be as flat as a segment or a point.
#[derive(Clone, Debug, PartialEq)]
pub struct Convex {
    /// Counter-clockwise, with none repeated. A circle has only its centre.
    pub(crate) corners: Vec<DVec2>,
    pub(crate) radius: f64,
}

/// How two shapes overlap.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The length of `mtv`; 0 if they only touch.
    pub depth: f64,
    /// The shortest move that takes the second shape out of the first.
    pub mtv: DVec2,
}

impl Contact {
    /// The contact for an overlap along a unit axis; none if it is below zero by more than rounding explains.
    pub(super) fn along(axis: DVec2, overlap: f64, slack: f64) -> Option<Self> {
        let depth = if overlap <= slack { 0.0 } else { overlap };
        (overlap >= -slack).then_some(Self { depth, mtv: axis * depth + 0.0 })
    }
}

impl Convex {
    /// A polygon from its corners, in either winding. Dents as small as single precision leaves are filled.
    pub fn polygon(corners: &[DVec2]) -> Result<Self> {
        if corners.is_empty() || !corners.iter().all(|corner| corner.is_finite()) {
            return Err(Error::invalid("the polygon has no corners, or one that is NaN or infinite"));
        }
        let mut ring = corners.to_vec();
        ring.dedup();
        ring.truncate(ring.len() - usize::from(ring.len() > 1 && ring[0] == ring[ring.len() - 1]));
        let hull = Self::hull(&ring);
        if hull.corners.len() < 3 {
            return Ok(hull);
        }
        // The outline must be its own hull, apart from rounding in corners that lie along an edge.
        let [low, high] = hull.bounds();
        let rounding = SINGLE_PRECISION * low.abs().max(high.abs()).max_element();
        let slack = (1e3 * hull.slack()).max(rounding.min(DEEPEST_DENT * (high - low).max_element()));
        let depth = |point: DVec2| {
            hull.edges().map(|edge| nearest_on_segment(edge, point).distance(point)).fold(f64::MAX, f64::min)
        };
        if let Some(dent) = corners.iter().position(|&corner| depth(corner) > slack) {
            return Err(Error::invalid(format!(
                "the polygon is concave at corner {dent}, {}; split it into convex pieces",
                corners[dent]
            )));
        }
        let length = |ring: &[DVec2]| edges(ring).map(|[a, b]| a.distance(b)).sum::<f64>();
        if length(&ring) > length(&hull.corners) + slack * ring.len() as f64 {
            return Err(Error::invalid("the polygon crosses itself, so it is not convex; list its corners in order"));
        }
        Ok(hull)
    }

    /// A circle.
    pub fn circle(center: DVec2, radius: f64) -> Result<Self> {
        if !(center.is_finite() && radius.is_finite() && radius >= 0.0) {
            return Err(Error::invalid("the circle's radius is negative, or one of its numbers is NaN or infinite"));
        }
        Ok(Self { corners: vec![center], radius })
    }

    /// The least convex polygon around some points, by Andrew's monotone chain.
    pub(crate) fn hull(points: &[DVec2]) -> Self {
        let mut sorted: Vec<DVec2> = points.iter().map(|&point| point + 0.0).collect();
        sorted.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
        sorted.dedup();
        let chain = |points: &mut dyn Iterator<Item = &DVec2>| {
            let mut chain: Vec<DVec2> = Vec::new();
            for &point in points {
                while matches!(chain[..], [.., a, b] if turn(a, b, point) <= 0.0) {
                    chain.pop();
                }
                chain.push(point);
            }
            chain.pop();
            chain
        };
        let corners = if sorted.len() < 3 {
            sorted
        } else {
            [chain(&mut sorted.iter()), chain(&mut sorted.iter().rev())].concat()
        };
        Self { corners, radius: 0.0 }
    }

    /// A polygon's corners, counter-clockwise; or a circle's centre.
    pub fn corners(&self) -> &[DVec2] {
        &self.corners
    }

    /// A circle's radius; 0 for a polygon.
    pub fn radius(&self) -> f64 {
        self.radius
    }

    /// The area.
    pub fn area(&self) -> f64 {
        signed_area(&self.corners) + std::f64::consts::PI * self.radius * self.radius
    }

    /// Whether the point is inside or on the outline.
    pub fn contains(&self, point: DVec2) -> bool {
        self.distance(point) <= self.slack()
    }

    /// How far a point is from the shape; 0 from inside.
    pub fn distance(&self, point: DVec2) -> f64 {
        if self.corners.len() >= 3 && self.edges().all(|[a, b]| turn(a, b, point) >= 0.0) {
            return 0.0;
        }
        (self.edges().map(|edge| nearest_on_segment(edge, point).distance(point)).fold(f64::MAX, f64::min)
            - self.radius)
            .max(0.0)
    }

    pub(crate) fn edges(&self) -> impl Iterator<Item = [DVec2; 2]> + '_ {
        edges(&self.corners)
    }

    /// The mean of the corners.
    pub(crate) fn center(&self) -> DVec2 {
        self.corners.iter().sum::<DVec2>() / self.corners.len() as f64
    }

    /// The least and greatest corner of the box around it.
    pub(crate) fn bounds(&self) -> [DVec2; 2] {
        let [low, high] =
            self.corners.iter().fold([DVec2::MAX, DVec2::MIN], |[low, high], &at| [low.min(at), high.max(at)]);
        [low - self.radius, high + self.radius]
    }

    /// The distance within which it counts as touching.
    pub(super) fn slack(&self) -> f64 {
        let [low, high] = self.bounds();
        TOUCHING * (high - low).max_element() + 4.0 * f64::EPSILON * low.abs().max(high.abs()).max_element()
    }
}

/// The band between two circles with one centre, such as a race track.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ring {
    /// The middle.
    pub center: DVec2,
    /// The radius of the hole.
    pub inner: f64,
    /// The radius of the rim.
    pub outer: f64,
}

impl Ring {
    /// Whether the whole shape is on the band. Corners decide it at the rim, but an edge can cut across the hole.
    pub fn holds(&self, shape: &Convex) -> bool {
        let within_rim = |corner: &DVec2| corner.distance(self.center) + shape.radius <= self.outer + shape.slack();
        shape.corners.iter().all(within_rim) && shape.distance(self.center) >= self.inner - shape.slack()
    }
}
