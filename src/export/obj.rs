//! Wavefront OBJ: a vertex for each point, a polyline for each branch, and a line for each piece of the deposits.

use super::{Item, pace};
use crate::Progress;
use glam::Vec3;
use std::io::{self, Write};

/// Nothing in a name may end the line, start a comment or join the next line.
pub(super) fn plain_name(name: &str) -> String {
    name.replace(|letter: char| letter.is_whitespace() || letter.is_control() || "#\\".contains(letter), "_")
}

pub(super) fn write(items: &[Item], out: &mut impl Write, progress: &Progress) -> io::Result<()> {
    writeln!(out, "# Frostwork")?;
    let mut written = 0;
    for item in items {
        written = write_frost(*item, written, out, progress)?;
    }
    Ok(())
}

/// Takes the number of vertices in the file so far, and returns the new one.
fn write_frost(
    Item { frost, options }: Item,
    mut written: usize,
    out: &mut impl Write,
    progress: &Progress,
) -> io::Result<usize> {
    let placement = options.object.as_ref().map(|object| object.placement);
    // Enough decimals for a ten-thousandth of a step.
    let decimals = (4.0 - (frost.step() * options.placement().scale).log10()).ceil().max(0.0) as usize;
    let vertex = |out: &mut dyn Write, local: Vec3| {
        let in_file = frost.mesh().frame().source(local);
        let [x, y, z] = placement.map_or(in_file, |placement| placement.apply(in_file)).to_array();
        writeln!(out, "v {x:.decimals$} {y:.decimals$} {z:.decimals$}")
    };
    let prefix = options.object.as_ref().map(|object| plain_name(&object.name) + "_").unwrap_or_default();
    let (points, places) = frost.remaining();
    if !points.is_empty() || options.object.is_none() {
        writeln!(out, "o {prefix}frost")?;
    }
    for (index, point) in points.iter().enumerate() {
        pace(progress, index, points.len())?;
        vertex(out, point.position())?;
    }
    for curve in frost.curves().iter() {
        out.write_all(b"l")?;
        for order in 0..curve.len() {
            write!(out, " {}", written + places[curve.at(order).index()] as usize + 1)?;
        }
        writeln!(out)?;
    }
    written += points.len();
    for (count, (_, piece)) in frost.pieces().enumerate() {
        if count == 0 {
            writeln!(out, "o {prefix}deposits")?;
        }
        piece.ends.into_iter().try_for_each(|end| vertex(out, end))?;
        written += 2;
        writeln!(out, "l {} {written}", written - 1)?;
    }
    Ok(written)
}
