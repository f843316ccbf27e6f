//! The triangles of one material as a glTF primitive.

use super::Model;
use super::materials::Materials;
use crate::base::colour::to_linear;
use crate::export::glb::Glb;
use crate::mesh::Colour;
use crate::mesh::host::Slot;
use glam::{DMat3, DVec3, Vec2, Vec3};
use serde_json::{Value, json};
use std::collections::HashMap;

/// At rest, in the file's coordinates.
struct Vertex {
    source: u32,
    normal: Vec3,
    /// The sum of its triangles'.
    tangent: Vec3,
    handedness: f32,
    uvs: [Vec2; 3],
    tint: Vec3,
}

/// Linear. White where the file gives none.
pub(crate) fn corner_tint([red, green, blue, given]: Colour) -> Vec3 {
    Vec3::ONE.lerp(Vec3::from([red, green, blue].map(to_linear)), f32::from(given) / 255.0)
}

/// The way of U across a normal, and the sign that makes `normal × tangent` point up the picture. V runs downward.
pub(crate) fn tangent_of([p, q, r]: [Vec3; 3], [a, b, c]: [Vec2; 3], normal: Vec3) -> (Vec3, f32) {
    let turning = (b - a).perp_dot(c - a).signum();
    let along_u = ((q - p) * (c - a).y - (r - p) * (b - a).y) * turning;
    let down_v = ((r - p) * (b - a).x - (q - p) * (c - a).x) * turning;
    let tangent = across(along_u, normal);
    (tangent, if normal.cross(tangent).dot(down_v) > 0.0 { -1.0 } else { 1.0 })
}

fn across(way: Vec3, normal: Vec3) -> Vec3 {
    let unit = way.as_dvec3().normalize_or_zero().as_vec3().reject_from_normalized(normal);
    unit.try_normalize().unwrap_or_else(|| normal.any_orthonormal_vector())
}

impl Model<'_> {
    /// `corners` numbers the vertices of each triangle. `place` gives where one is stored, and what turns it from there to its
    /// rest. Returns the primitive, and the number of each of its vertices.
    pub(super) fn primitive(
        &self,
        file: &mut Glb,
        materials: &mut Materials,
        material: usize,
        triangles: &[u32],
        corners: &[[u32; 3]],
        place: impl Fn(u32) -> (DVec3, DMat3),
    ) -> (Value, Vec<u32>) {
        let (vertices, mut indices) = self.vertices(material, triangles, corners);
        let places: Vec<(DVec3, DMat3)> = vertices.iter().map(|vertex| place(vertex.source)).collect();
        let is_mirrored = |index: usize| places[index].1.determinant() < 0.0;
        for triangle in indices.iter_mut().filter(|triangle| is_mirrored(triangle[0] as usize)) {
            triangle.swap(1, 2);
        }
        let normal = |index: usize| {
            (places[index].1.transpose() * vertices[index].normal.as_dvec3()).normalize_or(DVec3::Z).as_vec3()
        };
        let mut attributes = json!({
            "POSITION": file.attribute(places.iter().map(|place| place.0.as_vec3().to_array())),
            "NORMAL": file.attribute((0..vertices.len()).map(|index| normal(index).to_array())),
        });
        if self.materials[material].maps[Slot::Normal as usize].is_some() {
            let tangent = |(index, vertex): (usize, &Vertex)| {
                let stored = places[index].1.try_inverse().unwrap_or_default() * vertex.tangent.as_dvec3();
                across(stored.normalize_or_zero().as_vec3(), normal(index))
                    .extend(if is_mirrored(index) { -vertex.handedness } else { vertex.handedness })
                    .to_array()
            };
            attributes["TANGENT"] = file.attribute(vertices.iter().enumerate().map(tangent)).into();
        }
        for set in 0..self.uv_sets_of(material).len() {
            attributes[format!("TEXCOORD_{set}")] =
                file.attribute(vertices.iter().map(|vertex| vertex.uvs[set].to_array())).into();
        }
        // One colour for all of it is the material's own.
        let is_plain = vertices.iter().all(|vertex| vertex.tint == vertices[0].tint);
        if !is_plain {
            attributes["COLOR_0"] = file.attribute(vertices.iter().map(|vertex| vertex.tint.to_array())).into();
        }
        let primitive = json!({
            "attributes": attributes,
            "indices": file.indices(indices.into_iter().flatten()),
            "material": materials.number(file, material, if is_plain { vertices[0].tint } else { Vec3::ONE }),
        });
        (primitive, vertices.iter().map(|vertex| vertex.source).collect())
    }

    /// Corners that are alike in all share a vertex.
    fn vertices(&self, material: usize, triangles: &[u32], corners: &[[u32; 3]]) -> (Vec<Vertex>, Vec<[u32; 3]>) {
        let surface = self.mesh.surface();
        let (uv_sets, material) = (self.uv_sets_of(material), &self.materials[material]);
        let bumps = material.maps[Slot::Normal as usize].as_ref().map(|map| usize::from(map.uses_second_uvs));
        let mut vertices: Vec<Vertex> = Vec::new();
        let mut known = HashMap::new();
        let mut indices = Vec::with_capacity(triangles.len());
        for &triangle in triangles {
            let own = |set: usize| {
                let uvs = uv_sets.get(set).and_then(|uvs| uvs.get(triangle as usize)).copied().unwrap_or_default();
                uvs.map(|uv| if uv.is_finite() { Vec2::new(uv.x, 1.0 - uv.y) } else { Vec2::ZERO })
            };
            let sets = [0, 1, 2].map(own);
            let colours = surface
                .colours
                .get(triangle as usize)
                .copied()
                .filter(|_| material.takes_corner_colours)
                .unwrap_or_default();
            let normals = surface.file_normals(triangle as usize);
            indices.push([0, 1, 2].map(|corner| {
                let source = corners[triangle as usize][corner];
                let normal = normals[corner];
                let uvs = sets.map(|set| set[corner]);
                let (tangent, handedness) =
                    bumps.map_or((Vec3::X, 1.0), |set| tangent_of(surface.corners(triangle), sets[set], normal));
                let key = (
                    source,
                    normal.to_array().map(f32::to_bits),
                    uvs.map(|uv| uv.to_array().map(f32::to_bits)),
                    colours[corner],
                    handedness > 0.0,
                );
                let index = *known.entry(key).or_insert_with(|| {
                    vertices.push(Vertex {
                        source,
                        normal,
                        tangent: Vec3::ZERO,
                        handedness,
                        uvs,
                        tint: corner_tint(colours[corner]),
                    });
                    vertices.len() as u32 - 1
                });
                vertices[index as usize].tangent += tangent;
                index
            }));
        }
        (vertices, indices)
    }
}
