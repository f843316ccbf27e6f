//! The triangles that give off light, as `sample_lamp` in `trace/lights.wgsl` draws them: each as often as its power says.

use super::tables::{LAMP_TEXELS, Texel, vector_and};
use crate::base::colour::to_linear;
use crate::mesh::host::{Map, Pixels, Slot};
use crate::mesh::{Figure, Surface};
use crate::render::model::uv_sets;
use glam::{Vec2, Vec3};
use rayon::prelude::*;

/// The side that an emissive map is shrunk to, and how many points of it are read along each edge of a triangle.
const MAP_SIDE: u32 = 128;
const POINTS_AN_EDGE: u32 = 4;
/// Those points may all miss what is lit, so a triangle counts as at least this share of its map's mean.
const LEAST_SHARE: f32 = 0.05;
/// The brightest are kept. The light of any others is found by paths alone.
pub(super) const MOST_LAMPS: usize = 1 << 18;

struct Lamp {
    triangle: u32,
    /// In the table of triangles.
    place: u32,
    corners: [Vec3; 3],
    material: u32,
    power: f32,
}

pub(super) struct Lamps {
    lamps: Vec<Lamp>,
    /// By triangle, or empty: the chance for each unit of its area.
    densities: Vec<f32>,
    /// Of them all.
    pub power: f32,
}

/// A small copy of an emissive map.
struct Glow<'a> {
    map: &'a Map,
    pixels: Pixels,
    mean: f32,
}

fn brightest_channel(pixel: &image::Rgba<u8>) -> f32 {
    to_linear(pixel[0].max(pixel[1]).max(pixel[2]))
}

impl<'a> Glow<'a> {
    fn of(map: &'a Map) -> Option<Self> {
        let pixels = map.image.decode(MAP_SIDE).ok()?;
        let mean = pixels.pixels().map(brightest_channel).sum::<f32>() / pixels.pixels().len() as f32;
        Some(Self { map, pixels, mean })
    }

    fn over(&self, sets: [[Vec2; 3]; 2]) -> f32 {
        let [a, b, c] = sets[usize::from(self.map.uses_second_uvs)];
        let size = glam::UVec2::from(self.pixels.dimensions());
        let mut sum = 0.0;
        for point in 0..POINTS_AN_EDGE * POINTS_AN_EDGE {
            let square =
                (glam::uvec2(point % POINTS_AN_EDGE, point / POINTS_AN_EDGE).as_vec2() + 0.5) / POINTS_AN_EDGE as f32;
            let uv = a + ((b - a) * (1.0 - square.y) + (c - a) * square.y) * square.x.sqrt();
            let place = self.map.transform.transform_point2(Vec2::new(uv.x, 1.0 - uv.y)).fract_gl();
            let texel = (place * size.as_vec2()).as_uvec2().min(size - 1);
            sum += brightest_channel(&self.pixels[(texel.x, texel.y)]);
        }
        (sum / (POINTS_AN_EDGE * POINTS_AN_EDGE) as f32).max(LEAST_SHARE * self.mean)
    }
}

/// By triangle, about how much light it gives off. Empty if the model has no lamp.
pub(super) fn brightness(surface: &Surface) -> Vec<f32> {
    let materials = &surface.host.materials;
    if materials.iter().all(|material| material.emission == Vec3::ZERO) {
        return Vec::new();
    }
    let maps = materials.iter().map(|material| material.maps[Slot::Emission as usize].as_ref());
    let glows: Vec<_> = maps
        .zip(materials)
        .map(|(map, material)| map.filter(|_| material.emission != Vec3::ZERO).map(Glow::of))
        .collect();
    let of_triangle = |triangle: usize| {
        let number = surface.material_of(triangle as u32);
        let share = match glows.get(number) {
            Some(Some(Some(glow))) => glow.over(uv_sets(surface, triangle)),
            Some(None) => 1.0,
            // It has no material, or a map that cannot be read.
            _ => return 0.0,
        };
        share * materials[number].emission.max_element()
    };
    (0..surface.triangles.len()).into_par_iter().map(of_triangle).collect()
}

impl Lamps {
    pub fn new(figure: Figure, brightness: &[f32]) -> Self {
        let mut lamps = Vec::new();
        let bvh = figure.bvh();
        let leaves = if brightness.is_empty() { 0 } else { bvh.leaf_count() };
        for (place, lane) in (0..).zip((0..leaves).flat_map(|leaf| bvh.leaf(leaf))) {
            let Some((triangle, corners @ [a, b, c])) = lane else { continue };
            let power = 0.5 * (b - a).cross(c - a).length() * brightness[triangle as usize];
            if power > 0.0 {
                let material = figure.mesh.surface().material_of(triangle) as u32;
                lamps.push(Lamp { triangle, place, corners, material, power });
            }
        }
        if lamps.len() > MOST_LAMPS {
            lamps.sort_by(|a, b| b.power.total_cmp(&a.power));
            lamps.truncate(MOST_LAMPS);
        }
        let total: f64 = lamps.iter().map(|lamp| f64::from(lamp.power)).sum();
        let mut densities = vec![0.0; brightness.len()];
        for lamp in &mut lamps {
            densities[lamp.triangle as usize] = brightness[lamp.triangle as usize] / total as f32;
            lamp.power /= total as f32;
        }
        Self { lamps, densities, power: total as f32 }
    }

    pub fn count(&self) -> u32 {
        self.lamps.len() as u32
    }

    pub fn density(&self, triangle: u32) -> f32 {
        self.densities.get(triangle as usize).copied().unwrap_or(0.0)
    }

    /// `first_place` is that of their model in the table of triangles.
    pub fn texels(&self, first_place: u32) -> impl Iterator<Item = Texel> {
        let aliases = aliases(self.lamps.iter().map(|lamp| lamp.power * self.lamps.len() as f32).collect());
        self.lamps.iter().zip(aliases).flat_map(move |(lamp, (chance, other))| -> [Texel; LAMP_TEXELS as usize] {
            let [a, b, c] = lamp.corners;
            [
                [chance.to_bits(), other, 0, 0],
                vector_and(a, first_place + lamp.place),
                vector_and(b - a, self.density(lamp.triangle).to_bits()),
                vector_and(c - a, lamp.material),
            ]
        })
    }
}

/// Walker's alias table, built as Vose does. `weights` have a mean of 1. Each entry has the chance that it stands for itself,
/// and the one that it stands for otherwise.
fn aliases(mut weights: Vec<f32>) -> Vec<(f32, u32)> {
    let mut table: Vec<(f32, u32)> = (0..weights.len() as u32).map(|own| (1.0, own)).collect();
    let (mut light, mut heavy): (Vec<usize>, Vec<usize>) = (0..weights.len()).partition(|&index| weights[index] < 1.0);
    while let (Some(short), Some(&giver)) = (light.pop(), heavy.last()) {
        table[short] = (weights[short], giver as u32);
        weights[giver] -= 1.0 - weights[short];
        if weights[giver] < 1.0 {
            light.extend(heavy.pop());
        }
    }
    table
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Random;

    #[test]
    fn an_alias_table_draws_each_entry_as_often_as_its_weight_says() {
        let mut random = Random::new(3, 0);
        let powers: Vec<f32> = (0..200).map(|_| random.unit().powi(6)).collect();
        let mean = powers.iter().sum::<f32>() / 200.0;
        let mut drawn = [0.0; 200];
        for (own, (chance, other)) in aliases(powers.iter().map(|power| power / mean).collect()).into_iter().enumerate()
        {
            drawn[own] += chance;
            drawn[other as usize] += 1.0 - chance;
        }
        assert!(drawn.iter().zip(powers).all(|(drawn, power)| (drawn - power / mean).abs() < 1e-3));
    }
}
