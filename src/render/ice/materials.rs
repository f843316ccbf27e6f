//! Materials on the GPU: the model's own, and the one that a look can put in their place.

use crate::base::colour::linear;
use crate::mesh::host::{Alpha, Map, Material, Slot, Wrap};
use crate::render::pipeline::{
    SAMPLER, TEXTURE, UNIFORM, filled_buffer, filled_texture, group, group_layout, smooth_sampler,
};
use crate::render::textures::Key;
use crate::render::{Gpu, ModelData};
use crate::scene::look::{Look, Material as Surface, stand_in};
use glam::{UVec3, Vec3};
use std::collections::{BTreeMap, HashMap};
use wgpu::{AddressMode, BindingResource, TextureFormat, TextureView};

/// Below this, a blended surface is not drawn at all, so that no frost hangs in the air around a decal.
const FAINTEST: f32 = 0.02;

/// Mirrors `Material` in `ice/host.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub(in crate::render) struct MaterialUniforms {
    colour: [f32; 4],
    specular: [f32; 4],
    emission: [f32; 4],
    metallic: f32,
    roughness: f32,
    transmission: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    takes_corner_colours: f32,
    cutoff: f32,
    blends: f32,
    placements: [[f32; 8]; Slot::COUNT],
}

pub(super) struct GpuMaterial {
    buffer: wgpu::Buffer,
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
    samplers: HashMap<([u8; 2], bool), wgpu::Sampler>,
    /// The model's, and last one for its faces that have none.
    own: Vec<GpuMaterial>,
    /// For [`STAND_INS`].
    stand_ins: Vec<GpuMaterial>,
}

const STAND_INS: [Surface; 3] = [Surface::Glass, Surface::Metal, Surface::Glaze];

impl MaterialUniforms {
    fn new(material: &Material) -> Self {
        let placement = |map: &Option<Map>| {
            let Some(map) = map else { return [0.0; 8] };
            let [a, b, c, d, x, y] = map.transform.to_cols_array();
            [a, b, c, d, x, y, f32::from(map.uses_second_uvs), 0.0]
        };
        Self {
            colour: material.colour.extend(material.opacity).to_array(),
            specular: material.specular.map_or([0.0; 4], |colour| colour.extend(1.0).to_array()),
            emission: material.emission.extend(0.0).to_array(),
            metallic: material.metallic,
            roughness: material.roughness,
            transmission: material.transmission,
            normal_scale: material.normal_scale,
            occlusion_strength: material.occlusion_strength,
            takes_corner_colours: material.takes_corner_colours.into(),
            cutoff: if let Alpha::Mask(cutoff) = material.alpha { cutoff } else { FAINTEST },
            blends: (material.alpha == Alpha::Blend).into(),
            placements: material.maps.each_ref().map(placement),
        }
    }
}

impl Materials {
    pub fn new(gpu: &Gpu) -> Self {
        let types = [&[UNIFORM][..], [[TEXTURE, SAMPLER]; Slot::COUNT].as_flattened()].concat();
        let mut materials = Self {
            layout: group_layout(gpu, wgpu::ShaderStages::VERTEX_FRAGMENT, &types),
            white: filled_texture(gpu, UVec3::ONE, 1, TextureFormat::Rgba8Unorm, &[255; 4]),
            samplers: HashMap::new(),
            own: Vec::new(),
            stand_ins: Vec::new(),
        };
        for surface in STAND_INS {
            let made = materials.upload(gpu, &stand_in(surface, Vec3::ONE), &BTreeMap::new());
            materials.stand_ins.push(made);
        }
        materials
    }

    pub fn set_model(&mut self, gpu: &Gpu, model: &ModelData) {
        let mut views = BTreeMap::new();
        for (key, texture) in &model.textures.by_key {
            let format = if key.is_colour { TextureFormat::Rgba8UnormSrgb } else { TextureFormat::Rgba8Unorm };
            views.insert(*key, filled_texture(gpu, texture.size.extend(1), texture.levels, format, &texture.bytes));
        }
        let surface = model.mesh.surface();
        let none = surface.bare_material();
        self.own =
            surface.host.materials.iter().chain([&none]).map(|material| self.upload(gpu, material, &views)).collect();
    }

    /// Gives the stand-in that a look may want its tint.
    pub fn follow(&self, gpu: &Gpu, look: &Look) {
        for (surface, material) in STAND_INS.into_iter().zip(&self.stand_ins) {
            let uniforms = MaterialUniforms::new(&stand_in(surface, linear(look.surface_color)));
            gpu.queue.write_buffer(&material.buffer, 0, bytemuck::bytes_of(&uniforms));
        }
    }

    /// What the faces of one of the model's materials are drawn with.
    pub fn shown(&self, surface: Surface, number: usize) -> &GpuMaterial {
        match STAND_INS.iter().position(|other| *other == surface) {
            Some(index) => &self.stand_ins[index],
            None => &self.own[number],
        }
    }

    fn sampler(&mut self, gpu: &Gpu, map: Option<&Map>) -> wgpu::Sampler {
        let (wrap, is_blocky) = map.map_or(([Wrap::Repeat; 2], false), |map| (map.wrap, map.is_blocky));
        let make = || {
            let mut descriptor = smooth_sampler(wrap.map(|wrap| match wrap {
                Wrap::Repeat => AddressMode::Repeat,
                Wrap::Clamp => AddressMode::ClampToEdge,
                Wrap::Mirror => AddressMode::MirrorRepeat,
            }));
            if is_blocky {
                descriptor.mag_filter = wgpu::FilterMode::Nearest;
            } else if !gpu.is_software() {
                descriptor.anisotropy_clamp = 8;
            }
            gpu.device.create_sampler(&descriptor)
        };
        self.samplers.entry((wrap.map(|wrap| wrap as u8), is_blocky)).or_insert_with(make).clone()
    }

    fn upload(&mut self, gpu: &Gpu, material: &Material, views: &BTreeMap<Key, TextureView>) -> GpuMaterial {
        let mut uniforms = MaterialUniforms::new(material);
        let mut maps = 0;
        let mut bound = Vec::new();
        for (slot, map) in material.maps.iter().enumerate() {
            let view = map.as_ref().and_then(|map| views.get(&Key::of(map, slot, material.specular.is_some())));
            maps |= u32::from(view.is_some()) << slot;
            if slot == Slot::Emission as usize && map.is_some() && view.is_none() {
                uniforms.emission = [0.0; 4];
            }
            bound.push((view.unwrap_or(&self.white).clone(), self.sampler(gpu, map.as_ref())));
        }
        let buffer = filled_buffer(gpu, wgpu::BufferUsages::UNIFORM, &[uniforms]);
        let textures = bound
            .iter()
            .flat_map(|(view, sampler)| [BindingResource::TextureView(view), BindingResource::Sampler(sampler)]);
        GpuMaterial {
            group: group(gpu, &self.layout, [buffer.as_entire_binding()].into_iter().chain(textures)),
            buffer,
            maps,
            has_holes: material.alpha != Alpha::Opaque,
            is_seen_through: material.is_seen_through(),
        }
    }
}
