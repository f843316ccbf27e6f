//! FBX, binary or text, in metres with Y up. ufbx parses it, and turns FBX's pivots and layers into plain transforms.

mod clips;
mod materials;
mod shape;

use super::unshown::{self, Unshown};
use super::{CUT_OFF, LARGEST_FILE, colour, placed_normal, with_alpha};
use crate::base::text::excerpt;
use crate::mesh::rig::{Joint, Link, Part, Rig, Shape, Stance, Transform};
use crate::mesh::{Face, Soup};
use crate::{Error, Progress, Result};
use glam::{DMat4, DQuat, DVec3, Vec2};
use materials::Materials;
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

/// The bytes that ufbx may take for each byte of the file, and at least. Its arrays are deflated, and real ones shrink far less.
const MOST_GROWTH: usize = 400;
const SMALLEST_ALLOWANCE: usize = 256 << 20;
const DEEPEST_NODE: u32 = 2048;

pub(super) fn is_fbx(head: &[u8]) -> bool {
    head.starts_with(b"kaydara fbx") || head.starts_with(b"; fbx ") || head.starts_with(b"fbxheaderextension")
}

pub(super) fn read(bytes: &[u8], folder: &Path, unshown: Unshown, progress: &Progress) -> Result<Soup> {
    let scene = parse(bytes, progress)?;
    let mut shown: Vec<(&ufbx::Node, &ufbx::Mesh)> =
        scene.nodes.iter().filter_map(|node| Some((&**node, &**node.mesh.as_ref()?))).collect();
    let mut soup = Soup { is_unindexed: true, ..Soup::default() };
    let is_unshown = unshown::among(&nodes_of(&scene));
    let name_if_unshown = |(node, _): &(&ufbx::Node, _)| {
        is_unshown[node.element.typed_id as usize].then(|| node.element.name.to_string())
    };
    unshown.sift(&mut shown, name_if_unshown, &mut soup.warnings);
    let counts = shown.iter().map(|(_, mesh)| mesh.num_triangles.max(mesh.num_vertices / 3) as u64);
    Soup::check_count(counts.fold(0, u64::saturating_add))?;
    if shown.is_empty() {
        return Err(Error::invalid(without_meshes(&scene)));
    }

    let mut rig = skeleton(&scene);
    let stance = rig.at_rest();
    soup.host.colours_are_painted = true;
    let mut materials = Materials::new(folder, &scene);
    let mut shapes: HashMap<u32, Arc<Shape>> = HashMap::new();
    let mut numbers = 0;
    for (index, &(node, mesh)) in shown.iter().enumerate() {
        progress.report(index as f32 / shown.len() as f32)?;
        let shape = shapes.entry(mesh.element.typed_id).or_insert_with(|| shape::read(mesh).into()).clone();
        numbers += shape.rig_numbers();
        Rig::check_size(numbers)?;
        let part = Part {
            shape,
            link: node.element.typed_id as usize,
            offset: Some(matrix(&node.geometry_to_node)),
            skin: mesh.skin_deformers.iter().next().map(|skin| skin.element.typed_id as usize),
            first_weight: 0,
            object: index as u32,
        };
        add(node, mesh, &part, &stance, &mut materials, &mut soup)?;
        rig.parts.push(part);
    }
    rig.clips = clips::read(&scene, numbers, allowance(bytes), &mut soup.warnings, progress)?;
    if !scene.cache_deformers.is_empty() {
        soup.warnings.push("its vertex cache is not read; only skins, blend shapes and moving objects play".into());
    }
    soup.set_rig(rig);
    materials.hand_over(&mut soup);
    Ok(soup)
}

/// A LOD group shows its first child.
fn nodes_of(scene: &ufbx::Scene) -> Vec<unshown::Node<'_>> {
    let mut nodes = Vec::new();
    for (index, node) in scene.nodes.iter().enumerate() {
        let is_coarse = node.parent.as_ref().is_some_and(|parent| {
            parent.attrib_type == ufbx::ElementType::LodGroup
                && parent.children[0].element.typed_id != node.element.typed_id
        });
        let parent =
            node.parent.as_ref().map(|parent| parent.element.typed_id as usize).filter(|&parent| parent < index);
        nodes.push(unshown::Node { name: &node.element.name, parent, is_hidden: !node.visible || is_coarse });
    }
    nodes
}

fn allowance(bytes: &[u8]) -> usize {
    bytes.len().saturating_mul(MOST_GROWTH).clamp(SMALLEST_ALLOWANCE, LARGEST_FILE as usize)
}

fn limited(bytes: usize) -> ufbx::AllocatorOpts {
    ufbx::AllocatorOpts { memory_limit: bytes, ..Default::default() }
}

fn parse(bytes: &[u8], progress: &Progress) -> Result<ufbx::SceneRoot> {
    let is_binary = bytes.starts_with(b"Kaydara");
    let mut text = if is_binary { bytes.into() } else { super::encoding::narrowed(bytes) };
    if !is_binary && !text.contains(&b'\n') {
        // A comment runs to the next line feed, so a file with bare carriage returns would be all comment.
        text = text.iter().map(|&byte| if byte == b'\r' { b'\n' } else { byte }).collect();
    }
    let watch = |read: &ufbx::Progress| match progress.report(read.bytes_read as f32 / read.bytes_total as f32) {
        Ok(()) => ufbx::ProgressResult::Continue,
        Err(_) => ufbx::ProgressResult::Cancel,
    };
    let options = ufbx::LoadOpts {
        temp_allocator: limited(allowance(bytes)),
        result_allocator: limited(allowance(bytes)),
        file_format: ufbx::FileFormat::Fbx,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        inherit_mode_handling: ufbx::InheritModeHandling::HelperNodes,
        index_error_handling: ufbx::IndexErrorHandling::Clamp,
        use_blender_pbr_material: true,
        node_depth_limit: DEEPEST_NODE,
        progress_cb: ufbx::ProgressCb::Ref(&watch),
        ..Default::default()
    };
    ufbx::load_memory(&text, options).map_err(|error| refusal(&error))
}

fn refusal(error: &ufbx::Error) -> Error {
    use ufbx::ErrorType::*;
    Error::invalid(match error.type_ {
        Cancelled => return Error::Cancelled,
        TruncatedFile => format!("the FBX ends before all that it promises; {CUT_OFF}"),
        MemoryLimit | AllocationLimit | OutOfMemory => format!(
            "it unpacks to over the limit of {MOST_GROWTH} times its size, or {} GiB; decimate it, or export fewer clips",
            LARGEST_FILE >> 30
        ),
        NodeDepthLimit => format!("its objects are nested over {DEEPEST_NODE} deep, or in a cycle"),
        UnrecognizedFileFormat => "this is not an FBX file, whatever its name says; export it again".into(),
        _ => format!(
            "the FBX is damaged or cut off ({}); copy or export it again",
            excerpt(error.description.to_lowercase().as_bytes())
        ),
    })
}

fn without_meshes(scene: &ufbx::Scene) -> &'static str {
    if !scene.nurbs_surfaces.is_empty() {
        "no faces, only NURBS; convert them to polygons and export it again"
    } else if !scene.bones.is_empty() {
        "no faces, only a skeleton and its animation; export it with its mesh (in Mixamo: With Skin)"
    } else {
        "no faces: it holds no mesh, or is cut off; export it again with the model selected"
    }
}

fn vector(from: ufbx::Vec3) -> DVec3 {
    DVec3::new(from.x, from.y, from.z)
}

fn matrix(from: &ufbx::Matrix) -> DMat4 {
    DMat4::from_cols_array_2d(&[
        [from.m00, from.m10, from.m20, 0.0],
        [from.m01, from.m11, from.m21, 0.0],
        [from.m02, from.m12, from.m22, 0.0],
        [from.m03, from.m13, from.m23, 1.0],
    ])
}

/// The rig without its parts and clips. Nodes, skins and blend channels keep ufbx's numbers, which put parents first.
fn skeleton(scene: &ufbx::Scene) -> Rig {
    let mut rig = Rig::default();
    for (index, node) in scene.nodes.iter().enumerate() {
        let ufbx::Transform { translation, rotation, scale } = node.local_transform;
        rig.transforms.push(Transform {
            translation: vector(translation),
            rotation: DQuat::from_xyzw(rotation.x, rotation.y, rotation.z, rotation.w),
            scale: vector(scale),
            matrix: None,
        });
        rig.names.push(node.element.name.to_string());
        let parent = node.parent.as_ref().map(|parent| parent.element.typed_id as usize);
        rig.links.push(Link { node: index, parent: parent.filter(|&parent| parent < index) });
    }
    rig.weights = scene.blend_channels.iter().map(|channel| channel.weight).collect();
    rig.weight_names = scene.blend_channels.iter().map(|channel| channel.element.name.to_string()).collect();
    let joint = |cluster: &ufbx::Ref<ufbx::SkinCluster>| Joint {
        link: cluster.bone_node.as_ref().map_or(0, |bone| bone.element.typed_id as usize),
        inverse_bind: matrix(&cluster.geometry_to_bone),
    };
    rig.skins = scene.skin_deformers.iter().map(|skin| skin.clusters.iter().map(joint).collect()).collect();
    rig
}

/// The value of an attribute at each of a face's corners. Empty if the mesh has none.
fn at_corners<T: Copy, U>(values: &[T], indices: &[u32], corners: &[usize], convert: impl Fn(usize, T) -> U) -> Vec<U> {
    let value = |&corner: &usize| Some(convert(corner, *values.get(*indices.get(corner)? as usize)?));
    corners.iter().map(value).collect::<Option<_>>().unwrap_or_default()
}

fn add(
    node: &ufbx::Node,
    mesh: &ufbx::Mesh,
    part: &Part,
    stance: &Stance,
    materials: &mut Materials,
    soup: &mut Soup,
) -> Result<()> {
    let first = soup.positions.len() as u32;
    soup.positions.extend(part.positions(stance));
    let name = [&node.element.name, &mesh.element.name].into_iter().find(|name| !name.trim().is_empty());
    soup.host.objects.push(name.map_or_else(|| format!("object {}", node.element.typed_id), |name| name.to_string()));
    let placement = |corner: usize| part.matrix(stance, mesh.vertex_indices[corner] as usize);
    let uvs = |set: usize, corners: &[usize]| match mesh.uv_sets.get(set).map(|set| &set.vertex_uv) {
        Some(uvs) => at_corners(&uvs.values, &uvs.indices, corners, |_, uv| Vec2::new(uv.x as f32, uv.y as f32)),
        None => Vec::new(),
    };
    for (index, face) in mesh.faces.iter().enumerate() {
        let mut corners: Vec<usize> = (face.index_begin as usize..).take(face.num_indices as usize).collect();
        if corners.first().is_some_and(|&corner| placement(corner).determinant() < 0.0) {
            corners.reverse();
        }
        let material = node.materials.get(mesh.face_material.get(index).map_or(0, |&slot| slot as usize));
        let (normals, tints) = (&mesh.vertex_normal, &mesh.vertex_color);
        soup.add(Face {
            corners: &corners.iter().map(|&corner| first + mesh.vertex_indices[corner]).collect::<Vec<u32>>(),
            uvs: &uvs(0, &corners),
            second_uvs: &uvs(1, &corners),
            colours: &at_corners(&tints.values, &tints.indices, &corners, |_, tint| colour([tint.x, tint.y, tint.z])),
            normals: &at_corners(&normals.values, &normals.indices, &corners, |corner, normal| {
                placed_normal(placement(corner), vector(normal))
            }),
            painted: &at_corners(&tints.values, &tints.indices, &corners, |_, tint| {
                with_alpha(colour([tint.x, tint.y, tint.z]), tint.w)
            }),
            material: material.map(|material| materials.number_of(material, mesh)),
            object: Some(part.object),
        })?;
    }
    Ok(())
}
