//! The growth loop, for one step length.
//!
//! Time runs in ticks. The tips that are due make their moves in parallel, against the frost as it stood. The moves
//! are accepted meanwhile in a fixed order, each checked against those accepted before it in the same tick. That order
//! does not depend on the number of threads, and so neither does the frost.

use super::accept::{Acceptor, Changes};
use super::front::Front;
use super::guides::Layer;
use super::leads::Leads;
use super::nuclei::Nuclei;
use super::propose::{Batch, Proposer, slowness};
use super::proximity::{Fresh, ProximityIndex};
use super::rules::Rules;
use super::timing_wheel::{Page, TimingWheel};
use super::tip::{LONGEST_WAIT, Tip};
use super::walk::Walker;
use crate::base::relay::relay;
use crate::frost::{Advance, Frost, Paint};
use crate::{Mesh, Result};
use glam::Vec3;
use rayon::prelude::*;

/// Under a front, stems run with it, or it would have to wait for those that grow back toward it. This is how much of its way is
/// added to an arm's first heading.
const SETS_OFF: f32 = 1.15;
/// Arms shorter than this share of a frond grow every way, so that they fill their gap.
const SMALL_ARM: f32 = 0.2;

pub(in crate::frost) struct Growth<'a> {
    rules: &'a Rules<'a>,
    walker: Walker<'a>,
    nuclei: Nuclei<'a>,
    paint: Option<Paint<'a>>,
    frost: Frost,
    proximity: ProximityIndex,
    fresh: Fresh,
    changes: Changes,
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
            changes: Changes::default(),
            wheel: TimingWheel::default(),
        }
    }

    /// Grows until nothing can, or until there are `most` points. `report` sees it after every tick.
    pub fn run(mut self, most: usize, mut report: impl FnMut(&Self) -> Result<()>) -> Result<Frost> {
        self.nuclei.first().for_each(|nucleus| self.wake(nucleus, 0.0));
        let mut batches = Vec::new();
        while self.frost.nodes.len() < most && self.keep_going() {
            let due = self.wheel.next_tick();
            self.leads.tick(&mut self.frost, self.rules, &mut self.wheel);
            self.tick(due, &mut batches);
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

    fn tick(&mut self, due: Vec<Page>, batches: &mut Vec<Batch>) {
        let count = due.len();
        batches.resize_with(count.max(batches.len()), Batch::default);
        self.fresh.restart(due.iter().map(Vec::len).sum());
        let proposer = Proposer {
            rules: self.rules,
            surface: self.frost.mesh.surface(),
            walker: &self.walker,
            nuclei: &self.nuclei,
            paint: self.paint.as_ref(),
            front: self.front.as_ref(),
            branches: &self.frost.branches,
            proximity: &self.proximity,
        };
        let mut acceptor = Acceptor {
            rules: self.rules,
            nuclei: &self.nuclei.all,
            branch_count: self.frost.branches.len() as u32,
            nodes: &mut self.frost.nodes,
            planned: &mut self.frost.planned,
            fresh: &mut self.fresh,
            wheel: &mut self.wheel,
            changes: &mut self.changes,
        };
        relay(
            due.into_iter().zip(batches),
            |(tips, batch)| proposer.propose(tips, batch),
            |(tips, batch)| acceptor.accept(tips, batch),
        );

        let mut index = || self.proximity.add_all(&self.fresh);
        let mut apply = || self.changes.apply(&mut self.frost.branches, &mut self.nuclei.all);
        if count > 1 {
            rayon::join(index, apply);
        } else {
            index();
            apply();
        }
        for sleeper in std::mem::take(&mut self.changes.woken) {
            self.wake(sleeper, 0.0);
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
            && let Some(slowness) = slowness(self.paint.as_ref(), nucleus.position, nucleus.face)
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
