//! The hard rules, which no layout breaks.

use super::Room;
use super::arrangement::{ARM, Arrangement, Item};
use super::footprint::{Footprint, Pose, SLACK};
use super::room::Object;
use super::rule::Rule;
use crate::Result;
use crate::geometry::planar::{Convex, Gjk};
use glam::DVec2;
use std::ops::ControlFlow::{Break, Continue};

/// The cosine of the 30° within which an object faces its target.
const FACING: f64 = 0.866_025_403_784_438_7;
/// How far from a wall a back that is against it may be, in metres.
const WALL_GAP: f64 = 0.048;
/// A pinned height may be this far off, since people round.
const HEIGHT_SLACK: f64 = 0.0015;

fn require(holds: bool, rule: Rule) -> std::result::Result<(), Rule> {
    if holds { Ok(()) } else { Err(rule) }
}

impl Arrangement {
    /// The first rule, short of those of walking, that an object would break at a pose.
    pub fn check(&self, index: usize, pose: Pose) -> std::result::Result<(), Rule> {
        let (room, object) = (&*self.room, &self.room.objects[index]);
        let (print, bottom, top) =
            (pose.footprint(object.size), pose.center.y - object.size.y / 2.0, pose.center.y + object.size.y / 2.0);
        let heights = object.role.center_heights(0.0, room.height, object.size.y);
        require(
            heights.is_some_and(|[low, high]| (low - HEIGHT_SLACK..=high + HEIGHT_SLACK).contains(&pose.center.y)),
            Rule::Height,
        )?;
        let carries = |item: &Item| {
            object.on.map_or(!room.objects[item.index].is_rug(), |on| on == item.index)
                && (item.shape.bounds().max.y - bottom).abs() <= HEIGHT_SLACK
                && item.print.covers(&print)
        };
        require(!object.rests() || self.any_in([print.center; 2], carries), Rule::Support)?;
        require(room.floor.holds(&print), Rule::Room)?;
        require(object.zone.is_none_or(|zone| room.zones[zone].holds(&print)), Rule::Zone)?;
        require(!object.against_wall || backs_onto_wall(room, &print), Rule::Wall)?;

        // A rule between two objects is checked when the second of them arrives, whichever that is.
        for (other, placed) in object
            .partners()
            .chain(object.followers.iter().copied())
            .filter_map(|other| Some((other, self.print_of(other)?)))
        {
            between(object, &print, other, &placed)?;
            between(&room.objects[other], &placed, index, &print)?;
        }
        for area in &room.keep_clear {
            let meets = top.min(area.heights[1]) - bottom.max(area.heights[0]) > SLACK
                && print.separation(&area.print) < -SLACK;
            require(!meets || (object.is_rug() && area.rule == Rule::Swing), area.rule)?;
        }
        let mut shape = pose.shape(object.size);
        shape.half -= SLACK;
        shape.half.y = (shape.half.y - HEIGHT_SLACK * f64::from(u8::from(object.pinned.is_some()))).max(0.0);
        // A rug is in the way of other rugs, and of nothing else.
        let is_in_the_way =
            |item: &Item| room.objects[item.index].is_rug() == object.is_rug() && item.shape.overlaps(&shape);
        let found =
            self.items.query(shape.bounds(), |_, item| if is_in_the_way(item) { Break(()) } else { Continue(()) });
        require(found.is_continue(), Rule::Overlap)
    }

    /// Whether the NavMesh agrees that every door and every piece of floor furniture can be reached.
    pub fn is_walkable(&self) -> Result<bool> {
        let room = &*self.room;
        let Some(first) = room.doors.first() else { return Ok(true) };
        let ground = room.floor_plan(&self.poses).navmesh()?;
        let island = |door| ground.island_at(room.threshold(door), 0.04);
        let (main, reach) = (island(first), room.agent.radius + ARM + 0.005);
        let is_reached = |part: Footprint| {
            let outline = part.outline();
            let [low, high] = outline.bounds();
            ground.near([low - reach, high + reach]).iter().any(|(_, corners, island)| {
                Some(*island) == main && Gjk::new(&outline, &Convex::hull(corners)).gap <= reach
            })
        };
        let mut parts = self.items.iter().filter_map(|(_, item)| Self::used_from(room, item.index, &item.print));
        Ok(main.is_some() && room.doors.iter().all(|door| island(door) == main) && parts.all(is_reached))
    }
}

/// The rules that `object` has about the object numbered `other`.
fn between(object: &Object, print: &Footprint, other: usize, placed: &Footprint) -> std::result::Result<(), Rule> {
    let toward = placed.center - print.center;
    require(object.near != Some(other) || print.distance(placed) <= object.within + SLACK, Rule::Near)?;
    require(object.facing != Some(other) || toward.dot(print.front) >= FACING * toward.length(), Rule::Facing)
}

fn backs_onto_wall(room: &Room, print: &Footprint) -> bool {
    let [left, right, ..] = print.corners();
    let is_by = |wall: &Footprint, at: DVec2| (wall.local(at).abs() - wall.half).max(DVec2::ZERO).length() <= WALL_GAP;
    // Most backs lie along one wall. One along a run of short walls is tried every centimetre.
    let pieces = (left.distance(right) * 100.0).clamp(1.0, 2000.0) as usize;
    let along = || (0..=pieces).map(|piece| left.lerp(right, piece as f64 / pieces as f64));
    let walls = &room.floor.walls;
    walls.iter().any(|wall| is_by(wall, left) && is_by(wall, right))
        || [right].into_iter().chain(along()).all(|at| walls.iter().any(|wall| is_by(wall, at)))
}
