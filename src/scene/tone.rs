//! The filmic curve, undone. `develop.wgsl` has the curve itself, and a test holds the two together.

use glam::Vec3;

const CONTRAST: f32 = 1.35;
const KNEE: f32 = 0.33;
const CEILING: f32 = 1.03;
/// The share of a channel's light past 1 that spills into all three, which takes bright colours to white.
const SPILL: f32 = 0.12;

/// The light that is shown as this linear colour. A very bright, pure colour comes out a little paler.
pub(crate) fn light_for(shown: Vec3) -> Vec3 {
    let spilt = (KNEE * shown / (CEILING - shown)).powf(1.0 / CONTRAST);
    (spilt - (spilt.max_element() - 1.0).max(0.0) * SPILL / (1.0 + SPILL)).max(Vec3::ZERO)
}
