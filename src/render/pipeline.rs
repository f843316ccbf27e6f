//! Short ways to say the wgpu set-up that every pass repeats.

use super::Gpu;
use super::targets::DEPTH;

/// The text of a shader in `shaders/`, with the shared part in front.
macro_rules! shader {
    ($($name:literal),+) => {
        concat!(include_str!("../../shaders/common.wgsl") $(, include_str!(concat!("../../shaders/", $name, ".wgsl")))+)
    };
}
pub(super) use shader;

pub(super) fn module(gpu: &Gpu, source: &str) -> wgpu::ShaderModule {
    gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(source.into()),
    })
}

/// A layout whose bindings are numbered in order.
pub(super) fn group_layout(
    gpu: &Gpu,
    visibility: wgpu::ShaderStages,
    types: &[wgpu::BindingType],
) -> wgpu::BindGroupLayout {
    let entry = |(&ty, binding)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries: Vec<_> = types.iter().zip(0..).map(entry).collect();
    gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}

pub(super) fn group<const N: usize>(
    gpu: &Gpu,
    layout: &wgpu::BindGroupLayout,
    resources: [wgpu::BindingResource<'_>; N],
) -> wgpu::BindGroup {
    let entries: Vec<_> =
        resources.into_iter().zip(0..).map(|(resource, binding)| wgpu::BindGroupEntry { binding, resource }).collect();
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}

pub(super) const SAMPLER: wgpu::BindingType = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
pub(super) const TEXTURE: wgpu::BindingType = wgpu::BindingType::Texture {
    sample_type: wgpu::TextureSampleType::Float { filterable: true },
    view_dimension: wgpu::TextureViewDimension::D2,
    multisampled: false,
};

pub(super) const fn buffer_binding(ty: wgpu::BufferBindingType) -> wgpu::BindingType {
    wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}

/// A buffer that can be written to.
pub(super) fn buffer(gpu: &Gpu, usage: wgpu::BufferUsages, size: usize) -> wgpu::Buffer {
    let usage = usage | wgpu::BufferUsages::COPY_DST;
    gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: size as u64,
        usage,
        mapped_at_creation: false,
    })
}

pub(super) fn filled_buffer<T: bytemuck::Pod>(gpu: &Gpu, usage: wgpu::BufferUsages, items: &[T]) -> wgpu::Buffer {
    let made = buffer(gpu, usage, size_of_val(items));
    gpu.queue.write_buffer(&made, 0, bytemuck::cast_slice(items));
    made
}

pub(super) fn layout(gpu: &Gpu, groups: &[&wgpu::BindGroupLayout]) -> wgpu::PipelineLayout {
    let groups: Vec<_> = groups.iter().copied().map(Some).collect();
    gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label: None,
        bind_group_layouts: &groups,
        immediate_size: 0,
    })
}

pub(super) fn compute(
    gpu: &Gpu,
    module: &wgpu::ShaderModule,
    entry: &str,
    layout: Option<&wgpu::PipelineLayout>,
) -> wgpu::ComputePipeline {
    gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout,
        module,
        entry_point: Some(entry),
        compilation_options: Default::default(),
        cache: None,
    })
}

#[derive(Clone)]
pub(super) struct Recipe<'a> {
    pub module: &'a wgpu::ShaderModule,
    pub groups: &'a [&'a wgpu::BindGroupLayout],
    pub vertex: &'a str,
    pub buffer: Option<wgpu::VertexBufferLayout<'a>>,
    /// The entry point and its target; none draws depth alone.
    pub fragment: Option<(&'a str, wgpu::TextureFormat)>,
    pub blend: Option<wgpu::BlendState>,
    /// The test, and whether to write.
    pub depth: Option<(wgpu::CompareFunction, bool)>,
    pub samples: u32,
}

impl<'a> Recipe<'a> {
    pub fn new(module: &'a wgpu::ShaderModule, groups: &'a [&'a wgpu::BindGroupLayout]) -> Self {
        Self { module, groups, vertex: "vertex", buffer: None, fragment: None, blend: None, depth: None, samples: 1 }
    }

    pub fn build(self, gpu: &Gpu) -> wgpu::RenderPipeline {
        let layout = layout(gpu, self.groups);
        let targets = [self.fragment.map(|(_, format)| wgpu::ColorTargetState {
            format,
            blend: self.blend,
            write_mask: wgpu::ColorWrites::ALL,
        })];
        let buffers: Vec<_> = self.buffer.into_iter().map(Some).collect();
        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module: self.module,
                entry_point: Some(self.vertex),
                buffers: &buffers,
                compilation_options: Default::default(),
            },
            fragment: self.fragment.map(|(entry, _)| wgpu::FragmentState {
                module: self.module,
                entry_point: Some(entry),
                targets: &targets,
                compilation_options: Default::default(),
            }),
            primitive: Default::default(),
            depth_stencil: self.depth.map(|(test, write)| wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(write),
                depth_compare: Some(test),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: self.samples, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }
}

/// What a pass draws into.
#[derive(Clone, Copy, Default)]
pub(crate) struct Attachments<'a> {
    pub colour: Option<&'a wgpu::TextureView>,
    pub resolve: Option<&'a wgpu::TextureView>,
    pub depth: Option<&'a wgpu::TextureView>,
    pub keep_colour: bool,
    pub keep_depth: bool,
}

impl Attachments<'_> {
    /// Starts the pass. What is not kept is cleared to zero: clear for colour, and farthest for depth.
    pub fn begin(self, encoder: &mut wgpu::CommandEncoder) -> wgpu::RenderPass<'_> {
        fn ops<V: Default>(keep: bool) -> wgpu::Operations<V> {
            wgpu::Operations {
                load: if keep { wgpu::LoadOp::Load } else { wgpu::LoadOp::Clear(V::default()) },
                store: wgpu::StoreOp::Store,
            }
        }
        let colour = [self.colour.map(|view| wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: self.resolve,
            ops: ops(self.keep_colour),
        })];
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: if self.colour.is_some() { &colour } else { &[] },
            depth_stencil_attachment: self.depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(ops(self.keep_depth)),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }
}
