//! Layouts are judged from the room's own JSON, with plain geometry and a flood fill.

use crate::formats::damaged;
use crate::shapes::Dice;
use frostwork::geometry::planar::{Convex, Gjk, Region};
use frostwork::glam::{DVec2, DVec3, Vec3Swizzles, dvec2};
use frostwork::placement::{Layout, Method, Options, Room};
use serde_json::{Value, from_value, json};
use std::collections::HashSet;

const BEDROOM: &str = include_str!("../../assets/rooms/bedroom.json");
const LIVING_ROOM: &str = include_str!("../../assets/rooms/living-room.json");
const CAFE: &str = include_str!("../../assets/rooms/cafe.json");

fn place(room: &str, seed: u64, iterations: usize, method: Method) -> Layout {
    let mut options = Options::default();
    (options.seed, options.iterations, options.method) = (seed, Some(iterations), method);
    let layout = Room::from_json(room).unwrap().place(&options, &Default::default()).unwrap();
    judge(&serde_json::from_str(room).unwrap(), &layout);
    layout
}

fn plain(width: f64, depth: f64, objects: Value) -> String {
    json!({"floor": {"outer": [[0, 0], [width, 0], [width, depth], [0, depth]]}, "height": 3, "objects": objects})
        .to_string()
}

struct Thing<'a> {
    spec: &'a Value,
    /// From the two at the back, and a millimetre inside.
    corners: [DVec2; 4],
    front: DVec2,
    heights: [f64; 2],
}

impl Thing<'_> {
    fn print(&self) -> Convex {
        Convex::polygon(&self.corners).unwrap()
    }

    fn center(&self) -> DVec2 {
        self.corners[0].midpoint(self.corners[2])
    }
}

fn judge(room: &Value, layout: &Layout) {
    let specs = room["objects"].as_array().unwrap();
    assert_eq!(layout.objects.len() + layout.unplaced.len(), specs.len());
    let floor = Region::new(
        &from_value::<Vec<DVec2>>(room["floor"]["outer"].clone()).unwrap(),
        &from_value::<Vec<Vec<DVec2>>>(room["floor"]["holes"].clone()).unwrap_or_default(),
    )
    .unwrap();
    let things: Vec<Thing> = (layout.objects.iter())
        .map(|placed| {
            let spec = specs.iter().find(|spec| spec["id"] == *placed.id).unwrap();
            let (half, front) = (
                from_value::<DVec3>(spec["size"].clone()).unwrap() / 2.0 - 1e-3,
                DVec2::from(placed.yaw.to_radians().sin_cos()),
            );
            let corners = [(-1., -1.), (1., -1.), (1., 1.), (-1., 1.)]
                .map(|(u, v)| placed.position.xz() - front.perp() * u * half.x + front * v * half.z);
            Thing { spec, corners, front, heights: [placed.position.y - half.y, placed.position.y + half.y] }
        })
        .collect();
    let (height, doors) = (room["height"].as_f64().unwrap(), room["doors"].as_array().cloned().unwrap_or_default());
    let named = |id: &Value| things.iter().find(|other| other.spec["id"] == *id);
    for (index, thing) in things.iter().enumerate() {
        let (spec, print, [bottom, top]) = (thing.spec, thing.print(), thing.heights);
        let band = match spec["role"].as_str().unwrap() {
            "decoration_floating" => [0.3, 0.9],
            "decoration_hanging" => [0.7, 1.0],
            "lighting" => [0.5, 1.0],
            _ => [0.0, 1.0],
        };
        let meets =
            |other: &Convex, [low, high]: [f64; 2]| top > low && bottom < high && print.contact(other).is_some();
        assert!(
            floor.holds(&print)
                && bottom >= band[0] * height
                && top <= band[1] * height
                && (spec["role"] != "furniture_floor" || bottom < 0.002),
            "{spec}"
        );
        let is_rug = spec["role"] == "rug";
        let mut alike = things[..index].iter().filter(|other| (other.spec["role"] == "rug") == is_rug);
        assert!(
            alike.all(|other| !meets(&other.print(), other.heights)) && (!is_rug || bottom < 0.002),
            "{spec} overlaps"
        );
        for window in room["windows"].as_array().into_iter().flatten() {
            let (at, width) = (from_value::<DVec2>(window["at"].clone()).unwrap(), window["width"].as_f64().unwrap());
            let is_along_x = floor.contains(at + DVec2::Y * 0.01) != floor.contains(at - DVec2::Y * 0.01);
            let half = if is_along_x { dvec2(width / 2.0, 0.5) } else { dvec2(0.5, width / 2.0) };
            let before = crate::traps::rect([at.x - half.x, at.x + half.x], [at.y - half.y, at.y + half.y]);
            assert!(
                !meets(&before, [window["sill"].as_f64().unwrap(), window["top"].as_f64().unwrap_or(height)]),
                "{spec}"
            );
        }
        for door in doors.iter().filter(|_| !is_rug) {
            assert!(
                !meets(
                    &Convex::circle(from_value(door["at"].clone()).unwrap(), door["width"].as_f64().unwrap() / 2.0)
                        .unwrap(),
                    [0.0, 1.8]
                ),
                "{spec}"
            );
        }
        for area in room["avoid"].as_array().into_iter().flatten() {
            let [min, max] = ["min", "max"].map(|end| from_value::<DVec3>(area[end].clone()).unwrap());
            assert!(!meets(&crate::traps::rect([min.x, max.x], [min.z, max.z]), [min.y, max.y]), "{spec}");
        }
        let zone = spec["zone"]
            .as_str()
            .map(|zone| Region::new(&from_value::<Vec<DVec2>>(room["zones"][zone].clone()).unwrap(), &[]).unwrap());
        assert!(zone.is_none_or(|zone| zone.holds(&print)), "{spec}");
        assert!(
            spec["against_wall"] != true
                || !floor.contains(thing.corners[0].midpoint(thing.corners[1]) - thing.front * 0.05),
            "{spec}"
        );
        let rests_on = |base: &Thing| {
            (base.heights[1] - bottom).abs() < 0.003
                && thing.corners.iter().all(|&corner| base.print().distance(corner) < 1e-3)
        };
        assert!(
            if spec["on"].is_null() {
                spec["role"] != "decoration_surface" || things.iter().any(rests_on)
            } else {
                rests_on(named(&spec["on"]).unwrap())
            },
            "{spec}"
        );
        assert!(
            named(&spec["near"]).is_none_or(
                |other| Gjk::new(&print, &other.print()).gap <= spec["within"].as_f64().unwrap_or(0.5) + 0.004
            ),
            "{spec}"
        );
        assert!(
            named(&spec["facing"]).is_none_or(|other| thing
                .front
                .angle_to(other.center() - thing.center())
                .abs()
                .to_degrees()
                < 30.01),
            "{spec}"
        );
    }
    let Some(first) = doors.first() else { return };

    // A slightly thinner agent floods a grid from the first door.
    let (cell, radius) = (0.04, room["agent"]["radius"].as_f64().unwrap());
    let blocking: Vec<Convex> = things
        .iter()
        .filter(|thing| thing.heights[0] < room["agent"]["height"].as_f64().unwrap() && thing.spec["role"] != "rug")
        .map(Thing::print)
        .collect();
    let is_free = |at: DVec2| {
        blocking.iter().all(|print| print.corners()[0].distance(at) > 4.0 || print.distance(at) > radius - cell)
            && floor.holds(&Convex::circle(at, radius - cell).unwrap())
    };
    let door_at = |door: &Value| from_value::<DVec2>(door["at"].clone()).unwrap();
    let mut open: Vec<_> = (0..64)
        .map(|turn| ((door_at(first) + DVec2::from_angle(f64::from(turn) / 10.0) * radius) / cell).round().as_ivec2())
        .collect();
    let (mut seen, mut reached) = (HashSet::new(), vec![]);
    while let Some(at) = open.pop() {
        if seen.insert(at) && is_free(at.as_dvec2() * cell) {
            reached.push(at.as_dvec2() * cell);
            open.extend([(1, 0), (-1, 0), (0, 1), (0, -1)].map(|way| at + frostwork::glam::IVec2::from(way)));
        }
    }
    assert!(
        doors.iter().all(|door| reached.iter().any(|at| at.distance(door_at(door)) < radius + 0.05)),
        "a door is cut off"
    );
    for thing in things.iter().filter(|thing| thing.spec["role"] == "furniture_floor") {
        let used = Convex::polygon(&thing.corners[if thing.spec["against_wall"] == true { 2 } else { 0 }..]).unwrap();
        assert!(
            reached.iter().any(|&at| at.distance(thing.center()) < 3.0 && used.distance(at) <= radius + 0.35),
            "{} is out of reach",
            thing.spec
        );
    }
}

#[test]
fn the_built_in_rooms_are_furnished_whole_and_a_seed_repeats() {
    for room in [BEDROOM, LIVING_ROOM, CAFE] {
        let [first, again, other] = [1, 1, 2].map(|seed| place(room, seed, 15, Method::TreeSearch));
        assert!(
            first.unplaced.is_empty()
                && other.unplaced.is_empty()
                && first.objects == again.objects
                && first.objects != other.objects
        );
    }
}

#[test]
fn what_cannot_fit_is_listed_with_its_reason() {
    let layout = place(include_str!("../samples/overfull.json"), 1, 10, Method::TreeSearch);
    let reason = |id: &str| &layout.unplaced.iter().find(|left| left.id == id).unwrap().reason;
    assert!(
        layout.objects.len() == 1
            && reason("ladder") == "3.5 m tall under a 2.8 m ceiling"
            && reason("bed-4").contains("would")
    );
}

#[test]
fn an_early_choice_is_undone_so_that_a_tight_room_fills() {
    let strip = plain(
        3.0,
        1.0,
        json!([{"id": "a", "size": [1, 1, 1], "role": "furniture_floor"}, {"id": "b", "size": [2, 1, 1], "role": "furniture_floor"}]),
    );
    // The big box prefers a corner, and only the one that it is not drawn to leaves the other its zone.
    let zoned = plain(3.0, 1.0, json!([{"id": "a", "size": [2, 1, 1], "role": "furniture_floor"}, {"id": "b", "size": [0.9, 1, 0.9], "role": "furniture_floor", "zone": "z"}]))
        .replacen('{', r#"{"zones": {"z": [[0, 0], [1, 0], [1, 1], [0, 1]]},"#, 1);
    assert!(
        (1..=10).all(|seed| [&strip, &zoned]
            .iter()
            .all(|room| place(room, seed, 40, Method::TreeSearch).unplaced.is_empty()))
    );
    assert!((1..=10).any(|seed| !place(&zoned, seed, 1, Method::Greedy(300)).unplaced.is_empty()));
}

#[test]
fn pins_hold_and_statistics_are_counts() {
    let room = plain(
        5.0,
        5.0,
        json!([
            {"id": "table", "size": [1, 0.7, 1], "role": "furniture_floor"},
            {"id": "chair", "size": [0.4, 0.9, 0.4], "role": "furniture_floor", "near": "table", "facing": "table", "pinned": {"position": [1, 0.45, 2], "yaw": 90}},
            {"id": "cup", "size": [0.1, 0.1, 0.1], "role": "decoration_surface"},
        ]),
    );
    let layout = place(&room, 1, 30, Method::TreeSearch);
    assert_eq!(
        (layout.unplaced.len(), layout.objects[1].position.xz(), layout.objects[1].yaw),
        (0, dvec2(1., 2.), 90.0)
    );
    let alone = place(
        &plain(5.0, 5.0, json!([{"id": "a", "size": [1, 1, 1], "role": "furniture_floor"}])),
        1,
        17,
        Method::TreeSearch,
    );
    assert_eq!((alone.stats.collisions_resolved, alone.stats.iterations, alone.objects[0].position.y), (0, 17, 0.5));
}

#[test]
fn a_room_that_contradicts_itself_is_refused_by_name() {
    for (from, to, said) in [
        (r#""id": "shelf""#, r#""id": "bed""#, "duplicate id `bed`"),
        (r#""on": "desk""#, r#""on": "dusk""#, "`laptop`.on: unknown object `dusk`"),
        (
            r#""id": "desk","#,
            r#""id": "desk", "on": "laptop","#,
            "cycle of supports: `desk` is on `laptop` is on `desk`",
        ),
        (r#""id": "desk","#, r#""id": "desk", "zone": "attic","#, "unknown zone `attic`"),
        ("[3.8, 0], [3.8, 3.4]", "[3.8, 3.4], [3.8, 0]", "floor: the outline crosses itself"),
        ("[0.7, 0]", "[0.7, 0.5]", "doors[0]: the door at [0.7, 0.5] is off the wall"),
        ("2.8,", "2.8", "line 4"),
        ("2.8,", "\"2.8\",", "line 3: height: expected a number, not \"2.8\""),
        ("2.8,", "2.8, \"height\": 3,", "line 3: `height` is given twice"),
        ("against_wall", "againstwall", "objects[0].againstwall: unknown key; expected one of `id`, `size`"),
        ("[0.7, 0]", "[0.7, 0, 1]", "doors[0].at: expected a list of 2 numbers, not 3"),
    ] {
        let message = Room::from_json(&BEDROOM.replacen(from, to, 1)).unwrap_err().to_string();
        assert!(message.contains(said), "{message}");
    }
}

#[test]
fn damaged_rooms_are_furnished_or_refused() {
    let (mut dice, mut options, mut placed) = (Dice(40), Options::default(), 0);
    options.iterations = Some(1);
    for _ in 0..1500 {
        match Room::from_json(&String::from_utf8_lossy(&damaged(BEDROOM.as_bytes(), &mut dice)))
            .and_then(|room| room.place(&options, &Default::default()))
        {
            Ok(layout) => placed += usize::from(layout.objects.iter().all(|object| object.position.is_finite())),
            Err(error) => assert!(!error.to_string().is_empty()),
        }
    }
    assert!(placed > 100);
}

#[test]
fn a_rug_may_fill_a_corridor_under_the_furniture_but_not_lie_on_another() {
    let rug = |id: &str| json!({"id": id, "size": [1.4, 0.01, 4.8], "role": "rug"});
    let chest = json!({"id": "chest", "size": [0.8, 0.6, 0.4], "role": "furniture_floor", "against_wall": true});
    let mut room: Value = serde_json::from_str(&plain(1.5, 5.0, json!([rug("one"), rug("two"), chest]))).unwrap();
    room["doors"] = json!([{"at": [0.75, 0], "width": 0.8}, {"at": [0.75, 5], "width": 0.8}]);
    room["agent"] = json!({"radius": 0.3, "height": 1.9});
    let layout = place(&room.to_string(), 1, 20, Method::TreeSearch);
    assert!(
        layout.unplaced.len() == 1 && layout.unplaced[0].reason.contains("overlap") && layout.unplaced[0].id != "chest"
    );
}

#[test]
fn a_screen_faces_its_sofa_and_a_nightstand_is_at_the_head_of_the_bed() {
    let front = |yaw: f64| DVec2::from(yaw.to_radians().sin_cos());
    for seed in 1..=4 {
        let layouts = [LIVING_ROOM, BEDROOM].map(|room| place(room, seed, 60, Method::TreeSearch));
        let named =
            |id: &str| layouts.iter().flat_map(|layout| &layout.objects).find(|placed| placed.id == id).unwrap();
        let [tv, sofa, bed, nightstand] = ["tv", "sofa", "bed", "nightstand"].map(named);
        assert!(front(tv.yaw).dot((sofa.position - tv.position).xz().normalize()) > 0.85, "seed {seed}");
        assert!(front(bed.yaw).dot((nightstand.position - bed.position).xz()) < -0.6, "seed {seed}");
    }
}

#[test]
fn a_sofa_and_the_television_turn_to_each_other_without_being_told() {
    let front = |yaw: f64| DVec2::from(yaw.to_radians().sin_cos());
    let objects = json!([
        {"id": "sofa", "size": [2.1, 0.85, 0.9], "role": "furniture_floor", "against_wall": true},
        {"id": "stand", "size": [1.4, 0.5, 0.4], "role": "furniture_floor", "against_wall": true},
        {"id": "tv", "size": [1.1, 0.65, 0.1], "role": "decoration_surface", "on": "stand"},
    ]);
    for seed in 1..=4 {
        let layout = place(&plain(5.0, 4.0, objects.clone()), seed, 60, Method::TreeSearch);
        let [sofa, tv] = ["sofa", "tv"].map(|id| layout.objects.iter().find(|placed| placed.id == id).unwrap());
        let toward = (sofa.position - tv.position).xz().normalize();
        assert!(front(tv.yaw).dot(toward) > 0.9 && front(sofa.yaw).dot(toward) < -0.9, "seed {seed}");
    }
}

/// A bed, a stove and a dining table in a hall 9 m long. Each is pinned, if it is given a place along the hall.
fn studio(places: [Option<f64>; 3], more: Value) -> String {
    let sizes = [("bed", [1.4, 0.5, 2.0]), ("stove", [0.6, 0.9, 0.6]), ("dining-table", [1.0, 0.75, 0.8])];
    let mut objects = Vec::new();
    for ((id, size), place) in sizes.into_iter().zip(places) {
        let mut object =
            json!({"id": id, "size": size, "role": "furniture_floor", "against_wall": id != "dining-table"});
        if let Some(x) = place {
            object["pinned"] = json!({"position": [x, size[1] / 2.0, size[2] / 2.0]});
        }
        objects.push(object);
    }
    objects[0].as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    plain(9.0, 4.0, objects.into())
}

#[test]
fn a_bed_keeps_away_from_the_stove_and_a_dining_table_near_it_unless_the_room_says_otherwise() {
    let apart =
        |layout: &Layout, [a, b]: [usize; 2]| layout.objects[a].position.xz().distance(layout.objects[b].position.xz());
    for seed in 1..4 {
        let usual = place(&studio([None; 3], json!({})), seed, 100, Method::TreeSearch);
        assert!(usual.misfits.is_empty() && apart(&usual, [0, 1]) > 3.0 && apart(&usual, [1, 2]) < 2.8, "{usual:?}");
        let wishes = json!({"close_to": [{"id": "stove", "gap": 0.2}], "apart_from": []});
        let cosy = place(&studio([None; 3], wishes), seed, 100, Method::TreeSearch);
        assert!(cosy.misfits.is_empty() && apart(&cosy, [0, 1]) < 1.8, "{cosy:?}");
    }
    for (wishes, said) in [
        (json!({"close_to": ["oven"]}), "`bed`.close_to: unknown object `oven`"),
        (json!({"close_to": ["stove"], "apart_from": ["stove"]}), "cannot be both"),
        (json!({"apart_from": [3]}), "expected an id"),
    ] {
        let error = Room::from_json(&studio([None; 3], wishes)).unwrap_err().to_string();
        assert!(error.contains(said), "{error}");
    }
}

#[test]
fn the_score_tells_a_good_layout_from_a_bad_one_and_the_misfits_say_why() {
    let [good, bad] = [[1.0, 8.0, 6.0], [1.0, 2.1, 7.4]]
        .map(|places| place(&studio(places.map(Some), json!({})), 1, 1, Method::TreeSearch));
    assert!(good.misfits.is_empty() && bad.stats.score < 0.5 * good.stats.score, "{good:?} {bad:?}");
    let said: Vec<String> = bad.misfits.iter().map(ToString::to_string).collect();
    let wanted = [
        "dining-table is 4.5 m from stove, and should be at most 1.6 m",
        "bed is 0.1 m from stove, and should be at least 2.5 m",
    ];
    assert_eq!(said, wanted);
}
