//! The demos: settings and pointer events in, a drawing and a report out. No egui or wgpu.

mod catalogue;
mod collision_2d;
mod collision_3d;
mod container;
mod cross_product;
mod frost_step;
mod hand;
mod navmesh;
mod placement;
mod raycast;
mod reference;
mod report;
#[cfg(test)]
mod tests;

use crate::geometry::DAabb;
use crate::lab::draw::{Drawing, Place};
use crate::lab::query::{Expected, Mismatch, Query};
use crate::mesh::Frame;
use crate::scene::camera::{Camera, Sphere, Up, View};
use crate::{Frost, Mesh, Result};
use glam::{DVec2, DVec3, Vec2};
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

pub(crate) use catalogue::{DEMOS, Part};
pub(crate) use hand::Pointer;
use hand::{Grip, Hand};
use reference::Reference;
pub(crate) use report::Report;
use report::Shown;

/// A shape this many times the size of another is not framed whole.
const DWARFING: f64 = 6.0;

/// What the window has loaded.
#[derive(Clone, Copy)]
pub(crate) struct Inputs<'a> {
    pub mesh: &'a Mesh,
    /// The mesh's file, or the name of an embedded model.
    pub path: &'a Path,
    /// `None` while it is growing, and for a demo that has no use for it.
    pub frost: Option<&'a Arc<Frost>>,
    /// The axis that the user has said is up in the mesh.
    pub up: Up,
}

/// Something of a demo's that the user wants as a file.
pub(crate) struct Product {
    pub title: &'static str,
    /// The name to offer.
    pub name: String,
    pub extensions: &'static [&'static str],
    pub save: Saver,
}

type Saver = Box<dyn Fn(&Path) -> Result<()>>;

/// The widgets that a demo can ask for. Each says whether the user has just changed or clicked it.
pub(crate) trait Controls {
    fn choice(&mut self, label: &str, value: &mut usize, names: &[&str]) -> bool;
    fn number(&mut self, label: &str, value: &mut f64, range: RangeInclusive<f64>) -> bool;
    fn count(&mut self, label: &str, value: &mut usize, range: RangeInclusive<usize>) -> bool;
    fn switch(&mut self, label: &str, value: &mut bool) -> bool;
    fn button(&mut self, label: &str) -> bool;
}

/// What the camera frames when a demo opens.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stage {
    center: DVec3,
    radius: f64,
    /// Toward the camera. `None` for a flat demo, which is seen straight on and cannot be orbited.
    toward: Option<DVec3>,
    pub shows_mesh: bool,
}

impl Stage {
    const USUAL_VIEW: DVec3 = DVec3::new(0.45, 0.42, 0.79);

    fn flat(center: DVec2, radius: f64) -> Self {
        Self { toward: None, ..Self::space(center.in_space(), radius) }
    }

    fn space(center: DVec3, radius: f64) -> Self {
        Self {
            center,
            radius: if radius > 0.0 { radius } else { 1.0 },
            toward: Some(Self::USUAL_VIEW),
            shows_mesh: false,
        }
    }

    fn around<P: Place>(points: impl IntoIterator<Item = P>) -> Self {
        let bounds = DAabb::of(points.into_iter().map(P::in_space));
        if bounds.size().is_finite() {
            Self::space(bounds.center(), bounds.size().length() / 2.0)
        } else {
            Self::space(DVec3::ZERO, 1.0)
        }
    }

    fn of_mesh(mesh: &Mesh) -> Self {
        Self {
            shows_mesh: true,
            ..Self::space(mesh.frame().origin, f64::from(mesh.surface().radius) * mesh.frame().unit)
        }
    }

    /// Around two shapes; or, if one dwarfs the other, around the small one and the place where they come nearest.
    fn of_pair(bounds: [DAabb; 2], nearest: [DVec3; 2]) -> Self {
        let [a, b] = bounds.map(|bounds| bounds.size().length());
        let small = bounds[usize::from(b < a)];
        if a.max(b) > DWARFING * a.min(b) && a.min(b) > 0.0 {
            return Self::around([small.min, small.max, nearest[0], nearest[1]]).scaled(2.2);
        }
        Self::around(bounds.into_iter().flat_map(|bounds| [bounds.min, bounds.max]))
    }

    fn flattened(self) -> Self {
        Self { toward: None, ..self }
    }

    fn scaled(self, factor: f64) -> Self {
        Self { radius: self.radius * factor, ..self }
    }

    fn seen_from(self, toward: DVec3) -> Self {
        Self { toward: Some(toward), ..self }
    }

    pub fn is_flat(&self) -> bool {
        self.toward.is_none()
    }

    /// The local coordinates that it is drawn in: the mesh's own if that is on show.
    fn frame(&self, mesh: &Mesh) -> Frame {
        if self.shows_mesh { mesh.frame() } else { Frame::around(DAabb::of([self.center]).grown(self.radius)) }
    }
}

/// What a demo works with for one frame.
pub(crate) struct Canvas<'a> {
    inputs: Inputs<'a>,
    hand: Hand,
    pub draw: Drawing,
    pub report: Report,
    /// Since the last frame of an animation.
    seconds: f64,
    /// Whether it wants another frame straight away.
    pub is_moving: bool,
    /// Whether it may take as long as it needs, as for a picture file, and not leave work for later frames.
    is_patient: bool,
    /// How much of the frost to show.
    pub playhead: f32,
    /// A scene that the user wants frost on.
    pub to_frost: Option<Vec<crate::export::Piece>>,
    pub to_save: Option<Product>,
    /// Whether the demo has drawn the loaded mesh in its own way.
    pub hides_model: bool,
}

impl Canvas<'_> {
    /// The seconds to move an animation on by: 0 unless it `runs`.
    fn tick(&mut self, runs: bool) -> f64 {
        self.is_moving |= runs;
        if runs { self.seconds } else { 0.0 }
    }

    pub fn camera(&self) -> Camera {
        self.hand.camera
    }

    /// Whether the pointer is on, or is holding, something that can be dragged.
    pub fn is_hot(&self) -> bool {
        self.hand.is_hot
    }
}

trait Demo {
    /// Runs before each frame.
    fn stage(&mut self, inputs: Inputs) -> Stage;
    fn controls(&mut self, _: &mut dyn Controls) {}
    fn frame(&mut self, canvas: &mut Canvas);
    /// Its shapes as they stand, if a query can say them.
    fn query(&self, _: Inputs) -> Option<Query> {
        None
    }
    /// Takes up its own query again, with numbers changed. False leaves that to a new demo.
    fn retype(&mut self, _: &Query) -> bool {
        false
    }
    /// Shows one of the rays or pairs that it was opened with, from 0.
    fn turn_to(&mut self, _: usize) {}
    /// For a demo whose answers depend on which way is up.
    fn up_axis(&mut self) -> Option<&mut Up> {
        None
    }
    fn needs_frost(&self) -> bool {
        false
    }
}

/// A running demo, with its own camera.
pub(crate) struct Player {
    pub part: &'static Part,
    pub view: View,
    demo: Box<dyn Demo>,
    stage: Option<Stage>,
    grip: Option<Grip>,
    /// As of the last frame, to tell when the user has turned the view's.
    up: Up,
    reference: Option<Reference>,
}

impl Player {
    pub fn new(part: &'static Part) -> Self {
        Self::running(part, (part.open)())
    }

    fn running(part: &'static Part, demo: Box<dyn Demo>) -> Self {
        Self { part, view: View::default(), demo, stage: None, grip: None, up: Up::Y, reference: None }
    }

    pub fn controls(&mut self, controls: &mut dyn Controls) {
        self.demo.controls(controls);
    }

    pub fn query(&self, inputs: Inputs) -> Option<Query> {
        self.demo.query(inputs)
    }

    pub fn needs_frost(&self) -> bool {
        self.demo.needs_frost()
    }

    /// Sets another engine's answer to the query on show beside ours.
    pub fn compare(&mut self, query: &Query, expected: &Expected, mismatches: &[Mismatch]) {
        let item = mismatches.iter().find_map(|mismatch| mismatch.item).unwrap_or(0);
        self.demo.turn_to(item);
        self.reference = Some(Reference::new(query, expected, mismatches, item));
    }

    /// Shows its own query with numbers changed, from the same side.
    pub fn retype(&mut self, query: &Query) -> Result<()> {
        self.reference = None;
        if !self.demo.retype(query) {
            let Self { part, demo, .. } = Self::showing(query)?;
            (self.part, self.demo) = (part, demo);
        }
        Ok(())
    }

    pub fn is_holding(&self) -> bool {
        self.grip.is_some()
    }

    /// Lets the demo set its stage, and turns the camera if the demo asks for a new direction.
    pub fn stage(&mut self, inputs: Inputs) -> (Stage, Sphere) {
        if let Some(up) = self.demo.up_axis().filter(|_| self.view.up != self.up) {
            *up = self.view.up;
        }
        let stage = self.demo.stage(inputs);
        if self.stage.replace(stage).is_none_or(|earlier| earlier.toward != stage.toward) {
            let toward = stage.toward.unwrap_or(DVec3::Z).normalize_or(DVec3::Z);
            let [yaw, pitch] = [toward.x.atan2(toward.z), toward.y.asin()].map(|angle| angle.to_degrees() as f32);
            self.view = View { yaw, pitch, ..View::default() };
        }
        if stage.is_flat() {
            self.view = View { yaw: 0.0, pitch: 0.0, orthographic: true, up: Up::Y, ..self.view };
        }
        self.view.up = self.demo.up_axis().map_or(self.view.up, |up| *up);
        self.up = self.view.up;
        let frame = stage.frame(inputs.mesh);
        (stage, Sphere::new(frame.local(stage.center), (stage.radius / frame.unit) as f32))
    }

    /// Runs a frame for a picture of `size` pixels. `seconds` is the time since the last; none for a still picture.
    pub fn frame<'a>(&mut self, inputs: Inputs<'a>, size: Vec2, pointer: Pointer, seconds: Option<f64>) -> Canvas<'a> {
        let (stage, subject) = self.stage(inputs);
        let frame = stage.frame(inputs.mesh);
        let mut canvas = Canvas {
            inputs,
            hand: Hand::new(self.view.camera(subject, size), frame, pointer, self.grip),
            draw: Drawing::new(frame),
            report: Report::default(),
            seconds: seconds.unwrap_or(0.0).min(0.25),
            is_moving: false,
            is_patient: seconds.is_none(),
            playhead: 0.0,
            to_frost: None,
            to_save: None,
            hides_model: false,
        };
        self.demo.frame(&mut canvas);
        self.reference
            .take_if(|reference| canvas.hand.grip.is_some() || reference.is_outdated(|| self.demo.query(inputs)));
        if let Some(reference) = &self.reference {
            reference.show(&mut canvas);
        }
        for (place, ink, is_hot) in std::mem::take(&mut canvas.hand.knobs) {
            canvas.draw.knob(place, ink, is_hot);
        }
        // A knob that follows what it moves is a frame behind, so letting go needs one more.
        canvas.is_moving |= canvas.hand.grip.is_some() && !pointer.is_down;
        self.grip = canvas.hand.grip.filter(|_| pointer.is_down);
        canvas
    }
}
