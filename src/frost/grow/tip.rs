//! The growing end of a branch: how it steers, how fast and how far it goes, and when it puts out a side branch.
//!
//! Each tip has a random stream of its own, so what it does never depends on the order in which tips are run.

use super::guides::Run;
use super::nuclei::Nucleus;
use super::proximity::{Claim, Frond};
use super::rules::{Rules, leaf};
use super::walk::{Landing, carry};
use crate::base::random::Random;
use crate::frost::{Branch, Face, Frost, NONE};
use crate::geometry::Circle;
use crate::mesh::Surface;
use crate::spatial::prefetch;
use glam::Vec3;
use std::f32::consts::TAU;

/// The longest wait between two steps, in ticks.
pub(in crate::frost) const LONGEST_WAIT: f32 = 120.0;
/// Side branches longer than this many steps stand further apart, so that finer frost has more levels, not more hair.
const PLAIN_LENGTH: f32 = 24.0;
/// Stems at least this many steps long keep the full moat.
const FULL_MOAT_LENGTH: f32 = 70.0;

/// With full feathering: the most steps that a tip goes on past the edge of a mask.
const OVERSHOOT: f32 = 6.0;
/// Each stem stops where the vigour falls under a share of this that is its own.
const MOST_NEEDED: f32 = 0.3;

#[derive(Clone, Copy)]
pub(in crate::frost) struct Tip {
    pub position: Vec3,
    pub face: Face,
    normal: Vec3,
    pub heading: Vec3,
    /// The point that it stands on; or, for an arm that has not yet stepped, its nucleus.
    pub node: u32,
    /// `NONE` until its first step.
    pub branch: u32,
    pub frond: Frond,
    pub level: u8,
    pub steps: u16,
    /// When it next steps, in ticks from the start of the current one.
    pub wait: f32,
    parent: u32,
    /// The parent's step at which it starts.
    attached: u16,
    /// For a stem, its length in steps. For a side branch, its own share of the frond's outline.
    size: f32,
    /// The moat that it keeps, as a share of the full one. Small fronds have no room for much.
    moat: f32,
    /// Steps a tick, at its start.
    speed: f32,
    /// Radians to the left each step, and the change in that each step.
    curl: [f32; 2],
    /// The step of the next side branch, on the left and on the right.
    next_sides: [f32; 2],
    /// Decides the spacing and lengths of side branches. The arms of a mirrored crystal share it.
    pattern: Random,
    random: Random,
}

impl Tip {
    /// The stems that leave a nucleus.
    pub fn arms(nucleus: &Nucleus, index: u32, rules: &Rules) -> impl Iterator<Item = Self> {
        let (settings, mut random, normal) = (rules.settings, nucleus.random, nucleus.normal);
        let lacking = (random.unit() * settings.missing_arms * settings.arms as f32) as u32;
        let (first, pattern) = (random.unit() * TAU, Random::new(random.bits(), 0));
        let size = nucleus.reach * (0.75 + 0.45 * random.unit());
        let (around, count) = nucleus
            .fan
            .map_or((settings.arms, settings.arms - lacking.min(settings.arms - 1)), |(_, arms)| (arms, arms));
        let given = nucleus.fan.and_then(|(way, _)| way.reject_from_normalized(normal).try_normalize());
        let (ahead, first) = given.map_or((normal.any_orthonormal_vector(), first), |way| (way, 0.0));
        (0..count).map(move |arm| {
            let angle = first
                + (arm as f32
                    + 0.4
                        * settings.irregularity
                        * random.signed()
                        * if given.is_some() { around as f32 / 4.0 } else { 1.0 })
                    * TAU
                    / around as f32;
            let mut tip = Self {
                position: nucleus.position,
                face: nucleus.face,
                normal,
                heading: turned(ahead, normal, angle),
                node: index,
                branch: NONE,
                frond: Frond::new(index, arm.into()),
                level: 0,
                steps: 0,
                wait: 1.0,
                parent: NONE,
                attached: 0,
                size: size * (1.0 + 0.4 * settings.irregularity * random.signed()),
                moat: (size / FULL_MOAT_LENGTH).min(1.0),
                speed: 1.0,
                curl: [0.0; 2],
                next_sides: [0.0; 2],
                pattern: if settings.mirrored { pattern } else { Random::new(random.bits(), 0) },
                random: Random::new(random.bits(), 0),
            };
            tip.start_stem(if random.unit() < 0.5 { 1.0 } else { -1.0 }, rules);
            tip
        })
    }

    /// The tip that travels along a laid stem.
    pub fn leading(run: &Run, frost: &Frost, rules: &Rules) -> Self {
        let mut random = run.random;
        let start = &frost.nodes[run.start as usize];
        let size = run.planned();
        let mut tip = Self {
            position: start.position,
            face: start.face,
            normal: start.face.normal(frost.mesh.surface()),
            heading: Vec3::ZERO,
            node: run.start,
            branch: run.branch,
            frond: frost.branches[run.branch as usize].frond,
            level: 0,
            steps: 0,
            wait: 1.0,
            parent: NONE,
            attached: 0,
            size,
            moat: (run.plan.map_or(size, |plan| plan.frond) / FULL_MOAT_LENGTH).min(1.0),
            speed: 1.0,
            curl: [0.0; 2],
            next_sides: [0.0; 2],
            pattern: random.split(),
            random,
        };
        tip.space_first_sides(size, rules);
        tip
    }

    /// Moves on to a point that has been laid.
    pub fn follow(&mut self, index: u32, frost: &Frost) {
        let node = &frost.nodes[index as usize];
        self.normal = node.face.normal(frost.mesh.surface());
        self.heading = carry(node.position - self.position, self.normal, self.normal);
        self.position = node.position;
        self.face = node.face;
        self.node = index;
        self.steps += 1;
    }

    /// A sprout of a laid stem with no plan. That has no nucleus to take a size mask's grey from, so each side branch takes its own.
    pub fn masked(self, rules: &Rules) -> Self {
        Self { size: self.size * rules.masks.size(self.position, self.face).sqrt(), ..self }
    }

    /// Turns toward a direction along the surface, by as much as adding it to the heading does.
    pub fn lean(&mut self, toward: Vec3) {
        self.heading = (self.heading + toward).normalize_or(self.heading);
    }

    /// A stem's curl tightens toward its end, as a fiddlehead does. Some start by bending the other way.
    fn start_stem(&mut self, side: f32, rules: &Rules) {
        let mean =
            side * rules.settings.curl.to_radians() * (0.5 + self.random.unit()) / (self.size * rules.frond).sqrt();
        let start = 1.0 - 1.8 * self.random.unit();
        self.curl = [mean * start, 2.0 * mean * (1.0 - start) / self.size];
        self.space_first_sides(self.size, rules);
    }

    fn space_first_sides(&mut self, length: f32, rules: &Rules) {
        let gap = self.gap(length, rules);
        let first = (gap * (0.5 + 0.4 * self.pattern.unit())).max(1.5);
        self.next_sides = [first; 2];
        if !rules.settings.mirrored {
            self.next_sides[self.pattern.below(2)] += 0.5 * gap;
        }
    }

    /// The steps between side branches, on a branch of this length.
    fn gap(&self, length: f32, rules: &Rules) -> f32 {
        let settings = rules.settings;
        let has_barbs = u32::from(self.level) + 1 < settings.levels;
        let side_length = length * settings.spread;
        let scale = if has_barbs || self.level > 0 { (side_length / PLAIN_LENGTH).sqrt().max(0.5) } else { 1.0 };
        (settings.gap * scale * rules.scale_at(self.position, self.face).sqrt().sqrt()).max(1.5)
    }

    /// How many steps it may take in all. Side branches trace a leaf around their parent as it stands, so a frond
    /// still tapers when its stem is stopped short.
    #[inline]
    pub fn limit(&self, branches: &[Branch], rules: &Rules) -> f32 {
        if self.level == 0 {
            return self.size;
        }
        let parent = f32::from(branches[self.parent as usize].length);
        self.reach(parent, rules)
    }

    /// Asks for the memory that [`Tip::limit`] reads.
    #[inline]
    pub fn ask_for_parent(&self, branches: &[Branch]) {
        if let Some(parent) = branches.get(self.parent as usize) {
            prefetch(parent);
        }
    }

    /// How many steps a side branch may take, on a parent of this length.
    #[inline]
    fn reach(&self, parent: f32, rules: &Rules) -> f32 {
        let outline = leaf(f32::from(self.attached), parent);
        // The square root keeps small fronds bushy, where a share of their length would come to less than a step.
        (self.size * (rules.spread * outline + if self.level == 1 { 0.45 } else { 0.6 } * outline.sqrt())).min(60_000.0)
    }

    /// Whether the parts, the masks and the exposure let it step to a place. Where those fade, only stems stop, each at a place of
    /// its own, so that the fronds which are left are whole.
    #[inline]
    pub fn may_reach(&self, &Landing { point, face, .. }: &Landing, rules: &Rules) -> bool {
        if !rules.fades {
            return rules.allows(point, face);
        }
        let lot = Random::new(self.attached.into(), u64::from(self.frond.0) << 8 | u64::from(self.level)).unit();
        let behind = point - self.heading * (OVERSHOOT * rules.settings.feathering * lot * lot * rules.step);
        rules.has_room(point, face)
            && (rules.is_open(point, face) || rules.is_open(behind, face))
            && (self.level > 0 || rules.vigour(point, face).max(rules.vigour(behind, face)) > MOST_NEEDED * lot)
    }

    #[inline]
    pub fn is_on_nucleus(&self) -> bool {
        self.branch == NONE && self.parent == NONE
    }

    #[inline]
    pub fn circle(&self, rules: &Rules) -> Circle {
        Circle { center: self.position, radius: rules.step, axis_x: self.normal, axis_y: self.heading }
    }

    #[inline]
    pub fn claim(&self, landing: &Landing, surface: &Surface) -> Claim {
        Claim {
            ends: [self.position, landing.point],
            normal: if landing.face == self.face { self.normal } else { landing.face.normal(surface) },
            frond: self.frond,
            is_stem: self.level == 0,
            moat: self.moat,
            spared: if self.steps < 2 { self.parent } else { NONE },
            is_first: false,
        }
    }

    /// A sprout, once the step of its parent has been accepted and has its numbers.
    #[inline]
    pub fn attached_to(&self, parent: &Self) -> Self {
        Self { node: parent.node, parent: parent.branch, ..*self }
    }

    /// Moves to the landing, steers, and works out how long to wait there. Returns that wait.
    #[inline]
    pub fn advance(&mut self, landing: &Landing, normal: Vec3, rules: &Rules) -> f32 {
        let heading = if landing.face == self.face { self.heading } else { carry(self.heading, self.normal, normal) };
        let wobble = if self.level == 0 { 0.015 } else { 0.05 } * rules.settings.irregularity * self.random.signed();
        let left = normal.cross(heading);
        let lean = left.dot(rules.wind) * if self.level == 0 { 1.0 } else { 1.6 };
        self.heading = (heading + left * (self.curl[0] + wobble + lean)).normalize();
        self.curl[0] += self.curl[1];
        (self.position, self.face, self.normal) = (landing.point, landing.face, normal);
        self.steps += 1;
        let slowing =
            if self.level == 0 { 0.0 } else { rules.settings.slowing / (rules.frond * rules.settings.spread) };
        let wait = ((1.0 + slowing * f32::from(self.steps)).sqrt() / self.speed).min(LONGEST_WAIT);
        self.wait = self.wait.fract() + wait;
        wait
    }

    /// Emits the side branches that start where it now stands. `length` is its own planned length, and `wait` its pace.
    #[inline]
    pub fn sprout(&mut self, length: f32, wait: f32, may_fork: bool, rules: &Rules, mut emit: impl FnMut(Self)) {
        let (settings, steps) = (rules.settings, f32::from(self.steps));
        if u32::from(self.level) >= settings.levels || steps < self.next_sides[0].min(self.next_sides[1]) {
            return;
        }
        // Without a limit from coverage, the outline that it would have had still sets the proportions.
        let planned = length.floor();
        let length = if self.level == 0 { length } else { length * (settings.spread / rules.spread).min(1.0) };
        let (gap, before) = (self.gap(length, rules), self.pattern);
        for (slot, side) in [1.0, -1.0].into_iter().enumerate() {
            if steps < self.next_sides[slot] {
                continue;
            }
            if settings.mirrored {
                self.pattern = before;
            }
            self.next_sides[slot] += gap * (1.0 + 0.5 * settings.irregularity * self.pattern.signed());
            let mut child = self.child(side, wait, rules);
            let ahead = length - steps;
            if self.level == 0
                && may_fork
                && ahead > 0.25 * rules.frond
                && self.random.unit() < settings.forks * gap / (1.3 * rules.frond)
            {
                (child.level, child.speed, child.size) =
                    (0, 0.9 * self.speed, ahead * (0.65 + 0.35 * child.random.unit()));
                child.frond = Frond::new(self.frond.nucleus(), child.random.bits());
                child.start_stem(side, rules);
            } else if child.reach(planned, rules) < 1.0 {
                continue;
            } else {
                let usual = 1.0 + settings.spread * child.size * leaf(steps, length.max(steps));
                child.curl = [
                    (0.6 * self.curl[0] - side * settings.sweep.to_radians() / usual.max(8.0)).clamp(-0.06, 0.06),
                    0.0,
                ];
                child.space_first_sides(usual, rules);
            }
            emit(child);
        }
    }

    fn child(&mut self, side: f32, wait: f32, rules: &Rules) -> Self {
        let settings = rules.settings;
        let angle = settings.angle.to_radians() * (1.0 + 0.12 * settings.irregularity * self.random.signed());
        // A crystal's side branches vary in length, but alike on every arm.
        let variety = if settings.mirrored && settings.levels > 1 { 0.7 } else { 0.6 * settings.irregularity };
        let speed = settings.branch_speed / wait * if self.level == 0 { 1.0 } else { 0.8 };
        Self {
            heading: turned(self.heading, self.normal, side * angle),
            branch: NONE,
            level: self.level + 1,
            steps: 0,
            // The parent must be two steps on before the child's first point could stop it.
            wait: (self.wait + 1.3 * wait).max(1.0 / speed).min(2.0 * LONGEST_WAIT),
            attached: self.steps,
            size: 1.0 + variety * self.pattern.signed(),
            speed,
            pattern: self.pattern.split(),
            random: self.random.split(),
            ..*self
        }
    }
}

fn turned(heading: Vec3, normal: Vec3, angle: f32) -> Vec3 {
    let (sine, cosine) = libm::sincosf(angle);
    heading * cosine + normal.cross(heading) * sine
}
