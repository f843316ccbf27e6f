//! Rays against a mesh, a triangle and a box.

mod aim;
mod leaks;
mod one_triangle;
mod slabs;
mod sweep;

use super::{Canvas, Controls};
use crate::geometry::{DRay, Faces, RayMethod};
use crate::lab::draw::Ink;
use glam::DVec3;

pub(super) use aim::Aim;
pub(super) use leaks::Leaks;
pub(super) use one_triangle::OneTriangle;
pub(super) use slabs::Slabs;
pub(super) use sweep::Sweep;

const METHOD_TITLES: [&str; 2] = ["Watertight", "Möller–Trumbore"];

/// A ray with a knob at its origin and another further along.
#[derive(Clone, Copy)]
struct Handled {
    ray: DRay,
    /// The `t` of the second knob.
    grip: f64,
}

impl Handled {
    fn between(from: DVec3, to: DVec3) -> Self {
        Self { ray: DRay { origin: from, direction: to - from }, grip: 1.0 }
    }

    /// With its second knob `distance` along.
    fn of(ray: DRay, distance: f64) -> Self {
        Self { ray, grip: if distance > 0.0 { distance / ray.direction.length() } else { 1.0 } }
    }

    fn ends(&self) -> [DVec3; 2] {
        [self.ray.origin, self.ray.at(self.grip)]
    }

    /// Offers the knobs, and draws the ray out to `reach` from its origin, faintly past `hit`.
    fn show(&mut self, canvas: &mut Canvas, reach: f64, hit: impl FnOnce(&DRay) -> Option<f64>) {
        let [mut from, mut to] = self.ends();
        if canvas.hand.point(&mut from, Ink::ORANGE) | canvas.hand.point(&mut to, Ink::WHITE) {
            self.ray = DRay::new(from, (to - from) / self.grip).unwrap_or(self.ray);
        }
        let end = (reach / self.ray.direction.length()).max(self.grip);
        let t = hit(&self.ray).unwrap_or(end);
        canvas.draw.dashes([self.ray.at(t), self.ray.at(end.max(t))], Ink::ORANGE.faded(0.5));
        canvas.draw.arrow([from, self.ray.at(t)], Ink::ORANGE);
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
