//! The veil of frozen dew. It follows `lib/dew.wgsl`.

use super::chance::{Grain, climate, ramps, resolved, swell};
use crate::base::lanes::{Vec3x8, mix, opacity, smoothstep};
use crate::base::simd::{F32x8, Vector};
use crate::scene::ice::*;
use fearless_simd::prelude::*;

/// How thick it is at a `haze` of 1, where no frost is near. `place` is in model radii, and `cell` is the veil's.
/// A tile has no `place`, since its patches would show as it repeats.
pub(super) fn dew_at(place: Option<Vec3x8>, cell: Vec3x8, playhead: f32) -> F32x8 {
    let [patches, damp] = place.map_or([F32x8::of(0.0); 2], |place| {
        let broad = swell(place * BROAD_PATCH_RATE + BROAD_PATCH_PHASE);
        [broad + FINE_PATCH_WEIGHT * swell(place.zxy() * FINE_PATCH_RATE), climate(place)]
    });
    let begun = smoothstep(0.0, DEW_FORMING, playhead * (1.0 + PATCH_HASTE * patches) - cell.x);
    let formed = begun * ramps(DEWY_VEILS, cell.y + PATCH_THICKENING * patches * cell.y);
    formed * (MEAN_DEW + CLIMATE_DEW * damp + PATCH_DEW * patches).max(LEAST_DEW)
}

/// Droplets, which in a coarse map fade into a mist.
pub(crate) struct Mist {
    pub cover: F32x8,
    /// The share of the point that is seen as a droplet.
    pub droplet: F32x8,
    pub slope: Vec3x8,
}

impl Mist {
    /// `coarse` has its offset along the surface.
    #[inline(always)]
    pub(super) fn new(dew: F32x8, coarse: &Grain, footprint: f32) -> Self {
        let seen = resolved(COARSE_GRAIN, footprint);
        let radius = DROPLET_RADIUS * dew.sqrt() * (1.0 + DROPLET_SPREAD * coarse.lots.w);
        let rim = DROPLET_BLUR + 0.5 * footprint / COARSE_GRAIN;
        let droplet = smoothstep(-rim, rim, radius - coarse.offset.length()) * ramps(DROPLET_DEWS, dew);
        Self {
            cover: mix(opacity(MIST_AREA * dew), droplet.max(MIST_BETWEEN * dew.min(1.0)), F32x8::of(seen)),
            droplet: droplet * seen,
            slope: coarse.offset * (DROPLET_STEEPNESS * droplet / radius.max(SMALLEST_DROPLET)),
        }
    }
}
