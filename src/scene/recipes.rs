//! What each object grows by: its own settings, with the scene's masks and strokes and with the objects about it.
//!
//! Saved frost depends on all of this.

use super::Scene;
use super::crossing::{Crossing, Sweep};
use crate::frost::mask::{Mask, Source, Spread};
use crate::frost::{Stroke, Surroundings, Timing};
use crate::geometry::Aabb;
use crate::mesh::Instance;
use crate::{Mesh, Settings};
use glam::DVec3;

/// An object whose radius is less than this share of its distance from another gives it no shelter.
const FAINTEST_SHELTER: f64 = 0.01;
/// As a share of its size: one that ends this near to the bottom of the scene is at the bottom.
const LEVEL: f32 = 0.01;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Recipe {
    pub settings: Settings,
    pub timing: Timing,
}

/// The part of a stroke that is on each object, still in the scene's coordinates.
fn shared_out(stroke: &Stroke, standing: &[Instance]) -> Vec<(usize, Stroke)> {
    let runs = |points: &[DVec3]| {
        let owned: Vec<(usize, DVec3)> =
            points.iter().filter_map(|&point| Some((Instance::nearest_of(standing, point)?, point))).collect();
        let runs = owned.chunk_by(|a, b| a.0 == b.0).filter(|run| run.len() > 1);
        runs.map(|run| (run[0].0, run.iter().map(|&(_, point)| point).collect())).collect::<Vec<(usize, Vec<DVec3>)>>()
    };
    let whole =
        |at: DVec3| Instance::nearest_of(standing, at).map(|object| (object, stroke.clone())).into_iter().collect();
    match stroke {
        Stroke::Nucleus { at } | Stroke::NoNucleus { at, .. } | Stroke::Melt { at } => whole(*at),
        Stroke::Lock { .. } => stroke.root().map(whole).unwrap_or_default(),
        Stroke::Scratch { points } => {
            runs(points).into_iter().map(|(on, points)| (on, Stroke::Scratch { points })).collect()
        }
        Stroke::Guide { points } => {
            runs(points).into_iter().map(|(on, points)| (on, Stroke::Guide { points })).collect()
        }
        &Stroke::Brush { effect, radius, ref points, front_only } => {
            let touched = |(object, instance): (usize, &Instance)| {
                let is_near = |&point: &DVec3| instance.distance_to(point).is_some_and(|distance| distance < radius);
                let points: Vec<DVec3> = points.iter().copied().filter(is_near).collect();
                (!points.is_empty()).then_some((object, Stroke::Brush { effect, radius, points, front_only }))
            };
            standing.iter().enumerate().filter_map(touched).collect()
        }
        Stroke::Lasso { .. } => (0..standing.len()).map(|object| (object, stroke.clone())).collect(),
        Stroke::Off(_) => Vec::new(),
    }
}

fn surroundings(object: usize, standing: &[Instance], bottoms: &[f32]) -> Surroundings {
    let own = &standing[object];
    let radius = |instance: &Instance| instance.placement.scale * f64::from(instance.mesh.surface().radius);
    let shelters = |&(number, other): &(usize, &Instance)| {
        let gap = other.placement.translation.distance(own.placement.translation) - radius(other) - radius(own);
        number != object && radius(other) > FAINTEST_SHELTER * gap
    };
    let inward = own.placement.inverse();
    let beside = |(_, other): (usize, &Instance)| Instance { placement: inward * other.placement, ..other.clone() };
    Surroundings {
        turn: inward.rotation.as_quat(),
        neighbours: standing.iter().enumerate().filter(shelters).map(beside).collect(),
        is_lowest: bottoms.iter().all(|&bottom| bottom > bottoms[object] - LEVEL * radius(own) as f32),
    }
}

impl Scene {
    /// Whether frost grows on an object. The scene's `only` and `except` name objects.
    pub fn frosts(&self, object: usize) -> bool {
        self.objects.get(object).is_none_or(|object| object.traits.frost && self.growth.frosts_part(&object.name))
    }

    /// One of the scene's masks as it is on an object, among all those that are `standing` in metres.
    pub fn mask_on(mask: &Mask, object: usize, standing: &[Instance]) -> Mask {
        let mut mask = mask.clone();
        if let Source::Height(axis) = mask.source {
            let around = |instance: &Instance| instance.placement.around(instance.mesh.surface().bounds());
            let bounds = standing.iter().map(around).fold(Aabb::EMPTY, Aabb::union);
            let (bottom, rise) = (bounds.min.as_dvec3(), bounds.size()[axis as usize].max(f32::EPSILON));
            mask.source =
                Source::Gradient([bottom, bottom + DVec3::AXES[axis as usize] * f64::from(rise)], Spread::Linear);
        }
        mask.moved(standing[object].to_file())
    }

    /// By object.
    pub fn recipes(&self, meshes: &[Mesh]) -> Vec<Recipe> {
        if !self.has_objects() {
            return vec![Recipe { settings: self.growth.clone(), timing: Timing::default() }];
        }
        let standing = self.standing(meshes);
        let own =
            |object: usize| if self.frosts(object) { self.objects[object].growth.clone() } else { Settings::bare() };
        let mut all: Vec<Settings> = (0..meshes.len()).map(own).collect();
        let frosted: Vec<usize> = (0..meshes.len()).filter(|&object| self.frosts(object)).collect();

        let has_deposits = all.iter().any(Settings::has_deposits);
        let bottoms: Vec<f32> = standing.iter().filter(|_| has_deposits).map(Instance::lowest).collect();
        for &object in &frosted {
            let settings = &mut all[object];
            let masks = self.growth.masks.iter().filter(|mask| mask.is_in_use());
            settings.masks.extend(masks.map(|mask| Self::mask_on(mask, object, &standing)));
            settings.surroundings = settings.has_deposits().then(|| surroundings(object, &standing, &bottoms));
        }
        for (object, stroke) in self.growth.strokes.iter().flat_map(|stroke| shared_out(stroke, &standing)) {
            if self.frosts(object) {
                all[object].strokes.push(stroke.moved(standing[object].to_file()));
            }
        }

        let crossing = Crossing { growth: &self.growth, standing: &standing, frosted: &frosted };
        let [growth, melting] = [Sweep::Freezing, Sweep::Melting].map(|sweep| crossing.time(sweep, &mut all));
        let recipe = |((settings, growth), melting)| Recipe { settings, timing: Timing { growth, melting } };
        all.into_iter().zip(growth).zip(melting).map(recipe).collect()
    }
}
