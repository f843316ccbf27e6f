//! The table of materials that `trace/surface.wgsl` reads, and what they need of the shaders.

use super::maps::Maps;
use super::tables::*;
use crate::mesh::host::{Alpha, Material, Slot};

use crate::render::ice::materials::cutoff_of;
use crate::render::textures::Key;
use glam::Vec3;

/// A solid tints light half on the way in, and half on the way out.
const SOLID_TINT: f32 = 0.5;

/// Each has pipelines of its own.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Needs {
    /// A bit for each slot.
    pub maps: u32,
    pub has_lamps: bool,
    pub has_clearcoat: bool,
    pub has_thin_walls: bool,
    pub has_volumes: bool,
}

#[derive(Default)]
pub(super) struct MaterialTable {
    pub texels: Vec<Texel>,
    pub needs: Needs,
}

impl MaterialTable {
    /// `unit` is the length of one of the frame's units in the file's. A thin wall tints light by its colour to the power
    /// `wall_tint`. Returns the numbers of the first and the last.
    pub fn append(&mut self, materials: &[Material], maps: &Maps, unit: f32, wall_tint: f32) -> [u32; 2] {
        let Self { texels, needs } = self;
        let first = texels.len() as u32 / MATERIAL_TEXELS;
        for material in materials {
            let mut record = [Texel::default(); MATERIAL_TEXELS as usize];
            let mut emission = material.emission;
            for (slot, map) in material.maps.iter().enumerate() {
                let Some(map) = map else { continue };
                let key = Key::of(map, slot, material.specular.is_some());
                let Some(&layer) = maps.layers.get(&key).filter(|_| slot != Slot::Occlusion as usize) else {
                    // Without its texture, a factor of 1 would flood the model with light.
                    emission *= f32::from(slot != Slot::Emission as usize);
                    continue;
                };
                let cuts = matches!(material.alpha, Alpha::Mask(_))
                    && [Slot::Colour as usize, Slot::Opacity as usize].contains(&slot);
                let flags = [
                    (HAS_MAP, true),
                    (SECOND_UVS, map.uses_second_uvs),
                    (IS_COLOUR, key.is_colour),
                    (KEEPS_EDGES, cuts),
                ];
                let flags: u32 = flags.into_iter().map(|(flag, is_set)| flag * u32::from(is_set)).sum();
                let [u, v] = map.transform.translation.to_array().map(f32::to_bits);
                let at = PLACEMENT_TEXEL as usize + 2 * slot;
                record[at] = numbers(map.transform.matrix2.to_cols_array());
                record[at + 1] = [u, v, layer, flags | map.wrap[0] as u32 | ((map.wrap[1] as u32) << 2)];
                needs.maps |= 1 << slot;
            }
            let is_solid = material.is_solid && material.transmission > 0.0;
            let Material { metallic, roughness, transmission, normal_scale, index, .. } = *material;
            let specular = material.specular.map_or(glam::Vec4::ZERO, |colour| colour.extend(1.0));
            let blends = material.alpha == Alpha::Blend;
            for (texel, values) in [
                (0, material.colour.extend(material.opacity).to_array()),
                (EMISSION_TEXEL, emission.extend(0.0).to_array()),
                (FINISH_TEXEL, [metallic, roughness, transmission, normal_scale]),
                (SWITCHES_TEXEL, [material.takes_corner_colours.into(), blends.into(), cutoff_of(material), 0.0]),
                (SPECULAR_TEXEL, specular.to_array()),
                (SUBSTANCE_TEXEL, [index, is_solid.into(), material.clearcoat, material.clearcoat_roughness]),
                (
                    ABSORPTION_TEXEL,
                    (material.absorption * unit).extend(if is_solid { SOLID_TINT } else { wall_tint }).to_array(),
                ),
            ] {
                record[texel as usize] = numbers(values);
            }
            texels.extend(record);
            needs.has_lamps |= emission != Vec3::ZERO;
            needs.has_clearcoat |= material.clearcoat > 0.0;
            needs.has_volumes |= is_solid;
            needs.has_thin_walls |= material.alpha != Alpha::Opaque || (transmission > 0.0 && !is_solid);
        }
        [first, first + materials.len() as u32 - 1]
    }
}
