//! `frostwork place`.

use super::console::{print, warn, with_bar};
use crate::Result;
use crate::base::params::Kind;
use crate::lab::placement::{Layout, Options, Room};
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
    let room = Room::load(path)?;
    if let Some(output) = output {
        Layout::check_output(&room, output)?;
    }
    warn(room.warnings());
    let layout = with_bar(|progress| room.place(&options, progress)).map_err(|error| error.in_file(path))?;
    warn(
        &layout.unplaced.iter().map(|left| format!("`{}` is not placed: {}", left.id, left.reason)).collect::<Vec<_>>(),
    );
    if let Some(output) = output {
        layout.save(&room, output)?;
    }
    print(&layout.to_json())
}
