//! Faults of the window and the adapter that a virtual screen cannot stage.

use super::{Bench, interface};
use crate::app::shell::screen::drawable_size;
use crate::mesh::Source;
use glam::uvec2;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[test]
fn a_minimised_window_is_skipped_and_a_vast_one_is_capped() {
    assert_eq!(drawable_size((800, 0), 8192), None);
    assert_eq!(drawable_size((20_000, 600), 8192), Some(uvec2(8192, 600)));
}

#[test]
fn odd_sizes_and_a_change_of_scale_raise_no_device_error() {
    let mut bench = Bench::new();
    bench.frame(egui::RawInput::default(), [640.0, 400.0], 2.0, uvec2(640, 400));
    bench.frame(egui::RawInput::default(), [1.0, 1.0], 1.25, uvec2(1, 1));
    bench.frame(egui::RawInput::default(), [4500.0, 120.0], 2.0, uvec2(9000, 240));
    bench.interface.gpu().wait().unwrap();
    assert!(bench.app.panels.viewport_size.x > 8192.0);
}

#[test]
fn the_scene_comes_back_on_a_new_device() {
    let mut bench = Bench::new();
    bench.interface.gpu().device.destroy();
    bench.usual_frame(egui::RawInput::default());
    let cause = bench.interface.gpu().wait().unwrap_err();
    bench.interface = interface();
    bench.app.after_device_loss(&cause);
    bench.app.panels.notice = None;
    bench.settle();
    assert!(bench.has_frost() && bench.app.grower.shown(1.0) > 1000 && bench.app.timeline.playhead == 0.6);
}

#[test]
fn a_growth_change_regrows_and_keeps_the_playhead() {
    let mut bench = Bench::new();
    bench.app.document.scene.growth.segments = 9000;
    bench.settle();
    assert!(bench.has_frost() && bench.app.grower.counts.segments > 6000 && bench.app.timeline.playhead == 0.6);
}

#[test]
fn a_growth_can_be_cancelled() {
    let mut bench = Bench::new();
    bench.app.document.scene.growth.segments = 50_000_000;
    bench.usual_frame(egui::RawInput::default());
    bench.app.busy().unwrap().cancel();
    while bench.app.busy().is_some() {
        bench.usual_frame(egui::RawInput::default());
    }
    assert!(bench.app.grower.was_cancelled());
}

#[test]
fn a_dropped_file_opens() {
    #[derive(Debug)]
    struct Dropped(PathBuf);
    impl egui::DroppedFile for Dropped {
        fn path(&self) -> &Path {
            &self.0
        }
        fn bytes(&self) -> Result<Vec<u8>, String> {
            std::fs::read(&self.0).map_err(|cause| cause.to_string())
        }
    }
    let (mut bench, path) = (Bench::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/pane.obj"));
    bench.usual_frame(egui::RawInput { dropped_files: vec![Arc::new(Dropped(path.clone()))], ..Default::default() });
    bench.until("its frost", |bench, _| bench.app.title().starts_with("pane.obj") && bench.has_frost());
    assert!(bench.has_frost() && bench.app.document.scene.source == Source::File(path));
}

#[test]
fn korean_chinese_and_japanese_names_have_glyphs() {
    let bench = Bench::new();
    let font = egui::FontId::proportional(14.0);
    assert!(
        bench.interface.context.fonts_mut(|fonts| fonts.has_glyphs(&font, "서리霜ガラス")),
        "scripts/test installs a font for this"
    );
}
