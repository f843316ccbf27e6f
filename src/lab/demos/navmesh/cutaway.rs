//! A level drawn as plain lit solids with their edges, and cut away above a storey.

use crate::Mesh;
use crate::geometry::centroid;
use crate::lab::draw::{Drawing, Ink};
use crate::lab::navmesh::NavMesh;
use crate::mesh::NO_NEIGHBOUR;
use crate::scene::camera::Up;
use glam::DVec3;
use std::collections::BTreeMap;

/// Floors are dark, so that the ground shows on them. Any slope is paler, and walls are pale on one side and dim on the other.
const FLOORS: Ink = Ink::rgb(0x3f4859);
const WALLS: [Ink; 2] = [Ink::rgb(0x8d97a8), Ink::rgb(0xe6e9ef)];
const EDGES: Ink = Ink::rgb(0xb8c2d4);
/// Faces whose normals are less alike than this have a line between them.
const CREASE: f32 = 0.85;
/// More would be a blot, and slow.
const MOST_EDGES: usize = 40_000;
/// As shares of the agent's height: the bands that ground is counted in, and the least rise from storey to storey.
const BAND: f64 = 0.25;
const LEAST_RISE: f64 = 1.0;
/// A storey has at least this share of the ground of the largest.
const LEAST_SHARE: f64 = 0.04;

/// Everything higher is left out.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::lab::demos) struct Cut {
    pub up: Up,
    pub height: f64,
    /// Whether roofs are left out too.
    pub roofs: bool,
}

impl Cut {
    pub const NONE: Self = Self { up: Up::Y, height: f64::INFINITY, roofs: false };

    pub fn keeps(self, point: DVec3) -> bool {
        self.up.upright(point).y <= self.height
    }

    pub fn keeps_ground(self, navmesh: &NavMesh, point: DVec3) -> bool {
        self.keeps(point) && !(self.roofs && navmesh.is_overhead(point))
    }

    fn crossing(self, [a, b]: [DVec3; 2]) -> DVec3 {
        let [from, to] = [a, b].map(|end| self.up.upright(end).y);
        a.lerp(b, (self.height - from) / (to - from))
    }

    pub fn segment(self, ends: [DVec3; 2]) -> Option<[DVec3; 2]> {
        let is_kept = ends.iter().any(|&end| self.keeps(end));
        is_kept.then(|| ends.map(|end| if self.keeps(end) { end } else { self.crossing(ends) }))
    }

    /// What is left of a triangle, and the edge where it was cut.
    pub fn triangle(self, corners: [DVec3; 3]) -> (Vec<[DVec3; 3]>, Option<[DVec3; 2]>) {
        let (mut left, mut rim) = (Vec::new(), Vec::new());
        for index in 0..3 {
            let ends = [corners[index], corners[(index + 1) % 3]];
            if self.keeps(ends[0]) {
                left.push(ends[0]);
            }
            if self.keeps(ends[0]) != self.keeps(ends[1]) {
                left.push(self.crossing(ends));
                rim.push(self.crossing(ends));
            }
        }
        ((2..left.len()).map(|last| [left[0], left[last - 1], left[last]]).collect(), rim.try_into().ok())
    }
}

/// The heights at which much of the ground lies, from the lowest up.
pub(super) fn storeys(navmesh: &NavMesh, up: Up, agent_height: f64) -> Vec<f64> {
    let mut bands: BTreeMap<i64, (f64, f64)> = BTreeMap::new();
    for corners in navmesh.triangles() {
        let area = (corners[1] - corners[0]).cross(corners[2] - corners[0]).length();
        let height = up.upright(centroid(corners)).y;
        bands.entry((height / (BAND * agent_height)).round() as i64).or_insert((height, 0.0)).1 += area;
    }
    let mut by_area: Vec<(f64, f64)> = bands.into_values().collect();
    by_area.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut storeys: Vec<f64> = Vec::new();
    for &(height, _) in by_area.iter().filter(|band| band.1 >= LEAST_SHARE * by_area[0].1) {
        if storeys.iter().all(|other| (other - height).abs() >= LEAST_RISE * agent_height) {
            storeys.push(height);
        }
    }
    storeys.sort_by(f64::total_cmp);
    storeys
}

pub(super) struct Cutaway {
    pub cut: Cut,
    corners: Vec<(DVec3, Ink)>,
    edges: Vec<[DVec3; 2]>,
    /// Where the cut goes through.
    section: Vec<[DVec3; 2]>,
}

impl Cutaway {
    /// It leaves out the `roofs`, which are by triangle.
    pub fn of(mesh: &Mesh, cut: Cut, roofs: &[bool]) -> Self {
        let is_a_roof = |triangle: usize| roofs.get(triangle) == Some(&true);
        let surface = mesh.surface();
        let mut drawn = Self { cut, corners: Vec::new(), edges: Vec::new(), section: Vec::new() };
        for (triangle, normal) in surface.normals.iter().enumerate().filter(|&(triangle, _)| !is_a_roof(triangle)) {
            let corners = surface.corners(triangle as u32).map(|corner| surface.frame.source(corner));
            let facing = cut.up.upright(normal.as_dvec3());
            let ink = FLOORS.mixed(WALLS[0].mixed(WALLS[1], facing.x.abs()), facing.x.hypot(facing.z));
            let (faces, rim) = cut.triangle(corners);
            drawn.corners.extend(faces.as_flattened().iter().map(|&corner| (corner, ink)));
            drawn.section.extend(rim);
            for (edge, &other) in surface.neighbours[triangle].iter().enumerate() {
                if other == NO_NEIGHBOUR
                    || is_a_roof(other as usize)
                    || (other as usize > triangle && surface.normals[other as usize].dot(*normal) < CREASE)
                {
                    drawn.edges.extend(cut.segment([corners[edge], corners[(edge + 1) % 3]]));
                }
            }
        }
        if drawn.edges.len() > MOST_EDGES {
            drawn.edges.clear();
        }
        drawn
    }

    pub fn draw(&self, draw: &mut Drawing) {
        let triangles = (0..self.corners.len()).step_by(3).map(|first| [first, first + 1, first + 2]);
        draw.painted_faces(self.corners.iter().copied(), triangles);
        for &edge in &self.edges {
            draw.wire(edge, EDGES.faded(0.35), 1.0);
        }
        for &edge in &self.section {
            draw.wire(edge, Ink::WHITE.faded(0.8), 1.4);
        }
    }
}
