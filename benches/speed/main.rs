//! Runs Frostwork and its peers on the same inputs, and prints the ratios. `docs/performance.md` explains each row.
//!
//! `cargo bench --bench speed -- [--mesh MESH.obj] [--paths QUERY.jsonl] [--level MESH.obj]... [--rooms FOLDER] [--released PROGRAM] [SECTION...]`

mod boxes;
mod growth;
mod inputs;
mod levels;
mod loading;
mod paths;
mod rays;
mod rooms;
mod solids;
mod timing;

use inputs::Inputs;
use std::path::Path;
use std::process::Command;

type Outcome = Result<(), Box<dyn std::error::Error>>;
type Section = fn(&Inputs) -> Outcome;

const SECTIONS: [(&str, Section); 11] = [
    ("growth", growth::run),
    ("rays", rays::run),
    ("boxes", boxes::run),
    ("solids", solids::run),
    ("paths", paths::run),
    ("levels", levels::run),
    ("rooms", rooms::run),
    ("loading", loading::run),
    ("slider", slider),
    ("bake", bake),
    ("frames", frames),
];

fn main() -> Outcome {
    let args: Vec<String> = std::env::args().skip(1).collect();
    if let [flag, job, file] = &args[..]
        && flag == "--alone"
    {
        return timing::be_alone(job, file);
    }
    let inputs = Inputs::new(&args)?;
    let is_named = |name: &str| args.iter().any(|arg| arg == name);
    println!(
        "{} cores; {} with {} triangles\n",
        rayon::current_num_threads(),
        inputs.mesh_path.display(),
        inputs.mesh.triangles.len()
    );
    println!("| Work | Frostwork | Beside | Ratio |\n|---|---|---|---|");
    SECTIONS
        .iter()
        .filter(|(name, _)| is_named(name) || !SECTIONS.iter().any(|(name, _)| is_named(name)))
        .try_for_each(|(_, section)| section(&inputs))
}

/// The whole command, growth included.
fn bake(inputs: &Inputs) -> Outcome {
    let Some(program) = option_env!("CARGO_BIN_EXE_frostwork") else { return Ok(()) };
    let folder = tempfile::tempdir()?;
    let run = |program: &Path, style: &str| {
        let mut command = Command::new(program);
        let output = command.args(["bake", "vase", "--size", "4096", "--set", style, "-o"]).arg(folder.path()).output();
        assert!(output.is_ok_and(|output| output.status.success()), "{} did not bake", program.display());
    };
    let (work, lines) =
        ("Grow, bake and write the default frost at 4096, as lines", || run(program.as_ref(), "style=lines"));
    match &inputs.released {
        Some(released) => timing::race(work, 1, lines, "an earlier release", || run(released, "style=lines")),
        None => timing::alone(work, timing::best(3, lines)),
    }
    timing::alone("The same, as ice", timing::best(2, || run(program.as_ref(), "style=ice")));
    Ok(())
}

fn slider(inputs: &Inputs) -> Outcome {
    let Some(program) = option_env!("CARGO_BIN_EXE_frostwork") else { return Ok(()) };
    let output = Command::new(program).arg("regrow-time").arg(&inputs.mesh_path).output()?;
    let found: serde_json::Value =
        serde_json::from_slice(&output.stdout).map_err(|_| String::from_utf8_lossy(&output.stderr))?;
    let number = |key: &str| found[key].as_f64().unwrap_or(f64::NAN);
    for style in ["ice", "lines"] {
        timing::longer(
            &format!("From a slider to finished {style} on the GPU"),
            number(style),
            "growth alone",
            number("growth"),
        );
    }
    timing::alone("The longest that stale work went on", number("stopping"));
    Ok(())
}

fn frames(inputs: &Inputs) -> Outcome {
    let Some(program) = option_env!("CARGO_BIN_EXE_frostwork") else { return Ok(()) };
    for segments in ["150000", "1000000", "10000000"] {
        let output =
            Command::new(program).args(["frame-time", "--segments", segments]).arg(&inputs.mesh_path).output()?;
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
