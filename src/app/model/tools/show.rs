//! How each kind of stroke is drawn over the model.

use super::Sight;
use crate::frost::{Effect, Stroke};
use crate::geometry::Ray;
use crate::lab::draw::{Drawing, Ink};
use glam::{DVec2, DVec3};

pub(super) fn ink_of(effect: Effect) -> Ink {
    [Ink::RED, Ink::VIOLET, Ink::GREEN, Ink::GREY][effect as usize]
}

/// The parts of a line on the model that can be seen.
fn line(points: &[DVec3], sight: &Sight, ink: Ink, width: f32, draw: &mut Drawing) {
    let seen: Vec<Option<DVec3>> = points.iter().map(|&point| sight.seen(point)).collect();
    for run in seen.split(Option::is_none).filter(|run| run.len() > 1) {
        draw.path(&run.iter().flatten().copied().collect::<Vec<DVec3>>(), ink, width);
    }
}

pub(super) fn stroke(stroke: &Stroke, sight: &Sight, draw: &mut Drawing, is_picked_out: bool) {
    let width = if is_picked_out { 3.0 } else { 2.0 };
    let mut knob = |at: DVec3, ink: Ink| sight.seen(at).into_iter().for_each(|at| draw.knob(at, ink, is_picked_out));
    match stroke {
        Stroke::Nucleus { at } => knob(*at, Ink::YELLOW),
        Stroke::NoNucleus { at, .. } => knob(*at, Ink::GREY),
        Stroke::Melt { at } => knob(*at, Ink::RED),
        Stroke::Scratch { points } => line(points, sight, Ink::YELLOW, width, draw),
        Stroke::Guide { points } => {
            knob(points[0], Ink::GREEN);
            line(points, sight, Ink::GREEN, width, draw);
        }
        Stroke::Lock { stems, .. } => {
            stems.iter().for_each(|stem| line(&stem.points, sight, Ink::VIOLET, width - 0.7, draw))
        }
        Stroke::Brush { effect, radius, points, .. } => {
            for at in points.iter().filter_map(|&point| sight.seen(point)) {
                draw.dot(
                    at,
                    ink_of(*effect).faded(if is_picked_out { 0.14 } else { 0.07 }),
                    (radius / sight.point_size(at)) as f32,
                );
            }
        }
        Stroke::Lasso { lens, outline, .. } => {
            let landing = |place: &DVec2| {
                let across = lens.right * place.x + lens.up * place.y;
                let (from, way) = if lens.orthographic {
                    (lens.eye + across, lens.forward())
                } else {
                    (lens.eye, lens.forward() + across)
                };
                sight.landing(&Ray::new(sight.frame.local(from), way.as_vec3()).ok()?)
            };
            line(&outline.iter().filter_map(landing).collect::<Vec<DVec3>>(), sight, Ink::RED, width, draw);
        }
        Stroke::Off(_) => {}
    }
}
