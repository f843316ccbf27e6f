//! Which faces of a level can be stood on.

use crate::geometry::{Ray, centroid};
use crate::lab::navmesh::Agent;
use crate::mesh::{Surface, area_vector};
use crate::scene::camera::Up;
use glam::DVec3;
use rayon::prelude::*;

/// The least upward part of a unit normal for a face to be a slope, and not a wall or a ceiling.
const LEAST_RISE: f32 = 1e-3;
/// With less, up or down, a face is upright but for rounding.
const PLUMB: f32 = 1e-4;
/// Rounding in a normal, which must not make a slope at the very limit too steep.
const NORMAL_SLACK: f64 = 1e-5;
/// A patch is a room if this share of its ceilings has headroom under it. So many of them are tried.
const LEAST_ROOMY: f64 = 0.25;
const CEILINGS_TRIED: usize = 64;
/// In the mesh's local units: how far under a ceiling a ray starts.
const CLEAR_OF_ROUNDING: f32 = 1e-5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Facing {
    Walkable,
    /// Upward, but too steep.
    Steep,
    /// A wall that does not lean.
    Upright,
    /// A ceiling, or a wall that leans a little.
    Away,
}

/// By triangle.
pub(super) fn of_all(surface: &Surface, agent: &Agent, up: Up) -> Vec<Facing> {
    let least_rise = (libm::cos(agent.slope.to_radians()) - NORMAL_SLACK) as f32;
    let upward = up.as_filed(DVec3::Y).as_vec3();
    let is_a_room = rooms(surface, agent, up);
    let facing = |triangle: usize| {
        let mut rise = surface.normals[triangle].dot(upward);
        if is_a_room[surface.patches[triangle] as usize] {
            rise = -rise;
        } else if surface.reversible[triangle] {
            // A face that the file gave another front, or two, may be walked on from either side.
            rise = rise.abs();
        }
        if rise >= least_rise {
            Facing::Walkable
        } else if rise > LEAST_RISE {
            Facing::Steep
        } else if rise.abs() <= PLUMB {
            Facing::Upright
        } else {
            Facing::Away
        }
    };
    (0..surface.triangles.len()).map(facing).collect()
}

/// By patch: whether it faces inward in the file because the agent is meant to be in it. Repair turns such a patch outward,
/// just as it does a solid that is inside out. But there is no headroom in a slab.
fn rooms(surface: &Surface, agent: &Agent, up: Up) -> Vec<bool> {
    let upward = up.as_filed(DVec3::Y).as_vec3();
    let mut ceilings = vec![Vec::new(); surface.patch_count];
    for (triangle, &patch) in (0..).zip(&surface.patches) {
        if surface.turned_patches[patch as usize] && surface.normals[triangle as usize].dot(upward) > LEAST_RISE {
            ceilings[patch as usize].push(triangle);
        }
    }
    let headroom = (agent.height / surface.frame.unit) as f32;
    let is_a_room = |ceilings: &Vec<u32>| {
        let (mut roomy, mut all) = (0.0, 0.0);
        for &triangle in ceilings.iter().step_by(ceilings.len().div_ceil(CEILINGS_TRIED).max(1)) {
            let corners = surface.corners(triangle);
            let area = area_vector(corners).dot(upward.as_dvec3());
            let middle = centroid(corners.map(|corner| corner.as_dvec3())).as_vec3();
            let down = Ray { origin: middle - upward * CLEAR_OF_ROUNDING, direction: -upward };
            all += area;
            if surface.bvh.cast(&down).is_some_and(|floor| floor.t + 2.0 * CLEAR_OF_ROUNDING >= headroom) {
                roomy += area;
            }
        }
        roomy > LEAST_ROOMY * all
    };
    ceilings.par_iter().map(is_a_room).collect()
}
