//! What the mouse does over the picture.

use crate::lab::demos::Pointer;
use crate::mesh::Figure;
use crate::scene::camera::{Sphere, View};
use egui::{Event, PointerButton, Response};
use glam::Vec2;

const DEGREES_A_POINT: f32 = 0.35;

/// What a plain drag does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::app) enum Drag {
    Orbits,
    Pans,
    /// Something other than the camera has the left button.
    IsTaken,
}

fn in_pixels(response: &Response, offset: egui::Vec2) -> Vec2 {
    Vec2::new(offset.x, offset.y) * response.ctx.pixels_per_point()
}

/// The left button, in pixels of the picture.
pub(in crate::app) fn pointer(response: &Response) -> Pointer {
    let pixel = |at: egui::Pos2| in_pixels(response, at - response.rect.min);
    let is_ours = response.is_pointer_button_down_on() || response.clicked() || response.drag_stopped();
    // On a slow frame the pointer may have moved on since the press, so the event says where that was.
    let press = |event: &Event| match event {
        Event::PointerButton { pos, button: PointerButton::Primary, pressed: true, modifiers }
            if modifiers.is_none() =>
        {
            Some(*pos)
        }
        _ => None,
    };
    let (pressed_at, is_down) =
        response.ctx.input(|input| (input.events.iter().find_map(press), input.pointer.primary_down()));
    Pointer {
        at: response.interact_pointer_pos().or(response.hover_pos()).map(pixel),
        pressed_at: pressed_at.filter(|_| is_ours).map(pixel),
        clicked: response.clicked(),
        is_down: is_down && is_ours,
        scale: response.ctx.pixels_per_point(),
    }
}

/// Each place that the pointer has passed since the last frame, in pixels of the picture.
pub(super) fn trail(response: &Response) -> Vec<Vec2> {
    let place = |event: &Event| if let Event::PointerMoved(at) = event { Some(*at) } else { None };
    let places: Vec<egui::Pos2> = response.ctx.input(|input| input.events.iter().filter_map(place).collect());
    places.into_iter().map(|at| in_pixels(response, at - response.rect.min)).collect()
}

/// Orbits, pans and zooms. With Alt or Ctrl held, a drag orbits whatever else has the left button, as a trackpad needs.
pub(in crate::app) fn steer(response: &Response, view: &mut View, subject: Sphere, figure: Option<Figure>, drag: Drag) {
    let camera = view.camera(subject, in_pixels(response, response.rect.size()));
    let moved = in_pixels(response, response.drag_delta());
    let (modifiers, scroll, pinch) =
        response.ctx.input(|input| (input.modifiers, input.smooth_scroll_delta.y, input.zoom_delta()));
    if response.dragged()
        && !(drag == Drag::IsTaken && response.dragged_by(PointerButton::Primary) && modifiers.is_none())
    {
        if modifiers.shift || drag == Drag::Pans || response.dragged_by(PointerButton::Secondary) {
            view.pan(&camera, moved);
        } else {
            view.orbit(moved / response.ctx.pixels_per_point() * DEGREES_A_POINT);
        }
    }
    let Some(pixel) = response.hover_pos().map(|at| in_pixels(response, at - response.rect.min)) else { return };
    let under_pointer = || {
        let ray = camera.ray(pixel);
        figure?.bvh().cast(&ray).map(|hit| ray.at(hit.t))
    };
    let factor = (scroll * 0.004).exp() * pinch;
    if factor != 1.0 {
        view.zoom_at(subject, under_pointer().unwrap_or_else(|| camera.beside(pixel, camera.pivot())), factor);
    }
    if let Some(point) = (response.double_clicked() && drag != Drag::IsTaken).then(under_pointer).flatten() {
        view.pivot_on(&camera, point);
    }
}

/// While the lens is open, a click on the model makes that point sharp.
pub(super) fn focus_on_click(response: &Response, view: &mut View, figure: Figure, is_keyed: bool) {
    let is_focusing = view.aperture > 0.0 && response.clicked() && !response.double_clicked();
    let Some(at) = response.interact_pointer_pos().filter(|_| is_focusing) else { return };
    let camera = view.camera(figure.mesh.into(), in_pixels(response, response.rect.size()));
    let ray = camera.ray(in_pixels(response, at - response.rect.min));
    if let Some(hit) = figure.bvh().cast(&ray) {
        // Other keys of the focus are measured from what autofocus finds, so it must stay on.
        if is_keyed && view.autofocus {
            view.refocus_on(&camera.focused_on(figure), ray.at(hit.t));
        } else {
            view.focus_on(&camera, ray.at(hit.t));
        }
    }
}
