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
