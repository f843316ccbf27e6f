//! Each folder of `src/` imports only what `docs/architecture.md` lists above it.

use std::fs;
use std::path::{Path, PathBuf};

/// The names that `lib.rs` brings to the top, by the folder that they are from.
const AT_THE_TOP: &[(&str, &str)] = &[
    ("base", "Error Result Progress"),
    ("mesh", "Mesh MeshInfo Model SurfaceHit"),
    ("frost", "Advance Anchor Controls Frost Needle Point Preset Settings Sides Start"),
    ("export", "ExportOptions Format"),
    ("bake", "Map Maps"),
    ("library", "Mask Project Renderer Stroke"),
    ("lab", "navmesh placement"),
];

/// A folder, and words that its code may not hold.
const STRANGERS: &[(&str, &str)] = &[
    ("geometry", "params"),
    ("spatial", "params"),
    ("render", "egui Scene Command"),
    ("film", "egui wgpu"),
    ("lab", "egui wgpu"),
    ("app/document", "egui wgpu winit render"),
];

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// From the first column of the page's first table.
fn folders_in_order() -> Vec<String> {
    let page = fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let rows =
        page.lines().skip_while(|line| !line.starts_with("|---")).skip(1).take_while(|line| line.starts_with('|'));
    let names = rows.flat_map(|row| row.split('|').nth(1).unwrap().split(','));
    names.map(|name| name.trim_matches([' ', '`', '/']).into()).collect()
}

fn sources(folder: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        found.extend(if path.is_dir() { sources(&path) } else { vec![path] });
    }
    found
}

/// A file without its comments.
fn code(path: &Path) -> String {
    fs::read_to_string(path)
        .unwrap()
        .lines()
        .map(|line| line.split("//").next().unwrap())
        .collect::<Vec<_>>()
        .join("\n")
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

/// The first name of each path that starts at `crate::`.
fn imported(code: &str) -> Vec<&str> {
    let mut names = Vec::new();
    for path in code.split("crate::").skip(1) {
        match path.strip_prefix('{') {
            Some(list) => {
                names.extend(list.split('}').next().unwrap().split(',').filter_map(|name| words(name).next()))
            }
            None => names.extend(words(path).next()),
        }
    }
    names
}

#[test]
fn each_folder_imports_only_what_is_above_it() {
    let folders = folders_in_order();
    for entry in fs::read_dir(root().join("src")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        assert!(folders.contains(&name) || name == "lib.rs" || name == "main.rs", "{name} is not in the table");
    }
    let mut imports = 0;
    for (rank, folder) in folders.iter().enumerate() {
        for path in sources(&root().join("src").join(folder)) {
            let code = code(&path);
            for name in imported(&code) {
                let home = AT_THE_TOP.iter().find(|(_, names)| words(names).any(|known| known == name));
                let home = home.map_or(name, |(home, _)| home);
                assert!(folders[..=rank].iter().any(|above| above == home), "{} imports {name}", path.display());
                imports += 1;
            }
            assert!(!code.contains("super::super"), "{} must name its import from the top", path.display());
        }
    }
    assert!(imports > 500);
}

#[test]
fn each_library_stays_in_its_own_folders() {
    for (folder, strangers) in STRANGERS {
        for path in sources(&root().join("src").join(folder)) {
            let code = code(&path);
            let found = words(&code).find(|word| words(strangers).any(|stranger| stranger == *word));
            assert_eq!(found, None, "{}", path.display());
        }
    }
}
