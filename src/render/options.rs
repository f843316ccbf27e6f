//! How well a picture is drawn, and what it leaves out.

use super::Shot;
use crate::scene::{Layer, Output};

#[derive(Clone, Copy, Debug)]
pub(crate) struct PictureOptions {
    /// Samples along each side of a pixel, from 1 to 4.
    pub supersample: u32,
    /// For ice. None leaves it to `supersample` and the lens.
    pub samples: Option<u32>,
    pub transparent: bool,
    /// Whether to leave out the model too. It goes with `transparent`.
    pub is_frost_only: bool,
    /// Whether to keep the light as it is before the filmic curve.
    pub keeps_light: bool,
    /// Whether that light is left as bright as it is, at the price of fireflies in the pixels.
    pub keeps_highlights: bool,
    /// Whether the file takes the channels for a compositor too.
    pub has_passes: bool,
}

impl PictureOptions {
    pub const USUAL_SUPERSAMPLE: u32 = 2;
    pub const PLAIN: Self = Self {
        supersample: 1,
        samples: None,
        transparent: false,
        is_frost_only: false,
        keeps_light: false,
        keeps_highlights: false,
        has_passes: false,
    };

    pub fn of(output: &Output, supersample: u32) -> Self {
        let is_frost_only = output.layer == Layer::Frost;
        let samples = Some(output.samples).filter(|&samples| samples > 0);
        Self {
            supersample,
            samples,
            transparent: output.transparent || is_frost_only,
            is_frost_only,
            keeps_light: false,
            keeps_highlights: false,
            has_passes: false,
        }
    }

    pub fn sample_count(self, shot: &Shot) -> u32 {
        let for_pixel = 4 * self.supersample * self.supersample;
        self.samples.unwrap_or(if shot.camera.lens_radius > 0.0 { 3 * for_pixel } else { for_pixel })
    }
}
