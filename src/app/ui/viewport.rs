//! The picture in the middle of the window.

use super::overlay::Overlay;
use super::progressive::ProgressiveViewport;
use super::wash::Wash;
use super::{annotate, mouse};
use crate::Result;
use crate::app::model::{App, Cursor, Gesture, Showing};
use crate::render::{PictureOptions, Renderer};
use egui::{Color32, CursorIcon, Rect, Response, Sense, Ui};

const OUTSIDE_GATE: Color32 = Color32::from_gray(9);
/// Of a texture.
const ALL_OF_IT: Rect = Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0));

/// The room that the panels have left, in one frame.
pub(super) struct Viewport {
    pub whole: Rect,
    /// Its `rect` is the picture's.
    response: Response,
}

impl Viewport {
    pub fn allocate(ui: &mut Ui, app: &App) -> Self {
        let whole = Rect::from_min_size(ui.cursor().min, ui.available_size().max(egui::Vec2::ZERO));
        // The pointer works outside the gate too, and its places are counted from the picture's corner.
        let mut response = ui.allocate_rect(whole, Sense::CLICK | Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Canvas, true, "The view"));
        response.rect = gate(whole, app);
        Self { whole, response }
    }

    pub fn gesture(&self) -> Gesture {
        let gesture = mouse::gesture(&self.response);
        if gesture.pointer.pressed_at.is_some() {
            self.response.ctx.memory_mut(egui::Memory::stop_text_input);
        }
        gesture
    }

    pub fn paint(
        &self,
        ui: &Ui,
        app: &App,
        showing: Showing,
        progressive: &mut ProgressiveViewport,
        wash: &mut Wash,
        overlay: &mut Overlay,
    ) {
        let (context, rect) = (ui.ctx(), self.response.rect);
        ui.painter().rect_filled(self.whole, 0, OUTSIDE_GATE);
        let raster = progressive.prepare(context, showing.shot, app.tracing.is_on(), overlay);
        let traced = progressive.fade.layers(context, app.tracing.picture.as_ref());
        for (texture, tint) in [(raster, Color32::WHITE)].into_iter().chain(traced) {
            ui.painter().image(texture, rect, ALL_OF_IT, tint);
        }
        let painter = ui.painter_at(self.whole);
        if let Some(mask) = app.shown_mask()
            && let Some(sight) = app.sight(ui.pixels_per_point())
        {
            painter.image(wash.texture(context, mask, &sight), rect, ALL_OF_IT, Color32::WHITE);
        }
        for annotations in showing.directions.iter().chain([&showing.annotations]) {
            annotate::marks(&painter, rect, annotations, 0.0);
        }
        match showing.cursor {
            Some(Cursor::Crosshair) => context.set_cursor_icon(CursorIcon::Crosshair),
            Some(Cursor::Grab) => context.set_cursor_icon(CursorIcon::Grab),
            Some(Cursor::Grabbing) => context.set_cursor_icon(CursorIcon::Grabbing),
            None => {}
        }
        if showing.is_moving {
            context.request_repaint();
        }
    }
}

/// Where the picture goes: all of the room, or the largest frame of the output's shape.
fn gate(room: Rect, app: &App) -> Rect {
    let scene = app.scene();
    if !app.shows_gate() {
        return room;
    }
    let shape = egui::vec2(scene.output.width as f32, scene.output.height as f32);
    Rect::from_center_size(room.center(), shape * (room.size() / shape).min_elem())
}

/// Saves a demo's frame, if that has been asked for. Returns the message to show.
pub(super) fn capture(renderer: &Renderer, showing: &Showing) -> Option<Result<String>> {
    let (path, part) = showing.capture.as_ref()?;
    let save = || {
        let mut picture = renderer.picture(&showing.shot, PictureOptions::PLAIN, &Default::default())?;
        renderer.annotate(&mut picture, &showing.annotations, part)?;
        picture.save(path).map(|()| format!("Saved {}", path.display()))
    };
    Some(save())
}
