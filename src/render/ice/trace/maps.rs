//! A model's textures as layers of one, since a ray may meet any material. `trace/copy_map.wgsl` fills them from the raster's.

use crate::mesh::host::{Host, Slot};
use crate::render::Gpu;
use crate::render::pipeline::{Attachments, Recipe, SAMPLER, TEXTURE, fill, smooth_sampler, view};
use crate::render::textures::Key;
use std::collections::{BTreeMap, BTreeSet};
use wgpu::{BindingResource, TextureFormat, TextureUsages, TextureView};

const FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
const LONGEST_SIDE: u32 = 2048;
/// A blocky texel becomes this many along each side, so that it keeps its edges.
const BLOCK_SIDE: u32 = 16;
/// Of all the layers together. Past it, they are halved until they fit.
const MOST_PIXELS: u64 = 1 << 23;

pub(super) struct Maps {
    pub texture: TextureView,
    pub side: u32,
    /// A texture past the adapter's count of layers has none.
    pub layers: BTreeMap<Key, u32>,
}

impl Maps {
    pub fn new(gpu: &Gpu, hosts: &[&Host], sources: &BTreeMap<Key, TextureView>) -> Self {
        let (mut layers, mut blocky) = (BTreeMap::new(), BTreeSet::new());
        for material in hosts.iter().flat_map(|host| &host.materials) {
            // Rays find what an occlusion map stands for.
            for (slot, map) in material.maps.iter().enumerate().filter(|(slot, _)| *slot != Slot::Occlusion as usize) {
                let key = map.as_ref().map(|map| Key::of(map, slot, material.specular.is_some()));
                let next = layers.len() as u32;
                if let Some(key) = key.filter(|key| sources.contains_key(key))
                    && next < gpu.device.limits().max_texture_array_layers
                {
                    layers.entry(key).or_insert(next);
                    blocky.extend(map.iter().filter(|map| map.is_blocky).map(|_| key));
                }
            }
        }
        let side_for = |key: &Key| {
            let source = sources[key].texture();
            source.width().max(source.height()) * if blocky.contains(key) { BLOCK_SIDE } else { 1 }
        };
        let mut side = layers.keys().map(side_for).max().unwrap_or(1).next_power_of_two().min(LONGEST_SIDE);
        while layers.len() as u64 * u64::from(side * side) > MOST_PIXELS {
            side /= 2;
        }
        let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("traced maps"),
            size: wgpu::Extent3d { width: side, height: side, depth_or_array_layers: layers.len().max(2) as u32 },
            mip_level_count: side.ilog2() + 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: FORMAT,
            usage: TextureUsages::TEXTURE_BINDING | TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
        });
        let maps = Self { texture: view(&texture, "traced maps"), side, layers };
        if !maps.layers.is_empty() {
            maps.copy_from(gpu, sources, &blocky);
        }
        maps
    }

    fn copy_from(&self, gpu: &Gpu, sources: &BTreeMap<Key, TextureView>, blocky: &BTreeSet<Key>) {
        let module = gpu.shader("trace/copy_map");
        let layout = gpu.group_layout("map to copy", wgpu::ShaderStages::FRAGMENT, &[SAMPLER, TEXTURE]);
        let nothing = gpu.group_layout("nothing", wgpu::ShaderStages::FRAGMENT, &[]);
        let pipelines = ["copy_numbers", "copy_colours"].map(|entry| {
            Recipe { fragment: Some((entry, FORMAT)), ..Recipe::new(entry, &module, &[&nothing, &layout]) }.build(gpu)
        });
        let nothing = gpu.group("nothing", &nothing, []);
        let smooth = smooth_sampler("map to copy", [wgpu::AddressMode::ClampToEdge; 2]);
        let samplers = [wgpu::FilterMode::Linear, wgpu::FilterMode::Nearest]
            .map(|mag_filter| gpu.device.create_sampler(&wgpu::SamplerDescriptor { mag_filter, ..smooth.clone() }));
        let texture = self.texture.texture();
        let mut encoder = gpu.encoder("traced maps");
        for (key, &layer) in &self.layers {
            let source = [
                BindingResource::Sampler(&samplers[usize::from(blocky.contains(key))]),
                BindingResource::TextureView(&sources[key]),
            ];
            let source = gpu.group("map to copy", &layout, source);
            for level in 0..texture.mip_level_count() {
                let target = texture.create_view(&wgpu::TextureViewDescriptor {
                    label: Some("traced map"),
                    dimension: Some(wgpu::TextureViewDimension::D2),
                    base_mip_level: level,
                    mip_level_count: Some(1),
                    base_array_layer: layer,
                    array_layer_count: Some(1),
                    ..Default::default()
                });
                let pipeline = &pipelines[usize::from(key.is_colour)];
                fill(&mut encoder, pipeline, &[&nothing, &source], Attachments::of("traced map", &target));
            }
            gpu.flush(&mut encoder);
        }
    }
}
