//! `frostwork add-on`.

use super::console::print;
use crate::Result;
use crate::base::constants::Language;
use crate::base::files;
use crate::scene::Scene;
use crate::scene::ice::ICE;
use std::io::{self, Cursor, Write};
use std::path::Path;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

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
    "nodes.py",
    "operators.py",
    "panel.py",
    "program.py",
    "properties.py",
    "sending.py"
);

pub(super) fn run(path: &Path) -> Result<()> {
    files::check_extension(path, &["zip"])?;
    files::write(path, |out| out.write_all(&archive()?))?;
    print(&format!("Wrote {}. In Blender: Edit › Preferences › Add-ons › Install from Disk.", path.display()))
}

fn archive() -> io::Result<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let settings = super::settings::catalogue(&Scene::default()).to_string();
    let constants = Language::Python.declare(ICE, &MODULES.iter().map(|module| module.1).collect::<String>());
    for (name, source) in MODULES.iter().chain(&[("settings.json", &settings[..]), ("constants.py", &constants[..])]) {
        archive.start_file(format!("frostwork/{name}"), SimpleFileOptions::default())?;
        archive.write_all(source.as_bytes())?;
    }
    Ok(archive.finish()?.into_inner())
}
