//! One primitive of a glTF mesh: read once, and added to the soup for each place that it is in.

use super::data::Data;
use super::draco::{DRACO, Draco};
use super::field::Field;
use super::materials::Materials;
use super::{extensions, or_warn};
use crate::Result;
use crate::base::colour::to_srgb;
use crate::mesh::read::{colour, placed_normal};
use crate::mesh::rig::{Influence, Part, Shape, Stance, Target};
use crate::mesh::{Colour, Face, Soup};
use glam::{DVec3, Vec2};
use std::sync::Arc;

const TRIANGLES: u64 = 4;
const STRIP: u64 = 5;
const FAN: u64 = 6;
/// Each holds four joints of every vertex.
const MOST_JOINT_SETS: usize = 8;
/// Toward the limit, a primitive counts as at least this many triangles, since each has costs of its own.
const FEWEST_TRIANGLES: u64 = 10;

/// Lists by vertex may be empty.
pub(super) struct Primitive {
    pub shape: Arc<Shape>,
    triangles: Vec<[u32; 3]>,
    uvs: Vec<Vec2>,
    second_uvs: Vec<Vec2>,
    colours: Vec<Colour>,
    painted: Vec<Colour>,
    normals: Vec<[f64; 3]>,
    material: Option<u32>,
}

/// `None` for points and lines.
fn mode(primitive: &Field) -> Option<u64> {
    let mode = primitive.optional("mode", Field::whole).ok()?.unwrap_or(TRIANGLES);
    matches!(mode, TRIANGLES | STRIP | FAN).then_some(mode)
}

/// How many items the accessor with this index says that it has.
pub(super) fn promised_count(file: &Field, reference: Option<Field>) -> Option<u64> {
    file.item("accessors", reference?.whole().ok()? as usize).find("count")?.whole().ok()
}

pub(super) fn promised_triangles(file: &Field, primitive: &Field) -> u64 {
    let Some(mode) = mode(primitive) else { return 0 };
    let positions = primitive.find("attributes").and_then(|attributes| attributes.find("POSITION"));
    let corners = promised_count(file, primitive.find("indices").or(positions)).unwrap_or(0);
    (if mode == TRIANGLES { corners / 3 } else { corners }).max(FEWEST_TRIANGLES)
}

/// A primitive's arrays by vertex, whether they are plain or in a Draco stream.
struct Attributes<'a, 'b> {
    names: Field<'a>,
    draco: Option<Draco<'a>>,
    data: &'b mut Data<'a>,
}

impl Attributes<'_, '_> {
    fn read<const N: usize>(&mut self, name: &str) -> Result<Vec<[f64; N]>> {
        let reference = self.names.get(name)?;
        if let Some(draco) = &self.draco
            && let Some(items) = draco.attribute(name, &self.data.follow(&reference, "accessors")?)?
        {
            return Ok(items);
        }
        self.data.read(&reference)
    }

    /// Empty if it cannot be read. Colours, UVs and normals that cannot leave the surface intact.
    fn optional<const N: usize>(&mut self, name: &str, count: usize) -> Vec<[f64; N]> {
        let is_for_each =
            promised_count(self.data.file, self.names.find(name)) == Some(count as u64) || self.draco.is_some();
        if is_for_each {
            self.read(name).ok().filter(|items| items.len() == count).unwrap_or_default()
        } else {
            Vec::new()
        }
    }

    /// V runs downward in glTF.
    fn uvs(&mut self, name: &str, count: usize) -> Vec<Vec2> {
        self.optional(name, count).into_iter().map(|[u, v]| Vec2::new(u as f32, 1.0 - v as f32)).collect()
    }

    fn read_influences(&mut self, shape: &mut Shape) -> Result<()> {
        let count = shape.positions.len();
        let mut sets = Vec::new();
        while sets.len() < MOST_JOINT_SETS && self.names.find(&format!("JOINTS_{}", sets.len())).is_some() {
            self.data.spend(8 * count as u64)?;
            let joints = self.read::<4>(&format!("JOINTS_{}", sets.len()))?;
            let weights = self.read::<4>(&format!("WEIGHTS_{}", sets.len()))?;
            if joints.len() != count || weights.len() != count {
                return Err(self.names.fault("its joints and weights are not one for each vertex"));
            }
            sets.push((joints, weights));
        }
        for vertex in 0..if sets.is_empty() { 0 } else { count } {
            let start = shape.influences.len();
            shape.starts.push(start);
            for (joints, weights) in &sets {
                let pairs = joints[vertex].into_iter().zip(weights[vertex]);
                for (joint, weight) in pairs.filter(|&(_, weight)| weight > 0.0 && weight.is_finite()) {
                    shape.influences.push(Influence { joint: joint as u32, weight: weight as f32 });
                }
            }
            if shape.influences.len() == start {
                shape.influences.push(Influence { joint: sets[0].0[vertex][0] as u32, weight: 1.0 });
            }
        }
        shape.starts.extend((!sets.is_empty()).then_some(shape.influences.len()));
        Ok(())
    }
}

fn read_target(target: &Field, weight: usize, count: usize, data: &mut Data) -> Result<Target> {
    let offsets = target.optional("POSITION", |reference| data.read_offsets(reference))?.unwrap_or_default();
    let sound = offsets.into_iter().map(|(vertex, offset)| (vertex as u32, DVec3::from(offset).as_vec3()));
    Ok(Target::plain(
        weight,
        sound.filter(|&(vertex, offset)| (vertex as usize) < count && offset.is_finite()).collect(),
    ))
}

/// The primitive's Draco stream, unless the file also has its data plain.
fn unpack_draco<'a>(primitive: &Field<'a>, position: Field<'a>, data: &mut Data) -> Result<Option<Draco<'a>>> {
    let Some(packing) = primitive.find("extensions").and_then(|all| all.find(DRACO)) else { return Ok(None) };
    if data.follow(&position, "accessors")?.find("bufferView").is_some() && !extensions::is_required(data.file, DRACO) {
        return Ok(None);
    }
    let points = promised_count(data.file, Some(position)).unwrap_or(0);
    let triangles = if primitive.find("indices").is_some() { promised_triangles(data.file, primitive) } else { points };
    Draco::unpack(packing, triangles, points, data).map(Some)
}

fn triangles_of(indices: &[u32], mode: u64) -> Vec<[u32; 3]> {
    let runs = indices.windows(3);
    match mode {
        STRIP => runs.enumerate().map(|(order, three)| [three[order % 2], three[1 - order % 2], three[2]]).collect(),
        FAN => runs.map(|three| [indices[0], three[1], three[2]]).collect(),
        _ => indices.as_chunks().0.to_vec(),
    }
}

/// The vertex colours times the material's base colour.
fn colours_of(tints: &[[f64; 3]], base: Option<[f64; 3]>, count: usize) -> Vec<Colour> {
    let factor = DVec3::from(base.unwrap_or([1.0; 3]));
    let shade = |tint: [f64; 3]| colour((DVec3::from(tint) * factor).to_array().map(to_srgb));
    if tints.is_empty() && base.is_some() {
        vec![shade([1.0; 3]); count]
    } else {
        tints.iter().copied().map(shade).collect()
    }
}

impl Primitive {
    /// `None` if it has no faces.
    pub fn read<'a>(
        primitive: &Field<'a>,
        data: &mut Data<'a>,
        materials: &mut Materials,
        warnings: &mut Vec<String>,
    ) -> Result<Option<Self>> {
        let (Some(mode), Some(names)) = (mode(primitive), primitive.find("attributes")) else { return Ok(None) };
        let Some(position) = names.find("POSITION") else { return Ok(None) };
        let draco = unpack_draco(primitive, position, data)?;
        let mut attributes = Attributes { names, draco, data };
        let positions = attributes.read::<3>("POSITION")?.into_iter().map(DVec3::from).collect();
        let mut shape = Shape { positions, ..Shape::default() };
        let count = shape.positions.len();
        attributes.data.count_vertices(count)?;
        let triangles = match (&attributes.draco, primitive.find("indices")) {
            (Some(draco), _) => triangles_of(&draco.indices(), TRIANGLES),
            (None, Some(indices)) => {
                let indices: Vec<u32> =
                    attributes.data.read(&indices)?.into_iter().map(|[index]| index as u32).collect();
                triangles_of(&indices, mode)
            }
            (None, None) => triangles_of(&(0..count as u32).collect::<Vec<u32>>(), mode),
        };
        if let Some(corner) = triangles.as_flattened().iter().find(|&&corner| corner as usize >= count) {
            let cause =
                format!("vertex index {corner} is out of range, with {count} to choose from; export the mesh again");
            return Err(primitive.fault(cause));
        }

        or_warn(attributes.read_influences(&mut shape), "a skin is left out", attributes.data, warnings)?;
        for (weight, target) in primitive.items("targets").enumerate() {
            let read = read_target(&target, weight, count, attributes.data);
            shape.targets.extend(or_warn(read, "a morph target is left out", attributes.data, warnings)?);
        }
        let in_file = primitive.find("material").and_then(|material| material.whole().ok()).map(|index| index as usize);
        let base = in_file.and_then(|index| materials.base_colour(index));
        let tints = attributes.optional("COLOR_0", count);
        let mut painted = colours_of(&tints, None, count);
        for (colour, [.., alpha]) in painted.iter_mut().zip(attributes.optional::<4>("COLOR_0", count)) {
            colour[3] = (alpha * 255.0).round() as u8;
        }
        Ok(Some(Self {
            shape: shape.into(),
            triangles,
            uvs: attributes.uvs("TEXCOORD_0", count),
            second_uvs: attributes.uvs("TEXCOORD_1", count),
            colours: colours_of(&tints, base, count),
            painted,
            normals: attributes.optional("NORMAL", count),
            material: in_file.map(|index| materials.number_of(index, attributes.data)),
        }))
    }

    pub fn add(&self, part: &Part, stance: &Stance, soup: &mut Soup) -> Result<()> {
        fn at<T: Copy>(by_vertex: &[T], corners: [u32; 3]) -> Option<[T; 3]> {
            (!by_vertex.is_empty()).then(|| corners.map(|corner| by_vertex[corner as usize]))
        }
        let first = soup.positions.len() as u32;
        soup.positions.extend(part.positions(stance));
        let turned = |(vertex, &normal): (usize, &[f64; 3])| placed_normal(part.matrix(stance, vertex), normal.into());
        let normals: Vec<_> = self.normals.iter().enumerate().map(turned).collect();
        for &(mut corners) in &self.triangles {
            if part.matrix(stance, corners[0] as usize).determinant() < 0.0 {
                corners.swap(1, 2);
            }
            soup.add(Face {
                corners: &corners.map(|corner| first + corner),
                uvs: at(&self.uvs, corners).as_slice().as_flattened(),
                second_uvs: at(&self.second_uvs, corners).as_slice().as_flattened(),
                colours: at(&self.colours, corners).as_slice().as_flattened(),
                painted: at(&self.painted, corners).as_slice().as_flattened(),
                normals: at(&normals, corners).as_slice().as_flattened(),
                material: self.material,
                object: Some(part.object),
            })?;
        }
        Ok(())
    }
}
