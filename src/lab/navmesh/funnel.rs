//! A* over the triangles' centres, then the funnel algorithm to pull the path tight within that corridor.

use super::topology::{Topology, WALL, next};
use super::{Glance, Queued, Spot};
use crate::geometry::planar::turn;
use glam::{DVec2, Vec3Swizzles};
use std::collections::BinaryHeap;

/// The vertices that the path bends around.
pub(super) fn search(mesh: &Topology, start: &Spot, goal: &Spot, trace: Option<&mut Vec<Glance>>) -> Option<Vec<u32>> {
    let end = |edge: u32| (mesh.start(edge), mesh.origins[edge as usize]);
    let mut portals: Vec<_> =
        corridor(mesh, start, goal, trace)?.into_iter().map(|edge| [end(edge), end(next(edge))]).collect();
    portals.push([(goal.at.xz(), WALL); 2]);
    Some(tighten(start.at.xz(), &portals))
}

/// The half-edges by which the way leaves each triangle.
fn corridor(mesh: &Topology, start: &Spot, goal: &Spot, mut trace: Option<&mut Vec<Glance>>) -> Option<Vec<u32>> {
    let center = |triangle: u32| mesh.corners(triangle).into_iter().sum::<DVec2>() / 3.0;
    let mut reached_by: Vec<Option<u32>> = vec![None; mesh.count() as usize];
    let mut queue: BinaryHeap<_> = start.triangles.iter().map(|&triangle| Queued(0.0, (triangle, WALL, 0.0))).collect();
    while let Some(Queued(_, (triangle, edge, length))) = queue.pop() {
        if reached_by[triangle as usize].is_some() {
            continue;
        }
        reached_by[triangle as usize] = Some(edge);
        trace.iter_mut().for_each(|trace| trace.push(mesh.triangle(triangle)));
        if goal.triangles.contains(&triangle) {
            let back = std::iter::successors(Some(edge), |&edge| *reached_by.get(edge as usize / 3)?);
            return Some(back.take_while(|&edge| edge != WALL).collect::<Vec<_>>().into_iter().rev().collect());
        }
        for edge in (3 * triangle..3 * triangle + 3).filter(|&edge| mesh.twins[edge as usize] != WALL) {
            let other = mesh.twins[edge as usize] / 3;
            let length = length + center(triangle).distance(center(other));
            queue.push(Queued(length + center(other).distance(goal.at.xz()), (other, edge, length)));
        }
    }
    None
}

/// Each portal is its right and left end. The funnel narrows until one side crosses the other, which is a corner.
fn tighten(mut apex: DVec2, portals: &[[(DVec2, u32); 2]]) -> Vec<u32> {
    let (mut corners, mut sides, mut index) = (Vec::new(), [0, 0], 1);
    while index < portals.len() {
        let mut crossed = None;
        for (side, inward) in [(0, 1.0), (1, -1.0)] {
            let [own, other, new] =
                [portals[sides[side]][side].0, portals[sides[1 - side]][1 - side].0, portals[index][side].0];
            if crossed.is_none() && inward * turn(apex, own, new) >= 0.0 {
                if inward * turn(apex, other, new) > 0.0 { crossed = Some(1 - side) } else { sides[side] = index }
            }
        }
        if let Some(side) = crossed {
            let (place, vertex) = portals[sides[side]][side];
            if vertex == WALL {
                break;
            }
            corners.push(vertex);
            index = sides[side] + 1;
            (apex, sides) = (place, [index; 2]);
        }
        index += 1;
    }
    corners
}
