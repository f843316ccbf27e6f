//! A furnished room as a scene of named objects, in OBJ or GLB.

use super::glb::Glb;
use crate::Result;
use crate::base::colour::{Ink, to_linear};
use crate::base::files;
use glam::DVec3;
use serde_json::json;
use std::io::{self, Write};
use std::path::Path;

/// A named, coloured triangle mesh of a scene.
#[derive(Clone, Debug, Default)]
pub(crate) struct Piece {
    pub name: String,
    pub corners: Vec<(DVec3, Ink)>,
    pub triangles: Vec<[usize; 3]>,
}

/// GLB if the name says so, and otherwise OBJ.
pub(crate) fn save_pieces(pieces: &[Piece], path: &Path) -> Result<()> {
    files::write(path, |out| if files::extension(path) == "glb" { glb(pieces, out) } else { obj(pieces, out) })
}

fn obj(pieces: &[Piece], out: &mut impl Write) -> io::Result<()> {
    let mut first = 1;
    for piece in pieces {
        writeln!(out, "o {}", super::obj::plain_name(&piece.name))?;
        for (at, ink) in &piece.corners {
            let [red, green, blue, _] = ink.0.map(|channel| f32::from(channel) / 255.0);
            writeln!(out, "v {:.6} {:.6} {:.6} {red:.3} {green:.3} {blue:.3}", at.x, at.y, at.z)?;
        }
        piece
            .triangles
            .iter()
            .try_for_each(|[a, b, c]| writeln!(out, "f {} {} {}", first + a, first + b, first + c))?;
        first += piece.corners.len();
    }
    Ok(())
}

fn glb(pieces: &[Piece], out: &mut impl Write) -> io::Result<()> {
    let mut file = Glb::default();
    let material =
        json!({"name": "furniture", "pbrMetallicRoughness": {"metallicFactor": 0.0, "roughnessFactor": 0.8}});
    for piece in pieces.iter().filter(|piece| !piece.triangles.is_empty()) {
        let origin = crate::geometry::DAabb::of(piece.corners.iter().map(|corner| corner.0)).center();
        let positions = file.attribute(piece.corners.iter().map(|(at, _)| (*at - origin).as_vec3().to_array()));
        let colours =
            file.attribute(piece.corners.iter().map(|(_, ink)| [ink.0[0], ink.0[1], ink.0[2]].map(to_linear)));
        file.object(
            &piece.name,
            origin.to_array(),
            json!({"POSITION": positions, "COLOR_0": colours}),
            piece.triangles.iter().flatten().map(|&corner| corner as u32),
            &material,
        );
    }
    file.write(out)
}
