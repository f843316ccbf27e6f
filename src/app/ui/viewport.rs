//! The picture in the middle of the window.

use super::mouse::{Drag, focus_on_click, pointer, steer, trail};
use super::progressive::ProgressiveViewport;
use super::tools::{Item, Sight, Tool};
use crate::app::platform::overlay::Overlay;
use crate::app::state::App;
use crate::app::ui::annotate;
use crate::frost::count_at;
use crate::mesh::{Figure, Mesh};
use crate::render::{Map, PictureOptions, Renderer, Shot};
use crate::scene::Moment;
use crate::scene::camera::Sphere;
use crate::scene::look::Style;
use egui::{Color32, Rect, Response, Sense};
use glam::{Vec2, Vec3};
use std::time::Instant;

const OUTSIDE_GATE: Color32 = Color32::from_gray(9);
/// Of a texture.
const ALL_OF_IT: Rect = Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0));

pub(super) fn show(progressive: &mut ProgressiveViewport, ui: &mut egui::Ui, app: &mut App, overlay: &mut Overlay) {
    let whole = Rect::from_min_size(ui.cursor().min, ui.available_size().max(egui::Vec2::ZERO));
    let rect = gate(whole, app);
    ui.painter().rect_filled(whole, 0, OUTSIDE_GATE);
    // The pointer works outside the gate too, and its places are counted from the picture's corner.
    let mut response = ui.allocate_rect(whole, Sense::CLICK | Sense::DRAG);
    response.rect = rect;
    let size = (Vec2::new(rect.width(), rect.height()) * ui.pixels_per_point()).round().max(Vec2::ONE);
    app.panels.viewport_size = size;
    let picture = ui.painter().add(egui::Shape::Noop);
    let mesh = app.loader.mesh.clone();
    let (shot, is_flat) = mesh
        .as_ref()
        .and_then(|mesh| run_demo(&response, app, mesh, &progressive.renderer))
        .unwrap_or_else(|| (run_tools(&response, app, mesh.as_ref()), false));
    let texture = progressive.prepare(ui.ctx(), shot, overlay);
    ui.painter().set(picture, egui::Shape::image(texture, rect, ALL_OF_IT, Color32::WHITE));
    super::panels::over_picture(ui, whole, app, is_flat);
}

/// Where the picture goes: all of the room, or the largest frame of the output's shape.
fn gate(room: Rect, app: &App) -> Rect {
    let scene = &app.document.scene;
    if app.demos.is_open || !(scene.holds_camera() || scene.output.gate) {
        return room;
    }
    let shape = egui::vec2(scene.output.width as f32, scene.output.height as f32);
    Rect::from_center_size(room.center(), shape * (room.size() / shape).min_elem())
}

/// Lets the mouse steer the camera or direct the frost, and paints what the tool shows.
fn run_tools(response: &Response, app: &mut App, mesh: Option<&Mesh>) -> Shot {
    app.follow_animation();
    let pose = app.pose.clone();
    let size = app.panels.viewport_size;
    let Some(mesh) = mesh else {
        let Moment { view, look, progress, .. } = app.seen();
        return Shot::new(view.camera(Sphere::new(Vec3::ZERO, 1.0), size), look, progress);
    };
    let figure = Figure { mesh, pose: pose.as_deref() };
    let pointer = pointer(response);
    if pointer.pressed_at.is_some() {
        response.ctx.memory_mut(egui::Memory::stop_text_input);
    }
    let is_orbit = app.tools.tool == Tool::Orbit;
    let is_taken = app.tools.has_pointer() || (!is_orbit && (pointer.pressed_at.is_some() || pointer.clicked));
    let is_focus_keyed = app.document.scene.keys.has("focus");
    app.steer(|view| {
        steer(response, view, mesh.into(), Some(figure), if is_taken { Drag::IsTaken } else { Drag::Orbits });
        if is_orbit {
            focus_on_click(response, view, figure, is_focus_keyed);
        }
    });
    let moment = app.seen();
    let camera = app.document.scene.camera(&moment, mesh, figure.pose, size);
    let sight = Sight { mesh, pose: figure.pose, camera, scale: pointer.scale };
    let painter = response.ctx.layer_painter(response.layer_id).with_clip_rect(response.rect);
    let growth = &mut app.document.scene.growth;
    if let Some(Item::Mask(index)) = app.tools.hovered.or(app.tools.selected)
        && let Some(mask) = growth.masks.get(index).filter(|_| !app.timeline.playing)
    {
        painter.image(app.tools.wash.texture(&response.ctx, mask, &sight), response.rect, ALL_OF_IT, Color32::WHITE);
    }
    let frost = app.grower.frost(growth).cloned();
    let shown = frost.as_ref().map(|frost| (frost, count_at(moment.progress, frost.full_count())));
    let had_pointer = app.tools.has_pointer();
    let drawing = app.tools.run(pointer, &trail(response), &sight, growth, shown);
    annotate::marks(&painter, &camera, &drawing.marks, &Default::default(), 0.0);
    if had_pointer != app.tools.has_pointer() {
        response.ctx.request_repaint();
    }
    if let Some(news) = app.tools.news.take() {
        app.report(Ok(news));
    }
    if response.hovered() && !is_orbit {
        response.ctx.set_cursor_icon(egui::CursorIcon::Crosshair);
    }
    let mut shot = Shot::of(mesh, pose, camera, moment.look, moment.progress);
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
    let crate::lab::demos::Canvas { is_moving, report, to_frost, to_save, .. } = canvas;
    if let Some(outcome) = saved {
        app.report(outcome);
    }
    if let Some(pieces) = to_frost {
        super::demos::frost_room(app, &pieces);
    }
    if to_save.is_some() {
        app.demos.product = to_save;
        super::files::ask(app, super::files::Purpose::Product);
    }
    if is_moving || report != app.demos.report {
        context.request_repaint();
    }
    (app.demos.report, app.demos.shows_mesh, app.demos.moved) =
        (report, stage.shows_mesh, is_moving.then_some(started));
    Some((shot, stage.is_flat()))
}
