//! What a scene shows at one frame. The window, pictures, clips and exports all take it from here.

use super::camera::{Camera, View};
use super::keys::{Ease, Key, PROGRESS, TIME};
use super::look::Look;
use super::{Motion, Scene};
use crate::base::params::Table;
use crate::mesh::{Figure, Pose};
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
    /// It need not be whole.
    pub frame: f64,
    /// Of the animation, in seconds. It may be past the end of the clip.
    pub time: f64,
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
            _ if channel == TIME => self.time,
            _ => self.progress.into(),
        }
    }
}

impl Scene {
    /// With its keys. Where growth has none, it runs from the first frame to the last.
    fn keyed_at(&self, frame: f64) -> Moment {
        let (progress, time) = (self.output.share_at(frame), self.output.time_at(frame));
        let mut moment =
            Moment { view: self.view.clone(), is_free: false, look: self.staged_look(), progress, frame, time };
        for (channel, value) in self.keys.values_at(frame) {
            assign(&mut moment.look, &mut moment.view, channel, value);
            if channel == PROGRESS {
                moment.progress = value as f32;
            } else if channel == TIME {
                moment.time = value;
            }
        }
        moment.progress *= self.output.grows_to;
        moment
    }

    /// At a share of the way through the shot. With keys, a paused playhead is on a whole frame, since that is where they are set.
    pub fn at_playhead(&self, playhead: f32, is_playing: bool) -> Moment {
        let frame = self.output.frame_at(playhead);
        if self.keys.is_empty() {
            return Moment { progress: playhead * self.output.grows_to, ..self.keyed_at(frame) };
        }
        self.keyed_at(if is_playing { frame } else { frame.round() })
    }

    /// The last frame that has the most frost, of those that have keys or end the shot.
    pub fn fullest_frame(&self) -> u32 {
        let shot = self.output.frames();
        let keyed = self.keys.iter().map(|(_, frame, _)| frame).filter(|frame| shot.contains(frame));
        let frost_at = |frame: u32| {
            let moment = self.at(frame);
            moment.progress * (1.0 - moment.look.melt)
        };
        let frames = keyed.chain([*shot.start(), *shot.end()]).map(|frame| (frost_at(frame), frame));
        frames.max_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))).map_or(*shot.end(), |fullest| fullest.1)
    }

    /// What one picture shows if no frame is named: the project's playhead, if it has one, or else the shot at its fullest.
    pub fn for_picture(&self, playhead: Option<f32>) -> Moment {
        match playhead {
            Some(playhead) => self.at_playhead(playhead, false),
            None if self.keys.is_empty() => self.finished(),
            None => self.at(self.fullest_frame()),
        }
    }

    /// What curves and bakes hold if no frame is named: all the frost, which they can grow and melt themselves, in the look
    /// that the keys give it at its fullest.
    pub fn finished(&self) -> Moment {
        let mut moment = Moment { progress: self.output.grows_to, ..self.keyed_at(self.fullest_frame().into()) };
        moment.look.melt = self.look.melt;
        if !self.keys.has(TIME) {
            moment.time = self.output.time.into();
        }
        moment
    }

    /// A frame of the clip: its keys and its `motion`.
    pub fn at(&self, frame: u32) -> Moment {
        let output = &self.output;
        let mut moment = self.keyed_at(frame.into());
        if output.motion == Motion::Turntable && !self.keys.has(PROGRESS) {
            moment.progress = output.grows_to;
        }
        // Growth ends on the last frame; a turn ends one frame later, so that it loops.
        if output.motion != Motion::Growth {
            moment.view.yaw += 360.0 * frame.saturating_sub(output.first_frame) as f32 / output.frame_count() as f32;
        }
        moment
    }

    /// The camera and the pose of a moment at a share of the time for which its shutter is open. Its look and its growth stay.
    pub fn within_shutter(&self, moment: &Moment, share: f64) -> Moment {
        let output = &self.output;
        let offset = (share - 0.5) * f64::from(output.shutter);
        let mut moved = moment.clone();
        if !self.keys.has(TIME) {
            moved.time += output.time_at(moment.frame + offset) - output.time_at(moment.frame);
        }
        for (channel, movement) in self.keys.movements(moment.frame, offset) {
            if let Some(param) = View::param(channel).filter(|_| !moment.is_free) {
                (param.set)(&mut moved.view, moment.number(channel) + movement);
            } else if channel == TIME {
                moved.time += movement;
            }
        }
        if output.motion != Motion::Growth && !moment.is_free {
            moved.view.yaw += 360.0 * offset as f32 / output.frame_count() as f32;
        }
        moved
    }

    /// Keys a value at a frame. The first key of growth or of time comes with one at the start, so that it still gets there.
    pub fn key(&mut self, channel: &'static str, frame: u32, value: f64) {
        if [PROGRESS, TIME].contains(&channel) && !self.keys.has(channel) && frame > self.output.first_frame {
            let value = if channel == TIME { self.output.time.into() } else { 0.0 };
            self.keys.insert(channel, self.output.first_frame, Key { value, ease: Ease::Linear });
        }
        let value = if channel == PROGRESS { (value / f64::from(self.output.grows_to)).min(1.0) } else { value };
        // Growth is eased already.
        let usual = if channel == PROGRESS { Ease::Linear } else { Ease::Smooth };
        let ease = self.keys.get(channel, frame).map_or(usual, |key| key.ease);
        self.keys.insert(channel, frame, Key { value, ease });
    }

    /// Changes a value: at this frame if it has keys, and otherwise for the whole shot.
    pub fn change(&mut self, channel: &'static str, frame: u32, value: f64) {
        if self.keys.has(channel) || channel == PROGRESS {
            self.key(channel, frame, value);
        } else if channel == TIME {
            self.output.time = value as f32;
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

    /// For a picture of `size` pixels. A camera that the mesh does not have leaves it to the view. One that it has
    /// is where its clip puts it at this moment, whatever the model's `pose`.
    pub fn camera(&self, moment: &Moment, mesh: &Mesh, pose: Option<&Pose>, size: Vec2) -> Camera {
        let camera = moment.view.camera(moment.view.subject(Figure { mesh, pose }), size);
        let Some(number) = self.output.camera_of(mesh).ok().flatten().filter(|_| !moment.is_free) else {
            return camera;
        };
        let in_file = &mesh.surface().host.cameras[number];
        let playing = self.output.clip_at(mesh, moment.time).ok().flatten();
        let placement =
            playing.map_or(in_file.placement, |(clip, seconds)| mesh.camera_placement(number, clip, seconds));
        camera.through(in_file, placement, mesh.frame())
    }

    /// The finished frost as a moment has it: grown so far, melted so far, and posed.
    pub fn frost_at(&self, mut frost: Frost, moment: &Moment) -> Result<Frost> {
        let pose: Option<Arc<Pose>> = self.output.pose(frost.mesh(), moment.time, None)?;
        if moment.look.melt > 0.0 || self.output.death {
            frost = frost.melted(moment.look.melt);
        }
        Ok(frost.until(moment.progress).posed(pose))
    }
}
