//! No two files or folders of `src/` import each other, and each folder imports only what `docs/architecture.md` lists above it.

use crate::imports::{Module, Sources, words};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// The folders of `app/`. Each imports only those before it.
const APP_FOLDERS: [&str; 5] = ["document", "jobs", "model", "ui", "shell"];

/// A folder, and words that its code may not hold.
const STRANGERS: &[(&str, &str)] = &[
    ("geometry", "params"),
    ("spatial", "params"),
    ("render", "egui Scene Command"),
    ("film", "egui wgpu"),
    ("pipeline", "egui wgpu"),
    ("lab", "egui wgpu"),
    ("app/document", "egui wgpu winit render"),
    ("app/jobs", "egui wgpu"),
    ("app/model", "egui wgpu"),
    ("app/ui", "winit"),
    // These would be a second way from a project to frost and files.
    ("app", "Baker ExportOptions grow_watched"),
    ("cli", "Baker ExportOptions grow_watched"),
    ("library", "Baker grow_watched Shot"),
];

type Graph = BTreeMap<Module, BTreeSet<Module>>;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn sources() -> Sources {
    Sources::read(&root().join("src"))
}

/// From the first column of the page's first table.
fn folders_in_order() -> Vec<String> {
    let page = fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let rows =
        page.lines().skip_while(|line| !line.starts_with("|---")).skip(1).take_while(|line| line.starts_with('|'));
    let names = rows.flat_map(|row| row.split('|').nth(1).unwrap().split(','));
    names.map(|name| name.trim_matches([' ', '`', '/']).into()).collect()
}

/// The imports between the files and folders that share a folder. A folder imports whatever a file in it does. A folder's own
/// `mod.rs` is a part of each of them.
fn between_siblings(sources: &Sources) -> Graph {
    let mut graph = Graph::new();
    for (from, to) in sources.imports() {
        if let Some(parting) = from.iter().zip(&to).position(|(a, b)| a != b) {
            graph.entry(from[..=parting].to_vec()).or_default().insert(to[..=parting].to_vec());
        }
    }
    graph
}

/// Each module that its imports lead back to.
fn in_circles(graph: &Graph) -> Vec<String> {
    let leads_back = |start: &&Module| {
        let mut reached = BTreeSet::new();
        let mut waiting = vec![*start];
        while let Some(module) = waiting.pop() {
            waiting.extend(graph.get(module).into_iter().flatten().filter(|next| reached.insert(*next)));
        }
        reached.contains(start)
    };
    graph.keys().filter(leads_back).map(|module| module.join("/")).collect()
}

#[test]
fn no_imports_go_round_in_a_circle() {
    let graph = between_siblings(&sources());
    assert!(graph.values().map(BTreeSet::len).sum::<usize>() > 400);
    assert_eq!(in_circles(&graph), [""; 0]);
}

#[test]
fn a_circle_is_found_in_a_subfolder_and_through_a_re_export() {
    let files = [
        ("", "pub use a::x::Thing;"),
        ("a", "pub use y::{self, Other};"),
        ("a/x", "use super::{Other, z};"),
        ("a/y", "fn f(_: crate::Thing) {}"),
        ("a/z", "use std::fs;"),
    ];
    let sources = Sources(files.map(|(path, code)| (words(path).map(String::from).collect(), code.into())).into());
    assert_eq!(in_circles(&between_siblings(&sources)), ["a/x", "a/y"]);
}

#[test]
fn each_folder_imports_only_what_is_above_it() {
    let folders = folders_in_order();
    let sources = sources();
    for (module, code) in &sources.0 {
        assert!(module.first().is_none_or(|name| folders.contains(name)), "{module:?} is not in the table");
        assert!(!code.contains("super::super"), "{module:?} must name its import from the top");
    }
    let rank = |module: &Module| match &module[..] {
        [folder] => folders.iter().position(|name| name == folder),
        [app, folder] if app == "app" => Some(APP_FOLDERS.iter().position(|name| name == folder).unwrap()),
        _ => None,
    };
    for (from, imports) in between_siblings(&sources) {
        for to in imports {
            assert!(rank(&to) <= rank(&from), "{from:?} imports {to:?}");
        }
    }
}

#[test]
fn each_library_stays_in_its_own_folders_and_panels_only_read_the_app() {
    let mut panels = 0;
    for (module, code) in sources().0 {
        let path = module.join("/");
        for (_, strangers) in STRANGERS.iter().filter(|(folder, _)| path.starts_with(folder)) {
            assert_eq!(words(&code).find(|word| words(strangers).any(|stranger| stranger == *word)), None, "{path}");
        }
        if path.starts_with("app/ui") && path != "app/ui/interface" {
            assert!(!code.contains("&mut App"), "{path} must send a command");
            panels += 1;
        }
    }
    assert!(panels > 20);
}
