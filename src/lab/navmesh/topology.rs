//! The triangles of a navigation mesh as half-edges. Half-edge `3t + i` runs from corner `i` of triangle `t` to the
//! next, with the triangle on its left.

use crate::geometry::planar::{lifted, turn};
use glam::{DVec2, DVec3, Vec3Swizzles};
use std::collections::HashMap;

/// No half-edge: the other side is a wall.
pub(super) const WALL: u32 = u32::MAX;

#[inline]
pub(super) fn next(edge: u32) -> u32 {
    if edge % 3 == 2 { edge - 2 } else { edge + 1 }
}

#[inline]
pub(super) fn previous(edge: u32) -> u32 {
    if edge.is_multiple_of(3) { edge + 2 } else { edge - 1 }
}

/// Whether a point is in a counter-clockwise triangle, or on its edge.
pub(super) fn holds([a, b, c]: [DVec2; 3], point: DVec2) -> bool {
    turn(a, b, point) >= 0.0
        && turn(b, c, point) >= 0.0
        && turn(c, a, point) >= 0.0
        && a.min(b).min(c).cmple(point).all()
        && a.max(b).max(c).cmpge(point).all()
}

#[derive(Clone, Debug, Default)]
pub(super) struct Topology {
    /// In X and Z. Where ground meets ground at a single point, each side has a vertex of its own, so no path passes.
    pub points: Vec<DVec2>,
    heights: Vec<f64>,
    /// By half-edge: where it starts, and the one that runs the other way.
    pub origins: Vec<u32>,
    pub twins: Vec<u32>,
    /// For a vertex that juts into the ground, which alone a path can bend around: the first and last half-edge that
    /// leave it, counter-clockwise.
    pub bends: Vec<Option<[u32; 2]>>,
    /// By triangle. The largest is 0.
    pub islands: Vec<u32>,
    pub island_count: usize,
    /// For a triangle of a dead end: its half-edge that leads out. Otherwise `WALL`.
    pub exits: Vec<u32>,
}

impl Topology {
    /// The triangles wind counter-clockwise in X and Z.
    pub fn new(vertices: &[DVec3], triangles: &[[u32; 3]]) -> Self {
        let corners = triangles.as_flattened();
        let ends = |edge: u32| (corners[edge as usize], corners[next(edge) as usize]);
        let mut mesh = Self { origins: vec![WALL; corners.len()], twins: vec![WALL; corners.len()], ..Self::default() };
        let mut unpaired: HashMap<(u32, u32), u32> = HashMap::new();
        for edge in 0..corners.len() as u32 {
            match unpaired.remove(&(ends(edge).1, ends(edge).0)) {
                Some(twin) => (mesh.twins[edge as usize], mesh.twins[twin as usize]) = (twin, edge),
                None => drop(unpaired.insert(ends(edge), edge)),
            }
        }
        // Open fans first, each from its first half-edge; what is left is closed fans.
        let mut edges: Vec<u32> = (0..corners.len() as u32).collect();
        edges.sort_by_key(|&edge| mesh.twins[edge as usize] != WALL);
        let at = |edge: u32| vertices[corners[edge as usize] as usize];
        for first in edges {
            let (mut edge, mut last) = (first, WALL);
            while edge != WALL && mesh.origins[edge as usize] == WALL {
                mesh.origins[edge as usize] = mesh.points.len() as u32;
                (last, edge) = (edge, mesh.twins[previous(edge) as usize]);
            }
            if last != WALL {
                let [here, from, to] = [first, next(first), previous(last)].map(|edge| at(edge).xz());
                let juts = turn(here, from, to) < 0.0
                    || (turn(here, from, to) == 0.0 && first != last && (from - here).dot(to - here) > 0.0);
                mesh.bends.push((edge == WALL && juts).then_some([first, last]));
                mesh.points.push(here);
                mesh.heights.push(at(first).y);
            }
        }
        mesh.find_islands();
        mesh.find_dead_ends();
        mesh
    }

    pub fn count(&self) -> u32 {
        self.origins.len() as u32 / 3
    }

    /// Where a half-edge starts.
    #[inline]
    pub fn start(&self, edge: u32) -> DVec2 {
        self.points[self.origins[edge as usize] as usize]
    }

    pub fn vertex(&self, vertex: u32) -> DVec3 {
        lifted(self.points[vertex as usize], self.heights[vertex as usize])
    }

    pub fn corners(&self, triangle: u32) -> [DVec2; 3] {
        [0, 1, 2].map(|corner| self.start(3 * triangle + corner))
    }

    pub fn triangle(&self, triangle: u32) -> [DVec3; 3] {
        [0, 1, 2].map(|corner| self.vertex(self.origins[(3 * triangle + corner) as usize]))
    }

    pub fn height_in(&self, triangle: u32, at: DVec2) -> f64 {
        let ([a, b, c], heights) =
            (self.corners(triangle).map(|corner| corner - at), self.triangle(triangle).map(|corner| corner.y));
        let weights = DVec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)).max(DVec3::ZERO) + 1e-300;
        heights[0] + weights.dot(DVec3::from(heights) - heights[0]) / weights.element_sum()
    }

    pub fn neighbours(&self, triangle: u32) -> impl Iterator<Item = u32> + '_ {
        self.twins[3 * triangle as usize..][..3].iter().filter(|&&twin| twin != WALL).map(|twin| twin / 3)
    }

    fn find_islands(&mut self) {
        let mut islands = vec![u32::MAX; self.count() as usize];
        for seed in 0..self.count() {
            let is_new = islands[seed as usize] == u32::MAX;
            let mut open = vec![seed];
            while let Some(triangle) = open.pop() {
                if islands[triangle as usize] == u32::MAX {
                    islands[triangle as usize] = self.island_count as u32;
                    open.extend(self.neighbours(triangle));
                }
            }
            self.island_count += usize::from(is_new);
        }
        let mut areas = vec![0.0; self.island_count];
        for (triangle, &island) in (0..).zip(&islands) {
            let [a, b, c] = self.corners(triangle);
            areas[island as usize] += turn(a, b, c);
        }
        let mut by_size: Vec<usize> = (0..self.island_count).collect();
        by_size.sort_by(|&a, &b| areas[b].total_cmp(&areas[a]));
        let mut ranks = vec![0; self.island_count];
        for (rank, island) in (0..).zip(by_size) {
            ranks[island] = rank;
        }
        self.islands = islands.into_iter().map(|island| ranks[island as usize]).collect();
    }

    /// Peels off triangles that have one neighbour left, until none has.
    fn find_dead_ends(&mut self) {
        let mut exits = vec![WALL; self.count() as usize];
        let mut open: Vec<u32> = (0..self.count()).collect();
        while let Some(triangle) = open.pop() {
            let leads_on = |&edge: &u32| {
                self.twins[edge as usize] != WALL && exits[self.twins[edge as usize] as usize / 3] == WALL
            };
            let mut ways = (3 * triangle..3 * triangle + 3).filter(leads_on);
            if let (Some(only), None, WALL) = (ways.next(), ways.next(), exits[triangle as usize]) {
                exits[triangle as usize] = only;
                open.push(self.twins[only as usize] / 3);
            }
        }
        self.exits = exits;
    }
}
