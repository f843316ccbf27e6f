//! Frost, and how it grows.
//!
//! Nuclei are scattered over the surface, and some start awake. A tip moves by standing a circle on the surface and
//! taking the first triangle that the circle meets. Branches put out side branches, frost wakes the nuclei that it
//! comes near, and a tip stops near other frost.
//!
//! The result is a pure function of the mesh and the settings, on every machine and with any number of threads. Its
//! points lie on the surface, and its segments do not cross.

mod attributes;
mod deposit;
mod direct;
mod face;
mod ground;
mod grow;
mod habitat;
mod locks;
mod pacing;
mod schedule;
mod settings;
mod shapes;
mod size;
mod surroundings;
#[cfg(test)]
mod tests;
mod view;

use crate::base::fingerprint::Fingerprint;
use crate::base::params::Table;
use crate::{Mesh, Progress, Result};
use glam::{DVec3, Vec3};
use std::collections::HashMap;
use std::sync::Arc;

pub(crate) use attributes::lineage::Lineage;
pub(crate) use attributes::nearness::{Nearness, Shortlist};
pub(crate) use attributes::rime::Sliver;
pub(crate) use attributes::veil::Veil;
pub(crate) use deposit::{DROP_HEIGHT, Deposits, LAYER_MELTING, Layer, Life, Piece, Shape, TIMED_RIPENING};
pub(crate) use direct::mask;
use direct::paint::Paint;
pub(crate) use direct::strokes::{Effect, Instant, Lens, Stroke};
use face::Face;
pub use face::Sides;
use ground::Ground;
pub(crate) use grow::front::Front;
pub(crate) use grow::replay::{Replay, Step};
pub(crate) use locks::Crystal;
pub(crate) use pacing::{count_at, eased};
pub(crate) use schedule::{Schedule, Timing};
pub(crate) use settings::{AMOUNTS, Amounts};
pub use settings::{Advance, Preset, Settings, Start};
pub use shapes::{Anchor, Deposit, Form, Needle};
pub(crate) use size::Basis;
pub(crate) use surroundings::Surroundings;
pub(crate) use view::{Foothold, Vertex};

/// No point or branch.
const NONE: u32 = u32::MAX;

/// Grown frost: a forest of points in the order of their birth. Any prefix is the frost at an earlier moment.
#[derive(Clone, Debug)]
pub struct Frost {
    mesh: Mesh,
    settings: Settings,
    ground: Arc<Ground>,
    /// By the bits of a nucleus's position: the guide or the lock that put it there, among the strokes.
    laid: HashMap<[u32; 3], usize>,
    /// By the bits of the place that a stem first stepped to: the steps that it was to have.
    planned: HashMap<[u32; 3], u16>,
    /// Where the scattered nuclei are, in local coordinates, whether or not they grew.
    scattered: Vec<Vec3>,
    nodes: Vec<Node>,
    branches: Vec<Branch>,
    /// In local units.
    step: f32,
    /// The number of points when finished, which `nodes` may be a prefix of. An estimate while it grows.
    full_count: usize,
    /// By point: what the masks multiply its thickness by. Empty without such a mask.
    thickness: Vec<f32>,
    /// When each point melts, if that has been asked.
    melting: Option<attributes::melt::Melting>,
    /// Where the points are in a pose, if it has been given one.
    riding: Option<Arc<attributes::riding::Riding>>,
    /// Hoar, rime, icicles and drops, once the ferns have grown, if the settings ask for any.
    deposits: Option<Arc<Deposits>>,
    /// The moment that those are shown at, from 0 to 1.
    playhead: f32,
    /// How its births and deaths lie in its scene's.
    timing: Timing,
}

/// What earlier growth on the same mesh has found.
#[derive(Clone, Default)]
pub(crate) struct Known {
    /// In local units: that of the same settings, with any strokes.
    pub step: Option<f32>,
    /// A frost whose settings differ only in their deposits.
    pub ferns: Option<Arc<Frost>>,
}

pub(crate) type Watcher<'a> = Option<&'a (dyn Fn(&Frost) + Sync)>;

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
struct Node {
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
struct Branch {
    /// In steps: as planned while it grows, as reached once it has stopped.
    pub length: u16,
    pub level: u8,
    pub stop: Stop,
    pub frond: grow::proximity::Frond,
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
    /// A stroke, a mask or the choice of parts keeps frost out.
    Painted,
}

impl Frost {
    /// Grows frost on a mesh, on rayon's current thread pool.
    pub fn grow(mesh: &Mesh, settings: &Settings) -> Result<Self> {
        Self::grow_with(mesh, settings, &Progress::default())
    }

    /// Like [`Frost::grow`], with progress and a way to cancel.
    pub(crate) fn grow_with(mesh: &Mesh, settings: &Settings, progress: &Progress) -> Result<Self> {
        Self::grow_watched(mesh, settings, Known::default(), progress, None)
    }

    /// Shows `watch` the unfinished frost from time to time. If `step` has changed, growth has started again. If the settings
    /// re-time it, its points are in another order each time.
    pub(crate) fn grow_watched(
        mesh: &Mesh,
        settings: &Settings,
        known: Known,
        progress: &Progress,
        watch: Watcher,
    ) -> Result<Self> {
        settings.check_ranges()?;
        progress.begin("Growing")?;
        let ferns = settings.without_deposits();
        let mut frost = match known.ferns {
            Some(earlier) => Self { deposits: None, ..Arc::unwrap_or_clone(earlier) },
            // Inside the pool, each of the many small parallel steps starts without waking a thread from outside.
            None => rayon::scope(|_| grow::sizing::grow(mesh, &ferns, known.step, progress, watch))?,
        };
        frost.settings = settings.clone();
        if settings.has_deposits() && !mesh.surface().is_tile {
            if let Some(watch) = watch {
                watch(&frost);
            }
            progress.begin("Freezing")?;
            frost.deposits = Some(Arc::new(rayon::scope(|_| Deposits::grow(&frost, progress))?));
        }
        Ok(frost)
    }

    /// Whether `only` or `except` leaves this triangle bare.
    pub(crate) fn leaves_out(&self, triangle: u32) -> bool {
        self.ground.is_left_out(triangle)
    }

    /// With no points yet.
    fn bare(ground: &Arc<Ground>, settings: &Settings, step: f32) -> Self {
        Self {
            mesh: ground.mesh().clone(),
            settings: settings.clone(),
            ground: Arc::clone(ground),
            laid: HashMap::new(),
            planned: HashMap::new(),
            scattered: Vec::new(),
            nodes: Vec::new(),
            branches: Vec::new(),
            step,
            full_count: 0,
            thickness: Vec::new(),
            melting: None,
            riding: None,
            deposits: None,
            playhead: 1.0,
            timing: Timing::default(),
        }
    }

    /// The frost as it is at `progress`, from 0 to 1. Births and widths stay those of the finished frost.
    #[must_use]
    pub fn until(mut self, progress: f32) -> Self {
        self.playhead = self.playhead.min(progress);
        self.nodes.truncate(count_at(progress, self.full_count));
        // A nucleus is born together with its first segment.
        self.nodes.pop_if(|last| last.parent == NONE);
        self.branches.truncate(self.nodes.iter().map(|node| node.branch as usize + 1).max().unwrap_or(0));
        self
    }

    /// Every point of the ferns, parents before children.
    pub fn points(&self) -> impl ExactSizeIterator<Item = Point> + '_ {
        self.vertices().map(Vertex::to_point)
    }

    /// The number of the ferns' segments: one for each point that has a parent.
    pub fn segment_count(&self) -> usize {
        self.vertices().filter(|vertex| vertex.parent().is_some()).count()
    }

    /// The number of branches, stems included.
    pub fn branch_count(&self) -> usize {
        if self.melt() == 0.0 {
            return self.branches.len();
        }
        let mut left: Vec<u32> = self.curves().iter().map(|curve| curve.branch()).collect();
        left.dedup();
        left.len()
    }

    /// The number of nuclei that grew.
    pub fn nucleus_count(&self) -> usize {
        self.vertices().filter(|vertex| self.nodes[vertex.index()].parent == NONE && !vertex.has_melted()).count()
    }

    /// The length of a segment. Only one that ends at a border is shorter.
    pub fn step(&self) -> f64 {
        f64::from(self.step) * self.mesh.frame().unit
    }

    /// A fingerprint of the points and how they are joined, and of the deposits.
    pub fn hash(&self) -> u64 {
        let mut hash = Fingerprint::default();
        for node in &self.nodes {
            let [x, y, z] = node.position.to_array().map(|coordinate| u64::from(coordinate.to_bits()));
            hash.add((x << 32) | y);
            hash.add((z << 32) | u64::from(node.parent));
        }
        if let Some(deposits) = &self.deposits {
            deposits.add_to(&mut hash, self.playhead);
        }
        hash.0
    }
}
