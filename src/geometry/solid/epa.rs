//! EPA (van den Bergen, 2001): from a simplex around the origin, the nearest face of the Minkowski difference.

use super::gjk::{Corner, Difference, Simplex};
use super::{Polytope, Working};
use glam::DVec3;

/// Only hulls of thousands of points, one in the middle of the other, come near this.
const MOST_STEPS: usize = 20_000;

/// The direction in which the second core leaves the first soonest, how far it must go, and the points that then touch.
pub(super) fn way_out(
    difference: &Difference,
    simplex: &Simplex,
    mut trace: Option<&mut Vec<Working>>,
) -> (DVec3, f64, Corner) {
    let mut corners = Vec::with_capacity(16);
    corners.extend(simplex.corners());
    let flat_side = fill_out(difference, &mut corners);
    let start = corners.first_chunk().and_then(|four| Polytope::tetrahedron(four.map(|corner| corner.difference)));
    let Some(mut polytope) = start else { return (flat_side, 0.0, simplex.nearest()) };
    // Any direction is a way out, as far as the difference reaches along it. The least so far is kept.
    let mut best = (flat_side, f64::MAX);
    for _ in 0..MOST_STEPS {
        let Some(&face) = polytope.faces.iter().min_by(|a, b| a.distance.total_cmp(&b.distance)) else { break };
        if face.normal == DVec3::ZERO {
            return (flat_side, 0.0, simplex.nearest());
        }
        if let Some(trace) = &mut trace {
            trace.push(Working::Polytope(polytope.triangles(), polytope.triangle(&face)));
        }
        let new = difference.support(face.normal);
        let reach = new.difference.dot(face.normal);
        if reach < best.1 {
            best = (face.normal, reach);
        }
        if best.1 - face.distance <= 0.01 * difference.slack || !polytope.add(new.difference) {
            break;
        }
        corners.push(new);
    }
    // Several faces may share the nearest plane, and the point is on one of them.
    let exit = best.0 * best.1;
    let mut deepest = (f64::MAX, simplex.nearest().on_first);
    for face in polytope.faces.iter().filter(|face| face.normal.dot(best.0) > 0.999) {
        let around_exit =
            face.corners.map(|index| Corner { difference: corners[index].difference - exit, ..corners[index] });
        let found = Simplex::on_triangle(around_exit).nearest();
        if found.difference.length_squared() < deepest.0 {
            deepest = (found.difference.length_squared(), found.on_first);
        }
    }
    (best.0, best.1.max(0.0), Corner { difference: exit, on_first: deepest.1 })
}

/// Adds corners until there are four with a volume. If the difference is flat there can be none, and the direction
/// that is returned is square to it.
fn fill_out(difference: &Difference, corners: &mut Vec<Corner>) -> DVec3 {
    while corners.len() < 4 {
        let base = corners[0].difference;
        let run = |index: usize| corners[index].difference - base;
        let across: &[DVec3] = match corners.len() {
            1 => &DVec3::AXES,
            2 => &<[DVec3; 2]>::from(run(1).normalize_or(DVec3::X).any_orthonormal_pair()),
            _ => &[run(1).cross(run(2)).normalize_or(DVec3::Y)],
        };
        let mut farthest = (difference.slack, None);
        for way in across.iter().flat_map(|&way| [way, -way]) {
            let corner = difference.support(way);
            let along = (corner.difference - base).dot(way);
            if along > farthest.0 {
                farthest = (along, Some(corner));
            }
        }
        match farthest.1 {
            Some(corner) => corners.push(corner),
            None => return across[0],
        }
    }
    DVec3::Y
}
