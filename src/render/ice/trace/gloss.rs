//! How much light a rough surface mirrors, by the angle that it is seen at and its roughness. `trace/material.wgsl` reads it.

use super::tables::GLOSS_SIDE;
use crate::render::Gpu;
use crate::render::ice::world::upload;
use crate::scene::sky::Panorama;
use glam::{UVec2, Vec2, Vec3};
use rayon::prelude::*;
use std::f32::consts::TAU;

const FACETS: u32 = 256;
const GOLDEN_SHARE: f32 = 0.618_034;
const LEAST_FACING: f32 = 1e-3;

pub(super) fn table(gpu: &Gpu) -> wgpu::TextureView {
    let size = UVec2::splat(GLOSS_SIDE as u32);
    let texel = |index: u32| {
        let roots = UVec2::new(index % size.x, index / size.x).as_vec2() / (GLOSS_SIDE - 1.0);
        mirrored((roots.x * roots.x).max(LEAST_FACING), roots.y * roots.y).extend(0.0)
    };
    let texels = (0..size.element_product()).into_par_iter().map(texel).collect();
    upload(gpu, "gloss", &[Panorama { size, texels }], 1.0)
}

/// The two terms of the split sum for GGX: what is multiplied by the share that is mirrored head on, and what is not.
/// Facets are drawn as in `trace/lobe.wgsl`.
fn mirrored(facing: f32, alpha: f32) -> Vec2 {
    let eye = Vec3::new((1.0 - facing * facing).sqrt(), 0.0, facing);
    let stretch = Vec3::new(alpha, alpha, 1.0);
    let stretched = (eye * stretch).normalize();
    let smith = |cosine: f32| (alpha * alpha + (1.0 - alpha * alpha) * cosine * cosine).sqrt();
    let mut sum = Vec2::ZERO;
    for facet in 0..FACETS {
        let height = (1.0 - (facet as f32 + 0.5) / FACETS as f32) * (1.0 + stretched.z) - stretched.z;
        let around = Vec2::from_angle(TAU * GOLDEN_SHARE * facet as f32) * (1.0 - height * height).sqrt();
        let normal = ((around.extend(height) + stretched) * stretch).normalize();
        let leaving = (-eye).reflect(normal).z.max(0.0);
        let unmasked = leaving * (facing + smith(facing))
            / (facing * smith(leaving) + leaving * smith(facing)).max(f32::MIN_POSITIVE);
        let grazing = (1.0 - eye.dot(normal)).powi(5);
        sum += unmasked * Vec2::new(1.0 - grazing, grazing);
    }
    sum / FACETS as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_smooth_surface_follows_schlick_and_the_roughest_keeps_what_the_integral_gives() {
        assert!(mirrored(0.3, 0.0).abs_diff_eq(Vec2::new(1.0 - 0.7f32.powi(5), 0.7f32.powi(5)), 1e-4));
        // Seen head on at an alpha of 1, the integral is 1 - ln 2.
        assert!((mirrored(1.0, 1.0).element_sum() - (1.0 - 2f32.ln())).abs() < 2e-3);
    }
}
