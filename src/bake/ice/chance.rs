//! The random numbers and the noise of `lib/random.wgsl` and `lib/grain.wgsl`, so that a bake has the very crystals that the
//! window shows.

use crate::base::easing::smoothstep;
use crate::base::lanes::{Vec3x8, saturate};
use crate::base::simd::{F32x8, I32x8, U32x8, Vector};
use crate::scene::ice::*;
use fearless_simd::prelude::*;
use glam::{Vec2, Vec4};

/// The least that a share or a length is divided by, as in `lib/maths.wgsl`.
pub(super) const TINY: f32 = 1e-4;
pub(in crate::bake) const SMALL: f32 = 1e-3;

#[inline(always)]
fn scramble(seed: U32x8) -> U32x8 {
    let bits = (seed ^ (seed >> 16)) * FIRST_SCRAMBLE;
    let bits = (bits ^ (bits >> 15)) * SECOND_SCRAMBLE;
    bits ^ (bits >> 16)
}

/// Four numbers from -0.5 to 0.5.
#[derive(Clone, Copy)]
pub(super) struct Lots {
    pub xyz: Vec3x8,
    pub w: F32x8,
}

impl Lots {
    #[inline(always)]
    pub fn new(seed: U32x8) -> Self {
        Self::of_bytes(scramble(seed))
    }

    #[inline(always)]
    fn of_bytes(bits: U32x8) -> Self {
        let share =
            |byte: u32| ((bits >> (8 * byte)) & 0xff).bitcast::<I32x8>().to_float::<F32x8>() * (1.0 / 255.0) - 0.5;
        Self { xyz: Vec3x8 { x: share(0), y: share(1), z: share(2) }, w: share(3) }
    }

    pub fn lane(&self, lane: usize) -> Vec4 {
        self.xyz.lane(lane).extend(self.w[lane])
    }
}

/// From 0 to 1, smoothly, as `value` crosses a range.
pub(super) fn ramp(range: Vec2, value: f32) -> f32 {
    smoothstep(range.x, range.y, value)
}

#[inline(always)]
pub(in crate::bake) fn ramps(range: Vec2, values: F32x8) -> F32x8 {
    let share = saturate((values - range.x) * (range.y - range.x).recip());
    share * share * (3.0 - 2.0 * share)
}

/// 1 where features of this size can be seen, and 0 where they cannot.
#[inline]
pub(super) fn resolved(size: f32, footprint: f32) -> f32 {
    1.0 - ramp(RESOLVING * size, footprint)
}

/// Smooth noise from -1 to 1.
pub(super) fn swell(place: Vec3x8) -> F32x8 {
    let bent = place + (place.yzx() * SWELL_BEND_RATES + SWELL_BEND_PHASES).sin() * SWELL_BEND;
    SWELL_HEIGHT * (bent * SWELL_RATES + bent.zxy() * SWELL_CROSS_RATE).sin().sum()
}

/// A slope that swells every way, with a broader swell that bends it out of its rows.
pub(super) fn lumps_of(place: Vec3x8) -> Vec3x8 {
    let swells = |place: Vec3x8| Vec3x8 { x: swell(place), y: swell(place.yzx()), z: swell(place.zxy()) };
    let broad = swells(place * LUMP_BROADENING);
    swells(place + broad * 4.0) * 0.5 + broad
}

/// Where the air was damper and the ice is thicker, from -1 to 1. `place` is in model radii.
pub(super) fn climate(place: Vec3x8) -> F32x8 {
    swell(place * CLIMATE_RATE)
}

/// The nearest centre of a jittered lattice.
pub(super) struct Grain {
    /// From that centre, in the lattice's spacing.
    pub offset: Vec3x8,
    pub lots: Lots,
}

impl Grain {
    /// `place` is in the lattice's spacing.
    pub fn at(place: Vec3x8) -> Self {
        let place = place.transformed(GRAIN_SKEW);
        let first = place.floor();
        let within = place - first;
        let hashed = |cell: F32x8, factor: u32| cell.to_int::<I32x8>().bitcast::<U32x8>() * factor;
        let seed = hashed(first.x, CELL_HASH.x) + hashed(first.y, CELL_HASH.y) + hashed(first.z, CELL_HASH.z);
        let (mut least, mut offset, mut chosen) = (F32x8::of(f32::MAX), within, seed);
        for corner in 0..8 {
            let step = glam::uvec3(corner & 1, (corner >> 1) & 1, corner >> 2);
            let bits = scramble(seed + (step * CELL_HASH).to_array().into_iter().fold(0, u32::wrapping_add));
            let from_centre = within - step.as_vec3() - Lots::of_bytes(bits).xyz * GRAIN_JITTER;
            let square = from_centre.dot(from_centre);
            let is_nearer = square.simd_lt(least);
            least = least.min(square);
            offset = Vec3x8::select(is_nearer, from_centre, offset);
            chosen = is_nearer.select(bits, chosen);
        }
        Self { offset: offset.transformed(GRAIN_SKEW.transpose()), lots: Lots::new(chosen) }
    }

    /// With its offset along a surface.
    pub fn flattened(self, normal: Vec3x8) -> Self {
        Self { offset: self.offset.reject_from(normal), ..self }
    }
}
