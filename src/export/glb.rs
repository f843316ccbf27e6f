//! The binary glTF container: a JSON description, and one buffer of arrays.

use serde_json::{Value, json};
use std::io::{self, Write};

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const VERTICES: u32 = 34962;
const INDICES: u32 = 34963;

#[derive(Default)]
pub(super) struct Glb {
    data: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
    meshes: Vec<Value>,
    nodes: Vec<Value>,
}

impl Glb {
    /// Adds a vertex attribute, and returns its accessor.
    pub fn attribute<const N: usize>(&mut self, values: impl Iterator<Item = [f32; N]>) -> usize {
        let (start, mut low, mut high) = (self.data.len(), [f32::MAX; N], [f32::MIN; N]);
        for value in values {
            for (axis, part) in value.into_iter().enumerate() {
                (low[axis], high[axis]) = (low[axis].min(part), high[axis].max(part));
                self.data.extend(part.to_le_bytes());
            }
        }
        let count = (self.data.len() - start) / (4 * N);
        self.accessor(
            start,
            VERTICES,
            json!({"componentType": FLOAT, "type": format!("VEC{N}"), "count": count, "min": low[..], "max": high[..]}),
        )
    }

    /// Adds an object of triangles. Its positions are measured from `origin`.
    pub fn object(&mut self, name: &str, origin: [f64; 3], attributes: Value, indices: impl Iterator<Item = u32>) {
        let start = self.data.len();
        self.data.extend(indices.flat_map(u32::to_le_bytes));
        let indices = self.accessor(
            start,
            INDICES,
            json!({"componentType": UNSIGNED_INT, "type": "SCALAR", "count": (self.data.len() - start) / 4}),
        );
        self.nodes.push(json!({"name": name, "mesh": self.meshes.len(), "translation": origin}));
        self.meshes
            .push(json!({"name": name, "primitives": [{"attributes": attributes, "indices": indices, "material": 0}]}));
    }

    fn accessor(&mut self, start: usize, target: u32, mut accessor: Value) -> usize {
        accessor["bufferView"] = self.views.len().into();
        self.views
            .push(json!({"buffer": 0, "byteOffset": start, "byteLength": self.data.len() - start, "target": target}));
        self.accessors.push(accessor);
        self.accessors.len() - 1
    }

    pub fn write(self, material: Value, out: &mut impl Write) -> io::Result<()> {
        let mut description =
            json!({"asset": {"version": "2.0", "generator": "Frostwork"}, "scene": 0, "scenes": [{}]});
        // glTF allows no empty list.
        if !self.nodes.is_empty() {
            description["scenes"][0]["nodes"] = (0..self.nodes.len()).collect();
            let buffers = vec![json!({"byteLength": self.data.len()})];
            for (key, list) in [
                ("nodes", self.nodes),
                ("meshes", self.meshes),
                ("materials", vec![material]),
                ("accessors", self.accessors),
                ("bufferViews", self.views),
                ("buffers", buffers),
            ] {
                description[key] = list.into();
            }
        }
        let mut text = description.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let chunks: Vec<(&[u8; 4], &[u8])> = [(b"JSON", &text[..]), (b"BIN\0", &self.data[..])]
            .into_iter()
            .filter(|(_, bytes)| !bytes.is_empty())
            .collect();
        let length = u32::try_from(12 + chunks.iter().map(|(_, bytes)| 8 + bytes.len()).sum::<usize>());
        let length = length
            .map_err(|_| io::Error::other("a GLB file holds at most 4 GiB; use fewer segments, or USD or PLY"))?;
        out.write_all([*b"glTF", 2u32.to_le_bytes(), length.to_le_bytes()].as_flattened())?;
        chunks.into_iter().try_for_each(|(kind, bytes)| {
            [&(bytes.len() as u32).to_le_bytes(), kind, bytes].into_iter().try_for_each(|part| out.write_all(part))
        })
    }
}
