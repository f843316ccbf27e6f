//! An OBJ's material libraries. They only colour the picture, so a missing or odd one is a warning and no fault.

use super::described::Described;
use crate::base::files::{self, Inputs, SideFiles};
use crate::base::text::{Lines, counted, excerpt, words};
use crate::mesh::Colour;
use crate::mesh::host::{Image, Map, Material, Slot, Wrap};

use crate::mesh::read::encoding::{narrowed, spelt};
use crate::mesh::read::number::{Numbers, uncommented, word};
use glam::{Affine2, Vec2};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

const LARGEST_LIBRARY: u64 = 16 << 20;
const MOST_LIBRARIES: usize = 64;

/// What exporters call the lack of a material.
const NO_MATERIAL: [&str; 3] = ["", "(null)", "None"];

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
    named: SideFiles,
    /// The numbers of the materials that a library has.
    defined: HashSet<usize>,
}

/// `statements` are what follows each `mtllib`, and `numbers` has the number of each material that a face uses.
/// The library's warnings follow those given.
pub(super) fn read(
    model: &Path,
    statements: &[Vec<u8>],
    numbers: &HashMap<Vec<u8>, u16>,
    warnings: Vec<String>,
) -> Library {
    let folder = files::folder_of(model);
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
    names.truncate(MOST_LIBRARIES);
    // A model and its library are often renamed together.
    let namesake = model.with_extension("mtl").file_name().unwrap_or_default().to_string_lossy().into_owned();
    let is_there = |name: &String| files::find(folder, name).is_file();
    if count > 0 && !names.iter().any(is_there) && is_there(&namesake) {
        library.warnings.extend(names.first().map(|name| format!("{name} is missing, and {namesake} is used for it")));
        names = vec![namesake];
    }
    names.iter().for_each(|name| library.named.expect(folder, name));
    let mut faults = Vec::new();
    let mut texts = Vec::new();
    for name in &names {
        let (path, warning) = library.named.find(folder, name);
        library.warnings.extend(warning);
        match library.inputs.read(&path, LARGEST_LIBRARY) {
            Ok(bytes) => texts.push((narrowed(&bytes).into_owned(), path)),
            Err(_) if !path.exists() => faults.push(format!("{} is missing", path.display())),
            Err(cause) => faults.push(cause.to_string()),
        }
    }
    for (text, path) in &texts {
        library.expect_textures(text, [files::folder_of(path), folder]);
        if !statements_of(text).any(|(keyword, _)| keyword == b"newmtl") {
            faults.push(format!("{} has no materials", path.display()));
        }
    }
    for (text, path) in &texts {
        library.add(text, [files::folder_of(path), folder], numbers);
    }
    if names.is_empty() {
        faults.push("it names no .mtl file".into());
    } else if faults.is_empty() {
        faults.push(format!("looked in {}", names.join(", ")));
    }
    library.warn_of_undefined(&faults);
    library
}

/// Each line's first word in lower case, and the rest of it.
fn statements_of(text: &[u8]) -> impl Iterator<Item = (Vec<u8>, &[u8])> {
    Lines::new(text).map(|(_, line)| {
        let line = line.trim_ascii();
        let (keyword, rest) = line.split_at(words(line).next().map_or(0, <[u8]>::len));
        (keyword.to_ascii_lowercase(), rest)
    })
}

/// The first that has the texture.
fn folder_with<'a>(folders: [&'a Path; 2], name: &str) -> &'a Path {
    folders.into_iter().find(|folder| files::find(folder, name).is_file()).unwrap_or(folders[0])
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

/// Blender has meanings of its own for some statements, and says in its first line that it wrote the file.
fn is_blenders(text: &[u8]) -> bool {
    text.trim_ascii_start().starts_with(b"# Blender")
}

fn slot_of(keyword: &[u8], is_blenders: bool) -> Option<Slot> {
    Some(match keyword {
        b"map_kd" => Slot::Colour,
        b"norm" | b"map_norm" | b"bump" | b"map_bump" => Slot::Normal,
        b"map_ke" => Slot::Emission,
        b"map_d" => Slot::Opacity,
        b"map_pr" => Slot::Roughness,
        b"map_pm" => Slot::Metallic,
        b"map_ns" if is_blenders => Slot::Roughness,
        b"map_refl" | b"refl" if is_blenders => Slot::Metallic,
        _ => return None,
    })
}

impl Library {
    /// `faults` are what may have caused that.
    fn warn_of_undefined(&mut self, faults: &[String]) {
        const MOST_NAMED: usize = 5;
        let mut names = Vec::new();
        for (number, material) in self.materials.iter().enumerate() {
            if !self.defined.contains(&number) && !NO_MATERIAL.contains(&material.name.as_str()) {
                names.push(format!("`{}`", excerpt(material.name.as_bytes())));
            }
        }
        let count = names.len();
        if count > MOST_NAMED {
            names.splice(MOST_NAMED.., ["…".to_owned()]);
        }
        if count > 0 {
            let (materials, names, faults) = (counted(count, "material"), names.join(", "), faults.join("; "));
            self.warnings.push(format!("left {materials} plain that no library defines: {names} ({faults})"));
        }
    }

    fn expect_textures(&mut self, text: &[u8], folders: [&Path; 2]) {
        let maps = statements_of(text).filter(|(keyword, _)| slot_of(keyword, is_blenders(text)).is_some());
        for name in maps.map(|(_, rest)| MapOptions::read(rest).name).collect::<HashSet<_>>() {
            let name = spelt(name, &mut Vec::new());
            self.named.expect(folder_with(folders, &name), &name);
        }
    }

    /// Textures are looked for from each of `folders`.
    fn add(&mut self, text: &[u8], folders: [&Path; 2], numbers: &HashMap<Vec<u8>, u16>) {
        let mut current = None;
        let mut described: HashMap<usize, Described> = HashMap::new();
        for (keyword, rest) in statements_of(text) {
            if keyword == b"newmtl" {
                current = numbers.get(rest.trim_ascii()).map(|&number| usize::from(number));
                self.defined.extend(current);
            }
            let Some(number) = current.filter(|&number| number < self.materials.len()) else { continue };
            let description = described.entry(number).or_default();
            if let Some(slot) = slot_of(&keyword, is_blenders(text)) {
                self.add_map(number, slot, rest, folders);
                continue;
            }
            let values = Numbers::default().read(uncommented(rest), 1).unwrap_or_default();
            match values[..] {
                [red, green, blue, ..] => description.note(&keyword, [red, green, blue]),
                [grey] => description.note(&keyword, [grey; 3]),
                _ => {}
            }
        }
        for (number, description) in described {
            self.colours[number] = description.colour(is_blenders(text));
            description.finish(&mut self.materials[number], is_blenders(text));
        }
    }

    fn add_map(&mut self, number: usize, slot: Slot, statement: &[u8], folders: [&Path; 2]) {
        let options = MapOptions::read(statement);
        let name = spelt(options.name, &mut self.warnings);
        if name.is_empty() {
            return;
        }
        let image = self.images.entry(folders[0].join(&*name)).or_insert_with(|| {
            Image::find(folder_with(folders, &name), &name, &self.named, &mut self.inputs, &mut self.warnings)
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
