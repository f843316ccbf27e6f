//! When each point is born, and how wide its line is. `segment.wgsl` has the same rules, and a test holds the two together.

/// In steps: the width of a line at its tip, and what it gains for the square root of the steps that lie ahead.
const TIP_WIDTH: f32 = 0.16;
const STEM_GAIN: f32 = 0.075;
const BRANCH_GAIN: f32 = 0.06;

/// How many of `total` points are born by `progress`. The count rises with the square of time, as it does behind a
/// front of steady speed, and eases out the same way, so the last stragglers do not hold up the timeline.
pub(crate) fn count_at(progress: f32, total: usize) -> usize {
    let time = f64::from(progress).clamp(0.0, 1.0);
    let share = if time < 0.5 { 2.0 * time * time } else { 1.0 - 2.0 * (1.0 - time) * (1.0 - time) };
    (share * total as f64).ceil() as usize
}

/// The inverse of [`count_at`].
pub(in crate::frost) fn birth(index: usize, total: usize) -> f32 {
    eased((index as f64 / total as f64).min(1.0))
}

/// When this share of the frost is there.
pub(crate) fn eased(share: f64) -> f32 {
    if share < 0.5 { (share / 2.0).sqrt() as f32 } else { (1.0 - ((1.0 - share) / 2.0).sqrt()) as f32 }
}

/// In steps. A line is thicker the more of it lies ahead.
pub(in crate::frost) fn width(steps_ahead: u16, level: u8) -> f32 {
    let gain = if level == 0 { STEM_GAIN } else { BRANCH_GAIN };
    TIP_WIDTH + gain * f32::from(steps_ahead).sqrt()
}
