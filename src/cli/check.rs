//! `frostwork query --check`.

use super::console::{print, print_if_heard};
use super::query::{each_case, name_of};
use crate::base::params::Kind;
use crate::base::text::{counted, excerpt, grouped};
use crate::lab::query::{Answerer, Case, Deviation, Verdict};
use crate::{Error, Result};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::path::Path;

const LARGEST_TOLERANCE: f64 = 1e9;

/// Which query something is said of.
#[derive(Clone)]
struct Whose {
    line: usize,
    id: Option<Value>,
}

impl std::fmt::Display for Whose {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "line {}", self.line)?;
        self.id.iter().try_for_each(|id| write!(out, " (id {})", excerpt(id.to_string().as_bytes())))
    }
}

#[derive(Default)]
struct Tally {
    agreed: usize,
    failed: usize,
    /// By key.
    worst: BTreeMap<String, (f64, Whose)>,
}

impl Tally {
    fn add(&mut self, whose: &Whose, verdict: &Result<Verdict>) -> bool {
        for Deviation { key, size } in verdict.iter().flat_map(|verdict| &verdict.deviations) {
            if self.worst.get(key).is_none_or(|worst| *size > worst.0) {
                self.worst.insert(key.clone(), (*size, whose.clone()));
            }
        }
        let agrees = verdict.as_ref().is_ok_and(|verdict| verdict.mismatches.is_empty());
        *if agrees { &mut self.agreed } else { &mut self.failed } += 1;
        agrees
    }

    fn to_text(&self) -> String {
        let mut text = format!("{} of {} agree", grouped(self.agreed), grouped(self.agreed + self.failed));
        for (key, (size, whose)) in &self.worst {
            let error = if *size == 0.0 {
                "none".into()
            } else if size.is_finite() {
                format!("{size:.2e}, on {whose}")
            } else {
                format!("another answer, on {whose}")
            };
            text += &format!("\nworst error in {key}: {error}");
        }
        text
    }

    fn to_json(&self, failures: &[Value]) -> Value {
        let entry = |(key, (size, whose)): (&String, &(f64, Whose))| {
            (key.clone(), json!({"error": size, "line": whose.line, "id": whose.id}))
        };
        let worst: Value = self.worst.iter().map(entry).collect::<serde_json::Map<_, _>>().into();
        json!({"agreed": self.agreed, "checked": self.agreed + self.failed, "failures": failures, "worst": worst})
    }
}

fn failure_text(whose: &Whose, verdict: &Result<Verdict>) -> String {
    match verdict {
        Ok(verdict) => {
            format!("{whose}: {}", verdict.mismatches.iter().map(ToString::to_string).collect::<Vec<_>>().join("; "))
        }
        Err(cause) => format!("{whose}: cannot be checked: {cause}"),
    }
}

fn failure_json(whose: &Whose, verdict: &Result<Verdict>) -> Value {
    let mismatches = verdict.iter().flat_map(|verdict| &verdict.mismatches);
    // A value that was cut short stays text.
    let value = |shown: &str| serde_json::from_str(shown).unwrap_or_else(|_| Value::from(shown));
    let mismatches = mismatches
        .map(|one| json!({"place": one.place, "expected": value(&one.expected), "frostwork": value(&one.found)}));
    json!({
        "line": whose.line,
        "id": whose.id,
        "mismatches": mismatches.collect::<Vec<_>>(),
        "error": verdict.as_ref().err().map(ToString::to_string),
    })
}

/// Tells of each query whose answer is not the expected one or that expects none, and then of them all.
pub(super) fn run(path: &Path, tolerance: Option<&str>, as_json: bool) -> Result<()> {
    let tolerance =
        tolerance.map(|text| Kind::Number(0.0, LARGEST_TOLERANCE).parse("--tolerance", text)).transpose()?;
    let (mut answerer, mut tally, mut failures) = (Answerer::default(), Tally::default(), Vec::new());
    each_case(path, &mut |Case { line, id, query, expected }| {
        let verdict = query.and_then(|query| {
            let expected = expected?.ok_or_else(|| Error::invalid("it has no `expect`"))?;
            answerer.check(&query, &expected.or_tolerance(tolerance))
        });
        let whose = Whose { line, id };
        if tally.add(&whose, &verdict) {
            return Ok(true);
        }
        if as_json {
            failures.push(failure_json(&whose, &verdict));
            return Ok(true);
        }
        print_if_heard(&failure_text(&whose, &verdict))
    })?;
    if tally.agreed + tally.failed == 0 {
        return Err(Error::invalid("there are no queries in it").in_file(name_of(path)));
    }
    print(&if as_json { tally.to_json(&failures).to_string() } else { tally.to_text() })?;
    if tally.failed > 0 {
        return Err(Error::invalid(format!("{} did not pass the check", counted(tally.failed, "line"))));
    }
    Ok(())
}
