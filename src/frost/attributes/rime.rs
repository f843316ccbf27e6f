//! What forms on and between the finished lines: hoar needles, which leave the surface, and grains of haze.

use crate::Progress;
use crate::base::random::Random;
use crate::frost::{Face, Frost, NONE, Nearness, Sides};
use glam::Vec3;
use rayon::prelude::*;

/// The most places that are tried for a grain of haze.
const MOST_GRAINS: usize = 500_000;

/// A short straight line, in local coordinates.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sliver {
    pub ends: [Vec3; 2],
    /// The one beneath its foot, and the normal there.
    pub triangle: u32,
    pub normal: Vec3,
    /// At its foot.
    pub width: f32,
    pub birth: f32,
    /// The point of the frost that it stands on, or that is nearest.
    pub point: u32,
}

impl Sliver {
    pub fn death_on(frosts_death: f32) -> f32 {
        super::melt::fine_death(frosts_death)
    }
}

impl Frost {
    pub(crate) fn death_of(&self, sliver: &Sliver) -> f32 {
        Sliver::death_on(self.vertex(sliver.point as usize).death())
    }

    /// Needles stand on the frost in clumps, and are longest on stems.
    pub(crate) fn needles(&self) -> Vec<Sliver> {
        let (settings, surface) = (&self.settings, self.mesh.surface());
        let across = self.ground.area().sqrt();
        let needle = |index: usize| {
            let (node, mut random) = (&self.nodes[index], Random::new(!u64::from(settings.seed), index as u64));
            let is_there = Sliver::death_on(self.vertex(index).death()) > self.melt();
            (node.parent != NONE && is_there && random.unit() < settings.hoar).then(|| {
                let (normal, along) = (
                    node.face.normal(surface),
                    (node.position - self.nodes[node.parent as usize].position).normalize_or_zero(),
                );
                let clump = crate::base::noise::noise(node.position * (22.0 / across), settings.seed);
                let length = settings.hoar_length
                    * across
                    * (0.25 + clump * clump * 1.5)
                    * (0.35 + random.unit())
                    * (0.6 + self.vertex(index).width().min(1.0));
                let way = (normal + 0.45 * along + 0.5 * random.in_cube()).normalize_or(normal);
                let birth = self.vertex(index).birth() + 0.04 * (1.0 - self.vertex(index).birth());
                let needle = Sliver {
                    ends: [node.position, node.position + way * length],
                    triangle: node.face.triangle(),
                    point: index as u32,
                    normal,
                    width: (0.07 * length).min(0.5 * self.step),
                    birth,
                };
                self.riding.as_ref().map_or(needle, |riding| needle.posed(&riding.pose))
            })
        };
        (0..if settings.hoar > 0.0 { self.nodes.len() } else { 0 }).into_par_iter().filter_map(needle).collect()
    }

    /// Grains that lie on the surface, as thickly as the haze does. If the job is cancelled, some are missing.
    pub(crate) fn grains(&self, progress: &Progress) -> Vec<Sliver> {
        let (Some(nearness), surface) = (Nearness::new(self), self.mesh.surface()) else { return Vec::new() };
        let tries = ((1.3 * surface.area() / (self.step * self.step)) as usize).min(MOST_GRAINS);
        let size = (surface.area() / tries as f32).sqrt();
        let grain = |guess: &mut u32, index: usize| {
            progress.check().ok()?;
            let mut random = Random::new(u64::from(self.settings.seed) << 32, index as u64);
            let (triangle, point) = surface.sample((index as f64 + 0.5) / tries as f64, &mut random);
            let is_front = match self.settings.sides {
                Sides::Both => index.is_multiple_of(2),
                side => side == Sides::Front,
            };
            let normal = Face::new(triangle, is_front).normal(surface);
            let nearest = nearness.nearest_for_haze(point, normal, *guess);
            *guess = nearest.node;
            (random.unit() < nearness.haze(point, triangle, is_front, nearest)).then(|| {
                let width = size * (0.22 + 0.3 * random.unit() * random.unit());
                let way = normal.cross(random.direction()).normalize_or_zero();
                Sliver {
                    ends: [point, point + way * 1.5 * width],
                    triangle,
                    point: nearest.node,
                    normal,
                    width,
                    birth: nearness.arrival(nearest).min(0.97),
                }
            })
        };
        (0..tries).into_par_iter().map_init(|| 0, grain).flatten().collect()
    }
}
