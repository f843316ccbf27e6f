//! The export dialog's choices, which are not part of a project.

use crate::bake::{Plan, Uvs};
use crate::base::choice::choice;
use crate::base::params::settings;
use crate::scene::Output;
use crate::{Error, Mesh, Result, export, film};
use std::ops::RangeInclusive;

choice! {
    pub(crate) enum Tab {
        Curves = "Curves",
        Textures = "Textures",
        Picture = "Picture",
        Clip = "Clip",
    }
}

choice! {
    pub(crate) enum Curves {
        Usd = "USD",
        Glb = "GLB",
        Ply = "PLY",
        Obj = "OBJ",
        Svg = "SVG",
    }
}

choice! {
    pub(crate) enum Side {
        S512 = "512",
        S1024 = "1024",
        S2048 = "2048",
        S4096 = "4096",
        S8192 = "8192",
    }
}

choice! {
    pub(crate) enum Packing {
        Maps = "Maps",
        Glb = "Frosted GLB",
    }
}

settings! {
    pub(crate) struct Choices {
        /// USD for Blender and Houdini; GLB ribbons for game engines; SVG of this view for print and plotters.
        curves: Curves = ("Curves", "Format", Choice(Curves::NAMES)),
        /// Only the frost that has grown by the playhead, in the pose that the model has there. Otherwise all of it, at rest.
        at_playhead: bool = ("Curves", "At playhead", Switch),
        /// A folder of maps with shaders that grow and melt them; or one file that looks frosted in any glTF viewer.
        packing: Packing = ("Textures", "As", Choice(Packing::NAMES)),
        /// The frost as it has grown and melted by the playhead. Otherwise all of it.
        glb_at_playhead: bool = ("Glb", "At playhead", Switch),
        /// The side of each map, in texels.
        side: Side = ("Textures", "Size", Choice(Side::NAMES)),
        /// Auto takes the first set that is fit to bake into, and otherwise unwraps a new one.
        uvs: Uvs = ("UVs", "UV set", Choice(Uvs::NAMES)),
        /// A set of maps for each material, in the model's own UVs.
        per_material: bool = ("UVs", "Per material", Switch),
        /// Grows a frost of its own that repeats without a seam.
        tileable: bool = ("Pane", "Tileable", Switch),
        /// Samples along each side of a pixel.
        supersample: u32 = ("lines", "Supersample", Count(1.0, 4.0)),
        /// How many frames are left out at the start.
        skipped_first: u32 = ("Range", "Skip first", Count(0.0, 1e7)),
        /// How many frames are left out at the end.
        skipped_last: u32 = ("Range", "Skip last", Count(0.0, 1e7)),
    }
}

impl Default for Choices {
    fn default() -> Self {
        Self {
            curves: Curves::Usd,
            at_playhead: false,
            side: Side::S2048,
            packing: Packing::Maps,
            glb_at_playhead: true,
            uvs: Uvs::Auto,
            per_material: false,
            tileable: false,
            supersample: 2,
            skipped_first: 0,
            skipped_last: 0,
        }
    }
}

impl Choices {
    pub fn take_all_frames(&mut self) {
        self.skipped_first = 0;
        self.skipped_last = 0;
    }

    pub fn frames(&self, output: &Output) -> RangeInclusive<u32> {
        let (start, end) = output.frames().into_inner();
        let first = (start + self.skipped_first).min(end);
        first..=end.saturating_sub(self.skipped_last).max(first)
    }

    /// The file dialog's title, the extensions that it takes with the chosen one first, and how its name ends.
    pub fn naming(&self, tab: Tab, output: &Output) -> (&'static str, Vec<&'static str>, Option<String>) {
        let (title, chosen, all) = match tab {
            Tab::Textures if self.packing == Packing::Glb => ("Save the frosted model", "glb", &["glb"][..]),
            Tab::Textures => return ("Name a folder for the maps", Vec::new(), Some("-frost-maps".into())),
            Tab::Curves => {
                ("Export the frost", ["usda", "glb", "ply", "obj", "svg"][self.curves as usize], export::EXTENSIONS)
            }
            Tab::Picture => ("Save a picture", output.picture_format.name(), film::STILLS),
            Tab::Clip => ("Save a clip", output.clip_format.name(), film::EXTENSIONS),
        };
        let mut extensions = vec![chosen];
        extensions.extend(all.iter().filter(|other| **other != chosen));
        let middle = if tab == Tab::Clip && film::STILLS.contains(&chosen) { "%04d" } else { "frost" };
        (title, extensions, Some(format!("-{middle}.{chosen}")))
    }
}

#[derive(Default)]
pub(in crate::app) struct ExportDialog {
    /// While it is open.
    pub tab: Option<Tab>,
    pub choices: Choices,
    /// What the user should know of the choices, or why they cannot be written.
    pub verdict: Option<Result<Vec<String>>>,
    planned: Option<Planned>,
    has_ffmpeg: bool,
}

/// What a bake with these choices would do, since finding out takes a while.
struct Planned {
    mesh: Mesh,
    choices: (Uvs, bool),
    /// The plan and its warnings, or why there is none.
    outcome: std::result::Result<Vec<String>, String>,
}

impl ExportDialog {
    /// What a bake would do with the mesh's UVs, and its warnings.
    pub(super) fn plan_bake(&mut self, mesh: &Mesh) -> Result<Vec<String>> {
        let choices @ (uvs, is_per_material) = (self.choices.uvs, self.choices.per_material);
        self.planned.take_if(|planned| !planned.mesh.is(mesh) || planned.choices != choices);
        let planned = self.planned.get_or_insert_with(|| {
            let notes = |plan: Plan| [vec![plan.reason.clone()], plan.warnings()].concat();
            let outcome = Plan::new(mesh, uvs, is_per_material).map(notes).map_err(|error| error.to_string());
            Planned { mesh: mesh.clone(), choices, outcome }
        });
        planned.outcome.clone().map_err(Error::invalid)
    }

    /// Asking takes a while, so a yes is remembered.
    pub(super) fn check_ffmpeg(&mut self) -> Result<()> {
        if !self.has_ffmpeg {
            film::video::check()?;
            self.has_ffmpeg = true;
        }
        Ok(())
    }
}
