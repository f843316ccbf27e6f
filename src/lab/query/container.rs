//! The `container` query: which points and boxes are inside a room or a mesh.

use super::write::{obb_json, region_json};
use super::written::queries;
use crate::geometry::Obb;
use crate::geometry::planar::Region;
use crate::lab::json::{List, Valid, items, parse, within};
use crate::lab::placement::{Container, Surroundings};
use crate::{Error, Result};
use glam::DVec3;
use rayon::prelude::*;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

const MOST_DIRECTIONS: f64 = 64.0;

queries! {
    struct Written {
        floor: Option<Valid<Region>>,
        height: Option<f64>,
        mesh: Option<String>,
        points: Option<List<DVec3>>,
        boxes: Option<List<Obb>>,
        directions: Option<f64>,
    }
}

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
    pub(super) fn read(text: &str, folder: &Path) -> Result<Self> {
        let query: Written = parse(text)?;
        let walls = match (query.floor, query.height, query.mesh) {
            (Some(floor), Some(height), None) => Walls::Room(floor.0, within("height", height, [1e-9, 1e9])?),
            (None, _, Some(mesh)) => Walls::Mesh(folder.join(mesh)),
            _ => return Err(Error::invalid("expected either a `floor` with a `height`, or a `mesh`")),
        };
        let directions = within("directions", query.directions.unwrap_or(4.0), [0.0, MOST_DIRECTIONS])?;
        if directions.fract() != 0.0 {
            return Err(Error::invalid(format!("directions: expected a whole number, not {directions}")));
        }
        Ok(Self { walls, points: items(query.points), boxes: items(query.boxes), directions: directions as usize })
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
