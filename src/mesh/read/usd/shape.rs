//! One USD mesh: its polygons, its primvars and the material of each face.

use super::materials::Materials;
use super::values::{self, Values, binding_of, type_of};
use super::walk::Placed;
use crate::base::colour::to_srgb;
use crate::mesh::read::{colour, placed_normal, with_alpha};
use crate::mesh::{Face, Soup};
use glam::{DMat4, DVec3, Vec2};
use openusd::sdf::Value;
use openusd::usd::Prim;

/// What UVs are called, where no material says.
const USUAL_UVS: [&str; 4] = ["st", "st0", "st_0", "UVMap"];

/// Where on a mesh a corner is.
#[derive(Clone, Copy)]
struct Corner {
    face: usize,
    point: usize,
    number: usize,
}

/// Values of so many numbers each. It is empty if the mesh has none.
struct Primvar<const WIDTH: usize> {
    numbers: Vec<f64>,
    indices: Vec<f64>,
    place_of: fn(Corner) -> usize,
}

impl<const WIDTH: usize> Primvar<WIDTH> {
    /// `usual` is its interpolation, unless it names one.
    fn read(prim: &Prim, name: &str, usual: &str, values: Values) -> Self {
        let interpolation =
            prim.attribute(name).get_metadata::<Value>("interpolation").ok().flatten().and_then(values::text);
        let place_of: fn(Corner) -> usize = match interpolation.as_deref().unwrap_or(usual) {
            "uniform" => |corner| corner.face,
            "vertex" | "varying" => |corner| corner.point,
            "faceVarying" => |corner| corner.number,
            _ => |_| 0,
        };
        Self {
            numbers: values.numbers(prim, name),
            indices: values.numbers(prim, &format!("{name}:indices")),
            place_of,
        }
    }

    fn at(&self, corner: Corner) -> Option<[f64; WIDTH]> {
        let place = (self.place_of)(corner);
        let index = if self.indices.is_empty() { place } else { *self.indices.get(place)? as usize };
        self.numbers.as_chunks().0.get(index).copied()
    }

    /// Empty unless every corner has one.
    fn at_all<T>(&self, corners: &[Corner], convert: impl Fn(Corner, [f64; WIDTH]) -> T) -> Vec<T> {
        corners.iter().map(|&corner| Some(convert(corner, self.at(corner)?))).collect::<Option<_>>().unwrap_or_default()
    }
}

pub(super) struct Shape {
    points: Vec<DVec3>,
    /// By face: how many corners it has, its material, and whether it is a hole.
    faces: Vec<(usize, Option<u32>, bool)>,
    corners: Vec<usize>,
    is_left_handed: bool,
    normals: Primvar<3>,
    uvs: [Primvar<2>; 2],
    colours: Primvar<3>,
    opacities: Primvar<1>,
    pub is_deformed: bool,
}

/// Its first set of UVs, and its second: those that its materials read, or else any that it has.
fn names_of_uvs(prim: &Prim, wanted: Vec<String>) -> Vec<String> {
    let mut own: Vec<String> = Vec::new();
    for name in prim.property_names().unwrap_or_default() {
        let kind = prim.attribute(name.clone()).type_name().ok().flatten();
        if kind.is_some_and(|kind| kind.as_str().starts_with("texCoord2") || kind.as_str() == "float2[]") {
            own.extend(name.as_str().strip_prefix("primvars:").map(String::from));
        }
    }
    own.sort_by_key(|name| {
        (wanted.iter().position(|other| other == name).unwrap_or(usize::MAX), !USUAL_UVS.contains(&&**name))
    });
    own
}

impl Shape {
    pub fn read(
        Placed { prim, material, .. }: &Placed,
        values: Values,
        materials: &mut Materials,
    ) -> Result<Self, String> {
        let points: Vec<DVec3> =
            values.numbers(prim, "points").as_chunks::<3>().0.iter().map(|&point| point.into()).collect();
        let [counts, corners] = ["faceVertexCounts", "faceVertexIndices"].map(|name| values.numbers(prim, name));
        if counts.iter().any(|&count| count < 0.0) || counts.iter().sum::<f64>() != corners.len() as f64 {
            return Err(format!("faceVertexCounts does not add up to the {} of faceVertexIndices", corners.len()));
        }
        if let Some(index) = corners.iter().find(|index| !(0.0..points.len() as f64).contains(index)) {
            return Err(format!("the index {index} is out of range, with {} points to choose from", points.len()));
        }
        let whole = material.as_ref().and_then(|path| materials.number_of(path));
        let mut faces: Vec<_> = counts.iter().map(|&count| (count as usize, whole, false)).collect();
        let mut used = Vec::from_iter(whole);
        for subset in prim.children().unwrap_or_default().iter().filter(|child| type_of(child) == "GeomSubset") {
            let Some(material) = binding_of(subset).and_then(|path| materials.number_of(&path)) else { continue };
            used.push(material);
            for index in values.numbers(subset, "indices") {
                faces.get_mut(index as usize).into_iter().for_each(|face| face.1 = Some(material));
            }
        }
        for index in values.numbers(prim, "holeIndices") {
            faces.get_mut(index as usize).into_iter().for_each(|face| face.2 = true);
        }
        let sets = names_of_uvs(prim, used.into_iter().flat_map(|material| materials.uvs_of(material)).collect());
        let uvs = [0, 1].map(|set| {
            Primvar::read(prim, &format!("primvars:{}", sets.get(set).map_or("none", String::as_str)), "vertex", values)
        });
        let mut normals = Primvar::read(prim, "primvars:normals", "constant", values);
        if normals.numbers.is_empty() {
            normals = Primvar::read(prim, "normals", "vertex", values);
        }
        let is_skinned = !values.numbers(prim, "primvars:skel:jointIndices").is_empty();
        Ok(Self {
            points,
            faces,
            normals,
            uvs,
            corners: corners.into_iter().map(|index| index as usize).collect(),
            is_left_handed: values.text(prim, "orientation") == "leftHanded",
            colours: Primvar::read(prim, "primvars:displayColor", "constant", values),
            opacities: Primvar::read(prim, "primvars:displayOpacity", "constant", values),
            is_deformed: is_skinned || prim.attribute("points").value_might_be_time_varying().unwrap_or(false),
        })
    }

    /// What one copy counts for against the limit of triangles.
    pub fn weight(&self) -> u64 {
        self.corners.len().saturating_sub(2 * self.faces.len()).max(self.points.len() / 3).max(self.faces.len()) as u64
    }

    pub fn add(&self, placement: DMat4, object: u32, soup: &mut Soup) -> crate::Result<()> {
        let first = soup.positions.len();
        soup.positions.extend(self.points.iter().map(|&point| placement.transform_point3(point)));
        let is_reversed = self.is_left_handed != (placement.determinant() < 0.0);
        let mut span = 0..0;
        for (face, &(count, material, is_hole)) in self.faces.iter().enumerate() {
            span = span.end..span.end + count;
            if is_hole {
                soup.host.numbering.end_polygon(count);
                continue;
            }
            let mut corners: Vec<Corner> =
                span.clone().map(|number| Corner { face, point: self.corners[number], number }).collect();
            if is_reversed {
                corners.reverse();
            }
            let [uvs, second_uvs] =
                self.uvs.each_ref().map(|set| set.at_all(&corners, |_, [u, v]| Vec2::new(u as f32, v as f32)));
            let painted = |corner: Corner, light: [f64; 3]| {
                with_alpha(colour(light.map(to_srgb)), self.opacities.at(corner).map_or(1.0, |[opacity]| opacity))
            };
            soup.add(Face {
                corners: &corners.iter().map(|corner| (first + corner.point) as u32).collect::<Vec<u32>>(),
                uvs: &uvs,
                second_uvs: &second_uvs,
                colours: &self.colours.at_all(&corners, |_, light| colour(light.map(to_srgb))),
                painted: &self.colours.at_all(&corners, painted),
                normals: &self.normals.at_all(&corners, |_, normal| placed_normal(placement, normal.into())),
                material,
                object: Some(object),
            })?;
        }
        Ok(())
    }
}
