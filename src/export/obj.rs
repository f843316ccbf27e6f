//! Wavefront OBJ: a vertex for each point, a polyline for each branch, and a line for each piece of the deposits.

use super::pace;
use crate::{Frost, Progress};
use std::io::{self, Write};

pub(super) fn write(frost: &Frost, out: &mut impl Write, progress: &Progress) -> io::Result<()> {
    // Enough decimals for a ten-thousandth of a step.
    let decimals = (4.0 - frost.step().log10()).ceil().max(0.0) as usize;
    writeln!(out, "# Frostwork\no frost")?;
    let (points, places) = frost.remaining();
    for (index, vertex) in points.iter().enumerate() {
        pace(progress, index, points.len())?;
        let [x, y, z] = frost.mesh().frame().source(vertex.position()).to_array();
        writeln!(out, "v {x:.decimals$} {y:.decimals$} {z:.decimals$}")?;
    }
    for curve in frost.curves().iter() {
        out.write_all(b"l")?;
        for order in 0..curve.len() {
            write!(out, " {}", places[curve.at(order).index()] + 1)?;
        }
        writeln!(out)?;
    }
    for (count, (_, piece)) in frost.pieces().enumerate() {
        if count == 0 {
            writeln!(out, "o deposits")?;
        }
        for [x, y, z] in piece.ends.map(|end| frost.mesh().frame().source(end).to_array()) {
            writeln!(out, "v {x:.decimals$} {y:.decimals$} {z:.decimals$}")?;
        }
        let first = points.len() + 2 * count + 1;
        writeln!(out, "l {first} {}", first + 1)?;
    }
    Ok(())
}
