//! The shot at the playhead, and looking around without moving its camera.

use super::state::App;
use crate::base::params::Kind;
use crate::scene::Moment;
use crate::scene::camera::{Camera, View};
use crate::scene::keys::Channel;

impl App {
    /// The whole frame that is nearest to the playhead.
    pub fn frame(&self) -> u32 {
        self.document.scene.output.frame_at(self.timeline.playhead).round() as u32
    }

    pub(super) fn go_to_frame(&mut self, frame: f64) {
        self.timeline.seek(self.document.scene.output.share_at(frame));
    }

    /// What the shot is at the playhead.
    pub fn moment(&self) -> Moment {
        self.scene().at_playhead(self.timeline.playhead, self.timeline.playing)
    }

    /// The same, from wherever the user is looking.
    pub fn seen(&self) -> Moment {
        let mut moment = self.moment();
        if let Some(free) = self.free_view.as_ref().filter(|_| self.document.scene.holds_camera()) {
            moment.view = moment.view.with_orbit_of(free);
            moment.is_free = true;
        }
        moment
    }

    /// The camera of the picture in the window.
    pub fn camera(&self) -> Option<Camera> {
        let mesh = self.loader.mesh.as_ref()?;
        Some(self.document.scene.camera(&self.seen(), mesh, self.pose.as_deref(), self.panels.viewport_size))
    }

    /// Moves the view that is in use: a demo's; the user's own, if the shot's camera is held; or else the shot's.
    pub(super) fn steer(&mut self, change: impl FnOnce(&mut View)) {
        if let Some(player) = self.demos.running_mut() {
            return change(&mut player.view);
        }
        let Moment { mut view, is_free, .. } = self.seen();
        let is_in_file = !is_free && self.document.scene.output.camera != crate::scene::NONE;
        if let Some(camera) = self.camera().filter(|_| is_in_file) {
            view.go_to(&camera);
        }
        let before = view.clone();
        change(&mut view);
        let has_moved = view.with_orbit_of(&before) != view;
        let frame = self.frame();
        let scene = &mut self.document.scene;
        if has_moved && scene.holds_camera() {
            self.free_view = Some(view);
            return;
        }
        if has_moved {
            scene.view = scene.view.with_orbit_of(&view);
        }
        scene.view.autofocus = view.autofocus;
        // Framing the model puts the focus back too, which must not set a key.
        if view.focus != before.focus && !(has_moved && scene.keys.has("focus")) {
            scene.change("focus", frame, view.focus.into());
        }
    }

    /// Makes the user's view the shot's: on this frame, if `as_key`; and otherwise throughout.
    pub(super) fn take_view(&mut self, as_key: bool) {
        let (shot, seen, frame) = (self.moment(), self.seen(), self.frame());
        let scene = &mut self.document.scene;
        if scene.output.camera != crate::scene::NONE && !seen.is_free {
            return;
        }
        scene.output.camera = crate::scene::NONE.into();
        self.free_view = None;
        if !as_key {
            scene.view = scene.view.with_orbit_of(&seen.view);
            return;
        }
        for channel in View::ORBIT {
            let mut value = seen.number(channel);
            if let (Some(Channel { kind: Kind::Number(low, high), .. }), "yaw") = (Channel::named(channel), channel) {
                // The short way round from where the camera was.
                let turns = ((shot.number(channel) - value) / 360.0).round();
                value = Some(value + 360.0 * turns).filter(|near| (low..=high).contains(near)).unwrap_or(value);
            }
            scene.key(channel, frame, value);
        }
    }

    /// Poses the model for the playhead. A clip that it does not have leaves it at rest, and the panel says so.
    pub(super) fn follow_animation(&mut self) {
        let output = &self.document.scene.output;
        let pose = |mesh| output.pose(mesh, self.moment().time, self.pose.as_ref()).ok().flatten();
        self.pose = self.loader.mesh.as_ref().and_then(pose);
    }
}
