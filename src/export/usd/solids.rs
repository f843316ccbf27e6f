//! Deposits as meshes in USD.

use super::{array, open, triple};
use crate::Progress;
use crate::export::Item;
use crate::export::Kept;
use crate::export::solids::{Solid, solids};
use crate::geometry::Aabb;
use glam::DVec3;
use std::io::{self, Write};

/// Points are measured from `origin`.
pub(super) fn write(
    Item { frost, options }: Item,
    scope: &str,
    origin: DVec3,
    out: &mut impl Write,
    progress: &Progress,
) -> io::Result<()> {
    let frame = frost.mesh().frame();
    let solids = solids(frost, Kept::All);
    for Solid { name, is_clear, corners, triangles } in &solids {
        open(out, "Mesh", name, &format!("{scope}/{}", if *is_clear { "ClearIce" } else { "WhiteIce" }))?;
        writeln!(out, "        uniform token subdivisionScheme = \"none\"")?;
        let points = corners.iter().map(|corner| (frame.source(corner.position) - origin).as_vec3());
        let bounds = Aabb::of(points.clone());
        array(out, "float3[] extent", [bounds.min, bounds.max].map(triple).into_iter(), "", progress)?;
        array(out, "int[] faceVertexCounts", triangles.iter().map(|_| 3), "", progress)?;
        array(out, "int[] faceVertexIndices", triangles.iter().flatten(), "", progress)?;
        array(out, "point3f[] points", points.map(triple), "", progress)?;
        if *is_clear {
            array(out, "normal3f[] normals", corners.iter().map(|corner| triple(corner.normal)), "vertex", progress)?;
        }
        if options.anchors {
            let anchors: Vec<_> = corners.iter().map(|corner| frost.file_anchor(corner.foothold)).collect();
            super::write_anchors(&anchors, out, progress)?;
        }
        if frost.has_deaths() {
            array(out, "float[] primvars:death", corners.iter().map(|corner| corner.death), "vertex", progress)?;
        }
        array(out, "float[] primvars:birth", corners.iter().map(|corner| corner.birth), "vertex", progress)?;
        writeln!(out, "    }}")?;
    }
    if solids.is_empty() { Ok(()) } else { super::materials::write_deposits(&options.look, scope, out) }
}
