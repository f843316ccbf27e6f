//! Reads a room or queries for a demo, and checks the answers that came with them.

use super::task::{Task, Wake};
use crate::lab::placement::Room;
use crate::lab::query::{self, Answerer, Case, Mismatch};
use crate::{Error, Progress, Result};
use std::path::{Path, PathBuf};

/// A file for a demo.
pub(in crate::app) enum Reading {
    Cases(Vec<Checked>),
    Room(Box<Room>),
}

/// A query, and how the answer that came with it differs from ours.
pub(in crate::app) struct Checked {
    pub case: Case,
    /// `None` without an answer to check.
    pub mismatches: Option<Vec<Mismatch>>,
}

impl Checked {
    pub fn differs(&self) -> bool {
        self.mismatches.as_ref().is_some_and(|mismatches| !mismatches.is_empty())
    }

    /// Why it cannot be shown, if it cannot.
    pub fn fault(&self) -> Option<Error> {
        Some(Error::invalid(format!("Line {}: {}", self.case.line, self.case.query.as_ref().err()?)))
    }
}

fn check(cases: Vec<Case>, progress: &Progress) -> Result<Reading> {
    let mut answerer = Answerer::default();
    let mut checked = Vec::new();
    for mut case in cases {
        progress.check()?;
        let mut mismatches = None;
        if let (Ok(query), Ok(Some(expected))) = (&case.query, &case.expected) {
            match answerer.check(query, expected).map(|verdict| verdict.mismatches) {
                Ok(found) => mismatches = Some(found),
                Err(error) => case.query = Err(error),
            }
        }
        checked.push(Checked { case, mismatches });
    }
    Ok(Reading::Cases(checked))
}

impl Reading {
    pub fn of_file(path: PathBuf, wake: &Wake) -> Task<Self> {
        Task::start(wake, move |progress| {
            if query::is_queries(&path) {
                return check(query::load(&path)?, progress);
            }
            Room::load(&path).map(|room| Self::Room(room.into()))
        })
    }

    pub fn of_pasted(text: String, wake: &Wake) -> Task<Self> {
        Task::start(wake, move |progress| check(query::cases(text.as_bytes(), Path::new("")), progress))
    }
}
