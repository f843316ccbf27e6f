//! The growth loop, for one step length.
//!
//! Time runs in ticks. The tips that are due make their moves in parallel, against the frost as it stood. The moves
//! are then accepted in a fixed order, each checked against those accepted before it in the same tick. That order
//! does not depend on the number of threads, and so neither does the frost.

use super::front::Front;
use super::guides::Layer;
use super::leads::Leads;
use super::nuclei::Nuclei;
use super::proximity::{Checklist, Claim, Fresh, Occupant, ProximityIndex};
use super::rules::Rules;
use super::timing_wheel::TimingWheel;
use super::tip::{LONGEST_WAIT, Tip};
use super::walk::{Landing, Walker};
use crate::frost::{Advance, Branch, Face, Frost, NONE, Node, Paint, Stop};
use crate::spatial::prefetch;
use crate::{Mesh, Result};
use glam::Vec3;
use rayon::prelude::*;
use std::ops::ControlFlow::Break;

/// The fewest tips that are worth handing to another thread.
const BATCH: usize = 32;
/// Tips go through each stage of a step in groups of this many, so that their waits for memory overlap.
const GROUP: usize = 32;
/// A tip looks for sleeping nuclei on every step whose number divides by this.
const WAKE_EVERY: u16 = 4;
/// Under a front, stems run with it, or it would have to wait for those that grow back toward it. This is how much of its way is
/// added to an arm's first heading; and to a stem's heading at each step, for a frond's length, while its cosine to the way is under that.
const SETS_OFF: f32 = 1.15;
const KEEPS_UP: f32 = 9.0;
const LAGGING: f32 = 0.35;
/// Arms shorter than this share of a frond grow every way, so that they fill their gap.
const SMALL_ARM: f32 = 0.2;

/// A step that the surface allows.
struct Aim {
    /// Its tip's place in the batch.
    tip: u32,
    landing: Landing,
    claim: Claim,
    limit: f32,
}

/// A step that is clear of the frost as it stood.
struct Move {
    /// Its tip's place in the batch.
    tip: u32,
    claim: Claim,
    /// How many of the batch's sprouts are its own.
    sprouts: u8,
    /// `Growing` unless this step is its last.
    then: Stop,
    is_accepted: bool,
    limit: u16,
    wakes: u32,
}

/// What one thread works out for some of a tick's tips, which it moves on in place.
#[derive(Default)]
struct Batch {
    aims: Vec<Aim>,
    checklist: Checklist,
    moves: Vec<Move>,
    sprouts: Vec<Tip>,
    /// The tips of branches that stop where they are.
    stopped: Vec<(u32, Stop)>,
}

pub(in crate::frost) struct Growth<'a> {
    rules: &'a Rules<'a>,
    walker: Walker<'a>,
    nuclei: Nuclei<'a>,
    paint: Option<Paint<'a>>,
    frost: Frost,
    proximity: ProximityIndex,
    fresh: Fresh,
    wheel: TimingWheel,
    leads: Leads,
    front: Option<Front>,
}

impl<'a> Growth<'a> {
    pub fn new(mesh: &'a Mesh, rules: &'a Rules<'a>, expected: usize) -> Self {
        let (surface, room) = (mesh.surface(), expected + expected / 4);
        let mut nuclei = Nuclei::scatter(surface, rules);
        let mut frost = Frost {
            scattered: nuclei.all[..nuclei.scattered].iter().map(|nucleus| nucleus.position).collect(),
            nodes: Vec::with_capacity(room),
            branches: Vec::with_capacity(room / 2),
            full_count: expected,
            ..Frost::bare(rules.ground, rules.settings, rules.step)
        };
        let (walker, paint) = (Walker::new(surface, rules.step, rules.settings.sides), rules.settings.paint(mesh));
        let mut proximity = ProximityIndex::new(surface.bounds(), rules);
        let runs =
            Layer { rules, walker: &walker, paint: paint.as_ref(), frost: &mut frost, proximity: &mut proximity }.lay();
        let starts: Vec<Vec3> = nuclei.first().map(|index| nuclei.all[index as usize].position).collect();
        let has_front = rules.settings.advance == Advance::Front;
        if !runs.is_empty() {
            nuclei.make_way(&proximity);
        }
        Self {
            leads: Leads::new(runs, frost.nodes.len()),
            front: has_front.then(|| Front::new(rules.ground, surface.bounds(), &starts)).flatten(),
            rules,
            walker,
            nuclei,
            paint,
            frost,
            proximity,
            fresh: Fresh::new(rules),
            wheel: TimingWheel::default(),
        }
    }

    /// Grows until nothing can, or until there are `most` points. `report` sees it after every tick.
    pub fn run(mut self, most: usize, mut report: impl FnMut(&Self) -> Result<()>) -> Result<Frost> {
        self.nuclei.first().for_each(|nucleus| self.wake(nucleus, 0.0));
        let (mut due, mut batches) = (Vec::new(), Vec::new());
        while self.frost.nodes.len() < most && self.keep_going() {
            self.wheel.next_tick(&mut due);
            self.leads.tick(&mut self.frost, self.rules, &mut self.wheel);
            self.tick(&mut due, &mut batches);
            report(&self)?;
        }
        Ok(timed(self.frost, &self.leads, self.front.as_ref(), self.rules))
    }

    /// In the order in which it has grown.
    pub fn so_far(&self) -> &Frost {
        &self.frost
    }

    /// As if it had finished.
    pub fn timed_so_far(&self) -> Frost {
        timed(self.frost.clone(), &self.leads, self.front.as_ref(), self.rules)
    }

    fn tick(&mut self, due: &mut [Tip], batches: &mut Vec<Batch>) {
        let size = due.len().div_ceil(8 * rayon::current_num_threads()).max(BATCH);
        let count = due.len().div_ceil(size);
        batches.resize_with(count.max(batches.len()), Batch::default);
        let batches = &mut batches[..count];
        due.par_chunks_mut(size).zip(&mut *batches).with_max_len(1).for_each(|(tips, batch)| self.propose(tips, batch));

        self.fresh.restart(batches.iter().map(|batch| batch.moves.len()).sum());
        due.chunks_mut(size).zip(&mut *batches).for_each(|(tips, batch)| self.accept(tips, batch));

        let (proximity, fresh, wheel) = (&mut self.proximity, &self.fresh, &mut self.wheel);
        let mut index = || proximity.add_all(fresh);
        let mut schedule = || due.chunks(size).zip(&*batches).for_each(|(tips, batch)| schedule(tips, batch, wheel));
        if count > 1 {
            rayon::join(schedule, index);
        } else {
            index();
            schedule();
        }
        for sleeper in
            batches.iter().flat_map(|batch| &batch.moves).filter(|made| made.wakes != NONE && made.is_accepted)
        {
            self.wake(sleeper.wakes, 0.0);
        }
    }

    /// When the last stem has stopped, starts more. Returns whether anything is left to grow.
    fn keep_going(&mut self) -> bool {
        while self.wheel.stems == 0 && !self.leads.is_going() {
            if self.leads.hurry(&self.frost, self.rules) {
                break;
            } else if let Some(sleeper) = self.nuclei.nearest_asleep() {
                self.wake(sleeper, 0.0);
            } else if self.wheel.tips > 0 && self.nuclei.filling_ends() {
                // What is bare at the finest size is known only when everything has stopped.
                break;
            } else if let Some(added) = self.nuclei.fill(&self.proximity) {
                for nucleus in added {
                    let new = self.nuclei.all[nucleus as usize];
                    self.wake(nucleus, new.random.clone().unit() * (2.0 * new.reach).min(LONGEST_WAIT));
                }
            } else {
                break;
            }
        }
        self.wheel.tips > 0 || self.leads.is_going()
    }

    fn wake(&mut self, index: u32, delay: f32) {
        let nucleus = self.nuclei.all[index as usize];
        if self.nuclei.wake(index)
            && self.rules.allows(nucleus.position, nucleus.face)
            && let Some(slowness) = self.slowness(nucleus.position, nucleus.face)
        {
            let is_swept =
                nucleus.fan.is_none() && nucleus.reach > SMALL_ARM * self.rules.frond && !self.rules.settings.mirrored;
            let front =
                self.front.as_ref().filter(|front| is_swept && front.distance(nucleus.position) > self.rules.step);
            for mut arm in Tip::arms(&nucleus, index, self.rules) {
                if let Some(front) = front {
                    arm.lean(front.way(nucleus.position, nucleus.normal) * SETS_OFF);
                }
                arm.wait = (arm.wait + delay) * slowness;
                self.wheel.add(arm);
            }
        }
    }

    #[inline]
    fn slowness(&self, point: Vec3, face: Face) -> Option<f32> {
        self.paint.as_ref().map_or(Some(1.0), |paint| paint.slowness(point, face))
    }

    fn propose(&self, tips: &mut [Tip], batch: &mut Batch) {
        batch.moves.clear();
        batch.sprouts.clear();
        batch.stopped.clear();
        let surface = self.frost.mesh.surface();
        for (group, first) in tips.chunks_mut(GROUP).zip((0..).step_by(GROUP)) {
            for tip in &*group {
                let triangle = tip.face.triangle() as usize;
                prefetch(&surface.triangles[triangle]);
                prefetch(&surface.neighbours[triangle]);
                tip.ask_for_parent(&self.frost.branches);
            }
            for tip in &*group {
                for corner in surface.triangles[tip.face.triangle() as usize] {
                    prefetch(&surface.positions[corner as usize]);
                }
            }
            batch.aims.clear();
            batch.checklist.claims.clear();
            for (tip, index) in group.iter().zip(first..) {
                match self.aim(tip, index) {
                    Ok(aim) => {
                        batch.checklist.claims.push(aim.claim);
                        batch.aims.push(aim);
                    }
                    Err(why) if tip.branch != NONE => batch.stopped.push((index, why)),
                    Err(_) => {}
                }
            }
            self.proximity.check(&mut batch.checklist);
            for (aim, &verdict) in batch.aims.iter().zip(&batch.checklist.verdicts) {
                let tip = &mut group[(aim.tip - first) as usize];
                match verdict.break_value().map_or_else(|| self.step(tip, aim, &mut batch.sprouts), Err) {
                    Ok(made) => batch.moves.push(made),
                    Err(why) if tip.branch != NONE => batch.stopped.push((aim.tip, why)),
                    Err(_) => {}
                }
            }
        }
    }

    /// Where a tip would step, whatever frost is there.
    #[inline]
    fn aim(&self, tip: &Tip, index: u32) -> std::result::Result<Aim, Stop> {
        let rules = self.rules;
        let limit = tip.limit(&self.frost.branches, rules);
        if f32::from(tip.steps) + 1.0 > limit
            || (tip.level == 0 && rules.has_outgrown(tip.steps, tip.position, tip.face))
        {
            return Err(Stop::FullLength);
        }
        let landing = self.walker.step(&tip.circle(rules), tip.face).ok_or(Stop::NoSurface)?;
        let is_first = tip.is_on_nucleus() && self.nuclei.all[tip.node as usize].node == NONE;
        let claim = Claim { is_first, ..tip.claim(&landing, self.frost.mesh.surface()) };
        Ok(Aim { tip: index, landing, claim, limit })
    }

    /// Moves a tip on and adds its sprouts, or leaves it as it is and says why.
    #[inline]
    fn step(&self, tip: &mut Tip, aim: &Aim, sprouts: &mut Vec<Tip>) -> std::result::Result<Move, Stop> {
        let (rules, &Aim { tip: index, landing, claim, limit }) = (self.rules, aim);

        if !tip.may_reach(&landing, rules) {
            return Err(Stop::Painted);
        }
        let slowness = self.slowness(landing.point, landing.face).ok_or(Stop::Painted)?;
        let looks = tip.level <= 1 && tip.steps % WAKE_EVERY == WAKE_EVERY - 1;
        let wakes = if looks { self.nuclei.woken_by(landing.point, claim.normal).unwrap_or(NONE) } else { NONE };

        let (wait, before) = (tip.advance(&landing, claim.normal, rules), sprouts.len());
        if let Some(front) = self.front.as_ref().filter(|_| tip.level == 0 && !rules.settings.mirrored) {
            let way = front.way(landing.point, claim.normal);
            tip.lean(way * ((LAGGING - way.dot(tip.heading)).max(0.0) * KEEPS_UP / rules.frond).min(0.1));
        }
        let then = match landing.last {
            true => Stop::NoSurface,
            false if f32::from(tip.steps) + 1.0 > limit => Stop::FullLength,
            false => Stop::Growing,
        };
        if then == Stop::Growing {
            tip.sprout(limit, wait, true, rules, |child| sprouts.push(child));
        }
        sprouts[before..].iter_mut().chain([tip]).for_each(|tip| tip.wait *= slowness);
        Ok(Move {
            tip: index,
            claim,
            sprouts: (sprouts.len() - before) as u8,
            then,
            is_accepted: false,
            limit: limit as u16,
            wakes,
        })
    }

    fn accept(&mut self, tips: &mut [Tip], batch: &mut Batch) {
        for tip in &*tips {
            if let Some(branch) = self.frost.branches.get(tip.branch as usize) {
                prefetch(branch);
            }
        }
        for &(index, why) in &batch.stopped {
            let tip = &tips[index as usize];
            self.end(tip.branch, tip.steps, tip.heading, why);
        }
        for made in &mut batch.moves {
            let tip = &mut tips[made.tip as usize];
            // Another arm of its nucleus may have been accepted in this tick.
            made.claim.is_first = made.claim.is_first && self.nuclei.all[tip.node as usize].node == NONE;
            let claim = &made.claim;
            if let Break(why) = self.fresh.check(claim) {
                self.end(tip.branch, tip.steps - 1, claim.ends[1] - claim.ends[0], why);
                continue;
            }
            let nucleus = tip.is_on_nucleus().then_some(tip.node as usize);
            if tip.branch == NONE {
                tip.branch = self.frost.branches.len() as u32;
                if tip.level == 0 {
                    self.frost.planned.insert(tip.position.to_array().map(f32::to_bits), made.limit);
                }
                self.frost.branches.push(Branch {
                    length: made.limit,
                    level: tip.level,
                    stop: Stop::Growing,
                    frond: tip.frond,
                    ended_at: 0,
                    heading: [0; 3],
                });
            } else {
                self.frost.branches[tip.branch as usize].length = made.limit;
            }
            if let Some(nucleus) = nucleus {
                let origin = self.nuclei.all[nucleus];
                tip.node = if origin.node == NONE {
                    self.add(Node::new(origin.position, NONE, tip.branch, origin.face, origin.normal, 0), claim)
                } else {
                    origin.node
                };
                self.nuclei.all[nucleus].node = tip.node;
            }
            tip.node =
                self.add(Node::new(tip.position, tip.node, tip.branch, tip.face, claim.normal, tip.steps), claim);
            made.is_accepted = true;
            if made.then != Stop::Growing {
                self.end(tip.branch, tip.steps, tip.heading, made.then);
            }
        }
    }

    #[inline]
    fn add(&mut self, node: Node, claim: &Claim) -> u32 {
        self.fresh.add(node.position, Occupant::new(&node, claim.ends[0], claim.frond, self.rules.step));
        self.frost.nodes.push(node);
        self.frost.nodes.len() as u32 - 1
    }

    #[inline]
    fn end(&mut self, branch: u32, steps: u16, heading: Vec3, why: Stop) {
        if let Some(branch) = self.frost.branches.get_mut(branch as usize) {
            (branch.length, branch.stop, branch.ended_at) = (steps, why, self.frost.nodes.len() as u32);
            branch.heading = (heading * (32767.0 / heading.abs().max_element())).to_array().map(|part| part as i16);
        }
    }
}

/// Puts the points into the order of their births, and gives each its thickness.
fn timed(mut frost: Frost, leads: &Leads, front: Option<&Front>, rules: &Rules) -> Frost {
    frost.full_count = frost.nodes.len();
    let times = leads.times(frost.nodes.len());
    super::timing::retime(&mut frost, times, front, rules);
    if rules.masks.has(crate::frost::direct::mask::Controls::Thickness) {
        frost.thickness = frost.nodes.par_iter().map(|node| rules.masks.thickness(node.position, node.face)).collect();
    }
    frost
}

/// Books the next step of each tip that moved, and the first of its sprouts.
fn schedule(tips: &[Tip], batch: &Batch, wheel: &mut TimingWheel) {
    let mut first = 0;
    for made in &batch.moves {
        let (tip, own) = (&tips[made.tip as usize], first..first + usize::from(made.sprouts));
        first = own.end;
        if made.is_accepted && made.then == Stop::Growing {
            batch.sprouts[own].iter().for_each(|sprout| wheel.add(sprout.attached_to(tip)));
            wheel.add(*tip);
        }
    }
}
