//! The random numbers and the noise of `lib/random.wgsl` and `lib/grain.wgsl`, so that a bake has the very crystals that the
//! window shows.

use crate::scene::ice::*;
use glam::{IVec3, Vec2, Vec3, Vec3Swizzles, Vec4};

/// The least that a share or a length is divided by, as in `lib/maths.wgsl`.
pub(super) const TINY: f32 = 1e-4;
pub(in crate::bake) const SMALL: f32 = 1e-3;

fn scramble(seed: u32) -> u32 {
    let bits = (seed ^ (seed >> 16)).wrapping_mul(FIRST_SCRAMBLE);
    let bits = (bits ^ (bits >> 15)).wrapping_mul(SECOND_SCRAMBLE);
    bits ^ (bits >> 16)
}

fn shares(bits: u32) -> Vec4 {
    Vec4::from(bits.to_le_bytes().map(f32::from)) / 255.0 - 0.5
}

/// Four numbers from -0.5 to 0.5.
pub(super) fn lots(seed: u32) -> Vec4 {
    shares(scramble(seed))
}

pub(super) fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// From 0 to 1, smoothly, as `value` crosses a range.
pub(in crate::bake) fn ramp(range: Vec2, value: f32) -> f32 {
    smoothstep(range.x, range.y, value)
}

/// 1 where features of this size can be seen, and 0 where they cannot.
pub(super) fn resolved(size: f32, footprint: f32) -> f32 {
    1.0 - ramp(RESOLVING * size, footprint)
}

/// Smooth noise from -1 to 1.
pub(super) fn swell(place: Vec3) -> f32 {
    let bent = place + SWELL_BEND * (place.yzx() * SWELL_BEND_RATES + SWELL_BEND_PHASES).map(f32::sin);
    SWELL_HEIGHT * (bent * SWELL_RATES + bent.zxy() * SWELL_CROSS_RATE).map(f32::sin).element_sum()
}

/// A slope that swells every way, with a broader swell that bends it out of its rows.
pub(super) fn lumps_of(place: Vec3) -> Vec3 {
    let swells = |place: Vec3| Vec3::new(swell(place), swell(place.yzx()), swell(place.zxy()));
    let broad = swells(place * LUMP_BROADENING);
    0.5 * swells(place + 4.0 * broad) + broad
}

/// Where the air was damper and the ice is thicker, from -1 to 1. `place` is in model radii.
pub(super) fn climate(place: Vec3) -> f32 {
    swell(place * CLIMATE_RATE)
}

#[derive(Default)]
pub(super) struct Grain {
    /// From its centre, in its own size.
    pub offset: Vec3,
    pub lots: Vec4,
}

/// The nearest of a jittered lattice of centres. `place` is in the lattice's spacing.
pub(super) fn grain_at(place: Vec3) -> Grain {
    let place = GRAIN_SKEW * place;
    let first = place.floor().as_ivec3();
    let mut nearest = (Vec3::splat(2.0), 0);
    for corner in 0..8 {
        let cell = first + IVec3::new(corner & 1, (corner >> 1) & 1, corner >> 2);
        let [x, y, z] = cell.as_uvec3().wrapping_mul(CELL_HASH).to_array();
        let bits = scramble(x.wrapping_add(y).wrapping_add(z));
        let offset = place - cell.as_vec3() - GRAIN_JITTER * shares(bits).truncate();
        if offset.length_squared() < nearest.0.length_squared() {
            nearest = (offset, bits);
        }
    }
    Grain { offset: GRAIN_SKEW.transpose() * nearest.0, lots: lots(nearest.1) }
}
