//! Queries and rooms as serde reads them, with each fault named by its line and its key.

use crate::base::json::{self, LARGEST_NUMBER};
use crate::base::text::excerpt;
use crate::geometry::planar::Region;
use crate::{Error, Result};
use glam::{DVec2, DVec3};
use serde::de::{Deserialize, DeserializeOwned, Deserializer, Error as _, IgnoredAny, MapAccess, Visitor};
use std::collections::HashSet;

const MOST_POINTS: usize = 100_000;

/// serde's words for kinds of value, and ours.
const WORDS: [(&str, &str); 7] = [
    ("f64", "a number"),
    ("a boolean", "true or false"),
    ("a string", "text in quotes"),
    ("a sequence", "a list"),
    ("sequence", "a list"),
    ("a map", "an object"),
    ("map", "an object"),
];

pub(super) fn parse<T: DeserializeOwned>(text: &str) -> Result<T> {
    let mut reader = serde_json::Deserializer::from_str(text);
    let read = serde_path_to_error::deserialize(&mut reader).map_err(|error| {
        if !error.inner().is_data() {
            return json::syntax_fault(error.inner(), text.as_bytes());
        }
        let cause = reworded(&json::cause(error.inner()));
        let key = excerpt(error.path().to_string().as_bytes());
        Error::at_line(error.inner().line().max(1), if key == "." { cause } else { format!("{key}: {cause}") })
    })?;
    reader.end().map_err(|error| json::syntax_fault(&error, text.as_bytes()))?;
    Ok(read)
}

fn reworded(cause: &str) -> String {
    let ours = |words: &str| WORDS.iter().find(|pair| pair.0 == words).map(|pair| pair.1);
    let (fault, wanted) = cause.rsplit_once(", expected ").unwrap_or((cause, ""));
    if let Some(found) = fault.strip_prefix("invalid type: ") {
        let value = found.split('`').nth(1).filter(|_| found.ends_with('`')).or(found.strip_prefix("string "));
        let found = excerpt(value.or(ours(found)).unwrap_or(found).as_bytes());
        format!("expected {}, not {found}", ours(wanted).unwrap_or(wanted))
    } else if fault.starts_with("unknown field ") {
        format!("unknown key; expected {wanted}")
    } else if let Some(key) = fault.strip_prefix("missing field ") {
        format!("{key} is missing")
    } else if let Some(key) = fault.strip_prefix("duplicate field ") {
        format!("{key} is given twice")
    } else {
        cause.into()
    }
}

/// Declares structs that are read from objects with these keys and no others. A bare derive would also take a list of
/// their values, and so read a box's two corners as its centre and size.
macro_rules! objects {
    ($($vis:vis struct $name:ident { $($fields:tt)* })+) => {$(
        #[derive(serde::Deserialize)]
        #[serde(deny_unknown_fields, remote = "Self")]
        $vis struct $name { $($fields)* }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> std::result::Result<Self, D::Error> {
                struct Members;
                impl<'de> serde::de::Visitor<'de> for Members {
                    type Value = $name;

                    fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
                        out.write_str("an object")
                    }

                    fn visit_map<M: serde::de::MapAccess<'de>>(self, map: M) -> std::result::Result<$name, M::Error> {
                        $name::deserialize(serde::de::value::MapAccessDeserializer::new(map))
                    }
                }
                from.deserialize_map(Members)
            }
        }
    )+};
}
pub(super) use objects;

/// An object of any keys and values, none of which is kept. A key that it has twice is a fault.
pub(super) struct DistinctKeys;

impl<'de> Deserialize<'de> for DistinctKeys {
    fn deserialize<D: Deserializer<'de>>(from: D) -> std::result::Result<Self, D::Error> {
        from.deserialize_map(Self)
    }
}

impl<'de> Visitor<'de> for DistinctKeys {
    type Value = Self;

    fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> std::result::Result<Self, M::Error> {
        let mut keys = HashSet::new();
        while let Some((key, IgnoredAny)) = map.next_entry::<String, _>()? {
            if let Some(key) = keys.replace(key) {
                return Err(M::Error::custom(format!("`{}` is given twice", excerpt(key.as_bytes()))));
            }
        }
        Ok(self)
    }
}

/// What is made from a value of a file, if that value is sound.
pub(super) trait FromJson: Sized {
    type Written: DeserializeOwned;

    fn from_json(written: Self::Written) -> Result<Self>;
}

/// It is made while its text is read, so that a fault has a place.
pub(super) struct Valid<T>(pub T);

impl<'de, T: FromJson> Deserialize<'de> for Valid<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> std::result::Result<Self, D::Error> {
        T::from_json(T::Written::deserialize(from)?).map(Self).map_err(D::Error::custom)
    }
}

/// `None` if the value is anything else.
pub(super) fn value_as<T: FromJson>(value: &serde_json::Value) -> Option<T> {
    Valid::deserialize(value).ok().map(|valid| valid.0)
}

/// Of at most `MOST` items.
pub(super) struct List<T, const MOST: usize = MOST_POINTS>(pub Vec<T>);

impl<'de, T: FromJson, const MOST: usize> Deserialize<'de> for List<T, MOST> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> std::result::Result<Self, D::Error> {
        let items = Vec::<Valid<T>>::deserialize(from)?;
        if items.len() > MOST {
            return Err(D::Error::custom(format!("{} items is over the limit of {MOST}", items.len())));
        }
        Ok(Self(items.into_iter().map(|item| item.0).collect()))
    }
}

/// The items of a list that may be left out.
pub(super) fn items<T, const MOST: usize>(list: Option<List<T, MOST>>) -> Vec<T> {
    list.map_or(Vec::new(), |list| list.0)
}

pub(super) fn within(key: &str, number: f64, [low, high]: [f64; 2]) -> Result<f64> {
    if (low..=high).contains(&number) {
        return Ok(number);
    }
    Err(Error::invalid(format!("{key}: expected a number from {low} to {high}, not {number:?}")))
}

fn exactly<T, const N: usize>(items: Vec<Valid<T>>, what: &str) -> Result<[T; N]> {
    let wrong = |items: Vec<_>| Error::invalid(format!("expected a list of {N} {what}, not {}", items.len()));
    Ok(<[_; N]>::try_from(items).map_err(wrong)?.map(|item| item.0))
}

impl FromJson for f64 {
    type Written = f64;

    fn from_json(number: f64) -> Result<Self> {
        if number.abs() > LARGEST_NUMBER {
            return Err(Error::invalid(format!("expected a number within ±{LARGEST_NUMBER:e}, not {number:e}")));
        }
        Ok(number)
    }
}

impl FromJson for DVec2 {
    type Written = Vec<Valid<f64>>;

    fn from_json(numbers: Self::Written) -> Result<Self> {
        exactly(numbers, "numbers").map(Self::from_array)
    }
}

impl FromJson for DVec3 {
    type Written = Vec<Valid<f64>>;

    fn from_json(numbers: Self::Written) -> Result<Self> {
        exactly(numbers, "numbers").map(Self::from_array)
    }
}

impl<T: FromJson, const N: usize> FromJson for [T; N] {
    type Written = Vec<Valid<T>>;

    fn from_json(items: Self::Written) -> Result<Self> {
        exactly(items, "items")
    }
}

impl<T: FromJson> FromJson for Vec<T> {
    type Written = List<T>;

    fn from_json(list: List<T>) -> Result<Self> {
        Ok(list.0)
    }
}

objects! {
    pub(super) struct WrittenRegion { outer: List<DVec2>, holes: Option<List<Vec<DVec2>>> }
}

impl FromJson for Region {
    type Written = WrittenRegion;

    fn from_json(region: WrittenRegion) -> Result<Self> {
        Self::new(&region.outer.0, &items(region.holes))
    }
}
