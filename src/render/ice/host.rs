//! Draws the model's materials, with `raster/ice/host.wgsl`; and for a pose, its points at rest, with `raster/ice/rest.wgsl`.

use super::materials::GpuMaterial;
use super::targets::{DISTANCE, HOST, REST};
use super::trace::SHAPE;
use super::{Purpose, Stage};
use crate::render::Gpu;
use crate::render::model::{CARRIED, VERTEX};
use crate::render::pipeline::{Attachments, PACKED_TEXTURE, Recipe, Variants, bind};
use wgpu::{CommandEncoder, TextureView};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Wanted {
    Nearest,
    DepthAlone,
    Behind,
    Traced,
}

pub(super) struct HostPass {
    module: wgpu::ShaderModule,
    nearest: wgpu::BindGroupLayout,
    /// Also by the material's maps, whether it has holes, and the shader's `PEEL`.
    pipelines: Variants<(Wanted, u32, bool, u32)>,
    rest: std::cell::OnceCell<wgpu::RenderPipeline>,
}

impl HostPass {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            module: gpu.shader("raster/ice/host"),
            nearest: gpu.group_layout("depths", wgpu::ShaderStages::FRAGMENT, &[PACKED_TEXTURE]),
            pipelines: Variants::default(),
            rest: Default::default(),
        }
    }

    pub fn draw_nearest_depth(&self, encoder: &mut CommandEncoder, stage: &Stage, nearest: &TextureView) {
        let targets = Attachments { depth: Some(&stage.layer.depth), ..Attachments::of("nearest depth", nearest) };
        self.run(encoder, stage, targets, Wanted::DepthAlone, &stage.layer.plate);
    }

    /// Fills the layer's distance and host: with the nearest surface, or with what is behind the `nearest`.
    pub fn draw(&self, encoder: &mut CommandEncoder, stage: &Stage, nearest: Option<&TextureView>) {
        let layer = stage.layer;
        let film = if let Purpose::Tracing(film) = stage.purpose { Some(film) } else { None };
        let more: Vec<_> = [&layer.host].into_iter().chain(film.map(|film| &film.shapes)).collect();
        let targets =
            Attachments { more: &more, depth: Some(&layer.depth), ..Attachments::of("host", &layer.distance) };
        let wanted = match (nearest, film) {
            (Some(_), _) => Wanted::Behind,
            (None, Some(_)) => Wanted::Traced,
            (None, None) => Wanted::Nearest,
        };
        self.run(encoder, stage, targets, wanted, nearest.unwrap_or(&layer.plate));
        if stage.features.is_posed {
            self.draw_rest(encoder, stage);
        }
    }

    /// Records where each point that the layer shows lies at rest.
    fn draw_rest(&self, encoder: &mut CommandEncoder, stage: &Stage) {
        let gpu = &stage.renderer.gpu;
        let pipeline = self.rest.get_or_init(|| {
            let module = gpu.shader("raster/ice/rest");
            let groups = [&stage.uniforms.layout, &self.nearest];
            Recipe {
                buffer: Some(CARRIED),
                fragment: Some(("fragment", REST)),
                ..Recipe::new("rests", &module, &groups)
            }
            .build(gpu)
        });
        let depths = gpu.group("depths", &self.nearest, [wgpu::BindingResource::TextureView(&stage.layer.distance)]);
        let mut pass = Attachments::of("rests", stage.rests()).begin(encoder);
        for actor in stage.drawn().filter(|actor| actor.shot.pose.is_some()) {
            bind(&mut pass, pipeline, &[&stage.uniforms_of(actor).group, &depths]);
            actor.prop.model.draw_carried(&mut pass);
        }
    }

    /// `nearest` is read only for [`Wanted::Behind`], and may otherwise be any packed texture.
    fn run(
        &self,
        encoder: &mut CommandEncoder,
        stage: &Stage,
        targets: Attachments,
        wanted: Wanted,
        nearest: &TextureView,
    ) {
        let renderer = stage.renderer;
        let nearest = renderer.gpu.group("depths", &self.nearest, [wgpu::BindingResource::TextureView(nearest)]);
        let mut pass = targets.begin(encoder);
        for actor in stage.drawn() {
            actor.prop.model.draw(&mut pass, actor.shot.pose.is_some(), |pass, number| {
                let material = renderer.ice.materials.shown(&renderer.gpu, actor, number);
                bind(
                    pass,
                    &self.pipeline(stage, wanted, &material),
                    &[&stage.uniforms_of(actor).group, &material.group, &nearest],
                );
            });
        }
    }

    fn pipeline(&self, stage: &Stage, wanted: Wanted, material: &GpuMaterial) -> wgpu::RenderPipeline {
        let peel = if wanted == Wanted::Behind { 1 + u32::from(material.is_seen_through) } else { 0 };
        self.pipelines.get((wanted, material.maps, material.has_holes, peel), || {
            let (entry, more): (_, &[_]) = match wanted {
                Wanted::DepthAlone => ("depth_alone", &[]),
                Wanted::Nearest | Wanted::Behind => ("fragment", &[HOST]),
                Wanted::Traced => ("for_tracing", &[HOST, SHAPE]),
            };
            Recipe {
                buffer: Some(VERTEX),
                fragment: Some((entry, DISTANCE)),
                more,
                constants: &[
                    ("MAPS", material.maps.into()),
                    ("HAS_HOLES", material.has_holes.into()),
                    ("PEEL", peel.into()),
                ],
                depth: Some((wgpu::CompareFunction::Greater, true)),
                ..Recipe::new(
                    "host",
                    &self.module,
                    &[&stage.uniforms.layout, &stage.renderer.ice.materials.layout, &self.nearest],
                )
            }
            .build(&stage.renderer.gpu)
        })
    }
}
