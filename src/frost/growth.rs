//! The growth loop, for one step length.
//!
//! Time runs in ticks. The tips that are due propose their steps in parallel, against the frost as it stood. The
//! proposals are then accepted in a fixed order, each checked against those accepted before it in the same tick.

use super::crowd::{Claim, Crowd};
use super::nuclei::Nuclei;
use super::rules::Rules;
use super::tip::{LONGEST_WAIT, Tip};
use super::walk::{Landing, Walker};
use super::{Branch, Frost, NONE, Node, Paint, Stop};
use crate::{Mesh, Result};
use glam::Vec3;
use rayon::prelude::*;
use std::ops::ControlFlow::Break;

const CALENDAR: usize = (2.0 * LONGEST_WAIT) as usize + 2;
/// Fewer tips than this are not worth handing to another thread.
const BATCH: usize = 48;
/// A tip looks for sleeping nuclei on every step whose number divides by this.
const WAKE_EVERY: u16 = 3;

struct Proposal {
    landing: Landing,
    claim: Claim,
    limit: f32,
    slowness: f32,
    wakes: Option<u32>,
}

pub(super) struct Growth<'a> {
    rules: &'a Rules<'a>,
    walker: Walker<'a>,
    nuclei: Nuclei<'a>,
    paint: Option<Paint<'a>>,
    frost: Frost,
    crowd: Crowd,
    /// The points of the current tick alone.
    fresh: Crowd,
    /// The waiting tips, by tick.
    calendar: Vec<Vec<Tip>>,
    tick: usize,
    tips: usize,
    stems: usize,
}

impl<'a> Growth<'a> {
    pub fn new(mesh: &'a Mesh, rules: &'a Rules<'a>, expected: usize) -> Self {
        let surface = &*mesh.0;
        let nuclei = Nuclei::scatter(surface, rules);
        let scattered = nuclei.all[..nuclei.scattered].iter().map(|nucleus| nucleus.position).collect();
        Self {
            rules,
            walker: Walker::new(surface, rules.step, rules.settings.sides),
            nuclei,
            paint: rules.settings.paint(surface),
            frost: Frost {
                mesh: mesh.clone(),
                settings: rules.settings.clone(),
                scattered,
                nodes: Vec::new(),
                branches: Vec::new(),
                step: rules.step,
                full_count: expected,
            },
            crowd: Crowd::new(surface.bounds(), rules),
            fresh: Crowd::new(surface.bounds(), rules),
            calendar: vec![Vec::new(); CALENDAR],
            tick: 0,
            tips: 0,
            stems: 0,
        }
    }

    /// Grows until nothing can, or until there are `most` points. `report` sees the frost after every tick.
    pub fn run(mut self, most: usize, mut report: impl FnMut(&Frost) -> Result<()>) -> Result<Frost> {
        let (scattered, all) = (self.nuclei.scattered as u32, self.nuclei.all.len() as u32);
        // Where the user has said that growth begins, it begins nowhere else.
        let first = if all > scattered {
            scattered..all
        } else {
            0..((scattered as f32 * self.rules.settings.awake).round() as u32).max(1).min(all)
        };
        first.for_each(|nucleus| self.wake(nucleus, 0.0));
        let mut proposals = Vec::new();
        while self.frost.nodes.len() < most && self.keep_going() {
            self.tick += 1;
            let due = std::mem::take(&mut self.calendar[self.tick % CALENDAR]);
            due.par_iter().with_min_len(BATCH).map(|tip| self.propose(tip)).collect_into_vec(&mut proposals);
            self.fresh.clear();
            for (tip, proposal) in due.into_iter().zip(proposals.drain(..)) {
                self.tips -= 1;
                self.stems -= usize::from(tip.level == 0);
                match proposal {
                    Ok(proposal) => self.accept(tip, proposal),
                    Err(why) => self.end(&tip, why),
                }
            }
            report(&self.frost)?;
        }
        self.frost.full_count = self.frost.nodes.len();
        Ok(self.frost)
    }

    /// When the last stem has stopped, starts more. Returns whether anything is left to grow.
    fn keep_going(&mut self) -> bool {
        while self.stems == 0 {
            if let Some(sleeper) = self.nuclei.next_asleep() {
                self.wake(sleeper, 0.0);
            } else if self.tips > 0 && self.nuclei.filling_ends() {
                // What is bare at the finest size is known only when everything has stopped.
                break;
            } else if let Some(added) = self.nuclei.fill(&self.crowd, &self.frost.nodes) {
                for nucleus in added {
                    let new = self.nuclei.all[nucleus as usize];
                    self.wake(nucleus, new.random.clone().unit() * (2.0 * new.reach).min(LONGEST_WAIT));
                }
            } else {
                break;
            }
        }
        self.tips > 0
    }

    fn wake(&mut self, index: u32, delay: f32) {
        if self.nuclei.wake(index) {
            let nucleus = self.nuclei.all[index as usize];
            let Some(slowness) = self.slowness(nucleus.position, nucleus.normal) else { return };
            for mut arm in Tip::arms(&nucleus, index, self.rules) {
                arm.wait += delay;
                self.schedule(arm, slowness);
            }
        }
    }

    #[inline]
    fn schedule(&mut self, mut tip: Tip, slowness: f32) {
        tip.wait = (tip.wait * slowness).min(2.0 * LONGEST_WAIT);
        self.tips += 1;
        self.stems += usize::from(tip.level == 0);
        self.calendar[(self.tick + tip.wait as usize) % CALENDAR].push(tip);
    }

    #[inline]
    fn slowness(&self, point: Vec3, normal: Vec3) -> Option<f32> {
        self.paint.as_ref().map_or(Some(1.0), |paint| paint.slowness(point, normal))
    }

    #[inline]
    fn propose(&self, tip: &Tip) -> std::result::Result<Proposal, Stop> {
        let (rules, frost) = (self.rules, &self.frost);
        let limit = tip.limit(&frost.branches, rules);
        if f32::from(tip.steps) + 1.0 > limit {
            return Err(Stop::FullLength);
        }
        let landing = self.walker.step(&tip.circle(rules), tip.face).ok_or(Stop::NoSurface)?;
        let claim = tip.claim(&landing, landing.face.normal(&frost.mesh.0));
        if let Break(why) = self.crowd.check(&claim, &frost.nodes, rules) {
            return Err(why);
        }
        let slowness = self.slowness(landing.point, claim.normal).ok_or(Stop::Painted)?;
        let looks = tip.level <= 1 && tip.steps.is_multiple_of(WAKE_EVERY);
        let wakes = if looks { self.nuclei.woken_by(landing.point, claim.normal) } else { None };
        Ok(Proposal { landing, claim, limit, slowness, wakes })
    }

    #[inline]
    fn accept(&mut self, mut tip: Tip, Proposal { landing, mut claim, limit, slowness, wakes }: Proposal) {
        let rules = self.rules;
        let nucleus = tip.is_on_nucleus().then_some(tip.node as usize);
        if let Some(nucleus) = nucleus {
            claim.from = self.nuclei.all[nucleus].node;
        }
        if let Break(why) = self.fresh.check(&claim, &self.frost.nodes, rules) {
            return self.end(&tip, why);
        }
        if tip.branch == NONE {
            tip.branch = self.frost.branches.len() as u32;
            self.frost.branches.push(Branch {
                length: 0,
                level: tip.level,
                stop: Stop::Growing,
                frond: tip.frond,
                ended_at: 0,
                heading: [0; 3],
            });
        }
        self.frost.branches[tip.branch as usize].length = limit as u16;
        if let Some(nucleus) = nucleus.filter(|_| claim.from == NONE) {
            claim.from = self.add(&tip, NONE, self.nuclei.all[nucleus].normal);
            self.nuclei.all[nucleus].node = claim.from;
        }
        let wait = tip.advance(&landing, claim.normal, rules);
        tip.node = self.add(&tip, claim.from, claim.normal);
        if landing.last {
            return self.end(&tip, Stop::NoSurface);
        }
        tip.sprout(limit, wait, rules, |child| self.schedule(child, slowness));
        self.schedule(tip, slowness);
        if let Some(sleeper) = wakes {
            self.wake(sleeper, 0.0);
        }
    }

    /// Adds the point where the tip stands.
    #[inline]
    fn add(&mut self, tip: &Tip, parent: u32, normal: Vec3) -> u32 {
        let (index, normal) = (self.frost.nodes.len() as u32, (normal * 127.0).to_array().map(|part| part as i8));
        self.frost.nodes.push(Node {
            position: tip.position,
            parent,
            branch: tip.branch,
            face: tip.face,
            normal,
            along: tip.steps,
        });
        self.crowd.add(tip.position, index, tip.frond);
        self.fresh.add(tip.position, index, tip.frond);
        index
    }

    #[inline]
    fn end(&mut self, tip: &Tip, why: Stop) {
        if let Some(branch) = self.frost.branches.get_mut(tip.branch as usize) {
            (branch.length, branch.stop, branch.ended_at) = (tip.steps, why, self.frost.nodes.len() as u32);
            branch.heading = (tip.heading * 32767.0).to_array().map(|part| part as i16);
        }
    }
}
