//! Finished pictures of any size. They are drawn in tiles, so that no texture limit or memory shortage applies.

use super::ice::trace::REACH;
use super::ice::{self, Sample};
use super::lines::{Quality, Targets};
use super::targets::read_back_from;
use super::{PictureOptions, Renderer, Shot, read_back, texture};
use crate::base::colour::to_linear;
use crate::scene::look::Style;
use crate::{Progress, Result};
use glam::UVec2;

/// Bytes for all of a picture's targets. The world and the allocator's slack take the rest of 256 MiB.
const BUDGET: u64 = 160 << 20;
/// The dither pattern repeats every so many pixels, so tiles start at multiples of it.
const DITHER: u32 = 64;
/// Bytes for each pixel: to read it back, and to keep and read back its light.
const READ_BYTES: u64 = 4;
const LIGHT_BYTES: u64 = 32;
/// The longer side of the small picture that a tiled one takes its glow from.
const GLOW_SOURCE: f32 = 1440.0;
/// The same for traced light, and its samples.
const TRACED_GLOW_SOURCE: f32 = 480.0;
const TRACED_GLOW_SAMPLES: u32 = 4;
const GLOW_QUALITY: Quality = Quality { multisample: false, supersample: 1 };

/// sRGB with straight alpha, top row first.
pub(crate) struct Picture {
    pub size: UVec2,
    pub pixels: Vec<[u8; 4]>,
    /// Linear, and multiplied by its alpha. Empty unless it was asked for, of ice.
    pub light: Vec<[f32; 4]>,
    /// The name and the values of each further channel, for a compositor.
    pub passes: Vec<(&'static str, Vec<f32>)>,
}

impl Picture {
    /// Linear, and multiplied by its alpha. Lines have no light but what is shown.
    pub fn light_at(&self, index: usize) -> [f32; 4] {
        self.light.get(index).copied().unwrap_or_else(|| {
            let [red, green, blue, alpha] = self.pixels[index];
            let alpha = f32::from(alpha) / 255.0;
            [to_linear(red) * alpha, to_linear(green) * alpha, to_linear(blue) * alpha, alpha]
        })
    }

    fn blank(size: UVec2) -> Self {
        Self { size, pixels: vec![[0; 4]; size.element_product() as usize], light: Vec::new(), passes: Vec::new() }
    }
}

/// The size of the fewest equal tiles that have at most `pixels` each, and no side over `longest`.
pub(super) fn tile_size(picture: UVec2, pixels: u64, longest: u32) -> UVec2 {
    let mut grid = UVec2::ONE;
    loop {
        let side = |axis: usize| picture[axis].div_ceil(grid[axis]).next_multiple_of(DITHER);
        let tile = UVec2::new(side(0), side(1)).min(picture);
        let fits = tile.as_u64vec2().element_product() <= pixels && tile.max_element() <= longest;
        if fits || tile.max_element() <= DITHER {
            return tile;
        }
        grid[tile.max_position()] += 1;
    }
}

pub(super) fn tile_corners(size: UVec2, tile: UVec2) -> Vec<UVec2> {
    let starts = |axis: usize| (0..size[axis]).step_by(tile[axis] as usize);
    starts(1).flat_map(|y| starts(0).map(move |x| UVec2::new(x, y))).collect()
}

/// The size of the small picture that a tiled one takes its glow from.
fn glow_source(shot: &Shot, longest: f32) -> UVec2 {
    (shot.camera.size * (longest / shot.camera.size.max_element()).min(1.0)).as_uvec2()
}

impl Renderer {
    /// Draws a picture of the size that the shot's camera has.
    pub fn picture(&self, shot: &Shot, options: PictureOptions, progress: &Progress) -> Result<Picture> {
        self.moving_picture(std::slice::from_ref(shot), options, progress)
    }

    /// The same, with the samples of ice shared among the instants of one shot, which are in the order of time.
    pub fn moving_picture(&self, instants: &[Shot], options: PictureOptions, progress: &Progress) -> Result<Picture> {
        let shot = &instants[instants.len() / 2];
        let (size, longest) = (shot.camera.size.as_uvec2(), self.gpu.largest_texture());
        let tile = match shot.look.style {
            Style::Ice => {
                let (each, beside) = ice::Targets::cost(&self.gpu, shot, self.traces(&shot.look));
                let each = each + READ_BYTES + if options.keeps_light { LIGHT_BYTES } else { 0 };
                tile_size(size, (BUDGET - beside) / each, longest - 2 * REACH)
            }
            Style::Lines => {
                let glow = Targets::cost(GLOW_QUALITY) * u64::from(glow_source(shot, GLOW_SOURCE).element_product());
                let each = Targets::cost(self.quality(options)) + READ_BYTES;
                tile_size(size, (BUDGET - glow) / each, longest / options.supersample)
            }
        };
        self.picture_in_tiles(instants, options, tile, progress)
    }

    fn quality(&self, options: PictureOptions) -> Quality {
        // Multisampling is slow in software, and adds little to supersampling.
        Quality { multisample: options.supersample == 1 || !self.gpu.is_software(), supersample: options.supersample }
    }

    pub(super) fn picture_in_tiles(
        &self,
        instants: &[Shot],
        options: PictureOptions,
        tile: UVec2,
        progress: &Progress,
    ) -> Result<Picture> {
        let shot = &instants[instants.len() / 2];
        match shot.look.style {
            Style::Ice => self.picture_of_ice(instants, options, tile, progress),
            Style::Lines => self.picture_of_lines(shot, options, tile, progress),
        }
    }

    fn picture_of_lines(
        &self,
        shot: &Shot,
        options: PictureOptions,
        tile: UVec2,
        progress: &Progress,
    ) -> Result<Picture> {
        let size = shot.camera.size.as_uvec2();
        let targets = Targets::new(&self.gpu, size.min(tile), self.quality(options));
        let whole = (targets.size != size).then(|| {
            let whole = Targets::new(&self.gpu, glow_source(shot, GLOW_SOURCE), GLOW_QUALITY);
            self.draw_lines(shot, &whole);
            whole
        });
        let mut picture = Picture::blank(size);
        let corners = tile_corners(size, tile);
        for (done, &corner) in corners.iter().enumerate() {
            progress.report(done as f32 / corners.len() as f32)?;
            self.draw_part(shot, &targets, whole.as_ref().map(|whole| (corner, whole)), options);
            read_back(&self.gpu, &targets.output, &mut picture.pixels, size, corner)?;
        }
        Ok(picture)
    }

    fn picture_of_ice(
        &self,
        instants: &[Shot],
        options: PictureOptions,
        tile: UVec2,
        progress: &Progress,
    ) -> Result<Picture> {
        let shot = &instants[instants.len() / 2];
        let size = shot.camera.size.as_uvec2();
        let is_traced = self.traces(&shot.look);
        let draw = |targets: &ice::Targets, index: u32, of: u32, corner| {
            let shot = &instants[(2 * index + 1) as usize * instants.len() / (2 * of) as usize];
            let sample = Sample {
                index,
                of,
                corner,
                is_transparent: options.transparent,
                is_frost_only: options.is_frost_only,
                keeps_highlights: options.keeps_highlights,
            };
            if is_traced {
                return self.sample_traced(shot, targets, sample, progress);
            }
            self.sample_ice(shot, targets, sample);
            // One sample at a time keeps cancelling quick, and each submission short.
            self.gpu.wait()
        };
        let count = options.sample_count(shot);
        let mut glow = None;
        if size.cmpgt(tile).any() {
            let (longest, samples) =
                if is_traced { (TRACED_GLOW_SOURCE, TRACED_GLOW_SAMPLES) } else { (GLOW_SOURCE, 1) };
            let whole = ice::Targets::new(&self.gpu, glow_source(shot, longest));
            for index in 0..samples {
                draw(&whole, index, if is_traced { samples } else { count }, None)?;
            }
            self.tone_map_ice(&whole, None, None);
            glow = Some(whole.glow);
        }
        // This frees the rest of that picture, before the tile takes its own memory.
        self.gpu.wait()?;
        // The denoiser looks past a tile's edges.
        let apron = UVec2::splat(if is_traced && shot.look.denoise { REACH } else { 0 });
        let targets = ice::Targets::new(&self.gpu, size.min(tile + 2 * apron));
        let linear = options.keeps_light.then(|| texture(&self.gpu, targets.size, ice::LINEAR, 1));
        let mut picture = Picture::blank(size);
        let corners = tile_corners(size, tile);
        for (done, &corner) in corners.iter().enumerate() {
            let start = corner.saturating_sub(apron).min(size - targets.size);
            for index in 0..count {
                progress.report((done as f32 + index as f32 / count as f32) / corners.len() as f32)?;
                draw(&targets, index, count, glow.is_some().then_some(start))?;
            }
            self.tone_map_ice(&targets, glow.as_ref(), linear.as_ref());
            // What this writes of the apron, the tiles to the right and below write over.
            read_back_from(&self.gpu, (&targets.output, corner - start), &mut picture.pixels, size, corner)?;
            if let Some(linear) = &linear {
                picture.light.resize(picture.pixels.len(), [0.0; 4]);
                read_back_from(&self.gpu, (linear, corner - start), &mut picture.light, size, corner)?;
            }
        }
        Ok(picture)
    }
}
