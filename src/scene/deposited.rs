//! What the layer of deposits looks like: every number that the shaders and the bake share.

use crate::base::constants::constants;
use glam::{Vec2, vec2};

constants! { DEPOSITED:
    /// The side of a cell of the grains, as a share of a well-fed crystal.
    GRAIN_CELL: f32 = 0.15;
    /// In cells: the square of how far a grain can reach from its middle. Then the width of its edge, in ranks.
    GRAIN_REACH: f32 = 0.34;
    GRAIN_BLUR: f32 = 0.08;
    /// What the way out from its middle and its lots do to its slope, and how much light it scatters, as a depth.
    GRAIN_DOMING: f32 = 1.3;
    GRAIN_TILT: f32 = 0.8;
    GRAIN_DEPTH: f32 = 2.6;
    /// Grains come in clumps: how many cells across, and the range of the share by which they thicken and thin.
    CLUMP_CELLS: f32 = 3.0;
    CLUMPING: f32 = 1.0;
    /// The share of their depth that grains have between ferns, and what they gain on one.
    BETWEEN_FERNS: f32 = 0.7;
    ON_FERNS: f32 = 0.6;
    /// Where ferns give way to hoar: how much lower their blades are, in steps, and the share of their cover that they keep
    /// on open ground. In shelter they fade to nothing.
    YIELDING_HEIGHT: f32 = 0.2;
    YIELDING_COVER: f32 = 0.9;
    /// A crystal is drawn while features of this many times its length can be made out.
    CRYSTAL_SIGHT: f32 = 1.2;
    /// Mist: the dew that a full one is as thick as, and its depth.
    MIST_THICKNESS: f32 = 0.9;
    FOG_DEPTH: f32 = 0.15;
    /// A film of glaze: the amounts over which it forms, its depth, and its lumps' rate in radians a millimetre and their slope.
    GLAZING: Vec2 = vec2(0.1, 0.5);
    GLAZE_DEPTH: f32 = 0.05;
    GLAZE_LUMP_RATE: f32 = 0.55;
    GLAZE_SLOPE: f32 = 0.15;
}
