//! The frost at one point of the surface.

use super::raster::Patch;
use crate::base::noise::noise;
use crate::frost::Nearness;
use crate::spatial::Octree;
use crate::{Frost, Sides};
use glam::Vec3;
use std::ops::ControlFlow::Continue;

/// A line is this many times as tall as its half-width.
const RELIEF: f32 = 0.6;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Texel {
    pub arrival: f32,
    pub death: u16,
    pub height: u16,
    pub mask: u8,
    pub haze: u8,
    /// Along U and V, 128 being level.
    pub tilt: [u8; 2],
}

impl Texel {
    pub(super) const UNUSED: Self = Self { arrival: -1.0, death: 0, height: 0, mask: 0, haze: 0, tilt: [128; 2] };

    pub(super) fn is_used(&self) -> bool {
        self.arrival >= 0.0
    }

    /// The tangent-space normal, with green pointing up V as OpenGL has it.
    pub fn normal(&self) -> [u8; 3] {
        let [x, y] = self.tilt.map(|byte| f32::from(byte) / 127.5 - 1.0);
        [self.tilt[0], self.tilt[1], byte((1.0 - x * x - y * y).max(0.0).sqrt() * 0.5 + 0.5)]
    }
}

fn byte(share: f32) -> u8 {
    (share * 255.0 + 0.5) as u8
}

pub(super) struct Sampler<'a> {
    frost: &'a Frost,
    nearness: Option<&'a Nearness<'a>>,
    /// The middle of each segment, with its newer point.
    middles: Octree<u32>,
    /// The height of the tallest line, in local units.
    pub tallest: f32,
}

impl<'a> Sampler<'a> {
    pub fn new(frost: &'a Frost, nearness: Option<&'a Nearness<'a>>) -> Self {
        let mut middles = Octree::new(frost.mesh().surface().bounds(), 3.0 * frost.local_step());
        let mut widest = 0.1;
        for vertex in frost.vertices() {
            widest = vertex.width().max(widest);
            if let Some(parent) = vertex.parent() {
                middles.insert(vertex.position().midpoint(parent.position()), vertex.index() as u32);
            }
        }
        frost.mesh().surface().corner_normals();
        Self { frost, nearness, middles, tallest: widest * frost.local_step() / 2.0 * RELIEF }
    }

    /// `guess` carries the nearest point of the frost from one texel to the next.
    pub fn sample(&self, patch: &Patch, weights: Vec3, guess: &mut u32) -> Texel {
        let (frost, surface) = (self.frost, self.frost.mesh().surface());
        let Some(nearness) = self.nearness else { return Texel { arrival: 1.0, ..Texel::UNUSED } };
        let blend = |[a, b, c]: [Vec3; 3]| a * weights.x + b * weights.y + c * weights.z;
        let (point, front) = (blend(surface.corners(patch.triangle)), surface.normals[patch.triangle as usize]);
        let is_front = frost.settings().sides != Sides::Back;
        let normal = if is_front { front } else { -front };
        let nearest = nearness.nearest(point, normal, *guess);
        *guess = nearest.node;
        let texel = patch.steps[0].cross(patch.steps[1]).length().sqrt().min(8.0 * frost.local_step());
        let haze = nearness.haze(point, patch.triangle, is_front, nearest);
        let grain = if haze > 0.0 { noise(point / (0.5 * frost.local_step()).max(1.2 * texel), 0) } else { 0.0 };
        let mut found = Texel {
            arrival: nearness.arrival(nearest),
            death: (frost.vertex(nearest.node as usize).death() * 65_535.0).round() as u16,
            haze: byte(haze * (2.2 * grain * grain).min(1.0)),
            ..Texel::UNUSED
        };
        let reach = 0.55 * frost.local_step() + self.tallest / RELIEF + texel;
        if nearest.distance > reach {
            return found;
        }

        let (mut mask, mut height, mut downhill) = (0.0f32, 0.0, Vec3::ZERO);
        let _ = self.middles.within::<()>(point, reach, |_, index| {
            let end = frost.vertex(index as usize);
            let Some(start) = end.parent() else { return Continue(()) };
            let along = end.position() - start.position();
            let share = ((point - start.position()).dot(along) / along.length_squared()).clamp(0.0, 1.0);
            // A chord sinks a little under a curved surface, which is no distance across it.
            let offset = (point - start.position() - along * share).reject_from_normalized(normal);
            let start_width = if start.branch() == end.branch() { start.width() } else { end.width() };
            let half = (start_width + (end.width() - start_width) * share) * frost.local_step() / 2.0;
            let distance = offset.length();
            // A line thinner than a texel is spread over one, and is as much fainter and lower.
            let spread = half.max(0.5 * texel) + 0.5 * texel;
            let covered = ((half + 0.5 * texel - distance) / texel).min(2.0 * half / texel).min(1.0);
            if covered > 0.0 && end.rough_normal().dot(normal).max(start.rough_normal().dot(normal)) > -0.2 {
                let top = RELIEF * half * (2.0 * half / texel).min(1.0);
                let here = top * (1.0 - (distance / spread).powi(2));
                if here > height {
                    (height, downhill) = (here, offset * (2.0 * top / (spread * spread)));
                    found.arrival = start.birth() + (end.birth() - start.birth()) * share;
                }
                mask = mask.max(covered);
            }
            Continue(())
        });
        // The tangent frame that engines use: U made square to the shading normal, and V on whichever side it lies.
        let smooth = blend(surface.corner_normals()[patch.triangle as usize]).normalize_or(front);
        let tangent = patch.steps[0].reject_from_normalized(smooth).normalize_or_zero();
        let bitangent = smooth.cross(tangent) * smooth.cross(tangent).dot(patch.steps[1]).signum();
        let tilted = Vec3::new(downhill.dot(tangent), downhill.dot(bitangent), 1.0).normalize();
        Texel {
            mask: byte(mask),
            height: (height / self.tallest * 65_535.0) as u16,
            tilt: [tilted.x, tilted.y].map(|part| byte(part * 0.5 + 0.5)),
            ..found
        }
    }
}
