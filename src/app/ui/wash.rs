//! Shows a mask on the model, as a wash of colour over the picture wherever it is drawn: where it is white, before any inverting.

use crate::app::model::tools::Sight;
use crate::frost::mask::{Mask, Reading};

use egui::{Color32, ColorImage, TextureHandle};
use glam::{UVec2, Vec2};
use rayon::prelude::*;

/// A ray is cast for each of about so many texels.
const TEXELS: f32 = 60_000.0;
const STRONGEST: f32 = 0.33;

#[derive(Default)]
pub(super) struct Wash(Option<((Mask, Sight), TextureHandle)>);

impl Wash {
    pub fn texture(&mut self, context: &egui::Context, mask: &Mask, sight: &Sight) -> egui::TextureId {
        let subject = (mask.clone(), sight.clone());
        self.0.take_if(|(last, _)| *last != subject);
        let make = || (subject, context.load_texture("mask", paint(mask, sight), egui::TextureOptions::LINEAR));
        self.0.get_or_insert_with(make).1.id()
    }
}

fn paint(mask: &Mask, sight: &Sight) -> ColorImage {
    let camera = sight.camera;
    let size = (camera.size * (TEXELS / camera.size.element_product()).sqrt().min(1.0)).as_uvec2().max(UVec2::ONE);
    let masks = sight.spread(mask);
    let surface = |number: usize| sight.instances[number].mesh.surface();
    let readings: Vec<_> =
        masks.iter().enumerate().map(|(number, mask)| Reading::new(surface(number), mask).ok()).collect();
    let texel = |index: u32| {
        let pixel = (Vec2::new((index % size.x) as f32, (index / size.x) as f32) + 0.5) / size.as_vec2() * camera.size;
        let (number, triangle, point) = sight.hit(&camera.ray(pixel))?;
        let grey = readings[number].as_ref()?.grey(point, triangle, surface(number).normals[triangle as usize]);
        let drawn = if mask.invert { 1.0 - grey } else { grey };
        Some(Color32::from_rgb(255, 190, 60).gamma_multiply(STRONGEST * drawn))
    };
    let texels = (0..size.element_product()).into_par_iter().map(|index| texel(index).unwrap_or_default());
    ColorImage::new([size.x as usize, size.y as usize], texels.collect())
}
