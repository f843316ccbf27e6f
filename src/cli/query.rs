//! `frostwork query`.

use super::console::{print_if_heard, tell};
use crate::base::text::{self, counted};
use crate::lab::query::{Answerer, Case, LARGEST_FILE, Records, load};
use crate::{Error, Result};
use serde_json::json;
use std::io::{BufRead, Read};
use std::path::Path;

/// Takes a case, and says whether anyone is still reading.
type Listener<'a> = &'a mut dyn FnMut(Case) -> Result<bool>;

pub(super) fn name_of(path: &Path) -> &Path {
    if path == Path::new("-") { Path::new("standard input") } else { path }
}

pub(super) fn run(path: &Path) -> Result<()> {
    let mut answerer = Answerer::default();
    let mut faults = 0;
    each_case(path, &mut |Case { line, query, .. }| {
        let answer = query.and_then(|query| answerer.answer(&query)).unwrap_or_else(|cause| {
            faults += 1;
            tell("error", &format!("{}, line {line}: {cause}", name_of(path).display()));
            json!({"error": format!("line {line}: {cause}")})
        });
        print_if_heard(&answer.to_string())
    })?;
    if faults > 0 { Err(Error::invalid(format!("{} could not be answered", counted(faults, "line")))) } else { Ok(()) }
}

pub(super) fn each_case(path: &Path, listener: Listener) -> Result<()> {
    if path == Path::new("-") {
        return read_piped(name_of(path), listener);
    }
    for case in load(path)? {
        if !listener(case)? {
            break;
        }
    }
    Ok(())
}

/// Answers each query as it arrives, so that another program can keep a conversation going.
fn read_piped(name: &Path, listener: Listener) -> Result<()> {
    let failed = |source| Error::Read { path: name.into(), source };
    let mut input = std::io::stdin().lock();
    let mut records = Records::default();
    let mut line = 0;
    loop {
        let mut bytes = Vec::new();
        input.by_ref().take(LARGEST_FILE).read_until(b'\n', &mut bytes).map_err(failed)?;
        if line == 0 && matches!(bytes[..], [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) {
            // UTF-16 cannot be cut at a byte.
            input.by_ref().take(LARGEST_FILE).read_to_end(&mut bytes).map_err(failed)?;
        }
        let mut cases = Vec::new();
        let mut add = |line, text: &[u8]| cases.push(Case::read(line, text, Path::new("")));
        for (_, text) in text::Lines::new(&text::without_utf16(&bytes)) {
            line += 1;
            records.take(line, text, &mut add);
        }
        let is_over = bytes.is_empty() || bytes.len() as u64 >= LARGEST_FILE;
        if is_over {
            records.finish(&mut add);
        }
        for case in cases {
            if !listener(case)? {
                return Ok(());
            }
        }
        if is_over {
            return Ok(());
        }
    }
}
