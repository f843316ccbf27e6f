//! A point and a crate, inside a room or the loaded mesh.

use super::{Canvas, Controls, Demo, Inputs, Shown, Stage};
use crate::geometry::planar::{Region, lifted};
use crate::geometry::{DAabb, Obb};
use crate::lab::draw::{Drawing, Ink};
use crate::lab::placement::{Container, Role};
use crate::lab::query::{Containment, Query, Walls};
use glam::{DQuat, DVec2, DVec3, dvec3};

const HEIGHT: f64 = 2.8;
/// Among the roles.
const ANY_HEIGHT: usize = 1;
const ROLES: [(Role, &str, Ink); 5] = [
    (Role::FurnitureFloor, "Floor furniture", Ink::ORANGE),
    (Role::DecorationSurface, "On a surface", Ink::GREY),
    (Role::DecorationFloating, "Floating", Ink::BLUE),
    (Role::DecorationHanging, "Hanging", Ink::VIOLET),
    (Role::Lighting, "Lighting", Ink::YELLOW),
];

pub(super) struct Probe {
    /// None for the loaded mesh.
    plan: Option<Region>,
    height: f64,
    /// The point and the box of a query.
    given: Option<(Option<DVec3>, Option<Obb>)>,
    /// What the point and the crate were last put into.
    bounds: DAabb,
    point: DVec3,
    shape: Obb,
    role: usize,
    /// The point's height, and the crate's within its band, from 0 to 1.
    heights: [f64; 2],
    rays: usize,
}

impl Probe {
    pub fn plain_room() -> Self {
        Self::new(&[[0.0, 0.0], [6.0, 0.0], [6.0, 4.5], [0.0, 4.5]])
    }

    pub fn l_room() -> Self {
        Self::new(&[[0.0, 0.0], [6.0, 0.0], [6.0, 3.0], [3.0, 3.0], [3.0, 6.0], [0.0, 6.0]])
    }

    pub fn in_mesh() -> Self {
        Self { plan: None, role: 2, ..Self::plain_room() }
    }

    /// Shows the query's first point and its first box.
    pub fn of(query: Containment) -> Self {
        let (plan, height) = match query.walls {
            Walls::Room(plan, height) => (Some(plan), height),
            Walls::Mesh(_) => (None, HEIGHT),
        };
        let given = Some((query.points.first().copied(), query.boxes.first().copied()));
        Self { plan, height, given, role: ANY_HEIGHT, rays: query.directions.max(4), ..Self::plain_room() }
    }

    fn put_given(&mut self) {
        let DAabb { min, max } = self.bounds;
        let Some((point, shape)) = self.given else { return };
        if let Some(point) = point {
            (self.point, self.heights[0]) = (point, (point.y - min.y) / (max.y - min.y));
        }
        self.shape = shape.unwrap_or(self.shape);
    }

    fn new(outline: &[[f64; 2]]) -> Self {
        let plan = Some(Region { rings: vec![outline.iter().copied().map(DVec2::from).collect()] });
        let shape = Obb::turned(DVec3::ZERO, DVec3::ONE, DQuat::IDENTITY);
        Self {
            plan,
            height: HEIGHT,
            given: None,
            bounds: DAabb::EMPTY,
            point: DVec3::ZERO,
            shape,
            role: 0,
            heights: [0.45, 0.2],
            rays: 12,
        }
    }

    fn container(&self, inputs: Inputs) -> Container {
        self.plan
            .clone()
            .and_then(|plan| Container::room(plan, 0.0, self.height).ok())
            .unwrap_or_else(|| Container::mesh(inputs.mesh))
    }

    fn draw_rays(&self, container: &Container, canvas: &mut Canvas) {
        let (found, point) = (container.surroundings(self.point, self.rays), self.point);
        for &(direction, distance) in &found.walls {
            let end = point + direction * distance.unwrap_or(0.3 * self.bounds.size().length());
            canvas.draw.line([point, end], Ink::WHITE.faded(if distance.is_some() { 0.6 } else { 0.12 }), 1.0);
            distance.into_iter().for_each(|_| canvas.draw.dot(end, Ink::WHITE, 3.0));
        }
        for (name, height, above) in [("Floor", found.floor, -16.0), ("Ceiling", found.ceiling, 16.0)] {
            canvas.report.row(name, height.map_or("none".into(), |y| format!("y = {}", y.shown())));
            if let Some(end) = height.map(|y| point.with_y(y)) {
                canvas.draw.arrow([point, end], Ink::GREEN);
                canvas.draw.label_at(end, above, name.to_lowercase(), Ink::GREEN);
            }
        }
        let nearest = found.walls.iter().filter_map(|wall| wall.1).min_by(f64::total_cmp);
        canvas.report.row("Nearest wall", nearest.map_or("none".into(), |distance| distance.shown()));
    }

    /// Each role's band, and that of the crate's role as a pole beside the container.
    fn draw_bands(&self, canvas: &mut Canvas) {
        let DAabb { min, max } = self.bounds;
        for (index, (role, name, ink)) in ROLES.into_iter().enumerate() {
            let [low, high] = role.band(min.y, max.y);
            let high = if role == Role::FurnitureFloor { low + 2.0 * self.shape.half.y } else { high };
            if index == self.role {
                let foot = dvec3(max.x + 0.03 * self.bounds.size().length(), 0.0, min.z);
                canvas.draw.line([min.y, max.y].map(|y| foot.with_y(y)), Ink::GREY.faded(0.4), 1.0);
                canvas.draw.line([low, high].map(|y| foot.with_y(y)), ink, 6.0);
                canvas.draw.label_at(foot.with_y(min.y), -16.0, name.to_lowercase(), ink);
            }
            canvas.report.bar(
                name,
                format!("{low:.2} to {high:.2}"),
                ink,
                [low, high].map(|y| (y - min.y) / (max.y - min.y)),
            );
        }
    }
}

/// A room's floor, and its walls as glass.
pub(super) fn draw_room(plan: &Region, height: f64, draw: &mut Drawing) {
    if plan.holes().is_empty() {
        draw.face(&plan.outline().iter().map(|&corner| lifted(corner, 0.0)).collect::<Vec<_>>(), Ink::rgb(0x3a4658));
    }
    for [a, b] in plan.edges() {
        let corners = [lifted(a, 0.0), lifted(b, 0.0), lifted(b, height), lifted(a, height)];
        draw.face(&corners, Ink::BLUE.faded(0.025));
        (0..3).for_each(|side| {
            draw.wire([corners[side], corners[side + 1]], Ink::GREY.faded(if side == 0 { 1.0 } else { 0.4 }), 1.2)
        });
    }
}

impl Demo for Probe {
    fn stage(&mut self, inputs: Inputs) -> Stage {
        let bounds = self.container(inputs).bounds();
        if std::mem::replace(&mut self.bounds, bounds) != bounds {
            let at = |x: f64, z: f64| bounds.min + bounds.size() * dvec3(x, 0.0, z);
            let (point, place, size) = if self.plan.is_some() {
                (at(0.7, 0.27), at(0.25, 0.68), 0.08)
            } else {
                (at(0.58, 0.5), at(0.36, 0.55), 0.04)
            };
            let half = dvec3(1.3, 0.5, 0.55) * size * bounds.size().length();
            (self.point, self.shape) = (point, Obb::turned(place, half, DQuat::from_rotation_y(0.75)));
            self.put_given();
        }
        Stage { shows_mesh: self.plan.is_none(), ..Stage::around(bounds.corners()).seen_from(dvec3(0.38, 0.6, 0.72)) }
    }

    fn controls(&mut self, controls: &mut dyn Controls) {
        controls.number("Point height", &mut self.heights[0], -0.2..=1.2);
        controls.count("Rays", &mut self.rays, 4..=64);
        if controls.choice("Crate's role", &mut self.role, &ROLES.map(|role| role.1))
            | controls.number("Crate height", &mut self.heights[1], 0.0..=1.0)
        {
            self.given = None;
        }
    }

    fn frame(&mut self, canvas: &mut Canvas) {
        let (container, DAabb { min, max }) = (self.container(canvas.inputs), self.bounds);
        let between = |[low, high]: [f64; 2], share: f64| low + (high - low) * share;
        let heights = ROLES[self.role].0.center_heights(min.y, max.y, 2.0 * self.shape.half.y);
        self.point.y = between([min.y, max.y], self.heights[0]);
        if self.given.is_none_or(|(_, shape)| shape.is_none()) {
            self.shape.center.y = between(heights.unwrap_or([min.y, max.y]), self.heights[1]);
        }
        canvas.hand.level_point(&mut self.point, Ink::verdict(true));
        let Obb { center, half, axes } = self.shape;
        if let Some(angle) = canvas.hand.dial(center, center + axes.x_axis * 1.35 * half.x, DVec3::Y) {
            self.shape = Obb::turned(center, half, DQuat::from_rotation_y(angle) * self.shape.rotation());
        }
        self.shape.center += canvas.hand.boxed(&self.shape, DVec3::Y).unwrap_or_default();

        self.plan.iter().for_each(|plan| draw_room(plan, self.height, &mut canvas.draw));
        let (has_point, has_crate) = (container.contains(self.point), container.holds(&self.shape));
        canvas.hand.knobs[0].1 = Ink::verdict(has_point);
        canvas.draw.block(self.shape.corners(), Ink::verdict(has_crate).faded(0.15));
        canvas.draw.cage(self.shape.corners(), Ink::verdict(has_crate), 1.5);
        let word = |is_inside: bool| if is_inside { "inside" } else { "not inside" };
        canvas.report.headline(
            format!("The point is {}, and the crate is {}", word(has_point), word(has_crate)),
            Ink::verdict(has_point && has_crate),
        );
        let by_box = self.bounds.contains(self.point);
        canvas.report.inked(
            "A bounding box says",
            format!("point {}", word(by_box)),
            if by_box == has_point { Ink::GREY } else { Ink::YELLOW },
        );
        self.draw_rays(&container, canvas);
        self.draw_bands(canvas);
    }

    fn query(&self, inputs: Inputs) -> Option<Query> {
        let walls =
            self.plan.clone().map_or_else(|| Walls::Mesh(inputs.path.into()), |plan| Walls::Room(plan, self.height));
        Some(Query::Container(Containment {
            walls,
            points: vec![self.point],
            boxes: vec![self.shape],
            directions: self.rays,
        }))
    }
}
