//! Holds frost to its guarantees, with parry3d and plain grids and none of the product's geometry.

use crate::shapes::{Dice, Shape};
use frostwork::glam::{DVec3, IVec3};
use frostwork::{Frost, Point};
use parry3d::query::PointQuery;
use parry3d::shape::TriMesh;
use std::collections::HashMap;

struct Grid(f64, HashMap<IVec3, Vec<usize>>);

impl Grid {
    fn new(cell: f64, points: impl Iterator<Item = (usize, DVec3)>) -> Self {
        let mut cells: HashMap<IVec3, Vec<usize>> = HashMap::new();
        points.for_each(|(index, point)| cells.entry((point / cell).floor().as_ivec3()).or_default().push(index));
        Self(cell, cells)
    }

    fn around(&self, point: DVec3) -> impl Iterator<Item = usize> + '_ {
        let home = (point / self.0).floor().as_ivec3() - 1;
        (0..27).filter_map(move |i| self.1.get(&(home + IVec3::new(i % 3, i / 3 % 3, i / 9)))).flatten().copied()
    }
}

/// Checks everything but coverage, and returns that: the share of the surface within three line spacings of frost.
pub fn judge(shape: &Shape, frost: &Frost) -> f64 {
    // In steps, from the first vertex.
    let local = |position: DVec3| (position - shape.positions[0]) / frost.step();
    let points: Vec<Point> = frost.points().collect();
    let at: Vec<DVec3> = points.iter().map(|point| local(point.position)).collect();
    let solid =
        shape.triangles.iter().zip(shape.corners()).filter(|(_, [a, b, c])| (*b - *a).cross(*c - *a) != DVec3::ZERO);
    let vertices = shape.positions.iter().map(|&position| local(position).as_vec3()).collect();
    let peer = TriMesh::new(vertices, solid.map(|(corners, _)| *corners).collect()).unwrap();

    let mut length = 0.0;
    for (index, point) in points.iter().enumerate() {
        assert!(peer.distance_to_local_point(at[index].as_vec3(), false) < 0.02, "point {index} is off the surface");
        assert!(point.width > 0.0 && (0.0..=1.0).contains(&point.birth) && point.normal.is_normalized());
        if let Some(parent) = point.parent {
            assert!(parent < index && points[parent].birth <= point.birth);
            assert!(at[parent].distance(at[index]) < 1.01, "segment {index} jumps");
            length += at[parent].distance(at[index]);
        }
    }

    let segments = || points.iter().enumerate().filter_map(|(index, point)| Some((index, point.parent?)));
    let middles = Grid::new(1.05, segments().map(|(index, parent)| (index, at[index].midpoint(at[parent]))));
    for (i, from) in segments() {
        // Seen along the mean normal, which also serves across a crease. Only the far side of a wall is left out.
        for j in
            middles.around(at[i].midpoint(at[from])).filter(|&j| j < i && points[i].normal.dot(points[j].normal) > -0.3)
        {
            let other = points[j].parent.unwrap();
            let (u, v, w, up) = (
                at[i] - at[from],
                at[j] - at[other],
                at[other] - at[from],
                (points[i].normal + points[j].normal).as_dvec3(),
            );
            let [s, t] = [v, u].map(|side| w.cross(side).dot(up) / u.cross(v).dot(up));
            let crosses = s.min(t) > 0.001 && s.max(t) < 0.999 && (w + v * t - u * s).length() < 0.1;
            assert!(
                !crosses || from == j || from == other,
                "segments {from}-{i} and {other}-{j} cross: {:?}",
                [from, i, other, j].map(|end| (at[end], points[end].normal))
            );
        }
    }

    let faces: Vec<[DVec3; 3]> = shape.corners().map(|corners| corners.map(local)).collect();
    let areas: Vec<f64> = faces
        .iter()
        .scan(0.0, |sum, [a, b, c]| {
            *sum += (*b - *a).cross(*c - *a).length() / 2.0;
            Some(*sum)
        })
        .collect();
    let (area, mut dice) = (areas[areas.len() - 1], Dice(1));
    let reach = (3.0 * area / length).min(0.05 * area.sqrt()).max(1.0);
    let grid = Grid::new(reach, at.iter().copied().enumerate());
    let covered = (0..2000).filter(|_| {
        let share = dice.unit() * area;
        let ([a, b, c], root) = (faces[areas.partition_point(|&sum| sum < share)], dice.unit().sqrt());
        let sample = a.lerp(b.lerp(c, dice.unit()), root);
        grid.around(sample).any(|index| at[index].distance(sample) < reach)
    });
    covered.count() as f64 / 2000.0
}

pub fn settings(segments: u32, changes: &str) -> frostwork::Settings {
    let mut settings = frostwork::Settings::preset(frostwork::Preset::Fern);
    settings.segments = segments;
    changes
        .split_whitespace()
        .map(|pair| pair.split_once('=').unwrap())
        .for_each(|(key, value)| settings.set(key, value).unwrap());
    settings
}

/// Grows at full coverage, and requires that it reaches the whole surface.
pub fn grows_well(shape: &Shape, segments: u32) -> Frost {
    let frost = Frost::grow(&shape.mesh(), &settings(segments, "coverage=1")).unwrap();
    let covered = judge(shape, &frost);
    assert!(covered > 0.97, "only {covered} is covered");
    frost
}
