//! Draws the demos' faces and lines, in the same pass as the model.

use crate::render::Gpu;
use crate::render::formats::LIGHT;
use crate::render::pipeline::Recipe;
use crate::scene::solids::Solids;
use wgpu::{BufferUsages, VertexStepMode};

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Corner([f32; 3], [u8; 4]);

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Wire([[f32; 3]; 2], [u8; 4], f32);

/// Opaque faces, see-through faces and lines; each without and with multisampling.
pub(super) struct SolidsPass([[wgpu::RenderPipeline; 2]; 3]);

impl SolidsPass {
    pub fn new(gpu: &Gpu, uniforms: &wgpu::BindGroupLayout) -> Self {
        let (module, groups) = (gpu.shader("raster/lines/solids"), [uniforms]);
        let corner = wgpu::vertex_attr_array![0 => Float32x3, 1 => Unorm8x4];
        let wire = wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Unorm8x4, 3 => Float32];
        let kinds = [
            ("vertex", "lit", size_of::<Corner>(), VertexStepMode::Vertex, &corner[..]),
            ("vertex", "see_through", size_of::<Corner>(), VertexStepMode::Vertex, &corner[..]),
            ("wire_vertex", "wire", size_of::<Wire>(), VertexStepMode::Instance, &wire[..]),
        ];
        Self(kinds.map(|(vertex, fragment, stride, step_mode, attributes)| {
            let recipe = Recipe {
                vertex,
                buffer: Some(wgpu::VertexBufferLayout { array_stride: stride as u64, step_mode, attributes }),
                fragment: Some((fragment, LIGHT)),
                blend: (fragment != "lit").then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                depth: Some((wgpu::CompareFunction::GreaterEqual, fragment == "lit")),
                ..Recipe::new(fragment, &module, &groups)
            };
            [1, gpu.samples].map(|samples| Recipe { samples, ..recipe.clone() }.build(gpu))
        }))
    }

    pub fn draw(&self, gpu: &Gpu, pass: &mut wgpu::RenderPass<'_>, solids: &Solids, multisampled: bool) {
        let [opaque, clear, wires] = self.0.each_ref().map(|pair| &pair[usize::from(multisampled)]);
        if !solids.corners.is_empty() {
            let corners: Vec<Corner> = solids.corners.iter().map(|(at, ink)| Corner(at.to_array(), ink.0)).collect();
            pass.set_vertex_buffer(0, gpu.filled_buffer("solids' corners", BufferUsages::VERTEX, &corners).slice(..));
        }
        for (pipeline, indices) in
            [(opaque, &solids.opaque), (clear, &solids.clear)].into_iter().filter(|(_, indices)| !indices.is_empty())
        {
            pass.set_pipeline(pipeline);
            pass.set_index_buffer(
                gpu.filled_buffer("solids' faces", BufferUsages::INDEX, indices).slice(..),
                wgpu::IndexFormat::Uint32,
            );
            pass.draw_indexed(0..indices.len() as u32, 0, 0..1);
        }
        if !solids.wires.is_empty() {
            let list: Vec<Wire> = solids
                .wires
                .iter()
                .map(|(ends, ink, width)| Wire(ends.map(|end| end.to_array()), ink.0, *width))
                .collect();
            pass.set_pipeline(wires);
            pass.set_vertex_buffer(0, gpu.filled_buffer("wires", BufferUsages::VERTEX, &list).slice(..));
            pass.draw(0..6, 0..list.len() as u32);
        }
    }
}
