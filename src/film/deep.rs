//! A picture with 16 bits a channel.

use crate::base::colour::to_srgb;
use crate::render::Picture;
use crate::scene::tone::shown;
use glam::Vec4;
use rayon::prelude::*;

impl Picture {
    /// sRGB with straight alpha, top row first and high byte first. Ice is tone-mapped again from its light, so it has no
    /// bands and needs no dither. Lines have only their 8 bits.
    pub(super) fn deep_bytes(&self) -> Vec<u8> {
        if self.light.is_empty() {
            return self.pixels.as_flattened().iter().flat_map(|&byte| [byte; 2]).collect();
        }
        let tone_map = |&light: &[f32; 4]| {
            let light = Vec4::from(light);
            let [red, green, blue] =
                shown(light.truncate() / light.w.max(1e-4)).to_array().map(|channel| to_srgb(channel.into()));
            [red, green, blue, light.w.into()].map(|share| ((share * 65_535.0).round() as u16).to_be_bytes())
        };
        self.light.par_iter().map(tone_map).collect::<Vec<_>>().into_flattened().into_flattened()
    }
}
