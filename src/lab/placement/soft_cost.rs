//! How much a person would like a valid pose, from 0 to 1. Each soft cost adds to a penalty.

use super::Role;
use super::arrangement::{Arrangement, Item};
use super::footprint::{Footprint, Pose};
use super::room::Object;
use super::rule::Rule;
use glam::DVec2;

/// In metres: a walkway that feels generous, the floor kept clear before furniture, and how far off things still count.
const AISLE: f64 = 0.9;
const FORECOURT: f64 = 0.75;
const NEIGHBOURHOOD: f64 = 2.4;
const WIDEST_NIGHTSTAND: f64 = 0.75;
/// The penalties for a screen that is seen edge-on, and for each metre that a nightstand is from the head of its bed.
const EDGE_ON: f64 = 6.0;
const FROM_THE_HEAD: f64 = 4.0;

/// The gap that looks right between an object and the one that it is near.
pub(super) fn easy_gap(object: &Object) -> f64 {
    if object.within <= 0.3 { 0.3 * object.within } else { (0.8 * object.within).min(0.45) }
}

/// 0 when two directions are parallel or square, and 1 at 45°.
fn askew(a: DVec2, b: DVec2) -> f64 {
    2.0 * (a.dot(b) * a.perp_dot(b)).abs()
}

/// A gap too narrow to walk through is wasted, and one under `wanted` is tight. `may_touch` forgives no gap at all.
fn pinch(gap: f64, wanted: f64, may_touch: bool) -> f64 {
    if may_touch && gap < 0.06 { 0.0 } else { (1.0 - gap / wanted).clamp(0.0, 1.0) }
}

impl Arrangement {
    pub fn score(&self, index: usize, pose: Pose) -> f64 {
        let object = &self.room.objects[index];
        let print = pose.footprint(object.size);
        let penalty = if object.is_rug() {
            self.underfoot(index, &print)
        } else if object.rests() {
            self.on_top(index, pose, &print)
        } else if object.stands() {
            self.by_partners(index, &print) + self.by_walls(index, &print) + self.by_neighbours(index, &print)
        } else {
            self.aloft(index, pose, &print)
        };
        1.0 / (1.0 + penalty + self.by_viewers(index, &print) + self.by_wishes(index, &print))
    }

    /// What is watched from a seat, such as a screen or the stand that it is on, should be turned toward the seat.
    /// Each pair is judged when the second of them is placed.
    fn by_viewers(&self, index: usize, print: &Footprint) -> f64 {
        let objects = &self.room.objects;
        let turned_away = |thing: &Footprint, other: &Footprint| {
            let toward = (other.center - thing.center).normalize_or_zero();
            EDGE_ON * (1.0 - thing.front.dot(toward))
        };
        // A seat with a rule about facing is already held to it.
        let ill_seen = |target: &Footprint, seat: usize, seat_print: &Footprint| {
            let is_free = objects[seat].facing.is_none();
            turned_away(target, seat_print) + if is_free { turned_away(seat_print, target) } else { 0.0 }
        };
        let mut penalty = 0.0;
        for target in [Some(index), objects[index].on].into_iter().flatten() {
            for &seat in &objects[target].viewers {
                penalty += self.print_of(seat).map_or(0.0, |seat_print| ill_seen(print, seat, &seat_print));
            }
        }
        if let Some(target) = objects[index].watches.and_then(|target| self.print_of(target)) {
            penalty += ill_seen(&target, index, print);
        }
        penalty
    }

    /// Whether it is a small piece that belongs at the head of a bed. A bench as wide as the bed belongs at its foot.
    pub fn is_bedside(&self, index: usize) -> bool {
        let object = &self.room.objects[index];
        let bed = object.near.map(|other| &self.room.objects[other]).filter(|other| other.is_bed);
        object.facing.is_none() && bed.is_some_and(|bed| object.size.x <= WIDEST_NIGHTSTAND.min(0.8 * bed.size.x))
    }

    /// A rug lies square, in the middle of what it goes with or else of the open floor, and clear of the doors.
    fn underfoot(&self, index: usize, print: &Footprint) -> f64 {
        let room = &*self.room;
        let in_doorways =
            room.keep_clear.iter().filter(|area| area.rule == Rule::Swing && print.separation(&area.print) < 0.0);
        let mut penalty =
            2.0 * askew(print.front, room.floor.nearest_wall(print.center).front) + 0.2 * in_doorways.count() as f64;
        let anchor = room.objects[index].near;
        match anchor.and_then(|other| self.print_of(other)) {
            Some(anchor) => {
                penalty += anchor.center.distance(print.center) + 0.3 * print.front.perp_dot(anchor.front).abs()
            }
            None => {
                penalty += pinch(room.floor.region.nearest_edge_point(print.center).distance(print.center), 2.0, false)
            }
        }
        self.around(print, 0.0, |item| {
            let is_stray = room.objects[item.index].against_wall && anchor != Some(item.index);
            if is_stray && room.objects[item.index].stands() && print.separation(&item.print) < 0.0 {
                penalty += 0.2;
            }
        });
        penalty
    }

    fn around(&self, print: &Footprint, margin: f64, mut visit: impl FnMut(&Item)) {
        let reach = DVec2::new(print.reach(DVec2::X), print.reach(DVec2::Y)) + margin;
        self.any_in([print.center - reach, print.center + reach], |item| {
            visit(item);
            false
        });
    }

    /// Whether chairs or the like will gather around it, so that it needs room on every side.
    fn is_hub(&self, index: usize) -> bool {
        let objects = &self.room.objects;
        let gathers = |&&other: &&usize| {
            objects[other].stands() && objects[other].near == Some(index) && objects[other].facing == Some(index)
        };
        !objects[index].against_wall
            && objects[index].near.is_none()
            && objects[index].followers.iter().any(|other| gathers(&other))
    }

    /// Whether it is a thing with no ties, such as a crate or a plant, that may as well be stowed beside others.
    fn is_loose(&self, index: usize) -> bool {
        let object = &self.room.objects[index];
        object.partners().next().is_none() && !object.followers.iter().any(|&other| self.room.objects[other].stands())
    }

    fn by_partners(&self, index: usize, print: &Footprint) -> f64 {
        let (objects, object) = (&self.room.objects, &self.room.objects[index]);
        let mut penalty = 0.0;
        if let Some((other, anchor)) = object.near.and_then(|other| Some((other, self.print_of(other)?))) {
            let local = anchor.local(print.center);
            let is_at_end = local.x.abs() - anchor.half.x > local.y.abs() - anchor.half.y;
            let (along, length) = if is_at_end { (local.y, anchor.half.y) } else { (local.x, anchor.half.x) };
            let is_in_front = !is_at_end && local.y > 0.0;
            penalty +=
                1.5 * askew(print.front, anchor.front) + 0.6 * (print.separation(&anchor) - easy_gap(object)).abs();
            if self.is_bedside(index) {
                let from_head = local.y - print.reach(anchor.front) + anchor.half.y;
                penalty += FROM_THE_HEAD * from_head.abs() + 1.0 - print.front.dot(anchor.front);
            } else if object.against_wall {
                penalty += 1.0 - print.front.dot(anchor.front).max(0.0);
            } else {
                // Seats share a side evenly when there are more of them than sides.
                let seats = objects[other]
                    .followers
                    .iter()
                    .filter(|&&seat| objects[seat].stands() && objects[seat].near == Some(other))
                    .count();
                let places: &[f64] = if seats > 4 && length > 2.0 * print.half.x { &[0.5, 0.66, 0.0] } else { &[0.0] };
                penalty +=
                    1.5 * places.iter().map(|place| (along.abs() / length - place).abs()).fold(f64::MAX, f64::min);
                let has_a_front = objects[other].against_wall || objects[other].facing.is_some();
                penalty += if has_a_front && !is_in_front { 1.2 } else { 0.0 };
                let way = if is_at_end { anchor.side() } else { anchor.front };
                penalty += if object.facing.is_none() && print.reach(way) > print.reach(way.perp()) + 1e-6 {
                    0.7
                } else {
                    0.0
                };
            }
        }
        if let Some(target) = object.facing.and_then(|other| self.print_of(other)) {
            let local = print.local(target.center);
            if object.near != object.facing {
                penalty += 3.0 * local.x.abs() / local.y.max(0.1)
                    + 0.4 * (print.separation(&target) - 2.2).abs()
                    + 0.7 * (1.0 + print.front.dot(target.front));
            }
        }
        penalty
    }

    fn by_walls(&self, index: usize, print: &Footprint) -> f64 {
        let (room, object, is_hub) = (&*self.room, &self.room.objects[index], self.is_hub(index));
        let (is_loose, forecourt) = (self.is_loose(index), print.forecourt(FORECOURT));
        let mut penalty = 2.0 * askew(print.front, room.floor.nearest_wall(print.center).front);
        let mut touched = 0;
        for wall in &room.floor.walls {
            let gap = print.separation(wall);
            touched += usize::from(gap < 0.06);
            penalty += if is_hub {
                0.9 * pinch(gap, 1.3, false)
            } else {
                0.35 * pinch(gap, 0.65, object.near.is_none() || object.against_wall)
            };
            penalty += if object.near.is_none() && !is_hub && forecourt.separation(wall) < -0.01 { 0.8 } else { 0.0 };
        }
        for door in room.keep_clear.iter().filter(|area| area.rule == Rule::Swing) {
            penalty += 0.3 * pinch(print.separation(&door.print), if is_hub { 1.3 } else { 0.5 }, false);
        }
        // What is slept in or sat before looks best clear of corners; what is only stored looks best out of the way.
        let is_centrepiece = object.followers.iter().any(|&other| {
            room.objects[other].stands() && (room.objects[other].against_wall || room.objects[other].near.is_none())
        });
        penalty
            + match touched {
                2.. if is_centrepiece => 0.5,
                0 if is_loose && room.objects.len() < 60 => 0.6,
                1 if is_loose && !object.against_wall && room.objects.len() < 60 => 0.15,
                _ => 0.0,
            }
    }

    fn by_neighbours(&self, index: usize, print: &Footprint) -> f64 {
        let (objects, object) = (&self.room.objects, &self.room.objects[index]);
        let (is_hub, is_loose, forecourt) = (self.is_hub(index), self.is_loose(index), print.forecourt(FORECOURT));
        let (mut penalty, mut crowd, mut lines_up) = (0.0, 0.0, false);
        self.around(print, NEIGHBOURHOOD, |item| {
            let other = &objects[item.index];
            if !other.stands() || object.near == Some(item.index) || other.near == Some(index) {
                return;
            }
            let gap = print.separation(&item.print);
            // Nothing should stand between a seat and what it faces, but the table that belongs to the seat.
            if let Some(target) = other
                .facing
                .filter(|&target| target != index && other.near != other.facing)
                .and_then(|target| self.print_of(target))
            {
                penalty += if print.separation(&Footprint::along([item.print.center, target.center], 0.4)) < 0.0 {
                    1.0
                } else {
                    0.0
                };
            }
            if object.near.is_some() && object.near == other.near {
                return;
            }
            let may_touch = (is_loose || object.against_wall) && (self.is_loose(item.index) || other.against_wall);
            let wanted = AISLE + 0.5 * f64::from(u8::from(is_hub) + u8::from(self.is_hub(item.index)));
            penalty += if may_touch { 0.35 } else { 0.9 } * pinch(gap, wanted, may_touch);
            penalty += if other.against_wall && print.separation(&item.print.forecourt(FORECOURT)) < -0.01 {
                0.9
            } else {
                0.0
            };
            penalty += if object.against_wall && forecourt.separation(&item.print) < -0.01 { 0.9 } else { 0.0 };
            penalty += 0.5 * askew(print.front, item.print.front) * pinch(gap, AISLE, false);
            lines_up |=
                print.local(item.print.center).abs().min_element() < 0.01 && (self.is_hub(item.index) || gap < 0.06);
            crowd += pinch(gap, NEIGHBOURHOOD, false);
        });
        let wants_a_row = (is_hub || (is_loose && objects.len() >= 60)) && !object.against_wall;
        penalty + 0.05 * crowd + if wants_a_row && !lines_up { 0.3 } else { 0.0 }
    }

    fn on_top(&self, index: usize, pose: Pose, print: &Footprint) -> f64 {
        let object = &self.room.objects[index];
        let (bottom, mut penalty) = (pose.center.y - object.size.y / 2.0, 0.0);
        self.around(print, 0.15, |item| {
            let bounds = item.shape.bounds();
            if (bounds.max.y - bottom).abs() < 0.002 && item.print.covers(print) {
                let support = &self.room.objects[item.index];
                penalty += 0.4 * (item.print.local(print.center) / item.print.half).length()
                    + 0.4 * (1.0 - print.front.dot(item.print.front));
                penalty += if object.on.is_none() {
                    (bottom - 0.75).abs()
                        + 1.5
                            * f64::from(u8::from(support.facing.is_some() || !super::furniture::has_flat_top(support)))
                } else {
                    0.0
                };
            } else if bounds.max.y > bottom && self.room.objects[item.index].rests() {
                penalty += 0.5 * pinch(print.separation(&item.print), 0.15, false);
            }
        });
        penalty
    }

    fn aloft(&self, index: usize, pose: Pose, print: &Footprint) -> f64 {
        let (room, object) = (&*self.room, &self.room.objects[index]);
        let is_in_the_way = pose.center.y - object.size.y / 2.0 < room.agent.height && object.role != Role::Other;
        let mut penalty = askew(print.front, room.floor.nearest_wall(print.center).front) * 0.5
            + if is_in_the_way { 0.6 } else { 0.0 };
        let anchor = object.near.and_then(|other| self.print_of(other));
        if let Some(anchor) = anchor {
            penalty += 2.0 * anchor.center.distance(print.center);
        } else if !object.against_wall {
            // With nothing to light in particular, it lights the room: from the middle, away from the walls.
            let to_wall = room.floor.region.nearest_edge_point(print.center).distance(print.center);
            penalty += pinch(to_wall, 2.0, false) * if object.role == Role::Lighting { 2.0 } else { 0.8 };
        }
        self.around(print, NEIGHBOURHOOD, |item| {
            let (other, gap) = (&room.objects[item.index], print.separation(&item.print));
            let shares_height = item.shape.bounds().max.y > pose.center.y - object.size.y / 2.0 - 0.3;
            penalty += match (other.stands() || other.rests(), shares_height) {
                (false, _) if anchor.is_none() && !other.is_rug() => 0.6 * pinch(gap, NEIGHBOURHOOD, false),
                (true, true) => 0.6 * pinch(gap, 0.5, false),
                _ => 0.0,
            };
        });
        penalty
    }
}
