//! Keeps the dynamic BVH shallow and tight as it changes.

use super::{DynamicBvh, NONE, Node};
use crate::geometry::DAabb;
use glam::DVec3;

/// Half the surface area, which is what the chance of meeting a box goes with. The edges count for a little, so that
/// flat boxes and points are still told apart.
#[inline]
fn cost(bounds: DAabb) -> f64 {
    let size = bounds.size();
    size.x * size.y + size.y * size.z + size.z * size.x + 1e-3 * size.length_squared()
}

impl<T> DynamicBvh<T> {
    /// Pairs a loose leaf with the leaf that it enlarges least.
    pub(super) fn attach(&mut self, leaf: u32) {
        let bounds = self.nodes[leaf as usize].bounds;
        let mut sibling = self.root;
        if sibling == NONE {
            return self.replace_child(NONE, NONE, leaf);
        }
        while self.nodes[sibling as usize].height > 0 {
            let children = self.nodes[sibling as usize].children;
            let [a, b] = children
                .map(|child| self.nodes[child as usize].bounds)
                .map(|old| cost(old.union(bounds)) - 0.9 * cost(old));
            sibling = children[usize::from(b < a)];
        }
        let above = self.nodes[sibling as usize].parent;
        let pair = self.allocate(Node { bounds, children: [sibling, leaf], parent: above, height: 1 });
        self.replace_child(above, sibling, pair);
        self.join(pair, [sibling, leaf]);
        self.mend(above);
    }

    /// Takes a leaf out of the tree, and lets its sibling stand in for their parent.
    pub(super) fn detach(&mut self, leaf: u32) {
        let pair = self.nodes[leaf as usize].parent;
        if pair == NONE {
            self.root = NONE;
            return;
        }
        let Node { children: [a, b], parent: above, .. } = self.nodes[pair as usize];
        self.replace_child(above, pair, if a == leaf { b } else { a });
        self.nodes[pair as usize].height = 0;
        self.spare_nodes.push(pair);
        self.mend(above);
    }

    fn replace_child(&mut self, parent: u32, old: u32, new: u32) {
        self.nodes[new as usize].parent = parent;
        match self.nodes.get_mut(parent as usize) {
            Some(Node { children, .. }) => children[usize::from(children[1] == old)] = new,
            None => self.root = new,
        }
    }

    /// Gives a node its children, and the box and height that follow.
    fn join(&mut self, node: u32, children: [u32; 2]) {
        children.iter().for_each(|&child| self.nodes[child as usize].parent = node);
        let [a, b] = children.map(|child| self.nodes[child as usize]);
        let node = &mut self.nodes[node as usize];
        (node.children, node.bounds, node.height) = (children, a.bounds.union(b.bounds), 1 + a.height.max(b.height));
    }

    /// Restores balance and boxes from a node up to the root.
    fn mend(&mut self, mut node: u32) {
        while node != NONE {
            self.rotate(node);
            node = self.nodes[node as usize].parent;
        }
    }

    /// Swaps a child with a grandchild, if that restores balance, or keeps it and makes a tighter box.
    fn rotate(&mut self, node: u32) {
        let at = |index: u32| &self.nodes[index as usize];
        let [a, b] = at(node).children;
        let (low, tall) = if at(a).height <= at(b).height { (a, b) } else { (b, a) };
        let mut best = (at(tall).height > at(low).height + 1, cost(at(tall).bounds), None);
        if at(tall).height > 0 {
            let [c, d] = at(tall).children;
            for (raised, kept) in [(c, d), (d, c)] {
                let lopsided = at(low).height.abs_diff(at(kept).height) > 1
                    || (1 + at(low).height.max(at(kept).height)).abs_diff(at(raised).height) > 1;
                let option = (lopsided, cost(at(low).bounds.union(at(kept).bounds)), Some((raised, kept)));
                best = if (option.0, option.1) < (best.0, best.1) { option } else { best };
            }
        }
        if let Some((raised, kept)) = best.2 {
            self.join(tall, [low, kept]);
            self.join(node, [raised, tall]);
        } else {
            self.join(node, [a, b]);
        }
    }

    /// Recomputes the boxes under a node, and returns their summed cost.
    pub(super) fn refit(&mut self, node: u32) -> f64 {
        let Node { children: [a, b], height, .. } = self.nodes[node as usize];
        if height == 0 {
            return 0.0;
        }
        let below = self.refit(a) + self.refit(b);
        let bounds = self.nodes[a as usize].bounds.union(self.nodes[b as usize].bounds);
        self.nodes[node as usize].bounds = bounds;
        below + cost(bounds)
    }

    /// Builds the whole tree again, halving the items along their longest extent.
    pub(super) fn rebuild(&mut self) {
        let old = std::mem::take(&mut self.nodes);
        let live = self.slots.iter().filter(|slot| slot.value.is_some());
        let mut leaves: Vec<(DVec3, u32)> =
            live.map(|slot| (old[slot.leaf as usize].bounds.center(), slot.leaf)).collect();
        self.spare_nodes.clear();
        self.nodes.reserve(2 * leaves.len());
        let root = self.build(&mut leaves, &old);
        self.replace_child(NONE, NONE, root);
        self.built_cost = self.refit(root);
    }

    fn build(&mut self, leaves: &mut [(DVec3, u32)], old: &[Node]) -> u32 {
        let node = self.allocate(old[leaves[0].1 as usize]);
        if let [(_, leaf)] = *leaves {
            self.slots[old[leaf as usize].children[0] as usize].leaf = node;
            return node;
        }
        let (axis, middle) = (DAabb::of(leaves.iter().map(|leaf| leaf.0)).size().max_position(), leaves.len() / 2);
        leaves.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]));
        let (low, high) = leaves.split_at_mut(middle);
        let children = [self.build(low, old), self.build(high, old)];
        self.join(node, children);
        node
    }
}
