//! `frostwork frame-time`, which the benchmark calls: how long a 1080p frame takes, with and without culling.

use super::args::Recipe;
use super::console::print;
use super::grown::Grown;
use crate::render::{Gpu, PictureOptions, Quality, Renderer, Shot, Targets};
use crate::{Progress, Result};
use glam::UVec2;
use std::time::{Duration, Instant};

const SIZE: UVec2 = UVec2::new(1920, 1080);
/// Each way of drawing is repeated for this long, and its fastest frame counts.
const PATIENCE: Duration = Duration::from_secs(3);

pub(super) fn run(recipe: &Recipe) -> Result<()> {
    recipe.start_threads()?;
    let (project, mut renderer) = (recipe.frost_project()?, Renderer::new(Gpu::headless()?));
    let frost = Grown::new(recipe, &project, |_| Ok(()))?.frost;
    renderer.show(frost.mesh(), Some(&frost));
    let shot = Shot::new(
        project.scene.view.camera(frost.mesh().into(), SIZE.as_vec2()),
        project.scene.look,
        recipe.progress()?.unwrap_or(1.0),
    );
    // As the window draws while the view turns, but at full size.
    let targets =
        Targets::new(&renderer.gpu, SIZE, Quality { multisample: !renderer.gpu.is_software(), supersample: 1 });
    let measure = |culls: bool| -> Result<_> {
        let shot = Shot { culls, ..shot.clone() };
        let picture =
            renderer.picture(&shot, PictureOptions { supersample: 1, transparent: false }, &Progress::default())?;
        let (first, mut fastest) = (Instant::now(), Duration::MAX);
        while first.elapsed() < PATIENCE {
            let start = Instant::now();
            renderer.draw(&shot, &targets);
            renderer.gpu.wait()?;
            fastest = fastest.min(start.elapsed());
        }
        Ok((fastest.as_secs_f64(), picture.pixels))
    };
    let ((seconds, culled), (seconds_unculled, whole)) = (measure(true)?, measure(false)?);
    let difference =
        culled.iter().zip(&whole).map(|(a, b)| f64::from(a[1].abs_diff(b[1]))).sum::<f64>() / whole.len() as f64;
    print(&serde_json::json!({"adapter": renderer.gpu.adapter.get_info().name, "seconds": seconds, "seconds_unculled": seconds_unculled, "difference": difference}).to_string())
}
