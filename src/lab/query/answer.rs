//! Answers to queries.

use super::{Expected, Ground, Query, ShapeMethod, Verdict, Walls};
use crate::geometry::Miss;
use crate::geometry::planar::{self, Convex, Gjk, Lasso, Meeting};
use crate::lab::navmesh::{Agent, FloorPlan, NavMesh};
use crate::lab::placement::Container;
use crate::{Mesh, Progress, Result, SurfaceHit};
use glam::{DVec2, DVec3};
use rayon::prelude::*;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

/// Answers queries in turn, and keeps the last mesh and the last ground for the next that names them.
#[derive(Default)]
pub(crate) struct Answerer {
    mesh: Option<(PathBuf, Mesh)>,
    ground: Option<(Ground, Agent, NavMesh)>,
}

impl Answerer {
    pub fn answer(&mut self, query: &Query) -> Result<Value> {
        Ok(match query {
            Query::Obb([a, b]) => match a.contact(b) {
                Some(contact) => {
                    json!({"collides": true, "depth": contact.depth, "mtv": contact.mtv, "contact": contact.point})
                }
                None => json!({"collides": false, "depth": 0.0, "mtv": DVec3::ZERO, "contact": null}),
            },
            Query::Shapes([a, b], method) => shapes(a, b, *method)?,
            Query::Solids([a, b], motion) => {
                let found = a.separation(b);
                let mut answer = json!({
                    "collides": found.collides,
                    "depth": found.depth,
                    "mtv": found.mtv,
                    "distance": found.distance,
                    "closest": found.closest,
                });
                if let Some(motion) = motion {
                    answer["toi"] = json!(a.time_of_impact(b, *motion));
                }
                answer
            }
            Query::Segments([a, b]) => match planar::meet(*a, *b) {
                Meeting::Apart => json!({"relation": "apart", "point": null}),
                Meeting::Point(point) => json!({"relation": "point", "point": point}),
                Meeting::Overlap(ends) => json!({"relation": "overlap", "point": null, "overlap": ends}),
            },
            Query::Enclosure { stroke, points } => {
                let lasso = Lasso::new(stroke)?;
                json!({"closed": lasso.is_closed(), "inside": points.par_iter().map(|&point| lasso.encloses(point)).collect::<Vec<_>>()})
            }
            Query::RayTriangle { ray, triangle, method, faces, length } => {
                let at_any_length = ray.hit_triangle(*triangle, *method, *faces);
                let hit = at_any_length.filter(|hit| hit.t <= length.last_t(ray));
                let why = || if at_any_length.is_some() { "beyond" } else { Miss::of(ray, *triangle, *method).name() };
                json!({
                    "hit": hit.is_some(),
                    "t": hit.map(|hit| hit.t + 0.0),
                    "weights": hit.map(|hit| hit.weights),
                    "reason": hit.is_none().then(why),
                })
            }
            Query::Sweep { mesh, solid, motion } => {
                let impact = self.mesh(mesh)?.sweep(solid, *motion);
                json!({
                    "hit": impact.is_some(),
                    "toi": impact.map(|impact| impact.time),
                    "point": impact.map(|impact| impact.point),
                    "normal": impact.map(|impact| impact.normal),
                    "triangle": impact.map(|impact| impact.triangle),
                    "depth": impact.map_or(0.0, |impact| impact.depth),
                })
            }
            Query::RayBox(ray, bounds, length) => {
                let last = length.last_t(ray);
                let span = ray.hit_box(*bounds).filter(|span| span.near <= last);
                json!({"hit": span.is_some(), "near": span.map(|span| span.near), "far": span.map(|span| span.far.min(last))})
            }
            Query::Paths(paths) => paths.answer(self.ground(&paths.ground, paths.agent)?),
            Query::Nearest(nearest) => nearest.answer(self.ground(&nearest.ground, nearest.agent)?),
            Query::Blocks(blocking) => blocking.answer()?,
            Query::Container(containment) => containment.answer(&match &containment.walls {
                Walls::Room(plan, height) => Container::room(plan.clone(), 0.0, *height)?,
                Walls::Mesh(path) => Container::mesh(self.mesh(path)?),
            }),
            Query::RayMesh { mesh, rays, length } => {
                let mesh = self.mesh(mesh)?;
                let summary =
                    |hit: SurfaceHit| (hit.t, hit.triangle, if hit.is_turned { -hit.normal } else { hit.normal } + 0.0);
                let cast = |ray| mesh.cast(ray).filter(|hit| hit.t <= length.last_t(ray)).map(summary);
                let hits: Vec<_> = rays.par_iter().map(cast).collect();
                let mut answer = json!({});
                answer["t"] = hits.iter().map(|hit| json!(hit.map(|(t, ..)| t))).collect();
                answer["triangles"] = hits.iter().map(|hit| json!(hit.map(|(_, triangle, _)| triangle))).collect();
                answer["normals"] = hits.iter().map(|hit| json!(hit.map(|(.., normal)| normal))).collect();
                answer
            }
        })
    }

    /// How another engine's answer compares with ours.
    pub fn check(&mut self, query: &Query, expected: &Expected) -> Result<Verdict> {
        let mut answer = self.answer(query)?;
        match query {
            Query::RayMesh { mesh, rays, .. } => expected.settle_ties(self.mesh(mesh)?, rays, &mut answer),
            Query::Sweep { mesh, solid, motion } => {
                expected.settle_impact(self.mesh(mesh)?, solid, *motion, &mut answer);
            }
            _ => {}
        }
        Ok(expected.verdict(query, &answer))
    }

    fn ground(&mut self, ground: &Ground, agent: Agent) -> Result<&NavMesh> {
        let navmesh = match (self.ground.take().filter(|kept| kept.0 == *ground && kept.1 == agent), ground) {
            (Some((.., navmesh)), _) => navmesh,
            (None, Ground::Floor(zones)) => FloorPlan::new(zones.clone(), agent).navmesh()?,
            (None, Ground::Level(level, up)) => {
                NavMesh::from_level(self.mesh(level)?, &agent, *up, &Progress::default())?
            }
        };
        Ok(&self.ground.insert((ground.clone(), agent, navmesh)).2)
    }

    fn mesh(&mut self, path: &Path) -> Result<&Mesh> {
        let kept = match self.mesh.take().filter(|(kept, _)| kept == path) {
            Some(kept) => kept,
            None => (path.into(), crate::mesh::Source::named(path).load(&Progress::default())?),
        };
        Ok(&self.mesh.insert(kept).1)
    }
}

fn shapes(a: &Convex, b: &Convex, method: Option<ShapeMethod>) -> Result<Value> {
    let contact = match method {
        Some(ShapeMethod::Aabb) => return Ok(json!({"collides": planar::aabb_collides(a, b)?})),
        Some(ShapeMethod::PointInRect) => return Ok(json!({"collides": planar::point_in_rect_collides(a, b)?})),
        Some(ShapeMethod::LeftRight) => return Ok(json!({"collides": planar::left_right_collides(a, b)?})),
        Some(ShapeMethod::Gjk) => Gjk::new(a, b).contact,
        Some(ShapeMethod::Sat) | None => a.contact(b),
    };
    let (depth, mtv) = contact.map_or((0.0, DVec2::ZERO), |contact| (contact.depth, contact.mtv));
    Ok(json!({"collides": contact.is_some(), "depth": depth, "mtv": mtv}))
}
