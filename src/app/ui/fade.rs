//! Fades each traced picture in, over the raster's or over the one before it.

use crate::render::Picture;
use egui::{Color32, ColorImage, Context, TextureHandle, TextureId, TextureOptions};
use std::sync::Arc;
use std::time::{Duration, Instant};

const FADE: Duration = Duration::from_millis(400);

struct Shown {
    picture: Arc<Picture>,
    texture: TextureHandle,
    since: Instant,
}

#[derive(Default)]
pub(super) struct Fade {
    /// Oldest first.
    layers: Vec<Shown>,
}

impl Fade {
    /// The textures to lay over the raster's picture, lowest first, each with its tint.
    pub fn layers(&mut self, context: &Context, newest: Option<&Arc<Picture>>) -> Vec<(TextureId, Color32)> {
        let Some(picture) = newest else {
            self.layers.clear();
            return Vec::new();
        };
        if !self.layers.last().is_some_and(|last| Arc::ptr_eq(&last.picture, picture)) {
            let image =
                ColorImage::from_rgba_premultiplied(picture.size.as_usizevec2().into(), picture.pixels.as_flattened());
            let texture = context.load_texture("traced picture", image, TextureOptions::LINEAR);
            self.layers.push(Shown { picture: Arc::clone(picture), texture, since: Instant::now() });
        }
        let hidden = self.layers.iter().rposition(|layer| layer.since.elapsed() >= FADE).unwrap_or(0);
        self.layers.drain(..hidden);
        let opacity = |layer: &Shown| layer.since.elapsed().div_duration_f32(FADE).min(1.0);
        if self.layers.last().is_some_and(|last| opacity(last) < 1.0) {
            context.request_repaint();
        }
        self.layers.iter().map(|layer| (layer.texture.id(), Color32::WHITE.gamma_multiply(opacity(layer)))).collect()
    }
}
