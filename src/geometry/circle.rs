//! Where a circle in space meets a triangle: the step by which frost follows a surface.
//!
//! The circle's plane cuts the triangle in a line, `A cos θ + B sin θ = C` in the circle's own axes. The test clips
//! that line to the triangle first and then solves it, with one square root and no angle. The clipped ends depend only
//! on an edge's two corners, so neighbours agree on them to the bit, and no circle slips between two triangles.

use glam::{Vec2, Vec3};

/// The points `center + radius * (cos θ * axis_x + sin θ * axis_y)`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Circle {
    /// The middle.
    pub center: Vec3,
    /// Greater than zero.
    pub radius: f32,
    /// The unit vector toward θ = 0.
    pub axis_x: Vec3,
    /// The unit vector toward θ = 90°, at right angles to `axis_x`.
    pub axis_y: Vec3,
}

/// A point where a circle passes through a triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CircleHit {
    /// The point itself.
    pub point: Vec3,
    /// `(cos θ, sin θ)`.
    pub direction: Vec2,
    /// Whether the circle, as θ rises, strikes the triangle's front.
    pub front: bool,
}

impl CircleHit {
    /// θ, from 0 to 2π.
    pub fn angle(&self) -> f32 {
        libm::atan2f(self.direction.y, self.direction.x).rem_euclid(std::f32::consts::TAU)
    }

    /// Rises with θ, by 1 each quarter turn, and needs no trigonometry.
    #[inline]
    pub(crate) fn quarter_turns(&self) -> f32 {
        let slope = self.direction.x / self.direction.abs().element_sum();
        if self.direction.y >= 0.0 { 1.0 - slope } else { 3.0 + slope }
    }
}

/// The part of a triangle that lies in a circle's plane, as offsets from the circle's centre. It runs the way that
/// `axis_y` points on a triangle that faces `axis_x`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cut {
    pub ends: [Vec3; 2],
    /// The edge that each end is on. Edge `i` runs from corner `i` to the next.
    pub edges: [usize; 2],
}

impl Circle {
    /// The points, at most two, where the circle passes through the triangle. A coplanar triangle gives none.
    pub fn hits(&self, triangle: [Vec3; 3]) -> impl Iterator<Item = CircleHit> + use<> {
        let both = self.cut(triangle).map(|cut| [true, false].map(|front| self.crossing(&cut, front)));
        both.into_iter().flatten().flatten()
    }

    /// The point at angle θ, in radians.
    pub fn at(&self, angle: f32) -> Vec3 {
        self.center + (self.axis_x * libm::cosf(angle) + self.axis_y * libm::sinf(angle)) * self.radius
    }

    #[inline(always)]
    pub(crate) fn cut(&self, triangle: [Vec3; 3]) -> Option<Cut> {
        // Which corners are above the plane decides the edges by which the cut comes in and goes out.
        const EDGES: [[usize; 2]; 8] = [[0, 0], [0, 2], [1, 0], [1, 2], [2, 1], [0, 1], [2, 0], [0, 0]];
        const NEXT: [usize; 3] = [1, 2, 0];
        let normal = self.axis_x.cross(self.axis_y);
        let corners = [triangle[0] - self.center, triangle[1] - self.center, triangle[2] - self.center];
        let heights = [corners[0].dot(normal), corners[1].dot(normal), corners[2].dot(normal)];
        let above = (0..3).map(|i| usize::from(heights[i] >= 0.0) << i).sum::<usize>();
        if above == 0 || above == 7 {
            return None;
        }
        let between = |low: usize, high: usize| {
            corners[low] + (corners[high] - corners[low]) * (heights[low] / (heights[low] - heights[high]))
        };
        let [enter, leave] = EDGES[above];
        Some(Cut { ends: [between(NEXT[enter], enter), between(leave, NEXT[leave])], edges: [enter, leave] })
    }

    /// Where the cut leaves the disc, which is where the circle strikes the front; or, for the back, where it enters.
    #[inline]
    pub(crate) fn crossing(&self, cut: &Cut, front: bool) -> Option<CircleHit> {
        let [from, to] = if front { cut.ends } else { [cut.ends[1], cut.ends[0]] };
        let limit = self.radius * self.radius;
        if to.length_squared() <= limit {
            return None;
        }
        // Measuring from the foot of the perpendicular keeps the detail when the triangle dwarfs the circle.
        let along = to - from;
        let length = along.length_squared();
        let foot_at = -from.dot(along) / length;
        let foot = from + along * foot_at;
        let room = limit - foot.length_squared();
        if !((from.length_squared() <= limit) | ((room > 0.0) & (foot_at > 0.0) & (foot_at < 1.0))) {
            return None;
        }
        let offset = from + along * (foot_at + (room.max(0.0) / length).sqrt()).clamp(0.0, 1.0);
        let direction = Vec2::new(offset.dot(self.axis_x), offset.dot(self.axis_y)) / self.radius;
        Some(CircleHit { point: self.center + offset, direction, front })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Random;

    /// The textbook solution: θ = atan2(B, A) ± acos(C / √(A² + B²)), then a point-in-triangle test.
    #[test]
    fn agrees_with_the_trigonometric_solution() {
        let (mut random, mut compared) = (Random::new(2, 0), 0);
        'cases: for _ in 0..5000 {
            let axis_x = random.direction();
            let axis_y = axis_x.cross(random.direction()).normalize();
            let circle = Circle { center: random.in_cube() * 0.3, radius: 0.5, axis_x, axis_y };
            let triangle = [(); 3].map(|()| random.in_cube());
            let normal = (triangle[1] - triangle[0]).cross(triangle[2] - triangle[0]).normalize();
            let (a, b) = (normal.dot(axis_x) * circle.radius, normal.dot(axis_y) * circle.radius);
            let ratio = normal.dot(triangle[0] - circle.center) / a.hypot(b);
            let mut expected = vec![];
            for sign in [1.0, -1.0] {
                let angle = b.atan2(a) + sign * ratio.acos();
                let point = circle.at(angle);
                let inside = |i: usize| (triangle[(i + 1) % 3] - triangle[i]).cross(point - triangle[i]).dot(normal);
                let margin = inside(0).min(inside(1)).min(inside(2));
                if margin.abs() < 1e-3 || (ratio.abs() - 1.0).abs() < 1e-2 {
                    continue 'cases;
                }
                if ratio.abs() < 1.0 && margin > 0.0 {
                    expected.push((point, b * angle.cos() - a * angle.sin() < 0.0));
                }
            }
            let hits: Vec<_> = circle.hits(triangle).collect();
            assert_eq!(hits.len(), expected.len());
            for (hit, (point, front)) in hits.iter().zip(expected) {
                assert!(hit.point.distance(point) < 1e-4 && circle.at(hit.angle()).distance(point) < 1e-4);
                assert_eq!(hit.front, front);
                compared += 1;
            }
        }
        assert!(compared > 500);
    }
}
