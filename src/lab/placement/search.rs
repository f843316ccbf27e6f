//! Monte Carlo tree search over the objects' poses.
//!
//! An iteration selects a path by UCT, expands it with a new pose, rolls out the objects that follow, and credits the
//! result to the path. Objects are settled one at a time, each after its share of iterations and only once the best
//! plan places everything in sight, so a choice that a later object suffers from is undone. Rollouts look a fixed
//! number of objects ahead, which keeps the cost in proportion to their number.

use super::arrangement::Arrangement;
use super::footprint::Pose;
use super::order::order;
use super::rule::Rule;
use super::tree::{Choice, Node};
use super::walkway::Walkway;
use super::{Layout, Room, Stats};
use crate::base::random::Random;
use crate::{Error, Progress, Result};
use std::sync::Arc;
use std::time::Instant;

/// The valid candidates compared for each object of a rollout, and the most that are drawn to find them.
const SAMPLES: [usize; 2] = [4, 60];
/// The share of a rollout's objects that also try their pose from the best plan so far.
const LOYALTY: f32 = 0.85;
/// While the best plan leaves an object out, the budget stretches to this many times its size. That halves with each
/// object that it has not helped, since the room is then likely to be full.
const PATIENCE: usize = 12;
/// How often the search starts again, with the objects that it left out first.
const ROUNDS: usize = 4;
/// What placing an object is worth, beside a score of at most 1.
const PLACED: f64 = 4.0;

/// How to search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// Monte Carlo tree search.
    #[default]
    TreeSearch,
    /// One object after another, each at the best of this many candidates, with no going back. For comparison.
    Greedy(usize),
}

/// The settings of a search. The same room and options always give the same layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// Another seed gives another layout.
    pub seed: u64,
    /// Iterations for each object. By default from 300 in a small room down to 24 with 250 objects or more.
    pub iterations: Option<usize>,
    /// The way of searching.
    pub method: Method,
}

impl Default for Options {
    fn default() -> Self {
        Self { seed: 1, iterations: None, method: Method::default() }
    }
}

impl Room {
    /// Finds a layout that keeps every rule. Objects that cannot fit are listed in it, with the reason.
    pub fn place(&self, options: &Options, progress: &Progress) -> Result<Layout> {
        let (start, mut search) = (Instant::now(), Search::new(Arc::new(self.clone()), *options)?);
        progress.begin("Placing")?;
        while search.step()? {
            progress.report(search.fraction())?;
        }
        let mut layout = search.layout();
        layout.stats.seconds = start.elapsed().as_secs_f64();
        Ok(layout)
    }
}

pub(crate) struct Search {
    options: Options,
    state: Arrangement,
    order: Vec<usize>,
    /// By object: its choice, where settled, and otherwise in the best plan so far.
    plan: Vec<Choice>,
    /// The reward of that plan for the objects in sight.
    reward: f64,
    /// How many of `order` are settled.
    settled: usize,
    root: Node,
    /// Iterations spent on the object that is next to be settled.
    spent: usize,
    /// By object: whether to stop waiting for it to fit.
    is_given_up: Vec<bool>,
    /// How many were given up in this round for lack of room.
    letdowns: u32,
    /// By object: the last rule in the order of checking that a candidate broke, which is as near as any came.
    nearest_miss: Vec<Option<Rule>>,
    round: usize,
    best_round: Option<Vec<Choice>>,
    random: Random,
    stats: Stats,
    /// The candidates of the latest expansions: object, pose, and score if valid. Only kept if it is `Some`.
    pub trace: Option<Vec<(usize, Pose, Option<f64>)>>,
}

/// Poses, and how often the search has been through each.
type Visits = Vec<(Pose, u32)>;

fn reward(choices: impl Iterator<Item = Choice>) -> f64 {
    choices.flatten().map(|(_, score)| PLACED + score).sum()
}

impl Search {
    pub fn new(room: Arc<Room>, options: Options) -> Result<Self> {
        let shut = |door: usize| {
            Error::invalid(format!(
                "doors[{door}]: an agent of radius {} cannot reach this door, even in the empty room",
                room.agent.radius
            ))
        };
        let walkway = (!room.doors.is_empty()).then(|| Walkway::new(&room)).transpose().map_err(shut)?;
        let count = room.objects.len();
        Ok(Self {
            order: order(&room, &vec![false; count]),
            state: Arrangement::new(room, walkway),
            plan: vec![None; count],
            reward: -1.0,
            settled: 0,
            root: Node::default(),
            spent: 0,
            is_given_up: vec![false; count],
            letdowns: 0,
            nearest_miss: vec![None; count],
            round: 0,
            best_round: None,
            random: Random::new(options.seed, 0),
            stats: Stats { total_objects: count, ..Stats::default() },
            trace: None,
            options,
        })
    }

    /// Runs one iteration. Returns whether there is more to do.
    pub fn step(&mut self) -> Result<bool> {
        let Some(&next) = self.order.get(self.settled) else { return self.end_round() };
        if let Method::Greedy(samples) = self.options.method {
            let kept = self.state.placed.len();
            self.plan[next] = self.sample(next, [samples; 2], None);
            self.state.truncate(kept);
            self.stats.iterations += 1;
            self.settle();
            return Ok(true);
        }
        self.iterate();
        let budget = self.options.iterations.unwrap_or((6000 / self.order.len()).clamp(24, 300)).max(1);
        let missing: Vec<usize> = self
            .in_sight()
            .iter()
            .copied()
            .filter(|&index| self.plan[index].is_none() && !self.is_given_up[index])
            .collect();
        let patience = if missing.is_empty() { 1 } else { PATIENCE >> self.letdowns.min(PATIENCE.ilog2()) };
        if self.spent >= budget * patience {
            for index in missing {
                self.is_given_up[index] = true;
                // What fits nowhere, even alone, says nothing of how full the room is.
                self.letdowns += u32::from(self.nearest_miss[index] >= Some(Rule::Overlap));
            }
            self.settle();
        }
        Ok(true)
    }

    fn in_sight(&self) -> &[usize] {
        let horizon = if self.order.len() <= 24 {
            24
        } else if self.order.len() <= 80 {
            14
        } else {
            6
        };
        &self.order[self.settled..(self.settled + horizon).min(self.order.len())]
    }

    fn iterate(&mut self) {
        let (objects, kept) = (self.in_sight().to_vec(), self.state.placed.len());
        let (mut root, mut path, mut choices) = (std::mem::take(&mut self.root), Vec::new(), Vec::new());
        let (mut node, trace) = (&mut root, self.trace.take());
        // Selection.
        while choices.len() < objects.len() && !node.wants_child() {
            path.push(node.select());
            node = &mut node.children[path[path.len() - 1]];
            choices.push(node.choice.filter(|&(pose, _)| self.state.push(objects[choices.len()], pose).is_ok()));
        }
        // Expansion. The best plan's own pose is the first child, so that the tree can go on refining it.
        if let Some(&index) = objects.get(choices.len()) {
            self.trace = trace;
            let choice = self.sample(index, SAMPLES, self.plan[index].filter(|_| node.children.is_empty()));
            path.push(node.children.iter().position(|child| child.choice == choice).unwrap_or(node.children.len()));
            node.children.extend((path[path.len() - 1] == node.children.len()).then(|| Node::new(choice)));
            choices.push(choice);
        } else {
            self.trace = trace;
        }
        // Rollout.
        let trace = self.trace.take();
        for &index in &objects[choices.len()..] {
            let favourite = self.plan[index].filter(|_| self.random.unit() < LOYALTY);
            choices.push(self.sample(index, SAMPLES, favourite));
        }
        let result = reward(choices.iter().copied());
        root.credit(&path, result);
        if result > self.reward {
            self.reward = result;
            objects.into_iter().zip(choices).for_each(|(index, choice)| self.plan[index] = choice);
        }
        self.state.truncate(kept);
        (self.root, self.trace, self.spent) = (root, trace, self.spent + 1);
        self.stats.iterations += 1;
    }

    /// Draws candidates until `wanted` keep the rules or `most` are drawn, and places the best that can be walked to.
    fn sample(&mut self, index: usize, [wanted, most]: [usize; 2], mut favourite: Choice) -> Choice {
        let most = if self.state.room.objects[index].pinned.is_some() {
            1
        } else if self.is_given_up[index] {
            most.min(12)
        } else {
            most
        };
        let mut valid: Vec<(Pose, f64)> = Vec::new();
        for drawn in 1..=most {
            let pose = favourite.take().map(|(pose, _)| pose).or_else(|| self.state.propose(index, &mut self.random));
            let checked = pose
                .ok_or(Rule::Support)
                .and_then(|pose| self.state.check(index, pose).map(|()| (pose, self.state.score(index, pose))));
            self.stats.candidates += 1;
            self.trace
                .iter_mut()
                .zip(pose)
                .for_each(|(trace, pose)| trace.push((index, pose, checked.ok().map(|valid| valid.1))));
            match checked {
                Ok(candidate) => valid.push(candidate),
                Err(rule) => self.refused(index, rule),
            }
            if valid.len() >= wanted || drawn == most {
                valid.sort_by(|a, b| a.1.total_cmp(&b.1));
                while let Some((pose, score)) = valid.pop() {
                    match self.state.push(index, pose) {
                        Ok(()) => return Some((pose, score)),
                        Err(rule) => self.refused(index, rule),
                    }
                }
            }
        }
        None
    }

    fn refused(&mut self, index: usize, rule: Rule) {
        self.stats.collisions_resolved += usize::from(rule == Rule::Overlap);
        self.nearest_miss[index] = self.nearest_miss[index].max(Some(rule));
    }

    /// Fixes the next object where the best plan has it, and makes that choice the root.
    fn settle(&mut self) {
        let index = self.order[self.settled];
        self.plan[index] = self.plan[index].filter(|&(pose, _)| self.state.push(index, pose).is_ok());
        let children = std::mem::take(&mut self.root.children);
        self.root = children.into_iter().find(|child| child.choice == self.plan[index]).unwrap_or_default();
        let before = self.reward;
        (self.settled, self.spent) = (self.settled + 1, 0);
        self.reward = reward(self.in_sight().iter().map(|&index| self.plan[index]));
        // One object has left the sight of rollouts, and another may have come into it.
        let newcomer = self.in_sight().last().is_some_and(|&last| self.plan[last].is_none());
        self.root.shift(self.reward - before + if newcomer { PLACED } else { 0.0 });
    }

    /// Has the NavMesh confirm the layout, keeps the best so far, and starts another round if that may help.
    fn end_round(&mut self) -> Result<bool> {
        while !self.state.placed.is_empty() && !self.state.is_walkable()? {
            let last = self.state.placed[self.state.placed.len() - 1].0;
            (self.plan[last], self.nearest_miss[last]) = (None, Some(Rule::Doors));
            self.state.truncate(self.state.placed.len() - 1);
        }
        let total = |plan: &[Choice]| reward(plan.iter().copied());
        let missing: Vec<bool> = self
            .plan
            .iter()
            .zip(&self.nearest_miss)
            .map(|(choice, miss)| choice.is_none() && *miss >= Some(Rule::Near))
            .collect();
        let best =
            self.best_round.take().filter(|best| total(best) >= total(&self.plan)).unwrap_or_else(|| self.plan.clone());
        self.round += 1;
        let lacking = missing.iter().filter(|&&missing| missing).count();
        if lacking == 0 || lacking > 10 || self.round >= ROUNDS || self.options.method != Method::TreeSearch {
            self.plan = best;
            return Ok(false);
        }
        self.state.truncate(0);
        self.order = order(&self.state.room, &missing);
        self.is_given_up
            .iter_mut()
            .zip(&self.nearest_miss)
            .for_each(|(given_up, miss)| *given_up &= *miss < Some(Rule::Near));
        (self.best_round, self.plan, self.reward, self.settled) = (Some(best), vec![None; missing.len()], -1.0, 0);
        self.root = Node::default();
        self.letdowns = 0;
        Ok(true)
    }

    pub fn fraction(&self) -> f32 {
        self.settled as f32 / self.order.len().max(1) as f32
    }

    /// By object: its pose in the best plan so far.
    pub fn poses(&self) -> Vec<Option<Pose>> {
        self.plan.iter().map(|choice| choice.map(|(pose, _)| pose)).collect()
    }

    /// The object that is being decided, the visits to each pose tried for it, and the size of the tree.
    pub fn tree(&self) -> Option<(usize, Visits, usize)> {
        let visits = self.root.children.iter().filter_map(|child| Some((child.choice?.0, child.visits))).collect();
        Some((*self.order.get(self.settled)?, visits, self.root.size()))
    }

    pub fn layout(&self) -> Layout {
        let score = self.plan.iter().flatten().map(|(_, score)| score).sum::<f64>() / self.plan.len().max(1) as f64;
        Layout::new(&self.state.room, &self.poses(), &self.nearest_miss, Stats { score: score + 0.0, ..self.stats })
    }
}
