//! Oriented boxes: one pair in detail, and thousands in a dynamic BVH.

mod swarm;
mod two_boxes;

pub(super) use swarm::Swarm;
pub(super) use two_boxes::TwoBoxes;
