//! Every example in the README and the manual is run as it is written.

use crate::cli::run;
use std::fs;
use std::path::Path;
use std::process::Command;

/// Stands in for the program: it makes an example small enough to be quick, and skips one that opens the window.
const WRAPPER: &str = r#"frostwork() {
    case $1 in grow | render | bake | info | navmesh | place | query | settings | add-on) ;; *) return ;; esac
    local words=()
    while (($#)); do
        if [[ $1 == --size ]]; then shift; else words+=("$1"); fi
        shift
    done
    set -- "${words[@]}"
    [ "$1" != render ] || words+=(--size 16x16)
    [ "$1" != render ] && [ "$1" != grow ] && [ "$1" != bake ] || words+=(--set segments=1000)
    [ "$1" != bake ] || words+=(--size 512)
    "$PROGRAM" "${words[@]}"
}"#;

/// The page, language and text of each fenced block.
fn examples() -> Vec<(String, String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages =
        fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_file());
    let mut found = Vec::new();
    for page in pages.chain([root.join("README.md")]) {
        for block in fs::read_to_string(&page).unwrap().split("```").skip(1).step_by(2) {
            let (language, text) = block.split_once('\n').unwrap();
            found.push((page.display().to_string(), language.into(), text.into()));
        }
    }
    found
}

/// A folder with the files that the examples name.
fn studio() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for name in ["teapot.obj", "prop.obj"] {
        fs::write(folder.path().join(name), include_str!("../../assets/pane.obj")).unwrap();
    }
    fs::write(folder.path().join("level.obj"), "v 0 0 0\nv 0 0 9\nv 9 0 9\nv 9 0 0\nf 1 2 3 4\n").unwrap();
    fs::write(folder.path().join("arm.fbx"), include_bytes!("../models/arm.fbx")).unwrap();
    fs::write(folder.path().join("shot.frost"), "format = 2\nmodel = 'pane'").unwrap();
    folder
}

#[test]
fn every_project_and_room_opens_without_a_warning() {
    let mut count = 0;
    for (page, language, text) in examples() {
        let (name, command) = match language.as_str() {
            "toml" => ("example.frost", "grow example.frost --strict"),
            "json" => ("example.json", "place example.json"),
            _ => continue,
        };
        let folder = studio();
        fs::write(folder.path().join(name), text).unwrap();
        let output = run(folder.path(), command);
        assert!(output.status.success() && output.stderr.is_empty(), "{page}: {output:?}");
        count += 1;
    }
    assert!(count >= 2);
}

#[test]
fn every_command_succeeds() {
    let mut count = 0;
    for (page, _, text) in examples().into_iter().filter(|example| example.1 == "sh") {
        for line in text.lines().filter(|line| line.contains("frostwork ")) {
            let folder = studio();
            let mut shell = Command::new("bash");
            shell.args(["-c", &format!("{WRAPPER}\n{line}")]).env("PROGRAM", env!("CARGO_BIN_EXE_frostwork"));
            let output = shell.current_dir(folder.path()).output().unwrap();
            assert!(output.status.success(), "{page}: {line}: {}", String::from_utf8_lossy(&output.stderr));
            count += 1;
        }
    }
    assert!(count >= 12);
}

#[test]
fn the_settings_page_is_the_one_that_the_program_writes() {
    let page = String::from_utf8(run(Path::new("."), "settings --markdown").stdout).unwrap();
    assert!(page == include_str!("../../docs/settings.md"), "run `frostwork settings --markdown > docs/settings.md`");
}
