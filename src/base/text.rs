//! Text: from bytes, by lines and words, and into messages.

use crate::{Error, Result};
use encoding_rs::{Encoding, UTF_8};
use std::borrow::Cow;

/// UTF-8, or the UTF-16 that a byte order mark announces. UTF-16 without its mark would pass for UTF-8 but for its NULs.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let (text, encoding, is_malformed) = UTF_8.decode(bytes);
    let Some(at) = text.find(if is_malformed { char::REPLACEMENT_CHARACTER } else { '\0' }) else { return Ok(text) };
    let line = Lines::new(&text.as_bytes()[..=at]).count();
    Err(Error::at_line(line, format!("this is not {} text; save the file as UTF-8", encoding.name())))
}

/// For a reader that carries on past bytes that are not text: what a byte order mark announces as UTF-16 becomes UTF-8,
/// and anything else is left unchecked and uncopied.
pub(crate) fn without_utf16(bytes: &[u8]) -> Cow<'_, [u8]> {
    match Encoding::for_bom(bytes) {
        Some((encoding, _)) if encoding != UTF_8 => encoding.decode(bytes).0.into_owned().into_bytes().into(),
        _ => bytes.strip_prefix(BOM).unwrap_or(bytes).into(),
    }
}

const BOM: &[u8] = "\u{feff}".as_bytes();

/// The lines of a text with their numbers from 1, whether they end in LF, CR or CRLF.
#[derive(Clone)]
pub(crate) struct Lines<'a> {
    /// What has not been read yet.
    pub rest: &'a [u8],
    number: usize,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { rest: text, number: 0 }
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = (usize, &'a [u8]);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        if self.rest.is_empty() {
            return None;
        }
        let (line, tail) = self.rest.split_at(memchr::memchr2(b'\n', b'\r', self.rest).unwrap_or(self.rest.len()));
        self.rest = match tail {
            // CRLF converted once too often.
            [b'\r', b'\r', b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..] | [_, rest @ ..] => rest,
            [] => tail,
        };
        self.number += 1;
        // Files joined end to end have a mark at each join.
        Some((self.number, line.strip_prefix(BOM).unwrap_or(line)))
    }
}

/// The words of a line.
#[inline]
pub(crate) fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    line.split(|byte| *byte <= b' ').filter(|word| !word.is_empty())
}

/// A short, printable form of a user's text, for a message.
pub(crate) fn excerpt(text: &[u8]) -> String {
    let text = String::from_utf8_lossy(&text[..text.len().min(160)]);
    let mut shown: String = text.chars().take(40).map(|c| if c.is_control() { '?' } else { c }).collect();
    if text.chars().count() > 40 {
        shown.push('…');
    }
    shown
}

/// A count with its noun: `1 face`, `12,000 faces`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    let plural = match noun.strip_suffix("vertex") {
        _ if count == 1 => noun.into(),
        Some(adjective) => format!("{adjective}vertices"),
        None if noun.ends_with("ch") || noun.ends_with('x') => format!("{noun}es"),
        None => noun.strip_suffix("eus").map_or(format!("{noun}s"), |stem| format!("{stem}ei")),
    };
    format!("{} {plural}", grouped(count))
}

/// A whole number with commas between its thousands.
pub(crate) fn grouped(number: usize) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}

pub(crate) fn capitalised(text: &str) -> String {
    text.chars().take(1).flat_map(char::to_uppercase).chain(text.chars().skip(1)).collect()
}

/// Users' names in backquotes, for a message. A long list is cut short.
pub(crate) fn listed(names: &[String]) -> String {
    const MOST: usize = 40;
    let shown: Vec<String> = names.iter().take(MOST).map(|name| format!("`{}`", excerpt(name.as_bytes()))).collect();
    match names.len().saturating_sub(MOST) {
        0 => shown.join(", "),
        more => format!("{} and {} more", shown.join(", "), grouped(more)),
    }
}
