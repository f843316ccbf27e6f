//! Smooth passages from 0 to 1.

/// From 0 at `from` to 1 at `to`, as in WGSL. `from` may be the greater.
#[inline]
pub(crate) fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}
