//! Geometry in the plane. Which side of a line a point lies on is always decided exactly.

mod convex;
mod corners;
mod gjk;
mod lasso;
mod region;
mod sat;
mod segments;
mod track;

pub use convex::{Contact, Convex, Ring};
pub(crate) use corners::{aabb_collides, left_right_collides, point_in_rect_collides};
pub use gjk::Gjk;
pub use lasso::{Capture, Lasso};
pub use region::Region;
pub use sat::{Sat, Shadow};
pub use segments::{Meeting, Side, meet, side};
pub(crate) use segments::{edges, nearest_on_segment, signed_area, turn};
pub(crate) use track::{Stance, Track};

/// A point of a plan in X and Z, at a height.
#[inline]
pub(crate) fn lifted(point: glam::DVec2, y: f64) -> glam::DVec3 {
    glam::DVec3::new(point.x, y, point.y)
}
