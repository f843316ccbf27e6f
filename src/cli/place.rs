//! `frostwork place`.

use super::console::{print, warn, with_bar};
use crate::Result;
use crate::base::params::Kind;
use crate::lab::placement::{Layout, Options, Room};
use crate::scene::{Scene, Source};
use std::path::Path;

pub(super) fn run(path: &Path, output: Option<&Path>, seed: &str, iterations: Option<&str>) -> Result<()> {
    let options = Options {
        seed: Kind::Count(0.0, u32::MAX.into()).parse("--seed", seed)? as u64,
        iterations: iterations
            .map(|text| Kind::Count(1.0, 100_000.0).parse("--iterations", text))
            .transpose()?
            .map(|count| count as usize),
        ..Options::default()
    };
    let input = Scene { source: Source::File(path.into()), ..Scene::default() };
    output.iter().try_for_each(|output| super::grow::check_output(output, Layout::EXTENSIONS, &input))?;
    let room = Room::load(path)?;
    warn(room.warnings());
    let layout = with_bar(|progress| room.place_with(&options, progress)).map_err(|error| error.in_file(path))?;
    warn(
        &layout.unplaced.iter().map(|left| format!("`{}` is not placed: {}", left.id, left.reason)).collect::<Vec<_>>(),
    );
    output.iter().try_for_each(|output| layout.save(&room, output))?;
    print(&layout.to_json())
}
