//! Whether there is room for a new segment, found with an octree of the frost's points.

use super::rules::Rules;
use super::{NONE, Node, Stop};
use crate::geometry::{Aabb, segment_distance_squared};
use crate::spatial::Octree;
use glam::Vec3;
use std::ops::ControlFlow::{self, Break, Continue};

/// Segments that pass nearer than this many steps count as crossing.
const CLEARANCE: f32 = 0.13;
/// Frost whose normal is turned further away than this cosine is on the far side of a wall, and is not near.
const FAR_SIDE: f32 = -0.35;

/// A stem with its side branches. The high bits number its nucleus, and the low bits tell that one's stems apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Frond(pub u32);

impl Frond {
    const STEM_BITS: u32 = 12;

    pub(super) fn new(nucleus: u32, stem: u64) -> Self {
        Self((nucleus << Self::STEM_BITS) | (stem as u32 % (1 << Self::STEM_BITS)))
    }

    pub(super) fn nucleus(self) -> u32 {
        self.0 >> Self::STEM_BITS
    }
}

/// A segment that a tip would like to add.
#[derive(Clone, Copy)]
pub(super) struct Claim {
    pub ends: [Vec3; 2],
    /// At the new end.
    pub normal: Vec3,
    /// The point that it starts from.
    pub from: u32,
    pub frond: Frond,
    pub is_stem: bool,
    /// The moat that it keeps, as a share of the full one.
    pub moat: f32,
    /// A branch that it may come near: its parent, for its first two steps.
    pub spared: u32,
}

pub(super) struct Crowd {
    points: Octree<(u32, Frond)>,
    /// Around a claim's middle, this holds the newer end of anything that it could cross, and its moat.
    reach: f32,
}

impl Crowd {
    pub fn new(bounds: Aabb, rules: &Rules) -> Self {
        let reach = ((1.5 + CLEARANCE) * rules.step).max(rules.moat_radius + 0.5 * rules.step);
        Self { points: Octree::new(bounds.grown(rules.step), 2.2 * reach), reach }
    }

    pub fn add(&mut self, position: Vec3, node: u32, frond: Frond) {
        self.points.insert(position, (node, frond));
    }

    pub fn clear(&mut self) {
        self.points.clear();
    }

    /// Breaks with the reason if the claim must be refused.
    #[inline]
    pub fn check(&self, claim: &Claim, nodes: &[Node], rules: &Rules) -> ControlFlow<Stop> {
        let [start, end] = claim.ends;
        let middle = start.midpoint(end);
        let [stop, moat, crossable, clearance] =
            [rules.stop_radius, rules.moat_radius * claim.moat, (1.5 + CLEARANCE) * rules.step, CLEARANCE * rules.step]
                .map(|r| r * r);
        self.points.within(middle, self.reach, |position, (index, frond)| {
            let distance = position.distance_squared(end);
            // A stem may run beside its own kin, or no fork could leave the frond that it starts in.
            let rival = if claim.is_stem { frond.nucleus() != claim.frond.nucleus() } else { frond != claim.frond };
            let in_moat = rival && distance < moat;
            if index == claim.from || !(in_moat || position.distance_squared(middle) < crossable) {
                return Continue(());
            }
            let node = &nodes[index as usize];
            if !same_side(node, claim.normal) || node.parent == claim.from {
                return Continue(());
            }
            if distance < stop && node.branch != claim.spared {
                return Break(Stop::NearFrost);
            }
            if in_moat {
                return Break(Stop::Moat);
            }
            let crosses = |parent: &Node| segment_distance_squared(claim.ends, [parent.position, position]) < clearance;
            if node.parent != NONE && crosses(&nodes[node.parent as usize]) {
                Break(Stop::WouldCross)
            } else {
                Continue(())
            }
        })
    }

    /// The cells that [`Crowd::check`] opens for a claim with this middle, and the points that it looks at.
    pub fn survey(&self, middle: Vec3) -> (Vec<Aabb>, Vec<Vec3>) {
        let mut points = Vec::new();
        let _ = self.points.within::<()>(middle, self.reach, |point, _| {
            points.push(point);
            Continue(())
        });
        (self.points.cells(middle, self.reach), points)
    }

    /// Whether no frost on this side of the surface is within `radius`.
    pub fn is_bare(&self, position: Vec3, normal: Vec3, radius: f32, nodes: &[Node]) -> bool {
        let blocks = |_, (index, _): (u32, Frond)| {
            if same_side(&nodes[index as usize], normal) { Break(()) } else { Continue(()) }
        };
        // Most places are covered, and a small search says so sooner.
        (radius <= self.reach || self.points.within(position, self.reach, blocks).is_continue())
            && self.points.within(position, radius, blocks).is_continue()
    }
}

#[inline]
fn same_side(node: &Node, normal: Vec3) -> bool {
    faces_same_way(node.rough_normal(), normal)
}

#[inline]
pub(super) fn faces_same_way(a: Vec3, b: Vec3) -> bool {
    a.dot(b) > FAR_SIDE
}
