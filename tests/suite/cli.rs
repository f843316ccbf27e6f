use serde_json::Value;
use std::fs;
use std::path::Path;
use std::process::{Command, Output};

pub const TETRAHEDRON: &str = "v 0 0 0\nv 2 0 0\nv 0 2 0\nv 0 0 2\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";

/// Most tests are of ferns, so a run with arguments that grows frost and names neither a preset nor a project is given `--preset fern`.
pub fn program(folder: &Path, args: &str) -> Command {
    let mut command = as_typed(folder, args);
    let words: Vec<&str> = args.split_whitespace().collect();
    let grows_none = ["info", "add-on", "place", "navmesh", "query", "settings", "help"];
    let is_project = |pair: &[&str]| pair[1].ends_with(".frost") && pair[0] != "-o";
    let opens_project = [&[""], &words[..]].concat().windows(2).any(is_project);
    if !(opens_project || words.contains(&"--preset") || words.first().is_none_or(|word| grows_none.contains(word))) {
        command.args(["--preset", "fern"]);
    }
    command
}

pub fn as_typed(folder: &Path, args: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_frostwork"));
    command.args(args.split_whitespace()).current_dir(folder).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
}

pub fn run(folder: &Path, args: &str) -> Output {
    program(folder, args).output().unwrap()
}

pub fn json(folder: &Path, args: &str) -> Value {
    let output = run(folder, args);
    assert!(output.status.success(), "{args}: {}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

/// Requires exit status 1, and returns the message.
pub fn refusal(output: Output) -> String {
    assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0), "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}

/// The size and the bytes of a PNG.
pub fn read_png(path: &Path) -> ((u32, u32), Vec<u8>) {
    let mut reader = png::Decoder::new(std::io::Cursor::new(fs::read(path).unwrap())).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let info = reader.next_frame(&mut bytes).unwrap();
    ((info.width, info.height), bytes)
}

#[test]
fn info_reports_in_the_files_own_units() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("t.obj"), TETRAHEDRON).unwrap();
    let info = json(folder.path(), "info t.obj --json");
    assert!((info["area"].as_f64().unwrap() - (6.0 + 2.0 * 3f64.sqrt())).abs() < 1e-9);
    assert_eq!(info["bounds"], serde_json::json!([[0.0, 0.0, 0.0], [2.0, 2.0, 2.0]]));
    assert_eq!((&info["triangles"], &info["parts"], &info["has_uvs"]), (&4.into(), &1.into(), &false.into()));
    assert_eq!(info["warnings"], serde_json::json!([]));
}

#[test]
fn ply_and_obj_hold_the_frost_of_the_summary_with_its_detail() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path();
    fs::write(path.join("far.obj"), "v 4e6 0 7\nv 4000001 0 7\nv 4e6 1 7\nf 1 2 3\n").unwrap();
    let summary = json(path, "grow far.obj --segments 3000 --progress 0.7 -o f.ply --json");
    assert_eq!(
        json(path, "grow far.obj --segments 3000 --progress 0.7 -o f.OBJ --threads 1 --json")["hash"],
        summary["hash"]
    );
    let [segments, nuclei, branches] =
        ["segments", "nuclei", "branches"].map(|key| summary[key].as_u64().unwrap() as usize);

    let ply = fs::read(path.join("f.ply")).unwrap();
    let (header, body) = ply.split_at(ply.windows(11).position(|window| window == b"end_header\n").unwrap() + 11);
    let header = std::str::from_utf8(header).unwrap();
    assert!(
        header.contains(&format!("element vertex {}\nproperty double x", segments + nuclei))
            && header.contains(&format!("element edge {segments}\n"))
    );
    let (vertices, edges) = body.split_at((segments + nuclei) * 50);
    assert_eq!(edges.len(), segments * 8);

    let obj = fs::read_to_string(path.join("f.OBJ")).unwrap();
    let rows = |start: &'static str| obj.lines().filter_map(move |line| line.strip_prefix(start));
    assert_eq!(
        (rows("l ").count(), rows("l ").map(|row| row.split(' ').count() - 1).sum::<usize>()),
        (branches, segments)
    );
    for (vertex, row) in vertices.chunks(50).zip(rows("v ")) {
        let [x, y, z] = [0, 8, 16].map(|at| f64::from_le_bytes(vertex[at..at + 8].try_into().unwrap()));
        assert!(z == 7.0 && x >= 4e6 - 1e-6 && x - 4e6 + y <= 1.0 + 1e-6);
        assert!((row.split(' ').next().unwrap().parse::<f64>().unwrap() - x).abs() < 1e-5);
    }
}

#[test]
fn usd_with_its_model_brings_the_textures_along() {
    let folder = tempfile::tempdir().unwrap();
    let meshes = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/saved/format-2/meshes");
    for name in ["tent.obj", "tent.mtl", "tiles.png"] {
        fs::copy(meshes.join(name), folder.path().join(name)).unwrap();
    }
    json(folder.path(), "grow tent.obj --segments 1000 --set with_model=true -o tent.usda --json");
    let text = fs::read_to_string(folder.path().join("tent.usda")).unwrap();
    let texture = text.split('@').nth(1).unwrap();
    assert!(texture.contains("tent-textures/"), "{texture}");
    assert!(read_png(&folder.path().join(texture)) == read_png(&meshes.join("tiles.png")));
}

#[test]
fn render_writes_the_same_frost_as_grow_at_the_size_asked() {
    let folder = tempfile::tempdir().unwrap();
    let options = "--preset stars --seed 9 --segments 5000 --json";
    let drawn = json(
        folder.path(),
        &format!("render {options} --size 301x157 --set surface=glaze --samples 2 --transparent -o a.png"),
    );
    assert_eq!(drawn["hash"], json(folder.path(), &format!("grow {options}"))["hash"]);
    let (size, bytes) = read_png(&folder.path().join("a.png"));
    assert_eq!((size, bytes[3], bytes[(78 * 301 + 150) * 4 + 3]), ((301, 157), 0, 255));
}

#[test]
fn bad_input_is_named_and_nothing_is_written() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("bad.obj"), "v 0 0 0\nv 1 0 0\nv 0 1 x\nf 1 2 3\n").unwrap();
    fs::write(folder.path().join("t.obj"), TETRAHEDRON).unwrap();
    for (args, said) in [
        ("grow gone.obj -o out.ply", "cannot read gone.obj"),
        ("render bad.obj -o out.png", "bad.obj, line 3: `x` is not a number"),
        ("info .", "it is a folder"),
        ("grow --set coverage=7 -o out.ply", "coverage must be a number from 0.05 to 1, not `7`"),
        ("grow --set colour=red -o out.ply", "no setting `colour`"),
        ("grow --set coverage -o out.ply", "key=value"),
        ("grow --preset oak -o out.ply", "one of winter, hoar, rime, icicles, chilled, fern"),
        ("grow --progress -0.5 -o out.ply", "--progress must be a number from 0 to 1"),
        ("grow --segments 0 -o out.ply", "segments must be a whole number"),
        ("grow --threads 0 -o out.ply", "--threads must be"),
        ("grow -o out.txt", "must end in .ply"),
        ("grow -o no/out.ply", "the folder no does not exist"),
        ("grow t.obj -o ./t.obj", "is the input itself"),
        ("render --size 0x10 -o out.png", "--size must be like 1920x1080"),
        ("render --size 99999x10 -o out.png", "sides from 1 to 16384"),
    ] {
        let message = refusal(run(folder.path(), args));
        assert!(message.contains(said), "{args}: {message}");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    assert_eq!(fs::read_to_string(folder.path().join("t.obj")).unwrap(), TETRAHEDRON);
    assert_eq!(run(folder.path(), "grow --frobnicate").status.code(), Some(2));
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_display_or_an_adapter_it_says_what_to_do() {
    let folder = tempfile::tempdir().unwrap();
    let message = refusal(run(folder.path(), ""));
    assert!(message.contains("no display") && message.contains("frostwork render"), "{message}");
    let without = |args: &str| program(folder.path(), args).env("WGPU_BACKEND", "metal").output().unwrap();
    let message = refusal(without("render --segments 500 -o a.png"));
    assert!(message.contains("no graphics adapter") && message.contains("mesa-vulkan-drivers"), "{message}");
    assert!(without("grow --segments 500 -o a.ply").status.success());
}
