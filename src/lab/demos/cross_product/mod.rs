//! What the cross product is, and three things that it is good for.

mod rider;
mod roundup;
mod segments;
mod vectors;

pub(super) use rider::Rider;
pub(super) use roundup::Roundup;
pub(super) use segments::Segments;
pub(super) use vectors::Vectors;
