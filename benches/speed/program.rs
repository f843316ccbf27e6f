//! The sections that run the `frostwork` program itself.

use crate::Outcome;
use crate::inputs::Inputs;
use crate::timing;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// Builds the program as a user would, and returns where it is. The variable `FROSTWORK` can name one instead.
pub fn build() -> Result<PathBuf, Box<dyn std::error::Error>> {
    if let Some(program) = std::env::var_os("FROSTWORK") {
        return Ok(std::path::absolute(program)?);
    }
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--release", "--locked", "--bin", "frostwork", "--message-format=json-render-diagnostics"]);
    let output = cargo.stderr(Stdio::inherit()).output()?;
    for message in serde_json::Deserializer::from_slice(&output.stdout).into_iter::<serde_json::Value>() {
        if let Some(program) = message?["executable"].as_str() {
            return Ok(program.into());
        }
    }
    Err("the program could not be built".into())
}

/// The seconds of a whole `render` command, in `folder`.
pub fn render_time(program: &Path, folder: &Path, arguments: &str) -> f64 {
    let render = |arguments: &str| {
        let mut command = Command::new(program);
        command.current_dir(folder).args(["render", "-o", "a.png"]).args(arguments.split(' '));
        assert!(command.output().is_ok_and(|output| output.status.success()), "{arguments} was not drawn");
    };
    // The driver keeps the shaders that this compiles.
    render(&format!("{} --samples 1", arguments.split(" --samples").next().unwrap_or_default()));
    timing::best(2, || render(arguments))
}

/// The most bytes that such a command holds, as last seen before it ends.
pub fn render_peak(program: &Path, folder: &Path, arguments: &str) -> std::io::Result<f64> {
    let mut command = Command::new(program);
    command.current_dir(folder).args(["render", "-o", "a.png"]).args(arguments.split(' '));
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    let mut peak = 0.0;
    while child.try_wait()?.is_none() {
        peak = timing::peak_bytes(&child.id().to_string()).unwrap_or(peak);
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    Ok(peak)
}

/// The whole command, growth included.
pub fn bake(_: &Inputs) -> Outcome {
    let (program, folder) = (build()?, tempfile::tempdir()?);
    let run = |style: &str| {
        let mut command = Command::new(&program);
        let output = command
            .args(["bake", "vase", "--preset", "fern", "--size", "4096", "--set", style, "-o"])
            .arg(folder.path())
            .output();
        assert!(output.is_ok_and(|output| output.status.success()), "{} did not bake", program.display());
    };
    timing::alone("Grow, bake and write ferns at 4096, as lines", timing::best(3, || run("style=lines")));
    timing::alone("The same, as ice", timing::best(2, || run("style=ice")));
    Ok(())
}

pub fn frames(inputs: &Inputs) -> Outcome {
    let program = build()?;
    for segments in ["150000", "1000000", "10000000"] {
        let output = Command::new(&program)
            .args(["frame-time", "--preset", "fern", "--segments", segments])
            .arg(&inputs.mesh_path)
            .output()?;
        let found: serde_json::Value =
            serde_json::from_slice(&output.stdout).map_err(|_| String::from_utf8_lossy(&output.stderr))?;
        let number = |key: &str| found[key].as_f64().unwrap_or(f64::NAN);
        let work = format!(
            "A 1080p frame of {segments} segments on {}, differing by {:.2} of 255",
            found["adapter"],
            number("difference")
        );
        timing::faster(&work, number("seconds"), "drawing every segment", number("seconds_unculled"));
        timing::longer(
            &format!("One sample of ice, {segments} segments"),
            number("seconds_ice"),
            "lines",
            number("seconds"),
        );
    }
    Ok(())
}
