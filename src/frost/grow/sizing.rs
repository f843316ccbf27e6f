//! Finds the step length that gives the number of segments asked for.
//!
//! How densely frost packs depends on every setting and on the mesh, so it is measured: a coarse trial growth costs a
//! few percent of the real one. In the rare case that the real one still misses, it is grown again.

use super::growth::Growth;
use super::rules::{Rules, covered_area};
use crate::base::text::counted;
use crate::frost::direct::mask::Masks;
use crate::frost::{Frost, Ground, Settings, Watcher};
use crate::{Mesh, Progress, Result};
use std::sync::Arc;

/// A trial has this fraction of the segments of the growth that it predicts.
const TRIAL_SHARE: usize = 16;
const SMALLEST_TRIAL: usize = 4000;
const TOLERANCE: f32 = 0.22;
const MOST_ATTEMPTS: usize = 6;
/// In local units. Any finer, and rounding to single precision would lift points visibly off the surface.
const SHORTEST_STEP: f32 = 2e-5;
/// In local units. No model is wider.
const LONGEST_STEP: f32 = 4.0;

pub(in crate::frost) fn grow(
    mesh: &Mesh,
    settings: &Settings,
    known_step: Option<f32>,
    progress: &Progress,
    watch: Watcher,
) -> Result<Frost> {
    Masks::check(mesh.surface(), &settings.masks)?;
    let ground = &Arc::new(Ground::new(mesh, settings, progress)?);
    if !settings.ferns {
        // Other things are measured in steps too.
        return Ok(Frost::bare(ground, settings, first_guess(ground, settings, settings.segments as usize)));
    }
    let plain = Settings { fill_gaps: true, ..settings.undirected() };
    let step = if let Some(step) = known_step.filter(|step| (SHORTEST_STEP..LONGEST_STEP).contains(step)) {
        step
    } else if !settings.settle_step || !settings.fill_gaps {
        predict(ground, &plain, settings.segments as usize, progress)?
    } else if *settings == plain {
        return settle(ground, settings, progress, watch);
    } else {
        settle(ground, &plain, progress, None)?.step
    };
    run_watched(ground, settings, step, progress, watch)
}

/// Grows until the count is near enough, by bisection once it has been both over and under.
fn settle(ground: &Arc<Ground>, settings: &Settings, progress: &Progress, watch: Watcher) -> Result<Frost> {
    let mut step = predict(ground, settings, settings.segments as usize, progress)?;
    let mut too_fine = None;
    let mut too_coarse = None;
    for _ in 1..MOST_ATTEMPTS {
        let frost = run_watched(ground, settings, step, progress, watch)?;
        let ratio = frost.segment_count() as f32 / settings.segments as f32;
        if (ratio - 1.0).abs() <= TOLERANCE || (ratio < 1.0 && step <= SHORTEST_STEP) {
            return Ok(frost);
        }
        if ratio > 1.0 {
            too_fine = Some(step);
        } else {
            too_coarse = Some(step);
        }
        step = match (too_fine, too_coarse) {
            (Some(fine), Some(coarse)) => (fine * coarse).sqrt(),
            _ => rescaled(step, ratio),
        };
    }
    run_watched(ground, settings, step, progress, watch)
}

fn run_watched(
    ground: &Arc<Ground>,
    settings: &Settings,
    step: f32,
    progress: &Progress,
    watch: Watcher,
) -> Result<Frost> {
    let wanted = settings.segments as usize;
    let (mut next_report, mut next_sorting) = (0, 0);
    run(ground, settings, step, wanted, |growth| {
        let count = growth.so_far().nodes.len();
        if count < next_report {
            return progress.check();
        }
        next_report = count + (wanted / 32).clamp(1024, 1 << 16);
        match watch {
            Some(watch) if !settings.is_retimed() => watch(growth.so_far()),
            // Each time it is sorted and sent whole. Doubling keeps all of that within the cost of doing so twice.
            Some(watch) if count >= next_sorting => {
                next_sorting = 2 * count;
                watch(&growth.timed_so_far());
            }
            _ => {}
        }
        progress.report(count as f32 / wanted as f32)
    })
}

impl Frost {
    /// Why there are far more or fewer segments than were asked for, if nothing that the user did explains it.
    pub(crate) fn shortfall(&self) -> Option<String> {
        let wanted = self.settings.segments as usize;
        let is_near = self.segment_count().abs_diff(wanted) * 10 <= wanted * 3;
        if is_near
            || self.settings.is_directed()
            || !self.settings.fill_gaps
            || !self.settings.ferns
            || self.settings.fern_exposure > 0.0
        {
            return None;
        }
        let got = counted(self.segment_count(), "segment");
        Some(if self.step <= SHORTEST_STEP {
            format!(
                "there is room for only {got}: the mesh's parts are tiny beside how far apart they lie, as with a stray face; delete what is distant"
            )
        } else {
            format!("these settings give {got} on this mesh, and cannot come nearer to {wanted}")
        })
    }
}

fn first_guess(ground: &Ground, settings: &Settings, wanted: usize) -> f32 {
    (0.6 * settings.coverage * covered_area(ground, settings) / wanted as f32).sqrt().max(SHORTEST_STEP)
}

fn predict(ground: &Arc<Ground>, settings: &Settings, wanted: usize, progress: &Progress) -> Result<f32> {
    if wanted <= SMALLEST_TRIAL {
        return Ok(first_guess(ground, settings, wanted));
    }
    let trial = (wanted / TRIAL_SHARE).max(SMALLEST_TRIAL);
    let step = predict(ground, settings, trial, progress)?;
    let grown = run(ground, settings, step, trial, |_| progress.check())?.segment_count();
    Ok(rescaled(step, grown as f32 / wanted as f32))
}

fn run(
    ground: &Arc<Ground>,
    settings: &Settings,
    step: f32,
    wanted: usize,
    report: impl FnMut(&Growth) -> Result<()>,
) -> Result<Frost> {
    let mesh = ground.mesh();
    Growth::new(mesh, &Rules::new(mesh.surface(), ground, settings, step), wanted).run(wanted * 2 + (1 << 16), report)
}

/// The step that would undo a count of `ratio` times too many.
fn rescaled(step: f32, ratio: f32) -> f32 {
    (step * ratio.max(1e-3).sqrt()).max(SHORTEST_STEP)
}
