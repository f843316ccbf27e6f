//! Points against lines, and segments against each other, from the signs of cross products.

use glam::DVec2;

/// Below about this sine of their angle, rounding in the cross products would show in where two segments cross.
const NEARLY_PARALLEL: f64 = 1e-5;

/// Where a point lies, seen along a directed line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// Counter-clockwise from it.
    Left,
    /// On the line, though perhaps beyond the points that define it.
    On,
    /// Clockwise from it.
    Right,
}

/// What two segments share.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Meeting {
    /// Nothing.
    Apart,
    /// One point, where they cross or touch.
    Point(DVec2),
    /// A stretch of one line, between these ends.
    Overlap([DVec2; 2]),
}

/// The cross product of `b - a` and `point - a`. Its sign is exact (Shewchuk, 1997).
#[inline]
pub(crate) fn turn(a: DVec2, b: DVec2, point: DVec2) -> f64 {
    let [a, b, point] = [a, b, point].map(|at| robust::Coord { x: at.x, y: at.y });
    robust::orient2d(a, b, point)
}

/// The side of the line from `from` to `to` that `point` is on.
pub fn side(from: DVec2, to: DVec2, point: DVec2) -> Side {
    match turn(from, to, point) {
        cross if cross > 0.0 => Side::Left,
        cross if cross < 0.0 => Side::Right,
        _ => Side::On,
    }
}

/// What two segments share. Either may be a single point.
pub fn meet([a, b]: [DVec2; 2], [p, q]: [DVec2; 2]) -> Meeting {
    if !(a.min(b).cmple(p.max(q)).all() && p.min(q).cmple(a.max(b)).all()) {
        return Meeting::Apart;
    }
    let crosses = [turn(p, q, a), turn(p, q, b), turn(a, b, p), turn(a, b, q)];
    // Signs are compared, not multiplied: a product of small crosses would round to zero.
    let same_side = |u: f64, v: f64| (u > 0.0 && v > 0.0) || (u < 0.0 && v < 0.0);
    if same_side(crosses[0], crosses[1]) || same_side(crosses[2], crosses[3]) {
        return Meeting::Apart;
    }
    if crosses == [0.0; 4] {
        // All on one line, and the boxes meet: what is shared lies between the middle two.
        let mut ends = [a, b, p, q].map(|end| end + 0.0);
        ends.sort_by(|u, v| u.x.total_cmp(&v.x).then(u.y.total_cmp(&v.y)));
        return if ends[1] == ends[2] { Meeting::Point(ends[1]) } else { Meeting::Overlap([ends[1], ends[2]]) };
    }
    let touching = crosses.iter().position(|&cross| cross == 0.0).map(|index| [a, b, p, q][index]);
    if let Some(end) = touching {
        return Meeting::Point(end);
    }
    let [mut from_a, mut from_b, ..] = crosses;
    if (from_a - from_b).abs() < NEARLY_PARALLEL * p.distance(q) * a.distance(p).max(b.distance(p)) {
        [from_a, from_b] = [a, b].map(|end| exact_turn(p, q, end));
    }
    Meeting::Point(a + (b - a) * (from_a / (from_a - from_b)))
}

/// The value of [`turn`], and not only its sign, to the last bit or so.
fn exact_turn(a: DVec2, b: DVec2, point: DVec2) -> f64 {
    // Parts that do not overlap, least first, whose sum is exact.
    let mut parts: Vec<f64> = Vec::new();
    for [from, to] in [[a, b], [b, point], [point, a]] {
        for [left, right] in [[from.x, to.y], [-from.y, to.x]] {
            let product = left * right;
            for mut carry in [product, libm::fma(left, right, -product)] {
                for part in &mut parts {
                    let sum = carry + *part;
                    let taken = sum - carry;
                    *part = (carry - (sum - taken)) + (*part - taken);
                    carry = sum;
                }
                parts.push(carry);
            }
        }
    }
    parts.iter().sum()
}

#[inline]
pub(crate) fn nearest_on_segment([a, b]: [DVec2; 2], point: DVec2) -> DVec2 {
    match (point - a).dot(b - a) / a.distance_squared(b) {
        along if along >= 1.0 => b,
        along if along > 0.0 => a + (b - a) * along,
        _ => a,
    }
}

/// Each corner of a ring with the next.
pub(crate) fn edges(ring: &[DVec2]) -> impl Iterator<Item = [DVec2; 2]> + Clone + '_ {
    (0..ring.len()).map(|index| [ring[index], ring[if index + 1 == ring.len() { 0 } else { index + 1 }]])
}

/// Above zero for a ring that runs counter-clockwise.
pub(crate) fn signed_area(ring: &[DVec2]) -> f64 {
    edges(ring).map(|[a, b]| (a - ring[0]).perp_dot(b - ring[0])).sum::<f64>() / 2.0
}
