//! Averages samples, and makes a picture of their mean, with the shaders of `post/`.

use super::targets::{LINEAR, Soft};
use super::{Sample, Stage, Targets, UniformGroup};
use crate::render::Gpu;
use crate::render::formats::{LIGHT, OUTPUT};
use crate::render::pipeline::{
    Attachments, EXACT_TEXTURE, Recipe, SAMPLER, TEXTURE, Variants, bind, fill, smooth_sampler,
};
use wgpu::{BindingResource, BlendFactor, CommandEncoder, TextureFormat, TextureView};

/// The glow is soft, so the first few samples settle it.
const GLOW_SAMPLES: u32 = 8;

/// A shader, its entry point, and the format that it writes.
type Entry = (&'static str, &'static str, TextureFormat);

const SHRINK: Entry = ("post/blur", "shrink", LIGHT);
/// Blends into the running mean of what it writes.
const SHRINK_INTO_MEAN: Entry = ("post/blur", "shrink_into_mean", LIGHT);
const SOFTEN: Entry = ("post/blur", "soften", LIGHT);
const TONE_MAP: Entry = ("post/tone_map", "tone_map", OUTPUT);
const LINEAR_LIGHT: Entry = ("post/tone_map", "linear_light", LINEAR);

pub(super) struct ToneMapPass {
    layout: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
    pipelines: Variants<Entry>,
}

impl ToneMapPass {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            layout: gpu.group_layout("post inputs", wgpu::ShaderStages::FRAGMENT, &[SAMPLER, TEXTURE, EXACT_TEXTURE]),
            sampler: gpu.device.create_sampler(&smooth_sampler("post", [wgpu::AddressMode::ClampToEdge; 2])),
            pipelines: Variants::default(),
        }
    }

    /// Makes a blurred copy of the layer's light.
    pub fn soften(&self, encoder: &mut CommandEncoder, stage: &Stage, soft: &Soft) {
        let gpu = &stage.renderer.gpu;
        self.shrink(encoder, stage, soft);
        self.run(gpu, encoder, stage.uniforms, SOFTEN, [&soft.small; 2], &soft.blurred);
    }

    /// Makes a small copy of the layer's light.
    pub fn shrink(&self, encoder: &mut CommandEncoder, stage: &Stage, soft: &Soft) {
        self.run(&stage.renderer.gpu, encoder, stage.uniforms, SHRINK, [&stage.layer.light; 2], &soft.small);
    }

    pub fn accumulate(&self, encoder: &mut CommandEncoder, stage: &Stage, targets: &Targets, sample: Sample) {
        let gpu = &stage.renderer.gpu;
        let light = &stage.layer.light;
        if sample.corner.is_none() && sample.index < GLOW_SAMPLES {
            let weight = 1.0 / f64::from(sample.index + 1);
            let inputs = self.inputs(gpu, [light; 2]);
            let mut pass =
                Attachments { keep_colour: sample.index > 0, ..Attachments::of("glow", &targets.glow.small) }
                    .begin(encoder);
            pass.set_blend_constant(wgpu::Color { r: weight, g: weight, b: weight, a: weight });
            bind(&mut pass, &self.pipeline(gpu, stage.uniforms, SHRINK_INTO_MEAN), &[&stage.uniforms.group, &inputs]);
            pass.draw(0..3, 0..1);
        }
        if sample.of == 1 {
            targets.latest.set(None);
            return;
        }
        let earlier = if sample.index == 0 { light } else { targets.mean(gpu) };
        let next = usize::from(targets.latest.get() == Some(0));
        let mean = targets.mean_target(gpu, next);
        let entry = ("post/accumulate", "accumulate", mean.texture().format());
        self.run(gpu, encoder, stage.uniforms, entry, [light, earlier], mean);
        targets.latest.set(Some(next));
    }

    /// With `linear`, also writes the light there, as it is before the filmic curve.
    pub fn finish(
        &self,
        gpu: &Gpu,
        encoder: &mut CommandEncoder,
        uniforms: &UniformGroup,
        targets: &Targets,
        glow: Option<&Soft>,
        linear: Option<&TextureView>,
    ) {
        if glow.is_none() {
            self.run(gpu, encoder, uniforms, SOFTEN, [&targets.glow.small; 2], &targets.glow.blurred);
        }
        let inputs = [&glow.unwrap_or(&targets.glow).blurred, targets.mean(gpu)];
        self.run(gpu, encoder, uniforms, TONE_MAP, inputs, &targets.output);
        if let Some(linear) = linear {
            self.run(gpu, encoder, uniforms, LINEAR_LIGHT, inputs, linear);
        }
    }

    fn run(
        &self,
        gpu: &Gpu,
        encoder: &mut CommandEncoder,
        uniforms: &UniformGroup,
        entry: Entry,
        inputs: [&TextureView; 2],
        target: &TextureView,
    ) {
        fill(
            encoder,
            &self.pipeline(gpu, uniforms, entry),
            &[&uniforms.group, &self.inputs(gpu, inputs)],
            Attachments::of(entry.1, target),
        );
    }

    /// The first may be filtered, and the second is read texel by texel.
    fn inputs(&self, gpu: &Gpu, textures: [&TextureView; 2]) -> wgpu::BindGroup {
        let [filtered, exact] = textures.map(BindingResource::TextureView);
        gpu.group("post inputs", &self.layout, [BindingResource::Sampler(&self.sampler), filtered, exact])
    }

    fn pipeline(&self, gpu: &Gpu, uniforms: &UniformGroup, entry: Entry) -> wgpu::RenderPipeline {
        self.pipelines.get(entry, || {
            let groups = [&uniforms.layout, &self.layout];
            let (shader, name, format) = entry;
            let module = gpu.shader(shader);
            let mut recipe = Recipe { fragment: Some((name, format)), ..Recipe::new(name, &module, &groups) };
            if entry == SHRINK_INTO_MEAN {
                let mean = wgpu::BlendComponent {
                    src_factor: BlendFactor::Constant,
                    dst_factor: BlendFactor::OneMinusConstant,
                    ..wgpu::BlendComponent::REPLACE
                };
                recipe.fragment = Some((SHRINK.1, format));
                recipe.blend = Some(wgpu::BlendState { color: mean, alpha: mean });
            }
            recipe.build(gpu)
        })
    }
}
