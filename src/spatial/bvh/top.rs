//! The top of the triangle BVH, by the surface area heuristic on bins (Wald, 2007). It is built with two children to a node, and those are
//! then gathered into the wide nodes of least total area (Ylitie, Karras and Laine, 2017).

use super::{FREE_DEPTH, Node, WIDTH};
use crate::geometry::Aabb;

const BINS: usize = 16;

/// A node, and its box.
type Item = (u32, Aabb);

/// A node of the narrow tree.
struct Fork {
    bounds: Aabb,
    below: Below,
    /// By the number of a parent's lanes that it may take, less one: the least area of the wide nodes that it then needs, and how many
    /// of the lanes go to its first half. With none, it takes one lane and is a node itself.
    plans: [(f32, usize); WIDTH],
}

enum Below {
    Node(u32),
    Halves(Box<[Fork; 2]>),
}

/// Adds nodes over those that there are. Returns the root, and the most nodes on a path down from it.
pub(super) fn build(nodes: &mut Vec<Node>) -> (u32, usize) {
    let mut items: Vec<Item> = (0..).zip(nodes.iter().map(Node::bounds)).collect();
    if items.is_empty() {
        nodes.push(Node::of([]));
        return (0, 1);
    }
    Fork::over(&mut items, 0).widened(nodes)
}

fn area(bounds: Aabb) -> f32 {
    let size = bounds.size();
    size.x * size.y + size.y * size.z + size.z * size.x
}

impl Fork {
    fn over(items: &mut [Item], depth: usize) -> Self {
        if let &mut [(node, bounds)] = items {
            return Self { bounds, below: Below::Node(node), plans: [(0.0, 0); WIDTH] };
        }
        let middle = (depth < FREE_DEPTH && items.len() > 2).then(|| split(items)).flatten().unwrap_or(items.len() / 2);
        let (low, high) = items.split_at_mut(middle);
        let halves = [Self::over(low, depth + 1), Self::over(high, depth + 1)];
        let bounds = halves[0].bounds.union(halves[1].bounds);
        let mut plans = [(area(bounds) + Self::shared(&halves, WIDTH).0, 0); WIDTH];
        for lanes in 2..=WIDTH {
            let opened = Self::shared(&halves, lanes);
            if opened.0 <= plans[0].0 {
                plans[lanes - 1] = opened;
            }
        }
        Self { bounds, below: Below::Halves(Box::new(halves)), plans }
    }

    /// The best plan for two halves in so many lanes.
    fn shared([low, high]: &[Self; 2], lanes: usize) -> (f32, usize) {
        let plan = |first: usize| (low.plans[first - 1].0 + high.plans[lanes - first - 1].0, first);
        (1..lanes).map(plan).fold(plan(lanes / 2), |best, other| if other.0 < best.0 { other } else { best })
    }

    /// Adds it as a node, after those under it. Returns that, and the most nodes on a path down from it.
    fn widened(&self, nodes: &mut Vec<Node>) -> (u32, usize) {
        let halves = match &self.below {
            Below::Node(node) => return (*node, 1),
            Below::Halves(halves) => halves,
        };
        let first = Self::shared(halves, WIDTH).1;
        let mut open = vec![(&halves[1], WIDTH - first), (&halves[0], first)];
        let (mut children, mut levels) = (Vec::new(), 0);
        while let Some((fork, lanes)) = open.pop() {
            if let (Below::Halves(halves), first @ 1..) = (&fork.below, fork.plans[lanes - 1].1) {
                open.extend([(&halves[1], lanes - first), (&halves[0], first)]);
            } else {
                let (child, below) = fork.widened(nodes);
                children.push((child, fork.bounds));
                levels = levels.max(below);
            }
        }
        nodes.push(Node::of(children));
        (nodes.len() as u32 - 1, levels + 1)
    }
}

/// Puts the items on either side of the cheapest plane, and returns how many are on the first.
fn split(items: &mut [Item]) -> Option<usize> {
    let centers = Aabb::of(items.iter().map(|item| item.1.center()));
    let scale = BINS as f32 / centers.size();
    let bin_of = |item: &Item, axis: usize| (((item.1.center() - centers.min) * scale)[axis] as usize).min(BINS - 1);
    let merged = |all: (Aabb, usize), bin: (Aabb, usize)| (all.0.union(bin.0), all.1 + bin.1);
    let (mut best, mut least) = (None, f32::MAX);
    for axis in 0..3 {
        let mut bins = [(Aabb::EMPTY, 0); BINS];
        for item in &*items {
            let bin = &mut bins[bin_of(item, axis)];
            *bin = merged(*bin, (item.1, 1));
        }
        let mut after = bins;
        for bin in (0..BINS - 1).rev() {
            after[bin] = merged(after[bin], after[bin + 1]);
        }
        let mut before = (Aabb::EMPTY, 0);
        for bin in 1..BINS {
            before = merged(before, bins[bin - 1]);
            let cost = area(before.0) * before.1 as f32 + area(after[bin].0) * after[bin].1 as f32;
            if before.1 > 0 && after[bin].1 > 0 && cost < least {
                (best, least) = (Some((axis, bin)), cost);
            }
        }
    }
    let (axis, bin) = best?;
    let mut middle = 0;
    for index in 0..items.len() {
        if bin_of(&items[index], axis) < bin {
            items.swap(index, middle);
            middle += 1;
        }
    }
    Some(middle)
}
