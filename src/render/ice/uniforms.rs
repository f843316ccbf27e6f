//! The values that the ice's shaders read, and where in the pixel and the lens each sample is taken.

use super::{Sample, Stage, floor};
use crate::base::colour::linear;
use crate::frost::Sides;
use crate::render::Shot;
use crate::render::uniforms::{Region, Uniforms};
use glam::{Mat3, Mat4, Vec2, Vec3};
use std::f32::consts::TAU;

/// In footprints: segments of a branch that together span less are drawn as one blade.
const LONGEST_RUN: f32 = 7.5;
/// The least footprint, in pixels, however many samples there are.
const FINEST_FOOTPRINT: f32 = 0.22;
/// A halo's radius: in steps, and at least in footprints.
const HALO_RADIUS: f32 = 3.8;
const HALO_PIXELS: f32 = 5.0;
/// At the usual radius, one segment in this many has a halo. A single sample makes do with fewer.
const HALO_STRIDE: f32 = 3.0;
/// The cosine at which a segment has turned away from the eye.
const HORIZON: f32 = 0.15;
/// The share of the light that a glass model takes from the floor, beside an opaque one.
const GLASS_SHADOW: f32 = 0.85;

/// Mirrors `Ice` in `ice/common.wgsl`, which describes the fields.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(in crate::render) struct IceUniforms {
    to_sky: [f32; 16],
    harmonics: [[f32; 4]; 9],
    veil_origin: [f32; 4],
    veil_scale: [f32; 4],
    floor: [f32; 4],
    floor_colour: [f32; 4],
    to_shadow: [f32; 16],
    shadow_weights: [f32; 4],
    grade: [f32; 4],
    backdrop_gain: [f32; 4],
    plate_scale: [f32; 2],
    facings: [f32; 2],
    sides: [f32; 2],
    footprint: f32,
    lens_radius: f32,
    focus: f32,
    whiteness: f32,
    radius: f32,
    bend: f32,
    halo_radius: f32,
    halo_stride: u32,
    weight: f32,
    padding: f32,
}

/// The digits of `index` in a base, mirrored about the point. Any first few of these are evenly spread.
fn halton(mut index: u32, base: u32) -> f32 {
    let mut value = 0.0;
    let mut unit = 1.0;
    while index > 0 {
        unit /= base as f32;
        value += unit * (index % base) as f32;
        index /= base;
    }
    value
}

/// The shot from this sample's point of the lens, and its region moved to this sample's point of the pixel. The first
/// sample is at the middle of both.
fn jittered(mut shot: Shot, mut region: Region, index: u32) -> (Shot, Region) {
    let in_pixel = Vec2::from([5, 7].map(|base| (halton(index, base) + 0.5).fract() - 0.5));
    let in_lens = Vec2::from_angle(TAU * halton(index, 3)) * halton(index, 2).sqrt() * shot.camera.lens_radius;

    shot.camera.eye += shot.camera.axes * in_lens.extend(0.0);
    region.corner += in_pixel * region.part / region.size.as_vec2();
    // What is in focus stays where it was.
    region.corner += in_lens * Vec2::new(-1.0, 1.0) / shot.camera.pixel_size(shot.camera.focus);
    (shot, region)
}

/// What each channel is multiplied by. Green is left alone, which keeps the brightness.
fn white_balance(warmth: f32) -> Vec3 {
    Vec3::new(0.55 * warmth, 0.0, -0.7 * warmth).exp2()
}

pub(super) fn write(stage: &Stage, region: Region, sample: Sample) {
    let Stage { renderer, features, .. } = stage;
    let (shot, moved) = jittered(stage.shot.clone(), region, sample.index);
    let Shot { camera, look, .. } = &shot;
    let mut frame = Uniforms::new(renderer, &shot, moved, LONGEST_RUN * sample.footprint());
    frame.place_tile(region, camera.size);

    let world = &renderer.ice.world;
    let frost = renderer.frost.state;
    let footprint = sample.footprint();
    let wide = |vector: Vec3| vector.extend(0.0).to_array();
    let from_sky = camera.up.axes() * Mat3::from_rotation_y(look.light_angle.to_radians());
    let up = camera.up.axes().y_axis;
    let floor = renderer.model.as_ref().map(|model| floor::Plane::under(&model.mesh, camera.up));
    let to_local = Mat4::from_mat3_translation(camera.axes, camera.eye);
    let grade = look.exposure * white_balance(look.warmth);
    let pixel = camera.pixel_size(camera.distance) * region.part.y / region.size.y as f32;
    let halo_radius = (HALO_PIXELS * footprint * pixel / frost.step).max(HALO_RADIUS);
    let plate = world.plate_size.unwrap_or(Vec2::ONE);

    // The nearest surface shows the frost on its far side only if it is glass. The far wall shows frost that faces away.
    let sees_backs = features.has_glass
        && (frost.sides != Sides::Front || renderer.model.as_ref().is_some_and(|model| model.is_open));
    let has_inner_parts = renderer.model.as_ref().is_some_and(|model| model.mesh.info().parts > 1);
    let facings = match stage.is_far_wall {
        false => [if sees_backs { -2.0 } else { -HORIZON }, 2.0],
        true => [-2.0, if sees_backs || has_inner_parts { 2.0 } else { HORIZON }],
    };

    let ice = IceUniforms {
        to_sky: Mat4::from_mat3(from_sky.transpose() * camera.axes).to_cols_array(),
        harmonics: world.harmonics.map(wide),
        veil_origin: wide(world.veil_origin),
        veil_scale: wide(world.veil_size.recip()),
        floor: (camera.axes.transpose() * up).extend(floor.map_or(0.0, |floor| floor.height_of(camera.eye))).to_array(),
        floor_colour: wide(linear(look.floor_color)),
        to_shadow: (floor.map_or(Mat4::IDENTITY, |floor| floor.to_texture()) * to_local).to_cols_array(),
        shadow_weights: floor::weights(&world.harmonics, look.light_angle)
            .map(|weight| weight * if features.has_glass { GLASS_SHADOW } else { 1.0 }),
        grade: grade.extend(look.saturation).to_array(),
        backdrop_gain: wide(if world.has_fixed_backdrop { grade.recip() } else { Vec3::ONE }),
        plate_scale: (Vec2::new(1.0, -1.0) * camera.size.min_element()
            / (2.0 * camera.spread)
            / (plate * (camera.size / plate).max_element()))
        .to_array(),
        facings,
        sides: [Sides::Back, Sides::Front].map(|other| f32::from(frost.sides != other)),
        footprint,
        lens_radius: if sample.of > 1 { camera.lens_radius } else { 0.0 },
        focus: camera.focus,
        whiteness: look.whiteness,
        radius: camera.subject.radius,
        bend: f32::from(features.has_far_wall),
        halo_radius,
        halo_stride: ((HALO_STRIDE + 2.0 * footprint * footprint) * (halo_radius / HALO_RADIUS).powi(2)).min(1e4)
            as u32,
        weight: 1.0 / (sample.index + 1) as f32,
        padding: 0.0,
    };
    renderer.gpu.queue.write_buffer(&stage.uniforms.frame, 0, bytemuck::bytes_of(&frame));
    renderer.gpu.queue.write_buffer(&stage.uniforms.ice, 0, bytemuck::bytes_of(&ice));
}

impl Sample {
    /// In pixels: the finest detail that it keeps.
    fn footprint(&self) -> f32 {
        (1.0 / (self.of as f32).sqrt()).max(FINEST_FOOTPRINT)
    }
}
