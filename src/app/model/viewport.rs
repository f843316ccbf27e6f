//! The picture in the middle of the window: what the mouse does to it, and what it then shows.

use super::chooser::Purpose;
use super::gesture::{Drag, Gesture};
use super::state::App;
use super::tools::{Item, Sight, Tool};
use crate::app::jobs::tracing::Subject;
use crate::frost::count_at;
use crate::frost::mask::Mask;
use crate::lab::demos::{Canvas, Inputs, Part, Report, Stage};
use crate::lab::draw::{Ink, Mark};
use crate::mesh::Figure;
use crate::render::{Map, Shot};
use crate::scene::Moment;
use crate::scene::camera::{Camera, Sphere};
use crate::scene::look::{Look, Style};
use glam::Vec3;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

/// What is drawn over a picture.
pub(crate) struct Annotations {
    pub camera: Camera,
    pub marks: Vec<(Mark, Ink)>,
    pub report: Report,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::app) enum Cursor {
    Crosshair,
    Grab,
    Grabbing,
}

/// One frame of the viewport.
pub(in crate::app) struct Showing {
    pub shot: Shot,
    pub annotations: Annotations,
    pub cursor: Option<Cursor>,
    /// Whether it is a demo that is seen straight on.
    pub is_flat: bool,
    /// Whether it wants another frame straight away.
    pub is_moving: bool,
    /// Where to save this frame of a demo.
    pub capture: Option<(PathBuf, &'static Part)>,
}

impl Annotations {
    /// Takes a demo's marks.
    pub fn of_demo(canvas: &mut Canvas) -> Self {
        Self { camera: canvas.camera(), marks: std::mem::take(&mut canvas.draw.marks), report: canvas.report.clone() }
    }
}

impl Showing {
    fn of(shot: Shot) -> Self {
        let annotations = Annotations { camera: shot.camera, marks: Vec::new(), report: Report::default() };
        Self { shot, annotations, cursor: None, is_flat: false, is_moving: false, capture: None }
    }
}

impl Shot {
    /// Takes a demo's solids. The frost is dimmed, so that the marks stand out.
    pub fn of_demo(canvas: &mut Canvas, stage: Stage, point: f32) -> Self {
        let look = Look {
            style: Style::Lines,
            glints: 0.0,
            front: 0.0,
            glow: 0.0,
            haze: 0.0,
            frost_color: 0x4c6c94,
            thickness: 0.5,
            surface_color: 0x4a78b8,
            ..Look::default()
        };
        let solids = Arc::new(std::mem::take(&mut canvas.draw.solids));
        Self {
            solids,
            shows_model: stage.shows_mesh && !canvas.hides_model,
            point,
            ..Self::new(canvas.camera(), look, canvas.playhead)
        }
    }
}

impl App {
    /// Lets the mouse steer the camera, direct the frost or play with the demo.
    pub fn run_viewport(&mut self, gesture: &Gesture) -> Showing {
        self.panels.viewport_size = gesture.size;
        let showing = self.run_demo(gesture).unwrap_or_else(|| self.run_tools(gesture));
        self.follow_with_tracing(&showing.shot);
        showing
    }

    fn follow_with_tracing(&mut self, shot: &Shot) {
        let subject = || {
            // Other jobs come first, and an export leaves a finished picture where it is.
            let is_free = self.busy().is_none() || self.tracing.picture.is_some();
            let (frost, world) = self.frost().cloned().zip(self.lighting.world.clone())?;
            (shot.look.is_traced() && is_free && !self.timeline.playing).then(|| Subject {
                shot: shot.clone(),
                frost,
                world,
            })
        };
        let (subject, Some(gpu)) = (subject(), &self.gpu) else { return };
        if let Err(error) = self.tracing.follow(subject, gpu, &self.wake) {
            self.report(Err(error));
        }
    }

    /// The model as the window shows it. `scale` is pixels to an interface point.
    pub fn sight(&self, scale: f32) -> Option<Sight<'_>> {
        Some(Sight { mesh: self.mesh()?, pose: self.pose.as_deref(), camera: self.camera()?, scale })
    }

    /// The mask to show on the model.
    pub fn shown_mask(&self) -> Option<&Mask> {
        let Item::Mask(index) = self.tools.hovered.or(self.tools.selected)? else { return None };
        self.scene().growth.masks.get(index).filter(|_| !self.timeline.playing && !self.demos.is_open)
    }

    fn run_tools(&mut self, gesture: &Gesture) -> Showing {
        self.follow_animation();
        let Gesture { size, pointer, .. } = *gesture;
        let pose = self.pose.clone();
        let Some(mesh) = &self.mesh().cloned() else {
            let Moment { view, look, progress, .. } = self.seen();
            return Showing::of(Shot::new(view.camera(Sphere::new(Vec3::ZERO, 1.0), size), look, progress));
        };
        let figure = Figure { mesh, pose: pose.as_deref() };
        let is_orbit = self.tools.tool == Tool::Orbit;
        let had_pointer = self.tools.has_pointer();
        let is_taken = had_pointer || (!is_orbit && (pointer.pressed_at.is_some() || pointer.clicked));
        let is_focus_keyed = self.scene().keys.has("focus");
        self.steer(|view| {
            gesture.steer(
                view,
                view.subject(figure),
                Some(figure),
                if is_taken { Drag::IsTaken } else { Drag::Orbits },
            );
            if is_orbit {
                gesture.focus(view, figure, is_focus_keyed);
            }
        });
        let moment = self.seen();
        let camera = self.scene().camera(&moment, mesh, figure.pose, size);
        let sight = Sight { mesh, pose: figure.pose, camera, scale: pointer.scale };
        let frost = self.frost().cloned();
        let shown = frost.as_ref().map(|frost| (frost, count_at(moment.progress, frost.full_count())));
        let drawing = self.tools.run(pointer, &gesture.trail, &sight, &mut self.document.scene.growth, shown);
        if let Some(news) = self.tools.news.take() {
            self.report(Ok(news));
        }
        let mut showing = Showing::of(Shot::of(mesh, pose, camera, moment.look, moment.progress));
        showing.shot.map = self.preview.shown;
        if showing.shot.map != Map::Off {
            showing.shot.look.style = Style::Lines;
        }
        showing.annotations.marks = drawing.marks;
        showing.cursor = (gesture.hover.is_some() && !is_orbit).then_some(Cursor::Crosshair);
        showing.is_moving = had_pointer != self.tools.has_pointer();
        showing
    }

    /// `None` unless a demo is on show.
    fn run_demo(&mut self, gesture: &Gesture) -> Option<Showing> {
        let Gesture { size, pointer, .. } = *gesture;
        let started = Instant::now();
        let seconds = self.demos.moved.take().map_or(0.0, |last| last.elapsed().as_secs_f64());
        let capture = self.demos.capture.take();
        let (scene, mesh) = (&self.document.scene, self.loader.mesh.as_ref()?);
        let inputs =
            Inputs { mesh, path: scene.source.path(), frost: self.grower.frost(&scene.growth), up: scene.view.up };
        let player = self.demos.running_mut()?;
        let (stage, subject) = player.stage(inputs);
        // A new press may yet land on something, so the camera waits a frame.
        let drag = if player.is_holding() || pointer.pressed_at.is_some() {
            Drag::IsTaken
        } else if stage.is_flat() {
            Drag::Pans
        } else {
            Drag::Orbits
        };
        gesture.steer(&mut player.view, subject, stage.shows_mesh.then_some(mesh.into()), drag);
        let mut canvas = player.frame(inputs, size, pointer, Some(seconds));
        let showing = Showing {
            capture: capture.map(|path| (path, player.part)),
            shot: Shot::of_demo(&mut canvas, stage, pointer.scale),
            annotations: Annotations::of_demo(&mut canvas),
            cursor: canvas.is_hot().then_some(if pointer.is_down { Cursor::Grabbing } else { Cursor::Grab }),
            is_flat: stage.is_flat(),
            is_moving: canvas.is_moving || canvas.report != self.demos.report,
        };
        let Canvas { is_moving, report, to_frost, to_save, .. } = canvas;
        self.demos.report = report;
        self.demos.shows_mesh = stage.shows_mesh;
        self.demos.moved = is_moving.then_some(started);
        if let Some(pieces) = to_frost {
            self.frost_room(&pieces);
        }
        if to_save.is_some() {
            self.demos.product = to_save;
            self.ask(Purpose::Product);
        }
        Some(showing)
    }
}
