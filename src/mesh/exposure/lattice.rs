//! Finds the probes about any point of the surface, without UVs or triangles. `lib/lattice.wgsl` reads the same table.
//!
//! Each node of a cubic lattice names its nearest probe, for each of the six ways that a surface may face. So the two sides of
//! a leaf do not mix. Only nodes near the surface are kept, in a hash table whose buckets hold two.

use super::Probe;
use crate::base::constants::constants;
use glam::{UVec3, Vec3};

constants! { LATTICE:
    /// Nodes are counted from this far below the origin, in local units, and there are at most this many along an axis.
    LATTICE_MARGIN: f32 = 1.5;
    LATTICE_SIDE: u32 = 4096;
    /// The low bits of an entry's second word, which hold its probe plus one.
    PROBE_BITS: u32 = 17;
    /// What the two words of a key are multiplied by.
    FIRST_KEY_FACTOR: u32 = 0x9e37_79b1;
    SECOND_KEY_FACTOR: u32 = 0x85eb_ca6b;
}

/// A probe is also listed for any way that its normal is within this of being nearest to.
const AXIS_SLACK: f32 = 0.25;
/// In squared cells: what it counts against a probe that it does not face just that way.
const TURNED_COST: f32 = 0.6;
/// At first, for each probe. They are doubled while over half of the entries are taken.
const BUCKETS_A_PROBE: usize = 4;

/// X and Y; then Z, the way that it faces, and the probe. It is all 0 if it is free.
type Entry = [u32; 2];

#[derive(Debug)]
pub(crate) struct Lattice {
    /// Of the probes.
    pub(super) spacing: f32,
    /// The side of a cell.
    pub cell: f32,
    /// A power of two of them.
    pub buckets: Vec<[Entry; 2]>,
}

fn key_of(node: UVec3, axis: usize, rise: f32) -> Entry {
    let way = 2 * axis as u32 + u32::from(rise < 0.0);
    [node.x | (node.y << 16), (node.z | (way << 12)) << PROBE_BITS]
}

fn probe_of(entry: Entry) -> Option<usize> {
    (entry[1] as usize % (1 << PROBE_BITS)).checked_sub(1)
}

impl Lattice {
    pub(super) fn new(probes: &[Probe], spacing: f32) -> Self {
        let cell = spacing.clamp(2.0 * LATTICE_MARGIN / (LATTICE_SIDE - 1) as f32, LATTICE_MARGIN);
        let mut lattice = Self { spacing, cell, buckets: Vec::new() };
        let mut size = (BUCKETS_A_PROBE * probes.len()).next_power_of_two();
        while !lattice.fill(probes, size) {
            size *= 2;
        }
        lattice
    }

    /// Returns whether there was room.
    fn fill(&mut self, probes: &[Probe], size: usize) -> bool {
        self.buckets = vec![[[0; 2]; 2]; size];
        let mut costs = vec![f32::MAX; 2 * size];
        let mut count = 0;
        for (probe, number) in probes.iter().zip(1..) {
            let (place, rises) = (self.place_of(probe.position), probe.normal.abs());
            for axis in (0..3).filter(|&axis| rises[axis] >= rises.max_element() - AXIS_SLACK) {
                for corner in 0..8 {
                    let node = place.as_uvec3() + UVec3::new(corner & 1, (corner >> 1) & 1, corner >> 2);
                    let key = key_of(node, axis, probe.normal[axis]);
                    let slot = self.slot_of(key);
                    let cost = place.distance_squared(node.as_vec3()) + TURNED_COST * (1.0 - rises[axis]);
                    count += usize::from(costs[slot] == f32::MAX);
                    if cost < costs[slot] {
                        costs[slot] = cost;
                        self.buckets[slot / 2][slot % 2] = [key[0], key[1] | number];
                    }
                }
            }
            if count > size {
                return false;
            }
        }
        true
    }

    fn place_of(&self, point: Vec3) -> Vec3 {
        ((point + LATTICE_MARGIN) / self.cell).clamp(Vec3::ZERO, Vec3::splat((LATTICE_SIDE - 2) as f32))
    }

    /// The entry that has this key, or else the free one that it would take.
    fn slot_of(&self, key: Entry) -> usize {
        let mixed = key[0].wrapping_mul(FIRST_KEY_FACTOR) ^ (key[1] >> PROBE_BITS).wrapping_mul(SECOND_KEY_FACTOR);
        let entries = self.buckets.as_flattened();
        let mut slot = 2 * ((mixed ^ (mixed >> 15)) as usize & (self.buckets.len() - 1));
        while entries[slot][1] != 0 && (entries[slot][0] != key[0] || (entries[slot][1] ^ key[1]) >> PROBE_BITS != 0) {
            slot = (slot + 1) & (entries.len() - 1);
        }
        slot
    }

    fn probe_at(&self, node: UVec3, axis: usize, rise: f32) -> Option<usize> {
        probe_of(self.buckets.as_flattened()[self.slot_of(key_of(node, axis, rise))])
    }

    /// The probe of the nearest node, on a surface with this normal.
    pub fn nearest(&self, point: Vec3, normal: Vec3) -> Option<usize> {
        let axis = normal.abs().max_position();
        self.probe_at((self.place_of(point) + 0.5).as_uvec3(), axis, normal[axis])
    }

    /// Visits the probes of the four nodes about a point, with weights that add up to 1 if there are any.
    pub fn blend(&self, point: Vec3, normal: Vec3, mut visit: impl FnMut(usize, f32)) {
        let axis = normal.abs().max_position();
        let (first, second) = ((axis + 1) % 3, (axis + 2) % 3);
        let mut place = self.place_of(point);
        place[axis] += 0.5;
        let within = place - place.as_uvec3().as_vec3();
        let taps = [[0, 0], [1, 0], [0, 1], [1, 1]].map(|[across, along]| {
            let mut node = place.as_uvec3();
            node[first] += across;
            node[second] += along;
            let weight = (1.0 - (within[first] - across as f32).abs()) * (1.0 - (within[second] - along as f32).abs());
            self.probe_at(node, axis, normal[axis]).map(|probe| (probe, weight))
        });
        let total: f32 = taps.iter().flatten().map(|tap| tap.1).sum();
        for (probe, weight) in taps.into_iter().flatten() {
            visit(probe, weight / total.max(f32::MIN_POSITIVE));
        }
    }
}
