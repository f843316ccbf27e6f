//! The model's vertices in a pose. They are worked out on the CPU, which needs them anyway for the tools and the exports.

use super::{GpuModel, GpuPiece, Piece, Vertex};
use crate::mesh::rig::Fans;
use crate::mesh::{Pose, Surface};
use crate::render::Gpu;
use crate::render::records::pack_direction;
use crate::render::riding::pack_rotation;
use glam::{Quat, Vec3};
use rayon::prelude::*;
use std::sync::Arc;

/// In local coordinates: a place at rest that is off the model, and so has no ice.
const NOWHERE: Vec3 = Vec3::splat(1.9);

/// What `raster/ice/rest.wgsl` reads.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Carried {
    position: [f32; 3],
    at_rest: [f32; 3],
    turn: [i16; 4],
}

pub(in crate::render) const CARRIED: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<Carried>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Uint32x2],
};

pub(super) struct Posing {
    pieces: Arc<[Piece]>,
    /// Of the faces that only a pose shows. Its `sources` are vertices of the rig.
    spares: Piece,
    /// For the normals that were worked out, and for the file's own.
    fans: [Fans; 2],
}

pub(super) struct PosedPiece {
    pub piece: GpuPiece,
    carried: wgpu::Buffer,
}

impl Posing {
    /// `None` if the model has no clip.
    pub fn new(surface: &Surface, pieces: &Arc<[Piece]>) -> Option<Self> {
        if surface.host.rig.clips.is_empty() {
            return None;
        }
        let ours = Fans::new(surface, |triangle| surface.corner_normals()[triangle]);
        let given = Fans::new(surface, |triangle| surface.file_normals(triangle));
        Some(Self { pieces: Arc::clone(pieces), spares: spares(surface), fans: [ours, given] })
    }

    fn all_pieces(&self) -> impl Iterator<Item = &Piece> {
        self.pieces.iter().chain([&self.spares]).filter(|piece| !piece.vertices.is_empty())
    }
}

fn spares(surface: &Surface) -> Piece {
    let mut piece = Piece::default();
    for spare in &surface.host.spares {
        let start = piece.indices.len() as u32;
        for corner in 0..3 {
            let uv = spare.uvs[corner].to_array();
            piece.vertices.push(Vertex {
                colour: spare.colours[corner],
                uv,
                second_uv: uv,
                ..bytemuck::Zeroable::zeroed()
            });
            piece.sources.push(spare.rig_vertices[corner]);
            piece.indices.push(start + corner as u32);
        }
        let material = (spare.material as usize).min(surface.host.materials.len());
        match piece.runs.last_mut().filter(|run| run.0 == material) {
            Some(run) => run.1.end += 3,
            None => piece.runs.push((material, start..start + 3)),
        }
    }
    piece
}

/// They are shaded flat.
fn pose_spares(piece: &Piece, pose: &Pose) -> (Vec<Vertex>, Vec<Carried>) {
    let position = |index: usize| pose.positions[piece.sources[index] as usize];
    let posed = |(index, vertex): (usize, &Vertex)| {
        let [a, b, c] = [0, 1, 2].map(|corner| position(index - index % 3 + corner));
        let normal = pack_direction((b - a).cross(c - a).normalize_or(Vec3::Y));
        let position = position(index).to_array();
        let carried = Carried { position, at_rest: NOWHERE.to_array(), turn: pack_rotation(Quat::IDENTITY) };
        (Vertex { position, normal, file_normal: normal, ..*vertex }, carried)
    };
    piece.vertices.iter().enumerate().map(posed).unzip()
}

/// The piece's indices, with the triangles that the pose mirrors wound the other way.
fn wound(piece: &Piece, pose: &Pose) -> Vec<[u32; 3]> {
    let wind = |&[a, b, c]: &[u32; 3]| {
        if pose.strains[piece.sources[a as usize] as usize / 3].is_mirrored { [a, c, b] } else { [a, b, c] }
    };
    piece.indices.as_chunks().0.iter().map(wind).collect()
}

impl GpuModel {
    pub fn take_pose(&self, gpu: &Gpu, pose: &Pose) {
        let Some(posing) = &self.posing else { return };
        let surface = self.mesh.surface();
        let make = |piece: &Piece| PosedPiece {
            piece: GpuPiece::new(gpu, piece),
            carried: gpu.buffer(
                "carried vertices",
                wgpu::BufferUsages::VERTEX,
                piece.vertices.len() * size_of::<Carried>(),
            ),
        };
        let targets = self.posed.get_or_init(|| posing.all_pieces().map(make).collect());
        let has_mirrors = pose.strains.iter().any(|strain| strain.is_mirrored);
        let had_mirrors = self.has_mirrors.replace(has_mirrors);
        let [ours, given] = &posing.fans;
        let (our_turns, given_turns) = rayon::join(|| ours.turns(pose), || given.turns(pose));
        let posed = |(vertex, &source): (&Vertex, &u32)| {
            let (triangle, corner) = (source as usize / 3, source as usize % 3);
            let position = pose.positions[surface.host.rig_vertices[triangle][corner] as usize].to_array();
            let turn = given_turns[given.of[triangle][corner] as usize];
            let normal = pack_direction(
                our_turns[ours.of[triangle][corner] as usize] * surface.corner_normals()[triangle][corner],
            );
            let file_normal = pack_direction(turn * surface.file_normals(triangle)[corner]);
            let carried = Carried { position, at_rest: vertex.position, turn: pack_rotation(turn) };
            (Vertex { position, normal, file_normal, ..*vertex }, carried)
        };
        for (index, (piece, target)) in posing.all_pieces().zip(targets).enumerate() {
            let (vertices, carried): (Vec<Vertex>, Vec<Carried>) = if index < posing.pieces.len() {
                piece.vertices.par_iter().zip(&piece.sources).with_min_len(4096).map(posed).unzip()
            } else {
                pose_spares(piece, pose)
            };
            gpu.queue.write_buffer(&target.piece.vertices, 0, bytemuck::cast_slice(&vertices));
            if index < posing.pieces.len() && (has_mirrors || had_mirrors) {
                gpu.queue.write_buffer(&target.piece.indices, 0, bytemuck::cast_slice(&wound(piece, pose)));
            }
            gpu.queue.write_buffer(&target.carried, 0, bytemuck::cast_slice(&carried));
        }
    }

    /// Draws the last pose, with a pipeline whose vertices are [`CARRIED`].
    pub fn draw_carried(&self, pass: &mut wgpu::RenderPass<'_>) {
        for PosedPiece { piece, carried } in self.posed.get().into_iter().flatten() {
            pass.set_vertex_buffer(0, carried.slice(..));
            pass.set_index_buffer(piece.indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(0..piece.runs.last().map_or(0, |run| run.1.end), 0, 0..1);
        }
    }
}
