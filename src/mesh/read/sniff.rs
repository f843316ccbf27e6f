//! Recognises files that are often mistaken for a mesh.

use super::encoding::narrowed;
use crate::base::text::words;
use crate::{Error, Result};

pub(super) const SPLATS: &str = "it holds Gaussian splats, which are points and have no surface; make a mesh from the scan, and export it as PLY or GLB";
const BLEND: &str = "this is a Blender project; export it as GLB or FBX";
const THREE_MF: &str = "this is a 3MF file, which is not read, and nor is what is inside it; export it as STL or OBJ";

const SIGNATURES: &[(&[u8], &str)] = &[
    (b"version https://git-lfs", "this is a Git LFS pointer, not the mesh itself; run `git lfs pull` to fetch it"),
    (b"PK\x03\x04", "this is a ZIP archive; unpack it and open the mesh inside"),
    (b"\x1f\x8b\x08", "this is a gzip archive; unpack it and open the mesh inside"),
    (b"Rar!\x1a", "this is a RAR archive; unpack it and open the mesh inside"),
    (b"7z\xbc\xaf", "this is a 7-Zip archive; unpack it and open the mesh inside"),
    (b"BLENDER", BLEND),
    (b"Ogawa\xff", "this is an Alembic cache; export it as GLB or FBX"),
    (b"ISO-10303-21", "this is a STEP file, which has no triangles; export it as STL or OBJ"),
    (b"\x89PNG", "this is a PNG picture, not a mesh"),
    (b"\xff\xd8\xff", "this is a JPEG picture, not a mesh"),
];

/// What a file is, if it only looks like an archive: unpacking one of these does not help.
fn packaged(bytes: &[u8], extension: &str) -> Option<&'static str> {
    /// A ZIP file lists its names at its end.
    const LISTING: usize = 1 << 16;
    let listing = &bytes[bytes.len().saturating_sub(LISTING)..];
    let lists =
        |name: &str| bytes.starts_with(b"PK\x03\x04") && memchr::memmem::find(listing, name.as_bytes()).is_some();

    match extension {
        "splat" | "ksplat" | "spz" | "sog" => Some(SPLATS),
        "blend" => Some(BLEND),

        "3mf" => Some(THREE_MF),
        _ if lists(".model") && lists("_rels") => Some(THREE_MF),

        _ => None,
    }
}

pub(super) fn refuse(bytes: &[u8], extension: &str) -> Result<()> {
    if let Some(cause) = packaged(bytes, extension) {
        return Err(Error::invalid(cause));
    }
    let head = narrowed(&bytes[..bytes.len().min(2048)]);
    let head = head.trim_ascii_start();
    if let Some((_, cause)) = SIGNATURES.iter().find(|(signature, _)| head.starts_with(signature)) {
        return Err(Error::invalid(*cause));
    }
    let lower = head.to_ascii_lowercase();
    let markup = |tag: &&str| memchr::memmem::find(&lower, tag.as_bytes()).is_some();
    if head.starts_with(b"<") && ["<!doctype html", "<html", "<head", "<body", "<script", "<meta"].iter().any(markup) {
        return Err(Error::invalid("this is a web page (HTML), not a mesh; download the raw file instead"));
    }
    let first: Vec<&[u8]> = words(head).take(3).collect();
    if matches!(first[..], [b"I" | b"A", version, ..] if version.iter().all(u8::is_ascii_digit)) {
        return Err(Error::invalid("this is an X-Plane object, not a Wavefront OBJ; convert it to a Wavefront OBJ"));
    }
    if bytes.iter().all(|byte| *byte == 0 || byte.is_ascii_whitespace()) || (head.is_empty() && bytes.len() < 2048) {
        return Err(Error::invalid("the file is empty; export or download it again"));
    }
    Ok(())
}

/// Whether the start of a supposed text has more control bytes than a stray one in a comment explains.
pub(super) fn is_binary(text: &[u8]) -> bool {
    let head = &text[..text.len().min(2048)];
    head.iter().filter(|&&byte| byte < 9 || (14..27).contains(&byte)).count() * 40 > head.len()
}
