//! The one error type of the crate.

use std::path::{Path, PathBuf};

/// What went wrong, worded for the person who has to put it right.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be opened or read.
    #[error("cannot read {}: {source}", path.display())]
    #[non_exhaustive]
    Read {
        /// The file.
        path: PathBuf,
        /// The system's reason.
        source: std::io::Error,
    },
    /// A file was read, but its content cannot be used.
    #[error("{}{}: {cause}", path.display(), line.map_or(String::new(), |line| format!(", line {line}")))]
    #[non_exhaustive]
    Malformed {
        /// The file.
        path: PathBuf,
        /// The line, counted from 1, where the format has lines.
        line: Option<usize>,
        /// What is wrong, and what to do about it.
        cause: String,
    },
    /// A file could not be written. Any earlier file of that name is intact.
    #[error("cannot write {}: {source}", path.display())]
    #[non_exhaustive]
    Write {
        /// The file.
        path: PathBuf,
        /// The system's reason.
        source: std::io::Error,
    },
    /// A setting, shape or other argument is not valid.
    #[error("{0}")]
    Invalid(String),
    /// The machine lacks something that the job needs, such as a display or a graphics adapter.
    #[error("{0}")]
    Unavailable(String),
    /// [`Progress::cancel`](crate::Progress::cancel) was called.
    #[error("cancelled")]
    Cancelled,
}

/// A result whose error is [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn invalid(cause: impl Into<String>) -> Self {
        Self::Invalid(cause.into())
    }

    /// A fault on a line of a file that [`Error::in_file`] names later.
    pub(crate) fn at_line(line: usize, cause: impl Into<String>) -> Self {
        Self::Malformed { path: PathBuf::new(), line: Some(line), cause: cause.into() }
    }

    /// Blames `file` for an error that names no file yet.
    pub(crate) fn in_file(self, file: &Path) -> Self {
        match self {
            Self::Invalid(cause) => Self::Malformed { path: file.into(), line: None, cause },
            Self::Malformed { path, line, cause } if path.as_os_str().is_empty() => {
                Self::Malformed { path: file.into(), line, cause }
            }
            other => other,
        }
    }
}
