//! Sews the patches into one mesh, and drops the islands that are not real ground.

use super::outline::is_on_a_grid_line;
use super::patch::Patch;
use super::probe::Probe;
use super::terrain::Terrain;
use crate::geometry::centroid;
use crate::geometry::planar::turn;
use crate::lab::navmesh::rings::height_off;
use glam::{DVec3, Vec3Swizzles};
use rayon::prelude::*;
use std::collections::HashMap;

/// In square cells. A smaller island is a crumb that rounding has left.
const LEAST_ISLAND: f64 = 1e-3;

/// The vertices on each grid line, by its axis and number, in order along it.
type Lines = HashMap<(usize, i64), Vec<(f64, u32)>>;

pub(super) fn join(patches: Vec<Patch>, terrain: &Terrain) -> Patch {
    let same_storey = 0.5 * terrain.height;
    let mut whole = weld(patches, same_storey);
    mend_junctions(&mut whole, same_storey);
    drop_overhangs(&mut whole, terrain);
    drop_false_islands(&mut whole, terrain);
    whole
}

fn weld(patches: Vec<Patch>, same_storey: f64) -> Patch {
    let mut whole = Patch::default();
    let mut shared: HashMap<[u64; 2], Vec<u32>> = HashMap::new();
    for patch in patches {
        let mut numbers = vec![u32::MAX; patch.vertices.len()];
        for &corner in patch.triangles.as_flattened() {
            let (vertex, number) = (patch.vertices[corner as usize], &mut numbers[corner as usize]);
            if *number != u32::MAX {
                continue;
            }
            *number = whole.vertices.len() as u32;
            if is_on_a_grid_line(vertex.xz()) {
                let column = shared.entry(vertex.xz().to_array().map(f64::to_bits)).or_default();
                let is_same = |other: &&u32| (whole.vertices[**other as usize].y - vertex.y).abs() < same_storey;
                if let Some(&other) = column.iter().find(is_same) {
                    *number = other;
                    continue;
                }
                column.push(*number);
            }
            whole.vertices.push(vertex);
        }
        whole.triangles.extend(patch.triangles.iter().map(|corners| corners.map(|corner| numbers[corner as usize])));
    }
    whole
}

/// Splits each triangle that has a neighbour's corner in the middle of an edge.
fn mend_junctions(whole: &mut Patch, same_storey: f64) {
    let mut lines = Lines::new();
    for (number, vertex) in (0..).zip(&whole.vertices) {
        for axis in (0..2).filter(|&axis| vertex.xz()[axis].fract() == 0.0) {
            lines.entry((axis, vertex.xz()[axis] as i64)).or_default().push((vertex.xz()[1 - axis], number));
        }
    }
    for line in lines.values_mut() {
        line.sort_by(|a, b| a.0.total_cmp(&b.0));
    }
    let on_edge = |ends: [DVec3; 2]| {
        let [a, b] = ends.map(DVec3::xz);
        let axis = (0..2).find(|&axis| a[axis] == b[axis] && a[axis].fract() == 0.0)?;
        let line = lines.get(&(axis, a[axis] as i64))?;
        let after = &line[line.partition_point(|entry| entry.0 <= a.min(b)[1 - axis])..];
        let between = after.iter().take_while(|entry| entry.0 < a.max(b)[1 - axis]);
        between.map(|entry| entry.1).find(|&vertex| height_off(ends, whole.vertices[vertex as usize]) < same_storey)
    };
    let mut open = std::mem::take(&mut whole.triangles);
    open.reverse();
    let mut mended = Vec::new();
    while let Some([a, b, c]) = open.pop() {
        let split = [[a, b, c], [b, c, a], [c, a, b]].into_iter().find_map(|[from, to, apex]| {
            let middle = on_edge([from, to].map(|end| whole.vertices[end as usize]))?;
            Some([[from, middle, apex], [middle, to, apex]])
        });
        match split {
            Some(halves) => open.extend(halves),
            None => mended.push([a, b, c]),
        }
    }
    whole.triangles = mended;
}

/// Triangles with no floor under them or beside them. A bridge from a bevel can end in the air.
fn drop_overhangs(Patch { vertices, triangles }: &mut Patch, terrain: &Terrain) {
    let is_borne = |probe: &mut Probe, corners: [u32; 3]| {
        let [middle, others @ ..] = within(corners.map(|corner| vertices[corner as usize]));
        let ways = [DVec3::X, DVec3::Z, DVec3::NEG_X, DVec3::NEG_Z].map(|way| way * terrain.crack);
        let beside = ways.into_iter().flat_map(|way| [middle + way, middle + 0.5 * way]);
        [middle]
            .into_iter()
            .chain(others)
            .chain(beside)
            .any(|place| probe.floor_near(place, 0.5 * terrain.height).is_some())
    };
    let borne = |probe: &mut Probe, &corners: &[u32; 3]| is_borne(probe, corners).then_some(corners);
    *triangles = triangles.par_iter().map_init(|| Probe::new(terrain), borne).flatten_iter().collect();
}

/// Crumbs, bridges that lead nowhere, and floors inside solids.
fn drop_false_islands(whole: &mut Patch, terrain: &Terrain) {
    let mut parents: Vec<u32> = (0..whole.vertices.len() as u32).collect();
    for &[a, b, c] in &whole.triangles {
        for other in [b, c] {
            let [first, second] = [a, other].map(|vertex| root(&mut parents, vertex));
            parents[second as usize] = first;
        }
    }
    let mut by_island: Vec<(u32, [u32; 3])> =
        whole.triangles.iter().map(|&corners| (root(&mut parents, corners[0]), corners)).collect();
    by_island.sort_by_key(|entry| entry.0);
    let corners = |entry: &(u32, [u32; 3])| entry.1.map(|corner| whole.vertices[corner as usize]);
    let area = |entry: &(u32, [u32; 3])| {
        let [a, b, c] = corners(entry).map(DVec3::xz);
        turn(a, b, c) / 2.0
    };
    let is_real = |island: &&[(u32, [u32; 3])]| {
        let largest = island.iter().max_by(|a, b| area(a).total_cmp(&area(b)));
        let spread = island.iter().step_by(island.len().div_ceil(4));
        let mut probe = Probe::new(terrain);
        let is_ground = |place: DVec3| {
            let floor = probe.floor_near(place, 0.5 * terrain.height);
            floor.is_some_and(|floor| !terrain.is_in_a_solid(place.with_y(floor.y + 0.5 * terrain.height)))
        };
        island.iter().map(area).sum::<f64>() >= LEAST_ISLAND
            && largest.into_iter().chain(spread).flat_map(|entry| within(corners(entry))).any(is_ground)
    };
    let islands = by_island.par_chunk_by(|a, b| a.0 == b.0).filter(is_real);
    whole.triangles = islands.flat_map_iter(|island| island.iter().map(|entry| entry.1)).collect();
}

/// Several points of a triangle, since any one may be over a crack.
fn within([a, b, c]: [DVec3; 3]) -> [DVec3; 4] {
    let middle = centroid([a, b, c]);
    [middle, middle.lerp(a, 0.37), middle.lerp(b, 0.53), middle.lerp(c, 0.71)]
}

fn root(parents: &mut [u32], mut vertex: u32) -> u32 {
    while parents[vertex as usize] != vertex {
        parents[vertex as usize] = parents[parents[vertex as usize] as usize];
        vertex = parents[vertex as usize];
    }
    vertex
}
