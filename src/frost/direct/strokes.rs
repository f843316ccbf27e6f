//! The user's marks on the model. They are places in the mesh file's own coordinates, not triangles, so they outlive a
//! re-export: each is put back on the nearest surface.

use crate::base::choice::choice;
use crate::geometry::planar::Lasso;
use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

choice! {
    #[derive(Serialize, Deserialize)]
    #[serde(rename_all = "lowercase")]
    pub(crate) enum Effect {
        Never = "never",
        Slower = "slower",
        Faster = "faster",
        Erase = "erase",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Stroke {
    /// A nucleus that grows from the start.
    Nucleus { at: DVec3 },
    /// Takes away the scattered nucleus that is here.
    NoNucleus {
        at: DVec3,
        /// No nucleus that fills a gap comes this near either.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        radius: Option<f64>,
    },
    /// A row of nuclei, whose fronds leave it on both sides.
    Scratch { points: Vec<DVec3> },
    /// Where strokes overlap, the later one counts.
    Brush {
        effect: Effect,
        radius: f64,
        points: Vec<DVec3>,
        /// With `sides=both`, it paints only the fronts of faces. Every brush of a format 1 project does.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        front_only: bool,
    },
    /// No frost on what a camera saw inside an outline.
    Lasso {
        lens: Lens,
        outline: Vec<DVec2>,
        /// The pose that the model was in, if any.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pose: Option<Instant>,
        /// Whether its ends are left apart, so that only the loops where it crosses itself count. Projects that were saved
        /// with such an outline in formats 1 and 2 have this.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        open: bool,
    },
    /// A stem follows these points, in order.
    Guide { points: Vec<DVec3> },
    /// The stems of one frond, kept as they were.
    Lock {
        /// Whether it has been moved, so that other locked fronds make room for it.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        moved: bool,
        /// Where it was before it was first moved.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        from: Option<DVec3>,
        stems: Vec<Stem>,
    },
    /// Melting spreads from here.
    Melt { at: DVec3 },
    /// One that has been switched off. A project has it as `enabled = false`.
    #[serde(skip)]
    Off(Box<Stroke>),
}

/// One stem of a locked frond. A fork starts on an earlier one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Stem {
    /// The number that decides how its ice catches the light.
    #[serde(default)]
    pub frond: u16,
    /// When it starts, from 0 to 1.
    #[serde(default)]
    pub birth: f64,
    /// Whether it is on the backs of the faces.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub back: bool,
    /// The length that it was heading for, which its side branches are spaced and shaped by. Without it, they go by its points.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub planned: Option<f64>,
    /// What the `size` masks multiplied a frond by at its start, when it was locked, if that was not 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mask_size: Option<f64>,
    pub points: Vec<DVec3>,
}

/// A moment of one of the model's clips.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Instant {
    pub animation: String,
    /// In seconds.
    pub time: f64,
}

/// A camera. A place in its picture is an offset along `right` and `up`, divided by depth unless it is orthographic.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Lens {
    pub eye: DVec3,
    pub right: DVec3,
    pub up: DVec3,
    pub orthographic: bool,
}

impl Stem {
    fn has_sound_numbers(&self) -> bool {
        let is_size = |size: f64| size > 0.0 && size < 1e31;
        (0.0..=1.0).contains(&self.birth) && self.planned.is_none_or(is_size) && self.mask_size.is_none_or(is_size)
    }
}

/// The loops of a lasso's outline, whose last point leads back to its first unless it is `open`.
pub(super) fn loops_of(outline: &[DVec2], open: bool) -> crate::Result<Lasso> {
    let closing = outline.first().filter(|&first| !open && Some(first) != outline.last());
    Lasso::new(&outline.iter().chain(closing).copied().collect::<Vec<_>>())
}

impl Lens {
    pub fn forward(&self) -> DVec3 {
        self.up.cross(self.right)
    }

    /// `None` behind the camera.
    pub fn place_of(&self, point: DVec3) -> Option<DVec2> {
        let offset = point - self.eye;
        let depth = if self.orthographic { 1.0 } else { offset.dot(self.forward()) };
        (depth > 0.0).then(|| DVec2::new(offset.dot(self.right), offset.dot(self.up)) / depth)
    }
}

impl Stroke {
    pub fn is_on(&self) -> bool {
        !matches!(self, Self::Off(_))
    }

    /// What it is, whether it is on or off.
    pub fn inner(&self) -> &Self {
        if let Self::Off(stroke) = self { stroke } else { self }
    }

    pub fn switch(&mut self, is_on: bool) {
        let inner = self.inner().clone();
        *self = if is_on { inner } else { Self::Off(inner.into()) };
    }

    /// Whether every number is one that growth can use.
    pub fn is_sound(&self) -> bool {
        let fine = |points: &[DVec3]| {
            points.len() <= 100_000 && points.iter().all(|point| point.abs().cmplt(DVec3::splat(1e31)).all())
        };
        match self {
            Self::Off(stroke) => stroke.is_sound(),
            Self::Guide { points } => points.len() >= 2 && fine(points),
            Self::Lock { stems, from, .. } => {
                fine(from.as_slice())
                    && stems.iter().all(|stem| stem.points.len() >= 2 && fine(&stem.points) && stem.has_sound_numbers())
            }
            Self::Nucleus { at } | Self::Melt { at } => fine(&[*at]),
            Self::NoNucleus { at, radius } => fine(&[*at]) && radius.is_none_or(|radius| radius > 0.0),
            Self::Scratch { points } => fine(points),
            Self::Brush { radius, points, .. } => *radius > 0.0 && *radius < 1e31 && fine(points),
            Self::Lasso { lens, outline, pose, open } => {
                let is_timed = pose.as_ref().is_none_or(|pose| pose.time.is_finite());
                is_timed && fine(&[lens.eye, lens.right, lens.up]) && loops_of(outline, *open).is_ok()
            }
        }
    }
}

impl crate::Frost {
    /// A warning, if strokes do nothing because they are far from the mesh, or if they and the masks leave no frost at all.
    pub(crate) fn idle_strokes(&self) -> Option<String> {
        let is_lost =
            |points: &[DVec3]| !points.is_empty() && points.iter().all(|&at| self.mesh.surface().nearest(at).is_none());
        let is_idle = |stroke: &&Stroke| match stroke {
            Stroke::Nucleus { at } | Stroke::Melt { at } => is_lost(&[*at]),
            Stroke::Lock { stems, .. } => stems.first().is_some_and(|stem| is_lost(&stem.points)),
            Stroke::Scratch { points } | Stroke::Guide { points } | Stroke::Brush { points, .. } => is_lost(points),
            _ => false,
        };
        let count = self.settings.strokes.iter().filter(is_idle).count();
        if count > 0 {
            let strokes = crate::base::text::counted(count, "stroke");
            return Some(format!(
                "left out {strokes} far from the mesh; strokes keep their place, so a mesh that has moved leaves them behind"
            ));
        }
        if !self.settings.ferns && !self.settings.has_deposits() {
            return Some("`ferns` is off and every amount is 0, so there is no frost".into());
        }
        let is_bare = self.nodes.is_empty() && self.deposits.as_ref().is_none_or(|deposits| deposits.is_empty());
        (is_bare && self.settings.is_directed())
            .then(|| "the strokes and masks leave no place for frost to start".into())
    }
}
