//! Takes out the corners that only the cutting into tiles and sheets put in, where the ground around them is flat.

use super::outline::is_on_a_grid_line;
use super::patch::Patch;
use super::terrain::Plane;
use crate::geometry::planar::{nearest_on_segment, turn};
use glam::{DVec2, Vec3Swizzles};

/// In cells: how far from one plane ground may be, and how far from one line a wall.
const FLAT: f64 = 0.01;
const STRAIGHT: f64 = 0.002;
/// A corner with more triangles stays, and none is given more. So triangles stay of a size with their neighbours.
const MOST_TRIANGLES: usize = 24;
const ROUNDS: usize = 3;
/// No triangle is made narrower than this share of its length.
const THINNEST: f64 = 2e-3;

pub(super) fn remove(patch: &mut Patch) {
    let mut fans = vec![Vec::new(); patch.vertices.len()];
    for (triangle, corners) in patch.triangles.iter().enumerate() {
        for &corner in corners {
            fans[corner as usize].push(triangle);
        }
    }
    let seam: Vec<u32> =
        (0..fans.len() as u32).filter(|&vertex| is_on_a_grid_line(patch.vertices[vertex as usize].xz())).collect();
    let mut is_kept = vec![true; patch.triangles.len()];
    for &vertex in std::iter::repeat_n(&seam, ROUNDS).flatten() {
        let Some(target) = best_target(patch, &fans, vertex) else { continue };
        for triangle in std::mem::take(&mut fans[vertex as usize]) {
            let corners = &mut patch.triangles[triangle];
            if corners.contains(&target) {
                is_kept[triangle] = false;
                for &corner in corners.iter() {
                    fans[corner as usize].retain(|&other| other != triangle);
                }
            } else {
                *corners = corners.map(|corner| if corner == vertex { target } else { corner });
                fans[target as usize].push(triangle);
            }
        }
    }
    let mut is_kept = is_kept.into_iter();
    patch.triangles.retain(|_| is_kept.next() == Some(true));
}

/// The neighbour that a vertex can be merged into with no change to the ground, and with the best triangles.
fn best_target(patch: &Patch, fans: &[Vec<usize>], vertex: u32) -> Option<u32> {
    let fan = Some(&fans[vertex as usize]).filter(|fan| (2..=MOST_TRIANGLES).contains(&fan.len()))?;
    let place = |vertex: u32| patch.vertices[vertex as usize];
    let far_edge = |&triangle: &usize| match patch.triangles[triangle] {
        [a, b, c] if a == vertex => [b, c],
        [a, b, c] if b == vertex => [c, a],
        [a, b, _] => [a, b],
    };
    let rim: Vec<[u32; 2]> = fan.iter().map(far_edge).collect();
    let shape = |apex: u32, [a, b]: [u32; 2]| plumpness([apex, a, b].map(|corner| place(corner).xz()));
    let [a, b] = *rim.iter().max_by(|&&a, &&b| shape(vertex, a).total_cmp(&shape(vertex, b)))?;
    let plane = Plane::of([vertex, a, b].map(place))?;
    if rim.as_flattened().iter().any(|&other| (plane.at(place(other).xz()).y - place(other).y).abs() > FLAT) {
        return None;
    }
    let is_loose = |end: &&u32| rim.as_flattened().iter().filter(|other| other == end).count() == 1;
    let loose: Vec<u32> = rim.as_flattened().iter().filter(is_loose).copied().collect();
    let here = place(vertex).xz();
    let targets = match loose[..] {
        [] => rim.iter().map(|edge| edge[0]).collect(),
        [a, b] if nearest_on_segment([place(a).xz(), place(b).xz()], here).distance(here) <= STRAIGHT => loose,
        _ => return None,
    };
    let thinnest = |target: u32| {
        rim.iter().filter(|edge| !edge.contains(&target)).map(|&edge| shape(target, edge)).fold(f64::MAX, f64::min)
    };
    let has_room = |&target: &u32| fans[target as usize].len() + fan.len() <= MOST_TRIANGLES + 4;
    let scored = targets.into_iter().filter(has_room).map(|target| (thinnest(target), target));
    scored.filter(|score| score.0 > THINNEST).max_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
}

/// Its width over its length, and below 0 if it is inside out.
fn plumpness([a, b, c]: [DVec2; 3]) -> f64 {
    turn(a, b, c) / a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a))
}
