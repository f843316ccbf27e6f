//! The shot's camera in USD.

use crate::export::options::Shot;

use crate::scene::camera::Camera;
use glam::DVec3;
use std::io::{self, Write};

/// The shorter side of a full-frame sensor, in millimetres.
const SENSOR: f64 = 24.0;
/// In model radii, from the model's middle.
const FAR: f32 = 100.0;

/// If the camera or anything else moves.
pub(super) fn write_timing(shot: &Shot, has_motion: bool, out: &mut impl Write) -> io::Result<()> {
    let Shot { first_frame, last_frame: last, fps, cameras, .. } = shot;
    if has_motion || cameras.len() > 1 {
        writeln!(out, "    startTimeCode = {first_frame}\n    endTimeCode = {last}")?;
        writeln!(out, "    timeCodesPerSecond = {fps}\n    framesPerSecond = {fps}")?;
    }
    Ok(())
}

/// Its place is measured from `origin`.
pub(super) fn write(shot: &Shot, origin: DVec3, meters_per_unit: f32, out: &mut impl Write) -> io::Result<()> {
    // USD measures lenses and sensors in tenths of the stage's unit.
    let millimetre = 0.01 / f64::from(meters_per_unit);
    let length = |local: f32| f64::from(local) * shot.frame.unit;
    let shorter_side = |camera: &Camera| {
        if camera.orthographic { 20.0 * length(camera.spread * camera.distance) } else { SENSOR * millimetre }
    };
    let side =
        |camera: &Camera, axis: usize| shorter_side(camera) * f64::from(camera.size[axis] / camera.size.min_element());
    let focal_length = |camera: &Camera| SENSOR * millimetre / 2.0 / f64::from(camera.spread);
    let f_stop = |camera: &Camera| {
        if camera.lens_radius > 0.0 { focal_length(camera) / 20.0 / length(camera.lens_radius) } else { 0.0 }
    };
    let transform = |camera: &Camera| {
        let row = |axis: DVec3, last: u8| format!("({}, {}, {}, {last})", axis.x, axis.y, axis.z);
        let [x, y, z] = [0, 1, 2].map(|axis| row(camera.axes.col(axis).as_dvec3(), 0));
        format!("({x}, {y}, {z}, {})", row(shot.frame.source(camera.eye) - origin, 1))
    };
    let clipping = |camera: &Camera| {
        let far = camera.depth(camera.subject.center).abs() + FAR * camera.subject.radius;
        format!("({}, {})", length(0.002 * camera.distance), length(far))
    };

    let projection = if shot.cameras[0].orthographic { "orthographic" } else { "perspective" };
    writeln!(out, "    def Camera \"Camera\"\n    {{\n        token projection = \"{projection}\"")?;
    attribute(shot, out, "float focalLength", |camera| focal_length(camera).to_string())?;
    attribute(shot, out, "float horizontalAperture", |camera| side(camera, 0).to_string())?;
    attribute(shot, out, "float verticalAperture", |camera| side(camera, 1).to_string())?;
    attribute(shot, out, "float fStop", |camera| f_stop(camera).to_string())?;
    attribute(shot, out, "float focusDistance", |camera| length(camera.focus).to_string())?;
    attribute(shot, out, "float2 clippingRange", clipping)?;
    attribute(shot, out, "matrix4d xformOp:transform", transform)?;
    writeln!(out, "        uniform token[] xformOpOrder = [\"xformOp:transform\"]\n    }}")
}

/// With a sample for each frame, if it changes.
fn attribute(shot: &Shot, out: &mut impl Write, name: &str, value: impl Fn(&Camera) -> String) -> io::Result<()> {
    let values: Vec<String> = shot.cameras.iter().map(value).collect();
    if values.iter().all(|value| *value == values[0]) {
        return writeln!(out, "        {name} = {}", values[0]);
    }
    writeln!(out, "        {name}.timeSamples = {{")?;
    for (frame, value) in (shot.first_frame..).zip(values) {
        writeln!(out, "            {frame}: {value},")?;
    }
    writeln!(out, "        }}")
}
