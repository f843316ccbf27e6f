//! Rays through the triangle BVH.

use super::{LEAF, Leaf, SHORT_STACK, STACK, TriangleBvh, WIDTH, lanes};
use crate::base::simd::{F32x4, Vector};
use crate::geometry::{Aabb, Faces, Ray, RayMethod};
use crate::spatial::prefetch_at;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};
use glam::{Vec3, Vec3A, Vec3Swizzles};

/// Along an axis, a ray is taken to cover at least this share of the coordinates in a unit of `t`, so that no `t` overflows.
const LEAST_SPEED: f32 = 2.0 * f32::MIN_POSITIVE;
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

/// A child, and where the ray enters it. Floats that are not below 0 are in the order of their bits, so the nearest is the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Visit(u64);

impl Visit {
    #[inline(always)]
    fn new(child: u32, entry: f32) -> Self {
        Self(u64::from(entry.abs().to_bits()) << 32 | u64::from(child))
    }

    #[inline(always)]
    fn child(self) -> u32 {
        self.0 as u32
    }

    #[inline(always)]
    fn entry(self) -> f32 {
        f32::from_bits((self.0 >> 32) as u32)
    }
}

/// The visits that are yet to be made. Aligned, it is quicker to clear.
#[repr(align(64))]
struct Stack<const ROOM: usize>([Visit; ROOM]);

/// A ray as two whole vectors. Reading those from a [`Ray`] that was just written in pieces would stall for a tenth of a cast.
#[derive(Clone, Copy)]
struct Wide {
    origin: Vec3A,
    direction: Vec3A,
}

impl Wide {
    #[inline(always)]
    fn of(ray: &Ray) -> Self {
        Self { origin: ray.origin.into(), direction: ray.direction.into() }
    }
}

impl TriangleBvh {
    /// The nearest hit on either side of any triangle. No ray slips between triangles that share an edge or a corner.
    /// Of hits that are equally near, it is that of the first triangle.
    #[inline]
    pub fn cast(&self, ray: &Ray) -> Option<MeshHit> {
        self.cast_within(ray, f32::MAX)
    }

    /// The same, up to a `reach` in lengths of the ray's direction.
    #[inline]
    pub(crate) fn cast_within(&self, ray: &Ray, reach: f32) -> Option<MeshHit> {
        self.nearest(Wide::of(ray), reach)
    }

    #[inline(never)]
    fn nearest(&self, ray: Wide, reach: f32) -> Option<MeshHit> {
        dispatch!(Level::new(), simd => {
            let sheared = Sheared::new(&ray);
            self.traverse_in(simd, &ray, reach, |_| {}, #[inline(always)] |leaf, best| sheared.test(leaf, best))
        })
    }

    /// Whether [`TriangleBvh::cast`] would hit anything. The `likely` triangles, which must be of this tree, are tried
    /// first: where many boxes overlap, finding the nearest hit costs as much as testing every triangle.
    pub(crate) fn is_blocked(&self, ray: &Ray, likely: impl Iterator<Item = [Vec3; 3]>) -> bool {
        let sheared = Sheared::new(&Wide::of(ray));
        let mut best = NO_HIT;
        for corners in likely {
            let corners = corners.map(|corner| corner.to_array().map(F32x4::of));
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
        self.traverse(ray, f32::MAX, |_| {}, any_hit).is_some()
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
            f32::MAX,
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
        self.traverse(ray, f32::MAX, enter, |leaf, best| {
            for (triangle, corners) in leaf.all() {
                if let Some(hit) =
                    ray.hit_triangle(corners, method, faces).filter(|hit| (hit.t, triangle) < (best.t, best.triangle))
                {
                    *best = MeshHit { triangle, t: hit.t, weights: hit.weights.into(), front: hit.front };
                }
            }
        })
    }

    fn bounds_of(&self, at: u32) -> Aabb {
        if at & LEAF != 0 {
            return Aabb::of(self.leaves[(at & !LEAF) as usize].all().flat_map(|(_, corners)| corners));
        }
        self.nodes[at as usize].bounds()
    }

    /// Offers `test` each leaf that the ray may reach before the best hit so far, nearest first.
    #[inline]
    fn traverse(
        &self,
        ray: &Ray,
        reach: f32,
        enter: impl FnMut(u32),
        test: impl FnMut(&Leaf, &mut MeshHit),
    ) -> Option<MeshHit> {
        dispatch!(Level::new(), simd => self.traverse_in(simd, &Wide::of(ray), reach, enter, test))
    }

    #[inline(always)]
    fn traverse_in<S: Simd>(
        &self,
        simd: S,
        ray: &Wide,
        reach: f32,
        enter: impl FnMut(u32),
        test: impl FnMut(&Leaf, &mut MeshHit),
    ) -> Option<MeshHit> {
        if self.is_shallow() {
            self.traverse_with::<_, SHORT_STACK>(simd, ray, reach, enter, test)
        } else {
            self.traverse_with::<_, STACK>(simd, ray, reach, enter, test)
        }
    }

    /// It is compiled once for each set of instructions that a processor may have.
    #[inline(always)]
    fn traverse_with<S: Simd, const ROOM: usize>(
        &self,
        simd: S,
        &Wide { origin, direction }: &Wide,
        reach: f32,
        mut enter: impl FnMut(u32),
        mut test: impl FnMut(&Leaf, &mut MeshHit),
    ) -> Option<MeshHit> {
        // The triangle test rounds each corner a little, so the boxes are padded by more than that can amount to.
        let pad = Vec3A::splat(8.0 * f32::EPSILON * (self.extent + origin.abs().max_element())).copysign(direction);
        let least = (origin.abs() + (self.extent + 1.0)) * LEAST_SPEED;
        let inverse = 1.0 / direction.abs().max(least).copysign(direction);
        let [near_start, far_start] = [(origin + pad) * inverse, (origin - pad) * inverse];
        let is_backward = direction.is_negative_bitmask() as usize;

        let mut best = MeshHit { t: reach, ..NO_HIT };
        let (Stack(stack), mut depth) = (&mut Stack([Visit(0); ROOM]), 0);
        let (nodes, leaves) = (&self.nodes[..], &self.leaves[..]);
        let ask_for = |child: u32| match child & LEAF {
            0 => prefetch_at(nodes, child as usize),
            _ => prefetch_at(leaves, (child & !LEAF) as usize),
        };
        let mut at = self.root;
        loop {
            enter(at);
            if at & LEAF == 0 {
                let node = &nodes[at as usize];
                let mut spans = [[f32x8::splat(simd, 0.0); 2]; 3];
                for (axis, span) in spans.iter_mut().enumerate() {
                    let flip = 3 * ((is_backward >> axis) & 1);
                    let near = f32x8::load_array_ref(simd, &node.planes[axis + flip]);
                    let far = f32x8::load_array_ref(simd, &node.planes[axis + 3 - flip]);
                    *span =
                        [near.mul_sub(inverse[axis], near_start[axis]), far.mul_sub(inverse[axis], far_start[axis])];
                }
                let [x, y, z] = spans;
                let enter = x[0].max(y[0]).max(z[0].max(0.0));
                let leave = x[1].min(y[1]).min(z[1].min(best.t));
                let met = enter.simd_le(leave).to_bitmask() as u32;
                if met != 0 {
                    let (entries, first) = (enter.to_array(), met.trailing_zeros() as usize % WIDTH);
                    let others = met & (met - 1);
                    at = node.children[first];
                    ask_for(at);
                    if others != 0 {
                        let visit = |lane: usize| {
                            ask_for(node.children[lane]);
                            Visit::new(node.children[lane], entries[lane])
                        };
                        let pair = [Visit::new(at, entries[first]), visit(others.trailing_zeros() as usize % WIDTH)];
                        let (mut nearest, mut next) = (pair[0].min(pair[1]), pair[0].max(pair[1]));
                        for other in lanes((others & (others - 1)).into()).map(visit) {
                            let farther = nearest.max(other);
                            (nearest, next, stack[depth]) = (nearest.min(other), next.min(farther), next.max(farther));
                            depth += 1;
                        }
                        stack[depth] = next;
                        depth += 1;
                        at = nearest.child();
                    }
                    continue;
                }
            } else {
                test(&leaves[(at & !LEAF) as usize], &mut best);
            }
            loop {
                if depth == 0 {
                    return (best.triangle != u32::MAX).then_some(best);
                }
                depth -= 1;
                if stack[depth].entry() <= best.t {
                    at = stack[depth].child();
                    break;
                }
            }
        }
    }
}

/// A ray prepared for testing four triangles at once.
struct Sheared {
    axes: [usize; 3],
    origin: [F32x4; 3],
    shear: [F32x4; 3],
}

impl Sheared {
    /// With the axes and the shear of [`Ray::shear`].
    #[inline(always)]
    fn new(ray: &Wide) -> Self {
        const NEXT: [u8; 4] = [1, 2, 0, 1];
        let (sizes, [direction, origin]) = (ray.direction.abs(), [ray.direction, ray.origin].map(|it| it.to_array()));
        let longest = sizes.cmpge(sizes.yzx()) & sizes.cmpge(sizes.zxy());
        let z = (longest.bitmask() | 4).trailing_zeros() as usize;
        let is_backward = (ray.direction.is_negative_bitmask() as usize >> z) & 1;
        let [x, y] = [NEXT[z + is_backward], NEXT[z + 1 - is_backward]].map(|axis| usize::from(axis).min(2));
        let shear = Vec3A::new(direction[x], direction[y], 1.0) / direction[z];
        Self {
            axes: [x, y, z],
            origin: [F32x4::of(origin[x]), F32x4::of(origin[y]), F32x4::of(origin[z])],
            shear: [F32x4::of(shear.x), F32x4::of(shear.y), F32x4::of(shear.z)],
        }
    }

    /// A corner of each triangle, seen along the ray.
    #[inline(always)]
    fn flat(&self, corner: &[F32x4; 3]) -> [F32x4; 3] {
        let along = |k: usize| corner[self.axes[k].min(2)] - self.origin[k];
        [along(0) - self.shear[0] * along(2), along(1) - self.shear[1] * along(2), along(2)]
    }

    #[inline(always)]
    fn test(&self, leaf: &Leaf, best: &mut MeshHit) {
        let (a, b, c) = (self.flat(&leaf.corners[0]), self.flat(&leaf.corners[1]), self.flat(&leaf.corners[2]));
        // Rounding can turn an edge function to zero but never flips its sign, and zero counts as inside.
        let edge = |p: &[F32x4; 3], q: &[F32x4; 3]| q[0] * p[1] - q[1] * p[0];
        let (u, v, w) = (edge(&b, &c), edge(&c, &a), edge(&a, &b));
        let front = u.min(v).min(w).simd_ge(0.0);
        let inside = front | u.max(v).max(w).simd_le(0.0);
        if inside.all_false() {
            return;
        }
        let sum = u + v + w;
        let weights = [u / sum, v / sum, w / sum];
        let t = (weights[0] * a[2] + weights[1] * b[2] + weights[2] * c[2]) * self.shear[2];
        for lane in lanes((inside & t.simd_ge(0.0)).to_bitmask()).map(|lane| lane % 4) {
            let t = t.as_array()[lane];
            if (t, leaf.triangles[lane]) < (best.t, best.triangle) {
                let weights =
                    Vec3::new(weights[0].as_array()[lane], weights[1].as_array()[lane], weights[2].as_array()[lane]);
                *best = MeshHit { triangle: leaf.triangles[lane], t, weights, front: sum.as_array()[lane] > 0.0 };
            }
        }
    }
}
