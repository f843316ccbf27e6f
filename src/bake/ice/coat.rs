//! The coat: blades, the film between them, dew and melt water. It follows `lib/coat.wgsl`.
//!
//! Lengths are in steps.

use super::chance::{Grain, TINY, ramps, resolved};
use super::dew::{Mist, dew_at};
use super::plate::Plate;
use super::thaw::{Bead, Thaw};
use super::{Sampler, Spots};
use crate::base::lanes::{Vec3x8, mix, opacity, smoothstep};
use crate::base::simd::{F32x8, Vector};
use crate::scene::ice::*;
use fearless_simd::prelude::*;

/// The parts of a coat, before they are laid over each other.
pub(crate) struct Strata {
    pub thaw: Thaw,
    /// How high the blades stand. In a coarse map it is their mean.
    pub ridge: F32x8,
    /// The shares that the blades and the film cover.
    pub blade: F32x8,
    pub film: F32x8,
    pub blade_depth: F32x8,
    /// The slope that the grain adds; and its coarse cell, with the offset along the surface.
    pub grain: Vec3x8,
    pub(super) coarse: Grain,
    /// Before frost draws it away, and after.
    pub first_dew: F32x8,
    pub dew: F32x8,
    pub mist: Mist,
    pub bead: Bead,
}

pub(crate) struct Coat {
    pub cover: F32x8,
    pub slope: Vec3x8,
    /// The share that melt water covers.
    pub water: F32x8,
}

impl Sampler<'_> {
    /// `cell` is the veil's.
    pub(crate) fn strata_at(&self, spots: &Spots, plate: &Plate, cell: Vec3x8) -> Strata {
        let Self { frost, look, playhead, .. } = *self;
        let Spots { point, normal, footprint, .. } = *spots;
        let surface = frost.mesh().surface();
        let in_steps = point / frost.local_step();
        let thaw = Thaw::new(cell, playhead, frost.melt());
        let fine_seen = resolved(FINE_GRAIN, footprint) * (1.0 - thaw.wet);
        let coarse_seen = resolved(COARSE_GRAIN, footprint);
        let blades_seen = F32x8::of(resolved(BLADE_SIZE, footprint));
        let fine = Grain::at(in_steps / FINE_GRAIN);
        let coarse = Grain::at(in_steps / COARSE_GRAIN).flattened(normal);

        let height = plate.height
            + GRAIN_RAGGEDNESS * (fine.lots.w * fine_seen + coarse.lots.w * coarse_seen * (1.0 - thaw.wet));
        // In a coarse map the blades fade into the cover that so dense a frost has.
        let edge = EDGE_BLUR + EDGE_BLUR_GAIN * footprint;
        let mean_cover = opacity(SEGMENT_AREA * look.thickness * plate.density);
        let ridge = mix(MEAN_RIDGE, height.max(0.0), blades_seen);
        let body = plate.body.max(MEAN_BODY * (1.0 - blades_seen));
        let coarse_slope = coarse.lots.xyz * (COARSE_GRAIN_SLOPE * coarse_seen * (1.0 - WET_GRAIN_LOSS * thaw.wet));

        let mut first_dew = look.haze * thaw.dew;
        if first_dew.simd_gt(0.0).any_true() {
            first_dew *= dew_at((!surface.is_tile).then(|| point / surface.radius), cell, playhead);
        }
        // Growing frost draws the damp from beside it, which leaves a bare moat.
        let dew = first_dew * (1.0 - ramps(MOAT_DENSITIES, plate.density));
        Strata {
            ridge,
            blade: mix(mean_cover, smoothstep(-edge, edge, height), blades_seen),
            film: FILM_COVER * ramps(FILM_DENSITIES, plate.density),
            blade_depth: (RIDGE_DEPTH * ridge + DENSITY_DEPTH * plate.density.min(DENSEST) + LEAST_DEPTH) * body,
            grain: fine.lots.xyz * (FINE_GRAIN_SLOPE * fine_seen) + coarse_slope,
            first_dew,
            dew,
            mist: Mist::new(dew, &coarse, footprint),
            bead: Bead::at(surface, spots, footprint * frost.local_step(), &thaw),
            coarse,
            thaw,
        }
    }
}

impl Strata {
    pub fn coat(&self, spots: &Spots, plate: &Plate) -> Coat {
        let frozen = self.blade + self.mist.cover.max(self.film) * (1.0 - self.blade);
        let mist_share = self.mist.cover / (self.mist.cover + self.film).max(TINY);
        let film_slope = self.grain * GRAIN_BETWEEN;
        let under_slope =
            film_slope.lerp((self.mist.slope + film_slope) * resolved(COARSE_GRAIN, spots.footprint), mist_share);
        let slope = under_slope.lerp(plate.slope + self.grain, self.blade / frozen.max(TINY));
        // Ice that is still there stands over the water.
        let water = self.bead.cover * (1.0 - frozen * (1.0 - self.thaw.wet));
        let cover = frozen.max(water);
        let slope = slope.reject_from(spots.normal).lerp(self.bead.slope, water / cover.max(TINY));
        Coat { cover, slope, water }
    }

    /// How much the blades, the film and the water scatter together, looking straight through. Dew has a map of its own.
    pub fn depth(&self, coat: &Coat, whiteness: f32) -> F32x8 {
        let frozen = self.blade + self.film * (1.0 - self.blade);
        let depth = whiteness * mix(FILM_DEPTH, self.blade_depth, self.blade / frozen.max(TINY));
        mix(depth * (1.0 - WET_CLEARING * self.thaw.wet), WATER_DEPTH, coat.water / frozen.max(coat.water).max(TINY))
    }
}
