//! Keeps a copy of unsaved work, to offer back after a crash.
//!
//! Each window holds a lock beside its copy. A copy whose lock is free belongs to a window that never closed.

use crate::scene::project::Project;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

#[derive(Default)]
pub(in crate::app) struct Recovery {
    /// None if there is nowhere to keep a copy.
    copy: Option<(PathBuf, File)>,
}

/// Work from a window that crashed. It is locked while it is on offer, so that no other window offers it too.
pub(in crate::app) struct Orphan {
    pub copy: PathBuf,
    /// The project file that it was a later state of.
    pub original: Option<PathBuf>,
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
        left.retain(|path| crate::base::files::extension(path) == "lock");
        left.sort();
        let orphan = left.iter().rev().map(|path| path.with_extension("frost")).find_map(|copy| {
            let held = lock(&copy)?;
            if !copy.exists() {
                remove(&copy, &["lock"]);
                return None;
            }
            let original =
                fs::read_to_string(copy.with_extension("path")).ok().filter(|path| !path.is_empty()).map(PathBuf::from);
            Some(Orphan { copy, original, _lock: held })
        });
        let copy = folder.join(format!(
            "{:020}-{}.frost",
            std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros(),
            std::process::id()
        ));
        (Self { copy: lock(&copy).map(|held| (copy, held)) }, orphan)
    }

    /// Keeps a copy of the work; or with none, drops the copy. A failure is not worth interrupting the user for.
    pub fn keep(&self, work: Option<(&Project, Option<&Path>)>) {
        let Some((copy, _)) = &self.copy else { return };
        let Some((project, original)) = work else { return remove(copy, &["frost", "path"]) };
        let original = original.and_then(|path| std::path::absolute(path).ok()).unwrap_or_default();
        let _ = crate::base::files::write(&copy.with_extension("path"), |out| {
            std::io::Write::write_all(out, original.to_str().unwrap_or_default().as_bytes())
        });
        let _ = project.save(copy);
    }

    /// For a window that is closing in good order.
    pub fn close(&mut self) {
        self.copy.take().into_iter().for_each(|(copy, _)| remove(&copy, &["frost", "path", "lock"]));
    }
}

impl Orphan {
    pub fn discard(self) {
        remove(&self.copy, &["frost", "path", "lock"]);
    }
}
