//! The command line. Results go to stdout, and progress and warnings to stderr.

mod add_on;
mod args;
mod bake;
mod check;
mod console;
mod demo;
mod frame_time;
mod grow;
mod info;
#[cfg(unix)]
mod interrupt;
mod navmesh;
mod place;
mod query;
mod recipe;
mod render;
mod settings;
mod summary;

use crate::Result;
use crate::base::system::GUARDED_THREAD;
use crate::scene::gallery::EXAMPLES;
use args::{Cli, Command, Log};
use clap::Parser;
use std::process::ExitCode;

/// Runs the `frostwork` program with the arguments of this process.
pub fn run_program() -> ExitCode {
    #[cfg(unix)]
    interrupt::leave_no_drafts();
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if std::thread::current().name() != Some(GUARDED_THREAD) {
            report(panic);
        }
    }));
    match dispatch(Cli::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            console::tell("error", &error.to_string());
            ExitCode::FAILURE
        }
    }
}

fn dispatch(cli: Cli) -> Result<()> {
    if cli.log == Log::Json {
        console::log_as_json();
    }
    match cli.command {
        None => {
            cli.recipe.start_threads()?;
            let demo = cli.demo.part()?;
            let mut project =
                if cli.recipe.is_blank() && demo.is_none() { EXAMPLES[0].project()? } else { cli.recipe.project()? };
            let at_frame = cli.recipe.frame()?.map(|frame| project.scene.output.share_at(frame.into()));
            project.playhead = at_frame.or(cli.recipe.progress()?).or(project.playhead);
            crate::app::run(project, cli.recipe.file, demo)
        }
        Some(Command::AddOn { output }) => add_on::run(&output),
        Some(Command::Bake(options)) => bake::run(&options),
        Some(Command::FrameTime(recipe)) => frame_time::run(&recipe),
        Some(Command::Info { mesh, json }) => info::mesh(&mesh, json),
        Some(Command::Grow { recipe, output, lock, split, json }) => {
            grow::run(&recipe, output.as_deref(), [lock, split], json)
        }
        Some(Command::Render(options)) => render::run(&options),
        Some(Command::Place { room, output, seed, iterations, .. }) => {
            place::run(&room, output.as_deref(), &seed, iterations.as_deref())
        }
        Some(Command::Navmesh(options)) => navmesh::run(&options),
        Some(Command::Query { file, check: true, tolerance, json }) => check::run(&file, tolerance.as_deref(), json),
        Some(Command::Query { file, check: false, .. }) => query::run(&file),
        Some(Command::Settings { preset, json, markdown }) => settings::run(preset.as_deref(), json, markdown),
    }
}
