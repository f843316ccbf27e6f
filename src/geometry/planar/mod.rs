//! Geometry in the plane. Which side of a line a point lies on is always decided exactly.

mod convex;
mod corners;
mod gjk;
mod lasso;
mod region;
mod sat;
mod segments;
mod track;

use glam::{DVec2, DVec3};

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
pub(crate) fn lifted(point: DVec2, y: f64) -> DVec3 {
    DVec3::new(point.x, y, point.y)
}

/// Cuts a convex polygon down to where a linear function is not below 0.
#[inline]
pub(crate) fn clip(polygon: &mut Vec<DVec3>, spare: &mut Vec<DVec3>, inside: impl Fn(DVec3) -> f64) {
    if polygon.iter().all(|&corner| inside(corner) >= 0.0) {
        return;
    }
    spare.clear();
    let (mut from, mut here) = (polygon[0], inside(polygon[0]));
    for &to in polygon[1..].iter().chain(&polygon[..1]) {
        let there = inside(to);
        if here >= 0.0 {
            spare.push(from);
        }
        if (here >= 0.0) != (there >= 0.0) {
            spare.push(from.lerp(to, here / (here - there)));
        }
        (from, here) = (to, there);
    }
    std::mem::swap(polygon, spare);
}
