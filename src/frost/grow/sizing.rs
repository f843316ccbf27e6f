//! Finds the step length that gives the number of segments asked for.
//!
//! How densely frost packs depends on every setting and on the mesh, so it is measured: a coarse trial growth costs a
//! few percent of the real one. In the rare case that the real one still misses, it is grown again.

use super::growth::Growth;
use super::rules::{Rules, covered_area};
use crate::frost::{Frost, Settings};
use crate::{Mesh, Progress, Result};

/// A trial has this fraction of the segments of the growth that it predicts.
const TRIAL_SHARE: usize = 16;
const SMALLEST_TRIAL: usize = 4000;
const TOLERANCE: f32 = 0.22;
const MOST_ATTEMPTS: usize = 6;
/// In local units. Any finer, and rounding to single precision would lift points visibly off the surface.
const SHORTEST_STEP: f32 = 2e-5;

pub(in crate::frost) fn grow(
    mesh: &Mesh,
    settings: &Settings,
    progress: &Progress,
    watch: &mut dyn FnMut(&Frost),
) -> Result<Frost> {
    let wanted = settings.segments as usize;
    // Strokes leave the step alone: clearing half of the model must not make the frost on the other half finer.
    let plain = Settings { strokes: Vec::new(), fill_gaps: true, ..settings.clone() };
    let mut step = predict(mesh, &plain, wanted, progress)?;
    let (mut too_fine, mut too_coarse, mut attempt) = (None, None, 1);
    loop {
        let mut next_report = 0;
        let frost = run(mesh, settings, step, wanted, |frost| {
            if frost.nodes.len() < next_report {
                return progress.check();
            }
            next_report = frost.nodes.len() + (wanted / 32).clamp(1024, 1 << 16);
            watch(frost);
            progress.report(frost.nodes.len() as f32 / wanted as f32)
        })?;
        let ratio = frost.segment_count() as f32 / wanted as f32;
        if (ratio - 1.0).abs() <= TOLERANCE
            || *settings != plain
            || attempt == MOST_ATTEMPTS
            || (ratio < 1.0 && step <= SHORTEST_STEP)
        {
            return Ok(frost);
        }
        *(if ratio > 1.0 { &mut too_fine } else { &mut too_coarse }) = Some(step);
        step = match too_fine.zip(too_coarse) {
            Some((fine, coarse)) => (fine * coarse).sqrt(),
            None => rescaled(step, ratio),
        };
        attempt += 1;
    }
}

fn predict(mesh: &Mesh, settings: &Settings, wanted: usize, progress: &Progress) -> Result<f32> {
    if wanted <= SMALLEST_TRIAL {
        return Ok((0.6 * settings.coverage * covered_area(&mesh.0, settings) / wanted as f32)
            .sqrt()
            .max(SHORTEST_STEP));
    }
    let trial = (wanted / TRIAL_SHARE).max(SMALLEST_TRIAL);
    let step = predict(mesh, settings, trial, progress)?;
    let grown = run(mesh, settings, step, trial, |_| progress.check())?.segment_count();
    Ok(rescaled(step, grown as f32 / wanted as f32))
}

fn run(
    mesh: &Mesh,
    settings: &Settings,
    step: f32,
    wanted: usize,
    report: impl FnMut(&Frost) -> Result<()>,
) -> Result<Frost> {
    Growth::new(mesh, &Rules::new(&mesh.0, settings, step), wanted).run(wanted * 2 + (1 << 16), report)
}

/// The step that would undo a count of `ratio` times too many.
fn rescaled(step: f32, ratio: f32) -> f32 {
    (step * ratio.max(1e-3).sqrt()).max(SHORTEST_STEP)
}
