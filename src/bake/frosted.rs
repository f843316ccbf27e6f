//! A bake as one GLB: the model, with the ice mixed into its materials' textures.

use super::atlas::Sheet;
use super::host::{Host, Paint};
use super::ice::SMALL;
use super::maps::png;
use super::raster::Patch;
use super::texel::{Texel, byte};
use super::{Baker, Maps};
use crate::base::colour::to_srgb;

use crate::export::{Glb, Kept, Model};
use crate::mesh::host::{Image, Map, Material, Slot, Wrap};

use crate::scene::ice::{BUMP_HIDING, DEW_WHITENESS, FAINTEST_SURFACE, ICE_ROUGHNESS, LEAST_RISE};
use crate::scene::look::Style;
use crate::{Error, ExportOptions, Progress, Result};
use glam::{FloatExt, Vec3};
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

/// What it is for, whether it is needed, and its channels.
type Texture = (Slot, bool, ColorType, fn(&Mixed) -> &[u8]);

fn srgb(light: Vec3) -> [u8; 3] {
    static BYTES: LazyLock<Vec<u8>> =
        LazyLock::new(|| (0..=u16::MAX).map(|step| byte(to_srgb(f64::from(step) / 65_535.0) as f32)).collect());
    light.to_array().map(|channel| BYTES[usize::from((channel * 65_535.0 + 0.5) as u16)])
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
        let sample = |[x, y]: [usize; 2], patch: &Patch, weights: Vec3, _: &mut ()| {
            let [a, b, c] = surface.file_normals(patch.triangle as usize);
            let normal = (a * weights.x + b * weights.y + c * weights.z).normalize_or(a);
            self.mix(
                host.paint(patch.triangle, weights, normal),
                &maps.texels[y * self.size.x + x],
                patch.tangents(normal),
                normal,
                brightest,
            )
        };
        let texels = self.layout(sheet).fill(Mixed::default(), progress, sample)?.padded(self.size);
        let textures: [Texture; 5] = [
            (Slot::Colour, true, ColorType::Rgba, |mixed| &mixed.colour),
            (Slot::Finish, true, ColorType::Rgb, |mixed| &mixed.finish),
            (Slot::Normal, true, ColorType::Rgb, |mixed| &mixed.normal),
            (Slot::Emission, brightest > 0.0, ColorType::Rgb, |mixed| &mixed.emission),
            (Slot::Transmission, own.iter().any(|own| own.transmission > 0.0), ColorType::Grayscale, |mixed| {
                &mixed.transmission
            }),
        ];
        let encode = |(slot, _, colour, part): Texture| {
            let mut bytes = Vec::with_capacity(texels.len() * colour.samples());
            for texel in &texels {
                bytes.extend_from_slice(part(texel));
            }
            let file =
                png(&bytes, self.size, colour, BitDepth::Eight).map_err(|cause| Error::invalid(cause.to_string()))?;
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
    fn mix(&self, paint: Paint, texel: &Texel, tangents: [Vec3; 2], normal: Vec3, brightest: f32) -> Mixed {
        let [mask, haze, thickness] = [texel.mask, texel.haze, texel.thickness].map(|byte| f32::from(byte) / 255.0);
        let thickness = if self.look.style == Style::Ice { thickness } else { LINE_THICKNESS };
        let cover = mask + haze * (1.0 - mask);
        let white = mask * thickness + DEW_WHITENESS * haze * (1.0 - mask);
        let own = Vec3::new(paint.normal.dot(tangents[0]), paint.normal.dot(tangents[1]), paint.normal.dot(normal));
        let ice = Vec3::from(texel.normal().map(f32::from)) / 127.5 - 1.0;
        let lean = (own.truncate() / own.z.max(LEAST_RISE)) * (1.0 - BUMP_HIDING * mask)
            + ice.truncate() / ice.z.max(LEAST_RISE);
        let [red, green, blue] = srgb(paint.colour.lerp(self.ice_colour(), white));
        let opacity = if paint.opacity < FAINTEST_SURFACE { paint.opacity } else { paint.opacity.lerp(1.0, white) };
        let roughness = paint.roughness.lerp(ICE_ROUGHNESS.x.lerp(ICE_ROUGHNESS.y, white / cover.max(SMALL)), cover);
        Mixed {
            colour: [red, green, blue, byte(opacity)],
            finish: [
                paint.occlusion.lerp(1.0, OCCLUSION_HIDING * white),
                roughness,
                paint.metallic * (1.0 - white).powi(2),
            ]
            .map(byte),
            normal: (lean.extend(1.0).normalize() * 0.5 + 0.5).to_array().map(byte),
            emission: srgb(paint.emission * (1.0 - white) / brightest.max(1e-6)),
            transmission: [byte(paint.transmission * (1.0 - white))],
        }
    }
}
