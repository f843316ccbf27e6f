//! A project as text, with every setting written out.

use super::record::recipe_fingerprint;
use super::strings::{assignments, portable_path};
use super::{FIRST_LINES, FORMAT, Project, Record, directions, members};
use crate::Result;
use crate::base::files;
use crate::base::params::Table;
use crate::scene::Owner;
use crate::scene::look::Look;
use std::io::Write;
use std::path::Path;

impl Project {
    pub fn save(&self, path: &Path) -> Result<()> {
        let text = self.text(files::folder_of(path))?;
        files::write(path, |out| out.write_all(text.as_bytes()))
    }

    /// Paths are written as from `folder`.
    pub(super) fn text(&self, folder: &Path) -> Result<String> {
        let scene = &self.scene;
        let mut text = format!("format = {FORMAT}\n");
        if !scene.has_objects() {
            text += &members::write_source(&scene.source, folder)?;
        }
        text += &format!("preset = \"{}\"\n", scene.preset.name());
        if let Some(playhead) = self.playhead {
            text += &format!("playhead = {playhead:?}\n");
        }
        if let Some(subject) = scene.subject {
            text += &format!("subject = {:?}\n", subject.to_array());
        }
        text += &section("growth", &scene.growth);
        text += &directions::write_parts(&scene.growth);
        let mut look = scene.look.clone();
        for param in Look::PARAMS {
            if let Some(file) = param.file(&scene.look) {
                (param.set_text)(&mut look, &portable_path(file, folder)?);
            }
        }
        text += &section("look", &look);
        text += &section("view", &scene.view);
        text += &section("output", &scene.output);
        text += &super::keys::write(&scene.keys, Owner::Scene, "");
        text += &directions::write(&scene.growth, folder, "")?;
        text += &members::write(scene, folder)?;
        text += "\n[frost]\n";
        if let Some(Record { hash: None, basis: Some(basis), .. }) = self.record {
            text += &format!("mesh = \"{:016x}\"\n", basis.mesh);
        } else if let Some(Record { basis: Some(basis), .. }) = self.record {
            // An edited recipe stays marked as one.
            let recipe = if basis.is_edited { 0 } else { recipe_fingerprint(scene, |_| true, basis.step) };
            text += &format!("step = {:?}\nmesh = \"{:016x}\"\nrecipe = \"{recipe:016x}\"\n", basis.step, basis.mesh);
        }
        let hash = self.record.and_then(|record| record.hash).map(|hash| format!("{hash:016x}")).unwrap_or_default();
        let text = self.comments.put_into(format!("{text}hash = \"{hash}\"\n"))?;
        Ok(format!("{}\n{text}", FIRST_LINES[FIRST_LINES.len() - 1]))
    }
}

fn section(name: &str, values: &impl Table) -> String {
    format!("\n[{name}]\n{}", assignments(values.values()))
}
