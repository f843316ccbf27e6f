//! Pure geometric primitives and the tests between them.
//!
//! Coordinates are right-handed. Shapes are closed, so touching counts as meeting. The front of a triangle is the
//! side from which its corners run counter-clockwise.

mod aabb;
mod circle;
mod ray;
mod segment;

pub use aabb::{Aabb, DAabb};
pub use circle::{Circle, CircleHit};
pub use ray::{DRay, Ray};
pub(crate) use segment::segment_distance_squared;
