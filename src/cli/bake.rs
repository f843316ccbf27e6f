//! `frostwork bake`.

use super::args::Bake;
use super::console::{tell, warn, with_bar};
use super::grown::Grown;
use crate::Result;
use crate::bake::{Baker, Plan, SIZES, Uvs, check_output, is_one_file};
use crate::base::files::{Inputs, extension};
use crate::base::params::Kind;
use crate::scene::look::Material;

pub(super) fn run(options: &Bake) -> Result<()> {
    let Bake { recipe, output, .. } = options;
    recipe.start_threads()?;
    let project = recipe.frost_project()?;
    let scene = &project.scene;
    let moment = recipe.moment(scene)?;
    let size = SIZES.parse("--size", &options.size)? as usize;
    let uvs = Uvs::ALL[Kind::Choice(Uvs::NAMES).parse("--uv", &options.uv)? as usize];
    check_output(output, &Inputs::default())?;
    if !is_one_file(output) && !output.is_dir() && crate::mesh::EXTENSIONS.contains(&extension(output).as_str()) {
        tell("warning", &format!("{} will be a folder of maps; for one frosted model, name a .glb", output.display()));
    }
    let (mut grown, plan) = if options.tileable {
        let grown = Grown::tile(scene)?;
        check_output(output, &scene.inputs(grown.frost.mesh()))?;
        let plan = Plan::new(grown.frost.mesh(), Uvs::First, false)?;
        (grown, plan)
    } else {
        Grown::after(recipe, &project, |mesh| {
            check_output(output, &scene.inputs(mesh))?;
            let plan =
                Plan::new(mesh, uvs, options.per_material).map_err(|error| error.in_file(scene.source.path()))?;
            tell("note", &plan.reason);
            if moment.look.surface == Material::Auto
                && moment.look.materials(mesh)[0].transmission > 0.0
                && !mesh.surface().host.has_look()
            {
                tell(
                    "note",
                    "the model has no look of its own, so it is written as glass; --set surface=own keeps its material",
                );
            }
            warn(&plan.warnings());
            Ok(plan)
        })?
    };
    grown.frost = scene.frost_to_bake(grown.frost, &moment);
    let warnings = with_bar(|progress| {
        let atlas = plan.carry_out(grown.frost.mesh(), size, progress)?;
        Baker::new(&grown.frost, &moment.look, moment.progress, &atlas, size).save(scene, output, progress)
    })?;
    warn(&warnings);
    grown.print(options.json)
}
