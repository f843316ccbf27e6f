//! The frost on the GPU. Segments are stored in birth order, so the frost at any moment of the timeline is a prefix.
//!
//! A compute pass lists the segments of each chunk that can be seen, and an indirect draw takes that list. The CPU
//! issues three commands a chunk, and never looks at a segment.

use super::deposits::DepositRecords;
use super::pipeline::{compute, compute_pass};
use super::records::Records;
use super::store::{Bindings, CHUNK, Chunk, Layouts, Store};
use super::uniforms::{FrostState, NO_FROST};
use super::{Gpu, Shot, Update};
use crate::frost::{Deposits, count_at};
use std::sync::Arc;

/// The segments that one workgroup of `raster/cull.wgsl` covers.
const WORKGROUP: usize = 64 * 32;

/// The two steps of `raster/cull.wgsl`: mark, then gather.
pub(super) type Culling = [wgpu::ComputePipeline; 2];

/// Chunks, each with how many of its segments to take.
pub(super) type Part<'a> = Vec<(&'a Bindings, usize)>;

pub(super) struct GpuFrost {
    pub layouts: Layouts,
    pub state: FrostState,
    /// Two triangles for each segment of a chunk. One instance a segment would leave most of each GPU warp idle.
    quads: wgpu::Buffer,
    pub segments: Store,
    /// Needles, then grains.
    rime: Store,
    needles: usize,
    crystals: Store,
    clear: Store,
    /// For ice. With a millimetre, in local units.
    pub deposits: Option<(Arc<Deposits>, f32)>,
}

/// What stands off the surface, by the way that it is drawn.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Standing {
    Needles,
    Crystals,
    Clear,
}

fn part<'a>(store: &'a Store, most: usize, shot: &Shot) -> Part<'a> {
    store.prefix(most).map(|(chunk, count)| (chunk.bindings(shot.pose.is_some()), count)).collect()
}

impl GpuFrost {
    pub fn new(gpu: &Gpu) -> Self {
        let quads: Vec<u32> =
            (0..CHUNK as u32).flat_map(|quad| [0, 1, 2, 2, 1, 3].map(|corner| quad * 4 + corner)).collect();
        Self::empty(Layouts::new(gpu), gpu.filled_buffer("quads", wgpu::BufferUsages::INDEX, &quads))
    }

    /// An empty one, for another object.
    pub fn another(&self) -> Self {
        Self::empty(self.layouts.clone(), self.quads.clone())
    }

    fn empty(layouts: Layouts, quads: wgpu::Buffer) -> Self {
        Self {
            layouts,
            state: NO_FROST,
            quads,
            segments: Store::default(),
            rime: Store::default(),
            needles: 0,
            crystals: Store::default(),
            clear: Store::default(),
            deposits: None,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.state.total == 0 && self.deposits.is_none()
    }

    pub fn update(&mut self, gpu: &Gpu, update: &Update) {
        let Update { step, total, sides, style, layering, .. } = *update;
        self.state = FrostState { step, total, sides, style, layering };
        self.needles = update.needles;
        self.segments.write(gpu, &self.layouts, update.first, &update.lines);
        self.rime.write(gpu, &self.layouts, 0, &update.rime);
        self.update_deposits(gpu, update.deposits.as_ref());
    }

    pub fn update_deposits(&mut self, gpu: &Gpu, deposits: Option<&DepositRecords>) {
        let none = Records::default();
        self.crystals.write(gpu, &self.layouts, 0, deposits.map_or(&none, |records| &records.crystals));
        self.clear.write(gpu, &self.layouts, 0, deposits.map_or(&none, |records| &records.clear));
        self.deposits = deposits.map(|records| (Arc::clone(&records.deposits), records.mm));
    }

    pub fn born_by(&self, shot: &Shot) -> Part<'_> {
        part(&self.segments, count_at(shot.playhead, self.state.total), shot)
    }

    pub fn standing(&self, kind: Standing, shot: &Shot) -> Part<'_> {
        match kind {
            Standing::Needles => part(&self.rime, self.needles, shot),
            Standing::Crystals => part(&self.crystals, usize::MAX, shot),
            Standing::Clear => part(&self.clear, usize::MAX, shot),
        }
    }

    pub fn needles_and_grains(&self, shot: &Shot) -> Part<'_> {
        part(&self.rime, usize::MAX, shot)
    }

    /// Every chunk, with how many segments it holds.
    pub fn chunks(&self) -> impl Iterator<Item = (&Chunk, usize)> {
        [&self.segments, &self.rime, &self.crystals, &self.clear].into_iter().flat_map(|store| store.prefix(usize::MAX))
    }

    /// `module` is `raster/cull.wgsl` with an `is_visible`.
    pub fn culling(
        &self,
        gpu: &Gpu,
        module: &wgpu::ShaderModule,
        uniforms: &wgpu::BindGroupLayout,
        depths: Option<&wgpu::BindGroupLayout>,
        constants: &[(&str, f64)],
    ) -> Culling {
        let groups: Vec<_> = [uniforms, &self.layouts.culling].into_iter().chain(depths).collect();
        let layout = gpu.layout("culling", &groups);
        ["mark", "gather"].map(|entry| compute(gpu, module, entry, Some(&layout), constants))
    }

    /// Makes the lists that the next [`GpuFrost::draw`] of this part takes.
    pub fn cull(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        culling: &Culling,
        uniforms: &wgpu::BindGroup,
        depths: Option<&wgpu::BindGroup>,
        part: &Part,
    ) {
        let mut pass = compute_pass(encoder, "culling");
        pass.set_bind_group(0, uniforms, &[]);
        pass.set_bind_group(2, depths, &[]);
        for pipeline in culling {
            pass.set_pipeline(pipeline);
            for (chunk, count) in part {
                pass.set_bind_group(1, &chunk.culling, &[]);
                pass.dispatch_workgroups(count.div_ceil(WORKGROUP) as u32, 1, 1);
            }
        }
    }

    /// With the pipeline that is set, whose second group is a chunk's.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, part: &Part) {
        pass.set_index_buffer(self.quads.slice(..), wgpu::IndexFormat::Uint32);
        for (chunk, _) in part {
            pass.set_bind_group(1, &chunk.drawing, &[]);
            pass.draw_indexed_indirect(&chunk.draw, 0);
        }
    }
}
