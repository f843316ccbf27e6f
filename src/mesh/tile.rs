//! The pane as a tile that repeats without end.
//!
//! Frost on it runs on past the edges in a straight line, so that no segment is cut. Whatever asks what is near a place
//! asks about that place's image in the tile. In local coordinates the tile runs from -0.5 to 0.5 in X and Y.

use super::{Mesh, Model, Surface};
use glam::{Vec2, Vec3};
use std::f32::consts::TAU;
use std::sync::Arc;

/// No search from within the tile reaches further past its edge.
pub(crate) const TILE_MARGIN: f32 = 0.25;

/// The whole periods that take a point into the tile.
#[inline]
pub(crate) fn toward_tile(point: Vec3) -> Vec3 {
    -point.round().with_z(0.0)
}

/// The whole periods that take a point into the tile, or into its margin.
pub(crate) fn images_in_tile(point: Vec3) -> impl Iterator<Item = Vec3> {
    let home = toward_tile(point);
    let across = -(point + home).signum();
    let shifts = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::X + Vec3::Y].map(|axes| home + across * axes);
    shifts.into_iter().filter(move |shift| (point + shift).abs().max_element() <= 0.5 + TILE_MARGIN)
}

impl Mesh {
    pub(crate) fn tile() -> Self {
        let mut pane = Self::embedded(Model::Pane);
        Arc::get_mut(&mut pane.0).expect("it has just been made").is_tile = true;
        pane
    }
}

impl Surface {
    /// A point itself; or on a tile, its image in that.
    #[inline]
    pub fn home(&self, point: Vec3) -> Vec3 {
        if self.is_tile { point + toward_tile(point) } else { point }
    }

    /// What takes a point to each place where a search may meet it. Off a tile, that is where it is.
    pub fn images(&self, point: Vec3) -> impl Iterator<Item = Vec3> + use<> {
        let on_tile = self.is_tile.then(|| images_in_tile(point));
        on_tile.into_iter().flatten().chain((!self.is_tile).then_some(Vec3::ZERO))
    }

    /// Where to look up noise for a point. A tile is rolled into a ring, so that its noise repeats too.
    pub fn noise_place(&self, point: Vec3) -> Vec3 {
        if !self.is_tile {
            return point;
        }
        let [around, through] = [point.x, point.y].map(|turns| Vec2::from_angle(TAU * turns) / TAU);
        (around * (1.5 + 0.8 * TAU * through.x)).extend(through.y)
    }
}
