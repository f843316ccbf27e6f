//! Noise that is the same on every machine. Saved frost depends on it, so it never changes.

use super::random::Random;
use glam::Vec3;

/// Smooth value noise from 0 to 1, with features a unit apart.
pub(crate) fn noise(point: Vec3, seed: u32) -> f32 {
    // Most processors that the program is built for have no instruction for a floor.
    let cut = point.as_ivec3().as_vec3();
    let is_small = point.abs().max_element() < 1e6;
    let cell = if is_small { Vec3::select(cut.cmpgt(point), cut - 1.0, cut) } else { point.floor() };
    let within = point - cell;
    let eased = within * within * (3.0 - 2.0 * within);
    let (weights, ends) = ([1.0 - eased, eased], [cell, cell + 1.0].map(|end| end.as_ivec3().as_uvec3().as_u64vec3()));
    let mut sum = 0.0;
    for corner in 0..8 {
        let [x, y, z] = [corner & 1, (corner >> 1) & 1, corner >> 2];
        let key = (ends[x].x.rotate_left(21) ^ ends[y].y).rotate_left(21) ^ ends[z].z;
        sum += Random::new(seed.into(), key).unit() * (weights[x].x * weights[y].y * weights[z].z);
    }
    sum
}
