//! The random numbers and the noise of `lib/random.wgsl` and `lib/grain.wgsl`, so that a bake has the very crystals that the
//! window shows.

use crate::base::easing::smoothstep;
use crate::base::simd::{F32x8, Vector};
use crate::scene::ice::*;
use fearless_simd::prelude::*;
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

/// A jittered lattice of centres. It keeps those around the last place, since the next is seldom in another cell.
#[derive(Default)]
pub(crate) struct Lattice {
    /// The lowest corner of the cell.
    first: Option<IVec3>,
    /// From there, by axis.
    centres: [[f32; 8]; 3],
    bits: [u32; 8],
}

impl Lattice {
    fn enter(&mut self, first: IVec3) {
        self.first = Some(first);
        let hashed = [first, first + 1].map(|cell| cell.as_uvec3().wrapping_mul(CELL_HASH));
        for corner in 0..8 {
            let sum =
                hashed[corner & 1].x.wrapping_add(hashed[(corner >> 1) & 1].y).wrapping_add(hashed[corner >> 2].z);
            self.bits[corner] = scramble(sum);
        }
        for (axis, centres) in self.centres.iter_mut().enumerate() {
            for (corner, centre) in centres.iter_mut().enumerate() {
                let share = ((self.bits[corner] >> (8 * axis)) & 0xff) as i32 as f32 / 255.0 - 0.5;
                *centre = ((corner >> axis) & 1) as f32 + GRAIN_JITTER * share;
            }
        }
    }

    /// The nearest centre. `place` is in the lattice's spacing.
    #[inline]
    pub(super) fn grain_at(&mut self, place: Vec3) -> Grain {
        let place = GRAIN_SKEW * place;
        let truncated = place.as_ivec3();
        let first = truncated - IVec3::from(place.cmplt(truncated.as_vec3()));
        if self.first != Some(first) {
            self.enter(first);
        }
        let within = place - first.as_vec3();
        let along = |axis: usize| F32x8::of(within[axis]) - F32x8::of(self.centres[axis]);
        let squares = along(0) * along(0) + along(1) * along(1) + along(2) * along(2);
        let least =
            squares.to_array().into_iter().fold(f32::MAX, |least, square| if square < least { square } else { least });
        let corner = squares.simd_eq(least).to_bitmask().trailing_zeros() as usize % 8;
        let offset = within - Vec3::from(self.centres.each_ref().map(|centres| centres[corner]));
        Grain { offset: GRAIN_SKEW.transpose() * offset, lots: lots(self.bits[corner]) }
    }
}
