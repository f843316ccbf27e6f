//! Builds the triangle BVH. A Morton sort cuts the mesh into clusters, and each of those is halved into twigs: nodes whose
//! children are all leaves. Those halvings, and the top of the tree over the twigs, go by surface area.

use super::{LEAF, Leaf, NO_TRIANGLE, Node, TriangleBvh, WIDTH, top};
use crate::base::simd::{F32x4, Vector};
use crate::geometry::Aabb;
use fearless_simd::prelude::*;
use glam::{Vec3, Vec3A, Vec3Swizzles};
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
    clusters.par_iter_mut().for_each(|cluster| arrange(cluster, corners));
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

/// Orders a cluster into twigs and leaves. It is cut in two where that leaves the least surface, again and again.
fn arrange(keys: &mut [u64], corners: impl Fn(u32) -> [Vec3; 3]) {
    let count = keys.len();
    let mut boxes = [[Vec3A::ZERO; 2]; CLUSTER];
    for (bounds, &key) in boxes.iter_mut().zip(&*keys) {
        let [a, b, c] = corners(key as u32).map(Vec3A::from);
        *bounds = [a.min(b).min(c), a.max(b).max(c)];
    }
    let mut orders = [0, 1, 2].map(|axis| {
        let mut ranked = [0; CLUSTER];
        for (place, (rank, [low, high])) in (0..).zip(ranked.iter_mut().zip(&boxes[..count])) {
            let bits = (low[axis] + high[axis]).to_bits();
            *rank = (u64::from(bits ^ (((bits as i32 >> 31) as u32) | (1 << 31))) << 8) | place;
        }
        ranked[..count].sort_unstable();
        ranked.map(|rank| rank as u8)
    });
    halve(orders.each_mut().map(|order| &mut order[..count]), &boxes);
    let before = keys.to_vec();
    for (key, &place) in keys.iter_mut().zip(&orders[0]) {
        *key = before[usize::from(place)];
    }
}

/// `orders` are the same places among the `boxes`, sorted along each axis.
fn halve(mut orders: [&mut [u8]; 3], boxes: &[[Vec3A; 2]; CLUSTER]) {
    let count = orders[0].len();
    if count <= 4 {
        return;
    }
    let size = if count > TWIG { TWIG } else { 4 };
    let none = [Vec3A::INFINITY, Vec3A::NEG_INFINITY];
    let union = |a: [Vec3A; 2], b: [Vec3A; 2]| [a[0].min(b[0]), a[1].max(b[1])];
    let area = |[low, high]: [Vec3A; 2]| (high - low).dot((high - low).yzx());
    let (mut least, mut axis, mut middle) = (f32::INFINITY, 0, size);
    for (candidate, order) in orders.iter().enumerate() {
        let mut groups = [none; WIDTH];
        for (group, places) in groups.iter_mut().zip(order.chunks(size)) {
            *group = places.iter().map(|&place| boxes[usize::from(place)]).fold(none, union);
        }
        let mut after = groups;
        for group in (0..WIDTH - 1).rev() {
            after[group] = union(after[group], after[group + 1]);
        }
        let mut before = none;
        for cut in 1..count.div_ceil(size) {
            before = union(before, groups[cut - 1]);
            let cost = area(before) * (cut * size) as f32 + area(after[cut]) * (count - cut * size) as f32;
            if cost < least {
                (least, axis, middle) = (cost, candidate, cut * size);
            }
        }
    }
    let mut is_high = [false; CLUSTER];
    for &place in &orders[axis][middle..] {
        is_high[usize::from(place)] = true;
    }
    let mut parted = [0; CLUSTER];
    for order in &mut orders {
        let mut next = [0, middle];
        for &place in order.iter() {
            let side = &mut next[usize::from(is_high[usize::from(place)])];
            parted[*side] = place;
            *side += 1;
        }
        order.copy_from_slice(&parted[..count]);
    }
    let [x, y, z] = orders.map(|order| order.split_at_mut(middle));
    halve([x.0, y.0, z.0], boxes);
    halve([x.1, y.1, z.1], boxes);
}

/// Puts two zero bits after each of the low ten.
fn spread(bits: u32) -> u32 {
    [(16, 0x0300_00ff), (8, 0x0300_f00f), (4, 0x030c_30c3), (2, 0x0924_9249)]
        .into_iter()
        .fold(bits & 0x3ff, |bits, (shift, mask)| (bits | (bits << shift)) & mask)
}
