//! Structures that find nearby things quickly.

mod bvh;
mod dynamic;
mod octree;
mod prefetch;

pub use bvh::{MeshHit, TriangleBvh};
pub use dynamic::{DynamicBvh, Handle};
pub(crate) use octree::Leaves;
pub use octree::Octree;
pub(crate) use prefetch::prefetch;
