//! Binary PLY: a vertex for each point, and an edge from each parent to its child. The ferns come first, and then the deposits.

use super::{ExportOptions, needs_double, pace};
use crate::frost::{Foothold, Piece, Shape};
use crate::{Anchor, Frost, Progress};
use glam::Vec3;
use std::io::{self, Write};

const FERN: u8 = 0;

struct Row {
    /// In local coordinates.
    position: Vec3,
    normal: Vec3,
    birth: f32,
    /// In the mesh file's units.
    width: f32,
    branch: u32,
    level: u8,
    death: f32,
    form: u8,
}

pub(super) fn write(
    frost: &Frost,
    options: &ExportOptions,
    out: &mut impl Write,
    progress: &Progress,
) -> io::Result<()> {
    let (points, places) = frost.remaining();
    let pieces: Vec<(usize, Piece)> = frost.pieces().collect();
    let (ends, edges) = joined(&pieces);
    write_header(frost, options, [points.len() + ends.len(), frost.segment_count() + edges.len()], out)?;
    let double = needs_double(frost);
    for (index, vertex) in points.iter().enumerate() {
        pace(progress, index, points.len() + ends.len())?;
        let point = vertex.to_point();
        let row = Row {
            position: vertex.position(),
            normal: point.normal,
            birth: point.birth,
            width: point.width,
            branch: point.branch,
            level: point.level,
            death: vertex.death(),
            form: FERN,
        };
        row.write(frost, double, options.anchors.then(|| vertex.anchor()), out)?;
    }
    let first_branch = frost.branch_count() as u32;
    for (index, &(number, end)) in ends.iter().enumerate() {
        pace(progress, points.len() + index, points.len() + ends.len())?;
        let (place, piece) = &pieces[number as usize];
        let row = Row {
            position: piece.ends[end],
            normal: piece.normal,
            birth: piece.life.birth,
            width: piece.widths[end] * frost.mesh().frame().unit as f32,
            branch: first_branch + number,
            level: u8::from(piece.parent > 0 && piece.shape != Shape::Ring),
            death: piece.life.death,
            form: piece.form() as u8,
        };
        row.write(frost, double, options.anchors.then(|| frost.piece_anchor(*place)), out)?;
    }
    for child in frost.vertices() {
        if let Some(parent) = child.parent() {
            out.write_all([parent, child].map(|end| places[end.index()].to_le_bytes()).as_flattened())?;
        }
    }
    for edge in edges {
        out.write_all(edge.map(|end| (points.len() as u32 + end).to_le_bytes()).as_flattened())?;
    }
    Ok(())
}

/// The pieces as a forest: its vertices, each an end of a piece, and its edges. A piece is cut where another leaves it.
fn joined(pieces: &[(usize, Piece)]) -> (Vec<(u32, usize)>, Vec<[u32; 2]>) {
    let mut ends: Vec<(u32, usize)> = (0..pieces.len() as u32).map(|number| (number, 0)).collect();
    let mut edges = Vec::new();
    // By piece: its vertex that is furthest along so far, unless the next length of its icicle has ended it.
    let mut furthest: Vec<Option<u32>> = (0..pieces.len() as u32).map(Some).collect();
    for (number, (place, piece)) in (0..).zip(pieces).filter(|(_, (_, piece))| piece.parent > 0) {
        let Ok(parent) = pieces.binary_search_by_key(&(place - usize::from(piece.parent)), |other| other.0) else {
            continue;
        };
        edges.extend(furthest[parent].map(|before| [before, number]));
        furthest[parent] = (piece.shape != Shape::Ring).then_some(number);
    }
    for (number, before) in (0..).zip(furthest) {
        if let Some(before) = before {
            edges.push([before, ends.len() as u32]);
            ends.push((number, 1));
        }
    }
    (ends, edges)
}

fn write_header(
    frost: &Frost,
    options: &ExportOptions,
    [vertices, edges]: [usize; 2],
    out: &mut impl Write,
) -> io::Result<()> {
    let real = if needs_double(frost) { "double" } else { "float" };
    writeln!(out, "ply\nformat binary_little_endian 1.0\ncomment Frostwork\nelement vertex {vertices}")?;
    ["x", "y", "z"].iter().try_for_each(|name| writeln!(out, "property {real} {name}"))?;
    ["nx", "ny", "nz", "birth", "width"].iter().try_for_each(|name| writeln!(out, "property float {name}"))?;
    writeln!(out, "property int branch\nproperty uchar level")?;
    if frost.has_deaths() {
        writeln!(out, "property float death")?;
    }
    if options.anchors {
        writeln!(out, "property int triangle")?;
        ["weight1", "weight2", "s", "t"].iter().try_for_each(|name| writeln!(out, "property float {name}"))?;
    }
    writeln!(out, "property uchar form\nelement edge {edges}")?;
    writeln!(out, "property int vertex1\nproperty int vertex2\nend_header")
}

impl Row {
    fn write(&self, frost: &Frost, double: bool, foothold: Option<Foothold>, out: &mut impl Write) -> io::Result<()> {
        for coordinate in frost.mesh().frame().source(self.position).to_array() {
            if double {
                out.write_all(&coordinate.to_le_bytes())?
            } else {
                out.write_all(&(coordinate as f32).to_le_bytes())?
            }
        }
        for value in [self.normal.x, self.normal.y, self.normal.z, self.birth, self.width] {
            out.write_all(&value.to_le_bytes())?;
        }
        out.write_all(&self.branch.to_le_bytes())?;
        out.write_all(&[self.level])?;
        if frost.has_deaths() {
            out.write_all(&self.death.to_le_bytes())?;
        }
        if let Some(foothold) = foothold {
            let Anchor { triangle, weights, uv } = frost.file_anchor(foothold);
            out.write_all(&triangle.to_le_bytes())?;
            out.write_all([weights.y, weights.z, uv.x, uv.y].map(f32::to_le_bytes).as_flattened())?;
        }
        out.write_all(&[self.form])
    }
}
