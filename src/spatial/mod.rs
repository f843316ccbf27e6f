//! Structures that find nearby things quickly.

mod bvh;
mod dynamic;
mod octree;

pub use bvh::{MeshHit, TriangleBvh};
pub use dynamic::{DynamicBvh, Handle};
pub use octree::Octree;
