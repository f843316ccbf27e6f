//! Tests through the public API, the command line and the real window. One program, so that it links once.

mod bvh;
#[cfg(feature = "app")]
mod cli;
mod growth;
mod judge;
mod shapes;
#[cfg(all(feature = "app", target_os = "linux"))]
mod window;
#[cfg(all(feature = "app", target_os = "linux"))]
mod xvfb;
