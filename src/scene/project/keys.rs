//! The `[[keys]]` of a project.

use super::text::{Section, Text};
use crate::Result;
use crate::base::params::Kind;
use crate::base::text::excerpt;
use crate::scene::keys::{Channel, Ease, Key, Keys};
use crate::scene::{LAST_FRAME, Scene};
use serde_spanned::Spanned;
use std::collections::BTreeMap;

pub(super) fn read(text: Text, tables: &[Spanned<Section>]) -> Result<Keys> {
    let mut keys = Keys::default();
    for table in tables {
        let values = table.get_ref();
        let number = |key: &str, kind: Kind| {
            let value =
                values.get(key).ok_or_else(|| text.fault(table.span().start, format!("a key needs a `{key}`")))?;
            kind.parse(key, &text.plain(value)).map_err(|cause| text.fault(value.span().start, cause))
        };
        let frame = number("frame", Kind::Count(0.0, LAST_FRAME))? as u32;
        let ease = if values.contains_key("ease") {
            Ease::ALL[number("ease", Kind::Choice(Ease::NAMES))? as usize]
        } else {
            Ease::Smooth
        };
        for (name, value) in values.iter().filter(|(name, _)| !["frame", "ease"].contains(&name.as_str())) {
            let at = value.span().start;
            let Some(channel) = Channel::named(name) else {
                let why = if Scene::table_of(name).is_some() { "cannot be keyed" } else { "is not a setting" };
                let advice = "a key takes `progress`, `time`, and the numbers of [look] and [view]";
                return Err(text.fault(at, format!("`{}` {why}; {advice}", excerpt(name.as_bytes()))));
            };
            if keys.insert(channel.key, frame, Key { value: number(name, channel.kind)?, ease }).is_some() {
                return Err(text.fault(at, format!("`{name}` has two keys on frame {frame}")));
            }
        }
    }
    Ok(keys)
}

/// A table for each frame and ease.
pub(super) fn write(keys: &Keys) -> String {
    let mut tables: BTreeMap<(u32, &str), String> = BTreeMap::new();
    for (channel, frame, key) in keys.iter() {
        *tables.entry((frame, key.ease.name())).or_default() += &format!("{channel} = {:?}\n", key.value);
    }
    let table = |((frame, ease), values): (&(u32, &str), &String)| {
        format!("\n[[keys]]\nframe = {frame}\nease = \"{ease}\"\n{values}")
    };
    tables.iter().map(table).collect()
}
