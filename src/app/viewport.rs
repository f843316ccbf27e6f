//! The picture in the middle of the window, and the mouse that steers its camera.
//!
//! The scene is kept in a texture and drawn again only when it changes, so a frame for a tooltip costs almost nothing.

use super::state::App;
use crate::Mesh;
use crate::camera::{Camera, Sphere, View};
use crate::render::{Gpu, Overlay, Quality, Renderer, Shot, Targets};
use egui::{PointerButton, Rect, Response, Sense};
use glam::{UVec2, Vec2, Vec3};
use std::time::{Duration, Instant};

const DEGREES_A_POINT: f32 = 0.35;
/// Frames slower than this are drawn as drafts while anything moves.
const SLOW: Duration = Duration::from_millis(45);
/// How long the scene must be still before a draft is replaced.
const SETTLE: Duration = Duration::from_millis(250);
const FULL: Quality = Quality { multisample: true, supersample: 1 };
const DRAFT: Quality = Quality { multisample: false, supersample: 1 };

pub(super) struct Viewport {
    pub renderer: Renderer,
    targets: Option<(Targets, egui::TextureId)>,
    /// What the texture holds, with the renderer's revision.
    drawn: Option<(Shot, u64)>,
    is_stale: bool,
    changed: Instant,
    is_turning: bool,
    is_slow: bool,
}

impl Viewport {
    pub fn new(gpu: Gpu) -> Self {
        Self {
            is_slow: gpu.is_software(),
            renderer: Renderer::new(gpu),
            targets: None,
            drawn: None,
            is_stale: false,
            is_turning: false,
            changed: Instant::now(),
        }
    }

    pub fn show(&mut self, ui: &mut egui::Ui, app: &mut App, overlay: &mut Overlay) {
        let (rect, response) =
            ui.allocate_exact_size(ui.available_size().max(egui::Vec2::ZERO), Sense::CLICK | Sense::DRAG);
        let size = (Vec2::new(rect.width(), rect.height()) * ui.pixels_per_point()).round().max(Vec2::ONE);
        app.viewport_size = size;
        let subject = app.mesh.as_ref().map_or(Sphere { center: Vec3::ZERO, radius: 1.0 }, Sphere::from);
        let camera = app.scene.view.camera(subject, size);
        steer(&response, &mut app.scene.view, &camera, app.mesh.as_ref());

        let shot = Shot {
            camera: app.scene.view.camera(subject, size),
            look: app.scene.look.clone(),
            playhead: app.timeline.playhead,
        };
        let texture = self.prepare(ui.ctx(), shot, overlay);
        ui.painter().image(
            texture,
            rect,
            Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0)),
            egui::Color32::WHITE,
        );
        super::panels::over_picture(ui, rect, app);
    }

    /// Decides whether, and how well, to draw the scene this frame.
    fn prepare(&mut self, context: &egui::Context, shot: Shot, overlay: &mut Overlay) -> egui::TextureId {
        let full_size = shot.camera.size.as_uvec2();
        // Growth is worth seeing sharp, but a moving camera hides a lower resolution.
        let is_turning = self.drawn.as_ref().is_some_and(|(drawn, _)| drawn.camera != shot.camera);
        let wanted = Some((shot, self.renderer.revision()));
        if wanted != self.drawn {
            (self.drawn, self.is_stale, self.changed, self.is_turning) = (wanted, true, Instant::now(), is_turning);
        }
        let is_draft = self.is_slow && (self.is_stale || self.changed.elapsed() < SETTLE);
        if is_draft {
            context.request_repaint_after(SETTLE);
        }
        let (size, quality) = match (is_draft, self.is_turning) {
            (true, true) => ((full_size / 2).max(UVec2::ONE), DRAFT),
            (true, false) => (full_size, DRAFT),
            (false, _) => (full_size, FULL),
        };
        let gpu = &self.renderer.gpu;
        match &self.targets {
            Some((targets, id))
                if (targets.size, targets.quality) == (size.min(UVec2::splat(gpu.largest_texture())), quality) =>
            {
                *id
            }
            earlier => {
                let targets = Targets::new(gpu, size, quality);
                let id = overlay.share(gpu, &targets.output, earlier.as_ref().map(|(_, id)| *id));
                (self.targets, self.is_stale) = (Some((targets, id)), true);
                id
            }
        }
    }

    /// Draws the scene if it has changed, and says whether it had.
    pub fn draw(&mut self) -> bool {
        let (Some((shot, _)), Some((targets, _)), true) =
            (&self.drawn, &self.targets, std::mem::take(&mut self.is_stale))
        else {
            return false;
        };
        self.renderer.draw(shot, targets);
        true
    }

    /// Takes note of how long the frame just drawn took.
    pub fn learn(&mut self, took: Duration) {
        match &self.targets {
            Some((targets, _)) if targets.quality == FULL => {
                self.is_slow = took > SLOW && self.renderer.gpu.is_software()
            }
            // A slow frame must not use up the wait for stillness.
            _ => self.changed = Instant::now(),
        }
    }
}

/// Orbits, pans and zooms by the mouse.
fn steer(response: &Response, view: &mut View, camera: &Camera, mesh: Option<&Mesh>) {
    let scale = response.ctx.pixels_per_point();
    let drag = Vec2::new(response.drag_delta().x, response.drag_delta().y);
    let (shift, scroll, pinch) =
        response.ctx.input(|input| (input.modifiers.shift, input.smooth_scroll_delta.y, input.zoom_delta()));
    if response.dragged_by(PointerButton::Secondary) || (response.dragged() && shift) {
        view.pan(camera, drag * scale);
    } else if response.dragged() {
        view.orbit(drag * DEGREES_A_POINT);
    }
    let Some(pointer) = response.hover_pos().map(|at| at - response.rect.min) else { return };
    let pixel = Vec2::new(pointer.x, pointer.y) * scale;
    let under_pointer = || {
        let ray = camera.ray(pixel);
        mesh?.0.bvh.cast(&ray).map(|hit| ray.at(hit.t))
    };
    let factor = (scroll * 0.004).exp() * pinch;
    if factor != 1.0 {
        view.zoom_at(camera.subject, under_pointer().unwrap_or_else(|| camera.beside(pixel, camera.pivot())), factor);
    }
    if let Some(point) = response.double_clicked().then(under_pointer).flatten() {
        view.pivot_on(camera, point);
    }
}
