//! The pointer, as a demo sees it. Each frame a demo offers what can be dragged, smallest things first; whatever the
//! press lands on is held until the button is let go. If that is nothing, the drag steers the camera.

use crate::geometry::{DRay, Obb};
use crate::lab::draw::{Ink, Place};
use crate::mesh::Frame;
use crate::scene::camera::Camera;
use glam::{DQuat, DVec2, DVec3, Vec2, Vec3Swizzles};

/// How near a knob the pointer must be, in interface points.
const GRAB: f32 = 13.0;

/// In pixels of the picture.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pointer {
    pub at: Option<Vec2>,
    /// Where the button went down, if it did so since the last frame.
    pub pressed_at: Option<Vec2>,
    /// Whether it went down and up again without moving.
    pub clicked: bool,
    pub is_down: bool,
    /// Pixels to an interface point.
    pub scale: f32,
}

/// What is being dragged.
#[derive(Clone, Copy, Debug)]
pub(super) struct Grip {
    /// Its place in the order of offers.
    offer: usize,
    /// Where it was taken hold of, which fixes the plane that it moves in.
    anchor: DVec3,
    last: Vec2,
}

pub(crate) struct Hand {
    pub(super) camera: Camera,
    frame: Frame,
    pointer: Pointer,
    pub(super) grip: Option<Grip>,
    offers: usize,
    /// Whether the pointer is over something that can be dragged.
    pub(super) is_hot: bool,
    pub(super) knobs: Vec<(DVec3, Ink, bool)>,
}

impl Hand {
    pub(super) fn new(camera: Camera, frame: Frame, pointer: Pointer, grip: Option<Grip>) -> Self {
        let grip = grip.filter(|_| pointer.pressed_at.is_none());
        Self { camera, frame, pointer, grip, offers: 0, is_hot: false, knobs: Vec::new() }
    }

    pub fn ray(&self, pixel: Vec2) -> DRay {
        let ray = self.camera.ray(pixel);
        DRay { origin: self.frame.source(ray.origin), direction: ray.direction.as_dvec3() }
    }

    /// The ray through the pointer.
    pub fn hover(&self) -> Option<DRay> {
        self.pointer.at.map(|pixel| self.ray(pixel))
    }

    /// The ray through a click that no draggable thing took.
    pub fn click(&self) -> Option<DRay> {
        self.pointer.at.filter(|_| self.pointer.clicked && self.grip.is_none()).map(|pixel| self.ray(pixel))
    }

    /// The length of an interface point at a place.
    pub fn point_size(&self, place: impl Place) -> f64 {
        f64::from(self.camera.pixel_size(self.camera.depth(self.frame.local(place.in_space()))) * self.pointer.scale)
            * self.frame.unit
    }

    pub fn toward_eye(&self) -> DVec3 {
        self.camera.axes.z_axis.as_dvec3()
    }

    /// Offers something that `hit` finds under a pixel. While it is held, gives its anchor and the pointer's last
    /// and present pixel. Also says whether it is held or under the pointer.
    fn offer(&mut self, hit: impl Fn(&Self, Vec2) -> Option<DVec3>) -> (Option<(DVec3, [Vec2; 2])>, bool) {
        self.offers += 1;
        if let Some(last) = self.pointer.pressed_at.filter(|_| self.grip.is_none()) {
            self.grip = hit(self, last).map(|anchor| Grip { offer: self.offers, anchor, last });
        }
        let is_free = self.grip.is_none() && !self.is_hot && !self.pointer.is_down;
        let is_under = is_free && self.pointer.at.is_some_and(|pixel| hit(self, pixel).is_some());
        let held = self.grip.as_mut().filter(|grip| grip.offer == self.offers).map(|grip| {
            let now = self.pointer.at.unwrap_or(grip.last);
            (grip.anchor, [std::mem::replace(&mut grip.last, now), now])
        });
        self.is_hot |= is_under || held.is_some();
        (held, is_under || held.is_some())
    }

    fn offer_knob(&mut self, place: DVec3, ink: Ink) -> Option<(DVec3, [Vec2; 2])> {
        let (held, is_hot) = self.offer(|hand, pixel| {
            hand.camera
                .project(hand.frame.local(place))
                .filter(|at| at.distance(pixel) <= GRAB * hand.pointer.scale)
                .map(|_| place)
        });
        self.knobs.push((place, ink, is_hot));
        held
    }

    /// Where a pixel's ray meets a plane.
    fn on_plane(&self, pixel: Vec2, anchor: DVec3, normal: DVec3) -> Option<DVec3> {
        let ray = self.ray(pixel);
        let facing = ray.direction.dot(normal);
        Some((anchor - ray.origin).dot(normal) / facing).filter(|&t| t > 0.0 && facing.abs() > 0.02).map(|t| ray.at(t))
    }

    /// How far the pointer has moved within a plane.
    fn slide(&self, (anchor, [from, to]): (DVec3, [Vec2; 2]), normal: DVec3) -> DVec3 {
        self.on_plane(to, anchor, normal)
            .zip(self.on_plane(from, anchor, normal))
            .map_or(DVec3::ZERO, |(to, from)| (to - from).reject_from_normalized(normal))
    }

    fn knob_on(&mut self, place: &mut DVec3, ink: Ink, normal: DVec3, allowed: DVec3) -> bool {
        let Some(held) = self.offer_knob(*place, ink) else { return false };
        *place += self.slide(held, normal) * allowed;
        self.knobs.last_mut().into_iter().for_each(|knob| knob.0 = *place);
        true
    }

    /// A knob that moves across the view. Like the others, it returns whether it is held.
    pub fn point(&mut self, place: &mut DVec3, ink: Ink) -> bool {
        self.knob_on(place, ink, self.toward_eye(), DVec3::ONE)
    }

    /// A knob of a flat demo.
    pub fn flat_point(&mut self, place: &mut DVec2, ink: Ink) -> bool {
        let mut lifted = place.in_space();
        let is_held = self.knob_on(&mut lifted, ink, DVec3::Z, DVec3::ONE);
        *place = lifted.xy();
        is_held
    }

    /// A knob that keeps its height.
    pub fn level_point(&mut self, place: &mut DVec3, ink: Ink) -> bool {
        self.knob_on(place, ink, DVec3::Y, DVec3::ONE)
    }

    /// A knob that its owner moves. While it is held, gives the ray through the pointer.
    pub fn aimed(&mut self, place: DVec3, ink: Ink) -> Option<DRay> {
        self.offer_knob(place, ink).map(|(_, [_, now])| self.ray(now))
    }

    /// A knob that turns something about its centre, in the plane across `axis`. Returns the angle turned.
    pub fn dial(&mut self, center: DVec3, knob: DVec3, axis: DVec3) -> Option<f64> {
        let (anchor, pixels) = self.offer_knob(knob, Ink::WHITE)?;
        let [from, to] =
            pixels.map(|pixel| Some((self.on_plane(pixel, anchor, axis)? - center).reject_from_normalized(axis)));
        Some(from.zip(to).map_or(0.0, |(from, to)| from.cross(to).dot(axis).atan2(from.dot(to))))
    }

    /// A knob that tumbles something about its centre.
    pub fn tumbler(&mut self, center: DVec3, knob: DVec3) -> Option<DQuat> {
        let moved = self.offer_knob(knob, Ink::WHITE).map(|held| self.slide(held, self.toward_eye()))?;
        let arms = (knob - center).try_normalize().zip((knob + moved - center).try_normalize());
        Some(arms.map_or(DQuat::IDENTITY, |(from, to)| DQuat::from_rotation_arc(from, to)))
    }

    /// A flat shape that is dragged by its inside. Returns how far it has moved.
    pub fn flat_body(&mut self, contains: impl Fn(DVec2) -> bool) -> Option<DVec2> {
        let (held, _) =
            self.offer(|hand, pixel| Some(hand.ray(pixel).origin.with_z(0.0)).filter(|at| contains(at.xy())));
        held.map(|held| self.slide(held, DVec3::Z).xy())
    }

    /// Things dragged by their surface, which `hit` finds along a ray, within the plane across `normal`.
    pub fn body(&mut self, normal: DVec3, hit: impl Fn(&DRay) -> Option<f64>) -> Option<DVec3> {
        let (held, _) = self.offer(|hand, pixel| Some(hand.ray(pixel)).and_then(|ray| Some(ray.at(hit(&ray)?))));
        held.map(|held| self.slide(held, normal))
    }

    pub fn boxed(&mut self, shape: &Obb, normal: DVec3) -> Option<DVec3> {
        self.body(normal, |ray| shape.hit(ray).map(|span| span.near))
    }

    /// Takes any drag that is left, and adds it to a stroke; a new drag starts a new one. Returns whether it is down.
    pub fn pen(&mut self, stroke: &mut Vec<DVec2>) -> bool {
        let Some((anchor, [_, now])) = self.offer(|hand, pixel| Some(hand.ray(pixel).origin)).0 else { return false };
        if self.pointer.pressed_at.is_some() {
            *stroke = vec![anchor.xy()];
        }
        let at = self.ray(now).origin.xy();
        if stroke.len() < 2000 && stroke.last().is_none_or(|last| last.distance(at) > 4.0 * self.point_size(at)) {
            stroke.push(at);
        }
        self.pointer.is_down
    }

    /// The ray through the press, in the frame in which it came.
    pub fn press(&self) -> Option<DRay> {
        self.pointer.pressed_at.map(|pixel| self.ray(pixel))
    }
}
