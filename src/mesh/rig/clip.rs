//! Animation clips, and how their keys are blended. The rules are glTF's.

use super::Transform;
use crate::base::text::{excerpt, listed};
use crate::{Error, Result};
use glam::{DQuat, DVec3, DVec4};
use std::sync::Arc;

/// Two rotations whose cosine is over this are blended along the chord, since the arc's formula divides by its sine.
const NEARLY_PARALLEL: f64 = 0.999_999;

const ALL: &str = "all";

pub(crate) struct Clip {
    pub name: String,
    /// In seconds.
    pub duration: f64,
    pub tracks: Vec<Track>,
}

#[derive(Clone)]
pub(crate) struct Track {
    pub channel: Channel,
    pub interpolation: Interpolation,
    /// In seconds. There is at least one.
    pub times: Arc<[f64]>,
    /// So many for each key as the channel takes. A cubic key has three times that: its slope in, its value and its slope out.
    pub values: Arc<[f64]>,
}

/// What a track moves: something of a node, or a run of morph weights.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Channel {
    Translation(usize),
    Rotation(usize),
    Scale(usize),
    Weights { first: usize, count: usize },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Interpolation {
    Step,
    Linear,
    Cubic,
}

impl Channel {
    pub fn width(self) -> usize {
        match self {
            Self::Translation(_) | Self::Scale(_) => 3,
            Self::Rotation(_) => 4,
            Self::Weights { count, .. } => count,
        }
    }
}

impl Clip {
    /// The number of the clip that a user means: by its name, in any case, or without an `Armature|` in front; or by number.
    pub fn find(names: &[String], wanted: &str) -> Result<usize> {
        let folded = wanted.trim().to_lowercase();
        let has_ending = |name: &String| name.to_lowercase().rsplit('|').next() == Some(&folded);
        let found = (names.iter().position(|name| name == wanted))
            .or_else(|| folded.parse().ok().filter(|&number| number < names.len()))
            .or_else(|| names.iter().position(|name| name.to_lowercase() == folded))
            .or_else(|| names.iter().position(has_ending));
        found.ok_or_else(|| {
            let known = if names.is_empty() { "it has none".into() } else { format!("it has {}", listed(names)) };
            Error::invalid(format!("the model has no animation `{}`; {known}", excerpt(wanted.as_bytes())))
        })
    }

    /// One that plays all of these at once, if there are several and no two move the same thing. Blender writes a clip for
    /// each object.
    pub fn together(clips: &[Self]) -> Option<Self> {
        let mut moved = std::collections::HashSet::new();
        let tracks: Vec<Track> = clips.iter().flat_map(|clip| &clip.tracks).cloned().collect();
        let are_apart = clips.len() > 1 && tracks.iter().all(|track| moved.insert(track.channel));
        let duration = clips.iter().map(|clip| clip.duration).fold(0.0, f64::max);
        (are_apart && clips.iter().all(|clip| clip.name != ALL)).then(|| Self { name: ALL.into(), duration, tracks })
    }

    pub(super) fn apply(&self, seconds: f64, transforms: &mut [Transform], weights: &mut [f64]) {
        for track in &self.tracks {
            let mut value = [0.0; 4];
            match track.channel {
                Channel::Weights { first, count } => track.sample(seconds, &mut weights[first..first + count]),
                channel => track.sample(seconds, &mut value[..channel.width()]),
            }
            match track.channel {
                Channel::Translation(node) => transforms[node].in_parts().translation = DVec3::from_slice(&value),
                Channel::Rotation(node) => transforms[node].in_parts().rotation = DQuat::from_array(value),
                Channel::Scale(node) => transforms[node].in_parts().scale = DVec3::from_slice(&value),
                Channel::Weights { .. } => {}
            }
        }
    }
}

impl Transform {
    /// glTF forbids animating a node that has a matrix, and exporters do it anyway.
    pub fn in_parts(&mut self) -> &mut Self {
        if let Some(matrix) = self.matrix.take() {
            (self.scale, self.rotation, self.translation) = matrix.to_scale_rotation_translation();
        }
        self
    }
}

impl Track {
    /// Before its first key and after its last, it holds.
    pub fn sample(&self, seconds: f64, out: &mut [f64]) {
        let width = out.len();
        let passed = self.times.partition_point(|&time| time <= seconds);
        let before = passed.saturating_sub(1);
        let after = passed.min(self.times.len() - 1);
        let span = self.times[after] - self.times[before];
        let share = if span > 0.0 { ((seconds - self.times[before]) / span).clamp(0.0, 1.0) } else { 0.0 };
        let row = |index: usize| &self.values[index * width..][..width];
        match (self.interpolation, self.channel) {
            (Interpolation::Step, _) => out.copy_from_slice(row(before)),
            (Interpolation::Linear, Channel::Rotation(_)) => {
                slerp(DVec4::from_slice(row(before)), DVec4::from_slice(row(after)), share).write_to_slice(out);
            }
            (Interpolation::Linear, _) => {
                for (part, value) in out.iter_mut().enumerate() {
                    *value = row(before)[part] + (row(after)[part] - row(before)[part]) * share;
                }
            }
            (Interpolation::Cubic, _) => {
                let rest = 1.0 - share;
                let eased = share * share * (3.0 - 2.0 * share);
                for (part, value) in out.iter_mut().enumerate() {
                    let ends = row(3 * before + 1)[part] * (1.0 - eased) + row(3 * after + 1)[part] * eased;
                    let slopes = row(3 * before + 2)[part] * rest - row(3 * after)[part] * share;
                    *value = ends + slopes * span * share * rest;
                }
            }
        }
    }
}

/// The short way round. It uses `libm`, since a lasso drawn on a pose decides frost, which is the same on every machine.
fn slerp(from: DVec4, to: DVec4, share: f64) -> DVec4 {
    let [from, to] = [from, to].map(DVec4::normalize_or_zero);
    let to = if from.dot(to) < 0.0 { -to } else { to };
    if from.dot(to) > NEARLY_PARALLEL {
        return from.lerp(to, share);
    }
    let angle = libm::acos(from.dot(to));
    (from * libm::sin((1.0 - share) * angle) + to * libm::sin(share * angle)) / libm::sin(angle)
}
