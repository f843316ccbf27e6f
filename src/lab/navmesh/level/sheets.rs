//! Splits a tile's floors into sheets: stretches of ground that do not overlap when seen from above, and so can be
//! worked on as flat polygons. A square in which the ground winds over itself is quartered.

use super::barriers::Barrier;
use super::field::{Field, NONE, Node, Square};
use super::terrain::Terrain;
use glam::{DVec2, DVec3, IVec2, Vec3Swizzles};
use std::collections::HashMap;

/// The side of a square that is not quartered again, in cells.
const SMALLEST: i32 = 2;
/// A barrier is matched to floors in pieces no longer than this many cells.
const PIECE: f64 = 0.5;
/// As shares of the agent's height: a barrier is on a floor that is nearer than the first, and on another storey than
/// one that is farther than the second.
const SAME_STOREY: f64 = 0.5;
const OTHER_STOREY: f64 = 0.7;

/// How far outside a square a barrier, or the floor that it is on, can matter to the ground in it. In cells.
pub(super) fn reach(terrain: &Terrain) -> i32 {
    terrain.radius.ceil() as i32 + 2
}

pub(super) struct Sheet<'a> {
    pub field: &'a Field<'a>,
    pub square: Square,
    /// Its cells in the square.
    pub cells: Vec<IVec2>,
    /// The barriers on it, seen from above.
    pub walls: Vec<[DVec2; 2]>,
    /// By node: the last sheet to have taken it in.
    marks: &'a [u32],
    mark: u32,
}

impl Sheet<'_> {
    /// Its floor in a cell, which may be a little outside the square.
    #[inline]
    pub fn node(&self, cell: IVec2) -> Option<&Node> {
        if !self.field.window.holds(cell) {
            return None;
        }
        self.field.column(cell).find(|(index, _)| self.marks[*index as usize] == self.mark).map(|(_, node)| node)
    }

    /// Its floors in the cell of a point and the eight around.
    pub fn around(&self, point: DVec2) -> impl Iterator<Item = &Node> {
        let home = point.floor().as_ivec2();
        (0..9).filter_map(move |index| self.node(home + IVec2::new(index % 3 - 1, index / 3 - 1)))
    }

    /// Takes in the barriers that are on it. Returns false if one is also over or under another part of it, unless
    /// it is given the `nearness` of each node to its own cells, when the storey of the nearest around the barrier decides.
    fn take_walls(&mut self, barriers: &[Barrier], nearness: Option<&HashMap<IVec2, usize>>) -> bool {
        let terrain = self.field.terrain;
        let margin = terrain.radius + 1.0;
        let low = self.cells.iter().fold(IVec2::MAX, |low, &cell| low.min(cell)).as_dvec2() - margin;
        let high = self.cells.iter().fold(IVec2::MIN, |high, &cell| high.max(cell)).as_dvec2() + 1.0 + margin;
        let is_near = |a: DVec3, b: DVec3| a.min(b).xz().cmple(high).all() && a.max(b).xz().cmpge(low).all();
        for &[a, b] in barriers.iter().filter(|[a, b]| is_near(*a, *b)) {
            let pieces = (a.xz().distance(b.xz()) / PIECE).ceil().max(1.0);
            let mut is_running = false;
            for piece in 0..pieces as u32 {
                let [from, to] = [piece, piece + 1].map(|end| a.lerp(b, f64::from(end) / pieces));
                let place = from.midpoint(to);
                let gap = |node: &Node| (node.y - place.y).abs() / terrain.height;
                let mut is_on = is_near(from, to) && self.around(place.xz()).any(|node| gap(node) < SAME_STOREY);
                if is_on && self.around(place.xz()).any(|node| gap(node) > OTHER_STOREY) {
                    let Some(nearness) = nearness else { return false };
                    let nearest = self.around(place.xz()).min_by_key(|node| nearness.get(&node.cell));
                    let is_with_it =
                        |node: &&Node| nearest.is_some_and(|own| (node.y - own.y).abs() < SAME_STOREY * terrain.height);
                    is_on = self.around(place.xz()).filter(is_with_it).any(|node| gap(node) < SAME_STOREY);
                }
                match self.walls.last_mut() {
                    Some(wall) if is_on && is_running => wall[1] = to.xz(),
                    _ if is_on => self.walls.push([from.xz(), to.xz()]),
                    _ => {}
                }
                is_running = is_on;
            }
        }
        true
    }
}

/// Visits each sheet of a tile.
pub(super) fn each(field: &Field, tile: Square, barriers: &[Barrier], visit: &mut dyn FnMut(&Sheet)) {
    let count = field.count() as usize;
    let mut splitter = Splitter { field, marks: vec![0; count], mark: 0, is_done: vec![false; count], visit };
    splitter.split(tile, &(0..field.count()).collect::<Vec<_>>(), barriers);
}

struct Splitter<'a> {
    field: &'a Field<'a>,
    marks: Vec<u32>,
    mark: u32,
    /// By node: whether it is in a sheet's square already.
    is_done: Vec<bool>,
    visit: &'a mut dyn FnMut(&Sheet),
}

impl Splitter<'_> {
    fn split(&mut self, square: Square, seeds: &[u32], barriers: &[Barrier]) {
        let field = self.field;
        let window = square.grown(reach(field.terrain));
        let barriers: Vec<Barrier> = barriers.iter().filter_map(|&barrier| window.clip(barrier)).collect();
        let must = square.side <= SMALLEST;
        let first_mark = self.mark + 1;
        let mut tangled = Vec::new();
        for &seed in seeds.iter().filter(|&&seed| square.holds(field.node(seed).cell)) {
            if self.is_done[seed as usize] || (!must && self.marks[seed as usize] >= first_mark) {
                continue;
            }
            let (mut nodes, overlaps) = self.flood(seed, window, must);
            // The flood has come to the nearest first.
            let nearness = must.then(|| nodes.iter().map(|&node| field.node(node).cell).zip(0..).collect());
            nodes.retain(|&node| square.holds(field.node(node).cell) && !self.is_done[node as usize]);
            let cells = nodes.iter().map(|&node| field.node(node).cell).collect();
            let mut sheet = Sheet { field, square, cells, walls: Vec::new(), marks: &self.marks, mark: self.mark };
            if overlaps || !sheet.take_walls(&barriers, nearness.as_ref()) {
                tangled.extend(nodes);
                continue;
            }
            (self.visit)(&sheet);
            for node in nodes {
                self.is_done[node as usize] = true;
            }
        }
        if !tangled.is_empty() {
            for quarter in square.quarters() {
                self.split(quarter, &tangled, &barriers);
            }
        }
    }

    /// Marks the nodes that a seed leads to within a window. Also says whether two of them share a cell; with
    /// `one_a_cell`, the farther is left out instead.
    fn flood(&mut self, seed: u32, window: Square, one_a_cell: bool) -> (Vec<u32>, bool) {
        self.mark += 1;
        self.marks[seed as usize] = self.mark;
        let mut nodes = vec![seed];
        let mut overlaps = false;
        let mut next = 0;
        while let Some(&node) = nodes.get(next) {
            next += 1;
            for other in self.field.node(node).links {
                if other == NONE || self.marks[other as usize] == self.mark {
                    continue;
                }
                let cell = self.field.node(other).cell;
                let is_taken = self.field.column(cell).any(|(index, _)| self.marks[index as usize] == self.mark);
                if window.holds(cell) && !(is_taken && one_a_cell) {
                    overlaps |= is_taken;
                    self.marks[other as usize] = self.mark;
                    nodes.push(other);
                }
            }
        }
        (nodes, overlaps)
    }
}
