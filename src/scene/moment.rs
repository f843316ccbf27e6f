//! What a scene's settings are at one frame. The window, pictures, clips and exports all take them from here.

use super::camera::View;
use super::keys::{Keys, Owner, PROGRESS, TIME};
use super::lamp::Lamp;
use super::look::Look;
use super::traits::Traits;
use super::{Motion, Scene};
use crate::base::params::{Field, Kind, Table};
use crate::frost::{AMOUNTS, Amounts};
use std::collections::BTreeSet;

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
    /// The scene's own. Then each object's traits and amounts, and each light's lamp.
    pub amounts: Amounts,
    pub objects: Vec<(Traits, Amounts)>,
    pub lamps: Vec<Lamp>,
}

fn number_in<S: Table>(values: &S, channel: &str) -> Option<f64> {
    S::param(channel).map(|param| (param.get)(values))
}

fn keyed_amounts(mut amounts: Amounts, keys: &Keys, frame: f64) -> Amounts {
    for (channel, value) in keys.values_at(frame) {
        if let Some(form) = AMOUNTS.iter().position(|&amount| amount == channel) {
            amounts[form] = value as f32;
        }
    }
    amounts
}

/// Moves the numbers that have keys as far as those do in a part of a frame.
fn move_on<S: Table>(values: &mut S, keys: &Keys, frame: f64, offset: f64) {
    for (channel, movement) in keys.movements(frame, offset) {
        if let Some(param) = S::param(channel).filter(|param| !matches!(param.kind, Kind::Colour)) {
            (param.set)(values, (param.get)(values) + movement);
        }
    }
}

impl Moment {
    /// The value of anything that can be keyed.
    pub fn number(&self, owner: Owner, channel: &str) -> f64 {
        let form = AMOUNTS.iter().position(|&amount| amount == channel);
        let number = match (owner, form) {
            (Owner::Object(number), Some(form)) => Some(self.objects[number].1[form].to_number()),
            (_, Some(form)) => Some(self.amounts[form].to_number()),
            (Owner::Object(number), _) => number_in(&self.objects[number].0, channel),
            (Owner::Light(number), _) => number_in(&self.lamps[number], channel),
            _ if channel == TIME => Some(self.time),
            _ => number_in(&self.look, channel).or(number_in(&self.view, channel)),
        };
        number.unwrap_or(self.progress.into())
    }

    /// Of an object, or of the one model.
    pub fn amounts_of(&self, object: usize) -> Amounts {
        self.objects.get(object).map_or(self.amounts, |(_, amounts)| *amounts)
    }
}

impl Scene {
    pub fn traits_at(&self, object: usize, frame: f64) -> Traits {
        let mut traits = self.objects[object].traits.clone();
        self.objects[object].keys.apply_to(&mut traits, frame);
        traits
    }

    /// With its keys. Where growth has none, it runs from the first frame to the last.
    fn keyed_at(&self, frame: f64) -> Moment {
        let mut moment = Moment {
            view: self.view.clone(),
            is_free: false,
            look: self.staged_look(),
            progress: self.output.share_at(frame),
            frame,
            time: self.output.time_at(frame),
            amounts: keyed_amounts(self.growth.amounts(), &self.keys, frame),
            objects: Vec::new(),
            lamps: self.lights.iter().map(|light| light.lamp.clone()).collect(),
        };
        self.keys.apply_to(&mut moment.look, frame);
        self.keys.apply_to(&mut moment.view, frame);
        for (channel, value) in self.keys.values_at(frame) {
            if channel == PROGRESS {
                moment.progress = value as f32;
            } else if channel == TIME {
                moment.time = value;
            }
        }
        moment.progress *= self.output.grows_to;
        for (number, object) in self.objects.iter().enumerate() {
            let amounts = keyed_amounts(keyed_amounts(object.growth.amounts(), &self.keys, frame), &object.keys, frame);
            moment.objects.push((self.traits_at(number, frame), amounts));
        }
        for (lamp, light) in moment.lamps.iter_mut().zip(&self.lights) {
            light.keys.apply_to(lamp, frame);
        }
        moment
    }

    /// At a share of the way through the shot. With keys, a paused playhead is on a whole frame, since that is where they are set.
    pub fn at_playhead(&self, playhead: f32, is_playing: bool) -> Moment {
        let frame = self.output.frame_at(playhead);
        if !self.has_keys() {
            return Moment { progress: playhead * self.output.grows_to, ..self.keyed_at(frame) };
        }
        self.keyed_at(if is_playing { frame } else { frame.round() })
    }

    /// The last frame that has the most frost, of those that have keys or end the shot.
    pub fn fullest_frame(&self) -> u32 {
        let shot = self.output.frames();
        let keyed: BTreeSet<u32> = self.keyed_frames().filter(|frame| shot.contains(frame)).collect();
        let frost_at = |frame: u32| {
            let moment = self.at(frame);
            let deposits: f32 = moment.objects.iter().flat_map(|(_, amounts)| amounts).chain(&moment.amounts).sum();
            moment.progress * (1.0 - moment.look.melt) * (1.0 + deposits)
        };
        let frames = keyed.into_iter().chain([*shot.start(), *shot.end()]).map(|frame| (frost_at(frame), frame));
        frames.max_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))).map_or(*shot.end(), |fullest| fullest.1)
    }

    /// What one picture shows if no frame is named: the project's playhead, if it has one, or else the shot at its fullest.
    pub fn for_picture(&self, playhead: Option<f32>) -> Moment {
        match playhead {
            Some(playhead) => self.at_playhead(playhead, false),
            None if !self.has_keys() => self.finished(),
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

    /// The camera, the poses and the places of a moment at a share of the time for which its shutter is open. Its look and its
    /// growth stay.
    pub fn within_shutter(&self, moment: &Moment, share: f64) -> Moment {
        let (output, frame) = (&self.output, moment.frame);
        let offset = (share - 0.5) * f64::from(output.shutter);
        let mut moved = moment.clone();
        let keyed_time = self.keys.movements(frame, offset).find(|&(channel, _)| channel == TIME);
        moved.time +=
            keyed_time.map_or(output.time_at(frame + offset) - output.time_at(frame), |(_, movement)| movement);
        if !moment.is_free {
            move_on(&mut moved.view, &self.keys, frame, offset);
            if output.motion != Motion::Growth {
                moved.view.yaw += 360.0 * offset as f32 / output.frame_count() as f32;
            }
        }
        for ((traits, _), object) in moved.objects.iter_mut().zip(&self.objects) {
            move_on(traits, &object.keys, frame, offset);
        }
        for (lamp, light) in moved.lamps.iter_mut().zip(&self.lights) {
            move_on(lamp, &light.keys, frame, offset);
        }
        moved
    }
}
