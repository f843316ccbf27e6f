//! Turns deposits into what the shaders read: a segment for each piece, and a table of the layers. No GPU is needed here.

use super::records::{Anchors, NEEDLE, Records, Segment, pack_direction, share};
use crate::Frost;
use crate::base::constants::constants;
use crate::frost::{self, Deposits, Layer, Life, Piece, Shape};
use crate::scene::look::Style;
use half::f16;
use rayon::prelude::*;
use std::sync::Arc;

/// The level of the first shape.
const FIRST_SHAPE: u32 = NEEDLE as u32 + 1;

constants! { DEPOSITS:
    /// In place of a segment's level.
    BARB: u32 = FIRST_SHAPE + Shape::Barb as u32;
    RING: u32 = FIRST_SHAPE + Shape::Ring as u32;
    DROP: u32 = FIRST_SHAPE + Shape::Drop as u32;
    FROZEN_DROP: u32 = FIRST_SHAPE + Shape::FrozenDrop as u32;
    GLAZE_BALL: u32 = FIRST_SHAPE + Shape::Glaze as u32;
    DROP_HEIGHT: f32 = frost::DROP_HEIGHT;
    LAYER_MELTING: f32 = frost::LAYER_MELTING;
    /// The exposure that the table can hold.
    MOST_EXPOSURE: f32 = 2.0;
    /// Of the table, in texels.
    LAYERS_WIDTH: u32 = 2048;
}

/// What is sent of the deposits, for ice.
pub(super) struct DepositRecords {
    pub deposits: Arc<Deposits>,
    /// A millimetre, in local units.
    pub mm: f32,
    pub crystals: Records,
    /// Icicles, drops and glaze.
    pub clear: Records,
    /// Whole rows of the lattice's buckets, and then a texel for each probe.
    pub table: Vec<[u32; 4]>,
}

impl DepositRecords {
    /// `deposits` are the frost's, perhaps thinned.
    pub fn of(frost: &Frost, deposits: Arc<Deposits>) -> Self {
        let buckets = &deposits.exposure.lattice.buckets;
        let size = (buckets.len() + deposits.layers.len()).next_multiple_of(LAYERS_WIDTH as usize);
        let mut table = Vec::with_capacity(size);
        table.extend_from_slice(bytemuck::cast_slice(buckets));
        table.extend(deposits.layers.iter().map(texel));
        table.resize(size, [0; 4]);
        let [crystals, clear] = [true, false]
            .map(|is_crystal| records(frost, &deposits, Style::Ice, |piece| piece.shape.is_crystal() == is_crystal));
        Self { deposits, mm: frost.settings().true_size(frost.mesh()).mm, crystals, clear, table }
    }
}

fn pair(halves: [u16; 2]) -> u32 {
    bytemuck::cast(halves)
}

fn half_floats(numbers: [f32; 2]) -> u32 {
    pair(numbers.map(|number| f16::from_f32(number.min(f16::MAX.into())).to_bits()))
}

/// As `lib/layer.wgsl` reads it.
fn texel(layer: &Layer) -> [u32; 4] {
    let Life { birth, ripe, gone, death } = layer.life;
    let shares = [layer.glaze, layer.mist, layer.exposure / MOST_EXPOSURE, layer.yielding]
        .map(|share| (share * 255.0 + 0.5) as u8);
    [
        half_floats([layer.grains, layer.crystals]),
        u32::from_le_bytes(shares),
        pair([birth, ripe].map(share)),
        pair([gone, death].map(share)),
    ]
}

/// As lines, each piece that stays is a needle.
pub(super) fn needles(frost: &Frost) -> Records {
    let Some(deposits) = frost.laid_down() else { return Records::default() };
    records(frost, deposits, Style::Lines, |piece| piece.life.gone > 1.0 && piece.shape != Shape::Glaze)
}

fn records(frost: &Frost, deposits: &Deposits, style: Style, is_wanted: impl Fn(&Piece) -> bool + Sync) -> Records {
    let (step, surface) = (frost.local_step(), frost.mesh().surface());
    let wanted: Vec<usize> = (0..deposits.pieces.len()).filter(|&index| is_wanted(&deposits.pieces[index])).collect();
    let record = |&index: &usize| {
        let piece = &deposits.pieces[index];
        let Life { birth, ripe, gone, death } = piece.life;
        let offset = (piece.ends[1] - piece.ends[0]) / step;
        let mut segment = Segment::apart(piece.ends[0], offset, NEEDLE, piece.normal, birth);
        let mut taper = [(piece.widths[0] / step * 4096.0) as u16, share(ripe - birth), share(death), 4096];
        if style == Style::Ice {
            segment.level += 1 + piece.shape as u16;
            segment.arrival = half_floats(piece.widths.map(|width| width / step));
            segment.frond = u16::from_le_bytes(shading(deposits, index));
            taper[3] = share(gone);
        } else {
            segment.arrival = pack_direction(offset);
        }
        (segment, taper)
    };
    let (segments, tapers) = wanted.par_iter().map(record).unzip();
    let anchors =
        |&index: &usize| Anchors::over(deposits.pieces[index].face.triangle(), deposits.pieces[index].footing(surface));
    let can_move = !frost.mesh().rig().clips.is_empty();
    Records { segments, tapers, anchors: if can_move { wanted.par_iter().map(anchors).collect() } else { Vec::new() } }
}

/// For a length of an icicle, its slope at each end. For a crystal, how far from the model it starts, in well-fed crystals.
fn shading(deposits: &Deposits, index: usize) -> [u8; 2] {
    let pieces = &deposits.pieces;
    let own = &pieces[index];
    if own.shape != Shape::Ring {
        let mut root = index;
        while pieces[root].parent > 0 {
            root -= usize::from(pieces[root].parent);
        }
        return [(255.0 * own.ends[0].distance(pieces[root].ends[0]) / deposits.crystal) as u8, 0];
    }
    let slope = |ring: &Piece| (ring.widths[0] - ring.widths[1]) / (2.0 * ring.length());
    let above = if own.parent > 0 { &pieces[index - 1] } else { own };
    let below = pieces.get(index + 1).filter(|next| next.parent > 0).unwrap_or(own);
    [above, below].map(|other| (127.0 * slope(own).midpoint(slope(other))) as i8 as u8)
}
