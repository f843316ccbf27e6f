//! From pixels to places on the model, and back.

use crate::frost::mask::Mask;
use crate::geometry::{DAabb, Ray};
use crate::lab::draw::circle;
use crate::mesh::{Frame, Instance, Instances};
use crate::scene::camera::Camera;
use crate::scene::{Arrangement, Scene};
use glam::{DVec3, Vec2, Vec3};

/// In interface points: how near to a handle the pointer must be.
pub(in crate::app) const GRAB: f32 = 10.0;

/// One model or a whole scene, as the camera shows it. Strokes are places on it at rest and where the shot starts, wherever it
/// is seen.
#[derive(Clone, PartialEq)]
pub(in crate::app) struct Sight {
    /// In the camera's coordinates.
    pub instances: Instances,
    /// From those to the strokes'.
    pub frame: Frame,
    pub camera: Camera,
    /// Pixels to an interface point.
    pub scale: f32,
    /// The same instances at rest, in the strokes' coordinates.
    standing: Vec<Instance>,
    is_scene: bool,
}

impl Sight {
    /// Strokes are in its file's coordinates.
    pub fn of_model(Instance { mesh, pose, placement }: &Instance, camera: Camera, scale: f32) -> Self {
        Self {
            instances: Instance::alone(mesh, pose.clone()).into(),
            frame: mesh.frame(),
            camera: camera.moved(placement.inverse()),
            scale,
            standing: vec![Instance { placement: mesh.frame().into(), ..Instance::alone(mesh, None) }],
            is_scene: false,
        }
    }

    /// Strokes are in metres.
    pub fn of_scene(
        Arrangement { instances, frame, .. }: Arrangement,
        standing: Vec<Instance>,
        camera: Camera,
        scale: f32,
    ) -> Self {
        Self { instances, frame, camera, scale, standing, is_scene: true }
    }

    /// Unless it is of a whole scene.
    pub fn model(&self) -> Option<&Instance> {
        self.instances.first().filter(|_| !self.is_scene)
    }

    /// In the strokes' coordinates.
    pub fn bounds(&self) -> DAabb {
        let corners =
            |it: &Instance| it.mesh.surface().bounds().corners().map(|corner| it.placement.apply(corner.as_dvec3()));
        self.model().map_or_else(|| DAabb::of(self.standing.iter().flat_map(corners)), |model| model.mesh.info().bounds)
    }

    /// A mask as it is on each instance.
    pub fn spread(&self, mask: &Mask) -> Vec<Mask> {
        let on =
            |object: usize| if self.is_scene { Scene::mask_on(mask, object, &self.standing) } else { mask.clone() };
        (0..self.standing.len()).map(on).collect()
    }

    /// The instance that a ray meets, with the triangle and the local point at rest.
    pub fn hit(&self, ray: &Ray) -> Option<(usize, u32, Vec3)> {
        let number = if self.is_scene { self.instances.cast(ray)?.0 } else { 0 };
        let (triangle, point) = self.instances[number].figure().rest_point(&self.instances.ray_within(number, ray))?;
        Some((number, triangle, point))
    }

    /// What a ray meets, at rest.
    pub fn landing(&self, ray: &Ray) -> Option<DVec3> {
        self.hit(ray).map(|(number, _, point)| self.standing[number].placement.apply(point.as_dvec3()))
    }

    /// At rest.
    pub fn under(&self, pixel: Vec2) -> Option<DVec3> {
        self.landing(&self.camera.ray(pixel))
    }

    /// Where a stroke's point is seen. It may have been made on another version of the mesh, so it goes to the nearest surface.
    pub fn placed(&self, point: DVec3) -> Option<DVec3> {
        let number = if self.is_scene { Instance::nearest_of(&self.standing, point)? } else { 0 };
        let instance = &self.instances[number];
        let (triangle, nearest) = instance.mesh.surface().nearest(self.standing[number].to_file().apply(point))?;
        Some(self.frame.source(instance.placement.point(instance.figure().carry(triangle, nearest))))
    }

    /// The pixel of a point of the surface as it is seen, unless it is hidden.
    pub fn pixel_of(&self, point: DVec3) -> Option<Vec2> {
        let local = self.frame.local(point);
        let pixel = self.camera.project(local)?;
        self.instances.point_under(&self.camera.ray(pixel)).filter(|seen| seen.distance(local) < 0.01).map(|_| pixel)
    }

    /// The length of an interface point at a place.
    pub fn point_size(&self, at: DVec3) -> f64 {
        f64::from(self.camera.pixel_size(self.camera.depth(self.frame.local(at))) * self.scale) * self.frame.unit
    }

    /// A pixel's place on the plane of the pivot.
    pub fn in_space(&self, pixel: Vec2) -> DVec3 {
        self.frame.source(self.camera.beside(pixel, self.camera.pivot()))
    }

    /// Whether a place in space is drawn within reach of a pixel.
    pub fn is_at(&self, place: DVec3, pixel: Vec2) -> bool {
        self.camera.project(self.frame.local(place)).is_some_and(|at| at.distance(pixel) <= GRAB * self.scale)
    }

    /// Where a stroke's point is seen, unless it is hidden.
    pub fn seen(&self, point: DVec3) -> Option<DVec3> {
        self.placed(point).filter(|&at| self.pixel_of(at).is_some())
    }

    pub fn ring(&self, center: DVec3, radius: f64) -> Vec<DVec3> {
        circle(center, self.camera.axes.x_axis.as_dvec3() * radius, self.camera.axes.y_axis.as_dvec3() * radius)
    }
}
