//! The window, the command line and the library write the same files from one project.

use crate::cli::json;
use crate::xvfb::Desktop;
use frostwork::{Project, Renderer};
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

/// With a stroke, a mask, melting and a sky of its own, so that a caller that forgot any of them would differ.
const PROJECT: &str = r#"format = 2
model = "pane"
preset = "feather"
growth = { segments = 2000, seed = 5 }
look = { environment = "street", melt = 0.1 }
output = { width = 64, height = 48, samples = 2, duration = 0.1, anchors = true, clip_format = "png" }

[[masks]]
gradient = [[0.0, 0.5, 0.0], [0.0, 0.3, 0.0]]

[[strokes]]
kind = "nucleus"
at = [0.1, 0.1, 0.0]
"#;
/// The window's keys for each file, and the command that writes it.
const FILES: [(&str, &str, &str); 4] = [
    ("ctrl+e", "grow", "curves.ply"),
    ("ctrl+p", "render", "still.png"),
    ("ctrl+m", "render", "frame-%02d.png"),
    ("ctrl+b", "bake", "maps"),
];
/// What the window and the command line bake at, unless they are told otherwise.
const USUAL_MAP_SIZE: u32 = 2048;

/// Every file under a folder, by its path from there.
fn contents(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_dir() {
            files.extend(contents(&entry.path()).into_iter().map(|(inner, bytes)| (format!("{name}/{inner}"), bytes)));
        } else {
            files.insert(name, fs::read(entry.path()).unwrap());
        }
    }
    files
}

#[test]
fn the_window_the_command_line_and_the_library_write_the_same_bytes() {
    let mut desktop = Desktop::new();
    fs::write(desktop.path("a.frost"), PROJECT).unwrap();
    let [window, command, library] = ["window", "command", "library"].map(|name| desktop.path(name));
    for folder in [&window, &command, &library] {
        fs::create_dir(folder).unwrap();
    }

    desktop.launch("a.frost --progress 1");
    desktop.press("Shift_L windowsize WINDOW 560 360");
    desktop.rest();
    for (keys, verb, name) in FILES {
        desktop.act(&format!("key {keys}; key Return; type {}; key Return", window.join(name).display()));
        json(desktop.folder(), &format!("{verb} a.frost -o command/{name} --json"));
    }
    let mut project = Project::open(desktop.path("a.frost")).unwrap();
    let mut renderer = Renderer::new().unwrap();
    project.save_curves(library.join("curves.ply")).unwrap();
    renderer.save(&mut project, library.join("still.png")).unwrap();
    renderer.save(&mut project, library.join("frame-%02d.png")).unwrap();
    project.save_bake(library.join("maps"), USUAL_MAP_SIZE).unwrap();

    let expected = contents(&command);
    assert!(
        ["curves.ply", "still.png", "frame-03.png", "maps/ice.png"].iter().all(|name| expected.contains_key(*name))
    );
    for folder in [window, library] {
        let found = contents(&folder);
        assert!(found.keys().eq(expected.keys()), "{}: {:?}", folder.display(), found.keys());
        for (name, bytes) in &expected {
            assert!(found[name] == *bytes, "{} differs", folder.join(name).display());
        }
    }
}
