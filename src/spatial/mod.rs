//! Structures that find nearby things quickly.

mod bvh;
mod octree;

pub use bvh::{MeshHit, TriangleBvh};
pub use octree::Octree;
