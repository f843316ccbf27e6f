//! glTF as exporters really write it.

use crate::formats::{damaged, load};
use crate::gltf_file::{AREA, Gltf, SIZE, assert_bounds, solid};
use crate::judge::settings;
use crate::shapes::Dice;
use frostwork::glam::{DMat4, DQuat, DVec3};
use frostwork::{Frost, Mesh};
use meshoptimizer_rs::{Workspace, codec};
use serde_json::json;

fn hash(mesh: &Mesh) -> u64 {
    Frost::grow(mesh, &settings(2000, "")).unwrap().hash()
}

#[test]
fn a_skin_places_its_mesh_and_the_meshs_own_node_does_not() {
    let mut file = Gltf::of_box().skinned();
    let lying = DQuat::from_rotation_x(std::f64::consts::FRAC_PI_2);
    let unbind =
        DMat4::from_scale_rotation_translation(DVec3::splat(0.01), lying, DVec3::ZERO).inverse().to_cols_array();
    file.json["skins"][0]["inverseBindMatrices"] = file.floats("MAT4", unbind.repeat(2)).into();
    let armature = file.push("nodes", json!({"scale": [0.01, 0.01, 0.01], "rotation": lying, "children": [0, 1]}));
    file.json["scenes"][0]["nodes"] = json!([armature]);
    assert_bounds(&file.load().unwrap(), [0.0; 3], SIZE);

    // The joints need not be in the scene, nor in their bind pose.
    let mut file = Gltf::of_box().skinned();
    file.json["scenes"][0]["nodes"] = json!([0]);
    file.json["nodes"][2]["translation"] = json!([0, 1, 0]);
    assert_bounds(&file.load().unwrap(), [0.0; 3], [2.0, 2.5, 3.0]);
}

#[test]
fn morph_weights_come_from_the_node_or_else_the_mesh_and_instances_are_all_there() {
    let mut file = Gltf::of_box().morphed();
    file.json["meshes"][0]["weights"] = json!([0.5]);
    assert_bounds(&file.load().unwrap(), [0.0; 3], [2.0, 3.0, 3.0]);
    file.json["nodes"][0]["weights"] = json!([1]);
    assert_bounds(&file.load().unwrap(), [0.0; 3], [2.0, 4.5, 3.0]);

    let mut file = Gltf::of_box();
    let attributes = json!({
        "TRANSLATION": file.floats("VEC3", [0.0, 0.0, 0.0, 10.0, 0.0, 0.0]),
        "ROTATION": file.floats("VEC4", [0.0, 0.0, 0.0, 1.0, 0.0, 1.0, 0.0, 0.0]),
        "SCALE": file.floats("VEC3", [1.0, 1.0, 1.0, 2.0, 2.0, 2.0]),
    });
    file.json["nodes"][0] = json!({"mesh": 0, "translation": [0, 1, 0], "extensions": {"EXT_mesh_gpu_instancing": {"attributes": attributes}}});
    let mesh = file.load().unwrap();
    assert_bounds(&mesh, [0.0, 1.0, -6.0], [10.0, 4.0, 3.0]);
    assert!((mesh.info().area - 5.0 * AREA).abs() < 1e-9);
}

#[test]
fn a_far_node_keeps_double_precision_and_a_near_one_keeps_its_released_frost() {
    let mut file = Gltf::of_box();
    let far = DVec3::new(2_712_345.678, 431.25, -5_234_567.891);
    file.json["nodes"][0]["translation"] = json!(far);
    assert_bounds(&file.load().unwrap(), far.into(), (far + DVec3::from(SIZE)).into());

    // What was released: the node's transform in single precision, and no skin.
    let near = DVec3::new(0.1, 7.3, -2.7);
    let released = solid().moved(|corner| corner * f64::from(0.3f32) + near.as_vec3().as_dvec3()).mesh();
    let placed = json!({"translation": near, "scale": [0.3, 0.3, 0.3], "children": [0, 1]});
    let mut file = Gltf::of_box().skinned().morphed();
    file.json["nodes"][2]["translation"] = json!([1e-6, 0, 0]);
    file.json["scenes"][0]["nodes"] = json!([file.push("nodes", placed)]);
    let mesh = file.load().unwrap();
    assert_eq!((mesh.info().bounds, hash(&mesh)), (released.info().bounds, hash(&released)));
}

#[test]
fn odd_values_that_do_not_shape_the_surface_pass() {
    let mut file = Gltf::of_box().animated("broken", 0, "rotation", "VEC4", &[f64::NAN; 8]);
    file.json["materials"] = json!([{"name": "Tür", "pbrMetallicRoughness": {"roughnessFactor": null, "baseColorFactor": [1, null, 1, "ODD"]}}]);
    file.primitive()["material"] = 0.into();
    file.json["accessors"][0]["max"] = json!(["ODD", null, 1]);
    file.json["accessors"][0]["count"] = json!(8.0);
    file.json["nodes"] = json!([{"mesh": 0.0, "rotation": null, "children": null, "name": "NaN"}, {"camera": 0, "scale": ["ODD", null, 1]}]);
    file.json["scenes"] = json!([{"name": "empty"}, {"nodes": [0.0, 1]}]);
    for odd in ["NaN", "-Infinity", "1e999", "-nan(ind)", "1.#INF", "null"] {
        let latin: Vec<u8> = file.text().replace("\"ODD\"", odd).chars().map(|letter| letter as u8).collect();
        let mesh = load("a.gltf", &latin).unwrap();
        assert_bounds(&mesh, [0.0; 3], SIZE);
        assert_eq!(
            (&mesh.info().materials[..], &mesh.info().objects[..]),
            (&["Tür".to_owned()][..], &["NaN".to_owned()][..])
        );
        assert!(mesh.info().warnings.iter().any(|warning| warning.contains("animations[0].samplers[0].output")));
    }
}

#[test]
fn a_glb_loads_while_its_chunks_are_whole_and_a_bin_is_found_as_windows_would() {
    let whole = Gltf::of_box().glb();
    for change in [-12i32, -1, 3, 20] {
        let length = (whole.len() as i32 + change).to_le_bytes();
        assert_bounds(&load("a.glb", &[&whole[..8], &length, &whole[12..]].concat()).unwrap(), [0.0; 3], SIZE);
    }
    assert!(load("a.glb", &whole[..whole.len() - 8]).unwrap_err().to_string().contains("cut off"));

    let folder = tempfile::tempdir().unwrap();
    let mut file = Gltf::of_box();
    std::fs::create_dir(folder.path().join("Data")).unwrap();
    std::fs::write(folder.path().join("Data/My Box.BIN"), &file.buffer).unwrap();
    for uri in ["data\\my box.bin", ".\\Data%5CMy%20Box.bin", "C:\\Users\\a\\Data\\My Box.BIN"] {
        file.json["buffers"] = json!([{"uri": uri}]);
        std::fs::write(folder.path().join("a.gltf"), file.json.to_string()).unwrap();
        assert_bounds(&Mesh::load(folder.path().join("a.gltf")).unwrap(), [0.0; 3], SIZE);
    }
}

#[test]
fn a_refusal_names_the_key_and_its_line() {
    let cases = [
        (
            "/nodes/0",
            json!({"mesh": 0, "translation": [0, "BAD", 0]}),
            "NaN",
            "nodes[0].translation[1]: expected a number",
        ),
        ("/nodes/0/mesh", json!("BAD"), "7", "nodes[0].mesh: index 7 is out of range"),
        ("/accessors/1/count", json!("BAD"), "3.5", "accessors[1].count: expected a whole number"),
        ("/bufferViews/1/buffer", json!("BAD"), "\"zero\"", "bufferViews[1].buffer: expected a whole number"),
    ];
    for (pointer, value, bad, said) in cases {
        let mut file = Gltf::of_box();
        *file.json.pointer_mut(pointer).unwrap() = value;
        let line = 1 + file.text().lines().position(|line| line.contains("\"BAD\"")).unwrap();
        let message = load("a.gltf", file.text().replace("\"BAD\"", bad).as_bytes()).unwrap_err().to_string();
        assert!(message.contains(&format!("a.gltf, line {line}: {said}")), "{message}");
    }
}

#[test]
fn a_required_extension_that_is_not_read_is_always_named() {
    let mut file = Gltf::of_box();
    file.json["extensionsRequired"] = json!(["KHR_texture_transform", "ACME_fold"]);
    let warnings = file.load().unwrap().info().warnings.clone();
    assert!(warnings.len() == 1 && warnings[0].contains("ACME_fold"));
    file.primitive()["extensions"] = json!({"ACME_fold": {}});
    assert!(
        file.load()
            .unwrap_err()
            .to_string()
            .contains("extensionsRequired[1]: its geometry is stored with the extension ACME_fold")
    );
}

fn with_meshopt(extension: &str) -> Gltf {
    let plain = Gltf::of_box();
    let mut file = Gltf { buffer: Vec::new(), ..plain.clone() };
    let mut workspace = Workspace::default();
    let streams = [
        (
            codec::encode_vertex_buffer(&plain.buffer[..96], 8, 12, Default::default(), &mut workspace),
            "ATTRIBUTES",
            8,
            12,
        ),
        (
            codec::encode_index_buffer(solid().triangles.as_flattened(), Default::default(), &mut workspace),
            "TRIANGLES",
            36,
            4,
        ),
    ];
    for (index, (stream, mode, count, stride)) in streams.into_iter().enumerate() {
        let view = file.view(&stream.unwrap());
        let mut packing = file.json["bufferViews"][view].clone();
        (packing["mode"], packing["count"], packing["byteStride"]) = (mode.into(), count.into(), stride.into());
        file.json["bufferViews"][index] =
            json!({"buffer": 1, "byteLength": count * stride, "extensions": {extension: packing}});
    }
    file.json["extensionsRequired"] = json!([extension]);
    file
}

fn with_draco() -> Gltf {
    use draco_core::{DataType, EncoderBuffer, EncoderOptions, GeometryAttributeType, MeshEncoder, PointAttribute};
    let mut file = Gltf::of_box();
    let mut positions = PointAttribute::new();
    positions.init(GeometryAttributeType::Position, 3, DataType::Float32, false, 8);
    positions.buffer_mut().update(&file.buffer[..96], None);
    let mut mesh = draco_core::Mesh::new();
    mesh.set_num_points(8);
    mesh.add_attribute(positions);
    mesh.set_num_faces(12);
    mesh.set_faces_from_flat_indices(solid().triangles.as_flattened());
    let (mut encoder, mut stream) = (MeshEncoder::new(), EncoderBuffer::new());
    encoder.set_mesh(mesh);
    encoder.encode(&EncoderOptions::new(), &mut stream).unwrap();
    file.buffer.clear();
    let packing = json!({"bufferView": file.view(stream.data()), "attributes": {"POSITION": 0}});
    file.primitive()["extensions"] = json!({"KHR_draco_mesh_compression": packing});
    (0..2).for_each(|accessor| file.json["accessors"][accessor]["bufferView"] = json!(null));
    file
}

#[test]
fn compressed_files_load_and_what_they_unpack_to_is_held_to_the_limits() {
    for file in [with_draco(), with_meshopt("EXT_meshopt_compression"), with_meshopt("KHR_meshopt_compression")] {
        let mesh = file.load().unwrap();
        assert_bounds(&mesh, [0.0; 3], SIZE);
        assert!((mesh.info().area - AREA).abs() < 1e-5 && mesh.info().warnings.is_empty(), "{mesh:?}");
    }
    for (count, said) in [(1u64 << 40, "over the limit of 8 GiB"), (1 << 28, "promises more than its buffer holds")] {
        let mut file = with_meshopt("EXT_meshopt_compression");
        file.json["bufferViews"][0]["extensions"]["EXT_meshopt_compression"]["count"] = count.into();
        assert!(file.load().unwrap_err().to_string().contains(said));
    }
    let mut file = with_draco();
    file.json["accessors"][1]["count"] = (1u64 << 30).into();
    assert!(file.load().unwrap_err().to_string().contains("over the limit of 50,000,000 triangles"));

    let mut file = Gltf::of_box();
    let copies = file.push("accessors", json!({"count": 9_000_000, "type": "VEC3", "componentType": 5126}));
    file.json["nodes"][0]["extensions"] = json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": copies}}});
    assert!(file.load().unwrap_err().to_string().contains("over the limit of 50,000,000 triangles"));

    let mut file = Gltf::of_box().animated("long", 0, "scale", "VEC3", &[1.0; 6]);
    file.json["accessors"][2]["count"] = (1u64 << 32).into();
    assert!(file.load().unwrap_err().to_string().contains("clips are over the limit"));
}

#[test]
fn damaged_rigs_and_streams_load_or_are_refused_by_name() {
    let rigged = Gltf::of_box().skinned().morphed().animated("a", 0, "weights", "SCALAR", &[0.0, 1.0]);
    let (mut dice, mut loaded) = (Dice(22), 0);
    for bytes in [rigged.glb(), rigged.text().into(), with_draco().glb(), with_meshopt("EXT_meshopt_compression").glb()]
    {
        for _ in 0..600 {
            match load("a.glb", &damaged(&bytes, &mut dice)) {
                Ok(mesh) => loaded += usize::from(mesh.info().area.is_finite()),
                Err(error) => assert!(error.to_string().contains("a.glb"), "{error}"),
            }
        }
    }
    assert!(loaded > 100);
}
