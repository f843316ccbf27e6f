//! The textures and libraries that a model names are found, or named; and no other file is taken for one.

use crate::cli::json;
use std::fs;

const CARDS: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1\nusemtl b\nf 2/1 4/1 3/1\n";

/// The warnings about a model with these textures, in a folder that has those files.
fn said(textures: &[&str], files: &[&str]) -> String {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    for file in files {
        fs::create_dir_all(folder.join(file).parent().unwrap()).unwrap();
        image::GrayImage::new(2, 2).save(folder.join(file)).unwrap();
    }
    let map = |index: usize| textures.get(index).map(|name| format!("map_Kd {name}")).unwrap_or_default();
    fs::write(folder.join("m.mtl"), format!("newmtl a\n{}\nnewmtl b\n{}\n", map(0), map(1))).unwrap();
    fs::write(folder.join("m.obj"), format!("mtllib m.mtl\n{CARDS}")).unwrap();
    json(folder, "info m.obj --json")["warnings"].to_string()
}

#[test]
fn a_path_from_another_disk_in_another_case_or_out_of_textures_is_found_without_a_word() {
    for (texture, file) in [
        ("C:\\Job\\Wood\\Diffuse.PNG", "diffuse.png"),
        ("/home/ann/job/diffuse.png", "textures/diffuse.png"),
        ("../../ann/job/diffuse.png", "diffuse.png"),
        ("Wood/Diffuse.png", "wood/diffuse.png"),
        ("wood/diffuse.png", "Textures/wood/diffuse.png"),
        ("textures/diffuse.png", "diffuse.png"),
        ("diffuse.png", "textures/diffuse.png"),
        ("m.fbm/diffuse.png", "textures/diffuse.png"),
    ] {
        assert_eq!(said(&[texture], &[file]), "[]", "{texture}");
    }
    let pair = ["D:/wood/diffuse.png", "D:/iron/diffuse.png"];
    assert_eq!(said(&pair, &["wood/diffuse.png", "iron/diffuse.png", "diffuse.png"]), "[]");
    assert_eq!(said(&["C:/ann/job/maps/oak.png", "D:/job/oak.png"], &["oak.png"]), "[]");
}

#[test]
fn a_namesake_is_left_alone_where_only_a_folder_tells_it_apart() {
    let left_out = |textures: &[&str], files: &[&str]| said(textures, files).matches("is left out").count();
    assert_eq!(left_out(&["wood/diffuse.png"], &["diffuse.png"]), 1);
    assert_eq!(left_out(&["wood/Base_Color_2k.png"], &["textures/Base_Color_2k.png"]), 1);
    assert_eq!(left_out(&["C:/job/wood/diffuse.png"], &["diffuse.png", "wood/normal.png"]), 1);
    assert_eq!(left_out(&["C:/job/wood/diffuse.png", "diffuse.png"], &["diffuse.png"]), 1);
    assert_eq!(left_out(&["C:/chair/lambert1.png", "C:/table/lambert1.png"], &["lambert1.png"]), 2);
    let own_name = said(&["wood/oak.png"], &["oak.png"]);
    assert!(own_name.contains("wood/oak.png is missing") && own_name.contains("is used for it"), "{own_name}");
    assert!(!own_name.contains("left out"));
}

#[test]
fn a_library_that_is_missing_or_empty_and_a_material_that_is_in_none_are_named() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    fs::write(folder.join("m.obj"), format!("mtllib m.mtl\n{CARDS}usemtl (null)\n")).unwrap();
    let said = || json(folder, "info m.obj --json")["warnings"].to_string();
    assert!(said().contains("m.mtl is missing") && said().contains("`a`, `b`"), "{}", said());
    fs::write(folder.join("m.mtl"), "# Material Count: 0\n").unwrap();
    assert!(said().contains("m.mtl has no materials"), "{}", said());
    fs::write(folder.join("m.mtl"), "newmtl a\n").unwrap();
    assert!(said().contains("m.mtl") && said().contains("`b`") && !said().contains("`a`"), "{}", said());
    fs::write(folder.join("m.mtl"), "newmtl a\nnewmtl b\n").unwrap();
    assert_eq!(said(), "[]");
}
