//! When each point melts. It is not growth played backward: ice goes by how thin it is and how warm its place.

use crate::base::noise::noise;
use crate::frost::direct::mask::{Controls, Masks};
use crate::frost::grow::front::Front;
use crate::frost::{Face, Frost, NONE, Node, Stroke};
use glam::Vec3;
use rayon::prelude::*;
use std::sync::Arc;

/// On the scale of `melt`: when the first point goes, and the last. Before, the ice only clears; after, its beads dry.
const FIRST: f32 = 0.08;
const LAST: f32 = 0.82;
/// What each thing counts for in how long a point lasts. It counts 1 that it is at the root of a whole frond, and not a tip.
const WARM_PATCHES: f32 = 0.75;
const THICKNESS_DOUBLING: f32 = 0.25;
const DIRECTED: f32 = 4.5;
/// How many warm and cold patches lie across the model.
const PATCHES_ACROSS: f32 = 5.0;
/// Points are ranked by sorting them into this many bins.
const BINS: usize = 4096;

#[derive(Clone, Debug)]
pub(in crate::frost) struct Melting {
    /// By point of the finished frost.
    pub deaths: Arc<[f32]>,
    /// How far it has melted, from 0 to 1.
    pub melt: f32,
}

impl Frost {
    /// The finished frost, melted this far. Each point then has its death.
    pub(crate) fn melted(mut self, melt: f32) -> Self {
        self.melting = Some(Melting { deaths: self.deaths().into(), melt });
        self
    }

    pub(crate) fn melt(&self) -> f32 {
        self.melting.as_ref().map_or(0.0, |melting| melting.melt)
    }

    pub(crate) fn has_deaths(&self) -> bool {
        self.melting.is_some()
    }

    /// By point of the finished frost: the value of `melt` at which it is gone. They are spread evenly.
    pub(crate) fn deaths(&self) -> Vec<f32> {
        let warmth = Warmth::new(self);
        // The steps to the furthest tip that grew from each point stand for the ice that has gathered on it.
        let mut to_tip = vec![0u32; self.nodes.len()];
        for (index, node) in self.nodes.iter().enumerate().rev().filter(|(_, node)| node.parent != NONE) {
            to_tip[node.parent as usize] = to_tip[node.parent as usize].max(to_tip[index] + 1);
        }
        let longest = libm::logf(2.0 + to_tip.iter().copied().max().unwrap_or(0) as f32);
        let endurance = |(index, node): (usize, &Node)| {
            libm::logf(1.0 + to_tip[index] as f32) / longest
                + warmth.patches(node.position)
                + THICKNESS_DOUBLING * libm::log2f(self.vertex(index).thickness())
                + warmth.directed(node.position, node.face)
        };
        ranked(self.nodes.par_iter().enumerate().map(endurance).collect(), [FIRST, LAST])
    }
}

/// What a place does to how long its ice lasts.
pub(in crate::frost) struct Warmth<'a> {
    frost: &'a Frost,
    masks: Masks<'a>,
    /// From the places that the user has touched.
    touched: Option<Front>,
}

impl<'a> Warmth<'a> {
    pub fn new(frost: &'a Frost) -> Self {
        let surface = frost.mesh.surface();
        let touch =
            |stroke: &Stroke| if let Stroke::Melt { at } = stroke { Some(surface.nearest(*at)?.1) } else { None };
        let touches: Vec<Vec3> = frost.settings.strokes.iter().filter_map(touch).collect();
        let touched = Front::new(&frost.ground, surface.bounds(), &touches);
        Self { frost, masks: Masks::new(surface, &frost.settings.masks), touched }
    }

    pub fn patches(&self, point: Vec3) -> f32 {
        let Frost { mesh, ground, settings, .. } = self.frost;
        let place = mesh.surface().noise_place(point) * (PATCHES_ACROSS / ground.area().sqrt());
        WARM_PATCHES * noise(place + 0.37, settings.seed ^ 0x5eed)
    }

    /// By the masks and the touches.
    pub fn directed(&self, point: Vec3, face: Face) -> f32 {
        let mut directed = self.masks.time(Controls::Melt, point, face);
        if let Some(touched) = &self.touched {
            directed += touched.distance(self.frost.mesh.surface().home(point)) / touched.furthest;
        }
        DIRECTED * directed
    }
}

/// From `first` for the least to `last` for the greatest, by the share of the others that each is over.
pub(in crate::frost) fn ranked(mut values: Vec<f32>, [first, last]: [f32; 2]) -> Vec<f32> {
    let least = values.iter().copied().fold(f32::MAX, f32::min);
    let greatest = values.iter().copied().fold(f32::MIN, f32::max);
    let place = |value: f32| (value - least) / (greatest - least).max(1e-6) * (BINS as f32 - 0.01);
    let mut below = vec![0usize; BINS + 1];
    values.iter().for_each(|&value| below[place(value) as usize + 1] += 1);
    for bin in 1..=BINS {
        below[bin] += below[bin - 1];
    }
    for value in &mut values {
        let bin = place(*value) as usize;
        let rank = below[bin] as f32 + (below[bin + 1] - below[bin]) as f32 * place(*value).fract();
        *value = first + (last - first) * rank / below[BINS] as f32;
    }
    values
}

/// When needles and haze melt. They are finer than the frost that they stand on, and go sooner.
pub(super) fn fine_death(frosts_death: f32) -> f32 {
    const SHARE: f32 = 0.75;
    SHARE * frosts_death
}
