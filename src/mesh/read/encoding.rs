//! The bytes of a mesh that is written as text. Its geometry is ASCII in every code page, so none refuses it.
//!
//! Saved projects name meshes, and their parts in `only` and `except`. So which files open, and how each name is spelt,
//! cannot change.

use crate::base::text::{excerpt, without_utf16};
use encoding_rs::{UTF_16BE, UTF_16LE};
use std::borrow::Cow;

const NOT_UTF8: &str = "is not UTF-8, and is read as Latin-1; if it looks wrong, save the file that holds it as UTF-8";

/// With a byte for each ASCII character. Every format starts with one, which shows UTF-16 even without its mark.
pub(super) fn narrowed(bytes: &[u8]) -> Cow<'_, [u8]> {
    let text = match bytes {
        [1..=255, 0, ..] => UTF_16LE.decode(bytes).0.into_owned().into_bytes().into(),
        [0, 1..=255, ..] => UTF_16BE.decode(bytes).0.into_owned().into_bytes().into(),
        _ => without_utf16(bytes),
    };
    match text {
        Cow::Borrowed(text) => unpadded(text).into(),
        Cow::Owned(text) => unpadded(&text).to_vec().into(),
    }
}

/// Without the NULs or the Ctrl+Z that some exporters end a file with.
pub(super) fn unpadded(text: &[u8]) -> &[u8] {
    &text[..text.iter().rposition(|byte| !matches!(byte, 0 | 0x1a)).map_or(0, |last| last + 1)]
}

/// A name, a path, or JSON that holds some. A byte that is not UTF-8 becomes the character of its own number, so none is
/// lost, and the first name that has one gets a warning.
pub(super) fn spelt<'a>(bytes: &'a [u8], warnings: &mut Vec<String>) -> Cow<'a, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.into();
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().iter().map(|&byte| char::from(byte)));
    }
    if !warnings.iter().any(|warning| warning.ends_with(NOT_UTF8)) {
        let mut names = text.split('"').zip(bytes.split(|&byte| byte == b'"'));
        let first = names.find(|(name, bytes)| name.as_bytes() != *bytes).unwrap_or_default().0;
        warnings.push(format!("`{}` {NOT_UTF8}", excerpt(first.as_bytes())));
    }
    text.into()
}
