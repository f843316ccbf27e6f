//! A sheet's barriers, joined into as few lines and paths as say the same. What uniting their margins costs goes by their corners.

use crate::geometry::planar::nearest_on_segment;
use glam::DVec2;

/// Walls are sorted into lines by direction, in radians, and by offset. They merge if their ends are within the last.
const LINE_STEPS: [f64; 2] = [1e-3, 0.02];
pub(super) const ON_THE_LINE: f64 = 1e-3;
/// Walls are made to run this way and not the other. Few walls are square to it.
const FORWARD: DVec2 = DVec2::new(0.9, 0.1);
/// The most corners of a path. The margin of a longer one would cross itself too often.
const LONGEST_PATH: usize = 12;

/// Each face of a wall gives a barrier, and so does the floor's edge beneath it. Those along one line become one.
pub(super) fn merged(walls: &[[DVec2; 2]], origin: DVec2) -> Vec<[DVec2; 2]> {
    let mut sorted = Vec::new();
    for &[a, b] in walls {
        let ends = if (b - a).dot(FORWARD) < 0.0 { [b, a] } else { [a, b] };
        let way = (ends[1] - ends[0]).normalize_or(DVec2::X);
        let line = [libm::atan2(way.y, way.x) / LINE_STEPS[0], way.perp_dot(a - origin) / LINE_STEPS[1]];
        sorted.push((line.map(|part| part.round() as i64), way.dot(ends[0] - origin), ends));
    }
    sorted.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let mut merged: Vec<[DVec2; 2]> = Vec::new();
    for (.., [a, b]) in sorted {
        let is_on = |wall: [DVec2; 2], point: DVec2| nearest_on_segment(wall, point).distance(point) <= ON_THE_LINE;
        match merged.last_mut() {
            Some(last) if is_on(*last, a) && is_on(*last, b) => {}
            Some(last) if is_on(*last, a) && is_on([last[0], b], last[1]) => last[1] = b,
            _ => merged.push([a, b]),
        }
    }
    merged
}

/// Walls that meet end to end become one path.
pub(super) fn paths(walls: &[[DVec2; 2]]) -> Vec<Vec<DVec2>> {
    let ends = walls.as_flattened();
    let along = |end: usize| ends[end].dot(FORWARD);
    let mut order: Vec<usize> = (0..ends.len()).collect();
    order.sort_by(|&a, &b| along(a).total_cmp(&along(b)));
    let mut partners = vec![None; ends.len()];
    for (place, &end) in order.iter().enumerate() {
        let mut near = order[place + 1..].iter().take_while(|&&other| along(other) - along(end) <= ON_THE_LINE);
        let is_free = |other: usize| partners[other].is_none();
        if is_free(end)
            && let Some(&other) = near.find(|&&other| is_free(other) && ends[other].distance(ends[end]) <= ON_THE_LINE)
        {
            (partners[end], partners[other]) = (Some(other), Some(end));
        }
    }
    let mut is_taken = vec![false; walls.len()];
    let mut paths = Vec::new();
    // Loose ends come first. What is left then is in loops.
    for first in (0..ends.len()).filter(|&end| partners[end].is_none()).chain(0..ends.len()) {
        let mut path = Vec::new();
        let mut next = Some(first);
        while let Some(end) = next.filter(|end| !is_taken[end / 2]) {
            is_taken[end / 2] = true;
            if path.len() == LONGEST_PATH {
                paths.push(std::mem::take(&mut path));
            }
            if path.is_empty() {
                path.push(ends[end]);
            }
            path.push(ends[end ^ 1]);
            next = partners[end ^ 1];
        }
        paths.extend((!path.is_empty()).then_some(path));
    }
    paths
}
