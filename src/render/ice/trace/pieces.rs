//! The crystals and icicles that rays can meet, as a tree for `trace/pieces.wgsl`.

use super::tables::{PIECE_TEXELS, Texel, numbers};

use crate::frost::{Deposits, Piece, Shape};
use crate::geometry::Aabb;
use crate::mesh::Pose;
use crate::spatial::{FlatNode, TriangleBvh};
use glam::Vec3;
use rayon::prelude::*;

/// As a share of a well-fed crystal. The shade of shorter ones is that of the layer.
const SHORTEST: f32 = 0.3;
/// Past this, only the longest are traced.
const MOST_PIECES: usize = 1 << 19;
const MOST_IN_A_SCENE: usize = 2 * MOST_PIECES;
/// A piece that is born full grown is taken to need this long.
const QUICKEST: f32 = 1e-6;

pub(super) struct PieceTree {
    pub nodes: Vec<FlatNode>,
    pub leaves: Vec<Texel>,
    pub bounds: Aabb,
}

/// `None` if no piece is worth tracing. So many `objects` share the room for them.
pub(super) fn tree(deposits: &Deposits, pose: Option<&Pose>, objects: usize) -> Option<PieceTree> {
    let most = MOST_PIECES.min(MOST_IN_A_SCENE / objects);
    let is_traced = |piece: &&Piece| {
        piece.shape == Shape::Ring || (piece.shape.is_crystal() && piece.length() > SHORTEST * deposits.crystal)
    };
    let mut pieces: Vec<Piece> = deposits.pieces.iter().filter(is_traced).copied().collect();
    if pieces.len() > most {
        pieces.select_nth_unstable_by(most, |a, b| b.widths[0].total_cmp(&a.widths[0]));
        pieces.truncate(most);
    }
    if let Some(pose) = pose {
        pieces.par_iter_mut().for_each(|piece| *piece = piece.posed(pose));
    }
    // A triangle between the corners of a piece's box has that box.
    let corners = |piece: &Piece| {
        let Aabb { min, max } = Aabb::of(piece.ends).grown(radius(piece));
        [min, max]
    };
    let positions: Vec<Vec3> = pieces.iter().flat_map(corners).collect();
    let triangles: Vec<[u32; 3]> =
        (0..pieces.len() as u32).map(|piece| [2 * piece, 2 * piece + 1, 2 * piece]).collect();
    let bvh = TriangleBvh::new(&positions, &triangles).ok().filter(|_| !pieces.is_empty())?;
    let leaves = (0..bvh.leaf_count()).into_par_iter();
    let leaves =
        leaves.flat_map_iter(|index| leaf(bvh.leaf(index).map(|lane| Some(&pieces[lane?.0 as usize])))).collect();
    Some(PieceTree { nodes: bvh.flattened(), leaves, bounds: bvh.bounds() })
}

fn radius(piece: &Piece) -> f32 {
    (piece.widths[0] + piece.widths[1]) / 4.0
}

fn leaf(lanes: [Option<&Piece>; 4]) -> [Texel; PIECE_TEXELS as usize] {
    let columns = lanes.map(|lane| {
        let Some(piece) = lane else { return [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, QUICKEST, 0.0] };
        let ([x, y, z], [dx, dy, dz]) = (piece.ends[0].to_array(), (piece.ends[1] - piece.ends[0]).to_array());
        let radius = if piece.shape == Shape::Ring { -radius(piece) } else { radius(piece) };
        [
            x,
            y,
            z,
            dx,
            dy,
            dz,
            radius,
            piece.life.birth,
            (piece.life.ripe - piece.life.birth).max(QUICKEST),
            piece.life.death,
        ]
    });
    std::array::from_fn(|texel| numbers(columns.map(|column| column[texel])))
}
