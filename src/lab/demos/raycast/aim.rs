//! One ray at the loaded mesh, through its BVH.

use super::{Handled, LONGEST, method_controls, report_weights};
use crate::base::random::Random;
use crate::base::text::grouped;
use crate::geometry::{DRay, Faces, RayMethod};
use crate::lab::demos::{Canvas, Controls, Demo, Inputs, Shown, Stage};
use crate::lab::draw::Ink;
use crate::lab::query::{Length, Query};
use glam::DVec3;

#[derive(Default)]
pub(in crate::lab::demos) struct Aim {
    /// With the stage of the mesh that it was aimed at.
    ray: Option<(Handled, Stage)>,
    /// The rays of a query, and which is on show.
    cases: Vec<DRay>,
    case: usize,
    length: Length,
    method: RayMethod,
    faces: Faces,
    hides_boxes: bool,
}

impl Aim {
    pub fn of(cases: Vec<DRay>, length: Length) -> Self {
        Self { cases, length, case: 1, ..Self::default() }
    }
}

impl Demo for Aim {
    fn stage(&mut self, inputs: Inputs) -> Stage {
        let stage = Stage::of_mesh(inputs.mesh).scaled(1.2);
        if self.ray.is_none_or(|(_, aimed_at)| aimed_at != stage) {
            let ray = self
                .cases
                .get(self.case.wrapping_sub(1))
                .map(|&ray| Handled::of(ray, self.length, 0.5 * stage.radius))
                .unwrap_or_else(|| {
                    // At the point of the surface, among a few, that is nearest both the camera and the ray's start.
                    let (surface, mut random) = (inputs.mesh.surface(), Random::new(0, 0));
                    let from = stage.center + DVec3::new(-0.62, 0.55, 0.95) * stage.radius;
                    let points = (0..64)
                        .map(|index| surface.frame.source(surface.sample(f64::from(index) / 64.0, &mut random).1));
                    let goal = stage.center + DVec3::new(0.1, 0.1, 0.6) * stage.radius;
                    let target =
                        points.min_by(|p, q| p.distance(goal).total_cmp(&q.distance(goal))).unwrap_or(stage.center);
                    Handled { grip: 0.5, length: self.length, ..Handled::between(from, target) }
                });
            self.ray = Some((ray, stage));
        }
        stage
    }

    fn controls(&mut self, controls: &mut dyn Controls) {
        if self.cases.len() > 1 && controls.count("Ray", &mut self.case, 1..=self.cases.len()) {
            self.ray = None;
        }
        method_controls(controls, &mut self.method, &mut self.faces);
        if let Some((handled, stage)) = &mut self.ray {
            handled.length_controls(controls, LONGEST * stage.radius);
            self.length = handled.length;
        }
        controls.switch("Hide the boxes", &mut self.hides_boxes);
    }

    fn frame(&mut self, canvas: &mut Canvas) {
        let (Some((handled, stage)), mesh) = (&mut self.ray, canvas.inputs.mesh) else { return };
        let (mut opened, mut hit) = (Vec::new(), None);
        handled.show(canvas, handled.ray.origin.distance(stage.center) + stage.radius, |ray| {
            hit = mesh.cast_traced(ray, self.method, self.faces, |bounds| opened.push(bounds));
            hit.map(|hit| hit.t)
        });
        for bounds in opened.iter().filter(|_| !self.hides_boxes) {
            let smallness = 1.0 - (bounds.size().length() / mesh.surface().bounds().size().length()).sqrt();
            canvas.draw.cage(
                bounds.corners().map(|corner| mesh.frame().source(corner)),
                Ink::YELLOW.faded(0.1 + 0.55 * f64::from(smallness)),
                1.0,
            );
        }
        canvas.report.inked(
            "Boxes opened",
            format!("{}, for {} triangles", opened.len(), grouped(mesh.info().triangles)),
            Ink::YELLOW,
        );
        if let Some(hit) = hit.filter(|hit| !handled.reaches(hit.t)) {
            handled.report_short(canvas, hit.t);
        } else if let Some(hit) = hit {
            let point = handled.ray.at(hit.t);
            canvas.draw.panel(&hit.corners, Ink::WHITE);
            hit.corners.into_iter().zip(Ink::AXES).for_each(|(corner, ink)| canvas.draw.dot(corner, ink, 2.5));
            canvas.draw.arrow([point, point + hit.normal * 0.25 * stage.radius], Ink::GREEN);
            canvas.draw.label(point + hit.normal * 0.25 * stage.radius, "normal", Ink::GREEN);
            canvas.report.headline(
                format!(
                    "Hit on the {}, {} away",
                    if hit.front { "front" } else { "back" },
                    point.distance(handled.ray.origin).shown()
                ),
                Ink::GREEN,
            );
            canvas.report.row("Triangle", grouped(hit.triangle));
            canvas.report.row("t", hit.t.shown());
            canvas.report.row("Point", point.shown());
            canvas.report.inked("Normal", hit.normal.shown(), Ink::GREEN);
            report_weights(canvas, hit.weights.to_array());
        } else {
            canvas.report.headline("Miss", Ink::GREY);
        }
        if let Some(target) = canvas
            .hand
            .click()
            .and_then(|ray| Some(ray.at(mesh.cast(&ray)?.t)))
            .filter(|&target| target != handled.ray.origin)
        {
            (*handled, canvas.is_moving) =
                (Handled { grip: 0.5, length: self.length, ..Handled::between(handled.ray.origin, target) }, true);
        }
    }

    fn turn_to(&mut self, item: usize) {
        (self.case, self.ray) = (item + 1, None);
    }

    fn query(&self, inputs: Inputs) -> Option<Query> {
        Some(Query::RayMesh { mesh: inputs.path.into(), rays: vec![self.ray?.0.ray], length: self.length })
    }
}
