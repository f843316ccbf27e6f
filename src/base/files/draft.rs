//! Atomic writes. A file is written in a hidden folder beside its target and then renamed, so a failure leaves any
//! earlier file whole. With that folder removed, not even a child process that is still running can leave litter.

use super::folder_of;
use crate::{Error, Result};
use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

const PREFIX: &str = ".frostwork-";

/// The folders of the drafts that exist now. It is global because the signals that it is kept for are.
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn drafts() -> MutexGuard<'static, Vec<PathBuf>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes every draft, and lets no other begin until `end` has ended the program.
pub(crate) fn abandon_drafts_and(end: impl FnOnce()) {
    let drafts = drafts();
    for folder in drafts.iter() {
        // A writer may make its file between the listing and the removal, but only once.
        let _ = fs::remove_dir_all(folder).or_else(|_| fs::remove_dir_all(folder));
    }
    end();
}

/// `fill` may pass up one of the crate's own errors with `io::Error::other`.
pub(crate) fn write(path: &Path, fill: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>) -> Result<()> {
    Draft::write(path, fill)?.commit()
}

/// Refuses, before any work is done, a file that could not be written. It finds out by trying.
pub(crate) fn check_writable(path: &Path) -> Result<()> {
    Draft::begin(path).map(drop).map_err(|source| Error::Write { path: path.into(), source })
}

/// Like [`check_writable`], for a folder that will be made if it is not there.
pub(crate) fn check_writable_folder(folder: &Path) -> Result<()> {
    let existing = folder.ancestors().find(|above| above.exists()).unwrap_or(Path::new("."));
    if !existing.is_dir() {
        return Err(Error::invalid(format!("{} is a file; the maps need a folder", existing.display())));
    }
    Draft::begin(&existing.join(PREFIX)).map(drop).map_err(|source| Error::Write { path: folder.into(), source })
}

/// A temporary file, waiting to take the place of its target. Dropping it removes it.
pub(crate) struct Draft {
    folder: PathBuf,
    target: PathBuf,
}

impl Draft {
    pub fn write(path: &Path, fill: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>) -> Result<Self> {
        Self::new(path, |temporary| {
            let file = File::create_new(temporary)?;
            let mut out = BufWriter::with_capacity(1 << 16, &file);
            fill(&mut out)?;
            out.into_inner()?.sync_all()
        })
    }

    /// For a writer that makes the temporary file itself, at the path that it is given.
    pub fn new(path: &Path, make: impl FnOnce(&Path) -> io::Result<()>) -> Result<Self> {
        let attempt = || -> io::Result<Self> {
            let draft = Self::begin(path)?;
            make(&draft.file())?;
            if let Ok(earlier) = fs::metadata(&draft.target) {
                fs::set_permissions(draft.file(), earlier.permissions())?;
            }
            Ok(draft)
        };
        attempt()
            .map_err(|failure| failure.downcast().unwrap_or_else(|source| Error::Write { path: path.into(), source }))
    }

    fn begin(path: &Path) -> io::Result<Self> {
        if !folder_of(path).is_dir() {
            let cause = format!("the folder {} does not exist", folder_of(path).display());
            return Err(io::Error::new(io::ErrorKind::NotFound, cause));
        }
        // Following a link keeps it a link.
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        if let Ok(earlier) = fs::metadata(&target) {
            if !earlier.is_file() {
                return Err(io::Error::other("it exists and is not a regular file"));
            }
            // A rename would replace it all the same.
            if earlier.permissions().readonly() {
                return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is write-protected"));
            }
        }
        let mut drafts = drafts();
        let made = tempfile::Builder::new().prefix(PREFIX).tempdir_in(folder_of(&target));
        let refused = |cause: io::Error| {
            io::Error::new(cause.kind(), format!("no file can be made in its folder ({})", cause.kind()))
        };
        let folder = made.map_err(refused)?.keep();
        drafts.push(folder.clone());
        Ok(Self { folder, target })
    }

    /// Where it is meanwhile.
    pub fn file(&self) -> PathBuf {
        self.folder.join("draft")
    }

    pub fn commit(self) -> Result<()> {
        fs::rename(self.file(), &self.target).map_err(|source| Error::Write { path: self.target.clone(), source })
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let mut drafts = drafts();
        let _ = fs::remove_dir_all(&self.folder);
        drafts.retain(|folder| *folder != self.folder);
    }
}
