//! The order that a surface keeps its triangles in.
//!
//! Nuclei are sampled along it, so it decides every saved frost and **must never change**. It keeps neighbours in space
//! near each other: a Morton curve, down to clusters that are halved across their longest extent. The BVH may look
//! alike, but shares nothing with it, and is free to change.

use crate::geometry::Aabb;
use glam::Vec3;
use rayon::prelude::*;

const CLUSTER: usize = 64;
/// Clusters are cut into groups of this many, the last of which may be short.
const GROUP: usize = 4;
/// Below this depth a run is halved, not cut where its codes differ.
const DEEPEST_CODE: usize = 24;
const CODE_BITS: u32 = 10;

pub(super) struct Order {
    /// Indices into the given triangles.
    pub triangles: Vec<u32>,
    /// For each of those, its place in its group.
    pub lanes: Vec<u8>,
}

/// A sort key, then the triangle, which breaks ties.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Entry(u64);

impl Entry {
    fn triangle(self) -> usize {
        self.0 as u32 as usize
    }

    fn key(self) -> u32 {
        (self.0 >> 32) as u32
    }

    fn set_key(&mut self, key: u32) {
        self.0 = (u64::from(key) << 32) | self.triangle() as u64;
    }
}

/// `centers` are those of the triangles' boxes.
pub(super) fn of(centers: &[Vec3]) -> Order {
    let mut entries: Vec<Entry> = (0..centers.len() as u64).map(Entry).collect();
    let mut clusters = Vec::new();
    cut_into_clusters(&mut entries, centers, 0, &mut clusters);
    let lanes = clusters.iter().flat_map(|cluster| (0..cluster.len()).map(|place| (place % GROUP) as u8)).collect();
    clusters.into_par_iter().for_each(|cluster| halve(cluster, centers));
    Order { triangles: entries.iter().map(|entry| entry.triangle() as u32).collect(), lanes }
}

fn cut_into_clusters<'a>(run: &'a mut [Entry], centers: &[Vec3], depth: usize, clusters: &mut Vec<&'a mut [Entry]>) {
    if run.len() <= CLUSTER {
        clusters.push(run);
        return;
    }
    if depth < DEEPEST_CODE && differing_bits(run) == 0 {
        sort_by_code(run, centers);
    }
    let mut pieces = vec![run];
    while pieces.len() < 4 {
        // Of equally long pieces, this takes the last.
        let longest = (0..pieces.len()).max_by_key(|&piece| pieces[piece].len()).unwrap_or(0);
        let piece = pieces.remove(longest);
        let (low, high) = piece.split_at_mut(place_to_cut(piece, depth));
        pieces.splice(longest..longest, [low, high]);
    }
    for piece in pieces {
        cut_into_clusters(piece, centers, depth + 1, clusters);
    }
}

fn differing_bits(run: &[Entry]) -> u32 {
    run[0].key() ^ run[run.len() - 1].key()
}

fn place_to_cut(run: &[Entry], depth: usize) -> usize {
    match differing_bits(run).checked_ilog2() {
        Some(bit) if depth < DEEPEST_CODE => run.partition_point(|entry| entry.key() & (1 << bit) == 0),
        _ => run.len() / 2,
    }
}

fn bounds_of(run: &[Entry], centers: &[Vec3]) -> Aabb {
    Aabb::of(run.iter().map(|entry| centers[entry.triangle()]))
}

/// Gives each its Morton code within the run's own bounds.
fn sort_by_code(run: &mut [Entry], centers: &[Vec3]) {
    let bounds = bounds_of(run, centers);
    let cells_per_unit = 1023.0 / bounds.size().max_element().max(f32::MIN_POSITIVE * 1024.0);
    run.par_iter_mut().with_min_len(4096).for_each(|entry| {
        let cell = ((centers[entry.triangle()] - bounds.min) * cells_per_unit).as_uvec3();
        let mut code = 0;
        for bit in 0..CODE_BITS {
            let digits = (cell >> bit) & 1;
            code |= (digits.x | (digits.y << 1) | (digits.z << 2)) << (3 * bit);
        }
        entry.set_key(code);
    });
    run.par_sort_unstable();
}

fn halve(run: &mut [Entry], centers: &[Vec3]) {
    if run.len() <= GROUP {
        run.sort_unstable_by_key(|entry| entry.triangle());
        return;
    }
    let axis = bounds_of(run, centers).size().max_position();
    for entry in run.iter_mut() {
        // A float's bits, changed so that they sort as the float does.
        let bits = centers[entry.triangle()][axis].to_bits();
        entry.set_key(if bits >> 31 == 1 { !bits } else { bits | (1 << 31) });
    }
    let unit = if run.len() > GROUP * GROUP { GROUP * GROUP } else { GROUP };
    let middle = run.len().div_ceil(unit).div_ceil(2) * unit;
    run.select_nth_unstable(middle);
    let (low, high) = run.split_at_mut(middle);
    halve(low, centers);
    halve(high, centers);
}
