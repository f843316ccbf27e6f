//! From faces as they were read to a surface that frost can walk on.

pub(super) mod cracks;
pub(super) mod orient;
pub(super) mod topology;
pub(super) mod weld;
