//! Notices when any file of the open model is saved again.
//!
//! It looks at the files a few times a second. The system's notifications are tied to a folder, and so end when that is
//! deleted and made again, and many network drives send none.

use super::task::Wake;
use crate::base::files::Inputs;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

/// An exporter writes in many bursts, so files count as saved once they have been the same at two looks in a row.
const PAUSE: Duration = Duration::from_millis(350);

/// Dropping it ends the watch.
pub(in crate::app) struct Watch(Arc<AtomicBool>);

impl Watch {
    /// `read` is the files as they were when they were read, so that a change since then is not missed.
    pub fn new(mut read: Inputs, wake: &Wake) -> Self {
        let is_saved = Arc::new(AtomicBool::new(false));
        let (watch, wake) = (Arc::downgrade(&is_saved), Arc::clone(wake));
        std::thread::spawn(move || {
            let mut last = read.clone();
            loop {
                std::thread::sleep(PAUSE);
                let Some(is_saved) = watch.upgrade() else { return };
                let now = read.now();
                if now == last && now.has_newer_than(&read) {
                    read = now.clone();
                    is_saved.store(true, Relaxed);
                    wake();
                }
                last = now;
            }
        });
        Self(is_saved)
    }

    /// True once for each save.
    pub fn was_saved(&self) -> bool {
        self.0.swap(false, Relaxed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;

    #[test]
    fn side_files_a_remade_folder_and_a_save_during_the_read_are_noticed() {
        let root = tempfile::tempdir().unwrap();
        let folder = root.path().join("props");
        let export = |text: &str| {
            fs::create_dir_all(&folder).unwrap();
            fs::write(folder.join("a.obj"), format!("mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n{text}"))
                .unwrap();
        };
        export("");
        let mesh = crate::Mesh::load(folder.join("a.obj")).unwrap();
        export("# before the watch began");
        let (sender, woken) = std::sync::mpsc::channel();
        let watch = Watch::new(mesh.inputs().clone(), &(Arc::new(move || sender.send(()).unwrap_or(())) as Wake));
        let is_noticed = || woken.recv_timeout(Duration::from_secs(60)).is_ok() && watch.was_saved();
        assert!(is_noticed());

        fs::write(folder.join("a.mtl"), "newmtl clay").unwrap();
        assert!(is_noticed());

        fs::remove_dir_all(&folder).unwrap();
        std::thread::sleep(3 * PAUSE);
        assert!(!watch.was_saved());
        export("# in a new folder");
        assert!(is_noticed());
    }
}
