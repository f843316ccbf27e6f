//! Walkable ground from a level mesh, with storeys, stairs and ramps, by Recast's method through rerecast.

use super::topology::Topology;
use super::{Agent, NavMesh};
use crate::base::text::grouped;
use crate::geometry::planar::{lifted, turn};
use crate::{Error, Mesh, Result};
use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};
use rerecast::{
    Aabb3d, AreaType, BuildContoursFlags, CompactHeightfield, HeightfieldBuilder, PolygonNavmesh, RegionId,
};

/// The most columns of voxels in a level.
const MOST_COLUMNS: usize = 16_000_000;
/// How far an outline may stray from the voxels' edge, in cells; and its longest piece.
const OUTLINE_ERROR: f32 = 1.1;
const LONGEST_EDGE: u16 = 40;

/// The grid that a level is measured on. Finer is truer, and slower.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Voxels {
    /// Across, in X and Z.
    pub cell_size: f64,
    /// In Y.
    pub cell_height: f64,
}

impl Default for Voxels {
    fn default() -> Self {
        Self { cell_size: 0.3, cell_height: 0.2 }
    }
}

/// The ground's true height, which a triangle's corners give only roughly.
#[derive(Clone, Debug)]
pub(super) struct Terrain {
    field: CompactHeightfield,
    origin: DVec3,
    voxels: Voxels,
    /// By triangle.
    regions: Vec<RegionId>,
}

fn failed(cause: impl std::fmt::Display) -> Error {
    Error::invalid(format!("no navigation mesh can be made of this level ({cause}); try another cell size"))
}

impl NavMesh {
    /// The ground of a level on which the agent's centre can be, to within about a cell.
    pub fn from_level(level: &Mesh, agent: &Agent, voxels: Voxels) -> Result<Self> {
        agent.check()?;
        let size = level.info().bounds.size();
        let cells = DVec3::new(
            size.x / voxels.cell_size,
            (size.y + agent.height) / voxels.cell_height,
            size.z / voxels.cell_size,
        )
        .ceil()
            + 1.0;
        if !(voxels.cell_size > 0.0
            && voxels.cell_height > 0.0
            && cells.max_element() < 30_000.0
            && cells.x * cells.z <= MOST_COLUMNS as f64)
        {
            let limit = format!("{} columns, and 30,000 cells a side", grouped(MOST_COLUMNS));
            return Err(Error::invalid(format!(
                "cell_size and cell_height must be above 0 and give at most {limit}; the level measures {size}"
            )));
        }
        if agent.height / voxels.cell_height > 250.0 || agent.radius / voxels.cell_size > 120.0 {
            return Err(Error::invalid(
                "the agent may be up to 250 cells tall and 120 cells in radius; use larger cells",
            ));
        }
        // rerecast indexes without checks where a level's outlines overlap in odd ways.
        let built = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| build(level, agent, voxels, cells)));
        let (field, polygons) = built.map_err(|_| failed("its outlines overlap"))??;

        let (origin, scale) =
            (level.info().bounds.min, DVec3::new(voxels.cell_size, voxels.cell_height, voxels.cell_size));
        // A voxel's top is rounded up, so the ground is on average half a cell lower.
        let vertices: Vec<DVec3> =
            polygons.vertices.iter().map(|cell| origin + (cell.as_dvec3() - DVec3::Y * 0.5) * scale).collect();
        let wound =
            polygons.polygons.as_chunks().0.iter().map(|&[a, b, c]| [a, c, b].map(u32::from)).zip(polygons.regions);
        let is_sound = |corners: &[u32; 3]| {
            let cell = |corner: u32| Some(polygons.vertices.get(corner as usize)?.as_dvec3().xz());
            matches!(corners.map(cell), [Some(a), Some(b), Some(c)] if turn(a, b, c) >= 0.0 && a != b && b != c && c != a)
        };
        let (triangles, regions): (Vec<[u32; 3]>, _) = wound.filter(|(corners, _)| is_sound(corners)).unzip();
        // The outlines are only good to a cell, so that much is allowed for even with no radius.
        let snap = [agent.radius.max(voxels.cell_size), agent.height];
        Ok(Self::new(Topology::new(&vertices, &triangles), snap, Some(Terrain { field, origin, voxels, regions })))
    }
}

/// Works in cells from the level's least corner, so that its size and place do not matter.
fn build(level: &Mesh, agent: &Agent, voxels: Voxels, cells: DVec3) -> Result<(CompactHeightfield, PolygonNavmesh)> {
    let (surface, origin) = (level.surface(), level.info().bounds.min);
    let scale = DVec3::new(voxels.cell_size, voxels.cell_height, voxels.cell_size);
    let height = (agent.height / voxels.cell_height - 1e-6).ceil().max(1.0) as u16;
    let climb = (agent.climb / voxels.cell_height + 1e-6).floor().min(f64::from(height)) as u16;
    let aabb = Aabb3d { min: Vec3::ZERO, max: cells.as_vec3() };
    let mut solid = HeightfieldBuilder { aabb, cell_size: 1.0, cell_height: 1.0 }.build().map_err(failed)?;
    let flattest_wall = agent.slope.to_radians().cos() as f32 - 1e-6;
    for (triangle, normal) in surface.normals.iter().enumerate() {
        // A face that the file gave another front, or two, may be walked on from either side.
        let rise = if surface.reversible[triangle] { normal.y.abs() } else { normal.y };
        let area = if rise >= flattest_wall { AreaType::DEFAULT_WALKABLE } else { AreaType::NOT_WALKABLE };
        let corners = surface
            .corners(triangle as u32)
            .map(|corner| ((surface.frame.source(corner) - origin) / scale).as_vec3().max(Vec3::ZERO).into());
        solid.rasterize_triangle(corners, area, climb).map_err(failed)?;
    }
    solid.filter_low_hanging_walkable_obstacles(climb);
    solid.filter_ledge_spans(height, climb);
    solid.filter_walkable_low_height_spans(height);
    let mut field = solid.into_compact(height, climb).map_err(failed)?;
    field.erode_walkable_area((agent.radius / voxels.cell_size - 1e-6).ceil() as u16);
    field.build_distance_field();
    field.build_regions(0, 8, 400).map_err(failed)?;
    let polygons = field
        .build_contours(OUTLINE_ERROR, LONGEST_EDGE, BuildContoursFlags::DEFAULT)
        .into_polygon_mesh(3)
        .map_err(failed)?;
    Ok((field, polygons))
}

impl Terrain {
    /// The height nearest `guess` in the column at a place, or else in one beside it, among the spans that suit.
    fn height(&self, at: DVec2, guess: f64, suits: impl Fn(RegionId, f64) -> bool) -> f64 {
        let home = ((at - self.origin.xz()) / self.voxels.cell_size).floor().as_ivec2();
        let column = |(x, z): (i32, i32)| {
            let (x, z) = (u16::try_from(home.x + x).ok()?, u16::try_from(home.y + z).ok()?);
            let spans = self.field.spans.get(
                (x < self.field.width && z < self.field.height).then(|| self.field.cell_at(x, z).index_range())?,
            )?;
            let heights = spans
                .iter()
                .map(|span| (span.region, self.origin.y + (f64::from(span.y) - 0.5) * self.voxels.cell_height));
            heights
                .filter(|&(region, y)| suits(region, y))
                .map(|(_, y)| y)
                .min_by(|a, b| (a - guess).abs().total_cmp(&(b - guess).abs()))
        };
        [(0, 0), (-1, 0), (0, -1), (1, 0), (0, 1), (-1, -1), (1, 1), (-1, 1), (1, -1)]
            .into_iter()
            .find_map(column)
            .unwrap_or(guess)
    }

    pub fn height_in(&self, triangle: u32, at: DVec2, guess: f64) -> f64 {
        self.height(at, guess, |region, _| region == self.regions[triangle as usize])
    }

    /// Adds points along each straight run, wherever the ground leaves it by more than a cell.
    pub fn drape(&self, corners: &[DVec3]) -> Vec<DVec3> {
        let reach = f64::from(2 * self.field.walkable_climb + 2) * self.voxels.cell_height;
        let mut points = vec![corners[0]];
        for ends in corners.windows(2) {
            let pieces = (ends[0].xz().distance(ends[1].xz()) / self.voxels.cell_size).ceil().max(1.0) as usize;
            let mut run = vec![ends[0]];
            for piece in 1..pieces {
                let (at, last) = (ends[0].xz().lerp(ends[1].xz(), piece as f64 / pieces as f64), run[piece - 1].y);
                run.push(lifted(at, self.height(at, last, |_, y| (y - last).abs() <= reach)));
            }
            run.push(ends[1]);
            self.simplify(&run, &mut points);
        }
        points
    }

    /// Douglas and Peucker's method, on heights. Adds all that is kept but the first point.
    fn simplify(&self, run: &[DVec3], kept: &mut Vec<DVec3>) {
        let last = run.len() - 1;
        let error = |index: usize| (run[index].y - run[0].lerp(run[last], index as f64 / last as f64).y).abs();
        match (1..last)
            .max_by(|&a, &b| error(a).total_cmp(&error(b)))
            .filter(|&worst| error(worst) > 1.5 * self.voxels.cell_height)
        {
            Some(worst) => [&run[..=worst], &run[worst..]].into_iter().for_each(|part| self.simplify(part, kept)),
            None => kept.push(run[last]),
        }
    }
}
