//! From a parsed project to its comments.

use super::identity::identities;
use super::{Comments, Note};
use crate::scene::project::FIRST_LINES;
use toml_edit::{Document, Item, RawString, Table, Value};

impl Comments {
    pub fn of(document: &Document<&str>) -> Self {
        let source = Source(document.raw());
        let mut root = source.table(document.as_table());
        // Nothing may follow the closing hash, or a file that was cut there would pass for whole.
        let above = lines(source.at(Some(document.trailing())));
        let closing = Note { key: "frost".into(), above, ..Note::default() };
        for frost in root.inside.iter_mut().filter(|note| note.key == "frost") {
            for note in &mut frost.inside {
                note.above += &lines(&std::mem::take(&mut note.beside));
            }
        }
        root.inside.extend(Some(closing).filter(|closing| !closing.is_empty()));
        Self(root.into())
    }
}

/// The lines of a gap, from its first comment on.
fn lines(gap: &str) -> String {
    let whole = gap.trim_end_matches([' ', '\t']).lines().map(str::trim).filter(|line| !FIRST_LINES.contains(line));
    whole.skip_while(|line| line.is_empty()).map(|line| format!("{line}\n")).collect()
}

#[derive(Clone, Copy)]
struct Source<'a>(&'a str);

impl<'a> Source<'a> {
    fn at(self, gap: Option<&RawString>) -> &'a str {
        gap.and_then(RawString::span).map_or("", |span| &self.0[span])
    }

    fn table(self, table: &Table) -> Note {
        let mut inside = Vec::new();
        for (key, item) in table {
            let mut note = match item {
                Item::Table(table) => self.table(table),
                Item::ArrayOfTables(tables) => {
                    let mut note = holding(tables.iter().map(|table| self.table(table)).collect());
                    if !note.is_empty() {
                        note.identities = identities(&tables.clone().into_array().into());
                    }
                    note
                }
                Item::Value(value) => {
                    let mut note = self.value(value);
                    let before = table.key(key).and_then(|key| key.leaf_decor().prefix());
                    note.above.insert_str(0, &lines(self.at(before)));
                    note.beside = self.at(value.decor().suffix()).trim().into();
                    note
                }
                Item::None => continue,
            };
            note.key = key.into();
            inside.push(note);
        }
        let [above, beside] = [table.decor().prefix(), table.decor().suffix()].map(|gap| self.at(gap));
        Note { above: lines(above), beside: beside.trim().into(), ..holding(inside) }
    }

    /// The comments between a value's brackets.
    fn value(self, value: &Value) -> Note {
        let (members, end): (Vec<_>, _) = match value {
            Value::Array(items) => {
                (items.iter().map(|item| ("", item.decor().prefix(), item)).collect(), items.trailing())
            }
            Value::InlineTable(table) => {
                let before = |key| table.key(key).and_then(|key| key.leaf_decor().prefix());
                (table.iter().map(|(key, value)| (key, before(key), value)).collect(), table.trailing())
            }
            _ => return Note::default(),
        };
        // The first line of a gap ends the member before it, on either side of the comma.
        let mut gaps = vec![String::new()];
        let mut inside = Vec::new();
        for (key, before, member) in members {
            gaps[inside.len()] += self.at(before);
            gaps.push(self.at(member.decor().suffix()).into());
            inside.push(Note { key: key.into(), ..self.value(member) });
        }
        gaps[inside.len()] += self.at(Some(end));
        let gaps: Vec<(&str, &str)> = gaps.iter().map(|gap| gap.split_once('\n').unwrap_or_default()).collect();
        for (index, note) in inside.iter_mut().enumerate() {
            note.above.insert_str(0, &lines(gaps[index].1));
            note.beside = gaps[index + 1].0.trim().into();
        }
        let mut note = Note { above: lines(gaps[0].0) + &lines(gaps[inside.len()].1), ..holding(inside) };
        if !note.inside.is_empty() {
            note.identities = identities(value);
        }
        note
    }
}

fn holding(inside: Vec<Note>) -> Note {
    if inside.iter().all(Note::is_empty) { Note::default() } else { Note { inside, ..Note::default() } }
}
