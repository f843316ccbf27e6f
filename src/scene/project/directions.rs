//! The growth of a scene or of an object in a project, with its parts, its masks and its strokes.

use super::StoredStroke;
use super::masks::{self, StoredMask};
use super::strings::quoted;
use super::text::{Section, Text};
use crate::frost::Stroke;
use crate::{Error, Result, Settings};
use serde_json::Value;
use serde_spanned::Spanned;
use std::path::Path;
use toml_edit::{ArrayOfTables, DocumentMut, Item};

impl Text<'_> {
    pub(super) fn fill_growth(
        self,
        growth: &mut Settings,
        section: &Section,
        masks: &[Spanned<StoredMask>],
        strokes: Vec<Spanned<StoredStroke>>,
        folder: &Path,
    ) -> Result<()> {
        let mut section = section.clone();
        growth.strokes = strokes.into_iter().map(|stroke| self.stroke(stroke)).collect::<Result<_>>()?;
        growth.masks = masks::read(self, masks, folder)?;
        growth.only = self.names("only", section.remove("only"))?;
        growth.except = self.names("except", section.remove("except"))?;
        self.fill(growth, &section)
    }

    fn stroke(self, table: Spanned<StoredStroke>) -> Result<Stroke> {
        let at = table.span().start;
        let StoredStroke { enabled, stroke } = table.into_inner();
        if !stroke.is_sound() {
            return Err(self.fault(at, "this stroke has a number that cannot be used: a `radius` must be over 0, points must be finite, an `outline` needs three and a stem two"));
        }
        Ok(if enabled == Some(false) { Stroke::Off(stroke.into()) } else { stroke })
    }

    /// One name, or a list of them.
    fn names(self, key: &str, value: Option<Spanned<Value>>) -> Result<Vec<String>> {
        let Some(value) = value else { return Ok(Vec::new()) };
        let items = value.get_ref().as_array().map_or(std::slice::from_ref(value.get_ref()), Vec::as_slice);
        let names: Option<Vec<String>> = items.iter().map(|item| item.as_str().map(str::to_owned)).collect();
        names.ok_or_else(|| self.fault(value.span().start, format!("{key} must be a list of names in quotes")))
    }
}

/// The lines of `only` and `except`.
pub(super) fn write_parts(growth: &Settings) -> String {
    let mut text = String::new();
    for (key, names) in [("only", &growth.only), ("except", &growth.except)] {
        if !names.is_empty() {
            text += &format!("{key} = [{}]\n", names.iter().map(|name| quoted(name)).collect::<Vec<_>>().join(", "));
        }
    }
    text
}

/// The masks and the strokes. `within` is what comes before those words in their headers.
pub(super) fn write(growth: &Settings, folder: &Path, within: &str) -> Result<String> {
    let masks = growth.masks.iter().map(|mask| masks::write(mask, folder, within));
    masks.chain(growth.strokes.iter().map(|each| stroke(each, within))).collect()
}

fn stroke(stroke: &Stroke, within: &str) -> Result<String> {
    let stored = StoredStroke { enabled: (!stroke.is_on()).then_some(false), stroke: stroke.inner().clone() };
    let mut table =
        toml_edit::ser::to_document(&stored).map_err(|cause| Error::invalid(cause.to_string()))?.into_table();
    // A lens, a pose and each stem get a header of their own.
    for (_, item) in table.iter_mut() {
        let tables = std::mem::take(item).into_array_of_tables().map(Item::ArrayOfTables);
        *item = tables.unwrap_or_else(|other| other.into_table().map_or_else(|value| value, Item::Table));
    }
    let mut document = DocumentMut::new();
    let mut owner = document.as_table_mut();
    if let Some(name) = within.strip_suffix('.') {
        owner = owner.entry(name).or_insert(toml_edit::table()).as_table_mut().ok_or_else(|| Error::invalid(name))?;
        owner.set_implicit(true);
    }
    owner["strokes"] = ArrayOfTables::from_iter([table]).into();
    Ok(format!("\n{document}"))
}
