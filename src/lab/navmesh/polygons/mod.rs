//! The ground as a game ships it: few, fat, convex polygons, each with a finer surface for heights.
//!
//! 1. `walls` takes out every inner vertex, and then the corners of the outline that the error allows.
//! 2. `heights` puts vertices back where the ground rises or falls.
//! 3. `merge` joins the triangles into polygons, and `heights` refines those into their surfaces.

mod heights;
mod merge;
mod overlay;
mod tessellation;
mod walls;

use super::topology::WALL;
use super::{Agent, NavMesh, Up};
use crate::geometry::planar::turn;
use crate::{Error, Result};
use glam::{DVec3, Vec3Swizzles};
use heights::Fit;
use overlay::Overlay;
use tessellation::Tessellation;

pub(super) use merge::MOST_CORNERS;

/// As shares of the agent's radius: the usual error, the narrowest that a passage is made, and a wall too short to keep.
const USUAL_ERROR: f64 = 0.5;
const PASSAGE: f64 = 0.5;
const SHORTEST_WALL: f64 = 0.2;
/// An agent that is thinner than this share of its height is simplified for as if it were not.
const LEAST_RADIUS: f64 = 0.02;
/// An island is a speck if it has less area than a square of this many radii, or is on average narrower than the second.
const SPECK: [f64; 2] = [1.0, 0.125];
/// As shares of the agent's height: how far from the exact ground the polygons' triangles may be, and their surfaces.
const POLYGON_ERROR: f64 = 0.25;
const SURFACE_ERROR: f64 = 0.05;
/// The same: how near to another a vertex may be added to each.
const POLYGON_SPACING: f64 = 0.25;
const SURFACE_SPACING: f64 = 0.025;
/// Detour counts the triangles of a polygon's surface in one byte.
const MOST_SURFACE_TRIANGLES: usize = 250;
/// A polygon over bumps lies on no more triangles of the exact ground than this, so that its surface can follow them.
const MOST_BUMPS: usize = 200;
/// As a share of the radius: rounding.
const SLACK: f64 = 1e-5;

/// How the exact ground is turned into [`Polygons`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Simplification {
    /// How far the outline may move away from a wall. By default, half the agent's radius.
    pub error: Option<f64>,
    /// Only the islands at these places are kept. With none, all are but the specks.
    pub keep: Vec<DVec3>,
}

/// Ground as convex polygons that join edge to edge. Seen from above, all of it is on the exact ground.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Polygons {
    /// In the level's own coordinates. The polygons' corners come first, and then those that only their surfaces have.
    pub vertices: Vec<DVec3>,
    /// How many are corners of polygons.
    pub corner_count: usize,
    /// By island, the largest first.
    pub polygons: Vec<Polygon>,
    pub(super) up: Up,
    pub(super) agent: Agent,
}

/// A convex piece of ground.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Polygon {
    /// Three to six vertices, counter-clockwise from above.
    pub corners: Vec<u32>,
    /// The polygon across the edge that leaves each corner; `None` at a wall.
    pub neighbours: Vec<Option<u32>>,
    /// The largest is 0.
    pub island: u32,
    /// Triangles that cover it and follow the ground more closely, wound the same way.
    pub surface: Vec<[u32; 3]>,
}

impl NavMesh {
    /// The ground in the form that a game's path finder wants. Paths from this NavMesh stay exact.
    pub fn polygons(&self, how: &Simplification) -> Result<Polygons> {
        let Agent { radius, height, .. } = self.agent;
        let radius = radius.max(LEAST_RADIUS * height);
        let error = how.error.unwrap_or(USUAL_ERROR * radius);
        if !(error >= 0.0 && error.is_finite()) {
            return Err(Error::invalid("the error must be a length of 0 or more"));
        }
        let mut mesh = Tessellation::of(&self.mesh, &self.chosen_islands(&how.keep)?);
        let mut overlay = Overlay::new(&self.mesh, SLACK * radius);
        walls::hollow(&mut mesh);
        let limits = walls::Limits {
            error: error.max(SLACK * radius),
            passage: PASSAGE * radius,
            shortest: SHORTEST_WALL * radius,
        };
        walls::simplify(&mut mesh, &mut overlay, limits);
        if how.keep.is_empty() {
            remove_specks(&mut mesh, self.island_count(), radius);
        }

        let fine = SURFACE_ERROR * height;
        let coarse = Fit {
            error: POLYGON_ERROR * height,
            spacing: POLYGON_SPACING * height,
            crowded: (MOST_BUMPS, fine),
            most_in_a_group: usize::MAX,
        };
        heights::refine(&mut mesh, &mut overlay, coarse);
        let islands = mesh.groups.clone();
        let loads = bumps(&mesh, &mut overlay, fine);
        let rings = merge::polygons(&mut mesh, coarse.error, loads);
        let mut polygons: Vec<Polygon> =
            rings.iter().map(|ring| outlined(&mesh, ring, islands[ring[0] as usize / 3])).collect();
        let surface =
            Fit { error: fine, spacing: SURFACE_SPACING * height, most_in_a_group: MOST_SURFACE_TRIANGLES, ..coarse };
        heights::refine(&mut mesh, &mut overlay, surface);
        for triangle in mesh.triangles() {
            let corners = [0, 2, 1].map(|corner| mesh.from(3 * triangle + corner));
            polygons[mesh.groups[triangle as usize] as usize].surface.push(corners);
        }
        Ok(self.numbered(polygons, |vertex| mesh.vertices[vertex as usize].at))
    }

    /// The exact ground as it is, a polygon for each triangle. With places to `keep`, only their islands.
    pub(crate) fn exact_polygons(&self, keep: &[DVec3]) -> Result<Polygons> {
        let mut mesh = Tessellation::of(&self.mesh, &self.chosen_islands(keep)?);
        let triangles: Vec<u32> = mesh.triangles().collect();
        for (number, &triangle) in (0..).zip(&triangles) {
            mesh.groups[triangle as usize] = number;
        }
        let polygon = |&triangle: &u32| {
            let mut polygon =
                outlined(&mesh, &[1, 2, 0].map(|edge| 3 * triangle + edge), self.mesh.islands[triangle as usize]);
            polygon.surface.push([0, 1, 2].map(|corner| polygon.corners[corner]));
            polygon
        };
        Ok(self.numbered(triangles.iter().map(polygon).collect(), |vertex| self.mesh.vertex(vertex)))
    }

    /// By island.
    fn chosen_islands(&self, keep: &[DVec3]) -> Result<Vec<bool>> {
        let mut is_chosen = vec![keep.is_empty(); self.island_count()];
        for &place in keep {
            let Some(spot) = self.locate(self.up.upright(place), self.snap) else {
                let nearest = self.nearest_walkable(place).map(|at| (100.0 * at).round() / 100.0 + 0.0);
                let nearest = nearest.map(|at| format!("; the nearest is at {:.2},{:.2},{:.2}", at.x, at.y, at.z));
                return Err(Error::invalid(format!(
                    "there is no ground to keep at {},{},{}{}",
                    place.x,
                    place.y,
                    place.z,
                    nearest.unwrap_or_default()
                )));
            };
            is_chosen[self.mesh.islands[spot.triangles[0] as usize] as usize] = true;
        }
        Ok(is_chosen)
    }

    /// Numbers the vertices and islands that are left, without gaps.
    fn numbered(&self, mut polygons: Vec<Polygon>, place: impl Fn(u32) -> DVec3) -> Polygons {
        let (mut numbers, mut vertices) = (std::collections::HashMap::new(), Vec::new());
        let mut renumber = |vertex: &mut u32| {
            *vertex = *numbers.entry(*vertex).or_insert_with(|| {
                vertices.push(self.up.as_filed(place(*vertex)));
                vertices.len() as u32 - 1
            });
        };
        polygons.iter_mut().flat_map(|polygon| &mut polygon.corners).for_each(&mut renumber);
        polygons.iter_mut().flat_map(|polygon| polygon.surface.as_flattened_mut()).for_each(renumber);
        let corner_count =
            polygons.iter().flat_map(|polygon| &polygon.corners).max().map_or(0, |&last| last as usize + 1);
        let mut islands: Vec<u32> = polygons.iter().map(|polygon| polygon.island).collect();
        islands.sort_unstable();
        islands.dedup();
        for polygon in &mut polygons {
            polygon.island = islands.partition_point(|&island| island < polygon.island) as u32;
        }
        Polygons { vertices, corner_count, polygons, up: self.up, agent: self.agent }
    }
}

/// Counter-clockwise from above is the reverse of the order in X and Z.
fn outlined(mesh: &Tessellation, ring: &[u32], island: u32) -> Polygon {
    let beyond = |&edge: &u32| (mesh.twin(edge) != WALL).then(|| mesh.groups[mesh.twin(edge) as usize / 3]);
    Polygon {
        corners: ring.iter().rev().map(|&edge| mesh.to(edge)).collect(),
        neighbours: ring.iter().rev().map(beyond).collect(),
        island,
        surface: Vec::new(),
    }
}

/// The largest island stays, however small it is.
fn remove_specks(mesh: &mut Tessellation, island_count: usize, radius: f64) {
    let (mut areas, mut perimeters) = (vec![0.0; island_count], vec![0.0; island_count]);
    for triangle in mesh.triangles() {
        let island = mesh.groups[triangle as usize] as usize;
        let [a, b, c] = mesh.corners(triangle).map(DVec3::xz);
        areas[island] += turn(a, b, c) / 2.0;
        for wall in (3 * triangle..3 * triangle + 3).filter(|&edge| mesh.twin(edge) == WALL) {
            perimeters[island] += mesh.ends(wall)[0].distance(mesh.ends(wall)[1]);
        }
    }
    let [side, width] = SPECK.map(|share| share * radius);
    let is_a_speck = |island: usize| areas[island] < side * side || 2.0 * areas[island] < width * perimeters[island];
    mesh.remove_groups(|island| island > 0 && is_a_speck(island as usize));
}

/// By triangle: the share of a polygon's bumps that it takes up. Ground that is within `error` of it has none.
fn bumps(mesh: &Tessellation, overlay: &mut Overlay, error: f64) -> Vec<f64> {
    let mut loads = vec![0.0; mesh.groups.len()];
    for triangle in mesh.triangles() {
        heights::cover(mesh, overlay, triangle);
        let load = overlay.count() as f64 / MOST_BUMPS as f64;
        overlay.each_extreme(mesh.corners(triangle), error, |_, _| loads[triangle as usize] = load);
    }
    loads
}

impl Polygons {
    pub(crate) fn island_count(&self) -> usize {
        self.polygons.iter().map(|polygon| polygon.island as usize + 1).max().unwrap_or(0)
    }

    /// By island, seen from above.
    pub fn island_areas(&self) -> Vec<f64> {
        let mut areas = vec![0.0; self.island_count()];
        for polygon in &self.polygons {
            for triangle in &polygon.surface {
                let [a, b, c] = triangle.map(|corner| self.upright(corner).xz());
                areas[polygon.island as usize] += turn(a, c, b) / 2.0;
            }
        }
        areas
    }

    /// A vertex, with Y up.
    pub(super) fn upright(&self, vertex: u32) -> DVec3 {
        self.up.upright(self.vertices[vertex as usize])
    }
}
