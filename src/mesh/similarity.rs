//! Moving a shape without changing it: a turn, a scale and then a shift.

use crate::geometry::{Aabb, Ray};
use glam::{DMat4, DQuat, DVec3, Vec3};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Similarity {
    pub rotation: DQuat,
    pub scale: f64,
    pub translation: DVec3,
}

impl Similarity {
    pub const IDENTITY: Self = Self { rotation: DQuat::IDENTITY, scale: 1.0, translation: DVec3::ZERO };

    pub fn apply(self, point: DVec3) -> DVec3 {
        self.offset(point) + self.translation
    }

    /// Of a vector from one point to another.
    pub fn offset(self, vector: DVec3) -> DVec3 {
        self.rotation * vector * self.scale
    }

    pub fn point(self, point: Vec3) -> Vec3 {
        self.apply(point.as_dvec3()).as_vec3()
    }

    /// A direction keeps its length.
    pub fn way(self, direction: Vec3) -> Vec3 {
        (self.rotation * direction.as_dvec3()).as_vec3()
    }

    /// A hit has the same `t` on both rays.
    pub fn ray(self, ray: &Ray) -> Ray {
        Ray { origin: self.point(ray.origin), direction: self.offset(ray.direction.as_dvec3()).as_vec3() }
    }

    pub fn around(self, bounds: Aabb) -> Aabb {
        Aabb::of(bounds.corners().map(|corner| self.point(corner)))
    }

    pub fn inverse(self) -> Self {
        let back = Self { rotation: self.rotation.conjugate(), scale: self.scale.recip(), ..Self::IDENTITY };
        Self { translation: back.offset(-self.translation), ..back }
    }

    pub fn matrix(self) -> DMat4 {
        DMat4::from_scale_rotation_translation(DVec3::splat(self.scale), self.rotation, self.translation)
    }
}

/// The right one comes first.
impl std::ops::Mul for Similarity {
    type Output = Self;

    fn mul(self, first: Self) -> Self {
        Self {
            rotation: self.rotation * first.rotation,
            scale: self.scale * first.scale,
            translation: self.apply(first.translation),
        }
    }
}

/// From local coordinates to the file's.
impl From<super::Frame> for Similarity {
    fn from(frame: super::Frame) -> Self {
        Self { rotation: DQuat::IDENTITY, scale: frame.unit, translation: frame.origin }
    }
}
