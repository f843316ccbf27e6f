//! The queries about walking: `paths`, `nearest_walkable` and `blocks`.

use super::write::{region_json, shape_json};
use super::written::{chosen, queries};
use crate::geometry::planar::{Region, lifted};
use crate::lab::json::{List, Valid, items, parse, value_as, within};
use crate::lab::navmesh::{Agent, FloorPlan, NavMesh, Obstacle, Search};
use crate::scene::camera::Up;
use crate::{Error, Result};
use glam::{DVec2, DVec3, Vec3Swizzles};
use rayon::prelude::*;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

const MOST_PAIRS: usize = 1_000_000;
const MOST_WAYPOINTS: usize = 1000;
const LARGEST_AGENT: f64 = 1e9;

queries! {
    struct Walking {
        pairs: Option<List<[Vec<f64>; 2], MOST_PAIRS>>,
        method: Option<String>,
        points: Option<List<Vec<f64>>>,
        floor: Option<List<Region>>,
        level: Option<String>,
        up: Option<String>,
        radius: Option<f64>,
        height: Option<f64>,
        climb: Option<f64>,
        slope: Option<f64>,
        cell_size: Option<f64>,
        cell_height: Option<f64>,
    }
    struct Blocks {
        floor: List<Region>,
        obstacles: Option<List<Obstacle>>,
        object: Valid<Obstacle>,
        waypoints: Option<List<DVec2, MOST_WAYPOINTS>>,
        radius: Option<f64>,
        height: Option<f64>,
        suggest: Option<bool>,
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Ground {
    Floor(Vec<Region>),
    Level(PathBuf, Up),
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

fn size(key: &str, given: Option<f64>, usual: f64) -> Result<f64> {
    within(key, given.unwrap_or(usual), [0.0, LARGEST_AGENT])
}

fn agent(radius: Option<f64>, height: Option<f64>) -> Result<Agent> {
    let usual = Agent::default();
    Ok(Agent::new(size("radius", radius, usual.radius)?, size("height", height, usual.height)?))
}

impl Walking {
    fn take_ground(&mut self, folder: &Path) -> Result<(Ground, Agent)> {
        let up = chosen("up", self.up.take(), Up::NAMES, Up::ALL)?.unwrap_or(Up::Y);
        let ground = match (self.floor.take(), &self.level) {
            (Some(floor), None) => Ground::Floor(floor.0),
            (None, Some(level)) => Ground::Level(folder.join(level), up),
            _ => return Err(Error::invalid("expected either a `floor` or a `level`")),
        };
        let mut agent = agent(self.radius, self.height)?;
        agent.climb = size("climb", self.climb, agent.climb)?;
        agent.slope = within("slope", self.slope.unwrap_or(agent.slope), [0.0, 89.9])?;
        agent.coarsest_cell = size("cell_size", self.cell_size, agent.coarsest_cell)?;
        // Heights are exact, so this has no effect.
        size("cell_height", self.cell_height, 0.0)?;
        Ok((ground, agent))
    }
}

impl Ground {
    /// A point has two numbers on a floor, and three on a level.
    pub fn point(&self, numbers: &[f64]) -> Option<DVec3> {
        match (self, numbers) {
            (Self::Floor(_), &[x, z]) => Some(lifted(DVec2::new(x, z), 0.0)),
            (Self::Level(..), &[x, y, z]) => Some(DVec3::new(x, y, z)),
            _ => None,
        }
    }

    /// One that is written in the list under `key`.
    fn listed_point(&self, numbers: &[f64], key: &str, index: usize) -> Result<DVec3> {
        let count = if matches!(self, Self::Floor(_)) { "on a floor has 2" } else { "on a level has 3" };
        let wrong = || Error::invalid(format!("{key}[{index}]: a point {count} numbers, not {}", numbers.len()));
        self.point(numbers).ok_or_else(wrong)
    }

    fn point_json(&self, point: DVec3) -> Value {
        if matches!(self, Self::Floor(_)) { json!(point.xz()) } else { json!(point) }
    }

    /// Adds itself and the agent to a query.
    fn added_to(&self, mut query: Value, agent: Agent) -> Value {
        query["radius"] = json!(agent.radius);
        match self {
            Self::Floor(zones) => query["floor"] = zones.iter().map(region_json).collect(),
            Self::Level(level, up) => {
                query["level"] = json!(level.to_string_lossy());
                query["up"] = json!(up.name());
                for (key, value) in [("height", agent.height), ("climb", agent.climb), ("slope", agent.slope)] {
                    query[key] = json!(value);
                }
                if agent.coarsest_cell != Agent::default().coarsest_cell {
                    query["cell_size"] = json!(agent.coarsest_cell);
                }
            }
        }
        query
    }
}

impl Paths {
    pub(super) fn read(text: &str, folder: &Path) -> Result<Self> {
        let mut query: Walking = parse(text)?;
        let (ground, agent) = query.take_ground(folder)?;
        let (Some(written), None) = (query.pairs, query.points) else {
            return Err(Error::invalid("a `paths` query has `pairs`, and no `points`"));
        };
        let mut pairs = Vec::new();
        for (index, [from, to]) in written.0.iter().enumerate() {
            pairs.push([ground.listed_point(from, "pairs", index)?, ground.listed_point(to, "pairs", index)?]);
        }
        let search = chosen("method", query.method, Search::NAMES, Search::ALL)?.unwrap_or_default();
        Ok(Self { ground, agent, pairs, search })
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
    pub fn points_of(&self, path: &Value) -> Option<Vec<DVec3>> {
        value_as::<Vec<Vec<f64>>>(path)?.iter().map(|point| self.ground.point(point)).collect()
    }

    pub(super) fn length_of(&self, path: &Value) -> Option<f64> {
        let up = if let Ground::Level(_, up) = self.ground { up } else { Up::Y };
        Some(self.points_of(path)?.windows(2).map(|ends| up.upright(ends[1] - ends[0]).xz().length()).sum())
    }

    pub(super) fn to_json(&self) -> Value {
        let pairs: Vec<_> = self.pairs.iter().map(|pair| pair.map(|end| self.ground.point_json(end))).collect();
        self.ground.added_to(json!({"kind": "paths", "method": self.search.name(), "pairs": pairs}), self.agent)
    }
}

impl Nearest {
    pub(super) fn read(text: &str, folder: &Path) -> Result<Self> {
        let mut query: Walking = parse(text)?;
        let (ground, agent) = query.take_ground(folder)?;
        let (Some(written), None, None) = (query.points, query.pairs, query.method) else {
            return Err(Error::invalid("a `nearest_walkable` query has `points`, and no `pairs` or `method`"));
        };
        let points = written.0.iter().enumerate().map(|(index, point)| ground.listed_point(point, "points", index));
        Ok(Self { points: points.collect::<Result<_>>()?, ground, agent })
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
    pub(super) fn read(text: &str) -> Result<Self> {
        let query: Blocks = parse(text)?;
        let agent = agent(query.radius, query.height)?;
        let plan = FloorPlan { zones: query.floor.0, obstacles: items(query.obstacles), agent };
        let suggests = query.suggest == Some(true);
        Ok(Self { plan, object: query.object.0, waypoints: items(query.waypoints), suggests })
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
