//! How shading normals turn in a pose.
//!
//! The corners that share a place and a normal at rest form a fan, which turns by the mean of its triangles. So what is
//! smooth stays smooth and a crease stays crisp, under a skin or a morph target alike.

use super::{Pose, Rig};
use crate::mesh::Surface;
use glam::{Quat, Vec3, Vec4};
use rayon::prelude::*;

pub(crate) struct Fans {
    /// By triangle and corner.
    pub of: Vec<[u32; 3]>,
    count: usize,
}

impl Fans {
    /// `normals` gives those of a triangle's corners.
    pub fn new(surface: &Surface, normals: impl Fn(usize) -> [Vec3; 3] + Sync) -> Self {
        let part_ends = surface.host.rig.part_ends();
        let corners = |triangle: usize| {
            // Parts that only touch at rest share no fan.
            let part = Rig::part_of(&part_ends, surface.host.rig_vertices[triangle][0]);
            let normals = normals(triangle).map(|normal| (normal * 127.0).round().to_array().map(|axis| axis as i8));
            [0, 1, 2]
                .map(|corner| ((surface.triangles[triangle][corner], part, normals[corner]), 3 * triangle + corner))
        };
        let mut keyed: Vec<_> = (0..surface.triangles.len()).into_par_iter().flat_map_iter(corners).collect();
        keyed.par_sort_unstable();
        let mut fans = Self { of: vec![[0; 3]; surface.triangles.len()], count: 0 };
        for fan in keyed.chunk_by(|a, b| a.0 == b.0) {
            for &(_, corner) in fan {
                fans.of.as_flattened_mut()[corner] = fans.count as u32;
            }
            fans.count += 1;
        }
        fans
    }

    /// By fan.
    pub fn turns(&self, pose: &Pose) -> Vec<Quat> {
        let surface = pose.mesh().surface();
        let mut sums = vec![Vec4::ZERO; self.count];
        let mut area_before = 0.0;
        for ((fans, strain), &area) in self.of.iter().zip(&pose.strains).zip(&surface.areas) {
            let turn = Vec4::from(strain.turn) * ((area - area_before) as f32).sqrt();
            area_before = area;
            for &fan in fans {
                let sum = &mut sums[fan as usize];
                // A quaternion and its opposite are one rotation.
                *sum += if sum.dot(turn) < 0.0 { -turn } else { turn };
            }
        }
        sums.into_iter().map(|sum| Quat::from_vec4(sum.normalize_or(Vec4::W))).collect()
    }
}
