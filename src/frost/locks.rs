//! Locks fronds: stores their stems as strokes, in the mesh file's coordinates, and moves them about.

use super::direct::mask::Masks;
use super::direct::strokes::{Stem, Stroke};
use crate::frost::{Frost, NONE, Settings};
use crate::mesh::Surface;
use glam::{DQuat, DVec3, Vec3};
use std::collections::BTreeMap;

/// In steps: how far a stored stem may stray from the one that grew.
const TOLERANCE: f32 = 0.07;
/// A stored span is at most this many steps long.
const LONGEST_SPAN: usize = 12;

/// A nucleus and all that grew from it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Crystal {
    /// The nucleus, among the frost's points.
    pub root: usize,
    pub segments: usize,
    /// From the nucleus to its furthest tip, in local units.
    pub reach: f32,
    /// The guide or the lock that it follows, among the strokes.
    pub stroke: Option<usize>,
}

impl Frost {
    /// By point: the nucleus that it grew from.
    fn roots(&self) -> Vec<u32> {
        let mut roots: Vec<u32> = Vec::with_capacity(self.nodes.len());
        for (index, node) in (0..).zip(&self.nodes) {
            roots.push(if node.parent == NONE { index } else { roots[node.parent as usize] });
        }
        roots
    }

    /// Not yet measured.
    fn crystal(&self, root: u32) -> Crystal {
        let position = self.nodes[root as usize].position.to_array().map(f32::to_bits);
        Crystal { root: root as usize, segments: 0, reach: 0.0, stroke: self.laid.get(&position).copied() }
    }

    /// In the order of their birth.
    pub(crate) fn crystals(&self) -> Vec<Crystal> {
        let mut crystals: BTreeMap<u32, Crystal> = BTreeMap::new();
        for (node, root) in self.nodes.iter().zip(self.roots()).filter(|(node, _)| node.parent != NONE) {
            let crystal = crystals.entry(root).or_insert_with(|| self.crystal(root));
            crystal.segments += 1;
            crystal.reach = crystal.reach.max(node.position.distance(self.nodes[root as usize].position));
        }
        crystals.into_values().collect()
    }

    /// The nucleus of the frost that is nearest to a local point, among the first `count` points.
    pub(crate) fn crystal_near(&self, point: Vec3, count: usize) -> Option<Crystal> {
        let distance = |index: &usize| self.nodes[*index].position.distance_squared(point).to_bits();
        let mut root = (0..count.min(self.nodes.len())).min_by_key(distance)?;
        while self.nodes[root].parent != NONE {
            root = self.nodes[root].parent as usize;
        }
        Some(self.crystal(root as u32))
    }

    /// A lock for each crystal that follows no stroke yet, or for the one with this root.
    pub(crate) fn locks(&self, only: Option<usize>) -> Vec<Stroke> {
        let roots = self.roots();
        let decimals = 10f64.powi((2.0 - self.step().log10()).ceil() as i32);
        let stored = |at: Vec3| (self.mesh.frame().source(at) * decimals).round() / decimals + 0.0;
        let masks = Masks::new(self.mesh.surface(), &self.settings.masks);
        let mut by_root: BTreeMap<u32, Vec<Stem>> = BTreeMap::new();
        for curve in self.curves().iter().filter(|curve| curve.level() == 0) {
            let root = roots[curve.at(0).index()];
            if only.is_some_and(|only| only != root as usize) || self.crystal(root).stroke.is_some() {
                continue;
            }
            let path: Vec<Vec3> = (0..curve.len()).map(|order| curve.at(order).position()).collect();
            let first = curve.at(1);
            let node = self.nodes[first.index()];
            let planned = self.planned.get(&node.position.to_array().map(f32::to_bits));
            let mask_size = (f64::from(masks.size(path[0], node.face)) * 1e3).round() / 1e3;
            by_root.entry(root).or_default().push(Stem {
                frond: first.frond(),
                birth: (f64::from(first.birth()) * 1e4).round() / 1e4,
                back: !node.face.is_front(),
                planned: planned.map(|&steps| (f64::from(steps) * self.step() * decimals).round() / decimals),
                mask_size: Some(mask_size).filter(|&size| size != 1.0),
                points: thinned(&path, TOLERANCE * self.step).into_iter().map(stored).collect(),
            });
        }
        by_root.into_values().map(|stems| Stroke::Lock { moved: false, from: None, stems }).collect()
    }
}

/// Leaves out the points that lie within `tolerance` of a line between those that are kept.
fn thinned(path: &[Vec3], tolerance: f32) -> Vec<Vec3> {
    let mut kept = vec![path[0]];
    let mut start = 0;
    for end in 2..path.len() {
        let way = (path[end] - path[start]).normalize_or_zero();
        let strays = |point: &Vec3| (point - path[start]).reject_from_normalized(way).length() > tolerance;
        if end - start > LONGEST_SPAN || path[start + 1..end].iter().any(strays) {
            start = end - 1;
            kept.push(path[start]);
        }
    }
    kept.push(path[path.len() - 1]);
    kept
}

impl Stroke {
    /// Where a nucleus, a touch or a locked frond starts.
    pub fn root(&self) -> Option<DVec3> {
        match self {
            Self::Nucleus { at } | Self::Melt { at } => Some(*at),
            Self::Guide { points } => points.first().copied(),
            Self::Lock { stems, .. } => stems.first()?.points.first().copied(),
            _ => None,
        }
    }

    /// Puts its root at a point of the surface. A frond is turned to lie on the surface there.
    pub fn move_to(&mut self, surface: &Surface, to: DVec3) {
        let Some(from) = self.root() else { return };
        let normal = |at: DVec3| {
            surface
                .nearest(at)
                .map_or(Vec3::Z, |(triangle, point)| surface.smooth_normal(triangle, surface.weights(triangle, point)))
        };
        let turn = DQuat::from_rotation_arc(normal(from).as_dvec3().normalize(), normal(to).as_dvec3().normalize());
        let carry = |point: &mut DVec3| *point = to + turn * (*point - from);
        match self {
            Self::Nucleus { at } | Self::Melt { at } => *at = to,
            Self::Guide { points } => points.iter_mut().for_each(carry),
            Self::Lock { moved, stems, .. } => {
                *moved = true;
                stems.iter_mut().flat_map(|stem| &mut stem.points).for_each(carry);
            }
            _ => {}
        }
    }
}

impl Settings {
    /// Among the strokes: the one that keeps bare the place that a moved frond has left.
    pub(crate) fn vacancy_of(&self, stroke: &Stroke) -> Option<usize> {
        let Stroke::Lock { from: Some(from), .. } = stroke.inner() else { return None };
        self.strokes.iter().position(|other| matches!(other.inner(), Stroke::NoNucleus { at, .. } if at == from))
    }

    /// Takes a stroke away. A frond that has been moved goes back to where it was, and stays locked.
    pub(crate) fn remove_stroke(&mut self, index: usize, surface: &Surface) {
        let vacancy = self.vacancy_of(&self.strokes[index]);
        let Stroke::Lock { from: Some(from), .. } = *self.strokes[index].inner() else {
            self.strokes.remove(index);
            return;
        };
        let frond = &mut self.strokes[index];
        frond.switch(true);
        frond.move_to(surface, from);
        if let Stroke::Lock { moved, from, .. } = frond {
            *moved = false;
            *from = None;
        }
        if let Some(vacancy) = vacancy {
            self.strokes.remove(vacancy);
        }
    }
}
