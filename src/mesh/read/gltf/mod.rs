//! glTF 2 and GLB. The gltf crate reads the description; `data` reads the arrays, checking every bound.

mod data;
mod materials;

use super::{CUT_OFF, colour};
use crate::base::colour::to_srgb;
use crate::base::text::{decode, excerpt};
use crate::mesh::host::pack_normal;
use crate::mesh::{Face, Soup};
use crate::{Error, Progress, Result};
use data::Data;
use glam::{DMat3, DMat4, DQuat, DVec3, Vec2};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Node, Root};
use materials::Materials;
use serde_json::{Value, json};
use std::path::Path;

const COMPRESSIONS: &[(&str, &str)] = &[
    ("KHR_draco_mesh_compression", "Draco"),
    ("EXT_meshopt_compression", "meshopt"),
    ("KHR_meshopt_compression", "meshopt"),
];

pub(super) fn read(bytes: &[u8], folder: &Path, progress: &Progress) -> Result<Soup> {
    let (description, blob) = if bytes.starts_with(b"glTF") { unpack(bytes)? } else { (bytes, None) };
    let (root, looks) = describe(description)?;
    let is_required = |name: &str| root.extensions_required.iter().any(|required| required == name);
    if let Some((name, method)) = COMPRESSIONS.iter().find(|(name, _)| is_required(name)) {
        return Err(Error::invalid(format!(
            "it uses {method} compression ({name}), which is not read; export it without compression"
        )));
    }
    let placed = placed_primitives(&root)?;
    let corners = |primitive: &Primitive| {
        primitive
            .indices
            .or_else(|| position(primitive))
            .and_then(|index| root.accessors.get(index.value()))
            .map_or(0, |accessor| accessor.count.0)
    };
    let triangles = |(primitive, _): &(&Primitive, DMat4)| {
        corners(primitive) / if primitive.mode == Valid(Mode::Triangles) { 3 } else { 1 }
    };
    Soup::check_count(placed.iter().map(triangles).fold(0, u64::saturating_add))?;

    let (mut data, mut soup) = (Data::new(&root, blob, folder), Soup { is_unindexed: true, ..Soup::default() });
    if root.extensions_used.iter().any(|name| name == "EXT_mesh_gpu_instancing") {
        soup.warnings
            .push("read one copy of each GPU-instanced mesh; export without instancing to frost them all".into());
    }
    let mut materials = Materials::new(&looks);
    for (index, &(primitive, transform)) in placed.iter().enumerate() {
        progress.report(index as f32 / placed.len() as f32)?;
        let material = primitive.material.map(|material| materials.number_of(material.value(), &mut data));
        add(&root, &mut data, primitive, material, transform, &mut soup)?;
    }
    soup.warnings.append(&mut materials.warnings);
    soup.host.materials = materials.used;
    soup.inputs = data.inputs;
    Ok(soup)
}

/// The description and the buffer of a GLB.
fn unpack(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let number = |at: usize| bytes.get(at..)?.first_chunk().map(|four| u32::from_le_bytes(*four) as usize);
    let chunk = |at: usize| bytes.get(at.checked_add(8)?..)?.get(..number(at)?);
    if number(4).is_some_and(|version| version != 2) {
        return Err(Error::invalid("only glTF version 2 is read; export it again as glTF 2"));
    }
    let whole = chunk(12).filter(|_| number(8).is_some_and(|length| length <= bytes.len()));
    let description =
        whole.ok_or_else(|| Error::invalid(format!("the header promises more than the file holds; {CUT_OFF}")))?;
    Ok((description, chunk(20 + description.len())))
}

/// What shapes the surface, and as plain JSON what dresses it.
fn describe(text: &[u8]) -> Result<(Root, Value)> {
    let mut value = crate::base::json::parse(&decode(text))?;
    if !value["asset"]["version"].as_str().is_some_and(|version| version.starts_with('2')) {
        return Err(Error::invalid("not glTF version 2, which alone is read; export it again as glTF 2"));
    }
    // What does not shape the surface must not be able to refuse the file.
    let mut looks = json!({"materials": value["materials"]});
    if let Some(parts) = value.as_object_mut() {
        for key in ["animations", "cameras", "images", "samplers", "skins", "textures"] {
            looks[key] = parts.remove(key).unwrap_or_default();
        }
    }
    for scene in value
        .get_mut("scenes")
        .and_then(|scenes| scenes.as_array_mut())
        .into_iter()
        .flatten()
        .filter_map(|scene| scene.as_object_mut())
    {
        scene.entry("nodes").or_insert_with(|| Vec::<u32>::new().into());
    }
    serde_json::from_value(value)
        .map(|root| (root, looks))
        .map_err(|cause| Error::invalid(format!("not valid glTF: {}", excerpt(cause.to_string().as_bytes()))))
}

fn position(primitive: &Primitive) -> Option<gltf::json::Index<gltf::json::Accessor>> {
    primitive.attributes.get(&Valid(Semantic::Positions)).copied()
}

fn local_transform(node: &Node) -> DMat4 {
    let wide = |parts: [f32; 3]| DVec3::from(parts.map(f64::from));
    let rotation = node
        .rotation
        .map(|turn| DQuat::from_array(turn.0.map(f64::from)))
        .filter(|turn| turn.length() > 0.0)
        .map_or(DQuat::IDENTITY, DQuat::normalize);
    let composed = DMat4::from_scale_rotation_translation(
        node.scale.map_or(DVec3::ONE, wide),
        rotation,
        node.translation.map_or(DVec3::ZERO, wide),
    );
    node.matrix.map_or(composed, |matrix| DMat4::from_cols_array(&matrix.map(f64::from)))
}

/// Each primitive with faces in the default scene, once for each node that uses it.
fn placed_primitives(root: &Root) -> Result<Vec<(&Primitive, DMat4)>> {
    let mut uses: Vec<(usize, DMat4)> = Vec::new();
    let mut is_child = vec![false; root.nodes.len()];
    root.nodes
        .iter()
        .flat_map(|node| node.children.iter().flatten())
        .for_each(|child| is_child.get_mut(child.value()).into_iter().for_each(|flag| *flag = true));
    let tops: Vec<usize> = match root.scenes.get(root.scene.map_or(0, |scene| scene.value())) {
        Some(scene) => scene.nodes.iter().map(|node| node.value()).collect(),
        None => (0..root.nodes.len()).filter(|&node| !is_child[node]).collect(),
    };
    let (mut open, mut visits): (Vec<_>, _) = (tops.into_iter().rev().map(|node| (node, DMat4::IDENTITY)).collect(), 0);
    while let Some((index, above)) = open.pop() {
        let node =
            root.nodes.get(index).ok_or_else(|| Error::invalid(format!("node index {index} is out of range")))?;
        visits += 1 + node.children.iter().flatten().count();
        if visits > 1_000_000 + 2 * root.nodes.len() {
            return Err(Error::invalid("its nodes contain each other in a cycle"));
        }
        let transform = above * local_transform(node);
        uses.extend(node.mesh.map(|mesh| (mesh.value(), transform)));
        open.extend(node.children.iter().flatten().rev().map(|child| (child.value(), transform)));
    }
    if root.nodes.is_empty() {
        uses.extend((0..root.meshes.len()).map(|mesh| (mesh, DMat4::IDENTITY)));
    }
    let mut placed = Vec::new();
    for (index, transform) in uses {
        let mesh =
            root.meshes.get(index).ok_or_else(|| Error::invalid(format!("mesh index {index} is out of range")))?;
        let has_faces = |primitive: &&Primitive| {
            matches!(primitive.mode, Valid(Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan))
        };
        placed.extend(mesh.primitives.iter().filter(has_faces).map(|primitive| (primitive, transform)));
        Soup::check_count(placed.len() as u64 * 10)?;
    }
    Ok(placed)
}

fn add(
    root: &Root,
    data: &mut Data,
    primitive: &Primitive,
    material: Option<u32>,
    transform: DMat4,
    soup: &mut Soup,
) -> Result<()> {
    let Some(positions) = position(primitive) else { return Ok(()) };
    let positions = data.read::<3>(positions.value())?;
    let indices = primitive.indices.map(|indices| data.read::<1>(indices.value())).transpose()?;
    let attribute = |semantic| primitive.attributes.get(&Valid(semantic)).map(|index| index.value());
    // Colours and UVs that cannot be read leave the surface intact.
    let uvs = attribute(Semantic::TexCoords(0))
        .and_then(|index| data.read::<2>(index).ok())
        .filter(|uvs| uvs.len() == positions.len());
    let tints = attribute(Semantic::Colors(0))
        .and_then(|index| data.read::<3>(index).ok())
        .filter(|tints| tints.len() == positions.len());
    let second_uvs = attribute(Semantic::TexCoords(1))
        .and_then(|index| data.read::<2>(index).ok())
        .filter(|uvs| uvs.len() == positions.len());
    let normals = attribute(Semantic::Normals)
        .and_then(|index| data.read::<3>(index).ok())
        .filter(|normals| normals.len() == positions.len());
    let turn = DMat3::from_mat4(transform).inverse().transpose();
    let in_file = primitive.material.and_then(|index| root.materials.get(index.value()));
    let base = in_file.map(|material| material.pbr_metallic_roughness.base_color_factor.0);

    Soup::check_count((soup.positions.len() + positions.len()) as u64 / 3)?;
    let first = soup.positions.len() as u32;
    soup.positions.extend(positions.iter().map(|&position| transform.transform_point3(position.into())));
    let count = indices.as_ref().map_or(positions.len(), Vec::len);
    let triangles = if primitive.mode == Valid(Mode::Triangles) { count / 3 } else { count.saturating_sub(2) };
    for triangle in 0..triangles {
        let mut picked = match primitive.mode {
            Valid(Mode::TriangleStrip) => [triangle + triangle % 2, triangle + 1 - triangle % 2, triangle + 2],
            Valid(Mode::TriangleFan) => [0, triangle + 1, triangle + 2],
            _ => [0, 1, 2].map(|corner| 3 * triangle + corner),
        };
        if transform.determinant() < 0.0 {
            picked.swap(1, 2);
        }
        let corners = picked.map(|slot| indices.as_ref().map_or(slot, |indices| indices[slot][0] as usize));
        if let Some(corner) = corners.iter().find(|&&corner| corner >= positions.len()) {
            return Err(Error::invalid(format!(
                "vertex index {corner} is out of range, with {} to choose from; export the mesh again",
                positions.len()
            )));
        }
        // V runs downward in glTF.
        let upward =
            |uvs: &Vec<[f64; 2]>| corners.map(|corner| Vec2::new(uvs[corner][0] as f32, 1.0 - uvs[corner][1] as f32));
        let (uvs, second_uvs) = (uvs.as_ref().map(upward), second_uvs.as_ref().map(upward));
        let turned = |normal: [f64; 3]| pack_normal((turn * DVec3::from(normal)).normalize_or_zero().as_vec3());
        let normals = normals.as_ref().map(|normals| corners.map(|corner| turned(normals[corner])));
        let shade = |corner: usize, channel: usize| {
            to_srgb(
                tints.as_ref().map_or(1.0, |tints| tints[corner][channel])
                    * base.map_or(1.0, |base| base[channel].into()),
            )
        };
        let colours = (tints.is_some() || base.is_some())
            .then(|| corners.map(|corner| colour([0, 1, 2].map(|channel| shade(corner, channel)))));
        soup.add(Face {
            corners: &corners.map(|corner| first + corner as u32),
            uvs: uvs.as_slice().as_flattened(),
            second_uvs: second_uvs.as_slice().as_flattened(),
            colours: colours.as_slice().as_flattened(),
            normals: normals.as_slice().as_flattened(),
            material,
        })?;
    }
    Ok(())
}
