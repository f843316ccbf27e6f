//! The one way in which exporters, the baker and the renderer read frost. How it is stored is known only in `frost`.
//!
//! Places are in the mesh's local coordinates.

use super::pacing;
use super::{Branch, Frost, NONE, Node, Point, Settings, Stop};
use crate::Mesh;
use crate::mesh::Figure;
use glam::Vec3;
use std::ops::Range;

/// One point of a frost, which ends a segment unless it is a nucleus.
#[derive(Clone, Copy)]
pub(crate) struct Vertex<'a> {
    frost: &'a Frost,
    node: &'a Node,
    index: usize,
}

/// Where a point is fixed to the surface. Whatever the mesh has at its corners follows from it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Foothold {
    pub triangle: u32,
    /// Barycentric.
    pub weights: Vec3,
}

impl Frost {
    pub(crate) fn mesh(&self) -> &Mesh {
        &self.mesh
    }

    pub(crate) fn pose(&self) -> Option<&std::sync::Arc<crate::mesh::Pose>> {
        self.riding.as_ref().map(|riding| &riding.pose)
    }

    /// Its mesh, in its pose.
    pub(crate) fn figure(&self) -> Figure<'_> {
        Figure { mesh: &self.mesh, pose: self.riding.as_ref().map(|riding| &*riding.pose) }
    }

    pub(crate) fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The length of a segment, in local units.
    pub(crate) fn local_step(&self) -> f32 {
        self.step
    }

    /// The number of points when finished, which this frost may be a prefix of. An estimate while it grows.
    pub(crate) fn full_count(&self) -> usize {
        self.full_count
    }

    pub(crate) fn vertex_count(&self) -> usize {
        self.nodes.len()
    }

    #[inline]
    pub(crate) fn vertex(&self, index: usize) -> Vertex<'_> {
        Vertex { frost: self, node: &self.nodes[index], index }
    }

    /// In the order of their birth, so parents come before children.
    pub(crate) fn vertices(&self) -> impl ExactSizeIterator<Item = Vertex<'_>> + Clone {
        (0..self.nodes.len()).map(|index| self.vertex(index))
    }

    /// The points that have not melted; and by point, its place among those.
    pub(crate) fn remaining(&self) -> (Vec<Vertex<'_>>, Vec<u32>) {
        let left: Vec<Vertex> = self.vertices().filter(|vertex| !vertex.has_melted()).collect();
        let mut places = vec![NONE; self.nodes.len()];
        (0..).zip(&left).for_each(|(place, vertex)| places[vertex.index] = place);
        (left, places)
    }

    /// How many steps a branch took, and why it took no more.
    pub(crate) fn ending(&self, branch: usize) -> (u16, Stop) {
        (self.branches[branch].length, self.branches[branch].stop)
    }

    /// The frost as one polyline a branch, or more where a branch is torn or has melted through.
    pub(crate) fn curves(&self) -> Curves<'_> {
        let grown = || self.nodes.iter().zip(0..).filter(|(node, _)| node.parent != NONE);
        let mut starts = vec![0; self.branches.len() + 1];
        for (node, _) in grown() {
            starts[node.branch as usize + 1] = usize::from(node.along) + 1;
        }
        for branch in 1..starts.len() {
            starts[branch] += starts[branch - 1];
        }
        let mut indices = vec![0; starts[self.branches.len()]];
        for (node, index) in grown() {
            let slot = starts[node.branch as usize] + usize::from(node.along);
            indices[slot - 1] = node.parent;
            indices[slot] = index;
        }
        let mut spans = Vec::with_capacity(self.branches.len());
        for ends in starts.windows(2) {
            let mut start = ends[0];
            let is_cut_before = |slot: usize| slot == ends[1] || self.vertex(indices[slot] as usize).parent().is_none();
            for slot in ends[0] + 1..=ends[1] {
                if is_cut_before(slot) {
                    spans.extend((slot - start > 1).then_some(start..slot));
                    start = slot;
                }
            }
        }
        Curves { frost: self, spans, indices }
    }
}

impl<'a> Vertex<'a> {
    pub(super) fn frost(self) -> &'a Frost {
        self.frost
    }

    pub fn index(self) -> usize {
        self.index
    }

    #[inline]
    pub fn position(self) -> Vec3 {
        self.frost.riding.as_ref().map_or(self.node.position, |riding| riding.positions[self.index])
    }

    /// From a direction at rest.
    #[inline]
    fn turned(self, direction: Vec3) -> Vec3 {
        match &self.frost.riding {
            Some(riding) => riding.pose.strains[self.node.face.triangle() as usize].turn * direction,
            None => direction,
        }
    }

    /// Of its face, on the side that the frost is on.
    #[inline]
    pub fn normal(self) -> Vec3 {
        self.turned(self.node.face.normal(self.frost.mesh.surface()))
    }

    /// Good to about half a degree, and quicker than [`Vertex::normal`].
    #[inline]
    pub fn rough_normal(self) -> Vec3 {
        self.turned(self.node.rough_normal())
    }

    /// Smooth over curves, and crisp at creases.
    pub fn shading_normal(self) -> Vec3 {
        let Foothold { triangle, weights } = self.anchor();
        let normal = self.frost.mesh.surface().smooth_normal(triangle, weights);
        self.turned(if self.node.face.is_front() { normal } else { -normal })
    }

    pub fn anchor(self) -> Foothold {
        let triangle = self.node.face.triangle();
        Foothold { triangle, weights: self.frost.mesh.surface().weights(triangle, self.node.position) }
    }

    /// `None` for a nucleus, and where the segment has been torn by a pose or has melted at either end.
    #[inline]
    pub fn parent(self) -> Option<Self> {
        let is_torn = self.frost.riding.as_ref().is_some_and(|riding| riding.is_torn[self.index]);
        let parent = (self.node.parent != NONE && !is_torn).then(|| self.frost.vertex(self.node.parent as usize));
        parent.filter(|parent| !self.has_melted() && !parent.has_melted())
    }

    /// From 0 to 1.
    #[inline]
    pub fn birth(self) -> f32 {
        pacing::birth(self.index, self.frost.full_count)
    }

    /// The value of `melt` at which it is gone. It is 1 unless the frost has been [`Frost::melted`].
    #[inline]
    pub fn death(self) -> f32 {
        self.frost.melting.as_ref().map_or(1.0, |melting| melting.deaths[self.index])
    }

    #[inline]
    pub fn has_melted(self) -> bool {
        self.death() <= self.frost.melt()
    }

    /// What the masks multiply the thickness of its ice by.
    #[inline]
    pub fn thickness(self) -> f32 {
        self.frost.thickness.get(self.index).copied().unwrap_or(1.0)
    }

    /// Of its line, in steps.
    #[inline]
    pub fn width(self) -> f32 {
        pacing::width(self.steps_ahead(), self.level()) * self.thickness().sqrt()
    }

    pub fn branch(self) -> u32 {
        self.node.branch
    }

    /// 0 on a stem, 1 on its side branches, and so on.
    #[inline]
    pub fn level(self) -> u8 {
        self.record().level
    }

    /// A number that a stem shares with all its side branches, and seldom with a neighbour.
    pub fn frond(self) -> u16 {
        self.record().frond.0
    }

    /// From the start of its branch.
    pub fn steps_behind(self) -> u16 {
        self.node.along
    }

    /// To the end of its branch.
    #[inline]
    pub fn steps_ahead(self) -> u16 {
        self.record().length.saturating_sub(self.node.along)
    }

    pub fn to_point(self) -> Point {
        Point {
            position: self.frost.mesh.frame().source(self.position()),
            normal: self.normal(),
            parent: self.parent().map(Self::index),
            birth: self.birth(),
            width: self.width() * self.frost.step() as f32,
            branch: self.branch(),
            level: self.level(),
        }
    }

    #[inline]
    fn record(self) -> Branch {
        self.frost.branches[self.node.branch as usize]
    }
}

pub(crate) struct Curves<'a> {
    frost: &'a Frost,
    spans: Vec<Range<usize>>,
    indices: Vec<u32>,
}

/// The points of one branch in order, starting with the one that it shares with its parent. There are at least two.
#[derive(Clone, Copy)]
pub(crate) struct Curve<'a> {
    frost: &'a Frost,
    indices: &'a [u32],
}

impl Curves<'_> {
    /// In the order of the branches.
    pub fn iter(&self) -> impl Iterator<Item = Curve<'_>> + Clone {
        self.spans.iter().map(|span| Curve { frost: self.frost, indices: &self.indices[span.clone()] })
    }
}

impl<'a> Curve<'a> {
    pub fn len(self) -> usize {
        self.indices.len()
    }

    pub fn at(self, order: usize) -> Vertex<'a> {
        self.frost.vertex(self.indices[order] as usize)
    }

    pub fn branch(self) -> u32 {
        self.at(1).branch()
    }

    pub fn level(self) -> u8 {
        self.at(1).level()
    }

    /// In steps. A branch starts at its own width, not its parent's.
    pub fn width(self, order: usize) -> f32 {
        self.at(order.max(1)).width()
    }
}
