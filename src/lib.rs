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
//! The default feature, `app`, adds the renderer, the window and the command line. Turn it off for the core alone.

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
#[cfg(feature = "app")]
mod film;
mod frost;
pub mod geometry;
mod lab;
mod mesh;
#[cfg(feature = "app")]
mod render;
mod scene;
pub mod spatial;

pub use bake::Maps;
pub use base::error::{Error, Result};
pub use base::progress::Progress;
#[cfg(feature = "app")]
pub use cli::run_program;
pub use export::ExportOptions;
pub use frost::{Advance, Frost, Point, Preset, Settings, Sides, Start};
/// The vector types of the API.
pub use glam;
pub use lab::{navmesh, placement};
pub use mesh::{Mesh, MeshInfo, Model, SurfaceHit};
