//! Squares of the grid's cells, and things that are kept by cell.

use super::barriers::Barrier;
use super::terrain::Plane;
use crate::geometry::DAabb;
use crate::geometry::planar::edges;
use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};
use std::ops::Range;

/// In cells. A middle on the edge between two triangles is on both.
const ON_AN_EDGE: f64 = 1e-7;

/// Whole cells of the plan.
#[derive(Clone, Copy, Debug)]
pub(super) struct Square {
    pub low: IVec2,
    pub side: i32,
}

impl Square {
    pub fn grown(self, margin: i32) -> Self {
        Self { low: self.low - margin, side: self.side + 2 * margin }
    }

    #[inline]
    pub fn holds(self, cell: IVec2) -> bool {
        (cell - self.low).as_uvec2().max_element() < self.side as u32
    }

    /// The number of one of its cells, row by row.
    #[inline]
    pub fn slot(self, cell: IVec2) -> usize {
        let within = cell - self.low;
        (within.y * self.side + within.x) as usize
    }

    pub fn cell_count(self) -> usize {
        (self.side * self.side) as usize
    }

    pub fn quarters(self) -> [Self; 4] {
        let side = self.side / 2;
        [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|corner| Self { low: self.low + corner * side, side })
    }

    /// The part of a barrier that is over it.
    pub fn clip(self, [a, b]: Barrier) -> Option<Barrier> {
        let (mut first, mut last) = (0.0f64, 1.0f64);
        for axis in 0..2 {
            let (from, run) = (a.xz()[axis] - f64::from(self.low[axis]), (b - a).xz()[axis]);
            let sides = [-from, f64::from(self.side) - from];
            if run != 0.0 {
                first = first.max((sides[0] / run).min(sides[1] / run));
                last = last.min((sides[0] / run).max(sides[1] / run));
            } else if sides[0] > 0.0 || sides[1] < 0.0 {
                return None;
            }
        }
        (first <= last).then(|| [a.lerp(b, first), a.lerp(b, last)])
    }

    /// The cells along an axis whose middles are from `low` to `high`.
    #[inline]
    pub fn between(self, axis: usize, low: f64, high: f64) -> Range<i32> {
        // Each is measured so that it is not below 0, where a cast rounds down as `floor` does, and costs far less.
        let (start, end) = (self.low[axis], self.low[axis] + self.side);
        let after_low = (f64::from(end) + 0.5 + ON_AN_EDGE - low).clamp(0.0, self.side.into()) as i32;
        let before_high = (high + 0.5 + ON_AN_EDGE - f64::from(start)).clamp(0.0, self.side.into()) as i32;
        end - after_low..start + before_high
    }

    /// Visits each cell whose middle is under a triangle, with the triangle's height there.
    #[inline]
    pub fn each_under(self, corners: [DVec3; 3], mut visit: impl FnMut(IVec2, f64)) {
        let bounds = DAabb::of(corners);
        let rows = self.between(1, bounds.min.z, bounds.max.z);
        let Some(plane) = Plane::of(corners).filter(|_| !rows.is_empty()) else { return };
        for row in rows {
            let z = (f64::from(row) + 0.5).clamp(bounds.min.z, bounds.max.z);
            let (mut left, mut right) = (f64::MAX, f64::MIN);
            for [a, b] in edges(&corners.map(DVec3::xz)) {
                if a.y != b.y && a.y.min(b.y) <= z && z <= a.y.max(b.y) {
                    let x = a.x + (b.x - a.x) * (z - a.y) / (b.y - a.y);
                    (left, right) = (left.min(x), right.max(x));
                }
            }
            for column in self.between(0, left, right) {
                let cell = IVec2::new(column, row);
                visit(cell, plane.at(middle(cell)).y.clamp(bounds.min.y, bounds.max.y));
            }
        }
    }
}

#[inline]
pub(super) fn middle(cell: IVec2) -> DVec2 {
    cell.as_dvec2() + 0.5
}

/// Things by slot, each slot's from the bottom up. So a storey is found without passing the others.
pub(super) struct Columns<T> {
    starts: Vec<u32>,
    pub items: Vec<T>,
}

impl<T: Copy> Columns<T> {
    pub fn new(slots: usize, entries: &[(u32, T)], height: impl Fn(&T) -> f64) -> Self {
        let mut starts = vec![0; slots + 1];
        for &(slot, _) in entries {
            starts[slot as usize] += 1;
        }
        for slot in 1..=slots {
            starts[slot] += starts[slot - 1];
        }
        let mut items: Vec<T> = entries.iter().map(|entry| entry.1).collect();
        for &(slot, item) in entries {
            starts[slot as usize] -= 1;
            items[starts[slot as usize] as usize] = item;
        }
        for ends in starts.windows(2).filter(|ends| ends[1] > ends[0] + 1) {
            items[ends[0] as usize..ends[1] as usize].sort_unstable_by(|a, b| height(a).total_cmp(&height(b)));
        }
        Self { starts, items }
    }

    /// Among the items.
    #[inline]
    pub fn span(&self, slot: usize) -> Range<usize> {
        self.starts[slot] as usize..self.starts[slot + 1] as usize
    }

    #[inline]
    pub fn column(&self, slot: usize) -> &[T] {
        &self.items[self.span(slot)]
    }

    /// Whether a slot has anything between two heights.
    #[inline]
    pub fn has_between(&self, slot: usize, [low, high]: [f64; 2], height: impl Fn(&T) -> f64) -> bool {
        let column = self.column(slot);
        column.get(column.partition_point(|item| height(item) <= low)).is_some_and(|item| height(item) < high)
    }
}
