//! Puts grown frost into another order: that of a front, of `when` masks, or of the moments at which laid stems were passed.
//!
//! A point's birth follows from its place in the order, so this is all that re-timing takes. No child comes before its parent.

use super::front::Front;
use super::rules::Rules;
use crate::base::noise::noise;
use crate::base::random::Random;
use crate::frost::direct::mask::Controls;
use crate::frost::{Frost, NONE, Node};
use rayon::prelude::*;

/// The front runs ahead or lags in tongues: their width, and how far they reach, as shares of a frond.
const TONGUE_WIDTH: f32 = 0.55;
const TONGUE_LENGTH: f32 = 0.3;
/// Each stem is up to this share of a frond ahead of the front.
const STEM_LEAD: f32 = 0.16;
/// The least that the front moves, in steps, while a stem or a side branch takes one. Side branches trail, so fronds are pointed.
const STEM_PACE: f32 = 0.45;
const BRANCH_PACE: f32 = 1.5;
/// Under a `when` mask, the order that there was still counts for this much, so that frost on an even grey grows as it would.
const OWN_ORDER: f32 = 0.12;
/// Under a `when` mask, the least that the grey must rise for a branch to cross the whole model.
const MASK_PACE: f32 = 0.2;

/// `times` is empty, or has the order in which the points grew.
pub(super) fn retime(frost: &mut Frost, times: Vec<f32>, front: Option<&Front>, rules: &Rules) {
    if !times.is_empty() {
        reorder(frost, times, |_| 0.0);
    }
    if let Some(front) = front {
        let frond = rules.frond * rules.step;
        let arrival = |node: &Node| {
            let distance = front.distance(node.position);
            let tongue = 2.0
                * TONGUE_LENGTH
                * (noise(node.position / (TONGUE_WIDTH * frond) + 0.37, !rules.settings.seed) - 0.5);
            let lead = STEM_LEAD * Random::new(0, frost.branches[node.branch as usize].frond.0.into()).unit();
            // It starts sharp, and grows ragged.
            distance + (tongue - lead) * frond.min(2.0 * distance)
        };
        let times = frost.nodes.par_iter().map(arrival).collect();
        reorder(frost, times, |level| rules.step * if level == 0 { STEM_PACE } else { BRANCH_PACE });
    }
    if rules.masks.has(Controls::When) {
        let count = frost.nodes.len() as f32;
        let time = |(index, node): (usize, &Node)| {
            rules.masks.time(Controls::When, node.position, node.face) + OWN_ORDER * index as f32 / count
        };
        let times = frost.nodes.par_iter().enumerate().map(time).collect();
        let pace = MASK_PACE * rules.step / rules.area.sqrt();
        reorder(frost, times, |level| if level == 0 { pace } else { pace * BRANCH_PACE / STEM_PACE });
    }
}

/// `pace` is the least time that a step takes, by its branch's level.
fn reorder(frost: &mut Frost, mut times: Vec<f32>, pace: impl Fn(u8) -> f32) {
    let nodes = &frost.nodes;
    // A nucleus is born together with its first segment.
    let mut first_child = vec![f32::MAX; nodes.len()];
    for (index, node) in nodes.iter().enumerate().filter(|(_, node)| node.parent != NONE) {
        let parent = node.parent as usize;
        times[index] = times[index].max(times[parent] + pace(frost.branches[node.branch as usize].level));
        first_child[parent] = first_child[parent].min(times[index]);
    }
    for index in (0..nodes.len()).filter(|&index| nodes[index].parent == NONE) {
        times[index] = first_child[index];
    }
    let mut order: Vec<u32> = (0..nodes.len() as u32).collect();
    order.par_sort_by(|&a, &b| times[a as usize].total_cmp(&times[b as usize]));

    let mut new_point = vec![NONE; nodes.len()];
    let mut new_branch = vec![NONE; frost.branches.len()];
    let mut sorted: Vec<Node> = Vec::with_capacity(nodes.len());
    let mut branches = Vec::with_capacity(frost.branches.len());
    for old in order {
        let mut node = nodes[old as usize];
        new_point[old as usize] = sorted.len() as u32;
        if node.parent == NONE {
            node.branch = NONE;
        } else {
            if node.along == 1 {
                new_branch[node.branch as usize] = branches.len() as u32;
                branches.push(frost.branches[node.branch as usize]);
            }
            node.parent = new_point[node.parent as usize];
            node.branch = new_branch[node.branch as usize];
            branches[node.branch as usize].ended_at = sorted.len() as u32 + 1;
            let parent = &mut sorted[node.parent as usize];
            parent.branch = parent.branch.min(node.branch);
        }
        sorted.push(node);
    }
    frost.nodes = sorted;
    frost.branches = branches;
}
