//! A mask's picture as greys. It is decoded once and then shared, so its size costs an edit nothing.

use crate::base::files::{self, Inputs};
use crate::base::fingerprint::Fingerprint;
use crate::{Error, Result};
use glam::{UVec2, Vec2};
use image::{GenericImageView, ImageDecoder};
use rayon::prelude::*;
use resvg::tiny_skia;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;
use std::sync::Arc;

pub(crate) const PICTURE_EXTENSIONS: &[&str] = &["png", "jpg", "jpeg", "svg", "webp", "tif", "tiff", "tga", "bmp"];
const LARGEST_FILE: u64 = 1 << 30;
const LARGEST_SVG: u64 = 16 << 20;
const LONGEST_SIDE: u32 = 16_384;
/// A larger picture is halved until it fits this side.
const LONGEST_KEPT: u32 = 4096;
/// The longer side that an SVG or a text is drawn at.
pub(super) const DRAWN_SIDE: f32 = 2048.0;
/// The rows that are turned into greys at a time. Any halving that a picture needs divides it.
const BAND: u32 = 16;
const WHITE: u16 = u16::MAX;
/// Rounding may put a point on the picture's edge this far outside it, as a share of its side.
const EDGE: f32 = 1e-4;

/// As shares of what is drawn: less that is clear or coloured does not make a logo, and less that is white does not unmake one.
const SPECK: f64 = 0.002;
const GLINT: f64 = 0.1;

#[derive(Clone)]
pub(crate) struct Stencil(Arc<Greys>);

struct Greys {
    /// Each is half the size of the last.
    levels: Vec<Level>,
    fingerprint: u64,
    inputs: Inputs,
}

struct Level {
    size: UVec2,
    /// Top row first.
    greys: Vec<u16>,
}

impl PartialEq for Stencil {
    fn eq(&self, other: &Self) -> bool {
        self.fingerprint() == other.fingerprint()
    }
}

impl std::fmt::Debug for Stencil {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "stencil {:016x}", self.fingerprint())
    }
}

impl Level {
    fn at(&self, x: u32, y: u32) -> u16 {
        self.greys[(y.min(self.size.y - 1) * self.size.x + x.min(self.size.x - 1)) as usize]
    }

    fn halved(&self) -> Self {
        let size = (self.size + 1) / 2;
        let mean = |index: u32| {
            let (x, y) = (index % size.x * 2, index / size.x * 2);
            let four = [self.at(x, y), self.at(x + 1, y), self.at(x, y + 1), self.at(x + 1, y + 1)];
            (four.into_iter().map(u32::from).sum::<u32>() / 4) as u16
        };
        Self { size, greys: (0..size.element_product()).map(mean).collect() }
    }

    /// `place` runs from the bottom left, and is held to the picture.
    fn blend(&self, place: Vec2) -> f32 {
        let texel =
            (Vec2::new(place.x, 1.0 - place.y) * self.size.as_vec2() - 0.5).clamp(Vec2::ZERO, self.size.as_vec2());
        let (UVec2 { x, y }, share) = (texel.as_uvec2(), texel.fract());
        let row = |y: u32| f32::from(self.at(x, y)) * (1.0 - share.x) + f32::from(self.at(x + 1, y)) * share.x;
        (row(y) * (1.0 - share.y) + row(y + 1) * share.y) / f32::from(WHITE)
    }
}

impl Stencil {
    /// An error names the file. `literal` is the mask's.
    pub fn load(path: &Path, literal: bool) -> Result<Self> {
        let mut inputs = Inputs::default();
        inputs.add(path);
        let bands = if files::extension(path) == "svg" {
            let bytes = files::read(path, LARGEST_SVG)?;
            super::svg::draw(&bytes, files::folder_of(path), DRAWN_SIDE, literal, &mut inputs)
                .map(|drawn| vec![band_of(&drawn)])
        } else {
            decode(files::open(path, LARGEST_FILE)?, path, literal)
        };
        Ok(Self::new(level_of(bands.map_err(|error| error.in_file(path))?, literal), inputs))
    }

    /// White where something has been drawn.
    pub(super) fn of_cover(drawn: &tiny_skia::Pixmap) -> Self {
        let greys = drawn.pixels().iter().map(|pixel| u16::from(pixel.alpha()) * 257).collect();
        Self::new(Level { size: UVec2::new(drawn.width(), drawn.height()), greys }, Inputs::default())
    }

    fn new(mut level: Level, inputs: Inputs) -> Self {
        while level.size.max_element() > LONGEST_KEPT {
            level = level.halved();
        }
        let mut fingerprint = Fingerprint::default();
        fingerprint.add(level.size.x.into());
        for four in level.greys.chunks(4) {
            fingerprint.add(four.iter().fold(0, |word, &grey| (word << 16) | u64::from(grey)));
        }
        let mut levels = vec![level];
        while let Some(last) = levels.last().filter(|last| last.size.max_element() > 1) {
            levels.push(last.halved());
        }
        Self(Arc::new(Greys { levels, fingerprint: fingerprint.0, inputs }))
    }

    pub fn fingerprint(&self) -> u64 {
        self.0.fingerprint
    }

    pub fn inputs(&self) -> &Inputs {
        &self.0.inputs
    }

    /// Its width over its height.
    pub fn aspect(&self) -> f32 {
        let size = self.0.levels[0].size.as_vec2();
        size.x / size.y
    }

    /// The grey at a place, from (0, 0) at the bottom left to (1, 1). Outside that it is black. `blur` is a radius, as a
    /// share of the shorter side.
    pub(super) fn at(&self, place: Vec2, blur: f32) -> f32 {
        const TAPS: [(f32, f32); 5] = [(-1.0, 1.0), (-0.5, 2.0), (0.0, 3.0), (0.5, 2.0), (1.0, 1.0)];
        let levels = &self.0.levels;
        let size = levels[0].size.as_vec2();
        let radius = blur * size.min_element();
        // How far inside the picture's own edge it is, in texels.
        let inside = ((place.min(1.0 - place) + EDGE) * size).min_element();
        if radius < 1.0 || inside <= -radius {
            return if inside >= 0.0 { levels[0].blend(place) } else { 0.0 };
        }
        let level =
            &levels[((radius / 2.0) as u32).checked_ilog2().map_or(0, |level| level as usize).min(levels.len() - 1)];
        let mut sum = 0.0;
        for (x, across) in TAPS {
            for (y, down) in TAPS {
                sum += across * down * level.blend(place + Vec2::new(x, y) * radius / size);
            }
        }
        sum / 81.0 * (1.0 + inside / radius).min(1.0)
    }
}

/// Some rows of a picture, read both ways: which is meant is known only from all of it.
struct Band {
    shown: Level,
    cover: Level,
    /// How many of its pixels are clear, drawn, white and coloured.
    clear: usize,
    drawn: usize,
    white: usize,
    coloured: usize,
}

impl Band {
    fn new(size: UVec2, coloured: usize, light_and_cover: &[[u16; 2]], halvings: u32) -> Self {
        let shown = |&[light, cover]: &[u16; 2]| (u32::from(light) * u32::from(cover) / u32::from(WHITE)) as u16;
        let shown: Vec<u16> = light_and_cover.iter().map(shown).collect();
        let cover: Vec<u16> = light_and_cover.iter().map(|texel| texel[1]).collect();
        let kept = |greys| (0..halvings).fold(Level { size, greys }, |level, _| level.halved());
        let clear = cover.iter().filter(|&&cover| cover < WHITE / 2).count();
        Self {
            clear,
            drawn: cover.len() - clear,
            white: shown.iter().filter(|&&shown| shown >= WHITE / 4 * 3).count(),
            coloured,
            shown: kept(shown),
            cover: kept(cover),
        }
    }
}

/// Light is white and clear is black. But a dark or coloured shape on a clear ground, as most logos are, is white wherever it is drawn.
fn level_of(bands: Vec<Band>, literal: bool) -> Level {
    let total = |count: fn(&Band) -> usize| bands.iter().map(count).sum::<usize>();
    let drawn = if literal { 0.0 } else { total(|band| band.drawn) as f64 };
    let has = |count: fn(&Band) -> usize, least: f64| total(count) as f64 > least * drawn;
    let is_shape =
        has(|band| band.clear, SPECK) && (has(|band| band.coloured, SPECK) || !has(|band| band.white, GLINT));
    let mut whole = Level { size: UVec2::ZERO, greys: Vec::new() };
    for band in bands {
        let part = if is_shape { band.cover } else { band.shown };
        whole.size = UVec2::new(part.size.x, whole.size.y + part.size.y);
        whole.greys.extend(part.greys);
    }
    whole.greys.shrink_to_fit();
    whole
}

fn has_colour([red, green, blue, cover]: [u8; 4]) -> bool {
    /// Between channels. A grey that has been through a lossy format differs by less.
    const LEAST_DIFFERENCE: u8 = 48;
    cover > u8::MAX / 2 && red.max(green).max(blue) - red.min(green).min(blue) > LEAST_DIFFERENCE
}

fn decode(file: BufReader<File>, path: &Path, literal: bool) -> Result<Vec<Band>> {
    let mut reader = image::ImageReader::new(file);
    if let Ok(format) = image::ImageFormat::from_path(path) {
        reader.set_format(format);
    }
    let mut limits = image::Limits::no_limits();
    limits.max_image_width = Some(LONGEST_SIDE);
    limits.max_image_height = Some(LONGEST_SIDE);
    reader.limits(limits);
    let decoded = reader.with_guessed_format().map_err(image::ImageError::from).and_then(|reader| {
        let mut decoder = reader.into_decoder()?;
        let orientation = decoder.orientation().ok().filter(|_| !literal);
        let mut picture = image::DynamicImage::from_decoder(decoder)?;
        orientation.into_iter().for_each(|orientation| picture.apply_orientation(orientation));
        Ok(picture)
    });
    let picture = decoded.map_err(|cause| match cause {
        image::ImageError::Limits(_) => Error::invalid("it is over the limit of 16,384 pixels a side; scale it down"),
        _ => Error::invalid(format!(
            "it cannot be read as a picture ({cause}); PNG, JPEG, WebP, TIFF, TGA, BMP and SVG are read"
        )),
    })?;
    let size = UVec2::new(picture.width(), picture.height());
    if size.min_element() == 0 {
        return Err(Error::invalid("the picture has no pixels"));
    }
    let may_be_a_logo = picture.color().has_alpha() && picture.color().has_color();
    let halvings = size.max_element().div_ceil(LONGEST_KEPT).next_power_of_two().ilog2();
    let band = |top: u32| {
        let size = size.with_y(BAND.min(size.y - top));
        let rows = picture.crop_imm(0, top, size.x, size.y);
        let coloured =
            if may_be_a_logo { rows.pixels().filter(|(_, _, pixel)| has_colour(pixel.0)).count() } else { 0 };
        Band::new(size, coloured, rows.into_luma_alpha16().as_raw().as_chunks().0, halvings)
    };
    Ok((0..size.y.div_ceil(BAND)).into_par_iter().map(|index| band(index * BAND)).collect())
}

fn band_of(drawn: &tiny_skia::Pixmap) -> Band {
    let light_and_cover = |pixel: &tiny_skia::PremultipliedColorU8| {
        let colour = pixel.demultiply();
        let light = 55 * u16::from(colour.red()) + 183 * u16::from(colour.green()) + 19 * u16::from(colour.blue());
        [light, u16::from(colour.alpha()) * 257]
    };
    let colours = drawn.pixels().iter().map(|pixel| pixel.demultiply());
    let coloured =
        colours.filter(|colour| has_colour([colour.red(), colour.green(), colour.blue(), colour.alpha()])).count();
    let texels: Vec<[u16; 2]> = drawn.pixels().iter().map(light_and_cover).collect();
    Band::new(UVec2::new(drawn.width(), drawn.height()), coloured, &texels, 0)
}
