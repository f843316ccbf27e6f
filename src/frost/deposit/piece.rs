//! One crystal, drop or length of an icicle, and what time and a pose do to it. `lib/piece.wgsl` has the same rules.

use crate::frost::Face;
use crate::mesh::rig::Strain;
use crate::mesh::{Pose, Surface};
use glam::Vec3;

/// A moment that the timeline does not reach.
pub(crate) const NEVER: f32 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    /// A blunt column of hoar.
    Column,
    /// A barb of rime, which widens into the wind.
    Barb,
    /// A round length of an icicle.
    Ring,
    /// From the middle of its contact to its top. Its width is that of the contact.
    Drop,
    FrozenDrop,
    /// A ball of clear ice about its start. Many of them make a shell.
    Glaze,
}

impl Shape {
    pub fn is_crystal(self) -> bool {
        matches!(self, Self::Column | Self::Barb)
    }

    pub fn is_drop(self) -> bool {
        matches!(self, Self::Drop | Self::FrozenDrop)
    }
}

/// Shares of the timeline.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Life {
    pub birth: f32,
    /// When it has its full size.
    pub ripe: f32,
    /// When a drop merges into another, or runs on.
    pub gone: f32,
    /// The value of `melt` at which it has melted.
    pub death: f32,
}

impl Life {
    /// From 0 to 1.
    pub fn grown(&self, playhead: f32) -> f32 {
        if playhead >= self.ripe { 1.0 } else { ((playhead - self.birth) / (self.ripe - self.birth)).max(0.0) }
    }

    pub fn is_there(&self, playhead: f32, melt: f32) -> bool {
        self.birth < playhead && playhead < self.gone && melt < self.death
    }
}

/// In local coordinates.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Piece {
    pub shape: Shape,
    pub ends: [Vec3; 2],
    pub widths: [f32; 2],
    /// The face that its tuft or its icicle stands on, and the normal there.
    pub face: Face,
    pub normal: Vec3,
    /// How many places before it the piece is that it grows from, or 0 if it grows from the model. Those that grow from one
    /// piece are in the order of their places along it.
    pub parent: u16,
    pub life: Life,
}

impl Piece {
    pub fn length(&self) -> f32 {
        self.ends[0].distance(self.ends[1])
    }

    /// As large as it is at a moment.
    pub fn at(mut self, playhead: f32) -> Self {
        let grown = self.life.grown(playhead);
        if grown == 1.0 {
            return self;
        }
        let [start, end] = self.ends;
        if self.shape == Shape::Ring {
            // An icicle gains as much all along, so its tip stays sharp.
            let lacking = self.widths[0] * (1.0 - grown);
            self.widths = self.widths.map(|width| (width - lacking).max(0.0));
        } else {
            self.ends[1] = start + (end - start) * grown;
            self.widths = self.widths.map(|width| width * if self.shape.is_crystal() { grown.sqrt() } else { grown });
        }
        self
    }

    /// Its start, as weights in the plane of its triangle and a height along its normal.
    pub fn footing(&self, surface: &Surface) -> (Vec3, f32) {
        const LEAST_RISE: f32 = 0.1;
        let face = self.face.normal(surface);
        let over = (self.ends[0] - surface.corners(self.face.triangle())[0]).dot(face);
        let height = over / self.normal.dot(face).max(LEAST_RISE);
        (surface.free_weights(self.face.triangle(), self.ends[0] - self.normal * height), height)
    }

    /// It turns with its triangle, and is scaled by the least that the triangle is.
    pub fn posed(self, pose: &Pose) -> Self {
        let Strain { turn, least, .. } = pose.strains[self.face.triangle() as usize];
        let (weights, height) = self.footing(pose.mesh().surface());
        let [a, b, c] = pose.corners(self.face.triangle());
        let normal = turn * self.normal;
        let start = a + (b - a) * weights.y + (c - a) * weights.z + normal * (height * least);
        let ends = [start, start + turn * (self.ends[1] - self.ends[0]) * least];
        Self { ends, normal, widths: self.widths.map(|width| width * least), ..self }
    }
}
