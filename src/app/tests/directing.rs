//! Masks, parts, strokes and keys, made with the mouse.

use super::Bench;
use crate::frost::Stroke;
use crate::{Advance, Settings};
use egui::{Event, Key, Modifiers, Pos2, pos2};
use std::fs;

const CTRL: Modifiers = Modifiers::COMMAND;
const PLAIN: Modifiers = Modifiers::NONE;
/// Near the middle of the picture.
const MIDDLE: Pos2 = pos2(155.0, 480.0);

/// Face on to the pane, with this much more in its project.
fn on_pane(more: &str) -> Bench {
    let mut bench = Bench::new();
    let start =
        "format = 2\nmodel = 'pane'\n[growth]\nsegments = 3000\n[look]\nstyle = 'lines'\n[view]\nyaw = 0\npitch = 0\n";
    fs::write(bench.path("a.frost"), format!("{start}{more}")).unwrap();
    bench.open("a.frost");
    bench.until("the project", |bench, _| bench.app.title().starts_with("a.frost"));
    bench.press(PLAIN, Key::End);
    bench.settle();
    bench
}

impl Bench {
    fn growth(&self) -> &Settings {
        &self.app.document.scene.growth
    }

    fn hash(&mut self) -> u64 {
        self.until("the frost", |bench, _| bench.has_frost());
        self.app.frost().unwrap().hash()
    }

    fn mean_place(&mut self) -> glam::DVec3 {
        self.hash();
        let frost = self.app.frost().unwrap();
        frost.points().map(|point| point.position).sum::<glam::DVec3>() / frost.points().count() as f64
    }
}

#[test]
fn a_text_mask_is_dragged_switched_off_deleted_and_undone() {
    let mut bench = on_pane("");
    let plain = bench.hash();
    for label in ["Direct", "Add a mask…", "Text"] {
        bench.click(label);
    }
    let centred = bench.mean_place();
    bench.drag(PLAIN, &[MIDDLE, MIDDLE - egui::vec2(0.0, 20.0), MIDDLE - egui::vec2(0.0, 50.0)]);
    assert!((centred.y - 0.25).abs() < 0.02 && bench.mean_place().y > 0.3);
    let moved = bench.hash();

    bench.click("Use “FROST”  ·  where");
    assert_eq!(bench.hash(), plain);
    bench.click("Delete “FROST”  ·  where");
    assert!(bench.growth().masks.is_empty());
    bench.press(CTRL, Key::Z);
    bench.press(CTRL, Key::Z);
    assert_eq!(bench.hash(), moved);
}

#[test]
fn a_masks_picture_is_watched_and_a_bad_one_changes_nothing() {
    let mut bench = on_pane("[[masks]]\nimage = 'm.png'");
    let path = bench.path("m.png");
    let write = |is_right: bool| {
        let texel = |x: u32, _| image::Luma([if (x >= 8) == is_right { 255u8 } else { 0 }]);
        image::GrayImage::from_fn(16, 16, texel).save(&path).unwrap();
    };
    assert!(bench.app.panels.notice.as_ref().unwrap().text.contains("m.png"));
    write(true);
    bench.until("the picture that was missing", |bench, _| bench.growth().masks[0].stencil().is_some());
    assert!(bench.mean_place().x > 0.08);

    let before = bench.growth().clone();
    fs::write(&path, "not a picture").unwrap();
    bench.until("the error", |bench, _| {
        bench.app.panels.notice.as_ref().is_some_and(|it| it.text.contains("cannot be read"))
    });
    assert!(*bench.growth() == before);
    write(false);
    bench.until("the new picture", |bench, _| *bench.growth() != before);
    assert!(bench.mean_place().x < -0.08);
}

#[test]
fn a_touch_starts_a_front_and_a_trackpad_orbits_with_the_tool_in_hand() {
    let mut bench = on_pane("");
    bench.press(PLAIN, Key::S);
    bench.drag(Modifiers::ALT, &[MIDDLE, MIDDLE + egui::vec2(20.0, 0.0), MIDDLE + egui::vec2(40.0, 0.0)]);
    assert!(bench.app.document.scene.view.yaw != 0.0 && bench.growth().strokes.is_empty());
    bench.press(PLAIN, Key::A);
    bench.click_at(MIDDLE);
    assert!(matches!(bench.growth().strokes[..], [Stroke::Nucleus { .. }]) && bench.growth().advance == Advance::Front);
}

#[test]
fn a_guide_on_locked_frost_leaves_the_far_stems_where_they_were() {
    let mut bench = on_pane("");
    bench.hash();
    let stems = |bench: &Bench| -> Vec<glam::DVec3> {
        let points = bench.app.frost().unwrap().points();
        points.filter(|point| point.level == 0 && point.position.y < 0.15).map(|point| point.position).collect()
    };
    let approved = stems(&bench);
    bench.press(CTRL, Key::L);
    bench.press(PLAIN, Key::S);
    bench.drag(PLAIN, &[pos2(110.0, 440.0), pos2(150.0, 420.0), pos2(200.0, 440.0)]);
    bench.hash();
    assert!(matches!(bench.growth().strokes.last(), Some(Stroke::Guide { .. })));
    let (now, step) = (stems(&bench), bench.app.frost().unwrap().step());
    let kept = approved.iter().filter(|old| now.iter().any(|new| new.distance(**old) < step)).count();
    assert!(approved.len() > 50 && kept * 100 > approved.len() * 97, "{kept} of {}", approved.len());
}

#[test]
fn looking_around_leaves_a_keyed_camera_until_it_is_keyed_again() {
    let mut bench = on_pane("[output]\nwidth = 100\nheight = 200");
    bench.press(PLAIN, Key::Home);
    bench.press(PLAIN, Key::K);
    bench.send([]);
    let size = bench.app.panels.viewport_size;
    assert!((size.y - 2.0 * size.x).abs() < 2.0, "the gate is {size}");
    let keyed = bench.app.document.scene.clone();
    bench.press(PLAIN, Key::End);
    bench.drag(PLAIN, &[MIDDLE, MIDDLE + egui::vec2(20.0, 0.0), MIDDLE + egui::vec2(60.0, 0.0)]);
    assert!(bench.app.document.scene == keyed && bench.shows("Looking around"));
    bench.press(PLAIN, Key::K);
    let yaw_at = |frame: u32| bench.app.document.scene.at(frame).view.yaw;
    assert!(yaw_at(1) == 0.0 && yaw_at(300).abs() > 10.0 && (yaw_at(150) / yaw_at(300) - 0.5).abs() < 0.01);
    bench.press(CTRL, Key::Z);
    assert!(bench.app.document.scene == keyed);
}

#[test]
fn a_part_is_left_bare_by_a_click_and_an_impossible_clip_says_why() {
    let mut bench = Bench::new();
    bench.click("Bottle");
    bench.click("Pick in the view");
    bench.click_at(MIDDLE);
    assert_eq!(bench.growth().except.len(), 1);
    bench.app.document.scene.output.transparent = true;
    bench.press(CTRL, Key::M);
    bench.click("Choose a file…");
    assert!(bench.app.chooser.is_none() && bench.controls.iter().any(|control| control.0.contains(".mov")));
}

#[test]
fn a_slow_frames_click_and_digits_and_a_whole_drag_each_do_what_they_would_apart() {
    let mut bench = on_pane("");
    let button =
        |pos, pressed| Event::PointerButton { pos, button: egui::PointerButton::Primary, pressed, modifiers: PLAIN };
    let key = |key| Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers: PLAIN };
    let field = bench.see("Frame").right_center() + egui::vec2(30.0, 0.0);
    let typing = [key(Key::Num5), Event::Text("5".into()), key(Key::Enter)];
    bench.send([[Event::PointerMoved(field), button(field, true), button(field, false)], typing].concat());
    bench.settle();
    assert!(bench.app.frame() == 5 && !bench.app.document.scene.view.orthographic);

    bench.send([Key::Home, Key::ArrowRight, Key::ArrowRight, Key::ArrowRight, Key::ArrowLeft].map(key));
    bench.settle();
    assert_eq!(bench.app.frame(), 3);

    bench.press(PLAIN, Key::S);
    let [start, bend, end] = [pos2(110.0, 480.0), pos2(155.0, 420.0), pos2(200.0, 480.0)];
    let moves = [start, bend, end].map(Event::PointerMoved);
    bench.send([&moves[..1], &[button(start, true)], &moves[1..], &[button(end, false)]].concat());
    bench.settle();
    let [Stroke::Guide { points }] = &bench.growth().strokes[..] else { panic!("there is no guide") };
    assert!(points[points.len() / 2].y > points[0].y + 0.05);
}
