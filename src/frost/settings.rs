//! What the user chooses about growth.

use super::direct::mask::{Controls, Mask};
use super::{Paint, Sides, Stroke};
use crate::Mesh;
use crate::Result;
use crate::base::choice::choice;
use crate::base::params::{Table, settings, unknown_key};
use glam::Vec3;

choice! {
    /// A named pattern: a starting point for [`Settings`].
    #[derive(Default)]
    pub enum Preset {
        /// Curling fronds that fork, with barbed side branches.
        #[default]
        Fern = "fern",
        /// Plumes of fine, close side branches.
        Feather = "feather",
        /// Six-armed crystals, like snowflakes.
        Stars = "stars",
        /// Straight arms with mirrored side branches that never fork.
        Classic = "classic",
        /// Short, dense fronds under a fur of needles that stand off the surface.
        Hoar = "hoar",
        /// Broad, close plumes that fuse into plates, in sizes that drift.
        Plumes = "plumes",
        /// A crowd of small crystals.
        Flurry = "flurry",
        /// Long, straight blades that fork at narrow angles.
        Blades = "blades",
        /// A thick, patchy crust of short fronds under a dense fur.
        Rime = "rime",
    }
}

choice! {
    /// Where growth begins.
    pub enum Start {
        /// At some of the scattered nuclei.
        Scattered = "scattered",
        /// Along open borders; on a closed mesh, along ridges.
        Borders = "borders",
        /// Along outward creases.
        Ridges = "ridges",
        /// At the lowest part, climbing.
        Bottom = "bottom",
    }
}

choice! {
    /// The order in which frost arrives.
    pub enum Advance {
        /// As it happens to grow: the large fronds first, wherever they are, and then the gaps.
        Free = "free",
        /// By distance over the surface from where it starts.
        Front = "front",
    }
}

settings! {
    /// Everything that decides the frost on a given mesh. Start from [`Settings::preset`] or the default.
    pub struct Settings {
        /// How many segments the finished frost has, to about a fifth. More gives finer frost.
        segments: u32 = ("", "Detail", Count(100.0, 50_000_000.0)),
        /// At 1 frost reaches the whole surface. Less leaves bare glass between the fronds.
        coverage: f32 = ("", "Coverage", Number(0.05, 1.0)),
        /// The length of a full frond, as a share of the square root of the model's area.
        frond_size: f32 = ("", "Frond size", Scale(0.02, 2.0)),
        /// How far a stem turns over its whole length, in degrees.
        curl: f32 = ("", "Curl", Number(0.0, 360.0)),
        /// How much the size and density of the crystals drift over the surface. At 0 they are even.
        drift: f32 = ("", "Drift", Number(0.0, 1.0)),
        /// The same seed always gives the same frost.
        seed: u32 = ("", "Seed", Count(0.0, 4_294_967_295.0)),
        /// Where growth begins: at scattered nuclei, or along the borders, the ridges or the bottom.
        start: Start = ("Start", "Start from", Choice(Start::NAMES)),
        /// Front sweeps over the surface from where growth begins. Free lets fronds spring up anywhere.
        advance: Advance = ("Start", "Advance", Choice(Advance::NAMES)),
        /// No frost on faces that cannot be seen from outside the model, such as the inside of a closed bottle.
        outside_only: bool = ("Parts", "Outside only", Switch),
        /// How many nuclei are scattered over the surface.
        nuclei: u32 = ("Nuclei", "Count", Count(0.0, 2000.0)),
        /// Gaps that remain get smaller nuclei of their own. Without them, neither coverage nor detail is held.
        fill_gaps: bool = ("Nuclei", "Fill gaps", Switch),
        /// The share of the nuclei that grow from the start. The rest sleep until frost comes near.
        awake: f32 = ("Nuclei", "Awake at first", Number(0.0, 1.0)),
        /// How near frost must come to wake a nucleus, as a share of the model's diagonal.
        wake_radius: f32 = ("Nuclei", "Wake radius", Number(0.0, 0.5)),
        /// The most stems that leave a nucleus. They point in evenly spaced directions.
        arms: u32 = ("Nuclei", "Arms", Count(1.0, 8.0)),
        /// The share of its arms that a nucleus may lack.
        missing_arms: f32 = ("Nuclei", "Missing arms", Number(0.0, 1.0)),
        /// Which side of the faces frost grows on. The front is the side that is seen.
        sides: Sides = ("Nuclei", "Side", Choice(Sides::NAMES)),
        /// The angle between a side branch and its parent, in degrees.
        angle: f32 = ("Branches", "Angle", Number(20.0, 90.0)),
        /// The distance between side branches, in steps. Long ones stand further apart.
        gap: f32 = ("Branches", "Gap", Scale(1.5, 20.0)),
        /// How many generations of side branches there are.
        levels: u32 = ("Branches", "Levels", Count(1.0, 4.0)),
        /// The length of a side branch as a share of its parent's, at a coverage of 0.7.
        spread: f32 = ("Branches", "Spread", Number(0.05, 1.0)),
        /// How far a side branch bends toward its parent's tip, in degrees. Below 0 it bends away.
        sweep: f32 = ("Branches", "Sweep", Number(-60.0, 60.0)),
        /// How many side branches of a full stem become stems themselves, on average.
        forks: f32 = ("Branches", "Forks", Number(0.0, 8.0)),
        /// Side branches come in pairs, one on each side.
        mirrored: bool = ("Branches", "Mirrored", Switch),
        /// How much gaps, angles and lengths vary.
        irregularity: f32 = ("Branches", "Irregularity", Number(0.0, 1.0)),
        /// How fast a side branch starts, as a share of its parent's speed.
        branch_speed: f32 = ("Pace and spacing", "Branch speed", Number(0.1, 0.9)),
        /// How much a side branch slows as it lengthens.
        slowing: f32 = ("Pace and spacing", "Slowing", Number(0.0, 10.0)),
        /// A tip stops this near to other frost, in steps.
        stop_radius: f32 = ("Pace and spacing", "Stop radius", Number(0.5, 0.95)),
        /// The bare strip between different fronds, in steps. It closes as coverage nears 1.
        moat: f32 = ("Pace and spacing", "Moat", Number(0.0, 5.0)),
        /// Grows again until the count is near `segments`. Format 1 projects with strokes have this off, to keep their frost.
        settle_step: bool = ("Pace and spacing", "Hold the detail", Switch),
        /// The wind that fronds lean into, along X.
        wind_x: f32 = ("Wind and hoar", "Wind X", Number(-1.0, 1.0)),
        /// The wind that fronds lean into, along Y.
        wind_y: f32 = ("Wind and hoar", "Wind Y", Number(-1.0, 1.0)),
        /// The wind that fronds lean into, along Z.
        wind_z: f32 = ("Wind and hoar", "Wind Z", Number(-1.0, 1.0)),
        /// The share of the frost's points that carry a needle, which stands off the surface.
        hoar: f32 = ("Wind and hoar", "Needles", Number(0.0, 1.0)),
        /// The usual length of a needle, as a share of the square root of the model's area.
        hoar_length: f32 = ("Wind and hoar", "Needle length", Scale(0.002, 0.1)),
    } and {
        pub(crate) strokes: Vec<Stroke>,
        pub(crate) masks: Vec<Mask>,
        /// The materials and objects that take frost; if there are none, all do.
        pub only: Vec<String>,
        /// Those that never do.
        pub except: Vec<String>,
        /// Where the bottom is. It is set only while that matters, so that turning the view regrows nothing.
        pub(crate) z_up: bool,
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self::preset(Preset::default())
    }
}

impl Settings {
    /// The settings of a preset, with seed 1.
    pub fn preset(preset: Preset) -> Self {
        let fern = Self {
            start: Start::Scattered,
            fill_gaps: true,
            settle_step: true,
            wind_x: 0.0,
            wind_y: 0.0,
            wind_z: 0.0,
            hoar: 0.0,
            hoar_length: 0.014,
            advance: Advance::Free,
            outside_only: false,
            strokes: Vec::new(),
            masks: Vec::new(),
            only: Vec::new(),
            except: Vec::new(),
            z_up: false,
            segments: 150_000,
            coverage: 0.86,
            frond_size: 0.38,
            curl: 120.0,
            drift: 0.0,
            seed: 1,
            nuclei: 12,
            awake: 0.25,
            wake_radius: 0.12,
            arms: 3,
            missing_arms: 0.0,
            sides: Sides::Front,
            angle: 42.0,
            gap: 3.4,
            levels: 3,
            spread: 0.15,
            sweep: -4.0,
            forks: 4.5,
            mirrored: false,
            irregularity: 0.65,
            branch_speed: 0.5,
            slowing: 3.0,
            stop_radius: 0.7,
            moat: 3.2,
        };
        match preset {
            Preset::Fern => fern,
            Preset::Feather => Self {
                moat: 3.6,
                coverage: 0.88,
                frond_size: 0.32,
                curl: 170.0,
                nuclei: 22,
                arms: 2,
                angle: 36.0,
                gap: 2.0,
                levels: 1,
                spread: 0.15,
                sweep: -14.0,
                forks: 3.5,
                irregularity: 0.45,
                ..fern
            },
            Preset::Stars => Self {
                moat: 2.0,
                coverage: 0.8,
                frond_size: 0.1,
                curl: 0.0,
                nuclei: 30,
                awake: 0.15,
                arms: 6,
                angle: 60.0,
                gap: 3.6,
                spread: 0.22,
                sweep: 0.0,
                forks: 0.0,
                mirrored: true,
                irregularity: 0.0,
                ..fern
            },
            Preset::Hoar => Self {
                coverage: 0.84,
                frond_size: 0.16,
                curl: 60.0,
                nuclei: 40,
                arms: 4,
                angle: 52.0,
                spread: 0.22,
                forks: 2.0,
                hoar: 0.5,
                ..fern
            },
            Preset::Plumes => Self {
                drift: 0.45,
                coverage: 0.92,
                frond_size: 0.4,
                curl: 110.0,
                nuclei: 10,
                moat: 2.0,
                gap: 3.0,
                ..fern
            },
            Preset::Flurry => Self {
                drift: 0.7,
                coverage: 0.9,
                frond_size: 0.09,
                nuclei: 400,
                curl: 25.0,
                moat: 1.5,
                angle: 55.0,
                spread: 0.3,
                missing_arms: 0.6,
                awake: 0.03,
                wake_radius: 0.06,
                ..fern
            },
            Preset::Blades => Self {
                drift: 0.4,
                coverage: 0.9,
                frond_size: 0.4,
                curl: 10.0,
                moat: 1.0,
                angle: 28.0,
                gap: 2.4,
                arms: 5,
                missing_arms: 0.7,
                forks: 7.0,
                spread: 0.12,
                levels: 2,
                irregularity: 1.0,
                ..fern
            },
            Preset::Rime => Self {
                drift: 0.8,
                coverage: 0.9,
                frond_size: 0.11,
                curl: 50.0,
                nuclei: 80,
                awake: 0.08,
                arms: 5,
                missing_arms: 0.4,
                angle: 48.0,
                gap: 2.6,
                spread: 0.26,
                forks: 2.0,
                moat: 1.2,
                irregularity: 0.9,
                hoar: 0.6,
                hoar_length: 0.02,
                ..fern
            },
            Preset::Classic => Self {
                coverage: 0.85,
                frond_size: 0.3,
                curl: 0.0,
                nuclei: 50,
                awake: 0.1,
                wake_radius: 0.06,
                arms: 6,
                missing_arms: 1.0,
                angle: 60.0,
                gap: 2.6,
                levels: 1,
                spread: 0.16,
                sweep: 0.0,
                forks: 0.0,
                mirrored: true,
                irregularity: 0.0,
                branch_speed: 0.2,
                slowing: 0.0,
                ..fern
            },
        }
    }

    /// All that decides the length of a step. Strokes, masks and a front leave it alone: clearing half of the model must
    /// not make the frost on the other half finer.
    pub(crate) fn undirected(&self) -> Self {
        let (only, except) = (self.only.clone(), self.except.clone());
        Self { strokes: Vec::new(), masks: Vec::new(), advance: Advance::Free, only, except, ..*self }
    }

    /// The same pattern and start, without what belongs to one mesh.
    pub(crate) fn for_another_mesh(&self) -> Self {
        Self { only: Vec::new(), except: Vec::new(), advance: self.advance, ..self.undirected() }
    }

    /// Whether neither `only` nor `except` leaves out the material or the object of this name.
    pub(crate) fn frosts_part(&self, name: &str) -> bool {
        let is_in = |names: &[String]| names.iter().any(|other| other.eq_ignore_ascii_case(name));
        !is_in(&self.except) && (self.only.is_empty() || is_in(&self.only))
    }

    pub(crate) fn frost_part(&mut self, name: &str, is_frosted: bool) {
        self.except.retain(|other| !other.eq_ignore_ascii_case(name));
        if !is_frosted {
            self.except.push(name.into());
        } else if !self.frosts_part(name) {
            self.only.push(name.into());
        }
    }

    pub(crate) fn is_directed(&self) -> bool {
        !self.strokes.is_empty() || !self.masks.is_empty()
    }

    /// Whether its points are put into another order once they have grown.
    pub(crate) fn is_retimed(&self) -> bool {
        self.advance == Advance::Front
            || self.masks.iter().any(|mask| mask.is_in_use() && mask.controls == Controls::When)
            || self.strokes.iter().any(|stroke| matches!(stroke, Stroke::Guide { .. } | Stroke::Lock { .. }))
    }

    pub(crate) fn wind(&self) -> Vec3 {
        Vec3::new(self.wind_x, self.wind_y, self.wind_z)
    }

    pub(super) fn paint<'a>(&self, mesh: &'a Mesh) -> Option<Paint<'a>> {
        Paint::new(mesh, &self.strokes, self.sides)
    }

    /// Changes the setting named `key`, reading `value` as `--set` does.
    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        self.assign(key, value).unwrap_or_else(|| Err(unknown_key(key, Self::keys())))
    }
}
