//! Builds the triangle BVH. A Morton sort cuts the mesh into clusters, and each of those is halved into twigs: nodes whose
//! children are all leaves. The dear method, by surface area, then has only the twigs to arrange.

use super::{LEAF, Leaf, NO_TRIANGLE, Node, TriangleBvh, WIDTH, top};
use crate::base::simd::{F32x4, Vector};
use crate::geometry::Aabb;
use fearless_simd::prelude::*;
use glam::Vec3;
use rayon::prelude::*;

/// Runs of up to this many triangles are packed into full twigs and leaves, which Morton cuts would leave a third empty.
const CLUSTER: usize = 256;
const TWIG: usize = 4 * WIDTH;
/// Triangles that are still together after this many cuts are halved as they lie.
const MOST_CUTS: usize = 64;

pub(super) fn build(positions: &[Vec3], triangles: &[[u32; 3]]) -> TriangleBvh {
    let corners = |index: u32| triangles[index as usize].map(|corner| positions[corner as usize]);
    let centers: Vec<Vec3> =
        (0..triangles.len() as u32).into_par_iter().map(|i| Aabb::of(corners(i)).center()).collect();
    // A Morton code in the high half and a triangle in the low half.
    let mut keys: Vec<u64> = (0..triangles.len() as u64).collect();
    let mut clusters = Vec::new();
    cut(&mut keys, &centers, 0, &mut clusters);
    clusters.par_iter_mut().for_each(|cluster| arrange(cluster, &centers));
    drop(centers);

    let twigs: Vec<&[u64]> = clusters.iter().flat_map(|cluster| cluster.chunks(TWIG)).collect();
    let runs: Vec<&[u64]> = twigs.iter().flat_map(|twig| twig.chunks(4)).collect();
    let (leaves, boxes): (Vec<Leaf>, Vec<Aabb>) = runs.into_par_iter().map(|run| leaf(run, corners)).unzip();
    let mut nodes = Vec::with_capacity(twigs.len() * 3 / 2);
    let mut children = (0..).map(|leaf| LEAF | leaf).zip(boxes);
    for twig in twigs {
        nodes.push(Node::of(children.by_ref().take(twig.len().div_ceil(4))));
    }
    let (root, levels) = top::build(&mut nodes);
    let bounds = nodes[root as usize].bounds();
    let extent = if triangles.is_empty() { 0.0 } else { bounds.min.abs().max(bounds.max.abs()).max_element() };
    TriangleBvh { bounds, extent, nodes, leaves, root, levels }
}

fn leaf(run: &[u64], corners: impl Fn(u32) -> [Vec3; 3]) -> (Leaf, Aabb) {
    let mut leaf = Leaf { corners: [[F32x4::of(f32::NAN); 3]; 3], triangles: [NO_TRIANGLE; 4] };
    let mut bounds = Aabb::EMPTY;
    for (lane, &key) in run.iter().enumerate() {
        let triangle = corners(key as u32);
        leaf.triangles[lane] = key as u32;
        bounds = bounds.union(Aabb::of(triangle));
        for (slot, corner) in leaf.corners.iter_mut().zip(triangle) {
            (0..3).for_each(|axis| slot[axis].as_mut_array()[lane] = corner[axis]);
        }
    }
    (leaf, bounds)
}

/// Splits where the codes first differ, until each piece is a cluster.
fn cut<'a>(keys: &'a mut [u64], centers: &[Vec3], depth: usize, clusters: &mut Vec<&'a mut [u64]>) {
    if keys.len() <= CLUSTER {
        return clusters.push(keys);
    }
    let differing = |keys: &[u64]| (keys[0] ^ keys[keys.len() - 1]) >> 32;
    if depth < MOST_CUTS && differing(keys) == 0 {
        sort(keys, centers);
    }
    let middle = match differing(keys).checked_ilog2().filter(|_| depth < MOST_CUTS) {
        Some(bit) => keys.partition_point(|key| key & (1 << (32 + bit)) == 0),
        None => keys.len() / 2,
    };
    let (low, high) = keys.split_at_mut(middle);
    cut(low, centers, depth + 1, clusters);
    cut(high, centers, depth + 1, clusters);
}

/// Codes and sorts keys within their own bounds: at first all of them, later any that share one code.
fn sort(keys: &mut [u64], centers: &[Vec3]) {
    let bounds = Aabb::of(keys.iter().map(|&key| centers[key as u32 as usize]));
    let scale = 1023.0 / bounds.size().max_element().max(f32::MIN_POSITIVE * 1024.0);
    keys.par_iter_mut().with_min_len(4096).for_each(|key| {
        let cell = ((centers[*key as u32 as usize] - bounds.min) * scale).as_uvec3();
        let code = spread(cell.x) | (spread(cell.y) << 1) | (spread(cell.z) << 2);
        *key = (u64::from(code) << 32) | u64::from(*key as u32);
    });
    keys.par_sort_unstable();
}

/// Orders a cluster into twigs and leaves, by halving it across its longest extent.
fn arrange(keys: &mut [u64], centers: &[Vec3]) {
    fn halve(items: &mut [(Vec3, u64)]) {
        if items.len() <= 4 {
            // Selection leaves them in no stated order.
            return items.sort_unstable_by_key(|item| item.1 as u32);
        }
        let (axis, size) = (
            Aabb::of(items.iter().map(|item| item.0)).size().max_position(),
            if items.len() > TWIG { TWIG } else { 4 },
        );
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
