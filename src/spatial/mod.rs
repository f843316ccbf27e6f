//! Structures that find nearby things quickly.

mod bvh;
mod dynamic;
mod octree;
mod prefetch;

#[cfg(feature = "render")]
pub(crate) use bvh::FlatNode;
pub use bvh::{MeshHit, TriangleBvh};
pub use dynamic::{DynamicBvh, Handle};
pub use octree::Octree;
pub(crate) use octree::Searches;
pub(crate) use prefetch::prefetch;
