//! What is on show, apart from the scene.

use super::notice::Notice;
use crate::base::choice::choice;
use glam::Vec2;
use std::time::Duration;

choice! {
    /// The panel's pages, in the order of the work.
    pub(crate) enum Stage {
        Model = "model",
        Frost = "frost",
        Direct = "direct",
        Look = "look",
        Output = "output",
    }
}

pub(in crate::app) struct Panels {
    pub stage: Stage,
    pub shows_panels: bool,
    pub shows_help: bool,
    pub shows_gallery: bool,
    pub notice: Option<Notice>,
    pub frame_time: Duration,
    /// In pixels.
    pub viewport_size: Vec2,
}

impl Default for Panels {
    fn default() -> Self {
        Self {
            stage: Stage::Model,
            shows_panels: true,
            shows_help: false,
            shows_gallery: false,
            notice: None,
            frame_time: Duration::ZERO,
            viewport_size: Vec2::ONE,
        }
    }
}
