//! The 15 axes of two oriented boxes.

use crate::geometry::{Obb, Solid};
use crate::lab::demos::{Canvas, Controls, Demo, Inputs, Shown, Stage};
use crate::lab::draw::Ink;
use crate::lab::query::Query;
use glam::{DQuat, DVec3, EulerRot, dvec3};

const INKS: [Ink; 2] = [Ink::BLUE, Ink::ORANGE];

pub(in crate::lab::demos) struct TwoBoxes {
    boxes: [Obb; 2],
    stage: Stage,
    spins: bool,
    /// The axis to draw, from 1; 0 draws the one that decides.
    axis: usize,
}

impl Default for TwoBoxes {
    fn default() -> Self {
        Self::of([
            Obb::turned(dvec3(-0.6, -0.2, 0.0), dvec3(1.3, 0.7, 0.9), DQuat::from_rotation_y(0.1)),
            Obb::turned(dvec3(0.95, 0.6, 0.2), dvec3(0.9, 0.5, 0.6), DQuat::from_euler(EulerRot::YXZ, 0.5, 0.3, 0.55)),
        ])
    }
}

impl TwoBoxes {
    pub fn of(boxes: [Obb; 2]) -> Self {
        let nearest = Solid::from(boxes[0]).separation(&boxes[1].into()).closest;
        Self {
            boxes,
            stage: Stage::of_pair(boxes.map(|shape| shape.bounds()), nearest).scaled(1.05),
            spins: false,
            axis: 0,
        }
    }

    fn turn(&mut self, index: usize, by: DQuat) {
        let shape = &mut self.boxes[index];
        *shape = Obb::turned(shape.center, shape.half, by * shape.rotation());
    }

    fn handle(&mut self, canvas: &mut Canvas) {
        if self.spins {
            self.turn(1, DQuat::from_scaled_axis(dvec3(0.2, 0.5, 0.1) * canvas.tick(true)));
        }
        for (index, axis) in [(1, 0), (1, 1), (0, 0), (0, 1)] {
            let Obb { center, half, axes } = self.boxes[index];
            let out = axes.col(axis) * if index + axis == 0 { -1.0 } else { 1.0 };
            let knob = center + out * (half[axis] + 0.12 * self.stage.radius);
            canvas.draw.line([center + out * half[axis], knob], INKS[index], 1.0);
            if let Some(by) = canvas.hand.tumbler(center, knob) {
                self.turn(index, by);
            }
        }
        for shape in self.boxes.iter_mut().rev() {
            shape.center += canvas.hand.boxed(shape, canvas.hand.toward_eye()).unwrap_or_default();
        }
    }

    /// An axis beside the boxes, with their shadows on it.
    fn draw_axis(&self, axis: DVec3, name: &str, ink: Ink, canvas: &mut Canvas) {
        let out = axis.cross(canvas.hand.toward_eye()).normalize_or(axis.any_orthonormal_vector());
        let out = if out.y > 0.0 { -out } else { out };
        let middle = self.stage.center;
        let clear =
            self.boxes.iter().map(|shape| (shape.center - middle).dot(out) + shape.reach(out)).fold(0.0, f64::max);
        let base = middle + out * (clear.min(0.8 * self.stage.radius) + 0.12 * self.stage.radius);
        let at = |point: DVec3| base + axis * (point - middle).dot(axis);
        canvas.draw.line([-1.0, 1.0].map(|sign| base + axis * (sign * 0.9 * self.stage.radius)), ink, 1.0);
        canvas.draw.label_at(base, -26.0, name, ink);
        for ((shape, ink), side) in self.boxes.iter().zip(INKS).zip([-4.0, 4.0]) {
            let farthest = |toward: DVec3| {
                shape.corners().into_iter().max_by(|p, q| p.dot(toward).total_cmp(&q.dot(toward))).unwrap_or_default()
            };
            // A corner far out of view gives way to the point beside the middle that is as far along the axis.
            let in_view = |end: DVec3| {
                let along = (end - middle).dot(axis).clamp(-2.0 * self.stage.radius, 2.0 * self.stage.radius);
                if end.distance(middle) > 2.0 * self.stage.radius { middle + axis * along } else { end }
            };
            let ends = [-axis, axis].map(farthest).map(in_view);
            canvas.draw.line(ends.map(|end| at(end) + out * side * canvas.hand.point_size(base)), ink, 4.0);
            ends.into_iter().for_each(|end| canvas.draw.dashes([end, at(end)], ink.faded(0.5)));
        }
    }
}

fn axis_name(index: usize) -> String {
    let letter = |axis: usize| ['x', 'y', 'z'][axis % 3];
    match index {
        0..6 => format!("{}{}", ['A', 'B'][index / 3], letter(index)),
        _ => format!("A{} × B{}", letter(index / 3 - 2), letter(index)),
    }
}

impl Demo for TwoBoxes {
    fn stage(&mut self, _: Inputs) -> Stage {
        self.stage
    }

    fn controls(&mut self, controls: &mut dyn Controls) {
        let names: Vec<String> = ["The one that decides".into()].into_iter().chain((0..15).map(axis_name)).collect();
        controls.choice("Draw axis", &mut self.axis, &names.iter().map(String::as_str).collect::<Vec<_>>());
        controls.switch("Rotate by itself", &mut self.spins);
        if controls.button("Resolve: move B by the MTV") {
            self.boxes[1].center += self.boxes[0].contact(&self.boxes[1]).map_or(DVec3::ZERO, |contact| contact.mtv);
        }
    }

    fn frame(&mut self, canvas: &mut Canvas) {
        self.handle(canvas);
        let [a, b] = &self.boxes;
        for ((shape, ink), name) in self.boxes.iter().zip(INKS).zip(["A", "B"]) {
            canvas.draw.glass_box(shape.corners(), ink);
            canvas.draw.label_at(shape.center, 0.0, name, ink);
        }
        let contact = a.contact(b);
        canvas.report.contact(contact.map(|contact| contact.depth));
        if let Some(contact) = contact {
            canvas.draw.wire_box(b.corners().map(|corner| corner + contact.mtv), Ink::YELLOW.faded(0.25), 1.0);
            canvas.draw.arrow([contact.point, contact.point + contact.mtv], Ink::YELLOW);
            canvas.draw.dot(contact.point, Ink::RED, 5.0);
            canvas.draw.label_at(contact.point, -18.0, "contact", Ink::RED);
            canvas.report.inked("MTV", contact.mtv.shown(), Ink::YELLOW);
            canvas.report.inked("Contact", contact.point.shown(), Ink::RED);
        }

        let overlaps = a.axis_overlaps(b);
        let overlap = |index: &usize| overlaps[*index].map_or(f64::MAX, |axis| axis.overlap);
        let least = (0..15).min_by(|i, j| overlap(i).total_cmp(&overlap(j))).unwrap_or(0);
        let widest = overlaps.iter().flatten().map(|axis| axis.overlap.abs()).fold(1e-300, f64::max);
        for (index, axis) in overlaps.iter().enumerate() {
            let Some(axis) = axis else {
                canvas.report.inked(axis_name(index), "parallel edges", Ink::GREY);
                continue;
            };
            let ink = if axis.overlap < 0.0 && contact.is_none() {
                Ink::GREEN
            } else if index == least {
                Ink::YELLOW
            } else {
                Ink::GREY
            };
            canvas.report.bar(axis_name(index), axis.overlap.shown(), ink, [0.0, axis.overlap.abs() / widest]);
            if index == self.axis.checked_sub(1).unwrap_or(least) {
                self.draw_axis(axis.axis, &axis_name(index), ink, canvas);
            }
        }
    }

    fn query(&self, _: Inputs) -> Option<Query> {
        Some(Query::Obb(self.boxes))
    }
}
