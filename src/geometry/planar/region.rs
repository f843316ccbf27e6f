//! Polygons of any shape, with holes.

use super::{Convex, Gjk, Meeting, edges, meet, nearest_on_segment, signed_area, turn};
use crate::{Error, Result};
use glam::DVec2;

/// The inside of an outline, less its holes: a floor plan or a road.
#[derive(Clone, Debug, PartialEq)]
pub struct Region {
    /// The outline, counter-clockwise, then each hole, clockwise. So the inside is left of every edge.
    pub(crate) rings: Vec<Vec<DVec2>>,
}

impl Region {
    /// Rings may wind either way, and may touch at points. None may cross itself or another.
    pub fn new(outline: &[DVec2], holes: &[Vec<DVec2>]) -> Result<Self> {
        let name = |ring: usize| if ring == 0 { "the outline".into() } else { format!("hole {}", ring - 1) };
        let mut rings: Vec<Vec<DVec2>> = [outline.to_vec()].into_iter().chain(holes.iter().cloned()).collect();
        for (index, ring) in rings.iter_mut().enumerate() {
            ring.dedup();
            ring.truncate(ring.len() - usize::from(ring.len() > 1 && ring.first() == ring.last()));
            if ring.len() < 3 || !ring.iter().all(|corner| corner.is_finite()) {
                return Err(Error::invalid(format!(
                    "{} needs three different corners or more, none NaN or infinite",
                    name(index)
                )));
            }
            if (signed_area(ring) > 0.0) != (index == 0) {
                ring.reverse();
            }
        }
        if let Some((first, second, at)) = first_crossing(&rings) {
            let other = if first == second { "itself".into() } else { name(second) };
            return Err(Error::invalid(format!("{} crosses {other} at [{:.6}, {:.6}]", name(first), at.x, at.y)));
        }
        for (index, ring) in rings.iter().enumerate() {
            if signed_area(ring) == 0.0 {
                return Err(Error::invalid(format!("{} has no area, or crosses itself", name(index))));
            }
            if index > 0 && !ring_contains(&rings[0], ring[0]) {
                return Err(Error::invalid(format!("{} lies outside the outline", name(index))));
            }
        }
        Ok(Self { rings })
    }

    /// The outline, counter-clockwise.
    pub fn outline(&self) -> &[DVec2] {
        &self.rings[0]
    }

    /// The holes, each clockwise.
    pub fn holes(&self) -> &[Vec<DVec2>] {
        &self.rings[1..]
    }

    /// The area, without the holes.
    pub fn area(&self) -> f64 {
        self.rings.iter().map(|ring| signed_area(ring)).sum()
    }

    /// Whether the point is inside or on an edge.
    pub fn contains(&self, point: DVec2) -> bool {
        self.rings.iter().try_fold(0, |sum, ring| Some(sum + winding(ring, point)?)).is_none_or(|sum| sum > 0)
    }

    /// Whether the whole shape is inside; it may touch the edges. Corners alone would miss a cut across a bend.
    pub fn holds(&self, shape: &Convex) -> bool {
        self.contains(shape.center()) && !self.edges().any(|edge| shape.is_cut_by(edge))
    }

    /// The distance to a shape; 0 if they meet.
    pub fn distance(&self, shape: &Convex) -> f64 {
        let gaps = self.edges().map(|edge| Gjk::new(shape, &Convex::hull(&edge)).gap);
        if self.contains(shape.center()) { 0.0 } else { gaps.fold(f64::MAX, f64::min) }
    }

    /// Every edge, with the inside on its left.
    pub(crate) fn edges(&self) -> impl Iterator<Item = [DVec2; 2]> + '_ {
        self.rings.iter().flat_map(|ring| edges(ring))
    }

    /// The point of any edge that is nearest.
    pub(crate) fn nearest_edge_point(&self, point: DVec2) -> DVec2 {
        let nearest = self.edges().map(|edge| nearest_on_segment(edge, point));
        nearest.min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point))).unwrap_or(point)
    }

    pub(crate) fn bounds(&self) -> [DVec2; 2] {
        self.rings[0].iter().fold([DVec2::MAX, DVec2::MIN], |[low, high], &at| [low.min(at), high.max(at)])
    }
}

impl Convex {
    /// Whether a segment passes through the inside, and does not just touch.
    pub(crate) fn is_cut_by(&self, [a, b]: [DVec2; 2]) -> bool {
        let [low, high] = self.bounds();
        let is_near = a.min(b).cmple(high).all() && a.max(b).cmpge(low).all();
        is_near && self.contact(&Self { corners: vec![a, b], radius: 0.0 }).is_some_and(|contact| contact.depth > 0.0)
    }
}

/// Whether the point is inside the ring or on it.
fn ring_contains(ring: &[DVec2], point: DVec2) -> bool {
    winding(ring, point) != Some(0)
}

/// How often a ring winds around a point; `None` if the point is on it.
fn winding(ring: &[DVec2], point: DVec2) -> Option<i32> {
    edges(ring).try_fold(0, |sum, edge| (meet(edge, [point; 2]) == Meeting::Apart).then(|| sum + passes(edge, point)))
}

/// 1 if the edge goes up past the point's right, -1 if down, and otherwise 0.
#[inline]
pub(super) fn passes([a, b]: [DVec2; 2], point: DVec2) -> i32 {
    match (a.y <= point.y, b.y <= point.y) {
        (true, false) => i32::from(turn(a, b, point) > 0.0),
        (false, true) => -i32::from(turn(a, b, point) < 0.0),
        _ => 0,
    }
}

/// Two rings, or one twice, with edges that cross away from their ends, and where. Sweeps along X.
fn first_crossing(rings: &[Vec<DVec2>]) -> Option<(usize, usize, DVec2)> {
    let mut all: Vec<(usize, [DVec2; 2])> =
        rings.iter().enumerate().flat_map(|(index, ring)| edges(ring).map(move |edge| (index, edge))).collect();
    let left = |[a, b]: &[DVec2; 2]| a.x.min(b.x);
    all.sort_by(|p, q| left(&p.1).total_cmp(&left(&q.1)));
    all.iter().enumerate().find_map(|(index, &(ring, edge))| {
        let mut later = all[index + 1..].iter().take_while(|(_, other)| left(other) <= edge[0].x.max(edge[1].x));
        later.find_map(|&(other_ring, other)| match meet(edge, other) {
            // An end that rounding has pushed a hair over an edge is still only touching it.
            Meeting::Point(at)
                if [edge, other].iter().all(|[a, b]| at.distance(*a).min(at.distance(*b)) > 1e-5 * a.distance(*b)) =>
            {
                Some((ring.max(other_ring), ring.min(other_ring), at))
            }
            _ => None,
        })
    })
}
