//! Text files as editors and exporters really save them.

use std::borrow::Cow;

/// Turns UTF-16 of either order into UTF-8, and drops a byte order mark and closing NUL or Ctrl+Z bytes. Other
/// encodings pass unchanged: they agree with ASCII on everything but names and comments.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, [u8]> {
    let head = &bytes[..bytes.len().min(512)];
    let zeros = |parity: usize| head.iter().skip(parity).step_by(2).filter(|&&byte| byte == 0).count();
    let mostly_zero = |parity: usize| zeros(parity) * 4 > head.len() && zeros(1 - parity) * 32 < head.len();
    let unit: fn([u8; 2]) -> u16 = match bytes {
        [0xff, 0xfe, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] => u16::from_be_bytes,
        _ if mostly_zero(1) => u16::from_le_bytes,
        _ if mostly_zero(0) => u16::from_be_bytes,
        _ => return Cow::Borrowed(trim(bytes)),
    };
    let units = bytes.as_chunks().0.iter().copied().map(unit);
    let text: String = char::decode_utf16(units).map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)).collect();
    Cow::Owned(trim(text.as_bytes()).to_vec())
}

pub(crate) fn trim(text: &[u8]) -> &[u8] {
    let text = text.strip_prefix(BOM).unwrap_or(text);
    &text[..text.iter().rposition(|byte| !matches!(byte, 0 | 0x1a)).map_or(0, |last| last + 1)]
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

/// UTF-8 where it is valid. Any other byte is taken as Latin-1, which is what most such names are in.
pub(crate) fn readable(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.into();
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().iter().map(|&byte| char::from(byte)));
    }
    text.into()
}
