//! Gives a picture of light another size, a band at a time, so that neither size need be held in floats.

use glam::{UVec2, Vec3};
use rayon::prelude::*;
use std::ops::Range;

/// In rows of the new picture.
const BAND: usize = 128;

/// The old texels that make one new one.
struct Tent {
    near: Range<usize>,
    weights: Vec<f32>,
    total: f32,
}

/// One for each new texel along a side.
fn tents(old: u32, new: u32) -> Vec<Tent> {
    let ratio = old as f32 / new as f32;
    let radius = ratio.max(1.0);
    let tent = |place: u32| {
        let center = (place as f32 + 0.5) * ratio;
        let near = (center - radius).max(0.0) as usize..((center + radius).ceil() as usize).min(old as usize);
        let weights: Vec<f32> = near.clone().map(|x| (radius - (x as f32 + 0.5 - center).abs()).max(0.0)).collect();
        Tent { near, total: weights.iter().sum(), weights }
    };
    (0..new).map(tent).collect()
}

/// Each new texel is a mean under a tent that is at least as wide as the old ones, so a small sun keeps its power.
/// `row` gives a row of the old picture, and `store` makes a texel of the new.
pub(super) fn resampled<T: Copy + Send>(
    old: UVec2,
    new: UVec2,
    row: impl Fn(usize) -> Vec<Vec3> + Sync,
    store: impl Fn(Vec3) -> T + Sync,
) -> Vec<T> {
    let width = new.x as usize;
    let mut texels = vec![store(Vec3::ZERO); width * new.y as usize];
    if old == new {
        texels.par_chunks_mut(width).enumerate().for_each(|(y, texels)| {
            texels.iter_mut().zip(row(y)).for_each(|(texel, light)| *texel = store(light));
        });
        return texels;
    }
    let across = tents(old.x, new.x);
    let at_new_width = |y: usize| {
        let row = row(y);
        let weighted =
            |tent: &Tent| -> Vec3 { row[tent.near.clone()].iter().zip(&tent.weights).map(|(a, b)| a * b).sum() };
        across.iter().map(|tent| weighted(tent) / tent.total).collect::<Vec<_>>()
    };
    for (band, down) in texels.chunks_mut(BAND * width).zip(tents(old.y, new.y).chunks(BAND)) {
        let first = down[0].near.start;
        let rows: Vec<Vec<Vec3>> = (first..down[down.len() - 1].near.end).into_par_iter().map(at_new_width).collect();
        band.par_chunks_mut(width).zip(down).for_each(|(texels, tent)| {
            let mut sums = vec![Vec3::ZERO; width];
            for (row, weight) in rows[tent.near.start - first..].iter().zip(&tent.weights) {
                sums.iter_mut().zip(row).for_each(|(sum, light)| *sum += light * weight);
            }
            texels.iter_mut().zip(sums).for_each(|(texel, sum)| *texel = store(sum / tent.total));
        });
    }
    texels
}
