//! The model's own material at points of its surface. It follows `raster/ice/host.wgsl`.

use super::ice::ramps;
use crate::base::colour::to_linear;
use crate::base::lanes::{LANES, Vec3x8, mix};
use crate::base::simd::{F32x8, Vector};
use crate::mesh::Surface;
use crate::mesh::host::{Image, Map, Material, Pixels, Slot};
use crate::scene::ice::{GREY_BUMP, LEAST_BUMP_RISE, METAL_SPECULARS};
use fearless_simd::prelude::*;
use glam::{Vec2, Vec3, Vec4};
use rayon::prelude::*;
use std::collections::HashMap;
use std::sync::Arc;

/// Colours are linear.
pub(super) struct Paint {
    pub colour: Vec3x8,
    pub opacity: F32x8,
    pub metallic: F32x8,
    pub roughness: F32x8,
    pub occlusion: F32x8,
    pub transmission: F32x8,
    pub emission: Vec3x8,
    /// With its normal map.
    pub normal: Vec3x8,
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

    pub fn face(&self, triangle: u32) -> Face<'_> {
        let material = &self.materials[self.surface.material_of(triangle)];
        let texture = |slot: usize| {
            let map = material.maps[slot].as_ref()?;
            Some(Texture {
                map,
                picture: self.pictures.get(&key_of(&map.image))?,
                uvs: self.surface.map_uvs(map, triangle),
            })
        };
        let colours = self.surface.colours.get(triangle as usize).filter(|_| material.takes_corner_colours);
        Face {
            material,
            corners: self.surface.corners(triangle),
            tints: colours.map(|corners| corners.map(crate::export::corner_tint)),
            textures: std::array::from_fn(texture),
            linear: &self.linear,
        }
    }
}

struct Texture<'a> {
    map: &'a Map,
    picture: &'a Pixels,
    uvs: [Vec2; 3],
}

impl Texture<'_> {
    /// `value` is of a byte of red, green or blue.
    fn read(&self, weights: Vec3, value: impl Fn(u8) -> f32) -> Vec4 {
        let Self { map, picture, uvs: [a, b, c] } = *self;
        let size = Vec2::new(picture.width() as f32, picture.height() as f32);
        let place =
            ((a * weights.x + b * weights.y + c * weights.z) * size - 0.5).clamp(Vec2::splat(-1e9), Vec2::splat(1e9));
        let first = place.floor();
        let share = if map.is_blocky { (place - first).round() } else { place - first };
        let [left, right] = [0, 1].map(|step| map.wrap[0].texel(first.x as i64 + step, picture.width()));
        let [top, bottom] = [0, 1].map(|step| map.wrap[1].texel(first.y as i64 + step, picture.height()));
        let texel = |x: u32, y: u32| {
            let [red, green, blue, alpha] = picture.get_pixel(x, y).0;
            Vec4::new(value(red), value(green), value(blue), f32::from(alpha) / 255.0)
        };
        let row = |y: u32| texel(left, y).lerp(texel(right, y), share.x);
        row(top).lerp(row(bottom), share.y)
    }
}

/// One triangle's material.
pub(super) struct Face<'a> {
    material: &'a Material,
    corners: [Vec3; 3],
    tints: Option<[Vec3; 3]>,
    /// By slot.
    textures: [Option<Texture<'a>>; Slot::COUNT],
    linear: &'a [f32; 256],
}

impl Face<'_> {
    /// A texture's colours and alphas. Without one, all are 1.
    #[inline(always)]
    fn read(&self, slot: Slot, weights: Vec3x8) -> (Vec3x8, F32x8) {
        let Some(texture) = &self.textures[slot as usize] else { return (1.0.into(), F32x8::of(1.0)) };
        let is_colour =
            matches!(slot, Slot::Colour | Slot::Emission) || (slot == Slot::Finish && self.material.specular.is_some());
        let value = |byte: u8| if is_colour { self.linear[usize::from(byte)] } else { f32::from(byte) / 255.0 };
        let texels: [Vec4; LANES] = std::array::from_fn(|lane| texture.read(weights.lane(lane), value));
        (Vec3x8::from_fn(|lane| texels[lane].truncate()), F32x8::of(texels.map(|texel| texel.w)))
    }

    fn bumped(&self, texture: &Texture, weights: Vec3, normal: Vec3) -> Vec3 {
        let texel = texture.read(weights, |byte| f32::from(byte) / 255.0).truncate() * 2.0 - 1.0;
        // An OBJ's bump map may be a grey picture of heights, which is left out.
        if (texel.x - texel.y).abs() + (texel.y - texel.z).abs() <= GREY_BUMP {
            return normal;
        }
        let (tangent, handedness) = crate::export::tangent_of(self.corners, texture.uvs, normal);
        let lean = tangent * texel.x + normal.cross(tangent) * handedness * texel.y;
        (lean * self.material.normal_scale + normal * texel.z.max(LEAST_BUMP_RISE)).normalize_or(normal)
    }

    pub fn paint(&self, weights: Vec3x8, normal: Vec3x8) -> Paint {
        let material = self.material;
        let grey = |slot: Slot| self.read(slot, weights).0.x;
        let tint = self.tints.map_or(1.0.into(), |tints| weights.blend(tints));
        let ((colour, alpha), (finish, gloss)) = (self.read(Slot::Colour, weights), self.read(Slot::Finish, weights));
        let (mask, mask_alpha) = self.read(Slot::Opacity, weights);
        let bumped = |texture| Vec3x8::from_fn(|lane| self.bumped(texture, weights.lane(lane), normal.lane(lane)));
        let mut paint = Paint {
            colour: colour * material.colour * tint,
            opacity: material.opacity * alpha * mask_alpha.simd_lt(1.0).select(mask_alpha, mask.x),
            metallic: material.metallic * finish.z * grey(Slot::Metallic),
            roughness: material.roughness * finish.y * grey(Slot::Roughness),
            occlusion: mix(1.0, grey(Slot::Occlusion), F32x8::of(material.occlusion_strength)),
            transmission: material.transmission * grey(Slot::Transmission),
            emission: self.read(Slot::Emission, weights).0 * material.emission,
            normal: self.textures[Slot::Normal as usize].as_ref().map_or(normal, bumped),
        };
        // A bright specular colour can only be a metal's.
        if let Some(specular) = material.specular.map(|specular| finish * specular) {
            paint.metallic = ramps(METAL_SPECULARS, specular.x.max(specular.y).max(specular.z));
            paint.colour = paint.colour + specular * paint.metallic;
            paint.roughness = 1.0 - (1.0 - material.roughness) * gloss;
        }
        paint
    }
}
