//! Notices when the open file is saved again.

use crate::app::work::task::Wake;
use crate::base::files;
use notify::{EventKind, RecursiveMode, Watcher};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

/// An exporter writes in many bursts, so a file counts as saved once it has been quiet this long.
pub(in crate::app) const QUIET: Duration = Duration::from_millis(350);

pub(in crate::app) struct Watch {
    _watcher: notify::RecommendedWatcher,
    changed: Arc<Mutex<Option<Instant>>>,
}

impl Watch {
    /// Watches the folder, since many programs save by renaming a new file over the old.
    pub fn new(path: &Path, wake: &Wake) -> Option<Self> {
        let path = path.canonicalize().ok()?;
        let changed = Arc::new(Mutex::new(None));
        let (name, mark, wake) = (path.file_name()?.to_owned(), Arc::clone(&changed), Arc::clone(wake));
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            let Ok(event) = event else { return };
            if matches!(event.kind, EventKind::Create(_) | EventKind::Modify(_))
                && event.paths.iter().any(|path| path.file_name() == Some(&name))
            {
                *mark.lock().unwrap_or_else(PoisonError::into_inner) = Some(Instant::now());
                wake();
            }
        })
        .ok()?;
        watcher.watch(files::folder_of(&path), RecursiveMode::NonRecursive).ok()?;
        Some(Self { _watcher: watcher, changed })
    }

    /// `Some(true)` once for each save, and `Some(false)` while one is under way.
    pub fn saved(&self) -> Option<bool> {
        let mut changed = self.changed.lock().unwrap_or_else(PoisonError::into_inner);
        changed.is_some().then(|| changed.take_if(|last| last.elapsed() >= QUIET).is_some())
    }
}
