//! Triangles that can be flipped, split and collapsed. Every step looks only at its neighbours in the plan, so storeys that
//! lie over one another never meet.
//!
//! Half-edges are numbered as in a [`Topology`].

use crate::geometry::planar::turn;
use crate::lab::navmesh::topology::{Topology, WALL, next, previous};
use glam::{DVec2, DVec3, Vec3Swizzles};

/// In place of the origins of a triangle that has been taken out, and of the half-edge of such a vertex.
const GONE: u32 = u32::MAX;
/// Two triangles on one circle stay as they are, whatever the rounding.
const COCIRCULAR: f64 = 1e-9;
/// No step makes a triangle narrower than this share of its length.
const THINNEST: f64 = 1e-9;

#[derive(Clone, Copy)]
pub(super) struct Vertex {
    pub at: DVec3,
    /// A triangle of the exact ground that holds it.
    pub home: u32,
    /// A half-edge that leaves it.
    edge: u32,
}

pub(super) struct Tessellation {
    pub vertices: Vec<Vertex>,
    pub origins: Vec<u32>,
    pub twins: Vec<u32>,
    /// By triangle. An edge between two groups is never flipped.
    pub groups: Vec<u32>,
    /// The triangles that steps have changed, for the caller to take.
    pub changed: Vec<u32>,
}

pub(super) fn is_sound([a, b, c]: [DVec2; 3]) -> bool {
    turn(a, b, c) > THINNEST * a.distance_squared(b).max(a.distance_squared(c))
}

impl Tessellation {
    /// The triangles of the chosen islands, which are their groups.
    pub fn of(exact: &Topology, is_chosen: &[bool]) -> Self {
        let vertex = |number: usize| Vertex { at: exact.vertex(number as u32), home: 0, edge: GONE };
        let mut mesh = Self {
            vertices: (0..exact.points.len()).map(vertex).collect(),
            origins: exact.origins.clone(),
            twins: exact.twins.clone(),
            groups: exact.islands.clone(),
            changed: Vec::new(),
        };
        for edge in 0..mesh.origins.len() as u32 {
            if is_chosen[exact.islands[edge as usize / 3] as usize] {
                let vertex = &mut mesh.vertices[exact.origins[edge as usize] as usize];
                (vertex.home, vertex.edge) = (edge / 3, edge);
            } else {
                mesh.origins[edge as usize] = GONE;
            }
        }
        mesh
    }

    pub fn has_triangle(&self, triangle: u32) -> bool {
        self.origins[3 * triangle as usize] != GONE
    }

    pub fn has_vertex(&self, vertex: u32) -> bool {
        self.vertices[vertex as usize].edge != GONE
    }

    pub fn triangles(&self) -> impl Iterator<Item = u32> + '_ {
        (0..self.groups.len() as u32).filter(|&triangle| self.has_triangle(triangle))
    }

    pub fn edges(&self) -> impl Iterator<Item = u32> + '_ {
        self.triangles().flat_map(|triangle| 3 * triangle..3 * triangle + 3)
    }

    #[inline]
    pub fn from(&self, edge: u32) -> u32 {
        self.origins[edge as usize]
    }

    #[inline]
    pub fn to(&self, edge: u32) -> u32 {
        self.from(next(edge))
    }

    #[inline]
    pub fn twin(&self, edge: u32) -> u32 {
        self.twins[edge as usize]
    }

    #[inline]
    pub fn place(&self, vertex: u32) -> DVec2 {
        self.vertices[vertex as usize].at.xz()
    }

    pub fn ends(&self, edge: u32) -> [DVec2; 2] {
        [self.place(self.from(edge)), self.place(self.to(edge))]
    }

    pub fn corners(&self, triangle: u32) -> [DVec3; 3] {
        [0, 1, 2].map(|corner| self.vertices[self.from(3 * triangle + corner) as usize].at)
    }

    /// Whether it is a wall, or lies between two groups.
    pub fn is_fixed(&self, edge: u32) -> bool {
        self.twin(edge) == WALL || self.groups[edge as usize / 3] != self.groups[self.twin(edge) as usize / 3]
    }

    /// The first half-edge that leaves a vertex, counter-clockwise: its wall, if it is on one.
    pub fn first_spoke(&self, vertex: u32) -> u32 {
        let start = self.vertices[vertex as usize].edge;
        let mut edge = start;
        while self.twin(edge) != WALL && next(self.twin(edge)) != start {
            edge = next(self.twin(edge));
        }
        edge
    }

    /// The half-edges that leave a vertex, counter-clockwise.
    pub fn spokes(&self, vertex: u32) -> impl Iterator<Item = u32> + '_ {
        let first = self.first_spoke(vertex);
        let following =
            move |&edge: &u32| Some(self.twin(previous(edge))).filter(|&edge| edge != WALL && edge != first);
        std::iter::successors(Some(first), following)
    }

    fn pair(&mut self, edge: u32, twin: u32) {
        for (one, other) in [(edge, twin), (twin, edge)] {
            if one != WALL {
                self.twins[one as usize] = other;
            }
        }
    }

    /// `beyond` has the twin of each edge.
    fn put(&mut self, triangle: u32, corners: [u32; 3], beyond: [u32; 3]) {
        for ((edge, corner), twin) in (3 * triangle..).zip(corners).zip(beyond) {
            self.origins[edge as usize] = corner;
            self.vertices[corner as usize].edge = edge;
            self.pair(edge, twin);
        }
        self.changed.push(triangle);
    }

    /// Swaps an edge for the other diagonal of its two triangles, if that lies within them.
    pub fn flip(&mut self, edge: u32) -> bool {
        if self.is_fixed(edge) {
            return false;
        }
        let twin = self.twin(edge);
        let [a, b, left, right] = [edge, twin, previous(edge), previous(twin)].map(|edge| self.from(edge));
        let halves = [[left, a, right], [right, b, left]];
        if !halves.iter().all(|half| is_sound(half.map(|corner| self.place(corner)))) {
            return false;
        }
        let [left_a, a_right, right_b, b_left] =
            [previous(edge), next(twin), previous(twin), next(edge)].map(|edge| self.twin(edge));
        self.put(edge / 3, halves[0], [left_a, a_right, WALL]);
        self.put(twin / 3, halves[1], [right_b, b_left, edge / 3 * 3 + 2]);
        true
    }

    /// Lawson's flips, from these edges outward, until the triangles are Delaunay's.
    pub fn relax(&mut self, mut open: Vec<u32>) {
        while let Some(edge) = open.pop() {
            if !self.has_triangle(edge / 3) || self.twin(edge) == WALL {
                continue;
            }
            let twin = self.twin(edge);
            // The cosine and sine of the angle that faces a half-edge, to one scale.
            let angle = |edge: u32| {
                let [a, b] = self.ends(edge).map(|end| end - self.place(self.from(previous(edge))));
                DVec2::new(a.dot(b), a.perp_dot(b).max(0.0))
            };
            let (first, second) = (angle(edge), angle(twin));
            let sum = first.rotate(second);
            let is_flat = |angle: DVec2| angle.x < 0.0 && angle.y <= -COCIRCULAR * angle.x;
            let is_illegal = sum.y < -COCIRCULAR * sum.x.abs() || is_flat(first) || is_flat(second);
            if is_illegal && self.flip(edge) {
                open.extend([edge / 3 * 3, edge / 3 * 3 + 1, twin / 3 * 3, twin / 3 * 3 + 1]);
            }
        }
    }

    pub fn relax_around(&mut self, vertex: u32) {
        self.relax(self.spokes(vertex).flat_map(|spoke| [spoke, next(spoke)]).collect());
    }

    /// The triangles that [`Self::collapse`] would leave around the ends of an edge, each by the half-edge that faces them.
    pub fn rim(&self, edge: u32) -> impl Iterator<Item = u32> + '_ {
        let ends = [self.from(edge), self.to(edge)];
        let all = ends.into_iter().flat_map(|end| self.spokes(end)).map(next);
        all.filter(move |&far| !ends.contains(&self.from(far)) && !ends.contains(&self.to(far)))
    }

    /// Makes the ends of an edge one vertex, which is its end.
    pub fn collapse(&mut self, edge: u32) {
        let (gone, kept) = (self.from(edge), self.to(edge));
        for spoke in self.spokes(gone).collect::<Vec<_>>() {
            self.origins[spoke as usize] = kept;
        }
        for side in [edge, self.twin(edge)].into_iter().filter(|&side| side != WALL) {
            let apex = self.from(previous(side));
            let [toward, away] = [self.twin(previous(side)), self.twin(next(side))];
            self.pair(toward, away);
            // An apex with no other triangle goes too.
            self.vertices[apex as usize].edge = GONE;
            for outer in [toward, away].into_iter().filter(|&outer| outer != WALL) {
                for edge in [outer, next(outer)] {
                    let origin = self.from(edge);
                    self.vertices[origin as usize].edge = edge;
                }
            }
            self.origins[side as usize / 3 * 3..][..3].fill(GONE);
        }
        self.vertices[gone as usize].edge = GONE;
    }

    fn add_triangle(&mut self, like: u32) -> u32 {
        self.origins.extend([GONE; 3]);
        self.twins.extend([WALL; 3]);
        self.groups.push(self.groups[like as usize]);
        self.groups.len() as u32 - 1
    }

    fn add_vertex(&mut self, at: DVec3, home: u32) -> u32 {
        self.vertices.push(Vertex { at, home, edge: GONE });
        self.vertices.len() as u32 - 1
    }

    pub fn split_triangle(&mut self, triangle: u32, at: DVec3, home: u32) {
        let middle = self.add_vertex(at, home);
        let sides =
            [0, 1, 2].map(|side| 3 * triangle + side).map(|edge| (self.from(edge), self.to(edge), self.twin(edge)));
        let parts = [triangle, self.add_triangle(triangle), self.add_triangle(triangle)];
        for (index, (from, to, twin)) in sides.into_iter().enumerate() {
            let [after, before] = [parts[(index + 1) % 3], parts[(index + 2) % 3]];
            self.put(parts[index], [from, to, middle], [twin, 3 * after + 2, 3 * before + 1]);
        }
        self.relax_around(middle);
    }

    pub fn split_edge(&mut self, edge: u32, at: DVec3, home: u32) {
        let middle = self.add_vertex(at, home);
        // The two halves of the other side, once it is split.
        let mut beyond = [WALL; 2];
        for side in [edge, self.twin(edge)].into_iter().filter(|&side| side != WALL) {
            let [from, to, apex] = [side, next(side), previous(side)].map(|edge| self.from(edge));
            let [to_apex, apex_from] = [self.twin(next(side)), self.twin(previous(side))];
            let [first, second] = [side / 3, self.add_triangle(side / 3)];
            self.put(first, [from, middle, apex], [beyond[1], WALL, apex_from]);
            self.put(second, [middle, to, apex], [beyond[0], to_apex, 3 * first + 1]);
            beyond = [3 * first, 3 * second];
        }
        self.relax_around(middle);
    }

    pub fn remove_groups(&mut self, is_removed: impl Fn(u32) -> bool) {
        for (corners, &group) in self.origins.chunks_mut(3).zip(&self.groups) {
            if is_removed(group) {
                corners.fill(GONE);
            }
        }
    }
}
