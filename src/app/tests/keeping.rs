//! Work is kept: while a field has the cursor, through a crash, and when a file or a dialog fails.

use super::Bench;
use crate::app::document::recent::Recent;
use crate::app::document::recovery::Recovery;
use crate::app::document::{Document, Opening};
use crate::app::jobs::system_dialog::Reply;
use crate::app::jobs::task::{Task, Wake};
use crate::app::model::commands::{Edit, Play};
use crate::app::model::{App, Chooser};
use crate::frost::mask::Source;
use crate::scene::Scene;
use crate::scene::project::Project;
use egui::{Event, Key, Modifiers};
use std::fs;
use std::sync::Arc;
use std::sync::mpsc::channel;

const CTRL: Modifiers = Modifiers::COMMAND;
const PROJECT: &str = "format = 2\nmodel = 'pane'\ngrowth.segments = 1000\nlook.style = 'lines'\noutput.duration = 1\n";

impl Bench {
    fn with_file(text: &str) -> Self {
        let mut bench = Self::new();
        fs::write(bench.path("a.frost"), text).unwrap();
        bench.open("a.frost");
        bench.until("the project", |bench, _| bench.app.title().starts_with("a.frost"));
        bench.app.apply(Play::Seek(1.0));
        bench.settle();
        bench
    }

    /// Ends the app with no warning, and starts another on the same recovery folder.
    fn crash(&mut self) {
        let start = |recovery, orphan| {
            let mut scene = Scene::default();
            scene.growth.segments = 1000;
            scene.look.style = crate::scene::look::Style::Lines;
            let opening = Opening::untitled(Project { playhead: Some(0.0), ..scene.into() });
            App::new(Document::start(opening, Recent::default(), recovery, orphan), Arc::new(|| {}))
        };
        self.app = start(Recovery::default(), None);
        let (recovery, orphan) = Recovery::new(self.data.path());
        self.app = start(recovery, orphan);
    }

    fn notice(&self) -> &str {
        self.app.panels.notice.as_ref().map_or("", |notice| &notice.text)
    }
}

fn words_of(scene: &Scene) -> &str {
    let Source::Text(lettering) = &scene.growth.masks[0].source else { panic!("it is no text") };
    &lettering.text
}

#[test]
fn a_masks_text_is_saved_and_recovered_while_it_has_the_cursor() {
    let mut bench = Bench::with_file(PROJECT);
    for label in ["Direct", "Add a mask…", "Text"] {
        bench.click(label);
    }
    bench.see("Weight");
    bench.send([Event::Text("ICE".into())]);
    bench.press(CTRL, Key::S);
    let saved = Project::load(&bench.path("a.frost")).unwrap();
    assert_eq!(words_of(&saved.scene), "ICE");
    assert!(saved.record.is_some(), "another mesh would pass for this one");
    bench.send([Event::Text("D".into())]);
    bench.crash();
    bench.click("Restore");
    bench.until("the work", |bench, _| bench.app.title().starts_with("a.frost*"));
    assert_eq!(words_of(bench.app.scene()), "ICED");
}

#[test]
fn a_number_that_is_being_typed_is_saved_and_so_is_the_playhead() {
    let mut bench = Bench::with_file(PROJECT);
    bench.app.apply(Play::GoToFrame(12));
    bench.click("Output");
    bench.click("1920");
    bench.send([Event::Text("640".into())]);
    bench.press(CTRL, Key::S);
    bench.app.apply(Play::GoToFrame(20));
    assert!(!bench.app.document.is_unsaved());
    bench.open("a.frost");
    bench.until("the saved playhead", |bench, _| bench.app.frame() == 12);
    assert!(bench.app.scene().output.width == 640 && !bench.app.timeline.playing);
}

#[test]
fn a_recovery_copy_that_cannot_be_written_is_reported_once() {
    let mut bench = Bench::new();
    fs::remove_dir_all(bench.data.path()).unwrap();
    bench.app.apply(Edit::NewSeed);
    bench.send([]);
    assert!(bench.notice().contains("will not outlive a crash"), "{}", bench.notice());
    bench.click("Dismiss");
    bench.app.apply(Edit::NewSeed);
    bench.send([]);
    assert_eq!(bench.notice(), "");
}

#[test]
fn a_system_dialog_that_never_took_the_keyboard_has_failed_and_was_not_cancelled() {
    for has_opened in [false, true] {
        let mut bench = Bench::new();
        bench.press(CTRL, Key::S);
        let Chooser { question, purpose, .. } = bench.app.chooser.take().unwrap();
        let (end, ended) = channel::<()>();
        let system = Task::start(&(Arc::new(|| {}) as Wake), move |_| {
            Ok(ended.recv().map_or(Reply::Nothing, |()| Reply::NeverShown))
        });
        bench.app.chooser = Some(Chooser::new(question, purpose, system));
        bench.send(if has_opened { vec![Event::WindowFocused(false), Event::WindowFocused(true)] } else { Vec::new() });
        drop(end);
        bench.until("its answer", |bench, _| bench.app.chooser.as_ref().is_none_or(Chooser::is_plain));
        assert_eq!(bench.app.is_asking(), !has_opened);
    }
}

#[test]
fn a_damaged_mask_picture_can_be_relinked_after_opening_and_after_a_crash() {
    let mut bench = Bench::with_file(PROJECT);
    fs::write(bench.path("m.png"), "not a picture").unwrap();
    image::GrayImage::from_pixel(4, 4, image::Luma([255])).save(bench.path("good.png")).unwrap();
    fs::write(bench.path("b.frost"), format!("{PROJECT}[[masks]]\nimage = 'm.png'")).unwrap();
    bench.open("b.frost");
    bench.until("the warning", |bench, _| bench.notice().contains("m.png") && bench.notice().contains("relink"));
    bench.app.apply(Edit::NewSeed);
    bench.send([]);
    let seed = bench.app.scene().growth.seed;
    bench.crash();
    bench.click("Restore");
    bench.click("Direct");
    let row = bench.see("Use m.png  ·  to relink");
    bench.click_at(row.center() + egui::vec2(100.0, 0.0));
    bench.click("Relink…");
    bench.type_path("Choose a picture for the mask", "good.png");
    bench.press(Modifiers::NONE, Key::Enter);
    assert!(bench.app.scene().growth.seed == seed && bench.app.scene().growth.masks[0].is_in_use());
}

#[test]
fn work_is_offered_back_by_name_whatever_its_masks_hold() {
    let data = tempfile::tempdir().unwrap();
    fs::write(data.path().join("1.lock"), "").unwrap();
    fs::write(data.path().join("1.frost"), "format = 2\nmodel = 'goblet'\n[[masks]]\nimage = 7").unwrap();
    assert_eq!(Recovery::new(data.path()).1.unwrap().title, "goblet");
}
