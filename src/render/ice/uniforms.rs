//! The values that the ice's shaders read, and where in the pixel and the lens each sample is taken.

use super::range::Range;
use super::{Sample, Stage, floor};
use crate::base::colour::linear;
use crate::frost::Sides;
use crate::render::Shot;
use crate::render::pipeline::block;
use crate::render::uniforms::{Region, Uniforms};
use crate::scene::ice::HALO_RADIUS;
use glam::{Mat3, Mat4, Vec2, Vec3, Vec4};
use std::f32::consts::TAU;

/// In footprints: segments of a branch that together span less are drawn as one blade.
const LONGEST_RUN: f32 = 7.5;
/// The least footprint, in pixels, however many samples there are.
const FINEST_FOOTPRINT: f32 = 0.22;
/// A halo's least radius, in footprints.
const HALO_PIXELS: f32 = 5.0;
/// At the usual radius, one segment in this many has a halo. A single sample makes do with fewer.
const HALO_STRIDE: f32 = 3.0;
/// The cosine at which a segment has turned away from the eye.
const HORIZON: f32 = 0.15;
/// The share of the light that a glass model takes from the floor, beside an opaque one.
const GLASS_SHADOW: f32 = 0.85;
/// The slope at which an orthographic view sees the sky, one model radius from its middle.
const ORTHOGRAPHIC_SPREAD: f32 = 0.25;

block! {
    /// Vectors are in the camera's frame.
    pub(in crate::render) struct IceUniforms as Ice {
        /// To the environment's frame.
        to_sky: Mat4,
        harmonics: [Vec3; 9],
        /// From a local point to the veil's texture.
        veil_origin: Vec3,
        veil_scale: Vec3,
        floor_normal: Vec3,
        /// Over the floor.
        eye_height: f32,
        floor_colour: Vec3,
        floor_roughness: f32,
        /// 1 if the raster's floor stands in for a traced one, and so has its gloss.
        floor_gloss: f32,
        /// To the texture of the floor's shadow.
        to_shadow: Mat4,
        /// How much of the floor's light comes from each quarter of the sky, times how solid the model is.
        shadow_weights: Vec4,
        /// What each channel's light is multiplied by for the picture.
        grade: Vec3,
        saturation: f32,
        /// These five are those of `Range`.
        brightest: f32,
        stored_share: f32,
        most_stored: f32,
        brightest_lamp: f32,
        lamp_rounding: f32,
        /// The light that a texel of 1 stands for in the sky's texture.
        sky_unit: f32,
        /// The same for the backdrop. If that must come out as it was given, it also undoes `grade`.
        backdrop_gain: Vec3,
        /// From a slope across the view to the backplate's texture.
        plate_scale: Vec2,
        /// How many pages the backplate is across and down. The last of each may be only partly filled.
        plate_pages: Vec2,
        /// The slope at which an orthographic view sees the backdrop, for each unit from its middle; and what that adds
        /// to a ray that leaves the model.
        orthographic_spread: f32,
        spread_beyond: f32,
        /// Segments are listed if the cosine from their normal to the eye is within this range.
        facings: Vec2,
        /// Whether frost grows on the fronts of faces, and on their backs.
        sides: Vec2,
        /// The width of detail that one sample should leave out, in pixels, and in blur circles of the lens.
        footprint: f32,
        lens_radius: f32,
        focus: f32,
        whiteness: f32,
        /// The model's radius.
        radius: f32,
        /// 0 for a flat sheet, which shifts no view, and 1 for a vessel.
        bend: f32,
        /// Of the halos that add up to the frost's density: their radius in steps, and one segment in how many has one.
        halo_radius: f32,
        halo_stride: u32,
        /// Of the targets, in pixels of the picture.
        corner: Vec2,
        /// The share that this sample has of the running mean.
        weight: f32,
        layering: f32,
        /// In local units: a millimetre, a well-fed crystal, and a cell of the exposure's lattice.
        millimetre: f32,
        crystal: f32,
        lattice_cell: f32,
        lattice_buckets: u32,
    }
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
    let from_sky = camera.up.axes() * Mat3::from_rotation_y(look.light_angle.to_radians());
    let up = camera.up.axes().y_axis;
    let floor = renderer.model.as_ref().map(|model| floor::Plane::under(&model.mesh, camera));
    let to_local = Mat4::from_mat3_translation(camera.axes, camera.eye);
    let grade = look.exposure * white_balance(look.warmth);
    let pixel = camera.pixel_size(camera.distance) * region.part.y / region.size.y as f32;
    let halo_radius = (HALO_PIXELS * footprint * pixel / frost.step).max(HALO_RADIUS);
    let halo_stride = (HALO_STRIDE + 2.0 * footprint * footprint) * (halo_radius / HALO_RADIUS).powi(2);
    let plate = world.plate_size.unwrap_or(Vec2::ONE);
    let range = Range::of(sample, grade, renderer.model.as_ref().map(|model| &model.mesh));
    let fills_frame = features.has_plate && !look.flat_through_glass;
    let spread = if fills_frame { camera.distance.recip() } else { ORTHOGRAPHIC_SPREAD / camera.subject.radius };

    // The nearest surface shows the frost on its far side only if it is glass. The far wall shows frost that faces away.
    let sees_backs = features.has_glass
        && (frost.sides != Sides::Front || renderer.model.as_ref().is_some_and(|model| model.is_open));
    let has_inner_parts = renderer.model.as_ref().is_some_and(|model| model.mesh.info().parts > 1);
    let facings = match stage.is_far_wall {
        false => [if sees_backs { -2.0 } else { -HORIZON }, 2.0],
        true => [-2.0, if sees_backs || has_inner_parts { 2.0 } else { HORIZON }],
    };

    let deposits = renderer.frost.deposits.as_ref();
    let lattice = deposits.map(|(deposits, _)| &deposits.exposure.lattice);
    let ice = IceUniforms {
        to_sky: Mat4::from_mat3(from_sky.transpose() * camera.axes),
        harmonics: world.harmonics,
        veil_origin: world.veil_origin,
        veil_scale: world.veil_size.recip(),
        floor_normal: camera.axes.transpose() * up,
        eye_height: floor.map_or(0.0, |floor| floor.height_of(camera.eye)),
        floor_colour: linear(look.floor_color),
        floor_roughness: look.floor_roughness,
        floor_gloss: renderer.traces(look).into(),
        to_shadow: floor.map_or(Mat4::IDENTITY, |floor| floor.to_texture()) * to_local,
        shadow_weights: Vec4::from(floor::weights(&world.harmonics, look.light_angle))
            * if features.has_glass { GLASS_SHADOW } else { 1.0 },
        grade,
        saturation: look.saturation,
        brightest: range.brightest,
        stored_share: range.stored_share,
        most_stored: range.most_stored,
        brightest_lamp: range.brightest_lamp,
        lamp_rounding: range.lamp_rounding,
        sky_unit: world.sky_unit,
        backdrop_gain: world.backdrop_unit * if world.has_fixed_backdrop { grade.recip() } else { Vec3::ONE },
        plate_pages: world.plate.across_and_down,
        orthographic_spread: spread,
        spread_beyond: if camera.orthographic && !look.flat_through_glass { spread } else { 0.0 },
        plate_scale: Vec2::new(1.0, -1.0) * camera.size.min_element()
            / (2.0 * camera.spread)
            / (plate * (camera.size / plate).max_element()),
        facings: facings.into(),
        sides: [Sides::Back, Sides::Front].map(|other| f32::from(frost.sides != other)).into(),
        footprint,
        lens_radius: if sample.of > 1 { camera.lens_radius } else { 0.0 },
        focus: camera.focus,
        whiteness: look.whiteness,
        radius: camera.subject.radius,
        bend: f32::from(features.has_far_wall),
        halo_radius,
        halo_stride: if shot.culls { halo_stride.min(1e4) as u32 } else { 1 },
        corner: region.corner,
        weight: 1.0 / (sample.index + 1) as f32,
        layering: frost.layering,
        millimetre: deposits.map_or(1.0, |(_, mm)| *mm),
        crystal: deposits.map_or(1.0, |(deposits, _)| deposits.crystal),
        lattice_cell: lattice.map_or(1.0, |lattice| lattice.cell),
        lattice_buckets: lattice.map_or(1, |lattice| lattice.buckets.len() as u32),
    };
    stage.uniforms.frame.write(&renderer.gpu, &frame);
    stage.uniforms.ice.write(&renderer.gpu, &ice);
}

impl Sample {
    /// In pixels: the finest detail that it keeps.
    fn footprint(&self) -> f32 {
        (1.0 / (self.of as f32).sqrt()).max(FINEST_FOOTPRINT)
    }
}
