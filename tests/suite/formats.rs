//! One solid written in every format and dialect that is read, and files that must be refused.

use crate::judge::{grows_well, settings};
use crate::shapes::{Dice, Shape};
use base64::Engine;
use frostwork::glam::{DVec3, dvec3};
use frostwork::{Frost, Mesh};
use serde_json::json;

const BOX: &str = "v 0 0 0\nv 1.5 0 0\nv 1.5 2 0\nv 0 2 0\nv 0 0 3.25\nv 1.5 0 3.25\nv 1.5 2 3.25\nv 0 2 3.25\n\
    f 4 3 2 1\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n";
const AREA: f64 = 28.75;

pub fn load(name: &str, bytes: &[u8]) -> frostwork::Result<Mesh> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    std::fs::write(folder.path().join("odd name.mtl"), "newmtl a\nKd 0.5\nKd spectral x\n").unwrap();
    std::fs::write(folder.path().join("side file.bin"), strip_buffer()).unwrap();
    Mesh::load(folder.path().join(name))
}

fn solid() -> Shape {
    Shape::cuboid(dvec3(0.75, 1.0, 1.625))
}

fn binary_stl(header: &str) -> Vec<u8> {
    let record = |corners: [DVec3; 3]| {
        [DVec3::ZERO]
            .into_iter()
            .chain(corners)
            .flat_map(|v| v.as_vec3().to_array())
            .flat_map(f32::to_le_bytes)
            .chain([0, 0])
    };
    format!("{header:80}").bytes().chain(12u32.to_le_bytes()).chain(solid().corners().flat_map(record)).collect()
}

fn counting(count: u32) -> Vec<u8> {
    let mut bytes = binary_stl("x");
    bytes[80..84].copy_from_slice(&count.to_le_bytes());
    bytes
}

/// Its body starts with the byte of a line feed, which is the last bit of the first coordinate.
fn with_bare_returns() -> Vec<u8> {
    let mut bytes = ply("binary_little_endian");
    let body = bytes.windows(11).position(|it| it == b"end_header\n").unwrap() + 11;
    bytes[..body].iter_mut().filter(|byte| **byte == b'\n').for_each(|byte| *byte = b'\r');
    bytes[body] = b'\n';
    bytes
}

fn text_stl() -> String {
    let facet = |corners: [DVec3; 3]| {
        format!(
            "facet normal 0 0 0\n outer loop\n{} endloop\nendfacet\n",
            corners.map(|v| format!("  vertex {} {} {}\n", v.x, v.y, v.z)).concat()
        )
    };
    format!("solid my vertex box\n{}endsolid\n", solid().corners().map(facet).collect::<String>())
}

fn ply(format: &str) -> Vec<u8> {
    let header = "element vertex 8\nproperty double x\nproperty double y\nproperty double z\nproperty uchar red\nelement face 12\nproperty list uchar int vertex_index";
    let mut bytes = format!("ply\nformat {format} 1.0\ncomment x\n{header}\nend_header\n").into_bytes();
    let ordered =
        |little: &[u8]| if format.contains("big") { little.iter().rev().copied().collect() } else { little.to_vec() };
    for v in solid().positions {
        bytes.extend(if format == "ascii" {
            format!("{} {} {} 9\n", v.x, v.y, v.z).into()
        } else {
            [v.to_array().map(|x| ordered(&x.to_le_bytes())).concat(), vec![9]].concat()
        });
    }
    for [a, b, c] in solid().triangles {
        bytes.extend(if format == "ascii" {
            format!("3 {a} {b} {c}\n").into()
        } else {
            [vec![3], [a, b, c].map(|x| ordered(&x.to_le_bytes())).concat()].concat()
        });
    }
    bytes
}

/// A unit square in strip order, then indices for a fan.
fn strip_buffer() -> Vec<u8> {
    [0f32, 0., 0., 1., 0., 0., 0., 1., 0., 1., 1., 0.]
        .into_iter()
        .flat_map(f32::to_le_bytes)
        .chain([0, 1, 3, 2])
        .collect()
}

/// The square as a strip, and as a fan used twice, scaled so that the areas are 4 + 9 + 15.75.
fn gltf(uri: Option<String>) -> String {
    json!({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 3]}], "buffers": [{"byteLength": 52, "uri": uri}],
        "bufferViews": [{"buffer": 0, "byteLength": 48}, {"buffer": 0, "byteOffset": 48, "byteLength": 4}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"}, {"bufferView": 1, "componentType": 5121, "count": 4, "type": "SCALAR"}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5}, {"attributes": {"POSITION": 0}, "mode": 1}]}, {"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "mode": 6}]}],
        "nodes": [
            {"scale": [2, 2, 2], "children": [1, 2]}, {"mesh": 0}, {"mesh": 1, "translation": [0, 0, 1], "scale": [-1.5, 1.5, 1]},
            {"mesh": 1, "matrix": [0, 0, 3.5, 0, 0, 4.5, 0, 0, -1, 0, 0, 0, 9, 0, 0, 1]},
        ],
    })
    .to_string()
}

fn glb() -> Vec<u8> {
    let text = format!("{:2000}", gltf(None));
    [
        &b"glTF"[..],
        &[2u32, 2080, 2000].map(u32::to_le_bytes).concat(),
        b"JSON",
        text.as_bytes(),
        &52u32.to_le_bytes(),
        b"BIN\0",
        &strip_buffer(),
    ]
    .concat()
}

/// Every file here has the same area.
pub fn samples() -> Vec<(&'static str, Vec<u8>)> {
    let (vertices, faces) = BOX.split_at(BOX.find('f').unwrap());
    let on_vertices = |from: &str, to: &str| vertices.replace(from, to).replace("v,", "v ") + faces;
    let wide = |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect::<Vec<u8>>();
    let objs = [
        format!("\u{feff}{BOX}"),
        BOX.replace('\n', "\r").replacen('\r', "\r\n", 3),
        BOX.replace(' ', "\t").trim_end().to_owned() + "\0",
        BOX.replace(" 2 ", " \\\n2 ").replace("8\n", "8 # 1.5 \\\n"),
        on_vertices(".", ","),
        on_vertices(" ", ","),
        on_vertices("1.5", "+.15E1").replace("3.25\n", "3.25 2\n"),
        on_vertices("3.25\n", "3.25 0.1 0.2 0.3 1\n"),
        format!("{faces}{vertices}"),
        format!(
            "vt 0.5\nvt 1.#IND -nan(ind) 0\nvn nan 0 0\n{}",
            BOX.replace("f 5 6 7 8", "f -4/1/9 -3//0 -2/77 -1/-1/1")
        ),
        format!(
            "mtllib odd name.mtl\nmtllib gone.mtl\nusemtl\nusemtl a\n{BOX}v nan 0 0\nf 1 2 9\nf 1 2\nl 1 2 3\np 4\nf 1 1 2 2\n"
        ),
        "v 0 0 0\nv 7 0 0\nv 7 5 0\nv 0 5 0\nv 1 1 0\nv 1 3.5 0\nv 3.5 3.5 0\nv 3.5 1 0\nf 1 2 3 4 1 5 6 7 8 5\n"
            .into(),
    ];
    let embedded = format!(
        "data:application/octet-stream;base64,{}",
        base64::engine::general_purpose::STANDARD.encode(strip_buffer())
    );
    let mut all: Vec<(&str, Vec<u8>)> = objs.map(|text| ("서리 box.OBJ", text.into_bytes())).into();
    all.extend([
        ("a.obj", wide(&format!("\u{feff}{BOX}"), u16::to_le_bytes)),
        ("a.obj", wide(BOX, u16::to_be_bytes)),
        ("a.obj", [b"o \x95\\\n", BOX.as_bytes(), b"# caf\xe9"].concat()),
        ("a.STL", binary_stl("solid but binary")),
        ("a.stl", [binary_stl("solid"), vec![0; 7]].concat()),
        ("a.stl", [binary_stl("x"), vec![0; 150]].concat()),
        ("a.stl", [binary_stl("x"), b"Written by an exporter that signs its work. ".repeat(3)].concat()),
        ("a.stl", counting(0)),
        ("a.stl", counting(5)),
        ("a.stl", [counting(11), b"\r\n".into()].concat()),
        ("a.stl", counting(13)),
        ("a.stl", counting(0x2020_2020)),
        ("a.stl", counting(u32::MAX)),
        ("a.stl", text_stl().replace("end", "end ").into()),
        ("a.ply", String::from_utf8(ply("ascii")).unwrap().replace(" 9\n", " 9 0 1\n").into()),
        ("a.ply", String::from_utf8(ply("ascii")).unwrap().replace(" 9\n", "\n9\n").into()),
        ("a.ply", with_bare_returns()),
        ("a.stl", text_stl().into()),
        ("a.stl", text_stl().to_uppercase().replace('.', ",").replace('\n', "\r\n").into()),
        ("a.ply", ply("ascii")),
        ("a.ply", String::from_utf8(ply("ascii")).unwrap().replace('\n', "\r\n").into()),
        ("a.Ply", ply("binary_little_endian")),
        ("a.ply", ply("binary_big_endian")),
        ("a.gltf", gltf(Some(embedded)).into()),
        ("a.gltf", gltf(Some("side%20file.bin".into())).into()),
        ("a.GLB", glb()),
    ]);
    all
}

#[test]
fn every_format_and_dialect_gives_the_same_area() {
    for (index, (name, bytes)) in samples().into_iter().enumerate() {
        let mesh = load(name, &bytes).unwrap_or_else(|error| panic!("sample {index}: {error}"));
        assert!((mesh.info().area - AREA).abs() < 1e-9, "sample {index}: {mesh:?}");
        assert!(!mesh.info().warnings.iter().any(|warning| warning.contains("cut off")), "sample {index}: {mesh:?}");
    }
}

#[test]
fn names_and_paths_that_are_not_utf8_keep_their_spelling_and_get_a_warning() {
    let folder = tempfile::tempdir().unwrap();
    let latin = |text: &str| text.chars().map(|letter| letter as u8).collect::<Vec<u8>>();
    let named =
        BOX.replace("f 4 3", "mtllib Öl.mtl\no Tür\nusemtl é\nf 4 3").replace("f 1 2", "o Tär\nusemtl è\nf 1 2");
    std::fs::write(folder.path().join("a.obj"), latin(&named)).unwrap();
    std::fs::write(folder.path().join("Öl.mtl"), latin("newmtl é\nmap_Kd Größe.png\n")).unwrap();
    let mesh = Mesh::load(folder.path().join("a.obj")).unwrap();
    let info = mesh.info();
    assert_eq!([info.objects.join(" "), info.materials.join(" ")], ["Tür Tär", "é è"]);
    assert!(info.warnings[0].starts_with("`Tür` is not UTF-8") && info.warnings[1].contains("Größe.png is missing"));
    assert_eq!(load("a.obj", &latin(&format!("# Größe\n{BOX}"))).unwrap().info().warnings, [""; 0]);
}

#[test]
fn refusals_name_the_cause_and_the_users_own_line() {
    let promising =
        |bytes: Vec<u8>, from: &str, to: &str| String::from_utf8(bytes).unwrap().replacen(from, to, 1).into_bytes();
    let cases: Vec<(&str, Vec<u8>, &str)> = vec![
        ("a.obj", "# a \\\nv 0 \\\n0 0\r\rf 1 0 1\n".into(), "line 5: vertex index 0"),
        ("a.obj", format!("f 1 2 99\n{BOX}").into(), "line 1: vertex index 99 is out of range"),
        (
            "a.obj",
            BOX[..BOX.len() - 5].into(),
            "line 14: the last face has fewer than three corners; the file looks cut off",
        ),
        ("a.obj", "v 0 0 0\nv 1 1 1\nl 1 2\n".into(), "no faces, only points or lines"),
        ("a.obj", "v 0 0 0\ncstype bspline\n".into(), "NURBS"),
        ("a.glb", vec![], "empty"),
        ("a.ply", "version https://git-lfs.github.com/spec/v1\n".into(), "git lfs pull"),
        ("a.stl", format!("<!DOCTYPE html>\n<pre>\n{BOX}").into(), "web page"),
        ("a.obj", [b"\x64\x86\x01\0\0\0\0\0.text\0\0\0".as_slice(), &[1; 9]].concat(), "binary"),
        ("a.obj", "I\n800\nOBJ\n".into(), "X-Plane"),
        ("a.dae", "<?xml?>".into(), "export it as OBJ, STL"),
        ("a.stl", binary_stl("x")[..300].into(), "promises 12 triangles, and the file holds 4"),
        ("a.stl", text_stl()[..75].into(), "cut off"),
        ("a.ply", promising(ply("ascii"), "vertex 8", "vertex 4000000000"), "more than the file holds"),
        ("a.ply", promising(ply("ascii"), "3 0 2 3", "3 0 2 8"), "line 20: face 0: vertex index 8"),
        ("a.glb", glb()[..2060].into(), "cut off"),
        ("a.gltf", gltf(Some("gone.bin".into())).into(), "keep the .bin file beside"),
        (
            "a.gltf",
            promising(gltf(None).into(), "\"count\":4", "\"count\":4000000000"),
            "over the limit of 50,000,000 triangles",
        ),
        ("a.gltf", promising(gltf(None).into(), "[1,2]", "[1,0]"), "cycle"),
("a.stl", binary_stl("x")[..284].into(), "promises 12 triangles, and the file holds 4"),
("a.ply", promising(ply("ascii"), " 9\n", "\n"), "line 12: this row has fewer values"),
("a.ply", promising(promising(ply("ascii"), "uchar red", "float f_dc_0"), "face 12", "face 0"), "Gaussian splats"),
("a.ply", b"ply\nformat binary_little_endian 1.0\nelement chunk 1\nproperty float min_x\nelement vertex 9\nproperty uint packed_position\nend_header\n".into(), "Gaussian splats"),
("a.usdz", b"PK\x03\x04".into(), "the USD is damaged or cut off"),
("a.zip", b"PK\x03\x04 _rels/.rels 3D/3dmodel.model".into(), "3MF file"),
("a.zip", b"PK\x03\x04 scene.usdc scene.glb".into(), "unpack it"),
    ];
    for (name, bytes, said) in cases {
        let message = load(name, &bytes).unwrap_err().to_string();
        assert!(message.contains(name) && message.contains(said), "{message}");
    }
}

/// Cuts, repeats or overwrites a few stretches.
pub fn damaged(bytes: &[u8], dice: &mut Dice) -> Vec<u8> {
    let scraps: [&[u8]; 14] = [
        b"-",
        b"0",
        b"\n",
        b"\\",
        b"/",
        b",",
        b"1e29",
        b"1e-300",
        b"nan",
        b"4294967295",
        b"99999999999999999999",
        b"\xff\xff\xff\x7f",
        b"\0",
        b"7",
    ];
    let mut bytes = bytes.to_vec();
    for _ in 0..=dice.below(3) {
        let start = dice.below(bytes.len() + 1);
        let end = (start + dice.below(12)).min(bytes.len());
        match dice.below(8) {
            0 => bytes.truncate(start),
            1 => drop(bytes.drain(start..end)),
            2 => drop(bytes.splice(start..start, bytes[start..end].to_vec())),
            3 | 4 => bytes[start..end.min(start + 1)].fill(dice.below(256) as u8),
            _ => {
                let digit =
                    (start..bytes.len()).find(|&at| bytes[at].is_ascii_digit()).map_or(start..start, |at| at..at + 1);
                bytes.splice(digit, scraps[dice.below(scraps.len())].iter().copied());
            }
        }
    }
    bytes
}

#[test]
fn damaged_files_load_or_are_refused_by_name_and_what_loads_grows() {
    let (mut dice, mut loaded) = (Dice(20), 0);
    for (name, bytes) in samples() {
        for round in 0..250 {
            match load(name, &damaged(&bytes, &mut dice)) {
                Ok(mesh) if round % 10 == 0 => {
                    loaded += usize::from(
                        Frost::grow(&mesh, &settings(100, ""))
                            .unwrap()
                            .points()
                            .all(|point| point.position.is_finite()),
                    )
                }
                Ok(mesh) => assert!(mesh.info().area.is_finite() && mesh.info().triangles > 0),
                Err(error) => assert!(error.to_string().contains(name), "{error}"),
            }
        }
    }
    assert!(loaded > 100);
}

/// Each triangle with corners of its own, moved by up to `crack`, and a share of them flipped.
fn soup(shape: &Shape, crack: f64, flipped: f64) -> Shape {
    let mut dice = Dice(21);
    let positions = shape.corners().flatten().map(|corner| corner + dice.point(crack)).collect();
    Shape {
        positions,
        triangles: (0..shape.triangles.len() as u32)
            .map(|i| if dice.unit() < flipped { [3 * i, 3 * i + 2, 3 * i + 1] } else { [3 * i, 3 * i + 1, 3 * i + 2] })
            .collect(),
    }
}

#[test]
fn dirty_balls_get_frost_on_the_outside_and_say_what_was_repaired() {
    let ball = Shape::ball(16);
    for (shape, said) in [
        (soup(&ball, 0.0, 0.33), "welded"),
        (soup(&ball, 0.0, 1.0), "flipped face"),
        (soup(&ball, 1e-4, 0.4), "hairline crack"),
        (ball.clone().with(soup(&ball, 0.0, 0.7)), "double-sided"),
    ] {
        let frost = grows_well(&shape, 12_000);
        assert!(
            frost.points().filter(|point| point.normal.as_dvec3().dot(point.position) < 0.5).count() < 20,
            "{said}"
        );
        assert!(
            frost.nucleus_count() < 100 && shape.mesh().info().warnings.iter().any(|warning| warning.contains(said)),
            "{said}"
        );
    }
}

#[test]
fn t_junctions_fins_slivers_many_parts_and_a_single_triangle() {
    let joined = grows_well(&Shape::sheet(1).with(Shape::sheet(7).moved(|point| point + DVec3::X * 1.0001)), 10_000);
    let points: Vec<_> = joined.points().collect();
    assert!(
        points.iter().any(|point| point
            .parent
            .is_some_and(|parent| (points[parent].position.x < 1.0) != (point.position.x < 1.0)))
    );
    grows_well(&Shape::sheet(2).with(Shape::sheet(2).moved(|point| dvec3(0.5, point.y, point.x))), 10_000);
    grows_well(
        &Shape::grid(40, |u, v| dvec3(f64::from(u / 2) + 1e-5 * f64::from(u % 2), f64::from(v) / 2.0, 0.0)),
        10_000,
    );
    grows_well(
        &(0..300).fold(Shape::default(), |all, i| {
            all.with(Shape::cuboid(DVec3::ONE).moved(|p| p + dvec3(f64::from(i % 20), f64::from(i / 20), 0.0) * 4.0))
        }),
        60_000,
    );
    grows_well(&Shape { positions: vec![DVec3::ZERO, DVec3::X, DVec3::Y], triangles: vec![[0, 1, 2]] }, 3000);
}

#[test]
fn the_side_can_be_flipped_or_both() {
    for (sides, fronts) in [("front", 1.0..=1.0), ("back", 0.0..=0.0), ("both", 0.35..=0.65)] {
        let frost =
            Frost::grow(&Shape::sheet(2).mesh(), &settings(8000, &format!("coverage=1 sides={sides}"))).unwrap();
        assert!(
            fronts.contains(
                &(frost.points().filter(|point| point.normal.z > 0.0).count() as f64 / frost.points().len() as f64)
            ),
            "{sides}"
        );
    }
}
