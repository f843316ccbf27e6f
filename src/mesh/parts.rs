//! One object of a file that holds a whole set, as a mesh of its own. It stays where the file has it.

use super::host::Host;
use super::{Mesh, Soup, Unshown, read};
use crate::base::text::{excerpt, listed};
use crate::{Error, Progress, Result};
use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

impl Mesh {
    /// The objects of these names, from one reading of the file.
    pub(super) fn load_parts(path: &Path, names: &[&str], progress: &Progress) -> Result<Vec<Self>> {
        let load = || {
            let mut whole = read::file(path, Unshown::LeftOut, progress)?;
            let shown: HashSet<&str> = whole.host.objects.iter().map(String::as_str).collect();
            // What is asked for by name is read, even if the file hides it.
            if !names.iter().all(|name| shown.contains(name)) {
                whole = read::file(path, Unshown::Read, progress)?;
            }
            let side = whole.measure()?.0.size().max_element();
            let mut warnings = whole.take_warnings();
            let mut triangles: HashMap<&str, Vec<usize>> = HashMap::new();
            for (triangle, &object) in whole.host.object_of.iter().enumerate() {
                if let Some(name) = whole.host.objects.get(object as usize) {
                    triangles.entry(name).or_default().push(triangle);
                }
            }
            let part = |name: &&str| {
                let mut soup = whole.part(name, triangles.get(name).ok_or_else(|| whole.lacks(name))?);
                soup.host.whole_side = Some(side);
                soup.warnings = std::mem::take(&mut warnings);
                Self::repair(soup, progress)
            };
            names.iter().map(part).collect::<Result<Vec<Self>>>()
        };
        load().map_err(|error| error.in_file(path))
    }
}

/// Gives the numbers that are used new ones from 0, in the order of their first use.
#[derive(Default)]
struct Renumbering {
    new: HashMap<u32, u32>,
    old: Vec<usize>,
}

impl Renumbering {
    fn of(&mut self, old: u32) -> u32 {
        *self.new.entry(old).or_insert_with(|| {
            self.old.push(old as usize);
            self.old.len() as u32 - 1
        })
    }
}

/// An empty list stays empty.
fn chosen<T: Copy>(by_triangle: &[T], triangles: &[usize]) -> Vec<T> {
    triangles.iter().filter_map(|&triangle| by_triangle.get(triangle).copied()).collect()
}

impl Soup {
    fn lacks(&self, name: &str) -> Error {
        let mut seen = HashSet::new();
        let names: Vec<String> = self.host.objects.iter().filter(|name| seen.insert(*name)).cloned().collect();
        let known = if names.is_empty() { "none".into() } else { listed(&names) };
        Error::invalid(format!("it has no object `{}` with faces; it has {known}", excerpt(name.as_bytes())))
    }

    fn part(&self, name: &str, triangles: &[usize]) -> Self {
        let whole = &self.host;
        let (mut vertices, mut materials) = <(Renumbering, Renumbering)>::default();
        let corners = triangles.iter().map(|&triangle| self.triangles[triangle].map(|vertex| vertices.of(vertex)));
        let corners: Vec<[u32; 3]> = corners.collect();
        let mut material_of = chosen(&whole.material_of, triangles);
        for material in &mut material_of {
            *material = if (*material as usize) < whole.materials.len() { materials.of(*material) } else { u32::MAX };
        }

        let mut host = Host {
            is_in_metres: whole.is_in_metres,
            materials: materials.old.iter().map(|&material| whole.materials[material].clone()).collect(),
            material_of,
            normals: chosen(&whole.normals, triangles),
            second_uvs: chosen(&whole.second_uvs, triangles),
            colours_are_painted: whole.colours_are_painted,
            painted: chosen(&whole.painted, triangles),
            objects: vec![name.into()],
            object_of: vec![0; triangles.len()],
            cameras: whole.cameras.clone(),
            ..Host::default()
        };
        host.numbering.end_polygon(3 * triangles.len());
        if !whole.rig.clips.is_empty() {
            (host.rig, host.rig_vertices) = (Arc::clone(&whole.rig), chosen(&whole.rig_vertices, triangles));
            (host.objects, host.object_of) = (whole.objects.clone(), chosen(&whole.object_of, triangles));
        }
        Self {
            positions: vertices.old.iter().map(|&vertex| self.positions[vertex]).collect(),
            triangles: corners,
            uvs: chosen(&self.uvs, triangles),
            colours: chosen(&self.colours, triangles),
            is_unindexed: self.is_unindexed,
            own_clips: self.own_clips,
            inputs: self.inputs.clone(),
            host,
            ..Self::default()
        }
    }
}
