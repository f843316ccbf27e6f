//! The shortest path at any angle, in the manner of Polyanya (Cui, Harabor and Grastien, 2017).
//!
//! A* runs over cones of sight. A cone starts at the start or at a corner, passes from triangle to triangle, and is
//! split by each vertex inside it. A corner that it sees, and that a taut path could bend around, starts new cones.
//! A cone's sides pass through vertices, never through computed points, so every decision is an exact predicate.

use super::topology::{Topology, WALL, next, previous};
use super::{Glance, Queued, Spot};
use crate::geometry::planar::{lifted, turn};
use glam::{DVec2, Vec3Swizzles};
use std::collections::BinaryHeap;

/// Stands for the start among the vertices.
const START: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Cone {
    root: u32,
    /// The half-edge by which it enters the next triangle; `WALL` makes this the root itself, waiting to be expanded.
    entry: u32,
    /// The vertices that its right and left sides pass through.
    sides: [u32; 2],
}

/// The shortest way to a corner so far: its length, and the corner before.
type Arrival = (f64, u32);

struct Search<'a> {
    mesh: &'a Topology,
    start: DVec2,
    goal: DVec2,
    arrivals: Vec<Arrival>,
    /// By triangle: 2 if it holds the goal, 1 if it is in a dead end on the way there.
    wanted: Vec<u8>,
    queue: BinaryHeap<Queued<(Cone, f64)>>,
    best: Arrival,
}

/// The vertices that the shortest path bends around.
pub(super) fn search(
    mesh: &Topology,
    start: &Spot,
    goal: &Spot,
    mut trace: Option<&mut Vec<Glance>>,
) -> Option<Vec<u32>> {
    let (arrivals, wanted) = (vec![(f64::MAX, START); mesh.points.len()], vec![0; mesh.count() as usize]);
    let mut search = Search {
        mesh,
        start: start.at.xz(),
        goal: goal.at.xz(),
        arrivals,
        wanted,
        queue: BinaryHeap::new(),
        best: (f64::MAX, START),
    };
    for &triangle in &goal.triangles {
        let mut inner = triangle as usize;
        while search.wanted[inner] == 0 && mesh.exits[inner] != WALL {
            search.wanted[inner] = 1;
            inner = mesh.twins[mesh.exits[inner] as usize] as usize / 3;
        }
    }
    goal.triangles.iter().for_each(|&triangle| search.wanted[triangle as usize] = 2);
    start
        .triangles
        .iter()
        .flat_map(|&triangle| 3 * triangle..3 * triangle + 3)
        .for_each(|edge| search.look_through(START, edge));

    // A sound mesh never comes near this. One that folds over itself could send a cone round for ever.
    let mut patience = 10_000 * (mesh.origins.len() + 100);
    while let Some(Queued(_, (cone, length))) = search.queue.pop().filter(|first| first.0 < search.best.0) {
        if length > search.root(cone.root).1 {
            continue;
        }
        if cone.entry == WALL {
            search.bend(cone.root);
            continue;
        }
        let mut current = Some(cone);
        while let Some(cone) = current {
            trace.iter_mut().for_each(|trace| trace.push(search.glance(cone, start.at.y)));
            (current, patience) = (search.advance(cone), patience.checked_sub(1)?);
        }
    }
    let chain = std::iter::successors(Some(search.best.1), |&vertex| Some(search.arrivals.get(vertex as usize)?.1));
    let mut corners: Vec<u32> = chain.take_while(|&vertex| vertex != START).collect();
    corners.reverse();
    (search.best.0 < f64::MAX).then_some(corners)
}

impl Search<'_> {
    /// Where a root is, and the length of the way to it.
    #[inline]
    fn root(&self, root: u32) -> (DVec2, f64) {
        if root == START {
            (self.start, 0.0)
        } else {
            (self.mesh.points[root as usize], self.arrivals[root as usize].0)
        }
    }

    /// Looks at an edge from a root in the edge's own triangle.
    fn look_through(&mut self, root: u32, edge: u32) {
        let (mesh, sides) = (self.mesh, [edge, next(edge)].map(|end| self.mesh.origins[end as usize]));
        if self.wanted[edge as usize / 3] == 2 {
            self.arrive(root);
        }
        sides.into_iter().for_each(|vertex| self.see(root, vertex));
        if turn(mesh.start(edge), mesh.start(next(edge)), self.root(root).0) > 0.0 {
            self.leave(root, edge, sides).into_iter().for_each(|cone| self.enqueue(cone));
        }
    }

    /// Starts cones from a corner, over the ground that it hid from the root before it.
    fn bend(&mut self, corner: u32) {
        let (mesh, here, from) =
            (self.mesh, self.mesh.points[corner as usize], self.root(self.arrivals[corner as usize].1).0);
        let Some([first, last]) = mesh.bends[corner as usize] else { return };
        let side = |edge: u32| turn(from, here, mesh.start(edge));
        let turns_left = side(next(first)) + side(previous(last)) > 0.0;
        let mut edge = if turns_left { last } else { first };
        while edge != WALL {
            self.look_through(corner, next(edge));
            edge = match turns_left {
                true if side(next(edge)) >= 0.0 && mesh.twins[edge as usize] != WALL => next(mesh.twins[edge as usize]),
                false if side(previous(edge)) <= 0.0 => mesh.twins[previous(edge) as usize],
                _ => WALL,
            };
        }
    }

    /// Takes a cone across one triangle. Returns it if it goes on whole, and queues its parts if it splits.
    #[inline]
    fn advance(&mut self, Cone { root, entry, sides }: Cone) -> Option<Cone> {
        let (mesh, origin) = (self.mesh, self.root(root).0);
        let [right, left] = sides.map(|vertex| mesh.points[vertex as usize]);
        if self.wanted[entry as usize / 3] == 2
            && turn(origin, right, self.goal) >= 0.0
            && turn(origin, left, self.goal) <= 0.0
        {
            self.arrive(root);
        }
        let apex = mesh.origins[previous(entry) as usize];
        let [from_right, from_left] = [right, left].map(|side| turn(origin, side, mesh.points[apex as usize]));
        if from_right >= 0.0 && from_left <= 0.0 {
            self.see(root, apex);
        }
        if from_right <= 0.0 {
            return self.leave(root, previous(entry), sides);
        }
        if from_left >= 0.0 {
            return self.leave(root, next(entry), sides);
        }
        match (self.leave(root, next(entry), [sides[0], apex]), self.leave(root, previous(entry), [apex, sides[1]])) {
            (Some(first), Some(second)) => {
                self.enqueue(first);
                self.enqueue(second);
                None
            }
            (first, second) => first.or(second),
        }
    }

    /// The cone beyond an edge, unless that is a wall or leads into a dead end without the goal.
    #[inline]
    fn leave(&self, root: u32, edge: u32, sides: [u32; 2]) -> Option<Cone> {
        let entry = self.mesh.twins[edge as usize];
        let is_worth_it =
            entry != WALL && (self.mesh.exits[entry as usize / 3] != entry || self.wanted[entry as usize / 3] != 0);
        is_worth_it.then_some(Cone { root, entry, sides })
    }

    #[inline]
    fn see(&mut self, root: u32, vertex: u32) {
        let Some([first, last]) = self.mesh.bends[vertex as usize] else { return };
        let ((origin, before), here) = (self.root(root), self.mesh.points[vertex as usize]);
        let length = before + origin.distance(here);
        if length < self.arrivals[vertex as usize].0 && origin != here {
            self.arrivals[vertex as usize] = (length, root);
            // A taut path wraps a corner only with both of its walls on one side.
            let [a, b] = [next(first), previous(last)].map(|wall| turn(origin, here, self.mesh.start(wall)));
            if (a >= 0.0 && b >= 0.0) || (a <= 0.0 && b <= 0.0) {
                self.queue.push(Queued(
                    length + here.distance(self.goal),
                    (Cone { root: vertex, entry: WALL, sides: [0; 2] }, length),
                ));
            }
        }
    }

    fn arrive(&mut self, root: u32) {
        let (origin, before) = self.root(root);
        let length = before + origin.distance(self.goal);
        if length < self.best.0 {
            self.best = (length, root);
        }
    }

    /// Where a side of the cone meets the line of the edge that it enters by.
    #[inline]
    fn foot(&self, cone: Cone, side: usize) -> DVec2 {
        let (origin, [left, right]) =
            (self.root(cone.root).0, [cone.entry, next(cone.entry)].map(|end| self.mesh.start(end)));
        let ray = self.mesh.points[cone.sides[side] as usize] - origin;
        let share = (origin - right).perp_dot(ray) / (left - right).perp_dot(ray);
        right + (left - right) * if share > 0.0 { share.min(1.0) } else { 0.0 }
    }

    /// Queues a cone by the shortest way to the goal through its opening, walls aside.
    #[inline]
    fn enqueue(&mut self, cone: Cone) {
        let ((origin, before), left) = (self.root(cone.root), self.mesh.start(cone.entry));
        // A goal on the near side of the opening is as far as its mirror image beyond it.
        let beyond = (self.mesh.start(next(cone.entry)) - left).perp();
        let goal = self.goal - beyond * (2.0 * (self.goal - left).dot(beyond).min(0.0) / beyond.length_squared());
        let [from_right, from_left] =
            cone.sides.map(|side| (self.mesh.points[side as usize] - origin).perp_dot(goal - origin));
        let via = |side: usize| {
            let foot = self.foot(cone, side);
            origin.distance(foot) + foot.distance(goal)
        };
        let rest = match (from_right < 0.0, from_left > 0.0) {
            (false, false) => origin.distance(goal),
            (true, false) => via(0),
            (false, true) => via(1),
            (true, true) => via(0).min(via(1)),
        };
        self.queue.push(Queued(before + rest, (cone, before)));
    }

    fn glance(&self, cone: Cone, start_height: f64) -> Glance {
        let [right, left] = [0, 1]
            .map(|side| self.foot(cone, side))
            .map(|foot| lifted(foot, self.mesh.height_in(cone.entry / 3, foot)));
        [if cone.root == START { lifted(self.start, start_height) } else { self.mesh.vertex(cone.root) }, right, left]
    }
}
