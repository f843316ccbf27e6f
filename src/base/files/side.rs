//! Finds the files that a model names. Exporters write backslashes, other letter cases and paths from their own disks, so
//! shorter endings of a path are tried too. But a folder may be all that tells two files apart.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use unicode_normalization::UnicodeNormalization;

const MOST_PARTS: usize = 16;
/// Folders that say nothing of which file is meant.
const CONTAINERS: &str = ". .. textures texture tex maps images image img sourceimages materials assets bin buffers";
/// The formats that a picture may have been converted to, best first; and those that it may have been in before.
const PICTURES: &str = "png tga tif tiff exr webp jpg jpeg bmp dds";
const WORKING_PICTURES: &str = "psd psb xcf kra tx ktx ktx2 iff";
/// Words that say only what a file is for.
const ROLES: &str = "diffuse diff albedo base color colour basecolor basecolour col normal normals nor nrm bump height \
    displacement disp roughness rough metallic metalness metallicroughness specular spec gloss glossiness occlusion ao orm \
    emission emissive opacity alpha mask gl dx k map texture tex image material materials default untitled scene model \
    mesh buffer data";

fn is_among(words: &str, word: &str) -> bool {
    words.split_whitespace().any(|known| known == word)
}

/// A path as a model writes it.
struct Written {
    /// With forward slashes.
    path: String,
    /// In lower case: the last of its folders that is no mere container.
    owner: Option<String>,
    /// Whether it leads down from the model's folder, and not to somewhere on another disk.
    is_local: bool,
    /// Whether its last part is one that any model's file might have, such as `diffuse.png`.
    is_common: bool,
}

/// The file that a path leads to.
struct Found {
    path: PathBuf,
    /// Whether it is not in the folder that the path was told apart by.
    has_lost_owner: bool,
    /// Whether it is the picture under another ending.
    is_converted: bool,
}

impl Written {
    fn new(name: &str) -> Self {
        let path = name.trim_matches('"').replace('\\', "/");
        let lower = path.to_lowercase();
        let (folders, file) = lower.rsplit_once('/').unwrap_or(("", &lower));
        let is_owner = |part: &&str| !(part.is_empty() || is_among(CONTAINERS, part) || part.ends_with(".fbm"));
        let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
        Self {
            owner: folders.rsplit('/').find(is_owner).map(str::to_owned),
            is_local: !(path.starts_with(['/', '~']) || path.contains(':') || path.contains("../")),
            is_common: stem
                .split(|letter: char| !letter.is_alphabetic())
                .all(|word| word.is_empty() || is_among(ROLES, word)),
            path,
        }
    }

    /// By its longest ending that is in `folder`, or in a folder of textures there or beside it. Failing that, a picture
    /// may be there in another format.
    fn search(&self, folder: &Path) -> Option<Found> {
        let (given, extension) = (folder.join(&self.path), super::extension(Path::new(&self.path)));
        let is_unreadable = is_among(WORKING_PICTURES, &extension);
        let as_given = given.is_file().then_some(Found { path: given, has_lost_owner: false, is_converted: false });
        if as_given.is_some() && !is_unreadable {
            return as_given;
        }
        let places = places_from(folder);
        let converted = || self.search_in(&places, converted).map(|found| Found { is_converted: true, ..found });
        if is_unreadable {
            return converted().or(as_given).or_else(|| self.search_in(&places, in_any_case));
        }
        self.search_in(&places, in_any_case).or_else(|| is_among(PICTURES, &extension).then(converted)?)
    }

    fn search_in(&self, places: &[PathBuf], file_in: fn(&Path, &str) -> Option<PathBuf>) -> Option<Found> {
        let parts: Vec<&str> = self.path.split('/').filter(|part| !part.is_empty()).collect();
        let (file, folders) = parts.split_last()?;
        for start in parts.len().saturating_sub(MOST_PARTS)..parts.len() {
            let ending = &folders[start..];
            for place in places {
                let folder = ending.iter().try_fold(place.clone(), |path, part| in_any_case(&path, part));
                if let Some(path) = folder.and_then(|folder| file_in(&folder, file)).filter(|path| path.is_file()) {
                    let is_kept = |owner: &String| ending.iter().any(|part| part.to_lowercase() == *owner);
                    return Some(Found { path, has_lost_owner: !self.owner.iter().all(is_kept), is_converted: false });
                }
            }
        }
        None
    }

    /// A common name is another thing's file, if the folder that it belongs in is or should be here.
    fn disowns(&self, found: &Found, folder: &Path) -> bool {
        let is_here = |owner: &String| in_any_case(folder, owner).is_some();
        found.has_lost_owner && self.is_common && (self.is_local || self.owner.iter().any(is_here))
    }
}

/// In lower case and with its accents composed, since a Mac keeps those apart.
fn folded(name: &str) -> String {
    name.nfc().collect::<String>().to_lowercase()
}

/// Each with its folded name.
fn entries_of(folder: &Path) -> impl Iterator<Item = (String, PathBuf)> + use<> {
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| (folded(&entry.file_name().to_string_lossy()), entry.path()))
}

/// A model's folder, then the containers in it, and then those beside it.
fn places_from(folder: &Path) -> Vec<PathBuf> {
    let mut places = vec![folder.to_owned()];
    for holder in [folder.to_owned(), folder.join("..")] {
        let rank =
            |(name, path): (String, PathBuf)| Some((CONTAINERS.split(' ').position(|known| known == name)?, path));
        let containers: BTreeSet<(usize, PathBuf)> = entries_of(&holder).filter_map(rank).collect();
        places.extend(containers.into_iter().map(|(_, path)| path));
    }
    places
}

fn in_any_case(folder: &Path, name: &str) -> Option<PathBuf> {
    if folder.join(name).exists() {
        return Some(folder.join(name));
    }
    let name = folded(name);
    entries_of(folder).filter(|entry| entry.0 == name).map(|entry| entry.1).min()
}

/// The picture of this name with another ending, or with one more. Sites that convert pictures also turn spaces into underscores.
fn converted(folder: &Path, name: &str) -> Option<PathBuf> {
    let name = folded(name).replace(' ', "_");
    let stem = name.rsplit_once('.')?.0;
    let rank = |(other, path): (String, PathBuf)| {
        let other = other.replace(' ', "_");
        let (_, extension) = other.rsplit_once('.').filter(|(other, _)| *other == stem || *other == name)?;
        Some((PICTURES.split(' ').position(|known| known == extension)?, path))
    };
    entries_of(folder).filter_map(rank).min().map(|(_, path)| path)
}

/// The file at a path that a person typed in a project, perhaps on Windows. In double quotes, TOML has by then taken some of its
/// backslashes for escapes.
pub(crate) fn typed(folder: &Path, name: &str) -> PathBuf {
    let given = folder.join(name);
    if given.exists() {
        return given;
    }
    let mut path = name.replace('\\', "/");
    for (escaped, meant) in
        [('\n', "/n"), ('\t', "/t"), ('\r', "/r"), ('\u{8}', "/b"), ('\u{c}', "/f"), ('\u{1b}', "/e")]
    {
        path = path.replace(escaped, meant);
    }
    let found =
        Path::new(&path).iter().try_fold(folder.to_owned(), |above, part| in_any_case(&above, &part.to_string_lossy()));
    found.unwrap_or(given)
}

/// The file that a model in `folder` means by `name`. If none is there, this is the path as it was given.
pub(crate) fn find(folder: &Path, name: &str) -> PathBuf {
    SideFiles::default().find(folder, name).0
}

/// All the paths that one model names, so that two which differ are not led to one file.
#[derive(Default)]
pub(crate) struct SideFiles {
    /// By file: the owners of the paths that lead to it.
    owners: HashMap<PathBuf, BTreeSet<Option<String>>>,
}

impl SideFiles {
    pub fn expect(&mut self, folder: &Path, name: &str) {
        let written = Written::new(name);
        if let Some(found) = written.search(folder).filter(|found| !written.disowns(found, folder))
            && (written.owner.is_some() || written.is_common)
        {
            self.owners.entry(found.path).or_default().insert(written.owner);
        }
    }

    /// As [`find`], with a warning if a namesake was passed over, or was taken from another of the model's folders.
    pub fn find(&self, folder: &Path, name: &str) -> (PathBuf, Option<String>) {
        let written = Written::new(name);
        let given = folder.join(&written.path);
        let Some(found) = written.search(folder) else { return (given, None) };
        let is_shared = self.owners.get(&found.path).is_some_and(|owners| owners.len() > 1);
        let namesake = found.path.display();
        if written.disowns(&found, folder) || (found.has_lost_owner && is_shared) {
            let advice = "if it is that file, correct the path in the model";
            return (
                given,
                Some(format!("{namesake} may be another file than {}, and is not used for it; {advice}", written.path)),
            );
        }
        let warning = format!("{} is missing, and {namesake} is used for it", written.path);
        (found.path, (found.is_converted || (found.has_lost_owner && written.is_local)).then_some(warning))
    }
}
