//! Joins triangles into convex polygons, longest edge first (Hertel and Mehlhorn, 1983).

use super::tessellation::Tessellation;
use crate::geometry::planar::turn;
use crate::lab::navmesh::topology::WALL;
use glam::DVec3;

/// As many as Detour takes.
pub(in crate::lab::navmesh) const MOST_CORNERS: usize = 6;
/// The sine of a turn that counts as none.
const STRAIGHT: f64 = 1e-9;

/// Each polygon's half-edges, in order. The triangles' groups become the polygons' numbers.
///
/// No polygon is warped by more than `warp`, and the `loads` of its triangles add up to 1 at most.
pub(super) fn polygons(mesh: &mut Tessellation, warp: f64, mut loads: Vec<f64>) -> Vec<Vec<u32>> {
    let count = mesh.groups.len() as u32;
    let ring_of = |triangle: u32| {
        if mesh.has_triangle(triangle) { (3 * triangle..3 * triangle + 3).collect() } else { Vec::new() }
    };
    let mut rings: Vec<Vec<u32>> = (0..count).map(ring_of).collect();
    let mut members: Vec<Vec<u32>> = (0..count).map(|triangle| vec![triangle]).collect();
    let mut owners: Vec<usize> = (0..count as usize).collect();

    let length = |edge: u32| mesh.ends(edge)[0].distance_squared(mesh.ends(edge)[1]);
    let mut inner: Vec<u32> = mesh.edges().filter(|&edge| mesh.twin(edge) != WALL && edge < mesh.twin(edge)).collect();
    inner.sort_by(|&a, &b| length(b).total_cmp(&length(a)));
    for edge in inner {
        let sides = [edge, mesh.twin(edge)];
        let [first, second] = sides.map(|side| owners[side as usize / 3]);
        if first == second
            || rings[first].len() + rings[second].len() - 2 > MOST_CORNERS
            || loads[first] + loads[second] > 1.0
        {
            continue;
        }
        let mut ring = Vec::new();
        for (owner, side) in [first, second].into_iter().zip(sides) {
            let after = rings[owner].iter().cycle().skip_while(|&&other| other != side).skip(1);
            ring.extend(after.take(rings[owner].len() - 1));
        }
        let corners: Vec<DVec3> = ring.iter().map(|&edge| mesh.vertices[mesh.from(edge) as usize].at).collect();
        if is_convex(mesh, &ring) && is_flat(&corners, warp) {
            for triangle in std::mem::take(&mut members[second]) {
                owners[triangle as usize] = first;
                members[first].push(triangle);
            }
            loads[first] += loads[second];
            (rings[first], rings[second]) = (ring, Vec::new());
        }
    }

    let mut kept: Vec<usize> = (0..rings.len()).filter(|&owner| !rings[owner].is_empty()).collect();
    kept.sort_by_key(|&owner| mesh.groups[owner]);
    for (number, &owner) in (0..).zip(&kept) {
        for &triangle in &members[owner] {
            mesh.groups[triangle as usize] = number;
        }
    }
    kept.into_iter().map(|owner| std::mem::take(&mut rings[owner])).collect()
}

fn is_convex(mesh: &Tessellation, ring: &[u32]) -> bool {
    ring.iter().zip(ring.iter().cycle().skip(1)).all(|(&edge, &following)| {
        let ([a, b], [_, c]) = (mesh.ends(edge), mesh.ends(following));
        let none = STRAIGHT * a.distance(b) * b.distance(c);
        turn(a, b, c) > none || (turn(a, b, c) >= -none && (b - a).dot(c - b) > 0.0)
    })
}

/// Whether the corners lie between two planes that are `warp` apart in height.
fn is_flat(corners: &[DVec3], warp: f64) -> bool {
    let normal: DVec3 = corners.windows(2).map(|pair| (pair[0] - corners[0]).cross(pair[1] - corners[0])).sum();
    let offs = || corners.iter().map(|corner| (corner - corners[0]).dot(normal) / normal.y);
    offs().fold(f64::MIN, f64::max) - offs().fold(f64::MAX, f64::min) <= warp
}
