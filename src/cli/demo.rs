//! A demo as a picture, for `frostwork render`.

use super::args::Render;
use crate::app::{Annotations, PICTURE_POINTS};
use crate::base::params::Table;
use crate::film::Order;
use crate::lab::demos::{Inputs, Player, Pointer};
use crate::lab::placement::Room;
use crate::lab::query;
use crate::mesh::Source;
use crate::pipeline::Pipeline;
use crate::render::{Gpu, ModelData, Renderer, Shot};
use crate::scene::Scene;
use crate::scene::camera::View;
use crate::scene::look::Style;
use crate::{Error, Progress, Result};
use glam::Vec2;

/// In interface points: how far the scene moves to the right, to be clear of the card.
const CARD_ROOM: f32 = 150.0;

/// The demo that was asked for, or the one for a room or the first line of a query file, whose mesh then becomes the scene's.
pub(super) fn player(options: &Render, scene: &mut Scene) -> Result<Option<Player>> {
    let named = options.demo.part()?;
    let Some(path) = options.recipe.other_file() else { return Ok(named.map(Player::new)) };
    if !query::is_queries(path) {
        return Ok(Some(Player::furnishing(Room::load(path)?)));
    }
    let case = query::load(path)?
        .into_iter()
        .next()
        .ok_or_else(|| Error::invalid("there are no queries in it").in_file(path))?;
    let query = case.query.map_err(|cause| Error::at_line(case.line, cause.to_string()).in_file(path))?;
    scene.source = query.mesh().map(Source::named).unwrap_or_default();
    let mut player = Player::showing(&query)?;
    if let Ok(Some(expected)) = &case.expected {
        player.compare(&query, expected, &query::Answerer::default().check(&query, expected)?.mismatches);
    }
    Ok(Some(player))
}

/// Frost is grown only if the demo needs it, or it `is_wanted` anyway.
pub(super) fn save(
    gpu: Gpu,
    mut player: Player,
    pipeline: &mut Pipeline,
    order: &Order,
    is_wanted: bool,
    progress: &Progress,
) -> Result<()> {
    order.check(&pipeline.scene, &pipeline.inputs())?;
    let frost = (player.needs_frost() || is_wanted)
        .then(|| pipeline.grown(progress))
        .transpose()?
        .map(|mut grown| grown.frosts.swap_remove(0));
    let (scene, mesh) = (&pipeline.scene, &pipeline.meshes()[0]);
    let mut renderer = Renderer::new(gpu);
    match &frost {
        Some(frost) => progress.warn_of_all(&renderer.show_all(std::slice::from_ref(frost), Style::Lines)),
        None => renderer.set_objects(&[(mesh, None)], ModelData::new),
    }
    let inputs = Inputs { mesh, path: scene.source.path(), frost: frost.as_ref(), up: scene.view.up };
    let (stage, subject) = player.stage(inputs);
    // View settings that the user gave replace the demo's own.
    for param in View::PARAMS.iter().filter(|param| (param.get)(&scene.view) != (param.get)(&View::default())) {
        (param.set)(&mut player.view, (param.get)(&scene.view));
    }
    let size = order.size.as_vec2();
    let scale = size.min_element() / PICTURE_POINTS;
    let camera = player.view.camera(subject, size);
    player.view.pan(&camera, Vec2::X * (CARD_ROOM * scale).min((size.x - size.y).max(0.0) / 2.0));
    let mut canvas = player.frame(inputs, size, Pointer { scale, ..Pointer::default() }, None);
    let mut picture = renderer.picture(&Shot::of_demo(&mut canvas, stage, scale), order.options, progress)?;
    renderer.annotate(&mut picture, &Annotations::of_demo(&mut canvas), player.part)?;
    picture.save(&order.path)
}
