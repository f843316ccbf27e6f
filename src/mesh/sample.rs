//! Points on a surface: at random by area, or nearest to another.

use super::Surface;
use crate::base::random::Random;
use crate::geometry::Aabb;
use glam::{DVec3, Vec3};
use std::ops::{ControlFlow, Range};

impl Surface {
    /// A triangle and a point in it, `share` of the way through the surface's area. Triangles are in spatial order,
    /// so evenly spaced shares give evenly spread points.
    pub fn sample(&self, share: f64, random: &mut Random) -> (u32, Vec3) {
        let triangle = triangle_at(&self.areas, share, 0..self.areas.len());
        (triangle, self.point_in(triangle, random))
    }

    /// A point of a triangle, at random.
    pub fn point_in(&self, triangle: u32, random: &mut Random) -> Vec3 {
        in_triangle(self.corners(triangle), random)
    }

    /// The triangle, and the local point of it, nearest to a point in the file's coordinates. `None` if that is
    /// further from the surface than a quarter of the mesh's size.
    pub fn nearest(&self, point: DVec3) -> Option<(u32, Vec3)> {
        let point = self.frame.local(point);
        [1e-4, 1e-3, 1e-2, 0.1, 0.5].into_iter().find_map(|reach| {
            let (mut best, mut least) = (None, reach);
            let _ = self.bvh.overlapping::<()>(Aabb::of([point]).grown(reach), |triangle, corners| {
                let at = nearest_in(corners, self.normals[triangle as usize], point);
                let wins_tie = |(other, _)| self.precedence(triangle) < self.precedence(other);
                if at.distance(point) < least || (at.distance(point) == least && best.is_some_and(wins_tie)) {
                    best = Some((triangle, at));
                    least = at.distance(point);
                }
                ControlFlow::Continue(())
            });
            best
        })
    }
}

/// The triangle that is `share` of the way through a running total of areas. It must be `among` these.
#[inline]
pub(crate) fn triangle_at(areas: &[f64], share: f64, among: Range<usize>) -> u32 {
    let wanted = (share * areas[areas.len() - 1]).max(f64::MIN_POSITIVE);
    (among.start + areas[among.clone()].partition_point(|&area| area < wanted)).min(among.end - 1) as u32
}

pub(super) fn in_triangle([a, b, c]: [Vec3; 3], random: &mut Random) -> Vec3 {
    let (u, v) = (random.unit(), random.unit());
    let (u, v) = if u + v > 1.0 { (1.0 - u, 1.0 - v) } else { (u, v) };
    a + (b - a) * u + (c - a) * v
}

fn nearest_in(corners: [Vec3; 3], normal: Vec3, point: Vec3) -> Vec3 {
    let edges = [0, 1, 2].map(|edge| (corners[edge], corners[(edge + 1) % 3] - corners[edge]));
    if edges.iter().all(|&(from, along)| along.cross(point - from).dot(normal) >= 0.0) {
        return point - normal * (point - corners[0]).dot(normal);
    }
    let on_edges =
        edges.map(|(from, along)| from + along * ((point - from).dot(along) / along.length_squared()).clamp(0.0, 1.0));
    on_edges.into_iter().min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point))).unwrap_or(point)
}
