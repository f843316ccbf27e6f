//! Moving, turning and sizing the selected object or lamp with the mouse.

mod gizmo;
mod lamps;

use super::grip::{Before, Grip, Part};
use super::panels::Stage;
use super::state::App;
use super::tools::{GRAB, Tool};
use crate::base::params::Change;
use crate::lab::demos::Pointer;
use crate::lab::draw::{Drawing, Ink};
use crate::mesh::{Frame, Instance};
use crate::scene::lamp::{Lamp, LampKind};
use crate::scene::traits::Traits;
use crate::scene::{Arrangement, Owner};
use gizmo::{Drag, Eye};
use glam::{DQuat, DVec3};

/// In metres: the longest side that a handle can give an object.
pub(in crate::app) const SIZES: [f64; 2] = [0.005, 1000.0];
/// In interface points: a press that moves less than this is a click.
const SLACK: f32 = 2.0;
/// In interface points, above a lamp's knob.
const LABEL_HEIGHT: f32 = -20.0;

/// Of the box around an object, in metres.
fn corners(instance: &Instance, arrangement: &Arrangement) -> [DVec3; 8] {
    let to_metres = arrangement.to_metres * instance.placement;
    instance.figure().bvh().bounds().corners().map(|corner| to_metres.apply(corner.as_dvec3()))
}

impl App {
    fn eye(&self, arrangement: &Arrangement, scale: f32) -> Eye {
        let camera = self.scene().camera(&self.seen(), arrangement, self.panels.viewport_size);
        Eye { camera, to_metres: arrangement.to_metres, scale }
    }

    fn shows_handles(&self) -> bool {
        self.panels.shows_panels && self.panels.stage != Stage::Output && self.tools.tool == Tool::Orbit
    }

    /// Those that have a knob in the picture, with their numbers.
    fn lamps_on_show(&self) -> impl Iterator<Item = (usize, Lamp)> + use<> {
        let is_shown = self.panels.shows_panels && matches!(self.panels.stage, Stage::Model | Stage::Look);
        self.moment().lamps.into_iter().enumerate().filter(move |_| is_shown)
    }

    /// An object turns about its middle. Once it has keys it turns about its file's origin, which is what they move.
    fn is_keyed_in_place(&self) -> bool {
        let mut keys = self.scene().keys_of(self.selected).iter();
        keys.any(|(channel, ..)| channel.starts_with("position") || channel.starts_with("rotation"))
    }

    /// The handles of what is selected, each with its pivot.
    fn parts(&self, arrangement: &Arrangement, eye: &Eye) -> Vec<(Part, DVec3)> {
        let moving = [Part::Arrow(0), Part::Arrow(1), Part::Arrow(2), Part::Middle];
        match self.selected {
            Owner::Object(number) if self.shows_handles() => {
                let middle = arrangement.to_metres.apply(arrangement.instances[number].placement.translation);
                let pivot = if self.is_keyed_in_place() { self.moment().objects[number].0.position() } else { middle };
                [Part::Ring(0), Part::Ring(1), Part::Ring(2), Part::Size]
                    .into_iter()
                    .chain(moving)
                    .map(|part| (part, pivot))
                    .collect()
            }
            Owner::Light(number) if self.shows_handles() => {
                let lamp = &self.moment().lamps[number];
                let target = (lamp.kind != LampKind::Point).then(|| (Part::Target, lamp.target()));
                moving.map(|part| (part, lamps::knob_of(lamp, eye))).into_iter().chain(target).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Takes hold of what a press is on. Returns whether the left button is a handle's in this frame.
    pub(super) fn grip_handles(&mut self, pointer: Pointer, arrangement: &Arrangement) -> bool {
        let Some(from) = pointer.pressed_at else { return self.handles.is_held() };
        let eye = self.eye(arrangement, pointer.scale);
        let mut held = eye.part_at(&self.parts(arrangement, &eye), from);
        let is_pressed = |(_, lamp): &(usize, Lamp)| eye.distance(&[lamps::knob_of(lamp, &eye)], from) <= GRAB;
        if let Some((number, lamp)) =
            self.lamps_on_show().find(is_pressed).filter(|_| held.is_none() && self.shows_handles())
        {
            self.select(Owner::Light(number));
            held = Some((Part::Middle, lamps::knob_of(&lamp, &eye)));
        }
        let is_aiming = self.tools.tool == Tool::Aim && arrangement.instances.cast(&eye.camera.ray(from)).is_some();
        let Some(before) = self.before(arrangement, &eye).filter(|_| held.is_some() || is_aiming) else { return false };
        let (part, pivot) = held.unzip();
        self.handles.0 = Some(Grip { part, pivot: pivot.unwrap_or_default(), from, before, has_moved: is_aiming });
        true
    }

    fn before(&self, arrangement: &Arrangement, eye: &Eye) -> Option<Before> {
        let moment = self.moment();
        match self.selected {
            Owner::Object(number) => {
                let (instance, traits) = (&arrangement.instances[number], moment.objects[number].0.clone());
                let middle = arrangement.to_metres.apply(instance.placement.translation);
                let bottom = arrangement.to_metres.apply(DVec3::Y * f64::from(instance.lowest())).y;
                let foot = if self.is_keyed_in_place() { traits.position() } else { middle.with_y(bottom) };
                Some(Before::Object { traits, size: self.growth().true_size(&instance.mesh).metres.into(), foot })
            }
            Owner::Light(number) => {
                Some(Before::Lamp(moment.lamps[number].clone(), lamps::share_in_view(&moment.lamps[number], eye)))
            }
            Owner::Scene => None,
        }
    }

    pub(super) fn drag_handles(&mut self, pointer: Pointer, arrangement: &Arrangement) {
        let Some(mut grip) = self.handles.0.take() else { return };
        let to = pointer.at.unwrap_or(grip.from);
        grip.has_moved |= to.distance(grip.from) > SLACK * pointer.scale;
        if grip.has_moved && pointer.at.is_some() {
            self.pin_subject();
            let drag = Drag { eye: self.eye(arrangement, pointer.scale), pivot: grip.pivot, from: grip.from, to };
            match (&grip.before, self.selected) {
                (&Before::Object { ref traits, size, foot }, Owner::Object(_)) => {
                    self.drag_object(grip.part, &drag, traits, size, foot)
                }
                (&Before::Lamp(ref lamp, share), Owner::Light(_)) => {
                    self.drag_lamp(grip.part, &drag, lamp, share, arrangement)
                }
                _ => None,
            };
        }
        self.handles.0 = pointer.is_down.then_some(grip);
    }

    /// `None` if the pointer is where the handle cannot follow.
    fn drag_object(&mut self, part: Option<Part>, drag: &Drag, before: &Traits, size: f64, foot: DVec3) -> Option<()> {
        let (owner, start) = (self.selected, before.position());
        let position = match part? {
            Part::Arrow(axis) => start + drag.along(DVec3::AXES[axis])?,
            Part::Ring(axis) => {
                let degrees = drag.about(DVec3::AXES[axis])?.to_degrees().round();
                let turn = DQuat::from_axis_angle(DVec3::AXES[axis], degrees.to_radians());
                let Owner::Object(number) = owner else { return None };
                // From the angles of the last frame, so that whole turns count.
                self.put(owner, "rotation", self.moment().objects[number].0.angles_for(turn * before.rotation()));
                drag.pivot + turn * (start - drag.pivot)
            }
            Part::Size => {
                let new: f64 = format!("{:.2e}", size * drag.magnification()?).parse().ok()?;
                let new = new.clamp(SIZES[0], SIZES[1]);
                self.document.scene.apply(owner, &Change::Number("real_size", new));
                foot + (start - foot) * new / size
            }
            _ => start + drag.over_ground()?,
        };
        let is_a_move = matches!(part, Some(Part::Arrow(_) | Part::Middle));
        (is_a_move || !self.is_keyed_in_place()).then(|| self.put(owner, "position", position))
    }

    fn drag_lamp(
        &mut self,
        part: Option<Part>,
        drag: &Drag,
        before: &Lamp,
        share: f64,
        arrangement: &Arrangement,
    ) -> Option<()> {
        let (owner, mirrored) = (self.selected, lamps::mirrored(&arrangement.instances, &drag.eye, drag.to));
        match part {
            Some(Part::Target) => {
                let place = mirrored.map(|(place, _)| place).or_else(|| Some(before.target() + drag.across_view()?))?;
                self.put(owner, "target", place);
            }
            Some(Part::Arrow(axis)) => {
                self.put(owner, "position", before.position() + drag.along(DVec3::AXES[axis])? / share)
            }
            // A lamp that was out of the picture comes to its knob.
            Some(_) => self.put(owner, "position", drag.pivot + drag.across_view()?),
            None => {
                let (place, way) = mirrored?;
                self.put(owner, "position", place + way * before.position().distance(before.target()));
                self.put(owner, "target", place);
            }
        }
        Some(())
    }

    pub(super) fn draw_handles(&self, pointer: Pointer, arrangement: &Arrangement) -> Drawing {
        let mut draw = Drawing::new(Frame { origin: DVec3::ZERO, unit: 1.0 });
        let eye = self.eye(arrangement, pointer.scale);
        for (number, lamp) in self.lamps_on_show() {
            let knob = lamps::knob_of(&lamp, &eye);
            let is_hot = pointer.at.is_some_and(|pixel| eye.distance(&[knob], pixel) <= GRAB);
            if self.selected == Owner::Light(number) {
                lamps::outline(&lamp, &eye, &mut draw);
            }
            draw.knob(eye.local(knob), Ink::YELLOW, is_hot);
            let mut label = self.scene().lights[number].name.clone();
            if let Some(object) =
                lamps::obstacle(&lamp, &arrangement.instances, &eye).and_then(|object| self.scene().objects.get(object))
            {
                label += &format!(", behind {}", object.name);
            }
            draw.label_at(eye.local(knob), LABEL_HEIGHT, label, Ink::YELLOW);
        }
        if let (Owner::Object(number), true) =
            (self.selected, self.panels.shows_panels && self.panels.stage != Stage::Output)
        {
            let cage = corners(&arrangement.instances[number], arrangement).map(|corner| eye.local(corner));
            draw.cage(cage, Ink::ORANGE.faded(0.45), 1.0);
        }
        let parts = self.parts(arrangement, &eye);
        let hovered = pointer.at.and_then(|pixel| eye.part_at(&parts, pixel)).map(|(part, _)| part);
        eye.draw(&parts, self.handles.0.as_ref().map_or(hovered, |grip| grip.part), &mut draw);
        draw
    }
}
