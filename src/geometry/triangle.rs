//! Rays against triangles and flat polygons.
//!
//! No test here has an absolute tolerance, so each works the same at every scale.

use super::{DRay, Ray, planar, triangulate};
use crate::base::choice::choice;
use glam::{DVec2, DVec3, Vec3};

choice! {
    /// How a ray is tested against a triangle.
    #[derive(Default)]
    pub enum RayMethod {
        /// Woop, Benthin and Wald (2013). No ray slips between triangles that share an edge or a corner.
        #[default]
        Watertight = "watertight",
        /// Möller and Trumbore (1997). Rounding can let a ray through a shared edge.
        MollerTrumbore = "moller_trumbore",
    }
}

/// Which sides of a triangle a ray can hit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Faces {
    /// Either side.
    #[default]
    Both,
    /// Only the front: back faces are culled.
    Front,
}

/// Where a ray meets a triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TriangleHit<Real> {
    /// How far along, in lengths of the ray's direction. Never below 0.
    pub t: Real,
    /// The barycentric weight of each corner, in the corners' order.
    pub weights: [Real; 3],
    /// Whether the ray struck the front.
    pub front: bool,
}

/// The mean of a triangle's corners.
pub fn centroid([a, b, c]: [DVec3; 3]) -> DVec3 {
    (a + b + c) / 3.0
}

macro_rules! triangle_tests {
    ($ray:ty, $vector:ty, $real:ty) => {
        impl $ray {
            /// Where the ray meets a triangle. A ray in the triangle's plane misses, as does a triangle of no area.
            #[inline]
            pub fn hit_triangle(
                &self,
                corners: [$vector; 3],
                method: RayMethod,
                faces: Faces,
            ) -> Option<TriangleHit<$real>> {
                let hit = match method {
                    RayMethod::Watertight => self.watertight(corners),
                    RayMethod::MollerTrumbore => self.moller_trumbore(corners),
                };
                hit.filter(|hit| hit.t >= 0.0 && hit.t.is_finite() && (hit.front || faces == Faces::Both))
            }

            /// Whether the ray passes through a triangle. A shared edge or corner counts for exactly one of the
            /// triangles that face the same way, so the count over a closed mesh is odd only from inside it.
            pub fn crosses_triangle(&self, corners: [$vector; 3]) -> bool {
                let flat = self.sheared(corners).map(|corner| DVec2::new(corner.x.into(), corner.y.into()));
                // A tie is broken as if the ray were moved a hair along X, and a far finer one along Y.
                let side = |p: DVec2, q: DVec2| {
                    [planar::turn(p, q, DVec2::ZERO), p.y - q.y, q.x - p.x]
                        .into_iter()
                        .find(|&sign| sign != 0.0)
                        .map(|sign| sign > 0.0)
                };
                let sides = [side(flat[0], flat[1]), side(flat[1], flat[2]), side(flat[2], flat[0])];
                sides[0].is_some() && sides == [sides[0]; 3] && self.watertight(corners).is_some_and(|hit| hit.t > 0.0)
            }

            /// The corners in a frame where the ray is the Z axis, and Z is `t`.
            #[inline]
            fn sheared(&self, corners: [$vector; 3]) -> [$vector; 3] {
                let ([x, y, z], shear) = self.shear();
                corners
                    .map(|corner| corner - self.origin)
                    .map(|c| <$vector>::new(c[x] - shear[0] * c[z], c[y] - shear[1] * c[z], shear[2] * c[z]))
            }

            #[inline]
            fn watertight(&self, corners: [$vector; 3]) -> Option<TriangleHit<$real>> {
                let [a, b, c] = self.sheared(corners);
                // Rounding can turn an edge function to zero but never flips its sign, and zero counts as inside.
                let edges = <$vector>::new(c.x * b.y - c.y * b.x, a.x * c.y - a.y * c.x, b.x * a.y - b.y * a.x);
                let sum = edges.element_sum();
                (sum != 0.0 && (edges.min_element() >= 0.0 || edges.max_element() <= 0.0)).then(|| {
                    let weights = edges / sum;
                    TriangleHit {
                        t: weights.dot(<$vector>::new(a.z, b.z, c.z)),
                        weights: weights.abs().to_array(),
                        front: sum > 0.0,
                    }
                })
            }

            #[inline]
            fn moller_trumbore(&self, [a, b, c]: [$vector; 3]) -> Option<TriangleHit<$real>> {
                let (ab, ac, from_a) = (b - a, c - a, self.origin - a);
                let (p, q) = (self.direction.cross(ac), from_a.cross(ab));
                let det = ab.dot(p);
                let (u, v) = (from_a.dot(p) / det, self.direction.dot(q) / det);
                (u >= 0.0 && v >= 0.0 && u + v <= 1.0).then(|| TriangleHit {
                    t: ac.dot(q) / det,
                    weights: [1.0 - u - v, u, v],
                    front: det > 0.0,
                })
            }
        }
    };
}

triangle_tests!(Ray, Vec3, f32);
triangle_tests!(DRay, DVec3, f64);

impl DRay {
    /// The `t` at which the ray meets a flat polygon, which may be concave.
    pub fn hit_polygon(&self, corners: &[DVec3], faces: Faces) -> Option<f64> {
        let mut t = None;
        if corners.len() >= 3 && corners.iter().all(|corner| corner.is_finite()) {
            let hit = |picked: [usize; 3]| {
                self.hit_triangle(picked.map(|index| corners[index]), RayMethod::Watertight, faces)
            };
            triangulate(corners, |picked| t = t.or_else(|| Some(hit(picked)?.t)));
        }
        t
    }
}

/// Why a ray misses a triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Miss {
    NoArea,
    /// To the triangle's plane, or in it.
    Parallel,
    /// The plane is behind the origin, at this `t`.
    Behind(f64),
    /// It meets the plane at this `t`, where these weights are not all 0 or more.
    Outside(f64, [f64; 3]),
    Culled,
}

impl Miss {
    /// For a ray that is known to miss.
    pub fn of(ray: &DRay, [a, b, c]: [DVec3; 3], method: RayMethod) -> Self {
        let normal = (b - a).cross(c - a);
        let t = (a - ray.origin).dot(normal) / ray.direction.dot(normal);
        if ray.hit_triangle([a, b, c], method, Faces::Both).is_some() {
            Self::Culled
        } else if normal == DVec3::ZERO {
            Self::NoArea
        } else if !t.is_finite() {
            Self::Parallel
        } else if t < 0.0 {
            Self::Behind(t)
        } else {
            let point = ray.at(t);
            let weight =
                |[from, to]: [DVec3; 2]| (from - point).cross(to - point).dot(normal) / normal.length_squared();
            Self::Outside(t, [[b, c], [c, a], [a, b]].map(weight))
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::NoArea => "no_area",
            Self::Parallel => "parallel",
            Self::Behind(_) => "behind",
            Self::Outside(..) => "outside",
            Self::Culled => "culled",
        }
    }
}
