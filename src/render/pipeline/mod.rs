//! Short ways to say the wgpu set-up that every pass repeats.

pub(super) mod block;
mod objects;

use super::Gpu;
use super::formats::DEPTH;
pub(super) use block::{UniformBuffer, block};
pub(super) use objects::{compute_pass, smooth_sampler, view};

pub(super) const SAMPLER: wgpu::BindingType = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
pub(super) const TEXTURE: wgpu::BindingType = texture_binding(wgpu::TextureSampleType::Float { filterable: true });
/// One that is only ever read texel by texel, and so may have 32 bits a channel.
pub(super) const EXACT_TEXTURE: wgpu::BindingType =
    texture_binding(wgpu::TextureSampleType::Float { filterable: false });
pub(super) const PACKED_TEXTURE: wgpu::BindingType = texture_binding(wgpu::TextureSampleType::Uint);
pub(super) const UNIFORM: wgpu::BindingType = buffer_binding(wgpu::BufferBindingType::Uniform);
pub(super) const READ_ONLY: wgpu::BindingType = buffer_binding(wgpu::BufferBindingType::Storage { read_only: true });
pub(super) const WRITABLE: wgpu::BindingType = buffer_binding(wgpu::BufferBindingType::Storage { read_only: false });

const fn texture_binding(sample_type: wgpu::TextureSampleType) -> wgpu::BindingType {
    wgpu::BindingType::Texture { sample_type, view_dimension: wgpu::TextureViewDimension::D2, multisampled: false }
}

pub(super) const ADDING: wgpu::BlendState = {
    let add = wgpu::BlendComponent { dst_factor: wgpu::BlendFactor::One, ..wgpu::BlendComponent::REPLACE };
    wgpu::BlendState { color: add, alpha: add }
};

/// Pipelines that are built when they are first wanted, since most scenes need only a few of them.
pub(super) struct Variants<K, P = wgpu::RenderPipeline>(std::cell::RefCell<std::collections::HashMap<K, P>>);

impl<K, P> Default for Variants<K, P> {
    fn default() -> Self {
        Self(Default::default())
    }
}

impl<K: std::hash::Hash + Eq, P: Clone> Variants<K, P> {
    pub fn get(&self, key: K, build: impl FnOnce() -> P) -> P {
        self.0.borrow_mut().entry(key).or_insert_with(build).clone()
    }

    /// Forgets them all, if there are more than so many.
    pub fn limit(&self, most: usize) {
        let mut all = self.0.borrow_mut();
        if all.len() > most {
            all.clear();
        }
    }
}

/// Sets a pipeline and its bind groups.
pub(super) fn bind(pass: &mut wgpu::RenderPass<'_>, pipeline: &wgpu::RenderPipeline, groups: &[&wgpu::BindGroup]) {
    pass.set_pipeline(pipeline);
    for (slot, group) in (0..).zip(groups) {
        pass.set_bind_group(slot, *group, &[]);
    }
}

/// A pass of one triangle over the whole target.
pub(super) fn fill(
    encoder: &mut wgpu::CommandEncoder,
    pipeline: &wgpu::RenderPipeline,
    groups: &[&wgpu::BindGroup],
    target: Attachments<'_>,
) {
    let mut pass = target.begin(encoder);
    bind(&mut pass, pipeline, groups);
    pass.draw(0..3, 0..1);
}

const fn buffer_binding(ty: wgpu::BufferBindingType) -> wgpu::BindingType {
    wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}

pub(super) fn compute(
    gpu: &Gpu,
    module: &wgpu::ShaderModule,
    entry: &str,
    layout: Option<&wgpu::PipelineLayout>,
    constants: &[(&str, f64)],
) -> wgpu::ComputePipeline {
    gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: Some(entry),
        layout,
        module,
        entry_point: Some(entry),
        compilation_options: wgpu::PipelineCompilationOptions { constants, ..Default::default() },
        cache: None,
    })
}

#[derive(Clone)]
pub(super) struct Recipe<'a> {
    pub label: &'a str,
    pub module: &'a wgpu::ShaderModule,
    pub groups: &'a [&'a wgpu::BindGroupLayout],
    pub vertex: &'a str,
    pub buffer: Option<wgpu::VertexBufferLayout<'a>>,
    /// The entry point and its target; none draws depth alone.
    pub fragment: Option<(&'a str, wgpu::TextureFormat)>,
    /// Further targets.
    pub more: &'a [wgpu::TextureFormat],
    /// The values of the shader's `override`s.
    pub constants: &'a [(&'a str, f64)],
    pub blend: Option<wgpu::BlendState>,
    /// The test, and whether to write.
    pub depth: Option<(wgpu::CompareFunction, bool)>,
    pub samples: u32,
}

impl<'a> Recipe<'a> {
    pub fn new(label: &'a str, module: &'a wgpu::ShaderModule, groups: &'a [&'a wgpu::BindGroupLayout]) -> Self {
        Self {
            label,
            module,
            groups,
            vertex: "vertex",
            buffer: None,
            fragment: None,
            more: &[],
            constants: &[],
            blend: None,
            depth: None,
            samples: 1,
        }
    }

    pub fn build(self, gpu: &Gpu) -> wgpu::RenderPipeline {
        let layout = gpu.layout(self.label, self.groups);
        let formats = self.fragment.map(|(_, format)| format).into_iter().chain(self.more.iter().copied());
        let target =
            |format| Some(wgpu::ColorTargetState { format, blend: self.blend, write_mask: wgpu::ColorWrites::ALL });
        let targets: Vec<_> = formats.map(target).collect();
        let options = wgpu::PipelineCompilationOptions { constants: self.constants, ..Default::default() };
        let buffers: Vec<_> = self.buffer.into_iter().map(Some).collect();
        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(self.label),
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module: self.module,
                entry_point: Some(self.vertex),
                buffers: &buffers,
                compilation_options: options.clone(),
            },
            fragment: self.fragment.map(|(entry, _)| wgpu::FragmentState {
                module: self.module,
                entry_point: Some(entry),
                targets: &targets,
                compilation_options: options,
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
    /// Of the pass.
    pub label: &'a str,
    pub colour: Option<&'a wgpu::TextureView>,
    /// Never cleared: they are read only where the first says that something was drawn.
    pub more: &'a [&'a wgpu::TextureView],
    pub resolve: Option<&'a wgpu::TextureView>,
    pub depth: Option<&'a wgpu::TextureView>,
    pub keep_colour: bool,
    pub keep_depth: bool,
}

impl<'a> Attachments<'a> {
    pub fn of(label: &'a str, colour: &'a wgpu::TextureView) -> Self {
        Self { label, colour: Some(colour), ..Self::default() }
    }

    /// Starts the pass. What is not kept is cleared to zero: clear for colour, and farthest for depth.
    pub fn begin(self, encoder: &mut wgpu::CommandEncoder) -> wgpu::RenderPass<'_> {
        fn ops<V: Default>(keep: bool) -> wgpu::Operations<V> {
            wgpu::Operations {
                load: if keep { wgpu::LoadOp::Load } else { wgpu::LoadOp::Clear(V::default()) },
                store: wgpu::StoreOp::Store,
            }
        }
        let attach = |view, resolve_target, keep| {
            Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target, ops: ops(keep) })
        };
        let mut colours = Vec::new();
        colours.extend(self.colour.map(|view| attach(view, self.resolve, self.keep_colour)));
        colours.extend(self.more.iter().map(|&view| attach(view, None, true)));
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(self.label),
            color_attachments: &colours,
            depth_stencil_attachment: self.depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(ops(self.keep_depth)),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }
}
