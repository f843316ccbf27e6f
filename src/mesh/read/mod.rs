//! Picks the reader for a file: by what it starts with where that is sure, and otherwise by its extension.
//!
//! STL and PLY have readers of their own here, because the limits, the line numbers and the odd numbers and line ends
//! that OBJ needs apply to them too, and the crates for those formats give no way in for any of that.

mod encoding;
mod fbx;
mod gltf;
mod number;
mod obj;
mod ply;
mod sniff;
mod stl;
mod unshown;
mod usd;

use super::host::{Material, PackedNormal, pack_normal};
use super::{Colour, Soup};
use crate::base::files;
use crate::base::text;
use crate::{Error, Progress, Result};
use glam::{DMat3, DMat4, DVec3};
use std::path::Path;
pub(crate) use unshown::Unshown;

/// The extensions of the formats that are read.
pub(crate) const EXTENSIONS: &[&str] = &["obj", "stl", "ply", "gltf", "glb", "fbx", "usd", "usda", "usdc", "usdz"];
/// The largest mesh file, in bytes.
const LARGEST_FILE: u64 = 8 << 30;
const CUT_OFF: &str = "the file looks cut off, so copy or export it again";

pub(super) fn file(path: &Path, unshown: Unshown, progress: &Progress) -> Result<Soup> {
    progress.begin("Reading")?;
    let mut inputs = files::Inputs::default();
    let mut soup = bytes(&inputs.read(path, LARGEST_FILE)?, path, unshown, progress)?;
    soup.host.materials.iter_mut().for_each(Material::settle_maps);
    soup.inputs.extend(&inputs);
    Ok(soup)
}

pub(super) fn bytes(bytes: &[u8], path: &Path, unshown: Unshown, progress: &Progress) -> Result<Soup> {
    let (folder, extension) = (files::folder_of(path), files::extension(path));
    // The header of a binary STL may hold any text at all.
    if stl::is_whole_binary(bytes) {
        return stl::binary(bytes, progress);
    }
    if usd::is_usd(bytes, &extension) {
        return usd::read(bytes, path, unshown, progress).map(in_metres);
    }
    sniff::refuse(bytes, &extension)?;
    let head = encoding::narrowed(&bytes[..bytes.len().min(512)]).to_ascii_lowercase();
    match (text::words(&head).next().unwrap_or_default(), extension.as_str()) {
        _ if fbx::is_fbx(&head) => fbx::read(bytes, folder, unshown, progress).map(in_metres),
        ([b'g', b'l', b't', b'f', ..], _) | (_, "gltf" | "glb") => {
            gltf::read(bytes, folder, unshown, progress).map(in_metres)
        }
        (b"ply", _) | (_, "ply") => ply::read(bytes, folder, progress),
        (b"solid", _) | (_, "stl") => stl::read(bytes, progress),
        (_, "fbx") => fbx::read(bytes, folder, unshown, progress).map(in_metres),
        (_, "obj") => obj::read(bytes, path, unshown, progress),
        _ => obj::read(bytes, path, unshown, progress).map_err(|cause| match cause {
            Error::Cancelled => cause,
            _ => Error::invalid(
                "not a mesh format that Frostwork reads; export it as OBJ, STL, PLY, glTF, GLB, FBX or USD",
            ),
        }),
    }
}

pub(super) fn in_metres(mut soup: Soup) -> Soup {
    soup.host.is_in_metres = true;
    soup
}

/// A colour from sRGB channels of 0 to 1.
fn colour(channels: [f64; 3]) -> Colour {
    let [red, green, blue] = channels.map(|channel| (channel * 255.0).round() as u8);
    if channels.iter().all(|channel| channel.is_finite()) { [red, green, blue, 255] } else { [0; 4] }
}

/// A normal of a shape that this matrix places.
fn placed_normal(placement: DMat4, normal: DVec3) -> PackedNormal {
    pack_normal((DMat3::from_mat4(placement).inverse().transpose() * normal).normalize_or_zero().as_vec3())
}

/// The same with an alpha of 0 to 1 last, for masks.
fn with_alpha([red, green, blue, _]: Colour, alpha: f64) -> Colour {
    [red, green, blue, (alpha * 255.0).round() as u8]
}
