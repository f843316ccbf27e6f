//! Two vectors, their cross product and their parallelogram.

use crate::lab::demos::{Canvas, Controls, Demo, Inputs, Shown, Stage};
use crate::lab::draw::Ink;
use glam::{DVec3, dvec3};

pub(in crate::lab::demos) struct Vectors([DVec3; 2]);

impl Default for Vectors {
    fn default() -> Self {
        Self([dvec3(-0.4, 0.0, 1.2), dvec3(1.4, 0.2, 0.2)])
    }
}

impl Demo for Vectors {
    fn stage(&mut self, _: Inputs) -> Stage {
        Stage::space(dvec3(0.0, 0.4, 0.0), 2.0)
    }

    fn controls(&mut self, controls: &mut dyn Controls) {
        if controls.button("Swap A and B") {
            self.0.swap(0, 1);
        }
    }

    fn frame(&mut self, canvas: &mut Canvas) {
        for line in (-4..=4).map(|step| f64::from(step) / 2.0) {
            canvas.draw.wire([dvec3(line, 0.0, -2.0), dvec3(line, 0.0, 2.0)], Ink::GREY.faded(0.15), 1.0);
            canvas.draw.wire([dvec3(-2.0, 0.0, line), dvec3(2.0, 0.0, line)], Ink::GREY.faded(0.15), 1.0);
        }
        canvas.hand.point(&mut self.0[0], Ink::BLUE);
        canvas.hand.point(&mut self.0[1], Ink::ORANGE);
        let [a, b] = self.0;
        let cross = a.cross(b);
        canvas.draw.fill(&[DVec3::ZERO, a, a + b, b], Ink::YELLOW.faded(0.16));
        canvas.draw.dashes([a, a + b], Ink::ORANGE);
        canvas.draw.dashes([b, a + b], Ink::BLUE);
        for side in [a, b] {
            let [along, up] = [side, cross].map(|vector| vector.normalize_or_zero() * 0.15);
            canvas.draw.path(&[along, along + up, up], Ink::GREY, 1.0);
        }
        for (vector, name, ink) in [(a, "A", Ink::BLUE), (b, "B", Ink::ORANGE), (cross, "A × B", Ink::YELLOW)] {
            canvas.draw.dashes([vector, vector.with_y(0.0)], ink.faded(0.3));
            canvas.draw.arrow([DVec3::ZERO, vector], ink);
            canvas.draw.label(vector, name, ink);
            canvas.report.inked(name, vector.shown(), ink);
        }
        canvas.report.row("Angle", format!("{:.1}°", cross.length().atan2(a.dot(b)).to_degrees()));
        canvas.report.headline(format!("Area = |A × B| = {}", cross.length().shown()), Ink::YELLOW);
    }
}
