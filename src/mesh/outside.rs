//! Which faces can be seen from outside the model. Glass hides what is behind it like anything else.

use super::{NO_NEIGHBOUR, Surface, sample};
use crate::base::random::Random;
use crate::geometry::Ray;
use rayon::prelude::*;

/// The rays for a whole mesh, and the fewest and the most for a face.
const RAYS: usize = 4_000_000;
const RAYS_A_FACE: [usize; 2] = [8, 64];
/// A face is seen if one in this many of its rays gets out, so that a chink under a lid does not count.
const ONE_IN: usize = 24;
/// In local units: how far off its face a ray starts.
const LIFT: f32 = 2e-6;

impl Surface {
    /// By triangle, for one side. Worked out on first use. It decides saved frost, so it never changes.
    pub fn exposed(&self, is_front: bool) -> &[bool] {
        self.exposed[usize::from(is_front)].get_or_init(|| {
            let count = self.triangles.len();
            let rays = (RAYS / count).clamp(RAYS_A_FACE[0], RAYS_A_FACE[1]);
            let seen: Vec<bool> =
                (0..count).into_par_iter().map(|triangle| self.is_seen(triangle, is_front, rays)).collect();
            // A face that chance left out, among others that were seen, would be a hole in the frost.
            let is_surrounded = |triangle: usize| {
                self.neighbours[triangle].iter().filter(|&&other| other != NO_NEIGHBOUR && seen[other as usize]).count()
                    >= 2
            };
            (0..count).map(|triangle| seen[triangle] || is_surrounded(triangle)).collect()
        })
    }

    fn is_seen(&self, triangle: usize, is_front: bool, rays: usize) -> bool {
        let mut random = Random::new(1, triangle as u64);
        let normal = if is_front { self.normals[triangle] } else { -self.normals[triangle] };
        let gets_out = |_: &usize| {
            let origin = sample::in_triangle(self.corners(triangle as u32), &mut random) + normal * LIFT;
            !self.bvh.is_blocked(&Ray { origin, direction: normal + random.direction() * 0.98 }, std::iter::empty())
        };
        (0..rays).filter(gets_out).nth(rays / ONE_IN).is_some()
    }
}
