//! How an object stands in its scene. Only its deposits know of this, so its ferns stay as they are when it is moved.

use crate::mesh::Instances;
use glam::Quat;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Surroundings {
    /// From the scene's axes, which gravity and the wind are in, to the object's.
    pub turn: Quat,
    /// Those that can shelter it, at rest and in its local coordinates.
    pub neighbours: Instances,
    /// Whether nothing in the scene reaches lower, so that it may be standing on a ground that is not there.
    pub is_lowest: bool,
}
