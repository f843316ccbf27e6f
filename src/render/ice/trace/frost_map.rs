//! Makes the map in which a ray finds the frost, with `trace/lay.wgsl`. It is made from the segments on the GPU, at rest.

use super::tables::{FIRST_TILE, TILE_COUNT, TILE_ENTRIES, TILE_WORDS, TRACE_GROUP, TraceUniforms};
use crate::Result;
use crate::frost::count_at;
use crate::render::ice::{Sample, Stage, uniforms};
use crate::render::pipeline::{READ_ONLY, UNIFORM, UniformBuffer, WRITABLE, compute, compute_pass};
use crate::render::targets::read_buffer;
use crate::render::uniforms::Region;
use crate::render::{Gpu, Renderer, Shot};
use crate::scene::camera::Camera;
use glam::{Mat3, Vec2, Vec3};
use wgpu::{Buffer, BufferUsages};

/// In steps. A texel is this times the power of two that makes it more than half a pixel.
const FINEST_TEXEL: f32 = 0.6;
/// Past this, texels are doubled. It keeps the table half empty, and the map within 42 MB.
const MOST_TILES: u32 = TILE_ENTRIES / 2;
const WORD: u32 = size_of::<u32>() as u32;

/// All that a map follows from.
#[derive(Clone, Copy, PartialEq)]
struct Recipe {
    revision: u64,
    finest: f32,
    playhead: f32,
    thickness: f32,
    melt: f32,
}

pub(super) struct FrostMap {
    recipe: Recipe,
    pub words: Buffer,
    /// In local units.
    pub texel: f32,
}

pub(super) struct FrostMapper {
    layout: wgpu::BindGroupLayout,
    claim: wgpu::ComputePipeline,
    lay: wgpu::ComputePipeline,
    uniforms: UniformBuffer<TraceUniforms>,
}

impl Recipe {
    fn of(renderer: &Renderer, shot: &Shot) -> Self {
        let finest = FINEST_TEXEL * renderer.frost.state.step;
        let doublings = (shot.camera.pixel_size(shot.camera.distance) / finest).log2().floor().max(0.0);
        Self {
            revision: renderer.revision,
            finest: finest * doublings.exp2(),
            playhead: shot.playhead,
            thickness: shot.look.thickness,
            melt: shot.look.melt,
        }
    }
}

impl FrostMap {
    pub fn suits(&self, stage: &Stage) -> bool {
        self.recipe == Recipe::of(stage.renderer, stage.shot)
    }
}

fn words(gpu: &Gpu, count: u32) -> Buffer {
    gpu.buffer("frost map", BufferUsages::STORAGE | BufferUsages::COPY_SRC, (count * WORD) as usize)
}

impl FrostMapper {
    pub fn new(stage: &Stage) -> Self {
        let gpu = &stage.renderer.gpu;
        let types = [READ_ONLY, READ_ONLY, UNIFORM, UNIFORM, WRITABLE];
        let layout = gpu.group_layout("chunk to map", wgpu::ShaderStages::COMPUTE, &types);
        let groups = gpu.layout("frost map", &[&stage.uniforms.layout, &layout]);
        let module = gpu.shader("trace/lay");
        let [claim, lay] = ["claim", "lay"].map(|entry| compute(gpu, &module, entry, Some(&groups), &[]));
        Self { layout, claim, lay, uniforms: UniformBuffer::new(gpu) }
    }

    pub fn map(&self, stage: &Stage) -> Result<FrostMap> {
        let Stage { renderer, shot, .. } = stage;
        let gpu = &renderer.gpu;
        let recipe = Recipe::of(renderer, shot);
        // Blades are worked out in the camera's frame. A fixed one gives the same map whichever frame of a clip is first.
        let camera = Camera { eye: Vec3::ZERO, axes: Mat3::IDENTITY, ..shot.camera };
        let stage = &Stage { shot: &Shot { camera, ..Shot::clone(shot) }, uniforms: &renderer.ice.far, ..*stage };
        uniforms::write(
            stage,
            Region { corner: Vec2::ZERO, part: camera.size, size: stage.layer.size },
            Sample::whole(0, 1),
        );
        let mut texel = recipe.finest;
        loop {
            self.uniforms.write(gpu, &TraceUniforms { frost_texel: texel, ..Default::default() });
            let table = words(gpu, FIRST_TILE);
            self.run(stage, &self.claim, &table, usize::MAX);
            let tiles = read_buffer::<u32>(gpu, &table)?[TILE_COUNT as usize];
            if tiles <= MOST_TILES {
                let words = words(gpu, FIRST_TILE + tiles * TILE_WORDS);
                let mut encoder = gpu.encoder("frost map");
                encoder.copy_buffer_to_buffer(&table, 0, &words, 0, None);
                gpu.queue.submit([encoder.finish()]);
                self.run(stage, &self.lay, &words, count_at(shot.playhead, renderer.frost.state.total));
                return Ok(FrostMap { recipe, words, texel });
            }
            texel *= 2.0;
        }
    }

    /// On the first `most` segments.
    fn run(&self, stage: &Stage, pipeline: &wgpu::ComputePipeline, words: &Buffer, most: usize) {
        let gpu = &stage.renderer.gpu;
        for (chunk, count) in stage.renderer.frost.segments.prefix(most) {
            let resources = chunk.at_rest().into_iter().chain([self.uniforms.binding(), words.as_entire_binding()]);
            let mut encoder = gpu.encoder("frost map");
            let mut pass = compute_pass(&mut encoder, "frost map");
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &stage.uniforms.group, &[]);
            pass.set_bind_group(1, &gpu.group("chunk to map", &self.layout, resources), &[]);
            pass.dispatch_workgroups((count as u32).div_ceil(TRACE_GROUP), 1, 1);
            drop(pass);
            gpu.queue.submit([encoder.finish()]);
        }
    }
}
