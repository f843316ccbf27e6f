//! One step along the surface.
//!
//! A circle of one step's radius stands on the tip, in the plane of its heading and the surface normal. Swept from
//! straight up, through straight ahead, the first triangle that it meets gives the next point. Where only one sheet is
//! in reach, following the circle's plane from neighbour to neighbour finds that triangle without a search.

use crate::frost::{Face, Sides};
use crate::geometry::{Aabb, Circle, CircleHit};
use crate::mesh::{NO_NEIGHBOUR, Surface};
use glam::Vec3;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

/// The sweep ends a little past straight back, which lets frost wrap around the edge of a thin wall.
const LAST_QUARTER_TURN: f32 = 3.1;
/// The shortest last step, as a share of a whole one.
const SHORTEST: f32 = 0.3;
const LONGEST_WALK: usize = 4096;

/// Where a step ends.
#[derive(Clone, Copy, Debug)]
pub(in crate::frost) struct Landing {
    pub point: Vec3,
    pub face: Face,
    /// The surface ran out, so this step is short and the last.
    pub last: bool,
}

pub(in crate::frost) struct Walker<'a> {
    surface: &'a Surface,
    step: f32,
    sides: Sides,
    /// By triangle, once asked: 1 if its own sheet is the only one within a step, 2 if not. Empty for a single sheet.
    company: Vec<AtomicU8>,
}

impl<'a> Walker<'a> {
    pub fn new(surface: &'a Surface, step: f32, sides: Sides) -> Self {
        let count = if surface.patch_count > 1 { surface.triangles.len() } else { 0 };
        Self { surface, step, sides, company: (0..count).map(|_| AtomicU8::new(0)).collect() }
    }

    /// Steps from the circle's centre, which is on `face`.
    #[inline]
    pub fn step(&self, circle: &Circle, face: Face) -> Option<Landing> {
        if self.surface.is_tile {
            return Some(Landing { point: circle.center + circle.axis_y * circle.radius, face, last: false });
        }
        let walked = self.follow(circle, face);
        if walked.is_some_and(|landing| !landing.last) && self.is_alone(face.triangle()) {
            return walked;
        }
        self.sweep(circle).or(walked)
    }

    /// Follows the circle's plane across neighbours until it leaves the circle, or else as far as it goes.
    #[inline]
    fn follow(&self, circle: &Circle, start: Face) -> Option<Landing> {
        let (front, mut triangle) = (start.is_front(), start.triangle());
        let (mut farthest, mut reach) = (None, (SHORTEST * circle.radius).powi(2));
        for _ in 0..LONGEST_WALK {
            let Some(cut) = circle.cut(self.surface.corners(triangle)) else { break };
            let face = Face::new(triangle, front);
            if let Some(hit) = circle.crossing(&cut, front) {
                return Some(Landing { point: hit.point, face, last: false });
            }
            let end = cut.ends[usize::from(front)];
            if end.length_squared() > circle.radius * circle.radius {
                break;
            }
            if end.length_squared() > reach {
                (farthest, reach) =
                    (Some(Landing { point: circle.center + end, face, last: true }), end.length_squared());
            }
            triangle = self.surface.neighbours[triangle as usize][cut.edges[usize::from(front)]];
            if triangle == NO_NEIGHBOUR || triangle == start.triangle() {
                break;
            }
        }
        farthest
    }

    /// The hit of smallest angle among all triangles. This carries frost over cracks and onto parts that pierce.
    fn sweep(&self, circle: &Circle) -> Option<Landing> {
        let (mut best, mut least) = (None, LAST_QUARTER_TURN);
        self.candidates(circle, |triangle, corners| {
            for hit in circle.hits(corners).filter(|hit| self.may_land(hit)) {
                let wins_tie =
                    |best: Landing| self.surface.precedence(triangle) < self.surface.precedence(best.face.triangle());
                if hit.quarter_turns() < least || (hit.quarter_turns() == least && best.is_some_and(wins_tie)) {
                    least = hit.quarter_turns();
                    best = Some(Landing { point: hit.point, face: Face::new(triangle, hit.front), last: false });
                }
            }
        });
        best
    }

    /// The triangles whose boxes meet the circle's.
    pub fn candidates(&self, circle: &Circle, mut visit: impl FnMut(u32, [Vec3; 3])) {
        let squares = circle.axis_x * circle.axis_x + circle.axis_y * circle.axis_y;
        let reach = (squares.map(f32::sqrt) + 0.02) * circle.radius;
        let region = Aabb { min: circle.center - reach, max: circle.center + reach };
        let _ = self.surface.bvh.overlapping::<()>(region, |triangle, corners| {
            visit(triangle, corners);
            ControlFlow::Continue(())
        });
    }

    fn may_land(&self, hit: &CircleHit) -> bool {
        self.sides == Sides::Both || hit.front == (self.sides == Sides::Front)
    }

    #[inline]
    fn is_alone(&self, triangle: u32) -> bool {
        let Some(known) = self.company.get(triangle as usize) else { return true };
        if known.load(Relaxed) == 0 {
            let (patches, region) = (&self.surface.patches, Aabb::of(self.surface.corners(triangle)).grown(self.step));
            let stranger = self.surface.bvh.overlapping(region, |other, _| {
                if patches[other as usize] == patches[triangle as usize] {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                }
            });
            known.store(1 + u8::from(stranger.is_break()), Relaxed);
        }
        known.load(Relaxed) == 1
    }
}

/// A heading carried from one face to another, as if the two were unfolded flat.
#[inline]
pub(in crate::frost) fn carry(heading: Vec3, from: Vec3, to: Vec3) -> Vec3 {
    let agreement = 1.0 + from.dot(to);
    // Over the edge of a blade the turn has no clear axis, and the way on is the way back.
    let carried = if agreement > 0.02 { heading - (from + to) * (heading.dot(to) / agreement) } else { -heading };
    (carried - to * carried.dot(to)).try_normalize().unwrap_or_else(|| to.any_orthonormal_vector())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Random;
    use crate::{Mesh, Model};

    /// Circles that pass exactly through a corner, or a point of an edge, of a closed mesh.
    #[test]
    fn no_circle_slips_through_a_shared_edge_or_corner() {
        let (mesh, mut random) = (Mesh::embedded(Model::Goblet), Random::new(5, 0));
        let surface = mesh.surface();
        for case in 0..40_000 {
            let triangle = random.below(surface.triangles.len()) as u32;
            let [a, b, c] = surface.corners(triangle);
            let center = (a + b + c) / 3.0;
            let target = [a, b, c, a.lerp(b, random.unit()), b.lerp(c, 0.5), c.lerp(a, random.unit())][case % 6];
            let face = Face::new(triangle, true);
            let (axis_x, radius) = (face.normal(surface), center.distance(target));
            let circle = Circle { center, radius, axis_x, axis_y: carry(target - center, axis_x, axis_x) };
            let walker = Walker::new(surface, radius, Sides::Front);
            let swept = walker.sweep(&circle).expect("the sweep lost a circle");
            assert!((swept.point.distance(center) / radius - 1.0).abs() < 1e-3);
            let walked = walker.step(&circle, face).expect("the walk lost a circle");
            assert!(!walked.last && (walked.point.distance(center) / radius - 1.0).abs() < 1e-3, "case {case}");
        }
    }

    #[test]
    fn the_walk_agrees_with_the_smallest_angle_by_brute_force() {
        let (mesh, mut random) = (Mesh::embedded(Model::Vase), Random::new(6, 0));
        let surface = mesh.surface();
        for _ in 0..300 {
            let (triangle, center) = surface.sample(random.unit().into(), &mut random);
            let face = Face::new(triangle, true);
            let axis_x = face.normal(surface);
            let circle = Circle { center, radius: 0.02, axis_x, axis_y: axis_x.cross(random.direction()).normalize() };
            let all = (0..surface.triangles.len() as u32).flat_map(|other| circle.hits(surface.corners(other)));
            let first = all.min_by(|a, b| a.angle().total_cmp(&b.angle())).unwrap();
            assert_eq!(Walker::new(surface, 0.02, Sides::Front).step(&circle, face).unwrap().point, first.point);
        }
    }
}
