//! The picture in the middle of the window.
//!
//! The scene is kept in a texture and drawn again only when it changes, so a frame for a tooltip costs almost nothing.

use super::mouse::{Drag, pointer, steer};
use super::tools::{Sight, Tool};
use crate::Mesh;
use crate::app::platform::overlay::Overlay;
use crate::app::state::App;
use crate::app::ui::annotate;
use crate::render::{Gpu, PictureOptions, Quality, Renderer, Shot, Targets};
use crate::scene::camera::Sphere;
use egui::{Rect, Response, Sense};
use glam::{UVec2, Vec2, Vec3};
use std::time::{Duration, Instant};

/// Frames slower than this are drawn as drafts while anything moves.
const SLOW: Duration = Duration::from_millis(45);
/// How long the scene must be still before a draft is replaced.
const SETTLE: Duration = Duration::from_millis(250);
const FULL: Quality = Quality { multisample: true, supersample: 1 };
const DRAFT: Quality = Quality { multisample: false, supersample: 1 };

pub(in crate::app) struct Viewport {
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
        app.panels.viewport_size = size;
        let picture = ui.painter().add(egui::Shape::Noop);
        let mesh = app.loader.mesh.clone();
        let (shot, is_flat) = mesh
            .as_ref()
            .and_then(|mesh| run_demo(&response, app, mesh, &self.renderer))
            .unwrap_or_else(|| (run_tools(&response, app, mesh.as_ref()), false));
        let texture = self.prepare(ui.ctx(), shot, overlay);
        ui.painter().set(
            picture,
            egui::Shape::image(
                texture,
                rect,
                Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0)),
                egui::Color32::WHITE,
            ),
        );
        super::panels::over_picture(ui, rect, app, is_flat);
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

/// Lets the mouse steer the camera or direct the frost, and paints what the tool shows.
fn run_tools(response: &Response, app: &mut App, mesh: Option<&Mesh>) -> Shot {
    let (subject, pointer) = (mesh.map_or(Sphere { center: Vec3::ZERO, radius: 1.0 }, Sphere::from), pointer(response));
    let is_taken =
        app.tools.has_pointer() || (app.tools.tool != Tool::Orbit && (pointer.pressed_at.is_some() || pointer.clicked));
    steer(response, &mut app.document.scene.view, subject, mesh, if is_taken { Drag::IsTaken } else { Drag::Orbits });
    let camera = app.document.scene.view.camera(subject, app.panels.viewport_size);
    if let Some(mesh) = mesh.filter(|_| app.tools.tool != Tool::Orbit) {
        let (frost, had_pointer) = (app.grower.frost(&app.document.scene.growth).cloned(), app.tools.has_pointer());
        let drawing = app.tools.run(
            pointer,
            &Sight { mesh, camera, scale: pointer.scale },
            &mut app.document.scene.growth,
            frost.as_deref(),
        );
        annotate::marks(
            &response.ctx.layer_painter(response.layer_id).with_clip_rect(response.rect),
            &camera,
            &drawing.marks,
            &Default::default(),
            0.0,
        );
        if had_pointer != app.tools.has_pointer() {
            response.ctx.request_repaint();
        }
        if response.hovered() {
            response.ctx.set_cursor_icon(egui::CursorIcon::Crosshair);
        }
    }
    Shot { map: app.preview.shown, ..Shot::new(camera, app.document.scene.look.clone(), app.timeline.playhead) }
}

/// Runs the demo, if one is open, and paints its marks. Returns the shot for its solids, and whether it is flat.
fn run_demo(response: &Response, app: &mut App, mesh: &Mesh, renderer: &Renderer) -> Option<(Shot, bool)> {
    let (context, size, pointer) = (&response.ctx, app.panels.viewport_size, pointer(response));
    let seconds = app.demos.moved.take().map_or(0.0, |last| last.elapsed().as_secs_f64());
    let capture = app.demos.capture.take();
    let (started, (player, inputs)) = (Instant::now(), super::demos::running(app, mesh)?);
    let (stage, subject) = player.stage(inputs);
    // A new press may yet land on something, so the camera waits a frame.
    let drag = if player.is_holding() || pointer.pressed_at.is_some() {
        Drag::IsTaken
    } else if stage.is_flat() {
        Drag::Pans
    } else {
        Drag::Orbits
    };
    steer(response, &mut player.view, subject, stage.shows_mesh.then_some(mesh), drag);
    let mut canvas = player.frame(inputs, size, pointer, Some(seconds));
    if canvas.is_hot() {
        context.set_cursor_icon(if pointer.is_down { egui::CursorIcon::Grabbing } else { egui::CursorIcon::Grab });
    }
    annotate::marks(
        &context.layer_painter(response.layer_id).with_clip_rect(response.rect),
        &canvas.camera(),
        &canvas.draw.marks,
        &canvas.report,
        0.0,
    );
    let shot = Shot::of_demo(&mut canvas, stage, pointer.scale);
    let save = |path: std::path::PathBuf| {
        let mut picture =
            renderer.picture(&shot, PictureOptions { supersample: 1, transparent: false }, &Default::default())?;
        renderer.annotate(&mut picture, &canvas, player.part)?;
        picture.save_png(&path).map(|()| format!("Saved {}", path.display()))
    };
    let saved = capture.map(save);
    let (is_moving, report, to_frost) = (canvas.is_moving, canvas.report, canvas.to_frost);
    if let Some(outcome) = saved {
        app.report(outcome);
    }
    if let Some(pieces) = to_frost {
        super::demos::frost_room(app, &pieces);
    }
    if is_moving || report != app.demos.report {
        context.request_repaint();
    }
    (app.demos.report, app.demos.shows_mesh, app.demos.moved) =
        (report, stage.shows_mesh, is_moving.then_some(started));
    Some((shot, stage.is_flat()))
}
