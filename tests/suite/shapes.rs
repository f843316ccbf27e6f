//! Meshes and random numbers for the tests.

use frostwork::Mesh;
use frostwork::glam::{DVec3, Vec3, dvec3};
use std::f64::consts::{PI, TAU};

/// A seeded xorshift generator.
pub struct Dice(pub u64);

impl Dice {
    pub fn unit(&mut self) -> f64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9);
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0.wrapping_mul(0x2545_f491_4f6c_dd1d) >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn range(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.unit()
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.unit() * count as f64) as usize
    }

    pub fn point(&mut self, reach: f64) -> DVec3 {
        dvec3(self.range(-reach, reach), self.range(-reach, reach), self.range(-reach, reach))
    }
}

#[derive(Clone, Default)]
pub struct Shape {
    pub positions: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
}

impl Shape {
    /// A grid over the unit square, put into space by `place`.
    pub fn grid(cells: u32, place: impl Fn(u32, u32) -> DVec3) -> Self {
        let side = cells + 1;
        let positions = (0..side * side).map(|i| place(i % side, i / side)).collect();
        let corners = (0..cells * cells).map(|i| i / cells * side + i % cells);
        Self {
            positions,
            triangles: corners.flat_map(|a| [[a, a + 1, a + side + 1], [a, a + side + 1, a + side]]).collect(),
        }
    }

    /// The unit square, facing +Z.
    pub fn sheet(cells: u32) -> Self {
        Self::grid(cells, |u, v| dvec3(u.into(), v.into(), 0.0) / f64::from(cells))
    }

    /// A closed unit sphere. Its seam and poles repeat positions exactly.
    pub fn ball(cells: u32) -> Self {
        Self::grid(cells, |u, v| {
            let (around, down) = (f64::from(u % cells) / f64::from(cells) * TAU, f64::from(v) / f64::from(cells) * PI);
            let radius = if v % cells == 0 { 0.0 } else { down.sin() };
            dvec3(radius * around.cos(), radius * around.sin(), -down.cos())
        })
    }

    pub fn cuboid(half: DVec3) -> Self {
        let positions =
            (0..8).map(|i| half * dvec3(f64::from(i & 1), f64::from(i >> 1 & 1), f64::from(i >> 2)) * 2.0 - half);
        let quads = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
        Self {
            positions: positions.collect(),
            triangles: quads.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]]).collect(),
        }
    }

    pub fn moved(mut self, change: impl FnMut(DVec3) -> DVec3) -> Self {
        self.positions = self.positions.into_iter().map(change).collect();
        self
    }

    pub fn with(mut self, other: Self) -> Self {
        let base = self.positions.len() as u32;
        self.triangles.extend(other.triangles.iter().map(|corners| corners.map(|corner| corner + base)));
        self.positions.extend(other.positions);
        self
    }

    pub fn corners(&self) -> impl Iterator<Item = [DVec3; 3]> + '_ {
        self.triangles.iter().map(|corners| corners.map(|corner| self.positions[corner as usize]))
    }

    pub fn singles(&self) -> Vec<Vec3> {
        self.positions.iter().map(|position| position.as_vec3()).collect()
    }

    pub fn mesh(&self) -> Mesh {
        Mesh::from_triangles(&self.positions, &self.triangles).unwrap()
    }
}
