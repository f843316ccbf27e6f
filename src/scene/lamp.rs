//! A light beside the sky's. Places are in metres, with Y up.

use super::traits::{COORDINATE, tidy};
use crate::base::choice::choice;
use crate::base::colour::{linear, to_srgb};
use crate::base::params::settings;
use crate::mesh::Similarity;
use crate::mesh::host::{FileLight, Reach};
use glam::{DMat4, DVec3, Vec3};

/// In candela a square metre: the light that a sky or a picture has at a value of 1.
pub(crate) const WHITE: f32 = 20.0;
pub(crate) const MOST_LAMPS: usize = 32;
const INTENSITIES: (f64, f64) = (0.0, 1e9);
const SIZES: (f64, f64) = (0.001, 1000.0);
/// What a new lamp gives its target.
const KEY_LUX: f32 = 90.0;

choice! {
    pub(crate) enum LampKind {
        Point = "point",
        Spot = "spot",
        Sun = "sun",
        Panel = "panel",
    }
}

settings! {
    pub(crate) struct Lamp {
        /// A point shines all round, and a spot in a cone. A sun's rays are parallel. A panel is a rectangle that shines from one side.
        kind: LampKind = ("", "Kind", Choice(LampKind::NAMES)),
        /// In candela, toward its target; or in lux for a sun. About 60 lux show white as white.
        intensity: f32 = ("", "Intensity", Number(INTENSITIES.0, INTENSITIES.1)),
        /// Of its light.
        color: u32 = ("", "Colour", Colour),
        /// How wide it is, in metres. A wide lamp has soft shadows. A sun looks as wide as this does from its target.
        size: f32 = ("", "Size, m", Scale(SIZES.0, SIZES.1)),
        /// A panel's height over its width.
        aspect: f32 = ("panel", "Aspect", Scale(0.02, 50.0)),
        /// From side to side of a spot's cone, in degrees.
        cone: f32 = ("spot", "Cone", Number(1.0, 180.0)),
        /// The share of that over which it fades out.
        cone_blend: f32 = ("spot", "Cone blend", Number(0.0, 1.0)),
        /// In metres.
        position_x: f64 = ("position", "Position X", COORDINATE),
        /// Upward.
        position_y: f64 = ("position", "Position Y", COORDINATE),
        /// Toward the front.
        position_z: f64 = ("position", "Position Z", COORDINATE),
        /// What a spot, a sun or a panel shines at, in metres.
        target_x: f64 = ("target", "Target X", COORDINATE),
        /// Upward.
        target_y: f64 = ("target", "Target Y", COORDINATE),
        /// Toward the front.
        target_z: f64 = ("target", "Target Z", COORDINATE),
    }
}

impl Lamp {
    pub fn new(kind: LampKind) -> Self {
        Self {
            kind,
            intensity: if kind == LampKind::Sun { 60.0 } else { 20.0 },
            color: 0xffffff,
            size: if kind == LampKind::Panel { 0.4 } else { 0.03 },
            aspect: 1.0,
            cone: 45.0,
            cone_blend: 0.3,
            position_x: 0.0,
            position_y: 1.0,
            position_z: 0.0,
            target_x: 0.0,
            target_y: 0.0,
            target_z: 0.0,
        }
    }

    /// One that is bright enough and wide enough to be the main light of its target.
    pub fn lighting(kind: LampKind, position: DVec3, target: DVec3) -> Self {
        let distance = position.distance(target) as f32;
        let two_figures = |number: f32| format!("{number:.1e}").parse().unwrap_or(number);
        let mut lamp = Self {
            intensity: two_figures(KEY_LUX * if kind == LampKind::Sun { 1.0 } else { distance * distance })
                .min(INTENSITIES.1 as f32),
            size: two_figures(distance * if kind == LampKind::Panel { 0.6 } else { 0.05 })
                .clamp(SIZES.0 as f32, SIZES.1 as f32),
            ..Self::new(kind)
        };
        [lamp.position_x, lamp.position_y, lamp.position_z] = position.to_array().map(tidy);
        [lamp.target_x, lamp.target_y, lamp.target_z] = target.to_array().map(tidy);
        lamp
    }

    /// A light of a model's file, where `placement` puts it in the file's coordinates and `to_metres` puts those.
    pub fn of_file(light: &FileLight, placement: DMat4, to_metres: Similarity) -> Self {
        let (kind, [inner, outer]) = match light.reach {
            Reach::Point => (LampKind::Point, [0.0, 1.0]),
            Reach::Spot(angles) => (LampKind::Spot, angles),
            Reach::Sun => (LampKind::Sun, [0.0, 1.0]),
        };
        let position = to_metres.apply(placement.w_axis.truncate());
        let target = position - to_metres.rotation * placement.z_axis.truncate().normalize_or(DVec3::Y);
        let brightest = light.intensity.max_element();
        let [red, green, blue] =
            (light.intensity / brightest).to_array().map(|share| (255.0 * to_srgb(share.into())).round() as u8);
        // A model that is made smaller is lit as it was.
        let area = if kind == LampKind::Sun { 1.0 } else { to_metres.scale * to_metres.scale };
        let mut lamp = Self {
            intensity: (f64::from(brightest) * area).clamp(INTENSITIES.0, INTENSITIES.1) as f32,
            color: u32::from_be_bytes([0, red, green, blue]),
            cone: (2.0 * outer.to_degrees()).clamp(1.0, 180.0),
            cone_blend: if inner < outer { (1.0 - inner / outer).min(1.0) } else { 0.0 },
            ..Self::new(kind)
        };
        [lamp.position_x, lamp.position_y, lamp.position_z] = position.to_array();
        [lamp.target_x, lamp.target_y, lamp.target_z] = target.to_array();
        lamp
    }

    pub fn position(&self) -> DVec3 {
        DVec3::new(self.position_x, self.position_y, self.position_z)
    }

    pub fn target(&self) -> DVec3 {
        DVec3::new(self.target_x, self.target_y, self.target_z)
    }

    /// Across it, up it, and the way that it shines.
    pub fn axes(&self) -> [DVec3; 3] {
        let forward = (self.target() - self.position()).normalize_or(DVec3::NEG_Y);
        let across = forward.cross(DVec3::Y).normalize_or(DVec3::X);
        [across, across.cross(forward), forward]
    }

    /// Linear, where white is 1.
    pub fn light(&self) -> Vec3 {
        linear(self.color) * self.intensity / WHITE
    }

    /// In lux: the most that it gives at a place.
    pub fn illuminance_at(&self, place: DVec3) -> f32 {
        let squared = self.position().distance_squared(place) as f32 + self.size * self.size / 4.0;
        self.intensity / if self.kind == LampKind::Sun { 1.0 } else { squared }
    }
}
