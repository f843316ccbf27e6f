//! A solid that moves in a straight line until it strikes a mesh.

use super::Mesh;
use crate::geometry::{Aabb, Core, DRay, Solid};
use glam::DVec3;
use std::ops::ControlFlow;

/// In the mesh's local units, which single precision holds to about a tenth of this. A graze that is shallower is no impact.
const SKIN: f64 = 1e-6;
/// A long way is searched in pieces, nearest first.
const MOST_PIECES: f64 = 64.0;

/// Where a moving solid first strikes a mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impact {
    /// The share of the motion before it, from 0 to 1.
    pub time: f64,
    /// On the mesh.
    pub point: DVec3,
    /// A unit vector from the mesh toward the solid. At an edge or a corner it is no face's own.
    pub normal: DVec3,
    /// Its place in the file.
    pub triangle: usize,
    /// If the solid starts in the triangle: how far it must go along the normal to be out. Otherwise 0.
    pub depth: f64,
}

impl Mesh {
    /// The first impact of a solid that moves by `motion` without turning, on either side of any triangle. A solid that only
    /// touches the mesh is free to slide along it, over its seams, and to leave it. Of the triangles that a solid starts in,
    /// the deepest is given.
    pub fn sweep(&self, solid: &Solid, motion: DVec3) -> Option<Impact> {
        let surface = self.surface();
        let (frame, bounds) = (surface.frame, solid.bounds());
        let inner = solid.shrunk(SKIN * frame.unit);
        let reach = bounds.size().max_element() + SKIN * frame.unit;
        let near = self.info().bounds.grown(reach);
        let [first, last] = match DRay::new(bounds.center(), motion) {
            Ok(way) => way.hit_box(near).map(|span| [span.near, span.far.min(1.0)]).filter(|span| span[0] <= 1.0)?,
            Err(_) => [0.0; 2],
        };
        let pieces = (motion.length() * (last - first) / reach).ceil().clamp(1.0, MOST_PIECES);
        let mut best: Option<Impact> = None;
        for piece in 0..pieces as u32 {
            let times = [piece, piece + 1].map(|end| first + (last - first) * f64::from(end) / pieces);
            let corners = times.iter().flat_map(|&time| [bounds.min, bounds.max].map(|corner| corner + motion * time));
            let region = Aabb::of(corners.map(|corner| frame.local(corner))).grown(SKIN as f32);
            let _: ControlFlow<()> = surface.bvh.overlapping(region, |triangle, corners| {
                let face = Solid { core: Core::Hull(corners.map(|corner| frame.source(corner)).into()), radius: 0.0 };
                if let Some(impact) = strike(&face, solid, &inner, motion)
                    && best.is_none_or(|best| (impact.time, -impact.depth) < (best.time, -best.depth))
                {
                    let own = surface.normals[triangle as usize].as_dvec3();
                    let normal = impact.normal.normalize_or(if own.dot(motion) > 0.0 { -own } else { own }) + 0.0;
                    best =
                        Some(Impact { triangle: surface.host.numbering.triangle(triangle) as usize, normal, ..impact });
                }
                ControlFlow::Continue(())
            });
            if best.is_some_and(|best| best.time <= times[1]) {
                break;
            }
        }
        best
    }
}

/// `inner` is the solid less its skin. The normal is not yet a unit long.
fn strike(face: &Solid, solid: &Solid, inner: &Solid, motion: DVec3) -> Option<Impact> {
    let sunk = face.time_of_impact(inner, motion)?;
    if sunk == 0.0 {
        let found = face.separation(solid);
        return Some(Impact { time: 0.0, point: found.closest[0], normal: found.mtv, triangle: 0, depth: found.depth });
    }
    let time = face.time_of_impact(solid, motion).unwrap_or(sunk);
    // The skin still lies between these two, which gives a direction.
    let [point, on_inner] = face.separation(&inner.moved(motion * time)).closest;
    Some(Impact { time, point, normal: on_inner - point, triangle: 0, depth: 0.0 })
}
