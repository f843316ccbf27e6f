//! A thick glaze, as of freezing rain: a shell of clear ice over all that the rain can reach.

use super::layer::Layer;
use super::piece::{Piece, Shape};
use super::weather::{Spot, Stream, Weather};
use glam::FloatExt;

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
/// As a share of the model's longest side.
const THICKEST: f32 = 0.05;

impl Weather<'_> {
    pub fn lay_glaze(&self, pieces: &mut Vec<Piece>, layers: &mut [Layer]) {
        let thickness = (self.settings.glaze_mm * self.mm).min(THICKEST * self.surface.bounds().size().max_element());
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
