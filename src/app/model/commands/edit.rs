//! Changes to the scene's settings and keys.

use crate::app::model::state::App;

use crate::base::params::{Change, Field, Table};
use crate::base::random::Random;
use crate::scene::camera::View;
use crate::scene::keys::Key;
use crate::scene::look::Look;
use crate::scene::{ClipFormat, Layer, Owner, Scene};
use crate::{Advance, Preset, Settings, Start};

/// New seeds are below this, so that they are short enough to note down.
const SEEDS: u32 = 10_000;

pub(in crate::app) enum Edit {
    /// A setting of the look, the view or the output; or of the growth that is being edited.
    Set(Change),
    /// A trait of an object, or a setting of a lamp.
    SetOf(Owner, Change),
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
    SetKeyable(Owner, &'static str, f64),
    /// The three that have this stem, likewise.
    SetTriple(Owner, &'static str, glam::DVec3),
    /// Sets or removes these channels' keys at the playhead.
    ToggleKeys(Owner, Vec<&'static str>),
    /// Takes these channels' keys off a frame, and puts those given on another frame, or on none.
    MoveKeys {
        owner: Owner,
        keys: Vec<(&'static str, Key)>,
        from: u32,
        to: Option<u32>,
    },
}

impl App {
    pub(super) fn apply_to_scene(&mut self, command: Edit) {
        let (frame, moment, edited) = (self.frame(), self.moment(), self.edited());
        self.pin_subject();
        let scene = &mut self.document.scene;
        match command {
            Edit::Set(change) => {
                if change.key() == "camera" {
                    self.free_view = None;
                }
                set(scene, if Settings::param(change.key()).is_some() { edited } else { Owner::Scene }, &change);
            }
            Edit::SetOf(owner, change) => scene.apply(owner, &change),
            Edit::Choose(preset) => scene.choose_for(edited, preset),
            Edit::ResetPattern => {
                for owner in scene.growers_under(edited) {
                    let pattern = Settings::preset(scene.preset_of(owner));
                    let growth = scene.growth_of_mut(owner);
                    let Settings { strokes, masks, only, except, outside_only, real_size, .. } = std::mem::take(growth);
                    *growth = Settings { strokes, masks, only, except, outside_only, real_size, ..pattern };
                }
            }
            Edit::ResetLook => {
                let View { aperture, autofocus, focus, .. } = View::default();
                scene.view = View { aperture, autofocus, focus, ..scene.view.clone() };
                scene.look = Look::default();
            }
            Edit::NewSeed => {
                let now = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos() as u64;
                let ahead = 1 + Random::new(now, 0).below(SEEDS as usize - 1) as u32;
                for owner in scene.growers_under(edited) {
                    let seed = &mut scene.growth_of_mut(owner).seed;
                    *seed = (*seed % SEEDS + ahead) % SEEDS;
                }
            }
            Edit::FrostPart(name, is_frosted) => scene.growth_of_mut(edited).frost_part(&name, is_frosted),
            Edit::FrostAllParts => {
                let growth = scene.growth_of_mut(edited);
                growth.only.clear();
                growth.except.clear();
            }
            Edit::SetFrameCount(count) => {
                scene.output.set_frame_count(count);
                self.timeline.playhead = scene.output.share_at(frame.into());
            }
            Edit::SetKeyable(owner, channel, value) => {
                scene.change(owner, channel, frame, value);
                self.pause_if_keyed(owner, &[channel]);
            }
            Edit::SetTriple(owner, stem, value) => self.put(owner, stem, value),
            Edit::ToggleKeys(owner, channels) => {
                let is_keyed = channels.iter().any(|channel| scene.keys_of(owner).get(channel, frame).is_some());
                for &channel in &channels {
                    if is_keyed {
                        scene.keys_of_mut(owner).remove(channel, frame);
                    } else {
                        scene.key(owner, channel, frame, moment.number(owner, channel));
                    }
                }
                self.pause_if_keyed(owner, &channels);
            }
            Edit::MoveKeys { owner, keys, from, to } => {
                for (channel, key) in keys {
                    scene.keys_of_mut(owner).remove(channel, from);
                    if let Some(to) = to {
                        scene.keys_of_mut(owner).insert(channel, to, key);
                    }
                }
            }
        }
    }
}

/// Changes a setting, and those that a person would expect to follow it.
fn set(scene: &mut Scene, owner: Owner, change: &Change) {
    let before = scene.output.clone();
    scene.apply(owner, change);
    let (has_keys, output) = (scene.has_keys(), &mut scene.output);
    match change.key() {
        "layer" if output.layer == Layer::Frost && matches!(output.clip_format, ClipFormat::Mp4 | ClipFormat::Gif) => {
            output.clip_format = ClipFormat::Mov;
        }
        // Another rate does not cut keys off.
        "fps" if has_keys => output.set_frame_count(before.frame_count()),
        "first_frame" => scene.shift_keys(i64::from(scene.output.first_frame) - i64::from(before.first_frame)),
        "start" if scene.growth_of(owner).start != Start::Scattered => {
            scene.apply(owner, &Change::Number("advance", Advance::Front.to_number()));
        }
        _ => {}
    }
}
