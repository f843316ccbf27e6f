//! Polygons as a file: JSON with their neighbours, OBJ or GLB with an object for each island, or what Detour or Godot loads.

use super::{NavMesh, Polygons, detour};
use crate::Result;
use crate::base::colour::Ink;
use crate::base::files;
use crate::export::{Piece, save_pieces};
use glam::DVec3;
use serde_json::{Value, json};
use std::io::{self, Write};
use std::path::Path;

/// For the islands, largest first, and then round again from the second.
const ISLAND_INKS: [u32; 8] = [0x30c0b0, 0xf08a5d, 0x8e7cf0, 0xe86aa6, 0x9bd154, 0x58a6ff, 0xd9b44a, 0xc9785a];

impl NavMesh {
    pub(crate) fn island_ink(island: u32) -> Ink {
        let index = if island == 0 { 0 } else { 1 + (island as usize - 1) % (ISLAND_INKS.len() - 1) };
        Ink::rgb(ISLAND_INKS[index])
    }
}

impl Polygons {
    pub(crate) const EXTENSIONS: &[&str] = &["obj", "glb", "json", "bin", "tres"];

    /// Writes `.json` or `.obj` in the level's own coordinates; or with Y up `.glb`, Detour's `.bin` or Godot's `.tres`.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        files::check_extension(path, Self::EXTENSIONS)?;
        match files::extension(path).as_str() {
            "json" => files::write(path, |out| writeln!(out, "{}", self.to_json())),
            "tres" => files::write(path, |out| self.write_for_godot(out)),
            "bin" => {
                let bytes = detour::mesh_set(self).map_err(|error| error.in_file(path))?;
                files::write(path, |out| out.write_all(&bytes))
            }
            "glb" => save_pieces(&self.pieces(|vertex| self.upright(vertex)), path),
            _ => save_pieces(&self.pieces(|vertex| self.vertices[vertex as usize]), path),
        }
    }

    fn pieces(&self, place: impl Fn(u32) -> DVec3) -> Vec<Piece> {
        let named = |island| Piece { name: format!("island-{island}"), ..Piece::default() };
        let mut pieces: Vec<Piece> = (0..self.island_count()).map(named).collect();
        let mut numbers = vec![None; self.vertices.len()];
        for polygon in &self.polygons {
            let piece = &mut pieces[polygon.island as usize];
            for triangle in &polygon.surface {
                let corners = triangle.map(|vertex| {
                    *numbers[vertex as usize].get_or_insert_with(|| {
                        piece.corners.push((place(vertex), NavMesh::island_ink(polygon.island)));
                        piece.corners.len() - 1
                    })
                });
                piece.triangles.push(corners);
            }
        }
        pieces
    }

    fn to_json(&self) -> Value {
        let polygons = || self.polygons.iter();
        let mut file = json!({
            "up": self.up.name(),
            "vertices": self.vertices,
            "polygons": polygons().map(|polygon| &polygon.corners).collect::<Vec<_>>(),
            "neighbours": polygons().map(|polygon| &polygon.neighbours).collect::<Vec<_>>(),
            "islands": polygons().map(|polygon| polygon.island).collect::<Vec<_>>(),
        });
        if self.polygons.iter().any(|polygon| polygon.surface.len() > 1) {
            file["surfaces"] = json!(polygons().map(|polygon| &polygon.surface).collect::<Vec<_>>());
        }
        file
    }

    /// A `NavigationMesh` resource of Godot 4, in which fronts are clockwise.
    fn write_for_godot(&self, out: &mut impl Write) -> io::Result<()> {
        let corners = (0..self.corner_count as u32).flat_map(|vertex| self.upright(vertex).to_array());
        let corners: Vec<String> = corners.map(|number| (number as f32).to_string()).collect();
        let polygons = self.polygons.iter().map(|polygon| {
            let corners: Vec<String> = polygon.corners.iter().rev().map(u32::to_string).collect();
            format!("PackedInt32Array({})", corners.join(", "))
        });
        writeln!(out, "[gd_resource type=\"NavigationMesh\" format=3]\n\n[resource]")?;
        writeln!(out, "vertices = PackedVector3Array({})", corners.join(", "))?;
        writeln!(out, "polygons = [{}]", polygons.collect::<Vec<_>>().join(", "))?;
        let agent = self.agent;
        for (key, value) in
            [("height", agent.height), ("radius", agent.radius), ("max_climb", agent.climb), ("max_slope", agent.slope)]
        {
            writeln!(out, "agent_{key} = {value:?}")?;
        }
        Ok(())
    }
}
