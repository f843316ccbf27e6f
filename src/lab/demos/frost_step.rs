//! One tip of the frost, step by step.

use super::{Canvas, Controls, Demo, Inputs, Shown, Stage};
use crate::Frost;
use crate::frost::{Replay, Step, Stop, Vertex};
use crate::lab::draw::{Ink, circle};
use glam::{DVec3, Vec3};
use std::sync::Arc;

const STEPS_A_SECOND: f64 = 2.0;
/// A shorter branch has little to show.
const FEWEST_STEPS: u16 = 10;
/// How much less upward than the best a tip's surface may face, for it to be followed.
const LEAN: f32 = 0.15;
const MOST_CANDIDATES: usize = 400;

#[derive(Default)]
pub(super) struct FrostStep {
    followed: Option<Followed>,
    /// The branch to follow next, and the step to open on.
    wanted: Option<(u32, usize)>,
    /// From 1.
    step: usize,
    /// 0 frames the circle, and 1 the wake radius.
    framing: usize,
    /// Whether to draw the candidate triangles and the octree's cells.
    shows_searches: bool,
    plays: bool,
    clock: f64,
}

struct Followed {
    frost: Arc<Frost>,
    branch: u32,
    replay: Replay,
    toward: DVec3,
}

/// The first branch after `after`, going round, that runs a good way and is then stopped by other frost. Those on a surface
/// that faces up come first, since their circles stand upright in the picture; and of those, one that a moat stops.
fn worth_following(frost: &Frost, after: usize) -> u32 {
    let count = frost.branch_count();
    let mut rises = vec![f32::MIN; count];
    for vertex in frost.vertices() {
        let branch = vertex.branch() as usize;
        if matches!(frost.ending(branch), (FEWEST_STEPS.., Stop::NearFrost | Stop::Moat)) {
            rises[branch] = vertex.rough_normal().y;
        }
    }
    let best = rises.iter().copied().fold(f32::MIN, f32::max);
    let round = (1..=count).map(|ahead| (after + ahead) % count);
    let mut upright = round.filter(|&branch| rises[branch] >= best - LEAN && (branch != after || count == 1));
    let in_a_moat = upright.clone().find(|&branch| matches!(frost.ending(branch).1, Stop::Moat));
    in_a_moat.or_else(|| upright.next()).unwrap_or((after + 1) % count) as u32
}

impl FrostStep {
    fn draw(&self, followed: &Followed, step: &Step, is_last: bool, canvas: &mut Canvas) {
        let (frame, replay, draw) = (followed.frost.mesh().frame(), &followed.replay, &mut canvas.draw);
        let (at, along) = (|point: Vec3| frame.source(point), |vector: Vec3| vector.as_dvec3() * frame.unit);
        let (center, up, ahead) = (
            at(step.circle.center),
            along(step.circle.axis_x * step.circle.radius),
            along(step.circle.axis_y * step.circle.radius),
        );
        let level_ring = |middle: DVec3, radius: f32| {
            circle(
                middle,
                along(step.circle.axis_y * radius),
                along(step.circle.axis_x.cross(step.circle.axis_y) * radius),
            )
        };

        draw.path(
            &replay.steps[..self.step].iter().map(|step| at(step.circle.center)).collect::<Vec<_>>(),
            Ink::WHITE.faded(0.7),
            3.0,
        );
        if self.framing == 1 {
            draw.outline(&level_ring(center, replay.wake_radius), Ink::VIOLET, 1.5);
            draw.label(center + along(step.circle.axis_y * replay.wake_radius), "wake radius", Ink::VIOLET);
            for &sleeper in step.sleepers.iter().filter(|at| at.distance(step.circle.center) < 2.5 * replay.wake_radius)
            {
                draw.dot(at(sleeper), Ink::VIOLET, 5.0);
                draw.label(at(sleeper), "asleep", Ink::VIOLET);
            }
            return draw.dot(center, Ink::ORANGE, 4.0);
        }
        if self.shows_searches {
            for cell in &step.cells {
                draw.cage(cell.corners().map(at), Ink::GREEN.faded(0.35), 1.0);
            }
            for corners in step.candidates.iter().take(MOST_CANDIDATES) {
                draw.fill(&corners.map(at), Ink::BLUE.faded(0.07));
                draw.outline(&corners.map(at), Ink::BLUE.faded(0.6), 1.0);
            }
        }
        step.neighbours.iter().for_each(|&point| draw.dot(at(point), Ink::GREEN, 4.0));
        draw.outline(&circle(center, up, ahead), Ink::WHITE, 1.5);
        for (axis, name) in [(up, "normal"), (ahead, "heading")] {
            draw.arrow([center, center + axis * 1.9], Ink::WHITE.faded(0.8));
            draw.label(center + axis * 1.9, name, Ink::WHITE);
        }
        step.hits.iter().for_each(|hit| draw.dot(at(hit.point), Ink::GREY, 5.0));
        let Some(landing) = step.landing.map(at) else { return };
        let angle = (landing - center).dot(ahead).atan2((landing - center).dot(up)).rem_euclid(std::f64::consts::TAU);
        let swept: Vec<DVec3> = (0..=32).map(|piece| at(step.circle.at(angle as f32 * piece as f32 / 32.0))).collect();
        draw.path(&swept, Ink::YELLOW, 4.0);
        draw.dot(landing, if is_last { Ink::RED } else { Ink::YELLOW }, 6.0);
        let zones = [(replay.moat_radius, "moat", Ink::ORANGE, 9), (replay.stop_radius, "stop radius", Ink::RED, 54)];
        for (radius, name, ink, labelled_at) in zones.into_iter().filter(|zone| zone.0 > 0.0) {
            let ring = level_ring(landing, radius);
            draw.fill(&ring, ink.faded(0.08));
            draw.outline(&ring, ink, 1.5);
            draw.label_at(ring[labelled_at], -12.0, name, ink);
        }
        canvas.report.inked("Chosen hit", format!("θ = {:.1}°", angle.to_degrees()), Ink::YELLOW);
    }
}

impl Demo for FrostStep {
    fn needs_frost(&self) -> bool {
        true
    }

    fn stage(&mut self, inputs: Inputs) -> Stage {
        self.followed.take_if(|followed| inputs.frost.is_none_or(|frost| !Arc::ptr_eq(frost, &followed.frost)));
        let Some(frost) = inputs.frost.filter(|frost| frost.branch_count() > 0) else {
            return Stage::of_mesh(inputs.mesh);
        };
        if self.followed.is_none() {
            self.wanted = Some((worth_following(frost, frost.branch_count() / 20), usize::MAX));
        }
        if let Some((branch, step)) = self.wanted.take() {
            let replay = Replay::new(frost, branch);
            self.step = step.clamp(1, replay.steps.len());
            // From the side, so that the circle is seen open, and from high enough to see the surface.
            let circle = replay.steps[self.step - 1].circle;
            let side = circle.axis_y.cross(circle.axis_x);
            let toward = (circle.axis_x * 0.75 + side * 0.66f32.copysign(-side.y)).as_dvec3();
            self.followed = Some(Followed { frost: Arc::clone(frost), branch, replay, toward });
        }
        let Some(Followed { replay, toward, .. }) = &self.followed else { return Stage::of_mesh(inputs.mesh) };
        let (frame, circle) = (inputs.mesh.frame(), replay.steps[self.step - 1].circle);
        let radius = if self.framing == 0 {
            (3.0 * circle.radius).max(1.2 * (circle.radius + replay.moat_radius))
        } else {
            (1.3 * replay.wake_radius).max(9.0 * circle.radius)
        };
        Stage {
            shows_mesh: true,
            ..Stage::space(frame.source(circle.center), f64::from(radius) * frame.unit).seen_from(*toward)
        }
    }

    fn controls(&mut self, controls: &mut dyn Controls) {
        let Some(followed) = &self.followed else { return };
        self.plays &= !controls.count("Step", &mut self.step, 1..=followed.replay.steps.len());
        controls.choice("Frame", &mut self.framing, &["The circle", "Wake radius"]);
        controls.switch("Show the triangles and octree cells", &mut self.shows_searches);
        if controls.switch("Play", &mut self.plays) && self.step == followed.replay.steps.len() {
            self.step = 1;
        }
        if controls.button("Follow another tip") {
            self.wanted = Some((worth_following(&followed.frost, followed.branch as usize), 1));
        }
    }

    fn frame(&mut self, canvas: &mut Canvas) {
        let Some(followed) = &self.followed else {
            return canvas.report.headline("The frost is still growing", Ink::GREY);
        };
        let (frost, replay) = (&followed.frost, &followed.replay);
        let (step, is_last) = (&replay.steps[self.step - 1], self.step == replay.steps.len());
        canvas.playhead = step.playhead;
        self.draw(followed, step, is_last, canvas);

        let why = match replay.stop {
            Stop::Growing | Stop::FullLength => "it is as long as the frond's outline allows",
            Stop::NoSurface => "the surface ends here",
            Stop::NearFrost => "other frost is within the stop radius",
            Stop::Moat => "another frond is within the moat",
            Stop::Painted => "the brush or the lasso keeps frost out",
            Stop::WouldCross => "the step would cross other frost",
        };
        let report = &mut canvas.report;
        let headline = if is_last {
            format!("It stops: {why}")
        } else {
            format!("Step {} of {} is taken", self.step, replay.steps.len() - 1)
        };
        report.headline(headline, if is_last { Ink::RED } else { Ink::GREEN });
        report.inked("Branch", format!("{}, at level {}", followed.branch, replay.level), Ink::ORANGE);
        report.inked("Candidate triangles", step.candidates.len().to_string(), Ink::BLUE);
        report.inked(
            "Hits",
            step.hits
                .iter()
                .take(5)
                .map(|hit| format!("{:.0}°", hit.angle().to_degrees()))
                .collect::<Vec<_>>()
                .join(", "),
            Ink::GREY,
        );
        report.inked(
            "Octree",
            format!("{} cells, {} points near", step.cells.len(), step.neighbours.len()),
            Ink::GREEN,
        );
        for (name, radius, ink) in [
            ("Step", frost.local_step(), Ink::WHITE),
            ("Stop radius", replay.stop_radius, Ink::RED),
            ("Moat", replay.moat_radius, Ink::ORANGE),
            ("Wake radius", replay.wake_radius, Ink::VIOLET),
        ] {
            report.inked(name, (f64::from(radius) * frost.mesh().frame().unit).shown(), ink);
        }

        if let Some(point) =
            canvas.hand.click().and_then(|ray| Some(frost.mesh().frame().local(ray.at(frost.mesh().cast(&ray)?.t))))
        {
            let distance = |vertex: &Vertex| vertex.position().distance_squared(point);
            let nearest = frost.vertices().min_by(|a, b| distance(a).total_cmp(&distance(b)));
            self.wanted = nearest.map(|vertex| (vertex.branch(), vertex.steps_behind().into()));
            canvas.is_moving = true;
        }
        self.plays &= !is_last;
        self.clock += canvas.tick(self.plays) * STEPS_A_SECOND;
        self.step = (self.step + self.clock as usize).min(replay.steps.len());
        self.clock = self.clock.fract();
    }
}
