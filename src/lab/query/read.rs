//! From a line of JSON to a query.

use super::records::{LONGEST_QUERY, longest_list};
use super::written::{chosen, queries};
use super::{Blocking, Containment, Expected, Length, Nearest, Paths, Query, Records, ShapeMethod};
use crate::base::choice::choice;
use crate::base::text::{Lines, decode, excerpt, without_utf16};
use crate::geometry::planar::Convex;
use crate::geometry::{DAabb, DRay, Faces, Obb, RayMethod, Solid};
use crate::lab::json::{DistinctKeys, List, Valid, items, parse, within};
use crate::{Error, Result};
use glam::{DVec2, DVec3};
use serde_json::Value;
use std::path::Path;

/// In bytes.
pub(crate) const LARGEST_FILE: u64 = 1 << 30;
const MOST_RAYS: usize = 2_000_000;
const LONGEST_RAY: f64 = 1e15;

choice! {
    enum Kind {
        Obb = "obb",
        Shapes = "shapes2d",
        Solids = "shapes3d",
        Segments = "segments",
        Enclosure = "enclosure",
        RayTriangle = "ray_triangle",
        RayBox = "ray_box",
        RayMesh = "ray_mesh",
        Sweep = "sweep",
        Paths = "paths",
        Nearest = "nearest_walkable",
        Blocks = "blocks",
        Container = "container",
    }
}

/// What is read first, since the kind decides the other keys.
#[derive(serde::Deserialize)]
#[serde(expecting = "an object")]
struct Head {
    kind: String,
    id: Option<Value>,
    expect: Option<Value>,
    tolerance: Option<Value>,
}

/// A `Value` would keep the last of two answers under one key.
#[derive(serde::Deserialize)]
struct OneAnswerEach {
    #[serde(rename = "expect")]
    _expect: DistinctKeys,
}

queries! {
    struct Boxes { a: Valid<Obb>, b: Valid<Obb> }
    struct Shapes { a: Valid<Convex>, b: Valid<Convex>, method: Option<String> }
    struct Solids { a: Valid<Solid>, b: Valid<Solid>, motion: Option<Valid<DVec3>> }
    struct Segments { a: Valid<[DVec2; 2]>, b: Valid<[DVec2; 2]> }
    struct Enclosure { stroke: List<DVec2>, points: Option<List<DVec2>> }
    struct RayBox { origin: Valid<DVec3>, direction: Valid<DVec3>, min: Valid<DVec3>, max: Valid<DVec3>, length: Option<f64> }
    struct RayMesh { mesh: String, rays: List<DRay, MOST_RAYS>, length: Option<f64> }
    struct Sweep { mesh: String, shape: Valid<Solid>, motion: Valid<DVec3> }
    struct RayTriangle {
        origin: Valid<DVec3>,
        direction: Valid<DVec3>,
        triangle: Valid<[DVec3; 3]>,
        cull: Option<bool>,
        length: Option<f64>,
        method: Option<String>,
    }
}

/// One query of a file.
pub(crate) struct Case {
    /// Where it starts, or where its fault is.
    pub line: usize,
    /// Whatever the user keeps under `id`.
    pub id: Option<Value>,
    pub query: Result<Query>,
    /// A fault here matters only to a check.
    pub expected: Result<Option<Expected>>,
}

impl Case {
    /// Paths are taken from `folder`.
    pub fn read(line: usize, text: &[u8], folder: &Path) -> Self {
        match read(text, folder) {
            Ok((query, head)) => {
                Self { line, id: head.id, query: Ok(query), expected: Expected::new(head.expect, head.tolerance) }
            }
            Err(Error::Malformed { cause, line: Some(within), .. }) => {
                Self { line: line + within - 1, id: None, query: Err(Error::Invalid(cause)), expected: Ok(None) }
            }
            Err(error) => Self { line, id: None, query: Err(error), expected: Ok(None) },
        }
    }
}

pub(crate) fn load(path: &Path) -> Result<Vec<Case>> {
    Ok(cases(&crate::base::files::read(path, LARGEST_FILE)?, path.parent().unwrap_or(path)))
}

/// Whether a file for a demo holds queries, and not a room. Either may be `.json`.
pub(crate) fn is_queries(path: &Path) -> bool {
    let has = |text: &[u8], key: &str| memchr::memmem::find(text, key.as_bytes()).is_some();
    crate::base::files::extension(path) != "json"
        || crate::base::files::read(path, LARGEST_FILE)
            .is_ok_and(|bytes| has(&without_utf16(&bytes), "\"kind\"") && !has(&without_utf16(&bytes), "\"objects\""))
}

/// Every query of a file.
pub(crate) fn cases(bytes: &[u8], folder: &Path) -> Vec<Case> {
    let mut cases = Vec::new();
    let mut add = |line, text: &[u8]| cases.push(Case::read(line, text, folder));
    let mut records = Records::default();
    for (line, text) in Lines::new(&without_utf16(bytes)) {
        records.take(line, text, &mut add);
    }
    records.finish(&mut add);
    cases
}

fn read(text: &[u8], folder: &Path) -> Result<(Query, Head)> {
    if text.len() > LONGEST_QUERY {
        return Err(Error::invalid(format!(
            "the line is over the limit of {} MiB; split it into several queries",
            LONGEST_QUERY >> 20
        )));
    }
    let longest = longest_list(text);
    if longest > MOST_RAYS {
        return Err(Error::invalid(format!(
            "a list of {longest} items is over the limit of {MOST_RAYS}; split it into several queries"
        )));
    }
    let text = decode(text.trim_ascii_end())?;
    let head: Head = parse(&text)?;
    if head.expect.as_ref().is_some_and(Value::is_object) {
        parse::<OneAnswerEach>(&text)?;
    }
    Ok((query(excerpt(head.kind.as_bytes()).parse()?, &text, folder)?, head))
}

fn checked(length: Option<f64>) -> Result<Length> {
    length.map(|length| within("length", length, [0.0, LONGEST_RAY])).transpose().map(Length)
}

fn query(kind: Kind, text: &str, folder: &Path) -> Result<Query> {
    Ok(match kind {
        Kind::Obb => parse(text).map(|Boxes { a, b, .. }| Query::Obb([a.0, b.0]))?,
        Kind::Shapes => {
            let Shapes { a, b, method, .. } = parse(text)?;
            Query::Shapes([a.0, b.0], chosen("method", method, ShapeMethod::NAMES, ShapeMethod::ALL)?)
        }
        Kind::Solids => {
            let Solids { a, b, motion, .. } = parse(text)?;
            Query::Solids([a.0, b.0], motion.map(|motion| motion.0))
        }
        Kind::Segments => parse(text).map(|Segments { a, b, .. }| Query::Segments([a.0, b.0]))?,
        Kind::Enclosure => {
            let Enclosure { stroke, points, .. } = parse(text)?;
            Query::Enclosure { stroke: stroke.0, points: items(points) }
        }
        Kind::RayTriangle => {
            let RayTriangle { origin, direction, triangle, cull, method, length, .. } = parse(text)?;
            Query::RayTriangle {
                ray: DRay::new(origin.0, direction.0)?,
                triangle: triangle.0,
                method: chosen("method", method, RayMethod::NAMES, RayMethod::ALL)?.unwrap_or_default(),
                faces: if cull == Some(true) { Faces::Front } else { Faces::Both },
                length: checked(length)?,
            }
        }
        Kind::RayBox => {
            let RayBox { origin, direction, min, max, length, .. } = parse(text)?;
            Query::RayBox(DRay::new(origin.0, direction.0)?, DAabb { min: min.0, max: max.0 }, checked(length)?)
        }
        Kind::RayMesh => {
            let RayMesh { mesh, rays, length, .. } = parse(text)?;
            Query::RayMesh { mesh: folder.join(mesh), rays: rays.0, length: checked(length)? }
        }
        Kind::Sweep => {
            let Sweep { mesh, shape, motion, .. } = parse(text)?;
            Query::Sweep { mesh: folder.join(mesh), solid: shape.0, motion: motion.0 }
        }
        Kind::Paths => Query::Paths(Paths::read(text, folder)?),
        Kind::Nearest => Query::Nearest(Nearest::read(text, folder)?),
        Kind::Blocks => Query::Blocks(Blocking::read(text)?),
        Kind::Container => Query::Container(Containment::read(text, folder)?),
    })
}
