//! The recipe for a picture: which mesh, how frost grows on it, and how it is shown.

use crate::camera::View;
use crate::look::Look;
use crate::params::{Table, settings, unknown_key};
use crate::{Error, Mesh, Model, Preset, Progress, Result, Settings, files};
use std::path::{Path, PathBuf};

/// The kinds of file that can be opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Document {
    Mesh,
    Queries,
    Room,
}

impl Document {
    /// The extensions of those that are not meshes.
    pub const EXTENSIONS: &[&str] = &["json", "jsonl"];

    pub fn of(path: &Path) -> Self {
        match files::extension(path).as_str() {
            "jsonl" | "ndjson" => Self::Queries,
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

settings! {
    pub(crate) struct Playback {
        /// How long the growth takes to play, in seconds.
        duration: f32 = ("", "Duration", Scale(0.1, 600.0)),
    }
}

impl Default for Playback {
    fn default() -> Self {
        Self { duration: 10.0 }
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
    pub playback: Playback,
}

impl Scene {
    /// Takes a preset's pattern, and keeps the choices that are not part of a pattern.
    pub fn choose(&mut self, preset: Preset) {
        let Settings { seed, segments, sides, .. } = self.growth;
        self.preset = preset;
        self.growth = Settings { seed, segments, sides, ..Settings::preset(preset) };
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
            .or_else(|| self.playback.assign(key, value))
            .unwrap_or_else(|| {
                Err(unknown_key(key, Settings::keys().chain(Look::keys()).chain(View::keys()).chain(Playback::keys())))
            })
    }
}
