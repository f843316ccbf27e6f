//! Values of a glTF's description, read one at a time, with messages that name the key and the line of each fault.

use crate::base::json::{LARGEST_NUMBER, end_of_string};
use crate::base::text::{Lines, excerpt};
use crate::{Error, Result};
use glam::DVec3;
use serde_json::Value;

/// A JSON value, with the path that leads to it.
#[derive(Clone)]
pub(super) struct Field<'a> {
    value: &'a Value,
    path: String,
}

impl<'a> Field<'a> {
    pub fn root(value: &'a Value) -> Self {
        Self { value, path: String::new() }
    }

    pub fn value(&self) -> &'a Value {
        self.value
    }

    /// An error about this value.
    pub fn fault(&self, cause: impl std::fmt::Display) -> Error {
        Error::invalid(if self.path.is_empty() { cause.to_string() } else { format!("{}: {cause}", self.path) })
    }

    fn expected(&self, what: &str) -> Error {
        self.fault(format!("expected {what}, not {}", excerpt(self.value.to_string().as_bytes())))
    }

    fn child(&self, key: &str, value: &'a Value) -> Self {
        Self { value, path: if self.path.is_empty() { key.into() } else { format!("{}.{key}", self.path) } }
    }

    /// A member that may be absent or null.
    pub fn find(&self, key: &str) -> Option<Self> {
        self.value.get(key).filter(|value| !value.is_null()).map(|value| self.child(key, value))
    }

    pub fn get(&self, key: &str) -> Result<Self> {
        self.find(key).ok_or_else(|| {
            if self.value.is_object() { self.fault(format!("`{key}` is missing")) } else { self.expected("an object") }
        })
    }

    /// Reads a member if it is there.
    pub fn optional<T>(&self, key: &str, read: impl FnOnce(&Self) -> Result<T>) -> Result<Option<T>> {
        self.find(key).as_ref().map(read).transpose()
    }

    /// How many items the list under `key` has. None if there is no such list.
    pub fn count(&self, key: &str) -> usize {
        self.value[key].as_array().map_or(0, Vec::len)
    }

    /// One item of the list under `key`, which is null if there is none.
    pub fn item(&self, key: &str, index: usize) -> Self {
        let list = self.child(key, &self.value[key]);
        Self { value: &list.value[index], path: format!("{}[{index}]", list.path) }
    }

    /// Each item of the list under `key`, if there is one.
    pub fn items<'b>(&'b self, key: &'b str) -> impl ExactSizeIterator<Item = Self> + DoubleEndedIterator + 'b {
        (0..self.count(key)).map(move |index| self.item(key, index))
    }

    /// Reads each item of a list of at most `most`.
    pub fn list<T>(&self, most: usize, mut read: impl FnMut(&Self) -> Result<T>) -> Result<Vec<T>> {
        let items = self.value.as_array().ok_or_else(|| self.expected("a list"))?;
        if items.len() > most {
            return Err(self.fault(format!("{} items is over the limit of {most}", items.len())));
        }
        items
            .iter()
            .enumerate()
            .map(|(index, value)| read(&Self { value, path: format!("{}[{index}]", self.path) }))
            .collect()
    }

    pub fn number(&self) -> Result<f64> {
        self.value
            .as_f64()
            .filter(|number| number.abs() <= LARGEST_NUMBER)
            .ok_or_else(|| self.expected("a number within ±1e30"))
    }

    /// It may be written as `3.0`.
    pub fn whole(&self) -> Result<u64> {
        let number = self.value.as_f64().filter(|number| *number >= 0.0 && number.fract() == 0.0);
        number.map(|number| number as u64).ok_or_else(|| self.expected("a whole number, 0 or more"))
    }

    /// A place in a list of `count`.
    pub fn index(&self, count: usize) -> Result<usize> {
        match self.whole()? {
            index if index < count as u64 => Ok(index as usize),
            index => Err(self.fault(format!("index {index} is out of range, with {count} to choose from"))),
        }
    }

    pub fn numbers<const N: usize>(&self) -> Result<[f64; N]> {
        let wrong = || self.expected(&format!("a list of {N} numbers"));
        if self.value.as_array().map(Vec::len) != Some(N) {
            return Err(wrong());
        }
        self.list(N, Self::number)?.try_into().map_err(|_| wrong())
    }

    pub fn point3(&self) -> Result<DVec3> {
        self.numbers().map(DVec3::from)
    }

    pub fn text(&self) -> Result<&'a str> {
        self.value.as_str().ok_or_else(|| self.expected("text in quotes"))
    }

    /// One of `all`, by the name at the same place in `names`.
    pub fn one_of<T: Copy>(&self, names: &[&str], all: &[T]) -> Result<T> {
        let index =
            names.iter().position(|name| self.value.as_str().is_some_and(|text| text.eq_ignore_ascii_case(name)));
        index.map(|index| all[index]).ok_or_else(|| self.expected(&format!("one of {}", names.join(", "))))
    }
}

/// Adds the line to an error that a [`Field`] of this text gave. That takes a search, so it is done only for one that is shown.
pub(super) fn with_line(error: Error, text: &[u8]) -> Error {
    let Error::Invalid(cause) = &error else { return error };
    match cause.split_once(": ").and_then(|(path, _)| offset_of(path, text)) {
        Some(offset) => Error::at_line(Lines::new(&text[..=offset]).count(), cause),
        None => error,
    }
}

/// Where the value at a path such as `nodes[3].scale` starts, in a text that is valid JSON.
fn offset_of(wanted: &str, text: &[u8]) -> Option<usize> {
    /// An object or a list that is open, with the length of its own path.
    enum Open {
        Object(usize),
        List(usize, usize),
    }
    let mut open = Vec::new();
    let mut path = String::new();
    let mut is_at_key = false;
    let mut next = 0;
    while let Some(&byte) = text.get(next) {
        let start = next;
        next = if byte == b'"' { end_of_string(text, start) } else { start + 1 };
        match byte {
            b':' | ..=b' ' => continue,
            b'}' | b']' => drop(open.pop()),
            b',' => match open.last_mut()? {
                Open::Object(_) => is_at_key = true,
                Open::List(length, index) => {
                    *index += 1;
                    path.truncate(*length);
                    path += &format!("[{index}]");
                }
            },
            b'"' if std::mem::take(&mut is_at_key) => {
                let Open::Object(length) = *open.last()? else { continue };
                path.truncate(length);
                path += if length > 0 { "." } else { "" };
                path += &String::from_utf8_lossy(text.get(start + 1..next - 1)?);
            }
            _ if path == wanted => return Some(start),
            b'{' => {
                open.push(Open::Object(path.len()));
                is_at_key = true;
            }
            b'[' => {
                open.push(Open::List(path.len(), 0));
                path += "[0]";
            }
            _ => {}
        }
        is_at_key &= byte != b'}';
    }
    None
}
