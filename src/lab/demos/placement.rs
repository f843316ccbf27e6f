//! The tree search at work on a room.

use super::navmesh::draw_ground;
use super::{Canvas, Controls, Demo, Inputs, Product, Stage};
use crate::Result;
use crate::base::text::grouped;
use crate::export::Piece;
use crate::geometry::planar::lifted;
use crate::lab::draw::{Drawing, Ink};
use crate::lab::navmesh::NavMesh;
use crate::lab::placement::{Layout, Options, Pose, Room, Search, Window, corners_of};
use glam::{DVec2, DVec3, Vec3Swizzles, dvec3};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// The most time that the search takes out of one frame.
const FRAME_SHARE: Duration = Duration::from_millis(40);
const SHOWN_CANDIDATES: usize = 90;
const MOST_LABELS: usize = 100;

pub(super) struct Furnishing {
    room: Room,
    seed: usize,
    /// An index into iterations a second.
    pace: usize,
    search: Option<Result<Search>>,
    is_done: bool,
    poses: Vec<Option<Pose>>,
    /// The object that was last dragged, and whether it still is.
    chosen: Option<(usize, bool)>,
    /// With the poses that it is for.
    ground: Option<(Vec<Option<Pose>>, Option<NavMesh>)>,
    /// Whether to draw the candidates, and the walkable floor.
    shows: [bool; 2],
    names_all: bool,
    wants_frost: bool,
    wants_file: bool,
}

impl Furnishing {
    pub fn built_in(text: &str) -> Self {
        Self::of(Room::from_json(text).expect("the embedded rooms are valid, as the tests check"))
    }

    pub fn of(room: Room) -> Self {
        let poses = vec![None; room.objects.len()];
        Self {
            room,
            seed: 1,
            pace: 1,
            search: None,
            is_done: false,
            poses,
            chosen: None,
            ground: None,
            shows: [true; 2],
            names_all: false,
            wants_frost: false,
            wants_file: false,
        }
    }

    fn advance(&mut self, canvas: &mut Canvas) {
        let search = self.search.get_or_insert_with(|| {
            self.is_done = false;
            Search::new(Arc::new(self.room.clone()), Options { seed: self.seed as u64, ..Options::default() })
        });
        let Ok(running) = search else { return };
        let pace = if self.wants_file { 2 } else { self.pace };
        let (start, allowed) = (Instant::now(), 1.0 + canvas.tick(!self.is_done) * [60.0, 500.0, f64::MAX][pace]);
        running.trace.get_or_insert_default();
        let mut outcome = Ok(!self.is_done);
        for _ in
            (0..).take_while(|&done| canvas.is_patient || (f64::from(done) < allowed && start.elapsed() < FRAME_SHARE))
        {
            let Ok(true) = outcome else { break };
            outcome = running.step();
            running
                .trace
                .iter_mut()
                .for_each(|trace| drop(trace.drain(..trace.len().saturating_sub(SHOWN_CANDIDATES))));
        }
        self.poses = running.poses();
        self.is_done = !matches!(outcome, Ok(true));
        if let Err(cause) = outcome {
            *search = Err(cause);
        }
    }

    /// Dragging an object pins it where it is let go, and the search starts again around it.
    fn handle(&mut self, canvas: &mut Canvas) {
        let shift = canvas.hand.body(DVec3::Y, |ray| self.first_hit(ray).map(|hit| hit.1));
        if let Some(ray) = canvas.hand.press() {
            self.chosen = self.first_hit(&ray).map(|(index, _)| (index, false));
        }
        let Some((index, is_dragged)) = &mut self.chosen else { return };
        match (shift, &mut self.poses[*index]) {
            (Some(shift), Some(pose)) if shift != DVec3::ZERO => {
                (pose.center, *is_dragged) = (pose.center + shift, true)
            }
            (None, Some(pose)) if *is_dragged => {
                (self.room.objects[*index].pinned, self.search, *is_dragged) =
                    (Some(self.room.nudged_inside(*index, *pose)), None, false)
            }
            _ => {}
        }
    }

    fn draw_room(&self, draw: &mut Drawing) {
        draw_piece(&self.room.floor_piece(), draw);
        for [a, b] in self.room.plan().edges() {
            draw.wire([lifted(a, 0.0), lifted(b, 0.0)], Ink::GREY, 2.0);
            draw.face(
                &[lifted(a, 0.0), lifted(b, 0.0), lifted(b, self.room.height), lifted(a, self.room.height)],
                Ink::BLUE.faded(0.012),
            );
        }
        for &Window { opening, heights: [sill, top] } in &self.room.windows {
            let [a, b] = [-0.5, 0.5].map(|share| opening.at + opening.inward.perp() * opening.width * share);
            let pane = [lifted(a, sill), lifted(b, sill), lifted(b, top), lifted(a, top)];
            draw.face(&pane, Ink::BLUE.faded(0.1));
            for side in 0..4 {
                draw.wire([pane[side], pane[(side + 1) % 4]], Ink::BLUE.faded(0.7), 1.4);
            }
            draw.label_at(lifted(opening.at, top), 10.0, "window", Ink::BLUE);
        }
        for (corners, heights) in self.room.avoided() {
            draw.wire_box(
                std::array::from_fn(|corner| {
                    lifted(corners[[0, 1, 3, 2][corner % 2 + corner / 4 * 2]], heights[corner / 2 % 2])
                }),
                Ink::RED.faded(0.35),
                1.0,
            );
        }
        for door in &self.room.doors {
            let hinge = door.at + door.inward.perp() * door.width / 2.0;
            let arc = (0..=12).map(|piece| {
                hinge
                    + DVec2::from_angle(f64::from(piece) / 12.0 * -std::f64::consts::FRAC_PI_2).rotate(door.inward)
                        * door.width
            });
            draw.face(
                &arc.chain([hinge]).map(|corner| lifted(corner, 0.0)).collect::<Vec<_>>(),
                Ink::ORANGE.faded(0.3),
            );
            draw.label_at(lifted(door.at, 0.0), 0.0, "door", Ink::ORANGE);
        }
    }

    /// The nearest object that a ray meets, and how far along.
    fn first_hit(&self, ray: &crate::geometry::DRay) -> Option<(usize, f64)> {
        let hit = |(index, pose): (usize, &Option<Pose>)| {
            Some((index, (*pose)?.shape(self.room.objects[index].size).hit(ray)?.near))
        };
        self.poses.iter().enumerate().filter_map(hit).min_by(|a, b| a.1.total_cmp(&b.1))
    }

    fn pointed_at(&self, canvas: &Canvas) -> Option<usize> {
        self.first_hit(&canvas.hand.hover()?).map(|(index, _)| index)
    }

    fn draw_objects(&self, pointed_at: Option<usize>, draw: &mut Drawing) {
        for (index, pose) in self.poses.iter().enumerate().filter_map(|(index, pose)| Some((index, (*pose)?))) {
            let (object, is_chosen) = (&self.room.objects[index], self.chosen.is_some_and(|chosen| chosen.0 == index));
            draw_piece(&self.room.piece(index, pose), draw);
            if object.stands() {
                let (nose, side) =
                    (pose.center.xz() + pose.front * (object.size.z / 2.0 + 0.02), pose.front.perp() * 0.1);
                draw.face(
                    &[nose - side, nose + pose.front * 0.13, nose + side].map(|corner| lifted(corner, 0.0)),
                    Ink::WHITE.faded(0.6),
                );
            } else if !object.rests() && !object.is_rug() && object.role != crate::lab::placement::Role::Other {
                draw.wire([pose.center, pose.center.with_y(self.room.height)], Ink::GREY.faded(0.5), 1.0);
            }
            if is_chosen || object.pinned.is_some() {
                draw.wire_box(
                    corners_of(&self.room, index, pose),
                    if is_chosen { Ink::WHITE } else { Ink::YELLOW },
                    1.5,
                );
            }
            if is_chosen || pointed_at == Some(index) || (self.names_all && index < MOST_LABELS) {
                let name = format!("{}{}", object.id, if object.pinned.is_some() { " (pinned)" } else { "" });
                // Over the box's far corners too, so that it covers nothing of its own object.
                let above = 0.5 * object.size.y + 0.35 * object.size.x.max(object.size.z);
                draw.label_at(pose.center + DVec3::Y * above, 8.0, name, Ink::WHITE.faded(0.85));
            }
        }
    }

    fn draw_search(&self, search: &Search, canvas: &mut Canvas) {
        let Some((deciding, mut visits, size)) = search.tree() else { return };
        for &(index, pose, score) in search.trace.iter().flatten().filter(|_| self.shows[0]) {
            let corners = corners_of(&self.room, index, pose);
            let ink = score.map_or(Ink::GREY.faded(0.2), |score| Ink::RED.mixed(Ink::GREEN, score * 1.2).faded(0.8));
            canvas.draw.outline(&[0, 1, 5, 4].map(|corner| corners[corner]), ink, 1.2);
        }
        visits.sort_by_key(|visit| std::cmp::Reverse(visit.1));
        let most = visits.first().map_or(1.0, |visit| f64::from(visit.1.max(1)));
        canvas.report.row("Tree", format!("{} nodes", grouped(size)));
        canvas.report.inked("Deciding", self.room.objects[deciding].id.clone(), Ink::VIOLET);
        for (rank, &(pose, count)) in visits.iter().enumerate().take(6) {
            canvas.draw.dot(pose.center, Ink::VIOLET.faded(0.8), 3.0 + 10.0 * (f64::from(count) / most).sqrt() as f32);
            canvas.report.bar(
                format!("Pose {}", rank + 1),
                format!("{count} visits"),
                Ink::VIOLET,
                [0.0, f64::from(count) / most],
            );
        }
    }
}

fn draw_piece(piece: &Piece, draw: &mut Drawing) {
    draw.painted_faces(piece.corners.iter().copied(), piece.triangles.iter().copied());
}

impl Demo for Furnishing {
    fn stage(&mut self, _: Inputs) -> Stage {
        let [low, high] = self.room.plan().bounds();
        Stage::around([lifted(low, 0.0), lifted(high, 0.6 * self.room.height)])
            .scaled(0.95)
            .seen_from(dvec3(0.25, 0.8, 0.55))
    }

    fn controls(&mut self, controls: &mut dyn Controls) {
        if controls.count("Seed", &mut self.seed, 1..=100) {
            self.search = None;
        }
        controls.choice("Pace", &mut self.pace, &["Slow", "Brisk", "Full"]);
        controls.switch("Show candidates", &mut self.shows[0]);
        controls.switch("Show the walkable floor", &mut self.shows[1]);
        controls.switch("Name every object", &mut self.names_all);
        self.wants_file |= controls.button("Save the layout…");
        self.wants_frost |= controls.button("Frost this room");
        if let Some((index, pose)) =
            self.chosen.and_then(|(index, _)| Some((index, self.poses[index].or(self.room.objects[index].pinned)?)))
        {
            let mut is_pinned = self.room.objects[index].pinned.is_some();
            if controls.switch(&format!("Pin {}", self.room.objects[index].id), &mut is_pinned) {
                (self.room.objects[index].pinned, self.search) = (is_pinned.then_some(pose), None);
            }
            if controls.button("Turn it a quarter, and pin it") {
                (self.room.objects[index].pinned, self.search) =
                    (Some(self.room.nudged_inside(index, Pose { front: pose.front.perp(), ..pose })), None);
            }
        }
        if self.room.objects.iter().any(|object| object.pinned.is_some()) && controls.button("Unpin everything") {
            self.room.objects.iter_mut().for_each(|object| object.pinned = None);
            self.search = None;
        }
    }

    fn frame(&mut self, canvas: &mut Canvas) {
        self.handle(canvas);
        if !self.chosen.is_some_and(|chosen| chosen.1) {
            self.advance(canvas);
        }
        if self.shows[1] && (self.is_done || self.poses.len() <= 80) {
            self.ground.take_if(|(poses, _)| *poses != self.poses);
            let (_, ground) = self
                .ground
                .get_or_insert_with(|| (self.poses.clone(), self.room.floor_plan(&self.poses).navmesh().ok()));
            ground.iter().for_each(|ground| draw_ground(ground, &mut canvas.draw));
        }
        self.draw_room(&mut canvas.draw);
        self.draw_objects(self.pointed_at(canvas), &mut canvas.draw);
        if std::mem::take(&mut self.wants_frost) {
            canvas.to_frost = Some(self.room.pieces(&self.poses));
        }
        let search = match &self.search {
            Some(Ok(search)) => search,
            Some(Err(cause)) => return canvas.report.headline(cause.to_string(), Ink::RED),
            None => return,
        };
        let (layout, report) = (search.layout(), &mut canvas.report);
        // A click during the search waits for its end.
        if self.is_done && std::mem::take(&mut self.wants_file) {
            let (layout, room) = (layout.clone(), self.room.clone());
            canvas.to_save = Some(Product {
                title: "Save the layout",
                name: "layout.json".into(),
                extensions: Layout::EXTENSIONS,
                save: Box::new(move |path| layout.save(&room, path)),
            });
        }
        let placed =
            format!("{} of {} placed, score {:.2}", layout.objects.len(), self.poses.len(), layout.stats.score);
        match self.is_done {
            true => report.headline(placed, if layout.unplaced.is_empty() { Ink::GREEN } else { Ink::YELLOW }),
            false => report.headline(format!("Searching: {placed}"), Ink::WHITE),
        }
        report.row("Iterations", grouped(layout.stats.iterations));
        report.row("Candidates", grouped(layout.stats.candidates));
        report.row("Refused for overlap", grouped(layout.stats.collisions_resolved));
        report.notes.extend(
            layout.unplaced.iter().filter(|_| self.is_done).take(8).map(|left| format!("{}: {}", left.id, left.reason)),
        );
        report.notes.extend(layout.misfits.iter().filter(|_| self.is_done).take(4).map(ToString::to_string));
        report.notes.extend(self.room.warnings().iter().take(4).cloned());
        self.draw_search(search, canvas);
    }
}
