//! A project as text, with every setting written out.

use super::record::recipe_fingerprint;
use super::strings::{portable_path, quoted};
use super::{FIRST_LINES, FORMAT, Project, Record, StoredStroke};
use crate::base::files;
use crate::base::params::Table;
use crate::frost::Stroke;
use crate::mesh::Source;
use crate::scene::look::Look;
use crate::{Error, Result};
use std::io::Write;
use std::path::Path;
use toml_edit::{ArrayOfTables, DocumentMut, Item};

impl Project {
    pub fn save(&self, path: &Path) -> Result<()> {
        let text = self.text(files::folder_of(path))?;
        files::write(path, |out| out.write_all(text.as_bytes()))
    }

    /// Paths are written as from `folder`.
    pub(super) fn text(&self, folder: &Path) -> Result<String> {
        let scene = &self.scene;
        let mut text = format!("format = {FORMAT}\n");
        text += &match &scene.source {
            Source::Embedded(model) => format!("model = \"{}\"\n", model.name()),
            Source::File(mesh) => format!("mesh = {}\n", quoted(&portable_path(mesh, folder)?)),
        };
        text += &format!("preset = \"{}\"\n", scene.preset.name());
        if let Some(playhead) = self.playhead {
            text += &format!("playhead = {playhead:?}\n");
        }
        text += &section("growth", &scene.growth);
        for (key, names) in [("only", &scene.growth.only), ("except", &scene.growth.except)] {
            if !names.is_empty() {
                text +=
                    &format!("{key} = [{}]\n", names.iter().map(|name| quoted(name)).collect::<Vec<_>>().join(", "));
            }
        }
        let mut look = scene.look.clone();
        for param in Look::PARAMS {
            if let Some(file) = param.file(&scene.look) {
                (param.set_text)(&mut look, &portable_path(file, folder)?);
            }
        }
        text += &section("look", &look);
        text += &section("view", &scene.view);
        text += &section("output", &scene.output);
        text += &super::keys::write(&scene.keys);
        for mask in &scene.growth.masks {
            text += &super::masks::write(mask, folder)?;
        }
        for each in &scene.growth.strokes {
            text += &stroke(each)?;
        }
        text += "\n[frost]\n";
        if let Some(Record { hash: None, basis: Some(basis), .. }) = self.record {
            text += &format!("mesh = \"{:016x}\"\n", basis.mesh);
        } else if let Some(Record { basis: Some(basis), .. }) = self.record {
            // An edited recipe stays marked as one.
            let recipe = if basis.is_edited { 0 } else { recipe_fingerprint(&scene.growth, |_| true, basis.step) };
            text += &format!("step = {:?}\nmesh = \"{:016x}\"\nrecipe = \"{recipe:016x}\"\n", basis.step, basis.mesh);
        }
        let hash = self.record.and_then(|record| record.hash).map(|hash| format!("{hash:016x}")).unwrap_or_default();
        let text = self.comments.put_into(format!("{text}hash = \"{hash}\"\n"))?;
        Ok(format!("{}\n{text}", FIRST_LINES[FIRST_LINES.len() - 1]))
    }
}

fn section(name: &str, values: &impl Table) -> String {
    let mut text = format!("\n[{name}]\n");
    for (key, value) in values.values() {
        text += &match value {
            serde_json::Value::String(value) => format!("{key} = {}\n", quoted(&value)),
            // Numbers and switches are spelt alike in JSON and TOML.
            _ => format!("{key} = {value}\n"),
        };
    }
    text
}

fn stroke(stroke: &Stroke) -> Result<String> {
    let stored = StoredStroke { enabled: (!stroke.is_on()).then_some(false), stroke: stroke.inner().clone() };
    let mut table =
        toml_edit::ser::to_document(&stored).map_err(|cause| Error::invalid(cause.to_string()))?.into_table();
    // A lens, a pose and each stem get a header of their own.
    for (_, item) in table.iter_mut() {
        let tables = std::mem::take(item).into_array_of_tables().map(Item::ArrayOfTables);
        *item = tables.unwrap_or_else(|other| other.into_table().map_or_else(|value| value, Item::Table));
    }
    let mut document = DocumentMut::new();
    document["strokes"] = ArrayOfTables::from_iter([table]).into();
    Ok(format!("\n{document}"))
}
