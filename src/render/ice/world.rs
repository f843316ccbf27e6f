//! The textures that `lib/world.wgsl` reads: the sky, the backdrop, the floor's shadow, the veil and the deposits' layers.

use super::atlas::Atlas;
use super::floor::Plane;
use super::plate::{GpuPlate, PAGES};
use crate::mesh::Instances;
use crate::render::Gpu;
use crate::render::formats::LIGHT;
use crate::render::pipeline::{PACKED_TEXTURE, SAMPLER, TEXTURE, smooth_sampler};
use crate::scene::sky::{Panorama, World};
use glam::{UVec2, Vec2, Vec3};
use half::f16;
use rayon::prelude::*;
use std::cell::RefCell;
use std::sync::Arc;
use wgpu::{AddressMode, BindingResource, TextureFormat, TextureView};

const VOLUME: wgpu::BindingType = wgpu::BindingType::Texture {
    sample_type: wgpu::TextureSampleType::Float { filterable: true },
    view_dimension: wgpu::TextureViewDimension::D3,
    multisampled: false,
};

pub(super) struct GpuWorld {
    pub layout: wgpu::BindGroupLayout,
    /// Sharpest first.
    pub light: Arc<Vec<Panorama>>,
    pub harmonics: [Vec3; 9],
    /// The light that a texel of 1 stands for.
    pub sky_unit: f32,
    pub backdrop_unit: f32,
    pub plate: GpuPlate,
    pub plate_size: Option<Vec2>,
    pub has_fixed_backdrop: bool,
    /// The first repeats around the horizon.
    samplers: [wgpu::Sampler; 2],
    /// The light, the backdrop and the soft backdrop.
    skies: [TextureView; 3],
    pub atlas: RefCell<Atlas>,
    /// The last that was wanted.
    shadow: RefCell<Option<(Stand, TextureView)>>,
}

/// What a shadow is of.
#[derive(PartialEq)]
pub(super) struct Stand {
    pub plane: Plane,
    pub instances: Instances,
    /// In texels.
    pub side: usize,
}

/// The least power of two that brings all of this light within half floats.
fn unit_for(panoramas: &[Panorama]) -> f32 {
    let texels = panoramas.par_iter().flat_map(|panorama| &panorama.texels);
    let brightest = texels.map(|light| light.max_element()).reduce(|| 0.0, f32::max);
    ((brightest / f32::from(f16::MAX)).ceil() as u32).next_power_of_two() as f32
}

/// Each panorama is a level, half the size of the last.
pub(super) fn upload(gpu: &Gpu, label: &str, levels: &[Panorama], unit: f32) -> TextureView {
    let halves = |light: &Vec3| (light / unit).extend(1.0).to_array().map(f16::from_f32);
    let texels: Vec<[f16; 4]> = levels.par_iter().flat_map(|level| &level.texels).map(halves).collect();
    gpu.filled_texture(label, levels[0].size.extend(1), levels.len(), LIGHT, bytemuck::cast_slice(&texels))
}

impl GpuWorld {
    /// All is dark until a world is set.
    pub fn new(gpu: &Gpu) -> Self {
        let light = Arc::new(vec![Panorama { size: UVec2::ONE, texels: vec![Vec3::ZERO] }]);
        let dark = upload(gpu, "no sky", &light, 1.0);
        let types = [SAMPLER, SAMPLER, TEXTURE, TEXTURE, TEXTURE, TEXTURE, VOLUME, PAGES, PACKED_TEXTURE];
        let sampler = |around| gpu.device.create_sampler(&smooth_sampler("world", [around, AddressMode::ClampToEdge]));
        Self {
            layout: gpu.group_layout(
                "world",
                wgpu::ShaderStages::VERTEX_FRAGMENT | wgpu::ShaderStages::COMPUTE,
                &types,
            ),
            light,
            harmonics: [Vec3::ZERO; 9],
            sky_unit: 1.0,
            backdrop_unit: 1.0,
            plate: GpuPlate::none(gpu),
            plate_size: None,
            has_fixed_backdrop: false,

            samplers: [AddressMode::Repeat, AddressMode::ClampToEdge].map(sampler),
            skies: [dark.clone(), dark.clone(), dark],
            atlas: Atlas::new(gpu, Vec::new()).into(),
            shadow: RefCell::default(),
        }
    }

    pub fn set(&mut self, gpu: &Gpu, world: &World) {
        self.light = Arc::clone(&world.light);
        self.harmonics = world.harmonics;
        self.plate_size = world.plate.as_ref().map(|plate| plate.size.as_vec2());
        self.plate = world.plate.as_ref().map_or_else(|| GpuPlate::none(gpu), |plate| GpuPlate::new(gpu, plate));
        self.sky_unit = unit_for(&world.light);
        self.backdrop_unit = if world.plate.is_some() { 1.0 } else { unit_for(&world.backdrop) };
        self.has_fixed_backdrop = world.has_fixed_backdrop();
        self.skies = [
            upload(gpu, "sky", &world.light, self.sky_unit),
            upload(gpu, "backdrop", &world.backdrop[..1], self.backdrop_unit),
            upload(gpu, "soft backdrop", &world.backdrop[1..], self.backdrop_unit),
        ];
    }

    fn shadow(&self, gpu: &Gpu, stand: Stand) -> TextureView {
        let mut last = self.shadow.borrow_mut();
        last.take_if(|(other, _)| *other != stand);
        let trace = || {
            let texels = stand.plane.shadow(&stand.instances, stand.side);
            let size = UVec2::splat(stand.side as u32).extend(1);
            (stand, gpu.filled_texture("floor's shadow", size, 1, TextureFormat::Rgba8Unorm, texels.as_flattened()))
        };
        last.get_or_insert_with(trace).1.clone()
    }

    /// `stand` is what casts a shadow on the floor, if anything does.
    pub fn group(&self, gpu: &Gpu, stand: Option<Stand>) -> wgpu::BindGroup {
        let (shadow, atlas) = (stand.map(|stand| self.shadow(gpu, stand)), self.atlas.borrow());
        let textures = self.skies.iter().chain([
            shadow.as_ref().unwrap_or(&self.skies[2]),
            &atlas.veils,
            &self.plate.pages,
            &atlas.layers,
        ]);
        let resources =
            self.samplers.iter().map(BindingResource::Sampler).chain(textures.map(BindingResource::TextureView));
        gpu.group("world", &self.layout, resources)
    }
}
