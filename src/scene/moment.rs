//! What a scene shows at one frame. The window, pictures, clips and exports all take it from here.

use super::camera::{Camera, View};
use super::keys::{Ease, Key, PROGRESS};
use super::look::Look;
use super::{Motion, Scene};
use crate::base::params::Table;
use crate::mesh::Pose;
use crate::{Frost, Mesh, Result};
use glam::Vec2;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub(crate) struct Moment {
    pub view: View,
    /// Whether to look from `view` even if the scene has a camera of its file.
    pub is_free: bool,
    pub look: Look,
    /// How far the frost has grown, from 0 to 1.
    pub progress: f32,
    /// The seconds since the first frame.
    pub elapsed: f64,
}

fn assign(look: &mut Look, view: &mut View, channel: &str, value: f64) {
    if let Some(param) = Look::param(channel) {
        (param.set)(look, value);
    } else if let Some(param) = View::param(channel) {
        (param.set)(view, value);
    }
}

impl Moment {
    /// The value of anything that can be keyed.
    pub fn number(&self, channel: &str) -> f64 {
        match (Look::param(channel), View::param(channel)) {
            (Some(param), _) => (param.get)(&self.look),
            (_, Some(param)) => (param.get)(&self.view),
            _ => self.progress.into(),
        }
    }
}

impl Scene {
    /// Its own settings, without its keys.
    pub fn still(&self, progress: f32) -> Moment {
        Moment { view: self.view.clone(), is_free: false, look: self.look.clone(), progress, elapsed: 0.0 }
    }

    /// With its keys. Where growth has none, it runs from the first frame to the last.
    pub fn keyed_at(&self, frame: f64) -> Moment {
        let mut moment = self.still(self.output.share_at(frame));
        moment.elapsed = (frame - f64::from(self.output.first_frame)).max(0.0) / f64::from(self.output.fps);
        for (channel, value) in self.keys.values_at(frame) {
            assign(&mut moment.look, &mut moment.view, channel, value);
            if channel == PROGRESS {
                moment.progress = value as f32;
            }
        }
        moment
    }

    /// A frame of the clip: its keys and its `motion`. Growth is scaled so that it stops at `end`.
    pub fn at(&self, frame: u32, end: f32) -> Moment {
        let output = &self.output;
        let mut moment = self.keyed_at(frame.into());
        let is_grown = output.motion == Motion::Turntable && !self.keys.has(PROGRESS);
        moment.progress = if is_grown { end } else { end * moment.progress };
        // Growth ends on the last frame; a turn ends one frame later, so that it loops.
        if output.motion != Motion::Growth {
            moment.view.yaw += 360.0 * frame.saturating_sub(output.first_frame) as f32 / output.frame_count() as f32;
        }
        moment
    }

    /// Keys a value at a frame. Growth's first key comes with one of none at the start.
    pub fn key(&mut self, channel: &'static str, frame: u32, value: f64) {
        if channel == PROGRESS && !self.keys.has(PROGRESS) && frame > self.output.first_frame {
            self.keys.insert(PROGRESS, self.output.first_frame, Key { value: 0.0, ease: Ease::Linear });
        }
        // Growth is eased already.
        let usual = if channel == PROGRESS { Ease::Linear } else { Ease::Smooth };
        let ease = self.keys.get(channel, frame).map_or(usual, |key| key.ease);
        self.keys.insert(channel, frame, Key { value, ease });
    }

    /// Changes a value: at this frame if it has keys, and otherwise for the whole shot.
    pub fn change(&mut self, channel: &'static str, frame: u32, value: f64) {
        if self.keys.has(channel) || channel == PROGRESS {
            self.key(channel, frame, value);
        } else {
            assign(&mut self.look, &mut self.view, channel, value);
        }
    }

    /// Whether looking around must leave the shot's camera alone.
    pub fn holds_camera(&self) -> bool {
        self.output.lock_camera
            || self.output.camera != super::NONE
            || View::ORBIT.iter().any(|channel| self.keys.has(channel))
    }

    /// Refuses an animation or a camera that the mesh does not have.
    pub fn check_names(&self, mesh: &Mesh) -> Result<()> {
        self.output.clip_of(mesh).and(self.output.camera_of(mesh)).map(drop)
    }

    /// For a picture of `size` pixels. A camera that the mesh does not have leaves it to the view.
    pub fn camera(&self, moment: &Moment, mesh: &Mesh, pose: Option<&Pose>, size: Vec2) -> Camera {
        let camera = moment.view.camera(mesh.into(), size);
        let Some(number) = self.output.camera_of(mesh).ok().flatten().filter(|_| !moment.is_free) else {
            return camera;
        };
        let in_file = &mesh.surface().host.cameras[number];
        camera.through(in_file, pose.map_or(in_file.placement, |pose| pose.cameras[number]), mesh.frame())
    }

    /// The finished frost as a moment has it: grown so far, melted so far, and posed.
    pub fn frost_at(&self, mut frost: Frost, moment: &Moment) -> Result<Frost> {
        let pose: Option<Arc<Pose>> = self.output.pose(frost.mesh(), moment.elapsed, None)?;
        if moment.look.melt > 0.0 || self.output.death {
            frost = frost.melted(moment.look.melt);
        }
        Ok(frost.until(moment.progress).posed(pose))
    }
}
