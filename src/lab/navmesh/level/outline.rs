//! The outline of a sheet's ground: its cells, less everything within the agent's radius of a barrier.

use super::sheets::Sheet;
use crate::geometry::planar::{Convex, nearest_on_segment};
use crate::lab::navmesh::rings::{Rings, subtract_coarsely, swollen, thin};
use glam::{DVec2, IVec2};
use std::collections::BTreeMap;

/// Corners are rounded to this many cells, so that sheets agree where they meet.
const LATTICE: f64 = 1.0 / 512.0;
/// The most that one straight piece of an arc turns, in radians. The pieces lie outside the arc, by 2% at most.
const ARC_PIECE: f64 = 0.395;
/// How far an outline may be moved to save a corner, as a share of the agent's radius.
const STRAIGHT_ENOUGH: f64 = 0.004;
/// In cells: walls shorter than this are gathered by place, so that fine detail costs no more than coarse.
const CRUMB: f64 = 0.25;
/// Walls are sorted into lines by direction, in radians, and by offset. They merge if their ends are within the last.
const LINE_STEPS: [f64; 2] = [1e-3, 0.02];
const ON_THE_LINE: f64 = 1e-3;
/// Walls are made to run this way and not the other. Few walls are square to it.
const FORWARD: DVec2 = DVec2::new(0.9, 0.1);

pub(super) fn of(sheet: &Sheet) -> Rings {
    // The step more closes a gap of exactly the agent's width, whatever the rounding.
    let margin = sheet.field.terrain.radius + LATTICE;
    let mut cuts = Rings::new();
    let mut crumbs: BTreeMap<[i32; 2], Vec<DVec2>> = BTreeMap::new();
    for [a, b] in merged(&sheet.walls, sheet.square.low.as_dvec2()) {
        if a.distance(b) < CRUMB {
            crumbs.entry((a.midpoint(b) / CRUMB).floor().as_ivec2().into()).or_default().extend([a, b]);
        } else {
            cuts.push(swollen(&[a, b], margin, ARC_PIECE));
        }
    }
    cuts.extend(crumbs.values().map(|ends| swollen(&Convex::hull(ends).corners, margin, ARC_PIECE)));
    let mut rings = subtract_coarsely(&rectangles(&sheet.cells), &cuts);
    for ring in &mut rings {
        for corner in ring.iter_mut() {
            *corner = (*corner / LATTICE).round() * LATTICE;
        }
        ring.dedup();
        *ring = straightened(ring, STRAIGHT_ENOUGH * margin);
    }
    rings.retain(|ring| ring.len() >= 3);
    rings
}

/// Whether a point may be shared with another sheet.
pub(super) fn is_on_a_grid_line(point: DVec2) -> bool {
    point.x.fract() == 0.0 || point.y.fract() == 0.0
}

/// Each face of a wall gives a barrier, and so does the floor's edge beneath it. Those along one line become one.
fn merged(walls: &[[DVec2; 2]], origin: DVec2) -> Vec<[DVec2; 2]> {
    let mut sorted = Vec::new();
    for &[a, b] in walls {
        let ends = if (b - a).dot(FORWARD) < 0.0 { [b, a] } else { [a, b] };
        let way = (ends[1] - ends[0]).normalize_or(DVec2::X);
        let line = [libm::atan2(way.y, way.x) / LINE_STEPS[0], way.perp_dot(a - origin) / LINE_STEPS[1]];
        sorted.push((line.map(|part| part.round() as i64), way.dot(ends[0] - origin), ends));
    }
    sorted.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let mut merged: Vec<[DVec2; 2]> = Vec::new();
    for (.., [a, b]) in sorted {
        let is_on = |wall: [DVec2; 2], point: DVec2| nearest_on_segment(wall, point).distance(point) <= ON_THE_LINE;
        match merged.last_mut() {
            Some(last) if is_on(*last, a) && is_on(*last, b) => {}
            Some(last) if is_on(*last, a) && is_on([last[0], b], last[1]) => last[1] = b,
            _ => merged.push([a, b]),
        }
    }
    merged
}

/// Covers cells with rectangles: runs along each row, joined to equal runs in the row before.
fn rectangles(cells: &[IVec2]) -> Rings {
    let mut cells = cells.to_vec();
    cells.sort_unstable_by_key(|cell| (i64::from(cell.y) << 32) + i64::from(cell.x));
    let mut runs: Vec<[i32; 3]> = Vec::new();
    for run in cells.chunk_by(|a, b| *a + IVec2::X == *b) {
        runs.push([run[0].x, run[0].x + run.len() as i32, run[0].y]);
    }
    runs.sort_unstable();
    let mut rings = Rings::new();
    for stack in runs.chunk_by(|a, b| [a[0], a[1], a[2] + 1] == *b) {
        let [left, right, near] = stack[0].map(f64::from);
        let far = near + stack.len() as f64;
        rings.push([[left, near], [right, near], [right, far], [left, far]].map(DVec2::from).into());
    }
    rings
}

/// A ring without the corners that hardly turn. Those that another sheet may share all stay.
fn straightened(ring: &[DVec2], tolerance: f64) -> Vec<DVec2> {
    let first = ring.iter().position(|&corner| is_on_a_grid_line(corner)).unwrap_or(0);
    let closed: Vec<DVec2> = ring[first..].iter().chain(&ring[..=first]).copied().collect();
    let mut kept = Vec::new();
    let mut start = 0;
    for end in (1..closed.len()).filter(|&end| end + 1 == closed.len() || is_on_a_grid_line(closed[end])) {
        thin(&closed[start..=end], tolerance, &mut kept, &|ends, point| {
            nearest_on_segment(ends, point).distance(point)
        });
        start = end;
    }
    kept.dedup();
    kept
}
