//! Random points on a surface, spread by area.

use super::Surface;
use crate::random::Random;
use glam::Vec3;

impl Surface {
    /// A triangle and a point in it, `share` of the way through the surface's area. Triangles are in spatial order,
    /// so evenly spaced shares give evenly spread points.
    pub fn sample(&self, share: f64, random: &mut Random) -> (u32, Vec3) {
        let last = self.areas.len() - 1;
        let wanted = share * self.areas[last];
        let triangle = self.areas.partition_point(|&area| area < wanted).min(last) as u32;
        (triangle, in_triangle(self.corners(triangle), random))
    }
}

pub(super) fn in_triangle([a, b, c]: [Vec3; 3], random: &mut Random) -> Vec3 {
    let (u, v) = (random.unit(), random.unit());
    let (u, v) = if u + v > 1.0 { (1.0 - u, 1.0 - v) } else { (u, v) };
    a + (b - a) * u + (c - a) * v
}
