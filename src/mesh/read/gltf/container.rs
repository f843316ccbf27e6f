//! From the bytes of a glTF or GLB file to its description, as exporters really write them.

use crate::base::json::{self, end_of_string};
use crate::mesh::read::CUT_OFF;
use crate::mesh::read::encoding::{narrowed, spelt};
use crate::{Error, Result};
use serde_json::Value;
use std::borrow::Cow;

const HEADER: usize = 12;
const CHUNK_HEADER: usize = 8;
/// A chunk is padded to a multiple of this, and exporters disagree on whether its length counts the padding.
const ALIGNMENT: usize = 4;

/// The description and the buffer. A GLB's total length is not used, since it is often a little off.
pub(super) fn unpack(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    if !bytes.starts_with(b"glTF") {
        return Ok((bytes, None));
    }
    let number = |at: usize| bytes.get(at..)?.first_chunk().map(|four| u32::from_le_bytes(*four) as usize);
    if number(4).is_some_and(|version| version != 2) {
        return Err(Error::invalid("only glTF version 2 is read; export it again as glTF 2"));
    }
    let chunk = |at: usize| {
        let length = number(at)?;
        let rest = bytes.get(at + CHUNK_HEADER..).filter(|rest| rest.len() + ALIGNMENT > length)?;
        Some(&rest[..length.min(rest.len())])
    };
    let cut_off = || Error::invalid(format!("the header promises more than the file holds; {CUT_OFF}"));
    let description = chunk(HEADER).ok_or_else(cut_off)?;
    let second = HEADER + CHUNK_HEADER + description.len();
    let is_buffer = |at: &usize| bytes.get(at + 4..).is_some_and(|kind| kind.starts_with(b"BIN"));
    let mut at = second;
    while let Some(length) = number(at) {
        if let Some(found) = (at..at + ALIGNMENT).find(is_buffer) {
            return Ok((description, Some(chunk(found).ok_or_else(cut_off)?)));
        }
        at += CHUNK_HEADER + length;
    }
    Ok((description, chunk(second)))
}

/// The description, and the text that it was parsed from, which has the file's own lines.
pub(super) fn parse<'a>(bytes: &'a [u8], warnings: &mut Vec<String>) -> Result<(Value, Cow<'a, [u8]>)> {
    let mut text = narrowed(bytes);
    if let Cow::Owned(mended) = spelt(&text, warnings) {
        text = mended.into_bytes().into();
    }
    let description: Value = match serde_json::from_slice(&text) {
        Ok(description) => description,
        Err(_) => {
            text = with_odd_numbers_quoted(&text).into();
            serde_json::from_slice(&text).map_err(|error| json::syntax_fault(&error, &text))?
        }
    };
    let version = &description["asset"]["version"];
    if !version.to_string().trim_matches('"').starts_with('2') {
        return Err(Error::invalid("not glTF version 2, which alone is read; export it again as glTF 2"));
    }
    Ok((description, text))
}

/// JSON has no NaN or infinity, and exporters write them anyway. As text they parse, and are a fault only where they are used.
fn with_odd_numbers_quoted(text: &[u8]) -> Vec<u8> {
    let mut quoted = Vec::with_capacity(text.len());
    let mut start = 0;
    while let Some(&byte) = text.get(start) {
        let is_between = |byte: &u8| *byte <= b' ' || b"{}[],:\"".contains(byte);
        let end = match byte {
            b'"' => end_of_string(text, start),
            _ if is_between(&byte) => start + 1,
            _ => text[start..].iter().position(is_between).map_or(text.len(), |length| start + length),
        };
        let word = &text[start..end];
        if !is_between(&byte) && is_odd_number(word) {
            quoted.extend([b"\"", word, b"\""].concat());
        } else {
            // Padding in the middle of the text.
            quoted.extend(word.iter().map(|&byte| if byte == 0 { b' ' } else { byte }));
        }
        start = end;
    }
    quoted
}

fn is_odd_number(word: &[u8]) -> bool {
    let word = String::from_utf8_lossy(word).to_lowercase();
    ["nan", "inf", "#ind"].iter().any(|spelling| word.contains(spelling)) || word.parse().is_ok_and(f64::is_infinite)
}
