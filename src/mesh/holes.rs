//! Where a material's alpha cuts the surface away, as around a leaf on a card. Saved frost depends on it.

use super::Surface;
use super::host::{Alpha, Map, Material, Slot};
use crate::geometry::Ray;
use crate::spatial::MeshHit;
use glam::{Vec2, Vec3};
use image::{GrayImage, Luma};

/// The most texels that are kept along a side of a picture.
const LONGEST_SIDE: u32 = 512;
/// What is blended counts as cut away under this alpha.
const BLENDED_CUTOFF: f32 = 0.05;
/// A ray goes through at most this many holes, and starts again this far past each.
const MOST_HOLES: usize = 16;
const PAST: f32 = 1e-5;

/// Of one material.
pub(super) struct Stencil {
    cutoff: f32,
    alphas: Vec<(Map, GrayImage)>,
}

impl Stencil {
    /// `None` if it has no holes. A picture that cannot be read makes none, and is named when it is drawn.
    fn of(material: &Material) -> Option<Self> {
        let cutoff = match material.alpha {
            Alpha::Opaque => return None,
            Alpha::Mask(cutoff) => cutoff / material.opacity,
            Alpha::Blend => BLENDED_CUTOFF,
        };
        let mut alphas = Vec::new();
        for slot in [Slot::Colour, Slot::Opacity] {
            let Some(map) = &material.maps[slot as usize] else { continue };
            // Texels are picked and not averaged, so that the result rests on no library's filter.
            let Ok(picture) = map.image.decode(u32::MAX) else { continue };
            let (width, height) = (picture.width().min(LONGEST_SIDE), picture.height().min(LONGEST_SIDE));
            let alpha = |x: u32, y: u32| {
                let middle = |at: u32, kept: u32, all: u32| {
                    ((2 * u64::from(at) + 1) * u64::from(all) / u64::from(2 * kept)) as u32
                };
                let [red, .., alpha] =
                    picture[(middle(x, width, picture.width()), middle(y, height, picture.height()))].0;
                Luma([if slot == Slot::Opacity && alpha == u8::MAX { red } else { alpha }])
            };
            alphas.push((map.clone(), GrayImage::from_fn(width, height, alpha)));
        }
        (!alphas.is_empty()).then_some(Self { cutoff, alphas })
    }
}

impl Surface {
    /// Of a triangle's corners in a map, with V running downward.
    pub fn map_uvs(&self, map: &Map, triangle: u32) -> [Vec2; 3] {
        let set = if map.uses_second_uvs { &self.host.second_uvs } else { &self.uvs };
        let uvs = set.get(triangle as usize).copied().filter(|uvs| uvs[0].is_finite()).unwrap_or_default();
        uvs.map(|uv| map.transform.transform_point2(Vec2::new(uv.x, 1.0 - uv.y)))
    }

    /// By material, or empty if none has holes.
    pub(super) fn stencils(&self) -> &[Option<Stencil>] {
        self.stencils.get_or_init(|| {
            let stencils: Vec<Option<Stencil>> = self.host.materials.iter().map(Stencil::of).collect();
            if stencils.iter().any(Option::is_some) { stencils } else { Vec::new() }
        })
    }

    pub fn has_holes(&self) -> bool {
        !self.stencils().is_empty()
    }

    pub fn is_cut_away(&self, triangle: u32, point: Vec3) -> bool {
        let Some(Some(stencil)) = self.stencils().get(self.material_of(triangle)) else { return false };
        let weights = self.weights(triangle, point);
        let mut opacity = 1.0;
        for (map, alphas) in &stencil.alphas {
            let [a, b, c] = self.map_uvs(map, triangle);
            let uv = a * weights.x + b * weights.y + c * weights.z;
            let texel = |axis: usize, count: u32| map.wrap[axis].texel((uv[axis] * count as f32).floor() as i64, count);
            opacity *= f32::from(alphas[(texel(0, alphas.width()), texel(1, alphas.height()))][0]) / f32::from(u8::MAX);
        }
        opacity < stencil.cutoff
    }

    /// The first hit within `most` that is not in a hole.
    pub fn cast_past_holes(&self, ray: &Ray, most: f32) -> Option<MeshHit> {
        let mut gone = 0.0;
        for _ in 0..MOST_HOLES {
            let rest = Ray { origin: ray.origin + ray.direction * gone, ..*ray };
            let mut hit = self.bvh.cast_within(&rest, most - gone)?;
            hit.t += gone;
            if !self.is_cut_away(hit.triangle, ray.origin + ray.direction * hit.t) {
                return Some(hit);
            }
            gone = hit.t + PAST;
        }
        None
    }
}
