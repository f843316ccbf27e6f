//! What a scene may hold many of: objects and lights.

use super::keys::Keys;
use super::lamp::Lamp;
use super::traits::Traits;
use crate::mesh::Source;
use crate::{Preset, Settings};
use std::collections::HashSet;

/// Their numbers have 16 bits in a picture.
pub(crate) const MOST_OBJECTS: usize = 10_000;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Object {
    pub name: String,
    pub source: Source,
    pub traits: Traits,
    pub preset: Preset,
    /// Its masks and strokes are in its file's coordinates.
    pub growth: Settings,
    pub keys: Keys,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Light {
    pub name: String,
    pub lamp: Lamp,
    pub keys: Keys,
}

impl Object {
    /// Whether it stands and grows as the other does. Its name and its surface may differ.
    pub fn grows_like(&self, other: &Self) -> bool {
        let place = |object: &Self| {
            let Traits { frost, up, .. } = object.traits;
            (frost, up, object.traits.position(), object.traits.angles())
        };
        (&self.source, &self.growth, &self.keys, place(self))
            == (&other.source, &other.growth, &other.keys, place(other))
    }
}

/// `wanted`, or that with the least number after it that makes it differ from those `taken`, which are in lower case.
pub(super) fn free_name(wanted: &str, taken: &HashSet<String>) -> String {
    let stem = wanted.rsplit_once(' ').filter(|(_, last)| last.parse::<u32>().is_ok()).map_or(wanted, |(stem, _)| stem);
    let mut names = std::iter::once(wanted.into()).chain((2..).map(|number| format!("{stem} {number}")));
    names.find(|name: &String| !taken.contains(&name.to_lowercase())).unwrap_or_default()
}
