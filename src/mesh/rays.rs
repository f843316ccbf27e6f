//! Rays against a mesh, in its file's own coordinates.

use super::Mesh;
use crate::geometry::{Aabb, DRay, Faces, Ray, RayMethod};
use glam::DVec3;
use std::ops::ControlFlow;

/// What single precision can put between a point and a face that it is on, in local coordinates.
const TOUCHING: f32 = 2e-6;

/// Where a ray first meets a [`Mesh`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SurfaceHit {
    /// How far along, in lengths of the ray's direction.
    pub t: f64,
    /// The corners of the triangle that was hit.
    pub corners: [DVec3; 3],
    /// The barycentric weight of each corner.
    pub weights: DVec3,
    /// The triangle's unit normal, on its front.
    pub normal: DVec3,
    /// Whether the ray struck the front.
    pub front: bool,
    /// The triangle's place in the file, from 0. A polygon counts for as many triangles as it is cut into.
    pub triangle: usize,
    /// Whether the file winds it the other way.
    pub(crate) is_turned: bool,
}

impl Mesh {
    /// The nearest hit on either side of any triangle. No ray slips between triangles that share an edge or a corner.
    pub fn cast(&self, ray: &DRay) -> Option<SurfaceHit> {
        self.cast_traced(ray, RayMethod::Watertight, Faces::Both, |_| {})
    }

    /// Whether a point is inside, by counting crossings. For a mesh with holes, the answer is that of most directions.
    pub fn contains(&self, point: DVec3) -> bool {
        const DIRECTIONS: [[f32; 3]; 5] =
            [[0.1, 1.0, 0.2], [1.0, -0.3, 0.1], [-0.6, -0.1, 0.8], [-0.5, 0.1, -0.9], [0.2, -1.0, -0.1]];
        let origin = self.0.frame.local(point);
        let is_odd =
            |direction: &&[f32; 3]| self.0.bvh.crossings(&Ray { origin, direction: (**direction).into() }) % 2 == 1;
        self.info().bounds.contains(point) && DIRECTIONS.iter().filter(is_odd).count() >= 3
    }

    /// Every face that meets at a point of the surface, each with its place and its normal as the file has them.
    pub(crate) fn faces_at(&self, point: DVec3) -> Vec<(usize, DVec3)> {
        let (surface, mut faces) = (&*self.0, Vec::new());
        let local = surface.frame.local(point);
        let _: ControlFlow<()> = surface.bvh.overlapping(Aabb::of([local]).grown(TOUCHING), |triangle, corners| {
            let normal = surface.normals[triangle as usize];
            let is_within = (0..3).all(|edge| {
                let inward = normal.cross(corners[(edge + 1) % 3] - corners[edge]).normalize_or_zero();
                inward.dot(local - corners[edge]) >= -TOUCHING
            });
            if is_within && normal.dot(local - corners[0]).abs() <= TOUCHING {
                let numbering = &surface.host.numbering;
                let filed = if numbering.is_turned(triangle) { -normal } else { normal };
                faces.push((numbering.triangle(triangle) as usize, filed.as_dvec3()));
            }
            ControlFlow::Continue(())
        });
        faces
    }

    /// `opened` sees, in local coordinates, each box of the BVH that the ray goes into.
    pub(crate) fn cast_traced(
        &self,
        ray: &DRay,
        method: RayMethod,
        faces: Faces,
        opened: impl FnMut(Aabb),
    ) -> Option<SurfaceHit> {
        let surface = &*self.0;
        // Starting near the mesh keeps a distant origin from using up single precision.
        let skipped = ray.hit_box(self.info().bounds.grown(surface.frame.unit))?.near;
        let length = ray.direction.abs().max_element();
        let local = Ray { origin: surface.frame.local(ray.at(skipped)), direction: (ray.direction / length).as_vec3() };
        let hit = surface.bvh.cast_traced(&local, method, faces, opened)?;
        Some(SurfaceHit {
            t: skipped + f64::from(hit.t) * surface.frame.unit / length,
            corners: surface.corners(hit.triangle).map(|corner| surface.frame.source(corner)),
            weights: hit.weights.as_dvec3(),
            normal: surface.normals[hit.triangle as usize].as_dvec3(),
            front: hit.front,
            triangle: surface.host.numbering.triangle(hit.triangle) as usize,
            is_turned: surface.host.numbering.is_turned(hit.triangle),
        })
    }
}
