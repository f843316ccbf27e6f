//! Handles that keep their size on the screen: arrows to move by, rings to turn by, and knobs. Places are in metres, with Y up.

use crate::app::model::grip::Part;
use crate::app::model::tools::GRAB;
use crate::lab::draw::{Drawing, Ink, circle};
use crate::mesh::Similarity;
use crate::scene::camera::Camera;
use glam::{DVec3, Vec2};

/// In interface points, from the pivot.
const ARROW: [f64; 2] = [16.0, 92.0];
const RING: f64 = 60.0;
const SIZE_KNOB: f64 = 84.0;
/// The sine of the least angle at which a line or a plane is seen well enough to drag along.
const GRAZING: f64 = 0.12;

/// The camera of the window, for places in metres.
#[derive(Clone, Copy)]
pub(super) struct Eye {
    pub camera: Camera,
    pub to_metres: Similarity,
    /// Pixels to an interface point.
    pub scale: f32,
}

/// What a drag has done, from where it began.
pub(super) struct Drag {
    pub eye: Eye,
    pub pivot: DVec3,
    pub from: Vec2,
    pub to: Vec2,
}

impl Eye {
    /// As a drawing takes it.
    pub fn local(&self, place: DVec3) -> DVec3 {
        self.to_metres.inverse().apply(place)
    }

    pub fn pixel(&self, place: DVec3) -> Option<Vec2> {
        self.camera.project(self.local(place).as_vec3())
    }

    /// Where it starts, and its direction.
    pub fn ray(&self, pixel: Vec2) -> (DVec3, DVec3) {
        let ray = self.camera.ray(pixel);
        (self.to_metres.apply(ray.origin.as_dvec3()), self.to_metres.way(ray.direction).as_dvec3())
    }

    /// The way to the eye from the middle of the picture.
    pub fn back(&self) -> DVec3 {
        self.to_metres.way(self.camera.axes.z_axis).as_dvec3()
    }

    fn point_size(&self, at: DVec3) -> f64 {
        f64::from(self.camera.pixel_size(self.camera.depth(self.local(at).as_vec3())) * self.scale)
            * self.to_metres.scale
    }

    /// The place under a pixel on a plane, unless that is seen edge on or is behind the eye.
    pub fn on_plane(&self, pixel: Vec2, point: DVec3, normal: DVec3) -> Option<DVec3> {
        let (origin, way) = self.ray(pixel);
        let distance = (point - origin).dot(normal) / way.dot(normal);
        (way.dot(normal).abs() > GRAZING / 2.0 && distance > 0.0).then(|| origin + way * distance)
    }

    /// In interface points: how far a pixel is from a line through these places.
    pub fn distance(&self, line: &[DVec3], pixel: Vec2) -> f32 {
        let points: Vec<Vec2> = line.iter().filter_map(|&place| self.pixel(place)).collect();
        let from_piece = |(&start, &end): (&Vec2, &Vec2)| {
            let share = (pixel - start).dot(end - start) / start.distance_squared(end).max(f32::MIN_POSITIVE);
            pixel.distance(start.lerp(end, share.clamp(0.0, 1.0)))
        };
        points.iter().zip(points.iter().skip(1).chain(points.last())).map(from_piece).fold(f32::MAX, f32::min)
            / self.scale
    }

    /// The line that a part is drawn as. An arrow that points at the eye has none, and a ring has only its near half.
    pub fn shape(&self, part: Part, pivot: DVec3) -> Vec<DVec3> {
        let (point, toward) = (self.point_size(pivot), -self.ray(self.pixel(pivot).unwrap_or_default()).1);
        match part {
            Part::Middle | Part::Target => vec![pivot],
            Part::Size => {
                let diagonal =
                    self.to_metres.way(self.camera.axes.x_axis + self.camera.axes.y_axis).as_dvec3().normalize();
                vec![pivot + diagonal * SIZE_KNOB * point]
            }
            Part::Arrow(axis) if DVec3::AXES[axis].cross(toward).length() < GRAZING => Vec::new(),
            Part::Arrow(axis) => ARROW.map(|reach| pivot + DVec3::AXES[axis] * reach * point).into(),
            Part::Ring(axis) => {
                let axis = DVec3::AXES[axis];
                let side = axis.cross(toward).normalize_or(axis.any_orthonormal_vector()) * RING * point;
                let ring = circle(pivot, side, side.cross(axis));
                ring[..=ring.len() / 2].to_vec()
            }
        }
    }

    /// The part that is within reach of a pixel. A knob comes before a line that passes it.
    pub fn part_at(&self, parts: &[(Part, DVec3)], pixel: Vec2) -> Option<(Part, DVec3)> {
        let distance = |&(part, pivot): &(Part, DVec3)| self.distance(&self.shape(part, pivot), pixel);
        let rank = |held: &(Part, DVec3)| {
            distance(held) + if matches!(held.0, Part::Arrow(_) | Part::Ring(_)) { GRAB } else { 0.0 }
        };
        parts.iter().copied().filter(|held| distance(held) <= GRAB).min_by(|a, b| rank(a).total_cmp(&rank(b)))
    }

    pub fn draw(&self, parts: &[(Part, DVec3)], hot: Option<Part>, draw: &mut Drawing) {
        for &(part, pivot) in parts {
            let line: Vec<DVec3> = self.shape(part, pivot).into_iter().map(|place| self.local(place)).collect();
            let is_hot = hot == Some(part);
            let ink = |axis: usize| if is_hot { Ink::YELLOW } else { Ink::AXES[axis] };
            match (part, &line[..]) {
                (Part::Arrow(axis), &[from, to]) => draw.arrow([from, to], ink(axis)),
                (Part::Ring(axis), _) => {
                    draw.path(&line, ink(axis).faded(if is_hot { 1.0 } else { 0.7 }), if is_hot { 3.0 } else { 1.8 })
                }
                (Part::Size, &[at]) => draw.knob(at, Ink::VIOLET, is_hot),
                (Part::Target, &[at]) => draw.knob(at, Ink::ORANGE, is_hot),
                (_, &[at]) => draw.knob(at, Ink::WHITE, is_hot),
                _ => {}
            }
            let name = match part {
                Part::Size => "size",
                Part::Target => "target",
                _ => continue,
            };
            if is_hot {
                draw.label(line[0], name, Ink::WHITE);
            }
        }
    }
}

impl Drag {
    fn over(&self, normal: DVec3) -> Option<DVec3> {
        Some(self.eye.on_plane(self.to, self.pivot, normal)? - self.eye.on_plane(self.from, self.pivot, normal)?)
    }

    pub fn across_view(&self) -> Option<DVec3> {
        self.over(self.eye.back())
    }

    /// From a low camera the ground is too steep to steer on, so the drag goes only sideways.
    pub fn over_ground(&self) -> Option<DVec3> {
        let is_low = self.eye.ray(self.from).1.y.abs() < GRAZING;
        if is_low { self.across_view().map(|shift| shift.with_y(0.0)) } else { self.over(DVec3::Y) }
    }

    pub fn along(&self, axis: DVec3) -> Option<DVec3> {
        let facing = self.eye.ray(self.from).1.reject_from(axis).try_normalize()?;
        self.over(facing).map(|shift| shift.project_onto(axis))
    }

    /// In radians. The ring rolls under the pointer, so that it turns evenly from any side, and through any number of turns.
    pub fn about(&self, axis: DVec3) -> Option<f64> {
        let ring = self.eye.shape(Part::Ring(axis.max_position()), self.pivot);
        let distance = |place: &&DVec3| self.eye.distance(&[**place], self.from);
        let held = *ring.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        let ahead = self.eye.pixel(held + axis.cross(held - self.pivot) * GRAZING)? - self.eye.pixel(held)?;
        Some(f64::from((self.to - self.from).dot(ahead.try_normalize()?) / self.eye.scale) / RING)
    }

    pub fn magnification(&self) -> Option<f64> {
        let middle = self.eye.pixel(self.pivot)?;
        Some((self.to.distance(middle).max(1.0) / self.from.distance(middle)).into())
    }
}
