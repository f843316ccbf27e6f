//! What the tracer's shaders and the CPU agree on: the layout of its tables, and its uniforms.

use crate::base::constants::constants;
use crate::mesh::host::{Slot, Wrap};
use crate::render::Gpu;
use crate::render::ice::Own;
use crate::render::pipeline::block;
use glam::{UVec3, Vec2, Vec3};

/// Four words of a table.
pub(super) type Texel = [u32; 4];

constants! { TRACING:
    TRACE_GROUP: u32 = 64;
    /// The most surfaces that a line of sight or a path meets. It is a power of two.
    MOST_BOUNCES: u32 = 64;
    /// In texels.
    TABLE_WIDTH: u32 = 4096;

    NODE_TEXELS: u32 = 5;
    LEAF_TEXELS: u32 = 9;
    PIECE_TEXELS: u32 = 10;
    /// Added to a node's first child.
    ARE_LEAVES: u32 = 1 << 31;
    /// In nodes.
    DEEPEST_TREE: u32 = 18;
 /// The same of the tree over a scene's objects.
 DEEPEST_SCENE: u32 = 6;

    /// Of a triangle, where its corners' UVs start.
    UV_TEXEL: u32 = 3;
    LAMP_TEXELS: u32 = 4;

    /// Of a material, after its colour.
    EMISSION_TEXEL: u32 = 1;
    FINISH_TEXEL: u32 = 2;
    SWITCHES_TEXEL: u32 = 3;
    SPECULAR_TEXEL: u32 = 4;
    SUBSTANCE_TEXEL: u32 = 5;
    ABSORPTION_TEXEL: u32 = 6;
    PLACEMENT_TEXEL: u32 = 7;
    MATERIAL_TEXELS: u32 = PLACEMENT_TEXEL + 2 * Slot::COUNT as u32;
    /// Of a placement: how it wraps along each axis in two bits, and then these flags.
    REPEATED_WRAP: u32 = Wrap::Repeat as u32;
    MIRRORED_WRAP: u32 = Wrap::Mirror as u32;
    HAS_MAP: u32 = 1 << 4;
    SECOND_UVS: u32 = 1 << 5;
    IS_COLOUR: u32 = 1 << 6;
    /// It cuts holes, which its smaller levels would close.
    KEEPS_EDGES: u32 = 1 << 7;

    /// Around the horizon.
    SKY_CELLS: u32 = 512;
    /// The rows of the light that a matt surface has. The first and the last are at the poles.
    MATT_ROWS: f32 = 33.0;
    GLOSS_SIDE: f32 = 32.0;

    /// Of the frost map, in words: a table of pairs, the count of the tiles, and those.
    TILE_ENTRIES: u32 = 1 << 16;
    TILE_COUNT: u32 = 2 * TILE_ENTRIES;
    FIRST_TILE: u32 = TILE_COUNT + 4;
    TILE_WORDS: u32 = 16 * 16 + 8 * 8;
}

block! {
    pub(in crate::render) struct TraceUniforms as Trace {
        /// Of the targets, whose pixels are counted row by row; and the band of them that is being traced.
        pub width: u32,
        pub first_pixel: u32,
        pub pixel_count: u32,
        /// From 0, and how many bits the last one has.
        pub sample: u32,
        pub sample_bits: u32,
        /// In texels of their tables.
        pub first_leaf: u32,
        pub triangle_texels: u32,
        /// The texel that the leaves of the crystals and icicles start at.
 pub first_piece: u32,
/// Of each of the materials' maps, in texels.
        pub map_side: f32,
        /// While a frost map is made: the width of its texels, in local units.
        pub frost_texel: f32, } }

block! {
    /// Where an object is, and where its own are in the tables.
    pub(in crate::render) struct ObjectRecord as Object {
        pub own: Own,
        /// The first nodes of the trees of its triangles and of its pieces. The second is 0 if it has none.
        pub root: u32,
        pub piece_root: u32,
        /// The object at the leaf of this number, in the tree over them all.
        pub listed: u32,
        /// Whether the raster has drawn it.
        pub is_drawn: u32,
        pub first_material: u32,
        pub last_material: u32,
        pub has_frost: u32,
        pub has_map: u32,
        pub first_frost_word: u32,
        /// The width of a texel of its frost map, in its local units.
        pub frost_texel: f32,
        /// Its part of the choices from 0 to 1 of a glowing triangle, and what that makes of its triangles' densities.
        pub lamp_span: Vec2,
        pub lamp_density: f32,
        pub first_lamp: u32,
        pub lamp_count: u32,
    }
}

pub(super) const TABLE: wgpu::BindingType = wgpu::BindingType::StorageTexture {
    access: wgpu::StorageTextureAccess::ReadOnly,
    format: FORMAT,
    view_dimension: wgpu::TextureViewDimension::D2,
};
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba32Uint;

pub(super) fn numbers(numbers: impl Into<[f32; 4]>) -> Texel {
    numbers.into().map(f32::to_bits)
}

pub(super) fn vector_and(vector: Vec3, word: u32) -> Texel {
    [vector.x.to_bits(), vector.y.to_bits(), vector.z.to_bits(), word]
}

pub(super) fn upload(gpu: &Gpu, label: &str, mut texels: Vec<Texel>) -> wgpu::TextureView {
    let rows = texels.len().div_ceil(TABLE_WIDTH as usize).max(1);
    texels.resize(rows * TABLE_WIDTH as usize, Texel::default());
    let size = UVec3::new(TABLE_WIDTH, rows as u32, 1);
    gpu.filled_for(wgpu::TextureUsages::STORAGE_BINDING, label, size, 1, FORMAT, bytemuck::cast_slice(&texels))
}

/// Writes over the first rows of a table.
pub(super) fn write_rows(gpu: &Gpu, table: &wgpu::TextureView, mut texels: Vec<Texel>) {
    texels.resize(texels.len().next_multiple_of(TABLE_WIDTH as usize), Texel::default());
    let size =
        wgpu::Extent3d { width: TABLE_WIDTH, height: texels.len() as u32 / TABLE_WIDTH, depth_or_array_layers: 1 };
    let layout = wgpu::TexelCopyBufferLayout {
        bytes_per_row: Some(TABLE_WIDTH * size_of::<Texel>() as u32),
        ..Default::default()
    };
    gpu.queue.write_texture(table.texture().as_image_copy(), bytemuck::cast_slice(&texels), layout, size);
}
