//! A sparse octree of points that grows one point at a time.
//!
//! Every leaf is at the same depth, so a cell's path is the bits of its integer coordinates and nothing is ever split
//! or moved. Each leaf holds a chain of buckets, newest first, whose coordinates are laid out for SIMD.
//!
//! The nodes of one level are also listed by their paths, so that a small search starts there and not at the root. That
//! level moves down as the tree grows.

use crate::base::simd::{F32x4, F32x8, Vector};
use crate::geometry::Aabb;
use crate::spatial::prefetch_at;
use fearless_simd::i32x4;
use fearless_simd::prelude::*;
use glam::{UVec3, Vec3};
use std::hint::select_unpredictable;
use std::ops::ControlFlow;

const ROOT: u32 = 1;
const BUCKET: usize = 8;
const MOST_LEVELS: u32 = 20;
/// How many points go down the tree side by side.
const GROUP: usize = 16;
/// A bucket is asked for so many turns before it is read.
const AHEAD: usize = 12;
/// The shortcuts move a level down when there are no more than this many for each node.
const SHORTCUTS_A_NODE: usize = 2;
/// A path's bits for each axis.
const AXIS_BITS: [u64; 3] = [0x1249_2492_4924_9249, 0x2492_4924_9249_2492, 0x4924_9249_2492_4924];

#[derive(Clone, Debug)]
pub(crate) struct Bucket<T> {
    /// By axis. Unused lanes are infinitely far away.
    pub coordinates: [[f32; BUCKET]; 3],
    pub values: [T; BUCKET],
    count: u32,
    /// The next bucket of the leaf, plus one; 0 ends the chain.
    older: u32,
}

impl<T: Copy> Bucket<T> {
    /// A bit for each lane that is in a sphere.
    #[inline(always)]
    fn near(&self, center: Vec3, radius: f32) -> u32 {
        let along = |axis: usize| F32x8::of(self.coordinates[axis]) - F32x8::of(center[axis]);
        let (x, y, z) = (along(0), along(1), along(2));
        (x * x + y * y + z * z).simd_le(radius * radius).to_bitmask() as u32 & ((1 << self.count) - 1)
    }

    /// The point of the lowest of these bits.
    #[inline(always)]
    pub fn first_of(&self, lanes: u32) -> (Vec3, T) {
        let (lane, [x, y, z]) = (lanes.trailing_zeros() as usize % BUCKET, &self.coordinates);
        (Vec3::new(x[lane], y[lane], z[lane]), self.values[lane])
    }
}

/// The working lists of [`Octree::buckets_near_each`], kept to save allocating them. Each entry is a search, and a bucket that it
/// must open, plus one.
#[derive(Default)]
pub(crate) struct Searches {
    open: Vec<(u32, u32)>,
    older: Vec<(u32, u32)>,
}

/// Pushes with no branch to mispredict.
#[inline(always)]
fn push_if<T: Copy>(list: &mut Vec<T>, item: T, is_wanted: bool) {
    let length = list.len();
    list.push(item);
    list.truncate(length + usize::from(is_wanted));
}

/// Points with a value each, searchable by distance.
#[derive(Clone, Debug)]
pub struct Octree<T> {
    origin: Vec3,
    cells_per_unit: f32,
    levels: u32,
    /// Children by octant, 0 for none: nodes, or on the last level a bucket plus one. Node 0 stays empty, so a
    /// descent needs no test on the way; node 1 is the root.
    nodes: Vec<[u32; 8]>,
    buckets: Vec<Bucket<T>>,
    /// By path: each node of one level, or 0.
    shortcuts: Vec<u32>,
    /// How many levels there are from those nodes down. At least 1.
    levels_left: u32,
}

impl<T: Copy> Octree<T> {
    /// An empty tree over `bounds`, with leaves about `leaf_size` across. Two to four times the usual search radius
    /// is fastest. Points outside the bounds are still found, but more slowly.
    pub fn new(bounds: Aabb, leaf_size: f32) -> Self {
        let extent = bounds.size().max_element();
        let leaf_size = leaf_size.max(extent / (1 << MOST_LEVELS) as f32).max(f32::MIN_POSITIVE);
        let levels = (1..MOST_LEVELS).find(|level| leaf_size * (1 << level) as f32 >= extent).unwrap_or(MOST_LEVELS);
        Self {
            origin: bounds.min,
            cells_per_unit: 1.0 / leaf_size,
            levels,
            nodes: vec![[0; 8]; 2],
            buckets: Vec::new(),
            shortcuts: vec![ROOT],
            levels_left: levels,
        }
    }

    /// Removes every point, and keeps the memory.
    pub fn clear(&mut self) {
        self.nodes.truncate(2);
        self.nodes[ROOT as usize] = [0; 8];
        self.buckets.clear();
        self.shortcuts.truncate(1);
        self.shortcuts[0] = ROOT;
        self.levels_left = self.levels;
    }

    /// Adds a point.
    pub fn insert(&mut self, point: Vec3, value: T) {
        let leaf = self.make_leaf(path(self.cell(point)));
        self.insert_in(leaf, point, value);
    }

    /// Adds points in order. It is quicker than adding each, since their waits for memory overlap.
    pub(crate) fn insert_all(&mut self, points: &[(Vec3, T)]) {
        for group in points.chunks(GROUP) {
            let mut paths = [0; GROUP];
            for (path_to, (point, _)) in paths.iter_mut().zip(group) {
                *path_to = path(self.cell(*point));
            }
            let parents = self.parents(paths);
            for (node, path) in parents.into_iter().zip(paths) {
                self.ask_for(self.nodes[node as usize][octant(path, 0)]);
            }
            for ((&(point, value), node), path) in group.iter().zip(parents).zip(paths) {
                let leaf = if node == 0 { self.make_leaf(path) } else { (node as usize, octant(path, 0)) };
                self.insert_in(leaf, point, value);
            }
        }
    }

    /// The lowest node on each path, or 0. Going down all at once, with no branch, lets the loads overlap.
    #[inline(always)]
    fn parents<const N: usize>(&self, paths: [u64; N]) -> [u32; N] {
        let mut nodes = [0; N];
        for (node, path) in nodes.iter_mut().zip(paths) {
            *node = self.shortcuts[(path >> (3 * self.levels_left)) as usize];
        }
        for level in (1..self.levels_left).rev() {
            for (node, path) in nodes.iter_mut().zip(paths) {
                *node = self.nodes[*node as usize][octant(path, level)];
            }
        }
        nodes
    }

    /// Adds the nodes that a path lacks. Returns the lowest, and the path's octant in it.
    #[inline]
    fn make_leaf(&mut self, path: u64) -> (usize, usize) {
        if self.levels_left > 1 && self.shortcuts.len() <= SHORTCUTS_A_NODE * self.nodes.len() {
            self.shortcuts = self.shortcuts.iter().flat_map(|&node| self.nodes[node as usize]).collect();
            self.levels_left -= 1;
        }
        let mut node = ROOT as usize;
        for level in (1..self.levels).rev() {
            let octant = octant(path, level);
            if self.nodes[node][octant] == 0 {
                self.nodes[node][octant] = self.nodes.len() as u32;
                if level == self.levels_left {
                    self.shortcuts[(path >> (3 * level)) as usize] = self.nodes.len() as u32;
                }
                self.nodes.push([0; 8]);
            }
            node = self.nodes[node][octant] as usize;
        }
        (node, octant(path, 0))
    }

    #[inline]
    fn insert_in(&mut self, (node, octant): (usize, usize), point: Vec3, value: T) {
        let head = &mut self.nodes[node][octant];
        if *head == 0 || self.buckets[*head as usize - 1].count as usize == BUCKET {
            let coordinates = [[f32::INFINITY; BUCKET]; 3];
            self.buckets.push(Bucket { coordinates, values: [value; BUCKET], count: 0, older: *head });
            *head = self.buckets.len() as u32;
        }
        let bucket = &mut self.buckets[*head as usize - 1];
        let lane = bucket.count as usize;
        (0..3).for_each(|axis| bucket.coordinates[axis][lane] = point[axis]);
        bucket.values[lane] = value;
        bucket.count += 1;
    }

    /// Calls `visit` with each point within `radius` of `center`, until it breaks.
    #[inline]
    pub fn within<B>(
        &self,
        center: Vec3,
        radius: f32,
        mut visit: impl FnMut(Vec3, T) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        self.leaves(center, radius, |_, head| self.scan(head, center, radius, &mut visit))
    }

    /// Visits every bucket that may have a point within `radius` of one of a few dozen centres, and says of which. Their waits for
    /// memory overlap.
    #[inline(always)]
    pub(crate) fn buckets_near_each(
        &self,
        centers: &[Vec3],
        radius: f32,
        Searches { open, older }: &mut Searches,
        mut visit: impl FnMut(usize, &Bucket<T>),
    ) {
        for (&center, search) in centers.iter().zip(0..) {
            let range = self.range(center, radius);
            if (range[1] - range[0]).max_element() > 1 {
                let _ = self.leaves::<()>(center, radius, |_, head| {
                    open.push((search, head));
                    ControlFlow::Continue(())
                });
                continue;
            }
            let (mut found, mut count) = ([(search, 0); 8], 0);
            for head in self.heads_in_block(range) {
                found[count % 8].1 = head;
                count += usize::from(head != 0);
            }
            let length = open.len() + count;
            open.extend_from_slice(&found);
            open.truncate(length);
        }
        while !open.is_empty() {
            for &(_, number) in open.iter().take(AHEAD) {
                self.ask_for(number);
            }
            for (index, &(search, number)) in open.iter().enumerate() {
                if let Some(&(_, soon)) = open.get(index + AHEAD) {
                    self.ask_for(soon);
                }
                let bucket = &self.buckets[number as usize - 1];
                push_if(older, (search, bucket.older), bucket.older != 0);
                visit(search as usize, bucket);
            }
            open.clear();
            std::mem::swap(open, older);
        }
    }

    /// The first bucket of a point's leaf, plus one.
    #[inline]
    fn head_at(&self, point: Vec3) -> u32 {
        let path = path(self.cell(point));
        self.nodes[self.parents([path])[0] as usize][octant(path, 0)]
    }

    #[inline]
    pub(crate) fn ask_for_leaf(&self, point: Vec3) {
        self.ask_for(self.head_at(point));
    }

    /// Like [`Octree::within`], but only in the leaf that holds `center`.
    #[inline]
    pub(crate) fn in_own_leaf<B>(
        &self,
        center: Vec3,
        radius: f32,
        mut visit: impl FnMut(Vec3, T) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        self.scan(self.head_at(center), center, radius, &mut visit)
    }

    #[inline(always)]
    fn ask_for(&self, bucket: u32) {
        prefetch_at(&self.buckets, (bucket as usize).saturating_sub(1));
    }

    /// Searches one leaf's chain of buckets.
    #[inline(always)]
    fn scan<B>(
        &self,
        mut next: u32,
        center: Vec3,
        radius: f32,
        visit: &mut impl FnMut(Vec3, T) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        while next != 0 {
            let bucket = &self.buckets[next as usize - 1];
            let mut near = bucket.near(center, radius);
            while near != 0 {
                let (point, value) = bucket.first_of(near);
                near &= near - 1;
                visit(point, value)?;
            }
            next = bucket.older;
        }
        ControlFlow::Continue(())
    }

    /// The leaves that [`Octree::within`] opens.
    pub(crate) fn cells(&self, center: Vec3, radius: f32) -> Vec<Aabb> {
        let mut cells = Vec::new();
        let _ = self.leaves::<()>(center, radius, |cell, _| {
            cells.push(Aabb::of([cell, cell + 1].map(|corner| self.origin + corner.as_vec3() / self.cells_per_unit)));
            ControlFlow::Continue(())
        });
        cells
    }

    /// Calls `visit` with the cell and the first bucket of each leaf that the box around a sphere touches.
    #[inline]
    fn leaves<B>(
        &self,
        center: Vec3,
        radius: f32,
        mut visit: impl FnMut(UVec3, u32) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let range = self.range(center, radius);
        if (range[1] - range[0]).max_element() > 1 {
            // Above the level where the corners of the box part ways there is only one path.
            let (fork, low) = ((range[0] ^ range[1]).max_element().ilog2(), path(range[0]));
            let above = (fork + 1..self.levels).rev();
            let node = above.fold(ROOT, |node, level| self.nodes[node as usize][octant(low, level)]);
            return self.descend(node, fork, range[0] >> (fork + 1) << (fork + 1), &range, &mut visit);
        }
        let heads = self.heads_in_block(range);
        let mut wanted = (0..8).map(|corner| u32::from(heads[corner] != 0) << corner).sum::<u32>();
        while wanted != 0 {
            let corner = wanted.trailing_zeros() % 8;
            wanted &= wanted - 1;
            visit(range[0] + UVec3::new(corner & 1, (corner >> 1) & 1, corner >> 2), heads[corner as usize])?;
        }
        ControlFlow::Continue(())
    }

    /// The first and the last cell of the box around a sphere.
    #[inline(always)]
    fn range(&self, center: Vec3, radius: f32) -> [UVec3; 2] {
        let reach = radius * (1.0 + 4.0 * f32::EPSILON);
        [self.cell(center - reach), self.cell(center + reach)]
    }

    /// By octant of a range that is at most two cells a side: the first bucket of that leaf, plus one, or 0.
    #[inline(always)]
    fn heads_in_block(&self, [first, last]: [UVec3; 2]) -> [u32; 8] {
        let (low, high) = (path(first), path(last));
        let [x, y, z] = AXIS_BITS.map(|bits| (low ^ high) & bits);
        let paths = [low, low ^ x, low ^ y, low ^ x ^ y, low ^ z, low ^ x ^ z, low ^ y ^ z, high];
        let spans = first.cmpne(last).bitmask() as usize;
        let mut heads = self.parents(paths);
        for (corner, head) in heads.iter_mut().enumerate() {
            let found = self.nodes[*head as usize][octant(paths[corner], 0)];
            *head = select_unpredictable(corner & !spans == 0, found, 0);
        }
        heads
    }

    fn descend<B>(
        &self,
        node: u32,
        level: u32,
        corner: UVec3,
        range: &[UVec3; 2],
        visit: &mut impl FnMut(UVec3, u32) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        const LOW_HALF: [u32; 3] = [0x55, 0x33, 0x0f];
        let middle = corner + (1 << level);
        let mut wanted = 0xff;
        for axis in 0..3 {
            let low = if range[0][axis] < middle[axis] { LOW_HALF[axis] } else { 0 };
            let high = if range[1][axis] >= middle[axis] { !LOW_HALF[axis] } else { 0 };
            wanted &= low | high;
        }
        let children = &self.nodes[node as usize];
        wanted &= (0..8).map(|octant| u32::from(children[octant] != 0) << octant).sum::<u32>();
        while wanted != 0 {
            let octant = wanted.trailing_zeros() % 8;
            wanted &= wanted - 1;
            let (child, corner) =
                (children[octant as usize], corner + (UVec3::new(octant & 1, (octant >> 1) & 1, octant >> 2) << level));
            if level == 0 { visit(corner, child)? } else { self.descend(child, level - 1, corner, range, visit)? }
        }
        ControlFlow::Continue(())
    }

    #[inline]
    fn cell(&self, point: Vec3) -> UVec3 {
        // All three at once, which a cast of each is not.
        let place = F32x4::of(((point - self.origin) * self.cells_per_unit).extend(0.0).to_array());
        let last = F32x4::of(((1 << self.levels) - 1) as f32);
        let [x, y, z, _] = place.max_precise(F32x4::of(0.0)).min(last).to_int::<i32x4<_>>().to_array();
        UVec3::new(x as u32, y as u32, z as u32)
    }
}

/// A cell's octant on every level, three bits each: its Morton code.
#[inline]
fn path(cell: UVec3) -> u64 {
    const SPREAD: [u32; 1024] = {
        let (mut table, mut bits) = ([0; 1024], 1);
        while bits < 1024 {
            table[bits] = (table[bits >> 1] << 3) | (bits as u32 & 1);
            bits += 1;
        }
        table
    };
    let spread =
        |bits: u32| u64::from(SPREAD[bits as usize % 1024]) | (u64::from(SPREAD[(bits >> 10) as usize % 1024]) << 30);
    spread(cell.x) | (spread(cell.y) << 1) | (spread(cell.z) << 2)
}

#[inline]
fn octant(path: u64, level: u32) -> usize {
    (path >> (3 * level)) as usize % 8
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Random;

    #[test]
    fn finds_what_brute_force_finds() {
        let mut random = Random::new(3, 0);
        for leaf_size in [0.0, 0.01, 0.2, 5.0] {
            let mut tree = Octree::new(Aabb { min: Vec3::NEG_ONE, max: Vec3::ONE }, leaf_size);
            // Some points lie outside the bounds, and many share one place.
            let points: Vec<_> =
                (0..2000).map(|i| if i % 20 == 0 { Vec3::ZERO } else { random.in_cube() * 1.2 }).collect();
            let numbered: Vec<_> = points.iter().copied().zip(0..).collect();
            numbered[..999].iter().for_each(|&(point, index)| tree.insert(point, index));
            tree.insert_all(&numbered[999..]);
            for _ in 0..200 {
                let (center, radius) = (random.in_cube() * 1.3, random.unit().powi(3) * 0.8);
                let mut found = vec![];
                let _ = tree.within::<()>(center, radius, |point, index| {
                    assert_eq!(point, points[index]);
                    found.push(index);
                    ControlFlow::Continue(())
                });
                let mut staged = vec![];
                tree.buckets_near_each(&[Vec3::ONE, center], radius, &mut Searches::default(), |search, bucket| {
                    let is_near = |lane: &usize| search == 1 && bucket.near(center, radius) >> lane & 1 == 1;
                    staged.extend((0..BUCKET).filter(is_near).map(|lane| bucket.values[lane]));
                });
                found.sort_unstable();
                staged.sort_unstable();
                assert_eq!(staged, found);
                let near = |&i: &usize| points[i].distance_squared(center) <= radius * radius;
                assert_eq!(found, (0..points.len()).filter(near).collect::<Vec<_>>());
            }
            tree.clear();
            assert!(tree.within(Vec3::ZERO, 9.0, |_, _| ControlFlow::Break(())).is_continue());
        }
    }
}
