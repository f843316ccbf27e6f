//! USD as text: the frost as linear curves of ice, with its needles and its deposits as objects of their own.

mod camera;
mod materials;
mod model;
mod solids;

use super::{ExportOptions, needs_double, pace};
use crate::geometry::Aabb;
use crate::{Anchor, Frost, Progress};
use glam::{DVec3, Vec2, Vec3};
pub(super) use materials::{Textures, save_with_textures};
use std::fmt::Display;
use std::io::{self, Write};

#[derive(Clone)]
struct Vertex {
    position: Vec3,
    width: f32,
    birth: f32,
    death: f32,
    /// The point of the frost that it is fixed to.
    point: usize,
}

pub(super) fn write(
    frost: &Frost,
    options: &ExportOptions,
    textures: &Textures,
    out: &mut impl Write,
    progress: &Progress,
) -> io::Result<()> {
    // The defaults are centimetres, Y up, cubic curves and constant values, so each is written out.
    let (up, units) = (if options.z_up { "Z" } else { "Y" }, options.meters_per_unit);
    writeln!(out, "#usda 1.0\n(\n    defaultPrim = \"Frostwork\"\n    metersPerUnit = {units}\n    upAxis = \"{up}\"")?;
    let shot = options.shot.as_ref().filter(|_| options.with_model);
    if let Some(shot) = shot {
        camera::write_timing(shot, out)?;
    }
    writeln!(out, ")\n\ndef Xform \"Frostwork\"\n{{")?;
    // Points are single precision, so far from the origin they are measured from the mesh's middle.
    let frame = frost.mesh().frame();
    let origin = if needs_double(frost) { frame.origin } else { DVec3::ZERO };
    if origin != DVec3::ZERO {
        writeln!(
            out,
            "    double3 xformOp:translate = ({}, {}, {})\n    uniform token[] xformOpOrder = [\"xformOp:translate\"]",
            origin.x, origin.y, origin.z
        )?;
    }
    let vertex = |position: Vec3, width: f32, birth: f32, death: f32, point: usize| Vertex {
        point,
        position: (frame.source(position) - origin).as_vec3(),
        width: width * frame.unit as f32,
        birth,
        death,
    };

    let curves = frost.curves();
    let vertices = curves.iter().flat_map(|curve| {
        (0..curve.len()).map(move |order| {
            let at = curve.at(order);
            vertex(at.position(), curve.width(order) * frost.local_step(), at.birth(), at.death(), at.index())
        })
    });
    begin(out, "Frost", curves.iter().map(|curve| curve.len()), vertices, frost, options, progress)?;
    array(out, "int[] primvars:level", curves.iter().map(|curve| curve.level()), "uniform", progress)?;
    array(out, "int[] primvars:branch", curves.iter().map(|curve| curve.branch()), "uniform", progress)?;
    writeln!(out, "    }}")?;

    let needles = frost.needles();
    if !needles.is_empty() {
        let ends = needles.iter().flat_map(|needle| {
            let death = frost.death_of(needle);
            [
                vertex(needle.ends[0], needle.width, needle.birth, death, needle.point as usize),
                vertex(
                    needle.ends[1],
                    0.2 * needle.width,
                    (needle.birth + 0.05).min(1.0),
                    death,
                    needle.point as usize,
                ),
            ]
        });
        begin(out, "Hoar", needles.iter().map(|_| 2), ends, frost, options, progress)?;
        writeln!(out, "    }}")?;
    }
    solids::write(frost, options, origin, out, progress)?;
    materials::write_ice(&options.look, out)?;
    if options.with_model {
        model::write(frost.figure(), &options.look, textures, origin, out, progress)?;
    }
    if let Some(shot) = shot {
        camera::write(shot, frame, origin, units, out)?;
    }
    writeln!(out, "}}")
}

fn pair(value: Vec2) -> String {
    format!("({}, {})", value.x, value.y)
}

fn triple(value: Vec3) -> String {
    format!("({}, {}, {})", value.x, value.y, value.z)
}

/// Begins a prim that has a material.
fn open(out: &mut impl Write, kind: &str, name: &str, material: &str) -> io::Result<()> {
    writeln!(out, "    def {kind} \"{name}\" (\n        prepend apiSchemas = [\"MaterialBindingAPI\"]\n    )\n    {{")?;
    writeln!(out, "        rel material:binding = </Frostwork/{material}>")
}

/// No normals are written: they would turn the tubes into ribbons.
fn begin(
    out: &mut impl Write,
    name: &str,
    counts: impl Iterator<Item = usize>,
    vertices: impl Iterator<Item = Vertex> + Clone,
    frost: &Frost,
    options: &ExportOptions,
    progress: &Progress,
) -> io::Result<()> {
    open(out, "BasisCurves", name, "Ice")?;
    writeln!(out, "        uniform token type = \"linear\"\n        uniform token wrap = \"nonperiodic\"")?;
    let bounds =
        vertices.clone().map(|vertex| Aabb::of([vertex.position]).grown(vertex.width / 2.0)).reduce(Aabb::union);
    bounds.iter().try_for_each(|bounds| {
        array(out, "float3[] extent", [bounds.min, bounds.max].map(triple).into_iter(), "", progress)
    })?;
    array(out, "int[] curveVertexCounts", counts, "", progress)?;
    array(out, "point3f[] points", vertices.clone().map(|vertex| triple(vertex.position)), "", progress)?;
    array(out, "float[] widths", vertices.clone().map(|vertex| vertex.width), "vertex", progress)?;
    if options.anchors {
        let anchors: Vec<_> = vertices.clone().map(|vertex| frost.vertex(vertex.point).file_anchor()).collect();
        write_anchors(&anchors, out, progress)?;
    }
    if frost.has_deaths() {
        array(out, "float[] primvars:death", vertices.clone().map(|vertex| vertex.death), "vertex", progress)?;
    }
    array(out, "float[] primvars:birth", vertices.map(|vertex| vertex.birth), "vertex", progress)
}

fn write_anchors(anchors: &[Anchor], out: &mut impl Write, progress: &Progress) -> io::Result<()> {
    array(out, "int[] primvars:triangle", anchors.iter().map(|anchor| anchor.triangle), "vertex", progress)?;
    array(out, "float3[] primvars:weights", anchors.iter().map(|anchor| triple(anchor.weights)), "vertex", progress)?;
    array(out, "texCoord2f[] primvars:st", anchors.iter().map(|anchor| pair(anchor.uv)), "vertex", progress)
}

fn array(
    out: &mut impl Write,
    name: &str,
    values: impl Iterator<Item = impl Display>,
    interpolation: &str,
    progress: &Progress,
) -> io::Result<()> {
    write!(out, "        {name} = [")?;
    for (index, value) in values.enumerate() {
        pace(progress, index, index + (1 << 20))?;
        write!(
            out,
            "{}{value}",
            if index == 0 {
                ""
            } else if index % 64 == 0 {
                ",\n"
            } else {
                ", "
            }
        )?;
    }
    if interpolation.is_empty() {
        writeln!(out, "]")
    } else {
        writeln!(out, "] (\n            interpolation = \"{interpolation}\"\n        )")
    }
}
