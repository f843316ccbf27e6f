//! Water that runs down the surface and gathers where it drips, after Gagnon and Paquette (2011).

use super::layer::Layer;
use super::weather::{Spot, Stream, Weather};
use crate::base::random::Random;
use crate::spatial::Octree;
use glam::{FloatExt, Vec3};
use rayon::prelude::*;
use std::ops::ControlFlow::{Break, Continue};

/// One probe in this many may let water go.
const SOURCE_STRIDE: usize = 12;
/// In spacings of the probes: a trickle's step. It takes at most this many, and halves one this many times before it stops.
const STEP: f32 = 2.0;
const MOST_STEPS: usize = 600;
const HALVINGS: u32 = 4;
/// Beside the slope: how much a trickle keeps its heading, and wanders.
const INERTIA: f32 = 0.05;
const WANDERING: f32 = 0.02;
/// As a share of a step: a rise that still counts as level.
const LEVEL: f32 = 1e-3;
/// The cosine to straight down from which water may drip at a step, and the chance of that under a ceiling.
const OVERHANG: f32 = 0.55;
const DRIPPING: f32 = 0.6;
/// Water that stops on a face that looks up by more than this cosine makes a pool.
const POOL: f32 = 0.5;
/// In millimetres, and in spacings of the probes: the least that icicles are apart. Then how many times that it may be.
const APART_MM: f32 = 9.0;
const APART: f32 = 2.5;
const FURTHEST_APART: f32 = 2.2;
/// A stray trickle or two freeze where they are. An icicle needs this many, or this share of what most water comes down with.
const FEWEST_TRICKLES: f32 = 4.5;
const LEAST_SHARE: f32 = 0.1;
/// The glaze that open sky leaves, and what each trickle adds.
const OPEN_GLAZE: f32 = 0.7;
const TRICKLE_GLAZE: f32 = 0.3;
/// In spacings of the probes: how far up and down a trickle's glaze is smeared, since it steps over some.
const SMEARS: [f32; 6] = [-2.5, -1.5, -0.5, 0.5, 1.5, 2.5];

/// Where water drips.
pub(super) struct Drip {
    pub spot: Spot,
    /// The area that feeds it.
    pub catchment: f32,
    /// Where its trickles came down.
    pub outfalls: Vec<Spot>,
}

impl Weather<'_> {
    /// Lets water go wherever the sky is open, and adds the glaze that it leaves to the layers.
    pub fn drain(&self, layers: &mut [Layer]) -> Vec<Drip> {
        let trickle = |index: usize| {
            let (probe, mut random) = (&self.exposure.probes[index], self.random(Stream::Water, index));
            let is_source = random.below(SOURCE_STRIDE) == 0 && random.unit() < probe.sky * probe.sky;
            (is_source && self.progress.check().is_ok()).then(|| self.run_off(probe.into(), &mut random))?
        };
        let trickles: Vec<(Spot, Vec<usize>)> = (0..layers.len()).into_par_iter().filter_map(trickle).collect();
        self.lay_trickles(trickles.iter().flat_map(|trickle| &trickle.1), layers);
        self.gather(trickles.into_iter().map(|trickle| trickle.0).collect())
    }

    /// `wetted` has a probe for each time that a trickle passed it.
    fn lay_trickles<'a>(&self, wetted: impl Iterator<Item = &'a usize>, layers: &mut [Layer]) {
        let mut passes = vec![0.0; layers.len()];
        for &probe in wetted {
            passes[probe] += 1.0;
        }
        layers.par_iter_mut().zip(&self.exposure.probes).zip(&self.allowances).for_each(
            |((layer, probe), allowance)| {
                let uphill = self.up.reject_from_normalized(probe.normal).normalize_or_zero() * self.exposure.spacing();
                let mut glaze = OPEN_GLAZE * probe.sky;
                for smear in SMEARS {
                    self.exposure.lattice.blend(probe.position + uphill * smear, probe.normal, |near, weight| {
                        glaze += TRICKLE_GLAZE * weight * passes[near] / SMEARS.len() as f32;
                    });
                }
                layer.glaze = (glaze * self.settings.icicle_amount).min(1.0) * allowance.amount.min(1.0);
            },
        );
    }

    /// Where water from a place drips, with the probes that it wets on its way. `None` if it makes a pool.
    fn run_off(&self, mut at: Spot, random: &mut Random) -> Option<(Spot, Vec<usize>)> {
        let whole = STEP * self.exposure.spacing();
        let (mut heading, mut step, mut wetted) = (random.direction(), whole, Vec::new());
        for _ in 0..MOST_STEPS {
            let normal = at.face.normal(self.surface);
            let hanging = -normal.dot(self.up);
            if random.unit() < DRIPPING * (hanging - OVERHANG) / (1.0 - OVERHANG) {
                return Some((at, wetted));
            }
            let pull = -self.up + heading * INERTIA + random.direction() * WANDERING;
            let landing = self.step(at, pull, step);
            match landing.filter(|landing| (landing.point - at.point).dot(self.up) < LEVEL * step) {
                Some(landing) if self.is_in_a_hole(Spot { point: landing.point, face: landing.face }) => {
                    if step * (1 << HALVINGS) as f32 <= whole {
                        return Some((at, wetted));
                    }
                    step /= 2.0;
                }
                Some(landing) => {
                    heading = (landing.point - at.point).normalize_or(heading);
                    at = Spot { point: landing.point, face: landing.face };
                    wetted.extend(self.probe_near(at));
                    if landing.last {
                        return Some((at, wetted));
                    }
                    step = whole.min(2.0 * step);
                }
                None if step * (1 << HALVINGS) as f32 > whole => step /= 2.0,
                None => return (landing.is_none() || -hanging < POOL).then_some((at, wetted)),
            }
        }
        None
    }

    /// Joins each drip to a lower one that is near.
    fn gather(&self, mut spots: Vec<Spot>) -> Vec<Drip> {
        spots.sort_by(|a, b| a.point.dot(self.up).total_cmp(&b.point.dot(self.up)));
        let apart = (APART_MM * self.mm).max(APART * self.exposure.spacing());
        let mut tree = Octree::new(self.surface.bounds(), 2.0 * FURTHEST_APART * apart);
        let mut drips: Vec<Drip> = Vec::new();
        let mut random = self.random(Stream::Icicles, usize::MAX);
        let catchment = SOURCE_STRIDE as f32 * self.probe_area();
        for spot in spots {
            let is_near = |at: Vec3, (index, reach): (usize, f32)| {
                if at.distance(spot.point) < reach { Break(index) } else { Continue(()) }
            };
            if let Break(index) = tree.within(spot.point, FURTHEST_APART * apart, is_near) {
                drips[index].catchment += catchment;
                drips[index].outfalls.push(spot);
            } else {
                tree.insert(spot.point, (drips.len(), apart * 1.0.lerp(FURTHEST_APART, random.unit() * random.unit())));
                drips.push(Drip { spot, catchment, outfalls: Vec::new() });
            }
        }
        let all: f32 = drips.iter().map(|drip| drip.catchment).sum();
        let usual: f32 = drips.iter().map(|drip| drip.catchment * (drip.catchment / all)).sum();
        let least = (FEWEST_TRICKLES * catchment).min(LEAST_SHARE * usual);
        drips.retain(|drip| drip.catchment > least);
        drips
    }
}
