//! `frostwork render`.

use super::args::Render;
use super::console::{warn, with_bar};
use super::grown::Grown;
use crate::app::ui::annotate::PICTURE_POINTS;
use crate::base::params::Table;
use crate::film::Order;
use crate::lab::demos::{Inputs, Player, Pointer};
use crate::lab::query;
use crate::mesh::Source;
use crate::render::{Gpu, ModelData, Picture, Renderer, Shot};
use crate::scene::Scene;
use crate::scene::camera::View;
use crate::scene::look::Style;
use crate::{Error, Frost, Mesh, Progress, Result};
use glam::Vec2;
use std::sync::Arc;

pub(super) fn run(options: &Render) -> Result<()> {
    options.recipe.start_threads()?;
    let recipe = &options.recipe;
    let mut project = if recipe.other_file().is_some() { recipe.project() } else { recipe.frost_project() }?;
    options.apply(&mut project.scene.output)?;
    let order = Order {
        end: recipe.progress()?.unwrap_or(1.0),
        frames: options.frames()?,
        ..Order::new(options.output.clone(), &project.scene, recipe.moment(&project.scene)?, options.supersample()?)
    };
    if recipe.frame()?.is_some() && !order.is_still() {
        return Err(Error::invalid("--frame is for one picture; for part of a clip, use --frames"));
    }
    order.check(&project.scene, &Default::default())?;
    let mut player = player(options, &mut project.scene)?;
    if player.is_some() && !order.is_still() {
        return Err(Error::invalid("a demo is drawn as one picture; name a .png"));
    }
    let mut renderer = Renderer::new(Gpu::headless()?);
    let is_demo = player.is_some();
    if is_demo {
        project.scene.look.style = Style::Lines;
    }
    with_bar(|progress| renderer.light(&project.scene.look, progress))?;
    if let Some(player) = player.take_if(|player| !player.needs_frost() && !options.json) {
        let mesh = with_bar(|progress| project.scene.source.load(progress))?;
        order.check(&project.scene, &project.scene.inputs(&mesh))?;
        renderer.set_model(&ModelData::new(&mesh));
        return with_bar(|progress| {
            draw_demo(&renderer, player, &project.scene, &mesh, None, &order, progress)?.save(&order.path)
        });
    }
    let grown = Grown::new(recipe, &project, |mesh| order.check(&project.scene, &project.scene.inputs(mesh)))?;
    let frost = &grown.frost;
    warn(&renderer.show(frost, project.scene.look.style));
    with_bar(|progress| match player {
        Some(player) => draw_demo(
            &renderer,
            player,
            &project.scene,
            frost.mesh(),
            Some(&Arc::new(frost.clone())),
            &order,
            progress,
        )?
        .save(&order.path),
        None => order.fulfil(&mut renderer, &project.scene, frost.mesh(), progress),
    })?;
    if is_demo && !options.json { Ok(()) } else { grown.at(&project.scene, &order.moment)?.print(options.json) }
}

/// The demo that was asked for, or the one for a room or the first line of a query file, whose mesh then becomes the scene's.
fn player(options: &Render, scene: &mut Scene) -> Result<Option<Player>> {
    let named = options.demo.part()?;
    let Some(path) = options.recipe.other_file() else { return Ok(named.map(Player::new)) };
    if !query::is_queries(path) {
        return Ok(Some(Player::furnishing(crate::lab::placement::Room::load(path)?)));
    }
    let case = query::load(path)?
        .into_iter()
        .next()
        .ok_or_else(|| Error::invalid("there are no queries in it").in_file(path))?;
    let query = case.query.map_err(|cause| Error::at_line(case.line, cause.to_string()).in_file(path))?;
    scene.source = query.mesh().map(Source::named).unwrap_or_default();
    let mut player = Player::showing(&query)?;
    if let Ok(Some(expected)) = &case.expected {
        player.compare(&query, expected, &query::Answerer::default().check(&query, expected)?);
    }
    Ok(Some(player))
}

fn draw_demo(
    renderer: &Renderer,
    mut player: Player,
    scene: &Scene,
    mesh: &Mesh,
    frost: Option<&Arc<Frost>>,
    order: &Order,
    progress: &Progress,
) -> Result<Picture> {
    let inputs = Inputs { mesh, path: scene.source.path(), frost, up: scene.view.up };
    let (stage, subject) = player.stage(inputs);
    // View settings that the user gave replace the demo's own.
    for param in View::PARAMS.iter().filter(|param| (param.get)(&scene.view) != (param.get)(&View::default())) {
        (param.set)(&mut player.view, (param.get)(&scene.view));
    }
    let size = order.size.as_vec2();
    let scale = size.min_element() / PICTURE_POINTS;
    let camera = player.view.camera(subject, size);
    // Clear of the card at the left.
    player.view.pan(&camera, Vec2::X * (150.0 * scale).min((size.x - size.y).max(0.0) / 2.0));
    let mut canvas = player.frame(inputs, size, Pointer { scale, ..Pointer::default() }, None);
    let mut picture = renderer.picture(&Shot::of_demo(&mut canvas, stage, scale), order.options, progress)?;
    renderer.annotate(&mut picture, &canvas, player.part)?;
    Ok(picture)
}
