//! What the brush and the lasso say about each place of the surface.

use super::strokes::{Effect, Lens, Stroke, loops_of};
use crate::frost::face::faces_same_way;
use crate::frost::{Face, Sides};
use crate::geometry::Ray;
use crate::geometry::planar::Lasso;
use crate::mesh::{Figure, Mesh, Pose, Surface};
use crate::spatial::Octree;
use glam::{DVec2, Vec3};
use std::collections::BTreeMap;
use std::ops::ControlFlow::Continue;

/// How many times longer a step takes where frost is painted slower, or shorter where faster.
const PACE_FACTOR: f32 = 3.5;
/// In local units. No model is wider.
const WIDEST_DAB: f64 = 4.0;
/// In local units: how far off the surface a line of sight starts, so that it does not hit its own face.
const OWN_FACE: f32 = 1e-4;
/// In steps. Haze on a sheet this little way behind another shows through it, so the lasso reaches that deep.
const HAZE_DEPTH: f32 = 4.0;

#[derive(Clone, Copy)]
struct Dab {
    /// Of its stroke.
    order: usize,
    effect: Effect,
    radius: f32,
    /// Of the side that it is on.
    normal: Vec3,
    is_on_both_sides: bool,
}

/// Dabs of about one size. Sizes are kept apart, so that a wide dab does not widen the search among fine ones.
struct Dabs {
    reach: f32,
    tree: Octree<Dab>,
}

struct Clearing {
    order: usize,
    lens: Lens,
    lasso: Lasso,
    /// What it was drawn on, unless that was the model at rest.
    pose: Option<Pose>,
    /// The box around its outline.
    low: DVec2,
    high: DVec2,
}

pub(in crate::frost) struct Paint<'a> {
    mesh: &'a Mesh,
    surface: &'a Surface,
    /// By the power of two that is just over their radius.
    dabs: BTreeMap<i32, Dabs>,
    widest: f32,
    clearings: Vec<Clearing>,
    /// The wait on unpainted surface. Nothing can step more than once a tick, so "faster" slows all else.
    usual: f32,
}

impl<'a> Paint<'a> {
    /// `None` if no stroke paints anything.
    pub fn new(mesh: &'a Mesh, strokes: &[Stroke], sides: Sides) -> Option<Self> {
        let surface = mesh.surface();
        let mut paint = Self { mesh, surface, dabs: BTreeMap::new(), widest: 0.0, clearings: Vec::new(), usual: 1.0 };

        for (order, stroke) in strokes.iter().enumerate() {
            match stroke {
                Stroke::Brush { effect, points, radius, front_only } => {
                    let radius = (radius / surface.frame.unit).min(WIDEST_DAB) as f32;
                    paint.widest = paint.widest.max(radius);
                    if *effect == Effect::Faster {
                        paint.usual = PACE_FACTOR;
                    }
                    let is_on_both_sides = sides == Sides::Both && !front_only;
                    for (triangle, at) in points.iter().filter_map(|&point| surface.nearest(point)) {
                        let normal = Face::new(triangle, sides != Sides::Back).normal(surface);
                        paint.add(at, Dab { order, effect: *effect, radius, normal, is_on_both_sides });
                    }
                }
                Stroke::Lasso { lens, outline, pose, open } => {
                    let Ok(lasso) = loops_of(outline, *open) else { continue };
                    let low = outline.iter().copied().fold(DVec2::MAX, DVec2::min);
                    let high = outline.iter().copied().fold(DVec2::MIN, DVec2::max);
                    let pose = pose.as_ref().and_then(|pose| mesh.pose(&pose.animation, pose.time, false).ok());
                    paint.clearings.push(Clearing { order, lens: *lens, lasso, pose, low, high });
                }
                _ => {}
            }
        }
        (paint.widest > 0.0 || !paint.clearings.is_empty()).then_some(paint)
    }

    fn add(&mut self, at: Vec3, dab: Dab) {
        let (_, power) = libm::frexpf(dab.radius);
        let dabs = self
            .dabs
            .entry(power)
            .or_insert_with(|| Dabs { reach: 0.0, tree: Octree::new(self.surface.bounds(), libm::ldexpf(2.0, power)) });
        dabs.reach = dabs.reach.max(dab.radius);
        dabs.tree.insert(at, dab);
    }

    pub fn effect_at(&self, point: Vec3, face: Face) -> Effect {
        self.effect(point, face, OWN_FACE)
    }

    /// What a wait is multiplied by here; `None` where frost never grows.
    pub fn slowness(&self, point: Vec3, face: Face) -> Option<f32> {
        match self.effect_at(point, face) {
            Effect::Never => None,
            Effect::Slower => Some(self.usual * PACE_FACTOR),
            Effect::Faster => Some(1.0),
            Effect::Erase => Some(self.usual),
        }
    }

    pub fn clears_haze(&self, point: Vec3, face: Face, step: f32) -> bool {
        self.effect(point, face, HAZE_DEPTH * step) == Effect::Never
    }

    /// That of the latest stroke here. A lasso sees through anything within `depth` of the point.
    fn effect(&self, point: Vec3, face: Face, depth: f32) -> Effect {
        let point = self.surface.home(point);
        let (order, effect) = self.latest_dab(point, face);
        for clearing in self.clearings.iter().filter(|clearing| clearing.order >= order) {
            let figure = Figure { mesh: self.mesh, pose: clearing.pose.as_ref() };
            let point = figure.carry(face.triangle(), point);
            let Some(at) = clearing.lens.place_of(self.surface.frame.source(point)) else { continue };
            let is_in_box = at.cmpge(clearing.low).all() && at.cmple(clearing.high).all();
            if is_in_box && clearing.lasso.encloses(at) && self.is_seen(figure, &clearing.lens, point, depth) {
                return Effect::Never;
            }
        }
        effect
    }

    fn latest_dab(&self, point: Vec3, face: Face) -> (usize, Effect) {
        let normal = face.normal(self.surface);
        let front = self.surface.normals[face.triangle() as usize];
        let mut latest = (0, Effect::Erase);
        for dabs in self.dabs.values() {
            // The tree compares squares, which round otherwise than distances. Saved frost depends on both tests
            // at the rim of the widest dab, and on the distance alone elsewhere.
            let reach = (1.001 * dabs.reach).min(self.widest);
            let _ = dabs.tree.within::<()>(point, reach, |at, dab| {
                let side = if dab.is_on_both_sides { front } else { normal };
                if dab.order >= latest.0 && at.distance(point) <= dab.radius && faces_same_way(dab.normal, side) {
                    latest = (dab.order, dab.effect);
                }
                Continue(())
            });
        }
        latest
    }

    fn is_seen(&self, figure: Figure, lens: &Lens, point: Vec3, depth: f32) -> bool {
        let to_eye = if lens.orthographic {
            -4.0 * lens.forward().as_vec3()
        } else {
            self.surface.frame.local(lens.eye) - point
        };
        Ray::new(point + to_eye.normalize_or_zero() * depth, to_eye)
            .is_ok_and(|ray| figure.bvh().cast(&ray).is_none_or(|hit| hit.t > 1.0))
    }

    /// How many dabs a search at this point looks at.
    #[cfg(test)]
    pub fn dabs_searched(&self, point: Vec3) -> usize {
        let mut count = 0;
        for dabs in self.dabs.values() {
            let _ = dabs.tree.within::<()>(point, dabs.reach, |_, _| {
                count += 1;
                Continue(())
            });
        }
        count
    }
}
