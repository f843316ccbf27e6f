//! Rays against axis-aligned boxes, by the slab method.

use super::{Aabb, DAabb, DRay, Ray};

/// A stretch of a ray, in lengths of its direction. It is empty if `near` is greater than `far`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span<Real> {
    /// Where it starts.
    pub near: Real,
    /// Where it ends.
    pub far: Real,
}

macro_rules! slab_tests {
    ($ray:ty, $aabb:ty, $real:ty) => {
        impl $ray {
            /// For each axis, the stretch of the ray's whole line that lies between the box's two faces.
            pub fn slabs(&self, bounds: $aabb) -> [Span<$real>; 3] {
                let everything = Span { near: <$real>::NEG_INFINITY, far: <$real>::INFINITY };
                [0, 1, 2].map(|axis| {
                    let (low, high) = (bounds.min[axis] - self.origin[axis], bounds.max[axis] - self.origin[axis]);
                    match self.direction[axis] {
                        speed if speed > 0.0 && low <= high => Span { near: low / speed, far: high / speed },
                        speed if speed < 0.0 && low <= high => Span { near: high / speed, far: low / speed },
                        _ if low <= 0.0 && high >= 0.0 => everything,
                        _ => Span { near: everything.far, far: everything.near },
                    }
                })
            }

            /// The stretch of the ray inside a box; `near` is 0 from inside. Rounding never turns a hit into a miss.
            pub fn hit_box(&self, bounds: $aabb) -> Option<Span<$real>> {
                let slabs = self.slabs(bounds);
                let near = slabs.iter().fold(0.0, |near, slab| if slab.near > near { slab.near } else { near });
                let far = slabs.iter().fold(<$real>::INFINITY, |far, slab| far.min(slab.far));
                (near <= far * (1.0 + 4.0 * <$real>::EPSILON) && near.is_finite())
                    .then(|| Span { near, far: far.max(near) + 0.0 })
            }
        }
    };
}

slab_tests!(Ray, Aabb, f32);
slab_tests!(DRay, DAabb, f64);
