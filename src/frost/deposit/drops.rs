//! Condensation: drops of every size, which grow until they touch, and the tracks of those that have run.
//!
//! They are placed from the largest down. Each lives until it would touch one that was placed before it, which then takes it in.
//! So no two overlap at any moment, and any moment can be shown without the ones before it.

use super::layer::Layer;
use super::piece::{Life, NEVER, Piece, Shape};
use super::weather::{Spot, Stream, Weather, rounded};
use crate::base::random::Random;
use crate::frost::face::faces_same_way;
use crate::geometry::Aabb;
use crate::spatial::Octree;
use glam::{FloatExt, Vec3};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::ops::ControlFlow::Continue;

/// A drop's height, as a share of the radius of its contact. It meets the surface at 70°.
pub(crate) const DROP_HEIGHT: f32 = 0.7;
/// In millimetres: the radii of the largest that clings and of the smallest that is not mist.
const LARGEST: f32 = 2.1;
const SMALLEST: f32 = 0.17;
/// As a share of the model's longest side.
const LARGEST_SHARE: f32 = 0.03;
/// Each size is this share of the last. The largest and the smallest are each tried on these shares of the surface.
const SIZE_RATIO: f32 = 0.8;
const COVERS: [f32; 2] = [0.012, 0.11];
/// The share of its size that a drop must reach before it merges, to be worth keeping.
const WORTH_KEEPING: f32 = 0.6;
const BISECTIONS: usize = 12;
/// The share of a place's time within which its smallest drops begin. Larger ones began sooner.
const BEADING: f32 = 0.5;
/// How many patches of wetter and drier surface lie across the model, and how much they differ.
const PATCHES_ACROSS: f32 = 7.0;
const PATCH_DEPTH: f32 = 0.45;
/// The least cosine between the surface under a drop's middle and under its rim.
const FLAT: f32 = 0.85;
/// In millimetres: one drop runs in a square of this side, with these radii, and about this far.
const RUNNER_ROOM: f32 = 42.0;
const RUNNER_RADII: [f32; 2] = [1.5, 2.5];
const RUNS: [f32; 2] = [12.0, 110.0];
const MOST_RUNNERS: usize = 400;
/// The least slope that a drop runs on, as a sine; how far it is turned aside; and over how many of its radii.
const STEEP: f32 = 0.45;
const MEANDER: f32 = 0.45;
const MEANDER_LENGTH: f32 = 4.0;
/// In its own radius: a runner's step, and the half-width of its track.
const RUNNER_STEP: f32 = 0.6;
const TRACK: f32 = 0.85;
/// The shares of a place's time between which drops set off, and that a step takes.
const SETTING_OFF: [f32; 2] = [0.5, 0.85];
const STEP_TIME: f32 = 0.0015;
/// The chance that a step leaves a bead, and its radii as shares of the runner's. It appears this many steps later.
const BEAD_CHANCE: f32 = 0.14;
const BEAD_RADII: [f32; 2] = [0.12, 0.42];
const BEAD_DELAY: usize = 3;
/// The supply of hoar at which all drops have frozen.
const FREEZING_SUPPLY: f32 = 0.35;

/// The contact of a drop, or a stretch of a track.
#[derive(Clone, Copy)]
struct Disc {
    spot: Spot,
    normal: Vec3,
    radius: f32,
    life: Life,
}

impl Disc {
    fn radius_at(&self, playhead: f32) -> f32 {
        self.radius * self.life.grown(playhead)
    }

    /// When it first touches another while both are there, if it does.
    fn touches(&self, other: &Self) -> Option<f32> {
        let apart = self.spot.point.distance(other.spot.point);
        let is_touching = |playhead: f32| self.radius_at(playhead) + other.radius_at(playhead) > apart;
        let mut early = self.life.birth.max(other.life.birth);
        let mut late = self.life.gone.min(other.life.gone).min(1.0);
        if early >= late || !is_touching(late) || !faces_same_way(self.normal, other.normal) {
            return None;
        }
        for _ in 0..BISECTIONS {
            let middle = early.midpoint(late);
            if is_touching(middle) { late = middle } else { early = middle }
        }
        Some(early)
    }
}

/// Sizes are kept apart, so that a large disc does not widen the search among small ones.
struct Discs {
    bounds: Aabb,
    all: Vec<Disc>,
    /// By the power of two that is just over their radius.
    trees: BTreeMap<i32, Octree<u32>>,
}

impl Discs {
    fn new(bounds: Aabb) -> Self {
        Self { bounds, all: Vec::new(), trees: BTreeMap::new() }
    }

    fn add(&mut self, disc: Disc) {
        let power = libm::frexpf(disc.radius).1;
        let tree = self.trees.entry(power).or_insert_with(|| Octree::new(self.bounds, libm::ldexpf(4.0, power)));
        tree.insert(disc.spot.point, self.all.len() as u32);
        self.all.push(disc);
    }

    /// When a disc first touches one of these.
    fn first_touch(&self, disc: &Disc) -> f32 {
        let mut first = NEVER;
        for (&power, tree) in &self.trees {
            let _ = tree.within::<()>(disc.spot.point, disc.radius + libm::ldexpf(1.0, power), |_, other| {
                first = first.min(disc.touches(&self.all[other as usize]).unwrap_or(NEVER));
                Continue(())
            });
        }
        first
    }

    /// Adds a drop for as long as it has room, if it lives to be worth it.
    fn offer(&mut self, mut drop: Disc) {
        drop.life.gone = drop.life.gone.min(self.first_touch(&drop));
        if drop.life.gone > drop.life.birth && drop.life.grown(drop.life.gone) > WORTH_KEEPING {
            self.add(drop);
        }
    }
}

impl Weather<'_> {
    /// Adds at most about `budget` pieces, and the mist between them to the layers. `hoar` is that form's supply.
    pub fn condense(&self, budget: f32, hoar: &[f32], pieces: &mut Vec<Piece>, layers: &mut [Layer]) {
        let wetness = self.wetness();
        let largest = (LARGEST * self.mm).min(LARGEST_SHARE * self.surface.bounds().size().max_element());
        let (mut drops, mut tracks) = (Discs::new(self.surface.bounds()), Discs::new(self.surface.bounds()));
        self.run_drops(&wetness, largest / LARGEST, 0.25 * budget, &mut drops, &mut tracks);
        let sizes = (libm::logf(SMALLEST / LARGEST) / libm::logf(SIZE_RATIO)) as usize;
        let mut radius = largest;
        for size in 0..=sizes {
            let room = budget - drops.all.len() as f32;
            if room <= 0.0 || self.progress.check().is_err() {
                break;
            }
            for mut drop in self.seed_drops(&wetness, radius, size as f32 / sizes as f32, room, size) {
                drop.life.gone = tracks.first_touch(&drop);
                drops.offer(drop);
            }
            radius *= SIZE_RATIO;
        }
        layers.par_iter_mut().zip(&self.exposure.probes).zip(&wetness).for_each(|((layer, probe), wet)| {
            layer.mist = wet.min(1.0);
            layer.life.gone =
                tracks.first_touch(&Disc { spot: probe.into(), normal: probe.normal, radius: 0.0, life: layer.life });
        });
        for (index, Disc { spot, normal, radius, life }) in drops.all.into_iter().enumerate() {
            let frosted = self.probe_near(spot).map_or(0.0, |probe| hoar[probe] / FREEZING_SUPPLY);
            let is_frozen =
                self.random(Stream::Drops, !index).unit() < self.settings.frozen_drops.max(frosted * frosted);
            let shape = if is_frozen { Shape::FrozenDrop } else { Shape::Drop };
            let ends = [spot.point, spot.point + normal * (DROP_HEIGHT * radius)];
            pieces.push(Piece { shape, ends, widths: [2.0 * radius; 2], face: spot.face, normal, parent: 0, life });
        }
    }

    /// By probe. It is 1 on an open surface, whichever way that faces.
    fn wetness(&self) -> Vec<f32> {
        let patch = self.surface.area().sqrt() / PATCHES_ACROSS;
        let wetness = |index: usize| {
            let probe = &self.exposure.probes[index];
            let is_chosen_side = probe.is_front || self.settings.sides != crate::frost::Sides::Front;
            let open = probe.air.min(1.0) * probe.escape.sqrt() * f32::from(is_chosen_side);
            let damp = 1.0 + PATCH_DEPTH * self.swing(probe.position, patch, Stream::Drops);
            self.settings.drop_amount * self.allowances[index].amount * open * damp
        };
        (0..self.exposure.probes.len()).into_par_iter().map(wetness).collect()
    }

    /// Whether the surface is flat all about a place, so that a drop there hangs over no edge.
    fn has_footing(&self, spot: Spot, radius: f32) -> bool {
        let normal = spot.face.normal(self.surface);
        let (across, along) = normal.any_orthonormal_pair();
        [across, along, -across, -along].into_iter().all(|way| {
            self.step(spot, way, radius)
                .is_some_and(|rim| !rim.last && rim.face.normal(self.surface).dot(normal) > FLAT)
        })
    }

    /// At most about `most` drops of one size, before any has met another. `smallness` runs from 0 to 1 over the sizes.
    fn seed_drops(&self, wetness: &[f32], radius: f32, smallness: f32, most: f32, size: usize) -> Vec<Disc> {
        let each = COVERS[0].lerp(COVERS[1], smallness) * self.probe_area() / (std::f32::consts::PI * radius * radius);
        let each = each.min(most / wetness.iter().sum::<f32>());
        let on_probe = |(index, &wet): (usize, &f32)| {
            let (allowance, mut drops) = (self.allowances[index], Vec::new());
            let mut random = self.random(Stream::Drops, size * wetness.len() + index);
            for _ in 0..rounded(each * wet, &mut random) {
                let radius = radius * SIZE_RATIO.lerp(1.0, random.unit()) * allowance.size * wet.min(1.0).sqrt();
                let birth = allowance.life.birth.lerp(allowance.life.ripe, BEADING * smallness * random.unit());
                // Small drops are soon full, since the large ones draw the damp from about them.
                let ripe = allowance.life.ripe.lerp(birth, 0.6 * smallness);
                let spot = self.scatter(&self.exposure.probes[index], &mut random);
                if let Some(spot) = spot.filter(|&spot| self.has_footing(spot, radius)) {
                    drops.push(Disc {
                        spot,
                        normal: self.normal(spot),
                        radius,
                        life: Life { birth, ripe, ..allowance.life },
                    });
                }
            }
            drops
        };
        wetness.par_iter().enumerate().flat_map_iter(on_probe).collect()
    }

    /// `mm` is the millimetre that drops are sized by.
    fn run_drops(&self, wetness: &[f32], mm: f32, budget: f32, drops: &mut Discs, tracks: &mut Discs) {
        let each = self.probe_area() / (RUNNER_ROOM * mm * RUNNER_ROOM * mm);
        let each = each.min(MOST_RUNNERS as f32 / wetness.len() as f32) * (1.0 - self.settings.frozen_drops);
        for (index, probe) in self.exposure.probes.iter().enumerate() {
            let mut random = self.random(Stream::Runners, index);
            if random.unit() < each * wetness[index] * wetness[index] && (drops.all.len() as f32) < budget {
                let radius = RUNNER_RADII[0].lerp(RUNNER_RADII[1], random.unit()) * mm * self.allowances[index].size;
                let run = RUNS[0].lerp(RUNS[1], random.unit() * random.unit().sqrt()) * mm;
                let course = self.course(probe.into(), radius, (run / (RUNNER_STEP * radius)) as usize);
                if course.len() > BEAD_DELAY {
                    self.add_run(&course, radius, self.allowances[index].life, &mut random, drops, tracks);
                }
            }
        }
    }

    /// The places that a drop passes, until the surface levels out or ends.
    fn course(&self, mut at: Spot, radius: f32, steps: usize) -> Vec<Spot> {
        let mut course = Vec::new();
        while course.len() < steps && self.has_footing(at, radius) && self.cover(at) > 0.0 {
            course.push(at);
            let normal = self.normal(at);
            let down = (-self.up).reject_from_normalized(normal);
            let aside = normal.cross(down) * MEANDER * self.swing(at.point, MEANDER_LENGTH * radius, Stream::Runners);
            match self.step(at, down + aside, RUNNER_STEP * radius) {
                Some(landing) if down.length() > STEEP => at = Spot { point: landing.point, face: landing.face },
                _ => break,
            }
        }
        course
    }

    /// A drop that runs is a row of drops, each of which is there for one step's time.
    fn add_run(
        &self,
        course: &[Spot],
        radius: f32,
        place: Life,
        random: &mut Random,
        drops: &mut Discs,
        tracks: &mut Discs,
    ) {
        let span = place.ripe - place.birth;
        let sets_off = place.birth + span * SETTING_OFF[0].lerp(SETTING_OFF[1], random.unit());
        let pace = (STEP_TIME * span).min((place.ripe - sets_off) / (course.len() + 1) as f32);
        let arrival = |step: usize| sets_off + pace * step as f32;
        for (step, &spot) in course.iter().enumerate() {
            let life = Life { birth: arrival(step), ripe: arrival(step), ..place };
            let here = Disc { spot, normal: self.normal(spot), radius, life };
            tracks.add(Disc { radius: TRACK * radius, ..here });
            let birth = if step == 0 { place.birth } else { life.birth };
            let gone = if step + 1 == course.len() { NEVER } else { arrival(step + 1) };
            if step == 0 || gone == NEVER {
                // It stays a while, so it has a track as wide as itself.
                tracks.add(Disc { life: Life { birth, ..life }, ..here });
            }
            drops.offer(Disc { life: Life { birth, gone, ..life }, ..here });
            if step >= BEAD_DELAY && random.unit() < BEAD_CHANCE {
                let spot = course[step - BEAD_DELAY];
                let radius = radius * BEAD_RADII[0].lerp(BEAD_RADII[1], random.unit() * random.unit());
                drops.offer(Disc { spot, normal: self.normal(spot), radius, life });
            }
        }
    }
}
