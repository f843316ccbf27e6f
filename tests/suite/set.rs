//! Builds small sets of blocks and sheets under a sky, and reads the linear light that is drawn of them.

use crate::cli::json;
use crate::gltf_file::Gltf;
use crate::shapes::Shape;
use frostwork::glam::{DVec2, DVec3, Vec4, dvec3};
use serde_json::{Value, json};
use std::f64::consts::{PI, TAU};
use std::path::Path;

/// In pixels, of every picture.
pub const SIDE: usize = 48;
const SKY_HEIGHT: usize = 256;

pub struct Set {
    pub file: Gltf,
    pub folder: tempfile::TempDir,
    /// Half of what the camera sees across.
    reach: f64,
}

pub struct Light(pub Vec<Vec4>);

/// A dielectric, with these extensions.
pub fn dielectric(grey: f64, roughness: f64, extensions: Value) -> Value {
    let pbr = json!({"baseColorFactor": [grey, grey, grey, 1], "roughnessFactor": roughness, "metallicFactor": 0});
    json!({"pbrMetallicRoughness": pbr, "extensions": extensions})
}

/// It follows Lambert's law, since it has the index of air.
pub fn matt(grey: f64) -> Value {
    dielectric(grey, 1.0, json!({"KHR_materials_ior": {"ior": 1}}))
}

pub fn metal(roughness: f64) -> Value {
    json!({"pbrMetallicRoughness": {"roughnessFactor": roughness}})
}

/// A thin wall if `volume` is null.
pub fn glass(index: f64, roughness: f64, volume: Value) -> Value {
    let clear = json!({"transmissionFactor": 1});
    dielectric(
        1.0,
        roughness,
        json!({"KHR_materials_transmission": clear, "KHR_materials_ior": {"ior": index}, "KHR_materials_volume": volume}),
    )
}

pub fn solid_glass(index: f64, roughness: f64) -> Value {
    glass(index, roughness, json!({"thicknessFactor": 1}))
}

/// Of a texel of the sky.
fn way_of(x: usize, y: usize) -> DVec3 {
    let tilt = DVec2::from_angle((y as f64 + 0.5) / SKY_HEIGHT as f64 * PI);
    let bearing = DVec2::from_angle(((x as f64 + 0.5) / (2 * SKY_HEIGHT) as f64 - 0.5) * TAU);
    dvec3(tilt.y * bearing.y, tilt.x, -tilt.y * bearing.x)
}

impl Set {
    /// Under an even sky of 1.
    pub fn new() -> Self {
        let json = json!({
            "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"camera": 0, "name": "shot"}],
            "accessors": [], "bufferViews": [], "meshes": [], "materials": [],
        });
        let set = Self { file: Gltf { json, buffer: Vec::new() }, folder: tempfile::tempdir().unwrap(), reach: 1.0 };
        set.sky(|_| 1.0)
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn sky(self, light: impl Fn(DVec3) -> f32 + Sync) -> Self {
        let texel = |x, y| <(f32, f32, f32)>::from([light(way_of(x, y)); 3]);
        exr::prelude::write_rgb_file(self.path().join("sky.exr"), 2 * SKY_HEIGHT, SKY_HEIGHT, texel).unwrap();
        self
    }

    /// A disc of this radius in radians, which gives a white surface that faces it a light of 1; and this much from elsewhere.
    pub fn sun(self, toward: DVec3, radius: f64, elsewhere: f32) -> Self {
        let is_lit = |way: DVec3| way.angle_between(toward) < radius;
        let texels = (0..2 * SKY_HEIGHT * SKY_HEIGHT).map(|index| way_of(index / SKY_HEIGHT, index % SKY_HEIGHT));
        let area: f64 =
            texels.filter(|&way| is_lit(way)).map(|way| way.x.hypot(way.z) * (PI / SKY_HEIGHT as f64).powi(2)).sum();
        self.sky(|way| if is_lit(way) { (PI / area) as f32 } else { elsewhere })
    }

    /// Its node and its material are called `part` and its number, from 0.
    pub fn part(mut self, shape: &Shape, mut material: Value) -> Self {
        let file = &mut self.file;
        let name = format!("part{}", file.json["meshes"].as_array().unwrap().len());
        let positions = file.floats("VEC3", shape.positions.iter().flat_map(|corner| corner.to_array()));
        let bytes: Vec<u8> = shape.triangles.as_flattened().iter().flat_map(|index| index.to_le_bytes()).collect();
        let indices = file.accessor("SCALAR", 5125, bytes.len() / 4, &bytes);
        material["name"] = name.clone().into();
        let material = file.push("materials", material);
        let primitive = json!({"attributes": {"POSITION": positions}, "indices": indices, "material": material});
        let mesh = file.push("meshes", json!({"primitives": [primitive]}));
        let node = file.push("nodes", json!({"mesh": mesh, "name": name}));
        file.json["scenes"][0]["nodes"].as_array_mut().unwrap().push(node.into());
        self
    }

    pub fn block(self, low: [f64; 3], high: [f64; 3], material: Value) -> Self {
        let (low, high) = (DVec3::from(low), DVec3::from(high));
        self.part(&Shape::cuboid((high - low) / 2.0).moved(|corner| corner + low.midpoint(high)), material)
    }

    /// A level square that faces up.
    pub fn sheet(self, middle: [f64; 3], half_side: f64, material: Value) -> Self {
        let corner = |(x, z): (f64, f64)| DVec3::from(middle) + half_side * dvec3(x, 0.0, z);
        let positions = [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)].map(corner).into();
        self.part(&Shape { positions, triangles: vec![[0, 1, 2], [0, 2, 3]] }, material)
    }

    /// An orthographic camera that sees `reach` to each side. The top of its picture is toward -Z.
    pub fn camera(mut self, eye: [f64; 3], target: [f64; 3], reach: f64) -> Self {
        let placement =
            frostwork::glam::dcamera::rh::view::look_at_mat4(eye.into(), target.into(), DVec3::NEG_Z).inverse();
        self.file.json["nodes"][0]["matrix"] = json!(placement.to_cols_array());
        let lens = json!({"xmag": reach, "ymag": reach, "znear": 0.01, "zfar": 100});
        self.file.json["cameras"] = json!([{"name": "shot", "type": "orthographic", "orthographic": lens}]);
        self.reach = reach;
        self
    }

    /// How far right of the picture's middle a column is, or below it a row.
    pub fn offset_of(&self, pixel: usize) -> f64 {
        ((pixel as f64 + 0.5) / SIDE as f64 * 2.0 - 1.0) * self.reach
    }

    /// Bare, unless `more` has a `--progress`.
    pub fn draw(&self, more: &str) -> Light {
        std::fs::write(self.path().join("set.glb"), self.file.glb()).unwrap();
        let bare = if more.contains("--progress") { "" } else { "--segments 100 --progress 0" };
        Light::of(self.path(), &format!("set.glb --set surface=own --set camera=shot {bare} {more}"))
    }
}

impl Light {
    /// Under `sky.exr`. No channel may be infinite or NaN.
    pub fn of(folder: &Path, arguments: &str) -> Self {
        let plain = "--set environment=sky.exr --set glow=0 --set backdrop_blur=0";
        json(folder, &format!("render {arguments} {plain} --size {SIDE}x{SIDE} --json -o a.exr"));
        Self(read_exr(&folder.join("a.exr")).concat())
    }

    pub fn at(&self, column: usize, row: usize) -> Vec4 {
        self.0[row * SIDE + column]
    }

    pub fn mean(&self) -> Vec4 {
        self.0.iter().sum::<Vec4>() / self.0.len() as f32
    }

    /// Of the green.
    pub fn column(&self, column: usize) -> f64 {
        (0..SIDE).map(|row| f64::from(self.at(column, row).y)).sum::<f64>() / SIDE as f64
    }

    /// The root mean square, in green.
    pub fn distance(&self, other: &Self) -> f32 {
        (self.0.iter().zip(&other.0).map(|(a, b)| (a.y - b.y).powi(2)).sum::<f32>() / self.0.len() as f32).sqrt()
    }
}

/// Its rows. No channel may be infinite or NaN.
pub fn read_exr(path: &Path) -> Vec<Vec<Vec4>> {
    let blank = |size: exr::math::Vec2<usize>, _: &_| vec![vec![Vec4::ZERO; size.0]; size.1];
    let put = |rows: &mut Vec<Vec<Vec4>>, at: exr::math::Vec2<usize>, pixel: (f32, f32, f32, f32)| {
        assert!(Vec4::from(pixel).is_finite(), "{pixel:?}");
        rows[at.1][at.0] = pixel.into();
    };
    exr::prelude::read_first_rgba_layer_from_file(path, blank, put).unwrap().layer_data.channel_data.pixels
}
