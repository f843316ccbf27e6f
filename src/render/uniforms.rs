//! The values that every shader reads, and the lights for lines.

use super::{Renderer, Shot};
use crate::base::colour::linear;
use crate::scene::look::{Lighting, Material};
use glam::{Mat3, Mat4, UVec2, Vec2, Vec3};

const MOST_IN_A_RUN: u32 = 8;

/// The part of a picture that a target holds.
#[derive(Clone, Copy)]
pub(super) struct Region {
    /// In pixels of the picture.
    pub corner: Vec2,
    pub part: Vec2,
    /// Of the target.
    pub size: UVec2,
}

/// Mirrors `Frame` in `common.wgsl`, which describes the fields.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(super) struct Uniforms {
    view: [f32; 16],
    projection: [f32; 16],
    eye: [f32; 4],
    key: [[f32; 4]; 2],
    rim: [[f32; 4]; 2],
    sky: [f32; 4],
    frost_colour: [f32; 4],
    surface_colour: [f32; 4],
    background: [f32; 4],
    tile: [f32; 4],
    size: [f32; 2],
    pixel: f32,
    near: f32,
    orthographic: f32,
    step: f32,
    total: f32,
    playhead: f32,
    thickness: f32,
    glints: f32,
    glow: f32,
    front: f32,
    exposure: f32,
    see_through: f32,
    material: u32,
    pub transparent: u32,
    pub supersample: u32,
    aspect: f32,
    backlit: f32,
    point: f32,
    haze: f32,
    map: u32,
    culls: u32,
    run: u32,
    melt: f32,
    padding: [f32; 3],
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
        Self { step, ..bytemuck::Zeroable::zeroed() }
    }

    /// Says where the region lies in the whole picture, apart from any shift of its projection.
    pub fn place_tile(&mut self, Region { corner, part, .. }: Region, picture: Vec2) {
        self.tile = [corner.x / picture.x, corner.y / picture.y, part.x / picture.x, part.y / picture.y];
    }

    /// Segments of a branch that together span fewer than `longest_run` pixels are drawn as one.
    pub fn new(renderer: &Renderer, shot: &Shot, Region { corner, part, size }: Region, longest_run: f32) -> Self {
        let Shot { camera, look, .. } = shot;
        let frost = renderer.frost.state;
        let model = renderer.model.as_ref();
        let size = size.as_vec2();
        // A model is about 1 in radius. Its nearest part decides for all of it, so that a branch is cut into runs one way.
        let finest_pixel = camera.pixel_size((camera.depth(Vec3::ZERO) - 1.0).max(0.0)) * part.y / size.y;
        let lights = lights(look.lighting);
        let turn = Mat3::from_rotation_y(look.light_angle.to_radians());
        let wide = |vector: Vec3| vector.extend(0.0).to_array();
        let light =
            |[direction, colour]: [[f32; 3]; 2]| [wide(turn * Vec3::from(direction).normalize()), wide(colour.into())];
        Self {
            view: Mat4::from_mat3(camera.axes.transpose()).to_cols_array(),
            projection: camera.projection(corner, part).to_cols_array(),
            eye: wide(camera.eye),
            key: light(lights.key),
            rim: light(lights.rim),
            sky: wide(lights.sky.into()),
            frost_colour: wide(linear(look.frost_color)),
            surface_colour: wide(linear(look.surface_color)),
            background: wide(linear(look.background)),
            tile: [corner.x / camera.size.x, corner.y / camera.size.y, part.x / camera.size.x, part.y / camera.size.y],
            size: size.to_array(),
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
            see_through: if model.is_some_and(|model| model.is_sheet) { 0.6 } else { 0.0 },
            material: model.map_or(Material::Glass, |model| look.surface_of(&model.mesh)) as u32,
            transparent: 0,
            supersample: 1,
            aspect: camera.size.x / camera.size.y,
            melt: look.melt,
            padding: [0.0; 3],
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
