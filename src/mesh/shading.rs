//! Normals that are smooth over curves and crisp at creases.

use super::host::Colour;
use super::host::Material;
use super::{NO_NEIGHBOUR, Surface};
use crate::base::colour::to_linear;
use glam::Vec3;

/// Faces that meet at more than 35° form a crease.
const CREASE_COSINE: f32 = 0.819;

impl Surface {
    /// A normal for each corner of each triangle, worked out on first use.
    pub fn corner_normals(&self) -> &[[Vec3; 3]] {
        self.corner_normals.get_or_init(|| self.smooth())
    }

    /// The normals that the file gave a triangle's corners, on its front; or else [`Surface::corner_normals`].
    pub fn file_normals(&self, triangle: usize) -> [Vec3; 3] {
        let ours = self.corner_normals()[triangle];
        let Some(given) = self.host.normals.get(triangle) else { return ours };
        let given = given.map(|normal| Vec3::from(normal.map(f32::from)));
        let side = given.iter().sum::<Vec3>().dot(self.normals[triangle]).signum();
        [0, 1, 2].map(|corner| (given[corner] * side).normalize_or(ours[corner]))
    }

    /// The barycentric weights of a point of a triangle.
    pub fn weights(&self, triangle: u32, point: Vec3) -> Vec3 {
        let ([a, b, c], normal) =
            (self.corners(triangle).map(|corner| corner - point), self.normals[triangle as usize]);
        let areas =
            Vec3::new(b.cross(c).dot(normal), c.cross(a).dot(normal), a.cross(b).dot(normal)).max(Vec3::ZERO) + 1e-30;
        areas / areas.element_sum()
    }

    /// Like [`Surface::weights`], but they go on past the triangle's edges.
    pub fn free_weights(&self, triangle: u32, point: Vec3) -> Vec3 {
        let [a, b, c] = self.corners(triangle).map(|corner| corner - point);
        let areas =
            Vec3::from([b.cross(c), c.cross(a), a.cross(b)].map(|twice| twice.dot(self.normals[triangle as usize])));
        areas / areas.element_sum()
    }

    /// By triangle: the colours that were painted on its corners, without any material's. Empty if none were.
    pub fn vertex_colours(&self) -> &[[super::Colour; 3]] {
        if self.host.painted.is_empty() { self.opaque_vertex_colours() } else { &self.host.painted }
    }

    /// The same with no alpha but a glTF's.
    pub fn opaque_vertex_colours(&self) -> &[[super::Colour; 3]] {
        if self.host.colours_are_painted { &self.colours } else { &self.host.painted }
    }

    /// Whether it has an edge with one face, so that the backs of its faces can be seen.
    pub fn is_open(&self) -> bool {
        self.neighbours.as_flattened().contains(&NO_NEIGHBOUR)
    }

    /// For its faces that have none.
    pub fn bare_material(&self) -> Material {
        Material { colour: Vec3::splat(if self.colours.is_empty() { 0.4 } else { 1.0 }), ..Material::default() }
    }

    /// Whether someone has given the model a look, and not only left it an exporter's one light grey material.
    pub fn has_look(&self) -> bool {
        /// In linear light: how far a grey's channels may be apart, and the darkest that any exporter's default is.
        const GREY_SPREAD: f32 = 0.03;
        const DARKEST_DEFAULT: f32 = 0.1;
        let is_chosen = |colour: Vec3| {
            colour.max_element() - colour.min_element() > GREY_SPREAD || colour.max_element() < DARKEST_DEFAULT
        };
        let [material] = &self.host.materials[..] else {
            return self.host.materials.len() > 1 || !self.colours.is_empty();
        };
        let is_painted = |colour: &Colour| {
            colour[3] > 0 && is_chosen(Vec3::from([0, 1, 2].map(|channel| to_linear(colour[channel]))))
        };
        // A glTF material that says nothing is all metal, and all rough.
        let is_metal = material.metallic > 0.5 && material.roughness < 1.0;
        material.is_seen_through()
            || material.maps.iter().any(Option::is_some)
            || material.emission != Vec3::ZERO
            || is_metal
            || is_chosen(material.colour)
            || (material.takes_corner_colours && self.colours.as_flattened().iter().any(is_painted))
    }

    /// An index into the host's materials, or just past them for a face that has none.
    pub fn material_of(&self, triangle: u32) -> usize {
        let count = self.host.materials.len();
        self.host.material_of.get(triangle as usize).map_or(count, |&number| count.min(number as usize))
    }

    /// The shading normal at a point of a triangle, given by its barycentric weights.
    pub fn smooth_normal(&self, triangle: u32, weights: Vec3) -> Vec3 {
        let [a, b, c] = self.corner_normals()[triangle as usize];
        (a * weights.x + b * weights.y + c * weights.z).normalize_or(self.normals[triangle as usize])
    }

    /// Gives each fan of faces around a vertex, from crease to crease, one normal, weighted by the faces' angles.
    fn smooth(&self) -> Vec<[Vec3; 3]> {
        let mut normals = vec![[Vec3::ZERO; 3]; self.triangles.len()];
        let mut fan: Vec<(usize, usize)> = Vec::new();
        for (face, corner) in (0..self.triangles.len()).flat_map(|face| (0..3).map(move |corner| (face, corner))) {
            if normals[face][corner] != Vec3::ZERO {
                continue;
            }
            let vertex = self.joints(face)[corner];
            normals[face][corner] = self.normals[face];
            fan.clear();
            fan.push((face, corner));
            let (mut sum, mut next) = (Vec3::ZERO, 0);
            while let Some(&(face, corner)) = fan.get(next) {
                next += 1;
                let points = self.corners(face as u32);
                let [u, v] = [1, 2].map(|ahead| (points[(corner + ahead) % 3] - points[corner]).normalize_or_zero());
                // The chord between the two edges stands in for their angle.
                sum += self.normals[face] * u.distance(v);
                for other in [corner, (corner + 2) % 3].map(|edge| self.neighbours[face][edge]) {
                    if other == NO_NEIGHBOUR || self.normals[other as usize].dot(self.normals[face]) < CREASE_COSINE {
                        continue;
                    }
                    let other = other as usize;
                    let corner = self.joints(other).iter().position(|&at| at == vertex).unwrap_or(0);
                    if normals[other][corner] == Vec3::ZERO {
                        normals[other][corner] = self.normals[other];
                        fan.push((other, corner));
                    }
                }
            }
            let shared = sum.normalize_or(self.normals[face]);
            fan.iter().for_each(|&(face, corner)| normals[face][corner] = shared);
        }
        normals
    }
}
