//! From a mesh in memory to curves, crystals, anchors and baked pixels, with no file: `cargo run --release --example in_memory`.

use frostwork::glam::{dvec3, vec2};
use frostwork::{Format, Map, Mesh, Preset, Project};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let positions = [dvec3(0.0, 0.0, 0.0), dvec3(1.0, 0.0, 0.0), dvec3(1.0, 1.0, 0.0), dvec3(0.0, 1.0, 0.0)];
    let uvs = [vec2(0.0, 0.0), vec2(1.0, 0.0), vec2(1.0, 1.0), vec2(0.0, 1.0)];
    let mut project = Project::of_mesh(&Mesh::from_triangles_with_uvs(&positions, &uvs, &[[0, 1, 2], [0, 2, 3]])?);
    project.choose(Preset::Winter);
    project.settings_mut().segments = 20_000;

    let options = project.export_options();
    let frost = project.grow()?;
    println!("{} curves and {} crystals", frost.polylines().len(), frost.deposits().count());
    for (point, anchor) in frost.points().zip(frost.anchors()).take(3) {
        println!("{:.3} is on triangle {}, at the UV {:.3}", point.position, anchor.triangle, anchor.uv);
    }
    let mut glb = Vec::new();
    frost.write(Format::Glb, &options, &mut glb)?;
    println!("As a GLB it is {} bytes", glb.len());

    let mask = project.bake(1024)?.pixels(Map::Mask).unwrap_or_default();
    println!("Ice covers {:.0}% of the square", 100.0 * mask.iter().sum::<f32>() / mask.len() as f32);
    Ok(())
}
