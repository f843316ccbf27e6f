//! `frostwork navmesh`.

use super::args::Navigation;
use super::console::{print, with_bar};
use crate::base::files;
use crate::base::params::Kind;
use crate::base::text::counted;
use crate::lab::navmesh::{Agent, NavMesh, Voxels};
use crate::mesh::Source;
use crate::{Error, Result};
use serde_json::json;

pub(super) fn run(options: &Navigation) -> Result<()> {
    let size = |flag: &str, text: &str| Kind::Number(0.0, 1e9).parse(flag, text);
    let agent = Agent {
        radius: size("--radius", &options.radius)?,
        height: size("--height", &options.height)?,
        climb: size("--climb", &options.climb)?,
        slope: Kind::Number(0.0, 89.9).parse("--slope", &options.slope)?,
    };
    let up = options.up.parse()?;
    files::check_extension(&options.output, NavMesh::EXTENSIONS)?;
    files::check_writable(&options.output)?;
    let level = with_bar(|progress| Source::named(&options.level).load(progress))?;
    level.inputs().check_output(&options.output)?;
    let navmesh = with_bar(|progress| NavMesh::from_level_with(&level, &agent, Voxels::default(), up, progress))
        .map_err(|error| error.in_file(&options.level))?;
    if navmesh.island_count() == 0 {
        let size = level.info().bounds.size();
        let cause = format!(
            "there is nowhere for this agent to stand. The level measures {:.2} by {:.2} by {:.2}; check --up, and \
             that --radius and --height are in its units",
            size.x, size.y, size.z
        );
        return Err(Error::invalid(cause).in_file(&options.level));
    }
    navmesh.save(&options.output)?;
    let (polygons, areas) = (navmesh.triangles().len(), navmesh.island_areas());
    let area: f64 = areas.iter().sum();
    if options.json {
        return print(&json!({"polygons": polygons, "islands": areas.len(), "area": area}).to_string());
    }
    let [polygons, islands] = [counted(polygons, "triangle"), counted(areas.len(), "island")];
    print(&format!(
        "{polygons} in {islands}, with an area of {area:.2}; the largest has {:.0}%",
        100.0 * areas[0] / area
    ))
}
