//! Nothing is lost, nothing changes unasked, and no cost runs away, through the command line.

use crate::cli::{TETRAHEDRON, json, program, refusal, run};
use std::fmt::Write as _;
use std::fs;
use std::path::Path;

fn names_in(folder: &Path) -> Vec<String> {
    let mut names: Vec<String> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_changed_mesh_is_named_in_the_summary_and_fails_when_strict() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path();
    fs::write(path.join("t.obj"), TETRAHEDRON).unwrap();
    let saved = json(path, "grow t.obj --segments 2000 -o a.frost --json");
    assert!(json(path, "grow a.frost --strict --json")["mismatch"].is_null());
    fs::write(path.join("t.obj"), TETRAHEDRON.replace("v 2 0 0", "v 3 0 0")).unwrap();
    let mismatch = &json(path, "grow a.frost --json")["mismatch"];
    assert_eq!((&mismatch["cause"], &mismatch["saved_hash"]), (&"mesh".into(), &saved["hash"]));
    for command in ["grow a.frost -o a.ply", "render a.frost -o a.png", "grow a.frost --segments 3000"] {
        let message = refusal(run(path, &format!("{command} --strict")));
        assert!(message.contains("a.frost: the frost is not the one") && message.contains("the mesh has changed"));
    }
    assert_eq!(names_in(path), ["a.frost", "t.obj"]);
}

#[test]
fn no_output_replaces_any_input() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path();
    let saved = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/saved/format-1/meshes");
    let gltf = fs::read_to_string(saved.join("links.gltf")).unwrap().replace("links.bin", "buffer.glb");
    let room = r#"{"floor": {"outer": [[0, 0], [4, 0], [4, 3], [0, 3]]}, "height": 2.6, "objects": [
        {"id": "a", "size": [1, 1, 1], "role": "furniture_floor", "mesh": "chair.obj"},
        {"id": "b", "size": [1, 1, 1], "role": "furniture_floor", "mesh": "broken.obj"}]}"#;
    let skinned =
        "mtllib mask.png\nmtllib f-02.png\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n";
    let inputs: [(&str, &[u8]); 8] = [
        ("links.gltf", gltf.as_bytes()),
        ("buffer.glb", &fs::read(saved.join("links.bin")).unwrap()),
        ("room.json", room.as_bytes()),
        ("chair.obj", TETRAHEDRON.as_bytes()),
        ("broken.obj", b"v 1"),
        ("skinned.obj", skinned.as_bytes()),
        ("mask.png", b"newmtl a"),
        ("f-02.png", b"newmtl b"),
    ];
    inputs.iter().for_each(|(name, bytes)| fs::write(path.join(name), bytes).unwrap());
    for command in [
        "place room.json -o chair.obj",
        "place room.json -o broken.obj",
        "place room.json -o room.json",
        "grow links.gltf -o buffer.glb",
        "render skinned.obj -o mask.png",
        "render skinned.obj -o f-%02d.png",
        "bake skinned.obj -o .",
    ] {
        assert!(refusal(run(path, command)).contains("is the input itself"), "{command}");
    }
    assert!(inputs.iter().all(|(name, bytes)| fs::read(path.join(name)).unwrap() == *bytes));
    assert_eq!(names_in(path).len(), inputs.len());
}

#[test]
fn a_percent_sign_in_a_name_is_only_text() {
    let folder = tempfile::tempdir().unwrap();
    json(folder.path(), "render --segments 500 --size 16x16 -o 50%done.png --json");
    assert_eq!(names_in(folder.path()), ["50%done.png"]);
}

#[test]
fn a_stray_triangle_is_named_as_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let stray = "v 1e5 0 0\nv 100000.1 0 0\nv 1e5 0.1 0\nf 5 6 7\n";
    fs::write(folder.path().join("t.obj"), format!("{TETRAHEDRON}{stray}")).unwrap();
    let said = String::from_utf8(run(folder.path(), "grow t.obj").stderr).unwrap();
    assert!(said.contains("1 stray triangle far from the rest, the nearest at [100000"), "{said}");
    assert!(!said.contains("these settings"), "{said}");
}

#[cfg(target_os = "linux")]
mod linux {
    use super::*;
    use crate::xvfb::until;
    use std::io::{BufRead, BufReader, Write};
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Command, Stdio};

    /// The most memory that a running program has had, in megabytes.
    fn peak_megabytes(id: u32) -> Option<u64> {
        let status = fs::read_to_string(format!("/proc/{id}/status")).ok()?;
        let line = status.lines().find(|line| line.starts_with("VmHWM"))?;
        Some(line.split_whitespace().nth(1)?.parse::<u64>().ok()? / 1024)
    }

    #[test]
    fn a_folder_that_takes_no_files_is_found_before_the_mesh_is_read() {
        let folder = tempfile::tempdir().unwrap();
        for command in ["grow gone.obj -o /proc/a.ply", "render gone.obj -o /proc/a.png", "bake gone.obj -o /proc/a/b"]
        {
            assert!(refusal(run(folder.path(), command)).contains("no file can be made in its folder"), "{command}");
        }
    }

    #[test]
    fn a_signal_ends_it_and_leaves_no_draft() {
        for (name, number) in [("INT", 2), ("TERM", 15)] {
            let folder = tempfile::tempdir().unwrap();
            let clip = "render pane --segments 500 --size 64x64 --set duration=600 -o a.gif";
            // A test that is run in the background has inherited a deafness to Ctrl-C.
            let mut command = Command::new("env");
            command.args(["--default-signal", env!("CARGO_BIN_EXE_frostwork")]).args(clip.split(' '));
            let mut child = command.current_dir(folder.path()).spawn().unwrap();
            until("a draft", || {
                names_in(folder.path()).iter().any(|name| folder.path().join(name).join("draft").exists()).then_some(())
            });
            assert!(
                Command::new("sh").args(["-c", &format!("kill -{name} {}", child.id())]).status().unwrap().success()
            );
            assert_eq!(child.wait().unwrap().signal(), Some(number));
            assert_eq!(names_in(folder.path()), [""; 0]);
        }
    }

    #[test]
    fn memory_is_flat_over_a_thousand_frames() {
        let folder = tempfile::tempdir().unwrap();
        let clip = "render pane --segments 500 --size 16x16 --samples 2 --set duration=600 -o f-%04d.png";
        let mut child = program(folder.path(), clip).spawn().unwrap();
        let [early, late] = [100, 1100].map(|last| {
            for frame in 1..=last {
                let name = format!("f-{frame:04}.png");
                until(&name, || folder.path().join(&name).exists().then_some(()));
            }
            peak_megabytes(child.id()).unwrap()
        });
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(late < early + 10, "{early} MB, then {late} MB");
    }

    #[test]
    fn queries_end_when_nobody_reads_the_answers() {
        let mut child =
            program(Path::new("."), "query -").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        drop(child.stdout.take());
        let mut input = child.stdin.take().unwrap();
        writeln!(input, r#"{{"kind":"segments","a":[[0,0],[4,0]],"b":[[1,-1],[1,1]]}}"#).unwrap();
        assert!(until("the program to end", || child.try_wait().unwrap()).success());
    }

    #[test]
    fn too_many_rays_are_refused_before_they_are_parsed() {
        let mut child =
            program(Path::new("."), "query -").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut line = String::from(r#"{"kind":"ray_mesh","mesh":"pane","rays":["#);
        (0..2_000_001).for_each(|_| line.write_str("[0,0,1,0,0,1],").unwrap());
        writeln!(child.stdin.as_ref().unwrap(), "{line}[]]}}").unwrap();
        let answer = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let peak = peak_megabytes(child.id()).unwrap();
        child.wait().unwrap();
        assert!(answer.contains("over the limit of 2000000") && peak < 150, "{answer}: {peak} MB");
    }
}
