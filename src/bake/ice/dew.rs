//! The veil of frozen dew. It follows `lib/dew.wgsl`.

use super::chance::{Grain, climate, ramp, resolved, swell};
use crate::base::easing::smoothstep;
use crate::scene::ice::*;
use glam::{FloatExt, Vec3, Vec3Swizzles};

/// How thick it is at a `haze` of 1, where no frost is near. `place` is in model radii, and `cell` is the veil's.
/// A tile has no `place`, since its patches would show as it repeats.
pub(super) fn dew_at(place: Option<Vec3>, cell: Vec3, playhead: f32) -> f32 {
    let patches = place.map_or(0.0, |place| {
        swell(place * BROAD_PATCH_RATE + BROAD_PATCH_PHASE) + FINE_PATCH_WEIGHT * swell(place.zxy() * FINE_PATCH_RATE)
    });
    let begun = smoothstep(0.0, DEW_FORMING, playhead * (1.0 + PATCH_HASTE * patches) - cell.x);
    let formed = begun * ramp(DEWY_VEILS, cell.y + PATCH_THICKENING * patches * cell.y);
    formed * (MEAN_DEW + CLIMATE_DEW * place.map_or(0.0, climate) + PATCH_DEW * patches).max(LEAST_DEW)
}

/// Droplets, which in a coarse map fade into a mist.
pub(crate) struct Mist {
    pub cover: f32,
    /// The share of the point that is seen as a droplet.
    pub droplet: f32,
    pub slope: Vec3,
}

impl Mist {
    /// `coarse` has its offset along the surface.
    pub(super) fn new(dew: f32, coarse: &Grain, footprint: f32) -> Self {
        let seen = resolved(COARSE_GRAIN, footprint);
        let radius = DROPLET_RADIUS * dew.sqrt() * (1.0 + DROPLET_SPREAD * coarse.lots.w);
        let rim = DROPLET_BLUR + 0.5 * footprint / COARSE_GRAIN;
        let droplet = smoothstep(-rim, rim, radius - coarse.offset.length()) * ramp(DROPLET_DEWS, dew);
        Self {
            cover: (1.0 - (-MIST_AREA * dew).exp()).lerp(droplet.max(MIST_BETWEEN * dew.min(1.0)), seen),
            droplet: droplet * seen,
            slope: coarse.offset / radius.max(SMALLEST_DROPLET) * DROPLET_STEEPNESS * droplet,
        }
    }
}
