//! `frostwork query`.

use super::console::{print, print_if_heard, tell};
use crate::base::text::{self, counted, grouped};
use crate::lab::query::{Answerer, Case, LARGEST_FILE, Records, load};
use crate::{Error, Result};
use serde_json::json;
use std::io::{BufRead, Read};
use std::path::Path;

/// Takes a case, and says whether anyone is still reading.
type Listener<'a> = &'a mut dyn FnMut(Case) -> Result<bool>;

fn name_of(path: &Path) -> &Path {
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

/// Prints a line for each answer that is not the expected one, and then a count.
pub(super) fn check(path: &Path) -> Result<()> {
    let mut answerer = Answerer::default();
    let [mut agreed, mut differed, mut unchecked] = [0; 3];
    each_case(path, &mut |Case { line, query, expected, .. }| {
        let faults = query.and_then(|query| {
            let Some(expected) = expected? else { return Ok(None) };
            let mismatches = answerer.check(&query, &expected)?;
            Ok(Some(mismatches.iter().map(ToString::to_string).collect::<Vec<_>>()))
        });
        match faults.unwrap_or_else(|cause| Some(vec![format!("cannot be checked: {cause}")])) {
            None => unchecked += 1,
            Some(faults) if faults.is_empty() => agreed += 1,
            Some(faults) => {
                differed += 1;
                return print_if_heard(&format!("line {line}: {}", faults.join("; ")));
            }
        }
        Ok(true)
    })?;
    if agreed + differed == 0 {
        return Err(Error::invalid("no query has an `expect` to check").in_file(name_of(path)));
    }
    let rest = if unchecked > 0 { format!(", and {} had no `expect`", grouped(unchecked)) } else { String::new() };
    print(&format!("{} of {} agree{rest}", grouped(agreed), grouped(agreed + differed)))?;
    if differed > 0 {
        Err(Error::invalid(format!("{} did not pass the check", counted(differed, "line"))))
    } else {
        Ok(())
    }
}

fn each_case(path: &Path, listener: Listener) -> Result<()> {
    let mut tell_of = |case: Case| {
        for warning in &case.warnings {
            tell("warning", &format!("{}, line {}: {warning}", name_of(path).display(), case.line));
        }
        listener(case)
    };
    if path == Path::new("-") {
        return read_piped(name_of(path), &mut tell_of);
    }
    for case in load(path)? {
        if !tell_of(case)? {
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
        if line == 0 && (bytes.starts_with(b"\xff\xfe") || bytes.iter().take(4).any(|&byte| byte == 0)) {
            // UTF-16 cannot be cut at a byte.
            input.by_ref().take(LARGEST_FILE).read_to_end(&mut bytes).map_err(failed)?;
        }
        let mut cases = Vec::new();
        let mut add = |line, text: &[u8]| cases.push(Case::read(line, text, Path::new("")));
        for (_, text) in text::Lines::new(&text::decode(&bytes)) {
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
