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
mod shapes;
mod sky;
mod tables;
mod tree;
mod triangles;

use super::{Sample, Stage};
use crate::render::pipeline::{UniformBuffer, smooth_sampler};
use crate::render::{Gpu, Prop};
use crate::{Mesh, Progress, Result};
pub(in crate::render) use denoise::REACH;
pub(super) use film::{Film, SHAPE};
#[cfg(test)]
pub(in crate::render) use film::{LINE_BYTES, PATH_BYTES};
use std::cell::{OnceCell, RefCell};
pub(in crate::render) use tables::{ObjectRecord, TRACING, TraceUniforms};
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
    frost: RefCell<frost_map::FrostMaps>,
}

/// Why these cannot be traced on this adapter, if they cannot.
pub(super) fn obstacle(gpu: &Gpu, props: &[Prop]) -> Option<String> {
    let limits = gpu.device.limits();
    if limits.max_sampled_textures_per_shader_stage < kernels::TEXTURES_NEEDED
        || limits.max_storage_buffers_per_shader_stage < kernels::BUFFERS_NEEDED
    {
        let wgpu::AdapterInfo { name, backend, .. } = gpu.adapter.get_info();
        return Some(format!(
            "{name} cannot trace light with {backend:?}, which allows a shader too few textures or buffers"
        ));
    }
    if props.iter().filter(|prop| prop.frost.state.total > 0).count() > frost_map::MOST_MAPS {
        return Some(format!("ferns can be traced on at most {} objects", frost_map::MOST_MAPS));
    }
    shapes::obstacle(gpu, &scene::originals(props).iter().map(|prop| &prop.model.mesh).collect::<Vec<&Mesh>>())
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

            frost: RefCell::default(),
        }
    }

    pub fn forget_sky(&mut self) {
        self.sky.take();
    }

    /// Adds a sample to the film, from the layer that the stage has drawn. After the last, it writes the picture to `mean`.
    pub fn trace(
        &self,
        stage: &Stage,
        (film, mean): (&Film, &wgpu::TextureView),
        sample: Sample,
        progress: &Progress,
    ) -> Result<()> {
        let Stage { renderer, shot, .. } = stage;
        let (gpu, world) = (&renderer.gpu, &renderer.ice.world);
        let sky = self.sky.get_or_init(|| sky::SkyTables::new(gpu, &world.light[0], world.sky_unit));
        let mut model = self.model.borrow_mut();
        model.take_if(|model| !model.suit(stage));
        let model = model.get_or_insert_with(|| scene::ModelTables::new(stage));
        model.follow(stage);
        let mut frost = self.frost.borrow_mut();
        frost.follow(stage)?;
        let records = model.records(stage, &frost, sample);

        // Without ferns their map is never read, and any buffer will do.
        let no_frost = gpu.buffer("no frost", wgpu::BufferUsages::STORAGE, size_of::<u32>());
        let tables = [
            self.uniforms.binding(),
            TextureView(&model.shapes.tree),
            TextureView(&model.shapes.triangles),
            TextureView(&model.materials.texture),
            TextureView(&model.maps.texture),
            Sampler(&self.repeating),
            TextureView(&sky.cells),
            TextureView(&sky.matt_light),
            TextureView(&self.gloss),
            frost.words.as_ref().unwrap_or(&no_frost).as_entire_binding(),
        ];
        let variant = kernels::Variant {
            features: stage.features,
            needs: model.materials.needs,
            has_frost: records.iter().any(|record| record.has_frost != 0),
            has_pieces: records.iter().any(|record| record.has_frost != 0 && record.piece_root != 0),
            is_scene: shot.staging.is_some(),
            has_undrawn: records.iter().any(|record| record.is_drawn == 0),
        };
        let bound = self.kernels.bind(stage, (film, &gpu.blocks(&records)), variant, world.group(gpu, None), tables);
        let uniforms = TraceUniforms {
            width: stage.layer.size.x,
            sample: sample.index,
            sample_bits: sample.of.next_power_of_two().ilog2(),
            first_leaf: model.shapes.first_leaf,
            triangle_texels: model.shapes.triangle_texels,
            first_piece: model.shapes.first_piece,
            map_side: model.maps.side as f32,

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
