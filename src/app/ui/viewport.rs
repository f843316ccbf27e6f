//! The picture in the middle of the window.

use super::easel::Easel;
use super::mouse::{Drag, focus_on_click, pointer, steer};
use super::tools::{Sight, Tool};
use crate::app::platform::overlay::Overlay;
use crate::app::state::App;
use crate::app::ui::annotate;
use crate::mesh::{Figure, Mesh};
use crate::render::{Map, PictureOptions, Renderer, Shot};
use crate::scene::camera::Sphere;
use crate::scene::look::Style;
use egui::{Rect, Response, Sense};
use glam::{Vec2, Vec3};
use std::time::Instant;

pub(super) fn show(easel: &mut Easel, ui: &mut egui::Ui, app: &mut App, overlay: &mut Overlay) {
    let (rect, response) =
        ui.allocate_exact_size(ui.available_size().max(egui::Vec2::ZERO), Sense::CLICK | Sense::DRAG);
    let size = (Vec2::new(rect.width(), rect.height()) * ui.pixels_per_point()).round().max(Vec2::ONE);
    app.panels.viewport_size = size;
    let picture = ui.painter().add(egui::Shape::Noop);
    let mesh = app.loader.mesh.clone();
    let (shot, is_flat) = mesh
        .as_ref()
        .and_then(|mesh| run_demo(&response, app, mesh, &easel.renderer))
        .unwrap_or_else(|| (run_tools(&response, app, mesh.as_ref()), false));
    let texture = easel.prepare(ui.ctx(), shot, overlay);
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

/// Lets the mouse steer the camera or direct the frost, and paints what the tool shows.
fn run_tools(response: &Response, app: &mut App, mesh: Option<&Mesh>) -> Shot {
    let (subject, pointer) = (mesh.map_or(Sphere::new(Vec3::ZERO, 1.0), Sphere::from), pointer(response));
    app.follow_animation();
    let pose = app.pose.clone();
    let figure = mesh.map(|mesh| Figure { mesh, pose: pose.as_deref() });
    let is_taken =
        app.tools.has_pointer() || (app.tools.tool != Tool::Orbit && (pointer.pressed_at.is_some() || pointer.clicked));
    steer(response, &mut app.document.scene.view, subject, figure, if is_taken { Drag::IsTaken } else { Drag::Orbits });
    if let Some(figure) = figure.filter(|_| app.tools.tool == Tool::Orbit) {
        focus_on_click(response, &mut app.document.scene.view, figure);
    }
    let camera = app.document.scene.view.camera(subject, app.panels.viewport_size);
    if let Some(Figure { mesh, pose }) = figure.filter(|_| app.tools.tool != Tool::Orbit) {
        let (frost, had_pointer) = (app.grower.frost(&app.document.scene.growth).cloned(), app.tools.has_pointer());
        let drawing = app.tools.run(
            pointer,
            &Sight { mesh, pose, camera, scale: pointer.scale },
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
    let look = app.document.scene.look.clone();
    let mut shot = match mesh {
        Some(mesh) => Shot::of(mesh, pose, camera, look, app.timeline.playhead),
        None => Shot::new(camera, look, app.timeline.playhead),
    };
    shot.map = app.preview.shown;
    if shot.map != Map::Off {
        shot.look.style = Style::Lines;
    }
    shot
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
    steer(response, &mut player.view, subject, stage.shows_mesh.then_some(mesh.into()), drag);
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
        let mut picture = renderer.picture(&shot, PictureOptions::PLAIN, &Default::default())?;
        renderer.annotate(&mut picture, &canvas, player.part)?;
        picture.save(&path).map(|()| format!("Saved {}", path.display()))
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
