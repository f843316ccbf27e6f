//! Runs Frostwork and its peers on the same inputs, and prints the ratios. `docs/performance.md` explains each row.
//!
//! `cargo bench -p frostwork-benches -- [--mesh MESH.obj] [--paths QUERY.jsonl] [--level MESH.obj]... [--rooms FOLDER]
//! [--model MODEL.glb --sky SKY.exr --blender PYTHON] [SECTION...]`

mod boxes;
mod growth;
mod inputs;
mod levels;
mod light;
mod loading;
mod paths;
mod program;
mod rays;
mod rooms;
mod solids;
mod timing;
mod weather;

use inputs::Inputs;

type Outcome = Result<(), Box<dyn std::error::Error>>;
type Section = fn(&Inputs) -> Outcome;

const SECTIONS: [(&str, Section); 13] = [
    ("growth", growth::run),
    ("weather", weather::run),
    ("rays", rays::run),
    ("boxes", boxes::run),
    ("solids", solids::run),
    ("paths", paths::run),
    ("levels", levels::run),
    ("rooms", rooms::run),
    ("loading", loading::run),
    ("bake", program::bake),
    ("frames", program::frames),
    ("light", light::run),
    ("copies", light::copies),
];

fn main() -> Outcome {
    let args: Vec<String> = std::env::args().skip(1).collect();
    if let [flag, job, file] = &args[..]
        && flag == "--alone"
    {
        return timing::be_alone(job, file);
    }
    // Cargo starts a benchmark in its own package's folder.
    std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))?;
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
