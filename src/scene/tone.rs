//! The filmic curve, undone. `develop.wgsl` has the curve itself, and a test holds the two together.

use glam::Vec3;

const CONTRAST: f32 = 1.35;
const KNEE: f32 = 0.33;
const CEILING: f32 = 1.03;

/// The light that is shown as this linear colour.
pub(crate) fn light_for(shown: Vec3) -> Vec3 {
    (KNEE * shown / (CEILING - shown)).powf(1.0 / CONTRAST)
}
