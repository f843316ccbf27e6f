//! How the frost and its model are drawn. None of it changes the frost itself.

use crate::Mesh;
use crate::base::choice::choice;
use crate::base::colour::linear;
use crate::base::params::settings;
use crate::mesh::host;
use glam::Vec3;

/// The `background` that leaves the backdrop to the environment.
const USUAL_BACKGROUND: u32 = 0x18222f;

/// The share of the light that white slate gives back.
const SLATE: f32 = 0.075;
/// The built-in environments.
pub(crate) const SKIES: &[&str] = &["auto", "morning", "studio", "sun", "clear", "wood", "street", "room", "moon"];
/// Of environments too.
pub(crate) const PLATE_EXTENSIONS: &[&str] = &["png", "jpg", "jpeg", "webp", "tif", "tiff", "hdr", "exr"];

choice! {
    pub(crate) enum Style {
        Ice = "ice",
        Lines = "lines",
    }
}

choice! {
    pub(crate) enum Light {
        Traced = "traced",
        Fast = "fast",
    }
}

choice! {
    pub(crate) enum Material {
        Auto = "auto",
        Glass = "glass",
        Metal = "metal",
        Glaze = "glaze",
        Own = "own",
Slate = "slate",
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

choice! {
    pub(crate) enum Backdrop {
        Auto = "auto",
        Environment = "environment",
        Colour = "color",
    }
}

settings! {
    pub(crate) struct Look {
        /// Ice is a layer that bends and scatters the light of the world. Lines are a glowing drawing.
        style: Style = ("", "Style", Choice(Style::NAMES)),
        /// What the model is made of. Auto is its own materials if it has any to speak of and the style is ice. Otherwise it is glass, or slate for a solid under winter, hoar, rime or icicles.
        surface: Material = ("", "Surface", Choice(Material::NAMES)),
        /// Ice only: the world that lights it. Auto follows `lighting`, and is morning under winter, hoar, rime or icicles. A file is an equirectangular picture.
        environment: String = ("", "Environment", File { names: SKIES, extensions: PLATE_EXTENSIONS }),
        /// The lights for lines, which travel with the camera. For ice, it picks the environment while that is auto.
        lighting: Lighting = ("", "Environment", Choice(Lighting::NAMES)),
        /// Ice only: scales the light of the environment, so that lamps can take over.
 sky_light: f32 = ("", "Its light", Number(0.0, 4.0)),
/// Ice only: traced light has shadows, reflections and refraction. Fast light is the picture that shows while the view moves.
        light: Light = ("", "Light", Choice(Light::NAMES)),
        /// Turns the light about the model, in degrees.
        light_angle: f32 = ("", "Light angle", Number(-180.0, 180.0)),
        /// Scales the light in the whole picture.
        exposure: f32 = ("", "Exposure", Scale(0.01, 100.0)),
        /// How far the frost has melted. Thin ice goes first, and at 1 its last beads have dried.
        melt: f32 = ("Melt", "Melt", Number(0.0, 1.0)),
        /// Ice only: how much melt water runs down in drops and leaves tracks. Projects of formats 1 and 2 have none.
        melt_runs: f32 = ("Melting", "Runs", Number(0.0, 1.0)),
        /// Ice only: the mist that stays where the ice was.
        melt_mist: f32 = ("Melting", "Mist stays", Number(0.0, 1.0)),
        /// Scales the width of every blade or line.
        thickness: f32 = ("Ice", "Thickness", Scale(0.25, 4.0)),
        /// Ice only: how much light it scatters. At 0 it is clear.
        whiteness: f32 = ("Ice", "Whiteness", Number(0.0, 3.0)),
        /// How brightly crystal facets flash as the view turns.
        glints: f32 = ("Ice", "Glints", Number(0.0, 3.0)),
        /// The veil of frozen dew that runs ahead of the fronds and lies between them.
        haze: f32 = ("Ice", "Haze", Number(0.0, 2.0)),
        /// How brightly the youngest frost shines while it grows.
        front: f32 = ("Ice", "Young front", Number(0.0, 3.0)),
        /// Ice takes a faint cast of this. Fine lines take all of it.
        frost_color: u32 = ("Ice", "Frost", Colour),
        /// The tint of the glass, metal, glaze or slate.
        surface_color: u32 = ("Tint, backdrop and floor", "Tint", Colour),
        /// Ice only: what is behind the model. Auto is the environment, until `background` is changed.
        backdrop: Backdrop = ("Tint, backdrop and floor", "Backdrop", Choice(Backdrop::NAMES)),
        /// Ice only: how far out of focus the environment is, in degrees.
        backdrop_blur: f32 = ("Tint, backdrop and floor", "Backdrop blur", Number(0.0, 20.0)),
        /// The colour behind the model.
        background: u32 = ("Tint, backdrop and floor", "Background", Colour),
        /// Ice only: a picture that fills the frame behind the model, in place of any other backdrop.
        backplate: String = ("Tint, backdrop and floor", "Backplate", File { names: &["none"], extensions: PLATE_EXTENSIONS }),
        /// Ice only: in an orthographic view, glass shows one colour of the backdrop. Such projects saved in format 2 have this on, to keep their picture.
        flat_through_glass: bool = ("Tint, backdrop and floor", "Flat through glass", Switch),
        /// Ice only: a solid model stands on a floor, and shades it.
        floor: bool = ("Tint, backdrop and floor", "Floor", Switch),
        /// Ice only: the colour of the floor.
        floor_color: u32 = ("Tint, backdrop and floor", "Floor colour", Colour),
        /// Traced light only: from a floor that mirrors the model, to a matt one.
        floor_roughness: f32 = ("Tint, backdrop and floor", "Floor roughness", Number(0.0, 1.0)),
        /// Ice only: scales the lights that a glTF file has of its own. At 0 they are off, as in projects of formats 1 and 2.
        file_lights: f32 = ("Light and colour", "File's lights", Number(0.0, 10.0)),
        /// Traced light only: smooths the noise of its shadows and reflections, and leaves textures, grain and glints alone.
        denoise: bool = ("Light and colour", "Denoise", Switch),
        /// The soft halo around what is bright.
        glow: f32 = ("Light and colour", "Glow", Number(0.0, 3.0)),
        /// Ice only: the white balance, from cold to warm.
        warmth: f32 = ("Light and colour", "Warmth", Number(-1.0, 1.0)),
        /// Ice only: the strength of all colours.
        saturation: f32 = ("Light and colour", "Saturation", Number(0.0, 2.0)),
        /// Ice only: colours the model by how exposed it is to hoar or rime. Blue is sheltered, green is open ground, and red is a rim.
        show_exposure: bool = ("Exposure", "Show exposure", Switch),
    } and {
        /// Whether the preset is. It is set only in a moment's look.
        pub is_outdoors: bool,
    }
}

impl Default for Look {
    fn default() -> Self {
        Self {
            style: Style::Ice,
            surface: Material::Auto,
            environment: "auto".into(),
            light: Light::Traced,
            light_angle: 0.0,
            exposure: 1.0,
            melt: 0.0,
            melt_runs: 0.6,
            melt_mist: 0.0,
            thickness: 1.0,
            whiteness: 1.0,
            glints: 1.0,
            haze: 0.8,
            front: 1.0,
            frost_color: 0xa9d2ff,
            surface_color: 0x2c5590,
            backdrop: Backdrop::Auto,
            backdrop_blur: 2.0,
            background: USUAL_BACKGROUND,
            backplate: "none".into(),
            flat_through_glass: false,
            floor: false,
            floor_color: 0x6a707a,
            floor_roughness: 0.2,
            lighting: Lighting::Studio,
            sky_light: 1.0,
            file_lights: 1.0,
            denoise: true,
            glow: 1.0,
            warmth: 0.0,
            saturation: 1.0,
            show_exposure: false,
            is_outdoors: false,
        }
    }
}

/// What a look can put in the place of a model's own materials.
pub(crate) fn stand_in(surface: Material, tint: Vec3) -> host::Material {
    let plain = host::Material { takes_corner_colours: false, ..Default::default() };
    match surface {
        // The tint is what a deep piece of it would look like, and a wall is thin.
        Material::Glass => host::Material { colour: tint.powf(0.15), roughness: 0.02, transmission: 1.0, ..plain },
        Material::Metal => host::Material { colour: 0.62 * tint.powf(0.3), roughness: 0.2, metallic: 1.0, ..plain },
        Material::Slate => host::Material { colour: SLATE * tint.powf(0.25), roughness: 0.62, ..plain },
        _ => host::Material { colour: 0.9 * tint, roughness: 0.07, ..plain },
    }
}

impl Look {
    /// What ice is drawn over: one for each of the model's materials, and last one for its faces that have none.
    pub fn materials(&self, mesh: &Mesh) -> Vec<host::Material> {
        let surface = Self { style: Style::Ice, ..self.clone() }.surface_of(mesh);
        let mut materials = mesh.surface().host.materials.clone();
        materials.push(mesh.surface().bare_material());
        if surface != Material::Own {
            let is_solid = !mesh.surface().is_open();
            for material in &mut materials {
                let name = std::mem::take(&mut material.name);
                *material = host::Material { name, is_solid, ..stand_in(surface, linear(self.surface_color)) };
            }
        }
        materials
    }

    /// The faint cast of ice, as in `lib/ice.wgsl`.
    pub fn ice_tint(&self) -> Vec3 {
        linear(self.frost_color).powf(super::ice::TINT_POWER)
    }

    /// Never auto.
    pub fn surface_of(&self, mesh: &Mesh) -> Material {
        match self.surface {
            Material::Auto if self.style == Style::Ice && mesh.surface().has_look() => Material::Own,
            Material::Auto if self.style == Style::Ice && self.is_outdoors && !mesh.surface().is_sheet() => {
                Material::Slate
            }
            Material::Auto => Material::Glass,
            chosen => chosen,
        }
    }

    pub fn is_traced(&self) -> bool {
        self.style == Style::Ice && self.light == Light::Traced && !self.show_exposure
    }

    pub fn has_plain_backdrop(&self) -> bool {
        self.backdrop == Backdrop::Colour || (self.backdrop == Backdrop::Auto && self.background != USUAL_BACKGROUND)
    }
}
