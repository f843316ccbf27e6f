//! A bake as a folder: the maps, the model with the UVs that they are in, and what an engine needs to show them.

use super::Baker;
use super::manifest::Manifest;
use super::maps::{ARRIVAL, RECORD, WHOLE_MATERIAL};
use super::points::{self, write_floats};
use super::viewer::Page;
use super::{engines, guide};
use crate::Error;
use crate::base::files::{Draft, Inputs};
use crate::export::Model;
use crate::scene::look::Style;
use crate::{ExportOptions, Progress, Result};
use std::collections::HashSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

const LONGEST_NAME: usize = 48;
/// Windows lets no folder have these names, with or without a digit after them.
const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "com", "lpt"];

/// A name that any system allows, and that differs from those `taken` in more than its case.
fn folder_name(material: &str, taken: &mut HashSet<String>) -> String {
    let plain = |letter: char| if letter.is_alphanumeric() || letter == '-' { letter } else { '_' };
    let mut stem: String = material.chars().take(LONGEST_NAME).map(plain).collect();
    if stem.is_empty()
        || DEVICES.contains(&stem.to_lowercase().trim_end_matches(|letter: char| letter.is_ascii_digit()))
    {
        stem += "_default";
    }
    let mut names = std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}-{number}")));
    names.find(|name| taken.insert(name.to_lowercase())).unwrap_or(stem)
}

/// Files that are ready to take their places together.
pub(super) struct Batch<'a> {
    folder: &'a Path,
    /// The names of the objects' folders.
    taken: HashSet<String>,
    drafts: Vec<(PathBuf, Draft)>,
    manifest: Manifest<'a>,
    inputs: &'a Inputs,
    is_screen: bool,
    warnings: Vec<String>,
}

impl<'a> Batch<'a> {
    pub fn new(folder: &'a Path, inputs: &'a Inputs, is_screen: bool) -> Self {
        let (taken, drafts, warnings) = Default::default();
        Self { folder, taken, drafts, manifest: Manifest::of(folder), inputs, is_screen, warnings }
    }

    /// Returns warnings.
    pub fn commit(self) -> Result<Vec<String>> {
        self.manifest.commit(self.drafts, self.inputs)
    }

    /// Refuses to replace an input, or any other file of the user's own.
    fn check(&self, path: &Path) -> Result<()> {
        if path.exists() { self.inputs.check_output(path).and(self.manifest.check(path)) } else { Ok(()) }
    }

    /// A model is often called `model.obj` already, and may be baked into its own folder.
    fn beside_inputs(&mut self, folder: &Path, name: &str) -> PathBuf {
        if !self.inputs.holds(&folder.join(name)) {
            return folder.join(name);
        }
        self.warnings.push(format!("{name} is what was read, so the baked one is baked-{name}"));
        folder.join(format!("baked-{name}"))
    }

    fn add(
        &mut self,
        folder: &Path,
        name: &str,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<PathBuf> {
        let path = self.beside_inputs(folder, name);
        self.check(&path)?;
        self.drafts.push((path.clone(), Draft::write(&path, |out| fill(out))?));
        Ok(path)
    }

    /// For a file whose name is so common that the user may have one of it here. Theirs stays, and this takes another name.
    fn add_aside(&mut self, folder: &Path, name: &str, bytes: &[u8]) -> Result<()> {
        let mut name = name.to_owned();
        if self.manifest.is_foreign(&folder.join(&name)) {
            self.warnings.push(format!("{name} is not from a bake, so the baked one is baked-{name}"));
            name.insert_str(0, "baked-");
        }
        self.add(folder, &name, |out| out.write_all(bytes)).map(drop)
    }

    /// Returns where its GLB will be.
    fn add_model(&mut self, folder: &Path, model: &Model) -> Result<PathBuf> {
        self.add(folder, "model.obj", |out| model.write_obj(out))?;
        let mut warnings = Vec::new();
        let path = self.add(folder, "model.glb", |out| model.write_glb(out, &mut warnings));
        self.warnings.extend(warnings);
        path
    }
}

impl Baker<'_> {
    /// An object of a scene gets a folder of its name. Returns warnings.
    pub(super) fn add_to_folder(
        &self,
        batch: &mut Batch,
        options: &ExportOptions,
        progress: &Progress,
    ) -> Result<Vec<String>> {
        let mesh = self.frost.mesh();
        let own = options.object.as_ref().map(|object| folder_name(&object.name, &mut batch.taken));
        let folder = &own.map_or(batch.folder.into(), |name| batch.folder.join(name));
        let uvs = self.atlas.placed();
        let materials = self.look.materials(mesh);
        let model = Model::new(options, mesh, &materials, &uvs);
        let mut page = Page::new(model.texcoord(), self.ice_colour());
        let mut taken = HashSet::new();
        for sheet in &self.atlas.sheets {
            let name = sheet.material.as_ref().map(|material| folder_name(material, &mut taken));
            let own_folder = name.as_ref().map_or(folder.into(), |name| folder.join(name));
            for name in self.kinds().iter().map(|map| map.file_name()).chain([ARRIVAL, RECORD].map(String::from)) {
                batch.check(&own_folder.join(name))?;
            }
            let mut maps = self.maps(sheet, progress)?;
            maps.record["texcoord"] = model.texcoord().into();
            batch.warnings.extend(sheet.named(&maps.warnings[sheet.warnings.len()..]));
            // Each has stretches that keep only one thread busy.
            let (drafts, mixed) = rayon::join(
                || maps.drafts(&own_folder, progress),
                || self.mixed_material(sheet, &maps, &mut batch.warnings, &progress.silenced()),
            );
            let (drafts, mixed) = (drafts?, mixed?);
            page.add_sheet(sheet.material.as_deref(), name.as_deref(), &drafts);
            batch.drafts.extend(drafts.into_iter().map(|(_, path, draft)| (path, draft)));

            for (map, name) in
                WHOLE_MATERIAL.iter().filter_map(|&(slot, name)| Some((mixed.maps[slot as usize].as_ref()?, name)))
            {
                batch.add_aside(&own_folder, name, &map.image.for_gltf().map_err(Error::invalid)?.0)?;
            }
            if name.is_some() {
                batch.add_model(&own_folder, &model.only(&sheet.triangles))?;
            }
        }
        let glb = batch.add_model(folder, &model)?;
        page.set_model(&glb, batch.drafts.last().map(|(_, draft)| draft));
        batch.add(folder, "uvs.bin", |out| {
            self.corner_uvs().iter().try_for_each(|uv| write_floats(out, uv.to_array()))
        })?;
        if self.look.style == Style::Ice {
            batch.add(folder, "hoar.ply", |out| points::write_needles(self.frost, &uvs, out))?;
            if self.frost.laid_down().is_some() {
                batch.add(folder, "deposits.ply", |out| points::write_deposits(self.frost, &uvs, out))?;
                batch.add(folder, "deposits.glb", |out| self.frost.write_solids(options, out))?;
            }
            batch.add(folder, "frost.html", |out| page.write(out))?;
            for (subfolder, name, text) in engines::shaders(model.texcoord(), batch.is_screen) {
                let place = folder.join(subfolder);
                std::fs::create_dir_all(&place).map_err(|source| Error::Write { path: place.clone(), source })?;
                batch.add(&place, name, |out| out.write_all(text.as_bytes()))?;
            }
        }
        let contents = guide::Contents {
            is_ice: self.look.style == Style::Ice,
            is_screen: batch.is_screen,
            is_per_material: self.atlas.sheets[0].material.is_some(),
            has_deposits: self.frost.laid_down().is_some(),
            texcoord: model.texcoord(),
        };
        batch.add_aside(folder, guide::NAME, contents.text().as_bytes())?;
        let mut seen = HashSet::new();
        Ok(batch.warnings.drain(..).filter(|warning| seen.insert(warning.clone())).collect())
    }
}
