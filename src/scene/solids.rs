//! Faces and wires that a demo adds to the picture.

use crate::base::colour::Ink;
use glam::Vec3;

/// Drawn in depth with the model, and hidden by what is in front.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Solids {
    pub corners: Vec<(Vec3, Ink)>,
    /// Lit triangles, as indices into `corners`.
    pub opaque: Vec<u32>,
    /// Unlit, see-through triangles.
    pub clear: Vec<u32>,
    pub wires: Vec<([Vec3; 2], Ink, f32)>,
}
