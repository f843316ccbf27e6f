//! What `trace/surface.wgsl` reads of each triangle, in the order of the BVH's leaves.

use super::lamps::Lamps;
use super::tables::{Texel, UV_TEXEL, numbers, vector_and};
use crate::base::colour::to_linear;
use crate::mesh::Figure;
use crate::render::model::uv_sets;
use crate::render::records::pack_direction;
use crate::render::riding::pack_rotation;
use glam::{Quat, Vec2, Vec3};
use rayon::prelude::*;

/// The most that a triangle has: with UVs, and with its corners at rest.
pub(super) const MOST_TEXELS: u32 = UV_TEXEL + 6;

/// Which of the three parts of a record the triangles of a table have.
#[derive(Clone, Copy)]
pub(super) struct Parts([bool; 3]);

impl Parts {
    pub fn of(figures: &[Figure]) -> Self {
        let mut materials = figures.iter().flat_map(|figure| &figure.mesh.surface().host.materials);
        let has_uvs = materials.any(|material| material.maps.iter().any(Option::is_some));
        Self([true, has_uvs, figures.iter().any(|figure| figure.pose.is_some())])
    }

    pub fn texels(self) -> u32 {
        UV_TEXEL * self.0.into_iter().map(u32::from).sum::<u32>()
    }
}

pub(super) fn append(figure: Figure, lamps: &Lamps, parts: Parts, table: &mut Vec<Texel>) {
    let (bvh, texels_each, first) = (figure.bvh(), parts.texels(), table.len());
    // Colours are stored as their square roots, which a shader undoes quickly.
    let roots: [u8; 256] = std::array::from_fn(|byte| (to_linear(byte as u8).sqrt() * 255.0).round() as u8);

    table.resize(first + 4 * bvh.leaf_count() * texels_each as usize, Texel::default());
    table[first..].par_chunks_mut(4 * texels_each as usize).enumerate().for_each(|(leaf, texels)| {
        for (texels, lane) in texels.chunks_mut(texels_each as usize).zip(bvh.leaf(leaf)) {
            let Some((triangle, corners)) = lane else { continue };
            let all = record(figure, triangle, corners, lamps.density(triangle), &roots);

            let kept = all.iter().zip(parts.0).filter(|(_, is_wanted)| *is_wanted).flat_map(|(three, _)| three);
            texels.iter_mut().zip(kept).for_each(|(texel, kept)| *texel = *kept);
        }
    });
}

/// Its normals, colours and shape; its UVs; and its corners at rest.
fn record(figure: Figure, triangle: u32, corners: [Vec3; 3], lamp_density: f32, roots: &[u8; 256]) -> [[Texel; 3]; 3] {
    let surface = figure.mesh.surface();
    let index = triangle as usize;
    let strain = figure.pose.map(|pose| pose.strains[index]);
    let turn = strain.map_or(Quat::IDENTITY, |strain| strain.turn);
    let [first, second, third] = surface.file_normals(index).map(|normal| pack_direction(turn * normal));
    let colours = surface.colours.get(index).copied().unwrap_or_default().map(|[red, green, blue, alpha]| {
        let [red, green, blue] = [red, green, blue].map(|byte| roots[usize::from(byte)]);
        u32::from_le_bytes([red, green, blue, alpha])
    });

    let [uvs, second_uvs] = uv_sets(surface, index);
    let edges = [corners[1] - corners[0], corners[2] - corners[0]];
    let across = edges[0].cross(edges[1]);
    let side = if strain.is_some_and(|strain| strain.is_mirrored) { -1.0 } else { 1.0 };
    let face = (across * side).normalize_or(Vec3::Y);
    let runs = [uvs[1] - uvs[0], uvs[2] - uvs[0]];
    let turning = runs[0].perp_dot(runs[1]);
    let tangent = ((edges[0] * runs[1].y - edges[1] * runs[0].y) * turning.signum()).normalize_or(Vec3::X);
    // How far the UVs run in a local unit. It is below 0 where they are mirrored.
    let uv_density = (turning.abs() / across.length().max(f32::MIN_POSITIVE)).sqrt().copysign(turning * side);

    let downward = |uv: Vec2| Vec2::new(uv.x, 1.0 - uv.y);
    let [low_turn, high_turn]: [u32; 2] = bytemuck::cast(pack_rotation(turn));
    let at_rest = surface.corners(triangle);
    [
        [
            [first, second, third, surface.material_of(triangle) as u32],
            [colours[0], colours[1], colours[2], lamp_density.to_bits()],
            [pack_direction(face), uv_density.to_bits(), pack_direction(tangent), 0],
        ],
        [0, 1, 2].map(|corner| numbers(glam::Vec4::from((downward(uvs[corner]), downward(second_uvs[corner]))))),
        [vector_and(at_rest[0], low_turn), vector_and(at_rest[1], high_turn), vector_and(at_rest[2], 0)],
    ]
}
