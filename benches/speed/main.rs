//! The benchmarks: `cargo bench --bench speed -- [MESH]`.

use frostwork::{Frost, Mesh, Model, Settings};
use std::time::Instant;

fn main() -> frostwork::Result<()> {
    let mesh = std::env::args()
        .skip(1)
        .find(|arg| !arg.starts_with('-'))
        .map_or(Ok(Mesh::embedded(Model::Vase)), Mesh::load)?;
    let mut best = f64::MAX;
    for _ in 0..5 {
        let start = Instant::now();
        Frost::grow(&mesh, &Settings::default())?;
        best = best.min(start.elapsed().as_secs_f64());
    }
    println!("Default growth: {best:.3} s");
    Ok(())
}
