//! `frostwork frame-time`, which the benchmark calls: how long a 1080p frame takes as lines, with and without culling,
//! and as one sample of ice.

use super::console::{print, with_bar};
use super::recipe::Recipe;
use crate::pipeline::FrameRenderer;
use crate::render::ice::{self, Sample};
use crate::render::lines::{self, Quality};
use crate::render::{Gpu, PictureOptions, Renderer, Shot};
use crate::scene::Moment;
use crate::scene::look::{Look, Style};
use crate::{Progress, Result};
use glam::UVec2;
use std::time::{Duration, Instant};

const SIZE: UVec2 = UVec2::new(1920, 1080);
/// The ways of drawing take turns for this long, and at least this often, so that a busy spell slows all alike.
const PATIENCE: Duration = Duration::from_secs(9);
const FEWEST_FRAMES: usize = 5;

/// The fastest frame of each, in seconds.
fn fastest<const N: usize>(gpu: &Gpu, ways: [&dyn Fn(); N]) -> Result<[f64; N]> {
    let first = Instant::now();
    let mut best = [f64::MAX; N];
    let mut rounds = 0;
    while first.elapsed() < PATIENCE || rounds < FEWEST_FRAMES {
        for (draw, best) in ways.iter().zip(&mut best) {
            let start = Instant::now();
            draw();
            gpu.wait()?;
            *best = best.min(start.elapsed().as_secs_f64());
        }
        rounds += 1;
    }
    Ok(best)
}

pub(super) fn run(recipe: &Recipe) -> Result<()> {
    recipe.start_threads()?;
    let project = recipe.frost_project()?;
    let gpu = Gpu::headless()?;
    let mut renderer = Renderer::new(gpu.clone());
    let mut pipeline = recipe.load(project)?;
    let grown = with_bar(|progress| pipeline.grown(progress))?;
    let scene = pipeline.scene.clone();
    let moment = Moment { progress: recipe.progress()?.unwrap_or(1.0), ..scene.finished() };
    let usual =
        Shot::of(&scene, &moment, &scene.arrange(pipeline.meshes(), &moment, None), &grown.timings, SIZE.as_vec2());
    let shot = |style| Shot { look: Look { style, ..usual.look.clone() }, ..usual.clone() };

    renderer.show_all(&grown.frosts, Style::Lines);
    // As the window draws while the view turns, but at full size.
    let targets = lines::Targets::new(&gpu, SIZE, Quality { multisample: !gpu.is_software(), supersample: 1 });
    let [culled_shot, whole_shot] = [true, false].map(|culls| Shot { culls, ..shot(Style::Lines) });
    let culled = renderer.picture(&culled_shot, PictureOptions::PLAIN, &Progress::default())?.pixels;
    let whole = renderer.picture(&whole_shot, PictureOptions::PLAIN, &Progress::default())?.pixels;
    let difference =
        culled.iter().zip(&whole).map(|(a, b)| f64::from(a[1].abs_diff(b[1]))).sum::<f64>() / whole.len() as f64;

    let ice_shot = shot(Style::Ice);
    let mut frames = FrameRenderer::new(gpu.clone());
    let ice_renderer = frames.prepare(&mut pipeline, &ice_shot.look, SIZE, &Progress::default())?;
    let ice_targets = ice::Targets::new(&gpu, SIZE);
    let draw_culled = || renderer.draw_lines(&culled_shot, &targets);
    let draw_whole = || renderer.draw_lines(&whole_shot, &targets);
    let draw_ice = || {
        ice_renderer.sample_ice(&ice_shot, &ice_targets, Sample::whole(0, 1));
        ice_renderer.tone_map_ice(&ice_targets, None, None);
    };
    let [seconds, seconds_unculled, seconds_ice] = fastest(&gpu, [&draw_culled, &draw_whole, &draw_ice])?;
    let summary = serde_json::json!({
        "adapter": gpu.adapter.get_info().name,
        "seconds": seconds,
        "seconds_unculled": seconds_unculled,
        "difference": difference,
        "seconds_ice": seconds_ice,
    });
    print(&summary.to_string())
}
