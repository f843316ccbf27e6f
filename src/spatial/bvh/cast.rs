//! Rays through the triangle BVH.

use super::{LEAF, Leaf, STACK, TriangleBvh, lanes};
use crate::geometry::{Aabb, Faces, Ray, RayMethod};
use glam::Vec3;
use std::hint::select_unpredictable;
use wide::f32x4;

const SHORT_STACK: usize = 40;
const NO_HIT: MeshHit = MeshHit { triangle: u32::MAX, t: f32::MAX, weights: Vec3::ZERO, front: false };

/// Where a ray first meets a mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MeshHit {
    /// The triangle's index.
    pub triangle: u32,
    /// How far along, in lengths of the ray's direction.
    pub t: f32,
    /// The barycentric weight of each corner.
    pub weights: Vec3,
    /// Whether the ray struck the front.
    pub front: bool,
}

impl TriangleBvh {
    /// The nearest hit on either side of any triangle. No ray slips between triangles that share an edge or a corner.
    pub fn cast(&self, ray: &Ray) -> Option<MeshHit> {
        let sheared = Sheared::new(ray);
        self.traverse(ray, |_| {}, |leaf, best| sheared.test(leaf, best))
    }

    /// Whether [`TriangleBvh::cast`] would hit anything. The `likely` triangles, which must be of this tree, are tried
    /// first: where many boxes overlap, finding the nearest hit costs as much as testing every triangle.
    pub(crate) fn is_blocked(&self, ray: &Ray, likely: impl Iterator<Item = [Vec3; 3]>) -> bool {
        let sheared = Sheared::new(ray);
        let mut best = NO_HIT;
        for corners in likely {
            let corners = corners.map(|corner| corner.to_array().map(f32x4::splat));
            sheared.test(&Leaf { corners, triangles: [0; 4] }, &mut best);
            if best != NO_HIT {
                return true;
            }
        }
        let any_hit = |leaf: &Leaf, best: &mut MeshHit| {
            sheared.test(leaf, best);
            if *best != NO_HIT {
                // Nearer than any box, which ends the search.
                best.t = -1.0;
            }
        };
        self.traverse(ray, |_| {}, any_hit).is_some()
    }

    /// The nearest hit, by a chosen triangle test and on chosen sides. Slower than [`TriangleBvh::cast`].
    pub fn cast_with(&self, ray: &Ray, method: RayMethod, faces: Faces) -> Option<MeshHit> {
        self.cast_traced(ray, method, faces, |_| {})
    }

    /// How many triangles the ray passes through, counting a shared edge once. It is odd from inside a closed mesh.
    pub fn crossings(&self, ray: &Ray) -> usize {
        let mut count = 0;
        self.traverse(
            ray,
            |_| {},
            |leaf, _| count += leaf.all().filter(|&(_, corners)| ray.crosses_triangle(corners)).count(),
        );
        count
    }

    /// `opened` sees each box that the ray goes into.
    pub(crate) fn cast_traced(
        &self,
        ray: &Ray,
        method: RayMethod,
        faces: Faces,
        mut opened: impl FnMut(Aabb),
    ) -> Option<MeshHit> {
        let enter = |at: u32| opened(self.bounds_of(at));
        self.traverse(ray, enter, |leaf, best| {
            for (triangle, corners) in leaf.all() {
                if let Some(hit) = ray.hit_triangle(corners, method, faces).filter(|hit| hit.t < best.t) {
                    *best = MeshHit { triangle, t: hit.t, weights: hit.weights.into(), front: hit.front };
                }
            }
        })
    }

    fn bounds_of(&self, at: u32) -> Aabb {
        if at & LEAF != 0 {
            return Aabb::of(self.leaves[(at & !LEAF) as usize].all().flat_map(|(_, corners)| corners));
        }
        let planes = self.nodes[at as usize].planes.map(f32x4::to_array);
        let child = |lane: usize| Aabb {
            min: Vec3::from([0, 1, 2].map(|k| planes[k][lane])),
            max: Vec3::from([3, 4, 5].map(|k| planes[k][lane])),
        };
        (0..4).map(child).fold(Aabb::EMPTY, Aabb::union)
    }

    /// Offers `test` each leaf that the ray may reach before the best hit so far, nearest first.
    #[inline]
    fn traverse(&self, ray: &Ray, enter: impl FnMut(u32), test: impl FnMut(&Leaf, &mut MeshHit)) -> Option<MeshHit> {
        // Clearing the full stack takes a tenth of an easy ray's time, and few trees need it.
        if 3 * self.levels < SHORT_STACK {
            self.traverse_with::<SHORT_STACK>(ray, enter, test)
        } else {
            self.traverse_with::<STACK>(ray, enter, test)
        }
    }

    #[inline]
    fn traverse_with<const ROOM: usize>(
        &self,
        ray: &Ray,
        mut enter: impl FnMut(u32),
        mut test: impl FnMut(&Leaf, &mut MeshHit),
    ) -> Option<MeshHit> {
        // The triangle test rounds each corner a little, so the boxes are padded by more than that can amount to.
        let extent = self.bounds.min.abs().max(self.bounds.max.abs()).max_element();
        let pad = 8.0 * f32::EPSILON * (extent + ray.origin.abs().max_element());
        let least = (ray.direction.abs().max_element() * 1e-18).max(f32::MIN_POSITIVE);
        let slabs = [0, 1, 2].map(|axis| {
            let (origin, direction) = (ray.origin[axis], ray.direction[axis]);
            let inverse = 1.0 / direction.abs().max(least).copysign(direction);
            let (near, far) = if inverse < 0.0 { (axis + 3, axis) } else { (axis, axis + 3) };
            let pad = pad.copysign(inverse);
            (near, far, f32x4::splat(origin + pad), f32x4::splat(origin - pad), f32x4::splat(inverse))
        });

        let mut best = NO_HIT;
        let (mut stack, mut depth) = ([(0, 0.0f32); ROOM], 0);
        let mut at = self.root;
        loop {
            enter(at);
            if at & LEAF == 0 {
                let node = &self.nodes[at as usize];
                let (mut enter, mut leave) = (f32x4::ZERO, f32x4::splat(best.t));
                for (near, far, near_origin, far_origin, inverse) in slabs {
                    enter = enter.fast_max((node.planes[near] - near_origin) * inverse);
                    leave = leave.fast_min((node.planes[far] - far_origin) * inverse);
                }
                let mut met = lanes(enter.simd_le(leave)).map(|lane| (node.children[lane], enter.as_array()[lane]));
                if let Some(mut nearest) = met.next() {
                    for other in met {
                        (nearest, stack[depth]) =
                            select_unpredictable(other.1 < nearest.1, (other, nearest), (nearest, other));
                        depth += 1;
                    }
                    at = nearest.0;
                    continue;
                }
            } else {
                test(&self.leaves[(at & !LEAF) as usize], &mut best);
            }
            loop {
                if depth == 0 {
                    return (best.triangle != u32::MAX).then_some(best);
                }
                depth -= 1;
                if stack[depth].1 <= best.t {
                    at = stack[depth].0;
                    break;
                }
            }
        }
    }
}

/// A ray prepared for testing four triangles at once.
struct Sheared {
    axes: [usize; 3],
    origin: [f32x4; 3],
    shear: [f32x4; 3],
}

impl Sheared {
    #[inline]
    fn new(ray: &Ray) -> Self {
        let (axes, shear) = ray.shear();
        Self { axes, origin: axes.map(|axis| f32x4::splat(ray.origin[axis])), shear: shear.map(f32x4::splat) }
    }

    #[inline]
    fn test(&self, leaf: &Leaf, best: &mut MeshHit) {
        let [a, b, c] = leaf.corners.each_ref().map(|corner| {
            let [x, y, z] = [0, 1, 2].map(|k| corner[self.axes[k]] - self.origin[k]);
            [x - self.shear[0] * z, y - self.shear[1] * z, z]
        });
        // Rounding can turn an edge function to zero but never flips its sign, and zero counts as inside.
        let edge = |p: &[f32x4; 3], q: &[f32x4; 3]| q[0] * p[1] - q[1] * p[0];
        let (u, v, w) = (edge(&b, &c), edge(&c, &a), edge(&a, &b));
        let front = u.fast_min(v).fast_min(w).simd_ge(f32x4::ZERO);
        let inside = front | u.fast_max(v).fast_max(w).simd_le(f32x4::ZERO);
        if inside.none() {
            return;
        }
        let sum = u + v + w;
        let weights = [u / sum, v / sum, w / sum];
        let t = (weights[0] * a[2] + weights[1] * b[2] + weights[2] * c[2]) * self.shear[2];
        for lane in lanes(inside & t.simd_ge(f32x4::ZERO)) {
            let t = t.as_array()[lane];
            if t < best.t {
                let weights = Vec3::from(weights.map(|weight| weight.as_array()[lane]));
                *best = MeshHit { triangle: leaf.triangles[lane], t, weights, front: sum.as_array()[lane] > 0.0 };
            }
        }
    }
}
