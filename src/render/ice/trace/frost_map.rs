//! Makes the map in which a ray finds the frost, with `trace/lay.wgsl`. It is made from the segments on the GPU, at rest.

use super::tables::{FIRST_TILE, TILE_COUNT, TILE_ENTRIES, TILE_WORDS, TRACE_GROUP, TraceUniforms};
use crate::Result;
use crate::frost::count_at;
use crate::render::ice::{Stage, uniforms};
use crate::render::pipeline::{READ_ONLY, UNIFORM, UniformBuffer, WRITABLE, compute, compute_pass};
use crate::render::targets::read_buffer;
use crate::render::{Actor, Gpu};
use wgpu::{Buffer, BufferUsages};

/// In steps. A texel is this times the power of two that makes it more than half a pixel.
const FINEST_TEXEL: f32 = 0.6;
/// Past this, texels are doubled. It keeps the table half empty, and the map within 42 MB.
const MOST_TILES: u32 = TILE_ENTRIES / 2;
/// Those of a scene share this many, and each has a table besides. Every adapter can bind all that.
const MOST_IN_A_SCENE: u32 = 3 * MOST_TILES / 2;
pub(super) const MOST_MAPS: usize = 120;
const WORD: u32 = size_of::<u32>() as u32;

/// All that a map follows from.
#[derive(Clone, Copy, PartialEq)]
struct Recipe {
    revision: u64,
    most_tiles: u32,
    finest: f32,
    playhead: f32,
    thickness: f32,
    melt: f32,
}

struct FrostMap {
    recipe: Recipe,
    words: Buffer,
    /// In local units.
    texel: f32,
}

/// One for each object whose ferns have begun.
#[derive(Default)]
pub(super) struct FrostMaps {
    mapper: Option<FrostMapper>,
    maps: Vec<Option<FrostMap>>,
    /// One after another.
    pub words: Option<Buffer>,
}

struct FrostMapper {
    layout: wgpu::BindGroupLayout,
    claim: wgpu::ComputePipeline,
    lay: wgpu::ComputePipeline,
    uniforms: UniformBuffer<TraceUniforms>,
}

impl Recipe {
    /// So many `maps` are wanted.
    fn of(Actor { prop, shot, .. }: &Actor, maps: usize) -> Self {
        let finest = FINEST_TEXEL * prop.frost.state.step;
        let doublings = (shot.camera.pixel_size(shot.camera.distance) / finest).log2().floor().max(0.0);
        Self {
            revision: prop.revision,
            most_tiles: MOST_TILES.min(MOST_IN_A_SCENE / maps as u32),
            finest: finest * doublings.exp2(),
            playhead: shot.playhead,
            thickness: shot.look.thickness,
            melt: shot.look.melt,
        }
    }
}

impl FrostMaps {
    pub fn follow(&mut self, stage: &Stage) -> Result<()> {
        let has_ferns = |actor: &&Actor| actor.prop.frost.state.total > 0;
        let count = stage.actors.iter().filter(has_ferns).count();
        let wanted = |actor: &Actor| (has_ferns(&actor) && actor.shot.playhead > 0.0).then(|| Recipe::of(actor, count));
        let recipes: Vec<Option<Recipe>> = stage.actors.iter().map(wanted).collect();
        if self.maps.iter().map(|map| map.as_ref().map(|map| map.recipe)).eq(recipes.iter().copied()) {
            return Ok(());
        }
        let mut earlier: Vec<FrostMap> =
            self.maps.drain(..).flatten().filter(|map| recipes.contains(&Some(map.recipe))).collect();
        self.words = None;
        let mut maps = Vec::new();
        for (actor, recipe) in stage.actors.iter().zip(recipes) {
            maps.push(match (recipe, earlier.iter().position(|map| Some(map.recipe) == recipe)) {
                (_, Some(same)) => Some(earlier.swap_remove(same)),
                (Some(recipe), None) => {
                    Some(self.mapper.get_or_insert_with(|| FrostMapper::new(stage)).map(stage, actor, recipe)?)
                }
                (None, None) => None,
            });
        }
        self.words = joined(&stage.renderer.gpu, &maps.iter().flatten().map(|map| &map.words).collect::<Vec<_>>());
        self.maps = maps;
        Ok(())
    }

    /// The first word of an object's, and the width of its texels.
    pub fn place_of(&self, object: usize) -> Option<(u32, f32)> {
        let texel = self.maps[object].as_ref()?.texel;
        Some((self.maps[..object].iter().flatten().map(|map| map.words.size() as u32 / WORD).sum(), texel))
    }
}

fn joined(gpu: &Gpu, parts: &[&Buffer]) -> Option<Buffer> {
    if parts.len() < 2 {
        return parts.first().map(|&only| only.clone());
    }
    let all = words(gpu, parts.iter().map(|part| part.size() as u32 / WORD).sum());
    let (mut encoder, mut start) = (gpu.encoder("frost maps"), 0);
    for part in parts {
        encoder.copy_buffer_to_buffer(part, 0, &all, start, None);
        start += part.size();
    }
    gpu.queue.submit([encoder.finish()]);
    Some(all)
}

fn words(gpu: &Gpu, count: u32) -> Buffer {
    gpu.buffer("frost map", BufferUsages::STORAGE | BufferUsages::COPY_SRC, (count * WORD) as usize)
}

impl FrostMapper {
    fn new(stage: &Stage) -> Self {
        let gpu = &stage.renderer.gpu;
        let types = [READ_ONLY, READ_ONLY, UNIFORM, UNIFORM, WRITABLE];
        let layout = gpu.group_layout("chunk to map", wgpu::ShaderStages::COMPUTE, &types);
        let groups = gpu.layout("frost map", &[&stage.uniforms.layout, &layout]);
        let module = gpu.shader("trace/lay");
        let [claim, lay] = ["claim", "lay"].map(|entry| compute(gpu, &module, entry, Some(&groups), &[]));
        Self { layout, claim, lay, uniforms: UniformBuffer::new(gpu) }
    }

    fn map(&self, stage: &Stage, actor: &Actor, recipe: Recipe) -> Result<FrostMap> {
        let gpu = &stage.renderer.gpu;
        uniforms::write_for_map(stage, actor);
        let mut texel = recipe.finest;
        loop {
            self.uniforms.write(gpu, &TraceUniforms { frost_texel: texel, ..Default::default() });
            let table = words(gpu, FIRST_TILE);
            self.run(gpu, actor, &self.claim, &table, usize::MAX);
            let tiles = read_buffer::<u32>(gpu, &table)?[TILE_COUNT as usize];
            if tiles <= recipe.most_tiles {
                let words = words(gpu, FIRST_TILE + tiles * TILE_WORDS);
                let mut encoder = gpu.encoder("frost map");
                encoder.copy_buffer_to_buffer(&table, 0, &words, 0, None);
                gpu.queue.submit([encoder.finish()]);
                self.run(gpu, actor, &self.lay, &words, count_at(actor.shot.playhead, actor.prop.frost.state.total));
                return Ok(FrostMap { recipe, words, texel });
            }
            texel *= 2.0;
        }
    }

    /// On the first `most` segments.
    fn run(
        &self,
        gpu: &Gpu,
        Actor { prop, .. }: &Actor,
        pipeline: &wgpu::ComputePipeline,
        words: &Buffer,
        most: usize,
    ) {
        for (chunk, count) in prop.frost.segments.prefix(most) {
            let resources = chunk.at_rest().into_iter().chain([self.uniforms.binding(), words.as_entire_binding()]);
            let mut encoder = gpu.encoder("frost map");
            let mut pass = compute_pass(&mut encoder, "frost map");
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &prop.ice.far.group, &[]);
            pass.set_bind_group(1, &gpu.group("chunk to map", &self.layout, resources), &[]);
            pass.dispatch_workgroups((count as u32).div_ceil(TRACE_GROUP), 1, 1);
            drop(pass);
            gpu.queue.submit([encoder.finish()]);
        }
    }
}
