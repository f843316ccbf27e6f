//! Binary PLY: a vertex for each point, and an edge from each parent to its child.

use super::{ExportOptions, needs_double, pace};
use crate::{Anchor, Frost, Progress};
use std::io::{self, Write};

pub(super) fn write(
    frost: &Frost,
    options: &ExportOptions,
    out: &mut impl Write,
    progress: &Progress,
) -> io::Result<()> {
    let (points, places) = frost.remaining();
    let double = needs_double(frost);
    let real = if double { "double" } else { "float" };
    writeln!(out, "ply\nformat binary_little_endian 1.0\ncomment Frostwork\nelement vertex {}", points.len())?;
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
    writeln!(out, "element edge {}", frost.segment_count())?;
    writeln!(out, "property int vertex1\nproperty int vertex2\nend_header")?;

    for (index, vertex) in points.iter().enumerate() {
        pace(progress, index, points.len())?;
        let point = vertex.to_point();
        for coordinate in point.position.to_array() {
            if double {
                out.write_all(&coordinate.to_le_bytes())?
            } else {
                out.write_all(&(coordinate as f32).to_le_bytes())?
            }
        }
        for value in [point.normal.x, point.normal.y, point.normal.z, point.birth, point.width] {
            out.write_all(&value.to_le_bytes())?;
        }
        out.write_all(&point.branch.to_le_bytes())?;
        out.write_all(&[point.level])?;
        if frost.has_deaths() {
            out.write_all(&vertex.death().to_le_bytes())?;
        }
        if options.anchors {
            let Anchor { triangle, weights, uv } = vertex.file_anchor();
            out.write_all(&triangle.to_le_bytes())?;
            out.write_all([weights.y, weights.z, uv.x, uv.y].map(f32::to_le_bytes).as_flattened())?;
        }
    }
    for child in frost.vertices() {
        if let Some(parent) = child.parent() {
            out.write_all([parent, child].map(|end| places[end.index()].to_le_bytes()).as_flattened())?;
        }
    }
    Ok(())
}
