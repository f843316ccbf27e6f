//! Bridges hairline cracks. No vertex moves, so the frost stays on the user's own surface: vertices that all but
//! coincide only count as one when neighbours are found.

use crate::geometry::Aabb;
use crate::spatial::Octree;
use glam::Vec3;
use std::ops::ControlFlow::{Break, Continue};

/// The widest crack: in local units, and as a share of the shortest edge at either vertex.
const WIDEST: f32 = 1e-3;
const SHARE_OF_EDGE: f32 = 0.1;

/// The triangles with each vertex replaced by the first of its cluster, and how many were. Empty if none was.
pub(in crate::mesh) fn bridge(
    positions: &[Vec3],
    triangles: &[[u32; 3]],
    on_border: impl Iterator<Item = [u32; 2]>,
) -> (Vec<[u32; 3]>, usize) {
    let mut reach = vec![f32::MAX; positions.len()];
    for ends in on_border {
        let allowed = (SHARE_OF_EDGE * positions[ends[0] as usize].distance(positions[ends[1] as usize])).min(WIDEST);
        ends.into_iter().for_each(|end| reach[end as usize] = reach[end as usize].min(allowed));
    }
    let mut tree = Octree::new(Aabb { min: Vec3::NEG_ONE, max: Vec3::ONE }, 4.0 * WIDEST);
    let (mut leaders, mut joined): (Vec<u32>, _) = ((0..positions.len() as u32).collect(), 0);
    for (vertex, &position) in positions.iter().enumerate().filter(|&(vertex, _)| reach[vertex] < f32::MAX) {
        let twin = |at: Vec3, other: u32| {
            if at.distance(position) <= reach[other as usize] { Break(other) } else { Continue(()) }
        };
        match tree.within(position, reach[vertex], twin) {
            Break(other) => (leaders[vertex], joined) = (other, joined + 1),
            Continue(()) => tree.insert(position, vertex as u32),
        }
    }
    let joints = |corners: &[u32; 3]| {
        let [a, b, c] = corners.map(|corner| leaders[corner as usize]);
        if a == b || b == c || c == a { *corners } else { [a, b, c] }
    };
    (if joined > 0 { triangles.iter().map(joints).collect() } else { Vec::new() }, joined)
}
