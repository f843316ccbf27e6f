//! Reading whole files within a limit, and writing them atomically.

use crate::{Error, Result};
use std::fs::{self, File};
use std::io::{self, BufWriter, Read};
use std::path::{Path, PathBuf};

/// The extension in lower case, or an empty string.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The folder that holds `path`; `.` for a bare name.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Refuses to write `path` into a folder that is not there.
pub(crate) fn check_folder(path: &Path) -> Result<()> {
    let folder = folder_of(path);
    let missing = || io::Error::new(io::ErrorKind::NotFound, format!("the folder {} does not exist", folder.display()));
    if folder.is_dir() { Ok(()) } else { Err(Error::Write { path: path.into(), source: missing() }) }
}

/// Whether two paths lead to one existing file.
pub(crate) fn are_same(a: &Path, b: &Path) -> bool {
    fs::canonicalize(a).is_ok_and(|a| fs::canonicalize(b).is_ok_and(|b| a == b))
}

/// Reads a regular file of at most `limit` bytes. Pipes and devices are refused, since they may never end.
pub(crate) fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let failed = |source: io::Error| Error::Read { path: path.into(), source };
    let about = fs::metadata(path).map_err(failed)?;
    if !about.is_file() {
        let kind = if about.is_dir() { "it is a folder, not a file" } else { "it is not a regular file" };
        return Err(failed(io::Error::other(kind)));
    }
    if about.len() > limit {
        let (size, limit) = (about.len().div_ceil(1 << 20), limit >> 20);
        return Err(failed(io::Error::other(format!("it is {size} MiB, and the limit is {limit} MiB"))));
    }
    let mut bytes = Vec::with_capacity(about.len() as usize);
    File::open(path).and_then(|file| file.take(limit).read_to_end(&mut bytes)).map_err(failed)?;
    Ok(bytes)
}

/// Writes to a temporary file beside `path` and renames it, so that a failure leaves any earlier file whole.
/// `fill` may pass up one of the crate's own errors with `io::Error::other`.
pub(crate) fn write(path: &Path, fill: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>) -> Result<()> {
    Draft::write(path, fill)?.commit()
}

/// A finished temporary file, waiting to take the place of its target. Dropping it removes it.
pub(crate) struct Draft {
    file: tempfile::NamedTempFile,
    target: PathBuf,
}

impl Draft {
    pub fn write(path: &Path, fill: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>) -> Result<Self> {
        Self::new(path, |draft| {
            let mut out = BufWriter::with_capacity(1 << 16, draft.as_file());
            fill(&mut out)?;
            out.into_inner()?.sync_all()
        })
    }

    /// For a writer that needs the temporary file itself.
    pub fn new(path: &Path, fill: impl FnOnce(&tempfile::NamedTempFile) -> io::Result<()>) -> Result<Self> {
        check_folder(path)?;
        let attempt = || -> io::Result<Self> {
            // Following a link keeps it a link.
            let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
            let earlier = fs::metadata(&target).ok();
            if earlier.as_ref().is_some_and(|about| !about.is_file()) {
                return Err(io::Error::other("it exists and is not a regular file"));
            }
            let file = tempfile::Builder::new()
                .prefix(".frostwork-")
                .make_in(folder_of(&target), |name| File::create_new(name))?;
            earlier.iter().try_for_each(|about| file.as_file().set_permissions(about.permissions()))?;
            fill(&file).map(|()| Self { file, target })
        };
        attempt()
            .map_err(|failure| failure.downcast().unwrap_or_else(|source| Error::Write { path: path.into(), source }))
    }

    pub fn commit(self) -> Result<()> {
        self.file
            .persist(&self.target)
            .map(drop)
            .map_err(|failure| Error::Write { path: self.target, source: failure.error })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::Write;

    #[test]
    fn a_failed_write_leaves_the_earlier_file_and_no_litter() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.txt");
        write(&path, |out| out.write_all(b"first")).unwrap();
        let failed = write(&path, |out| {
            out.write_all(&[b'x'; 200_000])?;
            Err(io::Error::other(Error::Cancelled))
        });
        assert!(matches!(failed, Err(Error::Cancelled)));
        assert_eq!(fs::read(&path).unwrap(), b"first");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_file_past_the_limit_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("big");
        File::create(&path).unwrap().set_len(3 << 20).unwrap();
        assert!(read(&path, 2 << 20).unwrap_err().to_string().contains("3 MiB, and the limit is 2 MiB"));
    }
}
