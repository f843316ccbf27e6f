//! The floors at the middle of each cell of one tile, and which of them lead to which.
//!
//! The grid only tells storeys apart; barriers give the ground its shape. A cell is no wider than the agent's radius
//! allows, so wherever the agent can be, the middles of the cells around it are on the same ground.

use super::barriers::Barrier;
use super::terrain::{Facing, Hit, Plane, Terrain};
use crate::geometry::DAabb;
use crate::geometry::planar::{edges, lifted};
use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};
use std::ops::Range;

pub(super) const NONE: u32 = u32::MAX;
/// A way and its opposite are two apart.
const WAYS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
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
        let first = (low - 0.5 - ON_AN_EDGE).ceil() as i32;
        let last = (high - 0.5 + ON_AN_EDGE).floor() as i32;
        first.max(self.low[axis])..last.saturating_add(1).min(self.low[axis] + self.side)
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

/// A floor at the middle of a cell.
pub(super) struct Node {
    pub cell: IVec2,
    pub y: f64,
    /// By way.
    pub links: [u32; 4],
    /// It stands in for a floor, over a crack or a bevel.
    pub is_bridge: bool,
}

/// A short list for each slot, with no allocation for each.
struct Lists<T> {
    heads: Vec<u32>,
    items: Vec<(T, u32)>,
}

impl<T> Lists<T> {
    fn new(slots: usize) -> Self {
        Self { heads: vec![NONE; slots], items: Vec::new() }
    }

    #[inline]
    fn push(&mut self, slot: usize, item: T) {
        let next = std::mem::replace(&mut self.heads[slot], self.items.len() as u32);
        self.items.push((item, next));
    }

    #[inline]
    fn iter(&self, slot: usize) -> impl Iterator<Item = (u32, &T)> {
        let mut next = self.heads[slot];
        std::iter::from_fn(move || {
            let (item, after) = self.items.get(next as usize)?;
            Some((std::mem::replace(&mut next, *after), item))
        })
    }
}

pub(super) struct Field<'a> {
    pub terrain: &'a Terrain,
    pub window: Square,
    /// By cell.
    nodes: Lists<Node>,
    /// By cell and axis: the heights of the barriers between it and the next.
    fences: Lists<f64>,
}

/// How many rings of bridges may be laid out from the real floors.
pub(super) fn bridge_rings(terrain: &Terrain) -> i32 {
    terrain.stride.ceil().max(1.0) as i32
}

impl<'a> Field<'a> {
    /// The barriers are clipped to the window.
    pub fn new(terrain: &'a Terrain, window: Square, barriers: &[Barrier]) -> Self {
        let cells = (window.side * window.side) as usize;
        let mut field = Self { terrain, window, nodes: Lists::new(cells), fences: Lists::new(2 * cells) };
        field.find_floors();
        for &barrier in barriers {
            field.fence(barrier);
        }
        let mut fresh = 0..field.count();
        for ring in 0..=bridge_rings(terrain) {
            for node in fresh.clone() {
                for way in 0..WAYS.len() {
                    field.link(node, way, ring < bridge_rings(terrain));
                }
            }
            fresh = fresh.end..field.count();
        }
        field
    }

    pub fn count(&self) -> u32 {
        self.nodes.items.len() as u32
    }

    #[inline]
    pub fn node(&self, index: u32) -> &Node {
        &self.nodes.items[index as usize].0
    }

    /// The nodes of a cell in the window.
    #[inline]
    pub fn column(&self, cell: IVec2) -> impl Iterator<Item = (u32, &Node)> {
        self.nodes.iter(self.slot(cell))
    }

    #[inline]
    fn slot(&self, cell: IVec2) -> usize {
        let within = cell - self.window.low;
        (within.y * self.window.side + within.x) as usize
    }

    fn find_floors(&mut self) {
        let (terrain, window) = (self.terrain, self.window);
        let bounds = terrain.bounds().grown(1.0);
        let min = lifted(window.low.as_dvec2(), bounds.min.y);
        let max = lifted((window.low + window.side).as_dvec2(), bounds.max.y);
        let mut hits = Lists::new(self.nodes.heads.len());
        terrain.each_in(DAabb { min, max }, |triangle, corners| {
            let facing = terrain.facing(triangle);
            window.each_under(corners, |cell, y| hits.push(self.slot(cell), Hit { y, facing }));
        });
        let mut column: Vec<Hit> = Vec::new();
        for slot in (0..hits.heads.len()).filter(|&slot| hits.heads[slot] != NONE) {
            column.clear();
            column.extend(hits.iter(slot).map(|(_, hit)| *hit));
            column.sort_unstable_by(|a, b| a.y.total_cmp(&b.y));
            let cell = window.low + IVec2::new(slot as i32 % window.side, slot as i32 / window.side);
            for index in 0..column.len() {
                if let Some(Hit { y, facing: Facing::Walkable }) = terrain.floor(&column, index) {
                    self.nodes.push(slot, Node { cell, y, links: [NONE; 4], is_bridge: false });
                }
            }
        }
    }

    /// Notes where a barrier passes between the middles of two cells.
    fn fence(&mut self, [a, b]: Barrier) {
        for axis in 0..2 {
            let across = 1 - axis;
            let [from, to] = [a.xz()[across], b.xz()[across]];
            for line in self.window.between(across, from.min(to), from.max(to)).filter(|_| from != to) {
                let crossing = a.lerp(b, ((f64::from(line) + 0.5 - from) / (to - from)).clamp(0.0, 1.0));
                let mut cell = IVec2::splat(line);
                cell[axis] = (crossing.xz()[axis] - 0.5).floor() as i32;
                if self.window.holds(cell) {
                    self.fences.push(2 * self.slot(cell) + axis, crossing.y);
                }
            }
        }
    }

    #[inline]
    fn nearest(&self, cell: IVec2, y: f64) -> Option<(u32, f64)> {
        self.column(cell).map(|(index, node)| (index, (node.y - y).abs())).min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// Joins a node to the next one along a way, unless a barrier is between. If there is none, it may lay a bridge.
    #[inline]
    fn link(&mut self, index: u32, way: usize, may_bridge: bool) {
        let Node { cell, y, links, .. } = *self.node(index);
        let (next, terrain) = (cell + WAYS[way], self.terrain);
        if links[way] != NONE || !self.window.holds(next) {
            return;
        }
        let fence = 2 * self.slot(cell.min(next)) + way % 2;
        if self.fences.iter(fence).any(|(_, foot)| (foot - y).abs() < 0.5 * terrain.height) {
            return;
        }
        let tallest = (0.5 * terrain.height).max(terrain.climb + terrain.steepness);
        let body = |cell: IVec2| lifted(middle(cell), y + tallest.midpoint(terrain.height));
        let other = match self.nearest(next, y) {
            Some((other, gap)) if gap <= tallest => other,
            Some((_, gap)) if gap < 0.9 * terrain.height => return,
            _ if may_bridge && !terrain.is_blocked(body(cell), body(next)) => {
                self.nodes.push(self.slot(next), Node { cell: next, y, links: [NONE; 4], is_bridge: true });
                self.count() - 1
            }
            _ => return,
        };
        if self.nearest(cell, self.node(other).y).is_some_and(|(back, _)| back == index) {
            self.nodes.items[index as usize].0.links[way] = other;
            self.nodes.items[other as usize].0.links[(way + 2) % 4] = index;
        }
    }
}
