//! The values that every shader reads, and the lights for lines.

use super::pipeline::block;
use super::{Actor, Shot};
use crate::base::colour::linear;
use crate::frost::Sides;
use crate::scene::look::{Lighting, Material, Style};
use glam::{Mat3, Mat4, UVec2, Vec2, Vec3, Vec4};

#[derive(Clone, Copy, Debug)]
pub(super) struct FrostState {
    pub step: f32,
    /// The points in the finished frost.
    pub total: usize,
    pub sides: Sides,
    /// What its segments were made for.
    pub style: Style,
    pub layering: f32,
}

pub(super) const NO_FROST: FrostState =
    FrostState { step: 1.0, total: 0, sides: Sides::Front, style: Style::Lines, layering: 0.0 };

const MOST_IN_A_RUN: u32 = 8;
/// How much of the lines on the far side of a sheet shows through.
const SHEET_CLEARNESS: f32 = 0.6;

/// The part of a picture that a target holds.
#[derive(Clone, Copy)]
pub(super) struct Region {
    /// In pixels of the picture.
    pub corner: Vec2,
    pub part: Vec2,
    /// Of the target.
    pub size: UVec2,
}

block! {
    struct Light as Light {
        /// Toward it.
        direction: Vec3,
        colour: Vec3,
    }
}

block! {
    /// Directions are in the camera's frame, and colours are linear.
    pub(super) struct Uniforms as Frame {
        view: Mat4,
        projection: Mat4,
        /// In the mesh's frame.
        eye: Vec3,
        key: Light,
        rim: Light,
        sky: Vec3,
        frost_colour: Vec3,
        surface_colour: Vec3,
        background: Vec3,
        /// This tile's corner and size, as shares of the whole picture.
        tile: Vec4,
        /// Of the target, in its own pixels.
        size: Vec2,
        /// The width of a pixel at depth 1, or at any depth in an orthographic view.
        pixel: f32,
        near: f32,
        orthographic: f32,
        step: f32,
        /// The number of points in the finished frost.
        total: f32,
        playhead: f32,
        thickness: f32,
        glints: f32,
        glow: f32,
        front: f32,
        exposure: f32,
        /// How much of the frost on the far side shows through.
        see_through: f32,
        material: u32,
        /// 1 leaves out the background, and 2 the model too.
        pub transparent: u32,
        pub supersample: u32,
        aspect: f32,
        /// How much light from behind shines through the frost.
        backlit: f32,
        /// Pixels of the target to an interface point.
        point: f32,
        haze: f32,
        /// The baked map on show.
        map: u32,
        /// 0 draws every segment, for comparison.
        culls: u32,
        /// How many segments of a branch are drawn as one straight line.
        run: u32,
        melt: f32,
 /// The number of the object that is drawn, and the length of its local unit in the scene's.
 object: u32,
 unit: f32,
 }
}

/// Directions are toward the light, in the camera's frame. Colours are linear.
struct Lights {
    key: [[f32; 3]; 2],
    rim: [[f32; 3]; 2],
    sky: [f32; 3],
    backlit: f32,
}

fn lights(lighting: Lighting) -> Lights {
    let set = |key, rim, sky, backlit| Lights { key, rim, sky, backlit };
    match lighting {
        Lighting::Studio => set(
            [[-0.62, 0.6, 0.52], [1.5, 1.55, 1.62]],
            [[0.85, 0.2, -0.5], [0.55, 0.85, 1.35]],
            [0.1, 0.15, 0.25],
            0.0,
        ),
        Lighting::Moon => {
            set([[0.55, 0.75, 0.25], [0.85, 1.15, 1.7]], [[-0.8, 0.1, -0.6], [0.2, 0.4, 0.9]], [0.035, 0.07, 0.17], 0.0)
        }
        Lighting::Dawn => set(
            [[-0.88, 0.22, 0.3], [3.2, 1.55, 0.6]],
            [[0.85, 0.35, -0.3], [0.35, 0.55, 1.2]],
            [0.13, 0.14, 0.28],
            0.0,
        ),
        Lighting::Backlight => {
            set([[-0.75, 0.4, -0.5], [1.5, 1.45, 1.4]], [[0.55, 0.25, -0.8], [1.0, 1.15, 1.4]], [0.05, 0.08, 0.14], 1.0)
        }
    }
}

impl Uniforms {
    /// For a pass that reads nothing else.
    pub fn of_step(step: f32) -> Self {
        Self { step, unit: 1.0, ..Self::default() }
    }

    /// Says where the region lies in the whole picture, apart from any shift of its projection.
    pub fn place_tile(&mut self, Region { corner, part, .. }: Region, picture: Vec2) {
        self.tile = (corner / picture, part / picture).into();
    }

    /// Segments of a branch that together span fewer than `longest_run` pixels are drawn as one.
    /// `shot` is the actor's own, if this is for one.
    pub fn new(actor: Option<&Actor>, shot: &Shot, Region { corner, part, size }: Region, longest_run: f32) -> Self {
        let Shot { camera, look, .. } = shot;
        let frost = actor.map_or(NO_FROST, |actor| actor.prop.frost.state);
        let model = actor.map(|actor| &actor.prop.model);
        let size = size.as_vec2();
        // A model is about 1 in radius. Its nearest part decides for all of it, so that a branch is cut into runs one way.
        let finest_pixel = camera.pixel_size((camera.depth(Vec3::ZERO) - 1.0).max(0.0)) * part.y / size.y;
        let lights = lights(look.lighting);
        let turn = Mat3::from_rotation_y(look.light_angle.to_radians());
        let light = |[direction, colour]: [[f32; 3]; 2]| Light {
            direction: turn * Vec3::from(direction).normalize(),
            colour: colour.into(),
        };
        Self {
            view: Mat4::from_mat3(camera.axes.transpose()),
            projection: camera.projection(corner, part),
            eye: camera.eye,
            key: light(lights.key),
            rim: light(lights.rim),
            sky: lights.sky.into(),
            frost_colour: linear(look.frost_color),
            surface_colour: linear(look.surface_color),
            background: linear(look.background),
            tile: (corner / camera.size, part / camera.size).into(),
            size,
            pixel: camera.pixel_size(1.0) * part.y / size.y,
            near: camera.near(),
            orthographic: f32::from(u8::from(camera.orthographic)),
            step: frost.step,
            total: frost.total as f32,
            playhead: shot.playhead,
            thickness: look.thickness,
            glints: look.glints,
            glow: look.glow,
            front: look.front,
            exposure: look.exposure,
            see_through: if model.is_some_and(|model| model.is_sheet) { SHEET_CLEARNESS } else { 0.0 },
            material: match model.map_or(Material::Glass, |model| look.surface_of(&model.mesh)) {
                // Lines have no matt surface.
                Material::Slate => Material::Glaze,
                surface => surface,
            } as u32,
            transparent: 0,
            supersample: 1,
            aspect: camera.size.x / camera.size.y,
            melt: look.melt,
            object: actor.map_or(0, |actor| actor.number as u32),
            unit: actor.map_or(1.0, |actor| actor.placement.scale as f32),
            haze: look.haze,
            map: shot.map as u32,
            culls: shot.culls.into(),
            run: if shot.culls {
                ((longest_run * finest_pixel / frost.step) as u32).clamp(1, MOST_IN_A_RUN)
            } else {
                1
            },
            backlit: lights.backlit,
            point: shot.point * size.y / part.y,
        }
    }
}
