//! Structures that find nearby things quickly.

mod boxes;
mod bvh;
mod dynamic;
mod octree;
mod prefetch;

pub(crate) use boxes::BoxTree;
#[cfg(feature = "render")]
pub(crate) use boxes::FlatNode;
pub use bvh::{MeshHit, TriangleBvh};
pub use dynamic::{DynamicBvh, Handle};
pub use octree::Octree;
pub(crate) use octree::{Bucket, Searches};
pub(crate) use prefetch::{prefetch, prefetch_at};
