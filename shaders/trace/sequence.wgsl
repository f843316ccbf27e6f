// The numbers that paths are drawn by: Sobol's first two dimensions, shuffled and scrambled for each use as in Burley's
// "Practical hash-based Owen scrambling" (2020).
//
// Pixels take their turns from one sequence in Morton order, after Ahmed and Wonka (2020). So neighbours make up for each
// other's errors, which a denoiser then removes. They depend on the pixel alone, so a still scene does not flicker.

#import lib/packing
#import lib/random

// Pixels share a sequence in squares of this side.
const SHARING_SIDE: u32 = 256u;

struct Sequence {
    index: u32,
    seed: u32,
}

// `pixel` is in the whole picture, and has `1 << bits` turns.
fn sequence_of(pixel: vec2u, sample: u32, bits: u32) -> Sequence {
    var spread = pixel % SHARING_SIDE;
    spread = (spread | (spread << vec2u(4u))) & vec2u(0x0f0fu);
    spread = (spread | (spread << vec2u(2u))) & vec2u(0x3333u);
    spread = (spread | (spread << vec2u(1u))) & vec2u(0x5555u);
    return Sequence(((spread.x | (spread.y << 1u)) << bits) + sample, hash_cell(vec3i(vec2i(pixel / SHARING_SIDE), 1)));
}

// Flips each bit by a hash of those below it.
fn flip_by_lower_bits(word: u32, seed: u32) -> u32 {
    var bits = word;
    bits ^= bits * 0x3d20adeau;
    bits += seed;
    bits *= (seed >> 16u) | 1u;
    bits ^= bits * 0x05526c56u;
    return bits ^ (bits * 0x53a22864u);
}

// Two numbers from 0 to just under 1. Each `purpose` has its own.
fn draw_pair(sequence: Sequence, purpose: u32) -> vec2f {
    let seed = scramble(sequence.seed + purpose);
    let index = reverseBits(flip_by_lower_bits(reverseBits(sequence.index), seed));
    // The second dimension's matrix is Pascal's triangle, modulo 2.
    var second = index;
    second ^= (second >> 1u) & 0x55555555u;
    second ^= (second >> 2u) & 0x33333333u;
    second ^= (second >> 4u) & 0x0f0f0f0fu;
    second ^= (second >> 8u) & 0x00ff00ffu;
    second ^= second >> 16u;
    let bits = reverseBits(vec2u(flip_by_lower_bits(index, scramble(seed)), flip_by_lower_bits(second, scramble(seed + 1u))));
    return vec2f(vec2i(bits >> vec2u(8u))) / f32(1u << 24u);
}

// Four coarse numbers from 0 to 1, for what need not be evenly spread.
fn draw_lots(sequence: Sequence, purpose: u32) -> vec4f {
    return (random(scramble(sequence.index) + sequence.seed + purpose) * MOST_IN_8_BITS + 0.5) / (MOST_IN_8_BITS + 1.0);
}
