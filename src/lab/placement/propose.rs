//! Candidate poses. Most are drawn from the places where a person would try an object, and the rest from anywhere.

use super::Role;
use super::arrangement::Arrangement;
use super::footprint::{Area, Footprint, Pose};
use super::room::Object;
use crate::base::random::Random;
use crate::geometry::planar::lifted;
use glam::{DVec2, Vec3Swizzles};

fn quarter_turned(direction: DVec2, random: &mut Random) -> DVec2 {
    [direction, direction.perp(), -direction, -direction.perp()][random.below(4)]
}

fn pick<const N: usize>(options: [f64; N], random: &mut Random) -> f64 {
    options[random.below(N)]
}

/// The object's footprint, to be moved into place.
fn facing(object: &Object, front: DVec2) -> Footprint {
    Footprint { center: DVec2::ZERO, front, half: object.size.xz() / 2.0 }
}

impl Arrangement {
    /// `None` if the object needs a support and has none.
    pub fn propose(&self, index: usize, random: &mut Random) -> Option<Pose> {
        let (room, object) = (&*self.room, &self.room.objects[index]);
        if object.pinned.is_some() {
            return object.pinned;
        }
        if object.rests() {
            return self.on_support(object, random);
        }
        // The rule may be the other object's, if that one is pinned or came first.
        let is_held_by =
            |&other: &usize| room.objects[other].near == Some(index) || room.objects[other].on == Some(index);
        let mut anchors = object.near.into_iter().chain(object.followers.iter().copied().filter(is_held_by));
        let anchor = anchors.find_map(|other| self.print_of(other));
        let target = object.facing.and_then(|other| self.print_of(other));
        let area = object.zone.map_or(&room.floor, |zone| &room.zones[zone]);
        let attraction =
            self.attraction(index, |count| random.below(count)).filter(|_| anchor.is_none() && random.below(3) == 0);
        let mut print = match (anchor, target, random.below(10)) {
            _ if attraction.is_some() && object.against_wall => self.by_wall(object, attraction, target, area, random),
            _ if object.against_wall => self.by_wall(object, anchor, target, area, random),
            (Some(anchor), _, 0..3) if object.stands() && self.is_bedside(index) => {
                at_the_head(object, &anchor, random)
            }
            (Some(anchor), _, chance) if !object.stands() && chance < 8 => over(object, &anchor, random),
            (Some(anchor), ..) => beside(object, &anchor, random),
            (None, Some(target), 0..7) => opposite(object, &target, random),
            (None, None, 0..3) if object.stands() => self.by_wall(object, None, None, area, random),
            (None, None, 3..7) if !self.placed.is_empty() => self.in_line(object, area, random),
            _ => self.anywhere(object, area, random),
        };
        if let Some(toward) = target
            .and_then(|target| (target.center - print.center).try_normalize())
            .filter(|toward| toward.dot(print.front) < 0.87 && !object.against_wall)
        {
            let square = [print.front, print.front.perp(), -print.front, -print.front.perp()]
                .into_iter()
                .find(|front| front.dot(toward) >= 0.87);
            print.front = square.unwrap_or(toward);
        }
        Some(Pose { center: lifted(print.center, self.height_for(object, random)), front: print.front })
    }

    fn height_for(&self, object: &Object, random: &mut Random) -> f64 {
        let [low, high] = object.role.center_heights(0.0, self.room.height, object.size.y).unwrap_or_default();
        let overhead = (self.room.agent.height + 0.05 + object.size.y / 2.0).clamp(low, high);
        match (object.role, random.below(5)) {
            (_, 0) => random.between(low, high),
            (Role::Other, _) if object.against_wall => 1.5f64.clamp(low, high),
            (Role::Other, 1..4) | (Role::Rug, _) => low,
            (Role::DecorationFloating, _) => overhead,
            _ if object.near.is_some() => overhead,
            _ => high,
        }
    }

    fn on_support(&self, object: &Object, random: &mut Random) -> Option<Pose> {
        let any = || self.placed.get(random.clone().below(self.placed.len())).map(|placed| placed.0);
        let base = object.on.or_else(|| object.near.filter(|_| random.clone().below(3) == 0)).or_else(any)?;
        let support = self.print_of(base)?;
        random.bits();
        let toward = object.facing.and_then(|other| (self.print_of(other)?.center - support.center).try_normalize());
        let front =
            if random.below(3) > 0 { toward.unwrap_or(support.front) } else { quarter_turned(support.front, random) };
        let print = facing(object, front);
        let spare =
            (support.half - DVec2::new(print.reach(support.side()), print.reach(support.front))).max(DVec2::ZERO);
        let mut share = || {
            pick([0.0, 0.0, 0.0, 0.7, -0.7, 1.0, -1.0, random.between(-1.0, 1.0), random.between(-1.0, 1.0)], random)
        };
        let top = self.poses[base]?.center.y + self.room.objects[base].size.y / 2.0;
        Some(Pose {
            center: lifted(support.at(spare * DVec2::new(share(), share())), top + object.size.y / 2.0),
            front,
        })
    }

    /// With its back to a wall: in a corner, in the middle, next to something, or anywhere along it.
    fn by_wall(
        &self,
        object: &Object,
        anchor: Option<Footprint>,
        target: Option<Footprint>,
        area: &Area,
        random: &mut Random,
    ) -> Footprint {
        let (floor, half) = (&self.room.floor, object.size.xz() / 2.0);
        let spot = anchor.map_or(self.anywhere(object, area, random).center, |anchor| {
            anchor.at(random.in_cube().xy().as_dvec2() * (anchor.half + object.within + half))
        });
        let wall = if anchor.is_none() && random.below(4) == 0 {
            &floor.walls[random.below(floor.walls.len())]
        } else {
            floor.nearest_wall(spot)
        };
        let mut neighbour = anchor;
        self.any_in([spot - 1.5, spot + 1.5], |item| neighbour.get_or_insert(item.print).half.x > 0.0);
        let (spare, side) = ((wall.half.x - half.x).max(0.0), pick([-1.0, 1.0], random));
        let next_to =
            |other: &Footprint, gap: f64| wall.local(other.center).x + side * (other.reach(wall.side()) + half.x + gap);
        let clear = &self.room.keep_clear;
        let along = match (random.below(10), neighbour, target) {
            (0..6, _, Some(target)) => wall.local(target.center).x,
            (0..8, Some(other), _) if anchor.is_some() => {
                next_to(&other, pick([0.0, 0.3, 0.3, 1.0], random) * object.within.min(0.2))
            }
            (0..3, ..) => side * spare,
            (3..5, Some(other), _) => next_to(&other, pick([0.0, 0.05, 0.9], random)),
            (5, ..) => 0.0,
            (6, ..) if !clear.is_empty() => next_to(&clear[random.below(clear.len())].print, 0.02),
            _ => wall.local(spot).x,
        };
        let along = if wall.half.x < half.x { along } else { along.clamp(-spare, spare) };
        Footprint { center: wall.at(DVec2::new(along, half.y)), front: wall.front, half }
    }

    /// In a row with something of its kind, touching it or an aisle away; or, for a light, over it.
    fn in_line(&self, object: &Object, area: &Area, random: &mut Random) -> Footprint {
        // Recent objects are the ones with room beside them.
        let back = if random.below(2) == 0 { self.placed.len().min(12) } else { self.placed.len() };
        let other = self.placed[self.placed.len() - 1 - random.below(back)].0;
        let Some(print) = self.print_of(other).filter(|_| self.room.objects[other].stands()) else {
            return self.anywhere(object, area, random);
        };
        if !object.stands() {
            return over(object, &print, random);
        }
        let (own, way) = (
            facing(object, if random.below(3) > 0 { print.front } else { print.side() }),
            quarter_turned(print.front, random),
        );
        let gap = if object.followers.is_empty() {
            pick([0.0, 0.04, 0.04, 1.0, 1.3], random)
        } else {
            pick([1.7, 2.0, 2.3], random)
        };
        Footprint { center: print.center + way * (print.reach(way) + own.reach(way) + gap), ..own }
    }

    fn anywhere(&self, object: &Object, area: &Area, random: &mut Random) -> Footprint {
        let [low, high] = area.region.bounds();
        let inset = (object.size.xz().min_element() / 2.0).min((high - low).min_element() / 2.0);
        let mut center = DVec2::from([0, 1].map(|axis| random.between(low[axis] + inset, high[axis] - inset)));
        match random.below(8) {
            0 => center = low.midpoint(high),
            // On a grid, so that things line up.
            1..6 => center = low + ((center - low) / 0.25).round() * 0.25,
            _ => {}
        }
        let front = if random.below(16) == 0 {
            random.direction().xy().as_dvec2().normalize_or(DVec2::Y)
        } else {
            quarter_turned(self.room.floor.nearest_wall(center).front, random)
        };
        Footprint { center, ..facing(object, front) }
    }
}

fn over(object: &Object, below: &Footprint, random: &mut Random) -> Footprint {
    let offset =
        if random.below(3) > 0 { DVec2::ZERO } else { random.in_cube().xy().as_dvec2() * (below.half + object.within) };
    Footprint { center: below.at(offset), ..facing(object, below.front) }
}

/// Along one side of another object, as a chair is at a table.
fn beside(object: &Object, anchor: &Footprint, random: &mut Random) -> Footprint {
    let way = if random.below(5) == 0 { anchor.front } else { quarter_turned(anchor.front, random) };
    let own = facing(object, if random.below(5) > 0 { -way } else { quarter_turned(way, random) });
    let length = anchor.reach(way.perp());
    let along = length * pick([0.0, 0.0, 0.0, 0.0, 0.5, -0.5, 0.66, -0.66, random.between(-1.2, 1.2)], random);
    let gap = if random.below(4) > 0 {
        super::soft_cost::easy_gap(object)
    } else {
        random.between(0.0, object.within.min(10.0))
    };
    Footprint { center: anchor.center + way * (anchor.reach(way) + own.reach(way) + gap) + way.perp() * along, ..own }
}

/// Beside a bed, with its back in line with the bed's.
fn at_the_head(object: &Object, bed: &Footprint, random: &mut Random) -> Footprint {
    let own = facing(object, bed.front);
    let aside = pick([-1.0, 1.0], random) * (bed.half.x + own.half.x + super::soft_cost::easy_gap(object));
    Footprint { center: bed.at(DVec2::new(aside, own.half.y - bed.half.y)), ..own }
}

/// Some way in front of what it faces, as a sofa is from a screen.
fn opposite(object: &Object, target: &Footprint, random: &mut Random) -> Footprint {
    let way = if random.below(5) > 0 { target.front } else { quarter_turned(target.front, random) };
    let distance = target.reach(way) + object.size.z / 2.0 + random.between(0.8, 3.4);
    let along = pick([0.0, 0.0, random.between(-0.4, 0.4) * distance], random);
    Footprint { center: target.center + way * distance + way.perp() * along, ..facing(object, -way) }
}
