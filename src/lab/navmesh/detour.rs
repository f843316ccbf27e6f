//! Polygons as Detour holds them in memory: one tile of version 7, with 32-bit references, in the "mesh set" file that
//! Recast's demo saves. Numbers are little-endian, and Y is up.

use super::polygons::MOST_CORNERS;
use super::{Polygon, Polygons};
use crate::base::text::grouped;
use crate::geometry::DAabb;
use crate::geometry::planar::nearest_on_segment;
use crate::{Error, Result};
use glam::{DVec3, Vec3Swizzles};
use std::collections::HashMap;

const SET_MAGIC: u32 = u32::from_be_bytes(*b"MSET");
const SET_VERSION: u32 = 1;
const TILE_MAGIC: u32 = u32::from_be_bytes(*b"DNAV");
const TILE_VERSION: u32 = 7;
/// A neighbour is a polygon's number plus one, in 15 bits.
const MOST_POLYGONS: usize = 0x7fff;
const MOST_VERTICES: usize = 0xffff;
const LINK_BYTES: usize = 12;
/// The flag and the area of plain ground in Recast's demo. A query passes over a polygon with no flag.
const WALK_FLAG: u16 = 1;
const GROUND_AREA: u8 = 0;
/// The boxes of the tree are whole numbers up to this.
const BOX_STEPS: f64 = 65_000.0;
/// As a share of an edge's length: a vertex that is nearer is on it.
const ON_THE_EDGE: f64 = 1e-7;

#[derive(Default)]
struct Bytes(Vec<u8>);

impl Bytes {
    fn words(&mut self, words: impl IntoIterator<Item = u32>) {
        self.0.extend(words.into_iter().flat_map(u32::to_le_bytes));
    }

    fn counts(&mut self, counts: impl IntoIterator<Item = usize>) {
        self.words(counts.into_iter().map(|count| count as u32));
    }

    fn halves(&mut self, halves: impl IntoIterator<Item = u16>) {
        self.0.extend(halves.into_iter().flat_map(u16::to_le_bytes));
    }

    fn floats(&mut self, floats: impl IntoIterator<Item = f64>) {
        self.words(floats.into_iter().map(|float| (float as f32).to_bits()));
    }
}

pub(super) fn mesh_set(mesh: &Polygons) -> Result<Vec<u8>> {
    let count = mesh.polygons.len();
    if count > MOST_POLYGONS || mesh.corner_count > MOST_VERTICES {
        let [polygons, corners, most_polygons, most_corners] =
            [count, mesh.corner_count, MOST_POLYGONS, MOST_VERTICES].map(grouped);
        return Err(Error::invalid(format!(
            "{polygons} polygons with {corners} corners are over the limit of a Detour tile, which is {most_polygons} with \
             {most_corners}. Keep fewer islands, or allow a larger error"
        )));
    }
    let bounds = DAabb::of((0..mesh.vertices.len() as u32).map(|vertex| mesh.upright(vertex)))
        .grown(mesh.agent.climb + mesh.agent.radius);
    let tile = tile(mesh, bounds);
    let mut file = Bytes::default();
    file.words([SET_MAGIC, SET_VERSION, 1]);
    file.floats(bounds.min.to_array().into_iter().chain(bounds.size().xz().to_array()));
    // The most tiles and polygons. Then the tile's reference, which is a salt of 1 above the bits of a polygon's number.
    file.counts([1, count, count.next_power_of_two(), tile.len()]);
    file.0.extend(tile);
    Ok(file.0)
}

fn tile(mesh: &Polygons, bounds: DAabb) -> Vec<u8> {
    let [mut polygons, mut surfaces, mut surface_vertices, mut surface_triangles, mut tree] =
        [(); 5].map(|()| Bytes::default());
    let (mut vertex_count, mut triangle_count) = (0, 0);
    for polygon in &mesh.polygons {
        let padded = |numbers: Vec<u32>| {
            (0..MOST_CORNERS).map(move |index| numbers.get(index).map_or(0, |&number| number as u16))
        };
        polygons.words([0]);
        polygons.halves(padded(polygon.corners.clone()));
        polygons.halves(padded(polygon.neighbours.iter().map(|other| other.map_or(0, |other| other + 1)).collect()));
        polygons.halves([WALK_FLAG]);
        polygons.0.extend([polygon.corners.len() as u8, GROUND_AREA]);

        let added = write_surface(mesh, polygon, &mut surface_vertices, &mut surface_triangles);
        surfaces.counts([vertex_count, triangle_count]);
        surfaces.0.extend([added as u8, polygon.surface.len() as u8, 0, 0]);
        vertex_count += added;
        triangle_count += polygon.surface.len();
    }

    let scale = BOX_STEPS / bounds.size().max_element();
    let in_steps = |(polygon, number): (&Polygon, i32)| {
        let own =
            DAabb::of(polygon.surface.as_flattened().iter().map(|&vertex| (mesh.upright(vertex) - bounds.min) * scale));
        (DAabb { min: own.min.floor(), max: own.max.ceil() }, number)
    };
    write_tree(&mut mesh.polygons.iter().zip(0..).map(in_steps).collect::<Vec<_>>(), &mut tree);

    let count = mesh.polygons.len();
    let links: usize = mesh.polygons.iter().map(|polygon| polygon.corners.len()).sum();
    let mut tile = Bytes::default();
    // After the version come the tile's column, row and layer, and a number for the user. It has no off-mesh connections.
    tile.words([TILE_MAGIC, TILE_VERSION, 0, 0, 0, 0]);
    tile.counts([
        count,
        mesh.corner_count,
        links,
        count,
        vertex_count,
        triangle_count,
        (2 * count).saturating_sub(1),
        0,
        count,
    ]);
    tile.floats([mesh.agent.height, mesh.agent.radius, mesh.agent.climb]);
    tile.floats([bounds.min, bounds.max].iter().flat_map(DVec3::to_array).chain([scale]));
    tile.floats((0..mesh.corner_count as u32).flat_map(|vertex| mesh.upright(vertex).to_array()));
    // Detour fills in the links as it loads.
    [tile.0, polygons.0, vec![0; links * LINK_BYTES], surfaces.0, surface_vertices.0, surface_triangles.0, tree.0]
        .concat()
}

/// A surface numbers the polygon's corners first, and then its own vertices. Returns how many it has of those.
fn write_surface(mesh: &Polygons, polygon: &Polygon, vertices: &mut Bytes, triangles: &mut Bytes) -> usize {
    let mut numbers: HashMap<u32, u8> = polygon.corners.iter().copied().zip(0..).collect();
    let flat = |vertex: u32| mesh.upright(vertex).xz();
    let is_on_the_outline = |ends: [u32; 2]| {
        polygon.corners.iter().zip(polygon.corners.iter().cycle().skip(1)).any(|(&from, &to)| {
            let edge = [flat(from), flat(to)];
            let near = ON_THE_EDGE * edge[0].distance(edge[1]);
            ends.iter().all(|&end| nearest_on_segment(edge, flat(end)).distance(flat(end)) <= near)
        })
    };
    for triangle in &polygon.surface {
        let mut flags = 0;
        for (side, &vertex) in triangle.iter().enumerate() {
            let count = numbers.len() as u8;
            triangles.0.push(*numbers.entry(vertex).or_insert_with(|| {
                vertices.floats(mesh.upright(vertex).to_array());
                count
            }));
            flags |= u8::from(is_on_the_outline([vertex, triangle[(side + 1) % 3]])) << (2 * side);
        }
        triangles.0.push(flags);
    }
    numbers.len() - polygon.corners.len()
}

/// Depth first. A leaf has its polygon's number, and any other node minus the count of nodes to skip if it is missed.
fn write_tree(boxes: &mut [(DAabb, i32)], tree: &mut Bytes) {
    let Some(around) = boxes.iter().map(|entry| entry.0).reduce(DAabb::union) else { return };
    tree.halves([around.min, around.max].iter().flat_map(DVec3::to_array).map(|step| step as u16));
    if let [(_, polygon)] = boxes {
        return tree.words([polygon.cast_unsigned()]);
    }
    tree.words([(1 - 2 * boxes.len() as i32).cast_unsigned()]);
    let axis = around.size().max_position();
    boxes.sort_by(|a, b| a.0.center()[axis].total_cmp(&b.0.center()[axis]));
    let (low, high) = boxes.split_at_mut(boxes.len() / 2);
    write_tree(low, tree);
    write_tree(high, tree);
}
