//! Draws a frame into memory, with no window: `cargo run --release --example render -- shot.frost`.

use frostwork::{Project, Renderer};
use image::{ColorType, save_buffer};

const WIDTH: u32 = 960;
const HEIGHT: u32 = 540;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut project = std::env::args().nth(1).map_or_else(|| Project::new("vase"), Project::open)?;
    project.set("width", &WIDTH.to_string())?;
    project.set("height", &HEIGHT.to_string())?;
    let last_frame = *project.frames().end();
    let pixels = Renderer::new()?.render(&mut project, last_frame)?;
    save_buffer("frost.png", pixels.as_flattened(), WIDTH, HEIGHT, ColorType::Rgba8)?;
    println!("Wrote frame {last_frame} to frost.png");
    Ok(())
}
