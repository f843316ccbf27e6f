//! Convex solids drawn as tinted glass with edges, so that what is inside them shows.

use crate::geometry::{Core, Polytope, Solid};
use crate::lab::draw::{Drawing, Ink, circle};
use glam::DVec3;
use std::collections::HashMap;

/// Faces whose normals are this much alike are one face.
const FLAT: f64 = 0.999_999;
/// Around a round solid, and from its pole to its equator.
const SLICES: usize = 36;
const STACKS: usize = 9;

pub(in crate::lab::demos) fn draw_solid(solid: &Solid, ink: Ink, draw: &mut Drawing) {
    match solid.core {
        Core::Point(center) => draw_capsule([center; 2], solid.radius, ink, draw),
        Core::Segment(ends) => draw_capsule(ends, solid.radius, ink, draw),
        Core::Box(shape) => draw.glass_box(shape.corners(), ink),
        Core::Hull(ref points) => draw_hull(points, ink, 2.0, draw),
    }
}

pub(super) fn draw_hull(points: &[DVec3], ink: Ink, width: f32, draw: &mut Drawing) {
    let faces = Polytope::around(points);
    if !faces.is_empty() {
        return draw_faces(&faces, ink, width, draw);
    }
    // It is flat. Under a lid that is raised off its plane, its own faces are those without the lid's corner.
    let size = points.iter().map(|point| point.distance(points[0])).fold(0.0, f64::max);
    let lid = points[0] + DVec3::new(0.53, 0.71, 0.46) * size;
    let mut faces = Polytope::around(&[points, &[lid]].concat());
    faces.retain(|face| !face.contains(&lid));
    draw_faces(&faces, ink, width, draw);
    if faces.is_empty() {
        draw.path(points, ink, width);
        draw.dot(points[0], ink, 3.0);
    }
}

/// Edges between faces of one plane are left out.
pub(super) fn draw_faces(faces: &[[DVec3; 3]], ink: Ink, width: f32, draw: &mut Drawing) {
    let key = |ends: [DVec3; 2]| ends.map(|end| end.to_array().map(f64::to_bits));
    let sides =
        |&[a, b, c]: &[DVec3; 3]| [[a, b], [b, c], [c, a]].map(|ends| (ends, (b - a).cross(c - a).normalize_or_zero()));
    let normals: HashMap<_, DVec3> = faces.iter().flat_map(sides).map(|(ends, normal)| (key(ends), normal)).collect();
    for face in faces {
        draw.faces(face, [[0, 1, 2]], ink.faded(0.05));
        for ([from, to], normal) in sides(face) {
            let across = normals.get(&key([to, from]));
            if across.is_none_or(|across| across.dot(normal) < FLAT && key([from, to]) < key([to, from])) {
                draw.wire([from, to], ink, width);
            }
        }
    }
}

fn draw_capsule([a, b]: [DVec3; 2], radius: f64, ink: Ink, draw: &mut Drawing) {
    let along = (b - a).normalize_or(DVec3::Y);
    let (across, aside) = along.any_orthonormal_pair();
    let mut rings = Vec::new();
    for (end, first) in [(a, -90.0), (b, 0.0)] {
        for stack in 0..=STACKS {
            let (sine, cosine) = (first + 90.0 * stack as f64 / STACKS as f64).to_radians().sin_cos();
            let ring = circle(end + along * radius * sine, across * radius * cosine, aside * radius * cosine);
            rings.push(ring.iter().copied().step_by(ring.len() / SLICES).collect::<Vec<_>>());
        }
    }
    let mut triangles = Vec::new();
    for ring in 0..rings.len() {
        for slice in 0..SLICES {
            let next = (slice + 1) % SLICES;
            if ring == STACKS || (ring == STACKS + 1 && a != b) {
                draw.wire([rings[ring][slice], rings[ring][next]], ink, 1.6);
            }
            if ring + 1 < rings.len() {
                let [here, there] = [slice, next].map(|slice| ring * SLICES + slice);
                triangles.extend([[here, there, there + SLICES], [here, there + SLICES, here + SLICES]]);
                if slice % (SLICES / 4) == 0 {
                    draw.wire([rings[ring][slice], rings[ring + 1][slice]], ink, 1.6);
                }
            }
        }
    }
    draw.faces(&rings.concat(), triangles, ink.faded(0.07));
    draw.dashes([a, b], ink);
    for end in [a, b] {
        draw.dot(end, ink, 2.5);
    }
}
