//! Lays the stems of guides and locks on the surface, before anything else grows, so that nothing can stand in their way.

use super::proximity::{Claim, Frond, Occupant, ProximityIndex};
use super::rules::{Rules, leaf};
use super::walk::{Walker, carry};
use crate::base::random::Random;
use crate::frost::{Branch, Face, Frost, NONE, Node, Paint, Sides, Stop, Stroke};
use crate::geometry::Circle;
use crate::mesh::Surface;
use crate::spatial::Octree;
use glam::{DVec3, Vec3};
use rayon::prelude::*;
use std::ops::ControlFlow::{Break, Continue};

/// In steps: the longest span of a path that is not split to follow the surface; how far a stem may be from its path
/// before it starts again there; and how near to an earlier stem a fork must start.
const LONGEST_SPAN: f32 = 4.0;
const ASTRAY: f32 = 2.0;
const FORK_REACH: f32 = 1.0;
/// A guide or a moved frond clears locked stems from as far as its side branches reach, times this.
const ELBOW_ROOM: f32 = 0.9;
/// A size mask that leaves this share of a locked stem is the one that it grew under, but for rounding.
const UNSHRUNK: f32 = 0.98;
/// The most steps of one stem, which its count must hold.
const MOST_STEPS: u16 = 60_000;
/// The most places in one path.
const MOST_PLACES: usize = 1 << 18;

/// A stem, or a piece of one, that has been laid. Its side branches are yet to grow.
pub(in crate::frost) struct Run {
    pub branch: u32,
    /// The point that it starts from, and its own first. The rest follow that.
    pub start: u32,
    pub first: u32,
    pub steps: u16,
    /// For a locked stem that knows it.
    pub plan: Option<Plan>,
    pub birth: f32,
    /// A guide may fork. A locked frond has its forks already.
    pub may_fork: bool,
    pub random: Random,
}

impl Run {
    /// In steps: the stem that its side branches are spaced and shaped for, until it ends.
    pub fn planned(&self) -> f32 {
        self.plan.map_or(0.0, |plan| plan.stem).max(self.steps.into())
    }
}

/// In steps: the lengths that a stem, and the longest of its frond, were heading for when they grew.
#[derive(Clone, Copy)]
pub(in crate::frost) struct Plan {
    pub stem: f32,
    pub frond: f32,
}

/// A stem as a stroke has it.
struct Wish<'a> {
    stroke: usize,
    points: &'a [DVec3],
    frond: Frond,
    birth: f32,
    is_front: bool,
    is_guide: bool,
    /// Whether locked fronds make room for it.
    goes_first: bool,
    /// As in [`Plan`], but in the mesh file's units; and what the size masks made of it then.
    planned: Option<[f64; 2]>,
    mask_size: f32,
}

#[derive(Clone, Copy)]
struct Place {
    position: Vec3,
    face: Face,
}

pub(in crate::frost) struct Layer<'a> {
    pub rules: &'a Rules<'a>,
    pub walker: &'a Walker<'a>,
    pub paint: Option<&'a Paint<'a>>,
    pub frost: &'a mut Frost,
    pub proximity: &'a mut ProximityIndex,
}

fn wishes<'a>(rules: &Rules<'a>) -> Vec<Wish<'a>> {
    let sides = rules.settings.sides;
    let mut all = Vec::new();
    for (stroke, kind) in rules.settings.strokes.iter().enumerate() {
        match kind {
            Stroke::Guide { points } => {
                let frond = Frond(stream_of(points).bits() as u16);
                all.push(Wish {
                    stroke,
                    points,
                    frond,
                    birth: 0.0,
                    is_front: sides != Sides::Back,
                    is_guide: true,
                    goes_first: true,
                    planned: None,
                    mask_size: 1.0,
                });
            }
            Stroke::Lock { moved, stems, .. } => all.extend(stems.iter().map(|stem| Wish {
                stroke,
                points: &stem.points,
                frond: Frond(stem.frond),
                birth: stem.birth as f32,
                is_front: if sides == Sides::Both { !stem.back } else { sides == Sides::Front },
                is_guide: false,
                goes_first: *moved,
                planned:
                    stem.planned.map(|own| [own, stems.iter().filter_map(|stem| stem.planned).fold(own, f64::max)]),
                mask_size: stem.mask_size.unwrap_or(1.0) as f32,
            })),
            _ => {}
        }
    }
    all.sort_by_key(|wish| !wish.goes_first);
    all
}

/// A stem's own place picks its stream, so that other strokes coming and going leave its side branches as they are.
fn stream_of(points: &[DVec3]) -> Random {
    let parts = points.iter().take(2).flat_map(|point| point.to_array());
    Random::new(0, parts.fold(0, |key: u64, part| key.rotate_left(11) ^ part.to_bits()))
}

/// The path on the surface, in short spans.
fn path_of(wish: &Wish, surface: &Surface, step: f32) -> Vec<Place> {
    let mut points = wish.points[..1].to_vec();
    for ends in wish.points.windows(2) {
        let steps = ends[0].distance(ends[1]) / surface.frame.unit / f64::from(LONGEST_SPAN * step);
        let pieces = (steps.ceil() as usize).clamp(1, MOST_PLACES / wish.points.len());
        points.extend((1..=pieces).map(|piece| ends[0].lerp(ends[1], piece as f64 / pieces as f64)));
    }
    let place = |(triangle, position)| Place { position, face: Face::new(triangle, wish.is_front) };
    points.into_iter().filter_map(|point| surface.nearest(point)).map(place).collect()
}

/// Steps along a path, as any tip would. There is more than one piece if the path crosses a hole.
fn trace(path: &[Place], start: Place, walker: &Walker, surface: &Surface, step: f32) -> Vec<Vec<Place>> {
    let mut pieces = Vec::new();
    let mut piece = vec![start];
    let mut ahead = 1;
    while let Some(&here) = piece.last().filter(|_| ahead < path.len()) {
        while ahead + 1 < path.len() && path[ahead].position.distance(here.position) < step {
            ahead += 1;
        }
        let [behind, goal] = [path[ahead - 1].position, path[ahead].position];
        if goal.distance(here.position) < 0.5 * step {
            break;
        }
        // Where the span leaves the circle of one step about the tip.
        let way = (goal - behind).normalize_or_zero();
        let foot = behind + way * way.dot(here.position - behind);
        let aim = foot + way * (step * step - foot.distance_squared(here.position)).max(0.25 * step * step).sqrt();
        let normal = here.face.normal(surface);
        let circle = Circle {
            center: here.position,
            radius: step,
            axis_x: normal,
            axis_y: carry(aim - here.position, normal, normal),
        };
        let is_on_course = |position: Vec3| {
            position.distance(aim) < ASTRAY * step
                && position.distance(goal) < here.position.distance(goal) - 0.1 * step
        };
        match walker.step(&circle, here.face).filter(|_| piece.len() <= usize::from(MOST_STEPS)) {
            Some(landing) if !landing.last && is_on_course(landing.point) => {
                piece.push(Place { position: landing.point, face: landing.face })
            }
            _ => {
                pieces.push(std::mem::replace(&mut piece, vec![path[ahead]]));
                ahead += 1;
            }
        }
    }
    pieces.push(piece);
    pieces
}

impl Layer<'_> {
    pub fn lay(mut self) -> Vec<Run> {
        let rules = self.rules;
        let mesh = self.frost.mesh.clone();
        let surface = mesh.surface();
        let wishes = wishes(rules);
        let paths: Vec<Vec<Place>> = wishes.par_iter().map(|wish| path_of(wish, surface, rules.step)).collect();
        let mut runs = Vec::new();
        let mut elbows = Elbows { rooms: Octree::new(surface.bounds(), 0.2 * rules.frond * rules.step), widest: 0.0 };
        let mut kin = 0..0;
        for (index, (wish, path)) in wishes.iter().zip(&paths).enumerate().filter(|(_, (_, path))| path.len() > 1) {
            let is_new_frond = index == 0 || wishes[index - 1].stroke != wish.stroke;
            kin = if is_new_frond { self.frost.nodes.len() } else { kin.start }..self.frost.nodes.len();
            let gap = |node: &usize| self.frost.nodes[*node].position.distance(path[0].position);
            let mut parent =
                kin.clone().min_by_key(|node| gap(node).to_bits()).filter(|node| gap(node) < FORK_REACH * rules.step);
            let start = parent.map_or(path[0], |node| self.place(node));
            let first_run = runs.len();
            for piece in trace(path, start, self.walker, surface, rules.step) {
                self.lay_piece(wish, &piece, parent.take(), &elbows, &mut runs);
            }
            if wish.goes_first {
                runs[first_run..].iter().for_each(|run| elbows.add(run, self.frost, rules));
            }
        }
        runs
    }

    fn place(&self, node: usize) -> Place {
        Place { position: self.frost.nodes[node].position, face: self.frost.nodes[node].face }
    }

    /// Lays each segment that may be there. `parent` is the point of the frost that the piece starts on, if there is one.
    fn lay_piece(&mut self, wish: &Wish, piece: &[Place], parent: Option<usize>, elbows: &Elbows, runs: &mut Vec<Run>) {
        let rules = self.rules;
        let mut last = parent.map(|node| node as u32);
        let mut is_in_run = false;
        // Only a mask that has come or darkened since it was locked makes a stem smaller.
        let shrinking = (rules.masks.size(piece[0].position, piece[0].face) / wish.mask_size).min(1.0);
        let in_steps = |length: f64| (length / self.frost.step()).clamp(1.0, MOST_STEPS.into()) as f32 * shrinking;
        let plan = wish.planned.map(|[stem, frond]| Plan { stem: in_steps(stem), frond: in_steps(frond) });
        for (steps, &[from, to]) in (1..).zip(piece.array_windows()) {
            let has_outgrown = |place: Place| rules.has_outgrown(steps, place.position, place.face);
            let is_too_long = match plan {
                Some(plan) => has_outgrown(to) || (shrinking < UNSHRUNK && f32::from(steps) > plan.stem),
                None => !wish.is_guide && (has_outgrown(piece[0]) || has_outgrown(to)),
            };
            if is_too_long {
                return;
            }
            let is_free = |place: Place| {
                let is_painted_out =
                    self.paint.is_some_and(|paint| paint.slowness(place.position, place.face).is_none());
                !is_painted_out
                    && rules.allows(place.position, place.face)
                    && (wish.goes_first || !elbows.reach(place.position))
            };
            let normal = to.face.normal(self.frost.mesh.surface());
            let ends = [from.position, to.position];
            let claim = Claim {
                ends,
                normal,
                frond: wish.frond,
                is_stem: true,
                moat: 0.0,
                spared: NONE,
                is_first: last.is_none(),
            };
            if !is_free(from) || !is_free(to) || self.proximity.would_cross(&claim) {
                (last, is_in_run) = (None, false);
                continue;
            }
            if !is_in_run {
                // A stem that starts again after a gap has only the rest of its way to go.
                let plan = plan.map(|plan| Plan { stem: plan.stem - f32::from(steps - 1), ..plan });
                runs.push(Run { plan, ..self.begin_run(wish, from, last) });
                is_in_run = true;
            }
            let Some(run) = runs.last_mut() else { return };
            run.steps += 1;
            let behind = if run.steps == 1 { run.start } else { self.frost.nodes.len() as u32 - 1 };
            last = Some(self.add(
                Node::new(to.position, behind, run.branch, to.face, normal, run.steps),
                from.position,
                wish.frond,
            ));
            self.frost.branches[run.branch as usize].length = run.steps;
        }
    }

    fn begin_run(&mut self, wish: &Wish, from: Place, parent: Option<u32>) -> Run {
        let branch = self.frost.branches.len() as u32;
        self.frost.branches.push(Branch {
            length: 0,
            level: 0,
            stop: Stop::FullLength,
            frond: wish.frond,
            ended_at: 0,
            heading: [0; 3],
        });
        let start = parent.unwrap_or_else(|| {
            self.frost.laid.insert(from.position.to_array().map(f32::to_bits), wish.stroke);
            let normal = from.face.normal(self.frost.mesh.surface());
            self.add(Node::new(from.position, NONE, branch, from.face, normal, 0), from.position, wish.frond)
        });
        let first = self.frost.nodes.len() as u32;
        Run {
            branch,
            start,
            first,
            steps: 0,
            plan: None,
            birth: wish.birth,
            may_fork: wish.is_guide,
            random: stream_of(wish.points),
        }
    }

    fn add(&mut self, node: Node, other_end: Vec3, frond: Frond) -> u32 {
        self.proximity.add(node.position, Occupant::new(&node, other_end, frond, self.rules.step));
        self.frost.nodes.push(node);
        self.frost.nodes.len() as u32 - 1
    }
}

/// The room that guides and moved fronds keep for their side branches.
struct Elbows {
    rooms: Octree<f32>,
    widest: f32,
}

impl Elbows {
    fn add(&mut self, run: &Run, frost: &Frost, rules: &Rules) {
        for node in &frost.nodes[run.first as usize..][..run.steps.into()] {
            let side = rules.settings.spread * leaf(node.along.into(), f32::from(run.steps)).min(rules.frond);
            let room = (ELBOW_ROOM * side + 2.0) * rules.step;
            self.rooms.insert(node.position, room);
            self.widest = self.widest.max(room);
        }
    }

    fn reach(&self, point: Vec3) -> bool {
        self.rooms
            .within(point, self.widest, |at, room| if at.distance(point) < room { Break(()) } else { Continue(()) })
            .is_break()
    }
}
