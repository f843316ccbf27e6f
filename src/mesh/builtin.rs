//! The models embedded in the program. `examples/make_models.rs` writes them.

use super::host::{Image, Map, Material, Slot, Wrap};
use super::{Mesh, read};
use crate::Progress;
use crate::base::choice::choice;
use glam::{Affine2, Vec2, Vec3};
use std::path::Path;

choice! {
    /// An embedded model, in metres. The first four have UVs that do not overlap.
    #[derive(Default, Hash)]
    pub enum Model {
        /// A round vase on a foot.
        #[default]
        Vase = "vase",
        /// A thin-walled goblet with a faceted stem.
        Goblet = "goblet",
        /// A flat square window pane, whose UVs fill the unit square.
        Pane = "pane",
        /// A green glass bottle with a paper label and a foil cap.
        Bottle = "bottle",
        /// A twig of a wild rose, with toothed leaves and hips.
        Twig = "twig",
        /// An iron lantern with four panes and a candle.
        Lantern = "lantern",
        /// A low table of weathered planks, for a scene to stand on. Its top is at a height of 0.
        Table = "table",
    }
}

impl Mesh {
    /// One of the embedded models.
    pub fn embedded(model: Model) -> Self {
        let text: &[u8] = match model {
            Model::Vase => include_bytes!("../../assets/vase.obj"),
            Model::Goblet => include_bytes!("../../assets/goblet.obj"),
            Model::Pane => include_bytes!("../../assets/pane.obj"),
            Model::Bottle => include_bytes!("../../assets/bottle.obj"),
            Model::Twig => include_bytes!("../../assets/twig.obj"),
            Model::Lantern => include_bytes!("../../assets/lantern.obj"),
            Model::Table => include_bytes!("../../assets/table.obj"),
        };
        let progress = Progress::default();
        read::bytes(text, Path::new("embedded.obj"), &progress)
            .map(read::in_metres)
            .and_then(|mut soup| {
                // Their materials are defined here, and in no library.
                soup.warnings.retain(|warning| !warning.contains("no library defines"));
                for (material, finished) in soup.host.materials.iter_mut().zip(materials_of(model)) {
                    *material = Material { name: std::mem::take(&mut material.name), ..finished };
                }
                Self::repair(soup, &progress)
            })
            .expect("the embedded models are valid, as the tests check")
    }
}

/// The corners of the label among the bottle's UVs, with V running downward.
const LABEL: [Vec2; 2] = [Vec2::new(0.37750, 0.58054), Vec2::new(0.62250, 0.76820)];

/// In the order that its file first uses them. The twig, the lantern and the table have their colours on their vertices.
fn materials_of(model: Model) -> Vec<Material> {
    let painted = |roughness| Material { roughness, ..Material::default() };
    match model {
        Model::Vase | Model::Goblet | Model::Pane => Vec::new(),
        Model::Bottle => bottle_materials(),
        Model::Twig => vec![painted(0.7), painted(0.5), painted(0.2)],
        Model::Table => vec![painted(0.42)],
        Model::Lantern => {
            let glass = Material { transmission: 1.0, ..painted(0.02) };
            let flame = Material { emission: Vec3::new(260.0, 120.0, 28.0), ..painted(1.0) };
            vec![painted(0.45), glass, painted(0.4), flame]
        }
    }
}

fn bottle_materials() -> Vec<Material> {
    let plain = Material { takes_corner_colours: false, ..Material::default() };
    let glass = Material {
        colour: Vec3::new(0.2, 0.52, 0.34),
        roughness: 0.02,
        transmission: 1.0,
        is_solid: true,
        ..plain.clone()
    };
    let foil = Material { colour: Vec3::new(0.85, 0.6, 0.25), roughness: 0.28, metallic: 1.0, ..plain.clone() };
    let mut label = Material { roughness: 0.55, ..plain };
    let picture = Image::from_bytes("label".into(), &include_bytes!("../../assets/label.png")[..]);
    let transform = Affine2::from_scale_angle_translation(LABEL[1] - LABEL[0], 0.0, LABEL[0]).inverse();
    label.maps[Slot::Colour as usize] =
        picture.ok().map(|picture| Map { transform, wrap: [Wrap::Clamp; 2], ..Map::plain(picture.into()) });
    vec![glass, label, foil]
}
