//! One branch's steps, worked through again from the finished frost, to show what its tip saw at each.

use super::proximity::{Occupant, ProximityIndex};
use super::rules::Rules;
use super::walk::{Walker, carry};
use crate::frost::pacing;
use crate::frost::{Frost, NONE, Stop};
use crate::geometry::{Aabb, Circle, CircleHit};
use glam::Vec3;

/// In local coordinates.
pub(crate) struct Step {
    pub circle: Circle,
    /// The triangles whose boxes meet the circle's.
    pub candidates: Vec<[Vec3; 3]>,
    pub hits: Vec<CircleHit>,
    pub landing: Option<Vec3>,
    /// The leaves of the octree that the search for other frost opened, and the points that it found.
    pub cells: Vec<Aabb>,
    pub neighbours: Vec<Vec3>,
    /// The nuclei that were still asleep.
    pub sleepers: Vec<Vec3>,
    /// The moment of the timeline.
    pub playhead: f32,
}

pub(crate) struct Replay {
    /// The last is the one that was not taken.
    pub steps: Vec<Step>,
    pub stop: Stop,
    pub level: u8,
    pub stop_radius: f32,
    pub moat_radius: f32,
    pub wake_radius: f32,
}

impl Replay {
    pub fn new(frost: &Frost, branch: u32) -> Self {
        let (settings, surface, record) = (&frost.settings, frost.mesh.surface(), &frost.branches[branch as usize]);
        let rules = Rules::new(surface, &frost.ground, settings, frost.step);
        let (walker, mut proximity) =
            (Walker::new(surface, frost.step, settings.sides), ProximityIndex::new(surface.bounds(), &rules));
        let own: Vec<usize> = (0..frost.nodes.len())
            .filter(|&index| frost.nodes[index].branch == branch && frost.nodes[index].along > 0)
            .collect();
        let stands: Vec<usize> = own
            .first()
            .map(|&first| frost.nodes[first].parent as usize)
            .into_iter()
            .chain(own.iter().copied())
            .collect();
        let region = Aabb::of(stands.iter().map(|&index| frost.nodes[index].position)).grown(24.0 * frost.step);
        let roots: Vec<(usize, Vec3)> = frost
            .nodes
            .iter()
            .map(|node| node.position)
            .enumerate()
            .filter(|&(index, _)| frost.nodes[index].parent == NONE)
            .collect();
        let woken_at = |position: Vec3| roots.iter().find(|root| root.1 == position).map_or(0, |root| root.0);
        let nuclei: Vec<(usize, Vec3)> =
            frost.scattered.iter().map(|&position| (woken_at(position), position)).collect();

        let (mut steps, mut added) = (Vec::new(), 0);
        for (order, &index) in stands.iter().enumerate() {
            let (node, next) = (&frost.nodes[index], own.get(order).copied());
            let (normal, now) = (node.face.normal(surface), next.unwrap_or(record.ended_at as usize));
            for other in frost.nodes[added.min(now)..now].iter().filter(|other| region.contains(other.position)) {
                let other_end = frost.nodes.get(other.parent as usize).unwrap_or(other).position;
                proximity.add(
                    other.position,
                    Occupant::new(other, other_end, frost.branches[other.branch as usize].frond, frost.step),
                );
            }
            added = now;
            // The circle's plane holds the next point, which lies behind the tip only where frost wraps a thin wall.
            let heading = next
                .map_or(Vec3::from(record.heading.map(f32::from)), |next| frost.nodes[next].position - node.position);
            let circles = [1.0, -1.0].map(|sign| Circle {
                center: node.position,
                radius: frost.step,
                axis_x: normal,
                axis_y: carry(heading * sign, normal, normal),
            });
            let lands = |circle: &Circle| walker.step(circle, node.face).map(|landing| landing.point);
            let arrives = |circle: &Circle| {
                next.zip(lands(circle))
                    .is_some_and(|(next, point)| point.distance(frost.nodes[next].position) < 0.01 * frost.step)
            };
            let circle = circles.into_iter().find(arrives).unwrap_or(circles[0]);
            let (mut candidates, landing) = (Vec::new(), lands(&circle));
            walker.candidates(&circle, |_, corners| candidates.push(corners));
            let (cells, neighbours) = landing.map(|point| proximity.survey([node.position, point])).unwrap_or_default();
            steps.push(Step {
                hits: candidates.iter().flat_map(|&corners| circle.hits(corners)).collect(),
                sleepers: nuclei.iter().filter(|nucleus| nucleus.0 > now).map(|nucleus| nucleus.1).collect(),
                playhead: pacing::birth(now, frost.full_count),
                circle,
                candidates,
                landing,
                cells,
                neighbours,
            });
        }
        Self {
            steps,
            stop: record.stop,
            level: record.level,
            stop_radius: rules.stop_radius,
            moat_radius: rules.moat_radius,
            wake_radius: rules.wake_radius,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Mesh, Model, Settings};

    #[test]
    fn a_replay_lands_where_the_branch_did() {
        let settings = Settings { segments: 5000, ..Settings::ferns() };
        let frost = Frost::grow(&Mesh::embedded(Model::Goblet), &settings).unwrap();
        for (branch, curve) in frost.curves().iter().enumerate().take(60) {
            let replay = Replay::new(&frost, branch as u32);
            assert_eq!(replay.steps.len(), curve.len());
            for (step, next) in replay.steps.iter().zip(1..curve.len()) {
                assert!(step.landing.unwrap().distance(curve.at(next).position()) < 0.02 * frost.step);
            }
            let last = &replay.steps[curve.len() - 1];
            let is_near = |point: &Vec3| point.distance(last.landing.unwrap()) < 1.01 * replay.stop_radius;
            assert!(replay.stop != Stop::NearFrost || last.neighbours.iter().any(is_near));
        }
    }
}
