//! Fills a sheet's outline with triangles, and adds corners until they follow the rise and fall of the ground.

use super::grid::middle;
use super::outline;
use super::probe::Probe;
use super::sheets::Sheet;
use crate::Result;
use crate::geometry::planar::{edges, lifted};
use crate::lab::navmesh::rings::{Rings, height_off, thin};
use crate::lab::navmesh::triangulate::triangulate;
use glam::{DVec2, DVec3, Vec3Swizzles};
use std::collections::HashMap;

/// How far the triangles may be above or below the ground, as a share of the agent's height.
pub(in crate::lab) const HEIGHT_ERROR: f64 = 0.125;
/// Each round adds a corner to every triangle that is too far off.
const MOST_ROUNDS: usize = 16;

/// In cells. The triangles wind counter-clockwise in X and Z.
#[derive(Default)]
pub(super) struct Patch {
    pub vertices: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
}

pub(super) fn of(sheet: &Sheet) -> Result<Patch> {
    let mut rings = outline::of(sheet);
    if rings.is_empty() {
        return Ok(Patch::default());
    }
    let terrain = sheet.field.terrain;
    let tolerance = HEIGHT_ERROR * terrain.height;
    let mut heights = Heights { sheet, probe: Probe::new(terrain), known: HashMap::new() };
    let floors = || sheet.cells.iter().filter_map(|&cell| Some(sheet.node(cell)?.y));
    let is_level = floors().fold(f64::MIN, f64::max) - floors().fold(f64::MAX, f64::min) <= 0.5 * tolerance;
    if !is_level {
        rings = heights.draped(&rings, tolerance);
    }
    let mut inner = Vec::new();
    let mut round = 0;
    loop {
        let (points, triangles) = triangulate(&rings, &inner)?;
        let vertices: Vec<DVec3> = points.into_iter().map(|point| heights.at(point)).collect();
        let before = inner.len();
        round += 1;
        if !is_level && round < MOST_ROUNDS {
            let corners = triangles.iter().map(|corners| corners.map(|corner| vertices[corner as usize]));
            inner.extend(corners.filter_map(|corners| farthest_off(sheet, corners, tolerance)));
        }
        if inner.len() == before {
            return Ok(Patch { vertices, triangles });
        }
    }
}

/// The middle of the cell whose floor is farthest from a triangle, if that is too far.
fn farthest_off(sheet: &Sheet, corners: [DVec3; 3], tolerance: f64) -> Option<DVec2> {
    let mut worst = (tolerance, None);
    sheet.square.each_under(corners, |cell, y| {
        if let Some(node) = sheet.node(cell).filter(|node| !node.is_bridge && (node.y - y).abs() > worst.0) {
            worst = ((node.y - y).abs(), Some(middle(cell)));
        }
    });
    worst.1
}

struct Heights<'a> {
    sheet: &'a Sheet<'a>,
    probe: Probe<'a>,
    known: HashMap<[u64; 2], f64>,
}

impl Heights<'_> {
    fn at(&mut self, point: DVec2) -> DVec3 {
        let key = point.to_array().map(f64::to_bits);
        let y = self.known.get(&key).copied().unwrap_or_else(|| self.measure(point).y);
        self.known.insert(key, y);
        lifted(point, y)
    }

    fn measure(&mut self, point: DVec2) -> DVec3 {
        let terrain = self.sheet.field.terrain;
        let distance = |cell| middle(cell).distance_squared(point);
        let nearest = self.sheet.around(point).min_by(|a, b| distance(a.cell).total_cmp(&distance(b.cell)));
        let guess = lifted(point, nearest.map_or(0.0, |node| node.y));
        let floor = self.probe.ground_near(guess, terrain.climb + terrain.steepness + terrain.slack);
        floor.map_or(guess, |floor| guess.with_y(floor.y))
    }

    /// Adds corners to the edges that leave the ground. They are on the lines through the cells' middles, so that
    /// two sheets choose the same.
    fn draped(&mut self, rings: &Rings, tolerance: f64) -> Rings {
        let mut draped = Rings::new();
        for ring in rings {
            let mut kept = Vec::new();
            for [a, b] in edges(ring) {
                let axis = (b - a).abs().max_position();
                let lines = self.sheet.square.between(axis, a[axis].min(b[axis]) + 0.25, a[axis].max(b[axis]) - 0.25);
                let mut run = vec![self.at(a)];
                for line in lines.map(|line| f64::from(line) + 0.5) {
                    let mut point = a + (b - a) * ((line - a[axis]) / (b[axis] - a[axis]));
                    point[axis] = line;
                    run.push(self.measure(point));
                }
                if b[axis] < a[axis] {
                    run[1..].reverse();
                }
                run.push(self.at(b));
                thin(&run, tolerance, &mut kept, &height_off);
            }
            draped.push(kept.into_iter().map(DVec3::xz).collect());
        }
        draped
    }
}
