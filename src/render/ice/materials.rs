//! Materials on the GPU: the model's own, and the one that a look can put in their place.

use crate::base::colour::linear;
use crate::mesh::host::{Alpha, Map, Material, Slot, Wrap};
use crate::render::pipeline::{SAMPLER, TEXTURE, UNIFORM, UniformBuffer, Variants, block, smooth_sampler};
use crate::render::textures::Key;
use crate::render::{Actor, Gpu, ModelData};
use crate::scene::ice::FAINTEST_SURFACE;
use crate::scene::look::{Material as Surface, stand_in};
use glam::{UVec3, Vec2, Vec3, Vec4};
use std::collections::BTreeMap;
use wgpu::{AddressMode, BindingResource, TextureFormat, TextureView};

block! {
    /// Of a texture, in UVs.
    struct Placement as Placement {
        /// The columns of its transform.
        axes: Vec4,
        offset: Vec2,
        uses_second_uvs: f32,
    }
}

block! {
    pub(in crate::render) struct MaterialUniforms as Material {
        /// The last is its opacity.
        colour: Vec4,
        specular: Vec3,
        /// 1 for specular-glossiness.
        is_specular: f32,
        emission: Vec3,
        metallic: f32,
        roughness: f32,
        transmission: f32,
        normal_scale: f32,
        occlusion_strength: f32,
        takes_corner_colours: f32,
        cutoff: f32,
        blends: f32,
        /// In the tracer's table.
        number: u32,
        placements: [Placement; Slot::COUNT],
    }
}

#[derive(Clone)]
pub(super) struct GpuMaterial {
    pub group: wgpu::BindGroup,
    /// A bit for each slot that has a texture.
    pub maps: u32,
    pub has_holes: bool,
    pub is_seen_through: bool,
}

pub(super) struct Materials {
    pub layout: wgpu::BindGroupLayout,
    white: TextureView,
    /// By how they wrap, and whether they are blocky.
    samplers: Variants<([u8; 2], bool), wgpu::Sampler>,
    /// By surface and tint.
    stand_ins: Variants<(u8, u32), GpuMaterial>,
}

/// Those of one mesh, which its copies share.
pub(super) struct ModelMaterials {
    pub textures: Textures,
    /// The model's, and last one for its faces that have none.
    own: Vec<GpuMaterial>,
}

pub(super) type Textures = BTreeMap<Key, TextureView>;

/// A keyed tint makes one for every frame.
const MOST_STAND_INS: usize = 256;

/// The opacity below which it has a hole.
pub(super) fn cutoff_of(material: &Material) -> f32 {
    match material.alpha {
        Alpha::Opaque => 0.0,
        Alpha::Mask(cutoff) => cutoff,
        Alpha::Blend => FAINTEST_SURFACE,
    }
}

impl MaterialUniforms {
    fn new(material: &Material, number: u16) -> Self {
        let placement = |map: &Map| Placement {
            axes: map.transform.matrix2.to_cols_array().into(),
            offset: map.transform.translation,
            uses_second_uvs: map.uses_second_uvs.into(),
        };
        Self {
            colour: material.colour.extend(material.opacity),
            specular: material.specular.unwrap_or_default(),
            is_specular: material.specular.is_some().into(),
            emission: material.emission,
            metallic: material.metallic,
            roughness: material.roughness,
            transmission: material.transmission,
            normal_scale: material.normal_scale,
            occlusion_strength: material.occlusion_strength,
            takes_corner_colours: material.takes_corner_colours.into(),
            cutoff: cutoff_of(material),
            blends: (material.alpha == Alpha::Blend).into(),
            number: number.into(),
            placements: material.maps.each_ref().map(|map| map.as_ref().map(placement).unwrap_or_default()),
        }
    }
}

impl Materials {
    pub fn new(gpu: &Gpu) -> Self {
        let types = [&[UNIFORM][..], [[TEXTURE, SAMPLER]; Slot::COUNT].as_flattened()].concat();
        Self {
            layout: gpu.group_layout("material", wgpu::ShaderStages::VERTEX_FRAGMENT, &types),
            white: gpu.filled_texture("white", UVec3::ONE, 1, TextureFormat::Rgba8Unorm, &[255; 4]),
            samplers: Variants::default(),
            stand_ins: Variants::default(),
        }
    }

    pub fn of_model(&self, gpu: &Gpu, model: &ModelData) -> ModelMaterials {
        let mut textures = Textures::new();
        for (key, texture) in &model.textures.by_key {
            let format = if key.is_colour { TextureFormat::Rgba8UnormSrgb } else { TextureFormat::Rgba8Unorm };
            textures.insert(
                *key,
                gpu.filled_texture("material's map", texture.size.extend(1), texture.levels, format, &texture.bytes),
            );
        }
        let surface = model.mesh.surface();
        let none = surface.bare_material();
        let all = surface.host.materials.iter().chain([&none]).enumerate();
        let own = all
            .map(|(number, material)| self.upload(gpu, material, number.try_into().unwrap_or(u16::MAX), &textures))
            .collect();
        ModelMaterials { textures, own }
    }

    /// What the faces of one of an actor's materials are drawn with.
    pub fn shown(&self, gpu: &Gpu, Actor { prop, shot, .. }: &Actor, number: usize) -> GpuMaterial {
        let (surface, tint) = (shot.look.surface_of(&prop.model.mesh), shot.look.surface_color);
        if surface == Surface::Own {
            return prop.ice.materials.own[number].clone();
        }
        self.stand_ins.limit(MOST_STAND_INS);
        self.stand_ins
            .get((surface as u8, tint), || self.upload(gpu, &stand_in(surface, linear(tint)), 0, &Textures::new()))
    }

    fn sampler(&self, gpu: &Gpu, map: Option<&Map>) -> wgpu::Sampler {
        let (wrap, is_blocky) = map.map_or(([Wrap::Repeat; 2], false), |map| (map.wrap, map.is_blocky));
        let make = || {
            let mut descriptor = smooth_sampler(
                "material's map",
                wrap.map(|wrap| match wrap {
                    Wrap::Repeat => AddressMode::Repeat,
                    Wrap::Clamp => AddressMode::ClampToEdge,
                    Wrap::Mirror => AddressMode::MirrorRepeat,
                }),
            );
            if is_blocky {
                descriptor.mag_filter = wgpu::FilterMode::Nearest;
            } else if !gpu.is_software() {
                descriptor.anisotropy_clamp = 8;
            }
            gpu.device.create_sampler(&descriptor)
        };
        self.samplers.get((wrap.map(|wrap| wrap as u8), is_blocky), make)
    }

    fn upload(&self, gpu: &Gpu, material: &Material, number: u16, textures: &Textures) -> GpuMaterial {
        let mut uniforms = MaterialUniforms::new(material, number);
        let mut maps = 0;
        let mut bound = Vec::new();
        for (slot, map) in material.maps.iter().enumerate() {
            let view = map.as_ref().and_then(|map| textures.get(&Key::of(map, slot, material.specular.is_some())));
            maps |= u32::from(view.is_some()) << slot;
            if slot == Slot::Emission as usize && map.is_some() && view.is_none() {
                uniforms.emission = Vec3::ZERO;
            }
            bound.push((view.unwrap_or(&self.white).clone(), self.sampler(gpu, map.as_ref())));
        }
        let buffer = UniformBuffer::new(gpu);
        buffer.write(gpu, &uniforms);
        let textures = bound
            .iter()
            .flat_map(|(view, sampler)| [BindingResource::TextureView(view), BindingResource::Sampler(sampler)]);
        GpuMaterial {
            group: gpu.group("material", &self.layout, [buffer.binding()].into_iter().chain(textures)),
            maps,
            has_holes: material.alpha != Alpha::Opaque,
            is_seen_through: material.is_seen_through(),
        }
    }
}
