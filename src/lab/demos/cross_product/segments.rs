//! Two segments and where they cross.

use crate::geometry::planar::{Meeting, meet, turn};
use crate::lab::demos::{Canvas, Controls, Demo, Inputs, Shown, Stage};
use crate::lab::draw::Ink;
use crate::lab::query::Query;
use glam::{DVec2, dvec2};

pub(in crate::lab::demos) struct Segments {
    ends: [[DVec2; 2]; 2],
    stage: Stage,
    snaps: bool,
}

impl Default for Segments {
    fn default() -> Self {
        Self::of([[dvec2(-3.0, -1.0), dvec2(4.0, 1.0)], [dvec2(0.0, -3.0), dvec2(-1.0, 3.0)]])
    }
}

impl Segments {
    pub fn of(ends: [[DVec2; 2]; 2]) -> Self {
        Self { ends, stage: Stage::around(ends.into_iter().flatten()).flattened(), snaps: false }
    }

    /// The ends as they count: on the grid, if that is on, which is how to make them touch or overlap exactly.
    fn counted(&self) -> [[DVec2; 2]; 2] {
        self.ends.map(|ends| ends.map(|end| if self.snaps { (end / self.cell()).round() * self.cell() } else { end }))
    }

    fn cell(&self) -> f64 {
        (self.stage.radius / 4.0).log2().floor().exp2()
    }
}

impl Demo for Segments {
    fn stage(&mut self, _: Inputs) -> Stage {
        self.stage
    }

    fn controls(&mut self, controls: &mut dyn Controls) {
        controls.switch("Snap to a grid", &mut self.snaps);
    }

    fn frame(&mut self, canvas: &mut Canvas) {
        let inks = [Ink::BLUE, Ink::BLUE, Ink::ORANGE, Ink::ORANGE];
        let held = self
            .ends
            .as_flattened_mut()
            .iter_mut()
            .zip(inks)
            .filter_map(|(end, ink)| canvas.hand.flat_point(end, ink).then_some(()))
            .count();
        let ends @ [[a, b], [p, q]] = self.counted();
        if held == 0 {
            self.ends = ends;
        }
        let (cell, middle) = (self.cell(), (self.stage.center.truncate() / self.cell()).round());
        for index in (0..21 * 21).filter(|_| self.snaps) {
            canvas.draw.dot(
                (middle + dvec2(f64::from(index % 21 - 10), f64::from(index / 21 - 10))) * cell,
                Ink::GREY.faded(0.4),
                1.5,
            );
        }
        for (corner, ink) in [(a, Ink::VIOLET), (b, Ink::GREEN)] {
            canvas.draw.fill(&[p, q, corner], ink.faded(0.13));
        }
        canvas.draw.line([a, b], Ink::BLUE, 3.0);
        canvas.draw.line([p, q], Ink::ORANGE, 3.0);
        [a, b, p, q]
            .into_iter()
            .zip(inks)
            .zip(["A", "B", "P", "Q"])
            .for_each(|((end, ink), name)| canvas.draw.label(end, name, ink));
        for (name, cross, ink) in [
            ("PQ × PA", turn(p, q, a), Ink::VIOLET),
            ("PQ × PB", turn(p, q, b), Ink::GREEN),
            ("AB × AP", turn(a, b, p), Ink::WHITE),
            ("AB × AQ", turn(a, b, q), Ink::WHITE),
        ] {
            let side = if cross > 0.0 {
                "left"
            } else if cross < 0.0 {
                "right"
            } else {
                "on the line"
            };
            canvas.report.inked(name, format!("{}, {side}", cross.shown()), ink);
        }
        match meet([a, b], [p, q]) {
            Meeting::Apart => canvas.report.headline("Apart", Ink::GREY),
            Meeting::Point(point) => {
                canvas.draw.dot(point, Ink::YELLOW, 6.0);
                canvas.report.headline(format!("They meet at {}", point.shown()), Ink::YELLOW);
            }
            Meeting::Overlap(shared) => {
                canvas.draw.line(shared, Ink::YELLOW, 6.0);
                canvas.report.headline("They overlap along one line", Ink::YELLOW);
            }
        }
    }

    fn query(&self, _: Inputs) -> Option<Query> {
        Some(Query::Segments(self.counted()))
    }
}
