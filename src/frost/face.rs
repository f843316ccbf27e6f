//! The two sides of a triangle, each of which has frost of its own.

use crate::base::choice::choice;
use crate::mesh::Surface;
use glam::Vec3;

/// Frost whose normal is turned further away than this cosine is on the far side of a wall, and is not near.
pub(super) const FAR_SIDE: f32 = -0.35;

choice! {
    /// Which side of the faces frost grows on.
    pub enum Sides {
        /// The side that is seen.
        Front = "front",
        /// The other side.
        Back = "back",
        /// Both, passing around open borders.
        Both = "both",
    }
}

/// One side of a triangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Face(u32);

impl Face {
    pub fn new(triangle: u32, front: bool) -> Self {
        Self((triangle << 1) | u32::from(front))
    }

    pub fn triangle(self) -> u32 {
        self.0 >> 1
    }

    pub fn is_front(self) -> bool {
        self.0 & 1 == 1
    }

    #[inline]
    pub fn normal(self, surface: &Surface) -> Vec3 {
        let normal = surface.normals[self.triangle() as usize];
        if self.is_front() { normal } else { -normal }
    }
}

#[inline]
pub(super) fn faces_same_way(a: Vec3, b: Vec3) -> bool {
    a.dot(b) > FAR_SIDE
}
