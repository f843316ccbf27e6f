//! Reads a room file, and refuses one that contradicts itself.

use super::footprint::{Area, Footprint, Pose};
use super::furniture;
use super::room::{KeepClear, Object, Opening, Window};
use super::rules::Rule;
use super::{Role, Room};
use crate::base::files;
use crate::base::json::{self, Field};
use crate::base::text::{decode, excerpt};
use crate::geometry::planar::Region;
use crate::lab::navmesh::Agent;
use crate::{Error, Mesh, Result};
use glam::{DVec2, Vec3Swizzles};
use std::collections::HashMap;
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

impl Room {
    /// Reads a room file. Meshes that it names are found from its folder.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let bytes = files::read(path, LARGEST_FILE)?;
        let mut room = read(&bytes, files::folder_of(path)).map_err(|error| error.in_file(path))?;
        room.inputs.add(path);
        Ok(room)
    }

    /// Reads the text of a room file. Meshes that it names are found from the current folder.
    pub fn from_json(text: &str) -> Result<Self> {
        read(text.as_bytes(), Path::new(".")).map_err(|error| error.in_file(Path::new("room")))
    }
}

fn read(bytes: &[u8], folder: &Path) -> Result<Room> {
    let value = json::parse(&decode(bytes))?;
    let file = Field::root(&value);
    let floor = area(&file.get("floor")?, file.get("floor")?.region()?)?;
    let agent = file.optional("agent", |agent| {
        Ok(Agent::new(agent.get("radius")?.within(0.0, 10.0)?, agent.get("height")?.within(0.01, 100.0)?))
    })?;
    let zones: Vec<(&str, Field)> = file.optional("zones", |zones| Ok(zones.members()?.collect()))?.unwrap_or_default();
    let height = file.get("height")?.within(0.01, LARGEST_ROOM)?;
    let doors = file.optional("doors", |list| list.list(MOST_OPENINGS, |field| opening(field, &floor, "door")))?;
    let windows = file.optional("windows", |list| list.list(MOST_OPENINGS, |field| window(field, &floor, height)))?;
    let mut room = Room {
        height,
        agent: agent.unwrap_or(Agent::new(0.3, 1.9)),
        doors: doors.unwrap_or_default(),
        windows: windows.unwrap_or_default(),
        keep_clear: file.optional("avoid", |boxes| boxes.list(10_000, avoided))?.unwrap_or_default(),
        zones: zones
            .iter()
            .map(|(_, zone)| area(zone, zone.blame(Region::new(&zone.ring()?, &[]))?))
            .collect::<Result<_>>()?,
        objects: Vec::new(),
        inputs: files::Inputs::default(),
        warnings: file.strangers("floor height agent doors windows avoid zones objects"),
        floor,
    };
    room.keep_clear.extend(room.doors.iter().flat_map(|door| swing(door, &room.floor, &room.agent)));
    for Window { opening, heights } in &room.windows {
        let prints = before(opening, &room.floor, WINDOW_CLEARANCE);
        room.keep_clear.extend(prints.into_iter().map(|print| KeepClear {
            print,
            heights: *heights,
            rule: Rule::Window,
        }));
    }

    let (list, mut ids) = (file.get("objects")?, HashMap::new());
    list.list(MOST_OBJECTS, |object| {
        let id = object.get("id")?.text()?.to_owned();
        match ids.insert(id.clone(), ids.len()) {
            Some(first) => {
                Err(object.fault(format!("duplicate id `{}`, which objects[{first}] has too", excerpt(id.as_bytes()))))
            }
            None => Ok(()),
        }
    })?;
    let mut meshes = HashMap::new();
    room.objects = list.list(MOST_OBJECTS, |field| {
        let field = field.renamed(format!("`{}`", excerpt(field.get("id")?.text()?.as_bytes())));
        room.warnings.extend(field.strangers("id size role zone against_wall on near within facing pinned mesh"));
        let mut load = |name: &Field| {
            let load = |name: &String| {
                // A mesh that cannot be read is still the user's file.
                room.inputs.add(&folder.join(name));
                Mesh::load(folder.join(name))
                    .inspect(|mesh| room.inputs.extend(mesh.inputs()))
                    .inspect_err(|cause| room.warnings.push(format!("{cause}; drawn as a plain shape")))
                    .ok()
            };
            Ok(meshes.entry(name.text()?.to_owned()).or_insert_with_key(load).clone())
        };
        Ok(Object { mesh: field.optional("mesh", &mut load)?.flatten(), ..object(&field, &ids, &zones)? })
    })?;
    link(&mut room.objects)?;
    Ok(room)
}

fn area(field: &Field, region: Region) -> Result<Area> {
    let [low, high] = region.bounds();
    if (high - low).max_element() > LARGEST_ROOM || low.abs().max_element() > 1e7 || region.edges().count() > MOST_WALLS
    {
        return Err(field.fault(format!(
            "it may be up to {LARGEST_ROOM} m across, with up to {MOST_WALLS} walls; is it in metres?"
        )));
    }
    Ok(Area::new(region))
}

fn window(field: &Field, floor: &Area, ceiling: f64) -> Result<Window> {
    let sill = field.get("sill")?.within(0.0, ceiling)?;
    let top = field.optional("top", |top| top.within(sill, LARGEST_ROOM))?.unwrap_or(ceiling);
    Ok(Window { opening: opening(field, floor, "window")?, heights: [sill, top.min(ceiling)] })
}

fn opening(field: &Field, floor: &Area, what: &str) -> Result<Opening> {
    let at = field.get("at")?.point2()?;
    let nearest = floor.region.nearest_edge_point(at);
    if nearest.distance(at) > DOOR_TOLERANCE {
        return Err(field.fault(format!(
            "the {what} at {at} is off the wall, by {:.3} m; the nearest point of a wall is {nearest}",
            nearest.distance(at)
        )));
    }
    Ok(Opening { at: nearest, width: field.get("width")?.within(0.01, 100.0)?, inward: floor.nearest_wall(at).front })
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

fn avoided(field: &Field) -> Result<KeepClear> {
    let (min, max) = (field.get("min")?.point3()?, field.get("max")?.point3()?);
    if min.cmpgt(max).any() {
        return Err(field.fault("min must not be greater than max"));
    }
    Ok(KeepClear {
        print: Footprint { center: min.midpoint(max).xz(), front: DVec2::Y, half: (max - min).xz() / 2.0 },
        heights: [min.y, max.y],
        rule: Rule::Avoid,
    })
}

fn object(field: &Field, ids: &HashMap<String, usize>, zones: &[(&str, Field)]) -> Result<Object> {
    let id = field.get("id")?.text()?;
    let other = |name: &Field| match name.text()? {
        text if text == id => Err(name.fault("an object cannot refer to itself, which would be a cycle")),
        text => {
            ids.get(text).copied().ok_or_else(|| name.fault(format!("unknown object `{}`", excerpt(text.as_bytes()))))
        }
    };
    let zone = |name: &Field| {
        let text = name.text()?;
        zones
            .iter()
            .position(|zone| zone.0 == text)
            .ok_or_else(|| name.fault(format!("unknown zone `{}`", excerpt(text.as_bytes()))))
    };
    Ok(Object {
        id: id.into(),
        size: field.get("size")?.fixed("sizes", |size| size.within(1e-4, LARGEST_ROOM))?.into(),
        role: field.get("role")?.text()?.parse().unwrap_or(Role::Other),
        zone: field.optional("zone", zone)?,
        against_wall: field.optional("against_wall", Field::flag)?.unwrap_or(false),
        on: field.optional("on", other)?,
        near: field.optional("near", other)?,
        within: field.optional("within", |within| within.within(0.0, LARGEST_ROOM))?.unwrap_or(0.5),
        facing: field.optional("facing", other)?,
        pinned: field.optional("pinned", |pin| {
            Ok(Pose::new(pin.get("position")?.point3()?, pin.optional("yaw", Field::number)?.unwrap_or(0.0)))
        })?,
        mesh: None,
        is_bed: false,
        watches: None,
        viewers: Vec::new(),
        followers: Vec::new(),
    })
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
