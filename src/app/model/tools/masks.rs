//! Placing a mask in the view: the handles of a plane, the ends of a gradient, and painting.

use super::{Sight, Tools};
use crate::Settings;
use crate::frost::mask::{Mask, Plane, Source};
use crate::geometry::DAabb;
use crate::lab::demos::Pointer;
use crate::lab::draw::{Drawing, Ink};
use crate::scene::camera::Camera;
use glam::{DQuat, DVec3, Vec2, Vec3};

/// A camera's axis within this cosine of one of the model's is taken for that, so that a mask lands square on a pane or a box.
const SQUARE_ON: f32 = 0.85;
/// A new plane takes this share of the model's width or height.
const FILL: f64 = 0.85;
/// The knob that turns a plane stands this far over its top, as a share of its height.
const STALK: f64 = 0.18;

/// What a drag holds.
#[derive(Clone, Copy)]
pub(super) enum Grip {
    /// Of a plane as it was, taken at this point of it.
    Plane {
        part: Part,
        before: Plane,
        from: DVec3,
    },
    End(usize),
    NewGradient,
    Paint,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    Middle,
    Corner,
    Stalk,
}

/// Right, up, and toward the eye.
fn squared_axes(camera: &Camera) -> [DVec3; 3] {
    let squared = |axis: Vec3| {
        let nearest = Vec3::AXES[axis.abs().max_position()] * axis.signum();
        if nearest.dot(axis) > SQUARE_ON { nearest } else { axis }.as_dvec3()
    };
    let back = squared(camera.axes.z_axis);
    let right = squared(camera.axes.x_axis).reject_from(back).normalize();
    [right, back.cross(right), back].map(|axis| axis + 0.0)
}

/// How far a box reaches along an axis, from side to side.
fn extent(bounds: DAabb, axis: DVec3) -> f64 {
    bounds.size().dot(axis.abs())
}

/// A plane that faces the camera, in the middle of the view, for a picture of this shape.
pub(in crate::app) fn plane_facing(sight: &Sight, aspect: f32) -> Plane {
    let Sight { camera, frame, .. } = sight;
    let [right, up, _] = squared_axes(camera);

    let ray = camera.ray(camera.size / 2.0);
    let middle = sight.landing(&ray).map_or(camera.pivot(), |point| frame.local(point));
    let in_view = (camera.size * camera.pixel_size(camera.depth(middle))).as_dvec2() * frame.unit;
    let bounds = sight.bounds();
    let room = in_view.min(glam::DVec2::new(extent(bounds, right), extent(bounds, up))).max(in_view * 0.05) * FILL;
    let width = room.x.min(room.y * f64::from(aspect));
    let (right, up) = (right * width, up * width / f64::from(aspect));
    Plane { corner: frame.source(middle) - (right + up) / 2.0, right, up }
}

/// From the bottom of the model to its top, as the camera has them.
pub(in crate::app) fn upward(sight: &Sight) -> [DVec3; 2] {
    let [_, up, back] = squared_axes(&sight.camera);
    let bounds = sight.bounds();
    let way = if extent(bounds, up) > 0.0 { up } else { back };
    [-0.5, 0.5].map(|side| bounds.center() + way * extent(bounds, way) * side)
}

fn corners(plane: Plane) -> [DVec3; 4] {
    [plane.corner, plane.corner + plane.right, plane.corner + plane.right + plane.up, plane.corner + plane.up]
}

fn middle(plane: Plane) -> DVec3 {
    plane.corner + (plane.right + plane.up) / 2.0
}

fn stalk(plane: Plane) -> [DVec3; 2] {
    [0.5, 0.5 + STALK * (plane.right.length() / plane.up.length()).max(1.0).sqrt()]
        .map(|height| middle(plane) + plane.up * height)
}

/// The point of a plane that is under a pixel.
fn on_plane(plane: Plane, pixel: Vec2, sight: &Sight) -> Option<DVec3> {
    let ray = sight.camera.ray(pixel);
    let (origin, way) = (sight.frame.source(ray.origin), ray.direction.as_dvec3());
    let normal = plane.right.cross(plane.up).normalize();
    (way.dot(normal).abs() > 0.02).then(|| origin + way * ((plane.corner - origin).dot(normal) / way.dot(normal)))
}

fn grip(mask: &Mask, pixel: Vec2, sight: &Sight) -> Option<Grip> {
    match (&mask.source, mask.plane) {
        (Source::Brush(_), _) => sight.under(pixel).map(|_| Grip::Paint),
        (Source::Gradient(ends, _), _) => {
            Some(ends.iter().position(|&end| sight.is_at(end, pixel)).map_or(Grip::NewGradient, Grip::End))
        }
        (Source::Picture { .. } | Source::Text(_), Some(plane)) => {
            let from = on_plane(plane, pixel, sight)?;
            let is_within = |edge: DVec3| ((from - middle(plane)).dot(edge) / edge.length_squared()).abs() < 0.5;
            let part = if corners(plane).into_iter().any(|corner| sight.is_at(corner, pixel)) {
                Part::Corner
            } else if sight.is_at(stalk(plane)[1], pixel) {
                Part::Stalk
            } else {
                (is_within(plane.right) && is_within(plane.up)).then_some(Part::Middle)?
            };
            Some(Grip::Plane { part, before: plane, from })
        }
        _ => None,
    }
}

fn dragged(part: Part, before: Plane, from: DVec3, to: DVec3) -> Plane {
    /// A plane is never made smaller than this share of what it was.
    const SMALLEST: f64 = 0.02;
    let center = middle(before);
    let (right, up) = match part {
        Part::Middle => return Plane { corner: before.corner + (to - from), ..before },
        Part::Corner => {
            let scale = (to.distance(center) / from.distance(center)).max(SMALLEST);
            (before.right * scale, before.up * scale)
        }
        Part::Stalk => {
            let normal = before.right.cross(before.up).normalize();
            let turn = DQuat::from_axis_angle(
                normal,
                (from - center).cross(to - center).dot(normal).atan2((from - center).dot(to - center)),
            );
            (turn * before.right, turn * before.up)
        }
    };
    Plane { corner: center - (right + up) / 2.0, right, up }
}

impl Tools {
    pub(super) fn grips_mask(&mut self, pixel: Vec2, sight: &Sight, settings: &Settings) -> bool {
        self.held_handle = self.selected_mask().and_then(|index| grip(&settings.masks[index], pixel, sight));
        self.held_handle.is_some()
    }

    /// The pixels of the drag from `fresh` on are new in this frame.
    pub(super) fn edit_mask(
        &mut self,
        pointer: Pointer,
        fresh: usize,
        sight: &Sight,
        settings: &mut Settings,
        draw: &mut Drawing,
    ) {
        let Some(mask) = self.selected_mask().map(|index| &mut settings.masks[index]) else { return };
        if let (Some(&pressed), Some(grip), Some(now)) = (self.drag.first(), self.held_handle, pointer.at) {
            let has_moved = pressed.distance(now) > 2.0 * sight.scale;
            match (grip, &mut mask.source) {
                (Grip::Plane { part, before, from }, _) if has_moved => {
                    mask.plane = on_plane(before, now, sight).map(|to| dragged(part, before, from, to)).or(mask.plane);
                }
                (Grip::End(end), Source::Gradient(ends, _)) if has_moved && !sight.is_at(ends[1 - end], now) => {
                    let frame = sight.frame;
                    ends[end] = frame.source(sight.camera.beside(now, frame.local(ends[end])));
                }
                (Grip::NewGradient, Source::Gradient(ends, _)) if has_moved => {
                    *ends = [pressed, now].map(|pixel| sight.in_space(pixel))
                }
                (Grip::Paint, Source::Brush(dabs)) => {
                    for at in self.drag[fresh..].iter().filter_map(|&pixel| sight.under(pixel)) {
                        let radius = f64::from(self.brush.radius) * sight.point_size(sight.placed(at).unwrap_or(at));
                        if self.brush.erases {
                            dabs.retain(|dab| dab.truncate().distance(at) > radius.max(dab.w / 2.0));
                        } else {
                            dabs.push(at.extend(radius));
                        }
                    }
                }
                _ => {}
            }
        }
        let is_hot = |place: DVec3| pointer.at.is_some_and(|pixel| sight.is_at(place, pixel));
        match (&mask.source, mask.plane) {
            (Source::Brush(_), _) => self.show_brush(pointer, sight, Ink::YELLOW, draw),
            (&Source::Gradient(ends, _), _) => {
                draw.line(ends, Ink::YELLOW, 2.0);
                let [black, white] = mask.controls.ends();
                for (end, meaning) in ends.into_iter().zip(if mask.invert { [white, black] } else { [black, white] }) {
                    draw.knob(end, Ink::YELLOW, is_hot(end));
                    draw.label(end, meaning, Ink::YELLOW);
                }
            }
            (Source::Picture { .. } | Source::Text(_), Some(plane)) => {
                draw.outline(&corners(plane), Ink::YELLOW, 1.5);
                draw.line(stalk(plane), Ink::YELLOW, 1.5);
                for place in corners(plane).into_iter().chain([stalk(plane)[1]]) {
                    draw.knob(place, Ink::YELLOW, is_hot(place));
                }
            }
            _ => {}
        }
    }
}

pub(in crate::app) fn hint(mask: &Mask) -> &'static str {
    match mask.source {
        Source::Brush(_) => "Drag on the model to paint the mask",
        Source::Gradient(..) => "Drag across the view for a new gradient, or drag its ends",
        Source::Picture { .. } | Source::Text(_) if mask.plane.is_some() => {
            "Drag the frame to move it, a corner to scale it, and the top knob to turn it"
        }
        _ => "Drag to orbit",
    }
}
