//! The list of recently opened files, kept in the user's configuration folder.

use crate::base::files;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

const VERSION: u32 = 1;
const LENGTH: usize = 10;

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    files: Vec<PathBuf>,
}

#[derive(Default)]
pub(in crate::app) struct Recent {
    /// Newest first.
    pub files: Vec<PathBuf>,
    /// Where to keep it. None for a list that a newer release wrote, which is left as it is.
    store: Option<PathBuf>,
}

impl Recent {
    pub fn load() -> Self {
        dirs::config_dir().map(|folder| Self::at(folder.join("frostwork").join("recent.json"))).unwrap_or_default()
    }

    pub fn at(store: PathBuf) -> Self {
        let stored = files::read(&store, 1 << 20).ok().and_then(|bytes| serde_json::from_slice::<Stored>(&bytes).ok());
        let is_newer = stored.as_ref().is_some_and(|stored| stored.version > VERSION);
        Self { files: stored.map(|stored| stored.files).unwrap_or_default(), store: (!is_newer).then_some(store) }
    }

    pub fn add(&mut self, path: &Path) {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
        self.files.retain(|other| *other != path);
        self.files.insert(0, path);
        self.files.truncate(LENGTH);
        // The list is a convenience, so a home folder that cannot be written to is not worth a message.
        if let Some(store) = &self.store
            && std::fs::create_dir_all(files::folder_of(store)).is_ok()
        {
            let files = self.files.iter().filter(|path| path.to_str().is_some()).cloned().collect();
            let _ =
                files::write(store, |out| Ok(serde_json::to_writer_pretty(out, &Stored { version: VERSION, files })?));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_format_is_read_and_added_to() {
        let folder = tempfile::tempdir().unwrap();
        let store = folder.path().join("recent.json");
        std::fs::write(&store, include_str!("../../../tests/saved/recent-1.json")).unwrap();
        Recent::at(store.clone()).add(Path::new("/props/jar.obj"));
        assert_eq!(Recent::at(store).files, ["/props/jar.obj", "/props/유리창.obj"].map(PathBuf::from));
    }
}
