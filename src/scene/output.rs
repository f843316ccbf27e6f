//! The length and shape of a shot, what moves in it, and the files that it becomes.

use crate::base::choice::choice;
use crate::base::params::settings;
use glam::UVec2;
use std::ops::RangeInclusive;

/// In seconds.
const DURATIONS: (f64, f64) = (0.1, 600.0);
/// The highest number that a frame may have.
pub(crate) const LAST_FRAME: f64 = 10_000_000.0;
pub(crate) const LATEST_START: u32 = 1_000_000;
/// The longest side of a picture, in pixels.
pub(crate) const LARGEST_PICTURE: u32 = 16_384;

choice! {
    pub(crate) enum Layer {
        All = "all",
        Frost = "frost",
    }
}

choice! {
    pub(crate) enum PictureFormat {
        Png = "png",
        Exr = "exr",
    }
}

choice! {
    pub(crate) enum ClipFormat {
        Mp4 = "mp4",
        Mov = "mov",
        Gif = "gif",
        Png = "png",
        Exr = "exr",
    }
}

choice! {
    pub(crate) enum BitDepth {
        Eight = "8",
        Sixteen = "16",
    }
}

choice! {
    pub(crate) enum Motion {
        Growth = "growth",
        Turntable = "turntable",
        Both = "both",
    }
}

/// The `animation` that leaves the model at rest, and the `camera` that leaves the view to the orbit.
pub(crate) const NONE: &str = "none";

settings! {
    pub(crate) struct Output {
        /// How long the growth takes to play, and how long a clip is, in seconds.
        duration: f32 = ("Clip", "Duration", Scale(DURATIONS.0, DURATIONS.1)),
        /// A clip's frames a second.
        fps: f32 = ("Clip", "Frame rate", Number(1.0, 120.0)),
        /// The number of the first frame. Keys, `--frame` and the names of frames count from it. `--set` moves the keys along with it.
        first_frame: u32 = ("Numbering", "First frame", Count(0.0, LATEST_START as f64)),
        /// What a clip shows beside its keys: the growth, one turn around the model, or both.
        motion: Motion = ("Clip", "Motion", Choice(Motion::NAMES)),
        /// How far the frost has grown at the end of the shot, and in an export. `--progress` sets it.
        grows_to: f32 = ("Clip", "Grows to", Number(0.0, 1.0)),
        /// The model's clip that plays under the frost, by its name or its number from 0; or none, for the rest pose.
        animation: String = ("", "Animation", Text),
        /// The moment of the animation that a picture or an export shows, and that a clip starts at, in seconds. Its keys outrank `animation_speed`.
        time: f32 = ("Animation", "Start at", Number(0.0, 3600.0)),
        /// How fast the animation plays. At 0 it holds one pose.
        animation_speed: f32 = ("Animation", "Speed", Number(0.0, 4.0)),
        /// Whether the animation starts again when it ends, or holds its last pose.
        animation_loops: bool = ("Animation", "Repeat", Switch),
        /// A camera of the model's glTF file to look through, by its name; or none, for the view's own.
        camera: String = ("", "Camera", Text),
        /// Looking around in the window leaves the shot's camera where it is. A keyed camera is always locked.
        lock_camera: bool = ("Camera", "Lock camera", Switch),
        /// The window shows just what the output's frame holds. It always does once the camera matters: with keys, objects, lamps, an aperture, or a locked or file camera.
        gate: bool = ("Gate", "Frame gate", Switch),
        /// Of pictures and clips, in pixels.
        width: u32 = ("Frame", "Width", Count(1.0, LARGEST_PICTURE as f64)),
        /// Of pictures and clips, in pixels.
        height: u32 = ("Frame", "Height", Count(1.0, LARGEST_PICTURE as f64)),
        /// Frost is the ice alone over transparency, hidden where the model hides it.
        layer: Layer = ("Layer", "Layer", Choice(Layer::NAMES)),
        /// Leaves the background clear.
        transparent: bool = ("Layer", "Transparent", Switch),
        /// Ice only: samples a pixel. At 0 it is 16, or 48 with an aperture.
        samples: u32 = ("Samples", "Samples", Count(0.0, 4096.0)),
                /// Ice only: the share of a frame for which the shutter is open, centred on the frame. It blurs whatever moves.
        shutter: f32 = ("Shutter", "Motion blur", Number(0.0, 1.0)),
        /// An EXR also gets depth, normals, the number of each object, and the frost alone with its arrival.
        passes: bool = ("Passes", "Passes", Switch),
        /// What the window writes a picture as. EXR holds linear light, before the filmic curve.
        picture_format: PictureFormat = ("Picture", "Format", Choice(PictureFormat::NAMES)),
        /// What the window writes a clip as: H.264, ProRes 4444, GIF, or numbered frames.
        clip_format: ClipFormat = ("Film", "Format", Choice(ClipFormat::NAMES)),
        /// The bits of each channel of a PNG.
        bit_depth: BitDepth = ("Depth", "PNG bits", Choice(BitDepth::NAMES)),
        /// Curves and bakes carry `death`, the value of `melt` at which each point is gone. They always do once `melt` is over 0.
        death: bool = ("Death", "With melting", Switch),
        /// For USD and GLB: the length of one of the mesh file's units, in metres.
        meters_per_unit: f32 = ("Units", "Metres a unit", Scale(0.001, 1000.0)),
        /// For PLY, USD and GLB: each point carries its UV, and its triangle and weights on the model.
        anchors: bool = ("Curves", "With anchors", Switch),
        /// For USD: the model with its materials, and the shot's camera.
        with_model: bool = ("Curves", "With model", Switch),
    }
}

impl Default for Output {
    fn default() -> Self {
        Self {
            duration: 10.0,
            fps: 30.0,
            motion: Motion::Growth,
            grows_to: 1.0,
            animation: NONE.into(),
            time: 0.0,
            animation_speed: 1.0,
            animation_loops: true,
            first_frame: 1,
            camera: NONE.into(),
            lock_camera: false,
            gate: false,
            width: 1920,
            height: 1080,
            layer: Layer::All,
            transparent: false,
            samples: 0,
            shutter: 0.0,
            passes: false,
            picture_format: PictureFormat::Png,
            clip_format: ClipFormat::Mp4,
            bit_depth: BitDepth::Eight,
            death: false,
            meters_per_unit: 1.0,
            anchors: false,
            with_model: false,
        }
    }
}

impl Output {
    pub fn frame_count(&self) -> u32 {
        ((self.duration * self.fps).round() as u32).max(1)
    }

    /// Sets the duration, as far as its range allows.
    pub fn set_frame_count(&mut self, count: u32) {
        self.duration = (count as f32 / self.fps).clamp(DURATIONS.0 as f32, DURATIONS.1 as f32);
    }

    pub fn frames(&self) -> RangeInclusive<u32> {
        self.first_frame..=self.first_frame + self.frame_count() - 1
    }

    /// The frame that is a share of the way from the first to the last. It need not be whole.
    pub fn frame_at(&self, share: f32) -> f64 {
        f64::from(self.first_frame) + f64::from(share) * f64::from(self.frame_count() - 1)
    }

    /// The inverse of [`Output::frame_at`], held to the clip.
    pub fn share_at(&self, frame: f64) -> f32 {
        let last = self.frame_count() - 1;
        if last == 0 { 1.0 } else { ((frame - f64::from(self.first_frame)) as f32 / last as f32).clamp(0.0, 1.0) }
    }

    pub fn size(&self) -> UVec2 {
        UVec2::new(self.width, self.height)
    }

    /// The seconds of the animation at a frame, unless `time` has keys.
    pub fn time_at(&self, frame: f64) -> f64 {
        let elapsed = (frame - f64::from(self.first_frame)).max(0.0) / f64::from(self.fps);
        f64::from(self.time) + elapsed * f64::from(self.animation_speed)
    }
}
