//! The page that shows a bake and asks nothing of any host.

use super::Map;
use super::engines::for_three;
use crate::base::files::Draft;

use base64::engine::general_purpose::STANDARD;
use base64::write::EncoderWriter;
use glam::Vec3;
use serde_json::{Value, json};
use std::fs::File;
use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};

const PAGE: &str = include_str!("../../assets/reveal/frost.html");
/// The page's one script is `frost.js` and then these. Each uses only those before it.
const VIEWER: [&str; 11] = [
    include_str!("../../assets/reveal/glb.js"),
    include_str!("../../assets/reveal/clip.js"),
    include_str!("../../assets/reveal/model.js"),
    include_str!("../../assets/reveal/orbit.js"),
    include_str!("../../assets/reveal/studio.js"),
    include_str!("../../assets/reveal/surface.js"),
    include_str!("../../assets/reveal/gpu.js"),
    include_str!("../../assets/reveal/materials.js"),
    include_str!("../../assets/reveal/renderer.js"),
    include_str!("../../assets/reveal/timeline.js"),
    include_str!("../../assets/reveal/page.js"),
];
const MAPS: [Map; 6] = [Map::Ice, Map::NormalGl, Map::Arrival, Map::Death, Map::Veil, Map::Beads];
/// A browser reads no file beside a page that was opened from disk, so the page holds them, up to this many bytes.
const MOST_HELD: u64 = 160 << 20;

pub(super) struct Page {
    bake: Value,
    /// The address of each file that it needs, and where that is for now.
    files: Vec<(String, PathBuf)>,
}

fn address(folder: Option<&str>, name: &str) -> String {
    let escaped =
        |name: &str| percent_encoding::utf8_percent_encode(name, percent_encoding::NON_ALPHANUMERIC).to_string();
    folder.map_or(name.into(), |folder| format!("{}/{name}", escaped(folder)))
}

impl Page {
    pub fn new(texcoord: usize, colour: Vec3) -> Self {
        Self { bake: json!({"texcoord": texcoord, "color": colour.to_array(), "sheets": []}), files: Vec::new() }
    }

    pub fn add_sheet(
        &mut self,
        material: Option<&str>,
        folder: Option<&str>,
        drafts: &[(Option<Map>, PathBuf, Draft)],
    ) {
        let mut sheet = json!({"material": material, "maps": {}});
        for (map, _, draft) in drafts {
            if let Some(map) = map.filter(|map| MAPS.contains(map)) {
                sheet["maps"][map.name()] = address(folder, &map.file_name()).into();
                self.files.push((address(folder, &map.file_name()), draft.file()));
            }
        }
        self.bake["sheets"].as_array_mut().into_iter().for_each(|sheets| sheets.push(sheet.clone()));
    }

    pub fn set_model(&mut self, path: &Path, draft: Option<&Draft>) {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        self.bake["model"] = name.as_ref().into();
        self.files.extend(draft.map(|draft| (name.into(), draft.file())));
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        // With no `<` in it, a name cannot end the script.
        let bake = self.bake.to_string().replace('<', "\\u003c");
        let page = PAGE.replace("// scripts", &format!("{}\n{}", for_three(), VIEWER.join("\n")));
        let (before, after) = page.split_once("<!-- bake -->").ok_or(io::ErrorKind::InvalidData)?;
        writeln!(out, "{before}<script type=\"application/json\" id=\"bake\">{bake}</script>")?;
        let sizes = self.files.iter().map(|(_, path)| Ok(path.metadata()?.len()));
        if sizes.sum::<io::Result<u64>>()? <= MOST_HELD {
            for (address, path) in &self.files {
                write!(out, "<script type=\"text/plain\" id=\"{address}\">")?;
                let mut held = EncoderWriter::new(&mut *out, &STANDARD);
                io::copy(&mut BufReader::with_capacity(1 << 16, File::open(path)?), &mut held)?;
                writeln!(held.finish()?, "</script>")?;
            }
        }
        out.write_all(after.as_bytes())
    }
}
