//! Splits a tile's floors into sheets: stretches of ground that do not overlap when seen from above, and so can be
//! worked on as flat polygons. A square in which the ground winds over itself is quartered.

use super::barriers::Barrier;
use super::field::{Field, NONE, Node};
use super::grid::Square;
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
    /// Its nodes in a box of cells that reaches a little outside the square, row by row.
    nodes: Vec<u32>,
    low: IVec2,
    size: IVec2,
}

impl<'a> Sheet<'a> {
    /// Its `own` nodes are among the `flooded`.
    fn new(field: &'a Field<'a>, square: Square, flooded: &[u32], own: &[u32]) -> Self {
        let cell = |&node: &u32| field.node(node).cell;
        let low = flooded.iter().map(cell).fold(IVec2::MAX, IVec2::min);
        let size = flooded.iter().map(cell).fold(IVec2::MIN, IVec2::max) - low + 1;
        let mut nodes = vec![NONE; size.element_product() as usize];
        for node in flooded {
            let within = cell(node) - low;
            nodes[(within.y * size.x + within.x) as usize] = *node;
        }
        Self { field, square, cells: own.iter().map(cell).collect(), walls: Vec::new(), nodes, low, size }
    }

    /// Its floor in a cell, which may be a little outside the square.
    #[inline]
    pub fn node(&self, cell: IVec2) -> Option<&Node> {
        let within = cell - self.low;
        if within.as_uvec2().cmpge(self.size.as_uvec2()).any() {
            return None;
        }
        let node = self.nodes[(within.y * self.size.x + within.x) as usize];
        (node != NONE).then(|| self.field.node(node))
    }

    /// Its floors in the cell of a point and the eight around.
    pub fn around(&self, point: DVec2) -> impl Iterator<Item = &Node> {
        let home = point.floor().as_ivec2();
        (0..9).filter_map(move |index| self.node(home + IVec2::new(index % 3 - 1, index / 3 - 1)))
    }

    /// Takes in the barriers that are on it. Returns false if one is also over or under another part of it, unless
    /// it is given the `nearness` of each node to its own cells, when the storey of the nearest around the barrier decides.
    fn take_walls(&mut self, barriers: &Stack, nearness: Option<&HashMap<IVec2, usize>>) -> bool {
        let terrain = self.field.terrain;
        let margin = terrain.radius + 1.0;
        let low = self.cells.iter().fold(IVec2::MAX, |low, &cell| low.min(cell)).as_dvec2() - margin;
        let high = self.cells.iter().fold(IVec2::MIN, |high, &cell| high.max(cell)).as_dvec2() + 1.0 + margin;
        let is_near = |a: DVec3, b: DVec3| a.min(b).xz().cmple(high).all() && a.max(b).xz().cmpge(low).all();
        let heights = || self.nodes.iter().filter(|&&node| node != NONE).map(|&node| self.field.node(node).y);
        let storey = SAME_STOREY * terrain.height;
        let level =
            barriers.between(heights().fold(f64::MAX, f64::min) - storey, heights().fold(f64::MIN, f64::max) + storey);
        for &[a, b] in level.iter().filter(|[a, b]| is_near(*a, *b)) {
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

/// Barriers from the lowest up.
struct Stack {
    barriers: Vec<Barrier>,
    /// The most that any rises.
    rise: f64,
}

fn foot([a, b]: &Barrier) -> f64 {
    a.y.min(b.y)
}

impl Stack {
    fn within(window: Square, barriers: &[Barrier]) -> Self {
        let mut barriers: Vec<Barrier> = barriers.iter().filter_map(|&barrier| window.clip(barrier)).collect();
        barriers.sort_by(|a, b| foot(a).total_cmp(&foot(b)));
        Self { rise: barriers.iter().map(|[a, b]| (a.y - b.y).abs()).fold(0.0, f64::max), barriers }
    }

    /// All that reach between two heights, and some that do not.
    fn between(&self, low: f64, high: f64) -> &[Barrier] {
        let under = |height: f64| self.barriers.partition_point(|barrier| foot(barrier) < height);
        &self.barriers[under(low - self.rise)..under(high)]
    }
}

/// The sheets of a tile.
pub(super) fn of<'a>(field: &'a Field<'a>, tile: Square, barriers: &[Barrier]) -> Vec<Sheet<'a>> {
    let count = field.count() as usize;
    let mut splitter = Splitter {
        field,
        marks: vec![0; count],
        cell_marks: vec![0; field.window.cell_count()],
        mark: 0,
        is_done: vec![false; count],
        sheets: Vec::new(),
    };
    splitter.split(tile, &(0..field.count()).collect::<Vec<_>>(), barriers);
    splitter.sheets
}

struct Splitter<'a> {
    field: &'a Field<'a>,
    /// By node, and by cell: the last flood to have reached it.
    marks: Vec<u32>,
    cell_marks: Vec<u32>,
    mark: u32,
    /// By node: whether it is in a sheet's square already.
    is_done: Vec<bool>,
    sheets: Vec<Sheet<'a>>,
}

impl Splitter<'_> {
    fn split(&mut self, square: Square, seeds: &[u32], barriers: &[Barrier]) {
        let field = self.field;
        let window = square.grown(reach(field.terrain));
        let stack = Stack::within(window, barriers);
        let must = square.side <= SMALLEST;
        let first_mark = self.mark + 1;
        let mut tangled = Vec::new();
        for &seed in seeds.iter().filter(|&&seed| square.holds(field.node(seed).cell)) {
            if self.is_done[seed as usize] || (!must && self.marks[seed as usize] >= first_mark) {
                continue;
            }
            let (flooded, overlaps) = self.flood(seed, window, must);
            let is_own = |&node: &u32| square.holds(field.node(node).cell) && !self.is_done[node as usize];
            let own: Vec<u32> = flooded.iter().copied().filter(is_own).collect();
            // The flood has come to the nearest first.
            let nearness = must.then(|| flooded.iter().map(|&node| field.node(node).cell).zip(0..).collect());
            if !overlaps
                && let mut sheet = Sheet::new(field, square, &flooded, &own)
                && sheet.take_walls(&stack, nearness.as_ref())
            {
                self.sheets.push(sheet);
                for node in own {
                    self.is_done[node as usize] = true;
                }
            } else {
                tangled.extend(own);
            }
        }
        if !tangled.is_empty() {
            for quarter in square.quarters() {
                self.split(quarter, &tangled, &stack.barriers);
            }
        }
    }

    /// Marks the nodes that a seed leads to within a window. Also says whether two of them share a cell; with
    /// `one_a_cell`, the farther is left out instead.
    fn flood(&mut self, seed: u32, window: Square, one_a_cell: bool) -> (Vec<u32>, bool) {
        let field = self.field;
        self.mark += 1;
        self.marks[seed as usize] = self.mark;
        self.cell_marks[field.window.slot(field.node(seed).cell)] = self.mark;
        let mut nodes = vec![seed];
        let mut overlaps = false;
        let mut next = 0;
        while let Some(&node) = nodes.get(next) {
            next += 1;
            for other in field.node(node).links {
                if other == NONE || self.marks[other as usize] == self.mark {
                    continue;
                }
                let cell = field.node(other).cell;
                let cell_mark = &mut self.cell_marks[field.window.slot(cell)];
                let is_taken = *cell_mark == self.mark;
                if window.holds(cell) && !(is_taken && one_a_cell) {
                    overlaps |= is_taken;
                    *cell_mark = self.mark;
                    self.marks[other as usize] = self.mark;
                    nodes.push(other);
                }
            }
        }
        (nodes, overlaps)
    }
}
