//! The `[[keys]]` of a project.

use super::text::{Section, Text};
use crate::Result;
use crate::base::params::{Kind, three_parts};
use crate::base::text::excerpt;
use crate::scene::keys::{Channel, Ease, Key, Keys};
use crate::scene::{LAST_FRAME, Owner, Scene};
use serde_spanned::Spanned;
use std::collections::BTreeMap;

pub(super) fn read(text: Text, owner: Owner, tables: &[Spanned<Section>]) -> Result<Keys> {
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
            let whole = text.plain(value);
            let parts: Vec<(&str, &str)> = match Scene::channels_of(name) {
                Some(channels) => channels
                    .into_iter()
                    .zip(three_parts(name, &whole).map_err(|cause| text.fault(at, cause))?)
                    .collect(),
                None => vec![(name, &whole)],
            };
            for (key, part) in parts {
                let channel = Channel::named(owner, key).ok_or_else(|| text.fault(at, refusal(owner, name)))?;
                let value = channel.kind.parse(key, part).map_err(|cause| text.fault(at, cause))?;
                if keys.insert(channel.key, frame, Key { value, ease }).is_some() {
                    return Err(text.fault(at, format!("`{key}` has two keys on frame {frame}")));
                }
            }
        }
    }
    Ok(keys)
}

fn refusal(owner: Owner, name: &str) -> String {
    let is_known = Scene::table_of(name).is_some() || Scene::channels_of(name).is_some();
    let why = if is_known || owner != Owner::Scene { "cannot be keyed" } else { "is not a setting" };
    let advice = match owner {
        Owner::Scene => {
            "a key takes `progress`, `time`, the amounts of deposits, and the numbers and colours of [look] and [view]"
        }
        Owner::Object(_) => "an object's key takes `position`, `rotation`, `surface_color` and the amounts of deposits",
        Owner::Light(_) => "a light's key takes `position`, `target`, `color` and its numbers",
    };
    format!("`{}` {why}; {advice}", excerpt(name.as_bytes()))
}

/// A table for each frame and ease. `within` is what comes before `keys` in its header.
pub(super) fn write(keys: &Keys, owner: Owner, within: &str) -> String {
    let mut tables: BTreeMap<(u32, &str), String> = BTreeMap::new();
    for (channel, frame, key) in keys.iter() {
        let value = match Channel::named(owner, channel) {
            Some(Channel { kind: Kind::Colour, .. }) => format!("\"{}\"", Kind::Colour.format(key.value)),
            _ => format!("{:?}", key.value),
        };
        *tables.entry((frame, key.ease.name())).or_default() += &format!("{channel} = {value}\n");
    }
    let table = |((frame, ease), values): (&(u32, &str), &String)| {
        format!("\n[[{within}keys]]\nframe = {frame}\nease = \"{ease}\"\n{values}")
    };
    tables.iter().map(table).collect()
}
