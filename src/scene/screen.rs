//! The embedded screen: a sheet that just fills the frame, and freezes from its edges.

use super::Scene;
use super::camera::{Camera, Sphere, View};
use crate::mesh::Source;
use crate::{Advance, Model, Start};
use glam::Vec2;

impl Scene {
    pub fn is_screen(&self) -> bool {
        !self.has_objects() && self.source == Source::Embedded(Model::Screen)
    }

    /// New frost on the screen creeps in from the edges.
    pub fn suit_screen(&mut self) {
        if self.is_screen() {
            (self.growth.start, self.growth.advance) = (Start::Borders, Advance::Front);
        }
    }
}

/// Faces a sheet of `sides` in local units, from as far as leaves no edge in a picture of `size`.
pub(super) fn camera(view: &View, subject: Sphere, sides: Vec2, size: Vec2) -> Camera {
    let mut facing = View {
        focal_length: view.focal_length,
        orthographic: view.orthographic,
        yaw: 0.0,
        pitch: 0.0,
        ..View::default()
    };
    let camera = facing.camera(subject, size);
    facing.zoom = (camera.size * camera.pixel_size(camera.distance) / sides).max_element();
    facing.camera(subject, size)
}
