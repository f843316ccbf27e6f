//! A floor plan with obstacles to drag, and a ghost that asks whether it may stay.

use super::cutaway::Cut;
use super::trip::{Trip, far_apart};
use crate::geometry::Obb;
use crate::geometry::planar::{Convex, Region, edges, lifted};
use crate::lab::demos::container::draw_room;
use crate::lab::demos::{Canvas, Controls, Demo, Inputs, Stage};
use crate::lab::draw::{Drawing, Ink, flat_circle};
use crate::lab::navmesh::{Agent, FloorPlan, NavMesh, Obstacle, Search, Validation};
use crate::lab::query::{Blocking, Ground, Paths, Query};
use glam::{DQuat, DVec2, DVec3, Vec3Swizzles, dvec3};

const OUTLINE: [[f64; 2]; 12] = [
    [0.0, 0.0],
    [6.9, 0.0],
    [6.9, 2.6],
    [7.1, 2.6],
    [7.1, 0.0],
    [11.0, 0.0],
    [11.0, 8.0],
    [7.1, 8.0],
    [7.1, 4.1],
    [6.9, 4.1],
    [6.9, 8.0],
    [0.0, 8.0],
];
/// Centre, size and turn. The last but one hangs overhead.
const THINGS: [([f64; 3], [f64; 3], f64); 5] = [
    ([3.6, 0.4, 4.3], [1.2, 0.8, 3.4], 0.25),
    ([1.4, 0.6, 1.9], [1.2, 1.2, 1.0], 0.0),
    ([9.2, 0.4, 4.6], [2.0, 0.8, 0.9], -0.3),
    ([5.6, 2.5, 2.2], [0.9, 0.3, 0.9], 0.0),
    ([6.0, 0.5, 7.3], [0.9, 1.0, 0.9], 0.0),
];
/// Between these, A* goes the long way round the table.
const ENDS: [DVec3; 2] = [dvec3(1.2, 0.0, 3.6), dvec3(9.6, 0.0, 6.9)];
/// How tall a query's obstacles are drawn, as a share of the agent's height.
const USUAL_HEIGHT: f64 = 0.4;

#[derive(Clone)]
struct Thing {
    obstacle: Obstacle,
    top: f64,
}

impl Thing {
    fn ring(&self) -> Vec<DVec2> {
        match self.obstacle.outline {
            Convex { ref corners, radius: 0.0 } => corners.clone(),
            Convex { ref corners, radius } => {
                flat_circle(corners[0], radius).into_iter().step_by(3).map(DVec3::xy).collect()
            }
        }
    }

    fn moved(&self, shift: DVec2) -> Self {
        let mut moved = self.clone();
        for corner in &mut moved.obstacle.outline.corners {
            *corner += shift;
        }
        moved
    }

    /// Offers it for dragging, by its lid. Returns whether it is held.
    fn handle(&mut self, canvas: &mut Canvas) -> bool {
        let shift = canvas.hand.body(DVec3::Y, |ray| {
            let at_height = |y: f64| (y - ray.origin.y) / ray.direction.y;
            let heights = [self.top, self.top.midpoint(self.obstacle.bottom), self.obstacle.bottom];
            heights.map(at_height).into_iter().find(|&t| t > 0.0 && self.obstacle.outline.contains(ray.at(t).xz()))
        });
        if let Some(shift) = shift {
            *self = self.moved(shift.xz());
        }
        shift.is_some()
    }

    fn draw(&self, faces: Ink, lines: Ink, draw: &mut Drawing) {
        let (ring, bottom) = (self.ring(), self.obstacle.bottom);
        if ring.len() >= 3 {
            draw.face(&ring.iter().map(|&corner| lifted(corner, self.top)).collect::<Vec<_>>(), faces);
        }
        for [a, b] in edges(&ring) {
            let side = [lifted(a, bottom), lifted(b, bottom), lifted(b, self.top), lifted(a, self.top)];
            draw.faces(&side, [[0, 1, 2], [0, 2, 3]], faces);
            for edge in 0..3 {
                draw.wire([side[edge], side[edge + 1]], lines, 1.4);
            }
        }
    }

    fn lid(&self) -> DVec3 {
        lifted(self.obstacle.outline.center(), self.top)
    }
}

pub(in crate::lab::demos) struct Walk {
    zones: Vec<Region>,
    agent: Agent,
    things: Vec<Thing>,
    ghost: Option<Thing>,
    /// Those of a query. Without them the ghost must leave the trip its way.
    waypoints: Option<Vec<DVec2>>,
    trip: Trip,
    /// Both are None after a change.
    ground: Option<crate::Result<NavMesh>>,
    verdict: Option<(Option<Validation>, Option<DVec2>)>,
}

impl Default for Walk {
    fn default() -> Self {
        let mut things = Vec::new();
        for (center, size, turn) in THINGS {
            let shape = Obb::turned(center.into(), DVec3::from(size) / 2.0, DQuat::from_rotation_y(turn));
            let outline = Convex::hull(&shape.corners().map(DVec3::xz));
            things.push(Thing {
                obstacle: Obstacle { outline, bottom: shape.bounds().min.y },
                top: shape.bounds().max.y,
            });
        }
        let zones = vec![Region { rings: vec![OUTLINE.map(DVec2::from).into()] }];
        Self { ghost: things.pop(), things, ..Self::of(zones, Agent::new(0.3, 1.8), vec![ENDS]) }
    }
}

impl Walk {
    pub fn of(zones: Vec<Region>, agent: Agent, pairs: Vec<[DVec3; 2]>) -> Self {
        let trip = Trip::new(pairs);
        Self { zones, agent, things: Vec::new(), ghost: None, waypoints: None, trip, ground: None, verdict: None }
    }

    pub fn blocked_by(Blocking { plan, object, waypoints, .. }: Blocking) -> Self {
        let thing = |obstacle: Obstacle| Thing { top: obstacle.bottom + USUAL_HEIGHT * plan.agent.height, obstacle };
        let pairs = waypoints.windows(2).map(|ends| [lifted(ends[0], 0.0), lifted(ends[1], 0.0)]).collect();
        Self {
            things: plan.obstacles.iter().cloned().map(thing).collect(),
            ghost: Some(thing(object)),
            waypoints: (waypoints.len() != 2).then_some(waypoints),
            ..Self::of(plan.zones.clone(), plan.agent, pairs)
        }
    }

    fn plan(&self) -> FloorPlan {
        let obstacles = self.things.iter().map(|thing| thing.obstacle.clone()).collect();
        FloorPlan { zones: self.zones.clone(), obstacles, agent: self.agent }
    }

    fn show_ghost(&mut self, is_held: bool, canvas: &mut Canvas) {
        let Some(ghost) = &self.ghost else { return };
        let plan = self.plan();
        let waypoints = self.waypoints.clone().unwrap_or_else(|| self.trip.ends.map(DVec3::xz).into());
        let (verdict, shift) = *self.verdict.get_or_insert_with(|| {
            let verdict = plan.validate(&ghost.obstacle, &waypoints).ok();
            let is_wanted = verdict.is_some_and(|verdict| !verdict.is_valid) && !is_held;
            (verdict, if is_wanted { plan.nearest_valid(&ghost.obstacle, &waypoints).ok().flatten() } else { None })
        });
        let (text, ink) = match verdict {
            Some(Validation { blocks_path: true, .. }) => ("blocks the way", Ink::RED),
            Some(Validation { fits: true, .. }) => ("may stay here", Ink::WHITE),
            _ => ("does not fit", Ink::ORANGE),
        };
        ghost.draw(ink.faded(0.15), ink, &mut canvas.draw);
        canvas.draw.label(ghost.lid(), format!("ghost: {text}"), ink);
        canvas.report.inked("The ghost", text, ink);
        if let Some(shift) = shift {
            ghost.moved(shift).draw(Ink::GREEN.faded(0.03), Ink::GREEN, &mut canvas.draw);
            canvas.draw.arrow([ghost.lid(), ghost.moved(shift).lid()], Ink::GREEN);
            canvas.report.inked("Nearest valid place", format!("{:.2} away", shift.length()), Ink::GREEN);
        }
    }
}

impl Demo for Walk {
    fn stage(&mut self, _: Inputs) -> Stage {
        Stage::around(self.zones.iter().flat_map(|zone| zone.bounds().map(|corner| lifted(corner, 0.0))))
            .scaled(0.85)
            .seen_from(dvec3(0.1, 0.85, 0.55))
    }

    fn controls(&mut self, controls: &mut dyn Controls) {
        let widest = self.agent.radius.max(1.0);
        if controls.number("Agent radius", &mut self.agent.radius, 0.0..=widest)
            | (self.ghost.is_some() && controls.number("Agent height", &mut self.agent.height, 1.0..=3.0))
        {
            self.ground = None;
        }
        self.trip.controls(controls);
    }

    fn frame(&mut self, canvas: &mut Canvas) {
        let mut is_held = false;
        for (end, ink) in self.trip.ends.iter_mut().zip([Ink::GREEN, Ink::ORANGE]) {
            is_held |= canvas.hand.level_point(end, ink);
        }
        is_held |= self.ghost.as_mut().is_some_and(|ghost| ghost.handle(canvas));
        for thing in &mut self.things {
            if thing.handle(canvas) {
                self.ground = None;
                is_held = true;
            }
        }
        if is_held || self.ground.is_none() || self.trip.found.is_none() {
            (self.trip.found, self.verdict) = (None, None);
        }
        for zone in &self.zones {
            draw_room(zone, if self.ghost.is_some() { 0.7 } else { 0.0 }, &mut canvas.draw);
        }
        for thing in &self.things {
            if thing.obstacle.bottom >= self.agent.height {
                thing.draw(Ink::YELLOW.faded(0.1), Ink::YELLOW.faded(0.4), &mut canvas.draw);
                canvas.draw.label(thing.lid(), "overhead", Ink::GREY);
            } else {
                thing.draw(Ink::rgb(0xc79a68), Ink::rgb(0x6d5540), &mut canvas.draw);
            }
        }
        let ground = self.ground.take().unwrap_or_else(|| self.plan().navmesh());
        match &ground {
            Ok(navmesh) => {
                if self.trip.ends[0].is_nan() {
                    self.trip.ends = far_apart(navmesh).unwrap_or_default();
                }
                if let Ok(triangles) = navmesh.exact_polygons(&[]) {
                    self.trip.show(navmesh, &triangles, &self.agent, 0.0, Cut::NONE, canvas);
                }
            }
            Err(cause) => canvas.report.headline(cause.to_string(), Ink::RED),
        }
        self.ground = Some(ground);
        self.show_ghost(is_held, canvas);
        // The nearest valid place is too slow to follow a drag, so it is found on letting go.
        self.verdict.take_if(|_| is_held);
    }

    fn query(&self, _: Inputs) -> Option<Query> {
        self.trip.ends[0].is_finite().then(|| {
            let ground = Ground::Floor(self.plan().free_zones());
            Query::Paths(Paths { ground, agent: self.agent, pairs: vec![self.trip.ends], search: Search::Exact })
        })
    }

    fn retype(&mut self, query: &Query) -> bool {
        self.trip.retype(query)
    }

    fn turn_to(&mut self, item: usize) {
        self.trip.turn_to(item);
    }
}
