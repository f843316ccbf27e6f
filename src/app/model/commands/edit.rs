//! Changes to the scene's settings and keys.

use crate::app::model::state::App;
use crate::base::params::Change;
use crate::base::random::Random;
use crate::scene::camera::View;
use crate::scene::keys::Key;
use crate::scene::look::Look;
use crate::scene::{ClipFormat, Layer, Scene};
use crate::{Advance, Preset, Settings, Start};

/// New seeds are below this, so that they are short enough to note down.
const SEEDS: u32 = 10_000;

pub(in crate::app) enum Edit {
    /// A setting of the growth, the look, the view or the output.
    Set(Change),
    Choose(Preset),
    /// Back to the preset's own settings. Strokes, masks and parts are kept.
    ResetPattern,
    /// Back to the default look and focus. Keys are kept.
    ResetLook,
    NewSeed,
    /// Whether the material or the object of this name takes frost.
    FrostPart(String, bool),
    FrostAllParts,
    /// The shot's length. The playhead stays on its frame.
    SetFrameCount(u32),
    /// A number that can be keyed: at the playhead if it has keys, and otherwise for the whole shot.
    SetKeyable(&'static str, f64),
    /// Sets or removes this number's key at the playhead.
    ToggleKey(&'static str),
    /// Takes these channels' keys off a frame, and puts those given on another frame, or on none.
    MoveKeys {
        keys: Vec<(&'static str, Key)>,
        from: u32,
        to: Option<u32>,
    },
}

impl App {
    pub(super) fn apply_to_scene(&mut self, command: Edit) {
        let (frame, moment) = (self.frame(), self.moment());
        let scene = &mut self.document.scene;
        match command {
            Edit::Set(change) => {
                if change.key() == "camera" {
                    self.free_view = None;
                }
                set(scene, &change);
            }
            Edit::Choose(preset) => scene.choose(preset),
            Edit::ResetPattern => {
                let Settings { strokes, masks, only, except, outside_only, .. } = std::mem::take(&mut scene.growth);
                scene.growth =
                    Settings { strokes, masks, only, except, outside_only, ..Settings::preset(scene.preset) };
            }
            Edit::ResetLook => {
                let View { aperture, autofocus, focus, .. } = View::default();
                scene.view = View { aperture, autofocus, focus, ..scene.view.clone() };
                scene.look = Look::default();
            }
            Edit::NewSeed => {
                let now = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos() as u64;
                let ahead = 1 + Random::new(now, 0).below(SEEDS as usize - 1) as u32;
                scene.growth.seed = (scene.growth.seed % SEEDS + ahead) % SEEDS;
            }
            Edit::FrostPart(name, is_frosted) => scene.growth.frost_part(&name, is_frosted),
            Edit::FrostAllParts => {
                scene.growth.only.clear();
                scene.growth.except.clear();
            }
            Edit::SetFrameCount(count) => {
                scene.output.set_frame_count(count);
                self.timeline.playhead = scene.output.share_at(frame.into());
            }
            Edit::SetKeyable(channel, value) => {
                scene.change(channel, frame, value);
                self.pause_if_keyed(channel, frame);
            }
            Edit::ToggleKey(channel) => {
                if scene.keys.get(channel, frame).is_some() {
                    scene.keys.remove(channel, frame);
                } else {
                    scene.key(channel, frame, moment.number(channel));
                }
                self.pause_if_keyed(channel, frame);
            }
            Edit::MoveKeys { keys, from, to } => {
                for (channel, key) in keys {
                    scene.keys.remove(channel, from);
                    if let Some(to) = to {
                        scene.keys.insert(channel, to, key);
                    }
                }
            }
        }
    }

    /// Or a drag during playback would leave a key on every frame.
    fn pause_if_keyed(&mut self, channel: &str, frame: u32) {
        if self.scene().keys.has(channel) {
            self.go_to_frame(frame.into());
        }
    }
}

/// Changes a setting, and those that a person would expect to follow it.
fn set(scene: &mut Scene, change: &Change) {
    let Scene { growth, look, view, output, keys, .. } = scene;
    let before = output.clone();
    change.apply_to(growth);
    change.apply_to(look);
    change.apply_to(view);
    change.apply_to(output);
    match change.key() {
        "start" if growth.start != Start::Scattered => growth.advance = Advance::Front,
        "first_frame" => keys.shift(i64::from(output.first_frame) - i64::from(before.first_frame)),
        // Another rate does not cut keys off.
        "fps" if !keys.is_empty() => output.set_frame_count(before.frame_count()),
        "layer" if output.layer == Layer::Frost && matches!(output.clip_format, ClipFormat::Mp4 | ClipFormat::Gif) => {
            output.clip_format = ClipFormat::Mov;
        }
        _ => {}
    }
}
