//! The text that a project was read from, and the values in it.

use crate::base::params::Table;
use crate::base::text::excerpt;
use crate::scene::Scene;
use crate::{Error, Result};
use serde_json::Value;
use serde_spanned::Spanned;
use std::collections::BTreeMap;
use std::str::FromStr;

pub(super) type Section = BTreeMap<String, Spanned<Value>>;

/// The text of a project, for saying which line a fault is on.
#[derive(Clone, Copy)]
pub(super) struct Text<'a>(pub &'a str);

impl Text<'_> {
    /// `at` counts bytes.
    pub fn fault(self, at: usize, cause: impl ToString) -> Error {
        Error::at_line(1 + self.0.bytes().take(at).filter(|&byte| byte == b'\n').count(), cause.to_string())
    }

    /// As `--set` would be given it. NaN and infinity are read as null.
    pub fn plain(self, value: &Spanned<Value>) -> String {
        match value.get_ref() {
            Value::String(text) => text.clone(),
            Value::Null => self.0[value.span()].into(),
            other => other.to_string(),
        }
    }

    pub fn named<T: FromStr<Err = Error>>(self, name: &Spanned<String>) -> Result<T> {
        name.get_ref().parse().map_err(|cause| self.fault(name.span().start, cause))
    }

    pub fn fill<S: Table>(self, values: &mut S, section: &Section) -> Result<()> {
        for (key, value) in section {
            let Some(assigned) = values.assign(key, &self.plain(value)) else {
                let key = excerpt(key.as_bytes());
                let advice = match Scene::table_of(&key) {
                    Some(table) => format!("it belongs under [{table}]"),
                    None => "`frostwork settings` lists the keys, and a newer Frostwork may have more".into(),
                };
                return Err(
                    self.fault(value.span().start, format!("there is no setting `{key}` in this table; {advice}"))
                );
            };
            assigned.map_err(|cause| self.fault(value.span().start, cause))?;
        }
        Ok(())
    }
}
