// A crystal, a drop or a length of an icicle, as src/render/deposits.rs stores it in a segment, and what time does to it.
// src/frost/deposit/piece.rs has the same rules.

#import lib/ice
#import lib/packing
#import lib/segment

// In the camera's frame.
struct Piece {
    shape: u32,
    start: vec3f,
    // To its end.
    axis: vec3f,
    radii: vec2f,
    // Of the surface that it stands on.
    ground: vec3f,
    // From 0 to 1, as it melts.
    wet: f32,
    birth: f32,
}

// As large as it is now. It has no radius before its birth, after its end, and if it is too small to see.
fn piece_of(segment: Segment, fate: Taper) -> Piece {
    let shape = level_of(segment);
    let age = age_of(segment, 0u);
    let gone = unpack2x16unorm(fate.death_and_thickness).y;
    let is_there = age > 0.0 && (gone == 1.0 || frame.playhead < gone);
    let grown = select(saturate(age / max(pace_of(fate), TINY * TINY)), 1.0, frame.playhead == 1.0);
    let left = left_of(fate);
    var piece: Piece;
    piece.shape = shape;
    piece.start = to_camera(start_of(segment));
    piece.axis = turn(offset_of(segment)) * length_of(segment);
    piece.radii = 0.5 * unpack2x16float(segment.arrival) * frame.step;
    piece.ground = turn(unpack_direction(segment.normal));
    piece.wet = wetness_of(fate);
    piece.birth = frame.playhead - age;
    let footprint = footprint_at(piece.start) * frame.step;
    if shape == RING {
        piece.radii = max(piece.radii - piece.radii.x * (1.0 - grown * left), vec2f());
    } else if shape <= BARB {
        // From afar it thins away, and the layer takes its place.
        piece.radii *= sqrt(grown) * frame.thickness * resolved(CRYSTAL_SIGHT * length(piece.axis), footprint);
        piece.axis *= grown * left;
    } else {
        piece.radii *= grown * left * f32(piece.radii.x > 0.5 * footprint);
        piece.axis *= grown * left;
    }
    piece.radii *= f32(is_there && left > 0.0);
    return piece;
}
