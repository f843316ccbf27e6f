//! Atomic writes. A file is written in a hidden folder beside its target and then renamed, so a failure leaves any
//! earlier file whole. With that folder removed, not even a child process that is still running can leave litter.

use super::folder_of;
use super::scratch::{self, DRAFT, PREFIX};
use crate::{Error, Result};
use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// In milliseconds. A virus scanner or a thumbnailer soon lets go of a file.
const RETRY_PAUSES: [u64; 5] = [20, 50, 100, 300, 800];
/// What Windows says of a file that is open elsewhere: access denied, a sharing violation, a lock violation.
const WINDOWS_IN_USE: [i32; 3] = [5, 32, 33];

fn is_in_use(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::ResourceBusy
        || (cfg!(windows) && error.raw_os_error().is_some_and(|code| WINDOWS_IN_USE.contains(&code)))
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
        let target = dunce::canonicalize(path).unwrap_or_else(|_| path.into());
        if let Ok(earlier) = fs::metadata(&target) {
            if !earlier.is_file() {
                return Err(io::Error::other("it exists and is not a regular file"));
            }
            // A rename would replace it all the same.
            if earlier.permissions().readonly() {
                return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is write-protected"));
            }
        }
        let refused = |cause: io::Error| {
            io::Error::new(cause.kind(), format!("no file can be made in its folder ({})", cause.kind()))
        };
        let folder = scratch::make_in(folder_of(&target)).map_err(refused)?;
        Ok(Self { folder, target })
    }

    /// Where it is meanwhile.
    pub fn file(&self) -> PathBuf {
        self.folder.join(DRAFT)
    }

    /// If the target cannot be replaced, the file is kept beside it under another name, which the error gives.
    pub fn commit(self) -> Result<()> {
        Self::commit_all([self])
    }

    /// Goes on past a target that cannot be replaced, and returns the first error.
    pub fn commit_all(drafts: impl IntoIterator<Item = Self>) -> Result<()> {
        let mut outcome = Ok(());
        for draft in drafts {
            outcome = outcome.and(draft.commit_by(|from, to| fs::rename(from, to)));
        }
        outcome
    }

    fn commit_by(self, mut rename: impl FnMut(&Path, &Path) -> io::Result<()>) -> Result<()> {
        let mut pauses = RETRY_PAUSES.into_iter();
        let cause = loop {
            let Err(cause) = rename(&self.file(), &self.target) else { return Ok(()) };
            match pauses.next().filter(|_| is_in_use(&cause)) {
                Some(pause) => std::thread::sleep(Duration::from_millis(pause)),
                None => break cause,
            }
        };
        let mut why = if is_in_use(&cause) { "it is open in another program".into() } else { cause.to_string() };
        if let Some(spare) = self.spare_name().filter(|spare| rename(&self.file(), spare).is_ok()) {
            why += &format!("; the new file was kept as {}", spare.display());
        }
        Err(Error::Write { path: self.target.clone(), source: io::Error::new(cause.kind(), why) })
    }

    /// `shot (2).png` for `shot.png`, or the first number that is free.
    fn spare_name(&self) -> Option<PathBuf> {
        let numbered = |number: u32| {
            let mut name = self.target.file_stem().unwrap_or_default().to_owned();
            name.push(format!(" ({number})"));
            self.target.with_file_name(name).with_added_extension(self.target.extension().unwrap_or_default())
        };
        (2..1000).map(numbered).find(|path| path.symlink_metadata().is_err())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        scratch::remove(&self.folder);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::Write;

    #[test]
    fn a_target_in_use_is_tried_again_and_then_the_file_is_kept_beside_it() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| dunce::canonicalize(folder.path()).unwrap().join(name);
        let save = |text: &str, mut refusals: u32| {
            let draft = Draft::write(&path("a.v1.png"), |out| out.write_all(text.as_bytes())).unwrap();
            draft.commit_by(|from, to| {
                if to == path("a.v1.png") && refusals > 0 {
                    refusals -= 1;
                    return Err(io::ErrorKind::ResourceBusy.into());
                }
                fs::rename(from, to)
            })
        };
        save("first", 2).unwrap();
        fs::write(path("a.v1 (2).png"), "another's").unwrap();
        let error = save("second", u32::MAX).unwrap_err().to_string();
        assert!(error.contains("open in another program") && error.ends_with("a.v1 (3).png"), "{error}");
        let texts = ["a.v1.png", "a.v1 (2).png", "a.v1 (3).png"].map(|name| fs::read_to_string(path(name)).unwrap());
        assert_eq!(texts, ["first", "another's", "second"]);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
    }
}
