//! Frost, and how it grows.
//!
//! Nuclei are scattered over the surface, and some start awake. A tip moves by standing a circle on the surface and
//! taking the first triangle that the circle meets. Branches put out side branches, frost wakes the nuclei that it
//! comes near, and a tip stops near other frost.
//!
//! The result is a pure function of the mesh and the settings, on every machine and with any number of threads. Its
//! points lie on the surface, and its segments do not cross.

mod direct;
mod dress;
mod grow;
mod settings;

use crate::base::params::Table;
use crate::{Mesh, Progress, Result};
use glam::{DVec3, Vec3};

pub(crate) use direct::strokes::{Effect, Lens, Paint, Stroke};
pub(crate) use dress::nearness::{Nearness, noise};
pub(crate) use dress::rime::Sliver;
pub(crate) use grow::replay::{Replay, Step};
pub(crate) use grow::walk::Face;
pub use settings::{Preset, Settings, Sides, Start};

/// No point or branch.
pub(crate) const NONE: u32 = u32::MAX;

/// Grown frost: a forest of points in the order of their birth. Any prefix is the frost at an earlier moment.
#[derive(Clone, Debug)]
pub struct Frost {
    pub(crate) mesh: Mesh,
    pub(crate) settings: Settings,
    /// Where the scattered nuclei are, in local coordinates, whether or not they grew.
    pub(crate) scattered: Vec<Vec3>,
    pub(crate) nodes: Vec<Node>,
    pub(crate) branches: Vec<Branch>,
    /// In local units.
    pub(crate) step: f32,
    /// The number of points when finished, which `nodes` may be a prefix of. An estimate while it grows.
    pub(crate) full_count: usize,
}

/// One point of the frost, in the mesh file's own coordinates and units.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Point {
    /// On the surface.
    pub position: DVec3,
    /// The surface's unit normal, on the side that the frost is on.
    pub normal: Vec3,
    /// The index of the point that this one grew from. `None` for a nucleus.
    pub parent: Option<usize>,
    /// When it appears, from 0 to 1.
    pub birth: f32,
    /// The line's full width here.
    pub width: f32,
    /// The branch that it is part of. A branch starts at a point of its parent.
    pub branch: u32,
    /// 0 on a stem, 1 on its side branches, and so on.
    pub level: u8,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    pub position: Vec3,
    pub parent: u32,
    pub branch: u32,
    pub face: Face,
    /// The face's normal times 127, kept here to save a look-up in the hot loop.
    pub normal: [i8; 3],
    /// Steps from the start of the branch.
    pub along: u16,
}

impl Node {
    #[inline]
    fn new(position: Vec3, parent: u32, branch: u32, face: Face, normal: Vec3, along: u16) -> Self {
        Self { position, parent, branch, face, normal: (normal * 127.0).to_array().map(|part| part as i8), along }
    }

    /// Good to about half a degree.
    #[inline]
    pub fn rough_normal(&self) -> Vec3 {
        Vec3::from(self.normal.map(f32::from)) * (1.0 / 127.0)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Branch {
    /// In steps: as planned while it grows, as reached once it has stopped.
    pub length: u16,
    pub level: u8,
    pub stop: Stop,
    pub frond: grow::crowd::Frond,
    /// How many points there were when it stopped, and the way that it then faced.
    pub ended_at: u32,
    pub heading: [i16; 3],
}

/// Why a branch ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    Growing,
    /// It reached the length that the frond's outline allows.
    FullLength,
    /// It reached an open border, or went around a part smaller than a step.
    NoSurface,
    NearFrost,
    Moat,
    WouldCross,
    /// The brush or the lasso keeps frost out.
    Painted,
}

impl Frost {
    /// Grows frost on a mesh, on rayon's current thread pool.
    pub fn grow(mesh: &Mesh, settings: &Settings) -> Result<Self> {
        Self::grow_with(mesh, settings, &Progress::default())
    }

    /// Like [`Frost::grow`], with progress and a way to cancel.
    pub fn grow_with(mesh: &Mesh, settings: &Settings, progress: &Progress) -> Result<Self> {
        Self::grow_watched(mesh, settings, progress, &mut |_| {})
    }

    /// Shows `watch` the unfinished frost from time to time. If `step` has changed, growth has started again.
    pub(crate) fn grow_watched(
        mesh: &Mesh,
        settings: &Settings,
        progress: &Progress,
        watch: &mut (dyn FnMut(&Self) + Send),
    ) -> Result<Self> {
        settings.check_ranges()?;
        progress.begin("Growing")?;
        // Inside the pool, each of the many small parallel steps starts without waking a thread from outside.
        rayon::scope(|_| grow::sizing::grow(mesh, settings, progress, watch))
    }

    /// The frost as it is at `progress`, from 0 to 1. Births and widths stay those of the finished frost.
    #[must_use]
    pub fn until(mut self, progress: f32) -> Self {
        self.nodes.truncate(count_at(progress, self.full_count));
        // A nucleus is born together with its first segment.
        self.nodes.pop_if(|last| last.parent == NONE);
        self.branches.truncate(self.nodes.iter().map(|node| node.branch as usize + 1).max().unwrap_or(0));
        self
    }

    /// Every point, parents before children.
    pub fn points(&self) -> impl ExactSizeIterator<Item = Point> + '_ {
        (0..self.nodes.len()).map(|index| self.point(index))
    }

    /// The number of segments: one for each point that has a parent.
    pub fn segment_count(&self) -> usize {
        self.nodes.len() - self.nucleus_count()
    }

    /// The number of branches, stems included.
    pub fn branch_count(&self) -> usize {
        self.branches.len()
    }

    /// The number of nuclei that grew.
    pub fn nucleus_count(&self) -> usize {
        self.nodes.iter().filter(|node| node.parent == NONE).count()
    }

    /// The length of a segment. Only one that ends at a border is shorter.
    pub fn step(&self) -> f64 {
        f64::from(self.step) * self.mesh.0.frame.unit
    }

    /// A fingerprint of the points and how they are joined.
    pub fn hash(&self) -> u64 {
        let words = self.nodes.iter().flat_map(|node| {
            let [x, y, z] = node.position.to_array().map(|coordinate| u64::from(coordinate.to_bits()));
            [(x << 32) | y, (z << 32) | u64::from(node.parent)]
        });
        words
            .fold(0xcbf2_9ce4_8422_2325, |hash, word| (hash ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29))
    }

    pub(crate) fn point(&self, index: usize) -> Point {
        let (node, surface) = (&self.nodes[index], &self.mesh.0);
        Point {
            position: surface.frame.source(node.position),
            normal: node.face.normal(surface),
            parent: (node.parent != NONE).then_some(node.parent as usize),
            birth: self.birth(index),
            width: self.width(node) * self.step() as f32,
            branch: node.branch,
            level: self.branches[node.branch as usize].level,
        }
    }

    /// The inverse of [`count_at`].
    pub(crate) fn birth(&self, index: usize) -> f32 {
        let share = (index as f64 / self.full_count as f64).min(1.0);
        if share < 0.5 { (share / 2.0).sqrt() as f32 } else { (1.0 - ((1.0 - share) / 2.0).sqrt()) as f32 }
    }

    /// How many steps the branch goes on past this point.
    pub(crate) fn remaining(&self, node: &Node) -> u16 {
        self.branches[node.branch as usize].length.saturating_sub(node.along)
    }

    /// In steps. A line is thicker the more of it lies ahead. `width` in `frost.wgsl` is the same rule.
    pub(crate) fn width(&self, node: &Node) -> f32 {
        let gain = if self.branches[node.branch as usize].level == 0 { 0.075 } else { 0.06 };
        0.16 + gain * f32::from(self.remaining(node)).sqrt()
    }

    /// The points of each branch in order, starting with the one that it shares with its parent.
    pub(crate) fn curves(&self) -> Curves {
        let mut starts = vec![0; self.branches.len() + 1];
        let grown = || self.nodes.iter().enumerate().filter(|(_, node)| node.parent != NONE);
        grown().for_each(|(_, node)| starts[node.branch as usize + 1] = usize::from(node.along) + 1);
        (1..starts.len()).for_each(|branch| starts[branch] += starts[branch - 1]);
        let mut points = vec![0; starts[self.branches.len()]];
        for (index, node) in grown() {
            let slot = starts[node.branch as usize] + usize::from(node.along);
            points[slot - 1..=slot].copy_from_slice(&[node.parent, index as u32]);
        }
        Curves { starts, points }
    }
}

/// The frost as one polyline a branch.
pub(crate) struct Curves {
    starts: Vec<usize>,
    pub points: Vec<u32>,
}

impl Curves {
    pub fn iter(&self) -> impl Iterator<Item = &[u32]> + Clone {
        self.starts.windows(2).map(|ends| &self.points[ends[0]..ends[1]])
    }
}

/// How many of `total` points are born by `progress`. The count rises with the square of time, as it does behind a
/// front of steady speed, and eases out the same way, so the last stragglers do not hold up the timeline.
pub(crate) fn count_at(progress: f32, total: usize) -> usize {
    let time = f64::from(progress).clamp(0.0, 1.0);
    let share = if time < 0.5 { 2.0 * time * time } else { 1.0 - 2.0 * (1.0 - time) * (1.0 - time) };
    (share * total as f64).ceil() as usize
}
