//! Meshes that stand together. They are never merged: a ray goes into each one's own coordinates.

use super::rig::{Figure, Pose};
use super::similarity::Similarity;
use super::{Mesh, Surface};
use crate::base::fingerprint::Fingerprint;
use crate::geometry::{Aabb, Ray};
use crate::spatial::{BoxTree, MeshHit};
use glam::{DVec3, Vec3};
use std::sync::{Arc, OnceLock};

/// As a share of a box: more than rounding can move it.
const PADDING: f32 = 1e-5;

#[derive(Clone, Debug)]
pub(crate) struct Instance {
    pub mesh: Mesh,
    /// None at rest.
    pub pose: Option<Arc<Pose>>,
    /// From the mesh's local coordinates to those that it shares with the others.
    pub placement: Similarity,
}

/// Clones share them.
#[derive(Clone, Default)]
pub(crate) struct Instances(Arc<Indexed>);

#[derive(Default)]
struct Indexed {
    all: Vec<Instance>,
    /// By instance: the inverse of its placement.
    inward: Vec<Similarity>,
    /// Built for the first ray, since a pose has no box until then.
    tree: OnceLock<BoxTree>,
}

impl Instance {
    /// In its own coordinates.
    pub fn alone(mesh: &Mesh, pose: Option<Arc<Pose>>) -> Self {
        Self { mesh: mesh.clone(), pose, placement: Similarity::IDENTITY }
    }

    pub fn figure(&self) -> Figure<'_> {
        Figure { mesh: &self.mesh, pose: self.pose.as_deref() }
    }

    pub fn bounds(&self) -> Aabb {
        let bounds = self.placement.around(self.figure().bvh().bounds());
        bounds.grown(PADDING * bounds.size().max_element())
    }

    /// From the shared coordinates to its file's.
    pub fn to_file(&self) -> Similarity {
        Similarity::from(self.mesh.frame()) * self.placement.inverse()
    }

    /// At rest. `None` if the point is far from it, beside its own size.
    pub fn distance_to(&self, point: DVec3) -> Option<f64> {
        let (_, nearest) = self.mesh.surface().nearest(self.to_file().apply(point))?;
        Some(self.placement.apply(nearest.as_dvec3()).distance(point))
    }

    /// The one that a place is on.
    pub fn nearest_of(instances: &[Self], point: DVec3) -> Option<usize> {
        let distances = instances.iter().enumerate().filter_map(|(number, it)| Some((number, it.distance_to(point)?)));
        distances.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(number, _)| number)
    }

    /// The height of its lowest vertex at rest.
    pub fn lowest(&self) -> f32 {
        let up = self.placement.inverse().way(Vec3::Y);
        let positions = self.mesh.surface().positions.iter().copied();
        let bottom = positions.min_by(|a, b| a.dot(up).total_cmp(&b.dot(up)));
        self.placement.point(bottom.unwrap_or_default()).y
    }
}

impl PartialEq for Instance {
    fn eq(&self, other: &Self) -> bool {
        self.mesh.is(&other.mesh) && self.pose == other.pose && self.placement == other.placement
    }
}

impl FromIterator<Instance> for Instances {
    fn from_iter<I: IntoIterator<Item = Instance>>(instances: I) -> Self {
        let all: Vec<Instance> = instances.into_iter().collect();
        let inward = all.iter().map(|instance| instance.placement.inverse()).collect();
        Self(Arc::new(Indexed { all, inward, tree: OnceLock::new() }))
    }
}

impl From<Instance> for Instances {
    fn from(instance: Instance) -> Self {
        Self::from_iter([instance])
    }
}

impl std::ops::Deref for Instances {
    type Target = [Instance];

    fn deref(&self) -> &[Instance] {
        &self.0.all
    }
}

impl PartialEq for Instances {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || **self == **other
    }
}

impl std::fmt::Debug for Instances {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.all.fmt(out)
    }
}

impl Instances {
    /// The nearest hit, with the number of its instance.
    pub fn cast(&self, ray: &Ray) -> Option<(usize, MeshHit)> {
        self.nearest(ray, f32::MAX, |instance, ray, reach| instance.figure().bvh().cast_within(ray, reach))
    }

    /// Whether a ray meets any.
    pub fn block(&self, ray: &Ray) -> bool {
        let mut is_blocked = false;
        self.tree().along(ray, f32::MAX, |number, _| {
            is_blocked =
                is_blocked || self[number].figure().bvh().is_blocked(&self.ray_within(number, ray), std::iter::empty());
        });
        is_blocked
    }

    fn tree(&self) -> &BoxTree {
        self.0.tree.get_or_init(|| BoxTree::new(&self.iter().map(Instance::bounds).collect::<Vec<_>>()))
    }

    /// The point that a ray meets first.
    pub fn point_under(&self, ray: &Ray) -> Option<Vec3> {
        self.cast(ray).map(|(_, hit)| ray.at(hit.t))
    }

    /// As [`Surface::cast_past_holes`], of them all at rest.
    pub fn cast_past_holes(&self, ray: &Ray, most: f32) -> Option<(&Surface, MeshHit)> {
        let found = self.nearest(ray, most, |instance, ray, reach| instance.mesh.surface().cast_past_holes(ray, reach));
        found.map(|(number, hit)| (self[number].mesh.surface(), hit))
    }

    fn nearest(
        &self,
        ray: &Ray,
        most: f32,
        cast: impl Fn(&Instance, &Ray, f32) -> Option<MeshHit>,
    ) -> Option<(usize, MeshHit)> {
        let mut nearest = None;
        self.tree().along(ray, most, |number, reach| {
            if let Some(hit) = cast(&self[number], &self.0.inward[number].ray(ray), *reach) {
                (*reach, nearest) = (hit.t, Some((number, hit)));
            }
        });
        nearest
    }

    /// A ray in the coordinates of one of them.
    pub fn ray_within(&self, number: usize, ray: &Ray) -> Ray {
        self.0.inward[number].ray(ray)
    }

    /// Of their meshes and their places. It is 0 if there are none.
    pub fn fingerprint(&self) -> u64 {
        let mut fingerprint = Fingerprint::default();
        for instance in self.iter() {
            fingerprint.add(instance.mesh.fingerprint());
            instance.placement.matrix().to_cols_array().into_iter().for_each(|part| fingerprint.add(part.to_bits()));
        }
        if self.is_empty() { 0 } else { fingerprint.0 }
    }
}
