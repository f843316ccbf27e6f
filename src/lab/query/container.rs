//! The `container` query: which points and boxes are inside a room or a mesh.

use super::Query;
use super::read::{MOST_POINTS, obb};
use super::write::{obb_json, region_json};
use crate::Result;
use crate::base::json::Field;
use crate::geometry::Obb;
use crate::geometry::planar::Region;
use crate::lab::placement::{Container, Surroundings};
use glam::DVec3;
use rayon::prelude::*;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

pub(super) const KEYS: &str = "floor height mesh points boxes directions";
const MOST_DIRECTIONS: f64 = 64.0;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Walls {
    /// With its height.
    Room(Region, f64),
    Mesh(PathBuf),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Containment {
    pub walls: Walls,
    pub points: Vec<DVec3>,
    pub boxes: Vec<Obb>,
    /// How many level rays are cast from each point.
    pub directions: usize,
}

impl Containment {
    pub(super) fn read(query: &Field, folder: &Path) -> Result<Query> {
        let walls = match (query.find("floor"), query.find("mesh")) {
            (Some(floor), None) => Walls::Room(floor.region()?, query.get("height")?.within(1e-9, 1e9)?),
            (None, Some(mesh)) => Walls::Mesh(folder.join(mesh.text()?)),
            _ => return Err(query.fault("expected either a `floor` with a `height`, or a `mesh`")),
        };
        let directions = |count: &Field| count.within(0.0, MOST_DIRECTIONS).and_then(|_| count.whole());
        Ok(Query::Container(Self {
            walls,
            points: query.optional("points", |list| list.list(MOST_POINTS, Field::point3))?.unwrap_or_default(),
            boxes: query.optional("boxes", |list| list.list(MOST_POINTS, obb))?.unwrap_or_default(),
            directions: query.optional("directions", directions)?.unwrap_or(4) as usize,
        }))
    }

    pub(super) fn answer(&self, container: &Container) -> Value {
        let around: Vec<Surroundings> =
            self.points.par_iter().map(|&point| container.surroundings(point, self.directions)).collect();
        let distances = |found: &Surroundings| found.walls.iter().map(|wall| wall.1).collect::<Vec<_>>();
        json!({
            "inside": self.points.par_iter().map(|&point| container.contains(point)).collect::<Vec<_>>(),
            "floors": around.iter().map(|found| found.floor).collect::<Vec<_>>(),
            "ceilings": around.iter().map(|found| found.ceiling).collect::<Vec<_>>(),
            "walls": around.iter().map(distances).collect::<Vec<_>>(),
            "holds": self.boxes.par_iter().map(|shape| container.holds(shape)).collect::<Vec<_>>(),
        })
    }

    pub(super) fn to_json(&self) -> Value {
        let boxes: Vec<Value> = self.boxes.iter().map(obb_json).collect();
        let mut query =
            json!({"kind": "container", "points": self.points, "boxes": boxes, "directions": self.directions});
        match &self.walls {
            Walls::Room(plan, height) => {
                query["floor"] = region_json(plan);
                query["height"] = json!(height);
            }
            Walls::Mesh(path) => query["mesh"] = json!(path.to_string_lossy()),
        }
        query
    }
}
