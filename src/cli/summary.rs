//! What `grow`, `render` and `bake` print of the frost.

use super::console::print;
use crate::base::text::counted;
use crate::pipeline::Report;
use crate::{Frost, Result};
use serde_json::json;

pub(super) fn print_summary(frost: &Frost, report: &Report, json: bool) -> Result<()> {
    let [load_seconds, grow_seconds] = [report.loading, report.growing].map(|took| took.as_secs_f64());
    let hash = format!("{:016x}", frost.hash());
    if !json {
        return print(&format!(
            "{}, {}, {}; step {:.3e}; hash {hash}; loaded in {load_seconds:.2} s, grown in {grow_seconds:.2} s",
            counted(frost.segment_count(), "segment"),
            counted(frost.branch_count(), "branch"),
            counted(frost.nucleus_count(), "nucleus"),
            frost.step(),
        ));
    }
    let mismatch = report.mismatch.map(|mismatch| {
        let saved_hash = mismatch.saved.map(|hash| format!("{hash:016x}"));
        json!({"cause": mismatch.cause.name(), "saved_hash": saved_hash, "message": mismatch.to_string()})
    });
    let summary = json!({
        "segments": frost.segment_count(),
        "branches": frost.branch_count(),
        "nuclei": frost.nucleus_count(),
        "step": frost.step(),
        "hash": hash,
        "load_seconds": load_seconds,
        "grow_seconds": grow_seconds,
        "mismatch": mismatch,
    });
    print(&summary.to_string())
}
