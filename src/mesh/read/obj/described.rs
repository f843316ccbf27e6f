//! The numbers of one material in an MTL file, and what they mean together.

use crate::base::colour::to_srgb;
use crate::mesh::Colour;
use crate::mesh::host::{Alpha, Material, Slot};
use crate::mesh::read::colour;
use glam::Vec3;
use std::collections::HashMap;

const BRIGHTEST_LAMP: f32 = 1e6;
const HIGHEST_SHININESS: f32 = 1000.0;
const INDICES: std::ops::RangeInclusive<f32> = 1.01..=4.0;
/// The illumination models that are glass if they are dissolved, and those that are even if they are not.
const CLEAR: [f32; 4] = [4.0, 6.0, 7.0, 9.0];
const REFRACTING: [f32; 2] = [6.0, 7.0];
/// Those in which Blender keeps its metalness as `Ka`.
const REFLECTING: [f32; 2] = [3.0, 6.0];
const KEYWORDS: [&str; 14] = ["kd", "ka", "ke", "ns", "ni", "pr", "pm", "pc", "pcr", "d", "tr", "tf", "kt", "illum"];

#[derive(Default)]
pub(super) struct Described(HashMap<&'static str, [f64; 3]>);

impl Described {
    pub fn note(&mut self, keyword: &[u8], channels: [f64; 3]) {
        if let Some(keyword) = KEYWORDS.iter().find(|known| known.as_bytes() == keyword)
            && channels.iter().all(|channel| channel.is_finite())
        {
            self.0.insert(keyword, channels);
        }
    }

    fn number(&self, keyword: &str) -> Option<f32> {
        self.0.get(keyword).map(|channels| channels[0] as f32)
    }

    fn share(&self, keyword: &str) -> Option<f32> {
        self.number(keyword).map(|number| number.clamp(0.0, 1.0))
    }

    fn is_lit_as(&self, models: &[f32]) -> bool {
        self.number("illum").is_some_and(|model| models.contains(&model))
    }

    /// Blender writes linear light, and most others the colour as it is shown.
    pub fn colour(&self, is_blenders: bool) -> Colour {
        self.0.get("kd").map_or([0; 4], |&channels| colour(if is_blenders { channels.map(to_srgb) } else { channels }))
    }

    /// For a material that has its maps already.
    pub fn finish(&self, material: &mut Material, is_blenders: bool) {
        let has = |slot: Slot| material.maps[slot as usize].is_some();
        // Beside a map, a number scales it. Exporters leave a 0 there, or none.
        let scale = |keyword: &str| self.share(keyword).filter(|&share| share > 0.0).unwrap_or(1.0);
        let of_shininess =
            self.number("ns").map(|shininess| 1.0 - (shininess / HIGHEST_SHININESS).clamp(0.0, 1.0).sqrt());
        let of_ambience = self.share("ka").filter(|_| is_blenders && self.is_lit_as(&REFLECTING));
        material.roughness = if has(Slot::Roughness) {
            scale("pr")
        } else {
            self.share("pr").or(of_shininess).unwrap_or(material.roughness)
        };
        material.metallic =
            if has(Slot::Metallic) { scale("pm") } else { self.share("pm").or(of_ambience).unwrap_or(0.0) };
        let emission = self
            .0
            .get("ke")
            .map_or(Vec3::ZERO, |channels| channels.map(|channel| (channel as f32).clamp(0.0, BRIGHTEST_LAMP)).into());
        material.emission = if has(Slot::Emission) && emission == Vec3::ZERO { Vec3::ONE } else { emission };
        material.index = self.number("ni").filter(|index| INDICES.contains(index)).unwrap_or(material.index);
        material.clearcoat = self.share("pc").unwrap_or(0.0);
        material.clearcoat_roughness = self.share("pcr").unwrap_or(0.0);
        self.set_clearness(material, is_blenders);
    }

    fn set_clearness(&self, material: &mut Material, is_blenders: bool) {
        // Some exporters write `d 0` or `Tr 1` for opaque, and nothing is meant to be invisible.
        let opacities = [self.number("d"), self.number("tr").map(|clearness| 1.0 - clearness)];
        match opacities.into_iter().flatten().find(|&opacity| opacity > 0.0 && opacity < 1.0) {
            Some(opacity) if self.is_lit_as(&CLEAR) => material.transmission = 1.0 - opacity,
            Some(opacity) => (material.opacity, material.alpha) = (opacity, Alpha::Blend),
            None if opacities == [None; 2] && self.is_lit_as(&REFRACTING) => material.transmission = 1.0,
            None => {}
        }
        // Maya writes a `Tf` of 1 on what is solid.
        if let Some(transmission) = self.share("tf").or(self.share("kt")).filter(|&share| is_blenders && share > 0.0) {
            material.transmission = transmission;
        }
        material.cut_holes();
    }
}
