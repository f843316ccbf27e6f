//! The grains of the layer one by one, for a file that can hold only geometry.

use super::piece::{Life, Piece, Shape};
use crate::base::random::Random;
use crate::frost::{Face, Foothold, Frost};
use glam::FloatExt;

/// As shares of a well-fed crystal: the width of a grain, and the widest that one is made so that fewer cover as much.
const WIDTHS: [f32; 2] = [0.1, 0.45];
/// There is at most one grain for this many `segments`.
const SEGMENTS_A_GRAIN: f32 = 4.0;

impl Frost {
    /// Visits its grains, as its moment has them.
    pub(crate) fn each_grain(&self, mut visit: impl FnMut(Piece, Foothold)) {
        let Some(deposits) = &self.deposits else { return };
        let (surface, spacing) = (self.mesh.surface(), deposits.exposure.spacing());
        let area = deposits.layers.iter().map(|layer| layer.grains.min(2.0) * spacing * spacing).sum::<f32>();
        let affordable = (area * SEGMENTS_A_GRAIN / self.settings.segments as f32).sqrt();
        let width = affordable.clamp(WIDTHS[0] * deposits.crystal, WIDTHS[1] * deposits.crystal);
        let each = (spacing / width.max(affordable)).powi(2);
        for (index, (probe, layer)) in deposits.exposure.probes.iter().zip(&deposits.layers).enumerate() {
            let mut random = Random::new(self.settings.seed.into(), !(index as u64));
            let face = Face::new(probe.triangle, probe.is_front);
            let normal = face.normal(surface);
            for _ in 0..(each * layer.grains.min(2.0) + random.unit()) as usize {
                let start = probe.position + (random.in_cube() * (0.7 * spacing)).reject_from_normalized(normal);
                let size = width * 0.6.lerp(1.3, random.unit());
                let ends = [start, start + (normal + 0.6 * random.direction()).normalize() * size];
                let life = Life {
                    birth: layer.life.birth.lerp(layer.life.ripe, random.unit()),
                    gone: super::NEVER,
                    ..layer.life
                };
                let grain = Piece { shape: Shape::Column, ends, widths: [size; 2], face, normal, parent: 0, life };
                if life.is_there(self.playhead, self.melt()) {
                    let foothold =
                        Foothold { triangle: probe.triangle, weights: surface.weights(probe.triangle, start) };
                    visit(self.riding.as_ref().map_or(grain, |riding| grain.posed(&riding.pose)), foothold);
                }
            }
        }
    }
}
