//! The recipe for a picture: which mesh, how frost grows on it, and how it is shown.

pub(crate) mod camera;
pub(crate) mod deposited;
pub(crate) mod gallery;
pub(crate) mod ice;
pub(crate) mod keys;
pub(crate) mod look;
mod moment;
mod output;
pub(crate) mod project;
pub(crate) mod sky;
pub(crate) mod solids;
pub(crate) mod tone;

use crate::base::files::{self, Inputs};
use crate::base::params::{Table, unknown_key};
use crate::mesh::Source;
use crate::scene::camera::{Up, View};
use crate::scene::look::Look;
use crate::{Mesh, Preset, Result, Settings};
use keys::Keys;
pub(crate) use moment::Moment;
pub(crate) use output::{
    BitDepth, ClipFormat, LARGEST_PICTURE, LAST_FRAME, LATEST_START, Layer, Motion, NONE, Output, PictureFormat,
};
use std::path::Path;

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

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Scene {
    pub source: Source,
    /// What the growth settings started from, and go back to on a reset.
    pub preset: Preset,
    pub growth: Settings,
    pub look: Look,
    pub view: View,
    pub output: Output,
    pub keys: Keys,
}

impl Scene {
    /// Takes a preset's pattern, and keeps the choices that are not part of a pattern.
    pub fn choose(&mut self, preset: Preset) {
        let Settings {
            real_size,
            seed,
            segments,
            sides,
            start,
            advance,
            outside_only,
            fill_gaps,
            wind_x,
            wind_y,
            wind_z,
            z_up,
            ..
        } = self.growth;
        let Settings { strokes, masks, only, except, .. } = std::mem::take(&mut self.growth);
        self.preset = preset;
        self.growth = Settings {
            real_size,
            seed,
            segments,
            sides,
            start,
            advance,
            outside_only,
            fill_gaps,
            wind_x,
            wind_y,
            wind_z,
            z_up,
            strokes,
            masks,
            only,
            except,
            ..Settings::preset(preset)
        };
    }

    /// Its look, with what that leaves to the preset.
    pub fn staged_look(&self) -> Look {
        Look { is_outdoors: self.preset.is_outdoors(), ..self.look.clone() }
    }

    /// Tells growth which way is up.
    pub fn follow_up_axis(&mut self) {
        self.growth.z_up = self.view.up == Up::Z && self.growth.feels_gravity();
    }

    /// Whether the two differ in nothing but where a free camera is, which is not worth an undo step.
    pub fn differs_only_in_camera(&self, other: &Self) -> bool {
        let Self { source, preset, growth, look, view, output, keys } = other;
        let own_view = if self.holds_camera() { self.view.clone() } else { self.view.with_orbit_of(view) };
        (&self.source, &self.preset, &self.growth, &self.look, &own_view, &self.output, &self.keys)
            == (source, preset, growth, look, view, output, keys)
    }

    /// Every file that the scene is made from, given its mesh.
    pub fn inputs(&self, mesh: &Mesh) -> Inputs {
        let mut inputs = mesh.inputs().clone();
        inputs.extend(&sky::WorldRecipe::of(&self.look).inputs());
        self.growth.masks.iter().for_each(|mask| mask.add_inputs(&mut inputs));
        inputs
    }

    /// The first mask in use whose picture was missing or damaged: its number from 1, and what is wrong with the file.
    pub fn unread_mask(&self) -> Option<(usize, String)> {
        let mut in_use = (1..).zip(&self.growth.masks).filter(|(_, mask)| mask.enabled);
        in_use.find_map(|(number, mask)| Some((number, mask.fault()?.into())))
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

    /// Changes settings as the command line does. What is asked for outright holds on every frame, so a setting loses its
    /// keys; and names for `only` or `except` take the place of the scene's own.
    pub fn override_with(&mut self, changes: &[(&str, &str)]) -> Result<()> {
        let Settings { only, except, .. } = &mut self.growth;
        for &(key, name) in changes {
            if key == "only" {
                only.clear();
                except.retain(|other| !other.eq_ignore_ascii_case(name));
            } else if key == "except" {
                except.clear();
            }
        }
        for &(key, value) in changes {
            self.set(key, value)?;
            self.keys.remove_channel(key);
        }
        Ok(())
    }

    /// Changes any setting, by its key.
    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        if key == "only" || key == "except" {
            let names = if key == "only" { &mut self.growth.only } else { &mut self.growth.except };
            names.push(value.into());
            return Ok(());
        }
        let frames = self.output.frames();
        (self.growth.assign(key, value))
            .or_else(|| self.look.assign(key, value))
            .or_else(|| self.view.assign(key, value))
            .or_else(|| self.output.assign(key, value))
            .unwrap_or_else(|| {
                Err(unknown_key(key, Settings::keys().chain(Look::keys()).chain(View::keys()).chain(Output::keys())))
            })?;
        // Keys go along with their shot. If none is in it, they were written for the new numbers.
        if self.keys.iter().any(|(_, frame, _)| frames.contains(&frame)) {
            self.keys.shift(i64::from(self.output.first_frame) - i64::from(*frames.start()));
        }
        Ok(())
    }
}
