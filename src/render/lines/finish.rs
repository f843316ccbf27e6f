//! The whole-picture passes: the glow, and the final composition.

use super::Targets;
use crate::render::Gpu;
use crate::render::formats::{LIGHT, OUTPUT};
use crate::render::pipeline::{Attachments, Recipe, SAMPLER, TEXTURE, fill};
use wgpu::{BindGroup, BindingResource, CommandEncoder, RenderPipeline, TextureView};

pub(super) struct FinishPass {
    layout: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
    /// Shrink, blur across, blur down.
    glow: [RenderPipeline; 3],
    compose: RenderPipeline,
}

impl FinishPass {
    pub fn new(gpu: &Gpu, uniforms: &wgpu::BindGroupLayout) -> Self {
        let layout =
            gpu.group_layout("lines' layers", wgpu::ShaderStages::FRAGMENT, &[SAMPLER, TEXTURE, TEXTURE, TEXTURE]);
        let module = gpu.shader("post/lines");
        let build = |entry, format| {
            Recipe { fragment: Some((entry, format)), ..Recipe::new(entry, &module, &[uniforms, &layout]) }.build(gpu)
        };
        let linear = wgpu::FilterMode::Linear;
        Self {
            sampler: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                label: Some("lines' layers"),
                mag_filter: linear,
                min_filter: linear,
                ..Default::default()
            }),
            glow: ["shrink", "blur_across", "blur_down"].map(|entry| build(entry, LIGHT)),
            compose: build("compose", OUTPUT),
            layout,
        }
    }

    /// Blurs the frost into `targets.glow[0]`.
    pub fn glow(&self, gpu: &Gpu, encoder: &mut CommandEncoder, uniforms: &BindGroup, targets: &Targets) {
        let [even, odd] = &targets.glow;
        for (pipeline, [from, to]) in self.glow.iter().zip([[&targets.frost, even], [even, odd], [odd, even]]) {
            fill(encoder, pipeline, &[uniforms, &self.inputs(gpu, [from; 3])], Attachments::of("glow", to));
        }
    }

    pub fn compose(
        &self,
        gpu: &Gpu,
        encoder: &mut CommandEncoder,
        uniforms: &BindGroup,
        targets: &Targets,
        whole: &Targets,
    ) {
        let inputs = self.inputs(gpu, [&targets.frost, &targets.model, &whole.glow[0]]);
        fill(encoder, &self.compose, &[uniforms, &inputs], Attachments::of("compose", &targets.output));
    }

    fn inputs(&self, gpu: &Gpu, textures: [&TextureView; 3]) -> BindGroup {
        let [source, model, glow] = textures.map(BindingResource::TextureView);
        gpu.group("lines' layers", &self.layout, [BindingResource::Sampler(&self.sampler), source, model, glow])
    }
}
