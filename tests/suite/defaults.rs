//! With no option given, nothing is lost and nothing wrong is delivered.

use crate::cli::{TETRAHEDRON, json, program, read_png, refusal, run};
use std::fs;
use std::path::Path;

const FROST: &str = "--segments 1500 --json";
const BAKE: &str = "--segments 1500 --size 512 --json";
const DRAFT: &str = "--segments 1500 --size 48x48 --samples 1 --json";

fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut names: Vec<String> = entries.filter(|name| !name.starts_with('.')).collect();
    names.sort();
    names
}

/// A unit card with this material, and a camera. Its clip takes one of the two nodes 4 along X in a second.
fn card(material: &str, moving_node: u32) -> String {
    let z = 3.0 * moving_node as f32;
    let numbers: [f32; 17] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 1.0, 0.0, 0.0, z, 4.0, 0.0, z];
    let bytes = numbers.map(f32::to_le_bytes);
    let data = base64::Engine::encode(&base64::engine::general_purpose::STANDARD, bytes.as_flattened());
    format!(
        r#"{{"asset": {{"version": "2.0"}}, "scenes": [{{"nodes": [0, 1]}}],
        "nodes": [{{"mesh": 0}}, {{"name": "Lens", "camera": 0, "translation": [0, 0, 3]}}],
        "cameras": [{{"name": "Lens", "type": "perspective", "perspective": {{"yfov": 0.8, "znear": 0.1}}}}],
        "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}, "material": 0}}]}}], "materials": [{material}],
        "animations": [{{"samplers": [{{"input": 1, "output": 2}}],
            "channels": [{{"sampler": 0, "target": {{"node": {moving_node}, "path": "translation"}}}}]}}],
        "accessors": [{{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}},
            {{"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 2, "type": "SCALAR"}},
            {{"bufferView": 0, "byteOffset": 44, "componentType": 5126, "count": 2, "type": "VEC3"}}],
        "bufferViews": [{{"buffer": 0, "byteLength": 68}}],
        "buffers": [{{"byteLength": 68, "uri": "data:application/octet-stream;base64,{data}"}}]}}"#
    )
}

#[test]
fn a_bake_replaces_and_removes_its_own_files_and_no_others() {
    let scratch = tempfile::tempdir().unwrap();
    let (folder, maps) = (scratch.path(), scratch.path().join("maps"));
    json(folder, &format!("bake bottle --per-material -o maps {BAKE}"));
    fs::write(maps.join("notes.txt"), "mine").unwrap();
    json(folder, &format!("bake pane -o maps {BAKE}"));
    assert!(maps.join("ice.png").exists() && !maps.join("label").exists());

    // A folder that has no list of its files is known by its record, and what it held is kept aside.
    fs::remove_file(maps.join(".baked.json")).unwrap();
    fs::write(maps.join("height.png"), "retouched").unwrap();
    json(folder, &format!("bake pane -o maps --seed 2 {BAKE}"));
    let mut kept = fs::read_dir(&maps).unwrap().map(|entry| fs::read(entry.unwrap().path().join("height.png")));
    assert!(kept.any(|bytes| bytes.is_ok_and(|bytes| bytes == b"retouched")));
    fs::write(maps.join("frost.gdshader"), "my own version").unwrap();
    let unix_lines = fs::read_to_string(maps.join("model.obj")).unwrap();
    fs::write(maps.join("model.obj"), unix_lines.replace('\n', "\r\n")).unwrap();
    let height = fs::read(maps.join("height.png")).unwrap();
    let said = refusal(run(folder, &format!("bake pane -o maps {BAKE}")));
    assert!(said.contains("frost.gdshader") && said.contains("changed"), "{said}");
    assert!(fs::read(maps.join("height.png")).unwrap() == height);

    let output = run(folder, &format!("bake pane -o maps --set style=lines {BAKE}"));
    assert!(output.status.success() && String::from_utf8_lossy(&output.stderr).contains("frost.gdshader"));
    json(folder, &format!("bake pane -o fresh --set style=lines {BAKE}"));
    let mut expected = [names_in(&folder.join("fresh")), vec!["frost.gdshader".into(), "notes.txt".into()]].concat();
    expected.sort();
    assert_eq!(names_in(&maps), expected);

    assert!(refusal(run(folder, &format!("bake pane -o model.obj {BAKE}"))).contains(".glb"));
    for name in ["height.png", "model.glb"] {
        let art = tempfile::tempdir_in(folder).unwrap();
        fs::write(art.path().join(name), "mine").unwrap();
        assert!(refusal(run(art.path(), &format!("bake pane -o . {BAKE}"))).contains(name));
        assert!(names_in(art.path()) == [name] && fs::read(art.path().join(name)).unwrap() == b"mine");
    }
}

#[test]
fn a_manifest_cannot_have_a_file_outside_its_folder_removed() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    fs::create_dir(folder.join("maps")).unwrap();
    fs::write(folder.join("empty.txt"), "").unwrap();
    fs::write(folder.join("maps/.baked.json"), r#"{"../empty.txt": [0]}"#).unwrap();
    json(folder, &format!("bake pane -o maps --set style=lines {BAKE}"));
    assert!(folder.join("empty.txt").exists());
}

#[test]
fn the_add_on_replaces_only_an_add_on() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    assert!(run(folder, "add-on").status.success() && run(folder, "add-on").status.success());
    let mut archive = zip::ZipWriter::new(fs::File::create(folder.join("frostwork.zip")).unwrap());
    archive.start_file("frostwork/shot.frost", zip::write::SimpleFileOptions::default()).unwrap();
    archive.finish().unwrap();
    let own = fs::read(folder.join("frostwork.zip")).unwrap();
    assert!(refusal(run(folder, "add-on")).contains("frostwork.zip"));
    assert!(fs::read(folder.join("frostwork.zip")).unwrap() == own);
}

#[test]
#[cfg(unix)]
fn a_clip_that_ffmpeg_cut_short_in_silence_replaces_nothing() {
    use std::os::unix::fs::PermissionsExt;
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    let path = std::env::var("PATH").unwrap();
    let cutter = "#!/bin/bash\nPATH=${PATH#*:}\nffmpeg \"$@\" || exit\nclip=${@: -1}\n\
        case $clip in file:*) truncate -s -200 \"${clip#file:}\" ;; esac\n";
    fs::write(folder.join("ffmpeg"), cutter).unwrap();
    fs::set_permissions(folder.join("ffmpeg"), fs::Permissions::from_mode(0o755)).unwrap();
    for name in ["clip.mp4", "clip.mov"] {
        fs::write(folder.join(name), "approved").unwrap();
        let mut render =
            program(folder, &format!("render pane -o {name} --set style=lines --set duration=0.2 {DRAFT}"));
        let said = refusal(render.env("PATH", format!("{}:{path}", folder.display())).output().unwrap());
        assert!(said.contains(name) && said.contains("incomplete"), "{said}");
        assert_eq!(fs::read(folder.join(name)).unwrap(), b"approved");
    }
}

#[test]
#[cfg(unix)]
fn the_draft_of_a_killed_run_goes_with_the_next_write() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    let has_draft = || fs::read_dir(folder).unwrap().any(|entry| entry.unwrap().path().join("draft").exists());
    let endless = format!("render pane -o long.gif --set style=lines --set duration=600 {DRAFT}");
    let mut running = program(folder, &endless).spawn().unwrap();
    while !has_draft() {
        assert!(running.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    json(folder, &format!("grow pane -o a.ply {FROST}"));
    let outlived_another_run = has_draft();
    running.kill().and_then(|()| running.wait()).unwrap();
    assert!(outlived_another_run && has_draft());
    json(folder, &format!("grow pane -o a.ply {FROST}"));
    assert_eq!(fs::read_dir(folder).unwrap().count(), 1);
}

#[test]
fn a_chosen_colour_is_a_look_and_an_exporters_grey_is_not() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    let is_glass = |model: &str| {
        json(folder, &format!("bake {model} -o a.glb {BAKE}"));
        String::from_utf8_lossy(&fs::read(folder.join("a.glb")).unwrap()).contains("KHR_materials_transmission")
    };
    fs::write(folder.join("a.obj"), format!("mtllib a.mtl\nusemtl a\n{TETRAHEDRON}")).unwrap();
    for (lines, expected) in
        [("Kd 0.8 0.02 0.02", false), ("Kd 0.05 0.05 0.05", false), ("Kd 0.8 0.8 0.8", true), ("", true)]
    {
        fs::write(folder.join("a.mtl"), format!("newmtl a\n{lines}")).unwrap();
        assert_eq!(is_glass("a.obj"), expected, "{lines}");
    }
    let red = r#"{"pbrMetallicRoughness": {"baseColorFactor": [0.8, 0.02, 0.02, 1], "metallicFactor": 0}}"#;
    let steel = r#"{"pbrMetallicRoughness": {"roughnessFactor": 0.3}}"#;
    for (material, expected) in
        [("{}", true), (steel, false), (r#"{"emissiveFactor": [1, 1, 1]}"#, false), (red, false)]
    {
        fs::write(folder.join("a.gltf"), card(material, 0)).unwrap();
        assert_eq!(is_glass("a.gltf"), expected, "{material}");
    }
    json(folder, &format!("render a.gltf --progress 0 -o a.png {DRAFT}"));
    let pixels = read_png(&folder.join("a.png")).1;
    assert!(pixels.chunks(4).filter(|pixel| pixel[0] / 2 > pixel[1].max(pixel[2])).count() > 150);
}

#[test]
fn a_still_is_the_saved_frame_or_else_the_one_with_most_frost() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    let keys = "[[keys]]\nframe = 1\nzoom = 3\n[[keys]]\nframe = 20\nzoom = 2\nprogress = 1\nmelt = 0\n[[keys]]\nframe = 30\nmelt = 1";
    fs::write(
        folder.join("a.frost"),
        format!("format = 2\nmodel = 'pane'\nlook.style = 'lines'\noutput.duration = 1\n{keys}"),
    )
    .unwrap();
    let picture = |args: &str| {
        json(folder, &format!("render {args} -o a.png {DRAFT}"));
        read_png(&folder.join("a.png")).1
    };
    let [fullest, early] = ["a.frost --frame 20", "a.frost --frame 7"].map(picture);
    json(folder, &format!("grow a.frost --frame 7 -o b.frost {FROST}"));
    assert!(fullest != early && picture("a.frost") == fullest && picture("b.frost") == early);
    // Curves grow and melt by themselves, so they hold all of it.
    assert_eq!(json(folder, "grow b.frost --json")["hash"], json(folder, &format!("grow pane {FROST}"))["hash"]);
}

#[test]
fn progress_is_saved_and_flags_outrank_a_projects_lists() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    let hash = |args: &str| json(folder, &format!("grow {args} {FROST}"))["hash"].clone();
    let [part, whole] = ["pane --progress 0.4 -o a.frost", "pane"].map(hash);
    assert!(part != whole && hash("a.frost --strict") == part && hash("a.frost --progress 1") == whole);

    let label = hash("bottle --only label");
    for own in ["only = 'glass'", "except = 'label'"] {
        fs::write(folder.join("b.frost"), format!("format = 3\nmodel = 'bottle'\npreset = 'fern'\n[growth]\n{own}"))
            .unwrap();
        assert_eq!(hash("b.frost --only label"), label, "{own}");
    }
    assert_eq!(hash("b.frost --except glass"), hash("bottle --except glass"));
}

#[test]
fn another_frost_is_delivered_only_if_it_was_asked_for() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    fs::write(folder.join("m.obj"), TETRAHEDRON).unwrap();
    json(folder, &format!("grow m.obj -o a.frost {FROST}"));
    json(folder, &format!("grow m.obj --lock -o locked.frost {FROST}"));
    let edited = fs::read_to_string(folder.join("a.frost")).unwrap().replace("seed = 1", "seed = 2");
    fs::write(folder.join("edited.frost"), edited).unwrap();
    assert_eq!(json(folder, "grow edited.frost -o edited.ply --json")["mismatch"]["cause"], "edit");

    fs::write(folder.join("m.obj"), TETRAHEDRON.replace("v 2 0 0", "v 2.5 0 0")).unwrap();
    for (command, name) in [("grow", "out.ply"), ("bake --size 512", "out.glb"), ("render --size 8x8", "out.png")] {
        let said = refusal(run(folder, &format!("{command} a.frost -o {name}")));
        assert!(
            said.contains("the mesh has changed") && said.contains("--accept") && !folder.join(name).exists(),
            "{said}"
        );
    }
    let mut project = frostwork::Project::open(folder.join("a.frost")).unwrap();
    assert!(project.grow().is_err() && project.grow().is_err());
    project.accept_another_frost();
    assert!(project.grow().is_ok() && project.warnings()[0].contains("the mesh has changed"));
    for accepted in ["a.frost", "a.frost --accept -o out.ply", "locked.frost -o out.ply", "a.frost -o a.frost"] {
        assert_eq!(json(folder, &format!("grow {accepted} --json"))["mismatch"]["cause"], "mesh", "{accepted}");
    }
    assert!(json(folder, "grow a.frost -o out.ply --strict --json")["mismatch"].is_null());
}

#[test]
fn a_project_that_is_saved_before_its_frost_has_grown_still_knows_its_mesh() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    fs::write(folder.join("m.obj"), TETRAHEDRON).unwrap();
    fs::write(folder.join("a.frost"), "format = 3\nmesh = 'm.obj'\ngrowth.segments = 1500\n").unwrap();
    frostwork::Project::open(folder.join("a.frost")).unwrap().save(folder.join("a.frost")).unwrap();
    assert!(json(folder, "grow a.frost -o out.ply --strict --json")["mismatch"].is_null());
    fs::write(folder.join("m.obj"), TETRAHEDRON.replace("v 2 0 0", "v 2.5 0 0")).unwrap();
    assert!(refusal(run(folder, "grow a.frost -o out.ply")).contains("the mesh has changed"));
}

#[test]
fn a_project_that_would_lose_handwork_to_a_save_is_kept_beside_it() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    let plain = "format = 3\nmodel = 'pane'\ngrowth.segments = 1500\n";
    let keys = "[[keys]]\nframe = 1\nzoom = 2\n";
    let stroke = "[[strokes]]\nkind = 'nucleus'\nat = [0, 0.2, 0]\n";
    for (work, input, is_lost) in [
        ("", "vase", false),
        (keys, "a.frost", false),
        (keys, "a.frost --set zoom=3", true),
        (stroke, "a.frost --seed 2", false),
        (stroke, "pane", true),
        ("# For the second shot\n", "pane", true),
        ("[[mistyped\n", "pane", true),
    ] {
        let text = format!("{plain}{work}");
        fs::write(folder.join("a.frost"), &text).unwrap();
        let before = names_in(folder).len();
        json(folder, &format!("grow {input} -o a.frost {FROST}"));
        let kept = fs::read_to_string(folder.join(format!("a.earlier-{before}.frost"))).ok();
        assert_eq!(kept, is_lost.then_some(text), "{work} {input}");
    }
}

#[test]
fn an_agent_in_two_units_is_questioned() {
    let scratch = tempfile::tempdir().unwrap();
    fs::write(scratch.path().join("floor.obj"), "v 0 0 0\nv 0 0 20\nv 20 0 20\nv 20 0 0\nf 1 2 3 4\n").unwrap();
    let said = |flags: &str| {
        let output = run(scratch.path(), &format!("navmesh floor.obj -o ground.obj {flags}"));
        String::from_utf8(output.stderr).unwrap()
    };
    assert_eq!(said("--height 1.8"), "");
    for (flags, doubt) in [("--height 180", "one unit"), ("--climb 30", "one unit"), ("--slope 0.785", "are 45")] {
        assert!(said(flags).contains(doubt), "{flags}");
    }
}

#[test]
fn the_camera_goes_with_a_model_that_its_clip_carries_away() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    fs::write(folder.join("a.gltf"), card("{}", 0)).unwrap();
    fs::write(folder.join("old.frost"), "format = 2\nmesh = 'a.gltf'").unwrap();
    let cover = |file: &str, time: f32| {
        json(
            folder,
            &format!("render {file} --animation 0 --time {time} --transparent --set style=lines -o a.png {DRAFT}"),
        );
        read_png(&folder.join("a.png")).1.chunks(4).filter(|pixel| pixel[3] > 128).count()
    };
    let start = cover("a.gltf", 0.0);
    assert!(start > 200 && [0.05, 0.9].into_iter().all(|time| cover("a.gltf", time).abs_diff(start) < start / 10));
    assert_eq!(cover("old.frost", 0.9), 0, "a project of format 2 keeps its camera");
}

#[test]
fn a_files_camera_moves_in_usd_as_its_clip_has_it() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    fs::write(folder.join("a.gltf"), card("{}", 1)).unwrap();
    let shot = "--animation 0 --set camera=Lens --set with_model=true --set duration=1 --set fps=10";
    json(folder, &format!("grow a.gltf {shot} -o a.usda {FROST}"));
    let text = fs::read_to_string(folder.join("a.usda")).unwrap();
    let samples = text.split_once("xformOp:transform.timeSamples").unwrap().1;
    for frame in [1, 6, 10] {
        let matrix = samples.split_once(&format!(" {frame}: ")).unwrap().1.lines().next().unwrap();
        let x: f64 = matrix.rsplit_once('(').unwrap().1.split(',').next().unwrap().parse().unwrap();
        assert!((x - 0.4 * f64::from(frame - 1)).abs() < 1e-3, "{matrix}");
    }
}
