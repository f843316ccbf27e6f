//! The space that things go in: its floor, ceiling and walls, and the heights that suit each kind of thing.

use crate::base::choice::choice;
use crate::geometry::planar::{Convex, Region, lifted};
use crate::geometry::{Aabb, DAabb, DRay, Faces, Obb, TOUCHING};
use crate::{Error, Mesh, Result};
use glam::{DVec2, DVec3, Vec3Swizzles};
use std::ops::ControlFlow::{Break, Continue};

choice! {
    /// What an object is for, which decides how high it may be.
    pub enum Role {
        /// Stands on the floor.
        FurnitureFloor = "furniture_floor",
        /// Rests on another object.
        DecorationSurface = "decoration_surface",
        /// Floats between 30% and 90% of the room's height.
        DecorationFloating = "decoration_floating",
        /// Hangs in the top 30%.
        DecorationHanging = "decoration_hanging",
        /// In the upper half.
        Lighting = "lighting",
        /// At any height.
        Other = "other",
        /// Lies on the floor, under furniture, and is walked over.
        Rug = "rug",
    }
}

impl Role {
    /// The lowest and highest that any part of such an object may be.
    pub fn band(self, floor: f64, ceiling: f64) -> [f64; 2] {
        let shares = match self {
            Self::DecorationFloating => [0.3, 0.9],
            Self::DecorationHanging => [0.7, 1.0],
            Self::Lighting => [0.5, 1.0],
            Self::FurnitureFloor | Self::DecorationSurface | Self::Other | Self::Rug => [0.0, 1.0],
        };
        shares.map(|share| floor + (ceiling - floor) * share)
    }

    /// The lowest and highest centre for such an object of this height; `None` if it is too tall for its band.
    pub fn center_heights(self, floor: f64, ceiling: f64, height: f64) -> Option<[f64; 2]> {
        let [bottom, top] = self.band(floor, ceiling);
        let (low, high) = (bottom + height / 2.0, top - height / 2.0);
        (low <= high + TOUCHING * height)
            .then_some([low, if matches!(self, Self::FurnitureFloor | Self::Rug) { low } else { high.max(low) }])
    }
}

/// A room, or the inside of a mesh.
#[derive(Clone, Debug)]
pub struct Container(Walls);

#[derive(Clone, Debug)]
enum Walls {
    Room { plan: Region, floor: f64, ceiling: f64 },
    Mesh(Mesh),
}

/// What rays from a point find.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Surroundings {
    /// The height of the first surface straight down.
    pub floor: Option<f64>,
    /// The height of the first surface straight up.
    pub ceiling: Option<f64>,
    /// Each level direction that was tried, and how far the wall is that way.
    pub walls: Vec<(DVec3, Option<f64>)>,
}

impl Container {
    /// A room with upright walls. The plan is in X and Z.
    pub fn room(plan: Region, floor: f64, ceiling: f64) -> Result<Self> {
        if !(floor.is_finite() && ceiling.is_finite() && floor < ceiling) {
            return Err(Error::invalid("the ceiling must be above the floor"));
        }
        Ok(Self(Walls::Room { plan, floor, ceiling }))
    }

    /// The inside of a mesh.
    pub fn mesh(mesh: &Mesh) -> Self {
        Self(Walls::Mesh(mesh.clone()))
    }

    /// The box around it.
    pub fn bounds(&self) -> DAabb {
        match &self.0 {
            Walls::Room { plan, floor, ceiling } => {
                DAabb::of(plan.bounds().into_iter().zip([floor, ceiling]).map(|(at, &y)| lifted(at, y)))
            }
            Walls::Mesh(mesh) => mesh.info().bounds,
        }
    }

    /// The `t` at which a ray first meets the floor, the ceiling or a wall.
    pub fn cast(&self, ray: &DRay) -> Option<f64> {
        match &self.0 {
            Walls::Mesh(mesh) => mesh.cast(ray).map(|hit| hit.t),
            Walls::Room { plan, floor, ceiling } => {
                let levels = [floor, ceiling].map(|y| (y - ray.origin.y) / ray.direction.y);
                let levels = levels.into_iter().filter(|&t| t >= 0.0 && t.is_finite() && plan.contains(ray.at(t).xz()));
                let wall = |[a, b]: [DVec2; 2]| {
                    [lifted(a, *floor), lifted(b, *floor), lifted(b, *ceiling), lifted(a, *ceiling)]
                };
                plan.edges()
                    .filter_map(|edge| ray.hit_polygon(&wall(edge), Faces::Both))
                    .chain(levels)
                    .min_by(f64::total_cmp)
            }
        }
    }

    /// Casts rays down, up, and in `directions` evenly spaced level ones.
    pub fn surroundings(&self, origin: DVec3, directions: usize) -> Surroundings {
        let cast = |direction: DVec3| self.cast(&DRay::new(origin, direction).ok()?);
        let level =
            |index: usize| lifted(DVec2::from_angle(index as f64 / directions as f64 * std::f64::consts::TAU), 0.0);
        Surroundings {
            floor: cast(DVec3::NEG_Y).map(|t| origin.y - t),
            ceiling: cast(DVec3::Y).map(|t| origin.y + t),
            walls: (0..directions).map(level).map(|direction| (direction, cast(direction))).collect(),
        }
    }

    /// Whether a point is inside.
    pub fn contains(&self, point: DVec3) -> bool {
        match &self.0 {
            Walls::Room { plan, floor, ceiling } => (*floor..=*ceiling).contains(&point.y) && plan.contains(point.xz()),
            Walls::Mesh(mesh) => mesh.contains(point),
        }
    }

    /// Whether a whole box is inside. It may touch the walls.
    pub fn holds(&self, shape: &Obb) -> bool {
        let bounds = shape.bounds();
        match &self.0 {
            Walls::Room { plan, floor, ceiling } => {
                let slack = TOUCHING * (ceiling - floor);
                bounds.min.y >= floor - slack
                    && bounds.max.y <= ceiling + slack
                    && plan.holds(&Convex::hull(&shape.corners().map(DVec3::xz)))
            }
            Walls::Mesh(mesh) => {
                let frame = mesh.frame();
                let cuts = |_, corners: [glam::Vec3; 3]| {
                    if shape.is_cut_by(corners.map(|c| frame.source(c))) { Break(()) } else { Continue(()) }
                };
                let region = Aabb::of([bounds.min, bounds.max].map(|corner| frame.local(corner)));
                mesh.contains(shape.center) && mesh.surface().bvh.overlapping(region, cuts).is_continue()
            }
        }
    }
}
