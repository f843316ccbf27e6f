//! Where an object stands, and the rectangle that it covers.

use crate::geometry::Obb;
use crate::geometry::planar::{Convex, Region, lifted, nearest_on_segment};
use glam::{DMat3, DVec2, DVec3, Vec2Swizzles, Vec3Swizzles};

/// Things that overlap by less than this many metres only touch.
pub(super) const SLACK: f64 = 1e-7;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pose {
    pub center: DVec3,
    /// A unit vector in X and Z.
    pub front: DVec2,
}

impl Pose {
    pub fn new(center: DVec3, yaw: f64) -> Self {
        Self { center, front: libm::sincos(yaw.to_radians()).into() }
    }

    /// In degrees about Y, from 0 up to 360.
    pub fn yaw(&self) -> f64 {
        let degrees = libm::atan2(self.front.x, self.front.y).to_degrees();
        ((degrees * 1e6).round() / 1e6).rem_euclid(360.0) + 0.0
    }

    pub fn shape(&self, size: DVec3) -> Obb {
        Obb {
            center: self.center,
            half: size / 2.0,
            axes: DMat3::from_cols(lifted(-self.front.perp(), 0.0), DVec3::Y, lifted(self.front, 0.0)),
        }
    }

    pub(super) fn footprint(&self, size: DVec3) -> Footprint {
        Footprint { center: self.center.xz(), front: self.front, half: size.xz() / 2.0 }
    }
}

/// A rectangle of the plan.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Footprint {
    pub center: DVec2,
    pub front: DVec2,
    /// Half its width and half its depth.
    pub half: DVec2,
}

impl Footprint {
    /// A rectangle that reaches `half_depth` each way from a segment.
    pub fn along([a, b]: [DVec2; 2], half_depth: f64) -> Self {
        Self {
            center: a.midpoint(b),
            front: (b - a).perp().normalize_or(DVec2::Y),
            half: DVec2::new(a.distance(b) / 2.0, half_depth),
        }
    }

    #[inline]
    pub fn side(&self) -> DVec2 {
        -self.front.perp()
    }

    /// A point as distances to the side and to the front.
    #[inline]
    pub fn local(&self, point: DVec2) -> DVec2 {
        DVec2::new((point - self.center).dot(self.side()), (point - self.center).dot(self.front))
    }

    #[inline]
    pub fn at(&self, local: DVec2) -> DVec2 {
        self.center + self.side() * local.x + self.front * local.y
    }

    /// Counter-clockwise, from the two at the back.
    #[inline]
    pub fn corners(&self) -> [DVec2; 4] {
        [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|signs| self.at(DVec2::from(signs) * self.half))
    }

    pub fn outline(&self) -> Convex {
        Convex::hull(&self.corners())
    }

    /// The strip in front of it, `depth` deep.
    pub fn forecourt(&self, depth: f64) -> Self {
        Self { center: self.at(DVec2::Y * (self.half.y + depth / 2.0)), half: self.half.with_y(depth / 2.0), ..*self }
    }

    /// Half its length along a unit axis.
    #[inline]
    pub fn reach(&self, axis: DVec2) -> f64 {
        self.half.x * self.side().dot(axis).abs() + self.half.y * self.front.dot(axis).abs()
    }

    /// The widest gap on any of the four axes; below 0, how deeply they overlap.
    #[inline]
    pub fn separation(&self, other: &Self) -> f64 {
        let (along, across) = (self.front.dot(other.front).abs(), self.front.perp_dot(other.front).abs());
        let gaps = |own: &Self, other: &Self| {
            own.local(other.center).abs() - own.half - other.half * along - other.half.yx() * across
        };
        gaps(self, other).max(gaps(other, self)).max_element()
    }

    pub fn distance(&self, other: &Self) -> f64 {
        let nearest = |own: &Self, other: &Self| {
            other
                .corners()
                .into_iter()
                .map(|corner| (own.local(corner).abs() - own.half).max(DVec2::ZERO).length())
                .fold(f64::MAX, f64::min)
        };
        if self.separation(other) <= 0.0 { 0.0 } else { nearest(self, other).min(nearest(other, self)) }
    }

    pub fn covers(&self, other: &Self) -> bool {
        other.corners().into_iter().all(|corner| (self.local(corner).abs() - self.half).max_element() <= SLACK)
    }
}

/// A region, with its edges ready for testing against rectangles.
#[derive(Clone, Debug)]
pub(super) struct Area {
    pub region: Region,
    /// Each faces into the region.
    pub walls: Vec<Footprint>,
}

impl Area {
    pub fn new(region: Region) -> Self {
        Self { walls: region.edges().map(|edge| Footprint::along(edge, 0.0)).collect(), region }
    }

    pub fn holds(&self, print: &Footprint) -> bool {
        self.walls.iter().all(|wall| print.separation(wall) >= -SLACK) && self.region.contains(print.center)
    }

    pub fn nearest_wall(&self, point: DVec2) -> &Footprint {
        let distance = |wall: &Footprint| {
            nearest_on_segment([wall.at(-wall.half), wall.at(wall.half)], point).distance_squared(point).to_bits()
        };
        self.walls.iter().min_by_key(|wall| distance(wall)).unwrap_or(&self.walls[0])
    }
}
