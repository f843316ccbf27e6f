//! Builds the triangle BVH by sorting along a Morton curve and splitting where the codes first differ, down to small
//! clusters, which are split by halves.

use super::{LEAF, Leaf, MORTON_DEPTH, NO_TRIANGLE, Node, TriangleBvh};
use crate::geometry::Aabb;
use glam::Vec3;
use rayon::prelude::*;
use std::ops::Range;
use wide::f32x4;

/// Runs of up to this many triangles are packed into full leaves, which Morton cuts would leave a third empty.
const CLUSTER: usize = 64;

pub(super) fn build(positions: &[Vec3], triangles: &[[u32; 3]]) -> TriangleBvh {
    let corners = |index: u32| triangles[index as usize].map(|corner| positions[corner as usize]);
    let centers: Vec<Vec3> =
        (0..triangles.len() as u32).into_par_iter().map(|i| Aabb::of(corners(i)).center()).collect();
    let mut builder = Builder {
        keys: (0..triangles.len() as u64).collect(),
        centers,
        nodes: Vec::with_capacity(triangles.len() / 10),
        runs: Vec::with_capacity(triangles.len() / 3),
        clusters: Vec::new(),
        levels: 0,
    };
    let root = builder.subtree(0..triangles.len(), 0);
    let Builder { mut keys, centers, mut nodes, runs, clusters, levels } = builder;
    let mut rest = &mut keys[..];
    let clusters: Vec<&mut [u64]> = clusters.into_iter().filter_map(|size| rest.split_off_mut(..size)).collect();
    clusters.into_par_iter().for_each(|cluster| arrange(cluster, &centers));
    drop(centers);

    let (leaves, boxes): (Vec<Leaf>, Vec<Aabb>) = runs
        .into_par_iter()
        .map(|run| {
            let mut leaf = Leaf { corners: [[f32x4::splat(f32::NAN); 3]; 3], triangles: [NO_TRIANGLE; 4] };
            let mut bounds = Aabb::EMPTY;
            for (lane, &key) in keys[run].iter().enumerate() {
                let triangle = corners(key as u32);
                leaf.triangles[lane] = key as u32;
                bounds = bounds.union(Aabb::of(triangle));
                for (slot, corner) in leaf.corners.iter_mut().zip(triangle) {
                    (0..3).for_each(|axis| slot[axis].as_mut_array()[lane] = corner[axis]);
                }
            }
            (leaf, bounds)
        })
        .unzip();

    // A parent comes before its children, so one backward pass fills in every box.
    let mut node_boxes = vec![Aabb::EMPTY; nodes.len()];
    let box_of = |child: u32, node_boxes: &[Aabb]| match child {
        u32::MAX => Aabb::EMPTY,
        leaf if leaf & LEAF != 0 => boxes[(leaf & !LEAF) as usize],
        node => node_boxes[node as usize],
    };
    for (index, node) in nodes.iter_mut().enumerate().rev() {
        let children = node.children.map(|child| box_of(child, &node_boxes));
        for axis in 0..3 {
            node.planes[axis] = children.map(|child| child.min[axis]).into();
            node.planes[axis + 3] = children.map(|child| child.max[axis]).into();
        }
        node_boxes[index] = children.into_iter().fold(Aabb::EMPTY, Aabb::union);
    }
    TriangleBvh { bounds: box_of(root, &node_boxes), nodes, leaves, root, levels }
}

struct Builder {
    /// A Morton code in the high half and a triangle in the low half.
    keys: Vec<u64>,
    centers: Vec<Vec3>,
    nodes: Vec<Node>,
    /// The keys of each leaf.
    runs: Vec<Range<usize>>,
    /// The size of each cluster, in order.
    clusters: Vec<usize>,
    levels: usize,
}

impl Builder {
    fn subtree(&mut self, range: Range<usize>, depth: usize) -> u32 {
        if range.len() <= CLUSTER {
            self.clusters.push(range.len());
            self.levels = self.levels.max(depth + 2);
            return self.packed(range);
        }
        if depth < MORTON_DEPTH && self.differing_bits(&range) == 0 {
            self.sort(range.clone());
        }
        // Cut the largest piece until there are four.
        let (mut cuts, mut pieces) = ([range.start, range.end, 0, 0, 0], 1);
        while pieces < 4 {
            let largest = (0..pieces).max_by_key(|&piece| cuts[piece + 1] - cuts[piece]).unwrap_or(0);
            let piece = cuts[largest]..cuts[largest + 1];
            cuts.copy_within(largest + 1..=pieces, largest + 2);
            cuts[largest + 1] = self.split(piece, depth);
            pieces += 1;
        }
        let index = self.add_node();
        for piece in 0..pieces {
            self.nodes[index].children[piece] = self.subtree(cuts[piece]..cuts[piece + 1], depth + 1);
        }
        index as u32
    }

    /// A subtree of full leaves. Its shape depends only on its size, so its keys can be arranged afterwards.
    fn packed(&mut self, range: Range<usize>) -> u32 {
        if range.len() <= 4 {
            self.runs.push(range);
            return LEAF | (self.runs.len() as u32 - 1);
        }
        let (index, size) = (self.add_node(), child_size(range.len()));
        for (lane, start) in range.clone().step_by(size).enumerate() {
            self.nodes[index].children[lane] = self.packed(start..range.end.min(start + size));
        }
        index as u32
    }

    fn add_node(&mut self) -> usize {
        self.nodes.push(Node { planes: [f32x4::ZERO; 6], children: [u32::MAX; 4] });
        self.nodes.len() - 1
    }

    fn differing_bits(&self, range: &Range<usize>) -> u64 {
        (self.keys[range.start] ^ self.keys[range.end - 1]) >> 32
    }

    fn split(&self, range: Range<usize>, depth: usize) -> usize {
        let differing = self.differing_bits(&range);
        if differing == 0 || depth >= MORTON_DEPTH {
            return range.start + range.len() / 2;
        }
        let bit = 1 << (32 + differing.ilog2());
        range.start + self.keys[range].partition_point(|key| key & bit == 0)
    }

    /// Codes and sorts a range within its own bounds: at first all of it, later any cluster that shares one code.
    fn sort(&mut self, range: Range<usize>) {
        let (keys, centers) = (&mut self.keys[range], &self.centers);
        let bounds = Aabb::of(keys.iter().map(|&key| centers[key as u32 as usize]));
        let scale = 1023.0 / bounds.size().max_element().max(f32::MIN_POSITIVE * 1024.0);
        keys.par_iter_mut().with_min_len(4096).for_each(|key| {
            let cell = ((centers[*key as u32 as usize] - bounds.min) * scale).as_uvec3();
            let code = spread(cell.x) | (spread(cell.y) << 1) | (spread(cell.z) << 2);
            *key = (u64::from(code) << 32) | u64::from(*key as u32);
        });
        keys.par_sort_unstable();
    }
}

/// How many of a cluster's keys go to each child of its top node.
fn child_size(keys: usize) -> usize {
    if keys > 16 { 16 } else { 4 }
}

/// Orders a cluster to suit [`Builder::packed`], by halving it across its longest extent.
fn arrange(keys: &mut [u64], centers: &[Vec3]) {
    fn halve(items: &mut [(Vec3, u64)]) {
        if items.len() <= 4 {
            // Selection leaves them in no stated order.
            return items.sort_unstable_by_key(|item| item.1 as u32);
        }
        let (axis, size) = (Aabb::of(items.iter().map(|item| item.0)).size().max_position(), child_size(items.len()));
        for (center, key) in items.iter_mut() {
            let bits = center[axis].to_bits();
            let rank = bits ^ (((bits as i32 >> 31) as u32) | (1 << 31));
            *key = (u64::from(rank) << 32) | u64::from(*key as u32);
        }
        let middle = items.len().div_ceil(size).div_ceil(2) * size;
        items.select_nth_unstable_by_key(middle, |item| item.1);
        let (low, high) = items.split_at_mut(middle);
        halve(low);
        halve(high);
    }
    let items = &mut [(Vec3::ZERO, 0); CLUSTER][..keys.len()];
    items.iter_mut().zip(&*keys).for_each(|(item, &key)| *item = (centers[key as u32 as usize], key));
    halve(items);
    keys.iter_mut().zip(items).for_each(|(key, item)| *key = item.1);
}

/// Puts two zero bits after each of the low ten.
fn spread(bits: u32) -> u32 {
    [(16, 0x0300_00ff), (8, 0x0300_f00f), (4, 0x030c_30c3), (2, 0x0924_9249)]
        .into_iter()
        .fold(bits & 0x3ff, |bits, (shift, mask)| (bits | (bits << shift)) & mask)
}
