//! The veils of all the objects in one texture, and the layers of their deposits in another, since a ray may meet any of them.

use crate::frost::Veil;
use crate::render::Gpu;
use crate::render::deposits::LAYERS_WIDTH;
use glam::{UVec3, Vec3};
use half::f16;
use std::sync::Arc;
use wgpu::{TextureFormat, TextureView};

/// Every adapter allows a volume of this side.
const LONGEST_SIDE: u32 = 2048;

/// Whole rows of the layers' texture.
pub(super) type Table = Vec<[u32; 4]>;

/// What one object has in the atlas.
#[derive(Clone, Default)]
pub(super) struct Entry {
    pub veil: Option<Arc<Veil>>,
    pub layers: Option<Arc<Table>>,
}

/// Where that is. What an object lacks is at the start of the texture, which is blank.
#[derive(Clone, Copy, Default)]
pub(super) struct Slot {
    pub veil_corner: UVec3,
    pub first_layer_row: u32,
}

pub(super) struct Atlas {
    /// By object.
    entries: Vec<Entry>,
    pub slots: Vec<Slot>,
    pub veils: TextureView,
    pub layers: TextureView,
}

impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        let addresses = |entry: &Self| (entry.veil.as_ref().map(Arc::as_ptr), entry.layers.as_ref().map(Arc::as_ptr));
        addresses(self) == addresses(other)
    }
}

/// They are stacked along Z, and the stacks stand side by side along Y.
fn veils(gpu: &Gpu, entries: &[Entry], slots: &mut [Slot]) -> TextureView {
    let (mut corner, mut size) = (UVec3::Z, UVec3::new(1, 1, 2));
    let mut placed = Vec::new();
    for (veil, slot) in entries.iter().zip(slots).filter_map(|(entry, slot)| Some((entry.veil.as_ref()?, slot))) {
        if corner.z + veil.size.z > LONGEST_SIDE {
            corner = UVec3::new(0, size.y, 0);
        }
        if corner.y + veil.size.y <= LONGEST_SIDE {
            slot.veil_corner = corner;
            placed.push((veil, corner));
            size = size.max(corner + veil.size);
            corner.z += veil.size.z;
        }
    }
    let mut texels = vec![[f16::ZERO; 4]; size.element_product() as usize];
    for (veil, corner) in placed {
        for (row, cells) in (0..).zip(veil.cells.chunks(veil.size.x as usize)) {
            let first = ((corner.z + row / veil.size.y) * size.y + corner.y + row % veil.size.y) * size.x;
            for (texel, &cell) in texels[first as usize..].iter_mut().zip(cells) {
                *texel = Vec3::from(cell).extend(0.0).to_array().map(f16::from_f32);
            }
        }
    }
    gpu.filled_texture("veils", size, 1, TextureFormat::Rgba16Float, bytemuck::cast_slice(&texels))
}

fn layers(gpu: &Gpu, entries: &[Entry], slots: &mut [Slot]) -> TextureView {
    let mut texels: Table = vec![[0; 4]; LAYERS_WIDTH as usize];
    let rows = |texels: &Table| texels.len() as u32 / LAYERS_WIDTH;
    for (table, slot) in entries.iter().zip(slots).filter_map(|(entry, slot)| Some((entry.layers.as_ref()?, slot))) {
        if rows(&texels) + rows(table) <= gpu.largest_texture() {
            slot.first_layer_row = rows(&texels);
            texels.extend_from_slice(table);
        }
    }
    let size = UVec3::new(LAYERS_WIDTH, rows(&texels), 1);
    gpu.filled_texture("deposits' layers", size, 1, TextureFormat::Rgba32Uint, bytemuck::cast_slice(&texels))
}

impl Atlas {
    pub fn new(gpu: &Gpu, entries: Vec<Entry>) -> Self {
        let mut slots = vec![Slot::default(); entries.len()];
        Self { veils: veils(gpu, &entries, &mut slots), layers: layers(gpu, &entries, &mut slots), slots, entries }
    }

    pub fn follow(&mut self, gpu: &Gpu, entries: Vec<Entry>) {
        if self.entries != entries {
            *self = Self::new(gpu, entries);
        }
    }
}
