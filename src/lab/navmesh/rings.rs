//! Closed outlines in the plan: growing, shrinking, subtracting and thinning them.

use glam::{DVec2, DVec3, Vec3Swizzles};
use i_overlay::core::{fill_rule::FillRule, overlay_rule::OverlayRule};
use i_overlay::float::single::SingleFloatOverlay;
use rayon::prelude::*;

/// So many are not worth splitting.
const FEW_RINGS: usize = 4;

/// Closed outlines with the inside on their left. A point is inside where they wind around it above 0 times.
pub(super) type Rings = Vec<Vec<DVec2>>;

/// As `i_overlay` takes it.
type PlainRing = Vec<[f64; 2]>;

fn plain(rings: &Rings) -> Vec<PlainRing> {
    rings.iter().map(|ring| ring.iter().map(DVec2::to_array).collect()).collect()
}

fn typed(shape: Vec<PlainRing>) -> Rings {
    shape.into_iter().map(|ring| ring.into_iter().map(DVec2::from).collect()).collect()
}

/// Each piece that is left, as its outline and its holes.
pub(super) fn shapes_left(kept: &Rings, cuts: &Rings) -> impl Iterator<Item = Rings> + use<> {
    plain(kept).overlay_as::<i64>(&plain(cuts), OverlayRule::Difference, FillRule::Positive).into_iter().map(typed)
}

pub(super) fn subtract(kept: &Rings, cuts: &Rings) -> Rings {
    shapes_left(kept, cuts).flatten().collect()
}

/// Like [`subtract`] and faster, to about a billionth of their size. Each cut is a ring of its own.
pub(super) fn subtract_coarsely(kept: &Rings, cuts: &Rings) -> Rings {
    let cuts = thinned_out(&mut plain(cuts));
    plain(kept)
        .overlay_as::<i32>(&cuts, OverlayRule::Difference, FillRule::Positive)
        .into_iter()
        .flat_map(typed)
        .collect()
}

/// Rings that cover the same as these, with few crossings. Neighbours are united first, and then their unions, since the cost
/// goes by the crossings and most of those are deep inside.
fn thinned_out(rings: &mut [PlainRing]) -> Vec<PlainRing> {
    if rings.len() <= FEW_RINGS {
        return rings.to_vec();
    }
    let unite = |part: &mut [PlainRing]| {
        let none: Vec<PlainRing> = Vec::new();
        thinned_out(part).overlay_as::<i32>(&none, OverlayRule::Subject, FillRule::Positive).concat()
    };
    let quarters: Vec<&mut [PlainRing]> = halves(rings).into_iter().flat_map(halves).collect();
    quarters.into_par_iter().flat_map_iter(unite).collect()
}

/// Across the axis that they are most spread along.
fn halves(rings: &mut [PlainRing]) -> [&mut [PlainRing]; 2] {
    if rings.len() <= FEW_RINGS {
        return [rings, &mut []];
    }
    let middle = |ring: &PlainRing| DVec2::from(ring[0]).midpoint(ring[ring.len() / 2].into());
    let spread =
        rings.iter().map(middle).fold(DVec2::MIN, DVec2::max) - rings.iter().map(middle).fold(DVec2::MAX, DVec2::min);
    let axis = spread.max_position();
    rings.sort_by(|a, b| middle(a)[axis].total_cmp(&middle(b)[axis]));
    rings.split_at_mut(rings.len() / 2).into()
}

/// The corners of straight pieces that go around an arc, outside it. Each turns by `piece` radians at most.
fn arc(center: DVec2, from: DVec2, angle: f64, radius: f64, piece: f64) -> impl Iterator<Item = DVec2> {
    let pieces = (angle.abs() / piece).ceil().max(1.0);
    let (sine, cosine) = libm::sincos(angle / pieces / 2.0);
    let half_turn = DVec2::new(cosine, sine);
    let (first, turn) = (half_turn.rotate(from) * (radius / cosine), half_turn.rotate(half_turn));
    let offsets = std::iter::successors(Some(first), move |&offset| Some(turn.rotate(offset)));
    offsets.take(pieces as usize).map(move |offset| center + offset)
}

/// A convex outline, or a segment or point, grown by `margin` with round corners.
pub(super) fn swollen(corners: &[DVec2], margin: f64, piece: f64) -> Vec<DVec2> {
    if margin == 0.0 {
        return corners.to_vec();
    }
    let count = corners.len();
    let outward = |from: usize| (corners[from % count] - corners[(from + 1) % count]).perp().normalize_or(DVec2::X);
    let mut ring = Vec::new();
    for (index, &corner) in corners.iter().enumerate() {
        let (from, to) = (outward(index + count - 1), outward(index));
        // A needle's tip turns by half a circle, to either side of which rounding may put it.
        let turn = libm::atan2(from.perp_dot(to).abs(), from.dot(to));
        let angle = if count > 2 { turn } else { std::f64::consts::TAU / count as f64 };
        ring.extend(arc(corner, from, angle, margin, piece));
    }
    ring
}

/// The same for an open path, no two of whose corners in a row are alike. The ring may cross itself, but it winds above 0 just
/// around what is within the margin.
pub(super) fn swollen_path(path: &[DVec2], margin: f64, piece: f64) -> Vec<DVec2> {
    let back: Vec<DVec2> = path.iter().rev().copied().collect();
    let mut ring = Vec::new();
    for side in [path, &back] {
        ring.extend(arc(side[0], (side[1] - side[0]).perp().normalize(), std::f64::consts::PI, margin, piece));
        for &[before, corner, after] in side.array_windows() {
            add_moved_corner(&mut ring, [corner - before, after - corner], corner, -margin, piece);
        }
    }
    ring
}

/// A ring with each edge moved inward by `margin`. It may cross itself, but it winds above 0 only around what is
/// truly left (Chen and McMains, "Polygon offsetting by computing winding numbers", 2005).
pub(super) fn shrunk(ring: &[DVec2], margin: f64, piece: f64) -> Vec<DVec2> {
    let mut moved = Vec::new();
    for (index, &corner) in ring.iter().enumerate() {
        let before = corner - ring[(index + ring.len() - 1) % ring.len()];
        let after = ring[(index + 1) % ring.len()] - corner;
        add_moved_corner(&mut moved, [before, after], corner, margin, piece);
    }
    moved
}

/// Adds what a corner between two edges becomes, when they move to their left by `margin`.
fn add_moved_corner(ring: &mut Vec<DVec2>, [before, after]: [DVec2; 2], corner: DVec2, margin: f64, piece: f64) {
    let [from, to] = [before, after].map(|edge| edge.perp().normalize_or_zero());
    // A turn straight back is around the corner.
    let sine = from.perp_dot(to);
    let angle = libm::atan2(if sine == 0.0 { 0f64.copysign(-margin) } else { sine }, from.dot(to));
    let trimmed = margin * libm::tan(angle / 2.0);
    if angle * margin.signum() <= 0.0 {
        ring.extend(arc(corner, from, angle, margin, piece));
    } else if 2.0 * trimmed <= before.length().min(after.length()) {
        ring.push(corner + from * margin + from.perp() * trimmed);
    } else {
        ring.extend([corner + from * margin, corner, corner + to * margin]);
    }
}

/// Douglas and Peucker's method. Adds all that is kept of a run but its first point.
pub(super) fn thin<P: Copy>(run: &[P], tolerance: f64, kept: &mut Vec<P>, error: &impl Fn([P; 2], P) -> f64) {
    let mut first = 0;
    let mut ends = vec![run.len() - 1];
    while let Some(&last) = ends.last() {
        let errors = (first + 1..last).map(|index| (index, error([run[first], run[last]], run[index])));
        match errors.max_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((worst, off)) if off > tolerance => ends.push(worst),
            _ => {
                kept.push(run[last]);
                ends.pop();
                first = last;
            }
        }
    }
}

/// How far a point on a segment's plan is above or below it.
pub(super) fn height_off([a, b]: [DVec3; 2], point: DVec3) -> f64 {
    let share = a.xz().distance(point.xz()) / a.xz().distance(b.xz());
    (point.y - a.y - (b.y - a.y) * share).abs()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Random;
    use crate::geometry::planar::{edges, nearest_on_segment, turn};

    #[test]
    fn a_swollen_path_winds_around_what_is_within_its_margin_and_nothing_else() {
        let mut random = Random::new(1, 0);
        for case in 0..300 {
            // Steps of every length, with some that go straight on or straight back.
            let (mut path, mut way) = (vec![DVec2::ZERO], DVec2::X);
            for _ in 0..1 + case % 11 {
                let turned = DVec2::from_angle(random.between(-3.2, 3.2) * random.between(0.0, 1.0)).rotate(way);
                way = [way, -way, turned, turned, turned][random.below(5)];
                path.push(path[path.len() - 1] + way * (0.01 + 4.0 * random.between(0.0, 1.0).powi(2)));
            }
            let ring = swollen_path(&path, 1.0, 0.395);
            for _ in 0..300 {
                let point = path[random.below(path.len())] + 2.0 * random.in_cube().as_dvec3().xz();
                let crossing = |[a, b]: [DVec2; 2]| match (a.y <= point.y, b.y <= point.y) {
                    (true, false) => i32::from(turn(a, b, point) > 0.0),
                    (false, true) => -i32::from(turn(a, b, point) < 0.0),
                    _ => 0,
                };
                let winding: i32 = edges(&ring).map(crossing).sum();
                let distances = path.array_windows().map(|&wall| nearest_on_segment(wall, point).distance(point));
                let distance = distances.fold(f64::MAX, f64::min);
                assert!(
                    if distance < 1.0 { winding > 0 } else { winding == 0 || distance < 1.02 },
                    "{case}: {distance} {winding}"
                );
            }
        }
    }
}
