//! Answers to queries.

use super::{Ground, Query, ShapeMethod};
use crate::geometry::planar::{self, Convex, Gjk, Lasso, Meeting};
use crate::lab::navmesh::{FloorPlan, NavMesh};
use crate::{Mesh, Progress, Result};
use glam::{DVec2, DVec3};
use rayon::prelude::*;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

/// Answers queries in turn, and keeps the last mesh for the next that names it.
#[derive(Default)]
pub(crate) struct Answerer {
    mesh: Option<(PathBuf, Mesh)>,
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
            Query::Segments([a, b]) => match planar::meet(*a, *b) {
                Meeting::Apart => json!({"relation": "apart", "point": null}),
                Meeting::Point(point) => json!({"relation": "point", "point": point}),
                Meeting::Overlap(ends) => json!({"relation": "overlap", "point": null, "overlap": ends}),
            },
            Query::Enclosure { stroke, points } => {
                let lasso = Lasso::new(stroke)?;
                json!({"closed": lasso.is_closed(), "inside": points.par_iter().map(|&point| lasso.encloses(point)).collect::<Vec<_>>()})
            }
            Query::RayTriangle { ray, triangle, method, faces } => {
                let hit = ray.hit_triangle(*triangle, *method, *faces);
                json!({"hit": hit.is_some(), "t": hit.map(|hit| hit.t + 0.0), "weights": hit.map(|hit| hit.weights)})
            }
            Query::RayBox(ray, bounds) => {
                let span = ray.hit_box(*bounds);
                json!({"hit": span.is_some(), "near": span.map(|span| span.near), "far": span.map(|span| span.far)})
            }
            Query::Paths(paths) => paths.answer(&match &paths.ground {
                Ground::Floor(zones) => FloorPlan::new(zones.clone(), paths.agent).navmesh()?,
                Ground::Level(level, voxels) => NavMesh::from_level(self.mesh(level)?, &paths.agent, *voxels)?,
            }),
            Query::RayMesh { mesh, rays } => {
                let mesh = self.mesh(mesh)?;
                json!({"t": rays.par_iter().map(|ray| mesh.cast(ray).map(|hit| hit.t)).collect::<Vec<_>>()})
            }
        })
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
