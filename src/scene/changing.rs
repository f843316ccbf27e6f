//! Changing the settings of a scene, or of one of its objects or lights.

use super::Scene;
use super::camera::{Up, View};
use super::keys::Owner;
use super::lamp::Lamp;
use super::look::Look;
use super::output::Output;
use super::traits::Traits;
use crate::base::params::{Change, Table, unknown_key};
use crate::base::text::{excerpt, listed};
use crate::frost::AMOUNTS;
use crate::{Error, Preset, Result, Settings};
use std::convert::Infallible;

impl Scene {
    /// Takes a preset's pattern, for the scene and all of its objects.
    pub fn choose(&mut self, preset: Preset) {
        self.choose_for(Owner::Scene, preset);
    }

    pub fn choose_for(&mut self, owner: Owner, preset: Preset) {
        if owner == Owner::Scene {
            self.preset = preset;
            self.growth.choose(preset);
        }
        for (number, object) in self.objects.iter_mut().enumerate() {
            if owner == Owner::Scene || owner == Owner::Object(number) {
                object.preset = preset;
                object.growth.choose(preset);
            }
        }
    }

    /// Tells growth what follows from the rest: which way is up, and the most that keys ask of each amount.
    pub fn settle(&mut self) {
        if self.has_objects() {
            self.view.up = Up::Y;
        }
        let objects = self.objects.iter_mut().map(|object| (&mut object.growth, &object.keys, object.traits.up));
        for (growth, keys, up) in objects.chain([(&mut self.growth, &self.keys, self.view.up)]) {
            for amount in AMOUNTS {
                if let Some(most) = keys.greatest(amount).or(self.keys.greatest(amount)) {
                    Change::Number(amount, most).apply_to(growth);
                }
            }
            growth.z_up = up == Up::Z && growth.feels_gravity();
        }
    }

    /// The table of a project that has this key.
    pub fn table_of(key: &str) -> Option<&'static str> {
        let tables = [
            ("growth", Settings::param(key).is_some()),
            ("look", Look::param(key).is_some()),
            ("view", View::param(key).is_some()),
            ("output", Output::param(key).is_some()),
        ];
        tables.into_iter().find(|table| table.1).map(|table| table.0)
    }

    /// The object or the light of this name, in any case.
    pub fn owner_named(&self, name: &str) -> Result<Owner> {
        let is_named = |own: &str| own.to_lowercase() == name.to_lowercase();
        let object = self.objects.iter().position(|object| is_named(&object.name)).map(Owner::Object);
        object.or_else(|| self.lights.iter().position(|light| is_named(&light.name)).map(Owner::Light)).ok_or_else(
            || {
                let names: Vec<String> = self.names().cloned().collect();
                let known = if names.is_empty() { "none".into() } else { listed(&names) };
                Error::invalid(format!(
                    "the scene has no object or light `{}`; it has {known}",
                    excerpt(name.as_bytes())
                ))
            },
        )
    }

    /// Of its objects and its lights. No two are alike.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.objects.iter().map(|object| &object.name).chain(self.lights.iter().map(|light| &light.name))
    }

    /// Changes settings as the command line does. What is asked for outright holds on every frame, so a setting loses its
    /// keys; and names for `only` or `except` take the place of the scene's own.
    pub fn override_with(&mut self, changes: &[(&str, &str)]) -> Result<()> {
        let Settings { only, except, .. } = &mut self.growth;
        for &(key, name) in changes {
            if key == "only" {
                only.clear();
                except.retain(|other| !other.eq_ignore_ascii_case(name));
            } else if key == "except" {
                except.clear();
            }
        }
        for &(key, value) in changes {
            let (owner, key) = match key.rsplit_once('.') {
                Some((name, key)) => (self.owner_named(name)?, key),
                None => (Owner::Scene, key),
            };
            self.set_for(owner, key, value)?;
            for ending in ["", "_x", "_y", "_z"] {
                self.keys_of_mut(owner).remove_channel(&format!("{key}{ending}"));
            }
            if owner == Owner::Scene && AMOUNTS.contains(&key) {
                self.objects.iter_mut().for_each(|object| object.keys.remove_channel(key));
            }
        }
        Ok(())
    }

    fn set_for(&mut self, owner: Owner, key: &str, value: &str) -> Result<()> {
        match owner {
            Owner::Scene => self.set(key, value),
            Owner::Object(_) if key == "preset" => value.parse().map(|preset| self.choose_for(owner, preset)),
            Owner::Object(number) => {
                let object = &mut self.objects[number];
                let assigned = object.traits.assign_any(key, value).or_else(|| object.growth.assign(key, value));
                assigned
                    .unwrap_or_else(|| Err(unknown_key(key, Traits::keys().chain(["preset"]).chain(Settings::keys()))))
            }
            Owner::Light(number) => {
                self.lights[number].lamp.assign_any(key, value).unwrap_or_else(|| Err(unknown_key(key, Lamp::keys())))
            }
        }
    }

    /// Objects keep the distance of their seeds from the scene's, so that copies still differ.
    fn change_growths<E>(
        &mut self,
        change: impl Fn(&mut Settings) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        let before = self.growth.seed;
        change(&mut self.growth)?;
        for object in &mut self.objects {
            let offset = object.growth.seed.wrapping_sub(before);
            change(&mut object.growth)?;
            object.growth.seed = self.growth.seed.wrapping_add(offset);
        }
        Ok(())
    }

    /// Changes any setting of the scene, by its key. One of the growth changes in every object too.
    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        if key == "only" || key == "except" {
            let names = if key == "only" { &mut self.growth.only } else { &mut self.growth.except };
            names.push(value.into());
            return Ok(());
        }
        if Settings::param(key).is_some() {
            return self.change_growths(|growth| growth.set(key, value));
        }
        let frames = self.output.frames();
        (self.look.assign(key, value))
            .or_else(|| self.view.assign(key, value))
            .or_else(|| self.output.assign(key, value))
            .unwrap_or_else(|| {
                if let Some(name) =
                    self.names().next().filter(|_| Traits::keys().chain(Lamp::keys()).any(|own| own == key))
                {
                    return Err(Error::invalid(format!(
                        "`{key}` belongs to one object or light, so put its name first, as in `{name}.{key}`"
                    )));
                }
                Err(unknown_key(key, Settings::keys().chain(Look::keys()).chain(View::keys()).chain(Output::keys())))
            })?;
        // Keys go along with their shot. If none is in it, they were written for the new numbers.
        if self.keyed_frames().any(|frame| frames.contains(&frame)) {
            self.shift_keys(i64::from(self.output.first_frame) - i64::from(*frames.start()));
        }
        Ok(())
    }

    /// The same from a panel.
    pub fn apply(&mut self, owner: Owner, change: &Change) {
        match owner {
            Owner::Scene => {
                let Ok(()) = self.change_growths::<Infallible>(|growth| {
                    change.apply_to(growth);
                    Ok(())
                });
                change.apply_to(&mut self.look);
                change.apply_to(&mut self.view);
                change.apply_to(&mut self.output);
            }
            Owner::Object(number) => {
                change.apply_to(&mut self.objects[number].growth);
                change.apply_to(&mut self.objects[number].traits);
            }
            Owner::Light(number) => change.apply_to(&mut self.lights[number].lamp),
        }
    }
}
