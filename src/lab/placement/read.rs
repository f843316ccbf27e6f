//! Reads a room file, and refuses one that contradicts itself.

use super::affinity;
use super::footprint::{Area, Footprint, Pose};
use super::furniture;
use super::room::{KeepClear, Object, Opening, Window};
use super::rule::Rule;
use super::wish::{APART, CLOSE, Gap, Wish};
use super::{Role, Room};
use crate::base::files;
use crate::base::text::{decode, excerpt};
use crate::geometry::planar::Region;
use crate::lab::json::{FromJson, List, Valid, items, objects, parse, within};
use crate::lab::navmesh::Agent;
use crate::{Error, Mesh, Result};
use glam::{DVec2, DVec3, Vec3Swizzles};
use std::collections::{BTreeMap, HashMap};
use std::path::Path;

const LARGEST_FILE: u64 = 64 << 20;
const MOST_OBJECTS: usize = 20_000;
const MOST_WALLS: usize = 2000;
/// In metres.
const LARGEST_ROOM: f64 = 1000.0;
const DOOR_TOLERANCE: f64 = 0.03;
/// How far before a window nothing may stand.
const WINDOW_CLEARANCE: f64 = 0.5;
const MOST_OPENINGS: usize = 1000;
const MOST_AVOIDED: usize = 10_000;
const MOST_WISHES: usize = 100;

objects! {
    struct WrittenRoom {
        floor: Valid<Region>,
        height: f64,
        agent: Option<WrittenAgent>,
        doors: Option<Vec<WrittenDoor>>,
        windows: Option<Vec<WrittenWindow>>,
        avoid: Option<List<KeepClear, MOST_AVOIDED>>,
        zones: Option<BTreeMap<String, List<DVec2>>>,
        objects: Vec<WrittenObject>,
    }
    struct WrittenAgent { radius: f64, height: f64 }
    struct WrittenDoor { at: Valid<DVec2>, width: f64 }
    struct WrittenWindow { at: Valid<DVec2>, width: f64, sill: f64, top: Option<f64> }
    pub(in crate::lab) struct WrittenBox { min: Valid<DVec3>, max: Valid<DVec3> }
    struct WrittenPin { position: Valid<DVec3>, yaw: Option<Valid<f64>> }
    struct WrittenObject {
        id: String,
        size: Valid<DVec3>,
        role: String,
        zone: Option<String>,
        against_wall: Option<bool>,
        on: Option<String>,
        near: Option<String>,
        within: Option<f64>,
        facing: Option<String>,
        close_to: Option<List<WrittenWish, MOST_WISHES>>,
        apart_from: Option<List<WrittenWish, MOST_WISHES>>,
        pinned: Option<WrittenPin>,
        mesh: Option<String>,
    }
}

/// An id, or an id with a gap.
#[derive(serde::Deserialize)]
#[serde(untagged, expecting = "expected an id, or an object with an `id` and a `gap`", deny_unknown_fields)]
pub(in crate::lab) enum WrittenWish {
    Id(String),
    WithGap { id: String, gap: f64 },
}

impl FromJson for WrittenWish {
    type Written = Self;

    fn from_json(written: Self) -> Result<Self> {
        Ok(written)
    }
}

impl Room {
    /// Reads a room file. Meshes that it names are found from its folder.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let bytes = files::read(path, LARGEST_FILE)?;
        let room = decode(&bytes).and_then(|text| read(&text, files::folder_of(path)));
        let mut room = room.map_err(|error| error.in_file(path))?;
        room.inputs.add(path);
        Ok(room)
    }

    /// Reads the text of a room file. Meshes that it names are found from the current folder.
    pub fn from_json(text: &str) -> Result<Self> {
        read(text.trim_start_matches('\u{feff}'), Path::new(".")).map_err(|error| error.in_file(Path::new("room")))
    }

    fn load_mesh(&mut self, path: &Path) -> Option<Mesh> {
        // A mesh that cannot be read is still the user's file.
        self.inputs.add(path);
        Mesh::load(path)
            .inspect(|mesh| self.inputs.extend(mesh.inputs()))
            .inspect_err(|cause| self.warnings.push(format!("{cause}; drawn as a plain shape")))
            .ok()
    }
}

fn read(text: &str, folder: &Path) -> Result<Room> {
    let file: WrittenRoom = parse(text)?;
    let [doors, windows] = [file.doors.as_ref().map_or(0, Vec::len), file.windows.as_ref().map_or(0, Vec::len)];
    for (key, count, most) in [
        ("doors", doors, MOST_OPENINGS),
        ("windows", windows, MOST_OPENINGS),
        ("objects", file.objects.len(), MOST_OBJECTS),
    ] {
        if count > most {
            return Err(Error::invalid(format!("{key}: {count} items is over the limit of {most}")));
        }
    }
    let mut room = Room {
        floor: area(file.floor.0).map_err(under("floor"))?,
        height: within("height", file.height, [0.01, LARGEST_ROOM])?,
        agent: Agent::new(0.3, 1.9),
        doors: Vec::new(),
        windows: Vec::new(),
        keep_clear: items(file.avoid),
        zones: Vec::new(),
        objects: Vec::new(),
        wishes: Vec::new(),
        inputs: files::Inputs::default(),
        warnings: Vec::new(),
    };
    if let Some(agent) = file.agent {
        room.agent.radius = within("agent.radius", agent.radius, [0.0, 10.0])?;
        room.agent.height = within("agent.height", agent.height, [0.01, 100.0])?;
    }
    for (index, door) in file.doors.iter().flatten().enumerate() {
        let door = opening(door.at.0, door.width, &room.floor, "door");
        room.doors.push(door.map_err(under(&format!("doors[{index}]")))?);
    }
    for (index, written) in file.windows.iter().flatten().enumerate() {
        room.windows.push(window(written, &room.floor, room.height).map_err(under(&format!("windows[{index}]")))?);
    }
    let mut zones = HashMap::new();
    for (name, outline) in file.zones.iter().flatten() {
        zones.insert(name.as_str(), room.zones.len());
        let zone = Region::new(&outline.0, &[]).and_then(area);
        room.zones.push(zone.map_err(under(&format!("zones.{}", excerpt(name.as_bytes()))))?);
    }
    room.keep_clear.extend(room.doors.iter().flat_map(|door| swing(door, &room.floor, &room.agent)));
    for Window { opening, heights } in &room.windows {
        let prints = before(opening, &room.floor, WINDOW_CLEARANCE);
        room.keep_clear.extend(prints.into_iter().map(|print| KeepClear {
            print,
            heights: *heights,
            rule: Rule::Window,
        }));
    }

    let mut ids = HashMap::new();
    for (index, WrittenObject { id, .. }) in file.objects.iter().enumerate() {
        if let Some(first) = ids.insert(id.as_str(), index) {
            let id = excerpt(id.as_bytes());
            return Err(Error::invalid(format!(
                "objects[{index}]: duplicate id `{id}`, which objects[{first}] has too"
            )));
        }
    }
    let mut meshes = HashMap::new();
    for written in &file.objects {
        let named = |cause| Error::invalid(format!("`{}`.{cause}", excerpt(written.id.as_bytes())));
        let mut object = object(written, &ids, &zones).map_err(named)?;
        room.wishes.extend(wishes(written, room.objects.len(), &ids).map_err(named)?);
        if let Some(name) = &written.mesh {
            object.mesh = meshes.entry(name).or_insert_with(|| room.load_mesh(&folder.join(name))).clone();
        }
        room.objects.push(object);
    }
    link(&mut room.objects)?;
    let has_own: Vec<bool> =
        file.objects.iter().map(|object| object.close_to.is_some() || object.apart_from.is_some()).collect();
    room.wishes.extend(affinity::usual(&room.objects, &has_own, &room.wishes));
    for (number, wish) in room.wishes.iter().enumerate() {
        for &member in wish.others.iter().chain([&wish.owner]) {
            room.objects[member].wishes.push(number);
        }
    }
    Ok(room)
}

/// Puts a key in front of a fault.
fn under(key: &str) -> impl Fn(Error) -> Error {
    move |cause| Error::invalid(format!("{key}: {cause}"))
}

fn area(region: Region) -> Result<Area> {
    let [low, high] = region.bounds();
    if (high - low).max_element() > LARGEST_ROOM || low.abs().max_element() > 1e7 || region.edges().count() > MOST_WALLS
    {
        return Err(Error::invalid(format!(
            "it may be up to {LARGEST_ROOM} m across, with up to {MOST_WALLS} walls; is it in metres?"
        )));
    }
    Ok(Area::new(region))
}

fn window(window: &WrittenWindow, floor: &Area, ceiling: f64) -> Result<Window> {
    let sill = within("sill", window.sill, [0.0, ceiling])?;
    let top = within("top", window.top.unwrap_or(ceiling), [sill, LARGEST_ROOM])?;
    Ok(Window { opening: opening(window.at.0, window.width, floor, "window")?, heights: [sill, top.min(ceiling)] })
}

fn opening(at: DVec2, width: f64, floor: &Area, what: &str) -> Result<Opening> {
    let nearest = floor.region.nearest_edge_point(at);
    if nearest.distance(at) > DOOR_TOLERANCE {
        return Err(Error::invalid(format!(
            "the {what} at {at} is off the wall, by {:.3} m; the nearest point of a wall is {nearest}",
            nearest.distance(at)
        )));
    }
    Ok(Opening { at: nearest, width: within("width", width, [0.01, 100.0])?, inward: floor.nearest_wall(at).front })
}

/// The floor within `depth` of an opening, which may run around a corner.
fn before(opening: &Opening, floor: &Area, depth: f64) -> Vec<Footprint> {
    let stretch = |wall: &Footprint| {
        let local = wall.local(opening.at);
        let half = (opening.width * opening.width / 4.0 - local.y * local.y).sqrt() + DOOR_TOLERANCE * 0.01;
        let ends = [local.x - half, local.x + half].map(|x| x.clamp(-wall.half.x, wall.half.x));
        (ends[1] - ends[0] > 1e-3).then(|| Footprint::along(ends.map(|x| wall.at(DVec2::X * x)), depth))
    };
    let mut prints: Vec<Footprint> = floor.walls.iter().filter_map(stretch).collect();
    if prints.iter().any(|print| print.front.dot(opening.inward) < 0.999) {
        let half = DVec2::splat((1.2 * depth).max(opening.width / 2.0 + 0.7 * depth));
        prints.push(Footprint { center: opening.at, front: opening.inward, half });
    }
    prints
}

/// A door keeps its own width clear, and the spot where the agent stands.
fn swing(door: &Opening, floor: &Area, agent: &Agent) -> Vec<KeepClear> {
    let mut prints = before(door, floor, door.width);
    prints.push(Footprint {
        center: door.at + door.inward * agent.radius,
        front: door.inward,
        half: DVec2::splat(agent.radius + 0.002),
    });
    prints.into_iter().map(|print| KeepClear { print, heights: [0.0, agent.height], rule: Rule::Swing }).collect()
}

impl FromJson for KeepClear {
    type Written = WrittenBox;

    fn from_json(WrittenBox { min: Valid(min), max: Valid(max) }: WrittenBox) -> Result<Self> {
        if min.cmpgt(max).any() {
            return Err(Error::invalid("min must not be greater than max"));
        }
        let print = Footprint { center: min.midpoint(max).xz(), front: DVec2::Y, half: (max - min).xz() / 2.0 };
        Ok(Self { print, heights: [min.y, max.y], rule: Rule::Avoid })
    }
}

/// A fault starts with its key.
fn object(object: &WrittenObject, ids: &HashMap<&str, usize>, zones: &HashMap<&str, usize>) -> Result<Object> {
    let number = |key: &str, name: &str, what: &str, numbers: &HashMap<&str, usize>| {
        let unknown = || Error::invalid(format!("{key}: unknown {what} `{}`", excerpt(name.as_bytes())));
        numbers.get(name).copied().ok_or_else(unknown)
    };
    let other = |key: &str, name: &Option<String>| match name {
        Some(name) if *name == object.id => {
            Err(Error::invalid(format!("{key}: an object cannot refer to itself, which would be a cycle")))
        }
        Some(name) => number(key, name, "object", ids).map(Some),
        None => Ok(None),
    };
    for size in object.size.0.to_array() {
        within("size", size, [1e-4, LARGEST_ROOM])?;
    }
    Ok(Object {
        id: object.id.clone(),
        size: object.size.0,
        role: object.role.parse().unwrap_or(Role::Other),
        zone: object.zone.as_ref().map(|name| number("zone", name, "zone", zones)).transpose()?,
        against_wall: object.against_wall == Some(true),
        on: other("on", &object.on)?,
        near: other("near", &object.near)?,
        within: within("within", object.within.unwrap_or(0.5), [0.0, LARGEST_ROOM])?,
        facing: other("facing", &object.facing)?,
        pinned: object.pinned.as_ref().map(|pin| Pose::new(pin.position.0, pin.yaw.as_ref().map_or(0.0, |yaw| yaw.0))),
        mesh: None,
        is_bed: false,
        watches: None,
        viewers: Vec::new(),
        followers: Vec::new(),
        wishes: Vec::new(),
    })
}

/// A fault starts with its key.
fn wishes(object: &WrittenObject, owner: usize, ids: &HashMap<&str, usize>) -> Result<Vec<Wish>> {
    let mut wishes: Vec<Wish> = Vec::new();
    for (key, list, is_close) in [("close_to", &object.close_to, true), ("apart_from", &object.apart_from, false)] {
        for written in list.iter().flat_map(|list| &list.0) {
            let (id, gap) = match written {
                WrittenWish::Id(id) => (id, if is_close { CLOSE } else { APART }),
                WrittenWish::WithGap { id, gap } => (id, within(&format!("{key}: gap"), *gap, [0.0, LARGEST_ROOM])?),
            };
            let fault = |cause: &str| Error::invalid(format!("{key}: {cause} `{}`", excerpt(id.as_bytes())));
            let other = *ids.get(id.as_str()).ok_or_else(|| fault("unknown object"))?;
            if other == owner {
                return Err(fault("an object cannot refer to itself, as to"));
            }
            let gap = if is_close { Gap::AtMost(gap) } else { Gap::AtLeast(gap) };
            let contradicts =
                |wish: &Wish| matches!((wish.gap, gap), (Gap::AtMost(most), Gap::AtLeast(least)) if least > most);
            if wishes.iter().any(|wish| wish.others == [other] && contradicts(wish)) {
                return Err(fault("it cannot be both that close to and that far from"));
            }
            wishes.push(Wish { owner, others: vec![other], gap });
        }
    }
    Ok(wishes)
}

fn link(objects: &mut [Object]) -> Result<()> {
    let mut walked_from = vec![usize::MAX; objects.len()];
    for index in 0..objects.len() {
        objects[index].is_bed = furniture::is_bed(&objects[index]);
        let mut below = Some(index);
        while let Some(at) = below.filter(|&at| walked_from[at] == usize::MAX) {
            (walked_from[at], below) = (index, objects[at].on);
        }
        if let Some(first) = below.filter(|&at| walked_from[at] == index) {
            let ring = std::iter::successors(Some(first), |&at| objects[at].on.filter(|&next| next != first))
                .take(8)
                .chain([first]);
            let names: Vec<String> = ring.map(|at| format!("`{}`", excerpt(objects[at].id.as_bytes()))).collect();
            return Err(Error::invalid(format!("a cycle of supports: {}", names.join(" is on "))));
        }
        for partner in objects[index].partners() {
            if objects[partner].followers.last() != Some(&index) {
                objects[partner].followers.push(index);
            }
        }
    }
    seat_viewers(objects);
    Ok(())
}

/// A seat watches what it faces from afar. A sofa that faces nothing watches the room's television, if there is just one.
fn seat_viewers(objects: &mut [Object]) {
    let televisions: Vec<usize> =
        (0..objects.len()).filter(|&index| furniture::is_television(&objects[index])).collect();
    let stand = if let [only] = televisions[..] { Some(objects[only].on.unwrap_or(only)) } else { None };
    for index in 0..objects.len() {
        let seat = &objects[index];
        let target = match seat.facing {
            Some(target) => Some(target),
            None => stand.filter(|&stand| furniture::is_sofa(seat) && objects[stand].zone == seat.zone),
        };
        if let Some(target) = target.filter(|&target| seat.near != Some(target) && target != index) {
            objects[index].watches = Some(target);
            objects[target].viewers.push(index);
        }
    }
}
