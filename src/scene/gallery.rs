//! The example projects, which are embedded in the program. `scripts/pictures` draws their thumbnails.

use super::Scene;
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
    example!("sunrise", "Sunrise"),
    example!("hoar", "Hoar on a rose"),
    example!("winter", "Winter lantern"),
    example!("rime", "Rime"),
    example!("icicles", "Freezing rain"),
    example!("chilled", "Cold drink"),
    example!("night-window", "Night window"),
    example!("cider", "Ice cider"),
    example!("vase", "Vase in the wood"),
    example!("glaze", "Red glaze"),
    example!("flurry", "Flurry"),
    example!("macro", "Close-up"),
    example!("advert", "Shot: advert"),
    example!("title", "Shot: title"),
    example!("freeze", "Shot: freeze"),
    example!("notes", "Shot: notes"),
    example!("drinks", "Shot: cold drinks"),
    example!("spell", "Shot: spell"),
];

/// Whether the growth and the look are an example's, untouched.
pub(crate) fn has_settings_of(scene: &Scene) -> bool {
    // Reading an example may set a text, so those of another model or preset are passed over.
    let crate::mesh::Source::Embedded(model) = scene.sources()[0] else { return false };
    let lines = format!("model = \"{}\"\npreset = \"{}\"", model.name(), scene.preset.name());
    let alike = EXAMPLES.iter().filter(|example| lines.lines().all(|line| example.text.contains(line)));
    let mut projects = alike.filter_map(|example| example.project().ok());
    projects.any(|example| example.scene.growth == scene.growth && example.scene.look == scene.look)
}

impl Example {
    pub fn project(&self) -> Result<Project> {
        Project::parse(self.text, Path::new("."))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_example_opens_and_has_a_thumbnail() {
        for example in EXAMPLES {
            assert!(has_settings_of(&example.project().unwrap().scene), "{}", example.title);
            let thumbnail = image::load_from_memory(example.thumbnail).unwrap();
            assert_eq!(thumbnail.width() * 3, thumbnail.height() * 4, "{}", example.title);
        }
    }
}
