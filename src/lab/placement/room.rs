//! A room to furnish.

use super::Role;
use super::footprint::{Area, Footprint, Pose};
use super::rule::Rule;
use super::wish::Wish;
use crate::Mesh;
use crate::geometry::planar::Region;
use crate::lab::navmesh::{Agent, FloorPlan, Obstacle};
use glam::{DVec2, DVec3};

/// A floor plan with doors, and the objects to put in it. The manual describes the file.
#[derive(Clone, Debug)]
pub struct Room {
    /// The room file and its meshes.
    pub(crate) inputs: crate::base::files::Inputs,
    pub(super) floor: Area,
    pub(crate) height: f64,
    pub(crate) agent: Agent,
    pub(crate) doors: Vec<Opening>,
    pub(crate) windows: Vec<Window>,
    pub(super) keep_clear: Vec<KeepClear>,
    pub(super) zones: Vec<Area>,
    pub(crate) objects: Vec<Object>,
    pub(super) wishes: Vec<Wish>,
    pub(super) warnings: Vec<String>,
}

/// A stretch of wall.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Opening {
    pub at: DVec2,
    pub width: f64,
    /// A unit vector into the room.
    pub inward: DVec2,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Window {
    pub opening: Opening,
    /// Of its sill and its top.
    pub heights: [f64; 2],
}

/// A door's swing, the space before a window, or an area to avoid.
#[derive(Clone, Copy, Debug)]
pub(super) struct KeepClear {
    pub print: Footprint,
    pub heights: [f64; 2],
    /// What standing in it would break.
    pub rule: Rule,
}

/// Other objects and zones are named by their index.
#[derive(Clone, Debug)]
pub(crate) struct Object {
    pub id: String,
    pub size: DVec3,
    pub role: Role,
    pub zone: Option<usize>,
    pub against_wall: bool,
    pub on: Option<usize>,
    pub near: Option<usize>,
    pub within: f64,
    pub facing: Option<usize>,
    pub pinned: Option<Pose>,
    pub mesh: Option<Mesh>,
    /// Whether its id says that it is a bed.
    pub is_bed: bool,
    /// What it is a seat for looking at, and the seats that look at it.
    pub watches: Option<usize>,
    pub viewers: Vec<usize>,
    /// The objects whose rules name this one.
    pub followers: Vec<usize>,
    /// Those of the room's that it is in.
    pub wishes: Vec<usize>,
}

impl Object {
    /// The objects that its rules name.
    pub fn partners(&self) -> impl Iterator<Item = usize> + use<> {
        [self.on, self.near, self.facing].into_iter().flatten()
    }

    pub fn stands(&self) -> bool {
        self.role == Role::FurnitureFloor
    }

    pub fn is_rug(&self) -> bool {
        self.role == Role::Rug
    }

    pub fn rests(&self) -> bool {
        self.on.is_some() || self.role == Role::DecorationSurface
    }
}

impl Room {
    /// One sentence for each mesh that could not be read.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    pub(crate) fn plan(&self) -> &Region {
        &self.floor.region
    }

    /// The outline and heights of each area to avoid.
    pub(crate) fn avoided(&self) -> impl Iterator<Item = ([DVec2; 4], [f64; 2])> + '_ {
        self.keep_clear.iter().filter(|area| area.rule == Rule::Avoid).map(|area| (area.print.corners(), area.heights))
    }

    /// The floor with these objects on it, for walking.
    pub(crate) fn floor_plan(&self, poses: &[Option<Pose>]) -> FloorPlan {
        let obstacle = |(object, pose): (&Object, &Option<Pose>)| {
            pose.filter(|_| !object.is_rug()).map(|pose| Obstacle {
                outline: pose.footprint(object.size).outline(),
                bottom: pose.center.y - object.size.y / 2.0 + 1e-6,
            })
        };
        FloorPlan {
            zones: vec![self.plan().clone()],
            obstacles: self.objects.iter().zip(poses).filter_map(obstacle).collect(),
            agent: self.agent,
        }
    }

    /// A pose from a drag, pushed out of any wall that it cuts, and drawn to the nearest if it belongs against one.
    pub(crate) fn nudged_inside(&self, index: usize, mut pose: Pose) -> Pose {
        let size = self.objects[index].size;
        let home = self.objects[index].against_wall.then(|| self.floor.nearest_wall(pose.footprint(size).center));
        pose.front = home.map_or(pose.front, |wall| wall.front);
        for wall in &self.floor.walls {
            let print = pose.footprint(size);
            if home == Some(wall) || print.separation(wall) < 0.0 {
                pose.center += crate::geometry::planar::lifted(
                    wall.front * (print.reach(wall.front) - wall.local(print.center).y),
                    0.0,
                );
            }
        }
        pose
    }

    /// Where the agent stands just inside a door.
    pub(crate) fn threshold(&self, door: &Opening) -> DVec2 {
        door.at + door.inward * (self.agent.radius + 0.001)
    }
}
