//! What the mouse has done over the picture in one frame, and how that moves a camera.

use crate::lab::demos::Pointer;
use crate::mesh::Instances;
use crate::scene::camera::{Sphere, View};
use glam::Vec2;

const DEGREES_A_POINT: f32 = 0.35;

/// Places and sizes are in pixels of the picture.
pub(in crate::app) struct Gesture {
    /// Of the picture.
    pub size: Vec2,
    /// The left button.
    pub pointer: Pointer,
    /// Each place that the pointer has passed since the last frame.
    pub trail: Vec<Vec2>,
    /// Where the pointer is, unless something covers the picture there.
    pub hover: Option<Vec2>,
    /// How far any button has been dragged since the last frame.
    pub dragged: Option<Vec2>,
    /// Whether that is the left button, with no key held.
    pub is_plain_drag: bool,
    /// Whether it is the right button, or Shift is held.
    pub is_pan: bool,
    /// What the wheel or a pinch magnifies by.
    pub zoom: f32,
    pub is_double_click: bool,
}

/// What a plain drag does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Drag {
    Orbits,
    Pans,
    /// Something other than the camera has the left button.
    IsTaken,
}

impl Gesture {
    /// Orbits, pans and zooms. With Alt or Ctrl held, a drag orbits whatever else has the left button, as a trackpad needs.
    pub(super) fn steer(&self, view: &mut View, subject: Sphere, instances: &Instances, drag: Drag) {
        let camera = view.camera(subject, self.size);
        if let Some(moved) = self.dragged.filter(|_| !(drag == Drag::IsTaken && self.is_plain_drag)) {
            if self.is_pan || drag == Drag::Pans {
                view.pan(&camera, moved);
            } else {
                view.orbit(moved / self.pointer.scale * DEGREES_A_POINT);
            }
        }
        let Some(pixel) = self.hover else { return };
        let under_pointer = || instances.point_under(&camera.ray(pixel));
        if self.zoom != 1.0 {
            view.zoom_at(subject, under_pointer().unwrap_or_else(|| camera.beside(pixel, camera.pivot())), self.zoom);
        }
        if let Some(point) = (self.is_double_click && drag != Drag::IsTaken).then(under_pointer).flatten() {
            view.pivot_on(&camera, point);
        }
    }

    /// While the lens is open, a click on the model makes that point sharp.
    pub(super) fn focus(&self, view: &mut View, subject: Sphere, instances: &Instances, is_keyed: bool) {
        let is_focusing = view.aperture > 0.0 && self.pointer.clicked && !self.is_double_click;
        let Some(pixel) = self.pointer.at.filter(|_| is_focusing) else { return };
        let camera = view.camera(subject, self.size);
        if let Some(point) = instances.point_under(&camera.ray(pixel)) {
            // Other keys of the focus are measured from what autofocus finds, so it must stay on.
            if is_keyed && view.autofocus {
                view.refocus_on(&camera.focused_on(instances), point);
            } else {
                view.focus_on(&camera, point);
            }
        }
    }
}
