//! Compares a triangle with the exact ground under it.

use crate::geometry::planar::{clip, edges, lifted, nearest_on_segment};
use crate::lab::navmesh::topology::{Topology, WALL, holds, next};
use glam::{DVec2, DVec3, Vec3Swizzles};

pub(super) struct Overlay<'a> {
    exact: &'a Topology,
    /// A triangle of the ground that is this near to one counts as under it.
    slack: f64,
    /// By triangle: the last search that reached it.
    marks: Vec<u32>,
    mark: u32,
    under: Vec<u32>,
}

impl<'a> Overlay<'a> {
    pub fn new(exact: &'a Topology, slack: f64) -> Self {
        Self { exact, slack, marks: vec![0; exact.count() as usize], mark: 0, under: Vec::new() }
    }

    /// Another, for another thread.
    pub fn twin(&self) -> Self {
        Self::new(self.exact, self.slack)
    }

    /// Finds the triangles under a counter-clockwise one. It spreads from `home`, which holds a corner, and so keeps to one storey.
    pub fn cover(&mut self, corners: [DVec2; 3], home: u32) {
        let Self { exact, slack, .. } = *self;
        let low = corners[0].min(corners[1]).min(corners[2]) - slack;
        let high = corners[0].max(corners[1]).max(corners[2]) + slack;
        let sides =
            [0, 1, 2].map(|side| (corners[side], (corners[(side + 1) % 3] - corners[side]).perp().normalize_or_zero()));
        let crosses = |a: DVec2, b: DVec2| {
            let (mut first, mut last) = (0.0f64, 1.0f64);
            for (corner, inward) in sides {
                let [from, to] = [a, b].map(|end| inward.dot(end - corner) + slack);
                match (from < 0.0, to < 0.0) {
                    (true, true) => return false,
                    (true, false) => first = first.max(from / (from - to)),
                    (false, true) => last = last.min(from / (from - to)),
                    (false, false) => {}
                }
            }
            first <= last && a.min(b).cmple(high).all() && a.max(b).cmpge(low).all()
        };
        self.mark += 1;
        self.marks[home as usize] = self.mark;
        self.under.clear();
        self.under.push(home);
        let mut done = 0;
        while let Some(&triangle) = self.under.get(done) {
            done += 1;
            for edge in 3 * triangle..3 * triangle + 3 {
                let twin = exact.twins[edge as usize];
                if twin != WALL
                    && self.marks[twin as usize / 3] != self.mark
                    && crosses(exact.start(edge), exact.start(next(edge)))
                {
                    self.marks[twin as usize / 3] = self.mark;
                    self.under.push(twin / 3);
                }
            }
        }
    }

    /// The ground at a point of the triangle that was last covered, and the triangle of it that holds the point.
    pub fn ground_at(&self, point: DVec2) -> (DVec3, u32) {
        let distance = |triangle: u32| {
            let corners = self.exact.corners(triangle);
            let to_edges = || {
                edges(&corners)
                    .map(|edge| nearest_on_segment(edge, point).distance_squared(point))
                    .fold(f64::MAX, f64::min)
            };
            if holds(corners, point) { 0.0 } else { to_edges() }
        };
        let distances = self.under.iter().map(|&triangle| (distance(triangle), triangle));
        let home = distances.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |nearest| nearest.1);
        (lifted(point, self.exact.height_in(home, point)), home)
    }

    /// Visits each place where the ground may be farthest above or below the triangle that was last covered, with how far.
    pub fn each_extreme(&self, corners: [DVec3; 3], least: f64, mut visit: impl FnMut(DVec3, f64)) {
        let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
        let off = |point: DVec3| (point - corners[0]).dot(normal) / normal.y;
        let (mut piece, mut spare) = (Vec::new(), Vec::new());
        for &triangle in &self.under {
            let ground = self.exact.triangle(triangle);
            if ground.iter().all(|&corner| off(corner).abs() <= least) {
                continue;
            }
            piece.clear();
            piece.extend(ground);
            for [a, b] in edges(&corners.map(DVec3::xz)) {
                clip(&mut piece, &mut spare, |corner| (b - a).perp_dot(corner.xz() - a));
            }
            for &corner in piece.iter().filter(|&&corner| off(corner).abs() > least) {
                visit(corner, off(corner).abs());
            }
        }
    }

    /// How many triangles of the ground were last covered.
    pub fn count(&self) -> usize {
        self.under.len()
    }
}
