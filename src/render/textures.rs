//! A model's textures, decoded and with their smaller levels. No GPU is needed here.

use crate::base::colour::{to_linear, to_srgb};
use crate::mesh::host::{Host, Image, Map, Pixels, Slot};
use glam::UVec2;
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::sync::Arc;

const LONGEST_SIDE: u32 = 4096;
/// Of all of a model's textures together. Past it, the largest are halved until they fit.
const MOST_PIXELS: u64 = 1 << 27;

/// A picture, and whether it holds sRGB colour or plain numbers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key {
    image: usize,
    pub is_colour: bool,
}

impl Key {
    pub fn of(map: &Map, slot: usize, is_specular: bool) -> Self {
        let is_colour = slot == Slot::Colour as usize
            || slot == Slot::Emission as usize
            || (is_specular && slot == Slot::Finish as usize);
        Self { image: Arc::as_ptr(&map.image) as usize, is_colour }
    }
}

pub(super) struct Texture {
    pub size: UVec2,
    pub levels: usize,
    /// Each level in turn, largest first.
    pub bytes: Vec<u8>,
}

pub(super) struct Textures {
    pub by_key: BTreeMap<Key, Texture>,
    pub warnings: Vec<String>,
}

impl Textures {
    pub fn decode(host: &Host) -> Self {
        let mut images: BTreeMap<Key, &Image> = BTreeMap::new();
        for material in &host.materials {
            for (slot, map) in material.maps.iter().enumerate() {
                images.extend(map.iter().map(|map| (Key::of(map, slot, material.specular.is_some()), &*map.image)));
            }
        }
        let mut side = LONGEST_SIDE;
        while side > 1
            && images.values().map(|image| image.pixel_count.min(u64::from(side * side))).sum::<u64>() > MOST_PIXELS
        {
            side /= 2;
        }
        let decode =
            |(key, image): (Key, &Image)| (key, image.decode(side).map(|pixels| with_levels(pixels, key.is_colour)));
        let (large, small): (Vec<_>, Vec<_>) = images.into_iter().partition(|(_, image)| image.is_large());
        let small: Vec<_> = small.into_par_iter().map(decode).collect();
        let mut textures = Self { by_key: BTreeMap::new(), warnings: Vec::new() };
        for (key, outcome) in large.into_iter().map(decode).chain(small) {
            match outcome {
                Ok(texture) => drop(textures.by_key.insert(key, texture)),
                Err(warning) => textures.warnings.push(warning),
            }
        }
        textures.warnings.sort();
        textures.warnings.dedup();
        textures
    }
}

/// Colours are averaged as light.
fn with_levels(mut level: Pixels, is_colour: bool) -> Texture {
    const STEPS: usize = 4096;
    let light: [f32; 256] = std::array::from_fn(|byte| to_linear(byte as u8));
    let byte_for: Vec<u8> =
        (0..=STEPS).map(|step| (to_srgb(step as f64 / STEPS as f64) * 255.0).round() as u8).collect();
    let mut texture = Texture { size: level.dimensions().into(), levels: 1, bytes: level.to_vec() };
    while level.width().max(level.height()) > 1 {
        let (width, height) = level.dimensions();
        level = Pixels::from_fn((width / 2).max(1), (height / 2).max(1), |x, y| {
            let four = [(0, 0), (1, 0), (0, 1), (1, 1)]
                .map(|(dx, dy)| level[((2 * x + dx).min(width - 1), (2 * y + dy).min(height - 1))]);
            let mean = |channel: usize| {
                if is_colour && channel < 3 {
                    byte_for[(four.iter().map(|pixel| light[usize::from(pixel[channel])]).sum::<f32>()
                        * (STEPS / 4) as f32
                        + 0.5) as usize]
                } else {
                    ((four.iter().map(|pixel| u16::from(pixel[channel])).sum::<u16>() + 2) / 4) as u8
                }
            };
            std::array::from_fn::<u8, 4, _>(mean).into()
        });
        texture.bytes.extend_from_slice(&level);
        texture.levels += 1;
    }
    texture
}
