//! STL, as text or binary. Its normals are ignored, since exporters often leave them zero.

use super::number;
use super::{CUT_OFF, impostor};
use crate::base::text::{Lines, decode, excerpt, grouped, words};
use crate::mesh::Soup;
use crate::{Error, Progress, Result};
use glam::DVec3;

const HEADER: usize = 84;
const RECORD: usize = 50;

fn promised(bytes: &[u8]) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(80..)?.first_chunk()?) as usize)
}

/// Whether the file is exactly as long as a binary header says, which no text is by chance.
pub(super) fn is_whole_binary(bytes: &[u8]) -> bool {
    promised(bytes).is_some_and(|count| count > 0 && bytes.len() as u64 == HEADER as u64 + count as u64 * RECORD as u64)
}

pub(super) fn read(bytes: &[u8], progress: &Progress) -> Result<Soup> {
    let text = decode(bytes);
    let has_facets = words(&text[..text.len().min(4096)])
        .any(|word| word.eq_ignore_ascii_case(b"facet") || word.eq_ignore_ascii_case(b"endsolid"));
    if impostor::is_binary(&text) || (!has_facets && bytes.contains(&0)) {
        binary(bytes, progress)
    } else {
        lines(&text, progress)
    }
}

pub(super) fn binary(bytes: &[u8], progress: &Progress) -> Result<Soup> {
    let promised = promised(bytes).ok_or_else(|| Error::invalid(format!("the STL header is incomplete; {CUT_OFF}")))?;
    let records = bytes[HEADER..].as_chunks::<RECORD>().0;
    if promised > records.len() {
        return Err(Error::invalid(format!(
            "the header promises {} triangles, and the file holds {}; {CUT_OFF}",
            grouped(promised),
            grouped(records.len())
        )));
    }
    // Programs that stream their output may never go back to fill in the count.
    let records = if promised == 0 { records } else { &records[..promised] };
    Soup::check_count(records.len() as u64)?;
    let mut soup = Soup { is_unindexed: true, ..Soup::default() };
    for (record, first) in records.iter().zip((0u32..).step_by(3)) {
        let number = |index: usize| f64::from(f32::from_le_bytes(record.as_chunks().0[index]));
        soup.positions.extend([3, 6, 9].map(|start| DVec3::new(number(start), number(start + 1), number(start + 2))));
        soup.add_plain(&[first, first + 1, first + 2])?;
        if first.is_multiple_of(1 << 16) {
            progress.report(first as f32 / 3.0 / records.len() as f32)?;
        }
    }
    Ok(soup)
}

fn lines(text: &[u8], progress: &Progress) -> Result<Soup> {
    let (mut soup, mut corners) = (Soup { is_unindexed: true, ..Soup::default() }, Vec::new());
    let (mut lines, mut last) = (Lines::new(text), 0);
    while let Some((number, line)) = lines.next() {
        last = number;
        let mut rest = words(line);
        while let Some(word) = rest.next() {
            let is = |keyword: &str| word.eq_ignore_ascii_case(keyword.as_bytes());
            if is("solid") || is("endsolid") {
                // The name may be any words at all, unless the whole file is on this line.
                if line.len() < 256 {
                    break;
                }
            } else if is("vertex") {
                let fields: Vec<&[u8]> = rest.by_ref().take(3).collect();
                let advice = if lines.rest.is_empty() { CUT_OFF } else { "export the mesh again" };
                let read = <[&[u8]; 3]>::try_from(fields)
                    .ok()
                    .and_then(|[x, y, z]| Some([number::word(x)?, number::word(y)?, number::word(z)?]));
                let read =
                    read.ok_or_else(|| Error::at_line(number, format!("a vertex needs three numbers; {advice}")))?;
                corners.push(soup.positions.len() as u32);
                soup.positions.push(read.into());
            } else if is("endloop") || (is("endfacet") && !corners.is_empty()) {
                soup.add_plain(&corners)?;
                corners.clear();
            }
        }
        if number.is_multiple_of(1 << 16) {
            progress.report(1.0 - lines.rest.len() as f32 / text.len() as f32)?;
        }
    }
    if soup.positions.is_empty() {
        return Err(Error::invalid(format!(
            "no faces: it starts with `{}`, and has no `facet` with vertices",
            excerpt(text)
        )));
    }
    if !corners.is_empty() {
        return Err(Error::at_line(last, format!("the last facet is incomplete; {CUT_OFF}")));
    }
    if !words(&text[text.len().saturating_sub(512)..]).any(|word| word.to_ascii_lowercase().starts_with(b"endsolid")) {
        soup.warnings.push("there is no `endsolid`, so the file may be cut off".into());
    }
    Ok(soup)
}
