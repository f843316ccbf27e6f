//! A floor plan with obstacles to drag, and a ghost that asks whether it may stay.

use super::trip::Trip;
use crate::geometry::Obb;
use crate::geometry::planar::{Convex, Region, lifted};
use crate::lab::demos::container::draw_room;
use crate::lab::demos::{Canvas, Controls, Demo, Inputs, Stage};
use crate::lab::draw::Ink;
use crate::lab::navmesh::{Agent, FloorPlan, NavMesh, Obstacle, Search, Validation};
use crate::lab::query::{Ground, Paths, Query};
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
    ([5.6, 2.5, 2.6], [0.9, 0.3, 0.9], 0.0),
    ([5.5, 0.5, 6.6], [0.9, 1.0, 0.9], 0.0),
];

pub(in crate::lab::demos) struct Walk {
    zones: Vec<Region>,
    agent: Agent,
    things: Vec<Obb>,
    ghost: Option<Obb>,
    trip: Trip,
    /// The pairs of a query, and which is on show, from 1.
    pairs: Vec<[DVec3; 2]>,
    pair: usize,
    /// Both are None after a change.
    ground: Option<crate::Result<NavMesh>>,
    verdict: Option<(Option<Validation>, Option<DVec2>)>,
}

impl Default for Walk {
    fn default() -> Self {
        let mut things: Vec<Obb> = THINGS
            .iter()
            .map(|&(center, size, turn)| {
                Obb::turned(center.into(), DVec3::from(size) / 2.0, DQuat::from_rotation_y(turn))
            })
            .collect();
        let zones = vec![Region { rings: vec![OUTLINE.map(DVec2::from).into()] }];
        Self {
            ghost: things.pop(),
            things,
            ..Self::of(zones, Agent::new(0.3, 1.8), vec![[dvec3(1.2, 0.0, 5.2), dvec3(9.6, 0.0, 6.9)]])
        }
    }
}

fn obstacle(shape: &Obb) -> Obstacle {
    Obstacle { outline: Convex::hull(&shape.corners().map(DVec3::xz)), bottom: shape.bounds().min.y }
}

impl Walk {
    pub fn of(zones: Vec<Region>, agent: Agent, pairs: Vec<[DVec3; 2]>) -> Self {
        let trip = Trip::new(pairs.first().copied().unwrap_or_default());
        Self { zones, agent, things: Vec::new(), ghost: None, trip, pairs, pair: 1, ground: None, verdict: None }
    }

    fn plan(&self) -> FloorPlan {
        FloorPlan {
            zones: self.zones.clone(),
            obstacles: self.things.iter().map(obstacle).collect(),
            agent: self.agent,
        }
    }

    fn show_ghost(&mut self, is_held: bool, canvas: &mut Canvas) {
        let Some(ghost) = self.ghost else { return };
        let (plan, ends) = (self.plan(), self.trip.ends.map(DVec3::xz));
        let (verdict, shift) = *self.verdict.get_or_insert_with(|| {
            let verdict = plan.validate(&obstacle(&ghost), &ends).ok();
            let shift = verdict
                .filter(|verdict| !verdict.is_valid && !is_held)
                .and_then(|_| plan.nearest_valid(&obstacle(&ghost), &ends).ok()?);
            (verdict, shift)
        });
        let (text, ink) = match verdict {
            Some(Validation { blocks_path: true, .. }) => ("blocks the way", Ink::RED),
            Some(Validation { fits: true, .. }) => ("may stay here", Ink::WHITE),
            _ => ("does not fit", Ink::ORANGE),
        };
        canvas.draw.glass_box(ghost.corners(), ink);
        canvas.draw.block(ghost.corners(), ink.faded(0.12));
        canvas.draw.label(ghost.center + DVec3::Y * ghost.half.y, format!("ghost: {text}"), ink);
        canvas.report.inked("The ghost", text, ink);
        if let Some(shift) = shift.map(|shift| lifted(shift, 0.0)) {
            canvas.draw.wire_box(ghost.corners().map(|corner| corner + shift), Ink::GREEN, 1.2);
            canvas.draw.arrow([ghost.center, ghost.center + shift], Ink::GREEN);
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
        if self.pairs.len() > 1 && controls.count("Pair", &mut self.pair, 1..=self.pairs.len()) {
            (self.trip.ends, self.trip.found) = (self.pairs[self.pair - 1], None);
        }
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
        for (shape, is_solid) in
            self.ghost.iter_mut().map(|ghost| (ghost, false)).chain(self.things.iter_mut().map(|thing| (thing, true)))
        {
            if let Some(shift) = canvas.hand.boxed(shape, DVec3::Y) {
                (shape.center, is_held) = (shape.center + shift, true);
                self.ground.take_if(|_| is_solid);
            }
        }
        if is_held || self.ground.is_none() {
            (self.trip.found, self.verdict) = (None, None);
        }
        self.zones
            .iter()
            .for_each(|zone| draw_room(zone, if self.ghost.is_some() { 0.7 } else { 0.0 }, &mut canvas.draw));
        for thing in &self.things {
            let is_overhead = obstacle(thing).bottom >= self.agent.height;
            canvas.draw.block(thing.corners(), if is_overhead { Ink::YELLOW.faded(0.15) } else { Ink::rgb(0xc79a68) });
            if is_overhead {
                canvas.draw.label(thing.center, "overhead", Ink::GREY);
            }
        }
        let ground = self.ground.take().unwrap_or_else(|| self.plan().navmesh());
        match &ground {
            Ok(navmesh) => self.trip.show(navmesh, &self.agent, 0.0, canvas),
            Err(cause) => canvas.report.headline(cause.to_string(), Ink::RED),
        }
        self.ground = Some(ground);
        self.show_ghost(is_held, canvas);
        // The nearest valid place is too slow to follow a drag, so it is found on letting go.
        self.verdict.take_if(|_| is_held);
    }

    fn query(&self, _: Inputs) -> Option<Query> {
        Some(Query::Paths(Paths {
            ground: Ground::Floor(self.plan().free_zones()),
            agent: self.agent,
            pairs: vec![self.trip.ends],
            search: Search::Exact,
        }))
    }
}
