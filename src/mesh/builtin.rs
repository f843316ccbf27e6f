//! The models embedded in the program. `examples/make_models.rs` writes them.

use super::host::{Image, Map, Material, Slot, Wrap};
use super::{Face, Mesh, Soup, Unshown, read};
use crate::Progress;
use crate::base::choice::choice;
use glam::{Affine2, UVec2, Vec2, Vec3};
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
/// A sheet that just fills the frame, for a freezing overlay. In a project it has the proportions of the output.
Screen = "screen",
    }
}

pub(super) const USUAL_SCREEN: UVec2 = UVec2::new(16, 9);
/// In metres: its longer side.
const SCREEN_SIDE: f64 = 0.5;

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
            Model::Screen => return Self::screen(USUAL_SCREEN),
        };
        let progress = Progress::default();
        read::bytes(text, Path::new("embedded.obj"), Unshown::LeftOut, &progress)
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

    /// A sheet with sides in this ratio, which stands on the origin and faces +Z.
    pub(super) fn screen(sides: UVec2) -> Self {
        let size = sides.as_dvec2() * (SCREEN_SIDE / f64::from(sides.max_element()));
        let uvs = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];
        let positions = uvs.map(|uv| ((uv - Vec2::X / 2.0).as_dvec2() * size).extend(0.0)).into();
        let mut soup = read::in_metres(Soup { positions, ..Soup::default() });
        soup.add(Face { corners: &[0, 1, 2, 3], uvs: &uvs, ..Face::default() })
            .and_then(|()| Self::repair(soup, &Progress::default()))
            .expect("a rectangle is a valid mesh")
    }
}

/// The corners of the label among the bottle's UVs, with V running downward.
const LABEL: [Vec2; 2] = [Vec2::new(0.37750, 0.58054), Vec2::new(0.62250, 0.76820)];

/// In the order that its file first uses them. The twig, the lantern and the table have their colours on their vertices.
fn materials_of(model: Model) -> Vec<Material> {
    let painted = |roughness| Material { roughness, ..Material::default() };
    match model {
        Model::Vase | Model::Goblet | Model::Pane | Model::Screen => Vec::new(),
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
