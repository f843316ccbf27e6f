//! Knows an item of a list again after others have been added, removed or reordered.

use std::collections::{HashMap, VecDeque};
use toml_edit::{InlineTable, Value};

/// Four descriptions of an item, from the fullest to the least that still tells it from a new one.
pub(super) type Identity = [String; 4];

/// The keys that hold where a stroke or a mask is.
const PLACES: [&str; 6] = ["at", "points", "outline", "stems", "gradient", "dabs"];

/// Of each item of a list.
pub(super) fn identities(list: &Value) -> Vec<Identity> {
    let identity = |(index, item): (usize, &Value)| match item {
        Value::InlineTable(table) => of_table(table),
        Value::Integer(_) | Value::Float(_) => std::array::from_fn(|_| index.to_string()),
        _ => std::array::from_fn(|_| spelt(item)),
    };
    list.as_array().into_iter().flatten().enumerate().map(identity).collect()
}

fn of_table(table: &InlineTable) -> Identity {
    let values = |keys: &[&str]| format!("{:?}", keys.iter().map(|key| table.get(key).map(spelt)).collect::<Vec<_>>());
    // A picture's folder is written anew when the project is saved elsewhere.
    let picture = table.get("image").and_then(|path| path.as_str()?.rsplit(['/', '\\']).next());
    let place = PLACES.iter().find_map(|&key| Some((key, table.get(key).filter(|value| value.is_array())?)));
    let what = values(&["name", "kind", "frame", "text", "vertex_color"]).to_lowercase();
    let what = format!("{what} {picture:?} {:?}", place.map(|place| place.0));
    let whole = format!("{what} {:?}", place.map(|place| spelt(place.1)));
    [
        whole.clone() + &values(&["image", "plane", "controls", "effect", "radius"]),
        whole.clone() + &values(&["plane"]),
        whole,
        format!("{what} {:?}", place.map(|place| spelt(first_point(place.1)))),
    ]
}

fn first_point(place: &Value) -> &Value {
    let inner = match place {
        Value::Array(items) => items.get(0).filter(|first| first.is_array() || first.is_inline_table()),
        Value::InlineTable(stem) => stem.get("points"),
        _ => None,
    };
    inner.map_or(place, first_point)
}

/// The same for equal values, however they were written.
fn spelt(value: &Value) -> String {
    match value {
        Value::String(text) => text.value().clone(),
        Value::Integer(number) => number.value().to_string(),
        Value::Float(number) => number.value().to_string(),
        Value::Array(items) => format!("[{}]", items.iter().map(spelt).collect::<Vec<_>>().join(" ")),
        Value::InlineTable(table) => {
            let mut members: Vec<_> = table.iter().map(|(key, value)| format!("{key} {}", spelt(value))).collect();
            members.sort_unstable();
            members.join(" ")
        }
        other => format!("{:?}", other.as_bool()),
    }
}

/// For each new item, which old one it is. Those that are alike pair up in order.
pub(super) fn pair_up(old: &[Identity], new: &[Identity]) -> Vec<Option<usize>> {
    let mut origins = vec![None; new.len()];
    let mut is_paired = vec![false; old.len()];
    for level in 0..Identity::default().len() {
        let mut waiting: HashMap<&str, VecDeque<usize>> = HashMap::new();
        for index in (0..old.len()).filter(|&index| !is_paired[index]) {
            waiting.entry(&old[index][level]).or_default().push_back(index);
        }
        for (origin, identity) in origins.iter_mut().zip(new).filter(|(origin, _)| origin.is_none()) {
            *origin = waiting.get_mut(identity[level].as_str()).and_then(VecDeque::pop_front);
            if let Some(index) = *origin {
                is_paired[index] = true;
            }
        }
    }
    origins
}
