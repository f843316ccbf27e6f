//! What every reader of JSON needs beside `serde_json`.

use crate::Error;

/// Past this, squares and products of numbers overflow.
pub(crate) const LARGEST_NUMBER: f64 = 1e30;

/// What an error says, without its place.
pub(crate) fn cause(error: &serde_json::Error) -> String {
    let said = error.to_string();
    said.rsplit_once(" at line ").map_or(&*said, |(cause, _)| cause).into()
}

/// For a text that is not JSON. It names a NaN, which JSON has no way to write.
pub(crate) fn syntax_fault(error: &serde_json::Error, text: &[u8]) -> Error {
    let line = text.split(|&byte| byte == b'\n').nth(error.line().saturating_sub(1)).unwrap_or_default();
    let near = &line[error.column().saturating_sub(3).min(line.len())..(error.column() + 3).min(line.len())];
    let near = String::from_utf8_lossy(near).to_lowercase();
    let cause = match cause(error) {
        _ if near.contains("nan") => "NaN is not a usable number".into(),
        said if near.contains("inf") || said.contains("out of range") => "an infinite number is not usable".into(),
        said => format!("not valid JSON: {said}"),
    };
    Error::at_line(error.line(), format!("{cause}, at column {}", error.column()))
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
