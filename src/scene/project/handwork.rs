//! What a person has put into a project that no flag can, and a copy of a project that is about to lose some of it.

use super::Project;
use crate::base::files;
use crate::frost::Stroke;
use crate::{Result, Settings};
use std::io::Write;
use std::path::{Path, PathBuf};

/// How much there is of each kind.
pub(crate) struct Handwork([(&'static str, usize); 7]);

impl Handwork {
    /// `will_lock` says whether its stems are locked before it is saved.
    pub fn of(project: &Project, will_lock: bool) -> Self {
        let scene = &project.scene;
        let strokes = || scene.growths().flat_map(|growth| &growth.strokes);
        Self([
            ("objects", scene.objects.len()),
            ("lights", scene.lights.len()),
            ("strokes", strokes().filter(|stroke| !matches!(stroke, Stroke::Lock { .. })).count()),
            ("locks", usize::from(scene.growths().any(Settings::has_lock) || will_lock)),
            ("masks", scene.masks().count()),
            ("keys", scene.keyed_frames().count()),
            ("comments", usize::from(!project.comments.is_empty())),
        ])
    }

    /// Copies the project at `path` if saving this over it would lose anything, and then says what and where.
    pub fn keep_what_it_replaces(&self, path: &Path) -> Result<Option<String>> {
        if !path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0) {
            return Ok(None);
        }
        let reason = match Project::load(path) {
            Ok(earlier) => {
                let pairs = Self::of(&earlier, false).0.into_iter().zip(self.0);
                let lost: Vec<&str> = pairs.filter(|(then, now)| then.1 > now.1).map(|(then, _)| then.0).collect();
                if lost.is_empty() {
                    return Ok(None);
                }
                format!("had {} that this project lacks", lost.join(" and "))
            }
            Err(_) => "could not be read as a project".into(),
        };
        let (bytes, copy) = (files::read(path, super::read::LARGEST_FILE)?, free_name_beside(path));
        files::write(&copy, |out| out.write_all(&bytes))?;
        Ok(Some(format!("{} {reason}, so it is kept as {}", path.display(), copy.display())))
    }
}

fn free_name_beside(path: &Path) -> PathBuf {
    let mut number = 1;
    loop {
        let name = path.with_extension(format!("earlier-{number}.frost"));
        if !name.exists() {
            return name;
        }
        number += 1;
    }
}
