//! `frostwork render`.

use super::args::Render;
use super::console::{tell, with_bar};
use super::demo;
use super::summary::print_summary;
use crate::base::files::Inputs;
use crate::film::Order;
use crate::pipeline::FrameRenderer;
use crate::render::Gpu;
use crate::scene::project::Project;
use crate::{Error, Result};

pub(super) fn run(options: &Render) -> Result<()> {
    let recipe = &options.recipe;
    recipe.start_threads()?;
    let mut project = if recipe.other_file().is_some() { recipe.project() } else { recipe.frost_project() }?;
    options.apply(&mut project.scene.output)?;
    let moment = recipe.moment(&mut project, |project| project.scene.for_picture(project.playhead))?;
    let order = Order {
        frames: options.frames()?,
        ..Order::new(options.output.clone(), &project.scene, moment, options.supersample()?)
    };
    if recipe.frame()?.is_some() && !order.is_still() {
        return Err(Error::invalid("--frame is for one picture; for part of a clip, use --frames"));
    }
    order.check(&project.scene, &Inputs::default())?;
    if order.is_still() && recipe.frame()?.is_none() {
        name_frame(&project);
    }
    let player = demo::player(options, &mut project.scene)?;
    let is_demo = player.is_some();
    if is_demo && !order.is_still() {
        return Err(Error::invalid("a demo is drawn as one picture; name a .png"));
    }
    let gpu = Gpu::headless()?;
    let mut pipeline = recipe.load(project)?;
    with_bar(|progress| match player {
        Some(player) => demo::save(gpu, player, &mut pipeline, &order, options.json, progress),
        None => FrameRenderer::new(gpu).save(&mut pipeline, &order, progress),
    })?;
    if is_demo && !options.json {
        return Ok(());
    }
    let frosts = with_bar(|progress| pipeline.frosts_at(&order.moment, progress))?;
    print_summary(&frosts, &pipeline, options.json)
}

/// Says which frame a picture is of, where the project has chosen it.
fn name_frame(Project { scene, playhead, .. }: &Project) {
    let which = match playhead {
        Some(playhead) => format!("{}, where the project was saved", scene.output.frame_at(*playhead).round()),
        None if !scene.has_keys() => return,
        None => format!("{}, which has the most frost", scene.fullest_frame()),
    };
    tell("note", &format!("this is frame {which}; --frame chooses another"));
}
