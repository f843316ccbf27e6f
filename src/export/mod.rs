//! Frost written out for other programs, in the mesh file's own coordinates.

mod glb;
mod obj;
mod pieces;
mod ply;
mod ribbons;
mod svg;
mod usd;

use crate::base::files;
use crate::mesh::Figure;
use crate::scene::camera::{Camera, Up};
use crate::scene::{Moment, Scene};
use crate::{Frost, Progress, Result};
use std::io;
use std::path::Path;

pub(crate) use pieces::{Piece, save_pieces};

/// The extensions that [`Frost::save`] knows.
pub(crate) const EXTENSIONS: &[&str] = &["ply", "obj", "usda", "glb", "svg"];

/// The page of an SVG, in pixels, where there is no window to give it one.
pub(crate) const SQUARE_PAGE: glam::Vec2 = glam::Vec2::splat(1600.0);

/// What some formats need to know beyond the frost itself.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ExportOptions {
    /// For USD: whether the mesh file has Z up, and not Y.
    pub z_up: bool,
    /// For USD: the length of one of the mesh file's units, in metres.
    pub meters_per_unit: f32,
    /// For SVG: the camera, whose size is the page's. Without one, the default view on a square page.
    camera: Option<Camera>,
}

impl Default for ExportOptions {
    fn default() -> Self {
        Self { z_up: false, meters_per_unit: 1.0, camera: None }
    }
}

impl ExportOptions {
    /// `page` is the size of an SVG, in pixels.
    pub(crate) fn of(scene: &Scene, moment: &Moment, frost: &Frost, page: glam::Vec2) -> Self {
        let Figure { mesh, pose } = frost.figure();
        let camera = Some(scene.camera(moment, mesh, pose, page));
        Self { z_up: scene.view.up == Up::Z, meters_per_unit: scene.output.meters_per_unit, camera }
    }
}

impl Frost {
    /// Writes the frost in the format that the extension names: `.ply`, `.obj`, `.usda`, `.glb` or `.svg`. If
    /// that fails, any earlier file of the same name stays whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.save_with(path, &ExportOptions::default(), &Progress::default())
    }

    /// Like [`Frost::save`], with options, progress and a way to cancel.
    pub fn save_with(&self, path: impl AsRef<Path>, options: &ExportOptions, progress: &Progress) -> Result<()> {
        let path = path.as_ref();
        self.mesh().inputs().check_output(path)?;
        files::check_extension(path, EXTENSIONS)?;
        progress.begin("Writing")?;
        match files::extension(path).as_str() {
            "ply" => files::write(path, |out| ply::write(self, out, progress)),
            "obj" => files::write(path, |out| obj::write(self, out, progress)),
            "usda" => files::write(path, |out| usd::write(self, options, out, progress)),
            "glb" => files::write(path, |out| ribbons::write(self, out, progress)),
            _ => files::write(path, |out| svg::write(self, options, out, progress)),
        }
    }
}

/// Reports now and then that `done` of `total` items are written, and passes on a cancellation.
#[inline]
fn pace(progress: &Progress, done: usize, total: usize) -> io::Result<()> {
    if done.is_multiple_of(1 << 14) {
        progress.report(done as f32 / total as f32).map_err(io::Error::other)
    } else {
        Ok(())
    }
}

/// Whether single precision would move a point by more than a thousandth of a step.
fn needs_double(frost: &Frost) -> bool {
    let bounds = frost.mesh().info().bounds;
    bounds.min.abs().max(bounds.max.abs()).max_element() * f64::from(f32::EPSILON) / 2.0 > frost.step() / 1000.0
}
