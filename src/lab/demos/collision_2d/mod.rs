//! Flat collision tests: between two shapes, and of a car against a course.

mod course;
mod pair;
mod working;

use super::Canvas;
use crate::geometry::planar::Convex;
use crate::lab::draw::{Ink, Place};
use glam::{DVec2, DVec3, dvec2};

pub(super) use course::Course;
pub(super) use pair::{Method, Pair};

const TRICKY: &str = "The case that fools a corner test";
/// Radians a second.
const SPIN: f64 = 0.6;

fn polygon(corners: &[[f64; 2]]) -> Convex {
    Convex::hull(&corners.iter().copied().map(DVec2::from).collect::<Vec<_>>())
}

fn rectangle([x, y]: [f64; 2], [width, height]: [f64; 2], degrees: f64) -> Convex {
    let corner =
        |sign: DVec2| dvec2(x, y) + DVec2::from_angle(degrees.to_radians()).rotate(sign * dvec2(width, height) / 2.0);
    Convex {
        corners: [dvec2(-1.0, -1.0), dvec2(1.0, -1.0), dvec2(1.0, 1.0), dvec2(-1.0, 1.0)].map(corner).into(),
        radius: 0.0,
    }
}

fn disc([x, y]: [f64; 2], radius: f64) -> Convex {
    Convex { corners: vec![dvec2(x, y)], radius }
}

fn rotate(shape: &mut Convex, angle: f64) {
    if angle != 0.0 {
        let (center, turn) = (shape.center(), DVec2::from_angle(angle));
        shape.corners.iter_mut().for_each(|corner| *corner = center + turn.rotate(*corner - center));
    }
}

/// Offers the knob that turns a polygon, or that sizes a circle.
fn offer_knob(shape: &mut Convex, canvas: &mut Canvas) {
    let center = shape.center();
    if let [_] = shape.corners[..] {
        let mut rim = center + DVec2::X * shape.radius;
        if canvas.hand.flat_point(&mut rim, Ink::WHITE) {
            shape.radius = (rim.x - center.x).max(0.0);
        }
    } else {
        let edge = shape.corners[0].midpoint(shape.corners[shape.corners.len() - 1]);
        let knob = edge + (edge - center).normalize_or(DVec2::Y) * 24.0 * canvas.hand.point_size(edge);
        canvas.draw.line([edge, knob], Ink::GREY, 1.0);
        rotate(shape, canvas.hand.dial(center.in_space(), knob.in_space(), DVec3::Z).unwrap_or(0.0));
    }
}

fn offer_body(shape: &mut Convex, canvas: &mut Canvas) {
    let margin = 4.0 * canvas.hand.point_size(shape.center());
    if let Some(shift) = canvas.hand.flat_body(|at| shape.distance(at) <= margin) {
        shape.corners.iter_mut().for_each(|corner| *corner += shift);
    }
}

/// Says what a test of corners alone would answer, and whether that is right.
fn report_corner_test(canvas: &mut Canvas, said: bool, truth: bool, [yes, no]: [&str; 2]) {
    let answer = if said { yes } else { no };
    let (text, ink) =
        if said == truth { (answer.into(), Ink::GREY) } else { (format!("{answer}: wrong"), Ink::YELLOW) };
    canvas.report.inked("Corners alone say", text, ink);
}
