//! Deposits as meshes in USD.

use super::motion::Motion;
use super::{array, open};
use crate::Progress;
use crate::export::Item;
use crate::export::Kept;
use crate::export::solids::{Solid, solids};

use std::io::{self, Write};

pub(super) fn write(
    Item { frost, options }: Item,
    scope: &str,
    motion: &Motion,
    out: &mut impl Write,
    progress: &Progress,
) -> io::Result<()> {
    let solids = solids(frost, Kept::All);
    for Solid { name, is_clear, corners, triangles } in &solids {
        open(out, "Mesh", name, &format!("{scope}/{}", if *is_clear { "ClearIce" } else { "WhiteIce" }))?;
        writeln!(out, "        uniform token subdivisionScheme = \"none\"")?;
        array(out, "int[] faceVertexCounts", triangles.iter().map(|_| 3), "", progress)?;
        array(out, "int[] faceVertexIndices", triangles.iter().flatten(), "", progress)?;
        let points: Vec<_> = corners.iter().map(|corner| corner.position).collect();
        motion.write_points(out, &points, |index| corners[index].foothold, 0.0, progress)?;
        if *is_clear {
            let normals: Vec<_> = corners.iter().map(|corner| (corner.normal, corner.foothold.triangle)).collect();
            motion.write_normals(out, &normals, "vertex", progress)?;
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
