//! The keys of a scene, of its objects and of its lights, and setting them.

use super::Scene;
use super::camera::View;
use super::keys::{Ease, Key, Keys, Owner, PROGRESS, TIME};
use crate::base::params::Change;

impl Scene {
    pub fn keys_of(&self, owner: Owner) -> &Keys {
        match owner {
            Owner::Scene => &self.keys,
            Owner::Object(number) => &self.objects[number].keys,
            Owner::Light(number) => &self.lights[number].keys,
        }
    }

    pub fn keys_of_mut(&mut self, owner: Owner) -> &mut Keys {
        match owner {
            Owner::Scene => &mut self.keys,
            Owner::Object(number) => &mut self.objects[number].keys,
            Owner::Light(number) => &mut self.lights[number].keys,
        }
    }

    pub fn owners(&self) -> impl Iterator<Item = Owner> + use<> {
        let (objects, lights) = ((0..self.objects.len()).map(Owner::Object), (0..self.lights.len()).map(Owner::Light));
        [Owner::Scene].into_iter().chain(objects).chain(lights)
    }

    /// The frame of each key, whoever has it.
    pub fn keyed_frames(&self) -> impl Iterator<Item = u32> {
        self.owners().flat_map(|owner| self.keys_of(owner).iter()).map(|(_, frame, _)| frame)
    }

    pub fn has_keys(&self) -> bool {
        self.keyed_frames().next().is_some()
    }

    pub fn shift_keys(&mut self, frames: i64) {
        for owner in self.owners() {
            self.keys_of_mut(owner).shift(frames);
        }
    }

    /// Keys a value at a frame. The first key of growth or of time comes with one at the start, so that it still gets there.
    pub fn key(&mut self, owner: Owner, channel: &'static str, frame: u32, value: f64) {
        if [PROGRESS, TIME].contains(&channel) && !self.keys.has(channel) && frame > self.output.first_frame {
            let value = if channel == TIME { self.output.time.into() } else { 0.0 };
            self.keys.insert(channel, self.output.first_frame, Key { value, ease: Ease::Linear });
        }
        let value = if channel == PROGRESS { (value / f64::from(self.output.grows_to)).min(1.0) } else { value };
        // Growth is eased already.
        let usual = if channel == PROGRESS { Ease::Linear } else { Ease::Smooth };
        let keys = self.keys_of_mut(owner);
        let ease = keys.get(channel, frame).map_or(usual, |key| key.ease);
        keys.insert(channel, frame, Key { value, ease });
    }

    /// Changes a value: at this frame if it has keys, and otherwise for the whole shot.
    pub fn change(&mut self, owner: Owner, channel: &'static str, frame: u32, value: f64) {
        if self.keys_of(owner).has(channel) || channel == PROGRESS {
            self.key(owner, channel, frame, value);
        } else {
            self.apply(owner, &Change::Number(channel, value));
        }
    }

    /// Whether there is more to the shot than one model seen from anywhere, so that its frame should show.
    pub fn camera_matters(&self) -> bool {
        let is_staged = self.has_objects() || !self.lights.is_empty() || self.has_keys();
        is_staged || self.is_screen() || self.holds_camera() || self.view.aperture > 0.0
    }

    /// Whether looking around must leave the shot's camera alone.
    pub fn holds_camera(&self) -> bool {
        self.output.lock_camera
            || self.output.camera != super::NONE
            || View::ORBIT.iter().any(|channel| self.keys.has(channel))
    }
}
