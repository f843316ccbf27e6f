//! Two boxes or other solids in detail, and thousands of boxes in a dynamic BVH.

mod swarm;
mod two_boxes;
mod two_solids;
mod wireframe;

pub(super) use swarm::Swarm;
pub(super) use two_boxes::TwoBoxes;
pub(super) use two_solids::TwoSolids;
pub(super) use wireframe::draw_solid;
