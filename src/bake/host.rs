//! The model's own material at one point of its surface. It follows `raster/ice/host.wgsl`.

use super::ice::ramp;
use crate::base::colour::to_linear;
use crate::mesh::Surface;
use crate::mesh::host::{Image, Map, Material, Pixels, Slot};
use crate::scene::ice::{GREY_BUMP, LEAST_BUMP_RISE, METAL_SPECULARS};
use glam::{FloatExt, Vec2, Vec3, Vec4};
use rayon::prelude::*;
use std::collections::HashMap;
use std::sync::Arc;

/// Colours are linear.
pub(super) struct Paint {
    pub colour: Vec3,
    pub opacity: f32,
    pub metallic: f32,
    pub roughness: f32,
    pub occlusion: f32,
    pub transmission: f32,
    pub emission: Vec3,
    /// With its normal map.
    pub normal: Vec3,
}

pub(super) struct Host<'a> {
    surface: &'a Surface,
    materials: &'a [Material],
    /// By the address of an image.
    pictures: HashMap<usize, Pixels>,
    linear: [f32; 256],
}

fn key_of(image: &Arc<Image>) -> usize {
    Arc::as_ptr(image).addr()
}

impl<'a> Host<'a> {
    /// Decodes the textures that these triangles use, at no more than `size`.
    pub fn new(
        surface: &'a Surface,
        materials: &'a [Material],
        triangles: &[u32],
        size: usize,
        warnings: &mut Vec<String>,
    ) -> Self {
        let mut is_used = vec![false; materials.len()];
        triangles.iter().for_each(|&triangle| is_used[surface.material_of(triangle)] = true);
        let used = materials.iter().zip(is_used).filter(|(_, is_used)| *is_used);
        let images: HashMap<usize, &Arc<Image>> = used
            .flat_map(|(material, _)| material.maps.iter().flatten())
            .map(|map| (key_of(&map.image), &map.image))
            .collect();
        // Many materials each get a small part of the maps, and need as little of their textures.
        let side = (size as f32 * (12.0 / images.len().max(12) as f32).sqrt()) as u32;
        let (large, small): (Vec<_>, Vec<_>) = images.into_iter().partition(|(_, image)| image.is_large());
        let mut decoded: Vec<_> = large.into_iter().map(|(key, image)| (key, image.decode(side))).collect();
        decoded.par_extend(small.into_par_iter().map(|(key, image)| (key, image.decode(side))));
        let mut pictures = HashMap::new();
        for (key, picture) in decoded {
            match picture {
                Ok(picture) => _ = pictures.insert(key, picture),
                Err(warning) => warnings.push(warning),
            }
        }
        Self { surface, materials, pictures, linear: std::array::from_fn(|byte| to_linear(byte as u8)) }
    }

    fn read(&self, map: Option<&Map>, is_colour: bool, triangle: u32, weights: Vec3) -> Option<Vec4> {
        let map = map?;
        let picture = self.pictures.get(&key_of(&map.image))?;
        let [a, b, c] = self.surface.map_uvs(map, triangle);
        let size = Vec2::new(picture.width() as f32, picture.height() as f32);
        let place =
            ((a * weights.x + b * weights.y + c * weights.z) * size - 0.5).clamp(Vec2::splat(-1e9), Vec2::splat(1e9));
        let share = if map.is_blocky { place.fract_gl().round() } else { place.fract_gl() };
        let texel = |right: i64, down: i64| {
            let x = map.wrap[0].texel(place.x.floor() as i64 + right, picture.width());
            let y = map.wrap[1].texel(place.y.floor() as i64 + down, picture.height());
            let [channels @ .., alpha] = picture.get_pixel(x, y).0;
            let value = |byte: u8| if is_colour { self.linear[usize::from(byte)] } else { f32::from(byte) / 255.0 };
            Vec3::from(channels.map(value)).extend(f32::from(alpha) / 255.0)
        };
        Some(texel(0, 0).lerp(texel(1, 0), share.x).lerp(texel(0, 1).lerp(texel(1, 1), share.x), share.y))
    }

    fn bumped(&self, material: &Material, triangle: u32, weights: Vec3, normal: Vec3) -> Option<Vec3> {
        let map = material.maps[Slot::Normal as usize].as_ref();
        let texel = self.read(map, false, triangle, weights)?.truncate() * 2.0 - 1.0;
        // An OBJ's bump map may be a grey picture of heights, which is left out.
        if (texel.x - texel.y).abs() + (texel.y - texel.z).abs() <= GREY_BUMP {
            return None;
        }
        let (tangent, handedness) =
            crate::export::tangent_of(self.surface.corners(triangle), self.surface.map_uvs(map?, triangle), normal);
        let lean = tangent * texel.x + normal.cross(tangent) * handedness * texel.y;
        (lean * material.normal_scale + normal * texel.z.max(LEAST_BUMP_RISE)).try_normalize()
    }

    pub fn paint(&self, triangle: u32, weights: Vec3, normal: Vec3) -> Paint {
        let material = &self.materials[self.surface.material_of(triangle)];
        let read = |slot: Slot| {
            let is_colour =
                matches!(slot, Slot::Colour | Slot::Emission) || (slot == Slot::Finish && material.specular.is_some());
            self.read(material.maps[slot as usize].as_ref(), is_colour, triangle, weights).unwrap_or(Vec4::ONE)
        };
        let mut tint = Vec3::ONE;
        if let Some(corners) = self.surface.colours.get(triangle as usize).filter(|_| material.takes_corner_colours) {
            let [a, b, c] = corners.map(crate::export::corner_tint);
            tint = a * weights.x + b * weights.y + c * weights.z;
        }
        let [colour, finish, mask] = [Slot::Colour, Slot::Finish, Slot::Opacity].map(read);
        let mut paint = Paint {
            colour: material.colour * colour.truncate() * tint,
            opacity: material.opacity * colour.w * if mask.w < 1.0 { mask.w } else { mask.x },
            metallic: material.metallic * finish.z * read(Slot::Metallic).x,
            roughness: material.roughness * finish.y * read(Slot::Roughness).x,
            occlusion: 1.0.lerp(read(Slot::Occlusion).x, material.occlusion_strength),
            transmission: material.transmission * read(Slot::Transmission).x,
            emission: material.emission * read(Slot::Emission).truncate(),
            normal: self.bumped(material, triangle, weights, normal).unwrap_or(normal),
        };
        // A bright specular colour can only be a metal's.
        if let Some(specular) = material.specular.map(|specular| specular * finish.truncate()) {
            paint.metallic = ramp(METAL_SPECULARS, specular.max_element());
            paint.colour += specular * paint.metallic;
            paint.roughness = 1.0 - (1.0 - material.roughness) * finish.w;
        }
        paint
    }
}
