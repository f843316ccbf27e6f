//! The tips that travel along laid stems and put out their side branches, and the moment at which each point is passed.

use super::guides::Run;
use super::rules::Rules;
use super::timing_wheel::TimingWheel;
use super::tip::Tip;
use crate::frost::{Frost, count_at};

pub(in crate::frost) struct Leads {
    /// The last starts next.
    waiting: Vec<Run>,
    going: Vec<(Run, Tip)>,
    /// By laid point: how many other points had grown when it was passed.
    passed: Vec<f32>,
    /// The laid points that have been passed.
    passed_count: usize,
}

impl Leads {
    pub fn new(mut runs: Vec<Run>, laid: usize) -> Self {
        runs.sort_by(|a, b| b.birth.total_cmp(&a.birth).then(b.branch.cmp(&a.branch)));
        Self { waiting: runs, going: Vec::new(), passed: vec![0.0; laid], passed_count: 0 }
    }

    pub fn is_going(&self) -> bool {
        !self.going.is_empty()
    }

    /// Starts the next without waiting for its moment. Returns whether there was one.
    pub fn hurry(&mut self, frost: &Frost, rules: &Rules) -> bool {
        let Some(run) = self.waiting.pop() else { return false };
        let tip = Tip::leading(&run, frost, rules);
        self.going.push((run, tip));
        true
    }

    /// Starts those whose moment has come, and moves each on by a step.
    pub fn tick(&mut self, frost: &mut Frost, rules: &Rules, wheel: &mut TimingWheel) {
        let grown = frost.nodes.len() - self.passed.len();
        while self.waiting.last().is_some_and(|run| count_at(run.birth, frost.full_count) <= grown + self.passed_count)
        {
            self.hurry(frost, rules);
        }
        for (run, tip) in &mut self.going {
            let node = run.first + u32::from(tip.steps);
            self.passed[node as usize] = grown as f32;
            self.passed_count += 1;
            tip.follow(node, frost);
            frost.branches[run.branch as usize].length =
                if tip.steps < run.steps { run.planned() as u16 } else { run.steps };
            if tip.steps < run.steps {
                let parent = *tip;
                tip.sprout(run.planned(), 1.0, run.may_fork, rules, |child| {
                    let child = child.attached_to(&parent);
                    wheel.add(if run.plan.is_some() { child } else { child.masked(rules) })
                });
            }
        }
        self.going.retain(|(run, tip)| tip.steps < run.steps);
    }

    /// By point of the finished frost: a time that puts it in the order in which it grew. Empty if that is its own order.
    pub fn times(&self, count: usize) -> Vec<f32> {
        let mut times = self.passed.clone();
        if !times.is_empty() {
            times.extend((0..count - times.len()).map(|index| index as f32));
        }
        times
    }
}
