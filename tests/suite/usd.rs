//! USD as a model, and a model's clip in USD.

use crate::brought::quarters;
use crate::cli::{json, refusal, run};
use crate::gltf_file::assert_bounds;
use frostwork::Mesh;
use std::fs;
use std::io::Write;
use std::path::Path;

const SQUARE: &str = "point3f[] points = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]
    int[] faceVertexCounts = [4]
    int[] faceVertexIndices = [0, 1, 2, 3]";

fn load(text: &str) -> frostwork::Result<Mesh> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.usda"), text).unwrap();
    Mesh::load(folder.path().join("a.usda"))
}

#[test]
fn instances_stand_in_metres_with_y_up_and_what_is_hidden_is_left_out() {
    let copy = |name: &str, more: &str| {
        format!(
            "def Xform \"{name}\" (instanceable = true\nreferences = </crate>) {{\n{more}\nuniform token[] xformOpOrder = [\"xformOp:translate\"]\n}}\n"
        )
    };
    let text = format!(
        "#usda 1.0\n(upAxis = \"Z\"\nmetersPerUnit = 0.5)\nclass \"crate\" {{\ndef Mesh \"mesh\" {{\n{SQUARE}\n}}\n}}\n{}{}{}",
        copy("near", "double3 xformOp:translate = (0, 0, 0)"),
        copy("far", "double3 xformOp:translate = (4, 2, 6)"),
        copy("gone", "double3 xformOp:translate = (99, 0, 0)\ntoken visibility = \"invisible\""),
    );
    for text in [format!("\u{feff}{}", text.replace('\n', "\r\n")), text] {
        let mesh = load(&text).unwrap();
        assert_bounds(&mesh, [0.0, 0.0, -1.5], [2.5, 3.0, 0.0]);
        assert_eq!(mesh.info().objects, ["near", "far"]);
    }
}

#[test]
fn a_point_instancer_places_turns_and_scales_its_prototypes() {
    let text = format!(
        "#usda 1.0 \n(metersPerUnit = 1)\ndef PointInstancer \"all\" {{
        rel prototypes = [</all/one>]
        int[] protoIndices = [0, 0, 0]
        point3f[] positions = [(0, 0, 0), (5, 0, 1), (50, 0, 0)]
        quath[] orientations = [(1, 0, 0, 0), (0, 0, 0, 1), (1, 0, 0, 0)]
        float3[] scales = [(1, 1, 1), (2, 2, 2), (1, 1, 1)]
        int64[] invisibleIds = [2]
        def Mesh \"one\" {{\n{SQUARE}\n}}\n}}"
    );
    assert_bounds(&load(&text).unwrap(), [0.0, -2.0, 0.0], [5.0, 1.0, 1.0]);
}

#[test]
fn a_textured_model_and_its_camera_come_back_from_text_and_from_a_package() {
    let folder = tempfile::tempdir().unwrap();
    let (path, sheet) = (folder.path(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/inputs/texture-tiff"));
    for name in ["model.obj", "model.mtl", "skin.tif"] {
        fs::copy(sheet.join(name), path.join(name)).unwrap();
    }
    json(path, "grow model.obj --segments 200 --set with_model=true -o a.usda --json");
    let texture = format!(
        "a-textures/{}",
        fs::read_dir(path.join("a-textures")).unwrap().next().unwrap().unwrap().file_name().display()
    );
    let mut package = zip::ZipWriter::new(fs::File::create(path.join("b.usdz")).unwrap());
    for name in ["a.usda", &texture] {
        package.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        package.write_all(&fs::read(path.join(name)).unwrap()).unwrap();
    }
    package.finish().unwrap();
    assert_eq!(quarters(path, "a.usda"), "RGBY");
    fs::remove_file(path.join(texture)).unwrap();
    assert_eq!(quarters(path, "b.usdz"), "RGBY");

    let picture = |arguments: &str| {
        json(
            path,
            &format!(
                "render {arguments} --segments 200 --progress 0 --size 64x36 --samples 2 --set light=fast --transparent -o a.png --json"
            ),
        );
        crate::cli::read_png(&path.join("a.png")).1
    };
    let (own, through) = (picture("model.obj"), picture("b.usdz --set camera=Camera --set yaw=120"));
    assert!(own.chunks(4).zip(through.chunks(4)).filter(|(a, b)| a[3].abs_diff(b[3]) > 60).count() < 10);
}

#[test]
fn a_fault_is_named_with_its_line_or_its_prim() {
    let folder = tempfile::tempdir().unwrap();
    for (mesh, said) in [
        (SQUARE.replace("[4]", "[4}"), "a.usda, line 4"),
        (SQUARE.replace("2, 3]", "2, 7]"), "`/card`: the index 7 is out of range"),
        (SQUARE.replace("[4]", "[3]"), "faceVertexCounts does not add up"),
        ("def \"a\" {\n".repeat(3000), "nested over the limit"),
    ] {
        fs::write(folder.path().join("a.usda"), format!("#usda 1.0\ndef Mesh \"card\" {{\n{mesh}\n}}")).unwrap();
        let message = refusal(run(folder.path(), "info a.usda"));
        assert!(message.contains(said), "{message}");
    }
}

#[test]
fn a_time_sample_has_the_model_and_its_frost_as_an_export_of_that_moment_does() {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/models/arm.fbx"), folder.path().join("arm.fbx"))
        .unwrap();
    // The first list of numbers after these words, in each prim.
    let lists = |flags: &str, words: &str| -> Vec<Vec<f64>> {
        json(
            folder.path(),
            &format!(
                "grow arm.fbx --animation 0 --segments 500 --set with_model=true --set fps=2 --set duration=2 {flags} -o a.usda --json"
            ),
        );
        let text = fs::read_to_string(folder.path().join("a.usda")).unwrap();
        let numbers = |prim: &str| {
            let list = prim.split_once("point3f[] points")?.1.split_once(words)?.1.split_once(']')?.0;
            Some(list.split(['(', ')', ',', ' ', '\n']).filter_map(|word| word.parse().ok()).collect())
        };
        text.split(" def ").filter_map(numbers).collect()
    };
    let extent =
        |numbers: &[f64]| [0, 1, 2].map(|axis| numbers.iter().skip(axis).step_by(3).copied().fold(f64::MIN, f64::max));
    let (first, sampled, posed) =
        (lists("", " 1: ["), lists("", " 4: ["), lists("--time 1.5 --set animation_speed=0", " = ["));
    assert!(sampled.len() >= 2 && sampled.len() == posed.len() && extent(&first[0]) != extent(&sampled[0]));
    for (sampled, posed) in sampled.iter().zip(&posed) {
        assert!(extent(sampled).iter().zip(extent(posed)).all(|(a, b)| (a - b).abs() < 1e-4));
    }
}
