//! Which files of a folder a bake wrote, so that the next one replaces and removes those, and no others.

use super::guide;
use super::maps::{ARRIVAL, Map, RECORD, WHOLE_MATERIAL};
use crate::base::files::{self, Draft, Inputs};
use crate::{Error, Result};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Component, Path, PathBuf};

const MANIFEST: &str = ".baked.json";
const EARLIER_PREFIX: &str = ".earlier-";
const LARGEST_LIST: u64 = 16 << 20;
/// What a bake holds beside the PNG of each [`Map`] and the whole material.
const OTHER_FILES: [&str; 18] = [
    guide::NAME,
    "frost_screen.gdshader",
    "unity/Frost.hlsl",
    "unity/Frost.shader",
    "unity/FrostScreen.shader",
    "unreal/Frost.hlsl",
    "unreal/import_frost.py",
    ARRIVAL,
    RECORD,
    "model.glb",
    "model.obj",
    "uvs.bin",
    "hoar.ply",
    "deposits.ply",
    "deposits.glb",
    "frost.html",
    "frost.js",
    "frost.gdshader",
];

/// By path from the folder, with `/` between its parts: the checksums that a bake has given the file.
type Listing = BTreeMap<String, BTreeSet<u32>>;

pub(super) struct Manifest<'a> {
    folder: &'a Path,
    earlier: Listing,
    /// Whether that was made [`by_names`], and so may hold the user's own work.
    is_guessed: bool,
}

/// Carriage returns do not count, since version control adds and removes them.
fn checksum(path: &Path) -> io::Result<u32> {
    let mut file = BufReader::with_capacity(1 << 16, File::open(path)?);
    let mut sum = crc32fast::Hasher::new();
    while let read @ [_, ..] = file.fill_buf()? {
        let mut start = 0;
        for end in memchr::memchr_iter(b'\r', read).chain([read.len()]) {
            sum.update(&read[start..end]);
            start = end + 1;
        }
        file.consume(start - 1);
    }
    Ok(sum.finalize())
}

fn read_json<T: serde::de::DeserializeOwned>(path: &Path) -> Option<T> {
    serde_json::from_slice(&files::read(path, LARGEST_LIST).ok()?).ok()
}

/// A bake that has lost its manifest, or never had one, is known by its record, and its files by their names.
fn by_names(folder: &Path) -> Listing {
    let has_record = |folder: &Path| {
        read_json::<serde_json::Value>(&folder.join(RECORD)).is_some_and(|record| record["height_scale"].is_number())
    };
    let names =
        fs::read_dir(folder).into_iter().flatten().flatten().filter_map(|entry| entry.file_name().into_string().ok());
    // With a folder for each material, the records are there, and the model is above them.
    let is_a_material = |name: &String| {
        let record = read_json::<serde_json::Value>(&folder.join(name).join(RECORD));
        record.is_some_and(|record| record["material"].is_string())
    };
    let mut prefixes: Vec<String> = names.filter(is_a_material).map(|name| name + "/").collect();
    if has_record(folder) || !prefixes.is_empty() {
        prefixes.push(String::new());
    }
    let mut listing = Listing::new();
    for prefix in prefixes {
        let others = OTHER_FILES.into_iter().chain(WHOLE_MATERIAL.map(|(_, name)| name)).map(String::from);
        for name in Map::ALL.iter().map(|map| map.file_name()).chain(others) {
            let name = format!("{prefix}{name}");
            listing.extend(checksum(&folder.join(&name)).map(|sum| (name, BTreeSet::from([sum]))));
        }
    }
    listing
}

impl<'a> Manifest<'a> {
    pub fn of(folder: &'a Path) -> Self {
        let listed: Option<Listing> = read_json(&folder.join(MANIFEST));
        let is_guessed = listed.is_none();
        let mut earlier = listed.unwrap_or_else(|| by_names(folder));
        earlier.retain(|name, _| Path::new(name).components().all(|part| matches!(part, Component::Normal(_))));
        Self { folder, earlier, is_guessed }
    }

    fn name_of(&self, path: &Path) -> String {
        path.strip_prefix(self.folder).unwrap_or(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }

    fn is_as_baked(&self, name: &str) -> bool {
        let path = self.folder.join(name);
        self.earlier
            .get(name)
            .is_some_and(|sums| path.is_file() && checksum(&path).is_ok_and(|sum| sums.contains(&sum)))
    }

    /// Whether a file is there that no bake wrote.
    pub fn is_foreign(&self, path: &Path) -> bool {
        path.exists() && !self.earlier.contains_key(&self.name_of(path))
    }

    /// Refuses to write over a file that holds anything but what a bake put there.
    pub fn check(&self, path: &Path) -> Result<()> {
        let name = self.name_of(path);
        if !path.exists() || self.is_as_baked(&name) {
            return Ok(());
        }
        let why =
            if self.earlier.contains_key(&name) { "has been changed since it was baked" } else { "is not from a bake" };
        Err(Error::invalid(format!("it {why}, and this bake would replace it; move it, or choose another folder"))
            .in_file(path))
    }

    /// Puts a bake's drafts in their places, and removes what is left of the earlier one, but for any `inputs`. Returns warnings.
    pub fn commit(self, drafts: Vec<(PathBuf, Draft)>, inputs: &Inputs) -> Result<Vec<String>> {
        let mut listing = Listing::new();
        let sums: Vec<io::Result<u32>> = drafts.par_iter().map(|(_, draft)| checksum(&draft.file())).collect();
        for ((path, _), sum) in drafts.iter().zip(sums) {
            let sum = sum.map_err(|source| Error::Write { path: path.clone(), source })?;
            listing.entry(self.name_of(path)).or_default().insert(sum);
        }
        let mut warnings = Vec::from_iter(self.copy_guessed(&listing)?);
        // A run that ends part of the way through leaves files of both bakes.
        let mut both = self.earlier.clone();
        for (name, sums) in &listing {
            both.entry(name.clone()).or_default().extend(sums);
        }
        self.save(&both)?;
        Draft::commit_all(drafts.into_iter().map(|(_, draft)| draft))?;
        let is_rewritten = |name: &String| listing.keys().any(|new| new.eq_ignore_ascii_case(name));
        for name in self.earlier.keys().filter(|name| !is_rewritten(name)) {
            let path = self.folder.join(name);
            if !path.exists() || inputs.holds(&path) {
                continue;
            }
            if !self.is_as_baked(name) {
                warnings.push(format!("{name} is no part of this bake, and is kept since it has been changed"));
                continue;
            }
            fs::remove_file(&path).map_err(|source| Error::Write { path: path.clone(), source })?;
            // Only a material's or an engine's folder can be empty by now.
            let _ = fs::remove_dir(files::folder_of(&path));
        }
        self.save(&listing)?;
        Ok(warnings)
    }

    /// Keeps a copy of each file that is known only by its name, and that the `new` bake would lose. Returns a warning.
    fn copy_guessed(&self, new: &Listing) -> Result<Option<String>> {
        let lost: Vec<&String> = self.earlier.keys().filter(|name| self.earlier.get(*name) != new.get(*name)).collect();
        if !self.is_guessed || lost.is_empty() {
            return Ok(None);
        }
        let copy = || {
            let kept = tempfile::Builder::new().prefix(EARLIER_PREFIX).tempdir_in(self.folder)?;
            for name in &lost {
                let path = kept.path().join(name);
                fs::create_dir_all(files::folder_of(&path))?;
                fs::copy(self.folder.join(name), path)?;
            }
            Ok(kept.keep())
        };
        let kept = copy().map_err(|source| Error::Write { path: self.folder.into(), source })?;
        Ok(Some(format!("the earlier bake has no list of its files, so copies of them are kept in {}", kept.display())))
    }

    fn save(&self, listing: &Listing) -> Result<()> {
        files::write(&self.folder.join(MANIFEST), |out| Ok(serde_json::to_writer(out, listing)?))
    }
}
