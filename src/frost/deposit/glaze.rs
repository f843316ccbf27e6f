//! A thick glaze, as of freezing rain: a shell of clear ice over all that the rain can reach.

use super::layer::Layer;
use super::piece::{Piece, Shape};
use super::weather::{Spot, Stream, Weather};
use crate::base::noise::noise;
use crate::frost::{Face, Frost};
use glam::{FloatExt, Vec3};

/// In thicknesses: how far apart the balls of the shell are, and the width of its lumps. Then their height, as a share.
const APART: f32 = 0.45;
const LUMP_WIDTH: f32 = 4.0;
const LUMP_HEIGHT: f32 = 0.3;
/// In spacings of the probes: a shell that is thinner would have gaps, and is left to the layer.
const THINNEST: f32 = 0.9;
/// The share of its thickness that it has with no sky.
const SKYLESS: f32 = 0.65;
/// The share of the rays from a place that must get out, for it to have the whole of its glaze.
const REACHED: f32 = 0.3;
/// A triangle whose middle has less of its glaze than this has no shell.
const LEAST_SHARE: f32 = 0.1;
/// As a share of the model's longest side.
const THICKEST: f32 = 0.05;

impl Weather<'_> {
    pub fn lay_glaze(&self, pieces: &mut Vec<Piece>, layers: &mut [Layer]) {
        let thickness = self.frost.glaze_thickness();
        let kept = self.probe_area() / (APART * thickness * APART * thickness);
        for (index, (probe, allowance)) in self.exposure.probes.iter().zip(&self.allowances).enumerate() {
            let share = (probe.escape / REACHED).min(1.0) * allowance.amount;
            layers[index].glaze = layers[index].glaze.max((share * self.settings.glaze_mm).min(1.0));
            let lump = 1.0 + LUMP_HEIGHT * self.swing(probe.position, LUMP_WIDTH * thickness, Stream::Glaze);
            let radius = thickness * share * lump * SKYLESS.lerp(1.0, probe.sky);
            if radius > THINNEST * self.exposure.spacing() && self.random(Stream::Glaze, index).unit() < kept {
                let Spot { point, face } = probe.into();
                let (ends, widths) = ([point, point + probe.normal * radius], [2.0 * radius; 2]);
                pieces.push(Piece {
                    shape: Shape::Glaze,
                    ends,
                    widths,
                    face,
                    normal: probe.normal,
                    parent: 0,
                    life: allowance.life,
                });
            }
        }
    }
}

impl Frost {
    /// In local units.
    fn glaze_thickness(&self) -> f32 {
        let longest = self.mesh.surface().bounds().size().max_element();
        (self.settings.glaze_mm * self.settings.true_size(&self.mesh).mm).min(THICKEST * longest)
    }

    /// For a file that can hold only geometry: visits each glazed face, with a piece from each of its corners out to the shell.
    pub(crate) fn each_glazed(&self, mut visit: impl FnMut([Piece; 3])) {
        let Some(deposits) = self.deposits.as_ref().filter(|_| self.settings.glaze_mm > 0.0) else { return };
        let surface = self.mesh.surface();
        // One way out for each vertex, so that the shell has no cracks at creases.
        let mut ways = vec![Vec3::ZERO; surface.positions.len()];
        for (corners, normal) in surface.triangles.iter().zip(&surface.normals) {
            for &corner in corners {
                ways[corner as usize] += normal;
            }
        }
        let thickness = self.glaze_thickness() * SKYLESS.midpoint(1.0);
        for face in
            (0..surface.triangles.len() as u32).flat_map(|triangle| [true, false].map(|side| Face::new(triangle, side)))
        {
            let (flat, side) = (face.normal(surface), if face.is_front() { 1.0 } else { -1.0 });
            let middle = surface.corners(face.triangle()).iter().sum::<Vec3>() / 3.0;
            let Layer { glaze, life, .. } = deposits.layer_at(middle, flat, self.playhead, self.melt());
            if glaze < LEAST_SHARE * self.settings.glaze_mm.min(1.0)
                || !deposits.exposure.is_probed(surface, face.triangle(), face.is_front())
            {
                continue;
            }
            visit(surface.triangles[face.triangle() as usize].map(|corner| {
                let (point, normal) =
                    (surface.positions[corner as usize], (ways[corner as usize] * side).normalize_or(flat));
                let lump =
                    1.0 + LUMP_HEIGHT * (2.0 * noise(point / (LUMP_WIDTH * thickness), self.settings.seed) - 1.0);
                let ends = [point, point + normal * (thickness * lump * self.playhead * (1.0 - self.melt()))];
                let piece = Piece { shape: Shape::Glaze, ends, widths: [0.0; 2], face, normal, parent: 0, life };
                self.riding.as_ref().map_or(piece, |riding| piece.posed(&riding.pose))
            }));
        }
    }
}
