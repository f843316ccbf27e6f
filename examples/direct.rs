//! Directs frost with strokes and a mask, and saves a project that the window opens: `cargo run --release --example direct`.

use frostwork::glam::{DVec3, dvec3};
use frostwork::{Mask, Preset, Project, Stroke};

fn main() -> frostwork::Result<()> {
    // The pane is half a metre square, and stands on the origin.
    let mut project = Project::new("pane")?;
    project.choose(Preset::Feather);
    project.set("environment", "street")?;

    let letters = Mask::text("2027")?.inverted().projected(dvec3(-0.2, 0.18, 0.0), 0.4 * DVec3::X, 0.14 * DVec3::Y);
    project.settings_mut().add_mask(letters)?;
    project.settings_mut().add_stroke(Stroke::scratch(&[dvec3(-0.24, 0.02, 0.0), dvec3(0.24, 0.02, 0.0)]))?;
    project.grow()?;
    project.save("title.frost")?;

    let mut reopened = Project::open("title.frost")?;
    println!("title.frost has {} segments", reopened.grow()?.segment_count());
    Ok(())
}
