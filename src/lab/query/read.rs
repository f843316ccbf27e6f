//! From a line of JSON to a query.

use super::{Query, ShapeMethod};
use crate::base::json::{self, Field};
use crate::base::text::{Lines, decode};
use crate::geometry::planar::Convex;
use crate::geometry::{DAabb, DRay, Faces, Obb, RayMethod};
use crate::{Error, Result};
use glam::{DQuat, DVec3};
use std::path::Path;

/// In bytes.
pub(crate) const LARGEST_FILE: u64 = 1 << 30;
const LONGEST_LINE: usize = 256 << 20;
const MOST_CORNERS: usize = 2000;
const MOST_RAYS: usize = 2_000_000;
const MOST_POINTS: usize = 100_000;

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
    ("paths", super::paths::KEYS, super::paths::read),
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

/// One line of a query file.
pub(crate) struct Case {
    pub line: usize,
    pub query: Result<Query>,
    pub warnings: Vec<String>,
}

impl Case {
    /// `None` for a blank line. Paths are taken from `folder`.
    pub fn read(line: usize, text: &[u8], folder: &Path) -> Option<Self> {
        let mut warnings = Vec::new();
        let query = (!text.trim_ascii().is_empty()).then(|| read(text, folder, &mut warnings))?;
        Some(Self { line, query, warnings })
    }
}

pub(crate) fn load(path: &Path) -> Result<Vec<Case>> {
    Ok(cases(&crate::base::files::read(path, LARGEST_FILE)?, path.parent().unwrap_or(path)))
}

/// Every line of a file that is not blank.
pub(crate) fn cases(bytes: &[u8], folder: &Path) -> Vec<Case> {
    Lines::new(&decode(bytes)).filter_map(|(line, text)| Case::read(line, text, folder)).collect()
}

fn read(text: &[u8], folder: &Path, warnings: &mut Vec<String>) -> Result<Query> {
    if text.len() > LONGEST_LINE {
        return Err(Error::invalid(format!(
            "the line is over the limit of {} MiB; split it into several queries",
            LONGEST_LINE >> 20
        )));
    }
    let longest = json::longest_list(text);
    if longest > MOST_RAYS {
        return Err(Error::invalid(format!(
            "a list of {longest} items is over the limit of {MOST_RAYS}; split it into several queries"
        )));
    }
    let value = json::parse(text)
        .map_err(|error| if let Error::Malformed { cause, .. } = error { Error::Invalid(cause) } else { error })?;
    let query = Field::root(&value);
    let names: Vec<&str> = KINDS.iter().map(|kind| kind.0).collect();
    let (_, keys, reader) = query.get("kind")?.one_of(&names, KINDS)?;
    *warnings = query.strangers(&format!("kind expect tolerance {keys}"));
    reader(&query, folder)
}

fn both<T>(query: &Field, read: impl Fn(&Field) -> Result<T>) -> Result<[T; 2]> {
    Ok([read(&query.get("a")?)?, read(&query.get("b")?)?])
}

fn obb(field: &Field) -> Result<Obb> {
    if let Some(stranger) = field.strangers("center half rotation").first() {
        // A misspelt rotation would otherwise pass for none.
        field.get("rotation").map_err(|missing| Error::invalid(format!("{missing} ({stranger})")))?;
    }
    let rotation = field.optional("rotation", Field::numbers)?.map_or(DQuat::IDENTITY, DQuat::from_array);
    field.blame(Obb::new(field.get("center")?.point3()?, field.get("half")?.point3()?, rotation))
}

fn shape(field: &Field) -> Result<Convex> {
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
