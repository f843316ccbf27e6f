//! Frost on a posed model. Each point goes where its triangle does, and a segment that the pose tears apart is left out.
//! `pose.wgsl` has the same rules, and a test holds the two together.

use super::rime::Sliver;
use crate::frost::{Frost, NONE, Node};
use crate::mesh::Pose;
use crate::mesh::rig::Strain;
use glam::Vec3;
use rayon::prelude::*;
use std::sync::Arc;

/// A segment is torn if it is this many times longer than its triangles have stretched, and this many steps more: its
/// ends are then on things that have come apart.
const SLACK: f32 = 1.4;
const SLACK_STEPS: f32 = 0.2;
/// It is also torn if it is this many steps long, at the scale of its surroundings. A skin does that to slivers between limbs.
const LONGEST: f32 = 5.0;

#[derive(Debug)]
pub(in crate::frost) struct Riding {
    pub pose: Arc<Pose>,
    /// By point.
    pub positions: Vec<Vec3>,
    /// By point: whether the segment that ends there is.
    pub is_torn: Vec<bool>,
}

/// Lengths are in steps.
fn is_torn(at_rest: f32, posed: f32, [start, end]: [Strain; 2]) -> bool {
    posed > SLACK * start.most.max(end.most) * at_rest + SLACK_STEPS
        || posed > LONGEST * start.least.min(end.least).max(1.0)
}

impl Frost {
    /// The same points in the same order, in a pose of its mesh. The hash stays that of the frost at rest.
    pub(crate) fn posed(mut self, pose: Option<Arc<Pose>>) -> Self {
        self.riding = pose.map(|pose| {
            let carry = |node: &Node| pose.carry(node.face.triangle(), node.position);
            let positions: Vec<Vec3> = self.nodes.par_iter().map(carry).collect();
            let tears = |(node, position): (&Node, &Vec3)| {
                if node.parent == NONE {
                    return false;
                }
                let parent = &self.nodes[node.parent as usize];
                let strains = [parent, node].map(|end| pose.strains[end.face.triangle() as usize]);
                let at_rest = parent.position.distance(node.position) / self.step;
                is_torn(at_rest, positions[node.parent as usize].distance(*position) / self.step, strains)
            };
            let is_torn = self.nodes.par_iter().zip(&positions).map(tears).collect();
            Arc::new(Riding { pose, positions, is_torn })
        });
        self
    }
}

impl Sliver {
    /// It turns with its triangle, and is scaled by the least that the triangle is.
    pub(super) fn posed(self, pose: &Pose) -> Self {
        let Strain { turn, least, .. } = pose.strains[self.triangle as usize];
        let foot = pose.carry(self.triangle, self.ends[0]);
        Self { ends: [foot, foot + turn * (self.ends[1] - self.ends[0]) * least], normal: turn * self.normal, ..self }
    }
}

#[cfg(test)]
mod tests {
    use crate::mesh::rig::tests::{doors, tumble};

    #[test]
    fn frost_goes_with_its_triangles_and_is_torn_only_where_they_part() {
        let mesh = doors();
        let settings = crate::Settings { segments: 20_000, hoar: 0.2, ..Default::default() };
        let rest = crate::Frost::grow(&mesh, &settings).unwrap();
        let posed = |clip| rest.clone().posed(Some(mesh.pose(clip, 1.0, true).unwrap().into()));
        let (turn, shift) = tumble();
        let tumbled = posed("tumble");
        for (before, after) in rest.points().zip(tumbled.points()) {
            assert!(after.position.distance(turn * before.position + shift) < 1e-5);
            assert!(after.normal.distance(turn.as_quat() * before.normal) < 1e-5 && after.parent == before.parent);
        }
        let tip = |needle: &crate::frost::Sliver| mesh.frame().source(needle.ends[1]);
        for (before, after) in rest.needles().iter().zip(tumbled.needles()) {
            assert!(tip(&after).distance(turn * tip(before) + shift) < 1e-5);
        }
        for (before, after) in rest.points().zip(posed("flip").points()) {
            assert!(
                after.position.distance(before.position.with_x(-before.position.x)) < 1e-5
                    && after.normal.distance(before.normal) < 1e-5
            );
        }
        assert_eq!(posed("swell").segment_count(), rest.segment_count());

        let parted = posed("part");
        let points: Vec<_> = parted.points().collect();
        let mut torn = 0;
        for (before, after) in rest.points().zip(&points) {
            let Some(parent) = before.parent else { continue };
            let is_across = (points[parent].position.z - after.position.z).abs() > 0.1;
            assert_eq!(after.parent.is_none(), is_across);
            torn += usize::from(is_across);
        }
        assert!(torn > 20 && parted.hash() == rest.hash());
        assert_eq!(parted.curves().iter().map(|curve| curve.len() - 1).sum::<usize>(), rest.segment_count() - torn);
    }
}
