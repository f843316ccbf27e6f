//! A lasso that removes what it catches.

use crate::base::random::Random;
use crate::base::text::counted;
use crate::geometry::planar::{Capture, Convex, Lasso};
use crate::lab::demos::{Canvas, Controls, Demo, Inputs, Stage};
use crate::lab::draw::Ink;
use crate::lab::query::Query;
use glam::{DVec2, dvec2};

pub(in crate::lab::demos) struct Roundup {
    stroke: Vec<DVec2>,
    /// Each shape, and whether it has been removed.
    shapes: Vec<(Convex, bool)>,
    /// 0 removes only what is enclosed, and 1 also what is touched.
    rule: usize,
    is_drawing: bool,
    stage: Stage,
}

impl Default for Roundup {
    fn default() -> Self {
        let mut random = Random::new(3, 0);
        let scattered = (0..40).map(|index| {
            let center = dvec2(f64::from(index % 8) - 3.5, f64::from(index / 8) - 2.0) * 1.15
                + random.in_cube().truncate().as_dvec2() * 0.25;
            (Convex { corners: vec![center], radius: random.between(0.15, 0.3) }, false)
        });
        let curl =
            (-42..=42).map(|step| f64::from(step) / 10.0).map(|t| dvec2(0.62 * t - 2.7 * t.sin(), 2.0 * t.cos() - 0.1));
        Self { shapes: scattered.collect(), stage: Stage::flat(DVec2::ZERO, 4.3), ..Self::of(curl.collect(), &[]) }
    }
}

impl Roundup {
    pub fn of(stroke: Vec<DVec2>, points: &[DVec2]) -> Self {
        let stage = Stage::around(stroke.iter().chain(points).copied()).flattened();
        let shapes =
            points.iter().take(2000).map(|&point| (Convex { corners: vec![point], radius: 0.0 }, false)).collect();
        Self { stroke, shapes, rule: 0, is_drawing: false, stage }
    }
}

impl Demo for Roundup {
    fn stage(&mut self, _: Inputs) -> Stage {
        self.stage
    }

    fn controls(&mut self, controls: &mut dyn Controls) {
        controls.choice("Remove", &mut self.rule, &["Enclosed", "Touched too"]);
        if controls.button("Put everything back") {
            self.shapes.iter_mut().for_each(|(_, is_gone)| *is_gone = false);
        }
    }

    fn frame(&mut self, canvas: &mut Canvas) {
        let was_drawing = self.is_drawing;
        self.is_drawing = canvas.hand.pen(&mut self.stroke);
        let lasso = match Lasso::new(&self.stroke) {
            Ok(lasso) => lasso,
            Err(cause) => return canvas.report.headline(cause.to_string(), Ink::YELLOW),
        };
        canvas.draw.path(&self.stroke, Ink::GREY, 2.0);
        lasso.loops().iter().for_each(|ring| canvas.draw.panel(ring, Ink::VIOLET));
        let mut counts = [0; 3];
        for (shape, is_gone) in &mut self.shapes {
            let capture = lasso.capture(shape);
            counts[capture as usize] += 1;
            *is_gone |= was_drawing
                && !self.is_drawing
                && (capture == Capture::Enclosed || (capture == Capture::Touched && self.rule == 1));
            if *is_gone {
                canvas.draw.ghost(shape, DVec2::ZERO, Ink::GREY.faded(0.25));
            } else {
                canvas.draw.shape(shape, [Ink::BLUE, Ink::YELLOW, Ink::RED][capture as usize]);
            }
        }
        let state = if lasso.is_closed() {
            format!("Closed, in {}", counted(lasso.loops().len(), "loop"))
        } else {
            "Open".into()
        };
        canvas.report.headline(state, if lasso.is_closed() { Ink::VIOLET } else { Ink::GREY });
        canvas.report.inked("Enclosed", counts[Capture::Enclosed as usize].to_string(), Ink::RED);
        canvas.report.inked("Touched", counts[Capture::Touched as usize].to_string(), Ink::YELLOW);
        canvas.report.row("Removed", self.shapes.iter().filter(|(_, is_gone)| *is_gone).count().to_string());
    }

    fn query(&self, _: Inputs) -> Option<Query> {
        Some(Query::Enclosure {
            stroke: self.stroke.clone(),
            points: self.shapes.iter().map(|(shape, _)| shape.center()).collect(),
        })
    }
}
