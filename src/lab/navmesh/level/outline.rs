//! The outline of a sheet's ground: its cells, less everything within the agent's radius of a barrier.

use super::cells::Cells;
use super::sheets::Sheet;
use super::{ARC_EXCESS, walls};
use crate::geometry::planar::{Convex, nearest_on_segment};
use crate::lab::navmesh::rings::{Rings, subtract_coarsely, swollen, swollen_path, thin};
use glam::DVec2;
use std::collections::BTreeMap;

/// Corners are rounded to this many cells, so that sheets agree where they meet.
const LATTICE: f64 = 1.0 / 512.0;
/// The most that one straight piece of an arc turns, in radians. The pieces lie outside the arc, by 2% at most.
const ARC_PIECE: f64 = 0.395;
/// How far an outline may be moved to save a corner, as a share of the agent's radius.
const STRAIGHT_ENOUGH: f64 = 0.004;
/// In cells: walls shorter than this are gathered by place, so that fine detail costs no more than coarse.
const CRUMB: f64 = 0.25;
/// In cells: a little more than from the middle of one to its corner.
const HALF_DIAGONAL: f64 = 0.72;

pub(super) fn of(sheet: &Sheet) -> Rings {
    // The step more closes a gap of exactly the agent's width, whatever the rounding.
    let margin = sheet.field.terrain.radius + LATTICE;
    let mut walls = walls::merged(&sheet.walls, sheet.square.low.as_dvec2());
    // Cells that lie wholly in a wall's margin need no cutting, nor do walls that reach no other cell.
    let mut cells = Cells::new(sheet.square, &sheet.cells);
    for &wall in walls.iter().filter(|_| margin > HALF_DIAGONAL) {
        cells.remove_near(wall, margin - HALF_DIAGONAL);
    }
    if cells.is_empty() {
        return Rings::new();
    }
    walls.retain(|&wall| cells.has_any_near(wall, ARC_EXCESS * margin + HALF_DIAGONAL));

    let mut crumbs: BTreeMap<[i32; 2], Vec<DVec2>> = BTreeMap::new();
    for [a, b] in walls.extract_if(.., |[a, b]| a.distance(*b) < CRUMB) {
        crumbs.entry((a.midpoint(b) / CRUMB).floor().as_ivec2().into()).or_default().extend([a, b]);
    }
    let mut cuts: Rings = walls::paths(&walls).iter().map(|path| swollen_path(path, margin, ARC_PIECE)).collect();
    cuts.extend(crumbs.values().map(|ends| swollen(&Convex::hull(ends).corners, margin, ARC_PIECE)));
    let mut rings = subtract_coarsely(&cells.rectangles(), &cuts);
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
