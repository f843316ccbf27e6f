//! One texel of the maps.

use crate::Frost;
use crate::base::simd::{F32x8, I32x8};
use fearless_simd::prelude::*;
use glam::Vec3;
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Texel {
    pub arrival: f32,
    pub death: u16,
    pub height: u16,
    pub mask: u8,
    pub haze: u8,
    /// Along U and V, 128 being level.
    pub tilt: [u8; 2],
    /// Only ice has the rest. The share of the light that it scatters, looking straight through.
    pub thickness: u8,
    /// When dew forms, how much it covers before frost comes near, and when the ice about it melts.
    pub veil: [u8; 3],
    /// From the middle of the nearest bead of melt water: along U and V, and the distance, in that bead's radius.
    pub bead: [u8; 3],
}

impl Texel {
    pub(super) const BARE: Self = Self {
        arrival: 1.0,
        death: 0,
        height: 0,
        mask: 0,
        haze: 0,
        tilt: [128; 2],
        thickness: 0,
        veil: [255, 0, 0],
        bead: [128, 128, 255],
    };

    /// Puts its times on the timeline of its frost's scene. What never comes stays so.
    pub(super) fn time_by_scene(&mut self, frost: &Frost) {
        if self.arrival < 1.0 {
            self.arrival = frost.birth_in_scene(self.arrival);
        }
        if self.death > 0 {
            self.death = (frost.death_in_scene(f32::from(self.death) / 65_535.0) * 65_535.0).round() as u16;
        }
        let [dew, _, thaw] = &mut self.veil;
        if *dew < u8::MAX {
            *dew = byte(frost.birth_in_scene(f32::from(*dew) / 255.0));
        }
        *thaw = byte(frost.death_in_scene(f32::from(*thaw) / 255.0));
    }

    /// `slope` is how far the normal leans, and `tangents` are the ways of U and V.
    pub(super) fn tilt_of(slope: Vec3, [along_u, along_v]: [Vec3; 2]) -> [u8; 2] {
        let tilted = Vec3::new(slope.dot(along_u), slope.dot(along_v), 1.0).normalize();
        [tilted.x, tilted.y].map(|part| byte(part * 0.5 + 0.5))
    }

    /// The tangent-space normal, with green pointing up V as OpenGL has it.
    pub fn normal(&self) -> [u8; 3] {
        Self::normal_of(self.tilt)
    }

    #[inline]
    pub(super) fn normal_of(tilt: [u8; 2]) -> [u8; 3] {
        static UPRIGHTS: LazyLock<Vec<u8>> = LazyLock::new(|| {
            let upright = |[x, y]: [f32; 2]| byte((1.0 - x * x - y * y).max(0.0).sqrt() * 0.5 + 0.5);
            (0..=u16::MAX).map(|tilt| upright(tilt.to_le_bytes().map(|byte| f32::from(byte) / 127.5 - 1.0))).collect()
        });
        [tilt[0], tilt[1], UPRIGHTS[usize::from(u16::from_le_bytes(tilt))]]
    }
}

pub(super) fn byte(share: f32) -> u8 {
    (share * 255.0 + 0.5) as u8
}

#[inline(always)]
pub(super) fn bytes(shares: F32x8) -> I32x8 {
    whole(shares * 255.0 + 0.5, u8::MAX.into())
}

/// Rounded down, and from 0 to `most`.
#[inline(always)]
pub(super) fn whole(values: F32x8, most: u16) -> I32x8 {
    values.max_precise(0.0).min(f32::from(most)).to_int()
}
