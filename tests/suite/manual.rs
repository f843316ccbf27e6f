//! Every example in the README and the manual is run as it is written.

use crate::cli::run;
use crate::xvfb::{Desktop, PICTURE};
use std::fs;
use std::path::Path;
use std::process::Command;

/// Stands in for the program, and makes an example small enough to be quick.
const WRAPPER: &str = r#"set -o pipefail
frostwork() {
    local words=()
    while (($#)); do
        if [[ $1 == --size ]]; then shift; else words+=("$1"); fi
        shift
    done
    case ${words[0]} in
        grow) words+=(--set segments=1000) ;;
        bake) words+=(--set segments=1000 --size 512) ;;
        render) words+=(--set segments=1000 --set samples=1 --size 16x16) ;;
        info | navmesh | place | query | settings | add-on) ;;
        *) echo "the test does not know the command ${words[0]}" >&2 && return 1 ;;
    esac
    "$PROGRAM" "${words[@]}"
}"#;
/// These build Frostwork, so a test cannot run them.
const BUILDS: [&str; 3] = ["scripts/run", "scripts/test", "cargo "];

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

/// Writes the files that the examples name.
fn furnish(folder: &Path) {
    for name in ["teapot.obj", "prop.obj"] {
        fs::write(folder.join(name), include_str!("../../assets/pane.obj")).unwrap();
    }
    fs::write(folder.join("level.obj"), "v 0 0 0\nv 0 0 9\nv 9 0 9\nv 9 0 0\nf 1 2 3 4\n").unwrap();
    fs::write(folder.join("arm.fbx"), include_bytes!("../models/arm.fbx")).unwrap();
    fs::write(folder.join("shot.frost"), "format = 2\nmodel = 'pane'").unwrap();
}

fn studio() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    furnish(folder.path());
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

/// The page and text of each line of shell, without its comment.
fn commands() -> Vec<(String, String)> {
    let mut found = Vec::new();
    for (page, _, text) in examples().into_iter().filter(|example| example.1 == "sh") {
        for line in text.lines().map(|line| line.split(" # ").next().unwrap().trim()) {
            if !line.is_empty() && !BUILDS.iter().any(|build| line.starts_with(build)) {
                assert!(line.contains("frostwork "), "{page}: the test does not know the command {line}");
                found.push((page.clone(), line.into()));
            }
        }
    }
    found
}

/// A command that starts with a file's name opens the window. Returns that name.
fn opened_file(line: &str) -> Option<&str> {
    line.strip_prefix("frostwork ")?.split(' ').next().filter(|word| word.contains('.'))
}

#[test]
fn every_command_succeeds() {
    let mut count = 0;
    for (page, line) in commands().iter().filter(|(_, line)| opened_file(line).is_none()) {
        let folder = studio();
        let mut shell = Command::new("bash");
        shell.args(["-c", &format!("{WRAPPER}\n{line}")]).env("PROGRAM", env!("CARGO_BIN_EXE_frostwork"));
        let output = shell.current_dir(folder.path()).output().unwrap();
        assert!(output.status.success(), "{page}: {line}: {}", String::from_utf8_lossy(&output.stderr));
        count += 1;
    }
    assert!(count >= 12);
}

#[test]
fn every_command_for_the_window_opens_its_file_and_grows_frost() {
    let mut count = 0;
    for (page, line) in commands() {
        let Some(file) = opened_file(&line) else { continue };
        let mut desktop = Desktop::new();
        furnish(desktop.folder());
        desktop.launch(&format!(
            "{} --set segments=3000 --set duration=0.5 --set light=fast",
            &line["frostwork ".len()..]
        ));
        desktop.rest();
        assert_eq!(desktop.title(), format!("{file} - Frostwork"), "{page}: {line}");
        let grown = desktop.pixels(PICTURE);
        desktop.act("key Home");
        assert!(desktop.changed_from(&grown) > 3000, "{page}: {line}");
        desktop.press("ctrl+q");
        assert!(desktop.exit_status().success(), "{page}: {line}");
        count += 1;
    }
    assert!(count >= 1);
}

#[test]
fn the_settings_page_is_the_one_that_the_program_writes() {
    let page = String::from_utf8(run(Path::new("."), "settings --markdown").stdout).unwrap();
    assert!(page == include_str!("../../docs/settings.md"), "run `frostwork settings --markdown > docs/settings.md`");
}
