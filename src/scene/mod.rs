//! The recipe for a picture: which mesh, how frost grows on it, and how it is shown.

pub(crate) mod camera;
pub(crate) mod look;
pub(crate) mod project;

use crate::base::files;
use crate::base::params::{Table, choice, settings, unknown_key};
use crate::scene::camera::{Up, View};
use crate::scene::look::Look;
use crate::{Error, Mesh, Model, Preset, Progress, Result, Settings};
use crate::{ExportOptions, Frost, Sides, Start};
use std::path::{Path, PathBuf};

/// The kinds of file that can be opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Document {
    Mesh,
    Queries,
    Room,
    Project,
}

impl Document {
    /// The extensions of those that are not meshes.
    pub const EXTENSIONS: &[&str] = &["frost", "json", "jsonl"];

    pub fn of(path: &Path) -> Self {
        match files::extension(path).as_str() {
            "jsonl" | "ndjson" => Self::Queries,
            "frost" => Self::Project,
            "json" => Self::Room,
            _ => Self::Mesh,
        }
    }
}

/// Where a mesh comes from.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Source {
    Embedded(Model),
    File(PathBuf),
}

impl Default for Source {
    fn default() -> Self {
        Self::Embedded(Model::default())
    }
}

impl Source {
    /// A file, or an embedded model by its bare name if there is no file of that name.
    pub fn named(path: &Path) -> Self {
        let model = path.to_str().filter(|_| !path.is_file()).and_then(|name| name.parse().ok());
        model.map_or_else(|| Self::File(path.into()), Self::Embedded)
    }

    pub fn load(&self, progress: &Progress) -> Result<Mesh> {
        match self {
            Self::Embedded(model) => Ok(Mesh::embedded(*model)),
            Self::File(path) => Mesh::load_with(path, progress),
        }
    }

    /// What [`Source::named`] takes.
    pub fn path(&self) -> &Path {
        match self {
            Self::Embedded(model) => Path::new(model.name()),
            Self::File(path) => path,
        }
    }

    pub fn title(&self) -> String {
        self.path().file_name().unwrap_or(self.path().as_os_str()).to_string_lossy().into()
    }
}

choice! {
    pub(crate) enum Motion {
        Growth = "growth",
        Turntable = "turntable",
        Both = "both",
    }
}

settings! {
    pub(crate) struct Output {
        /// How long the growth takes to play, and how long a clip is, in seconds.
        duration: f32 = ("Clip", "Duration", Scale(0.1, 600.0)),
        /// A clip's frames a second.
        fps: f32 = ("Clip", "Frame rate", Number(1.0, 120.0)),
        /// What a clip shows: the growth, one turn around the model, or both.
        motion: Motion = ("Clip", "Motion", Choice(Motion::NAMES)),
        /// For USD: the length of one of the mesh file's units, in metres.
        meters_per_unit: f32 = ("Curves", "Metres a unit", Scale(0.001, 1000.0)),
    }
}

impl Default for Output {
    fn default() -> Self {
        Self { duration: 10.0, fps: 30.0, motion: Motion::Growth, meters_per_unit: 1.0 }
    }
}

impl Output {
    pub fn frame_count(&self) -> u32 {
        ((self.duration * self.fps).round() as u32).max(1)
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

    /// Whether the two differ in nothing but where the camera is, which is not worth an undo step or a question.
    pub fn is_same_work(&self, other: &Self) -> bool {
        let Self { source, preset, growth, look, view, output } = other;
        (&self.source, &self.preset, &self.growth, &self.look, &self.view.up, &self.output)
            == (source, preset, growth, look, &view.up, output)
    }

    pub fn export_options(&self, page: glam::Vec2) -> ExportOptions {
        ExportOptions {
            z_up: self.view.up == Up::Z,
            meters_per_unit: self.output.meters_per_unit,
            view: self.view.clone(),
            page,
        }
    }

    /// The pane's frost, grown so that it repeats.
    pub fn grow_tile(&self, progress: &Progress) -> Result<Frost> {
        if self.source != Source::Embedded(Model::Pane) {
            return Err(Error::invalid("only the embedded `pane` can be baked tileable"));
        }
        let calm = Settings {
            start: Start::Scattered,
            sides: Sides::Front,
            wind_x: 0.0,
            wind_y: 0.0,
            wind_z: 0.0,
            strokes: Vec::new(),
            ..self.growth
        };
        Frost::grow_with(&crate::bake::tile_of_pane()?, &calm, progress)
    }

    /// Refuses an output in a folder that is not there, or one that would replace the mesh.
    pub fn check_output(&self, path: &Path) -> Result<()> {
        match &self.source {
            Source::File(mesh) if files::are_same(mesh, path) => Err(Error::invalid(format!(
                "{} is the input itself; choose another name for the output",
                path.display()
            ))),
            _ => files::check_folder(path),
        }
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
