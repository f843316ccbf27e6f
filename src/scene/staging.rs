//! Building a scene: adding, copying, splitting, placing and removing its objects and lights. `meshes` are by object.

use super::arrangement::ground_under;
use super::keys::{Keys, Owner};
use super::lamp::{Lamp, MOST_LAMPS};
use super::look::Material;
use super::members::{Light, MOST_OBJECTS, Object, free_name};
use super::traits::{Traits, tidy};
use super::{NONE, Scene};
use crate::base::params::{Field, Table};
use crate::base::text::grouped;
use crate::frost::AMOUNTS;
use crate::geometry::{Aabb, Ray};
use crate::mesh::{Instance, Instances, Source};
use crate::{Error, Mesh, Result};
use glam::{DVec3, Vec3, Vec3Swizzles};

/// What is put beside something is this share of its own width from it.
const ROOM: f32 = 0.15;
/// What is this many times as wide as another can bear it, even if it is not flat.
const BROAD: f32 = 4.0;
/// The most vertices of each mesh that feel for the other when one is set down.
const MOST_FEELERS: usize = 20_000;
/// As a share of its height: an object that has sunk less than this into another is lifted out of it.
const SUNKEN: f32 = 0.25;

fn box_of(instance: &Instance) -> Aabb {
    instance.placement.around(instance.mesh.surface().bounds())
}

/// Whether something is ground for another: flat and wider than that, or very much wider.
fn can_bear(ground: &Aabb, load: &Aabb) -> bool {
    let (narrowest, widest) = (ground.size().xz().min_element(), load.size().xz().max_element());
    narrowest > widest * if narrowest > 2.0 * ground.size().y { 1.0 } else { BROAD }
}

fn feelers(instance: &Instance) -> impl Iterator<Item = Vec3> {
    let positions = &instance.mesh.surface().positions;
    positions.iter().step_by(positions.len().div_ceil(MOST_FEELERS)).map(|&at| instance.placement.point(at))
}

impl Scene {
    /// Turns the one model into the first object, with all that belongs to it. The picture stays as it is.
    fn make_objects(&mut self, mesh: &Mesh) {
        if self.has_objects() {
            return;
        }
        let name = self.free_name(&self.source.stem());
        let to_metres = self.placement(0, mesh, None) * mesh.frame().into();
        self.subject = Some(to_metres.translation.extend(to_metres.scale * f64::from(mesh.surface().radius)));
        let traits = Traits {
            up: self.view.up,
            surface: std::mem::replace(&mut self.look.surface, Material::Auto),
            surface_color: self.look.surface_color,
            animation: std::mem::replace(&mut self.output.animation, NONE.into()),
            ..Traits::default()
        };
        let mut keys = Keys::default();
        for (channel, frame, key) in self.keys.iter().filter(|(channel, ..)| AMOUNTS.contains(channel)) {
            keys.insert(channel, frame, key);
        }
        AMOUNTS.into_iter().for_each(|amount| self.keys.remove_channel(amount));
        let for_others = self.growth.for_another_mesh();
        let growth = std::mem::replace(&mut self.growth, for_others);
        let pivot = self.view.up.upright(Vec3::new(self.view.pivot_x, self.view.pivot_y, self.view.pivot_z).into());
        [self.view.pivot_x, self.view.pivot_y, self.view.pivot_z] = pivot.as_vec3().to_array();
        self.objects.push(Object { name, source: self.source.clone(), traits, preset: self.preset, growth, keys });
        self.settle();
    }

    /// From now on the camera stays where it is, however the objects change.
    pub fn pin_subject(&mut self, meshes: &[Mesh]) {
        if self.has_objects() && self.subject.is_none() {
            self.subject = Some(Self::sphere_around(&self.standing(meshes)));
        }
    }

    /// Shows all of it as it is at a frame, from the present direction.
    pub fn frame_objects(&mut self, meshes: &[Mesh], frame: f64) {
        self.subject = Some(Self::sphere_around(&self.standing_at(meshes, frame)));
        self.view.frame();
    }

    fn free_name(&self, wanted: &str) -> String {
        free_name(wanted, &self.names().map(|name| name.to_lowercase()).collect())
    }

    fn check_room(&self, more: usize) -> Result<()> {
        if self.objects.len() + more > MOST_OBJECTS {
            return Err(Error::invalid(format!("a scene has at most {} objects", grouped(MOST_OBJECTS))));
        }
        Ok(())
    }

    /// Stands a new object beside the others, on whatever is there. One that is far wider than they are, as a
    /// table is, goes under them.
    pub fn add_object(&mut self, meshes: &[Mesh], source: Source, mesh: &Mesh) -> Result<Owner> {
        self.check_room(1)?;
        self.make_objects(&meshes[0]);
        let standing = self.standing(meshes);
        let mut growth = self.growth.for_another_mesh();
        growth.seed = self.unused_seed();
        let name = self.free_name(&source.stem());
        let traits = Traits::default();
        self.objects.push(Object { name, source, traits, preset: self.preset, growth, keys: Keys::default() });

        let (new, meshes) = (meshes.len(), [meshes, std::slice::from_ref(mesh)].concat());
        let own = box_of(&self.standing(&meshes)[new]);

        let all = standing.iter().map(box_of).fold(Aabb::EMPTY, Aabb::union);
        let props: Vec<Aabb> = standing.iter().map(box_of).filter(|bounds| !can_bear(bounds, &own)).collect();
        let is_ground = props.iter().all(|prop| can_bear(&own, prop));
        let shift = match props.into_iter().reduce(Aabb::union) {
            Some(props) if is_ground => {
                (props.center() - own.center()).with_y(ground_under(&standing).max(all.min.y) - own.max.y)
            }
            Some(props) => {
                let beside = props.max.x + ROOM * own.size().x - own.min.x;
                Vec3::new(beside, all.max.y - own.min.y, props.center().z - own.center().z)
            }
            None => (all.center() - own.center()).with_y(all.max.y - own.min.y),
        };
        self.put(Owner::Object(new), "position", self.output.first_frame, shift.as_dvec3());
        if shift.y + own.min.y >= all.max.y - f32::EPSILON * all.size().length() {
            self.set_down(&meshes, new, self.output.first_frame);
        }
        Ok(Owner::Object(new))
    }

    fn unused_seed(&self) -> u32 {
        self.growths().map(|growth| growth.seed).max().unwrap_or_default().wrapping_add(1)
    }

    pub fn add_light(&mut self, name: &str, lamp: Lamp) -> Result<Owner> {
        if self.lights.len() >= MOST_LAMPS {
            return Err(Error::invalid(format!("a scene has at most {MOST_LAMPS} lights")));
        }
        self.lights.push(Light { name: self.free_name(name), lamp, keys: Keys::default() });
        Ok(Owner::Light(self.lights.len() - 1))
    }

    /// The copy of an object stands beside it, and has frost of its own.
    pub fn duplicate(&mut self, meshes: &[Mesh], owner: Owner) -> Result<Owner> {
        let object = match owner {
            Owner::Light(number) => {
                let Light { name, mut lamp, .. } = self.lights[number].clone();
                lamp.position_x = tidy(2.0 * lamp.target_x - lamp.position_x);
                return self.add_light(&name, lamp);
            }
            Owner::Object(number) => number,
            Owner::Scene => 0,
        };
        self.check_room(1)?;
        self.make_objects(&meshes[0]);
        let width = box_of(&self.standing(meshes)[object]).size().x;
        let mut copy = Object { name: self.free_name(&self.objects[object].name), ..self.objects[object].clone() };
        copy.growth.seed = self.unused_seed();
        let shift = f64::from(width * (1.0 + ROOM));
        copy.traits.position_x = tidy(copy.traits.position_x + shift);
        for (channel, frame, mut key) in self.objects[object].keys.iter().filter(|key| key.0 == "position_x") {
            key.value += shift;
            copy.keys.insert(channel, frame, key);
        }
        self.objects.push(copy);
        Ok(Owner::Object(self.objects.len() - 1))
    }

    pub fn remove(&mut self, owner: Owner) -> Result<()> {
        match owner {
            Owner::Light(number) => drop(self.lights.remove(number)),
            Owner::Object(number) if self.objects.len() > 1 => {
                let name = self.objects.remove(number).name;
                for names in [&mut self.growth.only, &mut self.growth.except] {
                    names.retain(|other| !other.eq_ignore_ascii_case(&name));
                }
            }
            _ => return Err(Error::invalid("a scene needs one object; add another before you delete this one")),
        }
        Ok(())
    }

    /// A name that is taken gets a number.
    pub fn rename(&mut self, owner: Owner, name: &str) {
        let others = self.owners().skip(1).zip(self.names()).filter(|(other, _)| *other != owner);
        let name = free_name(name.trim(), &others.map(|(_, name)| name.to_lowercase()).collect());
        match owner {
            _ if name.is_empty() => {}
            Owner::Object(number) => {
                for named in self.growth.only.iter_mut().chain(&mut self.growth.except) {
                    if named.eq_ignore_ascii_case(&self.objects[number].name) {
                        named.clone_from(&name);
                    }
                }
                self.objects[number].name = name;
            }
            Owner::Light(number) => self.lights[number].name = name,
            Owner::Scene => {}
        }
    }

    /// Makes an object of each in an object's file, where that has them; and a light of each of its lights. `parts` are their
    /// meshes, in the order of [`Source::parts`].
    pub fn split(&mut self, meshes: &[Mesh], object: usize, parts: &[Mesh]) -> Result<()> {
        let mesh = &meshes[object];
        self.check_room(parts.len())?;
        self.make_objects(mesh);
        self.pin_subject(meshes);
        let lamps = self.file_lamps(object, mesh, &self.at(self.output.first_frame));
        for (lamp, light) in lamps.into_iter().zip(&mesh.surface().host.lights).take(MOST_LAMPS - self.lights.len()) {
            self.add_light(if light.name.trim().is_empty() { lamp.kind.name() } else { &light.name }, lamp)?;
        }

        let to_metres = self.placement(object, mesh, Some(&self.traits_at(object, self.output.first_frame.into())));
        let whole = self.objects.remove(object);
        self.growth.strokes.extend(whole.growth.strokes.iter().map(|stroke| stroke.moved(to_metres)));
        self.growth.masks.extend(whole.growth.masks.iter().map(|mask| mask.moved(to_metres)));
        for (source, part) in whole.source.parts(mesh)?.into_iter().zip(parts) {
            let mut growth = whole.growth.for_another_mesh();
            growth.seed = self.unused_seed();
            if whole.growth.real_size > 0.0 {
                growth.real_size = (to_metres.scale * part.info().bounds.size().max_element()) as f32;
            }
            let info = part.info();
            let is_its_own = |name: &&String| info.materials.iter().any(|own| own.eq_ignore_ascii_case(name));
            growth.except = whole.growth.except.iter().filter(is_its_own).cloned().collect();
            let is_listed = |names: &[String]| names.iter().any(|name| name.eq_ignore_ascii_case(&source.stem()));
            if !is_listed(&whole.growth.only) {
                growth.only = whole.growth.only.iter().filter(is_its_own).cloned().collect();
            }
            let is_chosen = whole.growth.only.is_empty() || is_listed(&whole.growth.only) || !growth.only.is_empty();
            let has_room = info.materials.is_empty() || info.materials.iter().any(|name| growth.frosts_part(name));
            let frost = whole.traits.frost && is_chosen && has_room && !is_listed(&whole.growth.except);
            let (name, traits) = (self.free_name(&source.stem()), Traits { frost, ..whole.traits.clone() });
            self.objects.push(Object { name, source, traits, preset: whole.preset, growth, keys: whole.keys.clone() });
        }
        self.settle();
        Ok(())
    }

    /// Changes three numbers, such as those of `position`, as [`Scene::change`] does. If any has keys, all get one.
    pub fn put(&mut self, owner: Owner, stem: &str, frame: u32, value: DVec3) {
        let Some(channels) = Self::channels_of(stem) else { return };
        let is_keyed = channels.iter().any(|channel| self.keys_of(owner).has(channel));
        for (channel, value) in channels.into_iter().zip(value.to_array().map(tidy)) {
            if is_keyed { self.key(owner, channel, frame, value) } else { self.change(owner, channel, frame, value) }
        }
    }

    /// Along X, Y and Z: of `position`, `rotation` or `target`.
    pub fn channels_of(stem: &str) -> Option<[&'static str; 3]> {
        let of_object = Traits::triple(stem).map(|params| params.map(|param| param.key));
        of_object.or_else(|| Lamp::triple(stem).map(|params| params.map(|param| param.key)))
    }

    /// Lowers an object until it touches another, or else to the level of the lowest of them.
    pub fn set_down(&mut self, meshes: &[Mesh], object: usize, frame: u32) {
        let mut others = self.standing_at(meshes, frame.into());
        let mut own = others.remove(object);
        let lift = SUNKEN * box_of(&own).size().y;
        own.placement.translation.y += f64::from(lift);
        let bounds = box_of(&own);
        let column = Aabb { min: bounds.min.with_y(f32::MIN), ..bounds };
        let below: Instances = others.iter().filter(|other| box_of(other).meets(column)).cloned().collect();
        let alone = Instances::from(own.clone());

        let gap =
            |of: &Instances, origin: Vec3, direction: Vec3| of.cast(&Ray { origin, direction }).map(|(_, hit)| hit.t);
        let downward = feelers(&own).filter_map(|point| gap(&below, point, Vec3::NEG_Y));
        let upward = below.iter().flat_map(feelers).filter(|&point| column.contains(point));
        let least = downward.chain(upward.filter_map(|point| gap(&alone, point, Vec3::Y))).reduce(f32::min);
        let level = others.iter().map(Instance::lowest).reduce(f32::min).unwrap_or_default();
        let fall = least.unwrap_or(own.lowest() - level) - lift;
        let position = self.traits_at(object, frame.into()).position();
        self.put(Owner::Object(object), "position", frame, position - DVec3::Y * fall.to_number());
    }
}
