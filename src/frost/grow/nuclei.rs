//! Where growth starts: nuclei scattered evenly at first, and smaller ones later in whatever stays bare.

use super::crowd::{Crowd, faces_same_way};
use super::rules::Rules;
use crate::base::random::Random;
use crate::frost::direct::starts::{Origin, origins};
use crate::frost::{Face, NONE, Sides, Stroke};
use crate::mesh::Surface;
use crate::spatial::Octree;
use glam::Vec3;
use rayon::prelude::*;
use std::ops::ControlFlow::{Break, Continue};

/// Each round of filling looks for patches this much smaller than the last did.
const SHRINK: f32 = 0.62;

#[derive(Clone, Copy)]
pub(in crate::frost) struct Nucleus {
    pub position: Vec3,
    pub face: Face,
    pub normal: Vec3,
    /// The length of its stems, in steps.
    pub reach: f32,
    /// The way that its first arm points, and how many it has, if that is decided.
    pub fan: Option<(Vec3, u32)>,
    pub random: Random,
    pub awake: bool,
    /// Its point in the frost, once an arm has grown.
    pub node: u32,
}

pub(in crate::frost) struct Nuclei<'a> {
    surface: &'a Surface,
    rules: &'a Rules<'a>,
    pub all: Vec<Nucleus>,
    /// The scattered nuclei, which alone can sleep.
    sleepers: Octree<u32>,
    /// How many of `all` they are. The nuclei that are awake from the start come next.
    pub scattered: usize,
    /// Each that still sleeps, with its squared distance to the nearest that does not.
    asleep: Vec<(u32, f32)>,
    /// The radius of the patches that the last round filled, in steps.
    gap: f32,
    round: u64,
}

impl<'a> Nuclei<'a> {
    /// Each nucleus is the farthest from the others among a few tries, so any prefix of them is evenly spread too.
    pub fn scatter(surface: &'a Surface, rules: &'a Rules<'a>) -> Self {
        let mut random = Random::new(rules.settings.seed.into(), 0);
        let sleepers = Octree::new(surface.bounds(), (2.0 * rules.wake_radius).max(0.05));
        let gap = (rules.frond * 0.5).min(0.2 * rules.area.sqrt() / rules.step).max(rules.widest_gap) / SHRINK;
        let mut nuclei =
            Self { surface, rules, all: Vec::new(), sleepers, scattered: 0, asleep: Vec::new(), gap, round: 0 };
        for _ in 0..rules.settings.nuclei {
            let tries =
                [(); 10].map(|()| nuclei.at(random.between(0.0, 1.0), rules.frond, Random::new(random.bits(), 0)));
            let room = |new: &Nucleus| {
                let same_side = nuclei.all.iter().filter(|old| faces_same_way(old.normal, new.normal));
                // Small crystals need less room, so more of them crowd together.
                let scale = rules.scale_at(new.position);
                same_side
                    .map(|old| (old.position.distance_squared(new.position) / (scale * scale)).to_bits())
                    .min()
                    .unwrap_or(u32::MAX)
            };
            nuclei.all.push(tries.into_iter().max_by_key(room).unwrap_or(tries[0]));
        }
        for stroke in &rules.settings.strokes {
            if let Stroke::NoNucleus { at } = stroke {
                nuclei.all.retain(|nucleus| nucleus.position.distance(surface.frame.local(*at)) > 2.0 * rules.step);
            }
        }
        nuclei.scattered = nuclei.all.len();
        nuclei.asleep = (0..nuclei.scattered as u32).map(|index| (index, f32::MAX)).collect();
        nuclei.all.iter().zip(0..).for_each(|(nucleus, index)| nuclei.sleepers.insert(nucleus.position, index));
        for Origin { triangle, position, size, fan } in origins(surface, rules) {
            let face = Face::new(triangle, rules.settings.sides != Sides::Back);
            // Its own place picks its stream, so that other strokes coming and going leave it as it is.
            let random = Random::new(
                rules.settings.seed.into(),
                position
                    .to_array()
                    .into_iter()
                    .fold(0, |key: u64, part| key.rotate_left(21) ^ (part * 256.0) as i64 as u64),
            );
            nuclei.all.push(Nucleus {
                position,
                face,
                normal: face.normal(surface),
                reach: size * rules.frond,
                fan,
                random,
                awake: false,
                node: NONE,
            });
        }
        nuclei
    }

    fn at(&self, share: f64, reach: f32, mut random: Random) -> Nucleus {
        let (triangle, position) = self.surface.sample(share, &mut random);
        let front = match self.rules.settings.sides {
            Sides::Both => random.unit() < 0.5,
            side => side == Sides::Front,
        };
        let face = Face::new(triangle, front);
        Nucleus {
            position,
            face,
            normal: face.normal(self.surface),
            reach: reach * self.rules.scale_at(position),
            fan: None,
            random,
            awake: false,
            node: NONE,
        }
    }

    /// A sleeping nucleus that frost at this place wakes.
    pub fn woken_by(&self, position: Vec3, normal: Vec3) -> Option<u32> {
        let wakes = |_, index: u32| {
            let nucleus = &self.all[index as usize];
            if !nucleus.awake && faces_same_way(nucleus.normal, normal) { Break(index) } else { Continue(()) }
        };
        (!self.asleep.is_empty())
            .then(|| self.sleepers.within(position, self.rules.wake_radius, wakes).break_value())?
    }

    /// Marks a nucleus awake, and says whether it was asleep.
    pub fn wake(&mut self, index: u32) -> bool {
        let (was_asleep, here) =
            (!std::mem::replace(&mut self.all[index as usize].awake, true), self.all[index as usize].position);
        if was_asleep {
            self.asleep.retain(|&(other, _)| other != index);
            self.asleep.iter_mut().for_each(|(other, nearest)| {
                *nearest = nearest.min(self.all[*other as usize].position.distance_squared(here))
            });
        }
        was_asleep
    }

    /// The sleeper that is nearest to a nucleus that has woken, so that frost spreads on from where it is.
    pub fn nearest_asleep(&self) -> Option<u32> {
        self.asleep.iter().min_by(|a, b| a.1.total_cmp(&b.1)).map(|&(index, _)| index)
    }

    /// Whether the next round of filling is the last, or there is none.
    pub fn filling_ends(&self) -> bool {
        self.gap * SHRINK <= self.rules.widest_gap
    }

    /// Adds a nucleus to each bare patch of the next size down. Returns them, or `None` when no round is left.
    pub fn fill(&mut self, crowd: &Crowd) -> Option<std::ops::Range<u32>> {
        let rules = self.rules;
        if self.gap <= rules.widest_gap || !rules.settings.fill_gaps {
            return None;
        }
        self.gap = (self.gap * SHRINK).max(rules.widest_gap);
        self.round += 1;
        let radius = self.gap * rules.step;
        let (probes, reach) = ((1.5 * rules.area / (radius * radius)) as usize + 64, (4.0 * self.gap).min(rules.frond));
        let seed = Random::new(rules.settings.seed.into(), self.round).bits();
        let mut bare: Vec<Nucleus> = (0..probes)
            .into_par_iter()
            .map(|probe| self.at((probe as f64 + 0.5) / probes as f64, reach, Random::new(seed, probe as u64)))
            .filter(|probe| crowd.is_bare(probe.position, probe.normal, radius * rules.scale_at(probe.position)))
            .collect();
        bare.sort_by_cached_key(|probe| probe.random.clone().bits());

        let (first, mut chosen) = (self.all.len() as u32, Octree::new(self.surface.bounds(), 4.0 * radius));
        for probe in bare {
            let rival = |_, normal: Vec3| if faces_same_way(normal, probe.normal) { Break(()) } else { Continue(()) };
            if chosen.within(probe.position, 3.2 * radius * rules.scale_at(probe.position), rival).is_continue() {
                chosen.insert(probe.position, probe.normal);
                self.all.push(probe);
            }
        }
        Some(first..self.all.len() as u32)
    }
}
