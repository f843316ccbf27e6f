//! From a query to a line of JSON.

use super::Query;
use crate::geometry::planar::Convex;
use crate::geometry::{DRay, Faces, Obb};
use serde_json::{Value, json};

impl Query {
    pub fn to_json(&self) -> Value {
        let obb = |shape: &Obb| json!({"center": shape.center, "half": shape.half, "rotation": shape.rotation()});
        let shape = |shape: &Convex| match shape.corners[..] {
            [center] => json!({"circle": {"center": center, "radius": shape.radius}}),
            _ => json!({"polygon": shape.corners}),
        };
        match self {
            Self::Obb([a, b]) => json!({"kind": "obb", "a": obb(a), "b": obb(b)}),
            Self::Shapes([a, b], None) => json!({"kind": "shapes2d", "a": shape(a), "b": shape(b)}),
            Self::Shapes([a, b], Some(method)) => {
                json!({"kind": "shapes2d", "method": method.name(), "a": shape(a), "b": shape(b)})
            }
            Self::Paths(paths) => paths.to_json(),
            Self::Segments([a, b]) => json!({"kind": "segments", "a": a, "b": b}),
            Self::Enclosure { stroke, points } => json!({"kind": "enclosure", "stroke": stroke, "points": points}),
            Self::RayTriangle { ray, triangle, method, faces } => json!({
                "kind": "ray_triangle",
                "method": method.name(),
                "cull": *faces == Faces::Front,
                "origin": ray.origin,
                "direction": ray.direction,
                "triangle": triangle,
            }),
            Self::RayBox(ray, bounds) => {
                json!({"kind": "ray_box", "origin": ray.origin, "direction": ray.direction, "min": bounds.min, "max": bounds.max})
            }
            Self::RayMesh { mesh, rays } => {
                let row = |ray: &DRay| [ray.origin.to_array(), ray.direction.to_array()].concat();
                json!({"kind": "ray_mesh", "mesh": mesh.to_string_lossy(), "rays": rays.iter().map(row).collect::<Vec<_>>()})
            }
        }
    }
}
