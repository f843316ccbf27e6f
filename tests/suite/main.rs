//! Tests through the public API, the command line and the real window. One program, so that it links once.

mod bvh;
#[cfg(feature = "app")]
mod cli;
mod formats;
mod growth;
mod judge;
mod navigation;
#[cfg(feature = "app")]
mod outputs;
mod properties;
mod public_api;
#[cfg(feature = "app")]
mod queries;
#[cfg(feature = "app")]
mod released;
mod rooms;
mod shapes;
mod traps;
#[cfg(all(feature = "app", target_os = "linux"))]
mod window;
#[cfg(all(feature = "app", target_os = "linux"))]
mod xvfb;
