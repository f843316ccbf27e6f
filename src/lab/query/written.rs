//! The parts of a query as they are written: its shapes, its choices, and the keys that every kind has.

use crate::base::choice;
use crate::base::text::excerpt;
use crate::geometry::planar::Convex;
use crate::geometry::{DRay, Obb, Solid};
use crate::lab::json::{FromJson, List, Valid, objects};
use crate::lab::navmesh::Obstacle;
use crate::{Error, Result};
use glam::{DQuat, DVec2, DVec3};

const MOST_CORNERS: usize = 2000;

type Polygon = List<DVec2, MOST_CORNERS>;

objects! {
    struct Circle { center: Valid<DVec2>, radius: Valid<f64> }
    struct Sphere { center: Valid<DVec3>, radius: Valid<f64> }
    struct Capsule { ends: Valid<[DVec3; 2]>, radius: Valid<f64> }
    pub(in crate::lab) struct WrittenBox { center: Valid<DVec3>, half: Valid<DVec3>, rotation: Option<Valid<[f64; 4]>> }
    pub(in crate::lab) struct WrittenConvex { polygon: Option<Polygon>, circle: Option<Circle> }
    pub(in crate::lab) struct WrittenObstacle { polygon: Option<Polygon>, circle: Option<Circle>, bottom: Option<Valid<f64>> }
    pub(in crate::lab) struct WrittenSolid {
        sphere: Option<Sphere>,
        capsule: Option<Capsule>,
        r#box: Option<Valid<Obb>>,
        hull: Option<List<DVec3, MOST_CORNERS>>,
        position: Option<Valid<DVec3>>,
        rotation: Option<Valid<[f64; 4]>>,
    }
}

impl FromJson for Obb {
    type Written = WrittenBox;

    fn from_json(WrittenBox { center, half, rotation }: WrittenBox) -> Result<Self> {
        Self::new(center.0, half.0, rotation.map_or(DQuat::IDENTITY, |rotation| DQuat::from_array(rotation.0)))
    }
}

impl FromJson for Solid {
    type Written = WrittenSolid;

    fn from_json(solid: WrittenSolid) -> Result<Self> {
        let own = match (solid.sphere, solid.capsule, solid.r#box, solid.hull) {
            (Some(sphere), None, None, None) => Self::sphere(sphere.center.0, sphere.radius.0),
            (None, Some(capsule), None, None) => Self::capsule(capsule.ends.0, capsule.radius.0),
            (None, None, Some(shape), None) => Ok(shape.0.into()),
            (None, None, None, Some(hull)) => Self::hull(&hull.0),
            _ => Err(Error::invalid("expected one of `sphere`, `capsule`, `box` and `hull`")),
        }?;
        match (solid.rotation, solid.position) {
            (None, None) => Ok(own),
            (rotation, position) => own.posed(
                rotation.map_or(DQuat::IDENTITY, |rotation| DQuat::from_array(rotation.0)),
                position.map_or(DVec3::ZERO, |position| position.0),
            ),
        }
    }
}

impl FromJson for Convex {
    type Written = WrittenConvex;

    fn from_json(shape: WrittenConvex) -> Result<Self> {
        match (shape.polygon, shape.circle) {
            (Some(polygon), None) => Self::polygon(&polygon.0),
            (None, Some(circle)) => Self::circle(circle.center.0, circle.radius.0),
            _ => Err(Error::invalid("expected either a `polygon` or a `circle`")),
        }
    }
}

impl FromJson for Obstacle {
    type Written = WrittenObstacle;

    fn from_json(WrittenObstacle { polygon, circle, bottom }: WrittenObstacle) -> Result<Self> {
        let outline = Convex::from_json(WrittenConvex { polygon, circle })?;
        Ok(Self { outline, bottom: bottom.map_or(0.0, |bottom| bottom.0) })
    }
}

impl FromJson for DRay {
    type Written = Valid<[f64; 6]>;

    fn from_json(Valid(numbers): Self::Written) -> Result<Self> {
        Self::new(DVec3::from_slice(&numbers), DVec3::from_slice(&numbers[3..]))
    }
}

/// Declares the keys of kinds of query, beside the four that any may have.
macro_rules! queries {
    ($(struct $name:ident { $($key:ident: $kind:ty),+ $(,)? })+) => {
        $crate::lab::json::objects! {$(
            struct $name {
                $($key: $kind,)+
                #[serde(rename = "kind")] _kind: serde::de::IgnoredAny,
                #[serde(rename = "id")] _id: Option<serde::de::IgnoredAny>,
                #[serde(rename = "expect")] _expect: Option<serde::de::IgnoredAny>,
                #[serde(rename = "tolerance")] _tolerance: Option<serde::de::IgnoredAny>,
            }
        )+}
    };
}
pub(super) use queries;

/// The one of `all` that a key names, if it is given.
pub(super) fn chosen<T: Copy>(key: &str, name: Option<String>, names: &[&str], all: &[T]) -> Result<Option<T>> {
    name.map(|name| Ok(all[choice::find(key, names, &excerpt(name.as_bytes()))?])).transpose()
}
