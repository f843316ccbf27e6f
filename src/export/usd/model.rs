//! The model in USD, in its pose: one mesh for each material.

use super::materials::{self, Textures};
use super::motion::Motion;
use super::{array, identifier, open, pair, triple};
use crate::Progress;
use crate::export::corner_tint;
use crate::frost::Foothold;
use crate::mesh::Figure;
use crate::scene::look::Look;
use glam::{Quat, Vec2, Vec3};
use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};

pub(super) fn write(
    figure: Figure,
    look: &Look,
    (scope, textures): (&str, &Textures),
    motion: &Motion,
    out: &mut impl Write,
    progress: &Progress,
) -> io::Result<()> {
    let surface = figure.mesh.surface();
    let all = look.materials(figure.mesh);
    let mut groups: BTreeMap<usize, Vec<u32>> = BTreeMap::new();
    for triangle in surface.host.numbering.in_file_order() {
        groups.entry(surface.material_of(triangle)).or_default().push(triangle);
    }
    for (number, triangles) in groups {
        let material = &all[number];
        let name = format!("{number}_{}", identifier(&material.name));
        let name = name.trim_end_matches('_');
        open(out, "Mesh", &format!("Model{name}"), &format!("{scope}/Material{name}"))?;
        write_shape(figure, &triangles, motion, out, progress)?;

        for (set, uvs) in
            [("st", &surface.uvs), ("st1", &surface.host.second_uvs)].into_iter().filter(|set| !set.1.is_empty())
        {
            let corners = triangles.iter().flat_map(|&triangle| uvs[triangle as usize]);
            let values = corners.map(|uv| pair(if uv.is_finite() { uv } else { Vec2::ZERO }));
            array(out, &format!("texCoord2f[] primvars:{set}"), values, "faceVarying", progress)?;
        }
        let colours =
            |&triangle: &u32| surface.colours.get(triangle as usize).copied().filter(|_| material.takes_corner_colours);
        let tints: Vec<Vec3> =
            triangles.iter().flat_map(|triangle| colours(triangle).unwrap_or_default().map(corner_tint)).collect();
        let one_tint = tints.iter().all(|tint| *tint == tints[0]).then_some(tints[0]);
        if one_tint.is_none() {
            let values = tints.iter().map(|tint| triple(*tint * material.colour));
            array(out, "color3f[] primvars:displayColor", values, "faceVarying", progress)?;
        }
        writeln!(out, "    }}")?;
        materials::write(scope, &format!("Material{name}"), material, one_tint, textures, out)?;
    }
    Ok(())
}

fn write_shape(
    figure: Figure,
    triangles: &[u32],
    motion: &Motion,
    out: &mut impl Write,
    progress: &Progress,
) -> io::Result<()> {
    let surface = figure.mesh.surface();
    let mut points: Vec<Vec3> = Vec::new();
    let mut footholds = Vec::new();
    let mut known = HashMap::new();
    let mut indices = Vec::with_capacity(3 * triangles.len());
    for &triangle in triangles {
        let corners = figure.pose.map_or_else(|| surface.corners(triangle), |pose| pose.corners(triangle));
        for (corner, point) in corners.into_iter().enumerate() {
            // What only touches in this pose may part in another.
            let in_rig = (!motion.is_still()).then(|| surface.host.rig_vertices[triangle as usize][corner]);
            indices.push(*known.entry((point.to_array().map(f32::to_bits), in_rig)).or_insert_with(|| {
                points.push(point);
                footholds.push(Foothold { triangle, weights: Vec3::AXES[corner] });
                points.len() - 1
            }));
        }
    }
    let normals = triangles.iter().flat_map(|&triangle| {
        let turn = figure.pose.map_or(Quat::IDENTITY, |pose| pose.strains[triangle as usize].turn);
        surface.file_normals(triangle as usize).map(|normal| (turn * normal, triangle))
    });
    writeln!(out, "        uniform token subdivisionScheme = \"none\"\n        uniform bool doubleSided = 1")?;
    array(out, "int[] faceVertexCounts", triangles.iter().map(|_| 3), "", progress)?;
    array(out, "int[] faceVertexIndices", indices.into_iter(), "", progress)?;
    motion.write_points(out, &points, |index| footholds[index], 0.0, progress)?;
    motion.write_normals(out, &normals.collect::<Vec<_>>(), "faceVarying", progress)
}
