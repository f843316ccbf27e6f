//! A flat picture behind the model.

use super::panorama::Panorama;
use super::resample::resampled;
use exr::prelude::f16;
use glam::{UVec2, Vec3};

pub(crate) struct Plate {
    pub size: UVec2,
    /// Linear, top row first.
    pub texels: Vec<[f16; 3]>,
}

impl Plate {
    /// As it is seen through ice.
    pub(super) fn softened(&self) -> Panorama {
        const COARSE: UVec2 = UVec2::splat(12);
        let width = self.size.x as usize;
        let light = |texel: &[f16; 3]| Vec3::from(texel.map(f32::from));
        let row = |y: usize| self.texels[y * width..][..width].iter().map(light).collect();
        Panorama { size: COARSE, texels: resampled(self.size, COARSE, row, |light| light) }.resized(3 * COARSE)
    }
}
