//! A model's own materials and the files around it, as pictures from the command line show them.

use crate::cli::{json, read_png, refusal, run};
use serde_json::{Value, json};
use std::fs;
use std::path::Path;

const SIDE: usize = 32;
/// A square that faces +Z, in front of black, under `even.hdr`.
const SHOT: &str = "--progress 0 --segments 200 --size 32x32 --samples 1 --set yaw=0 --set pitch=0 --set glow=0 \
                    --set environment=even.hdr --set background=#000000";
const SQUARE: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n";

fn write_png(path: &Path, size: [u32; 2], texel: impl Fn(u32, u32) -> [u8; 4]) {
    let mut encoder = png::Encoder::new(fs::File::create(path).unwrap(), size[0], size[1]);
    encoder.set_color(png::ColorType::Rgba);
    let bytes: Vec<u8> = (0..size[0] * size[1]).flat_map(|index| texel(index % size[0], index / size[0])).collect();
    encoder.write_header().unwrap().write_image_data(&bytes).unwrap();
}

/// It has an even sky, and `skin.png`: red and green above, and blue and a clear white below.
fn studio() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let sky = [b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 4\n".as_slice(), &[128; 32]].concat();
    fs::write(folder.path().join("even.hdr"), sky).unwrap();
    let quarters = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255, 255, 255, 0]];
    write_png(&folder.path().join("skin.png"), [16, 16], |x, y| quarters[(x / 8 + y / 8 * 2) as usize]);
    folder
}

/// The colour of each quarter of the square in reading order, as a letter: red, green, blue, white or black (k).
fn quarters(folder: &Path, model: &str) -> String {
    json(folder, &format!("render {model} {SHOT} -o a.png --json"));
    let (_, bytes) = read_png(&folder.join("a.png"));
    let letter = |(x, y): (usize, usize)| match [0, 1, 2].map(|channel| bytes[4 * (y * SIDE + x) + channel] > 120) {
        [true, false, false] => 'r',
        [false, true, false] => 'g',
        [false, false, true] => 'b',
        [true, true, true] => 'w',
        [false, false, false] => 'k',
        _ => '?',
    };
    [(11, 11), (20, 11), (11, 20), (20, 20)].into_iter().map(letter).collect()
}

/// The second set of UVs is the first, mirrored from left to right.
fn write_gltf(folder: &Path, material: Value) {
    let corners = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 0.0], [1.0, 1.0], [0.0, 1.0_f32]];
    let mut numbers: Vec<f32> = corners.iter().flat_map(|&[x, y]| [x, y, 0.0]).collect();
    numbers.extend(corners.iter().flat_map(|&[x, y]| [x, 1.0 - y]));
    numbers.extend(corners.iter().flat_map(|&[x, y]| [1.0 - x, 1.0 - y]));
    fs::write(folder.join("m.bin"), numbers.iter().flat_map(|number| number.to_le_bytes()).collect::<Vec<_>>())
        .unwrap();
    let accessor =
        |offset, kind| json!({"bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": 6, "type": kind});
    let file = json!({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1, "TEXCOORD_1": 2}, "material": 0}]}],
        "accessors": [accessor(0, "VEC3"), accessor(72, "VEC2"), accessor(120, "VEC2")],
        "bufferViews": [{"buffer": 0, "byteLength": 168}], "buffers": [{"uri": "m.bin", "byteLength": 168}],
        "images": [{"uri": "skin.png"}], "textures": [{"source": 0}], "materials": [material],
    });
    fs::write(folder.join("m.gltf"), file.to_string()).unwrap();
}

#[test]
fn gltf_materials_show_without_being_asked() {
    let folder = studio();
    let painted = |texture: Value| json!({"baseColorTexture": texture, "metallicFactor": 0});
    let skin = json!({"index": 0});
    let shifted = json!({"index": 0, "extensions": {"KHR_texture_transform": {"offset": [0, 0.5]}}});
    let black = json!({"baseColorFactor": [0, 0, 0, 1], "metallicFactor": 0});
    let glossy = json!({"diffuseTexture": skin, "specularFactor": [0, 0, 0]});
    let clear = json!({"KHR_materials_transmission": {"transmissionFactor": 1, "transmissionTexture": skin}});
    for (expected, material) in [
        ("rgbw", json!({"pbrMetallicRoughness": painted(skin.clone())})),
        ("grwb", json!({"pbrMetallicRoughness": painted(json!({"index": 0, "texCoord": 1}))})),
        ("bwrg", json!({"pbrMetallicRoughness": painted(shifted)})),
        ("rgbk", json!({"pbrMetallicRoughness": painted(skin.clone()), "alphaMode": "MASK"})),
        ("rgbk", json!({"pbrMetallicRoughness": painted(skin.clone()), "alphaMode": "BLEND"})),
        ("rgbw", json!({"pbrMetallicRoughness": black, "emissiveTexture": skin, "emissiveFactor": [0.5, 0.5, 0.5]})),
        ("kwwk", json!({"pbrMetallicRoughness": {"metallicFactor": 0}, "extensions": clear})),
        ("rgbw", json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": glossy}})),
    ] {
        write_gltf(folder.path(), material.clone());
        for model in ["m.gltf", "m.gltf --set light=fast"] {
            assert_eq!(quarters(folder.path(), model), expected, "{model}: {material}");
        }
    }
    write_gltf(folder.path(), json!({"pbrMetallicRoughness": {"metallicFactor": 0}, "occlusionTexture": skin}));
    assert_eq!(quarters(folder.path(), "m.gltf --set light=fast"), "wkkw");
}

#[test]
fn obj_textures_are_found_in_subfolders_and_in_a_second_library() {
    let folder = studio();
    let path = folder.path();
    fs::create_dir_all(path.join("looks/my maps")).unwrap();
    fs::rename(path.join("skin.png"), path.join("looks/my maps/skin.png")).unwrap();
    fs::write(path.join("first.mtl"), "newmtl other\nKd 0 0 0\n").unwrap();
    fs::write(path.join("looks/second.mtl"), "newmtl skin\r\nKd 1 1 1\r\nmap_Kd -s 1 1 1 my maps\\skin.png\r\n")
        .unwrap();
    let obj = format!("mtllib first.mtl looks/second.mtl\nusemtl skin\n{SQUARE}f 1/1 2/2 3/3 4/4\n");
    fs::write(path.join("m.obj"), obj).unwrap();
    assert_eq!(quarters(path, "m.obj"), "rgbw");
    assert!(refusal(run(path, "render m.obj --set environment=absent.exr -o b.png")).contains("absent.exr"));
}

#[test]
fn a_missing_or_damaged_texture_is_a_warning_and_a_huge_one_is_scaled_down() {
    let folder = studio();
    let path = folder.path();
    fs::write(path.join("m.obj"), format!("mtllib m.mtl\nusemtl skin\n{SQUARE}f 1/1 2/2 3/3 4/4\n")).unwrap();
    let whole = fs::read(path.join("skin.png")).unwrap();
    fs::write(path.join("cut.png"), &whole[..whole.len() / 2]).unwrap();
    fs::write(path.join("text.png"), "not a picture").unwrap();
    for name in ["absent.png", "cut.png", "text.png"] {
        fs::write(path.join("m.mtl"), format!("newmtl skin\nmap_Kd {name}\n")).unwrap();
        let output = run(path, &format!("render m.obj {SHOT} -o a.png"));
        assert!(output.status.success() && String::from_utf8_lossy(&output.stderr).contains(name), "{output:?}");
    }
    write_png(&path.join("wide.png"), [16_000, 8], |x, _| if x < 8000 { [255, 0, 0, 255] } else { [0, 0, 255, 255] });
    fs::write(path.join("m.mtl"), "newmtl skin\nKd 1 1 1\nmap_Kd wide.png\n").unwrap();
    assert_eq!(quarters(path, "m.obj"), "rbrb");
}

#[test]
fn no_picture_replaces_a_texture_a_sky_or_a_backplate() {
    let folder = studio();
    let path = folder.path();
    write_gltf(path, json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}));
    json(path, "render pane --segments 200 --size 16x8 --samples 1 -o sky.exr --json");
    for (name, scene) in [
        ("skin.png", "m.gltf"),
        ("skin.png", "pane --set backplate=skin.png"),
        ("sky.exr", "pane --set environment=sky.exr"),
    ] {
        let before = fs::read(path.join(name)).unwrap();
        assert!(refusal(run(path, &format!("render {scene} --size 16x16 -o {name}"))).contains(name));
        assert!(fs::read(path.join(name)).unwrap() == before);
    }
}

#[test]
fn an_exr_holds_linear_light_past_white() {
    let folder = studio();
    let scene = "pane --segments 200 --size 16x16 --samples 1 --set environment=even.hdr --set zoom=0.3";
    json(folder.path(), &format!("render {scene} --set exposure=8 -o a.exr --json"));
    let read = exr::prelude::read_first_rgba_layer_from_file(
        folder.path().join("a.exr"),
        |_, _| Vec::new(),
        |greens, _, (_, green, _, _): (f32, f32, f32, f32)| greens.push(green),
    );
    let greens = read.unwrap().layer_data.channel_data.pixels;
    assert!(greens.len() == 256 && (greens[0] - 8.0 * 0.5).abs() < 0.05, "{}", greens[0]);
}
