//! The user's marks on the model. They are places in the mesh file's own coordinates, not triangles, so they outlive a
//! re-export: each is put back on the nearest surface.

use crate::base::params::choice;
use crate::frost::grow::crowd::faces_same_way;
use crate::geometry::Ray;
use crate::geometry::planar::Lasso;
use crate::mesh::Surface;
use crate::spatial::Octree;
use glam::{DVec2, DVec3, Vec3};
use serde::{Deserialize, Serialize};
use std::ops::ControlFlow::Continue;

/// How many times longer a step takes where frost is painted slower, or shorter where faster.
const PACE_FACTOR: f32 = 3.5;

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
    NoNucleus { at: DVec3 },
    /// A row of nuclei, whose fronds leave it on both sides.
    Scratch { points: Vec<DVec3> },
    /// Where strokes overlap, the later one counts.
    Brush { effect: Effect, radius: f64, points: Vec<DVec3> },
    /// No frost on what a camera saw inside an outline.
    Lasso { lens: Lens, outline: Vec<DVec2> },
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

impl Lens {
    fn forward(&self) -> DVec3 {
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
    /// Whether every number is one that growth can use.
    pub fn is_sound(&self) -> bool {
        let fine = |points: &[DVec3]| {
            points.len() <= 100_000 && points.iter().all(|point| point.abs().cmplt(DVec3::splat(1e31)).all())
        };
        match self {
            Self::Nucleus { at } | Self::NoNucleus { at } => fine(&[*at]),
            Self::Scratch { points } => fine(points),
            Self::Brush { radius, points, .. } => *radius > 0.0 && *radius < 1e31 && fine(points),
            Self::Lasso { lens, outline } => fine(&[lens.eye, lens.right, lens.up]) && Lasso::new(outline).is_ok(),
        }
    }
}

#[derive(Clone, Copy)]
struct Dab {
    order: usize,
    effect: Effect,
    radius: f32,
    normal: Vec3,
}

/// What the brush and the lasso say about each place.
pub(crate) struct Paint<'a> {
    surface: &'a Surface,
    dabs: Octree<Dab>,
    widest: f32,
    /// Each with its place in the order, and the box around its outline.
    lassos: Vec<(usize, Lens, Lasso, [DVec2; 2])>,
    /// The wait on unpainted surface. Nothing can step more than once a tick, so "faster" slows all else.
    usual: f32,
    /// -1 if frost grows on the backs of faces.
    side: f32,
}

impl<'a> Paint<'a> {
    /// `None` if no stroke paints anything.
    pub fn new(surface: &'a Surface, strokes: &[Stroke], on_backs: bool) -> Option<Self> {
        let local_radius = |stroke: &Stroke| {
            if let Stroke::Brush { radius, .. } = stroke { (radius / surface.frame.unit).min(4.0) as f32 } else { 0.0 }
        };
        let widest = strokes.iter().map(local_radius).fold(0.0, f32::max);
        let mut paint = Self {
            surface,
            dabs: Octree::new(surface.bounds(), widest),
            widest,
            lassos: Vec::new(),
            usual: 1.0,
            side: if on_backs { -1.0 } else { 1.0 },
        };
        for (order, stroke) in strokes.iter().enumerate() {
            match stroke {
                Stroke::Brush { effect, points, .. } => {
                    paint.usual = if *effect == Effect::Faster { PACE_FACTOR } else { paint.usual };
                    for (triangle, at) in points.iter().filter_map(|&point| surface.nearest(point)) {
                        paint.dabs.insert(
                            at,
                            Dab {
                                order,
                                effect: *effect,
                                radius: local_radius(stroke),
                                normal: surface.normals[triangle as usize],
                            },
                        );
                    }
                }
                Stroke::Lasso { lens, outline } => {
                    let bounds =
                        outline.iter().fold([DVec2::MAX, DVec2::MIN], |[low, high], &at| [low.min(at), high.max(at)]);
                    paint.lassos.extend(Lasso::new(outline).map(|lasso| (order, *lens, lasso, bounds)));
                }
                _ => {}
            }
        }
        (widest > 0.0 || !paint.lassos.is_empty()).then_some(paint)
    }

    /// What a wait is multiplied by here; `None` where frost never grows.
    pub fn slowness(&self, point: Vec3, normal: Vec3) -> Option<f32> {
        let mut latest = (0, Effect::Erase);
        let _ = self.dabs.within::<()>(point, self.widest, |at, dab| {
            if dab.order >= latest.0
                && at.distance(point) <= dab.radius
                && faces_same_way(dab.normal * self.side, normal)
            {
                latest = (dab.order, dab.effect);
            }
            Continue(())
        });
        let source = self.surface.frame.source(point);
        let clears = |(order, lens, lasso, [low, high]): &(usize, Lens, Lasso, [DVec2; 2])| {
            let is_inside = |at: DVec2| at.cmpge(*low).all() && at.cmple(*high).all() && lasso.encloses(at);
            *order >= latest.0 && lens.place_of(source).is_some_and(is_inside) && self.is_seen(lens, point)
        };
        match latest.1 {
            _ if self.lassos.iter().any(clears) => None,
            Effect::Never => None,
            Effect::Slower => Some(self.usual * PACE_FACTOR),
            Effect::Faster => Some(1.0),
            Effect::Erase => Some(self.usual),
        }
    }

    fn is_seen(&self, lens: &Lens, point: Vec3) -> bool {
        let to_eye = if lens.orthographic {
            -4.0 * lens.forward().as_vec3()
        } else {
            self.surface.frame.local(lens.eye) - point
        };
        Ray::new(point + to_eye.normalize_or_zero() * 1e-4, to_eye)
            .is_ok_and(|ray| self.surface.bvh.cast(&ray).is_none_or(|hit| hit.t > 1.0))
    }
}
