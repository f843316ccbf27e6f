//! The queries about walking: `paths`, `nearest_walkable` and `blocks`.

use super::Query;
use super::read::{MOST_POINTS, shape};
use super::write::{region_json, shape_json};
use crate::Result;
use crate::base::json::Field;
use crate::geometry::planar::{Region, lifted};
use crate::lab::navmesh::{Agent, FloorPlan, NavMesh, Obstacle, Search, Voxels};
use crate::scene::camera::Up;
use glam::{DVec2, DVec3, Vec3Swizzles};
use rayon::prelude::*;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

const MOST_PAIRS: usize = 1_000_000;
const MOST_ZONES: usize = 100_000;
const MOST_OBSTACLES: usize = 100_000;
const MOST_WAYPOINTS: usize = 1000;
const LARGEST_AGENT: f64 = 1e9;
pub(super) const PATHS_KEYS: &str = "pairs method floor level up radius height climb slope cell_size cell_height";
pub(super) const NEAREST_KEYS: &str = "points floor level up radius height climb slope cell_size cell_height";
pub(super) const BLOCKS_KEYS: &str = "floor obstacles object waypoints radius height suggest";

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Ground {
    Floor(Vec<Region>),
    Level(PathBuf, Voxels, Up),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Paths {
    pub ground: Ground,
    pub agent: Agent,
    pub pairs: Vec<[DVec3; 2]>,
    pub search: Search,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Nearest {
    pub ground: Ground,
    pub agent: Agent,
    pub points: Vec<DVec3>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Blocking {
    pub plan: FloorPlan,
    pub object: Obstacle,
    pub waypoints: Vec<DVec2>,
    /// Whether to look for the nearest valid place, which takes far longer.
    pub suggests: bool,
}

fn size_or(query: &Field, key: &str, usual: f64, most: f64) -> Result<f64> {
    Ok(query.optional(key, |value| value.within(0.0, most))?.unwrap_or(usual))
}

fn agent(query: &Field) -> Result<Agent> {
    let usual = Agent::default();
    Ok(Agent {
        radius: size_or(query, "radius", usual.radius, LARGEST_AGENT)?,
        height: size_or(query, "height", usual.height, LARGEST_AGENT)?,
        climb: size_or(query, "climb", usual.climb, LARGEST_AGENT)?,
        slope: size_or(query, "slope", usual.slope, 89.9)?,
    })
}

impl Ground {
    fn read(query: &Field, folder: &Path) -> Result<Self> {
        match (query.find("floor"), query.find("level")) {
            (Some(floor), None) => Ok(Self::Floor(floor.list(MOST_ZONES, Field::region)?)),
            (None, Some(level)) => {
                let voxels = Voxels {
                    cell_size: size_or(query, "cell_size", Voxels::default().cell_size, LARGEST_AGENT)?,
                    cell_height: size_or(query, "cell_height", Voxels::default().cell_height, LARGEST_AGENT)?,
                };
                let up = query.optional("up", |up| up.one_of(Up::NAMES, Up::ALL))?.unwrap_or(Up::Y);
                Ok(Self::Level(folder.join(level.text()?), voxels, up))
            }
            _ => Err(query.fault("expected either a `floor` or a `level`")),
        }
    }

    /// A point has two numbers on a floor, and three on a level.
    pub fn read_point(&self, point: &Field) -> Result<DVec3> {
        if matches!(self, Self::Floor(_)) { point.point2().map(|at| lifted(at, 0.0)) } else { point.point3() }
    }

    fn point_json(&self, point: DVec3) -> Value {
        if matches!(self, Self::Floor(_)) { json!(point.xz()) } else { json!(point) }
    }

    /// Adds itself and the agent to a query.
    fn added_to(&self, mut query: Value, agent: Agent) -> Value {
        query["radius"] = json!(agent.radius);
        match self {
            Self::Floor(zones) => query["floor"] = zones.iter().map(region_json).collect(),
            Self::Level(level, voxels, up) => {
                query["level"] = json!(level.to_string_lossy());
                query["up"] = json!(up.name());
                for (key, value) in [("height", agent.height), ("climb", agent.climb), ("slope", agent.slope)] {
                    query[key] = json!(value);
                }
                if *voxels != Voxels::default() {
                    query["cell_size"] = json!(voxels.cell_size);
                    query["cell_height"] = json!(voxels.cell_height);
                }
            }
        }
        query
    }
}

impl Paths {
    pub(super) fn read(query: &Field, folder: &Path) -> Result<Query> {
        let ground = Ground::read(query, folder)?;
        Ok(Query::Paths(Self {
            agent: agent(query)?,
            pairs: query.get("pairs")?.list(MOST_PAIRS, |pair| pair.fixed("points", |end| ground.read_point(end)))?,
            search: query.optional("method", |name| name.one_of(Search::NAMES, Search::ALL))?.unwrap_or_default(),
            ground,
        }))
    }

    pub(super) fn answer(&self, navmesh: &NavMesh) -> Value {
        let route = |&[from, to]: &[DVec3; 2]| {
            navmesh.path_with(from, to, self.search).ok_or_else(|| navmesh.why_not(from, to))
        };
        let [mut lengths, mut paths, mut reasons, mut nearest] = [const { Vec::new() }; 4];
        for found in self.pairs.par_iter().map(route).collect::<Vec<_>>() {
            let (path, no_way) = (found.as_ref().ok(), found.as_ref().err());
            lengths.push(json!(path.map(|path| path.length)));
            paths.push(
                path.map_or(Value::Null, |path| path.points.iter().map(|&at| self.ground.point_json(at)).collect()),
            );
            reasons.push(json!(no_way.map(|no_way| no_way.reason.name())));
            nearest.push(json!(no_way.and_then(|no_way| no_way.nearest).map(|at| self.ground.point_json(at))));
        }
        json!({"lengths": lengths, "paths": paths, "reasons": reasons, "nearest": nearest})
    }

    /// The points of a path that another engine found.
    pub fn points_of(&self, path: &Field) -> Option<Vec<DVec3>> {
        path.list(MOST_POINTS, |point| self.ground.read_point(point)).ok()
    }

    pub(super) fn length_of(&self, path: &Field) -> Option<f64> {
        let up = if let Ground::Level(.., up) = self.ground { up } else { Up::Y };
        Some(self.points_of(path)?.windows(2).map(|ends| up.upright(ends[1] - ends[0]).xz().length()).sum())
    }

    pub(super) fn to_json(&self) -> Value {
        let pairs: Vec<_> = self.pairs.iter().map(|pair| pair.map(|end| self.ground.point_json(end))).collect();
        self.ground.added_to(json!({"kind": "paths", "method": self.search.name(), "pairs": pairs}), self.agent)
    }
}

impl Nearest {
    pub(super) fn read(query: &Field, folder: &Path) -> Result<Query> {
        let ground = Ground::read(query, folder)?;
        let points = query.get("points")?.list(MOST_POINTS, |point| ground.read_point(point))?;
        Ok(Query::Nearest(Self { agent: agent(query)?, points, ground }))
    }

    pub(super) fn answer(&self, navmesh: &NavMesh) -> Value {
        let nearest = |&point: &DVec3| navmesh.nearest_walkable(point).map(|at| self.ground.point_json(at));
        json!({
            "walkable": self.points.par_iter().map(|&point| navmesh.is_walkable(point)).collect::<Vec<_>>(),
            "nearest": self.points.par_iter().map(nearest).collect::<Vec<_>>(),
        })
    }

    pub(super) fn to_json(&self) -> Value {
        let points: Vec<_> = self.points.iter().map(|&point| self.ground.point_json(point)).collect();
        self.ground.added_to(json!({"kind": "nearest_walkable", "points": points}), self.agent)
    }
}

impl Blocking {
    pub(super) fn read(query: &Field, _: &Path) -> Result<Query> {
        let obstacle = |field: &Field| {
            Ok(Obstacle { outline: shape(field)?, bottom: field.optional("bottom", Field::number)?.unwrap_or(0.0) })
        };
        let mut plan = FloorPlan::new(query.get("floor")?.list(MOST_ZONES, Field::region)?, agent(query)?);
        plan.obstacles = query.optional("obstacles", |list| list.list(MOST_OBSTACLES, obstacle))?.unwrap_or_default();
        Ok(Query::Blocks(Self {
            plan,
            object: obstacle(&query.get("object")?)?,
            waypoints: query
                .optional("waypoints", |list| list.list(MOST_WAYPOINTS, Field::point2))?
                .unwrap_or_default(),
            suggests: query.optional("suggest", Field::flag)?.unwrap_or(false),
        }))
    }

    pub(super) fn answer(&self) -> Result<Value> {
        let verdict = self.plan.validate(&self.object, &self.waypoints)?;
        let mut answer = json!({"blocks": verdict.blocks_path, "fits": verdict.fits, "valid": verdict.is_valid});
        if self.suggests {
            answer["move"] = json!(self.plan.nearest_valid(&self.object, &self.waypoints)?);
        }
        Ok(answer)
    }

    pub(super) fn to_json(&self) -> Value {
        let obstacle = |obstacle: &Obstacle| {
            let mut value = shape_json(&obstacle.outline);
            value["bottom"] = json!(obstacle.bottom);
            value
        };
        json!({
            "kind": "blocks",
            "object": obstacle(&self.object),
            "waypoints": self.waypoints,
            "suggest": self.suggests,
            "radius": self.plan.agent.radius,
            "height": self.plan.agent.height,
            "obstacles": self.plan.obstacles.iter().map(obstacle).collect::<Vec<_>>(),
            "floor": self.plan.zones.iter().map(region_json).collect::<Vec<_>>(),
        })
    }
}
