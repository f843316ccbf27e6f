//! Frost as lines, at one point of the surface.

use super::raster::Patch;
use super::texel::{Texel, byte};
use crate::base::noise::noise;
use crate::frost::Nearness;
use crate::spatial::Octree;
use crate::{Frost, Sides};
use glam::Vec3;
use std::ops::ControlFlow::Continue;

/// A line is this many times as tall as its half-width.
const RELIEF: f32 = 0.6;

pub(super) struct Sampler<'a> {
    frost: &'a Frost,
    nearness: Option<Nearness<'a>>,
    /// The middle of each segment, with its newer point.
    middles: Octree<u32>,
    /// The height of the tallest line, in local units.
    pub tallest: f32,
}

impl<'a> Sampler<'a> {
    pub fn new(frost: &'a Frost) -> Self {
        let nearness = Nearness::new(frost);
        let mut middles = Octree::new(frost.mesh().surface().bounds(), 3.0 * frost.local_step());
        let mut widest = 0.1;
        for vertex in frost.vertices() {
            widest = vertex.width().max(widest);
            if let Some(parent) = vertex.parent() {
                let middle = vertex.position().midpoint(parent.position());
                for shift in frost.mesh().surface().images(middle) {
                    middles.insert(middle + shift, vertex.index() as u32);
                }
            }
        }
        frost.mesh().surface().corner_normals();
        Self { frost, nearness, middles, tallest: widest * frost.local_step() / 2.0 * RELIEF }
    }

    /// `guess` carries the nearest point of the frost from one texel to the next.
    pub fn sample(&self, patch: &Patch, weights: Vec3, guess: &mut u32) -> Texel {
        let (frost, surface) = (self.frost, self.frost.mesh().surface());
        let Some(nearness) = &self.nearness else { return Texel::BARE };
        let blend = |[a, b, c]: [Vec3; 3]| a * weights.x + b * weights.y + c * weights.z;
        let (point, front) = (blend(surface.corners(patch.triangle)), surface.normals[patch.triangle as usize]);
        let is_front = frost.settings().sides != Sides::Back;
        let normal = if is_front { front } else { -front };
        let nearest = nearness.nearest(point, normal, *guess);
        *guess = nearest.node;
        let texel = patch.texel().min(8.0 * frost.local_step());
        let haze = nearness.haze(point, patch.triangle, is_front, nearest);
        let grain = if haze > 0.0 { noise(point / (0.5 * frost.local_step()).max(1.2 * texel), 0) } else { 0.0 };
        let mut found = Texel {
            arrival: nearness.arrival(nearest),
            death: (frost.vertex(nearest.node as usize).death() * 65_535.0).round() as u16,
            haze: byte(haze * (2.2 * grain * grain).min(1.0)),
            ..Texel::BARE
        };
        let reach = 0.55 * frost.local_step() + self.tallest / RELIEF + texel;
        if nearest.distance > reach {
            return found;
        }

        let (mut mask, mut height, mut downhill) = (0.0f32, 0.0, Vec3::ZERO);
        let _ = self.middles.within::<()>(point, reach, |middle, index| {
            let end = frost.vertex(index as usize);
            let Some(start) = end.parent() else { return Continue(()) };
            // On a tile, it may be an image of the segment that is near.
            let point = if surface.is_tile { point + (end.position() - middle).round() } else { point };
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

        let smooth = blend(surface.corner_normals()[patch.triangle as usize]).normalize_or(front);
        Texel {
            mask: byte(mask),
            height: (height / self.tallest * 65_535.0) as u16,
            tilt: Texel::tilt_of(downhill, patch.tangents(smooth)),
            ..found
        }
    }
}
