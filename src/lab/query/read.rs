//! From a line of JSON to a query.

use super::records::LONGEST_QUERY;
use super::{Blocking, Containment, Expected, Nearest, Paths, Query, Records, ShapeMethod, container, paths};
use crate::base::json::{self, Field};
use crate::base::text::{Lines, decode};
use crate::geometry::planar::Convex;
use crate::geometry::{DAabb, DRay, Faces, Obb, RayMethod, Solid};
use crate::{Error, Result};
use glam::{DQuat, DVec3};
use std::path::Path;

/// In bytes.
pub(crate) const LARGEST_FILE: u64 = 1 << 30;

const MOST_CORNERS: usize = 2000;
const MOST_RAYS: usize = 2_000_000;
pub(super) const MOST_POINTS: usize = 100_000;

type Reader = fn(&Field, &Path) -> Result<Query>;

/// Each kind, its keys and its reader.
const KINDS: &[(&str, &str, Reader)] = &[
    ("obb", "a b", |query, _| Ok(Query::Obb(both(query, obb)?))),
    ("shapes2d", "a b method", |query, _| {
        Ok(Query::Shapes(
            both(query, shape)?,
            query.optional("method", |name| name.one_of(ShapeMethod::NAMES, ShapeMethod::ALL))?,
        ))
    }),
    ("shapes3d", "a b motion", |query, _| {
        Ok(Query::Solids(both(query, solid)?, query.optional("motion", Field::point3)?))
    }),
    ("segments", "a b", |query, _| Ok(Query::Segments(both(query, |ends| ends.fixed("points", Field::point2))?))),
    ("enclosure", "stroke points", |query, _| {
        let points = query.optional("points", |points| points.list(MOST_POINTS, Field::point2))?.unwrap_or_default();
        Ok(Query::Enclosure { stroke: query.get("stroke")?.ring()?, points })
    }),
    ("ray_triangle", "origin direction triangle cull method", |query, _| {
        Ok(Query::RayTriangle {
            ray: ray(query)?,
            triangle: query.get("triangle")?.fixed("corners", Field::point3)?,
            method: query.optional("method", |name| name.one_of(RayMethod::NAMES, RayMethod::ALL))?.unwrap_or_default(),
            faces: if query.optional("cull", Field::flag)? == Some(true) { Faces::Front } else { Faces::Both },
        })
    }),
    ("ray_box", "origin direction min max", |query, _| {
        Ok(Query::RayBox(ray(query)?, DAabb { min: query.get("min")?.point3()?, max: query.get("max")?.point3()? }))
    }),
    ("paths", paths::PATHS_KEYS, Paths::read),
    ("nearest_walkable", paths::NEAREST_KEYS, Nearest::read),
    ("blocks", paths::BLOCKS_KEYS, Blocking::read),
    ("container", container::KEYS, Containment::read),
    ("ray_mesh", "mesh rays", |query, folder| {
        let ray = |row: &Field| {
            row.numbers::<6>().and_then(|n| row.blame(DRay::new(DVec3::from_slice(&n), DVec3::from_slice(&n[3..]))))
        };
        Ok(Query::RayMesh {
            mesh: folder.join(query.get("mesh")?.text()?),
            rays: query.get("rays")?.list(MOST_RAYS, ray)?,
        })
    }),
];

/// One query of a file.
pub(crate) struct Case {
    /// Where it starts, or where its JSON is broken.
    pub line: usize,
    pub query: Result<Query>,
    /// A fault here matters only to a check.
    pub expected: Result<Option<Expected>>,
    pub warnings: Vec<String>,
}

impl Case {
    /// Paths are taken from `folder`.
    pub fn read(line: usize, text: &[u8], folder: &Path) -> Self {
        let unread = |line, error| Self { line, query: Err(error), expected: Ok(None), warnings: Vec::new() };
        let value = match parse(text) {
            Ok(value) => value,
            Err(Error::Malformed { cause, line: within, .. }) => {
                return unread(line + within.unwrap_or(1) - 1, Error::Invalid(cause));
            }
            Err(error) => return unread(line, error),
        };
        let root = Field::root(&value);
        let names: Vec<&str> = KINDS.iter().map(|kind| kind.0).collect();
        match root.get("kind").and_then(|kind| kind.one_of(&names, KINDS)) {
            Ok((_, keys, reader)) => Self {
                line,
                query: reader(&root, folder),
                expected: Expected::read(&root),
                warnings: root.strangers(&format!("id kind expect tolerance {keys}")),
            },
            Err(error) => unread(line, error),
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
            .is_ok_and(|bytes| has(&decode(&bytes), "\"kind\"") && !has(&decode(&bytes), "\"objects\""))
}

/// Every query of a file.
pub(crate) fn cases(bytes: &[u8], folder: &Path) -> Vec<Case> {
    let mut cases = Vec::new();
    let mut add = |line, text: &[u8]| cases.push(Case::read(line, text, folder));
    let mut records = Records::default();
    for (line, text) in Lines::new(&decode(bytes)) {
        records.take(line, text, &mut add);
    }
    records.finish(&mut add);
    cases
}

fn parse(text: &[u8]) -> Result<serde_json::Value> {
    if text.len() > LONGEST_QUERY {
        return Err(Error::invalid(format!(
            "the line is over the limit of {} MiB; split it into several queries",
            LONGEST_QUERY >> 20
        )));
    }
    let longest = json::longest_list(text);
    if longest > MOST_RAYS {
        return Err(Error::invalid(format!(
            "a list of {longest} items is over the limit of {MOST_RAYS}; split it into several queries"
        )));
    }
    json::parse(text.trim_ascii_end())
}

fn both<T>(query: &Field, read: impl Fn(&Field) -> Result<T>) -> Result<[T; 2]> {
    Ok([read(&query.get("a")?)?, read(&query.get("b")?)?])
}

pub(super) fn obb(field: &Field) -> Result<Obb> {
    if let Some(stranger) = field.strangers("center half rotation").first() {
        // A misspelt rotation would otherwise pass for none.
        field.get("rotation").map_err(|missing| Error::invalid(format!("{missing} ({stranger})")))?;
    }
    let rotation = field.optional("rotation", Field::numbers)?.map_or(DQuat::IDENTITY, DQuat::from_array);
    field.blame(Obb::new(field.get("center")?.point3()?, field.get("half")?.point3()?, rotation))
}

fn solid(field: &Field) -> Result<Solid> {
    let radius = |shape: &Field| shape.get("radius")?.number();
    match ["sphere", "capsule", "box", "hull"].map(|key| field.find(key)) {
        [Some(sphere), None, None, None] => {
            field.blame(Solid::sphere(sphere.get("center")?.point3()?, radius(&sphere)?))
        }
        [None, Some(capsule), None, None] => {
            field.blame(Solid::capsule(capsule.get("ends")?.fixed("points", Field::point3)?, radius(&capsule)?))
        }
        [None, None, Some(shape), None] => obb(&shape).map(Solid::from),
        [None, None, None, Some(hull)] => field.blame(Solid::hull(&hull.list(MOST_CORNERS, Field::point3)?)),
        _ => Err(field.fault("expected one of `sphere`, `capsule`, `box` and `hull`")),
    }
}

pub(super) fn shape(field: &Field) -> Result<Convex> {
    match (field.find("polygon"), field.find("circle")) {
        (Some(polygon), None) => field.blame(Convex::polygon(&polygon.list(MOST_CORNERS, Field::point2)?)),
        (None, Some(circle)) => {
            field.blame(Convex::circle(circle.get("center")?.point2()?, circle.get("radius")?.number()?))
        }
        _ => Err(field.fault("expected either a `polygon` or a `circle`")),
    }
}

fn ray(query: &Field) -> Result<DRay> {
    DRay::new(query.get("origin")?.point3()?, query.get("direction")?.point3()?)
}
