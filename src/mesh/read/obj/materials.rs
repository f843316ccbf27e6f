//! An OBJ's material libraries. They only colour the picture, so a missing or odd one is no fault.

use crate::base::files::{self, Inputs};
use crate::base::text::{Lines, words};
use crate::mesh::Colour;
use crate::mesh::host::{Alpha, Image, Map, Material, Slot, Wrap};
use crate::mesh::read::colour;
use crate::mesh::read::encoding::{narrowed, spelt};
use crate::mesh::read::number::{Numbers, uncommented, word};
use glam::{Affine2, Vec2, Vec3};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

const LARGEST_LIBRARY: u64 = 16 << 20;
const MOST_LIBRARIES: usize = 64;
/// The illumination models that are glass.
const REFRACTING: [f32; 4] = [4.0, 6.0, 7.0, 9.0];

/// Lists are by the number of the material.
#[derive(Default)]
pub(super) struct Library {
    pub materials: Vec<Material>,
    /// `Kd`.
    pub colours: Vec<Colour>,
    pub inputs: Inputs,
    pub warnings: Vec<String>,
    /// By the library's folder and the name as written.
    images: HashMap<PathBuf, Option<Arc<Image>>>,
}

/// `statements` are what follows each `mtllib`, and `numbers` has the number of each material that a face uses.
/// The library's warnings follow those given.
pub(super) fn read(
    folder: &Path,
    statements: &[Vec<u8>],
    numbers: &HashMap<Vec<u8>, u16>,
    warnings: Vec<String>,
) -> Library {
    let count = numbers.len().min(u16::MAX.into());
    let mut library = Library {
        materials: vec![Material::default(); count],
        colours: vec![[0; 4]; count],
        warnings,
        ..Library::default()
    };
    let mut in_order: Vec<_> = numbers.iter().collect();
    in_order.sort_unstable_by_key(|(_, number)| **number);
    for (name, &number) in in_order {
        if let Some(material) = library.materials.get_mut(usize::from(number)) {
            material.name = spelt(name, &mut library.warnings).into();
        }
    }
    let mut names = Vec::new();
    let mut seen = HashSet::new();
    for statement in statements.iter().filter(|statement| seen.insert(*statement)).take(MOST_LIBRARIES) {
        names.extend(library_names(&spelt(statement, &mut library.warnings)));
    }
    for name in names.iter().take(MOST_LIBRARIES) {
        let path = files::find(folder, name);
        if let Ok(bytes) = library.inputs.read(&path, LARGEST_LIBRARY) {
            library.add(&narrowed(&bytes), [files::folder_of(&path), folder], numbers);
        }
    }
    library
}

/// A statement may name several libraries, and a name may have spaces in it.
fn library_names(statement: &str) -> Vec<String> {
    let mut names = vec![String::new()];
    for piece in statement.split_inclusive(char::is_whitespace) {
        let last = names.len() - 1;
        names[last] += piece;
        if piece.trim().trim_end_matches('"').to_lowercase().ends_with(".mtl") {
            names.push(String::new());
        }
    }
    names.iter().map(|name| name.trim().to_owned()).filter(|name| !name.is_empty()).collect()
}

fn slot_of(keyword: &[u8]) -> Option<Slot> {
    Some(match keyword {
        b"map_kd" => Slot::Colour,
        b"norm" | b"map_norm" | b"bump" | b"map_bump" => Slot::Normal,
        b"map_ke" => Slot::Emission,
        b"map_d" => Slot::Opacity,
        b"map_pr" => Slot::Roughness,
        b"map_pm" => Slot::Metallic,
        _ => return None,
    })
}

impl Library {
    /// Textures are looked for from each of `folders`.
    fn add(&mut self, text: &[u8], folders: [&Path; 2], numbers: &HashMap<Vec<u8>, u16>) {
        let mut current = None;
        let mut is_glass = HashSet::new();
        for (_, line) in Lines::new(text) {
            let line = line.trim_ascii();
            let (keyword, rest) = line.split_at(words(line).next().map_or(0, <[u8]>::len));
            let keyword = keyword.to_ascii_lowercase();
            if keyword == b"newmtl" {
                current = numbers.get(rest.trim_ascii()).map(|&number| usize::from(number));
            }
            let Some(number) = current.filter(|&number| number < self.materials.len()) else { continue };
            if let Some(slot) = slot_of(&keyword) {
                self.add_map(number, slot, rest, folders);
                continue;
            }
            let values = Numbers::default().read(uncommented(rest), 1).unwrap_or_default();
            let channels = match values[..] {
                [red, green, blue, ..] => [red, green, blue],
                [grey] => [grey; 3],
                _ => continue,
            };
            let material = &mut self.materials[number];
            let value = channels[0] as f32;
            match &keyword[..] {
                b"kd" => self.colours[number] = colour(channels),
                _ if !channels.iter().all(|channel| channel.is_finite()) => {}
                b"ke" if value > 0.0 || material.maps[Slot::Emission as usize].is_none() => {
                    material.emission = Vec3::from(channels.map(|channel| channel.clamp(0.0, 1e3) as f32));
                }
                // As Blender writes it.
                b"ns" => material.roughness = 1.0 - (value / 1000.0).clamp(0.0, 1.0).sqrt(),
                b"pr" => material.roughness = value.clamp(0.0, 1.0),
                b"pm" => material.metallic = value.clamp(0.0, 1.0),
                // Some exporters write `d 0` or `Tr 1` for opaque, and nothing is meant to be invisible.
                b"d" if value > 0.0 && value < 1.0 => material.opacity = value,
                b"tr" if value > 0.0 && value < 1.0 => material.opacity = 1.0 - value,
                b"illum" if REFRACTING.contains(&value) => drop(is_glass.insert(number)),
                _ => {}
            }
        }
        for (number, material) in self.materials.iter_mut().enumerate().filter(|(_, material)| material.opacity < 1.0) {
            if is_glass.contains(&number) {
                material.transmission = 1.0 - std::mem::replace(&mut material.opacity, 1.0);
            } else {
                material.alpha = Alpha::Blend;
            }
        }
    }

    fn add_map(&mut self, number: usize, slot: Slot, statement: &[u8], folders: [&Path; 2]) {
        let options = MapOptions::read(statement);
        let name = spelt(options.name, &mut self.warnings);
        if name.is_empty() {
            return;
        }
        let image = self.images.entry(folders[0].join(&*name)).or_insert_with(|| {
            let folder = folders.into_iter().find(|folder| files::find(folder, &name).is_file()).unwrap_or(folders[0]);
            Image::find(folder, &name, &mut self.inputs)
                .map(Arc::new)
                .map_err(|warning| self.warnings.push(warning))
                .ok()
        });
        let Some(image) = image.clone() else { return };
        let material = &mut self.materials[number];
        match slot {
            // Exporters leave any `Kd` beside a texture, black and 0.8 among them.
            Slot::Colour => material.takes_corner_colours = false,
            Slot::Normal => material.normal_scale = options.bump,
            Slot::Emission if material.emission == Vec3::ZERO => material.emission = Vec3::ONE,
            Slot::Opacity => material.alpha = Alpha::Mask(0.5),
            _ => {}
        }
        // The options are for a V that runs upward.
        let shift = Vec2::new(options.offset.x, 1.0 - options.scale.y - options.offset.y);
        let transform = Affine2::from_scale_angle_translation(options.scale, 0.0, shift);
        material.maps[slot as usize] = Some(Map { transform, wrap: [options.wrap; 2], ..Map::plain(image) });
    }
}

/// What follows `map_Kd` and its like: options, and then a name, which may have spaces in it.
struct MapOptions<'a> {
    name: &'a [u8],
    offset: Vec2,
    scale: Vec2,
    bump: f32,
    wrap: Wrap,
}

impl<'a> MapOptions<'a> {
    fn read(statement: &'a [u8]) -> Self {
        let mut options =
            Self { name: statement.trim_ascii(), offset: Vec2::ZERO, scale: Vec2::ONE, bump: 1.0, wrap: Wrap::Repeat };
        while options.name.starts_with(b"-") && words(options.name).nth(2).is_some() {
            let option = options.take_word();
            let first = options.take_word();
            let mut numbers = vec![word(first).filter(|number| number.is_finite()).unwrap_or(1.0) as f32];
            while matches!(option, b"-o" | b"-s" | b"-t" | b"-mm")
                && numbers.len() < 3
                && words(options.name).nth(1).is_some()
            {
                let Some(number) = words(options.name).next().and_then(word).filter(|number| number.is_finite()) else {
                    break;
                };
                numbers.push(number as f32);
                options.take_word();
            }
            match option {
                b"-o" => options.offset = Vec2::new(numbers[0], *numbers.get(1).unwrap_or(&0.0)),
                b"-s" => options.scale = Vec2::new(numbers[0], *numbers.get(1).unwrap_or(&1.0)),
                b"-bm" => options.bump = numbers[0],
                b"-clamp" if first == b"on" => options.wrap = Wrap::Clamp,
                _ => {}
            }
        }
        options
    }

    fn take_word(&mut self) -> &'a [u8] {
        let (first, rest) = self.name.split_at(words(self.name).next().map_or(0, <[u8]>::len));
        self.name = rest.trim_ascii_start();
        first
    }
}
