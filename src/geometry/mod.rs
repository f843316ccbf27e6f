//! Pure geometric primitives and the tests between them.
//!
//! Coordinates are right-handed. Shapes are closed, so touching counts as meeting. The front of a triangle is the
//! side from which its corners run counter-clockwise.

mod aabb;
mod circle;
mod obb;
pub mod planar;
mod polygon;
mod ray;
mod segment;
mod slab;
mod solid;
mod triangle;

pub use aabb::{Aabb, DAabb};
pub use circle::{Circle, CircleHit};
pub use obb::{AxisOverlap, BoxContact, Obb};
pub(crate) use polygon::triangulate;
pub use ray::{DRay, Ray};
pub use segment::segment_distance;
pub(crate) use segment::segment_distance_squared;
pub use slab::Span;
pub(crate) use solid::{Core, Polytope, Working};
pub use solid::{Separation, Solid};
pub(crate) use triangle::Miss;
pub use triangle::{Faces, RayMethod, TriangleHit, centroid};

/// Shapes nearer than this share of their size are touching. It absorbs rounding, and nothing that can be seen.
pub(crate) const TOUCHING: f64 = 1e-9;
