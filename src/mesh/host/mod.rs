//! What a model is beyond its shape: materials, textures, the file's own normals, its objects and its rig.

mod image;
mod numbering;

use super::rig::Rig;
use glam::{Affine2, Vec2, Vec3};
pub(crate) use image::{Image, Pixels, Role};
pub(crate) use numbering::Numbering;
use std::sync::Arc;

/// sRGB, and 255 last where the file gives a colour at all.
pub(crate) type Colour = [u8; 4];

/// A direction with 16 bits an axis. Zero where the file gives none.
pub(crate) type PackedNormal = [i16; 3];

pub(crate) fn pack_normal(normal: Vec3) -> PackedNormal {
    (normal.normalize_or_zero() * 32767.0).to_array().map(|part| part as i16)
}

/// Each list by triangle may be empty, if the file has nothing for it.
#[derive(Default)]
pub(crate) struct Host {
    /// Whether its format says that its coordinates are metres.
    pub is_in_metres: bool,
    /// For one object of a set: the longest side of all that its file holds.
    pub whole_side: Option<f64>,
    pub materials: Vec<Material>,
    /// By triangle: an index into `materials`, or past its end for none.
    pub material_of: Vec<u32>,
    /// By triangle.
    pub normals: Vec<[PackedNormal; 3]>,
    /// By triangle. V runs upward, as in the first set.
    pub second_uvs: Vec<[Vec2; 3]>,
    /// Whether the surface's corner colours are the file's vertex colours.
    pub colours_are_painted: bool,
    /// By triangle, where those have a material's colour in them: the vertex colours alone, with their alpha.
    pub painted: Vec<[Colour; 3]>,
    /// The names of the file's objects. Several may have one name.
    pub objects: Vec<String>,
    /// By triangle: an index into `objects`, or past its end for none.
    pub object_of: Vec<u32>,
    pub cameras: Vec<FileCamera>,
    pub lights: Vec<FileLight>,
    pub numbering: Numbering,
    /// Empty unless it has a clip or a skin.
    pub rig: Arc<Rig>,
    /// By triangle: its corners among the rig's vertices. Welding does not join these, so what only touches at rest can part.
    pub rig_vertices: Vec<[u32; 3]>,
    /// Faces of a rigged model that repair dropped, and that a pose may bring to light.
    pub spares: Vec<Spare>,
}

/// A camera in the model's file. It looks along its own -Z.
#[derive(Clone)]
pub(crate) struct FileCamera {
    pub name: String,
    /// Among the rig's links.
    pub link: usize,
    /// From it to the file's coordinates, at rest.
    pub placement: glam::DMat4,
    /// Half of the height that it sees: at a depth of 1, or at any depth if it is orthographic.
    pub half_height: f64,
    pub orthographic: bool,
}

/// A light in the model's file. It shines along its own -Z.
pub(crate) struct FileLight {
    pub name: String,
    /// Among the rig's links.
    pub link: usize,
    /// From it to the file's coordinates, at rest.
    pub placement: glam::DMat4,
    pub reach: Reach,
    /// Linear. In candela, or in lux for a sun.
    pub intensity: Vec3,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reach {
    Point,
    /// In radians from its axis: where it starts to fade, and where it is dark.
    Spot([f32; 2]),
    Sun,
}

/// A face that has no area at rest, or that lies on a face of another part. It is drawn, and has no frost.
pub(crate) struct Spare {
    pub rig_vertices: [u32; 3],
    pub uvs: [Vec2; 3],
    pub colours: [Colour; 3],
    pub material: u32,
}

/// glTF's metal-roughness model, which the other formats are put into. Colours are linear.
#[derive(Clone, Debug)]
pub(crate) struct Material {
    pub name: String,
    pub colour: Vec3,
    /// Whether `colour` is multiplied by the surface's corner colours, which hold a glTF's base factor and an OBJ's `Kd`.
    pub takes_corner_colours: bool,
    pub opacity: f32,
    pub alpha: Alpha,
    /// Whether an engine culls its back faces. Frostwork draws both.
    pub is_one_sided: bool,
    pub metallic: f32,
    pub roughness: f32,
    /// For specular-glossiness: the specular colour. `roughness` is then 1 less the glossiness.
    pub specular: Option<Vec3>,
    pub transmission: f32,
    /// Of refraction.
    pub index: f32,
    /// Whether its surface bounds a solid, which refracts what it lets through. Otherwise it is a thin wall.
    pub is_solid: bool,
    /// Inside that solid, for each of the file's units of length.
    pub absorption: Vec3,
    /// As a glTF gives them, or 0: how thick that solid is, and the distance that its colour was measured at.
    pub thickness: f32,
    pub attenuation_distance: f32,
    pub clearcoat: f32,
    pub clearcoat_roughness: f32,
    pub emission: Vec3,
    pub normal_scale: f32,
    pub occlusion_strength: f32,
    /// By [`Slot`].
    pub maps: [Option<Map>; Slot::COUNT],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Alpha {
    Opaque,
    /// A hole wherever opacity is below this.
    Mask(f32),
    Blend,
}

/// What a texture is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Slot {
    Colour,
    /// Roughness in green and metalness in blue; or specular colour, with glossiness in alpha.
    Finish,
    Normal,
    Occlusion,
    Emission,
    /// In red.
    Transmission,
    /// In red. An OBJ may keep these apart from its colour and from each other.
    Opacity,
    Roughness,
    Metallic,
    /// In red, and in green.
    Clearcoat,
    ClearcoatRoughness,
}

impl Slot {
    pub const COUNT: usize = 11;
}

#[derive(Clone, Debug)]
pub(crate) struct Map {
    pub image: Arc<Image>,
    pub uses_second_uvs: bool,
    /// Of UVs whose V runs downward, as the picture's rows do.
    pub transform: Affine2,
    /// Along U and V.
    pub wrap: [Wrap; 2],
    /// Whether texels stay square from near, as in pixel art.
    pub is_blocky: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wrap {
    Repeat,
    Clamp,
    Mirror,
}

impl Wrap {
    /// Which of `count` texels this one is.
    pub fn texel(self, texel: i64, count: u32) -> u32 {
        let count = i64::from(count);
        let there_and_back = texel.rem_euclid(2 * count);
        let index = match self {
            Self::Repeat => texel.rem_euclid(count),
            Self::Clamp => texel.clamp(0, count - 1),
            Self::Mirror => there_and_back.min(2 * count - 1 - there_and_back),
        };
        index as u32
    }
}

impl Default for Material {
    fn default() -> Self {
        Self {
            name: String::new(),
            colour: Vec3::ONE,
            takes_corner_colours: true,
            opacity: 1.0,
            alpha: Alpha::Opaque,
            is_one_sided: false,
            metallic: 0.0,
            roughness: 0.5,
            specular: None,
            transmission: 0.0,
            index: 1.5,
            is_solid: false,
            absorption: Vec3::ZERO,
            thickness: 0.0,
            attenuation_distance: 0.0,
            clearcoat: 0.0,
            clearcoat_roughness: 0.0,
            emission: Vec3::ZERO,
            normal_scale: 1.0,
            occlusion_strength: 1.0,
            maps: Default::default(),
        }
    }
}

impl Material {
    pub fn is_seen_through(&self) -> bool {
        self.transmission > 0.0 || self.alpha == Alpha::Blend
    }

    /// An opacity map makes holes. Where it is the colour's own picture, that picture's alpha is meant, and not its red.
    pub fn cut_holes(&mut self) {
        let Some(opacity) = &self.maps[Slot::Opacity as usize] else { return };
        if self.maps[Slot::Colour as usize].as_ref().is_some_and(|colour| Arc::ptr_eq(&colour.image, &opacity.image)) {
            self.maps[Slot::Opacity as usize] = None;
        }
        self.opacity = 1.0;
        self.alpha = Alpha::Mask(0.5);
    }

    /// Once a reader is done: tells each picture what it is for, and leads the UVs into a sheet of UDIM tiles.
    pub fn settle_maps(&mut self) {
        for (slot, role) in
            [(Slot::Colour, Role::Colour), (Slot::Emission, Role::Colour), (Slot::Opacity, Role::Opacity)]
        {
            if let Some(map) = &mut self.maps[slot as usize] {
                map.image = map.image.in_role(role);
            }
        }
        for map in self.maps.iter_mut().flatten() {
            if let Some(grid) = map.image.grid().map(|grid| grid.as_vec2()) {
                map.transform = Affine2::from_scale(grid.recip())
                    * Affine2::from_translation(Vec2::Y * (grid.y - 1.0))
                    * map.transform;
            }
        }
    }
}

impl Map {
    pub fn plain(image: Arc<Image>) -> Self {
        Self { image, uses_second_uvs: false, transform: Affine2::IDENTITY, wrap: [Wrap::Repeat; 2], is_blocky: false }
    }
}
