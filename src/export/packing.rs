//! Puts a material into the terms that glTF and USD's preview surface share: opacity in the colour's alpha, and roughness and
//! metalness in the green and blue of one picture.

use crate::base::colour::{to_linear, to_srgb};
use crate::base::easing::smoothstep;
use crate::mesh::host::{Image, Map, Material, Pixels, Slot};
use crate::scene::ice::{GREY_BUMP, METAL_SPECULARS};
use glam::{Affine2, UVec2, Vec2, Vec3, Vec4};
use rayon::prelude::*;
use std::collections::HashMap;
use std::sync::Arc;

/// In pixels: of a picture that is made here, and of one that is only looked over.
const LONGEST_SIDE: u32 = 8192;
const GLANCE: u32 = 64;

/// Remembers what it has made, so that materials share pictures as they did.
#[derive(Default)]
pub(super) struct Packer {
    packed: HashMap<String, Option<Map>>,
    are_grey: HashMap<*const Image, bool>,
    pub warnings: Vec<String>,
}

/// The base colour and the metalness. A bright specular colour can only be a metal's.
fn from_specular(diffuse: Vec3, specular: Vec3) -> (Vec3, f32) {
    let metallic = smoothstep(METAL_SPECULARS.x, METAL_SPECULARS.y, specular.max_element());
    ((diffuse + specular * metallic).min(Vec3::ONE), metallic)
}

fn light_of(texel: Vec4) -> Vec3 {
    texel.truncate().map(|share| to_linear((share * 255.0).round() as u8))
}

impl Packer {
    pub fn pack(&mut self, material: &Material) -> Material {
        let mut packed = material.clone();
        let map = |slot: Slot| material.maps[slot as usize].as_ref();
        if map(Slot::Normal).is_some_and(|map| self.is_grey(&map.image)) {
            packed.maps[Slot::Normal as usize] = None;
        }
        if let Some(specular) = packed.specular.take() {
            self.convert(&mut packed, specular);
        }
        if let Some(opacity) = packed.maps[Slot::Opacity as usize].take() {
            let sources = [packed.maps[Slot::Colour as usize].as_ref(), Some(&opacity)];
            let joined = self.combine("colour", sources, |[colour, opacity]| colour.with_w(colour.w * opacity.x));
            packed.maps[Slot::Colour as usize] = joined.or(packed.maps[Slot::Colour as usize].take());
        }
        let [roughness, metallic] = [Slot::Roughness, Slot::Metallic].map(|slot| packed.maps[slot as usize].take());
        if roughness.is_some() || metallic.is_some() {
            let sources = [packed.maps[Slot::Finish as usize].as_ref(), roughness.as_ref(), metallic.as_ref()];
            packed.maps[Slot::Finish as usize] = self.combine("finish", sources, |[both, rough, metal]| {
                Vec4::new(1.0, both.y * rough.x, both.z * metal.x, 1.0)
            });
        }
        packed
    }

    /// From specular and glossiness.
    fn convert(&mut self, material: &mut Material, specular: Vec3) {
        let (diffuse, glossiness) = (material.colour, 1.0 - material.roughness);
        let Some(glossy) = material.maps[Slot::Finish as usize].take() else {
            (material.colour, material.metallic) = from_specular(diffuse, specular);
            if material.metallic < 1.0 || material.maps[Slot::Colour as usize].is_none() {
                return;
            }
            let sources = [material.maps[Slot::Colour as usize].as_ref()];
            material.maps[Slot::Colour as usize] =
                self.combine("alpha", sources, |[colour]| Vec3::ONE.extend(colour.w));
            return;
        };
        let converted =
            |[colour, finish]: [Vec4; 2]| from_specular(diffuse * light_of(colour), specular * light_of(finish));
        let own = material.maps[Slot::Colour as usize].take();
        let (sources, factors) = ([own.as_ref(), Some(&glossy)], format!("{diffuse} {specular} {glossiness}"));
        material.maps[Slot::Colour as usize] = self.combine(&format!("colour {factors}"), sources, |texels| {
            converted(texels).0.map(|light| to_srgb(light.into()) as f32).extend(texels[0].w)
        });
        material.maps[Slot::Finish as usize] = self.combine(&format!("finish {factors}"), sources, |texels| {
            Vec4::new(1.0, 1.0 - glossiness * texels[1].w, converted(texels).1, 1.0)
        });
        (material.colour, material.metallic, material.roughness) = (Vec3::ONE, 1.0, 1.0);
    }

    /// An OBJ's bump map may be a picture of heights, which no viewer would take for that.
    fn is_grey(&mut self, image: &Arc<Image>) -> bool {
        let is_grey = |pixel: &image::Rgba<u8>| {
            f32::from(pixel[0].abs_diff(pixel[1])) + f32::from(pixel[1].abs_diff(pixel[2])) <= GREY_BUMP * 127.5
        };
        *self
            .are_grey
            .entry(Arc::as_ptr(image))
            .or_insert_with(|| image.decode(GLANCE).is_ok_and(|pixels| pixels.pixels().all(is_grey)))
    }

    /// One map from several, laid out as the first that there is. One that is not there is white. `recipe` names what `mix` does.
    fn combine<const N: usize>(
        &mut self,
        recipe: &str,
        sources: [Option<&Map>; N],
        mix: impl Fn([Vec4; N]) -> Vec4 + Sync,
    ) -> Option<Map> {
        let key = format!("{recipe} {:?}", sources.map(|map| map.map(|map| (Arc::as_ptr(&map.image), map))));
        let make = || {
            let decode =
                |map: Option<&Map>| map?.image.decode(LONGEST_SIDE).map_err(|warning| self.warnings.push(warning)).ok();
            let pictures = sources.map(decode);
            let size = pictures.iter().flatten().map(|picture| UVec2::from(picture.dimensions())).reduce(UVec2::max)?;
            let first = sources.into_iter().flatten().next()?;
            let from_first = sources.map(|map| {
                map.map(|map| map.transform * first.transform.inverse()).filter(Affine2::is_finite).unwrap_or_default()
            });
            let texel = |source: usize, uv: Vec2| {
                let (Some(map), Some(picture)) = (sources[source], &pictures[source]) else { return Vec4::ONE };
                let place = from_first[source].transform_point2(uv);
                let at =
                    |axis: usize, count: u32| map.wrap[axis].texel((place[axis] * count as f32).floor() as i64, count);
                Vec4::from(picture[(at(0, picture.width()), at(1, picture.height()))].0.map(f32::from)) / 255.0
            };
            let mut pixels = Pixels::new(size.x, size.y);
            pixels.as_chunks_mut::<4>().0.par_iter_mut().enumerate().for_each(|(index, pixel)| {
                let uv = (UVec2::new(index as u32 % size.x, index as u32 / size.x).as_vec2() + 0.5) / size.as_vec2();
                *pixel = mix(std::array::from_fn(|source| texel(source, uv)))
                    .to_array()
                    .map(|share| (share * 255.0).round() as u8);
            });
            let image =
                Image::from_pixels(recipe.into(), &pixels).map_err(|warning| self.warnings.push(warning)).ok()?;
            Some(Map { image: image.into(), ..first.clone() })
        };
        self.packed.entry(key).or_insert_with(make).clone()
    }
}
