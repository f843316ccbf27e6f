//! `frostwork navmesh`.

use super::args::Navigation;
use super::console::{print, tell, warn, with_bar};
use crate::base::files;
use crate::base::params::Kind;
use crate::base::text::counted;
use crate::lab::navmesh::{Agent, NavMesh, Polygons, Simplification, Up};
use crate::mesh::Source;
use crate::{Error, Mesh, Result};
use glam::DVec3;
use serde_json::json;

/// A level that is taller than this many agents is more likely in centimetres.
const TALLEST: f64 = 100.0;
/// An agent that is taller than this many of its radii more likely has them in two units.
const THINNEST: f64 = 55.0;

pub(super) fn run(options: &Navigation) -> Result<()> {
    let size = |flag: &str, text: &str| Kind::Number(0.0, 1e9).parse(flag, text);
    let agent = Agent {
        radius: size("--radius", &options.radius)?,
        height: size("--height", &options.height)?,
        climb: size("--climb", &options.climb)?,
        slope: Kind::Number(0.0, 89.9).parse("--slope", &options.slope)?,
        ..Agent::default()
    };
    let up = options.up.parse()?;
    let how = Simplification {
        error: options.error.as_ref().map(|error| size("--error", error)).transpose()?,
        keep: options.keep.iter().map(|text| place(text)).collect::<Result<_>>()?,
    };
    files::check_extension(&options.output, Polygons::EXTENSIONS)?;
    files::check_writable(&options.output)?;
    let level = with_bar(|progress| Source::named(&options.level).load(progress))?;
    warn(&level.info().warnings);
    level.inputs().check_output(&options.output)?;
    if let Some(doubt) = doubt(&level, &agent, up) {
        tell("warning", &doubt);
    }
    let navmesh = with_bar(|progress| NavMesh::from_level(&level, &agent, up, progress))
        .map_err(|error| error.in_file(&options.level))?;
    if navmesh.island_count() == 0 {
        let size = level.info().bounds.size();
        let cause = format!(
            "there is nowhere for this agent to stand. The level measures {:.2} by {:.2} by {:.2}; check --up, \
             that --radius and --height are in its units, and that its floors face up",
            size.x, size.y, size.z
        );
        return Err(Error::invalid(cause).in_file(&options.level));
    }
    let ground = if options.triangles { navmesh.exact_polygons(&how.keep) } else { navmesh.polygons(&how) };
    let ground = ground.map_err(|error| error.in_file(&options.level))?;
    ground.save(&options.output)?;
    let (polygons, areas) = (ground.polygons.len(), ground.island_areas());
    let area: f64 = areas.iter().sum();
    if options.json {
        return print(&json!({"polygons": polygons, "islands": areas.len(), "area": area}).to_string());
    }
    let [polygons, islands] =
        [counted(polygons, if options.triangles { "triangle" } else { "polygon" }), counted(areas.len(), "island")];
    let whole: f64 = navmesh.triangles().map(|[a, b, c]| up.upright((b - a).cross(c - a)).y.abs() / 2.0).sum();
    let mut summary =
        format!("{polygons} in {islands}, with an area of {area:.2}: {:.0}% of all the ground", 100.0 * area / whole);
    if areas.len() > 1 {
        summary += &format!(". The largest has {:.0}% of that", 100.0 * areas[0] / area);
    }
    print(&summary)
}

fn place(text: &str) -> Result<DVec3> {
    let parts = text.trim_matches(['[', ']', '(', ')']).split(',');
    let numbers: Vec<f64> =
        parts.map(|part| Kind::Number(-1e12, 1e12).parse("--keep", part.trim())).collect::<Result<_>>()?;
    let wrong = |_| Error::invalid(format!("--keep takes three numbers, as in 4,0,-2.5, and not `{text}`"));
    <[f64; 3]>::try_from(numbers).map(DVec3::from).map_err(wrong)
}

/// What the shapes of the agent and the level suggest is wrong with the flags.
fn doubt(level: &Mesh, agent: &Agent, up: Up) -> Option<String> {
    if agent.radius > 0.0 && agent.height > THINNEST * agent.radius {
        let radii = agent.height / agent.radius;
        return Some(format!("--height is {radii:.0} times --radius; check that they are in one unit"));
    }
    if agent.climb > agent.height {
        return Some("--climb is over --height, and counts as 95% of it; check that they are in one unit".into());
    }
    if agent.slope > 0.0 && agent.slope < std::f64::consts::FRAC_PI_2 {
        return Some(format!("--slope is in degrees; {} radians are {:.0}", agent.slope, agent.slope.to_degrees()));
    }
    let size = up.upright(level.info().bounds.size()).abs();
    if size.y > 2.0 * size.z && size.y > 0.5 * size.x {
        return Some(format!("the level is {:.1} tall and only {:.1} deep; check --up", size.y, size.z));
    }
    let agents = size.y / agent.height;
    (agents > TALLEST)
        .then(|| format!("the level is {agents:.0} times as tall as the agent; check that they are in one unit"))
}
