//! Floors for the cells whose middles lie over a crack. Without them, planks that are as far apart as the cells would have none.

use super::facing::Facing;
use super::grid::{Square, middle};
use super::probe::Probe;
use super::terrain::Terrain;
use crate::geometry::planar::{lifted, nearest_on_segment, turn};
use crate::mesh::NO_NEIGHBOUR;
use glam::{DVec3, IVec2, Vec3Swizzles};

/// Visits each cell of a window whose middle is over a crack beside a walkable triangle, with the height of the crack's edge.
pub(super) fn each_beside(
    terrain: &Terrain,
    probe: &mut Probe,
    window: Square,
    (triangle, corners): (u32, [DVec3; 3]),
    mut visit: impl FnMut(IVec2, f64),
) {
    let Terrain { crack, hair, climb, slack, steepness, .. } = *terrain;
    let winding = turn(corners[0].xz(), corners[1].xz(), corners[2].xz()).signum();
    for (edge, &other) in terrain.mesh.surface().neighbours[triangle as usize].iter().enumerate() {
        if other != NO_NEIGHBOUR && matches!(terrain.facing(other), Facing::Walkable | Facing::Steep) {
            continue;
        }
        let [a, b] = [corners[edge], corners[(edge + 1) % 3]];
        let across = lifted((a - b).xz().perp().normalize_or_zero() * winding * (crack + hair), 0.0);
        let reach = climb + slack + crack * steepness;
        for half in [[a, b, b + across], [a, b + across, a + across]] {
            window.each_under(half, |cell, y| {
                let brink = lifted(nearest_on_segment([a.xz(), b.xz()], middle(cell)), y);
                let is_ground = |share: f64| {
                    probe
                        .floor_near(brink + across * share, reach)
                        .is_some_and(|floor| floor.facing == Facing::Walkable)
                };
                if [1.0, 0.5].into_iter().any(is_ground) && probe.floor_near(lifted(middle(cell), y), reach).is_none() {
                    visit(cell, y);
                }
            });
        }
    }
}
