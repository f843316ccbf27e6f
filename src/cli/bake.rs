//! `frostwork bake`.

use super::args::Bake;
use super::console::with_bar;
use super::summary::print_summary;
use crate::Result;
use crate::bake::{Uvs, check_output, parse_size};
use crate::base::files::Inputs;
use crate::base::params::Kind;
use crate::pipeline::BakeOrder;

pub(super) fn run(options: &Bake) -> Result<()> {
    let Bake { recipe, output, .. } = options;
    recipe.start_threads()?;
    let mut project = recipe.frost_project()?;
    let size = parse_size("--size", &options.size)?;
    if project.scene.is_screen() && options.size.trim().parse::<f64>().is_err() {
        (project.scene.output.width, project.scene.output.height) = size.as_uvec2().into();
    }
    let order = BakeOrder {
        moment: recipe.moment(&mut project, |project| project.scene.finished())?,
        size,
        uvs: Uvs::ALL[Kind::Choice(Uvs::NAMES).parse("--uv", &options.uv)? as usize],
        is_per_material: options.per_material,
        is_tileable: options.tileable,
    };
    check_output(output, &Inputs::default())?;
    let mut pipeline = recipe.load(project)?;
    let frosts = with_bar(|progress| pipeline.save_bake(&order, output, progress))?;
    print_summary(&frosts, &pipeline, options.json)
}
