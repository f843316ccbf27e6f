//! From a query to a line of JSON.

use super::Query;
use crate::geometry::planar::{Convex, Region};
use crate::geometry::{Core, DRay, Faces, Obb, Solid};
use serde_json::{Value, json};

pub(super) fn obb_json(shape: &Obb) -> Value {
    json!({"center": shape.center, "half": shape.half, "rotation": shape.rotation()})
}

pub(super) fn shape_json(shape: &Convex) -> Value {
    match shape.corners[..] {
        [center] => json!({"circle": {"center": center, "radius": shape.radius}}),
        _ => json!({"polygon": shape.corners}),
    }
}

pub(super) fn region_json(region: &Region) -> Value {
    json!({"outer": region.outline(), "holes": region.holes()})
}

fn solid_json(solid: &Solid) -> Value {
    match &solid.core {
        Core::Point(center) => json!({"sphere": {"center": center, "radius": solid.radius}}),
        Core::Segment(ends) => json!({"capsule": {"ends": ends, "radius": solid.radius}}),
        Core::Box(shape) => json!({"box": obb_json(shape)}),
        Core::Hull(points) => json!({"hull": points}),
    }
}

impl Query {
    pub fn to_json(&self) -> Value {
        let mut query = match self {
            Self::Solids([a, b], None) => json!({"kind": "shapes3d", "a": solid_json(a), "b": solid_json(b)}),
            Self::Solids([a, b], Some(motion)) => {
                json!({"kind": "shapes3d", "a": solid_json(a), "b": solid_json(b), "motion": motion})
            }
            Self::Nearest(nearest) => nearest.to_json(),
            Self::Blocks(blocking) => blocking.to_json(),
            Self::Container(containment) => containment.to_json(),
            Self::Obb([a, b]) => json!({"kind": "obb", "a": obb_json(a), "b": obb_json(b)}),
            Self::Shapes([a, b], None) => json!({"kind": "shapes2d", "a": shape_json(a), "b": shape_json(b)}),
            Self::Shapes([a, b], Some(method)) => {
                json!({"kind": "shapes2d", "method": method.name(), "a": shape_json(a), "b": shape_json(b)})
            }
            Self::Paths(paths) => paths.to_json(),
            Self::Segments([a, b]) => json!({"kind": "segments", "a": a, "b": b}),
            Self::Enclosure { stroke, points } => json!({"kind": "enclosure", "stroke": stroke, "points": points}),
            Self::RayTriangle { ray, triangle, method, faces, .. } => json!({
                "kind": "ray_triangle",
                "method": method.name(),
                "cull": *faces == Faces::Front,
                "origin": ray.origin,
                "direction": ray.direction,
                "triangle": triangle,
            }),
            Self::RayBox(ray, bounds, _) => {
                json!({"kind": "ray_box", "origin": ray.origin, "direction": ray.direction, "min": bounds.min, "max": bounds.max})
            }
            Self::Sweep { mesh, solid, motion } => {
                json!({"kind": "sweep", "mesh": mesh.to_string_lossy(), "shape": solid_json(solid), "motion": motion})
            }
            Self::RayMesh { mesh, rays, .. } => {
                let row = |ray: &DRay| [ray.origin.to_array(), ray.direction.to_array()].concat();
                json!({"kind": "ray_mesh", "mesh": mesh.to_string_lossy(), "rays": rays.iter().map(row).collect::<Vec<_>>()})
            }
        };
        if let Self::RayTriangle { length, .. } | Self::RayBox(.., length) | Self::RayMesh { length, .. } = self
            && let Some(length) = length.0
        {
            query["length"] = json!(length);
        }
        query
    }
}
