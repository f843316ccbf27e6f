//! What a compositor is given beside the picture: depth, normals, objects, and the frost alone with its arrival.

use super::ice::{LINEAR, Sample, Targets};
use super::picture::{tile_corners, tile_size};
use super::records::unpack_direction;
use super::{PictureOptions, Renderer, Shot, read_back, texture};
use crate::frost::Timing;
use crate::{Progress, Result};
use glam::Vec3;

/// In metres: the depth of the backdrop, as Blender has it.
const BACKDROP_DEPTH: f32 = 1e10;
const TILE_PIXELS: u64 = 1 << 20;

impl Renderer {
    /// By pixel, as `raster/ice/passes.wgsl` packs them. Nothing is blended, so each is that of the middle of its pixel.
    fn packed_passes(&self, shot: &Shot, options: PictureOptions) -> Result<Vec<[u32; 4]>> {
        let size = shot.camera.size.as_uvec2();
        let targets = Targets::new(&self.gpu, tile_size(size, TILE_PIXELS, self.gpu.largest_texture()));
        let target = texture(&self.gpu, targets.size, LINEAR, 1);
        let mut packed = vec![[0; 4]; size.element_product() as usize];
        for corner in tile_corners(size, targets.size) {
            self.draw_passes(
                shot,
                &targets,
                Sample { corner: Some(corner), ..Sample::whole(0, options.sample_count(shot)) },
                &target,
            );
            read_back(&self.gpu, &target, &mut packed, size, corner)?;
        }
        Ok(packed)
    }

    /// Each channel's name and values, for a picture of these instants. `timings` are by object.
    pub fn passes(
        &self,
        instants: &[Shot],
        timings: &[Timing],
        options: PictureOptions,
        progress: &Progress,
    ) -> Result<Vec<(&'static str, Vec<f32>)>> {
        let shot = &instants[instants.len() / 2];
        let frost = self.moving_picture(
            instants,
            PictureOptions { transparent: true, is_frost_only: true, ..options },
            progress,
        )?;
        let names = [
            "depth.Z",
            "normal.X",
            "normal.Y",
            "normal.Z",
            "object.id",
            "frost.R",
            "frost.G",
            "frost.B",
            "frost.A",
            "frost.birth",
        ];
        let mut channels = names.map(|name| (name, Vec::with_capacity(frost.pixels.len())));
        for (pixel, [depth, object, normal, birth]) in self.packed_passes(shot, options)?.into_iter().enumerate() {
            let [red, green, blue, alpha] = frost.light_at(pixel);
            let (mut metres, mut way, mut arrival) = (BACKDROP_DEPTH, Vec3::ZERO, 1.0);
            if let Some(timing) = (object as usize).checked_sub(1).and_then(|object| timings.get(object)) {
                (metres, way) =
                    (f32::from_bits(depth) * shot.to_metres.scale as f32, shot.camera.axes * unpack_direction(normal));
                if alpha > 0.0 && f32::from_bits(birth) < 1.0 {
                    arrival = timing.growth.in_scene(f32::from_bits(birth));
                }
            }
            let values = [metres, way.x, way.y, way.z, object as f32 - 1.0, red, green, blue, alpha, arrival];
            channels.iter_mut().zip(values).for_each(|((_, channel), value)| channel.push(value));
        }
        Ok(channels.into())
    }
}
