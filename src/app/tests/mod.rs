//! The whole interface without a native window. Controls are found by their labels, as a screen reader finds them.

mod device;
mod directing;
mod keeping;
mod staging;
mod work;

use super::document::recent::Recent;
use super::document::recovery::Recovery;
use super::document::{Document, Opening};
use super::model::commands::File;
use super::model::{App, Tab};
use super::ui::Interface;
use crate::render::{Gpu, OUTPUT, texture};
use crate::scene::Scene;
use crate::scene::project::Project;
use egui::{Event, Key, Modifiers, Pos2, RawInput, Rect};
use glam::{UVec2, uvec2};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Tall enough for the whole panel, and narrow enough to draw quickly.
const WINDOW: UVec2 = uvec2(640, 1000);

struct Bench {
    app: App,
    interface: Interface,
    folder: tempfile::TempDir,
    /// Where the recovery copy is.
    data: tempfile::TempDir,
    /// The label and place of each control of the last frame.
    controls: Vec<(String, Rect)>,
    /// In seconds. Each frame takes a tenth of one.
    clock: f64,
}

fn interface() -> Interface {
    let interface = Interface::new(Gpu::headless().unwrap(), OUTPUT);
    interface.context.enable_accesskit();
    interface
}

impl Bench {
    fn new() -> Self {
        let mut scene = Scene::default();
        scene.growth.segments = 2000;
        // Ice would refine for many frames after each step.
        scene.look.style = crate::scene::look::Style::Lines;
        let data = tempfile::tempdir().unwrap();
        let (recovery, _) = Recovery::new(data.path());
        let document = Document::start(
            Opening::untitled(Project { playhead: Some(0.6), ..scene.into() }),
            Recent::default(),
            recovery,
            None,
        );
        let app = App::new(document, Arc::new(|| {}));
        let folder = tempfile::tempdir().unwrap();
        let mut bench = Self { app, interface: interface(), folder, data, controls: Vec::new(), clock: 0.0 };
        bench.settle();
        bench
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// A frame for a window of `points` at `scale`, into a texture of `pixels`.
    fn frame(&mut self, mut input: RawInput, points: [f32; 2], scale: f32, pixels: UVec2) -> Duration {
        self.clock += 0.1;
        input.time = Some(self.clock);
        input.screen_rect = Some(Rect::from_min_size(Pos2::ZERO, points.into()));
        input.viewports.entry(egui::ViewportId::ROOT).or_default().native_pixels_per_point = Some(scale);
        let target = texture(self.interface.gpu(), pixels, OUTPUT, 1);
        let (output, delay) = self.interface.frame(&mut self.app, input, target.texture());
        self.controls.clear();
        for (_, node) in output.accesskit_update.into_iter().flat_map(|update| update.nodes) {
            // A number field goes by its number.
            let number = node.numeric_value().filter(|_| node.role() == egui::accesskit::Role::SpinButton);
            let label = number.map(|number| number.to_string()).or(node.label().or(node.value()).map(String::from));
            if let (Some(label), Some(at)) = (label, node.bounds()) {
                let rect = Rect::from_x_y_ranges(at.x0 as f32..=at.x1 as f32, at.y0 as f32..=at.y1 as f32);
                self.controls.push((label, rect));
            }
        }
        delay
    }

    /// At half size, which keeps the layout and saves time.
    fn usual_frame(&mut self, input: RawInput) -> Duration {
        self.frame(input, WINDOW.as_vec2().into(), 0.5, WINDOW / 2)
    }

    fn send(&mut self, events: impl Into<Vec<Event>>) {
        self.usual_frame(RawInput { events: events.into(), ..RawInput::default() });
    }

    /// The limit only turns a hang into a failure.
    fn until(&mut self, what: &str, is_done: impl Fn(&Self, Duration) -> bool) {
        let start = Instant::now();
        loop {
            let delay = self.usual_frame(RawInput::default());
            if is_done(self, delay) {
                return;
            }
            assert!(start.elapsed() < Duration::from_secs(120), "gave up waiting for {what}");
        }
    }

    /// Runs frames until none is asked for soon.
    fn settle(&mut self) {
        self.until("the window to come to rest", |_, delay| delay > Duration::from_secs(1));
        self.interface.gpu().wait().unwrap();
    }

    fn place_of(&self, label: &str) -> Option<Rect> {
        self.controls.iter().find(|control| control.0 == label).map(|control| control.1)
    }

    fn shows(&self, label: &str) -> bool {
        self.place_of(label).is_some()
    }

    /// Waits for a control, and then for as long as a person takes to see it.
    fn see(&mut self, label: &str) -> Rect {
        self.until(label, |bench, _| bench.shows(label));
        (0..3).for_each(|_| self.send([]));
        self.place_of(label).unwrap()
    }

    fn click_at(&mut self, pos: Pos2) {
        self.send([Event::PointerMoved(pos)]);
        for pressed in [true, false] {
            let button = egui::PointerButton::Primary;
            self.send([Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE }]);
        }
        self.send([]);
    }

    fn drag(&mut self, modifiers: Modifiers, path: &[Pos2]) {
        let button =
            |pos, pressed| Event::PointerButton { pos, button: egui::PointerButton::Primary, pressed, modifiers };
        self.send([Event::ModifiersChanged(modifiers), Event::PointerMoved(path[0])]);
        self.send([button(path[0], true)]);
        for &pos in path {
            self.send([Event::PointerMoved(pos)]);
        }
        self.send([button(path[path.len() - 1], false)]);
        self.send([Event::ModifiersChanged(Modifiers::NONE)]);
    }

    fn click(&mut self, label: &str) {
        let place = self.see(label);
        self.click_at(place.center());
    }

    fn key_event(&mut self, modifiers: Modifiers, key: Key, pressed: bool) {
        self.send([Event::Key { key, physical_key: None, pressed, repeat: false, modifiers }]);
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.key_event(modifiers, key, true);
        self.key_event(modifiers, key, false);
    }

    /// Types the path of a file of the test's folder into the dialog of this title.
    fn type_path(&mut self, title: &str, name: &str) {
        self.until(title, |bench, _| bench.shows("../"));
        self.see(title);
        self.send([Event::Text(self.path(name).to_str().unwrap().into())]);
    }

    fn open(&mut self, name: &str) {
        self.app.apply(File::Open(self.path(name)));
    }

    /// Starts an export with the dialog's choices as they stand.
    fn export(&mut self, tab: Tab, name: &str) {
        self.app.apply(File::ShowExport(Some(tab)));
        self.app.apply(File::ConfirmExport);
        self.app.apply(File::Choose(self.path(name).to_str().unwrap().into()));
    }

    fn has_frost(&self) -> bool {
        self.app.frost().is_some()
    }
}
