//! The model on the GPU, in pieces small enough for any adapter's buffer limit.

mod posing;

use super::Gpu;
use super::records::pack_direction;
use super::riding::Rider;
use super::textures::Textures;
use crate::Mesh;
use crate::mesh::Surface;
use glam::Vec2;
pub(super) use posing::CARRIED;
use posing::{PosedPiece, Posing};
use rayon::prelude::*;
use std::cell::OnceCell;
use std::ops::Range;
use std::sync::Arc;

const TRIANGLES_A_PIECE: usize = 1 << 19;

#[repr(C)]
#[derive(Clone, Copy, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
struct Vertex {
    position: [f32; 3],
    /// Worked out from the faces, for lines.
    normal: u32,
    colour: [u8; 4],
    uv: [f32; 2],
    file_normal: u32,
    second_uv: [f32; 2],
}

pub(super) const VERTEX: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<Vertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Uint32, 2 => Unorm8x4, 3 => Float32x2, 4 => Uint32, 5 => Float32x2],
};

/// A range of a piece's indices that share a material. The number past the model's last stands for none.
type Run = (usize, Range<u32>);

#[derive(Default)]
struct Piece {
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
    runs: Vec<Run>,
    /// By vertex, if the model has a clip: a triangle that it is part of, times three, and its corner.
    sources: Vec<u32>,
}

/// A model ready for upload. Making it is slow for a large mesh, and needs no GPU.
pub(crate) struct ModelData {
    pub(super) mesh: Mesh,
    pieces: Arc<[Piece]>,
    posing: Option<Arc<Posing>>,
    pub(super) textures: Textures,
}

impl ModelData {
    pub fn new(mesh: &Mesh) -> Self {
        let surface = mesh.surface();
        let firsts = (0..surface.corner_normals().len()).into_par_iter().step_by(TRIANGLES_A_PIECE);
        let (pieces, textures) =
            rayon::join(|| firsts.map(|first| piece(surface, first)).collect(), || Textures::decode(&surface.host));
        let pieces: Arc<[Piece]> = Vec::into(pieces);
        Self { mesh: mesh.clone(), posing: Posing::new(surface, &pieces).map(Arc::new), pieces, textures }
    }

    /// One for each texture whose pixels could not be read.
    pub fn warnings(&self) -> &[String] {
        &self.textures.warnings
    }
}

fn piece(surface: &Surface, first: usize) -> Piece {
    let host = &surface.host;
    let material_of =
        |triangle: usize| (*host.material_of.get(triangle).unwrap_or(&u32::MAX) as usize).min(host.materials.len());
    let mut triangles: Vec<usize> = (first..(first + TRIANGLES_A_PIECE).min(surface.triangles.len())).collect();
    triangles.sort_by_key(|&triangle| material_of(triangle));
    // Triangles are in spatial order, so a small table of recent vertices finds nearly every repeat.
    let mut recent = vec![u32::MAX; 1 << 16];
    let mut piece = Piece::default();
    for run in triangles.chunk_by(|&a, &b| material_of(a) == material_of(b)) {
        let start = piece.indices.len() as u32;
        for &triangle in run {
            for (source, vertex) in (3 * triangle..).zip(corners(surface, triangle)) {
                let at = surface.triangles.as_flattened()[source];
                let slot = &mut recent[((at ^ vertex.normal.rotate_left(9)).wrapping_mul(0x9e37_79b9) >> 16) as usize];
                // What is one vertex at rest may be two in a pose.
                let in_rig = |source: usize| host.rig_vertices.as_flattened().get(source);
                let moves_apart =
                    piece.sources.get(*slot as usize).is_some_and(|&other| in_rig(other as usize) != in_rig(source));
                if piece.vertices.get(*slot as usize) != Some(&vertex) || moves_apart {
                    piece.sources.extend(in_rig(source).map(|_| source as u32));
                    *slot = piece.vertices.len() as u32;
                    piece.vertices.push(vertex);
                }
                piece.indices.push(*slot);
            }
        }
        piece.runs.push((material_of(run[0]), start..piece.indices.len() as u32));
    }
    piece
}

/// The first and the second. A set that a triangle lacks is the first, or else zero.
pub(super) fn uv_sets(surface: &Surface, triangle: usize) -> [[Vec2; 3]; 2] {
    let known = |list: &[[Vec2; 3]]| list.get(triangle).copied().filter(|uvs| uvs.iter().all(|uv| uv.is_finite()));
    let uvs = known(&surface.uvs).unwrap_or_default();
    [uvs, known(&surface.host.second_uvs).unwrap_or(uvs)]
}

fn corners(surface: &Surface, triangle: usize) -> [Vertex; 3] {
    let [uvs, second_uvs] = uv_sets(surface, triangle);
    let positions = surface.corners(triangle as u32);
    let file_normals = surface.file_normals(triangle);
    std::array::from_fn(|corner| Vertex {
        position: positions[corner].to_array(),
        normal: pack_direction(surface.corner_normals()[triangle][corner]),
        colour: surface.colours.get(triangle).map_or([0; 4], |colours| colours[corner]),
        uv: uvs[corner].to_array(),
        file_normal: pack_direction(file_normals[corner]),
        second_uv: second_uvs[corner].to_array(),
    })
}

#[derive(Clone)]
struct GpuPiece {
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    runs: Vec<Run>,
}

pub(super) struct GpuModel {
    pub mesh: Mesh,
    /// Whether it is flat and open, like a pane.
    pub is_sheet: bool,
    /// Whether the backs of its faces can be seen.
    pub is_open: bool,
    pieces: Vec<GpuPiece>,
    posing: Option<Arc<Posing>>,
    /// These two are made for the first pose.
    posed: OnceCell<Vec<PosedPiece>>,
    pub rider: OnceCell<Option<Rider>>,
    /// Whether the last pose mirrored any part.
    has_mirrors: std::cell::Cell<bool>,
}

impl GpuPiece {
    fn new(gpu: &Gpu, piece: &Piece) -> Self {
        Self {
            vertices: gpu.filled_buffer("model's vertices", wgpu::BufferUsages::VERTEX, &piece.vertices),
            indices: gpu.filled_buffer("model's indices", wgpu::BufferUsages::INDEX, &piece.indices),
            runs: piece.runs.clone(),
        }
    }
}

impl GpuModel {
    pub fn new(gpu: &Gpu, model: &ModelData) -> Self {
        let surface = model.mesh.surface();

        Self {
            mesh: model.mesh.clone(),
            is_sheet: surface.is_sheet(),
            is_open: surface.is_open(),
            pieces: model.pieces.iter().map(|piece| GpuPiece::new(gpu, piece)).collect(),
            posing: model.posing.clone(),
            posed: OnceCell::new(),
            rider: OnceCell::new(),
            has_mirrors: false.into(),
        }
    }

    /// It shares the vertices at rest, and has a pose of its own.
    pub fn copy(&self) -> Self {
        let (posed, rider, has_mirrors) = Default::default();
        Self {
            mesh: self.mesh.clone(),
            pieces: self.pieces.clone(),
            posing: self.posing.clone(),
            posed,
            rider,
            has_mirrors,
            ..*self
        }
    }

    /// `prepare` is given the number of each material before its faces are drawn.
    pub fn draw(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        is_posed: bool,
        mut prepare: impl FnMut(&mut wgpu::RenderPass<'_>, usize),
    ) {
        let pieces: Vec<&GpuPiece> = match self.posed.get().filter(|_| is_posed) {
            Some(posed) => posed.iter().map(|posed| &posed.piece).collect(),
            None => self.pieces.iter().collect(),
        };
        for piece in pieces {
            pass.set_vertex_buffer(0, piece.vertices.slice(..));
            pass.set_index_buffer(piece.indices.slice(..), wgpu::IndexFormat::Uint32);
            for (material, indices) in &piece.runs {
                prepare(pass, *material);
                pass.draw_indexed(indices.clone(), 0, 0..1);
            }
        }
    }
}
