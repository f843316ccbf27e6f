//! Loads a mesh, grows frost on it and exports it: `cargo run --release --example grow -- teapot.obj`.

use frostwork::{Frost, Mesh, Model, Preset, Settings};

fn main() -> frostwork::Result<()> {
    let mesh = std::env::args().nth(1).map_or(Ok(Mesh::embedded(Model::Vase)), Mesh::load)?;
    let mut settings = Settings::preset(Preset::Feather);
    settings.seed = 7;
    let frost = Frost::grow(&mesh, &settings)?;
    frost.save("frost.ply")?;
    println!("Wrote {} segments to frost.ply", frost.segment_count());
    Ok(())
}
