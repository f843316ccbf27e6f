//! Loading and repairing a large OBJ, against tobj's parse alone.

use crate::Outcome;
use crate::inputs::Inputs;
use crate::timing::{best, in_own_process, longer};
use std::io::{BufWriter, Write};
use std::path::Path;

/// A bumpy torus of `2 * side * side` triangles.
fn write_torus(path: &Path, side: usize) -> std::io::Result<()> {
    let mut out = BufWriter::new(std::fs::File::create(path)?);
    let cells = || (0..side * side).map(|index| (index / side, index % side));
    for (ring, along) in cells() {
        let [u, v] = [ring, along].map(|index| index as f64 / side as f64 * std::f64::consts::TAU);
        let tube = 0.4 + 0.02 * (9.0 * u).sin() * (7.0 * v).sin();
        writeln!(
            out,
            "v {:.6} {:.6} {:.6}",
            (1.0 + tube * v.cos()) * u.cos(),
            tube * v.sin(),
            (1.0 + tube * v.cos()) * u.sin()
        )?;
    }
    for (ring, along) in cells() {
        let [a, b, c, d] =
            [(0, 0), (0, 1), (1, 1), (1, 0)].map(|(x, y)| 1 + (ring + x) % side * side + (along + y) % side);
        writeln!(out, "f {a} {b} {c}\nf {a} {c} {d}")?;
    }
    out.flush()
}

pub fn run(_: &Inputs) -> Outcome {
    let folder = tempfile::tempdir()?;
    let mut results = Vec::new();
    for side in [316, 1000, 3162] {
        let path = folder.path().join(format!("{side}.obj"));
        write_torus(&path, side)?;
        results.push(in_own_process(if side > 1000 { 2 } else { 5 }, "load", &path)?);
    }
    let parse = best(5, || tobj::load_obj(folder.path().join("1000.obj"), &tobj::LoadOptions::default()));
    longer("Load, repair and index an OBJ of 2M triangles", results[1][0], "tobj's parse alone", parse);
    for pair in results.windows(2) {
        let work = format!("Load {} triangles, in {:.1}× the memory", pair[1][2], pair[1][1] / pair[0][1]);
        longer(&work, pair[1][0], "a tenth as many", pair[0][0]);
    }
    Ok(())
}
