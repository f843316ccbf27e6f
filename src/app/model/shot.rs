//! The shot at the playhead, and looking around without moving its camera.

use super::panels::Stage;
use super::state::App;
use crate::base::params::Kind;
use crate::scene::camera::{Camera, View};
use crate::scene::keys::Channel;
use crate::scene::{Arrangement, Moment, Owner, Scene};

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

    /// Where everything is at the playhead, once the meshes have loaded.
    pub(super) fn arrangement(&self) -> Option<Arrangement> {
        let meshes = Some(self.meshes()).filter(|meshes| !meshes.is_empty())?;
        Some(self.scene().arrange(meshes, &self.seen(), self.arranged.as_ref()))
    }

    /// The camera of the picture in the window.
    pub fn camera(&self) -> Option<Camera> {
        Some(self.scene().camera(&self.seen(), &self.arrangement()?, self.panels.viewport_size))
    }

    /// Whether the window shows the output's frame without being asked to.
    pub fn needs_gate(&self) -> bool {
        self.scene().camera_matters() || self.panels.stage == Stage::Output
    }

    pub fn shows_gate(&self) -> bool {
        !self.demos.is_open && (self.needs_gate() || self.scene().output.gate)
    }

    /// Shows the selected object, or else everything.
    pub(super) fn frame_selection(&mut self) {
        let Some(arrangement) = self.arrangement().filter(|_| self.scene().has_objects() && !self.demos.is_open) else {
            return self.steer(View::frame);
        };
        let Arrangement { instances, subject, .. } = &arrangement;
        let sphere =
            Scene::sphere_around(self.object().map_or(instances, |object| &instances[object..=object])).as_vec4();
        self.steer(|view| view.frame_part(*subject, sphere.truncate(), sphere.w));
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
            scene.change(Owner::Scene, "focus", frame, view.focus.into());
        }
    }

    /// Makes the user's view the shot's: on this frame, if `as_key`; and otherwise throughout.
    pub(super) fn take_view(&mut self, as_key: bool) {
        let (shot, mut seen, frame) = (self.moment(), self.seen(), self.frame());
        if let Some(camera) = self.camera().filter(|_| !self.shows_gate()) {
            // The gate comes with the key, and must hold all that was in view.
            seen.view.take_in(&camera, self.scene().output.size().as_vec2());
        }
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
            let mut value = seen.number(Owner::Scene, channel);
            if let (Some(Channel { kind: Kind::Number(low, high), .. }), "yaw") =
                (Channel::named(Owner::Scene, channel), channel)
            {
                // The short way round from where the camera was.
                let turns = ((shot.number(Owner::Scene, channel) - value) / 360.0).round();
                value = Some(value + 360.0 * turns).filter(|near| (low..=high).contains(near)).unwrap_or(value);
            }
            scene.key(Owner::Scene, channel, frame, value);
        }
    }
}
