//! Adds vertices until the triangles follow the rise and fall of the exact ground.

use super::overlay::Overlay;
use super::tessellation::Tessellation;
use crate::geometry::planar::nearest_on_segment;
use crate::lab::navmesh::topology::{WALL, next, previous};
use glam::{DVec2, DVec3, Vec3Swizzles};
use rayon::prelude::*;
use std::collections::{BTreeSet, HashSet};

/// As a share of the spacing: a vertex nearer than this to an edge goes on it. The second is for an edge that cannot be flipped.
const SNAP: f64 = 1e-3;
const FIXED_SNAP: f64 = 0.5;
/// A round's triangles are searched in up to this many tasks, of at least that many each.
const TASKS: usize = 64;
const LEAST_TASK: usize = 128;

/// In the level's units.
#[derive(Clone, Copy)]
pub(super) struct Fit {
    /// How far a triangle may be above or below the ground.
    pub error: f64,
    /// No vertex is added nearer than this to another. So a step is taken as a slope.
    pub spacing: f64,
    /// Over more triangles of the ground than this, the error may only be that.
    pub crowded: (usize, f64),
    /// The most triangles that a group may come to have.
    pub most_in_a_group: usize,
}

pub(super) fn refine(mesh: &mut Tessellation, overlay: &mut Overlay, fit: Fit) {
    let mut counts =
        vec![0; mesh.triangles().map(|triangle| mesh.groups[triangle as usize] as usize + 1).max().unwrap_or(0)];
    for triangle in mesh.triangles() {
        counts[mesh.groups[triangle as usize] as usize] += 1;
    }
    // Each place is mended once, so that this ends whatever slivers the exact ground has.
    let mut mended = HashSet::new();
    let mut open: Vec<u32> = mesh.triangles().collect();
    while !open.is_empty() {
        // The worst places go first. A triangle that one of them changes waits for the next round.
        let faults_among = |triangles: &[u32]| {
            let mut overlay = overlay.twin();
            let fault =
                |&triangle: &u32| worst_place(mesh, &mut overlay, triangle, fit).map(|(at, off)| (triangle, at, off));
            triangles.iter().filter_map(fault).collect::<Vec<_>>()
        };
        let share = open.len().div_ceil(TASKS).max(LEAST_TASK);
        let mut faults: Vec<(u32, DVec3, f64)> = open.par_chunks(share).flat_map_iter(faults_among).collect();
        faults.sort_by(|a, b| b.2.total_cmp(&a.2));
        let mut changed = BTreeSet::new();
        for (triangle, at, _) in faults {
            if !changed.contains(&triangle) && mended.insert((2.0 * at / fit.spacing).floor().as_i64vec3()) {
                insert(mesh, overlay, triangle, at.xz(), fit, &mut counts);
                changed.extend(mesh.changed.drain(..));
            }
        }
        open = changed.into_iter().collect();
    }
}

pub(super) fn cover(mesh: &Tessellation, overlay: &mut Overlay, triangle: u32) {
    overlay.cover(mesh.corners(triangle).map(DVec3::xz), mesh.vertices[mesh.from(3 * triangle) as usize].home);
}

/// Where the ground is farthest from a triangle and how far, if that is too far.
fn worst_place(mesh: &Tessellation, overlay: &mut Overlay, triangle: u32, fit: Fit) -> Option<(DVec3, f64)> {
    cover(mesh, overlay, triangle);
    let error = if overlay.count() > fit.crowded.0 { fit.crowded.1 } else { fit.error };
    let twins = (3 * triangle..3 * triangle + 3).map(|edge| mesh.twin(edge)).filter(|&twin| twin != WALL);
    let near: Vec<DVec2> =
        (3 * triangle..3 * triangle + 3).chain(twins.map(previous)).map(|edge| mesh.place(mesh.from(edge))).collect();
    let mut worst: Option<(DVec3, f64)> = None;
    overlay.each_extreme(mesh.corners(triangle), error, |at, off| {
        if worst.is_none_or(|worst| off > worst.1) && near.iter().all(|other| other.distance(at.xz()) >= fit.spacing) {
            worst = Some((at, off));
        }
    });
    worst
}

fn insert(mesh: &mut Tessellation, overlay: &mut Overlay, triangle: u32, at: DVec2, fit: Fit, counts: &mut [usize]) {
    let on = |edge: u32, snap: f64| {
        let on_edge = nearest_on_segment(mesh.ends(edge), at);
        (on_edge.distance(at) < snap * fit.spacing).then_some((edge, on_edge))
    };
    let own = || 3 * triangle..3 * triangle + 3;
    let beyond =
        own().filter(|&edge| !mesh.is_fixed(edge)).flat_map(|edge| [next(mesh.twin(edge)), previous(mesh.twin(edge))]);
    let fixed = own().chain(beyond).filter(|&edge| mesh.is_fixed(edge)).filter_map(|edge| on(edge, FIXED_SNAP));
    let snapped = fixed.min_by(|a, b| a.1.distance_squared(at).total_cmp(&b.1.distance_squared(at)));
    let snapped = snapped.or_else(|| own().find_map(|edge| on(edge, SNAP)));
    // Each of these gains a triangle.
    let sides = snapped.map_or([3 * triangle; 2], |(edge, _)| [edge, mesh.twin(edge)]);
    let groups = || sides.into_iter().filter(|&side| side != WALL).map(|side| mesh.groups[side as usize / 3] as usize);
    if groups().any(|group| counts[group] + 2 > fit.most_in_a_group) {
        return;
    }
    for group in groups() {
        counts[group] += 1;
    }
    cover(mesh, overlay, sides[0] / 3);
    let (ground, home) = overlay.ground_at(snapped.map_or(at, |(_, on_edge)| on_edge));
    mesh.changed.push(triangle);
    match snapped {
        Some((edge, _)) => mesh.split_edge(edge, ground, home),
        None => mesh.split_triangle(triangle, ground, home),
    }
}
