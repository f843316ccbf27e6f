//! Reading whole files within a limit, and writing them without ever losing what was there.

mod draft;
mod inputs;
mod scratch;
mod side;

use crate::{Error, Result};
use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::Path;

pub(crate) use draft::{Draft, check_writable, check_writable_folder, write};
pub(crate) use inputs::{Inputs, Stamp};
#[cfg(unix)]
pub(crate) use scratch::abandon_drafts_and;
pub(crate) use side::{SideFiles, find, typed};

/// The extension in lower case, or an empty string.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The folder that holds `path`; `.` for a bare name.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Refuses an output whose extension is not among `known`.
pub(crate) fn check_extension(path: &Path, known: &[&str]) -> Result<()> {
    if known.contains(&extension(path).as_str()) {
        return Ok(());
    }
    let known = known.join(", .");
    Err(Error::invalid(format!("cannot tell what to write to {}: the name must end in .{known}", path.display())))
}

/// Opens a regular file of at most `limit` bytes. Pipes and devices are refused, since they may never end.
pub(crate) fn open(path: &Path, limit: u64) -> Result<BufReader<File>> {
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
    File::open(path).map(BufReader::new).map_err(failed)
}

/// All of a file that [`open`] accepts.
pub(crate) fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let file = open(path, limit)?;
    let mut bytes = Vec::with_capacity(file.get_ref().metadata().map_or(0, |about| about.len().min(limit)) as usize);
    file.take(limit).read_to_end(&mut bytes).map_err(|source| Error::Read { path: path.into(), source })?;
    Ok(bytes)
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
    fn a_write_protected_file_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("approved.txt");
        fs::write(&path, "approved").unwrap();
        let mut permissions = fs::metadata(&path).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(&path, permissions).unwrap();
        for outcome in [check_writable(&path), write(&path, |out| out.write_all(b"other"))] {
            assert!(outcome.unwrap_err().to_string().contains("write-protected"));
        }
        assert_eq!(fs::read(&path).unwrap(), b"approved");
    }

    #[test]
    fn a_file_past_the_limit_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("big");
        File::create(&path).unwrap().set_len(3 << 20).unwrap();
        assert!(read(&path, 2 << 20).unwrap_err().to_string().contains("3 MiB, and the limit is 2 MiB"));
    }
}
