//! The settings turned into lengths, for one mesh and one step.

use crate::base::noise::noise;
use crate::frost::direct::mask::{Controls, Masks};
use crate::frost::{Face, Ground, Settings, Sides};
use crate::mesh::Surface;
use glam::Vec3;
use std::sync::Arc;

/// At full coverage, no point of the surface is left more than about this many steps from frost.
pub(super) const TIGHTEST_GAP: f32 = 2.6;
/// The coverage at which `spread`, `frond_size` and `moat` apply as they stand.
const USUAL_COVERAGE: f32 = 0.7;

/// How many patches of large or small crystals lie across the model.
const DRIFT_PATCHES: f32 = 3.2;
/// Stretches the noise, which seldom nears its ends.
const DRIFT_CONTRAST: f32 = 3.5;
/// At full drift, crystals are up to this many times larger or smaller than usual.
const WIDEST_DRIFT: f32 = 2.6;

/// Under a size mask, a stem stops once it is this many times as long as a frond should be where it is.
const OVERGROWN: f32 = 1.3;
/// The `frond_size` whose gaps `close_gaps` keeps in proportion for smaller fronds.
const USUAL_FROND: f32 = 0.38;
/// In steps: the shortest that `fern_mm` or a rough surface makes a frond.
const SHORTEST_SIZED: f32 = 36.0;
/// The vigour below which no frond starts, and the share of its size that one has with none.
const LEAST_VIGOUR: f32 = 0.1;
const FEEBLEST: f32 = 0.6;
/// As a share of a frond: the radius of the bare patches that are left where there is no vigour.
const THINNING: f32 = 0.22;

pub(in crate::frost) struct Rules<'a> {
    pub settings: &'a Settings,
    pub ground: &'a Arc<Ground>,
    pub masks: Masks<'a>,
    /// In local units, as are the radii.
    pub step: f32,
    /// The area to cover.
    pub area: f32,
    /// A full stem, in steps.
    pub frond: f32,
    /// A side branch's length as a share of its parent's, with coverage applied.
    pub spread: f32,
    pub stop_radius: f32,
    pub moat_radius: f32,
    pub wake_radius: f32,
    /// How far a stem across the wind turns each step, in radians, and toward what.
    pub wind: Vec3,
    /// A bare patch with a radius of more than this many steps gets a nucleus of its own.
    pub widest_gap: f32,
    /// Whether ferns thin out gradually anywhere: with exposure, or under a feathered mask.
    pub fades: bool,
}

impl<'a> Rules<'a> {
    pub fn new(surface: &'a Surface, ground: &'a Arc<Ground>, settings: &'a Settings, step: f32) -> Self {
        let (coverage, bare) = (settings.coverage, 1.0 - settings.coverage);
        let sparse = (coverage / USUAL_COVERAGE).min(1.0);
        let across = ground.area().sqrt() / step;
        let mut frond = settings.frond_size * across * sparse.sqrt();
        if settings.fern_mm > 0.0 {
            frond = frond.min((settings.fern_mm * settings.true_size(ground.mesh()).mm / step).max(SHORTEST_SIZED));
        }
        let frond = frond.clamp(6.0, 30_000.0);
        let gapped = if settings.close_gaps { across.min(frond / USUAL_FROND) } else { across };
        let masks = Masks::new(surface, &settings.masks);
        // The odds of being covered: side branches have no limit at all at full coverage.
        let odds = coverage / bare.max(1e-6) * (1.0 - USUAL_COVERAGE) / USUAL_COVERAGE;
        Self {
            settings,
            ground,
            fades: ground.habitat.is_some() || (settings.feathering > 0.0 && masks.has(Controls::Where)),
            masks,
            step,
            area: covered_area(ground, settings),
            frond,
            spread: settings.spread * odds.sqrt().max(0.7),
            wind: settings.wind() * (9.0 / frond).min(0.12),
            stop_radius: settings.stop_radius * step,
            moat_radius: settings.moat * (bare / 0.2).min(1.0) * step,
            wake_radius: settings.wake_radius * surface.bounds().size().length(),
            widest_gap: TIGHTEST_GAP + 0.075 * gapped * bare / (sparse * sparse.sqrt()),
        }
    }
}

impl Rules<'_> {
    /// Whether the chosen parts, the masks and the exposure let a frond start here.
    #[inline]
    pub fn allows(&self, position: Vec3, face: Face) -> bool {
        self.has_room(position, face)
            && self.is_open(position, face)
            && (!self.fades || self.vigour(position, face) > LEAST_VIGOUR)
    }

    /// Whether the chosen parts let frost be here.
    #[inline]
    pub fn has_room(&self, position: Vec3, face: Face) -> bool {
        self.ground.is_whole() || self.ground.has_room(position, face, self.step)
    }

    /// Whether the masks do.
    #[inline]
    pub fn is_open(&self, position: Vec3, face: Face) -> bool {
        if !self.masks.has(Controls::Where) {
            return true;
        }
        if self.settings.feathering > 0.0 {
            return !self.masks.is_black(position, face);
        }
        self.masks.is_open(position, face, self.step, self.settings.seed)
    }

    /// How well ferns do at a place, from 0 to 1.
    pub fn vigour(&self, position: Vec3, face: Face) -> f32 {
        let surface = self.ground.mesh().surface();
        let cover = if self.settings.feathering > 0.0 { self.masks.cover(position, face) } else { 1.0 };
        cover * self.ground.habitat.as_ref().map_or(1.0, |habitat| habitat.vigour(surface, position, face))
    }

    /// What the size of a frond is multiplied by for what it grows on.
    fn footing(&self, face: Face) -> f32 {
        let Some(habitat) = &self.ground.habitat else { return 1.0 };
        habitat.size(self.ground.mesh().surface(), face).max(SHORTEST_SIZED / self.frond).min(1.0)
    }

    /// The same for how well a frond does that starts here.
    pub fn thriving(&self, position: Vec3, face: Face) -> f32 {
        if self.fades { FEEBLEST + (1.0 - FEEBLEST) * self.vigour(position, face) } else { 1.0 }
    }

    /// Whether a stem of so many steps has come to where a mask wants smaller crystals.
    #[inline]
    pub fn has_outgrown(&self, steps: u16, position: Vec3, face: Face) -> bool {
        self.masks.has(Controls::Size)
            && self.masks.size(position, face) < 0.95
            && f32::from(steps) > OVERGROWN * self.frond * self.scale_at(position, face)
    }

    /// How large crystals are at a place, beside the usual. Exactly 1 without drift or a mask.
    #[inline]
    pub fn scale_at(&self, position: Vec3, face: Face) -> f32 {
        let drift = self.drift_at(position) * self.footing(face);
        if self.masks.has(Controls::Size) { drift * self.masks.size(position, face) } else { drift }
    }

    /// The radius of the bare patches that get a nucleus, in a round for those of `gap` steps.
    pub fn patch_radius(&self, gap: f32, position: Vec3, face: Face) -> f32 {
        let size =
            if self.masks.has(Controls::Size) { self.masks.size(position, face).max(TIGHTEST_GAP / gap) } else { 1.0 };
        if !self.fades {
            return gap * self.step * size;
        }
        // The less vigour there is, the further apart fronds start.
        let radius = gap * self.step * size * self.footing(face).max(TIGHTEST_GAP / gap);
        radius + (1.0 - self.vigour(position, face)) * THINNING * self.frond * self.footing(face) * self.step
    }

    #[inline]
    pub fn drift_at(&self, position: Vec3) -> f32 {
        if self.settings.drift == 0.0 {
            return 1.0;
        }
        // Off the lattice, where value noise would show its grid on a flat model.
        let place = position * (DRIFT_PATCHES / self.area.sqrt()) + 0.37;
        let swing = (DRIFT_CONTRAST * (noise(place, self.settings.seed) - 0.5)).clamp(-1.0, 1.0);
        libm::powf(WIDEST_DRIFT, self.settings.drift * swing)
    }
}

pub(in crate::frost) fn covered_area(ground: &Ground, settings: &Settings) -> f32 {
    ground.area() * if settings.sides == Sides::Both { 2.0 } else { 1.0 }
}

/// The half-width of a leaf `length` long, `along` from its base, for a spread of 1.
#[inline]
pub(super) fn leaf(along: f32, length: f32) -> f32 {
    let share = (along / length).min(1.0);
    length * (1.0 - share) * (0.45 + 3.2 * share).min(1.0 + 0.7 * share)
}
