//! All that a ray from a surface may meet: the surface itself, and the objects that stand about it.

use crate::geometry::Ray;
use crate::mesh::{Instances, Surface};
use crate::spatial::MeshHit;

#[derive(Clone, Copy)]
pub(crate) struct Obstacles<'a> {
    pub surface: &'a Surface,
    /// In its local coordinates.
    pub neighbours: &'a Instances,
}

pub(crate) struct Obstacle {
    pub t: f32,
    /// Whether it is the wall of a solid that the ray started inside.
    pub is_around: bool,
}

impl Obstacle {
    fn of((surface, hit): (&Surface, MeshHit)) -> Self {
        Self { t: hit.t, is_around: !hit.front && surface.is_closed_at(hit.triangle) }
    }
}

impl Obstacles<'_> {
    /// The first within `most` that is not in a hole.
    #[inline]
    pub fn first(self, ray: &Ray, most: f32) -> Option<Obstacle> {
        let own = self.surface.cast_past_holes(ray, most).map(|hit| (self.surface, hit));
        if self.neighbours.is_empty() {
            return own.map(Obstacle::of);
        }
        self.neighbours.cast_past_holes(ray, own.map_or(most, |(_, hit)| hit.t)).or(own).map(Obstacle::of)
    }
}
