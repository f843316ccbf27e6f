//! Exact paths against polyanya, on the first `paths` query of a file, whose radius must be 0.

use crate::Outcome;
use crate::inputs::Inputs;
use crate::timing::{best, faster};
use frostwork::geometry::planar::Region;
use frostwork::glam::{DVec2, Vec3Swizzles};
use frostwork::navmesh::{Agent, FloorPlan};
use serde::Deserialize;

#[derive(Deserialize)]
struct Part {
    outer: Vec<DVec2>,
    holes: Vec<Vec<DVec2>>,
}

#[derive(Deserialize)]
struct Query {
    floor: Vec<Part>,
    pairs: Vec<[DVec2; 2]>,
}

pub fn run(inputs: &Inputs) -> Outcome {
    let Some(path) = &inputs.paths else {
        println!("| Exact paths | needs `--paths` | | |");
        return Ok(());
    };
    let query: Query = serde_json::from_str(std::fs::read_to_string(path)?.lines().next().unwrap_or_default())?;
    let zones = query.floor.iter().map(|part| Region::new(&part.outer, &part.holes)).collect::<Result<Vec<_>, _>>()?;
    // polyanya takes one outline, so both get the largest part and the pairs within it.
    let zone = zones.into_iter().max_by(|a, b| a.area().total_cmp(&b.area())).ok_or("the floor is empty")?;
    let pairs: Vec<_> = query.pairs.iter().filter(|pair| pair.iter().all(|&end| zone.contains(end))).collect();
    let single = |ring: &[DVec2]| ring.iter().map(|corner| corner.as_vec2()).collect::<Vec<_>>();
    let mut outlines = polyanya::Triangulation::from_outer_edges(&single(zone.outline()));
    outlines.add_obstacles(zone.holes().iter().map(|hole| single(hole)));
    let mut theirs = outlines.as_navmesh();
    while theirs.merge_polygons() {}
    theirs.bake();
    let ours = FloorPlan::new(vec![zone], Agent::new(0.0, 2.0)).navmesh()?;

    let mut lengths = [0.0; 2];
    let us = best(3, || {
        lengths[0] = pairs
            .iter()
            .filter_map(|[from, to]| ours.path(from.extend(0.0).xzy(), to.extend(0.0).xzy()))
            .map(|path| path.length)
            .sum()
    });
    let them = best(2, || {
        lengths[1] = pairs
            .iter()
            .filter_map(|[from, to]| theirs.path(from.as_vec2(), to.as_vec2()))
            .map(|path| f64::from(path.length))
            .sum()
    });
    let work = format!(
        "An exact path, over {} pairs whose lengths agree to {:.2}%",
        pairs.len(),
        100.0 * (lengths[0] / lengths[1] - 1.0).abs()
    );
    faster(&work, us / pairs.len() as f64, "polyanya, merged and baked", them / pairs.len() as f64);
    Ok(())
}
