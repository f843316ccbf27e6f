//! Light from every direction, as an equirectangular picture. Its middle looks along -Z, and its top is +Y.

use super::resample::resampled;
use glam::{DVec3, UVec2, Vec3};
use rayon::prelude::*;
use std::f32::consts::{PI, TAU};

#[derive(Clone)]
pub(crate) struct Panorama {
    pub size: UVec2,
    /// Linear, top row first.
    pub texels: Vec<Vec3>,
}

impl Panorama {
    pub fn of(width: u32, light: impl Fn(Vec3) -> Vec3 + Sync) -> Self {
        let mut panorama = Self { size: UVec2::new(width, width / 2), texels: Vec::new() };
        let count = panorama.size.element_product() as usize;
        panorama.texels = (0..count).into_par_iter().map(|index| light(panorama.direction(index))).collect();
        panorama
    }

    /// In radians, from the top of a texel to its bottom.
    pub fn texel_angle(&self) -> f32 {
        PI / self.size.y as f32
    }

    /// The sine and cosine of a row's angle from straight up.
    fn tilt(&self, row: usize) -> (f32, f32) {
        ((row as f32 + 0.5) * self.texel_angle()).sin_cos()
    }

    pub fn direction(&self, index: usize) -> Vec3 {
        let width = self.size.x as usize;
        let (ring, height) = self.tilt(index / width);
        let (sine, cosine) = ((((index % width) as f32 + 0.5) / width as f32 - 0.5) * TAU).sin_cos();
        Vec3::new(ring * sine, height, -ring * cosine)
    }

    pub fn resized(&self, size: UVec2) -> Self {
        let width = self.size.x as usize;
        Self { size, texels: resampled(self.size, size, |y| self.texels[y * width..][..width].to_vec(), |light| light) }
    }

    /// As a lens sees it: each point becomes a disc of this radius, in radians.
    pub fn out_of_focus(&self, radius: f32) -> Self {
        /// In texels: a wider disc is drawn in a smaller picture, and a narrower one in a larger.
        const RADIUS: f32 = 12.0;
        if radius < 0.5 * self.texel_angle() {
            return self.clone();
        }
        let height = ((RADIUS * PI / radius) as u32).clamp(64, self.size.y.max(512));
        let discs = self.resized(UVec2::new(2 * height, height)).blurred(radius);
        // This hides the texels in the discs' rims.
        discs.blurred(1.7 * discs.texel_angle())
    }

    /// The mean over a spherical cap around each direction. Running sums along the rows make each row of it one step.
    pub fn blurred(&self, radius: f32) -> Self {
        let (width, height) = (self.size.x as usize, self.size.y as usize);
        let sums: Vec<Vec<DVec3>> = self.texels.par_chunks(width).map(running_sums).collect();
        let reach = (radius / self.texel_angle()).ceil() as usize;
        let mut texels = vec![Vec3::ZERO; width * height];
        texels.par_chunks_mut(width).enumerate().for_each(|(row, texels)| {
            let (own_ring, own_height) = self.tilt(row);
            let mut total = 0.0;
            for (other, sums) in sums.iter().enumerate().take(row + reach + 1).skip(row.saturating_sub(reach)) {
                let (ring, height) = self.tilt(other);
                let cosine =
                    (f64::from(radius).cos() - f64::from(own_height) * f64::from(height)) / f64::from(own_ring * ring);
                let half = (cosine.clamp(-1.0, 1.0).acos() / f64::from(TAU) * width as f64).max(if other == row {
                    0.5
                } else {
                    0.0
                });
                total += 2.0 * half as f32 * ring;
                // The sums cover three turns, and the row itself is the second.
                let up_to = |offset: f64| {
                    let place = width as f64 + 0.5 + offset;
                    sums[place as usize..].windows(2).map(move |pair| pair[0].lerp(pair[1], place.fract()))
                };
                for (texel, (left, right)) in texels.iter_mut().zip(up_to(-half).zip(up_to(half))) {
                    *texel += (right - left).as_vec3() * ring;
                }
            }
            for texel in texels {
                *texel = (*texel / total).max(Vec3::ZERO);
            }
        });
        Self { size: self.size, texels }
    }

    /// The factors of 1; x, y, z; and xy, yz, zx, 3y² - 1 and x² - z², whose sum is nearest to this light.
    pub fn harmonics(&self) -> [Vec3; 9] {
        /// One over the mean square of each function.
        const NORMS: [f32; 9] = [1.0, 3.0, 3.0, 3.0, 15.0, 15.0, 15.0, 1.25, 3.75];
        let mut sums = [Vec3::ZERO; 9];
        let mut total = 0.0;
        for (index, light) in self.texels.iter().enumerate() {
            let Vec3 { x, y, z } = self.direction(index);
            let area = x.hypot(z);
            let functions = [1.0, x, y, z, x * y, y * z, z * x, 3.0 * y * y - 1.0, x * x - z * z];
            for (sum, function) in sums.iter_mut().zip(functions) {
                *sum += light * function * area;
            }
            total += area;
        }
        std::array::from_fn(|index| sums[index] * NORMS[index] / total)
    }
}

/// Over the row three times, starting from 0.
fn running_sums(row: &[Vec3]) -> Vec<DVec3> {
    let mut sums = vec![DVec3::ZERO];
    for light in row.iter().cycle().take(3 * row.len()) {
        sums.push(sums[sums.len() - 1] + light.as_dvec3());
    }
    sums
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_blur_is_the_mean_over_a_cap_by_brute_force() {
        let light = |way: Vec3| Vec3::new(1.0 + way.x, (5.0 * way.z).sin() + 1.0, f32::from(way.y > 0.8));
        let (panorama, radius) = (Panorama::of(256, light), 0.4);
        let blurred = panorama.blurred(radius);
        for index in (0..panorama.texels.len()).step_by(509) {
            let (mut sum, mut total) = (Vec3::ZERO, 0.0);
            for other in 0..panorama.texels.len() {
                let way = panorama.direction(other);
                if way.dot(panorama.direction(index)) > radius.cos() {
                    sum += light(way) * way.x.hypot(way.z);
                    total += way.x.hypot(way.z);
                }
            }
            assert!(blurred.texels[index].abs_diff_eq(sum / total, 0.02), "{index}");
        }
    }

    #[test]
    fn harmonics_give_back_the_factors_of_a_polynomial() {
        let light = |Vec3 { x, y, z }| {
            Vec3::splat(2.0 + 0.5 * y - 0.3 * z * x + 0.2 * (3.0 * y * y - 1.0) + 0.1 * (x * x - z * z))
        };
        let found = Panorama::of(128, light).harmonics();
        for (found, wanted) in found.iter().zip([2.0, 0.0, 0.5, 0.0, 0.0, 0.0, -0.3, 0.2, 0.1]) {
            assert!((found.x - wanted).abs() < 2e-3);
        }
    }

    #[test]
    fn a_sun_of_one_texel_keeps_its_power_when_shrunk() {
        let mut panorama = Panorama::of(1000, |_| Vec3::ZERO);
        panorama.texels[251_337] = Vec3::splat(1e5);
        let mean = |panorama: &Panorama| panorama.texels.iter().sum::<Vec3>().x / panorama.texels.len() as f32;
        assert!((mean(&panorama.resized(UVec2::new(64, 32))) / mean(&panorama) - 1.0).abs() < 0.01);
    }
}
