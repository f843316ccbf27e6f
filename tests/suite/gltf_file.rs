//! Builds small glTF files around one box.

use crate::shapes::Shape;
use base64::Engine;
use frostwork::Mesh;
use frostwork::glam::dvec3;
use serde_json::{Value, json};

pub const SIZE: [f64; 3] = [2.0, 1.5, 3.0];
pub const AREA: f64 = 27.0;

#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    pub buffer: Vec<u8>,
}

pub fn solid() -> Shape {
    Shape::cuboid(dvec3(1.0, 0.75, 1.5)).moved(|corner| corner + dvec3(1.0, 0.75, 1.5))
}

impl Gltf {
    /// The box from the origin to [`SIZE`], on node 0.
    pub fn of_box() -> Self {
        let json = json!({
            "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}], "accessors": [], "bufferViews": [],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        });
        let mut file = Self { json, buffer: Vec::new() };
        file.floats("VEC3", solid().positions.iter().flat_map(|corner| corner.to_array()));
        let indices: Vec<u8> = solid().triangles.as_flattened().iter().flat_map(|index| index.to_le_bytes()).collect();
        file.accessor("SCALAR", 5125, 36, &indices);
        file
    }

    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len()});
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    pub fn accessor(&mut self, kind: &str, component: u32, count: usize, bytes: &[u8]) -> usize {
        let view = self.view(bytes);
        self.push("accessors", json!({"bufferView": view, "componentType": component, "count": count, "type": kind}))
    }

    pub fn floats(&mut self, kind: &str, numbers: impl IntoIterator<Item = f64>) -> usize {
        let bytes: Vec<u8> = numbers.into_iter().flat_map(|number| (number as f32).to_le_bytes()).collect();
        let width =
            [("SCALAR", 1), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)].into_iter().find(|it| it.0 == kind).unwrap().1;
        self.accessor(kind, 5126, bytes.len() / 4 / width, &bytes)
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    /// Nodes 1 and 2 become joints. The second holds the top of the box, by weights that add up to a half.
    pub fn skinned(mut self) -> Self {
        let joints: Vec<u8> = solid().positions.iter().flat_map(|corner| [u8::from(corner.y > 0.0), 0, 0, 0]).collect();
        self.primitive()["attributes"]["JOINTS_0"] = self.accessor("VEC4", 5121, 8, &joints).into();
        self.primitive()["attributes"]["WEIGHTS_0"] = self.floats("VEC4", [0.5, 0.0, 0.0, 0.0].repeat(8)).into();
        self.json["nodes"] = json!([{"mesh": 0, "skin": 0}, {"children": [2]}, {}]);
        self.json["scenes"][0]["nodes"] = json!([0, 1]);
        self.json["skins"] = json!([{"joints": [1, 2]}]);
        self
    }

    /// A target that lifts the top of the box by 3.
    pub fn morphed(mut self) -> Self {
        let target = self.floats("VEC3", solid().positions.iter().flat_map(|corner| [0.0, 2.0 * corner.y, 0.0]));
        self.primitive()["targets"] = json!([{"POSITION": target}]);
        self
    }

    /// Adds a clip that goes from the first half of `values` to the second in two seconds.
    pub fn animated(mut self, name: &str, node: usize, path: &str, kind: &str, values: &[f64]) -> Self {
        let sampler =
            json!({"input": self.floats("SCALAR", [0.0, 2.0]), "output": self.floats(kind, values.iter().copied())});
        let channel = json!({"sampler": 0, "target": {"node": node, "path": path}});
        if self.json["animations"].is_null() {
            self.json["animations"] = json!([]);
        }
        self.push("animations", json!({"name": name, "samplers": [sampler], "channels": [channel]}));
        self
    }

    /// With its buffer in a data URI, and each value on a line of its own.
    pub fn text(&self) -> String {
        let mut json = self.json.clone();
        let data = base64::engine::general_purpose::STANDARD.encode(&self.buffer);
        json["buffers"] =
            json!([{"byteLength": self.buffer.len(), "uri": format!("data:application/octet-stream;base64,{data}")}]);
        serde_json::to_string_pretty(&json).unwrap()
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"] = json!([{"byteLength": self.buffer.len()}]);
        let mut text = json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let length = |count: usize| (count as u32).to_le_bytes();
        let head = [*b"glTF", length(2), length(28 + text.len() + self.buffer.len()), length(text.len()), *b"JSON"];
        [head.as_flattened(), &text, &length(self.buffer.len()), b"BIN\0", &self.buffer].concat()
    }

    pub fn load(&self) -> frostwork::Result<Mesh> {
        crate::formats::load("a.gltf", self.text().as_bytes())
    }
}

#[track_caller]
pub fn assert_bounds(mesh: &Mesh, low: [f64; 3], high: [f64; 3]) {
    let bounds = mesh.info().bounds;
    assert!(bounds.min.distance(low.into()) + bounds.max.distance(high.into()) < 1e-5, "{bounds:?}");
}
