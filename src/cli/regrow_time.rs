//! `frostwork regrow-time`, which the benchmark calls: how long the window's work takes after a slider has moved.

use super::console::{print, with_bar};
use super::recipe::Recipe;
use crate::render::{Gpu, Renderer, Streamer};
use crate::scene::look::Style;
use crate::{Frost, Progress, Result};
use std::time::{Duration, Instant};

const REGROWTHS: u32 = 20;

/// In seconds, the least of several tries: growth alone, and growth until the GPU has the finished ice, and lines.
fn regrowth(renderer: &mut Renderer, frost: &Frost) -> Result<[f64; 3]> {
    let (mesh, settings, progress) = (frost.mesh(), frost.settings(), Progress::default());
    let mut best = [f64::MAX; 3];
    for _ in 0..REGROWTHS {
        for (style, best) in [None, Some(Style::Ice), Some(Style::Lines)].into_iter().zip(&mut best) {
            let start = Instant::now();
            if let Some(style) = style {
                let (sender, updates) = std::sync::mpsc::channel();
                std::thread::scope(|scope| {
                    let progress = &progress;
                    let send = move |update| drop(sender.send(update));
                    scope.spawn(move || Streamer::new(style).grow(mesh, settings, None, progress, send).map(drop));
                    updates.iter().for_each(|update| renderer.update_frost(&update));
                });
                renderer.gpu.queue.submit([]);
                renderer.gpu.wait()?;
            } else {
                Frost::grow(mesh, settings)?;
            }
            *best = best.min(start.elapsed().as_secs_f64());
        }
    }
    Ok(best)
}

/// The longest that a growth of ice went on after it was cancelled, at moments spread over its `seconds`.
fn stopping(frost: &Frost, seconds: f64) -> f64 {
    let after = |moment: u32| {
        let progress = Progress::default();
        let grow = || Streamer::new(Style::Ice).grow(frost.mesh(), frost.settings(), None, &progress, drop).map(drop);
        let cancelled = std::thread::scope(|scope| {
            scope.spawn(grow);
            std::thread::sleep(Duration::from_secs_f64(seconds) * moment / REGROWTHS);
            progress.cancel();
            Instant::now()
        });
        cancelled.elapsed().as_secs_f64()
    };
    (0..REGROWTHS).map(after).fold(0.0, f64::max)
}

pub(super) fn run(recipe: &Recipe) -> Result<()> {
    recipe.start_threads()?;
    let frost = with_bar(|progress| recipe.load(recipe.frost_project()?)?.frost(progress))?;
    let mut renderer = Renderer::new(Gpu::headless()?);
    renderer.show(&frost, Style::Ice);
    let [growth, ice, lines] = regrowth(&mut renderer, &frost)?;
    print(
        &serde_json::json!({"growth": growth, "ice": ice, "lines": lines, "stopping": stopping(&frost, ice)})
            .to_string(),
    )
}
