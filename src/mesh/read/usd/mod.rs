//! USD as text, binary or a package, in metres with Y up. `openusd` composes the stage, and this takes the meshes and cameras
//! that it has at its first moment.

mod assets;
mod materials;
mod shape;
mod values;
mod walk;

use super::unshown::{self, Unshown};
use super::{LARGEST_FILE, encoding};
use crate::base::files;
use crate::base::system::GUARDED_THREAD;
use crate::base::text::{counted, excerpt};
use crate::mesh::Soup;
use crate::{Error, Progress, Result};
use assets::Assets;
use glam::{DMat4, DVec4};
use materials::Materials;
use openusd::usd::Stage;
use shape::Shape;
use std::collections::hash_map::{Entry, HashMap};
use std::path::Path;
use values::Values;
use walk::{Placed, Tree};

/// What a stage that does not say has.
const CENTIMETRE: f64 = 0.01;
const Z_UP_TO_Y_UP: DMat4 = DMat4::from_cols(DVec4::X, DVec4::NEG_Z, DVec4::Y, DVec4::W);
/// In bytes. Parsing and composing recurse as deep as the file goes.
const STACK: usize = 512 << 20;
/// Of text: how many brackets may be open at once.
const DEEPEST: usize = 2048;
const MOST_FAULTS: usize = 5;

pub(super) fn is_usd(bytes: &[u8], extension: &str) -> bool {
    let is_text = encoding::narrowed(&bytes[..bytes.len().min(64)]).trim_ascii_start().starts_with(b"#usda");
    is_text || bytes.starts_with(b"PXR-USDC") || (extension == "usdz" && bytes.starts_with(b"PK"))
}

pub(super) fn read(bytes: &[u8], path: &Path, unshown: Unshown, progress: &Progress) -> Result<Soup> {
    check_package(bytes)?;
    assets::text_of(bytes).map_err(|cause| Error::invalid(cause.to_string()))?;
    let outcome = std::thread::scope(|scope| {
        let job = || read_stage(bytes, path, unshown, progress);
        std::thread::Builder::new()
            .name(GUARDED_THREAD.into())
            .stack_size(STACK)
            .spawn_scoped(scope, job)
            .ok()?
            .join()
            .ok()
    });
    outcome.unwrap_or_else(|| Err(damaged("it could not be composed")))
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::invalid(format!("the USD is damaged or cut off ({cause:#}); copy or export it again"))
}

/// A stage does not say where a text went wrong, and its parser does.
fn at_its_line(bytes: &[u8], cause: impl std::fmt::Display) -> Error {
    let line = assets::text_of(bytes).ok().flatten().and_then(|text| {
        let mut parser = openusd::usda::parser::Parser::new(&text);
        parser.parse().err().and_then(|_| parser.last_error_highlight())
    });
    match line {
        Some(place) => Error::at_line(place.line, damaged(cause).to_string()),
        None => damaged(cause),
    }
}

fn check_package(bytes: &[u8]) -> Result<()> {
    if bytes.starts_with(b"PK") {
        let package = zip::ZipArchive::new(std::io::Cursor::new(bytes)).map_err(damaged)?;
        if package.decompressed_size().is_some_and(|size| size > LARGEST_FILE.into()) {
            return Err(Error::invalid(format!("it unpacks to over the limit of {} GiB", LARGEST_FILE >> 30)));
        }
    }
    Ok(())
}

fn to_metres(stage: &Stage) -> DMat4 {
    let said = |key: &str| stage.stage_metadata(key).ok().flatten();
    let unit = said("metersPerUnit").and_then(|unit| values::numbers(unit).first().copied());
    let is_z_up = said("upAxis").and_then(values::text).is_some_and(|axis| axis == "Z");
    let scale = DMat4::from_scale([unit.filter(|unit| unit.is_normal()).unwrap_or(CENTIMETRE); 3].into());
    if is_z_up { Z_UP_TO_Y_UP * scale } else { scale }
}

fn read_stage(bytes: &[u8], path: &Path, unshown: Unshown, progress: &Progress) -> Result<Soup> {
    let name = path.to_str().ok_or_else(|| Error::invalid("a USD file's path must be in UTF-8; rename it"))?;
    let assets = Assets::default();
    let stage = Stage::builder().resolver(assets.clone()).open(name).map_err(|cause| at_its_line(bytes, cause))?;
    let values = Values::at(stage.start_time_code());
    let mut tree = Tree::of(&stage, to_metres(&stage), values, progress)?;
    let mut soup = Soup { is_unindexed: true, warnings: tree.warnings(), ..Soup::default() };
    for fault in stage.composition_errors().iter().take(MOST_FAULTS) {
        soup.warnings.push(format!("a part of it is left out: {fault}"));
    }
    let nodes: Vec<_> = tree
        .nodes
        .iter()
        .map(|(name, parent, is_hidden)| unshown::Node { name, parent: *parent, is_hidden: *is_hidden })
        .collect();
    let is_unshown = unshown::among(&nodes);
    unshown.sift(&mut tree.meshes, |mesh| is_unshown[mesh.node].then(|| mesh.name.clone()), &mut soup.warnings);
    if tree.meshes.is_empty() {
        let cause =
            soup.warnings.first().map_or_else(|| "export it again with the model selected".into(), String::clone);
        return Err(Error::invalid(format!("no faces: it holds no mesh; {cause}")));
    }
    let mut materials = Materials::new(&stage, values, files::folder_of(path), &assets);
    add_meshes(&tree.meshes, values, &mut materials, &mut soup, progress)?;
    materials.hand_over(&mut soup);
    soup.inputs.extend(&assets.inputs());
    soup.host.cameras = tree.cameras;
    Ok(soup)
}

/// Too many triangles are refused before any copy is made.
fn add_meshes(
    meshes: &[Placed],
    values: Values,
    materials: &mut Materials,
    soup: &mut Soup,
    progress: &Progress,
) -> Result<()> {
    let mut shapes: HashMap<&str, Shape> = HashMap::new();
    let mut triangles = 0;
    for mesh in meshes {
        progress.check()?;
        let path = mesh.prim.path().as_str();
        let shape = match shapes.entry(path) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let read = Shape::read(mesh, values, materials);
                new.insert(read.map_err(|cause| {
                    Error::invalid(format!("the mesh `{}`: {cause}; export it again", excerpt(path.as_bytes())))
                })?)
            }
        };
        triangles += shape.weight();
        Soup::check_count(triangles)?;
    }
    let mut objects: HashMap<&str, u32> = HashMap::new();
    for (index, mesh) in meshes.iter().enumerate() {
        progress.report(index as f32 / meshes.len() as f32)?;
        let object = *objects.entry(&mesh.name).or_insert_with(|| {
            soup.host.objects.push(mesh.name.clone());
            soup.host.objects.len() as u32 - 1
        });
        shapes[mesh.prim.path().as_str()].add(mesh.placement, object, soup)?;
    }
    let moving = shapes.values().filter(|shape| shape.is_deformed).count();
    if moving > 0 {
        soup.warnings.push(format!(
            "read {} with animation or a skin as it stands; for clips, export it as GLB or FBX",
            counted(moving, "object")
        ));
    }
    Ok(())
}
