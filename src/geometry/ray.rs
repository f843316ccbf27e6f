//! Rays, in single and double precision.

use crate::{Error, Result};
use glam::{DVec3, Vec3};

macro_rules! ray {
    ($(#[$doc:meta])* $name:ident, $vector:ty, $real:ty) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        // In a `Result` it then shares no bytes with the error. Otherwise it is rebuilt through memory, which costs a tenth of a cast.
        #[repr(align(32))]
        pub struct $name {
            pub(crate) origin: $vector,
            pub(crate) direction: $vector,
        }

        impl $name {
            /// A ray from `origin`. `direction` may have any length but zero, and is the unit of `t`.
            #[inline]
            pub fn new(origin: $vector, direction: $vector) -> Result<Self> {
                if !origin.is_finite() {
                    return Err(Error::invalid("the ray's origin is NaN or infinite"));
                }
                if !direction.is_finite() {
                    return Err(Error::invalid("the ray's direction is NaN or infinite"));
                }
                if direction == <$vector>::ZERO {
                    return Err(Error::invalid("the ray's direction is zero"));
                }
                Ok(Self { origin, direction })
            }

            /// Where it starts.
            pub fn origin(&self) -> $vector {
                self.origin
            }

            /// Where it points.
            pub fn direction(&self) -> $vector {
                self.direction
            }

            /// The point `t` lengths of the direction along.
            pub fn at(&self, t: $real) -> $vector {
                self.origin + self.direction * t
            }

            /// The axes and the shear that turn this ray into +Z, after Woop, Benthin and Wald, "Watertight
            /// Ray/Triangle Intersection" (2013). Swapping the first two axes keeps a triangle's winding.
            #[inline]
            pub(crate) fn shear(&self) -> ([usize; 3], [$real; 3]) {
                let direction = self.direction.to_array();
                let z = self.direction.abs().max_position();
                let (next, last) = ((z + 1) % 3, (z + 2) % 3);
                let (x, y) = if direction[z] < 0.0 { (last, next) } else { (next, last) };
                ([x, y, z], [direction[x] / direction[z], direction[y] / direction[z], 1.0 / direction[z]])
            }
        }
    };
}

ray!(
    /// A half-line in single precision.
    Ray, Vec3, f32
);
ray!(
    /// A half-line in double precision.
    DRay, DVec3, f64
);
