//! Pictures and clips as files: one PNG or EXR, numbered frames, GIF, or MP4.

mod gif;
mod mp4;
mod sequence;
mod still;

use crate::base::files::{self, Inputs};
use crate::render::{Picture, PictureOptions, Renderer, Shot};
use crate::scene::{Moment, Scene};
use crate::{Error, Mesh, Progress, Result};
use glam::UVec2;
pub(crate) use sequence::Sequence;
use std::ops::RangeInclusive;
use std::path::PathBuf;

pub(crate) const EXTENSIONS: &[&str] = &["png", "exr", "gif", "mp4"];
/// Those that hold one picture.
pub(crate) const STILLS: &[&str] = &["png", "exr"];

/// What to draw, and where to.
#[derive(Clone, Debug)]
pub(crate) struct Order {
    pub path: PathBuf,
    pub size: UVec2,
    pub options: PictureOptions,
    /// The moment of a still picture or a turntable, and where growth ends.
    pub playhead: f32,
    /// The seconds from the first frame to a still picture, for the model's animation.
    pub elapsed: f64,
    /// Counted from 1. None for all.
    pub frames: Option<RangeInclusive<u32>>,
}

impl Order {
    fn sequence(&self) -> Option<Sequence<'_>> {
        Sequence::named(&self.path).filter(|_| self.is_of_stills())
    }

    fn is_of_stills(&self) -> bool {
        STILLS.contains(&files::extension(&self.path).as_str())
    }

    pub fn is_still(&self) -> bool {
        self.is_of_stills() && self.sequence().is_none()
    }

    fn frames_of(&self, scene: &Scene) -> RangeInclusive<u32> {
        self.frames.clone().unwrap_or(1..=scene.output.frame_count())
    }

    /// Refuses, before any work is done, what could not be written or would replace one of the `inputs`.
    pub fn check(&self, scene: &Scene, inputs: &Inputs) -> Result<()> {
        files::check_extension(&self.path, EXTENSIONS)?;
        inputs.check_output(&self.path)?;
        let frames = self.frames_of(scene);
        let count = scene.output.frame_count();
        if self.frames.is_some() && self.is_still() {
            return Err(Error::invalid("a range of frames needs a clip, or a name such as frame-%04d.png"));
        }
        if frames.is_empty() || *frames.start() < 1 || *frames.end() > count {
            let cause =
                format!("the frames must be a range within 1-{count}, which is the duration times the frame rate");
            return Err(Error::invalid(cause));
        }
        if let Some(sequence) = self.sequence() {
            for number in sequence.existing().into_iter().filter(|number| frames.contains(number)) {
                inputs.check_output(&sequence.frame(number))?;
            }
        }
        match files::extension(&self.path).as_str() {
            "gif" | "mp4" if self.options.transparent => {
                Err(Error::invalid("only PNG and EXR can be transparent; write frames such as frame-%04d.png"))
            }
            "gif" if scene.output.fps > 50.0 => {
                Err(Error::invalid("a GIF plays at most 50 frames a second; lower fps, or write .mp4"))
            }
            "mp4" => mp4::check(),
            _ => Ok(()),
        }
    }

    /// Draws the model and frost that the renderer holds, as the scene shows them.
    pub fn fulfil(&self, renderer: &Renderer, scene: &Scene, mesh: &Mesh, progress: &Progress) -> Result<()> {
        progress.begin("Drawing")?;
        let shot = |Moment { view, playhead, elapsed }| -> Result<Shot> {
            let camera = view.camera(mesh.into(), self.size.as_vec2());
            Ok(Shot::of(mesh, scene.output.pose(mesh, elapsed, None)?, camera, scene.look.clone(), playhead))
        };
        let options = PictureOptions { keeps_light: files::extension(&self.path) == "exr", ..self.options };
        if self.is_still() {
            let moment = Moment { view: scene.view.clone(), playhead: self.playhead, elapsed: self.elapsed };
            return renderer.picture(&shot(moment)?, options, progress)?.save(&self.path);
        }
        let frames = self.frames_of(scene);
        let (first, last) = frames.clone().into_inner();
        let draw = |number: u32| -> Result<Picture> {
            progress.check()?;
            renderer.picture(&shot(scene.at(number, self.playhead))?, options, &progress.silenced())
        };
        let pictures = frames.clone().map(|number| {
            progress.report((number - first) as f32 / (last - first + 1) as f32)?;
            draw(number)
        });
        if let Some(sequence) = self.sequence() {
            for (number, picture) in frames.zip(pictures) {
                picture?.save(&sequence.frame(number))?;
            }
            Ok(())
        } else if files::extension(&self.path) == "gif" {
            gif::write(&self.path, &[draw(first.midpoint(last))?, draw(last)?], pictures, scene.output.fps)
        } else {
            mp4::write(&self.path, self.size, pictures, scene.output.fps)
        }
    }
}
