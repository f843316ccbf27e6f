//! Takes out the corners of the ground that a game can do without. The outline only ever moves into the ground, and each step
//! keeps every triangle the right way up, so no way closes and none opens.

use super::overlay::Overlay;
use super::tessellation::{Tessellation, is_sound};
use crate::geometry::planar::{nearest_on_segment, turn};
use crate::lab::navmesh::topology::{WALL, next, previous};
use glam::DVec2;

/// The most ground that one step may lose in each round, in squares of the error. Small steps come first, so an arc becomes one
/// corner before the straight wall beside it is touched.
const ROUNDS: [f64; 7] = [0.003, 0.03, 0.15, 0.5, 1.5, 5.0, f64::INFINITY];
/// To be rid of a short wall, a passage may lose this share of its width.
const SQUEEZE: f64 = 0.5;
/// As a share of the error: a corner that juts less is on a straight wall.
const STRAIGHT: f64 = 1e-6;

/// In the level's units.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    /// How far from the new outline the old one may be.
    pub error: f64,
    /// No passage is made narrower than this.
    pub passage: f64,
    /// A wall that is shorter is a nuisance.
    pub shortest: f64,
}

/// Takes out every vertex that is on no wall.
pub(super) fn hollow(mesh: &mut Tessellation) {
    mesh.relax(mesh.edges().collect());
    // Fine to coarse, so that no vertex gathers all the triangles of its neighbours.
    let mut order: Vec<u32> = (0..mesh.vertices.len() as u32).collect();
    order.sort_by_key(|vertex| vertex.trailing_zeros());
    for vertex in order {
        if mesh.has_vertex(vertex) && mesh.twin(mesh.first_spoke(vertex)) != WALL {
            take_out(mesh, vertex);
        }
        mesh.changed.clear();
    }
}

fn take_out(mesh: &mut Tessellation, vertex: u32) {
    loop {
        let spokes: Vec<u32> = mesh.spokes(vertex).collect();
        let can_collapse = |&&edge: &&u32| {
            let target = mesh.to(edge);
            let mut rim = spokes
                .iter()
                .map(|&spoke| next(spoke))
                .filter(|&far| mesh.from(far) != target && mesh.to(far) != target);
            rim.all(|far| is_sound([mesh.place(target), mesh.ends(far)[0], mesh.ends(far)[1]]))
        };
        if let Some(&edge) = spokes.iter().find(can_collapse) {
            mesh.collapse(edge);
            return mesh.relax(spokes.iter().flat_map(|&spoke| [spoke, next(spoke)]).collect());
        }
        if !spokes.into_iter().any(|spoke| mesh.flip(spoke)) {
            return;
        }
    }
}

/// One wall less: its two ends become one corner.
struct Step {
    wall: u32,
    /// The corners before and after it.
    beside: [u32; 2],
    corner: DVec2,
    /// The area of ground that it takes away.
    loss: f64,
}

struct Simplifier<'a, 'b> {
    mesh: &'a mut Tessellation,
    overlay: &'a mut Overlay<'b>,
    limits: Limits,
    /// By vertex: the points of earlier outlines that the wall which leaves it stands for.
    lost: Vec<Vec<DVec2>>,
}

pub(super) fn simplify(mesh: &mut Tessellation, overlay: &mut Overlay, limits: Limits) {
    let mut corners: Vec<u32> =
        mesh.edges().filter(|&edge| mesh.twin(edge) == WALL).map(|wall| mesh.from(wall)).collect();
    let mut simplifier = Simplifier { lost: vec![Vec::new(); mesh.vertices.len()], mesh, overlay, limits };
    let mut last_moved = vec![0; simplifier.lost.len()];
    let mut pass = 0;
    for squares in ROUNDS {
        let mut open = corners.clone();
        while !open.is_empty() {
            // No step follows on its neighbour's in one pass, so a long wall is halved and not nibbled.
            pass += 1;
            for corner in std::mem::take(&mut open) {
                if simplifier.mesh.has_vertex(corner)
                    && last_moved[corner as usize] != pass
                    && let Some(step) = simplifier.best_step(corner, squares * limits.error * limits.error)
                {
                    let kept = simplifier.take(&step);
                    for vertex in [simplifier.before(step.beside[0]), step.beside[0], kept, step.beside[1]] {
                        last_moved[vertex as usize] = pass;
                        open.push(vertex);
                    }
                }
            }
        }
        corners.retain(|&corner| simplifier.mesh.has_vertex(corner));
    }
}

fn distance(ends: [DVec2; 2], point: DVec2) -> f64 {
    nearest_on_segment(ends, point).distance(point)
}

impl Simplifier<'_, '_> {
    /// The corner before one along the outline.
    fn before(&self, corner: u32) -> u32 {
        self.mesh.spokes(corner).last().map_or(corner, |spoke| self.mesh.from(previous(spoke)))
    }

    /// Of the ways to be rid of the wall that leaves a corner: cut off either end, or run its neighbours on until they meet.
    fn best_step(&self, start: u32, most_loss: f64) -> Option<Step> {
        let mesh = &*self.mesh;
        let wall = mesh.first_spoke(start);
        let beside = [self.before(start), mesh.to(mesh.first_spoke(mesh.to(wall)))];
        if beside[0] == beside[1] {
            return None;
        }
        let ([a, b], [v, w]) = (beside.map(|corner| mesh.place(corner)), mesh.ends(wall));
        let is_convex =
            |from: DVec2, at: DVec2, to: DVec2| turn(from, at, to) >= -STRAIGHT * self.limits.error * from.distance(to);
        let crossing = (v - a).perp_dot(w - b);
        let shares = [(b - a).perp_dot(w - b) / crossing, (b - a).perp_dot(v - a) / crossing];
        let meeting = a + (v - a) * shares[0];
        let they_meet = shares.iter().all(|&share| share > 0.0) && meeting.is_finite() && turn(v, w, meeting) > 0.0;

        let mut best: Option<Step> = None;
        let options = [
            (w, [a, v, w], is_convex(a, v, w)),
            (v, [v, w, b], is_convex(v, w, b)),
            (meeting, [v, w, meeting], they_meet),
        ];
        for (corner, [p, q, r], is_inward) in options {
            let step = Step { wall, beside, corner, loss: turn(p, q, r) / 2.0 };
            if is_inward
                && step.loss <= best.as_ref().map_or(most_loss, |best| best.loss)
                && self.is_close(&step)
                && self.has_room(&step)
            {
                best = Some(step);
            }
        }
        best
    }

    /// Whether a step keeps the outline within the error.
    fn is_close(&self, step: &Step) -> bool {
        let (mesh, error) = (&*self.mesh, self.limits.error);
        let ([a, b], ends) = (step.beside.map(|corner| mesh.place(corner)), mesh.ends(step.wall));
        let is_near =
            |point: &DVec2| distance([a, step.corner], *point) <= error || distance([step.corner, b], *point) <= error;
        let starts = [step.beside[0], mesh.from(step.wall), mesh.to(step.wall)];
        let earlier = starts.into_iter().flat_map(|vertex| &self.lost[vertex as usize]);
        distance(ends, step.corner) <= error && ends.iter().chain(earlier).all(is_near)
    }

    /// Whether a step keeps the triangles the right way up and the passages wide.
    fn has_room(&self, step: &Step) -> bool {
        let mesh = &*self.mesh;
        let ([a, b], [v, w]) = (step.beside.map(|corner| mesh.place(corner)), mesh.ends(step.wall));
        let (mut old, mut new) = (self.limits.passage, f64::MAX);
        let mut is_left_with_any = false;
        for far in mesh.rim(step.wall) {
            let ends = mesh.ends(far);
            if !is_sound([step.corner, ends[0], ends[1]]) {
                return false;
            }
            is_left_with_any = true;
            for other in ends.into_iter().filter(|&other| other != a && other != b) {
                old = old.min(distance([a, v], other)).min(distance([v, w], other)).min(distance([w, b], other));
                new = new.min(distance([a, step.corner], other)).min(distance([step.corner, b], other));
            }
            if mesh.twin(far) == WALL {
                old = old.min(distance(ends, v)).min(distance(ends, w));
                new = new.min(distance(ends, step.corner));
            }
        }
        let squeeze = if v.distance(w) < self.limits.shortest { SQUEEZE } else { STRAIGHT };
        is_left_with_any && new >= old * (1.0 - squeeze)
    }

    /// Returns the new corner.
    fn take(&mut self, step: &Step) -> u32 {
        let mesh = &mut *self.mesh;
        let (start, kept) = (mesh.from(step.wall), mesh.to(step.wall));
        let ([a, b], [v, w]) = (step.beside.map(|corner| mesh.place(corner)), mesh.ends(step.wall));
        let (at, home) = if step.corner == v || step.corner == w {
            let same = mesh.vertices[if step.corner == v { start } else { kept } as usize];
            (same.at, same.home)
        } else {
            self.overlay.cover([v, w, step.corner], mesh.vertices[start as usize].home);
            self.overlay.ground_at(step.corner)
        };
        mesh.collapse(step.wall);
        (mesh.vertices[kept as usize].at, mesh.vertices[kept as usize].home) = (at, home);
        mesh.relax_around(kept);
        mesh.changed.clear();

        let earlier = [step.beside[0], start, kept].map(|vertex| std::mem::take(&mut self.lost[vertex as usize]));
        for point in earlier
            .into_iter()
            .flatten()
            .chain([v, w, nearest_on_segment([v, w], step.corner)].into_iter().filter(|&point| point != step.corner))
        {
            let is_first = distance([a, step.corner], point) < distance([step.corner, b], point);
            self.lost[if is_first { step.beside[0] } else { kept } as usize].push(point);
        }
        kept
    }
}
