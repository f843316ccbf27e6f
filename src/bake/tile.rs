//! A pane whose frost repeats without a seam.

use crate::mesh::Source;
use crate::scene::Scene;
use crate::{Advance, Error, Frost, Mesh, Model, Progress, Result, Settings, Start};

/// The pane's frost, grown so that it repeats.
pub(crate) fn grow_tile(scene: &Scene, progress: &Progress) -> Result<Frost> {
    if scene.source != Source::Embedded(Model::Pane) {
        return Err(Error::invalid("only the embedded `pane` can be baked tileable"));
    }
    if !scene.growth.ferns {
        return Err(Error::invalid("only ferns can be baked tileable; choose a preset that has them"));
    }
    if scene.growth.has_deposits() {
        progress.note("a tile has no rims or shelter, so it has the ferns alone");
    }
    // A start or a front would show where the sheet ends.
    let endless = Settings { start: Start::Scattered, advance: Advance::Free, ..scene.growth.clone() };
    Frost::grow_with(&Mesh::tile(), &endless, progress)
}
