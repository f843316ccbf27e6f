//! How much light a sample may hold. A picture for the screen gives up what would only be fireflies; linear light keeps all.

use super::Sample;
use crate::render::Actor;
use glam::Vec3;
use half::f16;

/// For the screen, one sample is never brighter, or a sun in one facet would need thousands to settle.
const BRIGHTEST_SHOWN: f32 = 60.0;
const BRIGHTEST_LAMP_SHOWN: f32 = 16.0;
/// More than any sky or lamp gives.
const UNREACHED: f32 = 1e20;
/// Linear light is stored at this share or less, so that rounding in a mean of it never reaches infinity.
const HEADROOM: f32 = 0.5;

pub(super) struct Range {
    /// The most light that the model or the ice sends in one sample.
    pub brightest: f32,
    /// A layer holds light multiplied by the first, up to the second.
    pub stored_share: f32,
    pub most_stored: f32,
    /// Emission is packed as a share of the first, in steps. The second, from 0 to 1, is added before it is rounded down.
    pub brightest_lamp: f32,
    pub lamp_rounding: f32,
}

impl Range {
    /// `grade` is what each channel will be multiplied by.
    pub fn of(sample: Sample, grade: Vec3, actors: &[Actor]) -> Self {
        if !sample.keeps_highlights {
            return Self {
                brightest: BRIGHTEST_SHOWN,
                stored_share: 1.0,
                most_stored: f16::MAX.into(),
                brightest_lamp: BRIGHTEST_LAMP_SHOWN,
                lamp_rounding: 0.5,
            };
        }
        let materials = actors.iter().flat_map(|actor| &actor.prop.model.mesh.surface().host.materials);
        Self {
            brightest: UNREACHED,
            stored_share: HEADROOM * grade.min_element().min(1.0),
            most_stored: HEADROOM * f32::from(f16::MAX),
            brightest_lamp: materials.map(|material| material.emission.max_element()).fold(1.0, f32::max),
            // Each sample rounds differently, so their mean falls between the steps. Rounding to 1 would overflow them.
            lamp_rounding: ((sample.index as f32 + 0.5) / sample.of as f32).min(0.999),
        }
    }
}
