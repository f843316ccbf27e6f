//! The examples, as pictures to click.

use crate::app::model::App;
use crate::app::model::commands::{Commands, File, Show};
use crate::app::ui::modal;
use crate::scene::gallery::{EXAMPLES, Example};
use egui::{Button, Context, Id, TextureHandle, Ui, vec2};

const ACROSS: usize = 6;
/// In points, where the window has room.
const WIDEST: f32 = 220.0;
const GAP: f32 = 8.0;
const CAPTION: f32 = 31.0;

pub(super) fn show(context: &Context, app: &App, out: &mut Commands) {
    if !app.panels.shows_gallery {
        return;
    }
    let room = context.content_rect().size() - vec2(60.0, 130.0);
    let tallest = room.y / EXAMPLES.len().div_ceil(ACROSS) as f32 - CAPTION;
    let width = (room.x / ACROSS as f32 - GAP).min(tallest / 0.75).clamp(40.0, WIDEST);
    let reply = modal::show(context, "Examples", ACROSS as f32 * (width + GAP) - GAP, |ui| {
        for row in EXAMPLES.chunks(ACROSS) {
            ui.horizontal_top(|ui| {
                for example in row {
                    if card(ui, example, width) {
                        out.send(File::OpenExample(example));
                    }
                }
            });
        }
        ui.button("Close").clicked()
    });
    if reply.inner || reply.is_escaped {
        out.send(Show::Gallery(false));
    }
}

/// Returns whether it was clicked.
fn card(ui: &mut Ui, example: &Example, width: f32) -> bool {
    let card = ui.vertical(|ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        let picture = egui::Image::new(&thumbnail(ui.ctx(), example)).fit_to_exact_size(vec2(width, 0.75 * width));
        let picture = ui.add(picture.corner_radius(4).sense(egui::Sense::click()));
        let title = ui.add_sized([width, 22.0], Button::new(example.title).truncate());
        (picture | title).on_hover_cursor(egui::CursorIcon::PointingHand).clicked()
    });
    card.inner
}

/// Decoded once, and kept by the context.
fn thumbnail(context: &Context, example: &Example) -> TextureHandle {
    let id = Id::unique(example.title);
    if let Some(kept) = context.data(|data| data.get_temp(id)) {
        return kept;
    }
    let picture = image::load_from_memory(example.thumbnail)
        .map_or_else(|_| image::RgbImage::new(1, 1), |picture| picture.into_rgb8());
    let size = [picture.width(), picture.height()].map(|side| side as usize);
    let texture = context.load_texture(example.title, egui::ColorImage::from_rgb(size, &picture), Default::default());
    context.data_mut(|data| data.insert_temp(id, texture.clone()));
    texture
}
