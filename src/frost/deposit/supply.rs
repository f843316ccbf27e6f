//! How well each probe is fed with hoar, and with rime. A supply of 1 grows crystals of their full length.

use super::layer::Layer;
use super::weather::{Spot, Stream, Weather};
use crate::frost::habitat::{ramp, smooth_materials};
use crate::mesh::exposure::Probe;
use glam::{FloatExt, Vec3};
use rayon::prelude::*;

/// Of open ground, at an amount of 1.
const OPEN_HOAR: f32 = 0.6;
/// The most open that air counts as.
const MOST_AIR: f32 = 1.5;
/// The share of its hoar that a place has with no sky.
const SKYLESS: f32 = 0.08;
/// In reaches of the exposure: the widths of broad and fine unevenness. Then their depths, as natural logarithms.
const UNEVEN_WIDTHS: [f32; 2] = [12.0, 2.5];
const UNEVEN_DEPTHS: [f32; 2] = [0.35, 0.25];
/// How many patches lie across the model, and how sharp their edges are.
const PATCHES_ACROSS: f32 = 5.0;
const PATCH_SHARPNESS: f32 = 2.5;
/// Where ferns have glass to themselves: the share of its hoar that is left, and the air over which a rim has it all again.
const ON_GLASS: f32 = 0.12;
const GLASS_RIM: [f32; 2] = [1.05, 1.3];
/// The amount of hoar at which ferns have given way to it.
const CROWDING: f32 = 0.3;
/// The optical depth of the grains that stand for ferns which `segments` cannot pay for, at a supply of 1; and the supply
/// below which there would be none.
const FERN_DEPTH: f32 = 1.8;
const FERN_SUPPLY: f32 = 0.08;
/// Where the wind is from while none is set. The first is its share upward.
const USUAL_WIND: Vec3 = Vec3::new(0.15, -0.9, 0.4);

/// By probe.
pub(super) struct Supply {
    pub fed: Vec<f32>,
    /// The same from the exposure alone, beside open ground's.
    pub exposures: Vec<f32>,
}

/// To the power 1.25. Roots are far quicker than a power that is the same on every machine.
pub(super) fn steepened(share: f32) -> f32 {
    share * share.sqrt().sqrt()
}

impl Weather<'_> {
    /// The way that rime grows.
    pub fn wind(&self) -> Vec3 {
        let across = self.turned(Vec3::X);
        let usual = self.up * USUAL_WIND.x + across * USUAL_WIND.y + across.cross(self.up) * USUAL_WIND.z;
        self.turned(self.settings.wind()).normalize_or(usual.normalize())
    }

    fn unevenness(&self, point: Vec3, stream: Stream) -> f32 {
        let swing = |scale: usize| {
            UNEVEN_DEPTHS[scale] * self.swing(point, UNEVEN_WIDTHS[scale] * self.exposure.reach(), stream)
        };
        let mut share = libm::expf(swing(0) + swing(1));
        if self.settings.patchiness > 0.0 {
            let patch = self.swing(point, self.surface.area().sqrt() / PATCHES_ACROSS, stream) + swing(1);
            share *= (PATCH_SHARPNESS * (patch + 1.0 - 1.2 * self.settings.patchiness)).clamp(0.0, 1.0);
        }
        share
    }

    pub fn hoar_supply(&self) -> Supply {
        let is_smooth = smooth_materials(self.surface);
        let feed = |(index, probe): (usize, &Probe)| {
            let cold = SKYLESS * probe.escape.sqrt() + (1.0 - SKYLESS) * steepened(probe.sky);
            // So high a power, 3.5, is what makes the rims.
            let air = probe.air.min(MOST_AIR);
            let exposure = air * air * air * air.sqrt() * cold;
            let mut amount = OPEN_HOAR * self.settings.hoar_amount * self.allowances[index].amount;
            if self.settings.ferns && is_smooth[self.surface.material_of(probe.triangle)] {
                amount *= ON_GLASS.lerp(1.0, ramp(GLASS_RIM, probe.air));
            }
            (
                if amount > 0.0 { amount * exposure * self.unevenness(probe.position, Stream::Hoar) } else { 0.0 },
                exposure,
            )
        };
        let (fed, exposures) = self.exposure.probes.par_iter().enumerate().map(feed).unzip();
        Supply { fed, exposures }
    }

    /// Ferns give way to hoar on what is rough, and those that are not grown for want of segments add to its grains.
    pub fn share_with_ferns(&self, fed: &[f32], layers: &mut [Layer]) {
        let Some(habitat) = &self.frost.ground.habitat else { return };
        let is_smooth = smooth_materials(self.surface);
        let yielding = self.settings.fern_exposure * (self.settings.hoar_amount / CROWDING).min(1.0);
        layers.par_iter_mut().zip(&self.exposure.probes).zip(fed).for_each(|((layer, probe), fed)| {
            let Spot { point, face } = probe.into();
            layer.grains += FERN_DEPTH * (fed - FERN_SUPPLY).max(0.0) * habitat.unpaid(self.surface, point, face);
            layer.yielding = if is_smooth[self.surface.material_of(probe.triangle)] { 0.0 } else { yielding };
        });
    }

    pub fn rime_supply(&self) -> Supply {
        let toward = self.wind();
        let feed = |(index, probe): (usize, &Probe)| {
            let wind =
                probe.wind(self.obstacles(), toward, self.exposure.reach(), &mut self.random(Stream::Wind, index));
            let air = probe.air.min(MOST_AIR);
            let exposure = air * air.sqrt() * wind;
            let amount = self.settings.rime_amount * self.allowances[index].amount;
            (amount * exposure * self.unevenness(probe.position, Stream::Rime), exposure)
        };
        let (fed, exposures) = self.exposure.probes.par_iter().enumerate().map(feed).unzip();
        Supply { fed, exposures }
    }
}
