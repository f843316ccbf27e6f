//! Two convex solids, with each step of GJK and EPA in their Minkowski difference.

use super::wireframe::{draw_faces, draw_hull, draw_solid};
use crate::geometry::{Core, DAabb, Obb, Separation, Solid, Working};
use crate::lab::demos::{Canvas, Controls, Demo, Inputs, Shown, Stage};
use crate::lab::draw::Ink;
use crate::lab::query::Query;
use glam::{DQuat, DVec3, EulerRot, dvec3};

const INKS: [Ink; 2] = [Ink::BLUE, Ink::ORANGE];
const KINDS: [&str; 4] = ["Sphere", "Capsule", "Box", "Hull"];
/// Past this many differences, the outline is drawn from an even choice of them.
const MOST_DIFFERENCES: usize = 1500;
const GEM: [[f64; 3]; 9] = [
    [-1.2, -0.5, 0.3],
    [-0.4, -0.8, -0.8],
    [0.8, -0.7, -0.4],
    [0.6, -0.6, 0.9],
    [-0.8, 0.5, -0.5],
    [1.1, 0.3, 0.1],
    [-0.4, 0.4, 0.9],
    [0.4, 0.5, -0.8],
    [0.0, 1.0, 0.1],
];

pub(in crate::lab::demos) struct TwoSolids {
    solids: [Solid; 2],
    motion: Option<DVec3>,
    /// Of the solids as they opened.
    stage: Stage,
    shows_difference: bool,
    /// The step on show, from 1, and how many there are.
    steps: [usize; 2],
}

fn of_kind(kind: usize, center: DVec3) -> Solid {
    let (core, radius) = match kind {
        0 => (Core::Point(center), 0.8),
        1 => (Core::Segment([-1.0, 1.0].map(|sign| center + dvec3(0.45, 0.7, -0.3) * sign)), 0.45),
        2 => (
            Core::Box(Obb::turned(center, dvec3(0.9, 0.5, 0.6), DQuat::from_euler(EulerRot::YXZ, 0.5, 0.3, 0.55))),
            0.0,
        ),
        _ => (Core::Hull(GEM.map(|corner| center + DVec3::from(corner)).into()), 0.0),
    };
    Solid { core, radius }
}

fn kind_of(solid: &Solid) -> usize {
    match solid.core {
        Core::Point(_) => 0,
        Core::Segment(_) => 1,
        Core::Box(_) => 2,
        Core::Hull(_) => 3,
    }
}

fn turned(solid: &Solid, center: DVec3, by: DQuat) -> Solid {
    let place = |point: DVec3| center + by * (point - center);
    let core = match &solid.core {
        Core::Point(point) => Core::Point(*point),
        Core::Segment(ends) => Core::Segment(ends.map(place)),
        Core::Box(shape) => Core::Box(Obb::turned(shape.center, shape.half, by * shape.rotation())),
        Core::Hull(points) => Core::Hull(points.iter().copied().map(place).collect()),
    };
    Solid { core, radius: solid.radius }
}

fn middle(solid: &Solid) -> DVec3 {
    let points = solid.points();
    points.iter().sum::<DVec3>() / points.len() as f64
}

impl Default for TwoSolids {
    fn default() -> Self {
        let solids = [of_kind(3, dvec3(-1.0, -0.2, 0.0)), of_kind(2, dvec3(1.5, 0.7, 0.2))];
        Self { shows_difference: true, ..Self::of(solids, None) }
    }
}

impl TwoSolids {
    pub fn of(solids: [Solid; 2], motion: Option<DVec3>) -> Self {
        let [a, b] = &solids;
        let stop = motion.map_or(DVec3::ZERO, |motion| motion * a.time_of_impact(b, motion).unwrap_or(1.0));
        let stage = Stage::of_pair([a.bounds(), b.bounds().union(b.moved(stop).bounds())], a.separation(b).closest);
        Self { solids, motion, stage, shows_difference: false, steps: [usize::MAX; 2] }
    }

    /// Where the difference's origin is drawn, and how large the difference is beside the solids.
    fn inset(&self) -> (DVec3, f64) {
        let [a, b] = self.solids.each_ref().map(Solid::bounds);
        let extent = DAabb::of([a.min - b.max, a.max - b.min, DVec3::ZERO]);
        let scale = (2.0 * self.stage.radius / extent.size().length()).min(1.0);
        (self.stage.center - DVec3::Y * 1.35 * self.stage.radius - extent.center() * scale, scale)
    }

    fn handle(&mut self, canvas: &mut Canvas) {
        if let Some(motion) = &mut self.motion {
            let from = middle(&self.solids[1]);
            let mut to = from + *motion;
            if canvas.hand.point(&mut to, Ink::GREEN) {
                *motion = to - from;
            }
        }
        for (solid, ink) in self.solids.iter_mut().zip(INKS).rev() {
            let center = middle(solid);
            let arm = solid.points()[0] - center;
            if let Some(way) = arm.try_normalize()
                && let Some(by) = canvas.hand.tumbler(center, center + arm + way * solid.radius)
            {
                *solid = turned(solid, center, by);
            }
            let mut moved = center;
            if canvas.hand.point(&mut moved, ink) {
                *solid = solid.moved(moved - center);
            }
        }
    }

    fn show_result(&self, found: &Separation, canvas: &mut Canvas) {
        let [on_a, on_b] = found.closest;
        if found.collides {
            canvas.report.contact(Some(found.depth));
            canvas.report.inked("MTV", found.mtv.shown(), Ink::YELLOW);
            canvas.draw.arrow([on_b, on_a], Ink::YELLOW);
            canvas.draw.label(on_a, "MTV", Ink::YELLOW);
        } else {
            canvas.report.headline(format!("Apart, by {}", found.distance.shown()), Ink::GREEN);
            canvas.draw.line(found.closest, Ink::YELLOW, 2.5);
        }
        for ((point, ink), name) in found.closest.into_iter().zip(INKS).zip(["Point on A", "Point on B"]) {
            canvas.draw.dot(point, ink, 4.0);
            canvas.report.inked(name, point.shown(), ink);
        }
        let ([a, b], Some(motion)) = (&self.solids, self.motion) else { return };
        let time = a.time_of_impact(b, motion);
        canvas.draw.arrow([middle(b), middle(b) + motion], Ink::GREEN);
        canvas.report.inked("Time of impact", time.map_or("none".into(), |time| time.shown()), Ink::GREEN);
        if let Some(time) = time.filter(|&time| time > 0.0) {
            let stopped = b.moved(motion * time);
            draw_solid(&stopped, Ink::GREEN.faded(0.5), &mut canvas.draw);
            canvas.draw.dot(a.separation(&stopped).closest[0], Ink::RED, 5.0);
            canvas.draw.label(middle(&stopped), format!("impact at {}", time.shown()), Ink::GREEN);
        }
    }

    fn show_working(&self, working: &[Working], canvas: &mut Canvas) {
        let (origin, scale) = self.inset();
        let place = |point: DVec3| origin + point * scale;
        let [a, b] = self.solids.each_ref().map(Solid::points);
        let every = (a.len() * b.len()).div_ceil(MOST_DIFFERENCES);
        let differences =
            (0..a.len() * b.len()).step_by(every).map(|index| place(a[index / b.len()] - b[index % b.len()]));
        draw_hull(&differences.collect::<Vec<_>>(), Ink::VIOLET.faded(0.45), 1.0, &mut canvas.draw);
        canvas.draw.label_at(place(middle(&self.solids[0]) - middle(&self.solids[1])), 0.0, "A − B", Ink::VIOLET);
        canvas.draw.dot(origin, Ink::WHITE, 4.0);
        canvas.draw.label(origin, "origin", Ink::WHITE);
        let shown = self.steps[0].min(working.len());
        match &working[shown - 1] {
            Working::Simplex(corners, nearest) => {
                let corners: Vec<DVec3> = corners.iter().copied().map(place).collect();
                for (index, &corner) in corners.iter().enumerate() {
                    canvas.draw.dot(corner, Ink::GREEN, 4.5);
                    for &earlier in &corners[..index] {
                        canvas.draw.line([earlier, corner], Ink::GREEN, 2.0);
                    }
                }
                canvas.draw.fill(&corners[..corners.len().min(3)], Ink::GREEN.faded(0.2));
                canvas.draw.arrow([place(*nearest), origin], Ink::YELLOW);
                let name = ["a point", "a segment", "a triangle", "a tetrahedron"][corners.len() - 1];
                canvas.report.inked(format!("Step {shown}: GJK has"), name, Ink::GREEN);
                canvas.report.inked("From the origin", nearest.length().shown(), Ink::YELLOW);
            }
            Working::Polytope(faces, nearest) => {
                let drawn: Vec<[DVec3; 3]> = faces.iter().map(|face| face.map(place)).collect();
                draw_faces(&drawn, Ink::GREEN, 1.6, &mut canvas.draw);
                let normal = (nearest[1] - nearest[0]).cross(nearest[2] - nearest[0]).normalize_or_zero();
                canvas.draw.panel(&nearest.map(place), Ink::YELLOW);
                canvas.draw.arrow([origin, place(normal * normal.dot(nearest[0]))], Ink::YELLOW);
                canvas.report.inked(format!("Step {shown}: EPA has"), format!("{} faces", faces.len()), Ink::GREEN);
                canvas.report.inked("Nearest face", normal.dot(nearest[0]).shown(), Ink::YELLOW);
            }
        }
        let radii = self.solids[0].radius + self.solids[1].radius;
        if radii > 0.0 {
            canvas.report.row("Radii, added last", radii.shown());
        }
    }
}

impl Demo for TwoSolids {
    fn stage(&mut self, _: Inputs) -> Stage {
        if !self.shows_difference {
            return self.stage;
        }
        Stage { center: self.stage.center - DVec3::Y * 0.7 * self.stage.radius, ..self.stage.scaled(1.35) }
    }

    fn controls(&mut self, controls: &mut dyn Controls) {
        for (solid, label) in self.solids.iter_mut().zip(["A is a", "B is a"]) {
            let mut kind = kind_of(solid);
            if controls.choice(label, &mut kind, &KINDS) {
                *solid = of_kind(kind, middle(solid));
            }
        }
        let mut moves = self.motion.is_some();
        if controls.switch("Move B, and find the impact", &mut moves) {
            self.motion = moves.then(|| (middle(&self.solids[0]) - middle(&self.solids[1])).with_y(0.0) * 1.3);
        }
        controls.switch("Show the Minkowski difference", &mut self.shows_difference);
        let [shown, count] = self.steps;
        let mut step = shown.min(count);
        if self.shows_difference && count != usize::MAX && controls.count("Step", &mut step, 1..=count) {
            self.steps[0] = if step == count { usize::MAX } else { step };
        }
    }

    fn frame(&mut self, canvas: &mut Canvas) {
        self.handle(canvas);
        for ((solid, ink), name) in self.solids.iter().zip(INKS).zip(["A", "B"]) {
            draw_solid(solid, ink, &mut canvas.draw);
            canvas.draw.label_at(middle(solid), 20.0, name, ink);
        }
        let mut working = Vec::new();
        let found = self.solids[0].separation_traced(&self.solids[1], self.shows_difference.then_some(&mut working));
        self.show_result(&found, canvas);
        if self.shows_difference {
            self.steps[1] = working.len();
            self.show_working(&working, canvas);
        }
    }

    fn query(&self, _: Inputs) -> Option<Query> {
        Some(Query::Solids(self.solids.clone(), self.motion))
    }

    fn retype(&mut self, query: &Query) -> bool {
        let Query::Solids(solids, motion) = query else { return false };
        *self = Self { shows_difference: self.shows_difference, ..Self::of(solids.clone(), *motion) };
        true
    }
}
