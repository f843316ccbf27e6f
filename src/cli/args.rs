//! The command line's grammar.

use super::recipe::Recipe;
use crate::base::params::{Kind, Table};
use crate::lab::demos::Part;
use crate::scene::{LARGEST_PICTURE, Output};
use crate::{Error, Result};
use clap::{Args, Parser, Subcommand, ValueEnum};
use std::path::PathBuf;

/// Grows frost over 3D models. With no command, opens the window.
#[derive(Parser)]
#[command(name = "frostwork", version, args_conflicts_with_subcommands = true)]
pub(super) struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub recipe: Recipe,
    #[command(flatten)]
    pub demo: Demo,
    /// How progress, notes, warnings and errors are written to stderr
    #[arg(long, global = true, default_value = "text")]
    pub log: Log,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Log {
    Text,
    Json,
}

#[derive(Args)]
pub(super) struct Demo {
    /// Show a demo: frost-step, collision-2d, collision-3d, raycast, container, cross-product, navmesh or placement.
    /// Add a colon and a name for one of its scenes, as in collision-2d:gjk
    #[arg(long, value_name = "NAME")]
    demo: Option<String>,
}

impl Demo {
    pub fn part(&self) -> Result<Option<&'static Part>> {
        self.demo.as_deref().map(Part::named).transpose()
    }
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Say what a mesh file holds, and what was repaired
    Info {
        /// A mesh file, or the name of an embedded model
        mesh: PathBuf,
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Grow frost and write it as curves. Needs no GPU
    Grow {
        #[command(flatten)]
        recipe: Recipe,
        /// The file to write: .ply, .obj, .usda, .glb, .svg, or a .frost project. Without it, only the summary is printed
        #[arg(short, long, value_name = "OUT")]
        output: Option<PathBuf>,
        /// With a .frost project as OUT: store every stem, so that it outlasts more detail, new strokes and a re-export
        #[arg(long)]
        lock: bool,
        /// Make a scene, with an object for each that the model's file holds
        #[arg(long)]
        split: bool,
        /// Print the summary as one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Grow frost and draw it. Needs no display
    Render(Render),
    /// Grow frost and bake it into textures, or into one frosted model. Needs no GPU
    Bake(Bake),
    /// Write the Blender add-on, for Install from Disk
    AddOn {
        /// The file to write
        #[arg(short, long, value_name = "OUT.zip", default_value = "frostwork.zip")]
        output: PathBuf,
    },
    /// Furnish a room, and print the layout as JSON
    #[command(allow_negative_numbers = true)]
    Place {
        /// A room file
        #[arg(value_name = "ROOM.json")]
        room: PathBuf,
        /// Also write the layout as .json, or the furnished room as .obj or .glb
        #[arg(short, long, value_name = "OUT")]
        output: Option<PathBuf>,
        /// The same seed gives the same layout
        #[arg(long, value_name = "N", default_value = "1")]
        seed: String,
        /// Iterations of the search for each object [default: 24 to 300, by the number of objects]
        #[arg(long, value_name = "N")]
        iterations: Option<String>,
        /// Has no effect: the layout is always JSON
        #[arg(long, hide = true)]
        json: bool,
    },
    /// Find the ground of a level that an agent can walk on, and write it as a mesh
    Navmesh(Navigation),
    /// Answer geometry questions: one JSON query a line in, one JSON answer a line out
    Query {
        /// A file of queries, or - for standard input
        file: PathBuf,
        /// Compare each answer with the query's `expect`, and print only those that differ
        #[arg(long)]
        check: bool,
        /// How far numbers may differ, for the lines that have no `tolerance` of their own
        #[arg(long, value_name = "T", requires = "check")]
        tolerance: Option<String>,
        /// Print the check's result as one JSON object
        #[arg(long, requires = "check")]
        json: bool,
    },
    /// Time a 1080p frame on the graphics adapter, and print the result as JSON
    FrameTime(Recipe),
    /// List every key that --set takes, with its range and default
    Settings {
        /// Show this preset's values
        #[arg(long, value_name = "NAME")]
        preset: Option<String>,
        /// Print one JSON object, which also has each preset's values
        #[arg(long)]
        json: bool,
        /// Print them as the manual's page
        #[arg(long, conflicts_with = "json")]
        markdown: bool,
    },
}

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub(super) struct Navigation {
    /// A mesh file
    pub level: PathBuf,
    /// The file to write: .json with neighbours and islands, .obj, .glb, .bin for Detour, or .tres for Godot
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
    /// How far the agent keeps from walls and ledges, in the level's units
    #[arg(long, value_name = "R", default_value = "0.6")]
    pub radius: String,
    /// The headroom that it needs
    #[arg(long, value_name = "H", default_value = "2")]
    pub height: String,
    /// The tallest step that it can take
    #[arg(long, value_name = "C", default_value = "0.4")]
    pub climb: String,
    /// The steepest slope that it can walk
    #[arg(long, value_name = "DEGREES", default_value = "45")]
    pub slope: String,
    /// The axis that points up in the level
    #[arg(long, value_name = "y|z", default_value = "y")]
    pub up: String,
    /// Keep only the island at this place. Give it again to keep more
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true)]
    pub keep: Vec<String>,
    /// How far the polygons' outline may move away from a wall [default: half the radius]
    #[arg(long, value_name = "E")]
    pub error: Option<String>,
    /// Write the exact ground, as triangles
    #[arg(long, conflicts_with = "error")]
    pub triangles: bool,
    /// Print the summary as one JSON object
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub(super) struct Bake {
    #[command(flatten)]
    pub recipe: Recipe,
    /// The folder to write the maps into; or a .glb, for the model with the ice in its materials
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
    /// The side of each map, from 512 to 8192; or its width and height, as 2048x1024. The screen's maps have the output's proportions
    #[arg(long, value_name = "N|WxH", default_value = "2048")]
    pub size: String,
    /// The UVs to bake into. With auto: the first set that is fit, or else new ones
    #[arg(long, value_name = "auto|0|1|new", default_value = "auto")]
    pub uv: String,
    /// A set of maps for each material, in the model's own UVs
    #[arg(long)]
    pub per_material: bool,
    /// With the embedded pane: maps that repeat without a seam
    #[arg(long, conflicts_with_all = ["uv", "per_material"])]
    pub tileable: bool,
    /// Print the summary as one JSON object
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub(super) struct Render {
    #[command(flatten)]
    pub recipe: Recipe,
    #[command(flatten)]
    pub demo: Demo,
    /// The file to write: a picture as .png or .exr; or a clip as .gif, .mp4, .mov (ProRes 4444) or numbered frames such as frame-%04d.png
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
    /// The picture's size in pixels [default: the project's, or 1920x1080]
    #[arg(long, value_name = "WxH")]
    size: Option<String>,
    /// With frost, the ice alone over transparency, hidden where the model hides it
    #[arg(long, value_name = "all|frost")]
    layer: Option<String>,
    /// The bits of each channel of a PNG
    #[arg(long, value_name = "8|16")]
    bits: Option<String>,
    /// Samples along each side of a pixel, from 1 to 4
    #[arg(long, value_name = "N", default_value = "2")]
    supersample: String,
    /// For ice: samples a pixel, from 1 to 4096 [default: four times the square of --supersample, and three times that with an aperture]
    #[arg(long, value_name = "N")]
    samples: Option<String>,
    /// For a clip: draw only these frames, such as 31-60. Set its length and kind with
    /// --set duration=10, --set fps=30 and --set motion=growth|turntable|both
    #[arg(long, value_name = "FIRST-LAST")]
    frames: Option<String>,
    /// Leave the background clear
    #[arg(long)]
    transparent: bool,
    /// Print the summary as one JSON object
    #[arg(long)]
    pub json: bool,
}

impl Render {
    /// Puts its flags in the place of the project's own output settings.
    pub fn apply(&self, output: &mut Output) -> Result<()> {
        if let Some(size) = &self.size {
            let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=LARGEST_PICTURE).contains(side));
            let sides = size.split_once(['x', 'X', '×']).and_then(|(width, height)| side(width).zip(side(height)));
            let cause = format!("--size must be like 1920x1080, with sides from 1 to {LARGEST_PICTURE}, not `{size}`");
            (output.width, output.height) = sides.ok_or_else(|| Error::invalid(cause))?;
        }
        if let Some(samples) = &self.samples {
            output.samples = Kind::Count(1.0, 4096.0).parse("--samples", samples)? as u32;
        }
        if let Some(layer) = &self.layer {
            output.layer = layer.parse()?;
        }
        if let Some(bits) = &self.bits {
            output.assign("bit_depth", bits).transpose()?;
        }
        output.transparent |= self.transparent;
        Ok(())
    }

    pub fn frames(&self) -> Result<Option<std::ops::RangeInclusive<u32>>> {
        let range = |text: &String| {
            let (first, last) = text.split_once('-').or_else(|| text.split_once("..")).unwrap_or((text, text));
            let both = first.trim().parse().ok().zip(last.trim().parse().ok());
            both.map(|(first, last)| first..=last)
                .ok_or_else(|| Error::invalid(format!("--frames must be like 31-60, not `{text}`")))
        };
        self.frames.as_ref().map(range).transpose()
    }

    pub fn supersample(&self) -> Result<u32> {
        Ok(Kind::Count(1.0, 4.0).parse("--supersample", &self.supersample)? as u32)
    }
}
