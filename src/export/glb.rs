//! The binary glTF container: a JSON description, and one buffer of arrays.

use super::options::Placed;
use crate::Anchor;
use serde_json::{Map, Value, json};
use std::io::{self, Write};

const FLOAT: u32 = 5126;
const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const VERTICES: u32 = 34962;
const INDICES: u32 = 34963;

#[derive(Default)]
pub(crate) struct Glb {
    data: Vec<u8>,
    /// Each of glTF's lists that is not empty.
    lists: Map<String, Value>,
    /// The nodes of the scene.
    pub roots: Vec<usize>,
    /// How many of those have been gathered.
    gathered: usize,
}

impl Glb {
    /// Adds to one of the lists, and returns the place in it.
    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let Value::Array(items) = self.lists.entry(list).or_insert(json!([])) else { return 0 };
        items.push(item);
        items.len() - 1
    }

    pub fn has(&self, list: &str, item: &Value) -> Option<usize> {
        self.lists.get(list)?.as_array()?.iter().position(|other| other == item)
    }

    pub fn count(&self, list: &str) -> usize {
        self.lists.get(list).and_then(Value::as_array).map_or(0, Vec::len)
    }

    /// Puts the roots that are new since the last time under one node for an object of a scene. A skin has no parent, and
    /// goes where its joints do.
    pub fn gather(&mut self, object: Option<&Placed>) {
        let Some(Placed { name, placement }) = object else { return };
        let new = self.roots.split_off(self.gathered);
        let (skinned, children): (Vec<usize>, Vec<usize>) =
            new.into_iter().partition(|&node| self.lists["nodes"][node].get("skin").is_some());
        if !children.is_empty() {
            let (scale, rotation) = ([placement.scale; 3], placement.rotation.normalize());
            let node = json!({"name": name, "translation": placement.translation, "rotation": rotation, "scale": scale, "children": children});
            let node = self.push("nodes", node);
            self.roots.push(node);
        }
        self.roots.extend(skinned);
        self.gathered = self.roots.len();
    }

    /// Clips of one name play together, so they are one animation. `channels` number their samplers from 0.
    pub fn animate(&mut self, name: &str, samplers: Vec<Value>, channels: Vec<Value>) {
        let known = self
            .lists
            .get("animations")
            .and_then(Value::as_array)
            .and_then(|all| all.iter().position(|other| other["name"] == name));
        let number =
            known.unwrap_or_else(|| self.push("animations", json!({"name": name, "samplers": [], "channels": []})));
        let animation = &mut self.lists["animations"][number];
        let first = animation["samplers"].as_array().map_or(0, Vec::len) as u64;
        let renumbered = channels.into_iter().map(|mut channel| {
            channel["sampler"] = channel["sampler"].as_u64().map(|sampler| first + sampler).into();
            channel
        });
        for (list, new) in [("channels", renumbered.collect()), ("samplers", samplers)] {
            if let Value::Array(items) = &mut animation[list] {
                items.extend(new);
            }
        }
    }

    /// Returns the new node.
    pub fn child(&mut self, parent: usize, node: Value) -> usize {
        let child = self.push("nodes", node);
        match &mut self.lists["nodes"][parent]["children"] {
            Value::Array(children) => children.push(child.into()),
            none => *none = json!([child]),
        }
        child
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let start = self.data.len();
        self.data.extend(bytes);
        self.view_from(start, None)
    }

    fn view_from(&mut self, start: usize, target: Option<u32>) -> usize {
        let mut view = json!({"buffer": 0, "byteOffset": start, "byteLength": self.data.len() - start});
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.data.resize(self.data.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    fn accessor(&mut self, start: usize, target: Option<u32>, mut accessor: Value) -> usize {
        accessor["bufferView"] = self.view_from(start, target).into();
        self.push("accessors", accessor)
    }

    fn floats<const N: usize>(&mut self, values: impl Iterator<Item = [f32; N]>, target: Option<u32>) -> usize {
        let start = self.data.len();
        let mut low = [f32::MAX; N];
        let mut high = [f32::MIN; N];
        for value in values {
            for (axis, part) in value.into_iter().enumerate() {
                low[axis] = low[axis].min(part);
                high[axis] = high[axis].max(part);
                self.data.extend(part.to_le_bytes());
            }
        }
        let kind = match N {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{N}"),
        };
        let count = (self.data.len() - start) / (4 * N);
        self.accessor(
            start,
            target,
            json!({"componentType": FLOAT, "type": kind, "count": count, "min": low[..], "max": high[..]}),
        )
    }

    /// Adds a vertex attribute, and returns its accessor.
    pub fn attribute<const N: usize>(&mut self, values: impl Iterator<Item = [f32; N]>) -> usize {
        self.floats(values, Some(VERTICES))
    }

    /// The same for a skin's or a clip's numbers.
    pub fn array<const N: usize>(&mut self, values: impl Iterator<Item = [f32; N]>) -> usize {
        self.floats(values, None)
    }

    /// Adds those of each vertex to an object's attributes.
    pub fn add_anchors<'a>(&mut self, attributes: &mut Value, anchors: impl Iterator<Item = &'a Anchor> + Clone) {
        attributes["_TRIANGLE"] = self.attribute(anchors.clone().map(|anchor| [anchor.triangle as f32])).into();
        attributes["_WEIGHTS"] = self.attribute(anchors.clone().map(|anchor| anchor.weights.to_array())).into();
        attributes["_UV"] = self.attribute(anchors.map(|anchor| anchor.uv.to_array())).into();
    }

    pub fn joints(&mut self, values: impl Iterator<Item = [u16; 4]>) -> usize {
        let start = self.data.len();
        self.data.extend(values.flatten().flat_map(u16::to_le_bytes));
        let count = (self.data.len() - start) / 8;
        self.accessor(start, Some(VERTICES), json!({"componentType": UNSIGNED_SHORT, "type": "VEC4", "count": count}))
    }

    pub fn indices(&mut self, indices: impl Iterator<Item = u32>) -> usize {
        let start = self.data.len();
        self.data.extend(indices.flat_map(u32::to_le_bytes));
        let count = (self.data.len() - start) / 4;
        self.accessor(start, Some(INDICES), json!({"componentType": UNSIGNED_INT, "type": "SCALAR", "count": count}))
    }

    /// Adds an object of triangles to the scene. Its positions are measured from `origin`.
    pub fn object(
        &mut self,
        name: &str,
        origin: [f64; 3],
        attributes: Value,
        indices: impl Iterator<Item = u32>,
        material: &Value,
    ) {
        let indices = self.indices(indices);
        let material = self.has("materials", material).unwrap_or_else(|| self.push("materials", material.clone()));
        let primitive = json!({"attributes": attributes, "indices": indices, "material": material});
        let mesh = self.push("meshes", json!({"name": name, "primitives": [primitive]}));
        let node = self.push("nodes", json!({"name": name, "mesh": mesh, "translation": origin}));
        self.roots.push(node);
    }

    pub fn write(mut self, out: &mut (impl Write + ?Sized)) -> io::Result<()> {
        // glTF allows no empty list.
        self.push("scenes", if self.roots.is_empty() { json!({}) } else { json!({"nodes": self.roots}) });
        if !self.data.is_empty() {
            self.push("buffers", json!({"byteLength": self.data.len()}));
        }
        let mut description = json!({"asset": {"version": "2.0", "generator": "Frostwork"}, "scene": 0});
        for (key, list) in self.lists {
            description[key] = list;
        }
        let mut text = description.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let chunks = [(b"JSON", &text[..]), (b"BIN\0", &self.data[..])];
        let chunks = || chunks.iter().filter(|(_, bytes)| !bytes.is_empty());
        let length = u32::try_from(12 + chunks().map(|(_, bytes)| 8 + bytes.len()).sum::<usize>());
        let length = length
            .map_err(|_| io::Error::other("a GLB file holds at most 4 GiB; use fewer segments, or USD or PLY"))?;
        out.write_all([*b"glTF", 2u32.to_le_bytes(), length.to_le_bytes()].as_flattened())?;
        for (kind, bytes) in chunks() {
            out.write_all([(bytes.len() as u32).to_le_bytes(), **kind].as_flattened())?;
            out.write_all(bytes)?;
        }
        Ok(())
    }
}
