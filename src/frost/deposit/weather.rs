//! What all forms of deposit start from: the exposure, what the user allows at each probe, and a way over the surface.

use super::piece::{Life, NEVER};
use crate::base::noise::noise;
use crate::base::random::Random;
use crate::frost::attributes::melt::{Warmth, ranked};
use crate::frost::direct::mask::{Controls, Masks};
use crate::frost::grow::front::Front;
use crate::frost::grow::nuclei::Nuclei;
use crate::frost::grow::rules::Rules;
use crate::frost::grow::walk::{Landing, Walker};
use crate::frost::{Advance, Effect, Face, Frost, Paint, Settings, Sides, pacing};
use crate::geometry::{Circle, Ray};
use crate::mesh::exposure::{Exposure, MOST_PROBES, Obstacles, Probe, Survey};
use crate::mesh::{Instances, Surface};
use crate::{Progress, Result};
use glam::Vec3;
use rayon::prelude::*;
use std::sync::Arc;

/// Coarse frost makes do with fewer probes.
const PROBES_A_SEGMENT: usize = 4;
const FEWEST_PROBES: usize = 2000;
/// As a share of the model's longest side.
const LONGEST_CRYSTAL: f32 = 0.08;
/// The share of the timeline by which ferns lead, and over which deposits begin from place to place.
const FERN_LEAD: f32 = 0.2;
const STAGGER: f32 = 0.15;
/// The share of the timeline that a place takes under a front or a `when` mask.
pub(crate) const TIMED_RIPENING: f32 = 0.3;
/// The share of its time that a place loses where it is painted slower or faster.
const PAINTED_PACE: f32 = 0.5;
/// The values of `melt` between which places go. They are done before the last ferns are.
const DEATHS: [f32; 2] = [0.2, 0.75];
/// What it counts for in how long a place lasts that its air is open, and so its deposit thick.
const THICK_ENDURANCE: f32 = 0.5;
/// How far off its face a ray starts.
const GAP: f32 = 8e-6;
/// In spacings of the probes: how far from one a piece of its own may stand.
const SCATTER: f32 = 0.9;

/// Keeps the random numbers of the forms apart, and from those of the ferns.
#[derive(Clone, Copy)]
pub(super) enum Stream {
    Hoar = 1,
    OnFerns,
    Rime,
    Wind,
    Water,
    Icicles,
    Runners,
    Drops,
    Glaze,
}

/// What the masks, the strokes and the choice of parts say of a probe.
#[derive(Clone, Copy)]
pub(super) struct Allowance {
    /// What the supply of every form is multiplied by, and the size of its pieces.
    pub amount: f32,
    pub size: f32,
    /// Of all that forms there.
    pub life: Life,
}

/// A point of the surface.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub point: Vec3,
    pub face: Face,
}

impl From<&Probe> for Spot {
    fn from(probe: &Probe) -> Self {
        Self { point: probe.position, face: Face::new(probe.triangle, probe.is_front) }
    }
}

pub(super) struct Weather<'a> {
    pub frost: &'a Frost,
    pub surface: &'a Surface,
    pub settings: &'a Settings,
    pub exposure: Arc<Exposure>,
    /// By probe.
    pub allowances: Vec<Allowance>,
    /// In local units: a millimetre, and the length of a well-fed crystal.
    pub mm: f32,
    pub crystal: f32,
    pub up: Vec3,
    /// The objects about it, if it is in a scene.
    neighbours: Instances,
    pub progress: &'a Progress,
    masks: Masks<'a>,
    paint: Option<Paint<'a>>,
    /// For the backs of faces, and their fronts.
    walkers: [Walker<'a>; 2],
}

/// Normal, near enough: three even numbers together.
pub(super) fn deviate(random: &mut Random) -> f32 {
    random.signed() + random.signed() + random.signed()
}

/// A whole number whose mean is `expected`.
pub(super) fn rounded(expected: f32, random: &mut Random) -> usize {
    (expected + random.unit()) as usize
}

impl<'a> Weather<'a> {
    /// `frost` has its ferns.
    pub fn new(frost: &'a Frost, progress: &'a Progress) -> Result<Self> {
        let (mesh, settings) = (&frost.mesh, &frost.settings);
        let surface = mesh.surface();
        let mm = settings.true_size(mesh).mm;
        let crystal = (settings.crystal_mm * mm).min(LONGEST_CRYSTAL * surface.bounds().size().max_element());
        let probes = (PROBES_A_SEGMENT * settings.segments as usize).clamp(FEWEST_PROBES, MOST_PROBES);
        let around = settings.surroundings.as_ref();
        let up = around.map_or(settings.up(), |around| around.turn * Vec3::Y);
        let neighbours = around.map(|around| around.neighbours.clone()).unwrap_or_default();
        let survey = Survey { probes, reach: crystal, up, has_backs: settings.sides != Sides::Front };
        let exposure = surface.exposure_among(&neighbours, survey, progress)?;
        let mut weather = Self {
            walkers: [Sides::Back, Sides::Front].map(|side| Walker::new(surface, 2.0 * exposure.spacing(), side)),
            masks: Masks::new(surface, &settings.masks),
            paint: settings.paint(mesh),
            allowances: Vec::new(),
            frost,
            surface,
            settings,
            exposure,
            mm,
            crystal,
            up,
            neighbours,
            progress,
        };
        weather.allowances = weather.allow();
        Ok(weather)
    }

    pub fn obstacles(&self) -> Obstacles<'_> {
        Obstacles { surface: self.surface, neighbours: &self.neighbours }
    }

    /// From the axes of its scene, if it is in one.
    pub fn turned(&self, way: Vec3) -> Vec3 {
        self.settings.surroundings.as_ref().map_or(way, |around| around.turn * way)
    }

    fn by_spot<T: Send>(&self, read: impl Fn(Spot, &Probe) -> T + Sync) -> Vec<T> {
        self.exposure.probes.par_iter().map(|probe| read(probe.into(), probe)).collect()
    }

    fn allow(&self) -> Vec<Allowance> {
        let warmth = Warmth::new(self.frost);
        let endurances = self.by_spot(|Spot { point, face }, probe| {
            THICK_ENDURANCE * probe.air + warmth.patches(point) + warmth.directed(point, face)
        });
        let deaths = ranked(endurances, DEATHS);
        let turns = self.turns();
        let lead = if self.settings.ferns { FERN_LEAD } else { 0.0 };
        let allowance = |(index, probe): (usize, &Probe)| {
            let spot = Spot::from(probe);
            let mut life = Life { birth: lead, ripe: 1.0, gone: NEVER, death: deaths[index] };
            if let Some(turns) = &turns {
                life.birth = (1.0 - TIMED_RIPENING) * pacing::eased(turns[index].into());
                life.ripe = life.birth + TIMED_RIPENING;
            } else {
                // Rims begin first.
                life.birth += STAGGER * (1.5 - probe.air).clamp(0.0, 1.0);
            }
            let lost = PAINTED_PACE * (life.ripe - life.birth);
            match self.effect(spot) {
                Effect::Slower => life.birth += lost,
                Effect::Faster => life.ripe -= lost,
                Effect::Never | Effect::Erase => {}
            }
            let amount = self.cover(spot) * self.masks.thickness(spot.point, spot.face).sqrt();
            Allowance { amount, size: self.masks.size(spot.point, spot.face), life }
        };
        self.exposure.probes.par_iter().enumerate().map(allowance).collect()
    }

    /// Under a front or a `when` mask, by probe: the share of the surface that comes before it.
    fn turns(&self) -> Option<Vec<f32>> {
        let (frost, surface) = (self.frost, self.surface);
        if self.masks.has(Controls::When) {
            return Some(ranked(
                self.by_spot(|spot, _| self.masks.time(Controls::When, spot.point, spot.face)),
                [0.0, 1.0],
            ));
        }
        if self.settings.advance != Advance::Front {
            return None;
        }
        let rules = Rules::new(surface, &frost.ground, self.settings, frost.step);
        let nuclei = Nuclei::scatter(surface, &rules);
        let starts: Vec<Vec3> = nuclei.first().map(|index| nuclei.all[index as usize].position).collect();
        let front = Front::new(&frost.ground, surface.bounds(), &starts)?;
        Some(ranked(self.by_spot(|spot, _| front.distance(spot.point)), [0.0, 1.0]))
    }

    fn effect(&self, spot: Spot) -> Effect {
        self.paint.as_ref().map_or(Effect::Erase, |paint| paint.effect_at(spot.point, spot.face))
    }

    /// How much deposit the user lets a place have, from 0 to 1.
    pub fn cover(&self, spot: Spot) -> f32 {
        let is_wrong_side = self.settings.sides == Sides::Back && spot.face.is_front();
        let has_room = self.frost.ground.has_room(spot.point, spot.face, self.exposure.spacing());
        if is_wrong_side || !has_room || self.is_in_a_hole(spot) || self.effect(spot) == Effect::Never {
            return 0.0;
        }
        self.masks.cover(spot.point, spot.face)
    }

    pub fn is_in_a_hole(&self, spot: Spot) -> bool {
        self.surface.is_cut_away(spot.face.triangle(), spot.point)
    }

    pub fn random(&self, stream: Stream, index: usize) -> Random {
        Random::new(u64::from(self.settings.seed) | (stream as u64) << 40, index as u64)
    }

    /// From -1 to 1, with features `width` apart.
    pub fn swing(&self, point: Vec3, width: f32, stream: Stream) -> f32 {
        // Off the lattice, where value noise would show its grid on a flat model.
        const OFFSET: f32 = 0.37;
        2.0 * noise(point / width + OFFSET, self.settings.seed ^ (stream as u32) << 24) - 1.0
    }

    /// The area that a probe stands for.
    pub fn probe_area(&self) -> f32 {
        self.exposure.spacing() * self.exposure.spacing()
    }

    pub fn normal(&self, spot: Spot) -> Vec3 {
        self.surface.facing(spot.face.triangle(), spot.point, spot.face.is_front())
    }

    pub fn probe_near(&self, spot: Spot) -> Option<usize> {
        self.exposure.lattice.nearest(spot.point, self.normal(spot))
    }

    /// The circle step that ferns take. `heading` need not lie along the surface.
    pub fn step(&self, from: Spot, heading: Vec3, length: f32) -> Option<Landing> {
        let normal = from.face.normal(self.surface);
        let axis_y = heading.reject_from_normalized(normal).normalize_or(normal.any_orthonormal_vector());
        let circle = Circle { center: from.point, radius: length, axis_x: normal, axis_y };
        self.walkers[usize::from(from.face.is_front())].step(&circle, from.face)
    }

    /// A place that a probe stands for, unless the user keeps it bare.
    pub fn scatter(&self, probe: &Probe, random: &mut Random) -> Option<Spot> {
        let length = SCATTER * self.exposure.spacing() * random.unit().sqrt();
        let landing = self.step(probe.into(), random.direction(), length);
        let spot = landing.map_or(probe.into(), |landing| Spot { point: landing.point, face: landing.face });
        (self.cover(spot) > 0.0).then_some(spot)
    }

    /// How far something can go from a place of the surface before it meets anything. From inside a solid it is 0.
    pub fn room_from(&self, spot: Spot, way: Vec3) -> f32 {
        let origin = spot.point + spot.face.normal(self.surface) * GAP;
        match self.obstacles().first(&Ray { origin, direction: way }, f32::MAX) {
            Some(hit) if spot.face.is_front() && hit.is_around => 0.0,
            Some(hit) => hit.t,
            None => f32::MAX,
        }
    }

    /// The same from a point in the air, up to `most`.
    pub fn room(&self, origin: Vec3, way: Vec3, most: f32) -> f32 {
        self.obstacles().first(&Ray { origin, direction: way }, most).map_or(most, |hit| hit.t)
    }
}
