//! The hidden folders that drafts are written in, and the clearing away of those that a killed run has left.
//!
//! While a run has drafts it holds a lock among the system's temporary files, and names its folders after that. So a folder
//! whose lock is there and free is abandoned. One with no lock here may be another machine's, and is given a day.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use tempfile::NamedTempFile;

pub(super) const PREFIX: &str = ".frostwork-";
/// The one file in each folder.
pub(super) const DRAFT: &str = "draft";
const LONGEST_SILENCE: Duration = Duration::from_secs(24 * 60 * 60);

struct Run {
    /// Those that exist now.
    folders: Vec<PathBuf>,
    lock: Option<NamedTempFile>,
    /// Each is searched once, since a long sequence of frames would otherwise list its folder for each frame.
    searched: BTreeSet<PathBuf>,
}

/// It is global because the signals that it is kept for are.
static RUN: Mutex<Run> = Mutex::new(Run { folders: Vec::new(), lock: None, searched: BTreeSet::new() });

fn run() -> MutexGuard<'static, Run> {
    RUN.lock().unwrap_or_else(PoisonError::into_inner)
}

fn take_lock() -> Option<NamedTempFile> {
    let file = tempfile::Builder::new().prefix(PREFIX).tempfile().ok()?;
    file.as_file().try_lock().is_ok().then_some(file)
}

/// Makes a folder for one draft.
pub(super) fn make_in(parent: &Path) -> io::Result<PathBuf> {
    let mut run = run();
    if run.searched.insert(parent.into()) {
        remove_abandoned(parent);
    }
    if run.lock.is_none() {
        run.lock = take_lock();
    }
    let owner = run.lock.as_ref().and_then(|lock| lock.path().file_name()?.to_str()).unwrap_or(PREFIX);
    let made = tempfile::Builder::new().prefix(&format!("{owner}-")).tempdir_in(parent).map(|folder| folder.keep());
    match &made {
        Ok(folder) => run.folders.push(folder.clone()),
        Err(_) => run.release_if_idle(),
    }
    made
}

pub(super) fn remove(folder: &Path) {
    let mut run = run();
    let _ = fs::remove_dir_all(folder);
    run.folders.retain(|other| other != folder);
    run.release_if_idle();
}

impl Run {
    fn release_if_idle(&mut self) {
        if self.folders.is_empty() {
            self.lock = None;
        }
    }
}

/// Removes every draft, and lets no other begin until `end` has ended the program.
#[cfg(unix)]
pub(crate) fn abandon_drafts_and(end: impl FnOnce()) {
    let mut run = run();
    for folder in &run.folders {
        // A writer may make its file between the listing and the removal, but only once.
        let _ = fs::remove_dir_all(folder).or_else(|_| fs::remove_dir_all(folder));
    }
    run.lock = None;
    end();
}

fn has_long_been_silent(folder: &Path) -> bool {
    let touched =
        [folder.join(DRAFT), folder.into()].into_iter().filter_map(|path| path.metadata().ok()?.modified().ok());
    touched.max().and_then(|last| last.elapsed().ok()).is_some_and(|silence| silence > LONGEST_SILENCE)
}

fn remove_abandoned(parent: &Path) {
    let mut dead_locks = Vec::new();
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        let name = entry.file_name().into_string().unwrap_or_default();
        if !name.starts_with(PREFIX) || !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            continue;
        }
        let lock = std::env::temp_dir().join(name.rsplit_once('-').unwrap_or_default().0);
        let is_abandoned = match File::open(&lock) {
            Ok(file) if lock.is_file() => file.try_lock().inspect(|()| dead_locks.push(lock)).is_ok(),
            _ => has_long_been_silent(&entry.path()),
        };
        if is_abandoned {
            // A folder with anything else in it is not a draft's, and stays.
            let _ = fs::remove_file(entry.path().join(DRAFT));
            let _ = fs::remove_dir(entry.path());
        }
    }
    for lock in dead_locks {
        let _ = fs::remove_file(lock);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::SystemTime;

    #[test]
    #[cfg(unix)]
    fn only_drafts_that_nobody_can_be_writing_are_cleared_away() {
        let parent = tempfile::tempdir().unwrap();
        let live = make_in(parent.path()).unwrap();
        let folder = |name: &str, files: &[&str], days_old: u32| {
            let folder = parent.path().join(name);
            fs::create_dir(&folder).unwrap();
            let then = SystemTime::now() - days_old * LONGEST_SILENCE;
            for file in files {
                File::create(folder.join(file)).unwrap().set_modified(then).unwrap();
            }
            File::open(&folder).unwrap().set_modified(then).unwrap();
            folder
        };
        let free_lock = tempfile::Builder::new().prefix(PREFIX).tempfile().unwrap();
        let killed = folder(&format!("{}-a", free_lock.path().file_name().unwrap().display()), &[DRAFT], 0);
        let forgotten = folder(".frostwork-abc123", &[DRAFT], 2);
        let elsewhere = folder(".frostwork-other-a", &[DRAFT], 0);
        let users = folder(".frostwork-notes", &["ideas.txt"], 2);
        remove_abandoned(parent.path());
        assert!(!killed.exists() && !forgotten.exists() && !free_lock.path().exists());
        assert!(live.exists() && elsewhere.join(DRAFT).exists() && users.join("ideas.txt").exists());
        remove(&live);
    }
}
