//! The veil of frozen dew that runs ahead of the fronds, as a coarse grid over the model.
//!
//! It spreads through space and not over the surface, so it also forms on the far side of a thin wall.

use crate::base::random::Random;
use crate::frost::{Face, Frost, Sides};
use glam::{IVec3, UVec3, Vec3};

/// About how many cells the grid has, and the most along one side.
const CELLS: f32 = 150_000.0;
const LONGEST_SIDE: f32 = 160.0;
/// Dew forms at this share of the time at which frost does, and so runs ahead of it.
const LEAD: f32 = 0.61;
/// As shares of the square root of the model's area: how far dew spreads over the whole timeline, and how far from any
/// frost it has faded away.
const SPEED: f32 = 0.58;
const REACH: f32 = 0.13;
/// Places tried for a stroke that keeps frost out.
const PAINT_SAMPLES: usize = 60_000;

pub(crate) struct Veil {
    /// The outer corner of the first cell, in local coordinates.
    pub origin: Vec3,
    /// The side of a cell.
    pub cell: f32,
    pub size: UVec3,
    /// X runs fastest. Each has the moment at which dew begins there, and how thick it becomes, both from 0 to 1.
    pub cells: Vec<[f32; 2]>,
}

impl Frost {
    pub(crate) fn veil(&self) -> Veil {
        let surface = self.mesh.surface();
        let bounds = surface.bounds();
        let finest = bounds.size().max_element() / LONGEST_SIDE;
        let cell = ((bounds.size() + 4.0 * finest).element_product() / CELLS).cbrt().max(finest);
        let size = (bounds.size() / cell).ceil().as_uvec3() + 3;
        let origin = bounds.center() - size.as_vec3() * cell / 2.0;
        // Until the last step, the second number is the distance to frost in cells.
        let mut veil = Veil { origin, cell, size, cells: vec![[f32::MAX; 2]; size.element_product() as usize] };
        let across = surface.area().sqrt() / cell;
        let delay = 1.0 / (SPEED * across);
        for vertex in self.vertices() {
            let place = veil.place_of(vertex.position());
            let distance = place.distance(place.round());
            let index = veil.index_of(place.round().as_ivec3());
            let [arrival, nearest] = &mut veil.cells[index];
            *arrival = arrival.min(LEAD * vertex.birth() + distance * delay);
            *nearest = nearest.min(distance);
        }
        veil.spread(delay);
        for [arrival, thickness] in &mut veil.cells {
            *arrival = arrival.min(1.0);
            *thickness = (1.0 - *thickness / (REACH * across)).clamp(0.0, 1.0);
        }
        self.keep_strokes_clear(&mut veil);
        veil
    }

    fn keep_strokes_clear(&self, veil: &mut Veil) {
        let surface = self.mesh.surface();
        let Some(paint) = self.settings.paint(&self.mesh) else { return };
        let mut random = Random::new(0, 0);
        for sample in 0..PAINT_SAMPLES {
            let (triangle, point) = surface.sample((sample as f64 + 0.5) / PAINT_SAMPLES as f64, &mut random);
            if paint.clears_haze(point, Face::new(triangle, self.settings.sides != Sides::Back), self.step) {
                // All eight that the point is blended from.
                let first = veil.place_of(point).floor().as_ivec3();
                for corner in 0..8 {
                    let index = veil.index_of(first + IVec3::new(corner & 1, (corner >> 1) & 1, corner >> 2));
                    veil.cells[index][1] = 0.0;
                }
            }
        }
    }
}

impl Veil {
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
        let earlier = (0..13).map(|index| IVec3::new(index % 3, index / 3 % 3, index / 9) - 1);
        let steps: Vec<(IVec3, f32)> = earlier.map(|step| (step, step.as_vec3().length())).collect();
        for way in [1, -1] {
            for order in 0..size.element_product() {
                let forward = IVec3::new(order % size.x, order / size.x % size.y, order / (size.x * size.y));
                let here = if way > 0 { forward } else { size - 1 - forward };
                let index = self.index_of(here);
                let [mut arrival, mut nearest] = self.cells[index];
                for &(step, length) in &steps {
                    let other = self.cells[self.index_of(here + step * way)];
                    arrival = arrival.min(other[0] + length * delay);
                    nearest = nearest.min(other[1] + length);
                }
                self.cells[index] = [arrival, nearest];
            }
        }
    }
}
