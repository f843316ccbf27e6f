//! The coat at one point: blades, the film between them, dew and melt water. It follows `lib/coat.wgsl`.
//!
//! Lengths are in steps.

use super::blades::Plate;
use super::chance::{Grain, TINY, ramp, resolved};
use super::dew::{Mist, dew_at};
use super::thaw::{Bead, Thaw};
use super::{Memory, Sampler, Spot};
use crate::base::easing::smoothstep;
use crate::scene::ice::*;
use glam::{FloatExt, Vec3};

/// The parts of a coat, before they are laid over each other.
pub(crate) struct Strata {
    pub thaw: Thaw,
    /// How high the blades stand. In a coarse map it is their mean.
    pub ridge: f32,
    /// The shares that the blades and the film cover.
    pub blade: f32,
    pub film: f32,
    pub blade_depth: f32,
    /// The slope that the grain adds; and its coarse cell, with the offset along the surface.
    pub grain: Vec3,
    pub(super) coarse: Grain,
    /// Before frost draws it away, and after.
    pub first_dew: f32,
    pub dew: f32,
    pub mist: Mist,
    pub bead: Bead,
}

pub(crate) struct Coat {
    pub cover: f32,
    pub slope: Vec3,
    /// The share that melt water covers.
    pub water: f32,
}

impl Sampler<'_> {
    /// `cell` is the veil's.
    pub(crate) fn strata_at(&self, spot: &Spot, plate: &Plate, cell: Vec3, memory: &mut Memory) -> Strata {
        let Self { frost, look, playhead, .. } = *self;
        let Spot { point, normal, footprint, .. } = *spot;
        let surface = frost.mesh().surface();
        let in_steps = point / frost.local_step();
        let thaw = Thaw::new(cell, playhead, frost.melt());
        let fine_seen = resolved(FINE_GRAIN, footprint) * (1.0 - thaw.wet);
        let coarse_seen = resolved(COARSE_GRAIN, footprint);
        let blades_seen = resolved(BLADE_SIZE, footprint);
        let fine = if fine_seen > 0.0 { memory.grain[0].grain_at(in_steps / FINE_GRAIN) } else { Grain::default() };
        let mut coarse = memory.grain[1].grain_at(in_steps / COARSE_GRAIN);
        coarse.offset = coarse.offset.reject_from_normalized(normal);

        let height = plate.height
            + GRAIN_RAGGEDNESS * (fine.lots.w * fine_seen + coarse.lots.w * coarse_seen * (1.0 - thaw.wet));
        // In a coarse map the blades fade into the cover that so dense a frost has.
        let edge = EDGE_BLUR + EDGE_BLUR_GAIN * footprint;
        let mean_cover = 1.0 - (-SEGMENT_AREA * look.thickness * plate.density).exp();
        let ridge = MEAN_RIDGE.lerp(height.max(0.0), blades_seen);
        let body = plate.body.max(MEAN_BODY * (1.0 - blades_seen));
        let coarse_slope =
            COARSE_GRAIN_SLOPE * coarse.lots.truncate() * coarse_seen * (1.0 - WET_GRAIN_LOSS * thaw.wet);

        let mut first_dew = look.haze * thaw.dew;
        if first_dew > 0.0 {
            first_dew *= dew_at((!surface.is_tile).then(|| point / surface.radius), cell, playhead);
        }
        // Growing frost draws the damp from beside it, which leaves a bare moat.
        let dew = first_dew * (1.0 - ramp(MOAT_DENSITIES, plate.density));
        Strata {
            ridge,
            blade: mean_cover.lerp(smoothstep(-edge, edge, height), blades_seen),
            film: FILM_COVER * ramp(FILM_DENSITIES, plate.density),
            blade_depth: (RIDGE_DEPTH * ridge + DENSITY_DEPTH * plate.density.min(DENSEST) + LEAST_DEPTH) * body,
            grain: FINE_GRAIN_SLOPE * fine.lots.truncate() * fine_seen + coarse_slope,
            first_dew,
            dew,
            mist: Mist::new(dew, &coarse, footprint),
            bead: Bead::at(surface, point, normal, footprint * frost.local_step(), &thaw, &mut memory.beads),
            coarse,
            thaw,
        }
    }
}

impl Strata {
    pub fn coat(&self, spot: &Spot, plate: &Plate) -> Coat {
        let frozen = self.blade + self.mist.cover.max(self.film) * (1.0 - self.blade);
        let mist_share = self.mist.cover / (self.mist.cover + self.film).max(TINY);
        let film_slope = GRAIN_BETWEEN * self.grain;
        let under_slope =
            film_slope.lerp((self.mist.slope + film_slope) * resolved(COARSE_GRAIN, spot.footprint), mist_share);
        let slope = under_slope.lerp(plate.slope + self.grain, self.blade / frozen.max(TINY));
        // Ice that is still there stands over the water.
        let water = self.bead.cover * (1.0 - frozen * (1.0 - self.thaw.wet));
        let cover = frozen.max(water);
        let slope = slope.reject_from_normalized(spot.normal).lerp(self.bead.slope, water / cover.max(TINY));
        Coat { cover, slope, water }
    }

    /// How much the blades, the film and the water scatter together, looking straight through. Dew has a map of its own.
    pub fn depth(&self, coat: &Coat, whiteness: f32) -> f32 {
        let frozen = self.blade + self.film * (1.0 - self.blade);
        let depth = whiteness * FILM_DEPTH.lerp(self.blade_depth, self.blade / frozen.max(TINY));
        (depth * (1.0 - WET_CLEARING * self.thaw.wet)).lerp(WATER_DEPTH, coat.water / frozen.max(coat.water).max(TINY))
    }
}
