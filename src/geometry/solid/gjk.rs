//! GJK (Gilbert, Johnson and Keerthi, 1988): the point of two cores' Minkowski difference that is nearest the origin.

use super::{Core, Working};
use glam::DVec3;

/// Far more than any pair needs, since each step gets nearer.
const MOST_STEPS: usize = 256;
/// The search ends when no point can be nearer by this share of the distance.
const CLOSE_ENOUGH: f64 = 1e-12;

/// Every point of the first core, less every point of the second.
pub(super) struct Difference<'a> {
    pub cores: [&'a Core; 2],
    /// How far the second has moved.
    pub shift: DVec3,
    /// A distance that counts as none.
    pub slack: f64,
}

/// A point of the difference, with the point of the first core that it came from.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Corner {
    pub difference: DVec3,
    pub on_first: DVec3,
}

impl Difference<'_> {
    #[inline]
    pub fn support(&self, toward: DVec3) -> Corner {
        let on_first = self.cores[0].support(toward);
        Corner { difference: on_first - self.cores[1].support(-toward) - self.shift, on_first }
    }
}

/// Up to four corners, with the weights of their hull's point that is nearest the origin.
#[derive(Clone, Copy, Default)]
pub(super) struct Simplex {
    corners: [Corner; 4],
    weights: [f64; 4],
    count: usize,
    /// That point. It is worked out square to a face, which keeps its direction when the face is large and near.
    point: DVec3,
}

impl Simplex {
    pub fn corners(&self) -> &[Corner] {
        &self.corners[..self.count]
    }

    pub fn nearest(&self) -> Corner {
        let weighted = self.corners().iter().zip(self.weights).map(|(corner, weight)| corner.on_first * weight);
        Corner { difference: self.point, on_first: weighted.sum() }
    }

    pub fn holds_origin(&self, slack: f64) -> bool {
        self.point.length_squared() <= slack * slack
    }

    #[inline]
    fn of<const N: usize>(corners: [Corner; N], weights: [f64; N], point: DVec3) -> Self {
        let mut simplex = Self { count: N, point, ..Self::default() };
        simplex.corners[..N].copy_from_slice(&corners);
        simplex.weights[..N].copy_from_slice(&weights);
        simplex
    }

    #[inline]
    fn or_nearer(self, other: Self) -> Self {
        if other.point.length_squared() < self.point.length_squared() { other } else { self }
    }

    #[inline]
    fn on_segment(a: Corner, b: Corner) -> Self {
        let run = b.difference - a.difference;
        let share = -a.difference.dot(run) / run.length_squared();
        if share >= 1.0 {
            Self::of([b], [1.0], b.difference)
        } else if share > 0.0 {
            Self::of([a, b], [1.0 - share, share], run.cross(a.difference.cross(run)) / run.length_squared())
        } else {
            Self::of([a], [1.0], a.difference)
        }
    }

    pub fn on_triangle(corners: [Corner; 3]) -> Self {
        let [a, b, c] = corners.map(|corner| corner.difference);
        let normal = (b - a).cross(c - a);
        let weights = [b.cross(c - b), c.cross(a - c), a.cross(b - a)].map(|area| area.dot(normal));
        if weights.iter().all(|&weight| weight > 0.0) {
            let total: f64 = weights.iter().sum();
            let point = normal * (a.dot(normal) / normal.length_squared());
            return Self::of(corners, weights.map(|weight| weight / total), point);
        }
        // The nearest point is on an edge that has the origin on its far side.
        let mut best = Self::of([corners[2]], [1.0], c);
        for index in (0..3).filter(|&index| weights[index] <= 0.0) {
            best = best.or_nearer(Self::on_segment(corners[(index + 1) % 3], corners[(index + 2) % 3]));
        }
        best
    }

    /// The last corner is the new one, so the face without it is no nearer than it was.
    fn on_tetrahedron(corners: [Corner; 4]) -> Self {
        let [a, b, c, d] = corners.map(|corner| corner.difference);
        let volumes =
            [[b, c, d], [c, a, d], [a, b, d], [b, a, c]].map(|[p, q, r]| super::polytope::side([p, q, r], DVec3::ZERO));
        let total: f64 = volumes.iter().sum();
        let is_flat = total == 0.0;
        let is_beyond = |index: usize| is_flat || volumes[index] * total.signum() < 0.0;
        if !(0..4).any(is_beyond) {
            return Self::of(corners, volumes.map(|volume| volume / total), DVec3::ZERO);
        }
        let mut best = Self::of([corners[3]], [1.0], d);
        for index in (0..3).filter(|&index| is_beyond(index)) {
            best = best.or_nearer(Self::on_triangle([corners[(index + 1) % 3], corners[(index + 2) % 3], corners[3]]));
        }
        best
    }
}

pub(super) fn nearest(difference: &Difference, mut trace: Option<&mut Vec<Working>>) -> Simplex {
    let first = difference.support(DVec3::X);
    let mut simplex = Simplex::of([first], [1.0], first.difference);
    for _ in 0..MOST_STEPS {
        if let Some(trace) = &mut trace {
            trace.push(Working::Simplex(
                simplex.corners().iter().map(|corner| corner.difference).collect(),
                simplex.point,
            ));
        }
        if simplex.holds_origin(difference.slack) {
            break;
        }
        let squared = simplex.point.length_squared();
        let new = difference.support(-simplex.point);
        let is_known = simplex.corners().iter().any(|corner| corner.difference == new.difference);
        if is_known || squared - simplex.point.dot(new.difference) <= CLOSE_ENOUGH * squared {
            break;
        }
        let next = match *simplex.corners() {
            [a] => Simplex::on_segment(a, new),
            [a, b] => Simplex::on_triangle([a, b, new]),
            [a, b, c] => Simplex::on_tetrahedron([a, b, c, new]),
            _ => break,
        };
        if next.point.length_squared() >= squared {
            break;
        }
        simplex = next;
    }
    simplex
}
