//! What is looked at, and from where.

use crate::app::model::panels::Stage;
use crate::app::model::state::App;
use crate::app::model::tools::Tool;
use crate::render::Map;
use crate::scene::camera::Up;

pub(in crate::app) enum Camera {
    /// The selected object, or else everything.
    Frame,
    /// In degrees.
    Face {
        yaw: f32,
        pitch: f32,
    },
    /// Makes the user's view the shot's: on this frame, or throughout.
    KeyHere,
    MoveHere,
    BackToShot,
    ToggleOrthographic,
    SwapUp,
}

pub(in crate::app) enum Show {
    Stage(Stage),
    Panels(bool),
    Help(bool),
    Gallery(bool),
    /// A baked map in place of the frost.
    Preview(Map),
    NoNotice,
    /// Stops the job that the user is waiting for.
    CancelJob,
    GrowAgain,
}

impl App {
    pub(super) fn apply_to_camera(&mut self, command: Camera) {
        match command {
            Camera::Frame => self.frame_selection(),
            Camera::Face { yaw, pitch } => self.steer(|view| (view.yaw, view.pitch) = (yaw, pitch)),
            Camera::KeyHere => self.take_view(true),
            Camera::MoveHere => self.take_view(false),
            Camera::BackToShot => self.free_view = None,
            Camera::ToggleOrthographic => self.view_mut().orthographic ^= true,
            Camera::SwapUp => self.view_mut().up = if self.view().up == Up::Y { Up::Z } else { Up::Y },
        }
    }

    pub(super) fn apply_to_panels(&mut self, command: Show) {
        match command {
            Show::Stage(stage) => {
                self.panels.stage = stage;
                // A tool is left behind with its controls.
                self.tools.choose(Tool::Orbit);
            }
            Show::Panels(is_on) => self.panels.shows_panels = is_on,
            Show::Help(is_on) => self.panels.shows_help = is_on,
            Show::Gallery(is_on) => self.panels.shows_gallery = is_on,
            Show::Preview(map) => self.preview.wanted = map,
            Show::NoNotice => self.panels.notice = None,
            Show::CancelJob => {
                if let Some(progress) = self.busy() {
                    progress.cancel();
                }
            }
            Show::GrowAgain => self.grower.forget(),
        }
    }
}
