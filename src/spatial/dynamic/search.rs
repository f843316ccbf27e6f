//! Overlap searches in the dynamic BVH.

use super::{DynamicBvh, Handle, Node};
use crate::geometry::DAabb;
use std::ops::ControlFlow::{self, Continue};

impl<T> DynamicBvh<T> {
    /// Calls `visit` with each item whose box meets `region`, until it breaks.
    pub fn query<B>(&self, region: DAabb, mut visit: impl FnMut(Handle, &T) -> ControlFlow<B>) -> ControlFlow<B> {
        self.nodes.get(self.root as usize).map_or(Continue(()), |root| self.search(root, &region, &mut visit))
    }

    /// Calls `visit` once for each pair of items whose boxes meet.
    pub fn pairs(&self, mut visit: impl FnMut([(Handle, &T); 2])) {
        let mut found = |a: &Node, b: &Node| {
            self.item(a.children[0]).zip(self.item(b.children[0])).into_iter().for_each(|(a, b)| visit([a, b]));
        };
        self.nodes.get(self.root as usize).into_iter().for_each(|root| self.pairs_within(root, &mut found));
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

    fn pairs_within(&self, node: &Node, found: &mut impl FnMut(&Node, &Node)) {
        if !node.is_leaf() {
            let [a, b] = self.children(node);
            self.pairs_within(a, found);
            self.pairs_within(b, found);
            if a.bounds.meets(b.bounds) {
                self.pairs_between(a, b, found);
            }
        }
    }

    /// For two nodes whose boxes meet.
    fn pairs_between(&self, a: &Node, b: &Node, found: &mut impl FnMut(&Node, &Node)) {
        let mut try_pair = |a: &Node, b: &Node| {
            if a.bounds.meets(b.bounds) {
                self.pairs_between(a, b, found);
            }
        };
        match (a.is_leaf(), b.is_leaf()) {
            (true, true) => found(a, b),
            (true, false) => self.children(b).into_iter().for_each(|b| try_pair(a, b)),
            (false, true) => self.children(a).into_iter().for_each(|a| try_pair(a, b)),
            (false, false) => {
                let ([p, q], [r, s]) = (self.children(a), self.children(b));
                [(p, r), (p, s), (q, r), (q, s)].into_iter().for_each(|(a, b)| try_pair(a, b));
            }
        }
    }
}

impl Node {
    #[inline]
    fn is_leaf(&self) -> bool {
        self.height == 0
    }
}
