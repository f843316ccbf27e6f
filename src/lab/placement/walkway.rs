//! Where the agent can get to from the first door, on a grid of bits.
//!
//! The search asks this hundreds of thousands of times, which is too often to rebuild the NavMesh, so it uses this
//! grid, which errs only toward "blocked"; the NavMesh then confirms the finished layout. A new obstacle is judged
//! within a window around it, so the cost does not grow with the room.

use super::Room;
use super::footprint::Footprint;
use glam::DVec2;
use std::ops::Range;

/// How far around a new obstacle a way round is looked for, in metres.
const WINDOW: f64 = 4.5;
const MOST_CELLS: f64 = 4096.0;

#[derive(Clone)]
pub(super) struct Walkway {
    origin: DVec2,
    cell: f64,
    /// Words a row.
    stride: usize,
    rows: usize,
    /// How far a cell's centre must be from a wall for the agent to get to the next.
    clearance: f64,
    reached: Vec<u64>,
    /// The word and bit of each door.
    doors: Vec<(usize, u64)>,
    /// Each word that was changed, with what it held.
    history: Vec<(usize, u64)>,
    flooded: Vec<u64>,
}

/// Rows, and words within them.
type Window = [Range<usize>; 2];

impl Walkway {
    /// `Err` has the index of a door that the agent cannot use even in the empty room.
    pub fn new(room: &Room) -> Result<Self, usize> {
        let ([low, high], radius) = (room.plan().bounds(), room.agent.radius);
        let finest = if (high - low).max_element() < 7.0 { 0.025 } else { 0.05 };
        let cell = ((high - low).max_element() / MOST_CELLS).max(finest);
        let size = ((high - low) / cell).as_usizevec2() + 3;
        let (stride, words) = (size.x.div_ceil(64), size.x.div_ceil(64) * size.y);
        let clearance = radius.hypot(0.5 * cell) * 1.008;
        let mut grid = Self {
            origin: low - cell,
            cell,
            stride,
            rows: size.y,
            clearance,
            reached: vec![!0; words],
            doors: Vec::new(),
            history: Vec::new(),
            flooded: vec![0; words],
        };
        room.floor.walls.iter().for_each(|wall| grid.stamp(wall, &mut Vec::new()));
        for (index, door) in room.doors.iter().enumerate() {
            let spot = room.threshold(door);
            let home = ((spot - grid.origin) / cell).round().as_ivec2();
            let mut around: Vec<_> = (0..49)
                .map(|k| home + glam::ivec2(k % 7 - 3, k / 7 - 3))
                .filter(|at| at.min_element() >= 0 && (at.x as usize) < size.x && (at.y as usize) < size.y)
                .collect();
            let place = |at: &glam::IVec2| grid.origin + at.as_dvec2() * cell;
            around.sort_by_key(|at| place(at).distance_squared(spot).to_bits());
            let inside = around
                .iter()
                .filter(|at| room.plan().contains(place(at)))
                .map(|at| (at.y as usize * stride + at.x as usize / 64, 1 << (at.x % 64)));
            let free = inside.into_iter().find(|&(word, bit)| grid.reached[word] & bit != 0);
            grid.doors.push(free.ok_or(index)?);
        }
        grid.flood(grid.doors[0], &[0..grid.rows, 0..stride]);
        grid.reached = std::mem::replace(&mut grid.flooded, vec![0; words]);
        grid.history.clear();
        grid.doors.iter().position(|&(word, bit)| grid.reached[word] & bit == 0).map_or(Ok(grid), Err)
    }

    /// A point in the history to come back to.
    pub fn mark(&self) -> usize {
        self.history.len()
    }

    pub fn undo(&mut self, mark: usize) {
        self.history.drain(mark..).rev().for_each(|(word, bits)| self.reached[word] = bits);
    }

    /// Adds an obstacle. Returns the box around the ground that it took or cut off, or `None` if it cuts off a door,
    /// or parts ground that goes on beyond the window. Either way, [`Walkway::undo`] takes it back.
    pub fn block(&mut self, print: &Footprint) -> Option<[DVec2; 2]> {
        let (mark, mut rim) = (self.mark(), Vec::new());
        self.stamp(print, &mut rim);
        let [rows, columns] = self.cells_around(print, WINDOW);
        let window = [rows, columns.start / 64..columns.end.div_ceil(64)];
        let (mut anchors, mut touched) = (0, Vec::new());
        for (word, bits) in rim {
            while let open @ 1.. = bits & self.reached[word] & !self.flooded[word] {
                let (piece, is_anchored) = self.flood((word, open & open.wrapping_neg()), &window);
                anchors += usize::from(is_anchored);
                for &(word, bits) in piece.iter().filter(|_| !is_anchored) {
                    self.clear(word, bits);
                }
                touched.extend(piece);
            }
        }
        touched.into_iter().for_each(|(word, _)| self.flooded[word] = 0);
        let corners = |&(word, before): &(usize, u64)| {
            let (lost, x, y) =
                (before & !self.reached[word], (word % self.stride * 64) as f64, (word / self.stride) as f64);
            [lost.trailing_zeros(), 63 - lost.leading_zeros()]
                .map(|bit| self.origin + DVec2::new(x + f64::from(bit), y) * self.cell)
        };
        let lost = self.history[mark..]
            .iter()
            .flat_map(corners)
            .fold([print.center; 2], |[low, high], at| [low.min(at), high.max(at)]);
        (anchors <= 1 && self.doors.iter().all(|&(word, bit)| self.reached[word] & bit != 0)).then_some(lost)
    }

    /// Whether the agent can get within `distance` of a rectangle.
    pub fn comes_within(&self, print: &Footprint, distance: f64) -> bool {
        self.spans(print, distance)
            .any(|(row, columns)| self.words(row, columns).any(|(word, bits)| self.reached[word] & bits != 0))
    }

    fn clear(&mut self, word: usize, bits: u64) {
        if self.reached[word] & bits != 0 {
            self.history.push((word, self.reached[word]));
            self.reached[word] &= !bits;
        }
    }

    /// Clears the cells too near a rectangle, and lists the cells around them.
    fn stamp(&mut self, print: &Footprint, rim: &mut Vec<(usize, u64)>) {
        for (row, columns) in self.spans(print, self.clearance).collect::<Vec<_>>() {
            self.words(row, columns.clone()).for_each(|(word, bits)| self.clear(word, bits));
            let wider = columns.start.saturating_sub(1)..(columns.end + 1).min(self.stride * 64);
            rim.extend(
                (row.saturating_sub(1)..(row + 2).min(self.rows)).flat_map(|row| self.words(row, wider.clone())),
            );
        }
    }

    fn words(&self, row: usize, columns: Range<usize>) -> impl Iterator<Item = (usize, u64)> + use<> {
        let base = row * self.stride;
        let below = |count: usize| if count >= 64 { !0 } else { (1u64 << count) - 1 };
        (columns.start / 64..columns.end.div_ceil(64)).map(move |word| {
            (base + word, below(columns.end - word * 64) & !below(columns.start.saturating_sub(word * 64)))
        })
    }

    /// The cells from `low` to `high` along an axis.
    fn between(&self, axis: usize, low: f64, high: f64) -> Range<usize> {
        let [start, end] =
            [((low - self.origin[axis]) / self.cell + 1.0 - 1e-9), ((high - self.origin[axis]) / self.cell + 1.0)]
                .map(|index| (index as usize).min([self.stride * 64, self.rows][axis]));
        start..end.max(start)
    }

    fn cells_around(&self, print: &Footprint, margin: f64) -> Window {
        [1, 0].map(|axis| {
            let reach = print.reach(DVec2::AXES[axis]) + margin;
            self.between(axis, print.center[axis] - reach, print.center[axis] + reach)
        })
    }

    /// Row by row, the cells within `distance` of a rectangle.
    fn spans(&self, print: &Footprint, distance: f64) -> impl Iterator<Item = (usize, Range<usize>)> + '_ {
        let (corners, outward) = (print.corners(), [-print.front, print.side(), print.front, -print.side()]);
        let [rows, _] = self.cells_around(print, distance);
        let span = move |row: usize| {
            let (y, mut low, mut high) = (self.origin.y + row as f64 * self.cell, f64::MAX, f64::MIN);
            for side in 0..4 {
                let room = distance * distance - (y - corners[side].y).powi(2);
                if room >= 0.0 {
                    (low, high) = (low.min(corners[side].x - room.sqrt()), high.max(corners[side].x + room.sqrt()));
                }
                let [a, b] = [corners[side], corners[(side + 1) % 4]].map(|end| end + outward[side] * distance);
                if (a.y < y) != (b.y < y) {
                    let x = a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y);
                    (low, high) = (low.min(x), high.max(x));
                }
            }
            (row, self.between(0, low, high))
        };
        rows.map(span).filter(|(_, columns)| !columns.is_empty())
    }

    /// Marks in `flooded` the ground that is joined to a cell within the window. Returns that ground, and whether it
    /// has the first door or runs on out of the window.
    fn flood(&mut self, seed: (usize, u64), [rows, words]: &Window) -> (Vec<(usize, u64)>, bool) {
        let (mut open, mut piece, mut is_anchored) =
            (vec![(seed.0 / self.stride, seed.0 % self.stride, seed.1)], Vec::new(), false);
        while let Some((row, column, seeds)) = open.pop() {
            let word = row * self.stride + column;
            let free = self.reached[word] & !self.flooded[word];
            if !(rows.contains(&row) && words.contains(&column)) {
                is_anchored |= seeds & free != 0;
                continue;
            }
            // Adding a seed to its run of bits carries to the run's top end; reversed, to its bottom end.
            let upward = |free: u64, seeds: u64| (free.wrapping_add(seeds) ^ free) & free | seeds;
            let filled = upward(free.reverse_bits(), upward(free, seeds & free).reverse_bits()).reverse_bits();
            if filled == 0 {
                continue;
            }
            self.flooded[word] |= filled;
            piece.push((word, filled));
            is_anchored |= word == self.doors[0].0 && filled & self.doors[0].1 != 0;
            for (row, column, seeds) in [
                (row.wrapping_sub(1), column, filled),
                (row + 1, column, filled),
                (row, column.wrapping_sub(1), filled << 63),
                (row, column + 1, filled >> 63),
            ] {
                if row < self.rows
                    && column < self.stride
                    && seeds & self.reached[row * self.stride + column] & !self.flooded[row * self.stride + column] != 0
                {
                    open.push((row, column, seeds));
                }
            }
        }
        (piece, is_anchored)
    }
}
