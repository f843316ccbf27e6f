//! Where growth starts: nuclei scattered evenly at first, and smaller ones later in whatever stays bare.

use super::proximity::ProximityIndex;
use super::rules::{Rules, TIGHTEST_GAP};
use super::starts::{Origin, origins};
use crate::base::random::Random;
use crate::frost::direct::mask::Controls;
use crate::frost::face::faces_same_way;
use crate::frost::{Face, NONE, Sides, Stroke};
use crate::mesh::Surface;
use crate::spatial::Octree;
use glam::Vec3;
use rayon::prelude::*;
use std::ops::ControlFlow::{Break, Continue};

/// Each round of filling looks for patches this much smaller than the last did.
const SHRINK: f32 = 0.62;
/// The places that are looked at for bare patches are fetched from memory this many at a time.
const PROBES_A_GROUP: usize = 32;
/// The nuclei of one round are this many radii of its patches apart; along the edge of a mask, this many.
const SPACING: f32 = 3.2;
const EDGE_SPACING: f32 = 1.6;
/// How many places are tried for one that the masks allow.
const MOST_DRAWS: usize = 200;
/// In steps: how far about a nucleus the edge of a mask is looked for, in so many directions.
const EDGE_REACH: f32 = 3.5;
const BEARINGS: usize = 12;
/// A nucleus that the user did not place makes way for a laid stem within this share of a frond; one that the user did, within this many steps.
const MAKES_WAY: f32 = 0.2;
const PLACED_MAKES_WAY: f32 = 1.5;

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
            let tries = [(); 10].map(|()| nuclei.draw(&mut random));
            let room = |new: &Nucleus| {
                let same_side = nuclei.all.iter().filter(|old| faces_same_way(old.normal, new.normal));
                // Small crystals need less room, so more of them crowd together.
                let scale = rules.scale_at(new.position, new.face);
                same_side
                    .map(|old| (old.position.distance_squared(new.position) / (scale * scale)).to_bits())
                    .min()
                    .unwrap_or(u32::MAX)
            };
            nuclei.all.push(tries.into_iter().max_by_key(room).unwrap_or(tries[0]));
        }
        for stroke in &rules.settings.strokes {
            if let Stroke::NoNucleus { at, .. } = stroke {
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

    /// One at random, where frost may grow if there is much of that.
    fn draw(&self, random: &mut Random) -> Nucleus {
        let ground = self.rules.ground;
        let mut next = || {
            let triangle = ground.triangle_at(random.between(0.0, 1.0), ground.triangles());
            self.on(triangle, self.rules.frond, Random::new(random.bits(), 0))
        };
        let mut nucleus = next();
        for _ in 1..MOST_DRAWS {
            if self.rules.allows(nucleus.position, nucleus.face) {
                break;
            }
            nucleus = next();
        }
        nucleus
    }

    /// Those that grow from the start. Where the user has said that growth begins, it begins nowhere else.
    pub fn first(&self) -> std::ops::Range<u32> {
        let scattered = self.scattered as u32;
        let all = self.all.len() as u32;
        if all > scattered {
            scattered..all
        } else {
            0..((scattered as f32 * self.rules.settings.awake).round() as u32).max(1).min(all)
        }
    }

    /// Takes away those that laid stems stand for, or crowd.
    pub fn make_way(&mut self, laid: &ProximityIndex) {
        let rules = self.rules;
        for index in 0..self.all.len() {
            let Nucleus { position, normal, fan, .. } = self.all[index];
            let is_placed = index >= self.scattered && fan.is_none();
            let steps = if is_placed { PLACED_MAKES_WAY } else { MAKES_WAY * rules.frond };
            if !laid.is_bare(position, normal, steps * rules.step) {
                self.wake(index as u32);
            }
        }
    }

    /// For each bearing about a nucleus: its direction, and whether the masks allow frost so many steps that way.
    fn survey(&self, nucleus: &Nucleus, steps: f32) -> [(Vec3, bool); BEARINGS] {
        let (ahead, left) = nucleus.normal.any_orthonormal_pair();
        std::array::from_fn(|bearing| {
            let (sine, cosine) = libm::sincosf(bearing as f32 * std::f32::consts::TAU / BEARINGS as f32);
            let way = ahead * cosine + left * sine;
            let place = nucleus.position + way * (steps * self.rules.step);
            (way, self.rules.is_open(place, nucleus.face))
        })
    }

    fn is_near_an_edge(&self, nucleus: &Nucleus) -> bool {
        self.survey(nucleus, EDGE_REACH).iter().any(|bearing| !bearing.1)
    }

    /// In a stroke of a mask that is too thin for arms in any direction, it gets two along the stroke.
    fn fit_into_mask(&self, nucleus: &mut Nucleus) {
        for steps in [EDGE_REACH, 1.0] {
            let open: Vec<Vec3> = self.survey(nucleus, steps).into_iter().filter(|it| it.1).map(|it| it.0).collect();
            if !open.is_empty() {
                nucleus.fan = (open.len() < BEARINGS / 2).then(|| (open[open.len() / 2], 2));
                return;
            }
        }
    }

    fn on(&self, triangle: u32, reach: f32, mut random: Random) -> Nucleus {
        let position = self.surface.point_in(triangle, &mut random);
        let front = match self.rules.settings.sides {
            Sides::Both => random.unit() < 0.5,
            side => side == Sides::Front,
        };
        let face = Face::new(triangle, front);
        Nucleus {
            position,
            face,
            normal: face.normal(self.surface),
            reach: reach * self.rules.scale_at(position, face) * self.rules.thriving(position, face),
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

    /// The middle and radius of each place from which the user has taken a crystal.
    fn barred_places(&self) -> Vec<(Vec3, f32)> {
        let frame = self.surface.frame;
        let mut places = Vec::new();
        for stroke in &self.rules.settings.strokes {
            if let &Stroke::NoNucleus { at, radius: Some(radius) } = stroke {
                places.push((frame.local(at), (radius / frame.unit) as f32));
            }
        }
        places
    }

    /// Adds a nucleus to each bare patch of the next size down. Returns them, or `None` when no round is left.
    pub fn fill(&mut self, proximity: &ProximityIndex) -> Option<std::ops::Range<u32>> {
        let rules = self.rules;
        // Along the edges of masks, the rounds go on to the finest size, so that a shape is whole at any coverage.
        let has_edges = rules.masks.has(Controls::Where);
        let is_for_edges = self.gap <= rules.widest_gap;
        if (is_for_edges && !(has_edges && self.gap > TIGHTEST_GAP)) || !rules.settings.fill_gaps {
            return None;
        }
        self.gap = (self.gap * SHRINK).max(if is_for_edges { TIGHTEST_GAP } else { rules.widest_gap });
        self.round += 1;
        let radius = self.gap * rules.step;
        let (probes, reach) = ((1.5 * rules.area / (radius * radius)) as usize + 64, (4.0 * self.gap).min(rules.frond));
        let seed = Random::new(rules.settings.seed.into(), self.round).bits();
        let radius_at = |probe: &Nucleus| rules.patch_radius(self.gap, probe.position, probe.face);
        let barred = self.barred_places();
        let group = |first: usize| {
            let find = |probe: usize, among| rules.ground.triangle_at((probe as f64 + 0.5) / probes as f64, among);
            let [low, high] = [first, first + PROBES_A_GROUP].map(|end| find(end, rules.ground.triangles()) as usize);
            let at = |probe: usize| self.on(find(probe, low..high + 1), reach, Random::new(seed, probe as u64));
            let group: Vec<Nucleus> = (first..probes.min(first + PROBES_A_GROUP)).map(at).collect();
            group.iter().for_each(|probe| proximity.expect(probe.position));
            group
        };
        let mut bare: Vec<Nucleus> = (0..probes)
            .into_par_iter()
            .step_by(PROBES_A_GROUP)
            .flat_map_iter(group)
            .filter(|probe| rules.allows(probe.position, probe.face))
            .filter(|probe| {
                proximity.is_bare(probe.position, probe.normal, radius_at(probe) * rules.drift_at(probe.position))
            })
            .filter(|probe| !is_for_edges || self.is_near_an_edge(probe))
            .filter(|probe| barred.iter().all(|&(at, radius)| probe.position.distance(at) > radius))
            .collect();
        bare.sort_by_cached_key(|probe| probe.random.clone().bits());

        let (first, mut chosen) = (self.all.len() as u32, Octree::new(self.surface.bounds(), 4.0 * radius));
        let mut added = Vec::new();
        let spacing = if is_for_edges { EDGE_SPACING } else { SPACING };
        for mut probe in bare {
            let stop_if_near =
                |_, normal: Vec3| if faces_same_way(normal, probe.normal) { Break(()) } else { Continue(()) };
            if chosen
                .within(probe.position, spacing * radius_at(&probe) * rules.drift_at(probe.position), stop_if_near)
                .is_continue()
            {
                chosen.insert(probe.position, probe.normal);
                if has_edges {
                    self.fit_into_mask(&mut probe);
                }
                added.push(probe);
            }
        }
        self.all.append(&mut added);
        Some(first..self.all.len() as u32)
    }
}
