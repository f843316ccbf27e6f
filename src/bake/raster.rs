//! Which triangle each texel lies in.

use crate::base::lanes::Vec3x8;
use crate::base::simd::{F32x8, Vector};
use crate::mesh::Surface;
use crate::{Progress, Result};
use fearless_simd::prelude::*;
use glam::{DVec2, DVec3, USizeVec2, Vec2, Vec3};
use rayon::prelude::*;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Rows in one piece of work.
pub(super) const BAND: usize = 32;
/// The most texels that are sampled together.
pub(super) const RUN: usize = 64;

/// The centre of a texel.
#[derive(Clone, Copy)]
pub(super) struct Place {
    /// Its column and row.
    pub at: [usize; 2],
    /// Barycentric, in its triangle.
    pub weights: Vec3,
}

impl Place {
    /// Of up to eight. The last fills the lanes that are left.
    #[inline(always)]
    pub fn weights_of(places: &[Self]) -> Vec3x8 {
        Vec3x8::from_fn(|lane| places[lane.min(places.len() - 1)].weights)
    }
}

/// A triangle as it lies in the texture.
pub(super) struct Patch {
    pub triangle: u32,
    /// How far the surface moves for one texel along U, and along V.
    pub steps: [Vec3; 2],
}

impl Patch {
    /// The side of a texel on the surface.
    pub fn texel(&self) -> f32 {
        self.steps[0].cross(self.steps[1]).length().sqrt()
    }

    /// The frame that engines use: U made square to the shading normal, and V on whichever side it lies.
    pub fn tangents(&self, normal: Vec3) -> [Vec3; 2] {
        let tangent = self.steps[0].reject_from_normalized(normal).normalize_or_zero();
        [tangent, normal.cross(tangent) * normal.cross(tangent).dot(self.steps[1]).signum()]
    }

    /// The same for eight normals.
    #[inline(always)]
    pub fn all_tangents(&self, normal: Vec3x8) -> [Vec3x8; 2] {
        let tangent = Vec3x8::from(self.steps[0]).reject_from(normal).normalize_or(Vec3::ZERO);
        let other = normal.cross(tangent);
        [tangent, other * F32x8::of(1.0).copysign(other.dot(self.steps[1]))]
    }
}

pub(super) struct Layout<'a> {
    surface: &'a Surface,
    uvs: &'a [[Vec2; 3]],
    size: USizeVec2,
    /// The triangles that reach into each band of rows.
    bands: Vec<Vec<u32>>,
}

/// Top row first.
pub(super) struct Filled<T> {
    pub texels: Vec<T>,
    pub is_used: Vec<bool>,
    pub used: usize,
    /// How many times a triangle found a texel taken.
    pub overlaps: usize,
}

/// The whole numbers that take a triangle into the unit square.
pub(super) fn tile_of(uvs: [Vec2; 3]) -> DVec2 {
    let [a, b, c] = uvs.map(|uv| uv.as_dvec2());
    ((a + b + c) / 3.0).floor()
}

/// By texel of a band: itself if it is free, and otherwise a later one. So a triangle skips what is taken, and stacked UVs cost little.
struct Vacancies(Vec<u32>);

impl Vacancies {
    fn first_from(&mut self, mut index: usize) -> usize {
        while self.0[index] as usize != index {
            self.0[index] = self.0[self.0[index] as usize];
            index = self.0[index] as usize;
        }
        index
    }
}

/// Where a triangle starts and ends along a level line, if it crosses it.
fn span(corners: [DVec2; 3], y: f64) -> Option<[f64; 2]> {
    let mut ends = [f64::MAX, f64::MIN];
    for edge in 0..3 {
        let [from, to] = [corners[edge], corners[(edge + 1) % 3]];
        if from.y != to.y && (from.y.min(to.y)..=from.y.max(to.y)).contains(&y) {
            let x = from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y);
            ends = [ends[0].min(x), ends[1].max(x)];
        }
    }
    (ends[0] <= ends[1]).then_some(ends)
}

impl<'a> Layout<'a> {
    /// Where triangles overlap, the first has the texel. One without UVs is left out.
    pub fn new(surface: &'a Surface, uvs: &'a [[Vec2; 3]], triangles: &[u32], size: USizeVec2) -> Self {
        let mut layout = Self { surface, uvs, size, bands: vec![Vec::new(); size.y.div_ceil(BAND)] };
        for &triangle in triangles.iter().filter(|&&triangle| uvs[triangle as usize][0].is_finite()) {
            let heights = DVec3::from(layout.corners(triangle).map(|corner| corner.y));
            let [top, bottom] =
                [heights.min_element(), heights.max_element()].map(|y| (y as usize).min(size.y - 1) / BAND);
            layout.bands[top..=bottom].iter_mut().for_each(|band| band.push(triangle));
        }
        layout
    }

    /// In texels from the top left. V runs upward.
    fn corners(&self, triangle: u32) -> [DVec2; 3] {
        let uvs = self.uvs[triangle as usize];
        let tile = tile_of(uvs);
        uvs.map(|uv| DVec2::new(f64::from(uv.x) - tile.x, 1.0 - f64::from(uv.y) + tile.y) * self.size.as_dvec2())
    }

    /// Has `sample` give a value for each texel whose centre is in a triangle, with something to keep from one call to the next. A
    /// triangle is sampled down strips of `STRIP` columns, a run of texels at a time, so that each is near the one before.
    pub fn fill<const STRIP: usize, T: Copy + Send + Sync, Memory: Default>(
        &self,
        blank: T,
        progress: &Progress,
        sample: impl Fn(&Patch, &[Place], &mut [T], &mut Memory) + Sync,
    ) -> Result<Filled<T>> {
        let [width, height] = self.size.to_array();
        let mut texels: Vec<T> = rayon::iter::repeat_n(blank, width * height).collect();
        let mut is_used = vec![false; width * height];
        let done = AtomicUsize::new(0);
        let fill_band = |(band, (texels, is_used)): (usize, (&mut [T], &mut [bool]))| {
            progress.report(done.fetch_add(BAND, Relaxed) as f32 / height as f32)?;
            let (mut memory, mut values) = (Memory::default(), [blank; RUN]);
            Ok(self.each_run::<STRIP>(band, |patch, places| {
                sample(patch, places, &mut values[..places.len()], &mut memory);
                for (&Place { at: [x, y], .. }, &value) in places.iter().zip(&values) {
                    let index = (y - band * BAND) * width + x;
                    (texels[index], is_used[index]) = (value, true);
                }
            }))
        };
        let bands = texels.par_chunks_mut(BAND * width).zip(is_used.par_chunks_mut(BAND * width));
        let covered = bands.enumerate().map(fill_band).sum::<Result<usize>>()?;
        let used = is_used.iter().filter(|&&is_used| is_used).count();
        Ok(Filled { texels, is_used, used, overlaps: covered.saturating_sub(used) })
    }

    /// Returns how many texels of the band each triangle covers, all added up.
    fn each_run<const STRIP: usize>(&self, band: usize, mut visit: impl FnMut(&Patch, &[Place])) -> usize {
        let [width, height] = self.size.to_array();
        let first_row = band * BAND;
        let mut vacancies = Vacancies((0..=(BAND * width) as u32).collect());
        let mut covered = 0;
        let mut strips: Vec<Vec<Place>> = vec![Vec::new(); width.div_ceil(STRIP)];
        for &triangle in &self.bands[band] {
            let corners @ [a, b, c] = self.corners(triangle);
            let [p, q, r] = self.surface.corners(triangle);
            let area = (b - a).perp_dot(c - a);
            if area == 0.0 {
                continue;
            }
            let step = |way: DVec2| {
                (q - p) * (way.perp_dot(c - a) / area) as f32 + (r - p) * ((b - a).perp_dot(way) / area) as f32
            };
            let patch = Patch { triangle, steps: [step(DVec2::X), step(DVec2::NEG_Y)] };
            let [top, bottom] = [a.min(b).min(c).y, a.max(b).max(c).y];
            let mut used = strips.len()..0;
            for y in (top as usize).max(first_row)..(bottom.ceil() as usize).min(first_row + BAND).min(height) {
                let Some(ends) = span(corners, y as f64 + 0.5) else { continue };
                let [left, right] = ends.map(|x| ((x - 0.5).ceil() as usize).min(width));
                covered += if y as f64 + 0.5 < bottom { right - left } else { 0 };
                // A texel more on each side, since the weights decide.
                let row = (y - first_row) * width;
                let mut index = vacancies.first_from(row + left.saturating_sub(1));
                while index < row + (right + 1).min(width) {
                    let centre = DVec2::new(f64::from((index - row) as u32), f64::from(y as u32)) + 0.5;
                    let (a, b, c) = (a - centre, b - centre, c - centre);
                    let weights = DVec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b)) * area.recip();
                    if weights.cmpge(DVec3::ZERO).all() {
                        let strip = (index - row) / STRIP;
                        strips[strip].push(Place { at: [index - row, y], weights: weights.as_vec3() });
                        used = used.start.min(strip)..used.end.max(strip + 1);
                        vacancies.0[index] += 1;
                    }
                    index = vacancies.first_from(index + 1);
                }
            }
            for strip in used {
                strips[strip].chunks(RUN).for_each(|places| visit(&patch, places));
                strips[strip].clear();
            }
        }
        covered
    }
}

impl<T: Copy> Filled<T> {
    /// Gives every texel outside the islands the value of about the nearest inside, so that filtering and mipmaps pull
    /// in nothing foreign. Two sweeps carry the offset to that texel from neighbour to neighbour.
    pub fn padded(self, size: USizeVec2) -> Vec<T> {
        let [width, height] = size.to_array();
        const FAR: [i16; 2] = [20_000; 2];
        let Self { mut texels, is_used, .. } = self;
        let mut offsets: Vec<[i16; 2]> = is_used.iter().map(|&is_used| if is_used { [0; 2] } else { FAR }).collect();
        let length = |[x, y]: [i16; 2]| i32::from(x).pow(2) + i32::from(y).pow(2);
        for way in [1i16, -1] {
            let walk = |count: usize| (0..count).map(move |step| if way > 0 { step } else { count - 1 - step });
            for (x, y) in
                walk(height).flat_map(|y| walk(width).map(move |x| (x, y))).filter(|(x, y)| !is_used[y * width + x])
            {
                for [dx, dy] in [[-way, 0], [-1, -way], [0, -way], [1, -way]] {
                    let from_x = x.wrapping_add_signed(dx.into());
                    let from_y = y.wrapping_add_signed(dy.into());
                    if from_x < width && from_y < height && offsets[from_y * width + from_x] != FAR {
                        let [further_x, further_y] = offsets[from_y * width + from_x];
                        let own = &mut offsets[y * width + x];
                        *own = std::cmp::min_by_key(*own, [further_x + dx, further_y + dy], |&offset| length(offset));
                    }
                }
            }
        }
        for (index, &[dx, dy]) in offsets.iter().enumerate().filter(|(_, offset)| ![[0; 2], FAR].contains(offset)) {
            texels[index] = texels[index.wrapping_add_signed(isize::from(dy) * width as isize + isize::from(dx))];
        }
        // The sweeps miss only the odd corner that looks toward no island.
        let fallback = texels[offsets.iter().position(|&offset| offset != FAR).unwrap_or(0)];
        for (texel, _) in texels.iter_mut().zip(offsets).filter(|(_, offset)| *offset == FAR) {
            *texel = fallback;
        }
        texels
    }
}
