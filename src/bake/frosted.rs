//! A bake as one GLB: the model, with the ice mixed into its materials' textures.

use super::atlas::Sheet;
use super::host::{Host, Paint};
use super::ice::SMALL;
use super::maps::{bytes_of, write_png};
use super::raster::{Patch, Place, RUN};
use super::texel::{Texel, byte, bytes, whole};
use super::{Baker, Maps};
use crate::base::colour::to_srgb;
use crate::base::lanes::{LANES, Vec3x8, mix};
use crate::base::simd::{F32x8, Vector};
use crate::export::{Glb, Kept, Model};
use crate::mesh::host::{Image, Map, Material, Slot, Wrap};
use crate::scene::ice::{BUMP_HIDING, DEW_WHITENESS, FAINTEST_SURFACE, ICE_ROUGHNESS, LEAST_RISE};
use crate::scene::look::Style;
use crate::{Error, ExportOptions, Progress, Result};
use fearless_simd::prelude::*;
use glam::{U8Vec3, Vec3};
use png::{BitDepth, ColorType};
use rayon::prelude::*;
use std::sync::{Arc, LazyLock};

/// How white a line is.
const LINE_THICKNESS: f32 = 0.9;
/// The share of the model's occlusion that white ice hides.
const OCCLUSION_HIDING: f32 = 0.3;

/// One texel of each texture.
#[derive(Clone, Copy, Default)]
struct Mixed {
    colour: [u8; 4],
    /// Occlusion, roughness and metalness.
    finish: [u8; 3],
    normal: [u8; 3],
    emission: [u8; 3],
    transmission: [u8; 1],
}

/// What it is for, whether it is needed, its channels, and their bytes.
type Texture = (Slot, bool, ColorType, fn(&[Mixed]) -> Vec<u8>);

#[inline]
fn srgb(light: Vec3x8) -> [[u8; 3]; LANES] {
    static BYTES: LazyLock<Vec<u8>> =
        LazyLock::new(|| (0..=u16::MAX).map(|step| byte(to_srgb(f64::from(step) / 65_535.0) as f32)).collect());
    let steps = |channel: F32x8| whole(channel * 65_535.0 + 0.5, u16::MAX);
    let (red, green, blue, table) = (steps(light.x), steps(light.y), steps(light.z), &BYTES[..]);
    std::array::from_fn(|lane| [table[red[lane] as usize], table[green[lane] as usize], table[blue[lane] as usize]])
}

impl Baker<'_> {
    pub(super) fn add_frosted(
        &self,
        file: &mut Glb,
        options: &ExportOptions,
        progress: &Progress,
    ) -> Result<Vec<String>> {
        let mesh = self.frost.mesh();
        let bare = self.look.materials(mesh);
        let mut frosted = bare.clone();
        let mut warnings = Vec::new();
        for sheet in &self.atlas.sheets {
            let maps = self.maps(sheet, progress)?;
            warnings.extend(sheet.named(&maps.warnings[sheet.warnings.len()..]));

            let shared = self.mixed_material(sheet, &maps, &mut warnings, progress)?;
            for (frosted, bare) in frosted.iter_mut().zip(&bare).filter(|(_, bare)| sheet.holds(bare)) {
                let Material { maps, colour, takes_corner_colours, opacity, metallic, roughness, emission, .. } =
                    shared.clone();
                *frosted = Material {
                    maps,
                    colour,
                    takes_corner_colours,
                    opacity,
                    metallic,
                    roughness,
                    emission,
                    transmission: f32::from(bare.transmission > 0.0),
                    specular: None,
                    normal_scale: 1.0,
                    occlusion_strength: 1.0,
                    ..bare.clone()
                };
            }
        }
        if !self.frost.needles().is_empty() {
            warnings.push("textures cannot hold needles; `grow -o FILE.glb` writes them as geometry".into());
        }
        let can_move = mesh.rig().moves_any(&mesh.surface().host.rig_vertices);
        if can_move && self.frost.pieces().any(|(_, piece)| Kept::BesideMaps.holds(self.frost, &piece)) {
            warnings.push("crystals and icicles would not follow the model's clips, so they are left out; a bake to a folder has them".into());
        }
        let uvs = self.atlas.placed();
        let is_bare: Vec<bool> =
            (0..mesh.info().triangles as u32).map(|triangle| self.frost.leaves_out(triangle)).collect();
        let both = [frosted, bare].concat();
        let model = Model::new(options, mesh, &both, &uvs).frosted_but_for(&is_bare);
        model.with_deposits_of((!can_move).then_some(self.frost)).add_to(file, &mut warnings);
        Ok(warnings)
    }

    /// A material whose textures are the model's own with the ice mixed in, in the baked UVs.
    pub(super) fn mixed_material(
        &self,
        sheet: &Sheet,
        maps: &Maps,
        warnings: &mut Vec<String>,
        progress: &Progress,
    ) -> Result<Material> {
        progress.begin("Painting")?;
        let (surface, bare) = (self.frost.mesh().surface(), self.look.materials(self.frost.mesh()));
        let host = Host::new(surface, &bare, &sheet.triangles, self.size.max_element(), warnings);
        let own: Vec<&Material> = bare.iter().filter(|material| sheet.holds(material)).collect();
        let brightest = own.iter().map(|material| material.emission.max_element()).fold(0.0, f32::max);
        let sample = |patch: &Patch, places: &[Place], mixed: &mut [Mixed], _: &mut ()| {
            let (face, normals) = (host.face(patch.triangle), surface.file_normals(patch.triangle as usize));
            for (places, mixed) in places.chunks(LANES).zip(mixed.chunks_mut(LANES)) {
                let weights = Place::weights_of(places);
                let normal = weights.blend(normals).normalize_or(normals[0]);
                let texels = std::array::from_fn(|lane| {
                    let [x, y] = places[lane.min(places.len() - 1)].at;
                    &maps.texels[y * self.size.x + x]
                });
                let all = self.mix(&face.paint(weights, normal), texels, patch.all_tangents(normal), normal, brightest);
                mixed.copy_from_slice(&all[..places.len()]);
            }
        };
        let texels = self.layout(sheet).fill::<RUN, _, _>(Mixed::default(), progress, sample)?.padded(self.size);
        let textures: [Texture; 5] = [
            (Slot::Colour, true, ColorType::Rgba, |all| bytes_of(all, |mixed| mixed.colour)),
            (Slot::Finish, true, ColorType::Rgb, |all| bytes_of(all, |mixed| mixed.finish)),
            (Slot::Normal, true, ColorType::Rgb, |all| bytes_of(all, |mixed| mixed.normal)),
            (Slot::Emission, brightest > 0.0, ColorType::Rgb, |all| bytes_of(all, |mixed| mixed.emission)),
            (Slot::Transmission, own.iter().any(|own| own.transmission > 0.0), ColorType::Grayscale, |all| {
                bytes_of(all, |mixed| mixed.transmission)
            }),
        ];
        let encode = |(slot, _, colour, part): Texture| {
            let mut file = Vec::new();
            write_png(&mut file, &texels, self.size, (colour, BitDepth::Eight), part)
                .map_err(|cause| Error::invalid(cause.to_string()))?;
            Ok((slot, Arc::new(Image::from_bytes("ice".into(), file).map_err(Error::invalid)?)))
        };
        let mut material = Material {
            takes_corner_colours: false,
            metallic: 1.0,
            roughness: 1.0,
            emission: Vec3::splat(brightest),
            ..Material::default()
        };
        let wrap = [if surface.is_tile { Wrap::Repeat } else { Wrap::Clamp }; 2];
        for (slot, image) in
            textures.into_par_iter().filter(|texture| texture.1).map(encode).collect::<Result<Vec<_>>>()?
        {
            material.maps[slot as usize] = Some(Map { wrap, ..Map::plain(image) });
        }
        material.maps[Slot::Occlusion as usize] = material.maps[Slot::Finish as usize].clone();
        Ok(material)
    }

    /// The reveal shaders mix in the same way.
    fn mix(
        &self,
        paint: &Paint,
        texels: [&Texel; LANES],
        tangents: [Vec3x8; 2],
        normal: Vec3x8,
        brightest: f32,
    ) -> [Mixed; LANES] {
        let shares = |bytes: fn(&Texel) -> [u8; 3]| {
            Vec3x8::from_fn(|lane| U8Vec3::from(bytes(texels[lane])).as_vec3()) * (1.0 / 255.0)
        };
        let Vec3x8 { x: mask, y: haze, z: thickness } = shares(|texel| [texel.mask, texel.haze, texel.thickness]);
        let thickness = if self.look.style == Style::Ice { thickness } else { F32x8::of(LINE_THICKNESS) };
        let cover = mask + haze * (1.0 - mask);
        let white = mask * thickness + DEW_WHITENESS * haze * (1.0 - mask);
        let own =
            Vec3x8 { x: paint.normal.dot(tangents[0]), y: paint.normal.dot(tangents[1]), z: paint.normal.dot(normal) };
        let ice = shares(Texel::normal) * 2.0 - 1.0;
        let lean = own * ((1.0 - BUMP_HIDING * mask) / own.z.max(LEAST_RISE)) + ice * (1.0 / ice.z.max(LEAST_RISE));
        let normal = Vec3x8 { z: F32x8::of(1.0), ..lean }.normalize_or(Vec3::Z) * 0.5 + 0.5;
        let opacity = paint.opacity.simd_lt(FAINTEST_SURFACE).select(paint.opacity, mix(paint.opacity, 1.0, white));
        let roughness = mix(paint.roughness, mix(ICE_ROUGHNESS.x, ICE_ROUGHNESS.y, white / cover.max(SMALL)), cover);
        let occlusion = mix(paint.occlusion, 1.0, OCCLUSION_HIDING * white);
        let clear = 1.0 - white;

        let colour = srgb(paint.colour.lerp(self.ice_colour().into(), white));
        let emission = srgb(paint.emission * (clear / brightest.max(1e-6)));
        let finish = [bytes(occlusion), bytes(roughness), bytes(paint.metallic * clear * clear)];
        let normal = [bytes(normal.x), bytes(normal.y), bytes(normal.z)];
        let (opacity, transmission) = (bytes(opacity), bytes(paint.transmission * clear));
        std::array::from_fn(|lane| {
            let [red, green, blue] = colour[lane];
            Mixed {
                colour: [red, green, blue, opacity[lane] as u8],
                finish: [finish[0][lane] as u8, finish[1][lane] as u8, finish[2][lane] as u8],
                normal: [normal[0][lane] as u8, normal[1][lane] as u8, normal[2][lane] as u8],
                emission: emission[lane],
                transmission: [transmission[lane] as u8],
            }
        })
    }
}
