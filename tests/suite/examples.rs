//! The programs of `examples/` write what the command line writes for the same recipe.

use crate::cli::{TETRAHEDRON, json};
use std::fs;
use std::path::Path;
use std::process::Command;

/// Runs an example in `folder`, and returns what it printed.
fn example(folder: &Path, name: &str, arguments: &[&str]) -> String {
    // `cargo test` has built it, unless that was narrowed to some tests. Then this does, on the same build of the crate.
    let built = Path::new(env!("CARGO_BIN_EXE_frostwork")).parent().unwrap();
    let profile = built.file_name().unwrap().to_str().unwrap().replace("debug", "dev");
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--frozen", "--example", name, "--profile", &profile, "--target-dir"]);
    let build = cargo.arg(built.parent().unwrap()).current_dir(env!("CARGO_MANIFEST_DIR")).output().unwrap();
    assert!(build.status.success(), "{}", String::from_utf8_lossy(&build.stderr));

    let output = Command::new(built.join("examples").join(name)).args(arguments).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{name}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The whole number just before `words`.
fn number_before(words: &str, said: &str) -> u64 {
    said.split_once(words).expect(said).0.split_whitespace().last().unwrap().parse().unwrap()
}

#[test]
fn grow_exports_the_frost_of_the_mesh_that_it_is_given() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path();
    fs::write(path.join("t.obj"), TETRAHEDRON).unwrap();
    let said = example(path, "grow", &["t.obj"]);
    let summary = json(path, "grow t.obj --preset feather --seed 7 -o cli.ply --json");
    assert_eq!(summary["segments"], number_before(" segments", &said));
    assert!(fs::read(path.join("frost.ply")).unwrap() == fs::read(path.join("cli.ply")).unwrap());
}

#[test]
fn direct_saves_a_project_with_its_mask_and_stroke() {
    let folder = tempfile::tempdir().unwrap();
    let said = example(folder.path(), "direct", &[]);
    let directed = json(folder.path(), "grow title.frost --strict --json");
    assert_eq!(directed["segments"], number_before(" segments", &said));
    assert_ne!(directed["hash"], json(folder.path(), "grow pane --preset feather --json")["hash"]);
    let saved = fs::read_to_string(folder.path().join("title.frost")).unwrap();
    assert!(["[[masks]]", "2027", "[[strokes]]", "scratch"].iter().all(|word| saved.contains(word)), "{saved}");
}

#[test]
fn in_memory_gives_curves_crystals_and_pixels_and_writes_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path();
    let said = example(path, "in_memory", &[]);
    assert_eq!(fs::read_dir(path).unwrap().count(), 0);
    fs::write(path.join("square.obj"), "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3\nf 1 3 4\n").unwrap();
    let summary = json(path, "grow square.obj --preset winter --segments 20000 --json");
    assert_eq!(summary["branches"], number_before(" curves", &said));
    assert!(
        summary["crystals"] == number_before(" crystals", &said) && said.matches("is on triangle").count() == 3,
        "{said}"
    );
    // A segment is a ribbon, with at least two corners of its own.
    assert!(number_before(" bytes", &said) > 2 * 12 * summary["segments"].as_u64().unwrap(), "{said}");
    assert!((10..100).contains(&number_before("% of the square", &said)), "{said}");
}

#[test]
fn render_draws_the_last_frame_of_the_project_that_it_is_given() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path();
    json(path, "grow pane --segments 3000 --set samples=1 --set duration=1 -o shot.frost --json");
    assert_eq!(number_before(" to frost.png", &example(path, "render", &["shot.frost"])), 30);
    json(path, "render shot.frost --frame 30 --size 960x540 -o cli.png --json");
    let [drawn, expected] = ["frost.png", "cli.png"].map(|name| image::open(path.join(name)).unwrap().into_rgba8());
    assert!(drawn.dimensions() == (960, 540) && drawn == expected);
}
