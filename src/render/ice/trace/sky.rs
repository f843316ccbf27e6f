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
/// The width of the sky that the matt light is summed over.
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

/// By normal, the mean of the sky under the cosine.
fn matt_light(sky: &Panorama) -> Panorama {
    let sky = sky.resized(UVec2::new(SUMMED_WIDTH, SUMMED_WIDTH / 2));
    // Each way is as long as its texel's area.
    let ways: Vec<Vec3> =
        (0..sky.texels.len()).map(|index| sky.direction(index)).map(|way| way * way.x.hypot(way.z)).collect();
    let size = UVec2::new(2 * (MATT_ROWS as u32 - 1), MATT_ROWS as u32);
    let light = |index: u32| {
        let tilt = Vec2::from_angle((index / size.x) as f32 / (MATT_ROWS - 1.0) * PI);
        let bearing = Vec2::from_angle((((index % size.x) as f32 + 0.5) / size.x as f32 - 0.5) * TAU);
        let normal = Vec3::new(tilt.y * bearing.y, tilt.x, -tilt.y * bearing.x);
        let mut sum = glam::Vec4::ZERO;
        for (way, light) in ways.iter().zip(&sky.texels) {
            sum += light.extend(1.0) * way.dot(normal).max(0.0);
        }
        sum.truncate() / sum.w
    };
    Panorama { size, texels: (0..size.element_product()).into_par_iter().map(light).collect() }
}
