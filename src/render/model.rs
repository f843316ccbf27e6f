//! Draws the model, in pieces small enough for any adapter's buffer limit.

use super::pipeline::{Attachments, Recipe, SAMPLER, TEXTURE, filled_buffer, group, group_layout, module, shader};
use super::segments::pack_direction;
use super::targets::LIGHT;
use super::{Gpu, Preview, Targets};
use crate::Mesh;
use crate::mesh::Surface;
use glam::DVec3;
use rayon::prelude::*;

const TRIANGLES_A_PIECE: usize = 1 << 19;

#[repr(C)]
#[derive(Clone, Copy, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
struct Vertex {
    position: [f32; 3],
    normal: u32,
    colour: [u8; 4],
    uv: [f32; 2],
}

/// A model ready for upload. Making it is slow for a large mesh, and needs no GPU.
#[derive(Default)]
pub(crate) struct ModelData {
    pieces: Vec<(Vec<Vertex>, Vec<u32>)>,
    /// Whether it is flat enough, like a pane, for its frost to show from behind.
    is_sheet: bool,
}

impl ModelData {
    pub fn new(mesh: &Mesh) -> Self {
        let surface = mesh.surface();
        let normals = surface.corner_normals();
        let pieces =
            (0..normals.len()).into_par_iter().step_by(TRIANGLES_A_PIECE).map(|first| piece(surface, first)).collect();
        let areas =
            surface.areas.iter().zip([&0.0].into_iter().chain(&surface.areas)).map(|(after, before)| after - before);
        let facing: DVec3 = surface.normals.iter().zip(areas).map(|(normal, area)| normal.as_dvec3() * area).sum();
        Self { pieces, is_sheet: facing.length() > 0.5 * f64::from(surface.area()) }
    }
}

fn piece(surface: &Surface, first: usize) -> (Vec<Vertex>, Vec<u32>) {
    // Triangles are in spatial order, so a small table of recent vertices finds nearly every repeat.
    let mut recent = vec![u32::MAX; 1 << 16];
    let (mut vertices, mut indices) = (Vec::<Vertex>::new(), Vec::new());
    for triangle in first..(first + TRIANGLES_A_PIECE).min(surface.triangles.len()) {
        for (corner, &at) in surface.triangles[triangle].iter().enumerate() {
            let vertex = Vertex {
                position: surface.positions[at as usize].to_array(),
                normal: pack_direction(surface.corner_normals()[triangle][corner]),
                uv: surface
                    .uvs
                    .get(triangle)
                    .map(|uvs| uvs[corner])
                    .filter(|uv| uv.is_finite())
                    .unwrap_or_default()
                    .to_array(),
                colour: surface.colours.get(triangle).map_or([0; 4], |colours| colours[corner]),
            };
            let slot = &mut recent[((at ^ vertex.normal.rotate_left(9)).wrapping_mul(0x9e37_79b9) >> 16) as usize];
            if vertices.get(*slot as usize) != Some(&vertex) {
                *slot = vertices.len() as u32;
                vertices.push(vertex);
            }
            indices.push(*slot);
        }
    }
    (vertices, indices)
}

pub(super) struct ModelPass {
    plain: wgpu::RenderPipeline,
    multisampled: wgpu::RenderPipeline,
    depth_only: wgpu::RenderPipeline,
    layout: wgpu::BindGroupLayout,
    preview: wgpu::BindGroup,
    /// Vertices and indices.
    pieces: Vec<[wgpu::Buffer; 2]>,
    is_sheet: bool,
}

impl ModelPass {
    pub fn new(gpu: &Gpu, uniforms: &wgpu::BindGroupLayout) -> Self {
        let layout = group_layout(gpu, wgpu::ShaderStages::FRAGMENT, &[SAMPLER, TEXTURE]);
        let (module, groups) = (module(gpu, shader!("model")), [uniforms, &layout]);
        let attributes = wgpu::vertex_attr_array![0 => Float32x3, 1 => Uint32, 2 => Unorm8x4, 3 => Float32x2];
        let depth_only = Recipe {
            buffer: Some(wgpu::VertexBufferLayout {
                array_stride: size_of::<Vertex>() as u64,
                step_mode: Default::default(),
                attributes: &attributes,
            }),
            depth: Some((wgpu::CompareFunction::Greater, true)),
            ..Recipe::new(&module, &groups)
        };
        let plain = Recipe { fragment: Some(("fragment", LIGHT)), ..depth_only.clone() };
        let multisampled = Recipe { samples: gpu.samples, ..plain.clone() }.build(gpu);
        Self {
            plain: plain.build(gpu),
            multisampled,
            depth_only: depth_only.build(gpu),
            preview: preview_group(gpu, &layout, &Preview::blank()),
            layout,
            pieces: Vec::new(),
            is_sheet: false,
        }
    }

    pub fn upload(&mut self, gpu: &Gpu, model: &ModelData) {
        let upload = |(vertices, indices): &(Vec<Vertex>, Vec<u32>)| {
            [
                filled_buffer(gpu, wgpu::BufferUsages::VERTEX, vertices),
                filled_buffer(gpu, wgpu::BufferUsages::INDEX, indices),
            ]
        };
        self.pieces = model.pieces.iter().map(upload).collect();
        self.is_sheet = model.is_sheet;
    }

    pub fn set_preview(&mut self, gpu: &Gpu, preview: &Preview) {
        self.preview = preview_group(gpu, &self.layout, preview);
    }

    pub fn is_sheet(&self) -> bool {
        self.is_sheet
    }

    /// Fills `targets.model`, and `targets.depth` for the frost to be tested against. `also` draws into the same pass.
    pub fn draw(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        uniforms: &wgpu::BindGroup,
        targets: &Targets,
        shown: bool,
        also: impl FnOnce(&mut wgpu::RenderPass<'_>),
    ) {
        let model = |pass: &mut wgpu::RenderPass<'_>, pipeline: &wgpu::RenderPipeline| {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, uniforms, &[]);
            pass.set_bind_group(1, &self.preview, &[]);
            for [vertices, indices] in self.pieces.iter().filter(|_| shown) {
                pass.set_vertex_buffer(0, vertices.slice(..));
                pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
                pass.draw_indexed(0..indices.size() as u32 / 4, 0, 0..1);
            }
        };
        let depth_only = Attachments { depth: Some(&targets.depth), ..Default::default() };
        let (attachments, pipeline) = match &targets.multisampled {
            Some([colour, depth]) => {
                model(&mut depth_only.begin(encoder), &self.depth_only);
                (
                    Attachments {
                        colour: Some(colour),
                        resolve: Some(&targets.model),
                        depth: Some(depth),
                        ..depth_only
                    },
                    &self.multisampled,
                )
            }
            None => (Attachments { colour: Some(&targets.model), ..depth_only }, &self.plain),
        };
        let mut pass = attachments.begin(encoder);
        model(&mut pass, pipeline);
        also(&mut pass);
    }
}

fn preview_group(gpu: &Gpu, layout: &wgpu::BindGroupLayout, Preview(levels): &Preview) -> wgpu::BindGroup {
    use wgpu::util::DeviceExt;
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: levels[0].0 as u32, height: levels[0].0 as u32, depth_or_array_layers: 1 },
        mip_level_count: levels.len() as u32,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8UnormSrgb,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let bytes: Vec<u8> = levels.iter().flat_map(|(_, texels)| texels.as_flattened()).copied().collect();
    let view = gpu
        .device
        .create_texture_with_data(&gpu.queue, &descriptor, Default::default(), &bytes)
        .create_view(&Default::default());
    let (linear, repeat) = (wgpu::FilterMode::Linear, wgpu::AddressMode::Repeat);
    let sampler = wgpu::SamplerDescriptor {
        mag_filter: linear,
        min_filter: linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        address_mode_u: repeat,
        address_mode_v: repeat,
        ..Default::default()
    };
    group(
        gpu,
        layout,
        [
            wgpu::BindingResource::Sampler(&gpu.device.create_sampler(&sampler)),
            wgpu::BindingResource::TextureView(&view),
        ],
    )
}
