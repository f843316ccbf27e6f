//! The picture in the middle of the window: what the mouse does to it, and what it then shows.

use super::chooser::Purpose;
use super::gesture::{Drag, Gesture};
use super::state::{App, demo_inputs};
use super::tools::{Item, Sight, Tool};
use crate::app::jobs::tracing::Subject;

use crate::base::params::Change;
use crate::frost::mask::Mask;
use crate::lab::demos::Pointer;
use crate::lab::demos::{Canvas, Part, Report, Stage};
use crate::lab::draw::{Ink, Mark};
use crate::mesh::{Instance, Instances};
use crate::render::{Map, Shot};
use crate::scene::camera::{Camera, Sphere};
use crate::scene::look::{Look, Style};
use crate::scene::{Arrangement, Moment, Owner};
use glam::{Vec2, Vec3};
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
    /// What the tools draw. Its camera is in the coordinates of what they work on.
    pub directions: Option<Annotations>,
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
        Self { shot, annotations, directions: None, cursor: None, is_flat: false, is_moving: false, capture: None }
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
            let (grown, world) = self.grower.grown(self.scene()).cloned().zip(self.lighting.world.clone())?;
            let moment = self.moment();
            let amounts = (0..grown.frosts.len()).map(|object| moment.amounts_of(object)).collect();
            (shot.look.is_traced() && is_free && !self.timeline.playing).then(|| Subject {
                shot: shot.clone(),
                grown,
                amounts,
                world,
            })
        };
        let (subject, Some(gpu)) = (subject(), &self.gpu) else { return };
        if let Err(error) = self.tracing.follow(subject, gpu, &self.wake) {
            self.report(Err(error));
        }
    }

    /// What the tools work on, as the window shows it: the selected object, or else everything. `scale` is pixels to an interface point.
    pub fn sight(&self, scale: f32) -> Option<Sight> {
        let (arrangement, scene) = (self.arrangement()?, self.scene());
        let camera = scene.camera(&self.seen(), &arrangement, self.panels.viewport_size);
        // The wind blows in the scene's axes.
        Some(match self.object().filter(|_| self.tools.tool != Tool::Wind || !scene.has_objects()) {
            Some(object) => Sight::of_model(&arrangement.instances[object], camera, scale),
            None => Sight::of_scene(arrangement, scene.standing(self.meshes()), camera, scale),
        })
    }

    /// The mask to show on the model.
    pub fn shown_mask(&self) -> Option<&Mask> {
        let Item::Mask(index) = self.tools.hovered.or(self.tools.selected)? else { return None };
        self.growth().masks.get(index).filter(|_| !self.timeline.playing && !self.demos.is_open)
    }

    fn run_tools(&mut self, gesture: &Gesture) -> Showing {
        let Gesture { size, pointer, .. } = *gesture;
        self.arranged = self.arrangement();
        let Some(arrangement) = self.arranged.clone() else {
            let Moment { view, look, progress, .. } = self.seen();
            return Showing::of(Shot::new(view.camera(Sphere::new(Vec3::ZERO, 1.0), size), look, progress));
        };
        let was_held = self.tools.has_pointer() || self.handles.is_held();
        let is_on_a_handle = self.grip_handles(pointer, &arrangement);
        self.look_around(gesture, &arrangement, is_on_a_handle);
        self.drag_handles(pointer, &arrangement);
        let drawn = self.direct_frost(pointer, &gesture.trail);

        let (moment, arrangement) = (self.seen(), self.arrangement().unwrap_or(arrangement));
        let mut showing = Showing::of(Shot::of(self.scene(), &moment, &arrangement, &self.grower.timings, size));
        showing.shot.map = self.preview.shown;
        if showing.shot.map != Map::Off {
            showing.shot.look.style = Style::Lines;
        }
        showing.directions = drawn;
        showing.annotations.marks = self.draw_handles(pointer, &arrangement).marks;
        if self.handles.is_held() {
            showing.cursor = Some(Cursor::Grabbing);
        } else if gesture.hover.is_some() && self.tools.tool != Tool::Orbit {
            showing.cursor = Some(Cursor::Crosshair);
        }
        showing.is_moving = pointer.clicked || was_held != (self.tools.has_pointer() || self.handles.is_held());
        showing
    }

    /// Lets the mouse steer the camera, focus it or select, unless a tool or a handle has it.
    fn look_around(&mut self, gesture: &Gesture, arrangement: &Arrangement, is_on_a_handle: bool) {
        let (pointer, Arrangement { instances, subject, .. }) = (gesture.pointer, arrangement);
        let is_orbit = self.tools.tool == Tool::Orbit;
        let is_the_tools = self.tools.has_pointer() || (!is_orbit && (pointer.pressed_at.is_some() || pointer.clicked));
        let drag = if is_the_tools || is_on_a_handle { Drag::IsTaken } else { Drag::Orbits };
        let can_focus = is_orbit && !is_on_a_handle && self.click_focuses();
        let is_focus_keyed = self.scene().keys.has("focus");
        self.steer(|view| {
            gesture.steer(view, *subject, instances, drag);
            if can_focus {
                gesture.focus(view, *subject, instances, is_focus_keyed);
            }
        });
        // These tools are about one object.
        let needs_object = matches!(self.tools.tool, Tool::Lock | Tool::Parts) && self.object().is_none();
        let can_select = (is_orbit && !can_focus && !is_on_a_handle) || needs_object;
        if let Some((pixel, camera)) =
            pointer.at.filter(|_| pointer.clicked && can_select).and_then(|pixel| Some((pixel, self.camera()?)))
        {
            let hit = instances.cast(&camera.ray(pixel)).filter(|_| self.scene().has_objects());
            self.select(hit.map_or(Owner::Scene, |(object, _)| Owner::Object(object)));
        }
    }

    /// Among objects a click selects, except on the pages that have the lens and the camera.
    pub fn click_focuses(&self) -> bool {
        let is_at_the_lens = matches!(self.panels.stage, super::Stage::Look | super::Stage::Output);
        self.moment().view.aperture > 0.0 && (is_at_the_lens || !self.scene().has_objects())
    }

    /// Returns what the tool draws.
    fn direct_frost(&mut self, pointer: Pointer, trail: &[Vec2]) -> Option<Annotations> {
        let sight = self.sight(pointer.scale)?;
        let (frost, progress, owner) = (self.frost().cloned(), self.moment().progress, self.edited());
        let count =
            |frost: &crate::Frost| self.grower.count_shown(self.object().unwrap_or(0), progress, frost.full_count());
        let shown = frost.as_ref().map(|frost| (frost, count(frost)));
        let scene = &mut self.document.scene;
        let calm = scene.growth_of(owner).wind();
        let drawing = self.tools.run(pointer, trail, &sight, scene.growth_of_mut(owner), shown);
        let wind = scene.growth_of(owner).wind();
        for (key, speed) in ["wind_x", "wind_y", "wind_z"].into_iter().zip(wind.to_array()).filter(|_| wind != calm) {
            scene.apply(owner, &Change::Number(key, speed.into()));
        }
        if let Some(news) = self.tools.news.take() {
            self.report(Ok(news));
        }
        Some(Annotations { camera: sight.camera, marks: drawing.marks, report: Report::default() })
    }

    /// `None` unless a demo is on show.
    fn run_demo(&mut self, gesture: &Gesture) -> Option<Showing> {
        let Gesture { size, pointer, .. } = *gesture;
        let started = Instant::now();
        let seconds = self.demos.moved.take().map_or(0.0, |last| last.elapsed().as_secs_f64());
        let capture = self.demos.capture.take();
        let inputs = demo_inputs(&self.document.scene, &self.loader.meshes, &self.grower)?;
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
        let shown: Instances = stage.shows_mesh.then(|| Instance::alone(inputs.mesh, None)).into_iter().collect();
        gesture.steer(&mut player.view, subject, &shown, drag);
        let mut canvas = player.frame(inputs, size, pointer, Some(seconds));
        let showing = Showing {
            capture: capture.map(|path| (path, player.part)),
            shot: Shot::of_demo(&mut canvas, stage, pointer.scale),
            annotations: Annotations::of_demo(&mut canvas),
            directions: None,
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
