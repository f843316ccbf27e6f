//! `frostwork render`.

use super::args::Render;
use super::console::with_bar;
use super::grow::{Grown, check_output};
use crate::Result;
use crate::render::{Gpu, PictureOptions, Renderer, Shot};

pub(super) fn run(options: &Render) -> Result<()> {
    options.recipe.start_threads()?;
    let (scene, playhead, size) = (options.recipe.scene()?, options.recipe.progress()?.unwrap_or(1.0), options.size()?);
    let picture = PictureOptions { supersample: options.supersample()?, transparent: options.transparent };
    check_output(&options.output, &["png"], &scene)?;
    let grown = Grown::new(&scene)?;
    let mut renderer = Renderer::new(Gpu::headless()?);
    let mesh = &grown.frost.mesh;
    renderer.show(mesh, Some(&grown.frost));
    let shot = Shot::new(scene.view.camera(mesh.into(), size.as_vec2()), scene.look, playhead);
    with_bar(|progress| {
        progress.begin("Drawing")?;
        renderer.picture(&shot, picture, progress)?.save_png(&options.output)
    })?;
    grown.until(playhead).print(options.json)
}
