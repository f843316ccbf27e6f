//! What `grow`, `render` and `bake` print of the frost.

use super::console::print;
use crate::base::fingerprint::combined;
use crate::base::params::Field;
use crate::base::text::counted;
use crate::frost::Shape;
use crate::pipeline::Pipeline;
use crate::{Frost, Result};
use serde_json::{Value, json};

/// What is counted: in JSON, and in words.
const THINGS: [(&str, &str); 6] = [
    ("segments", "segment"),
    ("branches", "branch"),
    ("nuclei", "nucleus"),
    ("crystals", "crystal"),
    ("icicles", "icicle"),
    ("drops", "drop"),
];
/// So many of those are of ferns.
const OF_FERNS: usize = 3;

fn counts(frosts: &[Frost]) -> [usize; THINGS.len()] {
    let [mut segments, mut branches, mut nuclei, mut crystals, mut icicles, mut drops] = [0; THINGS.len()];
    for frost in frosts {
        segments += frost.segment_count();
        branches += frost.branch_count();
        nuclei += frost.nucleus_count();
        for (_, piece) in frost.pieces() {
            crystals += usize::from(piece.shape.is_crystal());
            icicles += usize::from(piece.shape == Shape::Ring && piece.parent == 0);
            drops += usize::from(piece.shape.is_drop());
        }
    }
    [segments, branches, nuclei, crystals, icicles, drops]
}

fn hash(frosts: &[Frost]) -> String {
    format!("{:016x}", combined(frosts.iter().map(Frost::hash)))
}

fn in_words(frosts: &[Frost]) -> String {
    let has_ferns = frosts.iter().any(|frost| frost.settings().ferns);
    let mut words = Vec::new();
    for (place, (count, (_, name))) in counts(frosts).into_iter().zip(THINGS).enumerate() {
        if count > 0 || (place < OF_FERNS && has_ferns) {
            words.push(counted(count, name));
        }
    }
    if words.is_empty() { counted(0, "crystal") } else { words.join(", ") }
}

fn in_json(frosts: &[Frost]) -> Value {
    let mut summary: Value = THINGS.iter().map(|(key, _)| *key).zip(counts(frosts)).collect();
    if let [frost] = frosts {
        summary["real_size"] = frost.settings().true_size(frost.mesh()).metres.to_number().into();
        summary["step"] = frost.step().into();
    }
    summary["hash"] = hash(frosts).into();
    summary
}

/// `frosts` are by object.
pub(super) fn print_summary(frosts: &[Frost], Pipeline { scene, report, .. }: &Pipeline, json: bool) -> Result<()> {
    let [load_seconds, grow_seconds] = [report.loading, report.growing].map(|took| took.as_secs_f64());
    let frosted = (0..scene.objects.len()).filter(|&object| scene.frosts(object));
    if !json {
        for object in frosted {
            print(&scene.said_of(object, in_words(&frosts[object..=object])))?;
        }
        let step = if scene.has_objects() { String::new() } else { format!("step {:.3e}; ", frosts[0].step()) };
        let (words, hash) = (in_words(frosts), hash(frosts));
        return print(&format!(
            "{words}; {step}hash {hash}; loaded in {load_seconds:.2} s, grown in {grow_seconds:.2} s"
        ));
    }
    let mut summary = in_json(frosts);
    summary["load_seconds"] = load_seconds.into();
    summary["grow_seconds"] = grow_seconds.into();
    summary["mismatch"] = json!(report.mismatch.map(|mismatch| {
        let saved_hash = mismatch.saved.map(|hash| format!("{hash:016x}"));
        json!({"cause": mismatch.cause.name(), "saved_hash": saved_hash, "message": mismatch.to_string()})
    }));
    if scene.has_objects() {
        let of_object = |object: usize| {
            let mut own = in_json(&frosts[object..=object]);
            own["name"] = scene.objects[object].name.as_str().into();
            own["object"] = object.into();
            own
        };
        summary["objects"] = frosted.map(of_object).collect();
    }
    print(&summary.to_string())
}
