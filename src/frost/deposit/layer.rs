//! What lies on the surface and is too fine to be kept piece by piece: grains, mist and a film of glaze. `lib/layer.wgsl` has
//! the same rules.

use super::piece::{Life, NEVER};

/// How long before its death it starts to thin.
pub(crate) const LAYER_MELTING: f32 = 0.2;

/// At one probe, when it is finished.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layer {
    /// Optical depths, looking straight down: of the grains with the crystals that were not kept, and of those that were.
    pub grains: f32,
    pub crystals: f32,
    /// From 0 to 1.
    pub glaze: f32,
    pub mist: f32,
    /// `gone` is when a running drop wipes the mist away.
    pub life: Life,
    /// What the chief form is fed by here. It is 1 on open ground.
    pub exposure: f32,
    /// From 0 to 1: how far the ferns give way to hoar, as they do on what is rough.
    pub yielding: f32,
}

impl Layer {
    pub const BARE: Self = Self {
        grains: 0.0,
        crystals: 0.0,
        glaze: 0.0,
        mist: 0.0,
        life: Life { birth: 0.0, ripe: 1.0, gone: NEVER, death: 0.0 },
        exposure: 0.0,
        yielding: 0.0,
    };

    /// As much as there is at a moment.
    pub fn at(mut self, playhead: f32, melt: f32) -> Self {
        let left = ((self.life.death - melt) / self.life.death.clamp(f32::MIN_POSITIVE, LAYER_MELTING)).clamp(0.0, 1.0);
        let share = self.life.grown(playhead) * left;
        self.grains *= share;
        self.crystals *= share * share;
        self.glaze *= share;
        self.mist *= share.sqrt() * f32::from(playhead < self.life.gone);
        self
    }
}
