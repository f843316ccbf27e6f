//! Two shapes, and one method of testing them.

use super::{SPIN, TRICKY, disc, offer_body, offer_knob, polygon, rectangle, rotate, working};
use crate::geometry::planar::Convex;
use crate::geometry::{Core, DAabb, Solid};
use crate::lab::demos::{Canvas, Controls, Demo, Inputs, Stage};
use crate::lab::draw::Ink;
use crate::lab::query::{Query, ShapeMethod};
use glam::{DVec2, Vec3Swizzles};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::lab::demos) enum Method {
    Aabb,
    PointInRect,
    LeftRight,
    Sat,
    Gjk,
    Circles,
    CircleRect,
}

pub(in crate::lab::demos) struct Pair {
    method: Method,
    shapes: [Convex; 2],
    stage: Stage,
    spins: bool,
    is_tricky: bool,
    /// How many steps of GJK and EPA to show, and how many there are.
    steps: [usize; 2],
}

fn opening(method: Method, is_tricky: bool) -> [Convex; 2] {
    let pentagon = || polygon(&[[-2.3, -0.9], [-0.7, -1.5], [0.5, -0.3], [-0.1, 1.2], [-1.9, 1.0]]);
    let kite = || polygon(&[[-0.2, 0.1], [1.7, -0.7], [2.4, 0.9], [1.0, 1.7]]);
    match (method, is_tricky) {
        (Method::Aabb, _) => [rectangle([-0.7, -0.3], [3.2, 2.0], 0.0), rectangle([1.3, 0.9], [2.2, 1.7], 0.0)],
        (Method::PointInRect, false) => {
            [rectangle([-0.8, -0.4], [3.8, 2.3], 14.0), rectangle([1.5, 1.0], [2.2, 1.3], 215.0)]
        }
        (Method::PointInRect | Method::LeftRight, true) => {
            [rectangle([0.0, 0.0], [5.0, 1.5], 10.0), rectangle([0.2, 0.0], [4.6, 1.2], 95.0)]
        }
        (Method::LeftRight | Method::Sat | Method::Gjk, _) => [pentagon(), kite()],
        (Method::Circles, _) => [disc([-1.0, -0.3], 1.7), disc([1.2, 0.6], 1.2)],
        (Method::CircleRect, false) => [rectangle([-0.7, -0.5], [3.6, 2.0], 12.0), disc([1.5, 1.4], 1.15)],
        (Method::CircleRect, true) => [rectangle([0.0, -0.8], [4.4, 2.0], 0.0), disc([0.0, 0.75], 1.1)],
    }
}

impl Pair {
    pub fn new(method: Method) -> Self {
        let stage = if method == Method::Gjk {
            Stage::flat(DVec2::new(-0.4, -2.6), 5.0)
        } else {
            Stage::flat(DVec2::ZERO, if method == Method::Sat { 5.0 } else { 3.4 })
        };
        Self { stage, ..Self::of(method, opening(method, false)) }
    }

    pub fn of(method: Method, shapes: [Convex; 2]) -> Self {
        let [a, b] = shapes.each_ref().map(|shape| {
            let corners: Vec<_> = shape.corners.iter().map(|corner| corner.extend(0.0)).collect();
            Solid { core: Core::Hull(corners), radius: shape.radius }
        });
        let bounds = shapes.each_ref().map(|shape| DAabb::of(shape.bounds().map(|corner| corner.extend(0.0))));
        let mut stage = Stage::of_pair(bounds, a.separation(&b).closest.map(|point| point.with_z(0.0))).flattened();
        if method == Method::Gjk {
            stage.center.y -= 0.9 * stage.radius;
        }
        let stage = stage.scaled(if method == Method::Gjk { 2.0 } else { 1.6 });
        Self { method, shapes, stage, spins: false, is_tricky: false, steps: [usize::MAX; 2] }
    }
}

impl Demo for Pair {
    fn stage(&mut self, _: Inputs) -> Stage {
        self.stage
    }

    fn controls(&mut self, controls: &mut dyn Controls) {
        if !matches!(self.method, Method::Aabb | Method::Circles) {
            controls.switch("Rotate by itself", &mut self.spins);
        }
        if matches!(self.method, Method::PointInRect | Method::LeftRight | Method::CircleRect)
            && controls.switch(TRICKY, &mut self.is_tricky)
        {
            *self = Self {
                shapes: opening(self.method, self.is_tricky),
                is_tricky: self.is_tricky,
                ..Self::new(self.method)
            };
        }
        let mut shown = self.steps[0].min(self.steps[1]);
        if self.method == Method::Gjk && shown != usize::MAX && controls.count("Step", &mut shown, 1..=self.steps[1]) {
            self.steps[0] = if shown == self.steps[1] { usize::MAX } else { shown };
        }
    }

    fn frame(&mut self, canvas: &mut Canvas) {
        let angle = canvas.tick(self.spins) * SPIN;
        rotate(&mut self.shapes[usize::from(self.method != Method::CircleRect)], angle);
        if self.method != Method::Aabb {
            self.shapes.iter_mut().rev().for_each(|shape| offer_knob(shape, canvas));
        }
        self.shapes.iter_mut().rev().for_each(|shape| offer_body(shape, canvas));
        for (shape, name, ink) in [(&self.shapes[0], "A", Ink::BLUE), (&self.shapes[1], "B", Ink::ORANGE)] {
            canvas.draw.shape(shape, ink);
            canvas.draw.label_at(shape.center(), if shape.radius > 0.0 { 18.0 } else { 0.0 }, name, ink);
        }

        let ([a, b], center, radius) = (&self.shapes, self.stage.center.xy(), self.stage.radius);
        match self.method {
            Method::Aabb => working::ranges(a, b, center - 0.85 * radius, canvas),
            Method::PointInRect => working::along_sides(a, b, canvas),
            Method::LeftRight => working::sides(a, b, canvas),
            Method::Sat => working::shadows(a, b, center, 0.68 * radius, canvas),
            Method::Gjk => {
                self.steps[1] =
                    working::difference(a, b, center + DVec2::new(0.0, -0.22 * radius), self.steps[0], canvas)
            }
            Method::Circles => working::circles(a, b, canvas),
            Method::CircleRect => working::nearest_point(a, b, canvas),
        }
    }

    fn query(&self, _: Inputs) -> Option<Query> {
        let method = match self.method {
            Method::Aabb => Some(ShapeMethod::Aabb),
            Method::PointInRect => Some(ShapeMethod::PointInRect),
            Method::LeftRight => Some(ShapeMethod::LeftRight),
            Method::Sat => Some(ShapeMethod::Sat),
            Method::Gjk => Some(ShapeMethod::Gjk),
            Method::Circles | Method::CircleRect => None,
        };
        Some(Query::Shapes(self.shapes.clone(), method))
    }
}
