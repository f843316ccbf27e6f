//! Axis-aligned boxes, in single and double precision.

use glam::{DVec3, Vec3};

macro_rules! aabb {
    ($(#[$doc:meta])* $name:ident, $vector:ty, $real:ty) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub struct $name {
            /// The least corner.
            pub min: $vector,
            /// The greatest corner.
            pub max: $vector,
        }

        impl $name {
            /// The box that holds nothing, and that a union leaves out.
            pub const EMPTY: Self = Self { min: <$vector>::INFINITY, max: <$vector>::NEG_INFINITY };

            /// The least box that holds all the points.
            #[inline]
            pub fn of(points: impl IntoIterator<Item = $vector>) -> Self {
                points.into_iter().fold(Self::EMPTY, |all, point| all.union(Self { min: point, max: point }))
            }

            /// The least box that holds both.
            #[inline]
            pub fn union(self, other: Self) -> Self {
                Self { min: self.min.min(other.min), max: self.max.max(other.max) }
            }

            /// The box with each face moved out by `margin`.
            #[inline]
            pub fn grown(self, margin: $real) -> Self {
                Self { min: self.min - margin, max: self.max + margin }
            }

            /// The middle.
            #[inline]
            pub fn center(self) -> $vector {
                self.min * 0.5 + self.max * 0.5
            }

            /// The length of each side.
            #[inline]
            pub fn size(self) -> $vector {
                self.max - self.min
            }

            /// Whether the point is inside or on the surface.
            #[inline]
            pub fn contains(self, point: $vector) -> bool {
                self.min.cmple(point).all() & point.cmple(self.max).all()
            }

            /// Whether the boxes overlap or touch.
            #[inline]
            pub fn meets(self, other: Self) -> bool {
                self.min.cmple(other.max).all() & other.min.cmple(self.max).all()
            }

            /// The eight corners. Bits 0, 1 and 2 of the index pick the high end of X, Y and Z.
            pub fn corners(self) -> [$vector; 8] {
                std::array::from_fn(|index| {
                    <$vector>::select(glam::BVec3::new(index & 1 != 0, index & 2 != 0, index & 4 != 0), self.max, self.min)
                })
            }
        }
    };
}

aabb!(
    /// An axis-aligned box in single precision.
    Aabb, Vec3, f32
);
aabb!(
    /// An axis-aligned box in double precision.
    DAabb, DVec3, f64
);
