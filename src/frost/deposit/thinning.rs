//! Less of each form than has grown, as keys of the amounts ask for. Nothing grows again, so nothing jumps from frame to frame.

use super::{Deposits, Shape};
use crate::frost::{Amounts, Frost};
use std::sync::Arc;

/// `parts` are each a share, and the amount that it is a share of.
fn mean_share(parts: [(f32, f32); 2]) -> f32 {
    let [(first, first_amount), (second, second_amount)] = parts;
    if first_amount + second_amount == 0.0 {
        return 1.0;
    }
    (first * first_amount + second * second_amount) / (first_amount + second_amount)
}

impl Deposits {
    /// Each tuft, icicle and drop shrinks toward the place that it stands on. They grew with the amounts `grown`.
    pub fn thinned(&self, grown: Amounts, wanted: Amounts) -> Self {
        let [hoar, rime, icicles, drops, glaze] =
            std::array::from_fn(|form| if grown[form] > 0.0 { (wanted[form] / grown[form]).min(1.0) } else { 0.0 });
        let [hoar_amount, rime_amount, icicle_amount, _, glaze_mm] = grown;
        let clear = mean_share([(icicles, icicle_amount), (glaze, glaze_mm)]);
        let white = mean_share([(hoar, hoar_amount), (rime, rime_amount)]);

        let mut pieces = Vec::with_capacity(self.pieces.len());
        let mut roots = Vec::with_capacity(self.pieces.len());
        for (index, mut piece) in self.pieces.iter().copied().enumerate() {
            let root = if piece.parent == 0 { piece.ends[0] } else { roots[index - usize::from(piece.parent)] };
            roots.push(root);
            let share = match piece.shape {
                Shape::Column => hoar,
                Shape::Barb => rime,
                Shape::Ring => icicles,
                Shape::Drop | Shape::FrozenDrop => drops,
                Shape::Glaze => clear,
            };
            piece.ends = piece.ends.map(|end| root + (end - root) * share);
            piece.widths =
                piece.widths.map(|width| width * if piece.shape.is_crystal() { share.sqrt() } else { share });
            // All that grows from one root goes together, so the others keep their parents.
            pieces.extend((share > 0.0).then_some(piece));
        }

        let mut layers = self.layers.clone();
        for layer in &mut layers {
            layer.grains *= white;
            layer.crystals *= white * white;
            layer.glaze *= clear;
            layer.mist *= drops;
        }
        Self { pieces, layers, exposure: Arc::clone(&self.exposure), crystal: self.crystal }
    }
}

impl Frost {
    /// Its deposits at these amounts, which are no more than it grew with.
    pub(crate) fn deposits_at(&self, amounts: Amounts) -> Option<Arc<Deposits>> {
        let (deposits, grown) = (self.deposits.as_ref()?, self.settings.amounts());
        Some(if amounts == grown { Arc::clone(deposits) } else { deposits.thinned(grown, amounts).into() })
    }

    pub(crate) fn thinned(self, amounts: Amounts) -> Self {
        Self { deposits: self.deposits_at(amounts), ..self }
    }
}
