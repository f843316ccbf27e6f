//! The world around the model: the light that it gives, and what is seen behind.

mod builtin;
mod panorama;
mod plate;
mod read;
mod resample;

use super::look::{Lighting, Look, SKIES};
use super::tone;
use crate::base::files::Inputs;
use crate::{Progress, Result};
use glam::{UVec2, Vec3};
pub(crate) use panorama::Panorama;
pub(crate) use plate::Plate;
use std::path::Path;
use std::sync::Arc;

/// The width of the sharpest light. Each further level is half as wide, and twice as blurred.
const LIGHT_WIDTH: u32 = 1024;
const LIGHT_LEVELS: usize = 7;
/// The level of the light that is seen through ice.
const SOFT_LEVEL: usize = 4;

/// The part of a look that a [`World`] is made from.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct WorldRecipe {
    environment: String,
    backdrop: BackdropRecipe,
}

#[derive(Clone, Debug, PartialEq)]
enum BackdropRecipe {
    Environment {
        blur: f32,
    },
    Colour(u32),
    /// `picture` is the size that it must be sharp at, or zero for the window.
    Plate {
        path: String,
        picture: UVec2,
    },
}

pub(crate) struct World {
    recipe: WorldRecipe,
    /// The files that it was read from.
    inputs: Inputs,
    environment: Arc<Panorama>,
    pub light: Arc<Vec<Panorama>>,
    /// The light as spherical harmonics up to the second band. `lib/sky.wgsl` has their order.
    pub harmonics: [Vec3; 9],
    /// As it is seen directly, and through ice. With a plate, both are that as it is seen through ice.
    pub backdrop: [Panorama; 2],
    pub plate: Option<Plate>,
}

impl WorldRecipe {
    pub fn of(look: &Look) -> Self {
        let environment = match (look.environment.as_str(), look.lighting) {
            ("auto", Lighting::Studio) if look.is_outdoors => "morning",
            ("auto", Lighting::Studio) => "studio",
            ("auto", Lighting::Moon) => "moon",
            ("auto", Lighting::Dawn) => "sun",
            ("auto", Lighting::Backlight) => "wood",
            (chosen, _) => chosen,
        };
        let backdrop = if look.backplate != "none" {
            BackdropRecipe::Plate { path: look.backplate.clone(), picture: UVec2::ZERO }
        } else if look.has_plain_backdrop() {
            BackdropRecipe::Colour(look.background)
        } else {
            BackdropRecipe::Environment { blur: look.backdrop_blur }
        };
        Self { environment: environment.into(), backdrop }
    }

    /// For a picture of this size, which may need more of a backplate than the window does.
    pub fn for_picture(mut self, size: UVec2) -> Self {
        if let BackdropRecipe::Plate { picture, .. } = &mut self.backdrop {
            *picture = size;
        }
        self
    }

    /// The files that it names, as they are now.
    pub fn inputs(&self) -> Inputs {
        let mut inputs = Inputs::default();
        if !SKIES.contains(&self.environment.as_str()) {
            inputs.add(Path::new(&self.environment));
        }
        if let BackdropRecipe::Plate { path, .. } = &self.backdrop {
            inputs.add(Path::new(path));
        }
        inputs
    }
}

impl World {
    /// Whether it was made from this recipe, and from its files as they are now.
    pub fn is_up_to_date(&self, recipe: &WorldRecipe) -> bool {
        self.recipe == *recipe && !recipe.inputs().has_newer_than(&self.inputs)
    }

    /// Takes from `earlier` what has not changed, so that moving a slider reads no file again.
    pub fn new(recipe: WorldRecipe, earlier: Option<&Self>, progress: &Progress) -> Result<Self> {
        progress.begin("Lighting")?;
        let inputs = recipe.inputs();
        let built_in = builtin::named(&recipe.environment);
        let (environment, light) = match earlier {
            Some(earlier)
                if earlier.recipe.environment == recipe.environment && !inputs.has_newer_than(&earlier.inputs) =>
            {
                (Arc::clone(&earlier.environment), Arc::clone(&earlier.light))
            }
            _ => {
                let environment = match built_in {
                    Some(sky) => Panorama::of(LIGHT_WIDTH, sky),
                    None => read::environment(Path::new(&recipe.environment))?,
                };
                progress.report(0.6)?;
                let light = levels_of(&environment);
                (Arc::new(environment), Arc::new(light))
            }
        };
        let mut plate = None;
        let backdrop = match &recipe.backdrop {
            BackdropRecipe::Environment { blur } => {
                let seen = environment.out_of_focus(blur.to_radians());
                let through_ice = if *blur > 10.0 { seen.clone() } else { light[SOFT_LEVEL].clone() };
                [seen, through_ice]
            }
            BackdropRecipe::Colour(colour) => {
                let texels = vec![tone::light_for(crate::base::colour::linear(*colour))];
                [(); 2].map(|()| Panorama { size: UVec2::ONE, texels: texels.clone() })
            }
            BackdropRecipe::Plate { path, picture } => {
                let soft = plate.insert(read::plate(Path::new(path), *picture)?).softened();
                [soft.clone(), soft]
            }
        };
        Ok(Self { harmonics: light[SOFT_LEVEL - 1].harmonics(), recipe, inputs, environment, light, backdrop, plate })
    }

    /// Whether the backdrop is meant to come out as it was given, whatever the exposure.
    pub fn has_fixed_backdrop(&self) -> bool {
        !matches!(self.recipe.backdrop, BackdropRecipe::Environment { .. })
    }
}

fn levels_of(environment: &Panorama) -> Vec<Panorama> {
    /// In texels of each level.
    const BLUR: f32 = 3.0;
    let mut levels = vec![environment.resized(UVec2::new(LIGHT_WIDTH, LIGHT_WIDTH / 2))];
    for level in 1..LIGHT_LEVELS {
        let half = levels[level - 1].resized(levels[level - 1].size / 2);
        levels.push(half.blurred(BLUR * half.texel_angle()));
    }
    levels
}
