//! How a lamp is drawn, and where it goes to put a highlight on a place.

use super::gizmo::Eye;
use crate::geometry::Ray;
use crate::lab::draw::{Drawing, Ink, circle};
use crate::mesh::{Instance, Instances};
use crate::scene::lamp::{Lamp, LampKind};
use glam::{DVec3, Vec2};

/// In interface points: a lamp's knob stays this far inside the picture.
const MARGIN: f32 = 40.0;
const HALVINGS: usize = 20;

/// How far along from its target a lamp's knob is: all the way, unless that is out of the picture.
pub(super) fn share_in_view(lamp: &Lamp, eye: &Eye) -> f64 {
    let room = eye.camera.size / 2.0 - MARGIN * eye.scale;
    let is_in_view = |share: f64| {
        let pixel = eye.pixel(lamp.target().lerp(lamp.position(), share));
        pixel.is_some_and(|pixel| (pixel - eye.camera.size / 2.0).abs().cmple(room).all())
    };
    if is_in_view(1.0) || !is_in_view(0.0) {
        return 1.0;
    }
    let (mut inside, mut outside) = (0.0, 1.0);
    for _ in 0..HALVINGS {
        let middle = f64::midpoint(inside, outside);
        if is_in_view(middle) { inside = middle } else { outside = middle }
    }
    inside
}

pub(super) fn knob_of(lamp: &Lamp, eye: &Eye) -> DVec3 {
    lamp.target().lerp(lamp.position(), share_in_view(lamp, eye))
}

/// Its size and its reach.
pub(super) fn outline(lamp: &Lamp, eye: &Eye, draw: &mut Drawing) {
    let ([across, up, _], position, half) = (lamp.axes(), lamp.position(), f64::from(lamp.size) / 2.0);
    let mut outline = |places: &[DVec3]| {
        draw.outline(
            &places.iter().map(|&place| eye.local(place)).collect::<Vec<DVec3>>(),
            Ink::YELLOW.faded(0.7),
            1.2,
        );
    };
    match lamp.kind {
        LampKind::Panel => {
            let (across, up) = (across * half, up * half * f64::from(lamp.aspect));
            outline(&[across + up, up - across, -across - up, across - up].map(|corner| position + corner));
        }
        LampKind::Spot => {
            let (reach, (sine, cosine)) =
                (lamp.target() - position, (f64::from(lamp.cone).to_radians() / 2.0).sin_cos());
            let radius = reach.length() * sine;
            outline(&circle(position + reach * cosine, across * radius, up * radius));
        }
        LampKind::Point | LampKind::Sun => outline(&circle(position, across * half, up * half)),
    }
    draw.dashes([lamp.target(), knob_of(lamp, eye)].map(|place| eye.local(place)), Ink::YELLOW);
}

/// The object that stands between a lamp and its target, if any does.
pub(super) fn obstacle(lamp: &Lamp, instances: &Instances, eye: &Eye) -> Option<usize> {
    let [origin, target] = [lamp.position(), lamp.target()].map(|place| eye.local(place).as_vec3());
    let (first, hit) = instances.cast(&Ray { origin, direction: target - origin })?;
    let is_near = |instance: &Instance| instance.bounds().contains(target);
    (lamp.kind != LampKind::Point && hit.t < 1.0 && !is_near(&instances[first])).then_some(first)
}

/// The place under a pixel, and the way from it that a mirror there would show.
pub(super) fn mirrored(instances: &Instances, eye: &Eye, pixel: Vec2) -> Option<(DVec3, DVec3)> {
    let ray = eye.camera.ray(pixel);
    let (number, hit) = instances.cast(&ray)?;
    let instance = &instances[number];
    let mut normal = instance.mesh.surface().smooth_normal(hit.triangle, hit.weights);
    if let Some(pose) = &instance.pose {
        normal = pose.strains[hit.triangle as usize].turn * normal;
    }
    let way = ray.direction.reflect(instance.placement.way(normal).try_normalize()?);
    Some((eye.to_metres.apply(ray.at(hit.t).as_dvec3()), eye.to_metres.way(way).as_dvec3()))
}
