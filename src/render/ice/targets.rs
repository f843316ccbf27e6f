//! The textures that a picture of ice, or one tile of it, is drawn into.

use super::Sample;
use super::trace::Film;
use crate::render::formats::{DEPTH, LIGHT, OUTPUT};
use crate::render::targets::target;
use crate::render::{Gpu, Shot};
use glam::{UVec2, Vec2};
use std::cell::{Cell, OnceCell};
use wgpu::{TextureFormat, TextureView};

/// How far in front of the eye the model is, and 0 where there is none; and its object. GL cannot read a depth buffer as it tests it.
pub(super) const DISTANCE: TextureFormat = TextureFormat::Rg32Uint;
/// A packed `Host`, `Rest` and `Plate`, as in `raster/ice/gbuffer.wgsl`.
pub(super) const HOST: TextureFormat = TextureFormat::Rgba32Uint;
pub(super) const REST: TextureFormat = TextureFormat::Rgba32Uint;
pub(super) const PLATE: TextureFormat = TextureFormat::Rg32Uint;
pub(super) const HALO: TextureFormat = TextureFormat::R16Float;
/// Half floats would stop changing after a few hundred samples.
const MEAN: TextureFormat = TextureFormat::Rgba32Float;
/// The bits of four floats.
pub(crate) const LINEAR: TextureFormat = TextureFormat::Rgba32Uint;

/// Some OpenGL drivers draw only into half floats, which hold the mean of fewer samples.
fn mean_format(gpu: &Gpu) -> TextureFormat {
    let usages = gpu.adapter.get_texture_format_features(MEAN).allowed_usages;
    if usages.contains(wgpu::TextureUsages::RENDER_ATTACHMENT) { MEAN } else { LIGHT }
}

/// The shorter side of a blurred copy. Being fixed, it makes the blur look the same at every picture size.
const SOFT_SIDE: f32 = 120.0;
/// The far wall's longest side, and its most pixels.
const LARGEST_FAR_WALL: f32 = 1600.0;
const FAR_WALL_PIXELS: f32 = 1600.0 * 900.0;
/// Bytes for each pixel: of a [`Layer`] with one more texture of four, of its rests, and of a mean.
const LAYER_BYTES: u64 = 53;
const REST_BYTES: u64 = 16;
const MEAN_BYTES: u64 = 16;

fn far_wall_size(picture: Vec2) -> UVec2 {
    let scale = (LARGEST_FAR_WALL / picture.max_element()).min(0.5);
    let is_too_large = (picture * scale).element_product() > 1.01 * FAR_WALL_PIXELS;
    let scale = if is_too_large { (FAR_WALL_PIXELS / picture.element_product()).sqrt() } else { scale };
    (picture * scale).ceil().as_uvec2()
}

pub(super) struct Layer {
    pub size: UVec2,
    pub depth: TextureView,
    pub distance: TextureView,
    pub host: TextureView,
    /// Made for the first pose.
    pub rest: OnceCell<TextureView>,
    pub plate: TextureView,
    /// Of the highest blade so far.
    pub rank: TextureView,
    pub halo: TextureView,
    pub light: TextureView,
}

/// A small copy of a picture, and the same blurred.
pub(crate) struct Soft {
    pub small: TextureView,
    pub blurred: TextureView,
}

/// What is behind glass. It is always of the whole picture, since a tile looks past its own edges.
pub(super) struct FarWall {
    pub layer: Layer,
    /// The distance to the surface in front of it.
    pub nearest: TextureView,
    pub soft: Soft,
}

pub(crate) struct Targets {
    pub size: UVec2,
    pub output: TextureView,
    pub(super) near: Layer,
    pub glow: Soft,
    far: OnceCell<FarWall>,
    film: OnceCell<Film>,
    /// The running mean goes back and forth between these.
    means: [OnceCell<TextureView>; 2],
    /// Which of them has it. None while it is the one sample in `near.light`.
    pub(super) latest: Cell<Option<usize>>,
}

impl Layer {
    fn new(gpu: &Gpu, size: UVec2) -> Self {
        Self {
            size,
            depth: target(gpu, "depth", size, DEPTH, 1),
            distance: target(gpu, "distances", size, DISTANCE, 1),
            host: target(gpu, "hosts", size, HOST, 1),
            rest: OnceCell::new(),
            plate: target(gpu, "plates", size, PLATE, 1),
            rank: target(gpu, "blades' ranks", size, DEPTH, 1),
            light: target(gpu, "light", size, LIGHT, 1),
            halo: target(gpu, "halos", (size + 1) / 2, HALO, 1),
        }
    }
}

impl Soft {
    fn new(gpu: &Gpu, picture: UVec2) -> Self {
        let size = (picture.as_vec2() * SOFT_SIDE / picture.min_element() as f32).as_uvec2().min(UVec2::splat(1024));
        Self { small: target(gpu, "small copy", size, LIGHT, 1), blurred: target(gpu, "blurred copy", size, LIGHT, 1) }
    }
}

impl Targets {
    pub fn new(gpu: &Gpu, size: UVec2) -> Self {
        let size = size.clamp(UVec2::ONE, UVec2::splat(gpu.largest_texture()));
        Self {
            size,
            output: target(gpu, "picture of ice", size, OUTPUT, 1),
            near: Layer::new(gpu, size),
            glow: Soft::new(gpu, size),
            far: OnceCell::new(),
            film: OnceCell::new(),
            means: Default::default(),
            latest: Cell::new(None),
        }
    }

    /// The most bytes that a shot's targets take: for each pixel of a tile, and beside those.
    pub fn cost(gpu: &Gpu, shot: &Shot, is_traced: bool) -> (u64, u64) {
        let layer = LAYER_BYTES + if shot.has_a_pose() { REST_BYTES } else { 0 };
        if is_traced {
            let (each, band) = Film::cost(gpu);
            return (layer + MEAN_BYTES + each, band);
        }
        (layer + 2 * MEAN_BYTES, layer * u64::from(far_wall_size(shot.camera.size).element_product()))
    }

    pub(super) fn film(&self, gpu: &Gpu) -> &Film {
        self.film.get_or_init(|| Film::new(gpu, self.size))
    }

    pub(super) fn far_wall(&self, gpu: &Gpu, shot: &Shot, sample: Sample) -> &FarWall {
        self.far.get_or_init(|| {
            let whole = if sample.corner.is_some() { shot.camera.size } else { self.size.as_vec2() };
            let size = far_wall_size(whole);
            FarWall {
                layer: Layer::new(gpu, size),
                nearest: target(gpu, "nearest distances", size, DISTANCE, 1),
                soft: Soft::new(gpu, size),
            }
        })
    }

    pub(super) fn mean_target(&self, gpu: &Gpu, which: usize) -> &TextureView {
        self.means[which].get_or_init(|| target(gpu, "mean", self.size, mean_format(gpu), 1))
    }

    /// The mean of the samples so far.
    pub(super) fn mean(&self, gpu: &Gpu) -> &TextureView {
        self.latest.get().map_or(&self.near.light, |latest| self.mean_target(gpu, latest))
    }
}
