//! The slab method on a box.

use super::{Handled, LONGEST};
use crate::geometry::{DAabb, DRay, Span};
use crate::lab::demos::{Canvas, Controls, Demo, Inputs, Shown, Stage};
use crate::lab::draw::Ink;
use crate::lab::query::{Length, Query};
use glam::dvec3;

pub(in crate::lab::demos) struct Slabs {
    ray: Handled,
    bounds: DAabb,
    stage: Stage,
}

impl Default for Slabs {
    fn default() -> Self {
        let ray = Handled::between(dvec3(-2.9, 1.9, 1.9), dvec3(-1.9, 1.3, 1.35)).ray;
        let opening =
            Self::of(ray, Length::default(), DAabb { min: dvec3(-1.2, -0.8, -1.0), max: dvec3(1.2, 0.8, 1.0) });
        Self { stage: Stage::space(dvec3(0.0, 0.0, 0.0), 3.3), ..opening }
    }
}

impl Slabs {
    pub fn of(ray: DRay, length: Length, bounds: DAabb) -> Self {
        let stage = Stage::around([bounds.min, bounds.max, ray.origin]).scaled(1.2);
        Self { ray: Handled::of(ray, length, 0.3 * stage.radius), bounds, stage }
    }
}

impl Demo for Slabs {
    fn stage(&mut self, _: Inputs) -> Stage {
        self.stage
    }

    fn controls(&mut self, controls: &mut dyn Controls) {
        self.ray.length_controls(controls, LONGEST * self.stage.radius);
    }

    fn frame(&mut self, canvas: &mut Canvas) {
        let reach = 2.4 * self.stage.radius;
        if canvas.hand.point(&mut self.bounds.min, Ink::GREY) | canvas.hand.point(&mut self.bounds.max, Ink::GREY) {
            self.bounds = DAabb::of([self.bounds.min, self.bounds.max]);
        }
        self.ray.show(canvas, reach, |_| None);
        let (ray, corners) = (self.ray.ray, self.bounds.corners());
        let end = reach / ray.direction.length();
        let aside = ray.direction.cross(canvas.hand.toward_eye()).normalize_or_zero()
            * 8.0
            * canvas.hand.point_size(self.stage.center);
        let mut interval = |name: &str, span: Span<f64>, ink: Ink, row: f64| {
            let text = match span {
                Span { near, far } if near > far => "never".into(),
                Span { near: f64::NEG_INFINITY, .. } => "always".into(),
                Span { near, far } => format!("{near:.2} to {far:.2}"),
            };
            let ends = if span.near > span.far { [0.0; 2] } else { [span.near, span.far].map(|t| t.clamp(0.0, end)) };
            canvas.draw.line(ends.map(|t| ray.at(t) + aside * row), ink, 4.0);
            canvas.report.bar(name, text, ink, ends.map(|t| t / end));
        };
        (0..3).for_each(|axis| {
            interval(
                ["X slab", "Y slab", "Z slab"][axis],
                ray.slabs(self.bounds)[axis],
                Ink::AXES[axis],
                1.0 + axis as f64,
            )
        });
        let hit = ray.hit_box(self.bounds);
        hit.into_iter().for_each(|span| interval("All three", span, Ink::YELLOW, 0.0));

        canvas.draw.wire_box(corners, Ink::WHITE, 1.5);
        for (face, axis) in crate::lab::draw::BOX_FACES.into_iter().zip([2, 2, 1, 1, 0, 0]) {
            canvas.draw.face(&face.map(|corner| corners[corner]), Ink::AXES[axis].faded(0.07));
        }
        let Some(Span { near, far }) = hit else {
            return canvas.report.headline("Miss: the intervals share nothing ahead", Ink::GREY);
        };
        if !self.ray.reaches(near) {
            return self.ray.report_short(canvas, near);
        }
        let far = far.min(self.ray.length.last_t(&ray));
        for (t, name) in [(near, "near"), (far, "far")] {
            canvas.draw.dot(ray.at(t), Ink::YELLOW, 4.5);
            canvas.draw.label(ray.at(t), name, Ink::YELLOW);
        }
        canvas.report.headline(format!("Hit, from t = {} to {}", near.shown(), far.shown()), Ink::GREEN);
    }

    fn query(&self, _: Inputs) -> Option<Query> {
        Some(Query::RayBox(self.ray.ray, self.bounds, self.ray.length))
    }
}
