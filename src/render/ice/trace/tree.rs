//! The CPU's own BVH as a table for `trace/bvh.wgsl`: its nodes, with their boxes in bytes, and then its leaves.

use super::tables::{ARE_LEAVES, LEAF_TEXELS, NODE_TEXELS, Texel, numbers, vector_and};
use crate::geometry::Aabb;
use crate::spatial::{FlatNode, TriangleBvh};
use glam::Vec3;
use rayon::prelude::*;

/// In local units: more than the shader's rounding can move a plane.
const PADDING: f32 = 2e-6;
const STEPS: f32 = u8::MAX as f32;

/// Its leaves are numbered from `first_leaf`. Returns the number of its root.
pub(super) fn append_nodes(nodes: &[FlatNode], first_leaf: u32, texels: &mut Vec<Texel>) -> u32 {
    texels.resize(texels.len().next_multiple_of(NODE_TEXELS as usize), Texel::default());
    let root = texels.len() as u32 / NODE_TEXELS;
    texels.par_extend(nodes.par_iter().flat_map_iter(|flat| node(flat, root, first_leaf)));
    root
}

pub(super) fn append_leaves(bvh: &TriangleBvh, texels: &mut Vec<Texel>) {
    texels.par_extend((0..bvh.leaf_count()).into_par_iter().flat_map_iter(|index| leaf(bvh, index)));
}

fn node(node: &FlatNode, root: u32, first_leaf: u32) -> [Texel; NODE_TEXELS as usize] {
    let whole = node.boxes.iter().copied().fold(Aabb::EMPTY, Aabb::union).grown(2.0 * PADDING);
    let step = whole.size() / STEPS;
    // For each axis, the least planes of the eight boxes and then the greatest.
    let mut planes = [[[0u8; 8]; 2]; 3];
    for (lane, child) in node.boxes.iter().enumerate() {
        let least = ((child.min - PADDING - whole.min) / step).floor();
        let greatest = ((child.max + PADDING - whole.min) / step).ceil();
        for (axis, [leasts, greatests]) in planes.iter_mut().enumerate() {
            (leasts[lane], greatests[lane]) = (least[axis] as u8, greatest[axis] as u8);
        }
    }
    let [x, y, z]: [Texel; 3] = bytemuck::cast(planes);
    let link = node.first_child + if node.has_leaves { ARE_LEAVES + first_leaf } else { root };
    [vector_and(whole.min, link), vector_and(step, node.boxes.len() as u32), x, y, z]
}

/// A corner and two edges, each by axis, with a lane for each triangle.
fn leaf(bvh: &TriangleBvh, index: usize) -> [Texel; LEAF_TEXELS as usize] {
    let lanes = bvh.leaf(index).map(|lane| lane.map_or([Vec3::ZERO; 3], |(_, [a, b, c])| [a, b - a, c - a]));
    std::array::from_fn(|texel| numbers(lanes.map(|vectors| vectors[texel / 3][texel % 3])))
}
