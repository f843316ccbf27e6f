//! The veil of frozen dew that runs ahead of the fronds, as a coarse grid over the model.
//!
//! It spreads through space and not over the surface, so it also forms on the far side of a thin wall.

use crate::base::lanes::Vec3x8;
use crate::base::random::Random;
use crate::frost::direct::mask::{Controls, Masks};
use crate::frost::{Advance, Face, Frost, Sides, Vertex};
use crate::geometry::Aabb;
use crate::mesh::TILE_MARGIN;
use fearless_simd::prelude::*;
use glam::{IVec3, UVec3, Vec3};
use rayon::prelude::*;
use std::hint::select_unpredictable;

/// About how many cells the grid has, and the most along one side.
const CELLS: f32 = 150_000.0;
const LONGEST_SIDE: f32 = 160.0;
/// Dew forms at this share of the time at which frost does, and so runs ahead of it.
const LEAD: f32 = 0.61;
/// As shares of the square root of the model's area: how far dew spreads over the whole timeline, and how far from any
/// frost it has faded away.
const SPEED: f32 = 0.58;
const REACH: f32 = 0.13;
/// Where the frost has been timed, dew leads it by only this share of the timeline, and spreads this many times more slowly.
const TIMED_LEAD: f32 = 0.16;
const TIMED_SLOWNESS: f32 = 4.0;
/// Places tried for a stroke, a mask or a part that keeps frost out.
const PAINT_SAMPLES: usize = 60_000;

#[derive(Default)]
pub(crate) struct Veil {
    /// The outer corner of the first cell, in local coordinates.
    pub origin: Vec3,
    /// The side of a cell.
    pub cell: f32,
    pub size: UVec3,
    /// X runs fastest. Each has the moment at which dew begins there, how thick it becomes, and the usual death of the
    /// nearest frost, all from 0 to about 1.
    pub cells: Vec<[f32; 3]>,
}

impl Frost {
    /// `deaths` is by point.
    pub(crate) fn veil<'a>(&'a self, deaths: &[f32]) -> Veil {
        let surface = self.mesh.surface();
        let bounds = surface.bounds();
        let margin = Vec3::new(1.0, 1.0, 0.0) * if surface.is_tile { TILE_MARGIN } else { 0.0 };
        let bounds = Aabb::of([bounds.min - margin, bounds.max + margin]);
        let finest = bounds.size().max_element() / LONGEST_SIDE;
        let cell = ((bounds.size() + 4.0 * finest).element_product() / CELLS).cbrt().max(finest);
        let size = (bounds.size() / cell).ceil().as_uvec3() + 3;
        let origin = bounds.center() - size.as_vec3() * cell / 2.0;
        // Until the last step, the second number is the distance to frost in cells.
        let mut veil =
            Veil { origin, cell, size, cells: vec![[f32::MAX, f32::MAX, 0.0]; size.element_product() as usize] };
        let across = surface.area().sqrt() / cell;
        let masks = Masks::new(surface, &self.settings.masks);
        let is_timed = self.settings.advance == Advance::Front || masks.has(Controls::When);
        let delay = if is_timed { TIMED_SLOWNESS } else { 1.0 } / (SPEED * across);
        let mut counts = vec![0.0; veil.cells.len()];
        let images = |vertex: Vertex<'a>| surface.images(vertex.position()).map(move |shift| (vertex, shift));
        for (vertex, shift) in self.vertices().flat_map(images) {
            let place = veil.place_of(vertex.position() + shift);
            // The grid reaches past the model, so places are positive and this rounds them.
            let cell = (place + 0.5).as_ivec3();
            let (distance, index) = (place.distance(cell.as_vec3()), veil.index_of(cell));
            let [arrival, nearest, thaw] = &mut veil.cells[index];
            let ahead = if is_timed { vertex.birth() - TIMED_LEAD } else { LEAD * vertex.birth() };
            *arrival = arrival.min(ahead + distance * delay);
            counts[index] += 1.0;
            *thaw += (deaths[vertex.index()] - *thaw) / counts[index];
            *nearest = nearest.min(distance);
        }
        veil.spread(delay);
        for [arrival, thickness, _] in &mut veil.cells {
            *arrival = arrival.clamp(0.0, 1.0);
            *thickness = (1.0 - *thickness / (REACH * across)).clamp(0.0, 1.0);
        }
        self.direct_veil(&mut veil, &masks);
        veil
    }

    /// Thins the veil to the least that the strokes, masks and parts allow anywhere about each cell.
    fn direct_veil(&self, veil: &mut Veil, masks: &Masks) {
        let surface = self.mesh.surface();
        let paint = self.settings.paint(&self.mesh);
        if paint.is_none()
            && !masks.has(Controls::Where)
            && !masks.has(Controls::Thickness)
            && !self.ground.leaves_parts_out()
        {
            return;
        }
        let mut random = Random::new(0, 0);
        let samples: Vec<_> = (0..PAINT_SAMPLES)
            .map(|sample| surface.sample((sample as f64 + 0.5) / PAINT_SAMPLES as f64, &mut random))
            .collect();
        let is_front = self.settings.sides != Sides::Back;
        let exposed = self.ground.leaves_parts_out().then(|| surface.exposed(is_front));
        let share = |&(triangle, point): &(u32, Vec3)| {
            let face = Face::new(triangle, is_front);
            // The grid cannot tell a wall's two sides apart, so what is hidden has no say.
            let is_bare_part =
                self.ground.is_left_out(triangle) && exposed.is_some_and(|exposed| exposed[triangle as usize]);
            if is_bare_part || paint.as_ref().is_some_and(|paint| paint.clears_haze(point, face, self.step)) {
                return Some(0.0);
            }
            self.ground.holds(face).then(|| masks.cover(point, face) * masks.thickness(point, face).sqrt())
        };
        let shares: Vec<Option<f32>> = samples.par_iter().map(share).collect();
        let mut least = vec![f32::MAX; veil.cells.len()];
        for (&(_, point), share) in samples.iter().zip(shares) {
            // All eight that the point is blended from.
            let first = veil.place_of(point).floor().as_ivec3();
            for corner in 0..8 {
                let index = veil.index_of(first + IVec3::new(corner & 1, (corner >> 1) & 1, corner >> 2));
                least[index] = least[index].min(share.unwrap_or(f32::MAX));
            }
        }
        // Under a mask, a cell that no sample came near is more likely outside it.
        let unseen = if masks.has(Controls::Where) { 0.0 } else { 1.0 };
        for (cell, least) in veil.cells.iter_mut().zip(least) {
            cell[1] *= if least == f32::MAX { unseen } else { least };
        }
    }
}

impl Veil {
    /// Its three numbers at some points, each blended from the eight cells about it.
    pub fn at(&self, points: Vec3x8) -> Vec3x8 {
        let place = (points - self.origin) / self.cell - 0.5;
        let first = place.floor();
        let share = place - first;
        // Most often all are among the same eight.
        let (mut found, mut left) = (place, u8::MAX);
        while left != 0 {
            let own = first.lane(left.trailing_zeros() as usize);
            let cell = |x: i32, y: i32, z: i32| {
                Vec3x8::from(Vec3::from(self.cells[self.index_of(own.as_ivec3() + IVec3::new(x, y, z))]))
            };
            let row = |y: i32, z: i32| cell(0, y, z).lerp(cell(1, y, z), share.x);
            let layer = |z: i32| row(0, z).lerp(row(1, z), share.y);
            let is_alike = first.x.simd_eq(own.x) & first.y.simd_eq(own.y) & first.z.simd_eq(own.z);
            found = Vec3x8::select(is_alike, layer(0).lerp(layer(1), share.z), found);
            left &= (left - 1) & !(is_alike.to_bitmask() as u8);
        }
        found
    }

    /// In cells, with their centres at whole numbers.
    fn place_of(&self, point: Vec3) -> Vec3 {
        (point - self.origin) / self.cell - 0.5
    }

    fn index_of(&self, cell: IVec3) -> usize {
        let cell = cell.clamp(IVec3::ZERO, self.size.as_ivec3() - 1).as_uvec3();
        (cell.x + self.size.x * (cell.y + self.size.y * cell.z)) as usize
    }

    /// A chamfer distance transform: one sweep forward and one back. `delay` is the time to cross a cell.
    fn spread(&mut self, delay: f32) {
        let size = self.size.as_ivec3();
        let earlier = |index: i32| IVec3::new(index % 3, index / 3 % 3, index / 9) - 1;
        let steps: [(IVec3, f32); 13] =
            std::array::from_fn(|index| (earlier(index as i32), earlier(index as i32).as_vec3().length()));
        for way in [1, -1] {
            let strides: [isize; 13] =
                std::array::from_fn(|step| (steps[step].0 * way).dot(IVec3::new(1, size.x, size.x * size.y)) as isize);
            let sweep = |length: i32| (0..length).map(move |order| if way > 0 { order } else { length - 1 - order });
            for (y, z) in sweep(size.z).flat_map(|z| sweep(size.y).map(move |y| (y, z))) {
                for here in sweep(size.x).map(|x| IVec3::new(x, y, z)) {
                    let index = self.index_of(here);
                    let is_inside = here.cmpgt(IVec3::ZERO).all() && here.cmplt(size - 1).all();
                    let [mut arrival, mut nearest, _] = self.cells[index];
                    let mut source = index;
                    for (&(step, length), stride) in steps.iter().zip(strides) {
                        let other = if is_inside {
                            index.wrapping_add_signed(stride)
                        } else {
                            self.index_of(here + step * way)
                        };
                        let [sooner, nearer] = [self.cells[other][0] + length * delay, self.cells[other][1] + length];
                        arrival = select_unpredictable(sooner < arrival, sooner, arrival);
                        (nearest, source) = select_unpredictable(nearer < nearest, (nearer, other), (nearest, source));
                    }
                    self.cells[index] = [arrival, nearest, self.cells[source][2]];
                }
            }
        }
    }
}
