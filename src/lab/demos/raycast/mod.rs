//! Rays against a mesh, a triangle and a box.

mod aim;
mod leaks;
mod one_triangle;
mod slabs;
mod sweep;

use super::{Canvas, Controls, Shown};
use crate::geometry::{DRay, Faces, RayMethod};
use crate::lab::draw::Ink;
use crate::lab::query::Length;
use glam::DVec3;

pub(super) use aim::Aim;
pub(super) use leaks::Leaks;
pub(super) use one_triangle::OneTriangle;
pub(super) use slabs::Slabs;
pub(super) use sweep::Sweep;

/// In radii of the stage: the longest ray that a slider offers.
const LONGEST: f64 = 3.0;
const METHOD_TITLES: [&str; 2] = ["Watertight", "Möller–Trumbore"];

/// A ray with a knob at its origin and another further along.
#[derive(Clone, Copy)]
struct Handled {
    ray: DRay,
    /// The `t` of the second knob.
    grip: f64,
    length: Length,
}

impl Handled {
    fn between(from: DVec3, to: DVec3) -> Self {
        Self { ray: DRay { origin: from, direction: to - from }, grip: 1.0, length: Length::default() }
    }

    /// With its second knob `distance` along.
    fn of(ray: DRay, length: Length, distance: f64) -> Self {
        Self { ray, length, grip: if distance > 0.0 { distance / ray.direction.length() } else { 1.0 } }
    }

    fn ends(&self) -> [DVec3; 2] {
        [self.ray.origin, self.ray.at(self.grip)]
    }

    /// Whether it is long enough to come to a `t`.
    fn reaches(&self, t: f64) -> bool {
        t <= self.length.last_t(&self.ray)
    }

    /// `longest` is the most that its slider offers.
    fn length_controls(&mut self, controls: &mut dyn Controls, longest: f64) {
        let mut has_an_end = self.length.0.is_some();
        controls.switch("Give it a length", &mut has_an_end);
        self.length.0 = has_an_end.then(|| self.length.0.unwrap_or(longest / 2.0));
        if let Some(length) = &mut self.length.0 {
            controls.number("Length", length, 0.0..=longest.max(*length));
        }
    }

    /// Offers the knobs, and draws the ray out to `reach` from its origin, faintly past `hit` or its own end.
    fn show(&mut self, canvas: &mut Canvas, reach: f64, hit: impl FnOnce(&DRay) -> Option<f64>) {
        let [mut from, mut to] = self.ends();
        if canvas.hand.point(&mut from, Ink::ORANGE) | canvas.hand.point(&mut to, Ink::WHITE) {
            self.ray = DRay::new(from, (to - from) / self.grip).unwrap_or(self.ray);
        }
        let (end, last) = ((reach / self.ray.direction.length()).max(self.grip), self.length.last_t(&self.ray));
        let t = hit(&self.ray).unwrap_or(end).min(last);
        canvas.draw.dashes([self.ray.at(t), self.ray.at(end.max(t))], Ink::ORANGE.faded(0.5));
        canvas.draw.arrow([from, self.ray.at(t)], Ink::ORANGE);
        if last <= end {
            canvas.draw.dot(self.ray.at(last), Ink::ORANGE, 3.0);
            canvas.draw.label(self.ray.at(last), "its end", Ink::ORANGE);
        }
    }

    /// For what it would hit at a `t`, if it were longer.
    fn report_short(&self, canvas: &mut Canvas, t: f64) {
        let lacking = (t - self.length.last_t(&self.ray)) * self.ray.direction.length();
        canvas.draw.dot(self.ray.at(t), Ink::RED, 4.5);
        canvas.report.headline(format!("Miss: the ray ends {} short", lacking.shown()), Ink::YELLOW);
    }
}

fn method_controls(controls: &mut dyn Controls, method: &mut RayMethod, faces: &mut Faces) {
    let (mut index, mut both) = (*method as usize, *faces == Faces::Both);
    controls.choice("Test", &mut index, &METHOD_TITLES);
    controls.switch("Hit back faces too", &mut both);
    (*method, *faces) = (RayMethod::ALL[index], if both { Faces::Both } else { Faces::Front });
}

fn report_weights(canvas: &mut Canvas, weights: [f64; 3]) {
    for ((weight, ink), name) in weights.into_iter().zip(Ink::AXES).zip(["A", "B", "C"]) {
        canvas.report.bar(format!("Weight of {name}"), format!("{weight:.3}"), ink, [0.0, weight]);
    }
}
