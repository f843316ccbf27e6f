//! The values that the ice's shaders read, and where in the pixel and the lens each sample is taken.

use super::emitters::{self, Emitter};
use super::range::Range;
use super::{Features, Sample, Stage, UniformGroup, floor};
use crate::base::colour::linear;
use crate::frost::Sides;
use crate::render::pipeline::block;
use crate::render::uniforms::{Region, Uniforms};
use crate::render::{Actor, Shot};
use crate::scene::camera::Camera;
use crate::scene::ice::HALO_RADIUS;
use crate::scene::lamp::MOST_LAMPS;
use glam::{Mat3, Mat4, Quat, UVec2, Vec2, Vec3, Vec4};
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
    /// What the ice of one object follows from. Lengths are in its local units.
    pub(in crate::render) struct Own as Own {
        /// From its local coordinates to the frame's. Only the tracer's frame is not its own.
        pub rotation: Vec4,
        pub origin: Vec3,
        pub scale: f32,
        /// The way that water runs.
        down: Vec3,
        /// The model's.
        radius: f32,
        /// From a local point to the cells of its veil; how many those are; and where they start in the texture.
        veil_origin: Vec3,
        veil_scale: f32,
        veil_size: Vec3,
        step: f32,
        veil_corner: Vec3,
        playhead: f32,
        /// Whether frost grows on the fronts of faces, and on their backs.
        sides: Vec2,
        melt: f32,
        layering: f32,
        /// In steps: of the halos that add up to the frost's density.
        halo_radius: f32,
        /// A millimetre, a well-fed crystal, and a cell of the exposure's lattice.
        millimetre: f32,
        crystal: f32,
        lattice_cell: f32,
        lattice_buckets: u32,
        first_layer_row: u32,
        has_ferns: u32,
        is_posed: u32,
    }
}

block! { /// Vectors are in the camera's frame.

    pub(in crate::render) struct IceUniforms as Ice {
        /// To the environment's frame.
        to_sky: Mat4,
        harmonics: [Vec3; 9],
        own: Own,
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
/// The width of detail that one sample should leave out, in pixels, and in blur circles of the lens.
        footprint: f32,
        lens_radius: f32,
        focus: f32,
        whiteness: f32,
        melt_runs: f32,
 melt_mist: f32,
        /// 0 for a flat sheet, which shifts no view, and 1 for a vessel.
        bend: f32,
        /// One segment in this many has a halo.
        halo_stride: u32,
        /// Of the targets, in pixels of the picture.
        corner: Vec2,
        /// The share that this sample has of the running mean.
        weight: f32,
 emitter_count: u32,
 emitters: [Emitter; MOST_LAMPS],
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

/// A rectangle of a target: its corner and its size.
pub(super) type Scissor = [UVec2; 2];

/// Writes the stage's own, and each actor's. Returns by actor the part of the target that its model may cover.
pub(super) fn write(stage: &Stage, region: Region, sample: Sample) -> Vec<Scissor> {
    let (shot, moved) = jittered(stage.shot.clone(), region, sample.index);
    let send = |group: &UniformGroup, actor: Option<&Actor>, shot: &Shot, ice: &IceUniforms| {
        let mut frame = Uniforms::new(actor, shot, moved, LONGEST_RUN * sample.footprint());
        frame.place_tile(region, shot.camera.size);
        group.frame.write(&stage.renderer.gpu, &frame);
        group.ice.write(&stage.renderer.gpu, ice);
    };
    let shared = of_stage(stage, &shot, region, sample);
    if shot.staging.is_some() || stage.actors.is_empty() {
        send(stage.uniforms, None, &shot, &shared);
    }
    let mut scissors = Vec::new();
    for actor in stage.actors {
        let own_shot = Shot { camera: shot.camera.moved(actor.placement.inverse()), ..actor.shot.clone() };
        let ice = of_actor(stage, actor, &shared, region, sample);
        send(stage.uniforms_of(actor), Some(actor), &own_shot, &ice);
        if shot.staging.is_none() {
            send(stage.uniforms, Some(actor), &own_shot, &ice);
        }
        scissors.push(scissor(actor, &own_shot.camera, moved));
    }
    scissors
}

/// For making an actor's frost map. Blades are worked out in the camera's frame, and a fixed one gives the same map whichever
/// frame of a clip is first.
pub(super) fn write_for_map(stage: &Stage, actor: &Actor) {
    let camera = Camera { eye: Vec3::ZERO, axes: Mat3::IDENTITY, ..actor.shot.camera };
    let (region, sample) =
        (Region { corner: Vec2::ZERO, part: camera.size, size: stage.layer.size }, Sample::whole(0, 1));
    let (gpu, group) = (&stage.renderer.gpu, &actor.prop.ice.far);
    group.frame.write(gpu, &Uniforms::new(Some(actor), &Shot { camera, ..actor.shot.clone() }, region, LONGEST_RUN));
    group.ice.write(gpu, &IceUniforms { own: Own::of(stage, actor, region, sample), ..Default::default() });
}

fn scissor(actor: &Actor, camera: &Camera, Region { corner, part, size }: Region) -> Scissor {
    let (mut least, mut most) = (Vec2::MAX, Vec2::MIN);
    for point in actor.prop.model.mesh.surface().bounds().corners() {
        let Some(pixel) = camera.project(point).filter(|_| actor.shot.pose.is_none()) else {
            return [UVec2::ZERO, size];
        };
        let in_target = (pixel - corner) / part * size.as_vec2();
        (least, most) = (least.min(in_target - 1.0), most.max(in_target + 2.0));
    }
    let [least, most] = [least, most].map(|place| place.as_uvec2().min(size));
    [least, most - least]
}

impl Own {
    pub(super) fn of(stage: &Stage, actor: &Actor, region: Region, sample: Sample) -> Self {
        let Actor { prop, shot: Shot { camera, look, .. }, .. } = actor;
        let (frost, deposits) = (prop.frost.state, prop.frost.deposits.as_ref());
        let slot = stage.renderer.ice.world.atlas.borrow().slots[actor.number];
        let veil = prop.ice.entry.veil.as_ref().filter(|_| slot.veil_corner != glam::UVec3::ZERO);
        let lattice = deposits.filter(|_| slot.first_layer_row > 0).map(|(deposits, _)| &deposits.exposure.lattice);
        let pixel = camera.pixel_size(camera.distance) * region.part.y / region.size.y as f32;
        Self {
            rotation: Quat::IDENTITY.into(),
            origin: Vec3::ZERO,
            scale: 1.0,
            down: actor.placement.inverse().way(-camera.up.axes().y_axis),
            radius: if actor.shot.staging.is_some() { prop.model.mesh.surface().radius } else { camera.subject.radius },
            veil_origin: veil.map_or(Vec3::ZERO, |veil| veil.origin),
            veil_scale: veil.map_or(0.0, |veil| veil.cell.recip()),
            veil_size: veil.map_or(Vec3::ONE, |veil| veil.size.as_vec3()),
            veil_corner: slot.veil_corner.as_vec3(),
            step: frost.step,
            playhead: actor.shot.playhead,
            sides: [Sides::Back, Sides::Front].map(|other| f32::from(frost.sides != other)).into(),
            melt: look.melt,
            layering: frost.layering,
            halo_radius: (HALO_PIXELS * sample.footprint() * pixel / frost.step).max(HALO_RADIUS),
            millimetre: deposits.map_or(1.0, |(_, mm)| *mm),
            crystal: deposits.map_or(1.0, |(deposits, _)| deposits.crystal),
            lattice_cell: lattice.map_or(1.0, |lattice| lattice.cell),
            lattice_buckets: lattice.map_or(1, |lattice| lattice.buckets.len() as u32),
            first_layer_row: slot.first_layer_row,
            has_ferns: stage.features_of(actor).has_ferns.into(),
            is_posed: actor.shot.pose.is_some().into(),
        }
    }
}

/// The `shared` ones in an actor's own units, with its ice.
fn of_actor(stage: &Stage, actor: &Actor, shared: &IceUniforms, region: Region, sample: Sample) -> IceUniforms {
    let (model, unit) = (&actor.prop.model, actor.placement.scale as f32);
    let (own, Features { has_glass, has_far_wall, .. }) =
        (Own::of(stage, actor, region, sample), stage.features_of(actor));
    let halo_stride =
        (HALO_STRIDE + 2.0 * shared.footprint * shared.footprint) * (own.halo_radius / HALO_RADIUS).powi(2);
    // The nearest surface shows the frost on its far side only if it is glass. The far wall shows frost that faces away.
    let sees_backs = has_glass && (actor.prop.frost.state.sides != Sides::Front || model.is_open);
    let has_inner_parts = model.mesh.info().parts > 1 || stage.actors.len() > 1;
    let facings = match stage.is_far_wall {
        false => [if sees_backs { -2.0 } else { -HORIZON }, 2.0],
        true => [-2.0, if sees_backs || has_inner_parts { 2.0 } else { HORIZON }],
    };
    IceUniforms {
        own,
        eye_height: shared.eye_height / unit,
        to_shadow: shared.to_shadow * Mat4::from_scale(Vec3::splat(unit)),
        orthographic_spread: shared.orthographic_spread * unit,
        spread_beyond: shared.spread_beyond * unit,
        facings: facings.into(),
        lens_radius: shared.lens_radius / unit,
        focus: shared.focus / unit,
        bend: f32::from(has_far_wall && !model.is_sheet),
        halo_stride: if actor.shot.culls { halo_stride.min(1e4) as u32 } else { 1 },
        ..*shared
    }
}

/// `shot` is the stage's, from this sample's point of the lens.
fn of_stage(stage: &Stage, shot: &Shot, region: Region, sample: Sample) -> IceUniforms {
    let Stage { renderer, features, .. } = stage;
    let Shot { camera, look, .. } = shot;
    let world = &renderer.ice.world;
    let from_sky = camera.up.axes() * Mat3::from_rotation_y(look.light_angle.to_radians());
    let floor = stage.actors.first().map(|first| floor::Plane::under(&first.prop.model.mesh, shot));
    let to_local = Mat4::from_mat3_translation(camera.axes, camera.eye);
    let grade = look.exposure * white_balance(look.warmth);
    let plate = world.plate_size.unwrap_or(Vec2::ONE);
    let range = Range::of(sample, grade, stage.actors);
    let fills_frame = features.has_plate && !look.flat_through_glass;
    let spread = if fills_frame { camera.distance.recip() } else { ORTHOGRAPHIC_SPREAD / camera.subject.radius };
    IceUniforms {
        to_sky: Mat4::from_mat3(from_sky.transpose() * camera.axes),
        harmonics: world.harmonics.map(|harmonic| harmonic * look.sky_light),
        floor_normal: camera.axes.transpose() * camera.up.axes().y_axis,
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
        sky_unit: world.sky_unit * look.sky_light,
        backdrop_gain: world.backdrop_unit
            * if world.has_fixed_backdrop { grade.recip() } else { Vec3::splat(look.sky_light) },
        plate_pages: world.plate.across_and_down,
        orthographic_spread: spread,
        spread_beyond: if camera.orthographic && !look.flat_through_glass { spread } else { 0.0 },
        plate_scale: Vec2::new(1.0, -1.0) * camera.size.min_element()
            / (2.0 * camera.spread)
            / (plate * (camera.size / plate).max_element()),
        footprint: sample.footprint(),
        lens_radius: if sample.of > 1 { camera.lens_radius } else { 0.0 },
        focus: camera.focus,
        whiteness: look.whiteness,
        melt_runs: look.melt_runs,
        melt_mist: look.melt_mist,
        corner: region.corner,
        weight: 1.0 / (sample.index + 1) as f32,
        emitter_count: shot.lamps.len() as u32,
        emitters: emitters::of(shot),
        ..Default::default()
    }
}

impl Sample {
    /// In pixels: the finest detail that it keeps.
    fn footprint(&self) -> f32 {
        (1.0 / (self.of as f32).sqrt()).max(FINEST_FOOTPRINT)
    }
}
