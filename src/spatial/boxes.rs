//! A tree over a few large boxes, such as those of a scene's objects. It has the form of a flattened [`TriangleBvh`](super::TriangleBvh).

use crate::geometry::{Aabb, Ray};

const WIDTH: usize = 8;

pub(crate) struct FlatNode {
    /// Among the leaves or the nodes. A node's children are all of one kind.
    pub first_child: u32,
    pub has_leaves: bool,
    pub boxes: Vec<Aabb>,
}

pub(crate) struct BoxTree {
    /// The root is first.
    pub nodes: Vec<FlatNode>,
    /// By leaf: the number of its box.
    pub leaves: Vec<u32>,
    /// No path from the root passes more nodes than this.
    pub levels: usize,
}

/// Cuts the items into at most `parts` runs, each time at the median along the axis that they are most spread over.
fn split(items: &mut [u32], first: usize, parts: usize, boxes: &[Aabb], runs: &mut Vec<std::ops::Range<usize>>) {
    if parts == 1 || items.len() <= WIDTH {
        return runs.push(first..first + items.len());
    }
    let center = |item: u32| boxes[item as usize].center();
    let axis = Aabb::of(items.iter().map(|&item| center(item))).size().max_position();
    items.sort_by(|&a, &b| center(a)[axis].total_cmp(&center(b)[axis]));
    let (low, high) = items.split_at_mut(items.len() / 2);
    split(low, first, parts / 2, boxes, runs);
    split(high, first + low.len(), parts / 2, boxes, runs);
}

impl BoxTree {
    pub fn new(boxes: &[Aabb]) -> Self {
        let mut tree = Self { nodes: Vec::new(), leaves: (0..boxes.len() as u32).collect(), levels: 1 };
        let mut waiting = vec![(0..boxes.len(), 1)];
        while let Some((span, level)) = waiting.get(tree.nodes.len()).cloned() {
            tree.levels = level;
            let has_leaves = span.len() <= WIDTH;
            let mut runs = Vec::new();
            if has_leaves {
                runs.extend(span.clone().map(|leaf| leaf..leaf + 1));
            } else {
                split(&mut tree.leaves[span.clone()], span.start, WIDTH, boxes, &mut runs);
            }
            let around = |run: &std::ops::Range<usize>| {
                tree.leaves[run.clone()].iter().map(|&item| boxes[item as usize]).fold(Aabb::EMPTY, Aabb::union)
            };
            let first_child = if has_leaves { span.start } else { waiting.len() } as u32;
            tree.nodes.push(FlatNode { first_child, has_leaves, boxes: runs.iter().map(around).collect() });
            if !has_leaves {
                waiting.extend(runs.into_iter().map(|run| (run, level + 1)));
            }
        }
        tree
    }

    /// Gives `visit` each box that the ray enters within `reach`, which that may shorten.
    pub fn along(&self, ray: &Ray, mut reach: f32, mut visit: impl FnMut(usize, &mut f32)) {
        self.descend(0, ray, &mut reach, &mut visit);
    }

    fn descend(&self, node: usize, ray: &Ray, reach: &mut f32, visit: &mut impl FnMut(usize, &mut f32)) {
        let node = &self.nodes[node];
        for (child, &bounds) in (node.first_child as usize..).zip(&node.boxes) {
            if ray.hit_box(bounds).is_none_or(|span| span.near > *reach) {
                continue;
            }
            if node.has_leaves {
                visit(self.leaves[child] as usize, reach);
            } else {
                self.descend(child, ray, reach, visit);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Random;

    #[test]
    fn a_ray_visits_just_the_boxes_that_it_enters() {
        let mut random = Random::new(5, 0);
        for count in [0, 1, 8, 9, 70, 1000] {
            let boxes: Vec<Aabb> =
                (0..count).map(|_| Aabb::of([random.direction() * random.unit()]).grown(0.2 * random.unit())).collect();
            let tree = BoxTree::new(&boxes);
            for _ in 0..50 {
                let ray = Ray { origin: 2.0 * random.direction(), direction: random.direction() };
                let mut visited = Vec::new();
                tree.along(&ray, f32::MAX, |number, _| visited.push(number));
                visited.sort_unstable();
                assert_eq!(visited, (0..count).filter(|&at| ray.hit_box(boxes[at]).is_some()).collect::<Vec<_>>());
            }
            assert!(tree.levels <= 4);
        }
    }
}
