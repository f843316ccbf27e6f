//! The frost's curves, needles and anchors for other programs, in the mesh file's own coordinates and numbering.

use super::view::{self, Vertex};
use super::{Frost, Point};
use glam::{DVec3, Vec2, Vec3};

/// Where a point of frost is fixed to the mesh. A program that bends the mesh can move the frost by it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Anchor {
    /// Counted from 0 in the order of the mesh's file, in which a polygon of n corners is n − 2 triangles.
    pub triangle: u32,
    /// Barycentric, for the triangle's corners in the file's order.
    pub weights: Vec3,
    /// In the mesh's first set, with V running upward. Zero where it has none.
    pub uv: Vec2,
}

/// One needle of hoar, which stands off the surface.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Needle {
    /// On the surface.
    pub root: DVec3,
    /// Its sharp end.
    pub tip: DVec3,
    /// At the root.
    pub width: f32,
    /// When it appears, from 0 to 1.
    pub birth: f32,
    /// Of the root.
    pub anchor: Anchor,
}

impl Vertex<'_> {
    pub fn file_anchor(self) -> Anchor {
        let view::Foothold { triangle, weights } = self.anchor();
        let surface = self.frost().mesh().surface();
        let numbering = &surface.host.numbering;
        let [a, b, c] = surface.uvs.get(triangle as usize).copied().unwrap_or_default();
        let uv = a * weights.x + b * weights.y + c * weights.z;
        Anchor {
            triangle: numbering.triangle(triangle),
            weights: numbering.as_wound(triangle, weights.to_array()).into(),
            uv: if uv.is_finite() { uv } else { Vec2::ZERO },
        }
    }
}

impl Frost {
    /// One polyline a branch, or more where a branch has melted through. Each starts at a point of its parent.
    pub fn polylines(&self) -> Vec<Vec<Point>> {
        let curves = self.curves();
        curves.iter().map(|curve| (0..curve.len()).map(|order| curve.at(order).to_point()).collect()).collect()
    }

    /// The needles. There are none unless [`Settings::hoar`](crate::Settings::hoar) is over 0.
    pub fn hoar(&self) -> Vec<Needle> {
        let frame = self.mesh().frame();
        let mut needles = Vec::new();
        for needle in self.needles() {
            needles.push(Needle {
                root: frame.source(needle.ends[0]),
                tip: frame.source(needle.ends[1]),
                width: needle.width * frame.unit as f32,
                birth: needle.birth,
                anchor: self.vertex(needle.point as usize).file_anchor(),
            });
        }
        needles
    }

    /// One for each of [`Frost::points`], in the same order.
    pub fn anchors(&self) -> impl ExactSizeIterator<Item = Anchor> + '_ {
        self.vertices().map(Vertex::file_anchor)
    }
}
