//! The top of the triangle BVH, by the surface area heuristic on bins (Wald, 2007).

use super::{FREE_DEPTH, Node, WIDTH};
use crate::geometry::Aabb;

const BINS: usize = 16;

/// A node, and its box.
type Item = (u32, Aabb);

/// Adds nodes over those that there are. Returns the root, and the most nodes on a path down from it.
pub(super) fn build(nodes: &mut Vec<Node>) -> (u32, usize) {
    let mut items: Vec<Item> = (0..).zip(nodes.iter().map(Node::bounds)).collect();
    subtree(&mut items, 0, nodes)
}

fn area(bounds: Aabb) -> f32 {
    let size = bounds.size();
    size.x * size.y + size.y * size.z + size.z * size.x
}

fn bounds_of(items: &[Item]) -> Aabb {
    items.iter().fold(Aabb::EMPTY, |all, item| all.union(item.1))
}

fn subtree(items: &mut [Item], depth: usize, nodes: &mut Vec<Node>) -> (u32, usize) {
    if let [only] = items {
        return (only.0, 1);
    }
    let is_free = depth < FREE_DEPTH;
    let mut pieces = vec![(bounds_of(items), items)];
    while pieces.len() < WIDTH {
        let size = |(bounds, items): &(Aabb, &mut [Item])| if is_free { area(*bounds) } else { items.len() as f32 };
        let divisible = (0..pieces.len()).filter(|&index| pieces[index].1.len() > 1);
        let Some(largest) = divisible.max_by(|&a, &b| size(&pieces[a]).total_cmp(&size(&pieces[b]))) else { break };
        let (_, items) = pieces.swap_remove(largest);
        let middle = is_free.then(|| split(items)).flatten().unwrap_or(items.len() / 2);
        let (low, high) = items.split_at_mut(middle);
        pieces.extend([(bounds_of(low), low), (bounds_of(high), high)]);
    }
    let mut levels = 0;
    let mut children = Vec::new();
    for (bounds, items) in pieces.into_iter().filter(|piece| !piece.1.is_empty()) {
        let (child, below) = subtree(items, depth + 1, nodes);
        children.push((child, bounds));
        levels = levels.max(below);
    }
    nodes.push(Node::of(children));
    (nodes.len() as u32 - 1, levels + 1)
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
