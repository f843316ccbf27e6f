//! `style=ice`: frost as a layer of ice on a real surface, in the light of a world.
//!
//! One sample of the picture is drawn in four steps: the model's materials, the blades of ice over them, the shading of
//! each pixel, and what stands off the surface. Behind glass, the far wall is drawn first in the same way, at half the size. Samples are
//! then averaged, each from another point of the pixel and of the lens, and tone-mapped. With traced light, `trace` takes the
//! place of the shading and of the far wall.

#[cfg(test)]
mod against_bake;
mod atlas;
mod blades;
mod emitters;
mod floor;
mod host;
mod materials;
mod pieces;
mod plate;
mod range;
mod shade;
mod stage;
mod targets;
#[cfg(test)]
mod tests;
mod tone_map;
pub(super) mod trace;
mod uniforms;
mod world;

use super::deposits::DepositRecords;
use super::pipeline::{UNIFORM, UniformBuffer};
use super::uniforms::{Region, Uniforms};
use super::{Actor, Gpu, ModelData, Renderer, Shot};
use crate::frost::Veil;
use crate::scene::look::Look;
use crate::scene::sky::World;
use crate::{Progress, Result};
use glam::{UVec2, Vec2};
pub(super) use materials::MaterialUniforms;
use std::cell::OnceCell;
use std::sync::Arc;
pub(crate) use targets::{LINEAR, Targets};
use targets::{Layer, Soft};
pub(super) use uniforms::{IceUniforms, Own};

pub(super) struct Ice {
    /// Of the whole picture: for the nearest surface, and for the far wall.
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

/// What one prop has for ice.
pub(super) struct IceProp {
    /// For the nearest surface, and for the far wall or the frost map.
    near: UniformGroup,
    far: UniformGroup,
    materials: Arc<materials::ModelMaterials>,
    entry: atlas::Entry,
}

impl IceProp {
    fn new(gpu: &Gpu, materials: Arc<materials::ModelMaterials>) -> Self {
        Self { near: UniformGroup::new(gpu), far: UniformGroup::new(gpu), materials, entry: atlas::Entry::default() }
    }

    /// For the same mesh, without frost.
    pub fn copy(&self, gpu: &Gpu) -> Self {
        Self::new(gpu, Arc::clone(&self.materials))
    }

    /// Without a new veil, the old one stays.
    pub fn take_frost(&mut self, veil: Option<Veil>, deposits: Option<DepositRecords>) {
        if let Some(veil) = veil {
            self.entry.veil = (!veil.cells.is_empty()).then(|| veil.into());
        }
        self.entry.layers = deposits.map(|records| records.table.into());
    }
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

    /// In targets of this size.
    fn region(&self, shot: &Shot, size: UVec2) -> Region {
        match self.corner {
            Some(corner) => Region { corner: corner.as_vec2(), part: size.as_vec2(), size },
            None => Region { corner: Vec2::ZERO, part: shot.camera.size, size },
        }
    }
}

/// What a shot needs of the shaders. Each combination has pipelines of its own.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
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
    has_emitters: bool,
}

/// All that the passes of one layer share.
struct Stage<'a> {
    renderer: &'a Renderer,
    shot: &'a Shot,
    actors: &'a [Actor<'a>],
    /// All that any of them needs.
    features: Features,
    is_far_wall: bool,
    uniforms: &'a UniformGroup,
    layer: &'a Layer,
    purpose: Purpose<'a>,
    /// By actor: the part of the layer that its model is drawn in. It is empty for one that is left out.
    scissors: Vec<[UVec2; 2]>,
}

/// What a layer is drawn for.
#[derive(Clone, Copy)]
enum Purpose<'a> {
    Shading,
    Tracing(&'a trace::Film),
    Passes,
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

    pub fn prop(&self, gpu: &Gpu, model: &ModelData) -> IceProp {
        IceProp::new(gpu, self.materials.of_model(gpu, model).into())
    }

    pub fn set_world(&mut self, gpu: &Gpu, world: &World) {
        self.world.set(gpu, world);
        if let Some(tracer) = self.tracer.get_mut() {
            tracer.forget_sky();
        }
    }
}

impl Renderer {
    /// Adds a sample to the mean that `targets` holds.
    pub fn sample_ice(&self, shot: &Shot, targets: &Targets, sample: Sample) {
        let Self { gpu, ice, .. } = self;
        let actors = self.actors(shot);
        let stage = Stage::nearest(self, shot, &actors, &targets.near, sample, Purpose::Shading);
        let world = ice.world.group(gpu, stage.stand(sample.of == 1));
        let mut encoder = gpu.encoder("sample of ice");

        let far = stage.features.has_far_wall.then(|| targets.far_wall(gpu, shot, sample));
        if let Some(far) = far {
            let mut stage =
                Stage { is_far_wall: true, uniforms: &ice.far, layer: &far.layer, scissors: Vec::new(), ..stage };
            stage.scissors = uniforms::write(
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

    /// Fills `target` as `raster/ice/passes.wgsl` does, from the middle of each pixel.
    pub(super) fn draw_passes(&self, shot: &Shot, targets: &Targets, sample: Sample, target: &wgpu::TextureView) {
        let Self { gpu, ice, .. } = self;
        let actors = self.actors(shot);
        let stage = Stage::nearest(self, shot, &actors, &targets.near, sample, Purpose::Passes);
        let (mut encoder, world) = (gpu.encoder("passes"), ice.world.group(gpu, None));
        let distances = stage.draw_nearest(&mut encoder);
        ice.pieces.draw(&mut encoder, &stage, &distances, &world);
        ice.shade.draw_passes(&mut encoder, &stage, &world, target);
        gpu.queue.submit([encoder.finish()]);
    }

    /// Why traced light cannot be drawn of these models on this adapter, if it cannot.
    pub fn obstacle_to_tracing(&self) -> Option<String> {
        trace::obstacle(&self.gpu, &self.props).map(|cause| format!("{cause}, so `light=fast` is drawn"))
    }

    pub fn traces(&self, look: &Look) -> bool {
        look.is_traced() && !self.props.is_empty() && self.obstacle_to_tracing().is_none()
    }

    /// In place of [`Renderer::sample_ice`], for a look that it [traces](Renderer::traces). `targets` has a mean only after the last.
    pub(super) fn sample_traced(
        &self,
        shot: &Shot,
        targets: &Targets,
        sample: Sample,
        progress: &Progress,
    ) -> Result<()> {
        let Self { gpu, ice, .. } = self;
        let (film, actors) = (targets.film(gpu), self.actors(shot));
        let stage = Stage::nearest(self, shot, &actors, &targets.near, sample, Purpose::Tracing(film));
        let mut encoder = gpu.encoder("first hits");
        let distances = stage.draw_nearest(&mut encoder);
        ice.pieces.draw(&mut encoder, &stage, &distances, &ice.world.group(gpu, None));
        gpu.flush(&mut encoder);
        let tracer = ice.tracer.get_or_init(|| trace::Tracer::new(gpu));
        tracer.trace(&stage, (film, targets.mean_target(gpu, 0)), sample, progress)?;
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
