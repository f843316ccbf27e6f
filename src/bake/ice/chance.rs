//! The random numbers and the noise of the ice's shaders, so that a bake has the very crystals that the window shows.

use glam::{IVec3, Mat3, Vec3, Vec3Swizzles, Vec4};

/// Turns the lattice of grains so that it lines up with no flat face.
const SKEW: Mat3 = Mat3::from_cols_array(&[0.36, 0.48, -0.8, -0.8, 0.6, 0.0, 0.48, 0.64, 0.6]);

fn scramble(seed: u32) -> u32 {
    let bits = (seed ^ (seed >> 16)).wrapping_mul(0x7feb_352d);
    let bits = (bits ^ (bits >> 15)).wrapping_mul(0x846c_a68b);
    bits ^ (bits >> 16)
}

fn shares(bits: u32) -> Vec4 {
    Vec4::from(bits.to_le_bytes().map(f32::from)) / 255.0 - 0.5
}

/// Four numbers from -0.5 to 0.5.
pub(super) fn lots(seed: u32) -> Vec4 {
    shares(scramble(seed))
}

pub(in crate::bake) fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// 1 where features of this size can be seen, and 0 where they cannot.
pub(super) fn resolved(size: f32, footprint: f32) -> f32 {
    1.0 - smoothstep(0.4 * size, 1.5 * size, footprint)
}

/// Smooth noise from -1 to 1.
pub(super) fn swell(place: Vec3) -> f32 {
    let bent = place + 0.9 * (place.yzx() * Vec3::new(1.31, 1.73, 1.17) + Vec3::new(0.4, 2.1, 4.7)).map(f32::sin);
    0.4 * (bent * Vec3::new(1.0, 1.21, 0.87) + bent.zxy() * 0.63).map(f32::sin).element_sum()
}

/// Where the air was damper and the ice is thicker, from -1 to 1. `place` is in model radii.
pub(super) fn climate(place: Vec3) -> f32 {
    swell(place * 5.5)
}

#[derive(Default)]
pub(super) struct Grain {
    /// From its centre, in its own size.
    pub offset: Vec3,
    pub lots: Vec4,
}

/// The nearest of a jittered lattice of centres. `place` is in the lattice's spacing.
pub(super) fn grain_at(place: Vec3) -> Grain {
    let place = SKEW * place;
    let first = place.floor().as_ivec3();
    let mut nearest = (Vec3::splat(2.0), 0);
    for corner in 0..8 {
        let cell = first + IVec3::new(corner & 1, (corner >> 1) & 1, corner >> 2);
        let [x, y, z] = cell.as_uvec3().wrapping_mul([0x8da6_b343, 0xd816_3841, 0xcb1a_b31f].into()).to_array();
        let bits = scramble(x.wrapping_add(y).wrapping_add(z));
        let offset = place - cell.as_vec3() - 0.7 * shares(bits).truncate();
        if offset.length_squared() < nearest.0.length_squared() {
            nearest = (offset, bits);
        }
    }
    Grain { offset: SKEW.transpose() * nearest.0, lots: lots(nearest.1) }
}
