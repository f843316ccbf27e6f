//! What maps cannot hold, as lists of points that a program can put shapes on, and carry along by their place in the maps.

use crate::Frost;
use crate::export::Kept;
use crate::frost::{Foothold, Piece, Shape};
use glam::{Vec2, Vec3};
use std::io::{self, Write};

const NEEDLE_COLUMNS: [&str; 13] = ["x", "y", "z", "dx", "dy", "dz", "nx", "ny", "nz", "s", "t", "birth", "death"];
/// A deposit has these too: from its foot to its start, its width there, when it is full grown, and its form.
const DEPOSIT_COLUMNS: [&str; 6] = ["ox", "oy", "oz", "width", "ripe", "form"];

pub(super) fn write_floats<const N: usize>(out: &mut dyn Write, numbers: [f32; N]) -> io::Result<()> {
    out.write_all(numbers.map(f32::to_le_bytes).as_flattened())
}

fn write_header(out: &mut dyn Write, count: usize, columns: &[&str]) -> io::Result<()> {
    writeln!(out, "ply\nformat binary_little_endian 1.0\ncomment Frostwork\nelement vertex {count}")?;
    columns.iter().try_for_each(|name| writeln!(out, "property float {name}"))?;
    writeln!(out, "end_header")
}

/// The columns from `x` to `t`. `vectors` are its way and its normal. Returns its foot, in local coordinates.
fn write_place(
    frost: &Frost,
    uvs: &[[Vec2; 3]],
    at: Foothold,
    vectors: [Vec3; 2],
    out: &mut dyn Write,
) -> io::Result<Vec3> {
    let (surface, Foothold { triangle, weights }) = (frost.mesh().surface(), at);
    let ([a, b, c], [first, second, third]) = (uvs[triangle as usize], surface.corners(triangle));
    let foot = first * weights.x + second * weights.y + third * weights.z;
    write_floats(out, surface.frame.source(foot).as_vec3().to_array())?;
    write_floats(out, (vectors[0] * surface.frame.unit as f32).to_array())?;
    write_floats(out, vectors[1].to_array())?;
    write_floats(out, (a * weights.x + b * weights.y + c * weights.z).to_array())?;
    Ok(foot)
}

pub(super) fn write_needles(frost: &Frost, uvs: &[[Vec2; 3]], out: &mut dyn Write) -> io::Result<()> {
    let needles = frost.needles();
    write_header(out, needles.len(), &NEEDLE_COLUMNS)?;
    for needle in needles {
        let at = Foothold {
            triangle: needle.triangle,
            weights: frost.mesh().surface().weights(needle.triangle, needle.ends[0]),
        };
        write_place(frost, uvs, at, [needle.ends[1] - needle.ends[0], needle.normal], out)?;
        write_floats(out, [frost.birth_in_scene(needle.birth), frost.death_in_scene(frost.death_of(&needle))])?;
    }
    Ok(())
}

/// An icicle is one point.
pub(super) fn write_deposits(frost: &Frost, uvs: &[[Vec2; 3]], out: &mut dyn Write) -> io::Result<()> {
    let mut pieces: Vec<(usize, Piece)> = Vec::new();
    for (index, piece) in frost.pieces().filter(|(_, piece)| Kept::BesideMaps.holds(frost, piece)) {
        match pieces.last_mut().filter(|_| piece.shape == Shape::Ring && piece.parent > 0) {
            Some((_, icicle)) => icicle.ends[1] = piece.ends[1],
            None => pieces.push((index, piece)),
        }
    }
    write_header(out, pieces.len(), &[&NEEDLE_COLUMNS[..], &DEPOSIT_COLUMNS].concat())?;
    let unit = frost.mesh().frame().unit as f32;
    for (index, piece) in pieces {
        let foot =
            write_place(frost, uvs, frost.piece_anchor(index), [piece.ends[1] - piece.ends[0], piece.normal], out)?;
        write_floats(out, [frost.birth_in_scene(piece.life.birth), frost.death_in_scene(piece.life.death)])?;
        write_floats(out, ((piece.ends[0] - foot) * unit).to_array())?;
        write_floats(
            out,
            [piece.widths[0] * unit, frost.birth_in_scene(piece.life.ripe), f32::from(piece.form() as u8)],
        )?;
    }
    Ok(())
}
