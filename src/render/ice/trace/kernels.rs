//! The dispatches that trace one band of one sample, with `trace/sight.wgsl` and `trace/bounce.wgsl`.

use super::film::{ARGUMENTS_OFFSET, COUNTS_BYTES, Film};
use super::materials::Needs;
use super::tables::{MOST_BOUNCES, TABLE, TRACE_GROUP};
use crate::render::Gpu;
use crate::render::ice::plate::PAGES;
use crate::render::ice::{Features, Stage};
use crate::render::pipeline::{
    PACKED_TEXTURE, READ_ONLY, SAMPLER, TEXTURE, UNIFORM, Variants, WRITABLE, compute, compute_pass,
};
use wgpu::{BindGroup, BindingResource, BindingType, ComputePipeline, ShaderStages};

const LAYER: [BindingType; 8] =
    [PACKED_TEXTURE, PACKED_TEXTURE, PACKED_TEXTURE, TEXTURE, TEXTURE, TEXTURE, PACKED_TEXTURE, PACKED_TEXTURE];
/// Those of `trace/tables.wgsl`, and the frost map.
const TABLES: [BindingType; 10] =
    [UNIFORM, TABLE, TABLE, TABLE, PAGES, SAMPLER, PACKED_TEXTURE, TEXTURE, TEXTURE, READ_ONLY];
/// Three queues, the paths, the sums, the guides, the lines and the objects.
const STATE: [BindingType; 8] = [READ_ONLY, WRITABLE, WRITABLE, WRITABLE, WRITABLE, WRITABLE, WRITABLE, READ_ONLY];
/// What an adapter must allow one shader, with the world's.
pub(super) const TEXTURES_NEEDED: u32 = 19;
pub(super) const BUFFERS_NEEDED: u32 = 9;

/// A shader and its entry point.
type Entry = (&'static str, &'static str);

const PAST_MODEL: Entry = ("trace/sight", "past_model");
const AT_MODEL: Entry = ("trace/sight", "at_model");
const BEYOND_MODEL: Entry = ("trace/sight", "beyond_model");
const BOUNCE: Entry = ("trace/bounce", "bounce");

/// The queues that a dispatch takes from, passes on to, and puts new paths in.
const TURNS: [[usize; 3]; 3] = [[1, 0, 2], [0, 1, 2], [2, 0, 1]];

/// What a shot needs of the kernels.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Variant {
    pub features: Features,
    pub needs: Needs,
    pub has_frost: bool,
    pub has_pieces: bool,
    pub is_scene: bool,
    /// Whether the raster has left any object to the rays.
    pub has_undrawn: bool,
}

/// All that the bands of a picture share.
pub(super) struct Bound {
    variant: Variant,
    layer: BindGroup,
    world: BindGroup,
    /// For each of the [`TURNS`].
    turns: [BindGroup; 3],
}

pub(super) struct Kernels {
    layer: wgpu::BindGroupLayout,
    scene: wgpu::BindGroupLayout,
    modules: Variants<&'static str, wgpu::ShaderModule>,
    pipelines: Variants<(Entry, Variant), ComputePipeline>,
}

impl Kernels {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            layer: gpu.group_layout("layer to trace from", ShaderStages::COMPUTE, &LAYER),
            scene: gpu.group_layout("traced scene", ShaderStages::COMPUTE, &[&TABLES[..], &STATE].concat()),
            modules: Variants::default(),
            pipelines: Variants::default(),
        }
    }

    pub fn bind(
        &self,
        stage: &Stage,
        (film, objects): (&Film, &wgpu::Buffer),
        variant: Variant,
        world: BindGroup,
        tables: [BindingResource; TABLES.len()],
    ) -> Bound {
        let gpu = &stage.renderer.gpu;
        let layer = stage.textures(None).into_iter().chain([&film.shapes]).map(BindingResource::TextureView);
        let turn = |queues: [usize; 3]| {
            let state = queues.map(|queue| &film.queues[queue]).into_iter().chain([
                &film.paths,
                &film.sums,
                &film.guides,
                &film.lines,
                objects,
            ]);
            gpu.group(
                "traced scene",
                &self.scene,
                tables.clone().into_iter().chain(state.map(wgpu::Buffer::as_entire_binding)),
            )
        };
        Bound { variant, layer: gpu.group("layer to trace from", &self.layer, layer), world, turns: TURNS.map(turn) }
    }

    pub fn trace_band(&self, stage: &Stage, film: &Film, bound: &Bound, pixels: u32) {
        let gpu = &stage.renderer.gpu;
        let mut encoder = gpu.encoder("band of paths");
        encoder.clear_buffer(&film.queues[2], 0, Some(COUNTS_BYTES));
        // A path leaves a dispatch when its bounces have doubled.
        let later_rounds = (0..MOST_BOUNCES.ilog2() as usize).map(|round| (BOUNCE, 1 - round % 2));
        for (entry, turn) in
            [(PAST_MODEL, 0), (AT_MODEL, 1), (BEYOND_MODEL, 0), (BOUNCE, 2)].into_iter().chain(later_rounds)
        {
            let [given, passed_on, _] = TURNS[turn].map(|queue| &film.queues[queue]);
            encoder.clear_buffer(passed_on, 0, Some(COUNTS_BYTES));
            let mut pass = compute_pass(&mut encoder, entry.1);
            pass.set_pipeline(&self.pipeline(stage, entry, bound.variant));
            for (slot, group) in (0..).zip([&stage.uniforms.group, &bound.layer, &bound.world, &bound.turns[turn]]) {
                pass.set_bind_group(slot, group, &[]);
            }
            if entry == PAST_MODEL {
                pass.dispatch_workgroups(pixels.div_ceil(TRACE_GROUP), 1, 1);
            } else {
                pass.dispatch_workgroups_indirect(given, ARGUMENTS_OFFSET);
            }
        }
        gpu.queue.submit([encoder.finish()]);
    }

    fn pipeline(&self, stage: &Stage, entry: Entry, variant: Variant) -> ComputePipeline {
        self.pipelines.get((entry, variant), || {
            let Variant { features, needs, has_frost, has_pieces, is_scene, has_undrawn } = variant;
            let gpu = &stage.renderer.gpu;
            let mut switches = vec![
                ("HAS_FROST", has_frost),
                ("HAS_FERNS", features.has_ferns),
                ("HAS_DEPOSITS", features.has_deposits),
                ("HAS_PIECES", has_pieces),
                ("IS_SCENE", is_scene),
                ("HAS_UNDRAWN", has_undrawn && [PAST_MODEL, AT_MODEL].contains(&entry)),
                ("HAS_EMITTERS", features.has_emitters),
                // Beads of melt water are large enough to be seen in a mirror.
                ("HAS_GRAIN", entry == AT_MODEL || (entry == BEYOND_MODEL && features.is_melting)),
                ("HAS_LAMPS", needs.has_lamps),
                ("HAS_CLEARCOAT", needs.has_clearcoat),
                ("HAS_THIN_WALLS", needs.has_thin_walls),
                ("HAS_VOLUMES", needs.has_volumes),
                ("HAS_FLOOR", features.has_floor),
                ("HAS_PLATE", features.has_plate),
                ("IS_POSED", features.is_posed),
                ("IS_MELTING", features.is_melting),
            ];
            if entry != BOUNCE {
                switches
                    .extend([("IS_TRANSPARENT", features.is_transparent), ("IS_FROST_ONLY", features.is_frost_only)]);
            }
            let switches = switches.into_iter().map(|(name, is_on)| (name, is_on.into()));
            let constants: Vec<(&str, f64)> = switches.chain([("MAPS", needs.maps.into())]).collect();
            let groups = [&stage.uniforms.layout, &self.layer, &stage.renderer.ice.world.layout, &self.scene];
            let module = self.modules.get(entry.0, || gpu.shader(entry.0));
            compute(gpu, &module, entry.1, Some(&gpu.layout(entry.1, &groups)), &constants)
        })
    }
}
