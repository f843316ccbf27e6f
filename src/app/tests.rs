//! The interface without a native window, for faults that a virtual screen cannot stage.

use super::document::recent::Recent;
use super::platform::screen::drawable_size;
use super::state::App;
use super::ui::studio::Studio;
use crate::render::{Gpu, Quality, Targets};
use crate::scene::{Scene, Source};
use glam::{UVec2, uvec2};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

struct Bench {
    app: App,
    studio: Studio,
}

fn studio() -> Studio {
    Studio::new(Gpu::headless().unwrap(), wgpu::TextureFormat::Rgba8Unorm)
}

impl Bench {
    fn new() -> Self {
        let mut scene = Scene::default();
        scene.growth.segments = 2000;
        let mut bench = Self { app: App::new(Some(0.6), Recent::default(), Arc::new(|| {})), studio: studio() };
        bench.app.start(super::document::Opening {
            project: crate::scene::project::Project { scene, hash: None },
            path: None,
            is_changed: false,
            orphan: None,
        });
        bench.settle();
        bench
    }

    /// A frame for a window of `points` at `scale`, into a texture of `pixels`.
    fn frame(&mut self, mut input: egui::RawInput, points: [f32; 2], scale: f32, pixels: UVec2) -> Duration {
        input.screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, points.into()));
        input.viewports.entry(egui::ViewportId::ROOT).or_default().native_pixels_per_point = Some(scale);
        let target = Targets::new(self.studio.gpu(), pixels, Quality { multisample: false, supersample: 1 });
        self.studio.frame(&mut self.app, input, target.output.texture()).1
    }

    fn usual_frame(&mut self, input: egui::RawInput) -> Duration {
        self.frame(input, [640.0, 400.0], 1.0, uvec2(640, 400))
    }

    /// Runs frames until none is asked for.
    fn settle(&mut self) {
        let start = Instant::now();
        while self.usual_frame(egui::RawInput::default()) < Duration::from_secs(60) {
            assert!(start.elapsed() < Duration::from_secs(120), "the window never came to rest");
        }
        self.studio.gpu().wait().unwrap();
    }

    fn has_frost(&self) -> bool {
        self.app.grower.frost(&self.app.scene.growth).is_some()
    }
}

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
    bench.studio.gpu().wait().unwrap();
    assert!(bench.app.viewport_size.x > 8192.0);
}

#[test]
fn the_scene_comes_back_on_a_new_device() {
    let mut bench = Bench::new();
    bench.studio.gpu().device.destroy();
    bench.usual_frame(egui::RawInput::default());
    let cause = bench.studio.gpu().wait().unwrap_err();
    bench.studio = studio();
    bench.app.after_device_loss(&cause);
    bench.app.notice = None;
    bench.settle();
    assert!(bench.has_frost() && bench.app.grower.shown[0] > 1000 && bench.app.timeline.playhead == 0.6);
}

#[test]
fn a_growth_change_regrows_and_keeps_the_playhead() {
    let mut bench = Bench::new();
    bench.app.scene.growth.segments = 9000;
    bench.settle();
    assert!(bench.has_frost() && bench.app.grower.counts[0] > 6000 && bench.app.timeline.playhead == 0.6);
}

#[test]
fn a_growth_can_be_cancelled() {
    let mut bench = Bench::new();
    bench.app.scene.growth.segments = 50_000_000;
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
    bench.app.scene.output.duration = 0.1;
    bench.usual_frame(egui::RawInput { dropped_files: vec![Arc::new(Dropped(path.clone()))], ..Default::default() });
    bench.settle();
    assert!(bench.has_frost() && bench.app.scene.source == Source::File(path));
}

#[test]
fn korean_chinese_and_japanese_names_have_glyphs() {
    let bench = Bench::new();
    let font = egui::FontId::proportional(14.0);
    assert!(
        bench.studio.context.fonts_mut(|fonts| fonts.has_glyphs(&font, "서리霜ガラス")),
        "scripts/test installs a font for this"
    );
}
