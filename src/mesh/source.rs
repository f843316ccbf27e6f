//! Where a mesh comes from: a file, or the program itself.

use super::{Mesh, Model};
use crate::{Progress, Result};
use std::path::{Path, PathBuf};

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
