//! USD as text: the frost as linear curves of ice, with its needles and its deposits as objects of their own.

mod camera;
mod materials;
mod model;
mod motion;
mod solids;

use super::{Item, origin_of, pace};

use crate::mesh::Similarity;
use crate::{Anchor, Progress};
use glam::{DMat4, DVec3, Vec2, Vec3};
pub(super) use materials::{Textures, save_with_textures};
use motion::Motion;
use std::collections::HashSet;
use std::fmt::Display;
use std::io::{self, Write};

#[derive(Clone)]
struct Vertex {
    /// In local coordinates.
    position: Vec3,
    width: f32,
    birth: f32,
    death: f32,
    /// The point of the frost that it is fixed to.
    point: usize,
}

const ROOT: &str = "/Frostwork";

pub(super) fn write(items: &[Item], textures: &Textures, out: &mut impl Write, progress: &Progress) -> io::Result<()> {
    let options = items[0].options;
    // The defaults are centimetres, Y up, cubic curves and constant values, so each is written out.
    let (up, units) = (if options.z_up { "Z" } else { "Y" }, options.meters_per_unit);
    writeln!(out, "#usda 1.0\n(\n    defaultPrim = \"Frostwork\"\n    metersPerUnit = {units}\n    upAxis = \"{up}\"")?;
    let shot = options.shot.as_ref().filter(|_| options.with_model);
    if let Some(shot) = shot {
        camera::write_timing(shot, items.iter().any(|item| !item.options.motion.is_empty()), out)?;
    }
    writeln!(out, ")\n\ndef Xform \"Frostwork\"\n{{")?;
    let mut camera_origin = DVec3::ZERO;
    let mut taken = HashSet::from(["Camera".to_owned()]);
    for item in items {
        let Some(object) = &item.options.object else {
            camera_origin = origin_of(item.frost);
            if camera_origin != DVec3::ZERO {
                let DVec3 { x, y, z } = camera_origin;
                writeln!(
                    out,
                    "    double3 xformOp:translate = ({x}, {y}, {z})\n    uniform token[] xformOpOrder = [\"xformOp:translate\"]"
                )?;
            }
            write_frost(*item, ROOT, textures, out, progress)?;
            continue;
        };
        let mut name = identifier(&object.name);
        while name.starts_with(|letter: char| letter.is_ascii_digit()) || !taken.insert(name.clone()) {
            name.insert(0, '_');
        }
        let rows = |placement: Similarity| {
            let matrix = placement.matrix() * DMat4::from_translation(origin_of(item.frost));
            matrix.to_cols_array_2d().map(|[x, y, z, w]| format!("({x}, {y}, {z}, {w})")).join(", ")
        };
        writeln!(
            out,
            "    def Xform \"{name}\"\n    {{\n    matrix4d xformOp:transform = ({})",
            rows(object.placement)
        )?;
        let stances = &item.options.motion;
        if let Some(shot) = shot.filter(|_| stances.iter().any(|stance| stance.placement != stances[0].placement)) {
            writeln!(out, "    matrix4d xformOp:transform.timeSamples = {{")?;
            for (frame, stance) in (shot.first_frame..).zip(stances) {
                writeln!(out, "        {frame}: ({}),", rows(stance.placement))?;
            }
            writeln!(out, "    }}")?;
        }
        writeln!(out, "    uniform token[] xformOpOrder = [\"xformOp:transform\"]")?;
        write_frost(*item, &format!("{ROOT}/{name}"), textures, out, progress)?;
        writeln!(out, "    }}")?;
    }
    if let Some(shot) = shot {
        camera::write(shot, camera_origin, units, out)?;
    }
    writeln!(out, "}}")
}

/// A prim's name has only these letters.
fn identifier(name: &str) -> String {
    name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_")
}

/// Its prims and their materials, within the prim at the path `scope`.
fn write_frost(
    item: Item,
    scope: &str,
    textures: &Textures,
    out: &mut impl Write,
    progress: &Progress,
) -> io::Result<()> {
    let Item { frost, options } = item;
    let (frame, motion) = (frost.mesh().frame(), &Motion::of(item, origin_of(frost), progress));
    let vertex = |position: Vec3, width: f32, birth: f32, death: f32, point: usize| Vertex {
        point,
        position,
        width: width * frame.unit as f32,
        birth: frost.birth_in_scene(birth),
        death: frost.death_in_scene(death),
    };

    let curves = frost.curves();
    let vertices = curves.iter().flat_map(|curve| {
        (0..curve.len()).map(move |order| {
            let at = curve.at(order);
            vertex(at.position(), curve.width(order) * frost.local_step(), at.birth(), at.death(), at.index())
        })
    });
    if frost.vertex_count() > 0 || options.object.is_none() {
        open(out, "BasisCurves", "Frost", &format!("{scope}/Ice"))?;
        write_curves(out, curves.iter().map(|curve| curve.len()), vertices, item, motion, progress)?;
        array(out, "int[] primvars:level", curves.iter().map(|curve| curve.level()), "uniform", progress)?;
        array(out, "int[] primvars:branch", curves.iter().map(|curve| curve.branch()), "uniform", progress)?;
        writeln!(out, "    }}")?;
    }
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
        open(out, "BasisCurves", "Hoar", &format!("{scope}/Ice"))?;
        write_curves(out, needles.iter().map(|_| 2), ends, item, motion, progress)?;
        writeln!(out, "    }}")?;
    }
    solids::write(item, scope, motion, out, progress)?;
    materials::write_ice(&options.look, scope, out)?;
    if options.with_model {
        model::write(frost.figure(), &options.look, (scope, textures), motion, out, progress)?;
    }
    Ok(())
}

fn pair(value: Vec2) -> String {
    format!("({}, {})", value.x, value.y)
}

fn triple(value: Vec3) -> String {
    format!("({}, {}, {})", value.x, value.y, value.z)
}

/// Begins a prim that has the material at this path.
fn open(out: &mut impl Write, kind: &str, name: &str, material: &str) -> io::Result<()> {
    writeln!(out, "    def {kind} \"{name}\" (\n        prepend apiSchemas = [\"MaterialBindingAPI\"]\n    )\n    {{")?;
    writeln!(out, "        rel material:binding = <{material}>")
}

/// No normals are written: they would turn the tubes into ribbons.
fn write_curves(
    out: &mut impl Write,
    counts: impl Iterator<Item = usize>,
    vertices: impl Iterator<Item = Vertex> + Clone,
    Item { frost, options }: Item,
    motion: &Motion,
    progress: &Progress,
) -> io::Result<()> {
    writeln!(out, "        uniform token type = \"linear\"\n        uniform token wrap = \"nonperiodic\"")?;
    array(out, "int[] curveVertexCounts", counts, "", progress)?;
    let (points, fixed_to): (Vec<Vec3>, Vec<usize>) =
        vertices.clone().map(|vertex| (vertex.position, vertex.point)).unzip();
    let widest = vertices.clone().map(|vertex| vertex.width).fold(0.0, f32::max);
    motion.write_points(out, &points, |index| frost.vertex(fixed_to[index]).anchor(), widest / 2.0, progress)?;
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
    write!(out, "        {name} = ")?;
    list(out, values, progress)?;
    if interpolation.is_empty() {
        writeln!(out)
    } else {
        writeln!(out, " (\n            interpolation = \"{interpolation}\"\n        )")
    }
}

fn list(out: &mut impl Write, values: impl Iterator<Item = impl Display>, progress: &Progress) -> io::Result<()> {
    const A_LINE: usize = 64;
    write!(out, "[")?;
    for (index, value) in values.enumerate() {
        pace(progress, index, index + (1 << 20))?;
        if index > 0 {
            write!(out, "{}", if index % A_LINE == 0 { ",\n" } else { ", " })?;
        }
        write!(out, "{value}")?;
    }
    write!(out, "]")
}
