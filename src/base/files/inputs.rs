//! The files that something was made from. No output may replace one, and the window watches them for changes.

use crate::{Error, Result};
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Whether two paths lead to one existing file.
fn are_same(a: &Path, b: &Path) -> bool {
    fs::canonicalize(a).is_ok_and(|a| fs::canonicalize(b).is_ok_and(|b| a == b))
}

/// What tells one version of a file from the next, without reading it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stamp {
    pub modified: Option<SystemTime>,
    /// A copy may keep the other time, but not this one.
    created: Option<SystemTime>,
    length: u64,
}

impl Stamp {
    /// `None` if the file is not there.
    pub fn of(path: &Path) -> Option<Self> {
        let about = fs::metadata(path).ok()?;
        Some(Self { modified: about.modified().ok(), created: about.created().ok(), length: about.len() })
    }
}

/// Each file as it was just before it was read. One that was looked for and not found is here too.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Inputs(BTreeMap<PathBuf, Option<Stamp>>);

impl Inputs {
    /// Like [`super::read`], and remembers the file.
    pub fn read(&mut self, path: &Path, limit: u64) -> Result<Vec<u8>> {
        self.add(path);
        super::read(path, limit)
    }

    pub fn add(&mut self, path: &Path) {
        // The program may change its folder later.
        let whole = std::path::absolute(path).unwrap_or_else(|_| path.into());
        self.0.entry(whole).or_insert_with(|| Stamp::of(path));
    }

    pub fn extend(&mut self, others: &Self) {
        self.0.extend(others.0.clone());
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn are_the_same_files(&self, other: &Self) -> bool {
        self.0.keys().eq(other.0.keys())
    }

    /// The same files as they are now.
    pub fn now(&self) -> Self {
        Self(self.0.keys().map(|path| (path.clone(), Stamp::of(path))).collect())
    }

    /// Whether a file that is there differs from how it was. One that has only gone is not worth reading.
    pub fn has_newer_than(&self, earlier: &Self) -> bool {
        self.0.iter().any(|(path, stamp)| stamp.is_some() && earlier.0.get(path) != Some(stamp))
    }

    pub fn holds(&self, path: &Path) -> bool {
        path.exists() && self.0.keys().any(|input| are_same(input, path))
    }

    /// Refuses an output that would replace one of these, or that could not be written.
    pub fn check_output(&self, path: &Path) -> Result<()> {
        if self.holds(path) {
            let cause = format!("{} is the input itself, or a file that it uses", path.display());
            return Err(Error::invalid(format!("{cause}; choose another name for the output")));
        }
        super::check_writable(path)
    }
}
