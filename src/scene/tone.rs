//! The filmic curve, and its inverse. `post/tone_map.wgsl` has the same curve, and a test holds the two together.

use crate::base::constants::constants;
use glam::Vec3;

constants! { TONE:
    /// The power that light is raised to, the raised light that is shown at half the ceiling, and that ceiling.
    CONTRAST: f32 = 1.35;
    KNEE: f32 = 0.33;
    CEILING: f32 = 1.03;
    /// A channel is full by this much light. A share of any more spills into all three, which takes bright colours to white.
    FULL: f32 = 6.0;
    SPILL: f32 = 0.2;
}

/// The linear colour that light is shown as.
pub(crate) fn shown(light: Vec3) -> Vec3 {
    let raised = (light + SPILL * (light.max_element() - FULL).max(0.0)).max(Vec3::ZERO).powf(CONTRAST);
    (CEILING * raised / (raised + KNEE)).min(Vec3::ONE)
}

/// The light that is shown as this linear colour.
pub(crate) fn light_for(shown: Vec3) -> Vec3 {
    (KNEE * shown / (CEILING - shown)).powf(1.0 / CONTRAST)
}
