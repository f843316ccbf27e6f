//! Traced light: beside the raster, beside itself on more triangles, and beside Cycles.

use crate::inputs::{Inputs, Triangles};
use crate::{Outcome, program, timing};
use std::fmt::Write;
use std::process::Command;

fn obj(mesh: &Triangles) -> Result<String, std::fmt::Error> {
    let mut text = String::new();
    for point in &mesh.positions {
        writeln!(text, "v {} {} {}", point.x, point.y, point.z)?;
    }
    for [a, b, c] in &mesh.triangles {
        writeln!(text, "f {} {} {}", a + 1, b + 1, c + 1)?;
    }
    Ok(text)
}

/// Bare copies in rows of ten, all in view.
pub fn copies(inputs: &Inputs) -> Outcome {
    const SAMPLES: [u32; 2] = [1, 5];
    let (program, folder) = (program::build()?, tempfile::tempdir()?);
    std::fs::write(folder.path().join("copy.obj"), obj(&inputs.mesh)?)?;
    let (mut seconds, mut bytes) = (Vec::new(), Vec::new());
    for count in [100, 1] {
        let mut project = String::from("format = 3\n");
        for copy in 0..count {
            let position = [0.3 * f64::from(copy % 10), 0.3 * f64::from(copy / 10), 0.0];
            writeln!(project, "[[objects]]\nmesh = 'copy.obj'\nfrost = false\nposition = {position:?}")?;
        }
        std::fs::write(folder.path().join("copies.frost"), project)?;
        // Loading is in both, and so not in their difference.
        let [few, many] = SAMPLES
            .map(|samples| program::render_time(&program, folder.path(), &format!("copies.frost --samples {samples}")));
        seconds.push((many - few) / f64::from(SAMPLES[1] - SAMPLES[0]));
        bytes.push(program::render_peak(&program, folder.path(), "copies.frost --samples 1 --size 64x64")?);
    }
    timing::longer("A traced 1080p sample of 100 bare copies", seconds[0], "One", seconds[1]);
    println!(
        "Their memory at peak: {:.0} MB; one: {:.0} MB; {:.2} times as much",
        bytes[0] / 1e6,
        bytes[1] / 1e6,
        bytes[0] / bytes[1]
    );
    Ok(())
}

pub fn run(inputs: &Inputs) -> Outcome {
    let (program, folder) = (program::build()?, tempfile::tempdir()?);
    let seconds = |arguments: &str| program::render_time(&program, folder.path(), arguments);
    let fast = seconds("vase --preset fern --set light=fast");
    timing::longer("A 1080p still of ferns", seconds("vase --preset fern"), "`light=fast`", fast);
    timing::longer("The default 1080p still", seconds("vase"), "Ferns with `light=fast`", fast);

    let dense = inputs.mesh.split().split();
    std::fs::write(folder.path().join("few.obj"), obj(&inputs.mesh)?)?;
    std::fs::write(folder.path().join("many.obj"), obj(&dense)?)?;
    let [many, few] = ["many", "few"].map(|name| seconds(&format!("{name}.obj --preset fern --set surface=glaze")));
    let peer = format!("On {}", inputs.mesh.triangles.len());
    timing::longer(&format!("A 1080p still of {} triangles", dense.triangles.len()), many, &peer, few);

    let Some([python, model, sky]) = &inputs.cycles else { return Ok(()) };
    let output = Command::new(python).arg("benches/light.py").args([&program, model, sky]).output()?;
    // Blender prints its own lines too.
    let text = String::from_utf8_lossy(&output.stdout);
    let line = text.lines().find(|line| line.starts_with('{')).ok_or(String::from_utf8_lossy(&output.stderr))?;
    let found: serde_json::Value = serde_json::from_str(line)?;
    let number = |key: &str| found[key].as_f64().unwrap_or(f64::NAN);
    let work = format!(
        "An error of {:.1} of 255, in {} samples; the converged pictures are {:.1} apart",
        number("error"),
        number("samples"),
        number("apart")
    );
    timing::longer(&work, number("frostwork"), "Cycles, in 16", number("cycles"));
    Ok(())
}
