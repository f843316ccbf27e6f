//! Reading JSON that people wrote, with messages that name the place of each fault.

use crate::base::text::excerpt;
use crate::{Error, Result};
use glam::{DVec2, DVec3};
use serde_json::Value;

/// Past this, squares and products of numbers overflow.
const LARGEST_NUMBER: f64 = 1e30;

/// Parses JSON. An error has its line, and names a NaN, which JSON has no way to write.
pub(crate) fn parse(text: &[u8]) -> Result<Value> {
    serde_json::from_str(&String::from_utf8_lossy(text)).map_err(|error| {
        let line = text.split(|&byte| byte == b'\n').nth(error.line().saturating_sub(1)).unwrap_or_default();
        let near = String::from_utf8_lossy(
            &line[error.column().saturating_sub(3).min(line.len())..(error.column() + 3).min(line.len())],
        )
        .to_lowercase();
        let said = error.to_string();
        let cause = match said.split(" at line ").next().unwrap_or_default() {
            _ if near.contains("nan") => "NaN is not a usable number".into(),
            said if near.contains("inf") || said.contains("out of range") => "an infinite number is not usable".into(),
            said => format!("not valid JSON: {said}"),
        };
        Error::at_line(error.line(), format!("{cause}, at column {}", error.column()))
    })
}

/// Adds the line to an error that a [`Field`] of this text gave. That takes a search, so it is done only for one that is shown.
pub(crate) fn with_line(error: Error, text: &[u8]) -> Error {
    let Error::Invalid(cause) = &error else { return error };
    match cause.split_once(": ").and_then(|(path, _)| offset_of(path, text)) {
        Some(offset) => Error::at_line(crate::base::text::Lines::new(&text[..=offset]).count(), cause),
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

/// Just past the closing quote of the string that opens at `start`.
pub(crate) fn end_of_string(text: &[u8], start: usize) -> usize {
    let mut at = start + 1;
    while let Some(found) = text.get(at..).and_then(|rest| memchr::memchr2(b'"', b'\\', rest)) {
        if text[at + found] == b'"' {
            return at + found + 1;
        }
        at += found + 2;
    }
    text.len()
}

/// The number of items in the longest list of a text, which takes no memory to find. Parsed, an item takes 72 bytes.
pub(crate) fn longest_list(text: &[u8]) -> usize {
    /// Past serde_json's own limit, so that deeper text is refused anyway.
    const DEEPEST: usize = 256;
    let mut commas = [0; DEEPEST];
    let mut depth = 0;
    let mut most = 0;
    let mut is_quoted = false;
    let mut bytes = text.iter();
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => is_quoted = !is_quoted,
            b'\\' => drop(bytes.next()),
            _ if is_quoted => {}
            b'[' | b'{' => {
                depth = (depth + 1).min(DEEPEST - 1);
                commas[depth] = 0;
            }
            b']' | b'}' => depth = depth.saturating_sub(1),
            b',' => {
                commas[depth] += 1;
                most = most.max(commas[depth]);
            }
            _ => {}
        }
    }
    most + 1
}

/// A JSON value, with the path that leads to it.
#[derive(Clone)]
pub(crate) struct Field<'a> {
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

    /// The same value, under a name that the reader will know better.
    pub fn renamed(&self, path: String) -> Self {
        Self { value: self.value, path }
    }

    /// An error about this value.
    pub fn fault(&self, cause: impl std::fmt::Display) -> Error {
        Error::invalid(if self.path.is_empty() { cause.to_string() } else { format!("{}: {cause}", self.path) })
    }

    fn expected(&self, what: &str) -> Error {
        self.fault(format!("expected {what}, not {}", excerpt(self.value.to_string().as_bytes())))
    }

    /// Puts this value's path in front of an error from making something out of it.
    pub fn blame<T>(&self, made: Result<T>) -> Result<T> {
        made.map_err(|cause| self.fault(cause))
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

    pub fn members(&self) -> Result<impl Iterator<Item = (&'a str, Self)>> {
        let members = self.value.as_object().ok_or_else(|| self.expected("an object"))?;
        Ok(members.iter().map(|(key, value)| (key.as_str(), self.child(key, value))))
    }

    /// A warning for each member that is not among the words of `known`: most likely a slip of the hand.
    pub fn strangers(&self, known: &str) -> Vec<String> {
        let strange =
            self.members().into_iter().flatten().filter(|(key, _)| !known.split(' ').any(|word| word == *key));
        strange.map(|(_, member)| format!("ignored the unknown key `{}`", excerpt(member.path.as_bytes()))).collect()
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

    /// Reads a list of exactly `N`.
    pub fn fixed<T, const N: usize>(&self, what: &str, read: impl FnMut(&Self) -> Result<T>) -> Result<[T; N]> {
        let wrong = || self.expected(&format!("a list of {N} {what}"));
        if self.value.as_array().map(Vec::len) != Some(N) {
            return Err(wrong());
        }
        self.list(N, read)?.try_into().map_err(|_| wrong())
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

    pub fn within(&self, low: f64, high: f64) -> Result<f64> {
        self.number()
            .ok()
            .filter(|number| (low..=high).contains(number))
            .ok_or_else(|| self.expected(&format!("a number from {low} to {high}")))
    }

    pub fn numbers<const N: usize>(&self) -> Result<[f64; N]> {
        self.fixed("numbers", Self::number)
    }

    pub fn point2(&self) -> Result<DVec2> {
        self.numbers().map(DVec2::from)
    }

    pub fn point3(&self) -> Result<DVec3> {
        self.numbers().map(DVec3::from)
    }

    pub fn text(&self) -> Result<&'a str> {
        self.value.as_str().ok_or_else(|| self.expected("text in quotes"))
    }

    pub fn flag(&self) -> Result<bool> {
        self.value.as_bool().ok_or_else(|| self.expected("true or false"))
    }

    /// One of `all`, by the name at the same place in `names`.
    pub fn one_of<T: Copy>(&self, names: &[&str], all: &[T]) -> Result<T> {
        let index =
            names.iter().position(|name| self.value.as_str().is_some_and(|text| text.eq_ignore_ascii_case(name)));
        index.map(|index| all[index]).ok_or_else(|| self.expected(&format!("one of {}", names.join(", "))))
    }
}
