//! Draws the model under the lines.

use super::Targets;
use crate::render::formats::LIGHT;
use crate::render::model::VERTEX;
use crate::render::pipeline::{Attachments, Recipe, SAMPLER, TEXTURE, bind, smooth_sampler};
use crate::render::{Actor, Gpu, Preview};

pub(super) struct ModelPass {
    plain: wgpu::RenderPipeline,
    multisampled: wgpu::RenderPipeline,
    depth_only: wgpu::RenderPipeline,
    layout: wgpu::BindGroupLayout,
    preview: wgpu::BindGroup,
}

impl ModelPass {
    pub fn new(gpu: &Gpu, uniforms: &wgpu::BindGroupLayout) -> Self {
        let layout = gpu.group_layout("preview", wgpu::ShaderStages::FRAGMENT, &[SAMPLER, TEXTURE]);
        let (module, groups) = (gpu.shader("raster/lines/model"), [uniforms, &layout]);

        let depth_only = Recipe {
            buffer: Some(VERTEX),
            depth: Some((wgpu::CompareFunction::Greater, true)),
            ..Recipe::new("model", &module, &groups)
        };
        let plain = Recipe { fragment: Some(("fragment", LIGHT)), ..depth_only.clone() };
        let multisampled = Recipe { samples: gpu.samples, ..plain.clone() }.build(gpu);
        Self {
            plain: plain.build(gpu),
            multisampled,
            depth_only: depth_only.build(gpu),
            preview: preview_group(gpu, &layout, &Preview::blank()),
            layout,
        }
    }

    pub fn set_preview(&mut self, gpu: &Gpu, preview: &Preview) {
        self.preview = preview_group(gpu, &self.layout, preview);
    }

    /// Fills `targets.model`, and `targets.depth` for the frost to be tested against. `also` draws into the same pass.
    pub fn draw(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        targets: &Targets,
        shown: &[Actor],
        also: impl FnOnce(&mut wgpu::RenderPass<'_>),
    ) {
        let model = |pass: &mut wgpu::RenderPass<'_>, pipeline: &wgpu::RenderPipeline| {
            for Actor { prop, shot, .. } in shown {
                bind(pass, pipeline, &[&prop.lines.group, &self.preview]);
                prop.model.draw(pass, shot.pose.is_some(), |_, _| {});
            }
        };
        let depth_only = Attachments { label: "model", depth: Some(&targets.depth), ..Default::default() };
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
    let bytes: Vec<u8> = levels.iter().flat_map(|(_, texels)| texels.as_flattened()).copied().collect();
    let size = glam::UVec2::splat(levels[0].0 as u32).extend(1);
    let view = gpu.filled_texture("preview", size, levels.len(), wgpu::TextureFormat::Rgba8UnormSrgb, &bytes);
    let sampler = smooth_sampler("preview", [wgpu::AddressMode::Repeat; 2]);
    gpu.group(
        "preview",
        layout,
        [
            wgpu::BindingResource::Sampler(&gpu.device.create_sampler(&sampler)),
            wgpu::BindingResource::TextureView(&view),
        ],
    )
}
