//! The recipe for a picture: which mesh, how frost grows on it, and how it is shown.

pub(crate) mod camera;
pub(crate) mod gallery;
pub(crate) mod look;
pub(crate) mod project;
pub(crate) mod sky;
pub(crate) mod solids;
pub(crate) mod tone;

use crate::base::choice::choice;
use crate::base::files::{self, Inputs};
use crate::base::params::{Table, settings, unknown_key};
use crate::mesh::{Pose, Source};
use crate::scene::camera::{Up, View};
use crate::scene::look::Look;
use crate::{Mesh, Preset, Result, Settings, Start};
use std::path::Path;
use std::sync::Arc;

/// The kinds of file that can be opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileKind {
    Mesh,
    Queries,
    Room,
    Project,
}

impl FileKind {
    /// The extensions of those that are not meshes.
    pub const EXTENSIONS: &[&str] = &["frost", "json", "jsonl"];

    pub fn is_for_a_demo(self) -> bool {
        matches!(self, Self::Queries | Self::Room)
    }

    pub fn of(path: &Path) -> Self {
        match files::extension(path).as_str() {
            "jsonl" | "ndjson" => Self::Queries,
            "frost" => Self::Project,
            "json" => Self::Room,
            _ => Self::Mesh,
        }
    }
}

choice! {
    pub(crate) enum Motion {
        Growth = "growth",
        Turntable = "turntable",
        Both = "both",
    }
}

/// The `animation` that leaves the model at rest.
pub(crate) const NO_ANIMATION: &str = "none";

settings! {
    pub(crate) struct Output {
        /// How long the growth takes to play, and how long a clip is, in seconds.
        duration: f32 = ("Clip", "Duration", Scale(0.1, 600.0)),
        /// A clip's frames a second.
        fps: f32 = ("Clip", "Frame rate", Number(1.0, 120.0)),
        /// What a clip shows: the growth, one turn around the model, or both.
        motion: Motion = ("Clip", "Motion", Choice(Motion::NAMES)),
        /// The model's clip that plays under the frost, by its name or its number from 0; or none, for the rest pose.
        animation: String = ("", "Animation", Text),
        /// The moment of the animation that a picture or an export shows, and that a clip starts at, in seconds.
        time: f32 = ("Animation", "Start at", Number(0.0, 3600.0)),
        /// How fast the animation plays. At 0 it holds one pose.
        animation_speed: f32 = ("Animation", "Speed", Number(0.0, 4.0)),
        /// Whether the animation starts again when it ends, or holds its last pose.
        animation_loops: bool = ("Animation", "Repeat", Switch),
        /// For USD: the length of one of the mesh file's units, in metres.
        meters_per_unit: f32 = ("Curves", "Metres a unit", Scale(0.001, 1000.0)),
    }
}

impl Default for Output {
    fn default() -> Self {
        Self {
            duration: 10.0,
            fps: 30.0,
            motion: Motion::Growth,
            animation: NO_ANIMATION.into(),
            time: 0.0,
            animation_speed: 1.0,
            animation_loops: true,
            meters_per_unit: 1.0,
        }
    }
}

impl Output {
    pub fn frame_count(&self) -> u32 {
        ((self.duration * self.fps).round() as u32).max(1)
    }

    /// The seconds from the first frame to a share of the way to the last.
    pub fn elapsed_at(&self, share: f32) -> f64 {
        f64::from(share) * f64::from(self.frame_count() - 1) / f64::from(self.fps)
    }

    /// The number of the mesh's clip that plays, if any does.
    pub fn clip_of(&self, mesh: &Mesh) -> Result<Option<usize>> {
        if self.animation.is_empty() || self.animation == NO_ANIMATION {
            return Ok(None);
        }
        mesh.clip_named(&self.animation).map(Some)
    }

    /// The model so many seconds after the first frame, or `None` if it is at rest. `last` is used again if it is that pose.
    pub fn pose(&self, mesh: &Mesh, elapsed: f64, last: Option<&Arc<Pose>>) -> Result<Option<Arc<Pose>>> {
        let Some(clip) = self.clip_of(mesh)? else { return Ok(None) };
        let played = f64::from(self.time) + elapsed * f64::from(self.animation_speed);
        let seconds = mesh.time_in(clip, played, self.animation_loops);
        let same = last.filter(|last| last.mesh().is(mesh) && last.clip == clip && last.seconds == seconds);
        Ok(Some(same.cloned().unwrap_or_else(|| Pose::new(mesh, clip, seconds).into())))
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Scene {
    pub source: Source,
    /// What the growth settings started from, and go back to on a reset.
    pub preset: Preset,
    pub growth: Settings,
    pub look: Look,
    pub view: View,
    pub output: Output,
}

/// What changes from frame to frame.
pub(crate) struct Moment {
    pub view: View,
    pub playhead: f32,
    /// The seconds since the first frame.
    pub elapsed: f64,
}

impl Scene {
    /// Takes a preset's pattern, and keeps the choices that are not part of a pattern.
    pub fn choose(&mut self, preset: Preset) {
        let Settings { seed, segments, sides, start, fill_gaps, wind_x, wind_y, wind_z, z_up, .. } = self.growth;
        let strokes = std::mem::take(&mut self.growth.strokes);
        self.preset = preset;
        self.growth = Settings {
            seed,
            segments,
            sides,
            start,
            fill_gaps,
            wind_x,
            wind_y,
            wind_z,
            z_up,
            strokes,
            ..Settings::preset(preset)
        };
    }

    /// Tells growth where the bottom is.
    pub fn follow_up_axis(&mut self) {
        self.growth.z_up = self.view.up == Up::Z && self.growth.start == Start::Bottom;
    }

    /// Whether the two differ in nothing but where the camera is, which is not worth an undo step.
    pub fn differs_only_in_camera(&self, other: &Self) -> bool {
        let Self { source, preset, growth, look, view, output } = other;
        (&self.source, &self.preset, &self.growth, &self.look, &self.view.up, &self.output)
            == (source, preset, growth, look, &view.up, output)
    }

    /// What a frame of the clip shows, counted from 1. `end` is the moment that growth stops at.
    pub fn at(&self, frame: u32, end: f32) -> Moment {
        let count = self.output.frame_count();
        let elapsed = f64::from(frame - 1) / f64::from(self.output.fps);
        let mut moment = Moment { view: self.view.clone(), playhead: end, elapsed };
        // Growth ends on the last frame; a turn ends one frame later, so that it loops.
        if self.output.motion != Motion::Turntable && count > 1 {
            moment.playhead *= (frame - 1) as f32 / (count - 1) as f32;
        }
        if self.output.motion != Motion::Growth {
            moment.view.yaw += 360.0 * (frame - 1) as f32 / count as f32;
        }
        moment
    }

    /// Every file that the scene is made from, given its mesh.
    pub fn inputs(&self, mesh: &Mesh) -> Inputs {
        let mut inputs = mesh.inputs().clone();
        inputs.extend(&sky::WorldRecipe::of(&self.look).inputs());
        inputs
    }

    /// The table of a project that has this key.
    pub fn table_of(key: &str) -> Option<&'static str> {
        fn has<S: Table>(key: &str) -> bool {
            S::keys().any(|known| known == key)
        }
        let tables = [
            ("growth", has::<Settings>(key)),
            ("look", has::<Look>(key)),
            ("view", has::<View>(key)),
            ("output", has::<Output>(key)),
        ];
        tables.into_iter().find(|table| table.1).map(|table| table.0)
    }

    /// Changes any setting, by its key.
    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        (self.growth.assign(key, value))
            .or_else(|| self.look.assign(key, value))
            .or_else(|| self.view.assign(key, value))
            .or_else(|| self.output.assign(key, value))
            .unwrap_or_else(|| {
                Err(unknown_key(key, Settings::keys().chain(Look::keys()).chain(View::keys()).chain(Output::keys())))
            })
    }
}
