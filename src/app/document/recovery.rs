//! Keeps a copy of unsaved work, to offer back after a crash.
//!
//! Each window holds a lock beside its copy. A copy whose lock is free belongs to a window that never closed.

use crate::base::files::{self, Stamp};
use crate::mesh::Source;
use crate::scene::Scene;
use crate::scene::project::Project;
use crate::{Error, Result};
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub(in crate::app) struct Recovery {
    /// Where it goes, with its lock; or why there is nowhere.
    copy: std::result::Result<(PathBuf, File), String>,
    /// What the copy was last asked to hold, and whether it does.
    kept: Option<(Scene, bool)>,
}

impl Default for Recovery {
    fn default() -> Self {
        Self { copy: Err("there is no data folder for its copy".into()), kept: None }
    }
}

/// Work from a window that crashed. It is locked while it is on offer, so that no other window offers it too.
pub(in crate::app) struct Orphan {
    pub copy: PathBuf,
    /// The project file that it was a later state of.
    pub original: Option<PathBuf>,
    /// The name of that project or its mesh, and how long ago it was kept.
    pub title: String,
    pub age: Duration,
    _lock: File,
}

fn lock(copy: &Path) -> Option<File> {
    File::create(copy.with_extension("lock")).ok().filter(|file| file.try_lock().is_ok())
}

fn remove(copy: &Path, extensions: &[&str]) {
    // Whatever is left is only offered again.
    extensions.iter().for_each(|extension| drop(fs::remove_file(copy.with_extension(extension))));
}

impl Recovery {
    pub fn usual_folder() -> Option<PathBuf> {
        Some(dirs::data_dir()?.join("frostwork").join("recovery"))
    }

    /// Also returns the newest work that a crash left in the folder.
    pub fn new(folder: &Path) -> (Self, Option<Orphan>) {
        let _ = fs::create_dir_all(folder);
        let mut left: Vec<PathBuf> =
            fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
        left.retain(|path| files::extension(path) == "lock");
        left.sort();
        let orphan = left.iter().rev().map(|path| path.with_extension("frost")).find_map(|copy| {
            let held = lock(&copy)?;
            if !copy.exists() {
                remove(&copy, &["lock"]);
                return None;
            }
            let original =
                fs::read_to_string(copy.with_extension("path")).ok().filter(|path| !path.is_empty()).map(PathBuf::from);
            // Nothing that the work names is read yet, since that may be what brought its window down.
            let source = original.clone().map(Source::File).or_else(|| Project::source_in(&copy).ok());
            let title = source.map(|source| source.title()).unwrap_or_default();
            let age = Stamp::of(&copy).and_then(|stamp| stamp.modified?.elapsed().ok()).unwrap_or_default();
            Some(Orphan { copy, original, title, age, _lock: held })
        });
        let copy = folder.join(format!(
            "{:020}-{}.frost",
            std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros(),
            std::process::id()
        ));
        let refused = || format!("no file can be made in {}", folder.display());
        (Self { copy: lock(&copy).map(|held| (copy, held)).ok_or_else(refused), kept: None }, orphan)
    }

    /// Whether the copy holds this scene. `None` if that has not been tried.
    pub fn holds(&self, scene: &Scene) -> Option<bool> {
        self.kept.as_ref().filter(|(kept, _)| kept == scene).map(|(_, is_written)| *is_written)
    }

    /// Keeps a copy of the work, a later state of `original`.
    pub fn keep(&mut self, work: Project, original: Option<&Path>) -> Result<()> {
        let original = original.and_then(|path| std::path::absolute(path).ok()).unwrap_or_default();
        let original = original.to_str().unwrap_or_default();
        let outcome = match &self.copy {
            Ok((copy, _)) => files::write(&copy.with_extension("path"), |out| out.write_all(original.as_bytes()))
                .and_then(|()| work.save(copy)),
            Err(cause) => Err(Error::Unavailable(cause.clone())),
        };
        self.kept = Some((work.scene, outcome.is_ok()));
        outcome
    }

    pub fn drop_copy(&mut self) {
        if let (Some(_), Ok((copy, _))) = (self.kept.take(), &self.copy) {
            remove(copy, &["frost", "path"]);
        }
    }

    /// For a window that is closing in good order. Its user has seen to the work, so nothing more is kept.
    pub fn close(&mut self) {
        if let Ok((copy, _)) = std::mem::take(self).copy {
            remove(&copy, &["frost", "path", "lock"]);
        }
    }
}

impl Orphan {
    pub fn discard(self) {
        remove(&self.copy, &["frost", "path", "lock"]);
    }
}
