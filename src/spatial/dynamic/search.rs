//! Overlap searches in the dynamic BVH.

use super::{DynamicBvh, Handle, Node};
use crate::base::simd::{F64x2, Vector};
use crate::geometry::DAabb;
use fearless_simd::prelude::*;
use glam::DVec3;
use std::ops::ControlFlow::{self, Continue};

/// How many pairs of nodes are opened in a row. They do not depend on each other, so their loads overlap.
const BATCH: usize = 64;

impl<T> DynamicBvh<T> {
    /// Calls `visit` with each item whose box meets `region`, until it breaks.
    pub fn query<B>(&self, region: DAabb, mut visit: impl FnMut(Handle, &T) -> ControlFlow<B>) -> ControlFlow<B> {
        self.nodes.get(self.root as usize).map_or(Continue(()), |root| self.search(root, &region, &mut visit))
    }

    /// Calls `visit` once for each pair of items whose boxes meet.
    pub fn pairs(&self, mut visit: impl FnMut([(Handle, &T); 2])) {
        // Two items part ways at one inner node, so every pair is found under the children of exactly one.
        let (mut waiting, mut next) = (Vec::new(), [[0; 2]; 4 * BATCH]);
        let mut inner = self.nodes.iter().filter(|node| !node.is_leaf());
        loop {
            for node in inner.by_ref().take(BATCH.saturating_sub(waiting.len())) {
                waiting.push(node.children);
                let [a, b] = self.children(node);
                waiting.truncate(waiting.len() - usize::from(!meet(&a.bounds, &b.bounds)));
            }
            if waiting.is_empty() && inner.size_hint().1 == Some(0) {
                return;
            }
            let mut count = 0;
            for pair in waiting.drain(waiting.len().saturating_sub(BATCH)..) {
                let [a, b] = pair.map(|node| &self.nodes[node as usize]);
                if a.height | b.height == 0 {
                    self.item(a.children[0]).zip(self.item(b.children[0])).into_iter().for_each(|(a, b)| visit([a, b]));
                } else {
                    count += self.open(pair, &mut next[count..count + 4]);
                }
            }
            waiting.extend_from_slice(&next[..count]);
        }
    }

    /// The boxes of the nodes `level` steps below the root, and of leaves above that.
    pub fn level(&self, level: usize) -> Vec<DAabb> {
        let top: Vec<&Node> = self.nodes.get(self.root as usize).into_iter().collect();
        let below = |node| if Node::is_leaf(node) { vec![node] } else { self.children(node).to_vec() };
        (0..level.min(self.depth()))
            .fold(top, |nodes, _| nodes.into_iter().flat_map(below).collect())
            .iter()
            .map(|node| node.bounds)
            .collect()
    }

    #[inline]
    fn children(&self, node: &Node) -> [&Node; 2] {
        node.children.map(|child| &self.nodes[child as usize])
    }

    fn search<B>(
        &self,
        node: &Node,
        region: &DAabb,
        visit: &mut impl FnMut(Handle, &T) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        if !node.bounds.meets(*region) {
            Continue(())
        } else if node.is_leaf() {
            self.item(node.children[0]).map_or(Continue(()), |(handle, value)| visit(handle, value))
        } else {
            self.children(node).into_iter().try_for_each(|child| self.search(child, region, visit))
        }
    }

    /// Adds to `next` the pairs under two nodes whose boxes meet, and returns how many. Whether a pair is kept is
    /// too hard to predict to branch on, so each is written and only those that meet are counted.
    #[inline(always)]
    fn open(&self, pair: [u32; 2], next: &mut [[u32; 2]]) -> usize {
        let nodes = pair.map(|node| &self.nodes[node as usize]);
        // A leaf stands in for both of its own children, and the second does not count.
        let [ours, theirs] =
            [0, 1].map(|side| if nodes[side].is_leaf() { [pair[side]; 2] } else { nodes[side].children });
        let [our_boxes, their_boxes] = [ours, theirs].map(|two| two.map(|node| &self.nodes[node as usize].bounds));
        let mut count = 0;
        for (i, j) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let repeats = ((i == 1) & nodes[0].is_leaf()) | ((j == 1) & nodes[1].is_leaf());
            next[count] = [ours[i], theirs[j]];
            count += usize::from(meet(our_boxes[i], their_boxes[j]) & !repeats);
        }
        count
    }
}

/// [`DAabb::meets`] without a branch.
#[inline(always)]
fn meet(a: &DAabb, b: &DAabb) -> bool {
    let flat = |point: DVec3| F64x2::of([point.x, point.y]);
    let level = flat(a.min).simd_le(flat(b.max)) & flat(b.min).simd_le(flat(a.max));
    (level & F64x2::of([a.min.z, b.min.z]).simd_le([b.max.z, a.max.z])).all_true()
}

impl Node {
    #[inline]
    fn is_leaf(&self) -> bool {
        self.height == 0
    }
}
