//! `style=ice`: frost as a layer of ice on a real surface, in the light of a world.
//!
//! One sample of the picture is drawn in four steps: the model's materials, the blades of ice over them, the shading of
//! each pixel, and what stands off the surface. Behind glass, the far wall is drawn first in the same way, at half the size. Samples are
//! then averaged, each from another point of the pixel and of the lens, and tone-mapped. With traced light, `trace` takes the
//! place of the shading and of the far wall.

#[cfg(test)]
mod against_bake;
mod blades;
mod floor;
mod host;
mod materials;
mod pieces;
mod plate;
mod range;
mod shade;
mod targets;
#[cfg(test)]
mod tests;
mod tone_map;
pub(super) mod trace;
mod uniforms;
mod world;

use super::pipeline::{UNIFORM, UniformBuffer};
use super::uniforms::{Region, Uniforms};
use super::{Gpu, ModelData, Renderer, Shot};
use crate::frost::Veil;
use crate::scene::look::{Look, Material};
use crate::scene::sky::World;
use crate::{Progress, Result};
use glam::{UVec2, Vec2};
pub(super) use materials::MaterialUniforms;
use std::cell::OnceCell;
use targets::{FarWall, Layer, Soft};
pub(crate) use targets::{LINEAR, Targets};
pub(super) use uniforms::IceUniforms;

pub(super) struct Ice {
    /// For the nearest surface, and for the far wall or the frost map.
    near: UniformGroup,
    far: UniformGroup,
    host: host::HostPass,
    materials: materials::Materials,
    blades: blades::BladePass,
    pieces: pieces::PiecePass,
    shade: shade::ShadePass,
    tone_map: tone_map::ToneMapPass,
    world: world::GpuWorld,
    /// Made for the first traced sample.
    tracer: OnceCell<trace::Tracer>,
}

struct UniformGroup {
    frame: UniformBuffer<Uniforms>,
    ice: UniformBuffer<IceUniforms>,
    layout: wgpu::BindGroupLayout,
    group: wgpu::BindGroup,
}

impl UniformGroup {
    fn new(gpu: &Gpu) -> Self {
        let stages = wgpu::ShaderStages::VERTEX_FRAGMENT | wgpu::ShaderStages::COMPUTE;
        let layout = gpu.group_layout("ice's uniforms", stages, &[UNIFORM; 2]);
        let (frame, ice) = (UniformBuffer::new(gpu), UniformBuffer::new(gpu));
        Self { group: gpu.group("ice's uniforms", &layout, [frame.binding(), ice.binding()]), frame, ice, layout }
    }
}

/// One of the samples of a picture.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample {
    /// From 0, which starts the mean afresh.
    pub index: u32,
    /// How many the picture will be seen with. The more there are, the finer the detail that each can keep.
    pub of: u32,
    /// Of the tile, in the picture. None if the targets hold the whole picture, at any size.
    pub corner: Option<UVec2>,
    pub is_transparent: bool,
    pub is_frost_only: bool,
    pub keeps_highlights: bool,
}

impl Sample {
    pub fn whole(index: u32, of: u32) -> Self {
        Self { index, of, corner: None, is_transparent: false, is_frost_only: false, keeps_highlights: false }
    }

    fn region(&self, shot: &Shot, targets: &Targets) -> Region {
        match self.corner {
            Some(corner) => Region { corner: corner.as_vec2(), part: targets.size.as_vec2(), size: targets.size },
            None => Region { corner: Vec2::ZERO, part: shot.camera.size, size: targets.size },
        }
    }
}

/// What a shot needs of the shaders. Each combination has pipelines of its own.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Features {
    has_glass: bool,
    has_far_wall: bool,
    has_floor: bool,
    has_plate: bool,
    is_transparent: bool,
    is_frost_only: bool,
    is_melting: bool,
    is_posed: bool,
    has_ferns: bool,
    has_deposits: bool,
    shows_exposure: bool,
}

/// All that the passes of one layer share.
struct Stage<'a> {
    renderer: &'a Renderer,
    shot: &'a Shot,
    features: Features,
    is_far_wall: bool,
    uniforms: &'a UniformGroup,
    layer: &'a Layer,
    /// If the layer is drawn for the tracer.
    film: Option<&'a trace::Film>,
}

impl Stage<'_> {
    /// What `raster/ice/layer.wgsl` reads.
    fn textures<'a>(&'a self, far: Option<&'a FarWall>) -> [&'a wgpu::TextureView; 7] {
        let layer = self.layer;
        // Without a far wall, any textures will do.
        let [wall, soft_wall] = far.map_or([&layer.halo; 2], |far| [&far.layer.light, &far.soft.blurred]);
        [&layer.distance, &layer.host, &layer.plate, &layer.halo, wall, soft_wall, self.rests()]
    }

    /// Draws the nearest surface, with the blades and the halos over it. Returns where that is, for the pieces.
    fn draw_nearest(&self, encoder: &mut wgpu::CommandEncoder) -> wgpu::BindGroup {
        let Renderer { gpu, ice, .. } = self.renderer;
        ice.host.draw(encoder, self, None);
        gpu.flush(encoder);
        let distances = ice.blades.distances(self);
        ice.blades.draw(encoder, self, &distances);
        gpu.flush(encoder);
        ice.blades.draw_halos(encoder, self, &distances);
        gpu.flush(encoder);
        distances
    }

    /// Where the layer's points lie at rest. Without a pose it is never read, and any packed texture will do.
    fn rests(&self) -> &wgpu::TextureView {
        if !self.features.is_posed {
            return &self.layer.host;
        }
        self.layer
            .rest
            .get_or_init(|| super::targets::target(&self.renderer.gpu, "rests", self.layer.size, targets::REST, 1))
    }
}

impl Ice {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            near: UniformGroup::new(gpu),
            far: UniformGroup::new(gpu),
            host: host::HostPass::new(gpu),
            materials: materials::Materials::new(gpu),
            blades: blades::BladePass::new(gpu),
            pieces: pieces::PiecePass::default(),
            shade: shade::ShadePass::new(gpu),
            tone_map: tone_map::ToneMapPass::new(gpu),
            world: world::GpuWorld::new(gpu),
            tracer: OnceCell::new(),
        }
    }

    pub fn set_model(&mut self, gpu: &Gpu, model: &ModelData) {
        self.materials.set_model(gpu, model);
        self.world.forget_model(gpu);
        if let Some(tracer) = self.tracer.get_mut() {
            tracer.forget_model();
        }
    }

    pub fn set_world(&mut self, gpu: &Gpu, world: &World) {
        self.world.set(gpu, world);
        if let Some(tracer) = self.tracer.get_mut() {
            tracer.forget_sky();
        }
    }

    pub fn set_veil(&mut self, gpu: &Gpu, veil: &Veil) {
        self.world.set_veil(gpu, veil);
    }

    pub fn set_layers(&mut self, gpu: &Gpu, table: Option<&[[u32; 4]]>) {
        self.world.set_layers(gpu, table);
    }
}

impl Renderer {
    fn features(&self, shot: &Shot, sample: Sample) -> Features {
        let model = self.model.as_ref();
        let has_glass = model.is_some_and(|model| match shot.look.surface_of(&model.mesh) {
            Material::Own => model.mesh.surface().host.materials.iter().any(|material| material.is_seen_through()),
            surface => surface == Material::Glass,
        });
        let is_solid = model.is_some_and(|model| !model.is_sheet);
        Features {
            has_glass,
            has_far_wall: has_glass && is_solid,
            has_floor: shot.look.floor && is_solid && !sample.is_frost_only,
            has_plate: self.ice.world.plate_size.is_some(),
            is_transparent: sample.is_transparent,
            is_frost_only: sample.is_frost_only,
            is_melting: shot.look.melt > 0.0,
            is_posed: shot.pose.is_some(),
            has_ferns: self.frost.deposits.is_none() || self.frost.state.total > 0,
            has_deposits: self.frost.deposits.is_some(),
            shows_exposure: shot.look.show_exposure && self.frost.deposits.is_some(),
        }
    }

    /// Makes the materials, the pose and the uniforms ready for the nearest surface.
    fn stage<'a>(
        &'a self,
        shot: &'a Shot,
        targets: &'a Targets,
        sample: Sample,
        film: Option<&'a trace::Film>,
    ) -> Stage<'a> {
        let mut features = self.features(shot, sample);
        features.has_far_wall &= film.is_none();
        self.ice.materials.follow(&self.gpu, &shot.look);
        self.take_pose(shot);
        let stage = Stage {
            renderer: self,
            shot,
            features,
            is_far_wall: false,
            uniforms: &self.ice.near,
            layer: &targets.near,
            film,
        };
        uniforms::write(&stage, sample.region(shot, targets), sample);
        stage
    }

    /// Adds a sample to the mean that `targets` holds.
    pub fn sample_ice(&self, shot: &Shot, targets: &Targets, sample: Sample) {
        let Self { gpu, ice, .. } = self;
        let stage = self.stage(shot, targets, sample, None);
        let features = stage.features;
        let standing = self.model.as_ref().filter(|_| features.has_floor);
        let world = ice.world.group(gpu, standing.map(|model| &model.mesh), shot, sample.of == 1);
        let mut encoder = gpu.encoder("sample of ice");

        let far = features.has_far_wall.then(|| targets.far_wall(gpu, shot, sample));
        if let Some(far) = far {
            let stage = Stage { is_far_wall: true, uniforms: &ice.far, layer: &far.layer, ..stage };
            uniforms::write(
                &stage,
                Region { corner: Vec2::ZERO, part: shot.camera.size, size: far.layer.size },
                sample,
            );
            ice.host.draw_nearest_depth(&mut encoder, &stage, &far.nearest);
            ice.host.draw(&mut encoder, &stage, Some(&far.nearest));
            gpu.flush(&mut encoder);
            ice.blades.draw(&mut encoder, &stage, &ice.blades.distances(&stage));
            gpu.flush(&mut encoder);
            ice.shade.draw(&mut encoder, &stage, &world, None);
            ice.tone_map.soften(&mut encoder, &stage, &far.soft);
        }

        let distances = stage.draw_nearest(&mut encoder);
        ice.shade.draw(&mut encoder, &stage, &world, far);
        ice.pieces.draw(&mut encoder, &stage, &distances, &world);
        ice.tone_map.accumulate(&mut encoder, &stage, targets, sample);
        gpu.queue.submit([encoder.finish()]);
    }

    /// Why traced light cannot be drawn of this model on this adapter, if it cannot.
    pub fn obstacle_to_tracing(&self) -> Option<String> {
        trace::obstacle(&self.gpu, &self.model.as_ref()?.mesh).map(|cause| format!("{cause}, so `light=fast` is drawn"))
    }

    pub fn traces(&self, look: &Look) -> bool {
        look.is_traced() && self.model.is_some() && self.obstacle_to_tracing().is_none()
    }

    /// In place of [`Renderer::sample_ice`], for a look that it [traces](Renderer::traces). `targets` has a mean only after the last.
    pub(super) fn sample_traced(
        &self,
        shot: &Shot,
        targets: &Targets,
        sample: Sample,
        progress: &Progress,
    ) -> Result<()> {
        let Self { gpu, ice, model: Some(model), .. } = self else { return Ok(()) };
        let film = targets.film(gpu);
        let stage = self.stage(shot, targets, sample, Some(film));
        let mut encoder = gpu.encoder("first hits");
        let distances = stage.draw_nearest(&mut encoder);
        ice.pieces.draw(&mut encoder, &stage, &distances, &ice.world.group(gpu, None, shot, false));
        gpu.flush(&mut encoder);

        let tracer = ice.tracer.get_or_init(|| trace::Tracer::new(gpu));
        tracer.trace(&stage, &model.mesh, (film, targets.mean_target(gpu, 0)), sample, progress)?;
        if sample.index + 1 == sample.of {
            targets.latest.set(Some(0));
            ice.tone_map.shrink(&mut encoder, &stage, &targets.glow);
            gpu.queue.submit([encoder.finish()]);
        }
        Ok(())
    }

    /// Turns the mean so far into `targets.output`. It must follow a [`Renderer::sample_ice`] of the same targets.
    /// A tile takes its `glow` from a tone-mapped picture of the whole.
    pub fn tone_map_ice(&self, targets: &Targets, glow: Option<&Soft>, linear: Option<&wgpu::TextureView>) {
        let mut encoder = self.gpu.encoder("tone mapping");
        self.ice.tone_map.finish(&self.gpu, &mut encoder, &self.ice.near, targets, glow, linear);
        self.gpu.queue.submit([encoder.finish()]);
    }
}
