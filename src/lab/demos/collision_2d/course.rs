//! A car that must stay on a road or a ring track.

use super::{SPIN, TRICKY, offer_body, offer_knob, rectangle, report_corner_test, rotate};
use crate::geometry::planar::{Convex, Region, Ring, nearest_on_segment};
use crate::lab::demos::{Canvas, Controls, Demo, Inputs, Shown, Stage};
use crate::lab::draw::{Ink, flat_circle};
use glam::DVec2;

const ROAD: [[f64; 2]; 12] = [
    [-4.2, -3.4],
    [0.6, -3.4],
    [0.6, -0.6],
    [2.6, -0.9],
    [4.2, 0.6],
    [4.2, 3.4],
    [2.5, 3.4],
    [2.5, 1.4],
    [2.0, 0.9],
    [-1.1, 1.3],
    [-1.1, -1.7],
    [-4.2, -1.7],
];
const RING: Ring = Ring { center: DVec2::ZERO, inner: 2.0, outer: 3.8 };

pub(in crate::lab::demos) struct Course {
    /// None for the ring track.
    road: Option<Region>,
    car: Convex,
    spins: bool,
    is_tricky: bool,
}

impl Course {
    pub fn road() -> Self {
        Self::new(Some(Region { rings: vec![ROAD.map(DVec2::from).into()] }), false)
    }

    pub fn ring() -> Self {
        Self::new(None, false)
    }

    fn new(road: Option<Region>, is_tricky: bool) -> Self {
        let car = match (&road, is_tricky) {
            (Some(_), false) => rectangle([1.1, 0.2], [1.7, 0.8], -8.0),
            (Some(_), true) => rectangle([-1.0, -1.8], [2.6, 0.7], 45.0),
            (None, false) => rectangle([1.9, 2.2], [1.7, 0.8], -42.0),
            (None, true) => rectangle([0.0, 2.15], [3.0, 0.9], 0.0),
        };
        Self { road, car, spins: false, is_tricky }
    }

    fn has(&self, point: DVec2) -> bool {
        self.road.as_ref().map_or((RING.inner..=RING.outer).contains(&point.length()), |road| road.contains(point))
    }
}

impl Demo for Course {
    fn stage(&mut self, _: Inputs) -> Stage {
        Stage::flat(DVec2::ZERO, 4.2)
    }

    fn controls(&mut self, controls: &mut dyn Controls) {
        controls.switch("Rotate by itself", &mut self.spins);
        if controls.switch(TRICKY, &mut self.is_tricky) {
            *self = Self::new(self.road.take(), self.is_tricky);
        }
    }

    fn frame(&mut self, canvas: &mut Canvas) {
        rotate(&mut self.car, canvas.tick(self.spins) * SPIN);
        offer_knob(&mut self.car, canvas);
        offer_body(&mut self.car, canvas);
        let car = &self.car;
        let is_on = if let Some(road) = &self.road {
            canvas.draw.panel(road.outline(), Ink::BLUE);
            let cutting: Vec<[DVec2; 2]> = road.edges().filter(|&kerb| car.is_cut_by(kerb)).collect();
            cutting.iter().for_each(|&kerb| canvas.draw.line(kerb, Ink::RED, 4.0));
            canvas.report.row("Kerbs through the car", format!("{} of {}", cutting.len(), ROAD.len()));
            road.holds(car)
        } else {
            let [inner, outer] = [RING.inner, RING.outer].map(|radius| flat_circle(RING.center, radius));
            (0..inner.len())
                .map(|i| (i, (i + 1) % inner.len()))
                .for_each(|(i, j)| canvas.draw.fill(&[inner[i], outer[i], outer[j], inner[j]], Ink::BLUE.faded(0.2)));
            [inner, outer].iter().for_each(|rim| canvas.draw.outline(rim, Ink::BLUE, 2.0));
            let by_distance = |p: &DVec2, q: &DVec2| p.length().total_cmp(&q.length());
            let nearest =
                car.edges().map(|edge| nearest_on_segment(edge, RING.center)).min_by(by_distance).unwrap_or_default();
            let farthest = car.corners.iter().copied().max_by(by_distance).unwrap_or_default();
            for (name, point, limit, is_good) in [
                ("Nearest", nearest, RING.inner, nearest.length() >= RING.inner),
                ("Farthest", farthest, RING.outer, farthest.length() <= RING.outer),
            ] {
                canvas.draw.dashes([RING.center, point], Ink::verdict(is_good));
                canvas.report.inked(
                    format!("{name} point"),
                    format!("{}, limit {limit}", point.length().shown()),
                    Ink::verdict(is_good),
                );
            }
            RING.holds(car)
        };
        canvas.draw.shape(car, if is_on { Ink::ORANGE } else { Ink::RED });
        car.corners.iter().for_each(|&corner| canvas.draw.dot(corner, Ink::verdict(self.has(corner)), 4.5));
        canvas.report.headline(if is_on { "On the course" } else { "Off the course" }, Ink::verdict(is_on));
        report_corner_test(canvas, car.corners.iter().all(|&corner| self.has(corner)), is_on, ["on", "off"]);
    }
}
