//! The frost's curves, deposits, needles and anchors for other programs, in the mesh file's own coordinates and numbering.

use super::view::{self, Vertex};
use super::{Frost, Piece, Point, Shape};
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

/// One plain needle, which stands off the surface.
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

/// What a [`Deposit`] is a piece of. Its number is the `form` of a PLY file, where 0 is a fern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Form {
    /// A column of hoar, or a barb of rime.
    Crystal = 1,
    /// One length of an icicle.
    Icicle = 2,
    /// From the middle of its contact to its top. Its width is that of the contact.
    Drop = 3,
    /// One of the balls whose union is a thick glaze, from its middle to its top.
    Glaze = 4,
}

/// One straight piece of what stands off the surface.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Deposit {
    /// What it is a piece of.
    pub form: Form,
    /// On the surface, or on another piece.
    pub start: DVec3,
    /// Its other end.
    pub end: DVec3,
    /// At each end.
    pub widths: [f32; 2],
    /// When it appears, from 0 to 1.
    pub birth: f32,
    /// Of the place that it stands on or hangs from.
    pub anchor: Anchor,
}

impl Piece {
    pub fn form(&self) -> Form {
        match self.shape {
            Shape::Column | Shape::Barb => Form::Crystal,
            Shape::Ring => Form::Icicle,
            Shape::Drop | Shape::FrozenDrop => Form::Drop,
            Shape::Glaze => Form::Glaze,
        }
    }
}

impl Vertex<'_> {
    pub fn file_anchor(self) -> Anchor {
        self.frost().file_anchor(self.anchor())
    }
}

impl Frost {
    /// Of the piece with this place among them all.
    pub(crate) fn piece_anchor(&self, index: usize) -> view::Foothold {
        let pieces = self.deposits.as_ref().map_or(&[][..], |deposits| &deposits.pieces);
        let triangle = pieces[index].face.triangle();
        view::Foothold { triangle, weights: self.mesh().surface().weights(triangle, pieces[index].ends[0]) }
    }

    pub(crate) fn file_anchor(&self, view::Foothold { triangle, weights }: view::Foothold) -> Anchor {
        let surface = self.mesh().surface();
        let numbering = &surface.host.numbering;
        let [a, b, c] = surface.uvs.get(triangle as usize).copied().unwrap_or_default();
        let uv = a * weights.x + b * weights.y + c * weights.z;
        Anchor {
            triangle: numbering.triangle(triangle),
            weights: numbering.as_wound(triangle, weights.to_array()).into(),
            uv: if uv.is_finite() { uv } else { Vec2::ZERO },
        }
    }

    /// The crystals, icicles and drops that are kept one by one, as large as they have grown.
    pub fn deposits(&self) -> impl Iterator<Item = Deposit> + '_ {
        let frame = self.mesh().frame();
        self.pieces().map(move |(index, piece)| Deposit {
            form: piece.form(),
            start: frame.source(piece.ends[0]),
            end: frame.source(piece.ends[1]),
            widths: piece.widths.map(|width| width * frame.unit as f32),
            birth: piece.life.birth,
            anchor: self.file_anchor(self.piece_anchor(index)),
        })
    }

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
