//! Noise that is the same on every machine. Saved frost depends on it, so it never changes.

use super::random::Random;
use glam::Vec3;

/// Smooth value noise from 0 to 1, with features a unit apart.
pub(crate) fn noise(point: Vec3, seed: u32) -> f32 {
    let (cell, within) = (point.floor(), point - point.floor());
    let eased = within * within * (3.0 - 2.0 * within);
    let corner = |index: u32| {
        let side = glam::UVec3::new(index & 1, (index >> 1) & 1, index >> 2).as_vec3();
        let key = (cell + side)
            .as_ivec3()
            .to_array()
            .into_iter()
            .fold(0u64, |key, part| key.rotate_left(21) ^ u64::from(part as u32));
        Random::new(seed.into(), key).unit() * (side * eased + (1.0 - side) * (1.0 - eased)).element_product()
    };
    (0..8).map(corner).sum()
}
