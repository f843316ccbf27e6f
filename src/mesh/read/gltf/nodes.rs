//! A glTF file's tree of nodes: which meshes it shows, how many times, and the skins that hold them.

use super::data::Data;
use super::field::Field;
use super::or_warn;
use crate::mesh::Soup;
use crate::mesh::host::{FileCamera, FileLight, Reach};
use crate::mesh::read::unshown;
use crate::mesh::rig::{Joint, Link, Rig, Stance, Transform};
use crate::{Error, Result};
use glam::{DMat4, DQuat, DVec3, Vec3};
use std::collections::HashMap;
use std::ops::Range;

/// How many more times than there are nodes one may be reached. Exporters do give a node two parents; a cycle never ends.
const MOST_REVISITS: usize = 1_000_000;

/// A mesh in the scene.
pub(super) struct Use {
    pub mesh: usize,
    /// None if the file has no nodes.
    node: Option<usize>,
    pub link: usize,
    pub skin: Option<usize>,
    pub first_weight: usize,
}

#[derive(Default)]
pub(super) struct Tree {
    pub uses: Vec<Use>,
    /// How many those have in all.
    primitives: u64,
    /// By node: the first link that it is.
    links: Vec<Option<usize>>,
    /// By link: the nearest node at or above it whose transform cannot be read. That is a fault only if something hangs on it.
    flaws: Vec<Option<usize>>,
    /// By node: its morph weights among the rig's.
    pub weights: HashMap<usize, Range<usize>>,
}

fn transform(node: &Field) -> Result<Transform> {
    let matrix = node.optional("matrix", Field::numbers::<16>)?.map(|numbers| DMat4::from_cols_array(&numbers));
    if matrix.is_some() {
        return Ok(Transform { matrix, ..Transform::IDENTITY });
    }
    Ok(Transform {
        translation: node.optional("translation", Field::point3)?.unwrap_or(DVec3::ZERO),
        rotation: node.optional("rotation", Field::numbers::<4>)?.map_or(DQuat::IDENTITY, DQuat::from_array),
        scale: node.optional("scale", Field::point3)?.unwrap_or(DVec3::ONE),
        matrix: None,
    })
}

fn indices(holder: &Field, key: &str, count: usize) -> Result<Vec<usize>> {
    holder.items(key).filter(|item| !item.value().is_null()).map(|item| item.index(count)).collect()
}

/// The nodes that are no other's child.
fn roots(file: &Field) -> Vec<usize> {
    let mut is_child = vec![false; file.count("nodes")];
    for node in file.items("nodes") {
        for child in node.items("children").filter_map(|child| child.index(file.count("nodes")).ok()) {
            is_child[child] = true;
        }
    }
    (0..is_child.len()).filter(|&node| !is_child[node]).collect()
}

impl Tree {
    /// The default scene; or if that shows no mesh, the first that does; or else every node.
    pub fn read(file: &Field, rig: &mut Rig, warnings: &mut Vec<String>) -> Result<Self> {
        let count = file.count("nodes");
        let transforms: Vec<Option<Transform>> = file.items("nodes").map(|node| transform(&node).ok()).collect();
        rig.transforms = transforms.iter().map(|read| read.unwrap_or(Transform::IDENTITY)).collect();
        let name = |node: Field| node.find("name").and_then(|name| name.text().ok()).unwrap_or_default().to_owned();
        rig.names = file.items("nodes").map(name).collect();
        let mut tree = Self { links: vec![None; count], ..Self::default() };
        let named = file.find("scene").and_then(|scene| scene.whole().ok());
        let first = named.unwrap_or(0) as usize;
        let scenes = if first < file.count("scenes") { 0..file.count("scenes") } else { 0..0 };
        for scene in scenes.clone().skip(first).take(1).chain(scenes.filter(|&scene| scene != first)) {
            tree.walk(file, indices(&file.item("scenes", scene), "nodes", count)?, true, &transforms, rig)?;
            if !tree.uses.is_empty() {
                if scene != first && named.is_some() {
                    warnings.push(format!("its default scene is empty, so scene {scene} was read"));
                }
                break;
            }
        }
        // A joint need not be in the scene.
        let is_shown = tree.uses.is_empty();
        let mut others = roots(file);
        others.retain(|&node| is_shown || (tree.links[node].is_none() && file.count("skins") > 0));
        tree.walk(file, others, is_shown, &transforms, rig)?;
        if count == 0 {
            rig.transforms.push(Transform::IDENTITY);
            rig.links.push(Link { node: 0, parent: None });
            for mesh in 0..file.count("meshes") {
                let first_weight = add_weights(file, None, mesh, rig)?.start;
                tree.uses.push(Use { mesh, node: None, link: 0, skin: None, first_weight });
            }
        }
        Ok(tree)
    }

    fn walk(
        &mut self,
        file: &Field,
        tops: Vec<usize>,
        is_shown: bool,
        transforms: &[Option<Transform>],
        rig: &mut Rig,
    ) -> Result<()> {
        let mut open: Vec<Link> = tops.into_iter().rev().map(|node| Link { node, parent: None }).collect();
        while let Some(link) = open.pop() {
            let index = rig.links.len();
            if index + open.len() > MOST_REVISITS + 2 * transforms.len() {
                return Err(Error::invalid("its nodes contain each other in a cycle"));
            }
            rig.links.push(link);
            self.links[link.node].get_or_insert(index);
            let own_flaw = transforms[link.node].is_none().then_some(link.node);
            self.flaws.push(own_flaw.or(link.parent.and_then(|parent| self.flaws[parent])));
            let node = file.item("nodes", link.node);
            if let Some(mesh) = node.find("mesh").filter(|mesh| is_shown && mesh.value() != -1) {
                self.add_use(file, mesh.index(file.count("meshes"))?, index, rig)?;
            }
            let children = indices(&node, "children", transforms.len())?;
            open.extend(children.into_iter().rev().map(|node| Link { node, parent: Some(index) }));
        }
        Ok(())
    }

    fn add_use(&mut self, file: &Field, mesh: usize, link: usize, rig: &mut Rig) -> Result<()> {
        self.check_link(file, link)?;
        self.primitives += file.item("meshes", mesh).count("primitives") as u64;
        Soup::check_count(self.primitives)?;
        let node = rig.links[link].node;
        if let std::collections::hash_map::Entry::Vacant(slot) = self.weights.entry(node) {
            slot.insert(add_weights(file, Some(node), mesh, rig)?);
        }
        let skin = file.item("nodes", node).find("skin").and_then(|skin| skin.index(file.count("skins")).ok());
        self.uses.push(Use { mesh, node: Some(node), link, skin, first_weight: self.weights[&node].start });
        Ok(())
    }

    fn check_link(&self, file: &Field, link: usize) -> Result<()> {
        self.flaws[link].map_or(Ok(()), |node| transform(&file.item("nodes", node)).map(drop))
    }

    /// Those of the scene that can be read.
    pub fn cameras(&self, file: &Field, rig: &Rig, stance: &Stance) -> Vec<FileCamera> {
        let root = file.value();
        let read = |(link, &Link { node, .. }): (usize, &Link)| {
            let camera = &root["cameras"][root["nodes"][node]["camera"].as_f64()? as usize];
            let orthographic = camera["type"] == "orthographic";
            let half_height = match orthographic {
                true => camera["orthographic"]["ymag"].as_f64()?.abs(),
                false => (camera["perspective"]["yfov"].as_f64()? / 2.0).tan(),
            };
            // Blender puts a camera under a node of its own, whose name only says which way it is turned.
            let names = [&root["nodes"][node]["name"], &camera["name"]].map(|name| name.as_str().unwrap_or_default());
            let name = names
                .into_iter()
                .find(|name| !name.trim().is_empty())
                .map(|name| name.trim_end_matches("_Orientation"));
            let placement = stance.placements[link];
            let is_sound = half_height > 0.0 && placement.determinant().is_normal() && self.flaws[link].is_none();
            let name = name.map_or_else(|| format!("camera {node}"), str::to_owned);
            is_sound.then_some(FileCamera { name, link, placement, half_height, orthographic })
        };
        rig.links.iter().enumerate().filter_map(read).collect()
    }

    /// Those of `KHR_lights_punctual` that can be read.
    pub fn lights(&self, file: &Field, rig: &Rig, stance: &Stance) -> Vec<FileLight> {
        const EXTENSION: &str = "KHR_lights_punctual";
        let root = file.value();
        let read = |(link, &Link { node, .. }): (usize, &Link)| {
            let holder = &root["nodes"][node];
            let light =
                &root["extensions"][EXTENSION]["lights"][holder["extensions"][EXTENSION]["light"].as_f64()? as usize];
            let number = |value: &serde_json::Value, usual: f32| value.as_f64().map_or(usual, |number| number as f32);
            let reach = match light["type"].as_str()? {
                "point" => Reach::Point,
                "directional" => Reach::Sun,
                "spot" => Reach::Spot([
                    number(&light["spot"]["innerConeAngle"], 0.0),
                    number(&light["spot"]["outerConeAngle"], std::f32::consts::FRAC_PI_4),
                ]),
                _ => return None,
            };
            let colour = Vec3::from([0, 1, 2].map(|channel| number(&light["color"][channel], 1.0)));
            let intensity = (colour * number(&light["intensity"], 1.0)).max(Vec3::ZERO);
            let placement = stance.placements[link];
            let is_sound = intensity.is_finite() && placement.is_finite() && self.flaws[link].is_none();
            let name = holder["name"].as_str().or(light["name"].as_str()).unwrap_or_default().to_owned();
            (is_sound && intensity != Vec3::ZERO).then_some(FileLight { name, link, placement, reach, intensity })
        };
        rig.links.iter().enumerate().filter_map(read).collect()
    }

    /// Adds the skins that are in use to the rig. Returns the place there of each of the file's.
    pub fn read_skins(
        &self,
        file: &Field,
        uses: &[Use],
        data: &mut Data,
        rig: &mut Rig,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<Option<usize>>> {
        let mut places = vec![None; file.count("skins")];
        let mut wanted: Vec<usize> = uses.iter().filter_map(|placed| placed.skin).collect();
        wanted.sort_unstable();
        wanted.dedup();
        for skin in wanted {
            let read = self.read_skin(&file.item("skins", skin), data);
            if let Some(joints) = or_warn(read, "a skin is left out", data, warnings)? {
                places[skin] = Some(rig.skins.len());
                rig.skins.push(joints);
            }
        }
        Ok(places)
    }

    fn read_skin(&self, skin: &Field, data: &mut Data) -> Result<Vec<Joint>> {
        let matrices =
            skin.optional("inverseBindMatrices", |reference| data.read::<16>(reference))?.unwrap_or_default();
        data.spend(16 * matrices.len() as u64)?;
        let mut joints = Vec::new();
        for (order, joint) in skin.items("joints").enumerate() {
            let link =
                self.links[joint.index(self.links.len())?].ok_or_else(|| joint.fault("it is its own ancestor"))?;
            self.check_link(data.file, link)?;
            let mut inverse_bind = matrices.get(order).map_or(DMat4::IDENTITY, DMat4::from_cols_array);
            if !inverse_bind.is_finite() {
                // It is usually a joint that holds nothing.
                inverse_bind = DMat4::IDENTITY;
            }
            joints.push(Joint { link, inverse_bind });
        }
        Ok(joints)
    }
}

/// Each copy of a mesh has its own.
const LONGEST_TARGET_NAME: usize = 256;

/// A node's own weights count before its mesh's. Returns where they are among the rig's.
fn add_weights(file: &Field, node: Option<usize>, mesh: usize, rig: &mut Rig) -> Result<Range<usize>> {
    let mesh = &file.value()["meshes"][mesh];
    let primitives = mesh["primitives"].as_array().map_or(&[][..], Vec::as_slice);
    let count =
        primitives.iter().filter_map(|primitive| primitive["targets"].as_array()).map(Vec::len).max().unwrap_or(0);
    Rig::check_size((rig.weights.len() + count) as u64)?;
    let own = node.map(|node| &file.value()["nodes"][node]["weights"]).filter(|weights| weights.is_array());
    let weights = own.unwrap_or(&mesh["weights"]);
    let first = rig.weights.len();
    rig.weights.extend((0..count).map(|target| weights[target].as_f64().unwrap_or(0.0)));
    let name = |target: usize| {
        mesh["extras"]["targetNames"][target]
            .as_str()
            .map_or_else(|| target.to_string(), |name| name.chars().take(LONGEST_TARGET_NAME).collect())
    };
    rig.weight_names.extend((0..count).map(name));
    Ok(first..first + count)
}

/// By link.
pub(super) fn unshown(file: &Field, rig: &Rig) -> Vec<bool> {
    let mut nodes = Vec::new();
    for &Link { node, parent } in &rig.links {
        let is_hidden = file.value()["nodes"][node]["extensions"]["KHR_node_visibility"]["visible"] == false;
        nodes.push(unshown::Node { name: rig.names.get(node).map_or("", String::as_str), parent, is_hidden });
    }
    unshown::among(&nodes)
}

/// The node's name, or else its mesh's.
pub(super) fn name(file: &Field, placed: &Use) -> String {
    let root = file.value();
    let holders = placed.node.map(|node| &root["nodes"][node]).into_iter().chain([&root["meshes"][placed.mesh]]);
    let given = holders.filter_map(|holder| holder["name"].as_str()).find(|name| !name.trim().is_empty());
    given.map_or_else(|| format!("object {}", placed.node.unwrap_or(placed.mesh)), str::to_owned)
}

fn instancing<'a>(file: &Field<'a>, placed: &Use) -> Option<Field<'a>> {
    file.item("nodes", placed.node?).find("extensions")?.find("EXT_mesh_gpu_instancing")?.find("attributes")
}

pub(super) fn promised_copies(file: &Field, placed: &Use) -> u64 {
    let Some(attributes) = instancing(file, placed) else { return 1 };
    let counts =
        ["TRANSLATION", "ROTATION", "SCALE"].map(|key| super::primitive::promised_count(file, attributes.find(key)));
    counts.into_iter().flatten().max().unwrap_or(1)
}

/// From each copy of the mesh to its node. There is one, at the node itself, unless it is instanced.
pub(super) fn copies(file: &Field, placed: &Use, data: &mut Data) -> Result<Vec<Option<DMat4>>> {
    let Some(attributes) = instancing(file, placed) else { return Ok(vec![None]) };
    let translations = attributes.optional("TRANSLATION", |reference| data.read::<3>(reference))?.unwrap_or_default();
    let rotations = attributes.optional("ROTATION", |reference| data.read::<4>(reference))?.unwrap_or_default();
    let scales = attributes.optional("SCALE", |reference| data.read::<3>(reference))?.unwrap_or_default();
    let copy = |index: usize| Transform {
        translation: translations.get(index).map_or(DVec3::ZERO, |&numbers| numbers.into()),
        rotation: rotations.get(index).map_or(DQuat::IDENTITY, |&numbers| DQuat::from_array(numbers)),
        scale: scales.get(index).map_or(DVec3::ONE, |&numbers| numbers.into()),
        matrix: None,
    };
    let count = translations.len().max(rotations.len()).max(scales.len()).max(1);
    Ok((0..count).map(|index| Some(copy(index).to_matrix())).collect())
}
