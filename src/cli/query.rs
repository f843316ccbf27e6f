//! `frostwork query`.

use super::console::{print_if_heard, tell};
use crate::base::text;
use crate::base::text::counted;
use crate::lab::query::{Answerer, Case, LARGEST_FILE, load};
use crate::{Error, Result};
use serde_json::json;
use std::io::{BufRead, Read};
use std::path::Path;

pub(super) fn run(path: &Path) -> Result<()> {
    let is_piped = path == Path::new("-");
    let name = if is_piped { Path::new("standard input") } else { path };
    let (mut answerer, mut faults) = (Answerer::default(), 0);
    let mut answer = |Case { line, query, warnings }: Case| {
        warnings.iter().for_each(|warning| tell("warning", &format!("{}, line {line}: {warning}", name.display())));
        let answer = query.and_then(|query| answerer.answer(&query)).unwrap_or_else(|cause| {
            faults += 1;
            tell("error", &format!("{}, line {line}: {cause}", name.display()));
            json!({"error": format!("line {line}: {cause}")})
        });
        print_if_heard(&answer.to_string())
    };
    if is_piped {
        read_piped(name, &mut answer)?;
    } else {
        for case in load(path)? {
            if !answer(case)? {
                break;
            }
        }
    }
    if faults > 0 { Err(Error::invalid(format!("{} could not be answered", counted(faults, "line")))) } else { Ok(()) }
}

/// Answers each line as it arrives, so that another program can keep a conversation going. It ends when
/// `answer` says that nobody is reading.
fn read_piped(name: &Path, answer: &mut impl FnMut(Case) -> Result<bool>) -> Result<()> {
    let failed = |source| Error::Read { path: name.into(), source };
    let (mut input, mut bytes, mut line) = (std::io::stdin().lock(), Vec::new(), 0);
    while input.by_ref().take(LARGEST_FILE).read_until(b'\n', &mut bytes).map_err(failed)? > 0 {
        if line == 0 && (bytes.starts_with(b"\xff\xfe") || bytes.iter().take(4).any(|&byte| byte == 0)) {
            // UTF-16 cannot be cut at a byte.
            input.by_ref().take(LARGEST_FILE).read_to_end(&mut bytes).map_err(failed)?;
        }
        for (_, text) in text::Lines::new(&text::decode(&bytes)) {
            line += 1;
            if let Some(case) = Case::read(line, text, Path::new(""))
                && !answer(case)?
            {
                return Ok(());
            }
        }
        if bytes.len() as u64 >= LARGEST_FILE {
            break;
        }
        bytes.clear();
    }
    Ok(())
}
