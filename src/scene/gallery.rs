//! The example projects, which are embedded in the program. `scripts/pictures` draws their thumbnails.

use super::project::Project;
use crate::Result;
use std::path::Path;

pub(crate) struct Example {
    pub title: &'static str,
    /// A JPEG.
    pub thumbnail: &'static [u8],
    text: &'static str,
}

macro_rules! example {
    ($name:literal, $title:literal) => {
        Example {
            title: $title,
            thumbnail: include_bytes!(concat!("../../assets/gallery/", $name, ".jpg")),
            text: include_str!(concat!("../../assets/gallery/", $name, ".frost")),
        }
    };
}

/// The window opens on the first.
pub(crate) const EXAMPLES: &[Example] = &[
    example!("night-window", "Night window"),
    example!("cider", "Ice cider"),
    example!("sunrise", "Sunrise"),
    example!("vase", "Vase in the wood"),
    example!("glaze", "Red glaze"),
    example!("rime", "Rime"),
    example!("flurry", "Flurry"),
    example!("macro", "Close-up"),
];

impl Example {
    pub fn project(&self) -> Result<Project> {
        Project::parse(self.text, Path::new("."))
    }
}
