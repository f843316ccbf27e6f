//! Decides how well to draw the scene in each frame of the window.
//!
//! The scene is kept in a texture and drawn again only when it changes, so a frame for a tooltip costs almost nothing.
//! While it moves, it is drawn as small as the adapter needs to keep up. While it is still, ice gains samples until it
//! has enough, and then the window sleeps. Traced light takes the place of that refining.

use super::fade::Fade;
use super::overlay::Overlay;
use crate::render::ice::{self, Sample};
use crate::render::lines::{self, Quality};
use crate::render::{Gpu, Renderer, Shot};
use crate::scene::look::Style;
use glam::UVec2;
use std::time::{Duration, Instant};

/// The longest that a frame should take while anything moves.
const BRISK: Duration = Duration::from_millis(50);
/// The most that a draft's sides are divided by.
const COARSEST: u32 = 3;
/// On a slow adapter: how long the scene and the user must be still before a draft is replaced or refined.
const SETTLE: Duration = Duration::from_millis(250);
/// The samples of a finished picture, on a GPU and in software. A lens needs three times as many.
const SAMPLES: u32 = 48;
const SOFTWARE_SAMPLES: u32 = 12;
/// The most pixels that are drawn once the adapter has run out of memory.
const FRUGAL_PIXELS: f32 = 600_000.0;

enum Canvas {
    Lines(Box<lines::Targets>),
    Ice(Box<ice::Targets>),
}

/// What a canvas is made for.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Format {
    style: Style,
    size: UVec2,
    is_draft: bool,
}

pub(super) struct ProgressiveViewport {
    pub renderer: Renderer,
    pub fade: Fade,
    canvas: Option<(Format, Canvas)>,
    texture: Option<egui::TextureId>,
    /// What the canvas is to show, with the renderer's revision.
    wanted: Option<(Shot, u64)>,
    /// How many times that has been drawn on this canvas, and whether this frame adds one.
    drawn: u32,
    is_due: bool,
    /// When the scene last changed, and when the user last did anything.
    changed: Instant,
    touched: Instant,
    /// What a draft's sides are divided by. At 1 the adapter keeps up, and there are no drafts.
    coarseness: u32,
    pub is_short_of_memory: bool,
}

impl ProgressiveViewport {
    pub fn new(gpu: Gpu) -> Self {
        Self {
            coarseness: if gpu.is_software() { 2 } else { 1 },
            renderer: Renderer::new(gpu),
            fade: Fade::default(),
            is_short_of_memory: false,
            canvas: None,
            texture: None,
            wanted: None,
            drawn: 0,
            is_due: false,
            changed: Instant::now(),
            touched: Instant::now(),
        }
    }

    /// Plans this frame's drawing, and returns the texture that it will be in.
    pub fn prepare(
        &mut self,
        context: &egui::Context,
        shot: Shot,
        is_traced: bool,
        overlay: &mut Overlay,
    ) -> egui::TextureId {
        let is_slow = self.coarseness > 1;
        let room = if self.is_short_of_memory { FRUGAL_PIXELS / shot.camera.size.element_product() } else { 1.0 };
        let size = (shot.camera.size * room.min(1.0).sqrt()).as_uvec2();
        let full = Format { style: shot.look.style, size, is_draft: false };
        // A quick sample that leaves out what would shimmer, and then those of the finished picture.
        let samples = if self.renderer.gpu.is_software() { SOFTWARE_SAMPLES } else { SAMPLES };
        let samples = if shot.camera.lens_radius > 0.0 { 3 * samples } else { samples };
        let enough = if full.style == Style::Ice && !is_traced { 1 + samples } else { 1 };
        let wanted = Some((shot, self.renderer.revision()));
        if wanted != self.wanted {
            self.wanted = wanted;
            self.drawn = 0;
            self.changed = Instant::now();
        }
        if context.input(|input| !input.events.is_empty()) {
            self.touched = Instant::now();
        }

        let mut format = full;
        if is_slow && self.changed.elapsed() < SETTLE {
            format = Format { size: (full.size / self.coarseness).max(UVec2::ONE), is_draft: true, ..full };
        }
        let texture = self.set_up(format, overlay);
        let must_wait = format.is_draft || (is_slow && self.touched.elapsed() < SETTLE);
        self.is_due = self.drawn == 0 || (self.drawn < enough && !must_wait);
        if format.is_draft || self.drawn + u32::from(self.is_due) < enough {
            context.request_repaint_after(if must_wait { SETTLE } else { Duration::ZERO });
        }
        texture
    }

    fn set_up(&mut self, format: Format, overlay: &mut Overlay) -> egui::TextureId {
        if let (Some((current, _)), Some(texture)) = (&self.canvas, self.texture)
            && *current == format
        {
            return texture;
        }
        // Both at once might not fit.
        self.canvas = None;
        let gpu = &self.renderer.gpu;
        let canvas = match format.style {
            Style::Ice => Canvas::Ice(ice::Targets::new(gpu, format.size).into()),
            Style::Lines => Canvas::Lines(Box::new(lines::Targets::new(
                gpu,
                format.size,
                Quality { multisample: !format.is_draft, supersample: 1 },
            ))),
        };
        let output = match &canvas {
            Canvas::Ice(targets) => &targets.output,
            Canvas::Lines(targets) => &targets.output,
        };
        let texture = overlay.share(gpu, output, self.texture);
        self.canvas = Some((format, canvas));
        self.drawn = 0;
        *self.texture.insert(texture)
    }

    /// Draws what was planned, if anything. Returns how long the adapter took.
    pub fn draw(&mut self) -> Option<Duration> {
        let (shot, _) = self.wanted.as_ref().filter(|_| self.is_due)?;
        let (format, canvas) = self.canvas.as_ref()?;
        let start = Instant::now();
        match canvas {
            Canvas::Lines(targets) => self.renderer.draw_lines(shot, targets),
            Canvas::Ice(targets) => {
                let sample = match self.drawn {
                    0 => Sample::whole(0, 1),
                    // The first of the finer samples is too noisy to show alone, so it comes with the second.
                    1 => {
                        self.renderer.sample_ice(shot, targets, Sample::whole(0, SAMPLES));
                        Sample::whole(1, SAMPLES)
                    }
                    index => Sample::whole(index, SAMPLES),
                };
                self.renderer.sample_ice(shot, targets, sample);
                self.renderer.tone_map_ice(targets, None, None);
            }
        }
        // Without this wait, a slow adapter would be handed frames faster than it finishes them. A failure shows next frame.
        let _ = self.renderer.gpu.wait();
        let took = start.elapsed();
        if self.drawn == 0 {
            let divided_by = if format.is_draft { self.coarseness } else { 1 };
            if format.is_draft || self.coarseness == 1 {
                // A slow frame must not use up the wait for stillness.
                self.changed = Instant::now();
            }
            self.coarseness = next_coarseness(self.coarseness, divided_by, took);
        }
        self.is_due = false;
        self.drawn += 1;
        Some(took)
    }
}

/// Moves one step at a time, and only when clearly needed, so that one slow frame does not make the picture flicker.
fn next_coarseness(now: u32, divided_by: u32, took: Duration) -> u32 {
    let at = |coarseness: u32| took.mul_f32((divided_by as f32 / coarseness as f32).powi(2));
    if at(now) > BRISK.mul_f32(now as f32) {
        (now + 1).min(COARSEST)
    } else if now > 1 && at(now - 1) < BRISK.mul_f32(0.7 * (now - 1) as f32) {
        now - 1
    } else {
        now
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_slow_adapter_gets_drafts_and_a_quick_one_loses_them() {
        for (full_frame, settled) in [(8, 1), (45, 2), (120, 2), (2000, 3)] {
            let mut coarseness = 2;
            for _ in 0..10 {
                let took = Duration::from_millis(full_frame) / (coarseness * coarseness);
                coarseness = next_coarseness(coarseness, coarseness, took);
            }
            assert_eq!(coarseness, settled, "{full_frame} ms");
        }
        assert_eq!(next_coarseness(1, 1, Duration::from_millis(90)), 2);
    }
}
