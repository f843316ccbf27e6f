//! What the tracer needs of a sky: where to draw its samples, and the light that it gives a matt surface.

use super::tables::{MATT_ROWS, SKY_CELLS};
use crate::render::Gpu;
use crate::render::ice::world::upload;
use crate::scene::sky::Panorama;
use glam::{UVec2, Vec2, Vec3};
use rayon::prelude::*;
use std::f32::consts::{PI, TAU};
use wgpu::{TextureFormat, TextureView};

/// This share of the mean brightness is taken off each cell's. Paths find so dim a sky by themselves, so its samples are
/// better spent elsewhere (Karlík and others, 2019).
const LEFT_TO_PATHS: f32 = 0.7;
/// How many lamps stand for the sky around its horizon.
const SUMMED_WIDTH: u32 = 128;

pub(super) struct SkyTables {
    pub cells: TextureView,
    pub matt_light: TextureView,
}

impl SkyTables {
    /// `unit` is the light that a texel of 1 stands for.
    pub fn new(gpu: &Gpu, sky: &Panorama, unit: f32) -> Self {
        let size = UVec2::splat(SKY_CELLS).extend(1);
        Self {
            cells: gpu.filled_texture(
                "sky's cells",
                size,
                1,
                TextureFormat::Rg32Uint,
                bytemuck::cast_slice(&cells(sky)),
            ),
            matt_light: upload(gpu, "matt light", &[matt_light(sky)], unit),
        }
    }
}

/// A square of pairs. The first words list cells, each as often as it should be drawn; in the upper half, the second words are
/// each cell's share of that list. Unlike an alias table it keeps near cells together, so even numbers give an even spread.
fn cells(sky: &Panorama) -> Vec<[u32; 2]> {
    let size = UVec2::new(SKY_CELLS, SKY_CELLS / 2);
    let sky = sky.resized(size);
    let area = |index: usize| f64::from((((index as u32 / size.x) as f32 + 0.5) * sky.texel_angle()).sin());
    let brightness = |index: usize| f64::from(sky.texels[index].element_sum());
    let all = 0..sky.texels.len();
    let mean =
        all.clone().map(|index| brightness(index) * area(index)).sum::<f64>() / all.clone().map(area).sum::<f64>();
    let weight = |index: usize| (brightness(index) - f64::from(LEFT_TO_PATHS) * mean).max(0.0) * area(index);
    let total: f64 = all.clone().map(weight).sum();

    let mut table = vec![[0; 2]; (SKY_CELLS * SKY_CELLS) as usize];
    let entries = table.len();
    let (mut so_far, mut listed) = (0.0, 0);
    for cell in all.map(|code| UVec2::new(even_bits(code as u32), even_bits(code as u32 >> 1))) {
        let index = (cell.y * size.x + cell.x) as usize;
        so_far += weight(index);
        let end = ((so_far / total * entries as f64).round() as usize).min(entries);
        table[listed..end].iter_mut().for_each(|entry| entry[0] = cell.x | (cell.y << 16));
        table[index][1] = ((end - listed) as f32 / entries as f32).to_bits();
        listed = end;
    }
    table
}

/// One coordinate of a Morton code.
fn even_bits(code: u32) -> u32 {
    [(1, 0x3333_3333), (2, 0x0f0f_0f0f), (4, 0x00ff_00ff), (8, 0xffff)]
        .into_iter()
        .fold(code & 0x5555_5555, |bits, (shift, mask)| (bits | (bits >> shift)) & mask)
}

/// The sky as a few thousand lamps. Each has the power of a block of texels, and shines from where most of that is.
fn lamps(sky: &Panorama) -> Vec<(Vec3, Vec3)> {
    let block = (sky.size.x / SUMMED_WIDTH).max(1);
    let grid = sky.size / block;
    let lamp = |index: u32| {
        let (mut power, mut way) = (Vec3::ZERO, Vec3::ZERO);
        for texel in 0..block * block {
            let place = UVec2::new(index % grid.x, index / grid.x) * block + UVec2::new(texel % block, texel / block);
            let at = (place.y * sky.size.x + place.x) as usize;
            let direction = sky.direction(at);
            let own = sky.texels[at] * direction.x.hypot(direction.z) * sky.texel_angle().powi(2);
            power += own;
            way += direction * own.element_sum();
        }
        (way.normalize_or_zero(), power)
    };
    (0..grid.element_product()).into_par_iter().map(lamp).collect()
}

/// By normal, the mean of the sky under the cosine.
fn matt_light(sky: &Panorama) -> Panorama {
    let lamps = lamps(sky);
    let size = UVec2::new(2 * (MATT_ROWS as u32 - 1), MATT_ROWS as u32);
    let light = |index: u32| {
        let tilt = Vec2::from_angle((index / size.x) as f32 / (MATT_ROWS - 1.0) * PI);
        let bearing = Vec2::from_angle((((index % size.x) as f32 + 0.5) / size.x as f32 - 0.5) * TAU);
        let normal = Vec3::new(tilt.y * bearing.y, tilt.x, -tilt.y * bearing.x);
        lamps.iter().map(|(way, power)| power * way.dot(normal).max(0.0)).sum::<Vec3>() / PI
    };
    Panorama { size, texels: (0..size.element_product()).into_par_iter().map(light).collect() }
}
