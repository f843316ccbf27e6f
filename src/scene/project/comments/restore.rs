//! Puts comments into a project that has been written afresh.

use super::identity::{identities, pair_up};
use super::{Comments, Note};
use crate::{Error, Result};
use std::collections::HashMap;
use toml_edit::{ArrayOfTables, Decor, DocumentMut, Item, Table, Value};

impl Comments {
    pub fn put_into(&self, text: String) -> Result<String> {
        if self.0.is_empty() {
            return Ok(text);
        }
        let mut document: DocumentMut = text.parse().map_err(|cause| Error::invalid(format!("{cause}")))?;
        let mut orphans = Orphans::default();
        for note in &self.0.inside {
            orphans.put_at_key(note, document.as_table_mut(), "");
        }
        Ok(format!("{}{document}", orphans.0))
    }
}

fn add(decor: &mut Decor, above: &str, beside: &str) {
    let [before, after] = [decor.prefix(), decor.suffix()].map(|gap| gap.and_then(|gap| gap.as_str()).unwrap_or(""));
    let space = if beside.is_empty() { "" } else { " " };
    *decor = Decor::new(format!("{before}{above}"), format!("{after}{space}{beside}"));
}

/// The lines for the comments that have found no owner. A `path` is the keys that lead to a note, each with a dot.
#[derive(Default)]
struct Orphans(String);

impl Orphans {
    fn take(&mut self, note: &Note, path: &str) {
        let path = if note.key.is_empty() { path.into() } else { format!("{path}{}.", note.key) };
        if !(note.above.is_empty() && note.beside.is_empty()) {
            let comments = format!("{}{}", note.above, note.beside);
            self.0 += &format!(
                "# From `{}`, since removed or changed:\n{}\n\n",
                path.trim_end_matches('.'),
                comments.trim_end()
            );
        }
        for inner in &note.inside {
            self.take(inner, &path);
        }
    }

    fn put_at_key(&mut self, note: &Note, table: &mut Table, path: &str) {
        let found = table.get_key_value_mut(&note.key).filter(|_| !note.is_empty());
        let Some((mut key, item)) = found else { return self.take(note, path) };
        let path = &format!("{path}{}.", note.key);
        if let Some(inline) = item.as_inline_table().filter(|_| !note.inside.is_empty()) {
            let mut table = inline.clone().into_table();
            for (mut key, value) in table.iter_mut() {
                *key.leaf_decor_mut() = Decor::new("", " ");
                if let Some(value) = value.as_value_mut() {
                    *value.decor_mut() = Decor::new(" ", "");
                }
            }
            *table.decor_mut() = Decor::new("\n", "");
            *item = Item::Table(table);
            key.fmt();
        }
        match item {
            Item::Table(table) => self.put_in_table(note, table, path),
            Item::ArrayOfTables(tables) => {
                if let Some(first) = tables.get_mut(0) {
                    add(first.decor_mut(), &note.above, &note.beside);
                }
                if note.key == "keys" {
                    return self.put_in_keys(note, tables, path);
                }
                let owners = self.owners(note, &tables.clone().into_array().into(), path);
                for (table, own) in tables.iter_mut().zip(owners) {
                    self.put_in_table(own.unwrap_or(&Note::default()), table, path);
                }
            }
            Item::Value(value) => {
                add(key.leaf_decor_mut(), &note.above, "");
                add(value.decor_mut(), "", &note.beside);
                self.put_in_value(note, value, path);
            }
            Item::None => {}
        }
    }

    fn put_in_table(&mut self, note: &Note, table: &mut Table, path: &str) {
        add(table.decor_mut(), &note.above, &note.beside);
        for inner in &note.inside {
            self.put_at_key(inner, table, path);
        }
    }

    /// Keys are saved as a table for each frame and ease, so one that was written may be split, or joined with another.
    fn put_in_keys(&mut self, note: &Note, tables: &mut ArrayOfTables, path: &str) {
        let mut by_frame: HashMap<_, Vec<usize>> = HashMap::new();
        for (index, identity) in identities(&tables.clone().into_array().into()).into_iter().enumerate() {
            by_frame.entry(identity).or_default().push(index);
        }
        let mut tables: Vec<&mut Table> = tables.iter_mut().collect();
        for (old, frame) in note.inside.iter().zip(&note.identities) {
            let on_frame = by_frame.get(frame).map_or(&[][..], Vec::as_slice);
            let holder = |setting: &Note| {
                let is_a_setting = !["frame", "ease"].contains(&setting.key.as_str());
                on_frame.iter().copied().find(|&index| is_a_setting && tables[index].contains_key(&setting.key))
            };
            let holders: Vec<Option<usize>> = old.inside.iter().map(holder).collect();
            let Some(&home) = holders.iter().flatten().chain(on_frame).next() else {
                self.take(old, path);
                continue;
            };
            add(tables[home].decor_mut(), &old.above, &old.beside);
            for (inner, holder) in old.inside.iter().zip(holders) {
                self.put_at_key(inner, tables[holder.unwrap_or(home)], path);
            }
        }
    }

    /// A list with comments in it gets a line for each item.
    fn put_in_value(&mut self, note: &Note, value: &mut Value, path: &str) {
        const INDENT: &str = "    ";
        if note.inside.is_empty() {
            return;
        }
        let owners = self.owners(note, value, path);
        let Some(items) = value.as_array_mut() else { return };
        let mut gap = String::from("\n");
        for (item, own) in items.iter_mut().zip(owners) {
            let none = Note::default();
            let own = own.unwrap_or(&none);
            gap.extend(own.above.lines().map(|line| format!("{INDENT}{line}\n")));
            *item.decor_mut() = Decor::new(gap + INDENT, "");
            gap = if own.beside.is_empty() { "\n".into() } else { format!(" {}\n", own.beside) };
            self.put_in_value(own, item, path);
        }
        items.set_trailing_comma(true);
        items.set_trailing(gap);
    }

    /// The note of each item of a list. Those that are left over are orphans.
    fn owners<'a>(&mut self, note: &'a Note, list: &Value, path: &str) -> Vec<Option<&'a Note>> {
        let mut left: Vec<Option<&Note>> = note.inside.iter().map(Some).collect();
        let origins = pair_up(&note.identities, &identities(list));
        let owners = origins.into_iter().map(|origin| left[origin?].take()).collect();
        for orphan in left.into_iter().flatten() {
            self.take(orphan, path);
        }
        owners
    }
}
