//! `frostwork frame-time`, which the benchmark calls: how long a 1080p frame takes as lines, with and without culling,
//! and as one sample of ice.

use super::args::Recipe;
use super::console::print;
use super::grown::Grown;
use crate::render::ice::{self, Sample};
use crate::render::lines::{self, Quality};
use crate::render::{Gpu, PictureOptions, Renderer, Shot};
use crate::scene::look::{Look, Style};
use crate::{Progress, Result};
use glam::UVec2;
use std::time::{Duration, Instant};

const SIZE: UVec2 = UVec2::new(1920, 1080);
/// Each way of drawing is repeated for this long, and at least this often. Its fastest frame counts.
const PATIENCE: Duration = Duration::from_secs(3);
const FEWEST_FRAMES: usize = 3;

/// In seconds.
fn fastest(gpu: &Gpu, draw: impl Fn()) -> Result<f64> {
    let first = Instant::now();
    let mut times = Vec::new();
    while first.elapsed() < PATIENCE || times.len() < FEWEST_FRAMES {
        let start = Instant::now();
        draw();
        gpu.wait()?;
        times.push(start.elapsed().as_secs_f64());
    }
    Ok(times.into_iter().fold(f64::MAX, f64::min))
}

pub(super) fn run(recipe: &Recipe) -> Result<()> {
    recipe.start_threads()?;
    let project = recipe.frost_project()?;
    let gpu = Gpu::headless()?;
    let mut renderer = Renderer::new(gpu.clone());
    let frost = Grown::new(recipe, &project, |_| Ok(()))?.frost;
    let camera = project.scene.view.camera(frost.mesh().into(), SIZE.as_vec2());
    let playhead = recipe.progress()?.unwrap_or(1.0);
    let shot = |style| Shot::new(camera, Look { style, ..project.scene.look.clone() }, playhead);

    renderer.show(&frost, Style::Lines);
    // As the window draws while the view turns, but at full size.
    let targets = lines::Targets::new(&gpu, SIZE, Quality { multisample: !gpu.is_software(), supersample: 1 });
    let measure = |culls: bool| -> Result<_> {
        let shot = Shot { culls, ..shot(Style::Lines) };
        let picture = renderer.picture(&shot, PictureOptions::PLAIN, &Progress::default())?;
        Ok((fastest(&gpu, || renderer.draw_lines(&shot, &targets))?, picture.pixels))
    };
    let (seconds, culled) = measure(true)?;
    let (seconds_unculled, whole) = measure(false)?;
    let difference =
        culled.iter().zip(&whole).map(|(a, b)| f64::from(a[1].abs_diff(b[1]))).sum::<f64>() / whole.len() as f64;

    let shot = shot(Style::Ice);
    renderer.light(&shot.look, &Progress::default())?;
    renderer.show(&frost, Style::Ice);
    let targets = ice::Targets::new(&gpu, SIZE);
    let seconds_ice = fastest(&gpu, || {
        renderer.sample_ice(&shot, &targets, Sample::whole(0, 1));
        renderer.develop_ice(&targets, &targets, None);
    })?;
    let summary = serde_json::json!({
        "adapter": gpu.adapter.get_info().name,
        "seconds": seconds,
        "seconds_unculled": seconds_unculled,
        "difference": difference,
        "seconds_ice": seconds_ice,
    });
    print(&summary.to_string())
}
