//! How the frost and its model are drawn. None of it changes the frost itself.

use crate::base::choice::choice;
use crate::base::params::settings;

choice! {
    pub(crate) enum Material {
        Glass = "glass",
        Metal = "metal",
        Own = "own",
    }
}

choice! {
    pub(crate) enum Lighting {
        Studio = "studio",
        Moon = "moon",
        Dawn = "dawn",
        Backlight = "backlight",
    }
}

settings! {
    pub(crate) struct Look {
        /// Dark glass, metal, or the model's own vertex and material colours.
        surface: Material = ("", "Surface", Choice(Material::NAMES)),
        /// The set of lights. They travel with the camera, so every side is well lit.
        lighting: Lighting = ("", "Lighting", Choice(Lighting::NAMES)),
        /// Scales the width of every line in the picture.
        thickness: f32 = ("", "Thickness", Scale(0.25, 4.0)),
        /// How brightly crystal facets flash as the view turns.
        glints: f32 = ("", "Glints", Number(0.0, 3.0)),
        /// The granular haze between fronds.
        haze: f32 = ("", "Haze", Number(0.0, 2.0)),
        /// Scales the light in the whole picture.
        exposure: f32 = ("Light and colour", "Exposure", Scale(0.25, 4.0)),
        /// Turns the lights about the model, in degrees.
        light_angle: f32 = ("Light and colour", "Light angle", Number(-180.0, 180.0)),
        /// The soft halo around frost.
        glow: f32 = ("Light and colour", "Glow", Number(0.0, 3.0)),
        /// How brightly the youngest frost shines while it grows.
        front: f32 = ("Light and colour", "Young front", Number(0.0, 3.0)),
        /// The colour of fine frost. Stems are whiter.
        frost_color: u32 = ("Light and colour", "Frost", Colour),
        /// The tint of the glass or metal.
        surface_color: u32 = ("Light and colour", "Tint", Colour),
        /// The colour behind the model.
        background: u32 = ("Light and colour", "Background", Colour),
    }
}

impl Default for Look {
    fn default() -> Self {
        Self {
            surface: Material::Glass,
            lighting: Lighting::Studio,
            thickness: 1.0,
            glints: 1.0,
            haze: 0.8,
            exposure: 1.0,
            light_angle: 0.0,
            glow: 1.0,
            front: 1.0,
            frost_color: 0xa9d2ff,
            surface_color: 0x2c5590,
            background: 0x18222f,
        }
    }
}
