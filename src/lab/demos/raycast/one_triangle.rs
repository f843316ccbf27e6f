//! One ray and one triangle.

use super::{Handled, LONGEST, method_controls, report_weights};
use crate::geometry::{DRay, Faces, Miss, RayMethod, centroid};
use crate::lab::demos::{Canvas, Controls, Demo, Inputs, Shown, Stage};
use crate::lab::draw::Ink;
use crate::lab::query::{Length, Query};
use glam::{DVec3, dvec3};

pub(in crate::lab::demos) struct OneTriangle {
    ray: Handled,
    corners: [DVec3; 3],
    method: RayMethod,
    faces: Faces,
    stage: Stage,
}

impl Default for OneTriangle {
    fn default() -> Self {
        let ray = Handled::between(dvec3(-1.3, 1.3, 1.6), dvec3(0.1, -0.1, 0.0)).ray;
        Self::of(
            ray,
            Length::default(),
            [dvec3(-1.6, -1.1, 0.3), dvec3(1.9, -0.9, 0.0), dvec3(0.4, 1.7, -0.5)],
            RayMethod::default(),
            Faces::Both,
        )
    }
}

impl OneTriangle {
    pub fn of(ray: DRay, length: Length, corners: [DVec3; 3], method: RayMethod, faces: Faces) -> Self {
        let ray = Handled::of(ray, length, 0.5 * ray.origin.distance(centroid(corners)));
        Self { ray, corners, method, faces, stage: Stage::around(corners.into_iter().chain(ray.ends())) }
    }

    fn explain_miss(&self, canvas: &mut Canvas) {
        let (ray, corners) = (self.ray.ray, self.corners);
        let why = match Miss::of(&ray, corners, self.method) {
            Miss::Culled => "the back face is culled".into(),
            Miss::NoArea => "the triangle has no area".into(),
            Miss::Parallel => "the ray is parallel to the triangle's plane".into(),
            Miss::Behind(t) => {
                canvas.draw.dashes([ray.origin, ray.at(t)], Ink::RED);
                canvas.draw.dot(ray.at(t), Ink::RED, 4.5);
                canvas.draw.label(ray.at(t), "the plane, behind", Ink::RED);
                format!("the triangle's plane is behind the ray, at t = {}", t.shown())
            }
            Miss::Outside(t, weights) => {
                let least = DVec3::from(weights).min_position();
                let edge = [corners[(least + 1) % 3], corners[(least + 2) % 3]];
                canvas.draw.face(&[ray.at(t), edge[0], edge[1]], Ink::RED.faded(0.12));
                canvas.draw.line(edge, Ink::RED, 3.0);
                canvas.draw.dot(ray.at(t), Ink::RED, 4.5);
                canvas.draw.label(ray.at(t), "meets the plane", Ink::RED);
                canvas.report.row("Meets the plane at t", t.shown());
                report_weights(canvas, weights);
                let [edge, corner] = [["BC", "A"], ["CA", "B"], ["AB", "C"]][least];
                if weights[least] < 0.0 {
                    format!("it passes outside {edge}, so the weight of {corner} is {}", weights[least].shown())
                } else {
                    format!("it is on {edge}, and rounding put it outside")
                }
            }
        };
        canvas.report.headline(format!("Miss: {why}"), Ink::YELLOW);
    }
}

impl Demo for OneTriangle {
    fn stage(&mut self, _: Inputs) -> Stage {
        self.stage
    }

    fn controls(&mut self, controls: &mut dyn Controls) {
        method_controls(controls, &mut self.method, &mut self.faces);
        self.ray.length_controls(controls, LONGEST * self.stage.radius);
    }

    fn frame(&mut self, canvas: &mut Canvas) {
        for ((corner, ink), name) in self.corners.iter_mut().zip(Ink::AXES).zip(["A", "B", "C"]) {
            canvas.hand.point(corner, ink);
            canvas.draw.label(*corner, name, ink);
        }
        let (corners, mut hit) = (self.corners, None);
        canvas.draw.face(&corners, Ink::WHITE.faded(0.03));
        canvas.draw.outline(&corners, Ink::WHITE, 1.5);
        let (middle, normal) =
            (centroid(corners), (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize_or_zero());
        let edge = corners[0].midpoint(corners[1]).lerp(middle, 0.3);
        canvas.draw.arrow([edge, edge + normal * 0.25 * self.stage.radius], Ink::GREY);
        canvas.draw.label_at(edge + normal * 0.25 * self.stage.radius, -14.0, "front", Ink::GREY);
        self.ray.show(canvas, 2.0 * self.stage.radius, |ray| {
            hit = ray.hit_triangle(corners, self.method, self.faces);
            hit.map(|hit| hit.t)
        });
        let Some(hit) = hit else { return self.explain_miss(canvas) };
        if !self.ray.reaches(hit.t) {
            return self.ray.report_short(canvas, hit.t);
        }
        let point = self.ray.ray.at(hit.t);
        (0..3).for_each(|i| {
            canvas.draw.face(&[point, corners[(i + 1) % 3], corners[(i + 2) % 3]], Ink::AXES[i].faded(0.2))
        });
        canvas.draw.dot(point, Ink::YELLOW, 4.5);
        canvas.report.headline(
            format!("Hit on the {}, at t = {}", if hit.front { "front" } else { "back" }, hit.t.shown()),
            Ink::GREEN,
        );
        canvas.report.row("Distance", point.distance(self.ray.ray.origin).shown());
        canvas.report.row("Point", point.shown());
        report_weights(canvas, hit.weights);
    }

    fn query(&self, _: Inputs) -> Option<Query> {
        Some(Query::RayTriangle {
            ray: self.ray.ray,
            triangle: self.corners,
            method: self.method,
            faces: self.faces,
            length: self.ray.length,
        })
    }
}
