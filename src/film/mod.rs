//! Pictures and clips as files: one PNG or EXR, numbered frames, GIF, MP4 or ProRes.

mod deep;
mod gif;
mod sequence;
mod still;
pub(crate) mod video;

use crate::base::files::{self, Inputs};
use crate::render::{Picture, PictureOptions};
use crate::scene::{BitDepth, Moment, Scene};
use crate::{Error, Progress, Result};
use glam::UVec2;
pub(crate) use sequence::Sequence;
use std::ops::RangeInclusive;
use std::path::PathBuf;

pub(crate) const EXTENSIONS: &[&str] = &["png", "exr", "gif", "mp4", "mov"];
/// Those that hold one picture.
pub(crate) const STILLS: &[&str] = &["png", "exr"];

/// What to draw, and where to.
#[derive(Clone, Debug)]
pub(crate) struct Order {
    pub path: PathBuf,
    pub size: UVec2,
    pub options: PictureOptions,
    pub bit_depth: BitDepth,
    /// What a still picture shows.
    pub moment: Moment,
    /// None for all.
    pub frames: Option<RangeInclusive<u32>>,
}

impl Order {
    /// All of the clip, or a picture of this moment, as the scene's output settings have them.
    pub fn new(path: PathBuf, scene: &Scene, moment: Moment, supersample: u32) -> Self {
        let output = &scene.output;
        let options = PictureOptions::of(output, supersample);
        Self { path, size: output.size(), options, bit_depth: output.bit_depth, moment, frames: None }
    }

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
        self.frames.clone().unwrap_or(scene.output.frames())
    }

    /// Refuses, before any work is done, what could not be written or would replace one of the `inputs`.
    pub fn check(&self, scene: &Scene, inputs: &Inputs) -> Result<()> {
        files::check_extension(&self.path, EXTENSIONS)?;
        self.check_choices(scene)?;
        inputs.check_output(&self.path)?;
        let frames = self.frames_of(scene);
        if let Some(sequence) = self.sequence() {
            for number in sequence.existing().into_iter().filter(|number| frames.contains(number)) {
                inputs.check_output(&sequence.frame(number))?;
            }
        }
        if matches!(files::extension(&self.path).as_str(), "mp4" | "mov") { video::check() } else { Ok(()) }
    }

    /// Refuses choices that do not go together. It looks at no file.
    pub fn check_choices(&self, scene: &Scene) -> Result<()> {
        let frames = self.frames_of(scene);
        let (first, last) = scene.output.frames().into_inner();
        if self.frames.is_some() && self.is_still() {
            return Err(Error::invalid("a range of frames needs a clip, or a name such as frame-%04d.png"));
        }
        if frames.is_empty() || *frames.start() < first || *frames.end() > last {
            let cause =
                format!("the frames must be a range within {first}-{last}, which is the duration times the frame rate");
            return Err(Error::invalid(cause));
        }
        match files::extension(&self.path).as_str() {
            "gif" | "mp4" if self.options.transparent => Err(Error::invalid(
                "only PNG, EXR and ProRes can be transparent; write .mov, or frames such as frame-%04d.png",
            )),
            "gif" if scene.output.fps > 50.0 => {
                Err(Error::invalid("a GIF plays at most 50 frames a second; lower fps, or write .mp4"))
            }
            _ => Ok(()),
        }
    }

    /// Writes the pictures that `draw` makes of the scene's moments.
    pub fn fulfil(
        &self,
        scene: &Scene,
        progress: &Progress,
        mut draw: impl FnMut(Moment, PictureOptions, &Progress) -> Result<Picture>,
    ) -> Result<()> {
        progress.begin("Drawing")?;
        let extension = files::extension(&self.path);
        let is_deep = extension == "png" && self.bit_depth == BitDepth::Sixteen;
        let options = PictureOptions {
            keeps_light: is_deep || extension == "exr" || extension == "mov",
            keeps_highlights: extension == "exr",
            has_passes: extension == "exr" && scene.output.passes,
            ..self.options
        };
        if scene.output.passes && !options.has_passes {
            progress.warn("only an .exr holds `passes`");
        }
        if self.is_still() {
            return draw(self.moment.clone(), options, progress)?.save_with(&self.path, self.bit_depth);
        }
        let frames = self.frames_of(scene);
        let (first, last) = frames.clone().into_inner();
        let mut draw = |number: u32| draw(scene.at(number), options, &progress.silenced());
        let for_palette = if extension == "gif" { vec![draw(first.midpoint(last))?, draw(last)?] } else { Vec::new() };
        let pictures = frames.clone().map(|number| {
            progress.report((number - first) as f32 / (last - first + 1) as f32)?;
            draw(number)
        });
        if let Some(sequence) = self.sequence() {
            for (number, picture) in frames.zip(pictures) {
                picture?.save_with(&sequence.frame(number), self.bit_depth)?;
            }
            Ok(())
        } else if extension == "gif" {
            gif::write(&self.path, &for_palette, pictures, scene.output.fps)
        } else {
            video::write(&self.path, self.size, pictures, scene.output.fps)
        }
    }
}
