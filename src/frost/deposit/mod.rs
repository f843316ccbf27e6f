//! What the weather lays on a model besides ferns: hoar, rime, icicles, glaze and drops.
//!
//! It reads the mesh and the ferns, and changes neither. Like `grow/`, it is a file format: what a released recipe gives must
//! never change. It is a pure function of those, on every machine and with any number of threads.

mod drops;
mod glaze;
mod grains;
mod icicles;
mod layer;
mod piece;
mod run_off;
mod supply;
mod thinning;
mod tufts;
mod weather;

use crate::base::fingerprint::Fingerprint;
use crate::frost::Frost;
use crate::mesh::exposure::Exposure;
use crate::{Progress, Result};
pub(crate) use drops::DROP_HEIGHT;
use glam::Vec3;
pub(crate) use layer::{LAYER_MELTING, Layer};
pub(crate) use piece::{Life, NEVER, Piece, Shape};
use std::sync::Arc;
use tufts::{HOAR, RIME, Tufts};
pub(crate) use weather::TIMED_RIPENING;
use weather::Weather;

#[derive(Debug)]
pub(crate) struct Deposits {
    /// Finished, and at rest. Each comes after the one that it grows from.
    pub pieces: Vec<Piece>,
    pub exposure: Arc<Exposure>,
    /// By probe.
    pub layers: Vec<Layer>,
    /// The length of a well-fed crystal, in local units.
    pub crystal: f32,
}

impl Deposits {
    /// `frost` has its ferns. The forms share its `segments` evenly.
    pub(super) fn grow(frost: &Frost, progress: &Progress) -> Result<Self> {
        let weather = Weather::new(frost, progress)?;
        let settings = weather.settings;
        let amounts = [settings.hoar_amount, settings.rime_amount, settings.icicle_amount, settings.drop_amount];
        let budget = settings.segments as f32 / amounts.iter().filter(|&&amount| amount > 0.0).count().max(1) as f32;
        let hoar = weather.hoar_supply();
        let mut pieces = Vec::new();
        let mut layers = vec![Layer::BARE; hoar.fed.len()];
        for ((layer, allowance), &exposure) in layers.iter_mut().zip(&weather.allowances).zip(&hoar.exposures) {
            (layer.life, layer.exposure) = (allowance.life, exposure);
        }
        if settings.hoar_amount > 0.0 {
            Tufts { weather: &weather, habit: &HOAR, fed: &hoar.fed }.grow(budget, &mut pieces, &mut layers);
            weather.share_with_ferns(&hoar.fed, &mut layers);
        }
        if settings.rime_amount > 0.0 {
            let rime = weather.rime_supply();
            Tufts { weather: &weather, habit: &RIME, fed: &rime.fed }.grow(budget, &mut pieces, &mut layers);
            if settings.rime_amount > settings.hoar_amount {
                layers.iter_mut().zip(rime.exposures).for_each(|(layer, exposure)| layer.exposure = exposure);
            }
        }
        if settings.icicle_amount > 0.0 {
            weather.hang_icicles(budget, &mut pieces, &mut layers);
        }
        if settings.glaze_mm > 0.0 {
            weather.lay_glaze(&mut pieces, &mut layers);
        }
        if settings.drop_amount > 0.0 {
            weather.condense(budget, &hoar.fed, &mut pieces, &mut layers);
        }
        progress.check()?;
        Ok(Self { pieces, layers, crystal: weather.crystal, exposure: weather.exposure })
    }

    pub fn is_empty(&self) -> bool {
        self.pieces.is_empty() && self.layers.iter().all(|layer| layer.grains + layer.glaze + layer.mist == 0.0)
    }

    /// The layer at a point of the surface at rest, as a moment has it.
    pub fn layer_at(&self, point: Vec3, normal: Vec3, playhead: f32, melt: f32) -> Layer {
        let mut sum = Layer { life: Life { birth: 0.0, ripe: 0.0, gone: NEVER, death: 0.0 }, ..Layer::BARE };
        self.exposure.lattice.blend(point, normal, |probe, weight| {
            let layer = self.layers[probe].at(playhead, melt);
            sum.grains += weight * layer.grains;
            sum.crystals += weight * layer.crystals;
            sum.glaze += weight * layer.glaze;
            sum.mist += weight * layer.mist;
            sum.exposure += weight * layer.exposure;
            sum.yielding += weight * layer.yielding;
            sum.life.birth += weight * layer.life.birth;
            sum.life.ripe += weight * layer.life.ripe;
            sum.life.death += weight * layer.life.death;
        });
        sum
    }

    /// Adds the layers, and the pieces that are born by a moment.
    pub(super) fn add_to(&self, hash: &mut Fingerprint, playhead: f32) {
        let mut add = |a: f32, b: f32| hash.add((u64::from(a.to_bits()) << 32) | u64::from(b.to_bits()));
        for piece in self.pieces.iter().filter(|piece| piece.life.birth < playhead) {
            let [start, end] = piece.ends;
            for axis in 0..3 {
                add(start[axis], end[axis]);
            }
            add(piece.widths[0], piece.life.birth);
        }
        for layer in &self.layers {
            add(layer.grains, layer.glaze + layer.mist);
        }
    }
}

impl Frost {
    /// All of its deposits, finished and at rest.
    pub(crate) fn laid_down(&self) -> Option<&Arc<Deposits>> {
        self.deposits.as_ref()
    }

    /// How far it has grown, from 0 to 1.
    pub(crate) fn playhead(&self) -> f32 {
        self.playhead
    }

    /// The pieces that are there at its moment, as large as they are then and in its pose, each with its place among them all.
    pub(crate) fn pieces(&self) -> impl Iterator<Item = (usize, Piece)> + Clone + '_ {
        let all = self.deposits.iter().flat_map(|deposits| deposits.pieces.iter().enumerate());
        all.filter(|(_, piece)| piece.life.is_there(self.playhead, self.melt())).map(|(index, piece)| {
            let piece = piece.at(self.playhead);
            (index, self.riding.as_ref().map_or(piece, |riding| piece.posed(&riding.pose)))
        })
    }
}
