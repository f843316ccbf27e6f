//! The one table of demos, which feeds the panel, `--demo` and the tests.

use super::collision_2d::{Course, Method, Pair};
use super::placement::Furnishing;
use super::{Demo, Player, collision_3d, container, cross_product, frost_step, navmesh, raycast};
use crate::lab::navmesh::Agent;
use crate::lab::placement::Room;
use crate::lab::query::{Ground, Nearest, Paths, Query, ShapeMethod};
use crate::{Error, Result};
use glam::DVec3;

/// One scene of a demo.
pub(crate) struct Part {
    /// What follows the demo's name and a colon in `--demo`.
    pub name: &'static str,
    pub title: &'static str,
    pub about: &'static str,
    pub(super) open: fn() -> Box<dyn Demo>,
}

pub(crate) struct Entry {
    pub name: &'static str,
    pub title: &'static str,
    /// The first is the one that opens.
    pub parts: &'static [Part],
}

const fn part(name: &'static str, title: &'static str, open: fn() -> Box<dyn Demo>, about: &'static str) -> Part {
    Part { name, title, about, open }
}

pub(crate) static DEMOS: &[Entry] = &[
    Entry {
        name: "frost-step",
        title: "Frost step",
        parts: &[part(
            "tip",
            "One tip",
            || Box::<frost_step::FrostStep>::default(),
            "A circle stands on the tip. Swept from straight up, the first triangle that it meets gives the next point. The tip \
            stops if any frost is within the stop radius of that point, or another frond is within the wider moat, which is what \
            leaves a dark gap between fronds. Click the frost to follow another branch.",
        )],
    },
    Entry {
        name: "collision-2d",
        title: "2D collision",
        parts: &[
            part(
                "sat",
                "SAT",
                || Box::new(Pair::new(Method::Sat)),
                "Convex shapes are apart if their shadows have a gap on any edge's normal. If none has, the axis of least overlap is \
                the shortest way out. Drag a shape, or turn it by its white knob.",
            ),
            part(
                "gjk",
                "GJK and EPA",
                || Box::new(Pair::new(Method::Gjk)),
                "The shapes meet when their Minkowski difference, in violet, holds the origin. GJK walks a simplex toward the origin, \
                and EPA then swells it to find the nearest edge, which gives the depth. Drag a shape, and step through the working.",
            ),
            part(
                "aabb",
                "AABB",
                || Box::new(Pair::new(Method::Aabb)),
                "Rectangles that do not turn collide when their ranges overlap in X and in Y. It is the cheapest test there is. Drag either one.",
            ),
            part(
                "point-in-rect",
                "Point in rect",
                || Box::new(Pair::new(Method::PointInRect)),
                "A point is in a rectangle when its share of both sides is from 0 to 1. Testing the corners so is not enough: crossed \
                bars have no corner inside each other, so the edges are tested too. Drag a shape, or turn it by its white knob.",
            ),
            part(
                "left-right",
                "Left or right",
                || Box::new(Pair::new(Method::LeftRight)),
                "The sign of a cross product says which side of an edge a point is on. A point left of every edge is inside a convex \
                polygon, and the edges are tested too for shapes that lie across each other. Drag a shape, or turn it by its white knob.",
            ),
            part(
                "road",
                "Road",
                || Box::new(Course::road()),
                "A car is on the road when its middle is, and no kerb passes through it. Its corners alone cannot tell: on the inside \
                of a bend all four can be on the road. Drag the car, or turn it by its white knob.",
            ),
            part(
                "circles",
                "Circles",
                || Box::new(Pair::new(Method::Circles)),
                "Circles collide when their centres are nearer than the sum of their radii. The shortfall is the depth. Drag a circle, or \
                size it by its white knob.",
            ),
            part(
                "circle-rect",
                "Circle and rect",
                || Box::new(Pair::new(Method::CircleRect)),
                "The point of the rectangle nearest the circle's centre decides it. That may be on an edge, which a test of corners misses. \
                Drag either shape.",
            ),
            part(
                "ring",
                "Ring track",
                || Box::new(Course::ring()),
                "At the rim, a car's farthest point is always a corner. At the hole, its nearest may be the middle of an edge. Drag the \
                car, or turn it by its white knob.",
            ),
        ],
    },
    Entry {
        name: "collision-3d",
        title: "3D collision",
        parts: &[
            part(
                "pair",
                "Two boxes",
                || Box::<collision_3d::TwoBoxes>::default(),
                "Two boxes are apart if any of 15 axes separates them: three face normals of each, and nine crossed pairs of edges. \
                Otherwise the least overlap gives the shortest way out, the MTV. Drag a box, or tumble it by a white knob.",
            ),
            part(
                "solids",
                "GJK and EPA",
                || Box::<collision_3d::TwoSolids>::default(),
                "The Minkowski difference, which can be shown below the solids, is every point of A less every point of B. GJK walks a simplex to its \
                point nearest the origin, which gives the distance. If it holds the origin they collide, and EPA swells the simplex to \
                the nearest face, which gives the depth. Drag the knobs, and step through the working.",
            ),
            part(
                "crowd",
                "Dynamic BVH",
                || Box::<collision_3d::Swarm>::default(),
                "A balanced tree of bounding boxes finds the few pairs worth an exact test, where brute force tries them all. Red boxes \
                overlap another. Drag the probe to ask whether it could be placed, and click a box to remove it.",
            ),
        ],
    },
    Entry {
        name: "raycast",
        title: "Raycast",
        parts: &[
            part(
                "mesh",
                "At the mesh",
                || Box::<raycast::Aim>::default(),
                "The ray opens only the boxes of the BVH that it passes through, and tests the few triangles in the last of them. \
                Drag either end of the ray, or click the model to aim there.",
            ),
            part(
                "sweep",
                "Sweep",
                || Box::<raycast::Sweep>::default(),
                "A capsule moves in a straight line until it strikes the mesh. A character controller takes it that far, and slides what \
                is left of the motion along the surface. Drag either end of the motion.",
            ),
            part(
                "leaks",
                "Leak test",
                || Box::<raycast::Leaks>::default(),
                "Rays are fired exactly at corners and edges, in single precision. Möller–Trumbore rounds each triangle differently, so \
                some slip between neighbours; the watertight test rounds them alike. Each red pin is a ray that got through.",
            ),
            part(
                "triangle",
                "One triangle",
                || Box::<raycast::OneTriangle>::default(),
                "The hit splits the triangle in three, and each piece's share of the area is the weight of the corner opposite. A weight \
                below 0 would be a miss. Drag the corners, or either end of the ray.",
            ),
            part(
                "slabs",
                "Slabs",
                || Box::<raycast::Slabs>::default(),
                "Each pair of opposite faces holds one interval of the ray. The ray is in the box where all three overlap: from the \
                last entry to the first exit. Drag either end of the ray, or the box's corners.",
            ),
        ],
    },
    Entry {
        name: "container",
        title: "Container",
        parts: &[
            part(
                "l-room",
                "L-shaped room",
                || Box::new(container::Probe::l_room()),
                "Rays from the point find the floor, the ceiling and the walls. The notch is inside the room's bounding box but not the \
                room, and the crate can cut the corner with all its own corners inside. Drag either.",
            ),
            part(
                "room",
                "Plain room",
                || Box::new(container::Probe::plain_room()),
                "Rays from the point find the floor, the ceiling and the walls. Each role keeps to a band of heights, which holds the whole \
                box and not just its centre. Drag the point or the crate.",
            ),
            part(
                "mesh",
                "Loaded mesh",
                || Box::new(container::Probe::in_mesh()),
                "A point is inside the mesh when a ray from it crosses the surface an odd number of times. A box is inside when its centre \
                is and no triangle cuts it. Drag the point or the crate.",
            ),
        ],
    },
    Entry {
        name: "cross-product",
        title: "Cross product",
        parts: &[
            part(
                "vectors",
                "Two vectors",
                || Box::<cross_product::Vectors>::default(),
                "A × B stands at right angles to both, on the side from which A turns counter-clockwise to B. Its length is the area of \
                their parallelogram. Drag either tip.",
            ),
            part(
                "capsule",
                "Capsule",
                || Box::<cross_product::Rider>::default(),
                "Crossing the line's tangent with the axis out of the screen gives its normal, and the capsule stands along that. In a \
                valley it rests on both walls. Drag to draw a new line.",
            ),
            part(
                "segments",
                "Segments",
                || Box::<cross_product::Segments>::default(),
                "Segments cross when each has the other's ends on opposite sides, as the signs of four cross products tell. The two \
                triangles' areas divide AB at the crossing. Drag the ends.",
            ),
            part(
                "lasso",
                "Lasso",
                || Box::<cross_product::Roundup>::default(),
                "The stroke closes wherever it meets itself, and its loose tails count for nothing. When you let go, what its loops \
                caught is removed. Drag to draw.",
            ),
        ],
    },
    Entry {
        name: "navmesh",
        title: "NavMesh",
        parts: &[
            part(
                "room",
                "Room",
                || Box::<navmesh::Walk>::default(),
                "The ground is the floor less the obstacles, shrunk by the agent's radius and cut into triangles. The exact search follows \
                cones of sight; A* hops between triangles and can choose the wrong side. Drag the ends, the obstacles, or the ghost into the doorway.",
            ),
            part(
                "storeys",
                "Storeys",
                || Box::new(navmesh::Level::built_in()),
                "The ground is where the agent has headroom and can step or walk up, less its radius from every wall and ledge. Each \
                island has a colour. Lower the climb to lose the stairs, or the slope to lose the ramp. Drag the ends.",
            ),
            part(
                "mesh",
                "Loaded mesh",
                || Box::new(navmesh::Level::loaded()),
                "The ground of the loaded mesh, with a colour for each island. A small model gets a small agent. Roofs are cut \
                away, and so is all that is over a chosen storey. Drag the ends; they land on the first ground under the pointer.",
            ),
        ],
    },
    Entry {
        name: "placement",
        title: "Placement",
        parts: &[
            part(
                "living-room",
                "Living room",
                || Box::new(Furnishing::built_in(include_str!("../../../assets/rooms/living-room.json"))),
                PLACEMENT,
            ),
            part(
                "bedroom",
                "Bedroom",
                || Box::new(Furnishing::built_in(include_str!("../../../assets/rooms/bedroom.json"))),
                PLACEMENT,
            ),
            part(
                "cafe",
                "Café",
                || Box::new(Furnishing::built_in(include_str!("../../../assets/rooms/cafe.json"))),
                PLACEMENT,
            ),
        ],
    },
];

const PLACEMENT: &str = "A tree search tries poses for each object, furnishes the rest of the room to see how each turns out, and \
    returns to those that did well. Candidates run from red to green by score. Drag a piece to pin it, or open a room file of your own.";

/// A room from a file, which has no button of its own.
static OPENED_ROOM: Part = part(
    "file",
    "Your room",
    || Box::new(Furnishing::built_in(include_str!("../../../assets/rooms/bedroom.json"))),
    PLACEMENT,
);

impl Part {
    /// The part that `demo` or `demo:part` names.
    pub fn named(name: &str) -> Result<&'static Self> {
        let (demo, part) = name.split_once(':').map_or((name, None), |(demo, part)| (demo, Some(part)));
        let unknown =
            |names: Vec<&str>| Error::invalid(format!("there is no demo `{name}`; choose from {}", names.join(", ")));
        let entry = DEMOS
            .iter()
            .find(|entry| entry.name == demo)
            .ok_or_else(|| unknown(DEMOS.iter().map(|entry| entry.name).collect()))?;
        let found = entry.parts.iter().find(|other| part.is_none_or(|name| name == other.name));
        found.ok_or_else(|| unknown(entry.parts.iter().map(|part| part.name).collect()))
    }

    /// The demo that it belongs to.
    pub fn entry(&self) -> &'static Entry {
        DEMOS
            .iter()
            .find(|entry| entry.parts.iter().any(|part| std::ptr::eq(part, self)))
            .unwrap_or(&DEMOS[DEMOS.len() - 1])
    }
}

impl Player {
    pub fn furnishing(room: Room) -> Self {
        Self::running(&OPENED_ROOM, Box::new(Furnishing::of(room)))
    }

    /// The demo that shows a query. If that names a mesh, the caller loads it.
    pub fn showing(query: &Query) -> Result<Self> {
        let (name, demo): (&str, Box<dyn Demo>) = match query.clone() {
            Query::Obb(boxes) => ("collision-3d:pair", Box::new(collision_3d::TwoBoxes::of(boxes))),
            Query::Shapes(shapes, method) => {
                let (name, method) = match (method, shapes.each_ref().map(|shape| shape.radius > 0.0)) {
                    (Some(ShapeMethod::Aabb), _) => ("collision-2d:aabb", Method::Aabb),
                    (Some(ShapeMethod::PointInRect), _) => ("collision-2d:point-in-rect", Method::PointInRect),
                    (Some(ShapeMethod::LeftRight), _) => ("collision-2d:left-right", Method::LeftRight),
                    (Some(ShapeMethod::Gjk), _) => ("collision-2d:gjk", Method::Gjk),
                    (None, [true, true]) => ("collision-2d:circles", Method::Circles),
                    _ => ("collision-2d:sat", Method::Sat),
                };
                (name, Box::new(Pair::of(method, shapes)))
            }
            Query::Solids(solids, motion) => {
                ("collision-3d:solids", Box::new(collision_3d::TwoSolids::of(solids, motion)))
            }
            Query::Segments(segments) => ("cross-product:segments", Box::new(cross_product::Segments::of(segments))),
            Query::Enclosure { stroke, points } => {
                ("cross-product:lasso", Box::new(cross_product::Roundup::of(stroke, &points)))
            }
            Query::RayTriangle { ray, triangle, method, faces, length } => {
                ("raycast:triangle", Box::new(raycast::OneTriangle::of(ray, length, triangle, method, faces)))
            }
            Query::Paths(Paths { ground, agent, pairs, .. }) => walking(ground, agent, pairs),
            Query::Nearest(Nearest { ground, agent, points }) => {
                walking(ground, agent, points.into_iter().map(|point| [point; 2]).collect())
            }
            Query::Blocks(blocking) => ("navmesh:room", Box::new(navmesh::Walk::blocked_by(blocking))),
            Query::Container(containment) => {
                let name = if query.mesh().is_some() { "container:mesh" } else { "container:room" };
                (name, Box::new(container::Probe::of(containment)))
            }
            Query::Sweep { solid, motion, .. } => ("raycast:sweep", Box::new(raycast::Sweep::of(solid, motion))),
            Query::RayBox(ray, bounds, length) => ("raycast:slabs", Box::new(raycast::Slabs::of(ray, length, bounds))),
            Query::RayMesh { rays, length, .. } => ("raycast:mesh", Box::new(raycast::Aim::of(rays, length))),
        };
        Ok(Self::running(Part::named(name)?, demo))
    }
}

fn walking(ground: Ground, agent: Agent, pairs: Vec<[DVec3; 2]>) -> (&'static str, Box<dyn Demo>) {
    match ground {
        Ground::Floor(zones) => ("navmesh:room", Box::new(navmesh::Walk::of(zones, agent, pairs))),
        Ground::Level(_, up) => ("navmesh:mesh", Box::new(navmesh::Level::of(agent, up, pairs))),
    }
}
