//! From pixels to places on the model, and back.

use crate::lab::draw::circle;
use crate::mesh::{Figure, Mesh, Pose};
use crate::scene::camera::Camera;
use glam::{DVec3, Vec2};

/// In interface points: how near to a handle the pointer must be.
const GRAB: f32 = 10.0;

/// The model as the camera shows it. Strokes are places on the model at rest, whatever pose it is seen in.
#[derive(Clone, Copy)]
pub(in crate::app) struct Sight<'a> {
    pub mesh: &'a Mesh,
    pub pose: Option<&'a Pose>,
    pub camera: Camera,
    /// Pixels to an interface point.
    pub scale: f32,
}

impl Sight<'_> {
    pub fn figure(&self) -> Figure<'_> {
        Figure { mesh: self.mesh, pose: self.pose }
    }

    /// At rest.
    pub fn under(&self, pixel: Vec2) -> Option<DVec3> {
        self.figure().rest_point(&self.camera.ray(pixel)).map(|(_, point)| self.mesh.frame().source(point))
    }

    /// Where a stroke's point is seen. It may have been made on another version of the mesh, so it goes to the nearest surface.
    pub fn placed(&self, point: DVec3) -> Option<DVec3> {
        let (triangle, nearest) = self.mesh.surface().nearest(point)?;
        Some(self.mesh.frame().source(self.figure().carry(triangle, nearest)))
    }

    /// The pixel of a point of the surface as it is seen, unless it is hidden.
    pub fn pixel_of(&self, point: DVec3) -> Option<Vec2> {
        let local = self.mesh.frame().local(point);
        let pixel = self.camera.project(local)?;
        let ray = self.camera.ray(pixel);
        self.figure().bvh().cast(&ray).filter(|hit| ray.at(hit.t).distance(local) < 0.01).map(|_| pixel)
    }

    /// The length of an interface point at a place.
    pub fn point_size(&self, at: DVec3) -> f64 {
        f64::from(self.camera.pixel_size(self.camera.depth(self.mesh.frame().local(at))) * self.scale)
            * self.mesh.frame().unit
    }

    /// A pixel's place on the plane of the pivot.
    pub fn in_space(&self, pixel: Vec2) -> DVec3 {
        self.mesh.frame().source(self.camera.beside(pixel, self.camera.pivot()))
    }

    /// Whether a place in space is drawn within reach of a pixel.
    pub fn is_at(&self, place: DVec3, pixel: Vec2) -> bool {
        self.camera.project(self.mesh.frame().local(place)).is_some_and(|at| at.distance(pixel) <= GRAB * self.scale)
    }

    /// Where a stroke's point is seen, unless it is hidden.
    pub fn seen(&self, point: DVec3) -> Option<DVec3> {
        self.placed(point).filter(|&at| self.pixel_of(at).is_some())
    }

    pub fn ring(&self, center: DVec3, radius: f64) -> Vec<DVec3> {
        circle(center, self.camera.axes.x_axis.as_dvec3() * radius, self.camera.axes.y_axis.as_dvec3() * radius)
    }
}
