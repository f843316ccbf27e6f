//! `light=traced`: a path tracer in compute shaders, which starts from what the raster found at each pixel.
//!
//! A pixel's line of sight is followed through glass and off mirrors. One matt and one glossy path then stand for all the
//! other lobes on it. Their light is summed apart from the colours that it falls on, and only that light is denoised.

mod denoise;
mod film;
mod frost_map;
mod gloss;
mod kernels;
mod lamps;
mod maps;
mod materials;
mod pieces;
mod scene;
mod sky;
mod tables;
mod tree;
mod triangles;

use super::{Sample, Stage};
use crate::render::Gpu;
use crate::render::pipeline::{UniformBuffer, smooth_sampler};
use crate::{Mesh, Progress, Result};
pub(in crate::render) use denoise::REACH;
pub(super) use film::{Film, SHAPE};
#[cfg(test)]
pub(in crate::render) use film::{LINE_BYTES, PATH_BYTES};
use std::cell::{OnceCell, RefCell};
pub(in crate::render) use tables::{TRACING, TraceUniforms};
use wgpu::BindingResource::{Sampler, TextureView};

pub(super) struct Tracer {
    kernels: kernels::Kernels,
    denoiser: denoise::Denoiser,
    uniforms: UniformBuffer<TraceUniforms>,
    repeating: wgpu::Sampler,
    gloss: wgpu::TextureView,
    /// Each of these is made when it is first wanted.
    sky: OnceCell<sky::SkyTables>,
    model: RefCell<Option<scene::ModelTables>>,
    mapper: OnceCell<frost_map::FrostMapper>,
    frost: RefCell<Option<frost_map::FrostMap>>,
}

/// Why a mesh cannot be traced on this adapter, if it cannot.
pub(super) fn obstacle(gpu: &Gpu, mesh: &Mesh) -> Option<String> {
    let limits = gpu.device.limits();
    if limits.max_sampled_textures_per_shader_stage < kernels::TEXTURES_NEEDED
        || limits.max_storage_buffers_per_shader_stage < kernels::BUFFERS_NEEDED
    {
        let wgpu::AdapterInfo { name, backend, .. } = gpu.adapter.get_info();
        return Some(format!(
            "{name} cannot trace light with {backend:?}, which allows a shader too few textures or buffers"
        ));
    }
    scene::obstacle(gpu, mesh)
}

impl Tracer {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            kernels: kernels::Kernels::new(gpu),
            denoiser: denoise::Denoiser::new(gpu),
            uniforms: UniformBuffer::new(gpu),
            repeating: gpu.device.create_sampler(&smooth_sampler("traced maps", [wgpu::AddressMode::Repeat; 2])),
            gloss: gloss::table(gpu),
            sky: OnceCell::new(),
            model: RefCell::default(),
            mapper: OnceCell::new(),
            frost: RefCell::default(),
        }
    }

    pub fn forget_model(&mut self) {
        self.model.take();
    }

    pub fn forget_sky(&mut self) {
        self.sky.take();
    }

    /// Adds a sample to the film, from the layer that the stage has drawn. After the last, it writes the picture to `mean`.
    pub fn trace(
        &self,
        stage: &Stage,
        mesh: &Mesh,
        (film, mean): (&Film, &wgpu::TextureView),
        sample: Sample,
        progress: &Progress,
    ) -> Result<()> {
        let Stage { renderer, shot, .. } = stage;
        let (gpu, world) = (&renderer.gpu, &renderer.ice.world);
        let sky = self.sky.get_or_init(|| sky::SkyTables::new(gpu, &world.light[0], world.sky_unit));
        let mut model = self.model.borrow_mut();
        let model = model.get_or_insert_with(|| scene::ModelTables::new(stage, mesh));
        model.follow(stage, mesh);
        let has_ferns = shot.playhead > 0.0 && renderer.frost.state.total > 0;
        let has_frost = has_ferns || (shot.playhead > 0.0 && stage.features.has_deposits);
        let pieces = model.shape.pieces.filter(|_| has_frost);
        let [piece_root, first_piece] = pieces.unwrap_or_default();
        let mut frost = self.frost.borrow_mut();
        frost.take_if(|map| !map.suits(stage));
        if has_ferns && frost.is_none() {
            *frost = Some(self.mapper.get_or_init(|| frost_map::FrostMapper::new(stage)).map(stage)?);
        }

        // Without ferns their map is never read, and any buffer will do.
        let no_frost = gpu.buffer("no frost", wgpu::BufferUsages::STORAGE, size_of::<u32>());
        let tables = [
            self.uniforms.binding(),
            TextureView(&model.shape.tree),
            TextureView(&model.shape.triangles),
            TextureView(&model.materials.texture),
            TextureView(&model.maps.texture),
            Sampler(&self.repeating),
            TextureView(&sky.cells),
            TextureView(&sky.matt_light),
            TextureView(&self.gloss),
            frost.as_ref().map_or(&no_frost, |map| &map.words).as_entire_binding(),
        ];
        let variant = kernels::Variant {
            features: stage.features,
            needs: model.materials.needs,
            has_frost,
            has_pieces: pieces.is_some(),
        };
        let bound = self.kernels.bind(stage, film, variant, world.group(gpu, None, shot, false), tables);
        let uniforms = TraceUniforms {
            width: stage.layer.size.x,
            sample: sample.index,
            sample_bits: sample.of.next_power_of_two().ilog2(),
            first_leaf: model.shape.first_leaf,
            triangle_texels: model.shape.triangle_texels,
            first_lamp: model.shape.first_lamp,
            lamp_count: model.shape.lamp_count,
            piece_root,
            first_piece,
            last_material: model.materials.last,
            map_side: model.maps.side as f32,
            frost_texel: frost.as_ref().map_or(1.0, |map| map.texel),
            ..Default::default()
        };

        if sample.index == 0 {
            film.clear(gpu);
        }
        let pixels = stage.layer.size.element_product();
        for first_pixel in (0..pixels).step_by(film.band as usize) {
            let pixel_count = film.band.min(pixels - first_pixel);
            self.uniforms.write(gpu, &TraceUniforms { first_pixel, pixel_count, ..uniforms });
            self.kernels.trace_band(stage, film, &bound, pixel_count);
            // One band at a time keeps cancelling quick, and leaves the adapter to the window in between.
            gpu.wait()?;
            progress.check()?;
        }
        if sample.index + 1 == sample.of {
            let shared = [Sampler(&self.repeating), self.uniforms.binding(), TextureView(&sky.matt_light)];
            self.denoiser.resolve(stage, film, shared, mean);
        }
        Ok(())
    }
}
