//! What `grow`, `render` and `bake` print of the frost.

use super::console::print;
use crate::base::params::Field;
use crate::base::text::counted;
use crate::frost::Shape;
use crate::pipeline::Report;
use crate::{Frost, Result};
use serde_json::json;

pub(super) fn print_summary(frost: &Frost, report: &Report, json: bool) -> Result<()> {
    let [load_seconds, grow_seconds] = [report.loading, report.growing].map(|took| took.as_secs_f64());
    let hash = format!("{:016x}", frost.hash());
    let [mut crystals, mut icicles, mut drops] = [0; 3];
    for (_, piece) in frost.pieces() {
        crystals += usize::from(piece.shape.is_crystal());
        icicles += usize::from(piece.shape == Shape::Ring && piece.parent == 0);
        drops += usize::from(piece.shape.is_drop());
    }
    if !json {
        let mut counts = Vec::new();
        if frost.settings().ferns {
            let ferns = [
                (frost.segment_count(), "segment"),
                (frost.branch_count(), "branch"),
                (frost.nucleus_count(), "nucleus"),
            ];
            counts.extend(ferns.map(|(count, name)| counted(count, name)));
        }
        for (count, name) in [(crystals, "crystal"), (icicles, "icicle"), (drops, "drop")] {
            if count > 0 || (counts.is_empty() && icicles + drops == 0) {
                counts.push(counted(count, name));
            }
        }
        return print(&format!(
            "{}; step {:.3e}; hash {hash}; loaded in {load_seconds:.2} s, grown in {grow_seconds:.2} s",
            counts.join(", "),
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
    "crystals": crystals,
    "icicles": icicles,
    "drops": drops,
    "real_size": frost.settings().true_size(frost.mesh()).metres.to_number(),
        "step": frost.step(),
        "hash": hash,
        "load_seconds": load_seconds,
        "grow_seconds": grow_seconds,
        "mismatch": mismatch,
    });
    print(&summary.to_string())
}
