use crate::cli::{TETRAHEDRON, json, program, read_png, refusal, run};
use frostwork::glam::Vec3;
use std::fs;

#[test]
fn glb_usd_and_svg_hold_every_segment() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path();
    let summary = ["a.glb", "a.usda", "a.svg"]
        .map(|name| json(path, &format!("grow pane --segments 3000 --set up=z --set pitch=90 -o {name} --json")));
    let [segments, branches] = ["segments", "branches"].map(|key| summary[0][key].as_u64().unwrap() as usize);
    let file = gltf::Gltf::open(path.join("a.glb")).unwrap();
    let primitive = file.meshes().next().unwrap().primitives().next().unwrap();
    let reader = primitive.reader(|_| file.blob.as_deref());
    assert_eq!(reader.read_indices().unwrap().into_u32().count(), 6 * segments);
    assert!(
        reader.read_positions().unwrap().all(|[_, up, _]| up > 0.0 && up < 0.002)
            && reader.read_tex_coords(1).unwrap().into_f32().any(|[birth, _]| birth > 0.98)
    );

    let usd = fs::read_to_string(path.join("a.usda")).unwrap();
    let length =
        |name: &str| usd.split(&format!("{name} = [")).nth(1).unwrap().split(']').next().unwrap().split(',').count();
    assert_eq!(
        [length("curveVertexCounts"), length("widths"), length("points")],
        [branches, segments + branches, 3 * (segments + branches)]
    );
    assert!(usd.contains("upAxis = \"Z\"") && usd.contains("type = \"linear\"") && !usd.contains("Hoar"));
    let svg = fs::read_to_string(path.join("a.svg")).unwrap();
    assert_eq!(
        svg.split("d=\"M")
            .skip(1)
            .map(|rest| rest.split('"').next().unwrap().split(' ').count() / 2 - 1)
            .sum::<usize>(),
        segments
    );
}

#[test]
fn a_project_stands_for_its_mesh_and_says_when_that_has_changed_or_gone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path();
    fs::write(path.join("t.obj"), TETRAHEDRON).unwrap();
    let saved = json(path, "grow t.obj --preset stars --seed 5 --segments 2000 --set wind_y=0.3 -o a.frost --json");
    assert!(json(path, "grow a.frost --json")["hash"] == saved["hash"] && run(path, "grow a.frost").stderr.is_empty());
    assert_eq!(json(path, "info a.frost --json")["triangles"], 4);
    fs::write(path.join("t.obj"), TETRAHEDRON.replace("v 2 0 0", "v 3 0 0")).unwrap();
    assert!(String::from_utf8(run(path, "grow a.frost").stderr).unwrap().contains("not the one that was saved"));
    fs::remove_file(path.join("t.obj")).unwrap();
    assert!(refusal(run(path, "render a.frost -o a.png")).contains("t.obj, is missing"));
}

#[test]
fn a_range_of_frames_matches_the_whole_clip_and_the_gif_has_them_all() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path();
    let clip = "render --segments 2000 --size 96x64 --set duration=0.5 --set fps=10 --set motion=both --json";
    for output in ["all-%04d.png", "some%d.png --frames 3-4", "a.gif"] {
        json(path, &format!("{clip} -o {output}"));
    }
    let frame = |name: &str| read_png(&path.join(name)).1;
    assert!(
        frame("all-0004.png") == frame("some4.png")
            && frame("all-0004.png") != frame("all-0005.png")
            && fs::read_dir(path).unwrap().count() == 8
    );
    let mut gif = gif::Decoder::new(fs::File::open(path.join("a.gif")).unwrap()).unwrap();
    assert_eq!(
        std::iter::from_fn(|| gif.read_next_frame().unwrap().map(|frame| frame.delay)).collect::<Vec<_>>(),
        [10; 5]
    );
    assert!(refusal(run(path, &format!("{clip} --frames 4-6 -o f%d.png"))).contains("within 1-5"));
    assert!(
        refusal(program(path, &format!("{clip} -o a.mp4")).env("PATH", path).output().unwrap())
            .contains("needs ffmpeg")
    );
}

#[test]
#[cfg(unix)]
fn a_write_that_is_cut_short_leaves_the_earlier_file_whole() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.ply"), "earlier").unwrap();
    let limited = std::process::Command::new("sh")
        .args([
            "-c",
            "ulimit -c 0; ulimit -f 20; exec \"$0\" grow --segments 5000 -o a.ply",
            env!("CARGO_BIN_EXE_frostwork"),
        ])
        .current_dir(&folder)
        .status();
    assert!(!limited.unwrap().success() && fs::read(folder.path().join("a.ply")).unwrap() == b"earlier");
}

#[test]
fn a_glb_is_in_metres_with_y_up() {
    let folder = tempfile::tempdir().unwrap();
    // A wall 200 mm long and 100 mm high, with Z up.
    fs::write(folder.path().join("wall.obj"), "v 0 50 0\nv 200 50 0\nv 200 50 100\nv 0 50 100\nf 1 2 3 4\n").unwrap();
    json(folder.path(), "grow wall.obj --segments 5000 --set up=z --set meters_per_unit=0.001 -o a.glb --json");
    let file = gltf::Gltf::open(folder.path().join("a.glb")).unwrap();
    let bounds = file.meshes().next().unwrap().primitives().next().unwrap().bounding_box();
    assert!(Vec3::from(bounds.min).distance(Vec3::new(0.0, 0.0, -0.05)) < 0.004, "{bounds:?}");
    assert!(Vec3::from(bounds.max).distance(Vec3::new(0.2, 0.1, -0.05)) < 0.004, "{bounds:?}");
}

#[test]
fn a_program_can_read_the_log_and_the_settings() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path();
    let log = |arguments: &str| -> Vec<serde_json::Value> {
        let said = String::from_utf8(run(path, arguments).stderr).unwrap();
        said.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    };
    let events = log("bake --size 512 --segments 2000 --frame 9999 -o maps --log json");
    assert!(["note", "warning"].iter().all(|kind| events.iter().any(|event| event["type"] == *kind)), "{events:?}");
    let events = log("grow \"gone\".obj --log json");
    assert!(events[0]["type"] == "error" && events[0]["message"].as_str().unwrap().contains("\"gone\".obj"));

    let catalogue = json(path, "settings --json");
    let mut flags = String::new();
    for setting in catalogue["settings"].as_array().unwrap() {
        flags += &format!(" --set {}={}", setting["key"], setting["default"]).replace('"', "");
    }
    assert_eq!(json(path, &format!("grow --json{flags}"))["hash"], json(path, "grow --preset winter --json")["hash"]);
    assert!(catalogue["presets"]["hoar"]["hoar_amount"].as_f64().unwrap() > 0.0);
}

#[test]
fn the_add_on_holds_every_module() {
    let folder = tempfile::tempdir().unwrap();
    assert!(run(folder.path(), "add-on").status.success());
    let mut archive = zip::ZipArchive::new(fs::File::open(folder.path().join("frostwork.zip")).unwrap()).unwrap();
    // The settings and the constants are written by the program.
    let mut count = 2;
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/blender/frostwork")).unwrap() {
        let path = entry.unwrap().path();
        if path.is_file() {
            let held = archive.by_name(&format!("frostwork/{}", path.file_name().unwrap().display())).unwrap();
            assert_eq!(std::io::read_to_string(held).unwrap(), fs::read_to_string(path).unwrap());
            count += 1;
        }
    }
    assert!(archive.len() == count && archive.by_name("frostwork/settings.json").is_ok());
    assert!(archive.by_name("frostwork/constants.py").is_ok());
}
