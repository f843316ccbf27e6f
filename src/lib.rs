//! Grows frost over triangle meshes.
//!
//! ```
//! use frostwork::{Frost, Mesh, Model, Preset, Settings};
//!
//! let mesh = Mesh::embedded(Model::Vase); // or Mesh::load("teapot.obj")?
//! let mut settings = Settings::preset(Preset::Feather);
//! settings.segments = 20_000;
//! let frost = Frost::grow(&mesh, &settings)?;
//! # let folder = tempfile::tempdir().unwrap();
//! # std::env::set_current_dir(&folder).unwrap();
//! frost.save("frost.ply")?;
//! # Ok::<(), frostwork::Error>(())
//! ```
//!
//! - [`Project`] opens and saves `.frost` files, and writes what the commands do. [`Stroke`] and [`Mask`] direct the frost.
//! - [`Frost`] gives its points, curves, deposits and anchors, and writes them anywhere.
//! - [`geometry`], [`spatial`], [`navmesh`] and [`placement`] are the algorithms that the demos show.
//!
//! The default feature, `app`, is the window and the command line. Without it the crate is the CPU core, and the feature `render`
//! adds `Renderer`, which draws pictures and clips with no window.

#![warn(missing_docs)]
#![forbid(unsafe_code)]
// Much of the core's crate-private surface is there for the app.
#![cfg_attr(not(feature = "app"), allow(dead_code, unused_imports))]

#[cfg(feature = "app")]
mod app;
mod bake;
mod base;
#[cfg(feature = "app")]
mod cli;
mod export;
#[cfg(feature = "render")]
mod film;
mod frost;
pub mod geometry;
mod lab;
mod library;
mod mesh;
mod pipeline;
#[cfg(feature = "render")]
mod render;
mod scene;
pub mod spatial;

pub use bake::{Map, Maps};
pub use base::error::{Error, Result};
pub use base::progress::Progress;
#[cfg(feature = "app")]
pub use cli::run_program;
pub use export::{ExportOptions, Format};
pub use frost::mask::Controls;
pub use frost::{Advance, Anchor, Deposit, Form, Frost, Needle, Point, Preset, Settings, Sides, Start};
/// The vector types of the API.
pub use glam;
pub use lab::{navmesh, placement};
#[cfg(feature = "render")]
pub use library::Renderer;
pub use library::{Mask, Project, Stroke};
pub use mesh::{Impact, Mesh, MeshInfo, Model, SurfaceHit};
