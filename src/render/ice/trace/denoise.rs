//! Makes a picture of a film's sums, with `post/denoise.wgsl`.

use super::film::{FILTERED, Film};
use crate::render::Gpu;
use crate::render::formats::LIGHT;
use crate::render::ice::Stage;
use crate::render::pipeline::{
    Attachments, PACKED_TEXTURE, READ_ONLY, Recipe, SAMPLER, TEXTURE, UNIFORM, Variants, fill,
};
use wgpu::{BindingResource, TextureView};

/// How many pixels apart the taps of each pass are. Having no common factor, they leave no grid. There is an odd number of them, so the light ends in the other texture.
const STRIDES: [u8; 3] = [1, 5, 2];
/// No pixel takes light from further away than this.
pub(in crate::render) const REACH: u32 = 16;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Step {
    entry: &'static str,
    is_gloss: bool,
    stride: u8,
    is_transparent: bool,
    has_emitters: bool,
}

const SHAPES: Step = Step { entry: "shapes", is_gloss: false, stride: 1, is_transparent: false, has_emitters: false };

pub(super) struct Denoiser {
    module: wgpu::ShaderModule,
    layout: wgpu::BindGroupLayout,
    pipelines: Variants<Step>,
}

impl Denoiser {
    pub fn new(gpu: &Gpu) -> Self {
        let types = [SAMPLER, UNIFORM, TEXTURE, READ_ONLY, READ_ONLY, PACKED_TEXTURE, PACKED_TEXTURE];
        Self {
            module: gpu.shader("post/denoise"),
            layout: gpu.group_layout("sums", wgpu::ShaderStages::FRAGMENT, &types),
            pipelines: Variants::default(),
        }
    }

    /// Writes the picture to `mean`, and to the layer's light. `shared` are a sampler, the tracer's uniforms and the matt light.
    pub fn resolve(&self, stage: &Stage, film: &Film, shared: [BindingResource; 3], mean: &TextureView) {
        let gpu = &stage.renderer.gpu;
        let run = |step: Step, inputs: [&TextureView; 2], targets: Attachments| {
            let buffers = [&film.sums, &film.guides].map(wgpu::Buffer::as_entire_binding);
            let resources = shared.clone().into_iter().chain(buffers).chain(inputs.map(BindingResource::TextureView));
            let groups = [&stage.uniforms.group, &gpu.group("sums", &self.layout, resources)];
            let mut encoder = gpu.encoder("denoising");
            fill(&mut encoder, &self.pipeline(stage, step, targets), &groups, targets);
            gpu.queue.submit([encoder.finish()]);
        };
        // The hosts are done with, and their texture is of the right kind.
        let (shapes, unread) = (&stage.layer.host, &stage.layer.plate);
        let strides: &[u8] = if stage.shot.look.denoise { &STRIDES } else { &[] };
        run(SHAPES, [unread; 2], Attachments::of("shapes", shapes));
        let [matt, gloss, spare] = &film.filtered;
        for (is_gloss, finished) in [(false, matt), (true, gloss)] {
            let mut textures = if strides.is_empty() { [finished, spare] } else { [spare, finished] };
            run(Step { entry: "demodulate", is_gloss, ..SHAPES }, [unread; 2], Attachments::of("light", textures[0]));
            for &stride in strides {
                let step = Step { entry: "smooth_light", is_gloss, stride, ..SHAPES };
                run(step, [textures[0], shapes], Attachments::of("filter", textures[1]));
                textures.reverse();
            }
        }
        let step = Step {
            entry: "compose",
            is_transparent: stage.features.is_transparent,
            has_emitters: stage.features.has_emitters,
            ..SHAPES
        };
        run(
            step,
            [matt, gloss],
            Attachments { more: &[&stage.layer.light], ..Attachments::of("traced picture", mean) },
        );
    }

    fn pipeline(&self, stage: &Stage, step: Step, targets: Attachments) -> wgpu::RenderPipeline {
        self.pipelines.get(step, || {
            Recipe {
                fragment: Some((step.entry, targets.colour.map_or(FILTERED, |target| target.texture().format()))),
                more: if targets.more.is_empty() { &[] } else { &[LIGHT] },
                constants: &[
                    ("IS_GLOSS", step.is_gloss.into()),
                    ("STRIDE", step.stride.into()),
                    ("IS_TRANSPARENT", step.is_transparent.into()),
                    ("HAS_EMITTERS", step.has_emitters.into()),
                ],
                ..Recipe::new(step.entry, &self.module, &[&stage.uniforms.layout, &self.layout])
            }
            .build(&stage.renderer.gpu)
        })
    }
}
