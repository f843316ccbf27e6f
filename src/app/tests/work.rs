//! The panels and dialogs, used as a person uses them.

use super::Bench;
use crate::Preset;
use crate::app::jobs::export::Export;
use crate::app::model::Tab;
use egui::{Event, Key, Modifiers};
use std::fs;

const CTRL: Modifiers = Modifiers::COMMAND;
const PLAIN: Modifiers = Modifiers::NONE;
const PROJECT: &str = "format = 2\nmodel = 'pane'\n[growth]\nsegments = 1000\n[output]\nduration = 0.1\n";

fn with_project(name: &str) -> Bench {
    let mut bench = Bench::new();
    fs::write(bench.path(name), PROJECT).unwrap();
    bench.open(name);
    bench.settle();
    bench
}

#[test]
fn a_preset_regrows_and_the_timeline_scrubs() {
    let mut bench = Bench::new();
    let before = bench.app.frost().unwrap().hash();
    bench.click("Frost");
    bench.click("Stars");
    bench.settle();
    assert!(bench.app.document.scene.preset == Preset::Stars && bench.app.frost().unwrap().hash() != before);
    bench.click("Timeline");
    assert!((bench.app.timeline.playhead - 0.5).abs() < 0.01);
    bench.click("Go to the end (End)");
    assert_eq!(bench.app.timeline.playhead, 1.0);
}

#[test]
fn the_enter_that_opens_a_file_does_not_also_save_over_the_project() {
    let mut bench = with_project("first.frost");
    fs::write(bench.path("second.frost"), PROJECT).unwrap();
    bench.press(PLAIN, Key::N);
    bench.press(CTRL, Key::O);
    bench.type_path("Open", "second.frost");
    // It is held down, and repeats.
    (0..8).for_each(|_| bench.key_event(PLAIN, Key::Enter, true));
    bench.key_event(PLAIN, Key::Enter, false);
    assert!(bench.shows("Save your work?"));
    assert_eq!(fs::read_to_string(bench.path("first.frost")).unwrap(), PROJECT);
    bench.press(PLAIN, Key::Enter);
    bench.settle();
    assert_ne!(fs::read_to_string(bench.path("first.frost")).unwrap(), PROJECT);
    assert_eq!(bench.app.title(), "second.frost - Frostwork");
}

#[test]
fn enter_in_a_number_field_ends_only_the_typing() {
    let mut bench = Bench::new();
    bench.press(CTRL, Key::P);
    bench.click("1920");
    bench.send([Event::Text("640".into())]);
    bench.press(PLAIN, Key::Enter);
    assert!(bench.app.document.scene.output.width == 640 && bench.app.chooser.is_none());
    bench.press(PLAIN, Key::Enter);
    bench.see("Save a picture");
}

#[test]
fn a_name_is_given_its_extension_before_it_is_checked() {
    let mut bench = Bench::new();
    fs::write(bench.path("shot.v2.frost"), "approved").unwrap();
    bench.press(CTRL, Key::S);
    bench.type_path("Save the project", "shot.v2");
    bench.press(PLAIN, Key::Enter);
    bench.see("shot.v2.frost exists.");
    assert_eq!(fs::read_to_string(bench.path("shot.v2.frost")).unwrap(), "approved");
    bench.click("Replace");
    assert!(fs::read_to_string(bench.path("shot.v2.frost")).unwrap().contains("format = 3"));
}

#[test]
fn frames_are_not_replaced_unasked_and_quitting_can_stop_their_export() {
    let mut bench = Bench::new();
    fs::write(bench.path("f-0200.png"), "approved").unwrap();
    bench.app.document.scene.output.duration = 600.0;
    bench.press(CTRL, Key::M);
    bench.click("Choose a file…");
    bench.type_path("Save a clip", "f-%04d.png");
    bench.press(PLAIN, Key::Enter);
    bench.click("Replace");
    bench.press(CTRL, Key::Q);
    bench.click("Stop it and quit");
    bench.click("Don't save");
    assert!(bench.app.has_quit && bench.app.busy().is_none());
    let names = fs::read_dir(bench.folder.path()).unwrap().map(|entry| entry.unwrap().file_name());
    assert!(names.into_iter().all(|name| name.to_str().unwrap().starts_with("f-")));
}

#[test]
fn an_export_outlives_the_windows_device() {
    let mut bench = Bench::new();
    bench.app.document.scene.output.width = 64;
    bench.app.document.scene.output.height = 64;
    bench.export(Tab::Picture, "a.png");
    bench.interface.gpu().device.destroy();
    bench.app.close();
    assert!(bench.path("a.png").exists());
}

#[test]
fn a_frosted_glb_is_baked_at_the_playhead_and_maps_are_baked_whole() {
    let mut bench = Bench::new();
    let grown = |bench: &Bench| match bench.app.export_to(Tab::Textures, bench.path("a.glb")) {
        Export::Bake { order, .. } => order.moment.progress,
        _ => panic!("it is no bake"),
    };
    bench.press(CTRL, Key::B);
    assert_eq!(grown(&bench), 1.0);
    bench.click("Frosted GLB");
    assert_eq!(grown(&bench), 0.6);
}
