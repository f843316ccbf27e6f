//! A model's nodes, skins, morph targets and clips in glTF.

use super::Model;
use super::materials::Materials;
use crate::export::glb::Glb;
use crate::mesh::rig::{Channel, Clip, Interpolation, Part, Rig, Transform};
use glam::{DMat3, DMat4, DQuat, Vec3, Vec4};
use serde_json::{Value, json};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

/// The most joints that a vertex keeps. glTF has them in fours.
const MOST_INFLUENCES: usize = 8;

/// A node with a mesh whose morph targets these of the rig's weights drive.
struct Morphed {
    node: usize,
    weights: Range<usize>,
}

/// In parts where it can be, since a matrix cannot be animated.
fn placed(mut node: Value, transform: Transform) -> Value {
    let mut parts = transform;
    parts.in_parts();
    if transform.matrix.is_some_and(|matrix| !parts.to_matrix().abs_diff_eq(matrix, 1e-5 * parts.scale.length())) {
        node["matrix"] = json!(transform.to_matrix().to_cols_array());
        return node;
    }
    node["translation"] = json!(parts.translation);
    node["rotation"] = json!(DQuat::from_vec4(glam::DVec4::from(parts.rotation).normalize_or(glam::DVec4::W)));
    node["scale"] = json!(parts.scale);
    node
}

fn offset_node(name: &str, offset: Option<DMat4>) -> Value {
    placed(json!({"name": name}), Transform { matrix: offset, ..Transform::IDENTITY })
}

fn weight_count(part: &Part) -> usize {
    part.shape.targets.iter().map(|target| target.weight + 1).max().unwrap_or(0)
}

/// The strongest first, and adding up to 1. `own_joint` holds a vertex that the skin does not.
fn influences(part: &Part, vertex: usize, joint_count: usize, own_joint: usize) -> Vec<(u16, f32)> {
    let mut by_joint: BTreeMap<u16, f32> = BTreeMap::new();
    if let Some(&[start, end, ..]) = part.shape.starts.get(vertex..) {
        for influence in
            part.shape.influences[start..end].iter().filter(|it| (it.joint as usize) < joint_count && it.weight > 0.0)
        {
            *by_joint.entry(influence.joint as u16).or_default() += influence.weight;
        }
    }
    let mut all: Vec<(u16, f32)> = by_joint.into_iter().collect();
    all.sort_by(|a, b| b.1.total_cmp(&a.1));
    all.truncate(MOST_INFLUENCES);
    let total: f32 = all.iter().map(|influence| influence.1).sum();
    all.iter_mut().for_each(|influence| influence.1 /= total);
    if all.is_empty() { vec![(own_joint as u16, 1.0)] } else { all }
}

/// Each is a node, and its inverse bind matrix.
type Joints = Vec<(usize, DMat4)>;

impl Model<'_> {
    pub(super) fn add_rig(&self, file: &mut Glb, root: usize, materials: &mut Materials) {
        let rig = self.mesh.rig();
        let corners = &self.mesh.surface().host.rig_vertices;
        let mut nodes: Vec<usize> = Vec::new();
        for link in &rig.links {
            let name = rig.names.get(link.node).filter(|name| !name.is_empty());
            let node = placed(
                json!({"name": name.cloned().unwrap_or_else(|| format!("node {}", link.node))}),
                rig.transforms[link.node],
            );
            nodes.push(file.child(link.parent.map_or(root, |parent| nodes[parent]), node));
        }
        // By the rig's skin: its place in the file, and its joints.
        let mut skins: HashMap<usize, (usize, Joints)> = HashMap::new();
        let mut morphed = Vec::new();
        let ends = rig.part_ends();
        let stance = rig.at_rest();
        let groups: Vec<_> =
            self.grouped(|triangle| Rig::part_of(&ends, corners[triangle as usize][0])).into_iter().collect();
        let holder = |part: &Part| (part.link, part.skin, part.first_weight, part.offset);
        for parts in groups.chunk_by(|a, b| holder(&rig.parts[a.0]) == holder(&rig.parts[b.0])) {
            let first = &rig.parts[parts[0].0];
            let name = self.object_name(first.object);
            let weights = first.first_weight
                ..first.first_weight + parts.iter().map(|part| weight_count(&rig.parts[part.0])).max().unwrap_or(0);
            let next_skin = file.count("skins") + skins.len();
            let mut skin = first
                .skin
                .map(|skin| skins.entry(skin).or_insert_with(|| (next_skin, joints_of(file, rig, skin, &nodes))));
            let mut primitives = Vec::new();
            for (number, by_material) in parts {
                let part = &rig.parts[*number];
                let start = ends[*number] - part.shape.positions.len() as u32;
                let place = |vertex: u32| {
                    let vertex = (vertex - start) as usize;
                    (part.shape.positions[vertex], DMat3::from_mat4(part.matrix(&stance, vertex)))
                };
                for (&material, triangles) in by_material {
                    let (mut primitive, mut vertices) =
                        self.primitive(file, materials, material, triangles, corners, place);
                    vertices.iter_mut().for_each(|vertex| *vertex -= start);
                    if let Some((_, joints)) = skin.as_deref_mut() {
                        add_influences(file, &mut primitive, rig, part, &vertices, joints, nodes[part.link]);
                    }
                    add_targets(file, &mut primitive, part, &vertices, weights.len());
                    primitives.push(primitive);
                }
            }
            let mut mesh = json!({"name": name, "primitives": primitives});
            if !weights.is_empty() {
                mesh["weights"] = json!(rig.weights[weights.clone()]);
                mesh["extras"] = json!({"targetNames": rig.weight_names.get(weights.clone())});
            }
            let mut node = if skin.is_some() { json!({"name": name}) } else { offset_node(name, first.offset) };
            node["mesh"] = file.push("meshes", mesh).into();
            let node = match skin {
                // Its joints place it, so it has no parent.
                Some(skin) => {
                    node["skin"] = skin.0.into();
                    let node = file.push("nodes", node);
                    file.roots.push(node);
                    node
                }
                None => file.child(nodes[first.link], node),
            };
            morphed.extend((!weights.is_empty()).then_some(Morphed { node, weights }));
        }
        let in_order: BTreeMap<usize, Joints> = skins.into_values().collect();
        for joints in in_order.into_values() {
            let matrices = file.array(joints.iter().map(|joint| joint.1.as_mat4().to_cols_array()));
            file.push("skins", json!({"joints": joints.iter().map(|joint| joint.0).collect::<Vec<_>>(), "inverseBindMatrices": matrices}));
        }
        for clip in &rig.clips[..self.mesh.info().animations.len()] {
            add_clip(file, rig, clip, &nodes, &morphed);
        }
    }
}

/// A node may be a joint only once, so a second use gets a child.
fn joints_of(file: &mut Glb, rig: &Rig, skin: usize, nodes: &[usize]) -> Joints {
    let mut used = HashSet::new();
    let mut joints = Vec::new();
    for joint in &rig.skins[skin] {
        let node = if used.insert(joint.link) {
            nodes[joint.link]
        } else {
            file.child(nodes[joint.link], json!({"name": "joint"}))
        };
        joints.push((node, joint.inverse_bind));
    }
    joints
}

fn add_influences(
    file: &mut Glb,
    primitive: &mut Value,
    rig: &Rig,
    part: &Part,
    vertices: &[u32],
    joints: &mut Joints,
    node: usize,
) {
    let count = part.skin.map_or(0, |skin| rig.skins[skin].len());
    let all: Vec<_> = vertices.iter().map(|&vertex| influences(part, vertex as usize, count, joints.len())).collect();
    if all.iter().any(|influences| usize::from(influences[0].0) == joints.len()) {
        joints.push((file.child(node, offset_node("unskinned", part.offset)), DMat4::IDENTITY));
    }
    for set in 0..all.iter().map(Vec::len).max().unwrap_or(0).div_ceil(4) {
        let four = |influences: &Vec<(u16, f32)>| {
            [0, 1, 2, 3].map(|slot| influences.get(4 * set + slot).copied().unwrap_or_default())
        };
        primitive["attributes"][format!("JOINTS_{set}")] =
            file.joints(all.iter().map(|each| four(each).map(|it| it.0))).into();
        primitive["attributes"][format!("WEIGHTS_{set}")] =
            file.attribute(all.iter().map(|each| four(each).map(|it| it.1))).into();
    }
}

/// glTF has one target for each weight, so FBX's shapes along the way to it are left out.
fn add_targets(file: &mut Glb, primitive: &mut Value, part: &Part, vertices: &[u32], count: usize) {
    let mut targets = Vec::new();
    for weight in 0..count {
        let mut offsets = vec![Vec3::ZERO; part.shape.positions.len()];
        for target in part.shape.targets.iter().filter(|target| target.weight == weight) {
            for &(vertex, offset) in &target.offsets {
                offsets[vertex as usize] += offset * target.share(1.0) as f32;
            }
        }
        targets.push(
            json!({"POSITION": file.attribute(vertices.iter().map(|&vertex| offsets[vertex as usize].to_array()))}),
        );
    }
    if count > 0 {
        primitive["targets"] = targets.into();
    }
}

/// The keys to keep, with their times: glTF's must start at 0 or later, and rise.
fn rising(times: &[f64]) -> Vec<(usize, f32)> {
    let mut kept: Vec<(usize, f32)> = Vec::new();
    for (key, time) in times.iter().map(|&time| time.max(0.0) as f32).enumerate() {
        kept.pop_if(|last| last.1 >= time);
        kept.push((key, time));
    }
    kept
}

fn add_sampler(file: &mut Glb, times: &[f64], values: &[f64], channel: Channel, interpolation: Interpolation) -> Value {
    let keys = rising(times);
    let is_cubic = interpolation == Interpolation::Cubic && keys.len() > 1;
    let width = channel.width();
    let rows = if interpolation == Interpolation::Cubic { 3 } else { 1 };
    let mut numbers: Vec<f32> = Vec::new();
    for &(key, _) in &keys {
        for row in (0..rows).filter(|&row| is_cubic || row == rows / 2) {
            numbers.extend(values[(key * rows + row) * width..][..width].iter().map(|&value| value as f32));
        }
    }
    let output = match channel {
        Channel::Rotation(_) if is_cubic => file.array(numbers.as_chunks::<4>().0.iter().copied()),
        Channel::Rotation(_) => {
            file.array(numbers.as_chunks().0.iter().map(|&turn| Vec4::from(turn).normalize_or(Vec4::W).to_array()))
        }
        Channel::Weights { .. } => file.array(numbers.iter().map(|&weight| [weight])),
        _ => file.array(numbers.as_chunks::<3>().0.iter().copied()),
    };
    let name = match interpolation {
        Interpolation::Step => "STEP",
        _ if is_cubic => "CUBICSPLINE",
        _ => "LINEAR",
    };
    json!({"input": file.array(keys.iter().map(|key| [key.1])), "output": output, "interpolation": name})
}

/// glTF has one track for all of a mesh's weights, where FBX has one for each. Those are sampled at all their keys.
fn weights_sampler(file: &mut Glb, rig: &Rig, clip: &Clip, weights: &Range<usize>) -> Option<Value> {
    let whole = Channel::Weights { first: weights.start, count: weights.len() };
    let mut tracks = Vec::new();
    for track in &clip.tracks {
        match track.channel {
            channel if channel == whole => {
                return Some(add_sampler(file, &track.times, &track.values, whole, track.interpolation));
            }
            Channel::Weights { first, count } if weights.contains(&first) => tracks.push((track, first..first + count)),
            _ => {}
        }
    }
    let mut times: Vec<f64> = tracks.iter().flat_map(|(track, _)| track.times.iter().copied()).collect();
    times.sort_by(f64::total_cmp);
    times.dedup();
    let mut now = rig.weights.clone();
    let mut values = Vec::new();
    for &time in &times {
        tracks.iter().for_each(|(track, own)| track.sample(time, &mut now[own.clone()]));
        values.extend(&now[weights.clone()]);
    }
    (!times.is_empty()).then(|| add_sampler(file, &times, &values, whole, Interpolation::Linear))
}

fn add_clip(file: &mut Glb, rig: &Rig, clip: &Clip, nodes: &[usize], morphed: &[Morphed]) {
    let mut copies: HashMap<usize, Vec<usize>> = HashMap::new();
    rig.links.iter().zip(nodes).for_each(|(link, &node)| copies.entry(link.node).or_default().push(node));
    let mut samplers = Vec::new();
    let mut channels = Vec::new();
    let mut moved = HashSet::new();
    // Of two tracks for one thing, the later counts.
    for track in clip.tracks.iter().rev().filter(|track| moved.insert(track.channel)) {
        let (node, path) = match track.channel {
            Channel::Translation(node) => (node, "translation"),
            Channel::Rotation(node) => (node, "rotation"),
            Channel::Scale(node) => (node, "scale"),
            Channel::Weights { .. } => continue,
        };
        let Some(copies) = copies.get(&node) else { continue };
        channels.extend(
            copies.iter().map(|copy| json!({"sampler": samplers.len(), "target": {"node": copy, "path": path}})),
        );
        samplers.push(add_sampler(file, &track.times, &track.values, track.channel, track.interpolation));
    }
    for Morphed { node, weights } in morphed {
        if let Some(sampler) = weights_sampler(file, rig, clip, weights) {
            channels.push(json!({"sampler": samplers.len(), "target": {"node": node, "path": "weights"}}));
            samplers.push(sampler);
        }
    }
    if !channels.is_empty() {
        file.animate(&clip.name, samplers, channels);
    }
}
