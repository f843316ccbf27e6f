//! The floor under a solid, and its soft shadow. The shadow is traced once a pose, on the CPU, for each quarter of the sky; so
//! it turns with the light at no cost.

use crate::base::random::Random;
use crate::geometry::Ray;
use crate::mesh::{Instances, Mesh};
use crate::render::Shot;
use glam::{Mat3, Mat4, Vec2, Vec3};
use rayon::prelude::*;
use std::f32::consts::TAU;

/// In texels.
pub(super) const SIDE: usize = 192;
pub(super) const QUICK_SIDE: usize = 48;
/// The side of the shadow's texture, in model radii.
const SPAN: f32 = 4.0;
const RAYS_A_QUARTER: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Plane {
    /// Its Y is up.
    axes: Mat3,
    center: Vec3,
    side: f32,
}

impl Plane {
    /// At the height that the scene, or else the one model, has at rest; and centred under what the camera frames.
    pub fn under(mesh: &Mesh, Shot { camera, staging, .. }: &Shot) -> Self {
        let (axes, surface) = (camera.up.axes(), mesh.surface());
        let of_model = (surface.bounds().min.dot(axes.y_axis), surface.radius);
        let (height, radius) = staging.as_ref().map_or(of_model, |staging| (staging.floor, camera.subject.radius));
        let center = axes.y_axis * height + camera.subject.center.reject_from_normalized(axes.y_axis);
        Self { axes, center, side: SPAN * radius }
    }

    pub fn height_of(self, point: Vec3) -> f32 {
        (point - self.center).dot(self.axes.y_axis)
    }

    /// From the mesh's frame. The first two numbers are the texture's.
    pub fn to_texture(self) -> Mat4 {
        let axes = Mat3::from_cols(self.axes.x_axis, self.axes.z_axis, self.axes.y_axis) * self.side;
        Mat4::from_mat3_translation(axes, self.center - (axes.x_axis + axes.y_axis) / 2.0).inverse()
    }

    /// For each texel: how much of each quarter of the sky is hidden, of 255.
    pub fn shadow(self, instances: &Instances, side: usize) -> Vec<[u8; 4]> {
        let from_texture = self.to_texture().inverse();
        let trace = |index: usize| {
            let place = (Vec2::new((index % side) as f32, (index / side) as f32) + 0.5) / side as f32;
            let origin = from_texture.transform_point3(place.extend(-1e-5));
            let mut random = Random::new(0, index as u64);
            [0.0, 1.0, 2.0, 3.0].map(|quarter| {
                let turn = random.unit();
                let is_hidden = |&ray: &usize| {
                    // Even over a disc is by the cosine over the sky.
                    let out = ((ray as f32 + random.unit()) / RAYS_A_QUARTER as f32).sqrt();
                    let direction = self.axes * toward(quarter + (turn + 0.618 * ray as f32).fract(), out);
                    instances.block(&Ray { origin, direction })
                };
                (0..RAYS_A_QUARTER).filter(is_hidden).count() as f32 / RAYS_A_QUARTER as f32
            })
        };
        let mut hidden: Vec<glam::Vec4> = (0..side * side).into_par_iter().map(|index| trace(index).into()).collect();
        for stride in [1, side].repeat(side / QUICK_SIDE) {
            let at = |index: usize| hidden.get(index).copied().unwrap_or_default();
            hidden = (0..hidden.len())
                .map(|index| (at(index.wrapping_sub(stride)) + at(index) + at(index + stride)) / 3.0)
                .collect();
        }
        hidden.iter().map(|shares| shares.to_array().map(|share| (share * 255.0).round() as u8)).collect()
    }
}

/// A direction above the horizon: so many quarter turns around, and `out` from straight up as a sine.
fn toward(quarters: f32, out: f32) -> Vec3 {
    let around = Vec2::from_angle(quarters * TAU / 4.0) * out;
    Vec3::new(around.x, (1.0 - out * out).sqrt(), around.y)
}

/// The share of the floor's light that each quarter of the sky gives.
pub(super) fn weights(harmonics: &[Vec3; 9], light_angle: f32) -> [f32; 4] {
    let to_sky = Mat3::from_rotation_y(-light_angle.to_radians());
    let slope = Vec3::new(harmonics[1].y, harmonics[2].y, harmonics[3].y);
    let mean = harmonics[0].y.max(1e-9);
    let lights =
        [0.5, 1.5, 2.5, 3.5].map(|quarter| (1.0 + slope.dot(to_sky * toward(quarter, 0.8)) / mean).max(0.1).powi(2));
    lights.map(|light| light / lights.iter().sum::<f32>())
}
