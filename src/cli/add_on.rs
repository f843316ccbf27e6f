//! `frostwork add-on`.

use super::console::print;
use crate::base::constants::Language;
use crate::base::files;
use crate::scene::Scene;
use crate::scene::ice::ICE;
use crate::{Error, Result};
use std::fs::File;
use std::io::{self, Cursor, Write};
use std::path::Path;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

macro_rules! modules {
    ($($name:literal),+) => {
        [$(($name, include_str!(concat!("../../assets/blender/frostwork/", $name)))),+]
    };
}

const MODULES: &[(&str, &str)] = &modules!(
    "__init__.py",
    "hoar.py",
    "ice.py",
    "jobs.py",
    "keys.py",
    "materials.py",
    "modifiers.py",
    "nodes.py",
    "operators.py",
    "panel.py",
    "program.py",
    "properties.py",
    "sending.py"
);

const SETTINGS: &str = "settings.json";

pub(super) fn run(path: &Path) -> Result<()> {
    files::check_extension(path, &["zip"])?;
    if path.is_file() && !is_an_add_on(path) {
        let cause = "it is there already, and is not a Frostwork add-on; move it, or choose another name with -o";
        return Err(Error::invalid(cause).in_file(path));
    }
    files::write(path, |out| out.write_all(&archive()?))?;
    print(&format!("Wrote {}. In Blender: Edit › Preferences › Add-ons › Install from Disk.", path.display()))
}

/// Whether this is an archive that any release has written, with nothing added.
fn is_an_add_on(path: &Path) -> bool {
    let Some(archive) = File::open(path).ok().and_then(|file| ZipArchive::new(file).ok()) else { return false };
    let is_ours =
        |name: &str| name.strip_prefix("frostwork/").is_some_and(|name| name == SETTINGS || name.ends_with(".py"));
    archive.index_for_name(&format!("frostwork/{SETTINGS}")).is_some()
        && archive.file_names().all(|name| name.is_ok_and(|name| is_ours(&name)))
}

fn archive() -> io::Result<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let settings = super::settings::catalogue(&Scene::default()).to_string();
    let constants = Language::Python.declare(ICE, &MODULES.iter().map(|module| module.1).collect::<String>());
    for (name, source) in MODULES.iter().chain(&[(SETTINGS, &settings[..]), ("constants.py", &constants[..])]) {
        archive.start_file(format!("frostwork/{name}"), SimpleFileOptions::default())?;
        archive.write_all(source.as_bytes())?;
    }
    Ok(archive.finish()?.into_inner())
}
