//! One place of the surface, and what rays from just above it find.

use super::{Obstacles, Survey};
use crate::base::random::Random;
use crate::geometry::Ray;
use crate::mesh::Surface;
use glam::{DVec2, Vec2, Vec3};
use std::f32::consts::TAU;
use std::sync::LazyLock;

/// Over the whole sphere.
const RAYS: usize = 32;
/// In reaches: the lowest and the highest that a ray starts, and the distance beyond which nothing closes the air.
const LIFTS: [f32; 2] = [0.25, 1.25];
const STILL_AIR: f32 = 12.0;
/// A ray that goes down has passed a rim if it goes this many times as far as a plane would let it.
const PAST_THE_RIM: f32 = 3.0;
/// How far off its face a ray must start.
const GAP: f32 = 4e-6;
const WIND_RAYS: usize = 3;
/// The tangent of how far the wind veers.
const GUSTS: f32 = 0.22;
/// Wind still meets a face that is turned away from it by up to this cosine.
const WIND_WRAP: f32 = 0.15;
/// The steps of Roberts's sequence, which spreads any run of points evenly over a square.
const ROBERTS: DVec2 = DVec2::new(0.754_877_666_246_692_7, 0.569_840_290_998_053_2);
const GOLDEN_ANGLE: f32 = 2.399_963;

/// A spiral down the sphere from +Z: each ray's way, and its lift in reaches.
static SPIRAL: LazyLock<[(Vec3, f32); RAYS]> = LazyLock::new(|| {
    std::array::from_fn(|ray| {
        let height = 1.0 - (2 * ray + 1) as f32 / RAYS as f32;
        let (sine, cosine) = libm::sincosf(GOLDEN_ANGLE * ray as f32);
        let lift = LIFTS[0] * libm::powf(LIFTS[1] / LIFTS[0], (ray as f64 * ROBERTS.x).fract() as f32);
        ((Vec2::new(cosine, sine) * (1.0 - height * height).sqrt()).extend(height), lift)
    })
});

#[derive(Clone, Copy, Debug)]
pub(crate) struct Probe {
    pub position: Vec3,
    /// The one that it is shaded by.
    pub normal: Vec3,
    pub triangle: u32,
    pub is_front: bool,
    /// How open the air is: 1 over a plane, more at a rim and less in a hollow. Then the way that it is open.
    pub air: f32,
    pub way: Vec3,
    /// The share of the sky that it sees. It is 1 on open ground, and a half on a wall.
    pub sky: f32,
    /// The share of its rays above the surface that leave the model.
    pub escape: f32,
}

/// The point of this number in a triangle.
pub(super) fn spread([a, b, c]: [Vec3; 3], number: usize) -> Vec3 {
    let place = (ROBERTS * number as f64 + 0.5).fract().as_vec2();
    let place = if place.x + place.y > 1.0 { 1.0 - place } else { place };
    a + (b - a) * place.x + (c - a) * place.y
}

fn outward(surface: &Surface, triangle: u32, is_front: bool) -> Vec3 {
    if is_front { surface.normals[triangle as usize] } else { -surface.normals[triangle as usize] }
}

impl Probe {
    pub(super) fn cast(
        obstacles: Obstacles,
        survey: &Survey,
        (triangle, is_front): (u32, bool),
        position: Vec3,
        index: usize,
    ) -> Self {
        let surface = obstacles.surface;
        let normal = surface.facing(triangle, position, is_front);
        let mut probe = Self { position, normal, triangle, is_front, air: 0.0, way: normal, sky: 0.0, escape: 0.0 };
        let face = outward(surface, triangle, is_front);
        if surface.is_cut_away(triangle, position) {
            return probe;
        }
        let overhead = obstacles.first(&Ray { origin: position + face * GAP, direction: face }, f32::MAX);
        if is_front && overhead.as_ref().is_some_and(|hit| hit.is_around) {
            return probe;
        }
        let headroom = overhead.map_or(f32::MAX, |hit| GAP + 0.5 * hit.t);
        let (across, along) = face.any_orthonormal_pair();
        let (sine, cosine) = libm::sincosf(TAU * Random::new(0, index as u64).unit());
        let (across, along) = (across * cosine + along * sine, along * cosine - across * sine);
        let (mut way, mut sky_seen, mut sky_above) = (Vec3::ZERO, 0.0, 0.0);
        for &(local, lift) in SPIRAL.iter() {
            let lift = (lift * survey.reach).min(headroom);
            let ray =
                Ray { origin: position + face * lift, direction: across * local.x + along * local.y + face * local.z };
            let mut free = 1.0;
            if local.z < 0.0 {
                free = f32::from(obstacles.first(&ray, PAST_THE_RIM * lift / -local.z).is_none());
            } else if let Some(hit) = obstacles.first(&ray, f32::MAX) {
                let share = (hit.t / (STILL_AIR * survey.reach)).min(1.0);
                free = share * share;
            } else {
                sky_seen += ray.direction.dot(survey.up).max(0.0);
                probe.escape += 2.0 / RAYS as f32;
            }
            if local.z > 0.0 {
                sky_above += ray.direction.dot(survey.up).max(0.0);
            }
            probe.air += free * 2.0 / RAYS as f32;
            way += ray.direction * free;
        }
        probe.way = way.normalize_or(face);
        // The sky of an open surface is known, so the rays only say what share of that is hidden.
        let seen = if sky_above > 0.0 { sky_seen / sky_above } else { probe.escape };
        probe.sky = seen * (0.5 + 0.5 * normal.dot(survey.up)).max(0.0);
        probe
    }

    /// The share of a wind from this way that it meets: 1 head on and in the open, and 0 in the lee.
    pub fn wind(&self, obstacles: Obstacles, toward: Vec3, reach: f32, random: &mut Random) -> f32 {
        let facing = (self.normal.dot(toward) + WIND_WRAP) / (1.0 + WIND_WRAP);
        if facing <= 0.0 || self.escape == 0.0 {
            return 0.0;
        }
        let origin = self.position + outward(obstacles.surface, self.triangle, self.is_front) * (LIFTS[0] * reach);
        let mut open = 0.0;
        for _ in 0..WIND_RAYS {
            let ray = Ray { origin, direction: toward + random.direction() * GUSTS };
            open += f32::from(obstacles.first(&ray, f32::MAX).is_none());
        }
        facing * open / WIND_RAYS as f32
    }
}
