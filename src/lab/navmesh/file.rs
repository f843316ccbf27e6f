//! A NavMesh as a file: OBJ or GLB with an object for each island, or JSON with its neighbours.

use super::NavMesh;
use super::topology::WALL;
use crate::Result;
use crate::base::colour::Ink;
use crate::base::files;
use crate::export::{Piece, save_pieces};
use crate::geometry::planar::turn;
use glam::DVec3;
use serde_json::{Value, json};
use std::io::Write;
use std::path::Path;

/// For the islands, largest first, and then round again from the second.
const ISLAND_INKS: [u32; 8] = [0x30c0b0, 0xf08a5d, 0x8e7cf0, 0xe86aa6, 0x9bd154, 0x58a6ff, 0xd9b44a, 0xc9785a];

impl NavMesh {
    pub(crate) const EXTENSIONS: &[&str] = &["obj", "glb", "json"];

    pub(crate) fn island_ink(island: u32) -> Ink {
        let index = if island == 0 { 0 } else { 1 + (island as usize - 1) % (ISLAND_INKS.len() - 1) };
        Ink::rgb(ISLAND_INKS[index])
    }

    /// By island, seen from above.
    pub(crate) fn island_areas(&self) -> Vec<f64> {
        let mut areas = vec![0.0; self.island_count()];
        for triangle in 0..self.mesh.count() {
            let [a, b, c] = self.mesh.corners(triangle);
            areas[self.mesh.islands[triangle as usize] as usize] += turn(a, b, c) / 2.0;
        }
        areas
    }

    /// In the level's own coordinates, except that a GLB always has Y up.
    pub(crate) fn save(&self, path: &Path) -> Result<()> {
        files::check_extension(path, Self::EXTENSIONS)?;
        match files::extension(path).as_str() {
            "json" => files::write(path, |out| writeln!(out, "{}", self.to_json())),
            "glb" => save_pieces(&self.pieces(|vertex| vertex), path),
            _ => save_pieces(&self.pieces(|vertex| self.up.as_filed(vertex)), path),
        }
    }

    /// Counter-clockwise from above, which is the reverse of the order in X and Z.
    fn polygon(&self, triangle: u32) -> [u32; 3] {
        [0, 2, 1].map(|corner| self.mesh.origins[(3 * triangle + corner) as usize])
    }

    fn pieces(&self, turned: impl Fn(DVec3) -> DVec3) -> Vec<Piece> {
        let named = |island| Piece { name: format!("island-{island}"), ..Piece::default() };
        let mut pieces: Vec<Piece> = (0..self.island_count()).map(named).collect();
        let mut numbers = vec![None; self.mesh.points.len()];
        for (triangle, &island) in (0..).zip(&self.mesh.islands) {
            let piece = &mut pieces[island as usize];
            let corners = self.polygon(triangle).map(|vertex| {
                *numbers[vertex as usize].get_or_insert_with(|| {
                    piece.corners.push((turned(self.mesh.vertex(vertex)), Self::island_ink(island)));
                    piece.corners.len() - 1
                })
            });
            piece.triangles.push(corners);
        }
        pieces
    }

    fn to_json(&self) -> Value {
        let vertices = (0..self.mesh.points.len() as u32).map(|vertex| self.up.as_filed(self.mesh.vertex(vertex)));
        let neighbours = |triangle: u32| {
            let twins = [2, 1, 0].map(|edge| self.mesh.twins[(3 * triangle + edge) as usize]);
            twins.map(|twin| (twin != WALL).then_some(twin / 3))
        };
        json!({
            "up": self.up.name(),
            "vertices": vertices.collect::<Vec<_>>(),
            "polygons": (0..self.mesh.count()).map(|triangle| self.polygon(triangle)).collect::<Vec<_>>(),
            "neighbours": (0..self.mesh.count()).map(neighbours).collect::<Vec<_>>(),
            "islands": self.mesh.islands,
        })
    }
}
