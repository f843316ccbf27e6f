//! STL, as text or binary. Its normals are ignored, since exporters often leave them zero.

use super::encoding::narrowed;
use super::number;
use super::{CUT_OFF, sniff};
use crate::base::fingerprint::Fingerprint;
use crate::base::text::{Lines, excerpt, grouped, words};
use crate::mesh::Soup;
use crate::mesh::soup::MOST_TRIANGLES;
use crate::{Error, Progress, Result};
use glam::DVec3;

const HEADER: usize = 84;
const RECORD: usize = 50;
/// A record past the count is a triangle only if it is within this many times the reach of those before it.
const FURTHEST_STRAY: f64 = 1e4;

fn promised(bytes: &[u8]) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(80..)?.first_chunk()?) as usize)
}

/// Whether the file is exactly as long as a binary header says, which no text is by chance.
pub(super) fn is_whole_binary(bytes: &[u8]) -> bool {
    promised(bytes).is_some_and(|count| count > 0 && bytes.len() as u64 == HEADER as u64 + count as u64 * RECORD as u64)
}

pub(super) fn read(bytes: &[u8], progress: &Progress) -> Result<Soup> {
    let text = narrowed(bytes);
    let has_facets = words(&text[..text.len().min(4096)])
        .any(|word| word.eq_ignore_ascii_case(b"facet") || word.eq_ignore_ascii_case(b"endsolid"));
    if sniff::is_binary(&text) || (!has_facets && bytes.contains(&0)) {
        binary(bytes, progress)
    } else {
        lines(&text, progress)
    }
}

fn corners(record: &[u8; RECORD]) -> [DVec3; 3] {
    let number = |index: usize| f64::from(f32::from_le_bytes(record.as_chunks().0[index]));
    [3, 6, 9].map(|start| DVec3::new(number(start), number(start + 1), number(start + 2)))
}

fn area_vector(record: &[u8; RECORD]) -> DVec3 {
    let [a, b, c] = corners(record);
    (b - a).cross(c - a)
}

/// How many of the records past the count are triangles too, and not padding, a closing note or a preview picture.
fn further_triangles(records: &[[u8; RECORD]], promised: usize) -> usize {
    let reach = |record: &[u8; RECORD]| corners(record).into_iter().map(|at| at.abs().element_sum()).sum::<f64>();
    let usual = records[..promised].iter().map(reach).fold(0.0, f64::max);
    let is_triangle = |record: &[u8; RECORD]| {
        let is_text = record.iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace());
        let is_in_range = |part: f64| part.abs() <= FURTHEST_STRAY * usual;
        let is_near = corners(record).iter().all(|at| at.to_array().into_iter().all(is_in_range));
        !is_text && is_near && area_vector(record).length() > (usual / FURTHEST_STRAY).powi(2) / FURTHEST_STRAY
    };
    let rest = &records[promised..];
    let count = rest.iter().rposition(is_triangle).map_or(0, |last| last + 1);
    if rest[..count].iter().filter(|record| is_triangle(record)).count() * 10 >= count * 8 { count } else { 0 }
}

/// Whether a count that is too high is wrong, and the file whole. It is if no file could be that long, if it counts bytes
/// or has them swapped, or if the triangles that are there close up.
fn is_junk(promised: usize, length: usize, records: &[[u8; RECORD]]) -> bool {
    let count = records.len();
    let mistakes = [(count as u32).swap_bytes() as usize, length, length - HEADER];
    count > 0 && (promised > MOST_TRIANGLES || mistakes.contains(&promised) || is_watertight(records))
}

/// Whether every edge is used as often one way as the other.
fn is_watertight(records: &[[u8; RECORD]]) -> bool {
    let mut balance = 0u64;
    for [a, b, c] in records.iter().map(corners) {
        for (from, to) in [(a, b), (b, c), (c, a)] {
            balance = balance.wrapping_add(edge_print(from, to)).wrapping_sub(edge_print(to, from));
        }
    }
    balance == 0
}

fn edge_print(from: DVec3, to: DVec3) -> u64 {
    let mut print = Fingerprint::default();
    for part in [from, to].into_iter().flat_map(|end| (end + 0.0).to_array()) {
        print.add(u64::from((part as f32).to_bits()));
    }
    print.0
}

pub(super) fn binary(bytes: &[u8], progress: &Progress) -> Result<Soup> {
    let promised = promised(bytes).ok_or_else(|| Error::invalid(format!("the STL header is incomplete; {CUT_OFF}")))?;
    let records = bytes[HEADER..].as_chunks::<RECORD>().0;
    let mut soup = Soup { is_unindexed: true, ..Soup::default() };
    let is_exact = (bytes.len() - HEADER).is_multiple_of(RECORD);
    let count = if promised == 0 || promised == records.len() {
        // Programs that stream their output may never go back to fill in the count.
        records.len()
    } else if promised < records.len() {
        promised + further_triangles(records, promised)
    } else if is_exact && is_junk(promised, bytes.len(), records) {
        records.len()
    } else {
        return Err(Error::invalid(format!(
            "the header promises {} triangles, and the file holds {}; {CUT_OFF}",
            grouped(promised),
            grouped(records.len())
        )));
    };
    if promised != 0 && promised != count {
        let [promised, count] = [promised, count].map(grouped);
        soup.warnings
            .push(format!("the header says {promised} triangles, and the file holds {count}; all of those were read"));
    }
    Soup::check_count(count as u64)?;
    let records = &records[..count];
    for (record, first) in records.iter().zip((0u32..).step_by(3)) {
        soup.positions.extend(corners(record));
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
            // Some exporters write `end loop` and its like as two words.
            let next = rest.clone().next().filter(|_| is("end")).unwrap_or_default();
            let ends = |what: &str| {
                let joined = word.split_at_checked(3).filter(|(end, _)| end.eq_ignore_ascii_case(b"end"));
                joined
                    .is_some_and(|(_, ending)| [ending, next].iter().any(|it| it.eq_ignore_ascii_case(what.as_bytes())))
            };
            if is("solid") || ends("solid") {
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
            } else if ends("loop") || (ends("facet") && !corners.is_empty()) {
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
    let ending = words(&text[text.len().saturating_sub(512)..]).collect::<Vec<_>>().concat().to_ascii_lowercase();
    if memchr::memmem::find(&ending, b"endsolid").is_none() {
        soup.warnings.push("there is no `endsolid`, so the file may be cut off".into());
    }
    Ok(soup)
}
