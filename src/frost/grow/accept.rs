//! The second half of a tick: moves become points of the frost in a fixed order, each checked against those before it.

use super::nuclei::Nucleus;
use super::propose::{Batch, Move};
use super::proximity::{Claim, Fresh, Occupant};
use super::rules::Rules;
use super::timing_wheel::{Page, TimingWheel};
use super::tip::Tip;
use crate::frost::{Branch, NONE, Node, Stop};
use glam::Vec3;
use std::collections::HashMap;
use std::ops::ControlFlow::Break;

/// What a tick changes in the things that proposals read. It is held back until all have been made.
#[derive(Default)]
pub(super) struct Changes {
    /// Each branch's number, and its new state.
    branches: Vec<(u32, Branch)>,
    /// By nucleus: its new point.
    roots: HashMap<u32, u32>,
    /// The sleeping nuclei that frost has come near.
    pub woken: Vec<u32>,
}

impl Changes {
    pub fn apply(&mut self, branches: &mut Vec<Branch>, nuclei: &mut [Nucleus]) {
        for (number, branch) in self.branches.drain(..) {
            match branches.get_mut(number as usize) {
                Some(known) => *known = branch,
                None => branches.push(branch),
            }
        }
        for (nucleus, node) in self.roots.drain() {
            nuclei[nucleus as usize].node = node;
        }
    }
}

pub(super) struct Acceptor<'a> {
    pub rules: &'a Rules<'a>,
    pub nuclei: &'a [Nucleus],
    pub branch_count: u32,
    pub nodes: &'a mut Vec<Node>,
    pub planned: &'a mut HashMap<[u32; 3], u16>,
    pub fresh: &'a mut Fresh,
    pub wheel: &'a mut TimingWheel,
    pub changes: &'a mut Changes,
}

impl Acceptor<'_> {
    /// Also books the next step of each tip that moves, and the first of its sprouts.
    pub fn accept(&mut self, mut tips: Page, batch: &Batch) {
        for &(index, why) in &batch.stopped {
            let tip = &tips[index as usize];
            self.end(tip, tip.steps, tip.heading, why);
        }
        let mut first_sprout = 0;
        for made in &batch.moves {
            let tip = &mut tips[made.tip as usize];
            let sprouts = &batch.sprouts[first_sprout..][..made.sprouts.into()];
            first_sprout += sprouts.len();
            // Another arm of its nucleus may have been accepted in this tick.
            let claim = Claim { is_first: made.claim.is_first && self.root(tip.node) == NONE, ..made.claim };
            if let Break(why) = self.fresh.check(&claim) {
                self.end(tip, tip.steps - 1, claim.ends[1] - claim.ends[0], why);
                continue;
            }
            self.extend(tip, made);
            if made.wakes != NONE {
                self.changes.woken.push(made.wakes);
            }
            if made.then != Stop::Growing {
                self.end(tip, tip.steps, tip.heading, made.then);
                continue;
            }
            self.record(tip, made.limit, Stop::Growing, 0, [0; 3]);
            for sprout in sprouts {
                self.wheel.add(sprout.attached_to(tip));
            }
            self.wheel.add(*tip);
        }
        self.wheel.recycle(tips);
    }

    /// The point of a nucleus, or `NONE`.
    fn root(&self, nucleus: u32) -> u32 {
        self.changes.roots.get(&nucleus).copied().unwrap_or(self.nuclei[nucleus as usize].node)
    }

    /// Adds a tip's new point. Its first also starts its branch, and may be the first of its nucleus.
    #[inline]
    fn extend(&mut self, tip: &mut Tip, made: &Move) {
        let nucleus = tip.is_on_nucleus().then_some(tip.node);
        if tip.branch == NONE {
            tip.branch = self.branch_count;
            self.branch_count += 1;
            if tip.level == 0 {
                self.planned.insert(tip.position.to_array().map(f32::to_bits), made.limit);
            }
        }
        if let Some(nucleus) = nucleus {
            tip.node = self.root(nucleus);
            if tip.node == NONE {
                let Nucleus { position, face, normal, .. } = self.nuclei[nucleus as usize];
                tip.node = self.add(Node::new(position, NONE, tip.branch, face, normal, 0), &made.claim);
                self.changes.roots.insert(nucleus, tip.node);
            }
        }
        let node = Node::new(tip.position, tip.node, tip.branch, tip.face, made.claim.normal, tip.steps);
        tip.node = self.add(node, &made.claim);
    }

    #[inline(always)]
    fn add(&mut self, node: Node, claim: &Claim) -> u32 {
        self.fresh.add(node.position, Occupant::new(&node, claim.ends[0], claim.frond, self.rules.step));
        self.nodes.push(node);
        self.nodes.len() as u32 - 1
    }

    #[inline]
    fn end(&mut self, tip: &Tip, steps: u16, heading: Vec3, why: Stop) {
        if tip.branch != NONE {
            let heading = (heading * (32767.0 / heading.abs().max_element())).to_array().map(|part| part as i16);
            self.record(tip, steps, why, self.nodes.len() as u32, heading);
        }
    }

    #[inline]
    fn record(&mut self, tip: &Tip, length: u16, stop: Stop, ended_at: u32, heading: [i16; 3]) {
        let branch = Branch { length, level: tip.level, stop, frond: tip.frond, ended_at, heading };
        self.changes.branches.push((tip.branch, branch));
    }
}
