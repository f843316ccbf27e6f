//! What ice is: every number that two or more of the shaders, the bake and the mixers of baked maps share.
//!
//! Lengths are in steps, and times are shares of the timeline or of `melt`. A lot is a random number from -0.5 to 0.5.
//! A pair is the two ends of a range, unless it says otherwise. Pictures of saved projects depend on all of them.

use crate::base::constants::constants;
use glam::{Mat3, UVec3, Vec2, Vec3, Vec4, vec2, vec3};

constants! { ICE:
    // Chance

    /// The multipliers of the integer hash.
    FIRST_SCRAMBLE: u32 = 0x7feb_352d;
    SECOND_SCRAMBLE: u32 = 0x846c_a68b;
    /// What a cell's coordinates are multiplied by, to make one seed of them.
    CELL_HASH: UVec3 = UVec3::new(0x8da6_b343, 0xd816_3841, 0xcb1a_b31f);
    /// Smooth noise is three waves: how far each is bent by another, and the rates and phases of that.
    SWELL_BEND: f32 = 0.9;
    SWELL_BEND_RATES: Vec3 = vec3(1.31, 1.73, 1.17);
    SWELL_BEND_PHASES: Vec3 = vec3(0.4, 2.1, 4.7);
    /// Each wave's rate along its own axis and across it, and its height.
    SWELL_RATES: Vec3 = vec3(1.0, 1.21, 0.87);
    SWELL_CROSS_RATE: f32 = 0.63;
        SWELL_HEIGHT: f32 = 0.4;
    /// The rate of the broad swell in lumps of ice, beside the fine one's.
    LUMP_BROADENING: f32 = 0.37;
    /// In radians a model radius: how fast the dampness of the air changes from place to place.
    CLIMATE_RATE: f32 = 5.5;
    /// The footprints over which a feature fades into its mean, as shares of its size.
    RESOLVING: Vec2 = vec2(0.4, 1.5);

    // A blade's outline

    /// By level. Stems are no wider than their ribs.
    HALF_WIDTHS: Vec4 = Vec4::new(0.82, 0.88, 0.7, 0.56);
    /// The share of its width that it loses at its tip, and how many times a step that loss halves.
    TIP_NARROWING: f32 = 0.7;
    TIP_RATE: f32 = 0.95;
    /// The arms of a nucleus gain this many widths at the root, which halves with the square of the steps from there.
    ROOT_SPREAD: f32 = 4.0;
    ROOT_FALLOFF: f32 = 0.028;
    /// The lengths of arm over which a root appears.
    ROOT_ARMS: Vec2 = vec2(2.0, 30.0);
    /// In doublings: how its width and its body vary with the climate, its frond and its rib.
    WIDTH_SPREAD: Vec3 = vec3(0.36, 0.22, 0.2);
    BODY_SPREAD: Vec3 = vec3(0.55, 0.6, 0.2);
    /// Keeps the random numbers of ribs apart from those of fronds.
    RIB_SEED: u32 = 0x1_0000;
    /// How far past its edge it is recorded, for its ragged rim and its shadow.
    SKIRT: f32 = 0.45;
    /// The share of its teeth's depth that it is taken to reach out by.
    TOOTH_ROOM: f32 = 0.4;
    /// A chord sinks under a curved surface by up to this, and this share of its length more.
    SAG: f32 = 0.4;
    SAG_GAIN: f32 = 0.1;

    // A blade's age

    /// The time that a segment takes to extend, where its branch has no next step to tell by.
    USUAL_PACE: f32 = 0.003;
    /// The least time that it is taken to.
    QUICKEST_PACE: f32 = 1e-5;
    /// The playheads over which all frost comes of age.
    SETTLING: Vec2 = vec2(0.8, 1.0);
    /// The steps by which a tip is then taken to have moved on.
    SETTLED_STEPS: f32 = 4.0;
    /// The time over which a blade fills out, and the share of that which settling gives it.
    RIPENING: f32 = 0.25;
    SETTLED_RIPENING: f32 = 0.5;
    /// The shares of its width and of its body that it is born with.
    UNRIPE_WIDTH: f32 = 0.6;
    UNRIPE_BODY: f32 = 0.4;

    // A blade's body, which is how much ice has gathered on it

    /// The share that does not thin toward the tip, and how fast the rest does beside the width.
    TIP_BODY: f32 = 0.7;
    BODY_TIP_RATE: f32 = 0.2;
    /// The least at a root, and the most anywhere.
    ROOT_BODY: f32 = 1.35;
    MOST_BODY: f32 = 3.0;

    // A blade's relief

    /// How far it leans with its frond, with the bending of that, and with its rib.
    FROND_TILT: f32 = 0.44;
    BENDING_TILT: f32 = 0.1;
    RIB_TILT: f32 = 0.2;
    /// In radians: how fast a frond bends over a model radius, and how far fronds are out of phase.
    BENDING_RATE: f32 = 9.0;
    BENDING_PHASE: f32 = 3.0;
    /// The sizes at which a rib, a blade and a tooth can be made out.
    RIB_SIZE: f32 = 3.0;
    BLADE_SIZE: f32 = 1.3;
    TOOTH_SIZE: f32 = 0.5;
    /// Of its roof, at the ridge and at the edge.
    ROOF_SLOPES: Vec2 = vec2(0.3, 0.85);
    /// At a `thickness` of 1. A broader blade lies flat, under the ribs.
    TALLEST_BLADE: f32 = 1.2;
    /// At a `layering` of 1: how much higher the last blade counts as than the first, where they overlap.
    LAYER_RISE: f32 = 2.0;
    /// The lowest and highest that the layer of blades records.
    PLATE_HEIGHTS: Vec2 = vec2(-1.0, 2.0);
    /// It is made of rows of small crystals: how many a step, and how far toward the tip they lean for each step outward.
    TEETH: f32 = 1.9;
    TOOTH_LEAN: f32 = 1.1;
    /// In rows: how far each side is out of step, and a start that keeps every row's number positive.
    TOOTH_STAGGER: f32 = 0.25;
    FIRST_ROW: f32 = 16.0;
    /// The share of a row over which its tooth rises.
    TOOTH_RISE: f32 = 0.7;
    /// How far teeth stand out, as a share of the half-width up to the widest, and the share of that which is cut in.
    TOOTH_DEPTH: f32 = 0.5;
    WIDEST_TOOTHED: f32 = 1.6;
    TOOTH_INSET: f32 = 0.6;
    /// What a crystal's lots do to its tooth's length, and to its slope.
    TOOTH_SPREAD: f32 = 1.2;
    CRYSTAL_TILT: f32 = 0.55;
    /// Of a crystal's rising flank, and of its falling one.
    FLANK_SLOPES: Vec2 = vec2(-0.13, 0.3);
    /// The half-widths over which a blade becomes a root, and the share of its crystals' slope that a root loses.
    ROOT_WIDTHS: Vec2 = vec2(1.5, 2.6);
    ROOT_SMOOTHING: f32 = 0.85;

    // The density of frost, in segments a square step

    /// Each segment adds to it within this of its start.
    HALO_RADIUS: f32 = 3.8;
    /// How fast a new segment comes to count, and the playheads over which all do.
    HALO_FADE_RATE: f32 = 80.0;
    HALO_SETTLING: Vec2 = vec2(0.95, 1.0);

    // Grain

    /// Turns its lattice so that it lines up with no flat face.
    GRAIN_SKEW: Mat3 = Mat3::from_cols_array(&[0.36, 0.48, -0.8, -0.8, 0.6, 0.0, 0.48, 0.64, 0.6]);
    /// What a centre's lots move it by, in cells.
    GRAIN_JITTER: f32 = 0.7;
    /// The sizes of its cells. The larger are also the droplets of dew.
    FINE_GRAIN: f32 = 0.3;
    COARSE_GRAIN: f32 = 0.72;
    /// What a cell's lots do to the slope, and to a blade's edge.
    FINE_GRAIN_SLOPE: f32 = 0.62;
    COARSE_GRAIN_SLOPE: f32 = 0.42;
    GRAIN_RAGGEDNESS: f32 = 0.2;
    /// The share of its slope that shows between the blades.
    GRAIN_BETWEEN: f32 = 0.5;
    /// The share of the coarse grain that wet ice loses.
    WET_GRAIN_LOSS: f32 = 0.9;

    // The coat. Its depth is optical: how much it scatters, looking straight through

    /// Half the width of a blade's edge, and what that gains for each step of the footprint.
    EDGE_BLUR: f32 = 0.03;
    EDGE_BLUR_GAIN: f32 = 0.35;
    /// From afar: the area that a segment covers, and the blades' mean height and body.
    SEGMENT_AREA: f32 = 1.7;
    MEAN_RIDGE: f32 = 0.3;
    MEAN_BODY: f32 = 0.55;
    /// A blade's depth: at the least, for its height, and for the density up to the densest.
    LEAST_DEPTH: f32 = 0.08;
    RIDGE_DEPTH: f32 = 0.75;
    DENSITY_DEPTH: f32 = 0.42;
    DENSEST: f32 = 1.2;
    /// The clear film between close blades: the densities over which it forms, the most that it covers, and its depth.
    FILM_DENSITIES: Vec2 = vec2(0.3, 0.7);
    FILM_COVER: f32 = 0.6;
    FILM_DEPTH: f32 = 0.03;
    /// How much deeper dew is than that.
    MIST_DEPTH: f32 = 0.27;
    /// How fast light is scattered with depth, over an opaque model.
    EXTINCTION: f32 = 1.15;
    /// The share of the coat's slope by which its normal leans.
    SLOPE_LEAN: f32 = 0.9;
    /// Ice takes a faint cast of the frost's colour: that to this power.
    TINT_POWER: f32 = 0.12;

    // Dew

    /// It comes in patches: their rates in radians a model radius, the phase of the broad, and the weight of the fine.
    BROAD_PATCH_RATE: f32 = 13.0;
    FINE_PATCH_RATE: f32 = 41.0;
    BROAD_PATCH_PHASE: f32 = 3.0;
    FINE_PATCH_WEIGHT: f32 = 0.5;
    /// The shares by which a patch hastens it, and thickens the veil.
    PATCH_HASTE: f32 = 0.12;
    PATCH_THICKENING: f32 = 0.22;
    /// The share of the growth that dew takes to form.
    DEW_FORMING: f32 = 0.22;
    /// The thicknesses of the veil over which it appears.
    DEWY_VEILS: Vec2 = vec2(0.05, 1.1);
    /// How much there is: on the whole, for the climate, for a patch, and at the least.
    MEAN_DEW: f32 = 0.62;
    CLIMATE_DEW: f32 = 0.36;
    PATCH_DEW: f32 = 0.17;
    LEAST_DEW: f32 = 0.1;
    /// The densities of frost over which it gives way to a bare moat.
    MOAT_DENSITIES: Vec2 = vec2(0.0, 0.3);
    /// A droplet, in its cell's size: its radius at a dew of 1, the share that its lot adds, and half its edge's width.
    DROPLET_RADIUS: f32 = 0.5;
    DROPLET_SPREAD: f32 = 0.9;
    DROPLET_BLUR: f32 = 0.04;
    /// The slope at its rim, which is less below the smallest radius.
    DROPLET_STEEPNESS: f32 = 0.8;
    SMALLEST_DROPLET: f32 = 0.1;
    /// The amounts of dew over which droplets appear.
    DROPLET_DEWS: Vec2 = vec2(0.0, 0.1);
    /// What a dew of 1 covers between droplets; and from afar, the area of its droplets.
    MIST_BETWEEN: f32 = 0.2;
    MIST_AREA: f32 = 0.9;

    // Melting

    /// How long before its death a crystal starts to turn wet.
    WETTING: f32 = 0.3;
    /// How long before its death a crystal starts to shrink.
    SHRINKING: f32 = 0.055;
    /// The share of its whiteness that wet ice loses.
    WET_CLEARING: f32 = 0.85;
    /// The range that the usual death of the frost about a place is held to.
    USUAL_DEATHS: Vec2 = vec2(0.05, 0.9);
    /// How long before that the coat starts to turn wet, and is wet.
    COAT_WETTING: Vec2 = vec2(0.38, 0.04);
    /// How long before the ice about it dew starts to melt.
    DEW_MELTING: f32 = 0.45;
    /// Dew is gone at this share of the melt that the ice about it takes.
    DEW_LIFE: f32 = 0.8;
    /// Beads of water start to gather this long before the ice is gone, and are full this long after.
    GATHERING: Vec2 = vec2(0.16, 0.03);
    /// They gather where frost has been: over these thicknesses of the veil, and over this time from a share of its arrival.
    FROSTED_VEILS: Vec2 = vec2(0.25, 0.9);
    FROSTING: f32 = 0.3;
    FROSTING_START: f32 = 0.7;
    /// A bead lasts this many times as long as it takes to shrink away.
    BEAD_LASTING: f32 = 2.0;
    /// The spacing of the large and the small beads, in model radii, and how far the small ones' lattice is moved, in local units.
    BEAD_SPACINGS: Vec2 = vec2(0.042, 0.017);
    SMALL_BEAD_SHIFT: f32 = 0.5;
    /// The largest radius of a bead, as a share of its spacing; the usual share of that; and what its lot adds.
    BEAD_RADIUS: f32 = 0.46;
    USUAL_BEAD: f32 = 0.8;
    BEAD_SPREAD: f32 = 0.4;
    /// Half the width of its edge, in its spacing. A bead smaller than this share of its edge is not seen.
    BEAD_BLUR: f32 = 0.008;
    FAINTEST_BEAD: f32 = 0.3;
    /// The slope at a bead's rim.
    BEAD_STEEPNESS: f32 = 1.15;
    WATER_DEPTH: f32 = 0.02;

    // The model under the ice

    /// A surface that is less opaque than this has no frost, so that none hangs in the air around a decal.
    FAINTEST_SURFACE: f32 = 0.02;
    /// The power of its colour that a wall of a look's glass tints light by, head on.
    WALL_TINT: f32 = 0.6;
    /// A texel of a normal map whose channels differ by no more than this is grey.
    GREY_BUMP: f32 = 0.02;
    /// The least that a normal map's normal rises from the surface.
    LEAST_BUMP_RISE: f32 = 0.05;
    /// The specular colours over which a material becomes a metal.
    METAL_SPECULARS: Vec2 = vec2(0.06, 0.35);

    // Mixing baked maps

    /// The share of the growth over which a texel's ice fades in.
    GROWING_IN: f32 = 0.012;
    /// No ice is gone before this melt.
    EARLIEST_DEATH: f32 = 0.001;
    /// How long before frost arrives the dew starts to draw back.
    MOAT_LEAD: f32 = 0.06;
    /// The share of the light that dew scatters.
    DEW_WHITENESS: f32 = 0.3;
    /// Where a bead ends in its map, as a share of its radius.
    BEAD_RIM: f32 = 0.95;
    /// The width of a bead's edge in its map, as a share of its full radius.
    BEAD_EDGE: f32 = 0.1;
    /// A bead that is less than this share of its full size grows no steeper.
    SMALLEST_BEAD: f32 = 0.05;
    /// The share of its relief that wet ice loses.
    WET_FLATTENING: f32 = 0.6;
    /// From this mask on, the relief in the normal map is the ice's and not the dew's.
    RELIEF_MASK: f32 = 0.2;
    /// The least that a normal is taken to rise from the surface.
    LEAST_RISE: f32 = 0.1;
    /// The share of the model's own bumps that ice hides.
    BUMP_HIDING: f32 = 0.7;
    /// The roughness of clear ice, and of white.
    ICE_ROUGHNESS: Vec2 = vec2(0.2, 0.55);
    /// The roughness of melt water.
    WATER_ROUGHNESS: f32 = 0.05;
}
