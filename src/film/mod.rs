//! Pictures and clips as files: one PNG, numbered PNG frames, GIF, or MP4.

mod gif;
mod mp4;

use crate::base::files;
use crate::render::{Picture, PictureOptions, Renderer, Shot};
use crate::scene::camera::{Sphere, View};
use crate::scene::{Motion, Scene};
use crate::{Error, Progress, Result, export};
use glam::UVec2;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

pub(crate) const EXTENSIONS: &[&str] = &["png", "gif", "mp4"];

/// What to draw, and where to.
#[derive(Clone, Debug)]
pub(crate) struct Order {
    pub path: PathBuf,
    pub size: UVec2,
    pub options: PictureOptions,
    /// The moment of a still picture or a turntable, and where growth ends.
    pub playhead: f32,
    /// Counted from 1. None for all.
    pub frames: Option<RangeInclusive<u32>>,
}

/// A name with `%d` or `%04d` in it, as the text before, the digits and the text after.
fn numbered(path: &Path) -> Option<(&str, usize, &str)> {
    let name = path.file_name()?.to_str()?;
    name.match_indices('%').find_map(|(at, _)| {
        let (digits, after) = name[at + 1..].split_once('d')?;
        let width = if digits.is_empty() {
            0
        } else {
            digits.parse().ok().filter(|&width| width <= 12 && digits.starts_with('0'))?
        };
        Some((&name[..at], width, after))
    })
}

impl Order {
    pub fn is_still(&self) -> bool {
        files::extension(&self.path) == "png" && numbered(&self.path).is_none()
    }

    /// Refuses, before any work is done, what could not be written.
    pub fn check(&self, scene: &Scene) -> Result<()> {
        scene.check_output(&self.path)?;
        let (format, count) = (files::extension(&self.path), scene.output.frame_count());
        match format.as_str() {
            _ if !EXTENSIONS.contains(&format.as_str()) => Err(export::unknown_format(&self.path, EXTENSIONS)),
            _ if self.frames.is_some() && self.is_still() => {
                Err(Error::invalid("a range of frames needs a clip, or a name such as frame-%04d.png"))
            }
            _ if self
                .frames
                .as_ref()
                .is_some_and(|frames| frames.is_empty() || *frames.start() < 1 || *frames.end() > count) =>
            {
                Err(Error::invalid(format!(
                    "the frames must be a range within 1-{count}, which is the duration times the frame rate"
                )))
            }
            "gif" | "mp4" if self.options.transparent => {
                Err(Error::invalid("only PNG can be transparent; write frames such as frame-%04d.png"))
            }
            "gif" if scene.output.fps > 50.0 => {
                Err(Error::invalid("a GIF plays at most 50 frames a second; lower fps, or write .mp4"))
            }
            "mp4" => mp4::check(),
            _ => Ok(()),
        }
    }
}

impl Renderer {
    /// Draws the model and frost that it holds, as the scene shows them.
    pub fn fulfil(&self, order: &Order, scene: &Scene, subject: Sphere, progress: &Progress) -> Result<()> {
        progress.begin("Drawing")?;
        let shot = |view: &View, playhead: f32| {
            Shot::new(view.camera(subject, order.size.as_vec2()), scene.look.clone(), playhead)
        };
        if order.is_still() {
            return self.picture(&shot(&scene.view, order.playhead), order.options, progress)?.save_png(&order.path);
        }
        let (count, motion) = (scene.output.frame_count(), scene.output.motion);
        let frames = order.frames.clone().unwrap_or(1..=count);
        let draw = |number: u32| -> Result<Picture> {
            // Growth ends on the last frame; a turn ends one frame later, so that it loops.
            let grown =
                if motion == Motion::Turntable || count == 1 { 1.0 } else { (number - 1) as f32 / (count - 1) as f32 };
            let turned = if motion == Motion::Growth { 0.0 } else { 360.0 * (number - 1) as f32 / count as f32 };
            progress.check()?;
            self.picture(
                &shot(&View { yaw: scene.view.yaw + turned, ..scene.view }, order.playhead * grown),
                order.options,
                &Progress::default(),
            )
        };
        let total = frames.clone().count() as f32;
        let mut pictures = frames
            .clone()
            .enumerate()
            .map(|(done, number)| progress.report(done as f32 / total).and_then(|()| draw(number)));
        match (files::extension(&order.path).as_str(), numbered(&order.path)) {
            ("gif", _) => gif::write(
                &order.path,
                &[draw(frames.start().midpoint(*frames.end()))?, draw(*frames.end())?],
                pictures,
                scene.output.fps,
            ),
            ("png", Some((before, width, after))) => frames.zip(&mut pictures).try_for_each(|(number, picture)| {
                picture?.save_png(&order.path.with_file_name(format!("{before}{number:0width$}{after}")))
            }),
            _ => mp4::write(&order.path, order.size, pictures, scene.output.fps),
        }
    }
}
