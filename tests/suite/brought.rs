//! Files as people bring them. Each folder of `tests/inputs` has one oddity, on a sheet from (0, 0, 0) to (1, 1, 0).

use crate::cli::{json, read_png, refusal, run};
use crate::exported::exported;
use std::fs;
use std::path::Path;
use tempfile::TempDir;

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().flatten() {
        let target = to.join(entry.file_name());
        if entry.path().is_dir() { copy(&entry.path(), &target) } else { _ = fs::copy(entry.path(), target).unwrap() }
    }
}

fn case(name: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/inputs").join(name), folder.path());
    folder
}

/// The colour of each quarter of the bare sheet, from the top left; a dot for a hole.
pub fn quarters(folder: &Path, file: &str) -> String {
    json(folder, &format!("bake {file} --segments 200 --progress 0 --set surface=own --size 128x128 -o maps --json"));
    let (_, bytes) = read_png(&folder.join("maps/base_color.png"));
    let letter = |(x, y): (usize, usize)| match bytes.as_chunks::<4>().0[128 * y + x].map(|byte| byte > 127) {
        [.., false] => '.',
        [true, false, false, _] => 'R',
        [false, true, false, _] => 'G',
        [false, false, true, _] => 'B',
        [true, true, false, _] => 'Y',
        _ => '?',
    };
    [(32, 32), (96, 32), (32, 96), (96, 96)].map(letter).iter().collect()
}

/// Whether each ninth of the sheet has frost, from the top left.
fn ninths(folder: &Path, arguments: &str) -> String {
    let frost = exported(folder, &format!("{arguments} --segments 6000"));
    let count = |ninth: usize| {
        frost.count(|at| {
            (3.0 * at.x - (ninth % 3) as f64 - 0.5).abs() < 0.3
                && (3.0 * at.y - (2 - ninth / 3) as f64 - 0.5).abs() < 0.3
        })
    };
    (0..9)
        .map(|ninth| match count(ninth) {
            0 => '.',
            1..=20 => '+',
            _ => '#',
        })
        .collect()
}

#[test]
fn what_should_not_show_is_left_out_and_named() {
    for name in ["fbx-hidden", "fbx-lod-group", "fbx-lod-names", "fbx-collision", "gltf-hidden"] {
        let file = if name.starts_with("fbx") { "model.fbx" } else { "model.gltf" };
        let info = json(case(name).path(), &format!("info {file} --json"));
        assert!(
            info["triangles"] == 2 && info["warnings"][0].as_str().unwrap().contains("should not show"),
            "{name}: {info}"
        );
    }
    let folder = tempfile::tempdir().unwrap();
    let hull = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 9\no UCX_a\nf 1 2 4\n";
    for (more, depth) in [("o a\nf 1 2 3\n", 0.0), ("", 9.0)] {
        fs::write(folder.path().join("a.obj"), format!("{hull}{more}")).unwrap();
        assert_eq!(json(folder.path(), "info a.obj --json")["bounds"][1][2], depth);
    }
}

#[test]
fn textures_are_found_and_read() {
    for (name, file) in [
        ("fbx-embedded-tga", "model.fbx"),
        ("fbx-texture-sibling", "source/model.fbx"),
        ("fbx-texture-converted", "model.fbx"),
        ("ply-texture", "model.ply"),
        ("ply-corner-uvs", "model.ply"),
        ("mtl-renamed", "sign.obj"),
        ("mtl-udim", "model.obj"),
        ("texture-tiff", "model.obj"),
        ("texture-exr", "model.obj"),
        ("texture-dds", "model.obj"),
    ] {
        assert_eq!(quarters(case(name).path(), file), "RGBY", "{name}");
    }
    assert_eq!(quarters(case("mtl-leaf").path(), "model.obj"), "G.GG");
    let from_a_mac = case("texture-tiff");
    fs::rename(from_a_mac.path().join("skin.tif"), from_a_mac.path().join("e\u{301}.tif")).unwrap();
    fs::write(from_a_mac.path().join("model.mtl"), "newmtl skin\nmap_Kd \u{e9}.tif").unwrap();
    assert_eq!(quarters(from_a_mac.path(), "model.obj"), "RGBY");
}

#[test]
fn masks_land_where_they_are_seen() {
    for name in [
        "fbx-vertex-alpha",
        "ply-vertex-alpha",
        "mask-exif",
        "mask-logo-glint",
        "svg-css-variable",
        "svg-root-style",
        "svg-new-colour",
        "text-right-to-left-mark",
    ] {
        assert_eq!(ninths(case(name).path(), "shot.frost"), "##.#..###", "{name}");
    }
}

#[test]
fn no_fern_grows_where_alpha_cuts_the_surface_away() {
    let frost = exported(case("gltf-leaf").path(), "model.gltf --segments 3000");
    assert!(frost.count(|at| at.x > 0.53 && at.y > 0.53) == 0 && frost.count(|at| at.x < 0.5 && at.y > 0.5) > 300);
}

/// The hashes are those that format 2 gave.
#[test]
fn a_saved_project_keeps_the_frost_that_grew_on_what_was_misread() {
    for (name, mesh, hash) in [
        ("fbx-hidden", Some("model.fbx"), "a0576e156a433e1b"),
        ("gltf-leaf", Some("model.gltf"), "51f8495ace3dc8ac"),
        ("mask-exif", None, "79f196ba617484b7"),
        ("ply-vertex-alpha", None, "f07a21ab025b72d3"),
        ("mask-logo-glint", None, "cbf29ce484222325"),
        ("svg-new-colour", None, "cbf29ce484222325"),
    ] {
        let folder = case(name);
        let path = folder.path().join("shot.frost");
        let text = mesh.map_or_else(
            || fs::read_to_string(&path).unwrap(),
            |mesh| format!("format = 2\nmesh = '{mesh}'\n[growth]\n"),
        );
        let text = text.replace("[growth]", "[growth]\nsegments = 3000");
        fs::write(&path, &text).unwrap();
        assert_ne!(json(folder.path(), "grow shot.frost --json")["hash"], hash, "{name}");
        fs::write(&path, format!("{text}\n[frost]\nhash = '{hash}'")).unwrap();
        json(folder.path(), "grow shot.frost --strict -o again.frost --json");
        assert_eq!(json(folder.path(), "grow again.frost --strict --json")["hash"], hash, "{name}");
    }
}

#[test]
fn skies_light_as_their_plain_twins_do() {
    for (name, sky, twin) in [
        ("sky-layers", "sky.exr", "twin.hdr"),
        ("sky-grey", "sky.exr", "twin.hdr"),
        ("sky-infinite-sun", "sky.exr", "twin.exr"),
        ("sky-photo", "pano.jpg", "twin.hdr"),
    ] {
        let folder = case(name);
        let [odd, plain] = [sky, twin].map(|file| {
            json(folder.path(), &format!("render pane --segments 200 --size 24x24 --samples 1 --set light=fast --set environment={file} -o a.png --json"));
            read_png(&folder.path().join("a.png")).1
        });
        let apart: usize = odd.iter().zip(&plain).map(|(a, b)| usize::from(a.abs_diff(*b))).sum();
        assert!(apart < 3 * plain.len(), "{name}: {apart}");
    }
}

#[test]
fn a_path_typed_on_windows_is_found_or_its_backslash_is_named() {
    let folder = case("project-from-windows");
    let hash = json(folder.path(), "grow shot.frost --segments 500 --json")["hash"].clone();
    fs::rename(folder.path().join("props/sign.obj"), folder.path().join("props/new.obj")).unwrap();
    fs::write(folder.path().join("shot.frost"), "format = 2\nmesh = \"Props\\new.obj\"").unwrap();
    assert_eq!(json(folder.path(), "grow shot.frost --segments 500 --json")["hash"], hash);
    assert!(refusal(run(case("project-backslash").path(), "grow shot.frost")).contains("single quotes"));
}
