//! Some of the cells of a square, as a bit for each.

use super::TILE;
use super::grid::Square;
use crate::lab::navmesh::rings::Rings;
use glam::{DVec2, IVec2};

type Row = u128;
const _: () = assert!(TILE as u32 <= Row::BITS);

pub(super) struct Cells {
    square: Square,
    rows: Vec<Row>,
}

impl Cells {
    pub fn new(square: Square, cells: &[IVec2]) -> Self {
        let mut rows = vec![0; square.side as usize];
        for within in cells.iter().map(|cell| cell - square.low) {
            rows[within.y as usize] |= 1 << within.x;
        }
        Self { square, rows }
    }

    pub fn is_empty(&self) -> bool {
        self.rows.iter().all(|&row| row == 0)
    }

    /// Takes out those whose middles are within `reach` of a wall.
    pub fn remove_near(&mut self, wall: [DVec2; 2], reach: f64) {
        for row in self.rows_near(wall, reach) {
            if self.rows[row] != 0 {
                self.rows[row] &= !self.near(row, wall, reach);
            }
        }
    }

    pub fn has_any_near(&self, wall: [DVec2; 2], reach: f64) -> bool {
        self.rows_near(wall, reach).any(|row| self.rows[row] != 0 && self.rows[row] & self.near(row, wall, reach) != 0)
    }

    fn rows_near(&self, [a, b]: [DVec2; 2], reach: f64) -> impl Iterator<Item = usize> + use<> {
        let first = self.square.low.y;
        self.square.between(1, a.y.min(b.y) - reach, a.y.max(b.y) + reach).map(move |row| (row - first) as usize)
    }

    /// The cells of a row whose middles are within `reach` of a wall. They end on the circle about an end, or on a side.
    fn near(&self, row: usize, [a, b]: [DVec2; 2], reach: f64) -> Row {
        let z = f64::from(self.square.low.y + row as i32) + 0.5;
        let aside = (b - a).perp().normalize_or_zero() * reach;
        let (mut left, mut right) = (f64::MAX, f64::MIN);
        for (end, start) in [(a, a + aside), (b, a - aside)] {
            let room = reach * reach - (z - end.y) * (z - end.y);
            if room >= 0.0 {
                (left, right) = (left.min(end.x - room.sqrt()), right.max(end.x + room.sqrt()));
            }
            let share = (z - start.y) / (b.y - a.y);
            if (0.0..=1.0).contains(&share) {
                let x = start.x + (b.x - a.x) * share;
                (left, right) = (left.min(x), right.max(x));
            }
        }
        let columns = self.square.between(0, left, right);
        if columns.is_empty() {
            return 0;
        }
        Row::MAX >> (Row::BITS as usize - columns.len()) << (columns.start - self.square.low.x)
    }

    /// Covers them with rectangles: runs along each row, joined to equal runs in the row before.
    pub fn rectangles(&self) -> Rings {
        let mut runs: Vec<[u32; 3]> = Vec::new();
        for (number, &row) in (0..).zip(&self.rows) {
            let mut rest = row;
            while rest != 0 {
                let start = rest.trailing_zeros();
                let end = start + (rest >> start).trailing_ones();
                runs.push([start, end, number]);
                rest &= Row::MAX.unbounded_shl(end);
            }
        }
        runs.sort_unstable();
        let mut rings = Rings::new();
        for stack in runs.chunk_by(|a, b| [a[0], a[1], a[2] + 1] == *b) {
            let [left, right, near] = stack[0].map(f64::from);
            let far = near + stack.len() as f64;
            let corners = [[left, near], [right, near], [right, far], [left, far]];
            rings.push(corners.map(|corner| DVec2::from(corner) + self.square.low.as_dvec2()).into());
        }
        rings
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Random;
    use crate::geometry::planar::{nearest_on_segment, signed_area};
    use crate::lab::navmesh::level::grid::middle;

    #[test]
    fn the_cells_near_a_wall_are_those_of_brute_force() {
        let mut random = Random::new(1, 0);
        let square = Square { low: IVec2::new(128, 256), side: TILE };
        let all: Vec<IVec2> =
            (0..TILE * TILE).map(|index| square.low + IVec2::new(index % TILE, index / TILE)).collect();
        for case in 0..60 {
            let start = square.low.as_dvec2() + DVec2::new(random.between(-9.0, 137.0), random.between(-9.0, 137.0));
            let ways = [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::from_angle(random.between(0.0, 7.0))];
            let wall = [start, start + ways[case % 4] * random.between(-200.0, 200.0)];
            let reach = random.between(0.1, 20.0);
            let is_near = |cell: &IVec2| nearest_on_segment(wall, middle(*cell)).distance(middle(*cell)) <= reach;
            let left: Vec<IVec2> = all.iter().copied().filter(|cell| !is_near(cell)).collect();
            let mut cells = Cells::new(square, &all);
            assert_eq!(cells.has_any_near(wall, reach), left.len() < all.len());
            cells.remove_near(wall, reach);
            assert!(cells.rows == Cells::new(square, &left).rows, "case {case}");
            assert_eq!(cells.rectangles().iter().map(|ring| signed_area(ring)).sum::<f64>(), left.len() as f64);
        }
    }
}
