//! The three simple collision tests, each of which suits only some shapes.
//!
//! Testing corners alone misses shapes that lie across each other like a plus sign, so edges are tested too.

use super::{Convex, Meeting, meet, turn};
use crate::{Error, Result};
use glam::DVec2;

/// Whether two axis-aligned rectangles meet, by comparing their ranges in X and in Y.
pub fn aabb_collides(a: &Convex, b: &Convex) -> Result<bool> {
    let is_upright = |shape: &Convex| {
        shape.radius == 0.0 && shape.edges().all(|[p, q]| (p - q).abs().min_element() <= 1e3 * shape.slack())
    };
    if !(is_upright(a) && is_upright(b)) {
        return Err(Error::invalid("the aabb method needs axis-aligned rectangles; use sat for other shapes"));
    }
    let ([a_low, a_high], [b_low, b_high]) = (a.bounds(), b.bounds());
    Ok((a_high.min(b_high) - a_low.max(b_low)).min_element() >= -a.slack() - b.slack())
}

/// Whether two rectangles or parallelograms meet, by measuring each one's corners along the other's sides.
pub fn point_in_rect_collides(a: &Convex, b: &Convex) -> Result<bool> {
    let is_parallelogram =
        |shape: &Convex| matches!(shape.corners[..], [p, q, r, s] if (p + r).distance(q + s) <= 1e4 * shape.slack());
    if !(is_parallelogram(a) && is_parallelogram(b)) {
        return Err(Error::invalid(
            "the point_in_rect method needs rectangles or parallelograms; use sat for other shapes",
        ));
    }
    Ok(corners_or_edges(a, b, |shape, point| {
        shape.along_sides(point).is_some_and(|at| at.min_element() >= 0.0 && at.max_element() <= 1.0)
    }))
}

/// Whether two convex polygons meet, by finding a corner of one that is left of every edge of the other.
pub fn left_right_collides(a: &Convex, b: &Convex) -> Result<bool> {
    if a.radius > 0.0 || b.radius > 0.0 {
        return Err(Error::invalid("the left_right method needs polygons; use sat for circles"));
    }
    Ok(corners_or_edges(a, b, |shape, point| {
        shape.corners.len() >= 3 && shape.edges().all(|[p, q]| turn(p, q, point) >= 0.0)
    }))
}

fn corners_or_edges(a: &Convex, b: &Convex, inside: impl Fn(&Convex, DVec2) -> bool) -> bool {
    let slack = a.slack() + b.slack();
    let has_corner_of = |shape: &Convex, other: &Convex| {
        other.corners.iter().any(|&corner| inside(shape, corner) || shape.distance(corner) <= slack)
    };
    has_corner_of(a, b)
        || has_corner_of(b, a)
        || a.edges().any(|edge| b.edges().any(|other| meet(edge, other) != Meeting::Apart))
}

impl Convex {
    /// A point as shares of the two sides that leave the first corner; inside a parallelogram both are from 0 to 1.
    /// Cross products give them for any parallelogram, where dot products would only for a rectangle.
    pub(crate) fn along_sides(&self, point: DVec2) -> Option<DVec2> {
        let [first, second, _, last] = self.corners[..] else { return None };
        let (u, v, offset) = (second - first, last - first, point - first);
        Some(DVec2::new(offset.perp_dot(v), u.perp_dot(offset)) / u.perp_dot(v))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rect([x0, x1]: [f64; 2], [y0, y1]: [f64; 2]) -> Convex {
        Convex::polygon(&[[x0, y0], [x1, y0], [x1, y1], [x0, y1]].map(DVec2::from)).unwrap()
    }

    #[test]
    fn crossed_nested_and_touching_rectangles_collide_by_every_method() {
        for (a, b) in [
            (rect([-3., 3.], [-1., 1.]), rect([-1., 1.], [-3., 3.])),
            (rect([0., 10.], [0., 10.]), rect([4., 5.], [4., 6.])),
            (rect([0., 1.], [0., 1.]), rect([1., 2.], [0., 1.])),
            (rect([-1., 1.], [-1., 1.]), rect([-1., 1.], [-1., 1.])),
        ] {
            for test in [aabb_collides, point_in_rect_collides, left_right_collides] {
                assert!(test(&a, &b).unwrap() && test(&b, &a).unwrap());
            }
        }
    }

    #[test]
    fn points_in_parallelograms() {
        let slanted = Convex::polygon(&[[0., 0.], [2., 0.], [3., 1.], [1., 1.]].map(DVec2::from)).unwrap();
        let speck = |x: f64| rect([x, x + 0.001], [0.9, 0.901]);
        assert_eq!([2.5, 0.1].map(|x| point_in_rect_collides(&slanted, &speck(x)).unwrap()), [true, false]);
    }
}
