//! Frost on a moving model, through the command line.

use crate::cli::{json, read_png, refusal, run};
use crate::gltf_file::Gltf;
use frostwork::glam::{DQuat, DVec3};
use std::fs;
use std::path::Path;

/// The points of the frost, as an OBJ has them.
pub fn points(folder: &Path, recipe: &str) -> Vec<DVec3> {
    json(folder, &format!("grow {recipe} --segments 3000 --json -o frost.obj"));
    let text = fs::read_to_string(folder.join("frost.obj")).unwrap();
    let point =
        |line: &str| DVec3::from_slice(&line.split(' ').map(|word| word.parse().unwrap()).collect::<Vec<f64>>());
    text.lines().filter_map(|line| line.strip_prefix("v ")).map(point).collect()
}

fn rigged() -> tempfile::TempDir {
    let half_turn = DQuat::from_rotation_y(2.0).to_array();
    let file = (Gltf::of_box().skinned().morphed())
        .animated("Lean", 2, "translation", "VEC3", &[0.0, 0.0, 0.0, 3.0, 0.0, 0.0])
        .animated("Rise", 0, "weights", "SCALAR", &[0.0, 1.0])
        .animated("", 1, "rotation", "VEC4", &[[0.0, 0.0, 0.0, 1.0], half_turn].concat());
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("box.glb"), file.glb()).unwrap();
    folder
}

#[test]
fn frost_follows_a_skin_a_morph_target_and_a_node() {
    let folder = rigged();
    let folder = folder.path();
    assert_eq!(json(folder, "info box.glb --json")["animations"], serde_json::json!(["Lean", "Rise", "clip 2"]));
    let rest = points(folder, "box.glb");
    type Formula = fn(DVec3) -> DVec3;
    let cases: [(&str, Formula); 4] = [
        ("Lean --time 1", |at| at + DVec3::X * at.y),
        ("rise --time 0.5", |at| at.with_y(at.y * 1.5)),
        ("2 --time 1.5", |at| DQuat::from_rotation_y(1.5) * at),
        ("Lean --time 4.5", |at| at + DVec3::X * at.y / 2.0),
    ];
    for (clip, formula) in cases {
        let posed = points(folder, &format!("box.glb --animation {clip}"));
        assert_eq!(posed.len(), rest.len());
        assert!(rest.iter().zip(posed).all(|(&before, after)| after.distance(formula(before)) < 1e-4), "{clip}");
    }
    assert!(
        refusal(run(folder, "grow box.glb --animation Walk"))
            .contains("box.glb: the model has no animation `Walk`; it has `Lean`, `Rise`")
    );
    assert!(refusal(run(folder, "grow box.glb --time 1")).contains("--time needs --animation"));
}

#[test]
fn a_project_keeps_its_clip_and_a_rendered_clip_plays_it() {
    let folder = rigged();
    let folder = folder.path();
    json(
        folder,
        "grow box.glb --segments 3000 --animation Lean --time 0.5 --set fps=2 --set duration=2 --json -o a.frost",
    );
    assert_eq!(points(folder, "a.frost"), points(folder, "box.glb --animation Lean --time 0.5"));
    let small = "--size 96x64 --samples 2 --json";
    json(folder, &format!("render a.frost {small} --frames 4-4 -o frame-%d.png"));
    json(folder, &format!("render a.frost {small} --time 2 -o last.png"));
    json(folder, &format!("render a.frost {small} -o first.png"));
    let [frame, last, first] = ["frame-4.png", "last.png", "first.png"].map(|name| read_png(&folder.join(name)));
    assert!(frame == last && frame != first);
}

#[test]
fn keys_of_time_slow_a_clip_to_a_halt_unless_a_flag_names_the_time() {
    let folder = rigged();
    let folder = folder.path();
    let keys = "[[keys]]\nframe = 1\nease = 'linear'\nprogress = 1.0\ntime = 0.0\n[[keys]]\nframe = 11\ntime = 0.8\n";
    let output = "[output]\nanimation = 'Lean'\nanimation_speed = 3.0\n";
    fs::write(folder.join("a.frost"), format!("format = 3\nmesh = 'box.glb'\npreset = 'fern'\n{output}{keys}"))
        .unwrap();
    json(folder, "grow a.frost --segments 3000 -o b.frost --json");
    let rest = points(folder, "box.glb");
    for (flags, time) in [("--frame 6", 0.4), ("--frame 11", 0.8), ("--frame 200", 0.8), ("", 0.8), ("--time 0.3", 0.3)]
    {
        let posed = points(folder, &format!("b.frost {flags}"));
        assert_eq!(posed.len(), rest.len());
        assert!(
            rest.iter().zip(posed).all(|(&at, after)| after.distance(at + DVec3::X * at.y * time) < 1e-4),
            "{flags}"
        );
    }
}

#[test]
fn a_lasso_clears_what_it_enclosed_in_its_pose() {
    let folder = rigged();
    let lens = "lens = { eye = [0.0, 0.0, 9.0], right = [1.0, 0.0, 0.0], up = [0.0, 1.0, 0.0], orthographic = true }";
    let outline = "outline = [[2.5, -1.0], [9.0, -1.0], [9.0, 9.0], [2.5, 9.0], [2.5, -1.0]]";
    let stroke =
        format!("[[strokes]]\nkind = \"lasso\"\n{lens}\n{outline}\npose = {{ animation = \"Lean\", time = 2.0 }}");
    fs::write(folder.path().join("a.frost"), format!("format = 2\nmesh = \"box.glb\"\n{stroke}")).unwrap();
    let on_front = |recipe| {
        points(folder.path(), recipe).into_iter().filter(|at| at.z > 2.9999 && at.x + 2.0 * at.y > 2.6).count()
    };
    assert!(on_front("a.frost") == 0 && on_front("box.glb") > 50);
}
