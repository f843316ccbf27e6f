//! Keeps a copy of unsaved work, to offer back after a crash.
//!
//! Each window holds a lock beside its copy. A copy whose lock is free belongs to a window that never closed.

use crate::base::files::{self, Stamp};
use crate::mesh::Source;
use crate::scene::Scene;
use crate::scene::project::{Comments, Project};
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

#[derive(Default)]
pub(in crate::app) struct Recovery {
    /// None if there is nowhere to keep a copy.
    copy: Option<(PathBuf, File)>,
    /// What the copy was last asked to hold, and whether it does.
    kept: Option<(Scene, bool)>,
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
            let source = original.clone().map(Source::File).or_else(|| Some(Project::load(&copy).ok()?.scene.source));
            let title = source.map(|source| source.title()).unwrap_or_default();
            let age = Stamp::of(&copy).and_then(|stamp| stamp.modified?.elapsed().ok()).unwrap_or_default();
            Some(Orphan { copy, original, title, age, _lock: held })
        });
        let copy = folder.join(format!(
            "{:020}-{}.frost",
            std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros(),
            std::process::id()
        ));
        (Self { copy: lock(&copy).map(|held| (copy, held)), kept: None }, orphan)
    }

    /// Keeps a copy of the work, a later state of `original`; or with none, drops the copy. Returns whether it could. A
    /// failure is not worth interrupting the user for.
    pub fn keep(&mut self, work: Option<&Scene>, comments: &Comments, original: Option<&Path>) -> bool {
        let Some((copy, _)) = &self.copy else { return work.is_none() };
        let Some(scene) = work else {
            if self.kept.take().is_some() {
                remove(copy, &["frost", "path"]);
            }
            return true;
        };
        if let Some((_, is_written)) = self.kept.as_ref().filter(|(kept, _)| kept == scene) {
            return *is_written;
        }
        let original = original.and_then(|path| std::path::absolute(path).ok()).unwrap_or_default();
        let original = original.to_str().unwrap_or_default();
        let is_written = files::write(&copy.with_extension("path"), |out| out.write_all(original.as_bytes())).is_ok()
            && (Project { comments: comments.clone(), ..scene.clone().into() }).save(copy).is_ok();
        self.kept = Some((scene.clone(), is_written));
        is_written
    }

    /// For a window that is closing in good order.
    pub fn close(&mut self) {
        if let Some((copy, _)) = self.copy.take() {
            remove(&copy, &["frost", "path", "lock"]);
        }
    }
}

impl Orphan {
    pub fn discard(self) {
        remove(&self.copy, &["frost", "path", "lock"]);
    }
}
