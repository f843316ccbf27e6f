//! Tables that describe settings. One row feeds a slider, `--set`, validation and the settings list.

use super::choice::Choice;
use crate::{Error, Result};

/// The values that a setting takes. Every value travels as an `f64`: a choice as its index, a colour as `0xRRGGBB`.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Kind {
    Number(f64, f64),
    /// A number whose slider is logarithmic.
    Scale(f64, f64),
    Count(f64, f64),
    Choice(&'static [&'static str]),
    Switch,
    Colour,
}

/// One setting of the struct `S`.
pub(crate) struct Param<S> {
    pub key: &'static str,
    /// The fold of the panel that holds it; empty for the essentials, which are always on show.
    pub group: &'static str,
    pub label: &'static str,
    pub help: &'static str,
    pub kind: Kind,
    pub get: fn(&S) -> f64,
    pub set: fn(&mut S, f64),
}

/// A field type that a [`Param`] can carry.
pub(crate) trait Field: Copy {
    fn to_number(self) -> f64;
    fn from_number(number: f64) -> Self;
}

impl Field for f32 {
    /// Goes through the shortest decimal, so that 0.1 reads as 0.1 and the ends of a range stay inside it.
    fn to_number(self) -> f64 {
        self.to_string().parse().unwrap_or(f64::NAN)
    }
    fn from_number(number: f64) -> Self {
        number as Self
    }
}

impl Field for u32 {
    fn to_number(self) -> f64 {
        self.into()
    }
    fn from_number(number: f64) -> Self {
        number.round() as Self
    }
}

impl Field for bool {
    fn to_number(self) -> f64 {
        u8::from(self).into()
    }
    fn from_number(number: f64) -> Self {
        number != 0.0
    }
}

impl<T: Choice> Field for T {
    fn to_number(self) -> f64 {
        self.index() as f64
    }
    fn from_number(number: f64) -> Self {
        Self::VARIANTS[number as usize]
    }
}

/// Declares a struct together with its table. A field's doc comment is also its tooltip. Fields after `and` are
/// left out of the table.
macro_rules! settings {
    ($(#[$meta:meta])* $vis:vis struct $name:ident {
        $($(#[doc = $help:literal])+ $field:ident: $type:ty = ($group:literal, $label:literal, $kind:expr),)+
    } $(and { $($unlisted:tt)+ })?) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        $vis struct $name { $($(#[doc = $help])+ pub $field: $type,)+ $($($unlisted)+)? }

        impl $crate::base::params::Table for $name {
            const PARAMS: &'static [$crate::base::params::Param<Self>] = &[$($crate::base::params::Param {
                key: stringify!($field),
                group: $group,
                label: $label,
                help: concat!($($help),+).trim_ascii(),
                kind: { use $crate::base::params::Kind::*; $kind },
                get: |all| $crate::base::params::Field::to_number(all.$field),
                set: |all, number| all.$field = $crate::base::params::Field::from_number(number),
            }),+];
        }
    };
}

pub(crate) use settings;

impl Kind {
    /// What is allowed, in words.
    pub fn describe(self) -> String {
        match self {
            Self::Number(low, high) | Self::Scale(low, high) => format!("a number from {low} to {high}"),
            Self::Count(low, high) => format!("a whole number from {low} to {high}"),
            Self::Choice(names) => format!("one of {}", names.join(", ")),
            Self::Switch => "true or false".into(),
            Self::Colour => "a colour such as #a0c8ff".into(),
        }
    }

    fn allows(self, value: f64) -> bool {
        match self {
            Self::Number(low, high) | Self::Scale(low, high) => (low..=high).contains(&value),
            Self::Count(low, high) => (low..=high).contains(&value) && value.fract() == 0.0,
            Self::Choice(_) | Self::Switch | Self::Colour => true,
        }
    }

    fn refuse(self, key: &str, text: &str) -> Error {
        Error::invalid(format!("{key} must be {}, not `{text}`", self.describe()))
    }

    pub fn parse(self, key: &str, text: &str) -> Result<f64> {
        let word = text.trim().to_lowercase();
        let value = match self {
            Self::Choice(names) => names.iter().position(|name| *name == word).map(|index| index as f64),
            Self::Switch => match word.as_str() {
                "true" | "on" | "yes" | "1" => Some(1.0),
                "false" | "off" | "no" | "0" => Some(0.0),
                _ => None,
            },
            Self::Colour => Some(word.trim_start_matches('#'))
                .filter(|hex| hex.len() == 6 && hex.bytes().all(|digit| digit.is_ascii_hexdigit()))
                .and_then(|hex| u32::from_str_radix(hex, 16).ok())
                .map(f64::from),
            _ => word.replace('_', "").parse().ok(),
        };
        value.filter(|&value| self.allows(value)).ok_or_else(|| self.refuse(key, text))
    }

    /// The text that [`Kind::parse`] reads back.
    pub fn format(self, value: f64) -> String {
        match self {
            Self::Choice(names) => names[value as usize].into(),
            Self::Switch => (value != 0.0).to_string(),
            Self::Colour => format!("#{:06x}", value as u32),
            _ => value.to_string(),
        }
    }
}

/// A struct of settings with a table.
pub(crate) trait Table: Sized + 'static {
    const PARAMS: &'static [Param<Self>];

    /// Sets `key` from text. `None` if this table has no such key.
    fn assign(&mut self, key: &str, text: &str) -> Option<Result<()>> {
        let param = Self::PARAMS.iter().find(|param| param.key == key)?;
        Some(param.kind.parse(key, text).map(|value| (param.set)(self, value)))
    }

    fn check_ranges(&self) -> Result<()> {
        Self::PARAMS.iter().try_for_each(|param| match (param.get)(self) {
            value if param.kind.allows(value) => Ok(()),
            value => Err(param.kind.refuse(param.key, &value.to_string())),
        })
    }

    /// Each key with its value, as files hold it.
    fn values(&self) -> impl Iterator<Item = (String, serde_json::Value)> {
        Self::PARAMS.iter().map(|param| {
            let value = match (param.kind, (param.get)(self)) {
                (Kind::Number(..) | Kind::Scale(..), number) => number.into(),
                (Kind::Count(..), count) => (count as u64).into(),
                (Kind::Switch, on) => (on != 0.0).into(),
                (kind, other) => kind.format(other).into(),
            };
            (param.key.into(), value)
        })
    }

    fn keys() -> impl Iterator<Item = &'static str> {
        Self::PARAMS.iter().map(|param| param.key)
    }
}

/// The error for a key that no table has.
pub(crate) fn unknown_key<'a>(key: &str, known: impl Iterator<Item = &'a str>) -> Error {
    Error::invalid(format!("there is no setting `{key}`; the settings are {}", known.collect::<Vec<_>>().join(", ")))
}
