//! Reads what the mouse does over the picture.

use crate::app::model::Gesture;
use crate::lab::demos::Pointer;
use egui::{Event, PointerButton, Response};
use glam::Vec2;

/// Scrolling by one point magnifies by e to this power.
const ZOOM_A_POINT: f32 = 0.004;

fn in_pixels(response: &Response, offset: egui::Vec2) -> Vec2 {
    Vec2::new(offset.x, offset.y) * response.ctx.pixels_per_point()
}

pub(super) fn gesture(response: &Response) -> Gesture {
    let pixel = |at: egui::Pos2| in_pixels(response, at - response.rect.min);
    let place = |event: &Event| if let Event::PointerMoved(at) = event { Some(*at) } else { None };
    let trail: Vec<egui::Pos2> = response.ctx.input(|input| input.events.iter().filter_map(place).collect());
    let (modifiers, scroll, pinch) =
        response.ctx.input(|input| (input.modifiers, input.smooth_scroll_delta.y, input.zoom_delta()));
    Gesture {
        size: in_pixels(response, response.rect.size()).round().max(Vec2::ONE),
        pointer: pointer(response),
        trail: trail.into_iter().map(pixel).collect(),
        hover: response.hover_pos().map(pixel),
        dragged: response.dragged().then(|| in_pixels(response, response.drag_delta())),
        is_plain_drag: response.dragged_by(PointerButton::Primary) && modifiers.is_none(),
        is_pan: modifiers.shift || response.dragged_by(PointerButton::Secondary),
        zoom: (scroll * ZOOM_A_POINT).exp() * pinch,
        is_double_click: response.double_clicked(),
    }
}

/// The left button, in pixels of the picture.
fn pointer(response: &Response) -> Pointer {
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
