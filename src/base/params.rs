//! Tables that describe settings. One row feeds a slider, `--set`, validation and the settings list.

use super::choice::Choice;
use super::files;
use crate::{Error, Result};
use std::path::Path;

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
    /// Any one line of text, such as a name from the model.
    Text,
    /// Text, not a number: one of the names, or the path of a file with one of the extensions.
    File {
        names: &'static [&'static str],
        extensions: &'static [&'static str],
    },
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
    /// In place of `get` and `set`, for [`Kind::Text`] and [`Kind::File`].
    pub text: fn(&S) -> &str,
    pub set_text: fn(&mut S, &str),
}

/// A new value for the setting of this key.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Change {
    Number(&'static str, f64),
    Text(&'static str, String),
}

impl Change {
    pub fn key(&self) -> &'static str {
        let (Self::Number(key, _) | Self::Text(key, _)) = self;
        key
    }

    /// A table that has no such key is left as it is.
    pub fn apply_to<S: Table>(&self, values: &mut S) {
        let Some(param) = S::param(self.key()) else { return };
        match self {
            Self::Number(_, number) => (param.set)(values, *number),
            Self::Text(_, text) => (param.set_text)(values, text),
        }
    }
}

/// A field type that a [`Param`] can carry.
pub(crate) trait Field {
    fn to_number(&self) -> f64;
    fn from_number(number: f64) -> Self;

    fn text(&self) -> &str {
        ""
    }

    fn set_text(&mut self, _: &str) {}
}

impl Field for String {
    fn to_number(&self) -> f64 {
        0.0
    }
    fn from_number(_: f64) -> Self {
        Self::new()
    }
    fn text(&self) -> &str {
        self
    }
    fn set_text(&mut self, text: &str) {
        text.clone_into(self);
    }
}

impl Field for f32 {
    /// Goes through the shortest decimal, so that 0.1 reads as 0.1 and the ends of a range stay inside it.
    fn to_number(&self) -> f64 {
        self.to_string().parse().unwrap_or(f64::NAN)
    }
    fn from_number(number: f64) -> Self {
        number as Self
    }
}

impl Field for f64 {
    fn to_number(&self) -> f64 {
        *self
    }

    fn from_number(number: f64) -> Self {
        number
    }
}

impl Field for u32 {
    fn to_number(&self) -> f64 {
        (*self).into()
    }
    fn from_number(number: f64) -> Self {
        number.round() as Self
    }
}

impl Field for bool {
    fn to_number(&self) -> f64 {
        u8::from(*self).into()
    }
    fn from_number(number: f64) -> Self {
        number != 0.0
    }
}

impl<T: Choice> Field for T {
    fn to_number(&self) -> f64 {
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
                kind: { #[allow(unused_imports, reason = "a kind may be a constant")] use $crate::base::params::Kind::*; $kind },
                get: |all| $crate::base::params::Field::to_number(&all.$field),
                text: |all| $crate::base::params::Field::text(&all.$field),
                set_text: |all, text| $crate::base::params::Field::set_text(&mut all.$field, text),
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
            Self::Text => "text".into(),
            Self::File { names, extensions } => format!("{}, or a .{} file", names.join(", "), extensions.join(", .")),
        }
    }

    fn allows(self, value: f64) -> bool {
        match self {
            Self::Number(low, high) | Self::Scale(low, high) => (low..=high).contains(&value),
            Self::Count(low, high) => (low..=high).contains(&value) && value.fract() == 0.0,
            Self::Choice(_) | Self::Switch | Self::Colour | Self::Text | Self::File { .. } => true,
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

impl<S> Param<S> {
    pub fn assign(&self, values: &mut S, text: &str) -> Result<()> {
        if let Kind::Text = self.kind {
            (self.set_text)(values, text);
            return Ok(());
        }
        let Kind::File { names, extensions } = self.kind else {
            (self.set)(values, self.kind.parse(self.key, text)?);
            return Ok(());
        };
        if let Some(name) = names.iter().find(|name| name.eq_ignore_ascii_case(text.trim())) {
            (self.set_text)(values, name);
        } else if extensions.contains(&files::extension(Path::new(text)).as_str()) {
            (self.set_text)(values, text);
        } else {
            return Err(self.kind.refuse(self.key, text));
        }
        Ok(())
    }

    /// The text that [`Param::assign`] reads back.
    pub fn show(&self, values: &S) -> String {
        match self.kind {
            Kind::Text | Kind::File { .. } => (self.text)(values).into(),
            kind => kind.format((self.get)(values)),
        }
    }

    /// The file that it names, if it does.
    pub fn file<'a>(&self, values: &'a S) -> Option<&'a Path> {
        let Kind::File { names, .. } = self.kind else { return None };
        Some((self.text)(values)).filter(|text| !names.contains(text)).map(Path::new)
    }
}

/// A struct of settings with a table.
pub(crate) trait Table: Sized + 'static {
    const PARAMS: &'static [Param<Self>];

    fn param(key: &str) -> Option<&'static Param<Self>> {
        Self::PARAMS.iter().find(|param| param.key == key)
    }

    /// Sets `key` from text. `None` if this table has no such key.
    fn assign(&mut self, key: &str, text: &str) -> Option<Result<()>> {
        Some(Self::param(key)?.assign(self, text))
    }

    /// The same, where `key` may also stand for three, as `position` does for `position_x` and the others.
    fn assign_any(&mut self, key: &str, text: &str) -> Option<Result<()>> {
        let Some(keys) = Self::triple(key) else { return self.assign(key, text) };
        let assign = |parts: [&str; 3]| keys.iter().zip(parts).try_for_each(|(param, part)| param.assign(self, part));
        Some(three_parts(key, text).and_then(assign))
    }

    /// The settings along X, Y and Z that have this stem.
    fn triple(stem: &str) -> Option<[&'static Param<Self>; 3]> {
        let [x, y, z] = ["x", "y", "z"].map(|axis| Self::param(&format!("{stem}_{axis}")));
        Some([x?, y?, z?])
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
                _ => param.show(self).into(),
            };
            (param.key.into(), value)
        })
    }

    fn keys() -> impl Iterator<Item = &'static str> {
        Self::PARAMS.iter().map(|param| param.key)
    }
}

/// Of `[1, 2, 3]`, with or without its brackets.
pub(crate) fn three_parts<'a>(key: &str, text: &'a str) -> Result<[&'a str; 3]> {
    let parts: Vec<&str> = text.trim().trim_start_matches('[').trim_end_matches(']').split(',').collect();
    parts
        .try_into()
        .map_err(|_| Error::invalid(format!("{key} must be three numbers, such as [0.1, 0, 0], not `{text}`")))
}

/// The error for a key that no table has.
pub(crate) fn unknown_key<'a>(key: &str, known: impl Iterator<Item = &'a str>) -> Error {
    Error::invalid(format!("there is no setting `{key}`; the settings are {}", known.collect::<Vec<_>>().join(", ")))
}
