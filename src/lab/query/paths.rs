//! The `paths` query.

use super::Query;
use crate::Result;
use crate::base::json::Field;
use crate::geometry::planar::{Region, lifted};
use crate::lab::navmesh::{Agent, NavMesh, Search, Voxels};
use glam::{DVec3, Vec3Swizzles};
use rayon::prelude::*;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

const MOST_PAIRS: usize = 1_000_000;
pub(super) const KEYS: &str = "pairs radius method floor level height climb slope cell_size cell_height";

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Ground {
    Floor(Vec<Region>),
    Level(PathBuf, Voxels),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Paths {
    pub ground: Ground,
    pub agent: Agent,
    pub pairs: Vec<[DVec3; 2]>,
    pub search: Search,
}

pub(super) fn read(query: &Field, folder: &Path) -> Result<Query> {
    let or = |key: &str, usual: f64, high: f64| {
        Ok::<_, crate::Error>(query.optional(key, |value| value.within(0.0, high))?.unwrap_or(usual))
    };
    let (agent, voxels) = (Agent::default(), Voxels::default());
    let ground = match (query.find("floor"), query.find("level")) {
        (Some(floor), None) => Ground::Floor(floor.list(100_000, Field::region)?),
        (None, Some(level)) => Ground::Level(
            folder.join(level.text()?),
            Voxels {
                cell_size: or("cell_size", voxels.cell_size, 1e9)?,
                cell_height: or("cell_height", voxels.cell_height, 1e9)?,
            },
        ),
        _ => return Err(query.fault("expected either a `floor` or a `level`")),
    };
    let end = |end: &Field| {
        if matches!(ground, Ground::Floor(_)) { end.point2().map(|at| lifted(at, 0.0)) } else { end.point3() }
    };
    Ok(Query::Paths(Paths {
        agent: Agent {
            radius: or("radius", agent.radius, 1e9)?,
            height: or("height", agent.height, 1e9)?,
            climb: or("climb", agent.climb, 1e9)?,
            slope: or("slope", agent.slope, 89.9)?,
        },
        pairs: query.get("pairs")?.list(MOST_PAIRS, |pair| pair.fixed("points", end))?,
        search: query.optional("method", |name| name.one_of(Search::NAMES, Search::ALL))?.unwrap_or_default(),
        ground,
    }))
}

impl Paths {
    fn point(&self, point: DVec3) -> Value {
        if matches!(self.ground, Ground::Floor(_)) { json!(point.xz()) } else { json!(point) }
    }

    pub(super) fn answer(&self, navmesh: &NavMesh) -> Value {
        let found: Vec<_> = self.pairs.par_iter().map(|&[from, to]| navmesh.path_with(from, to, self.search)).collect();
        let points =
            |path: &crate::lab::navmesh::Path| path.points.iter().map(|&point| self.point(point)).collect::<Vec<_>>();
        json!({
            "lengths": found.iter().map(|path| path.as_ref().map(|path| path.length)).collect::<Vec<_>>(),
            "paths": found.iter().map(|path| path.as_ref().map(points)).collect::<Vec<_>>(),
        })
    }

    pub(super) fn to_json(&self) -> Value {
        let pairs: Vec<_> = self.pairs.iter().map(|pair| pair.map(|end| self.point(end))).collect();
        let Agent { radius, height, climb, slope } = self.agent;
        match &self.ground {
            Ground::Floor(zones) => {
                let floor: Vec<Value> =
                    zones.iter().map(|zone| json!({"outer": zone.outline(), "holes": zone.holes()})).collect();
                json!({"kind": "paths", "method": self.search.name(), "radius": radius, "pairs": pairs, "floor": floor})
            }
            Ground::Level(level, Voxels { cell_size, cell_height }) => json!({
                "kind": "paths", "method": self.search.name(), "radius": radius, "pairs": pairs, "level": level.to_string_lossy(),
                "height": height, "climb": climb, "slope": slope, "cell_size": cell_size, "cell_height": cell_height,
            }),
        }
    }
}
