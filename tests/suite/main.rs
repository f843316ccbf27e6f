//! Tests through the public API, the command line and the real window. One program, so that it links once.

#[cfg(feature = "app")]
mod animation;
#[cfg(feature = "app")]
mod baking;
#[cfg(feature = "app")]
mod brought;
mod bvh;
#[cfg(feature = "app")]
mod cli;
#[cfg(feature = "app")]
mod defaults;
#[cfg(feature = "app")]
mod directing;
#[cfg(feature = "app")]
mod examples;
#[cfg(feature = "app")]
mod exported;
mod fbx;
mod formats;
mod gltf_cases;
mod gltf_file;
mod growth;
mod imports;
mod judge;
#[cfg(feature = "app")]
mod lamps;
mod layers;
mod levels;
mod library;
#[cfg(feature = "app")]
mod light;
#[cfg(feature = "app")]
mod limits;
#[cfg(all(feature = "app", target_os = "linux"))]
mod machines;
#[cfg(all(feature = "app", target_os = "linux"))]
mod manual;
#[cfg(feature = "app")]
mod masks;
#[cfg(feature = "app")]
mod materials;
mod navigation;
#[cfg(feature = "app")]
mod outputs;
mod polygons;
mod properties;
#[cfg(feature = "app")]
mod queries;
#[cfg(feature = "app")]
mod released;
mod rooms;
#[cfg(feature = "app")]
mod safety;
#[cfg(all(feature = "app", target_os = "linux"))]
mod same_bytes;
#[cfg(feature = "app")]
mod scenes;
#[cfg(feature = "app")]
mod set;
mod shapes;
#[cfg(feature = "app")]
mod shots;
#[cfg(feature = "app")]
mod side_files;
mod solids;
mod sweeps;
#[cfg(feature = "app")]
mod through;
#[cfg(feature = "app")]
mod traced;
mod traps;
#[cfg(feature = "app")]
mod usd;
mod weather;
#[cfg(feature = "app")]
mod weather_out;
#[cfg(all(feature = "app", target_os = "linux"))]
mod window;
#[cfg(all(feature = "app", target_os = "linux"))]
mod xvfb;
