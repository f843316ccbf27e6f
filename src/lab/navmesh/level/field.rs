//! The floors at the middle of each cell of one tile, and which of them lead to which.
//!
//! The grid only tells storeys apart; barriers give the ground its shape. A cell is no wider than the agent's radius
//! allows, so wherever the agent can be, the middles of the cells around it are on the same ground.

use super::barriers::Barrier;
use super::cracks;
use super::facing::Facing;
use super::grid::{Columns, Square, middle};
use super::probe::Probe;
use super::terrain::{Hit, Terrain};
use crate::geometry::DAabb;
use crate::geometry::planar::lifted;
use glam::{IVec2, Vec3Swizzles};
use std::collections::HashMap;
use std::ops::ControlFlow::Continue;

pub(super) const NONE: u32 = u32::MAX;
/// A way and its opposite are two apart.
const WAYS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
/// A floor at the middle of a cell.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub cell: IVec2,
    pub y: f64,
    /// By way.
    pub links: [u32; 4],
    /// It stands in for a floor, over a crack or a bevel.
    pub is_bridge: bool,
}

pub(super) struct Field<'a> {
    pub terrain: &'a Terrain,
    pub window: Square,
    /// The real floors, by cell. The bridges follow them among the items.
    nodes: Columns<Node>,
    bridges: HashMap<IVec2, Vec<u32>>,
    /// By cell.
    has_bridges: Vec<bool>,
    /// By cell and axis: the heights of the barriers between it and the next.
    fences: Columns<f64>,
}

/// How many rings of bridges may be laid out from the real floors.
pub(super) fn bridge_rings(terrain: &Terrain) -> i32 {
    terrain.stride.ceil().max(1.0) as i32
}

fn floors(terrain: &Terrain, window: Square) -> Columns<Node> {
    let bounds = terrain.bounds().grown(1.0);
    let min = lifted(window.low.as_dvec2(), bounds.min.y);
    let max = lifted((window.low + window.side).as_dvec2(), bounds.max.y);
    let (mut hits, mut probe) = (Vec::new(), Probe::new(terrain));
    let _ = terrain.each_lying_in(DAabb { min, max }, |triangle, corners| {
        let facing = terrain.facing(triangle);
        let mut add = |cell: IVec2, y: f64| hits.push((window.slot(cell) as u32, Hit { y, facing }));
        window.each_under(corners, &mut add);
        if facing == Facing::Walkable {
            cracks::each_beside(terrain, &mut probe, window, (triangle, corners), add);
        }
        Continue(())
    });
    let hits = Columns::new(window.cell_count(), &hits, |hit| hit.y);

    let mut is_under_a_crack = |cell: IVec2, y: f64| {
        let is_covered = |cell: IVec2, rise: f64| {
            window.holds(cell) && hits.has_between(window.slot(cell), [y + rise, y + terrain.height], |hit| hit.y)
        };
        // Probing is dear, so it is done only between two higher floors, or beside one that is higher than a slope could be.
        let least = terrain.crack * terrain.steepness;
        let is_between = |way: &IVec2| is_covered(cell - way, least) && is_covered(cell + way, least);
        let is_beside = |way: &IVec2| is_covered(cell + way, terrain.climb + terrain.steepness);
        (WAYS[..2].iter().any(is_between) || WAYS.iter().any(is_beside))
            && probe.is_under_any_crack(lifted(middle(cell), y))
    };
    let mut nodes = Vec::new();
    for slot in (0..window.cell_count()).filter(|&slot| !hits.span(slot).is_empty()) {
        let column = hits.column(slot);
        let cell = window.low + IVec2::new(slot as i32 % window.side, slot as i32 / window.side);
        for index in 0..column.len() {
            if let Some(Hit { y, facing: Facing::Walkable }) = terrain.floor(column, index)
                && !is_under_a_crack(cell, y)
            {
                nodes.push((slot as u32, Node { cell, y, links: [NONE; 4], is_bridge: false }));
            }
        }
    }
    drop(hits);
    Columns::new(window.cell_count(), &nodes, |node| node.y)
}

/// Where the barriers pass between the middles of two cells.
fn fences(window: Square, barriers: &[Barrier]) -> Columns<f64> {
    let mut fences = Vec::new();
    for &[a, b] in barriers {
        for axis in 0..2 {
            let across = 1 - axis;
            let [from, to] = [a.xz()[across], b.xz()[across]];
            for line in window.between(across, from.min(to), from.max(to)).filter(|_| from != to) {
                let crossing = a.lerp(b, ((f64::from(line) + 0.5 - from) / (to - from)).clamp(0.0, 1.0));
                let mut cell = IVec2::splat(line);
                cell[axis] = (crossing.xz()[axis] - 0.5).floor() as i32;
                if window.holds(cell) {
                    fences.push(((2 * window.slot(cell) + axis) as u32, crossing.y));
                }
            }
        }
    }
    Columns::new(2 * window.cell_count(), &fences, |&foot| foot)
}

impl<'a> Field<'a> {
    /// The barriers are clipped to the window.
    pub fn new(terrain: &'a Terrain, window: Square, barriers: &[Barrier]) -> Self {
        let mut field = Self {
            terrain,
            window,
            nodes: floors(terrain, window),
            bridges: HashMap::new(),
            has_bridges: vec![false; window.cell_count()],
            fences: fences(window, barriers),
        };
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
        &self.nodes.items[index as usize]
    }

    /// The node of a cell that is nearest a height, and how far from it.
    #[inline]
    fn nearest(&self, cell: IVec2, y: f64) -> Option<(u32, f64)> {
        let slot = self.window.slot(cell);
        let span = self.nodes.span(slot);
        let above = span.start + self.nodes.column(slot).partition_point(|node| node.y < y);
        let floors = above.saturating_sub(1).max(span.start) as u32..(above + 1).min(span.end) as u32;
        let bridges = if self.has_bridges[slot] { &self.bridges[&cell][..] } else { &[] };
        let gaps = floors.chain(bridges.iter().copied()).map(|index| (index, (self.node(index).y - y).abs()));
        gaps.min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// Joins a node to the next one along a way, unless a barrier is between. If there is none, it may lay a bridge.
    #[inline]
    fn link(&mut self, index: u32, way: usize, may_bridge: bool) {
        let Node { cell, y, links, .. } = *self.node(index);
        let (next, terrain) = (cell + WAYS[way], self.terrain);
        if links[way] != NONE || !self.window.holds(next) {
            return;
        }
        let fence = 2 * self.window.slot(cell.min(next)) + way % 2;
        if self.fences.has_between(fence, [y - 0.5 * terrain.height, y + 0.5 * terrain.height], |&foot| foot) {
            return;
        }
        let tallest = (0.5 * terrain.height).max(terrain.climb + terrain.steepness);
        let body = |cell: IVec2| lifted(middle(cell), y + tallest.midpoint(terrain.height));
        let other = match self.nearest(next, y) {
            Some((other, gap)) if gap <= tallest => other,
            Some((_, gap)) if gap < 0.9 * terrain.height => return,
            _ if may_bridge && !terrain.is_blocked(body(cell), body(next)) => self.lay_bridge(next, y),
            _ => return,
        };
        if self.nearest(cell, self.node(other).y).is_some_and(|(back, _)| back == index) {
            self.nodes.items[index as usize].links[way] = other;
            self.nodes.items[other as usize].links[(way + 2) % 4] = index;
        }
    }

    fn lay_bridge(&mut self, cell: IVec2, y: f64) -> u32 {
        let index = self.count();
        self.nodes.items.push(Node { cell, y, links: [NONE; 4], is_bridge: true });
        self.bridges.entry(cell).or_default().push(index);
        self.has_bridges[self.window.slot(cell)] = true;
        index
    }
}
