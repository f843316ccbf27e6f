//! Selecting, adding, copying and removing the scene's objects and lamps.

use super::panels::Stage;
use super::state::App;
use super::tools::Tool;
use crate::Result;
use crate::app::document::{Addition, Event, Intent};
use crate::geometry::Ray;
use crate::scene::lamp::{Lamp, LampKind};
use crate::scene::{Owner, Scene};
use glam::{DVec3, Vec2, Vec3};

/// Where a new lamp goes, in the camera's axes and the radii of what it lights: high, to the left, and a little in front.
/// If something is in the way there, it tries the right, the front, and overhead.
const KEY_LIGHTS: [Vec3; 4] =
    [Vec3::new(-1.7, 1.6, 1.3), Vec3::new(1.7, 1.6, 1.3), Vec3::new(-0.5, 1.2, 2.3), Vec3::new(0.0, 2.6, 0.5)];
/// The share of the way from a new lamp to what it lights that must be clear.
const CLEAR_WAY: f32 = 0.55;

impl App {
    /// The panel goes to its controls, unless it shows some already.
    pub(super) fn select(&mut self, owner: Owner) {
        if std::mem::replace(&mut self.selected, owner) != owner {
            self.tools.select(None);
        }
        if self.tools.tool == Tool::Aim && !matches!(owner, Owner::Light(_)) {
            self.tools.choose(Tool::Orbit);
        }
        match (owner, self.panels.stage) {
            (Owner::Light(_), _) => self.panels.stage = Stage::Look,
            (Owner::Object(_), Stage::Output) => self.panels.stage = Stage::Model,
            _ => {}
        }
    }

    /// Before any object changes, so that the camera stays where it is.
    pub(super) fn pin_subject(&mut self) {
        if !self.meshes().is_empty() {
            self.document.scene.pin_subject(&self.loader.meshes);
        }
    }

    /// Changes a position, a rotation or a target at the playhead.
    pub(super) fn put(&mut self, owner: Owner, stem: &str, value: DVec3) {
        let frame = self.frame();
        self.document.scene.put(owner, stem, frame, value);
        self.pause_if_keyed(owner, &Scene::channels_of(stem).unwrap_or_default());
    }

    /// Or a drag during playback would leave a key on every frame.
    pub(super) fn pause_if_keyed(&mut self, owner: Owner, channels: &[&str]) {
        if channels.iter().any(|channel| self.scene().keys_of(owner).has(channel)) {
            self.go_to_frame(self.frame().into());
        }
    }

    fn is_in_view(&self, object: usize) -> bool {
        let (Some(arrangement), Some(camera)) = (self.arrangement(), self.camera()) else { return false };
        let middle = camera.project(arrangement.instances[object].placement.translation.as_vec3());
        middle.is_some_and(|pixel| pixel.cmpge(Vec2::ZERO).all() && pixel.cmple(camera.size).all())
    }

    /// Selects what is new. A camera that is free goes back to take in an object that it cannot see.
    fn welcome(&mut self, outcome: Result<Owner>) {
        self.follow_scene();
        let owner = match outcome {
            Ok(owner) => owner,
            Err(error) => return self.report(Err(error)),
        };
        self.select(owner);
        if matches!(owner, Owner::Object(object) if !self.is_in_view(object)) && !self.scene().holds_camera() {
            let frame = self.frame().into();
            self.document.scene.frame_objects(&self.loader.meshes, frame);
        }
    }

    /// Its meshes have just loaded.
    pub(super) fn add(&mut self, addition: Addition) {
        self.loader.keep_arrived(&self.wake);
        let Some(new) = self.loader.meshes_of(addition.sources()).filter(|_| !self.meshes().is_empty()) else { return };
        self.pin_subject();
        match addition {
            Addition::Objects(sources) => {
                for (source, mesh) in sources.into_iter().zip(new) {
                    let outcome = self.document.scene.add_object(&self.loader.meshes, source, &mesh);
                    self.welcome(outcome);
                }
            }
            Addition::Parts { object, whole, .. } if self.scene().sources().get(object) == Some(&whole) => {
                let outcome = self.document.scene.split(&self.loader.meshes, object, &new);
                self.selected = Owner::Scene;
                self.report(outcome.map(|()| format!("Split {} into {} objects", whole.title(), new.len())));
            }
            Addition::Parts { .. } => {}
        }
    }

    /// It lights the selected object, or else what the camera is turned to.
    pub(super) fn add_lamp(&mut self, kind: LampKind) {
        let (Some(arrangement), Some(camera)) = (self.arrangement(), self.camera()) else { return };
        let in_view = camera.pixel_size(camera.distance) * camera.size.min_element() / 2.0;
        let (center, radius) = match self.selected {
            Owner::Object(object) => {
                let sphere = Scene::sphere_around(&arrangement.instances[object..=object]).as_vec4();
                (sphere.truncate(), sphere.w)
            }
            _ => (camera.pivot(), in_view),
        };
        let places = KEY_LIGHTS.map(|offset| center + camera.axes * offset * radius);
        let is_clear = |&origin: &Vec3| {
            arrangement
                .instances
                .cast(&Ray { origin, direction: center - origin })
                .is_none_or(|(_, hit)| hit.t > CLEAR_WAY)
        };
        let [position, target] = [places.into_iter().find(is_clear).unwrap_or(places[0]), center]
            .map(|at| arrangement.to_metres.apply(at.as_dvec3()));
        let outcome = self.document.scene.add_light(kind.name(), Lamp::lighting(kind, position, target));
        self.welcome(outcome);
    }

    pub(super) fn duplicate_selected(&mut self) {
        if self.meshes().is_empty() || (self.selected == Owner::Scene && self.scene().has_objects()) {
            return;
        }
        self.pin_subject();
        let outcome = self.document.scene.duplicate(&self.loader.meshes, self.selected);
        self.welcome(outcome);
    }

    pub(super) fn delete_selected(&mut self) {
        self.pin_subject();
        match self.document.scene.remove(self.selected) {
            Ok(()) => self.select(Owner::Scene),
            Err(error) => self.report(Err(error)),
        }
    }

    pub(super) fn set_down_selected(&mut self) {
        let (Owner::Object(object), frame) = (self.selected, self.frame()) else { return };
        if !self.meshes().is_empty() {
            self.pin_subject();
            self.document.scene.set_down(&self.loader.meshes, object, frame);
        }
    }

    pub(super) fn split_selected(&mut self) {
        let (Some(object), Some(mesh)) = (self.object(), self.mesh()) else { return };
        let whole = self.scene().source_of(object).clone();
        match whole.parts(mesh) {
            Ok(parts) => self.send(Event::Intend(Intent::Add(Addition::Parts { object, whole, parts }))),
            Err(error) => self.report(Err(error.in_file(whole.path()))),
        }
    }
}
