//! Walkable ground from a level mesh, with storeys, stairs and ramps.
//!
//! 1. `barriers` finds, from the triangles themselves, the lines that the agent cannot cross.
//! 2. Tile by tile, `field` samples the floors on a grid, and `sheets` splits them into parts that do not overlap.
//! 3. `outline` takes everything within the agent's radius of a barrier out of each sheet, and `patch` triangulates it.
//! 4. `stitch` joins the patches, and `seams` takes out the corners that the joins no longer need.
//!
//! No length is rounded to a cell, so the agent's size, climb and slope are kept as given.

mod barriers;
mod blocks;
mod cells;
mod cracks;
mod facing;
mod field;
mod grid;
mod outline;
mod patch;
mod probe;
mod seams;
mod sheets;
mod stitch;
mod terrain;
mod walls;

use super::rings::{height_off, thin};
use super::topology::Topology;
use super::{Agent, NavMesh};
use crate::base::text::grouped;
use crate::geometry::DAabb;
use crate::geometry::planar::{lifted, turn};
use crate::scene::camera::Up;
use crate::{Error, Mesh, Progress, Result};
use barriers::Barrier;
use facing::Facing;
use field::Field;
use glam::{DVec3, IVec2, Vec3Swizzles};
use grid::Square;
use patch::Patch;
use probe::Probe;
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub(in crate::lab) use patch::HEIGHT_ERROR;
pub(super) use terrain::Terrain;

/// The side of a tile, in cells. A power of two.
const TILE: i32 = 128;
/// The most cells along a level's side, and under all of its walkable faces.
const MOST_ACROSS: f64 = 100_000.0;
const MOST_CELLS: f64 = 4e8;
/// A level that is more agents tall than the first is all but surely in another unit. It may have only the second number
/// of cells, which take seconds and not minutes.
const TOWERING: f64 = 500.0;
const MOST_TOWERING_CELLS: f64 = 5e7;
/// The widest agent, in cells.
const WIDEST: f64 = 128.0;
/// The fewest and the most cells to the agent's height. With fewer, a slope would pass for another storey.
const CELLS_TALL: [f64; 2] = [6.0, 40.0];
/// A smaller radius, in cells, would not cover a cell from its middle.
const LEAST_RADIUS: f64 = 0.72;
/// How far outside the agent's radius the ground's edge may be, at a corner.
const ARC_EXCESS: f64 = 1.025;
/// How far a path may be above or below the ground, as a share of the agent's height.
const PATH_ERROR: f64 = 0.1;

impl NavMesh {
    /// The ground of a level on which the agent's centre can be. Its edges are good to 2% of the agent's radius.
    /// Places go in and come out in the level's own coordinates, of which `up` is the vertical.
    pub fn from_level(level: &Mesh, agent: &Agent, up: Up, progress: &Progress) -> Result<Self> {
        agent.check()?;
        let facings: Arc<[Facing]> = facing::of_all(level.surface(), agent, up).into();
        let cell = cell_size(&Terrain::new(level, agent, up, Arc::clone(&facings), 1.0), agent, up)?;
        let agent = Agent { radius: agent.radius.max(LEAST_RADIUS * cell), ..*agent };
        let terrain = Terrain::new(level, &agent, up, facings, cell);
        progress.begin("Finding the ground")?;
        let tiles = tiles(&terrain, barriers::find(&terrain));
        let done = AtomicUsize::new(0);
        let patches = tiles.par_iter().map(|(tile, barriers)| {
            progress.report(done.fetch_add(1, Relaxed) as f32 / tiles.len() as f32)?;
            patches_of(&terrain, Square { low: IVec2::from(*tile) * TILE, side: TILE }, barriers)
        });
        let patches: Vec<Vec<Patch>> = patches.collect::<Result<_>>()?;
        let mut whole = stitch::join(patches.into_iter().flatten().collect(), &terrain);
        seams::remove(&mut whole);
        let Patch { vertices, triangles } = whole;
        let vertices: Vec<DVec3> = vertices.into_iter().map(|vertex| terrain.in_level(vertex)).collect();
        let snap = [ARC_EXCESS * agent.radius, agent.height];
        Ok(Self { up, ..Self::new(Topology::new(&vertices, &triangles), agent, snap, Some(terrain)) })
    }
}

/// The grid's spacing, in the file's units.
fn cell_size(in_units: &Terrain, agent: &Agent, up: Up) -> Result<f64> {
    let level = &in_units.mesh;
    let [widest, narrowest] = CELLS_TALL.map(|cells| agent.height / cells);
    let wanted = agent.radius.min(widest / libm::tan(agent.slope.to_radians()).max(1.0)).max(narrowest);
    let wanted = wanted.max(agent.radius / WIDEST);

    let area_of = |triangle: u32| {
        let [a, b, c] = in_units.corners(triangle).map(DVec3::xz);
        if in_units.facing(triangle) == Facing::Walkable { turn(a, b, c).abs() / 2.0 } else { 0.0 }
    };
    let area: f64 = (0..level.info().triangles as u32).map(area_of).sum();
    let size = level.info().bounds.size().max_element();
    let least = (size / MOST_ACROSS).max((area / MOST_CELLS).sqrt());
    if least > wanted.max(agent.coarsest_cell.min(widest)) {
        return Err(Error::invalid(format!(
            "the level is too large for this agent: it is {size:.0} across with {area:.0} of floor, and the limits are \
             {:.0} and {:.0} ({} cells of {wanted:.3} a side, and {} in all). Are the level and the agent in one unit?",
            MOST_ACROSS * wanted,
            MOST_CELLS * wanted * wanted,
            grouped(MOST_ACROSS as usize),
            grouped(MOST_CELLS as usize),
        )));
    }
    let cell = wanted.max(least);
    let tall = up.upright(level.info().bounds.size()).y.abs();
    if tall > TOWERING * agent.height && area > MOST_TOWERING_CELLS * cell * cell {
        return Err(Error::invalid(format!(
            "the level is too large for this agent: it is {:.0} times as tall, and one over {TOWERING} times may have \
             {:.0} of floor, not {area:.0}. Are the level and the agent in one unit?",
            tall / agent.height,
            MOST_TOWERING_CELLS * cell * cell,
        )));
    }
    Ok(cell)
}

/// How many cells around a tile are sampled with it.
fn margin(terrain: &Terrain) -> i32 {
    sheets::reach(terrain) + field::bridge_rings(terrain)
}

/// Each tile that may have ground, with the barriers that are near it.
fn tiles(terrain: &Terrain, barriers: Vec<Barrier>) -> BTreeMap<[i32; 2], Vec<Barrier>> {
    let bounds = terrain.bounds().grown(1.0);
    let count = bounds.max.xz().as_ivec2() / TILE + 1;
    let window = |tile: IVec2| Square { low: tile * TILE, side: TILE }.grown(margin(terrain));
    let mut tiles = BTreeMap::new();
    for index in 0..count.x * count.y {
        let tile = IVec2::new(index % count.x, index / count.x);
        let Square { low, side } = window(tile);
        let min = lifted(low.as_dvec2(), bounds.min.y);
        if terrain.has_any_in(DAabb { min, max: lifted((low + side).as_dvec2(), bounds.max.y) }) {
            tiles.insert(tile.to_array(), Vec::new());
        }
    }
    for [a, b] in barriers {
        let first = (a.min(b).xz().as_ivec2() - margin(terrain) - 1) / TILE;
        let last = (a.max(b).xz().as_ivec2() + margin(terrain) + 1) / TILE;
        for x in first.x..=last.x {
            for z in first.y..=last.y {
                if let Some(part) = window(IVec2::new(x, z)).clip([a, b])
                    && let Some(list) = tiles.get_mut(&[x, z])
                {
                    list.push(part);
                }
            }
        }
    }
    tiles
}

fn patches_of(terrain: &Terrain, tile: Square, barriers: &[Barrier]) -> Result<Vec<Patch>> {
    let field = Field::new(terrain, tile.grown(margin(terrain)), barriers);
    sheets::of(&field, tile, barriers).par_iter().map(patch::of).collect()
}

impl Terrain {
    /// A point of the triangles, put on the level's own floor.
    pub(in crate::lab::navmesh) fn settled(&self, point: DVec3) -> DVec3 {
        let place = self.on_grid(point);
        let floor = Probe::new(self).ground_near(place, 0.5 * self.height);
        floor.map_or(point, |floor| point.with_y(self.in_level(place.with_y(floor.y)).y))
    }

    /// Adds points along each straight run, wherever the ground leaves it.
    pub(in crate::lab::navmesh) fn drape(&self, corners: &[DVec3]) -> Vec<DVec3> {
        let mut probe = Probe::new(self);
        let reach = (0.5 * self.height).max(self.climb + self.steepness);
        let tolerance = (self.in_level(DVec3::Y * self.height) - self.in_level(DVec3::ZERO)).y * PATH_ERROR;
        let mut points = vec![corners[0]];
        for ends in corners.windows(2) {
            let (mut place, to) = (self.on_grid(ends[0]), self.on_grid(ends[1]));
            let pieces = place.xz().distance(to.xz()).ceil().max(1.0);
            let step = (to - place).with_y(0.0) / pieces;
            let mut run = vec![ends[0]];
            for _ in 1..pieces as u32 {
                place += step;
                place.y = probe.ground_near(place, reach).map_or(place.y, |floor| floor.y);
                run.push(self.in_level(place));
            }
            run.push(ends[1]);
            thin(&run, tolerance, &mut points, &height_off);
        }
        points
    }
}
