//! Where a mesh comes from: a file, or the program itself.

use super::builtin::USUAL_SCREEN;
use super::{Mesh, Model, Unshown};
use crate::{Error, Progress, Result};
use glam::UVec2;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Source {
    Embedded(Model),
    /// The embedded screen, with sides in this ratio.
    Screen(UVec2),
    File(PathBuf),
    /// A file with its hidden objects, all its levels of detail and its collision hulls.
    WithHidden(PathBuf),
    /// The object of this name in a file.
    Part(PathBuf, String),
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
            Self::Screen(sides) => Ok(Mesh::screen(*sides)),
            Self::File(path) => Mesh::load_with(path, Unshown::LeftOut, progress),
            Self::WithHidden(path) => Mesh::load_with(path, Unshown::Read, progress),
            Self::Part(path, name) => Ok(Mesh::load_parts(path, &[name], progress)?.remove(0)),
        }
    }

    /// A mesh for each. Those that are alike share theirs, and the parts of a file share one reading of it.
    pub fn load_all(sources: &[Self], progress: &Progress) -> Result<Vec<Mesh>> {
        let mut loaded: HashMap<&Self, Mesh> = HashMap::new();
        for source in sources {
            if loaded.contains_key(source) {
                continue;
            }
            let Self::Part(file, _) = source else {
                loaded.insert(source, source.load(progress)?);
                continue;
            };
            let mut seen = HashSet::new();
            let (parts, names): (Vec<&Self>, Vec<&str>) = (sources.iter())
                .filter(|other| other.path() == file && seen.insert(*other))
                .filter_map(|other| Some((other, other.part()?)))
                .unzip();
            loaded.extend(parts.into_iter().zip(Mesh::load_parts(file, &names, progress)?));
        }
        Ok(sources.iter().map(|source| loaded[source].clone()).collect())
    }

    /// Each object of its file, which `mesh` was read from.
    pub fn parts(&self, mesh: &Mesh) -> Result<Vec<Self>> {
        let host = &mesh.surface().host;
        let is_whole = host.object_of.iter().all(|&object| (object as usize) < host.objects.len());
        match self {
            Self::File(path) | Self::WithHidden(path) if mesh.info().objects.len() > 1 && is_whole => {
                Ok(mesh.info().objects.iter().map(|name| Self::Part(path.clone(), name.clone())).collect())
            }
            _ if is_whole || self.part().is_some() => Err(Error::invalid("it is one object, so it cannot be split")),
            _ => Err(Error::invalid("some of its faces are in no object, so it cannot be split")),
        }
    }

    /// What an object of it is called at first.
    pub fn stem(&self) -> String {
        self.part().map_or_else(|| self.path().file_stem().unwrap_or_default().to_string_lossy().into(), str::to_owned)
    }

    pub fn part(&self) -> Option<&str> {
        if let Self::Part(_, name) = self { Some(name) } else { None }
    }

    /// Unless it is embedded.
    pub fn file(&self) -> Option<&Path> {
        (!matches!(self, Self::Embedded(_) | Self::Screen(_))).then(|| self.path())
    }

    /// The same part of another file.
    pub fn in_file(&self, path: PathBuf) -> Self {
        match self {
            Self::Part(_, name) => Self::Part(path, name.clone()),
            Self::WithHidden(_) => Self::WithHidden(path),
            _ => Self::File(path),
        }
    }

    /// The same, with what its file hides if that is wanted.
    pub fn with_hidden(self, is_wanted: bool) -> Self {
        match self {
            Self::File(path) if is_wanted => Self::WithHidden(path),
            other => other,
        }
    }

    /// The embedded screen for a picture of this size.
    pub fn screen(size: UVec2) -> Self {
        let (mut common, mut rest) = (size.x, size.y);
        while rest > 0 {
            (common, rest) = (rest, common % rest);
        }
        if size / common == USUAL_SCREEN { Self::Embedded(Model::Screen) } else { Self::Screen(size / common) }
    }

    /// What [`Source::named`] takes.
    pub fn path(&self) -> &Path {
        match self {
            Self::Embedded(model) => Path::new(model.name()),
            Self::Screen(_) => Path::new(Model::Screen.name()),
            Self::File(path) | Self::WithHidden(path) | Self::Part(path, _) => path,
        }
    }

    pub fn title(&self) -> String {
        self.path().file_name().unwrap_or(self.path().as_os_str()).to_string_lossy().into()
    }
}
